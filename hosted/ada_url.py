"""Stands in for ada-url, which has no build for a browser.

The browser's own URL will not do: Chromium's turns | into %7C, which would change verdicts.
"""

from pywhatwgurl import URL


def normalize_url(text: str) -> str:
    return URL(text).href


def join_url(base: str, text: str) -> str:
    return URL(text, base).href

"""Drafted expectations as a maycrawl.toml."""

from collections.abc import Iterable

from maycrawl.catalogue.entries import EDITION
from maycrawl.judge.expectations.first_draft import DraftExpectation

_HEADER = "# What crawlers must and must not be able to fetch. Check with `maycrawl test`."
_WIDTH = 88


def config_text(
    drafts: Iterable[DraftExpectation], robots: str | None, site: str | None, has_no_file: bool
) -> str:
    lines = [_HEADER, ""]
    lines.append(_setting("robots", robots) if robots else '# robots = "public/robots.txt"')
    lines.append(_setting("site", site) if site else '# site = "https://www.example.com"')
    if has_no_file:
        lines.append("no-file = true  # The site has no robots.txt, and that is meant.")
    lines.append(
        f"catalogue = {EDITION}  # Crawlers that a later edition adds give only a warning."
    )
    for draft in drafts:
        lines += ["", f"# {draft.comment}", "[[expect]]", _setting("crawlers", draft.crawlers)]
        lines += [_setting(key, value) for key, value in draft.claims.items() if value]
    return "\n".join(lines) + "\n"


def _setting(key: str, value: str | bool | list[str]) -> str:
    if isinstance(value, bool):
        return f"{key} = {str(value).lower()}"
    if isinstance(value, str):
        return f"{key} = {_quoted(value)}"
    items = [_quoted(item) for item in value]
    one_line = f"{key} = [{', '.join(items)}]"
    if len(one_line) <= _WIDTH:
        return one_line
    return "\n".join([f"{key} = [", *(f"  {item}," for item in items), "]"])


def _quoted(text: str) -> str:
    plain = (c if c.isprintable() else f"\\U{ord(c):08X}" for c in text.replace("\\", "\\\\"))
    return '"' + "".join(plain).replace('"', '\\"') + '"'

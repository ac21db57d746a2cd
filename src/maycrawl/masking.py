"""Takes secrets out of text as it leaves the program. What is judged is never masked."""

import re
from collections.abc import Collection
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TypeVar, cast

MASK = "***"

# Names in lower case, without separators.
_SECRET_NAMES = frozenset(
    "pwd pass passwd jwt otp nonce wpnonce apikey accesskey secretkey privatekey authkey authcode "
    "licensekey formkey sessionkey awsaccesskeyid keypairid phpsessid jsessionid aspsessionid "
    "sessionid sessid oscsid zenid csrf xsrf authorization assertion samlresponse "
    "previewkey".split()
)
_SECRET_ENDINGS = ("token", "secret", "password", "signature", "credential", "bypass")
# Sites also use these to choose a page, as in `?sid=12` and `?code=de`.
_DOUBTFUL_NAMES = frozenset(
    "key code sid sess session auth sig hash hmac email mail ticket signature".split()
)
_WORD = r"(?!\w*?(?i:[b-df-hj-np-tv-xz]){5})(?:[A-Z]?[a-z]{1,11}|[A-Z]{1,12})\d{0,4}"
_IS_PLAIN_VALUE = re.compile(rf"[\w-]{{1,5}}|\d{{1,9}}|{_WORD}(?:[-_+]{_WORD}){{0,4}}").fullmatch

_RULE = r"(?i:allow)[ \t]*:[ \t]*\S+"
_VALUE_END = r"(?<![.,:)])"
_PARAMETER = (
    rf"{_RULE}|(?<=[?&;])(?P<name>[\w.\[\]%-]{{1,60}})=(?P<value>[^\s&;#?\"<>]+{_VALUE_END})"
)
_NESTED_PARAMETER = (
    r"(?i)(?:%3F|%26)(?P<name>[\w.-]{1,60})%3D(?P<value>(?:(?!%26)[^\s&;#\"<>])+" + _VALUE_END + ")"
)
_HOLDS_A_FILE = frozenset({"robots", "patch", "seen", "saved"})
"""The keys of JSON whose values are read again as data."""

Data = TypeVar("Data")


def is_secret_parameter(name: str, value: str) -> bool:
    """By the whole name: `postcode` and `sort_key` are no secrets, and `user[email]` is one."""
    if not value.strip("*$") or len(value) < 3:
        return False
    letters = re.sub(r"[^a-z]", "", re.sub(r"(?i).*(?:\[|%5B)(?!]|%5D)|%5[BD]", "", name).lower())
    if letters in _DOUBTFUL_NAMES:
        return not _IS_PLAIN_VALUE(value)
    return letters in _SECRET_NAMES or letters.endswith(_SECRET_ENDINGS)


def without_secret_parameters(text: str) -> str:
    """A rule of robots.txt is public, and stays as it is written."""
    if "=" in text:
        text = re.sub(_PARAMETER, _masked_parameter, text)
    if "%3D" in text or "%3d" in text:
        text = re.sub(_NESTED_PARAMETER, _masked_parameter, text)
    return text


def _masked_parameter(found: re.Match[str]) -> str:
    if not found["name"]:
        return found[0]
    lead = found[0].removesuffix(found["value"])
    return lead + MASK if is_secret_parameter(found["name"], found["value"]) else found[0]


@lru_cache(maxsize=8)
def _finder(secrets: frozenset[str]) -> re.Pattern[str]:
    """Finds each secret however a link escapes it. Hosts are matched only to be skipped."""
    longest_first = sorted(secrets, key=len, reverse=True)
    return re.compile("|".join([r"(?P<host>://[^\s/]*)", *map(_spellings, longest_first)]))


@cache
def _spellings(secret: str) -> str:
    def character(one: str) -> str:
        escapes = "".join(f"%(?:25)?{byte:02X}" for byte in one.encode("utf-8", "replace"))
        plain = "[ +]" if one == " " else re.escape(one)
        return one if one.isascii() and one.isalnum() else f"(?:{plain}|(?i:{escapes}))"

    # A plain word or number, as in `X-Env: staging`, may as well be the name of a folder.
    start = r"(?:(?<==)|(?<=%3D))" if re.fullmatch(r"[a-z]{1,12}|\d{1,7}", secret) else ""
    return start + "".join(map(character, secret))


@dataclass(frozen=True)
class Mask:
    secrets: Collection[str] = ()
    """What we send to sites, and they may echo. It may grow while the mask is in use."""
    hides_parameters: bool = True

    def __call__(self, text: str) -> str:
        if self.secrets and ("/" in text or "=" in text):
            text = _finder(frozenset(self.secrets)).sub(lambda found: found["host"] or MASK, text)
        return without_secret_parameters(text) if self.hides_parameters else text


in_force: ContextVar[Mask] = ContextVar("mask", default=Mask(hides_parameters=False))  # noqa: B039 (immutable)
"""A front door sets it for one command or request."""


def masked(text: str) -> str:
    return in_force.get()(text)


def masked_each(texts: list[str]) -> list[str]:
    """Most long lists hold no secret, which one look at the whole shows."""
    whole = "\n".join(texts)
    return texts if masked(whole) == whole else list(map(masked, texts))


def masked_data(value: Data) -> Data:
    """For a JSON document."""
    if isinstance(value, str):
        return cast("Data", masked(value))
    if isinstance(value, list | tuple):
        if set(map(type, value)) == {str}:
            return cast("Data", masked_each(list(value)))
        return cast("Data", list(map(masked_data, value)))
    if isinstance(value, dict):
        pairs = ((k, v if k in _HOLDS_A_FILE else masked_data(v)) for k, v in value.items())
        return cast("Data", dict(pairs))
    return value

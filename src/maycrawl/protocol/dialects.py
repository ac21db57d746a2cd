"""Every point on which Google's parser and RFC 9309 differ.

The line expressions here are the only definition of what a User-agent line or a rule is.
Each starts at the newline before its line, which lets `re` skip from line to line.
"""

import itertools
import re
import string
from functools import cache
from io import IncrementalNewlineDecoder
from typing import ClassVar

from maycrawl.errors import InputError
from maycrawl.protocol.patterns import Glob, Rule, to_glob

SIZE_LIMIT = 512_000
GOOGLE_LINE_LIMIT = 16_663
BOM = b"\xef\xbb\xbf"

_FLAGS = re.IGNORECASE | re.ASCII
# Any octet but # and a newline. Spelt as ranges, it becomes a table, which is a third faster.
_UP_TO_COMMENT = r'((?-i:[\0-\t\v-"$-\xff]*+))'
# An upper-case escape of a high byte, as in most URLs that have any, is already right.
_ESCAPE_OR_HIGH_BYTE = re.compile(r"%(?![89A-F][0-9A-F])[0-9A-Fa-f]{2}|[\x80-\xff]")
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
# With more %2A and %24 than this in one rule, a URL must spell each character one way throughout.
_MOST_MIXED_ESCAPES = 4


def readable(octets: str) -> str:
    """File text as a person sees it."""
    return octets if octets.isascii() else octets.encode("latin-1").decode("utf-8", "replace")


def as_octets(text: str) -> str:
    return text if text.isascii() else text.encode("utf-8", "surrogatepass").decode("latin-1")


def _may_have_a_long_line(text: str) -> bool:
    """One that Google cuts must cover one of these stretches, which is quick to rule out."""
    step = GOOGLE_LINE_LIMIT // 2
    return len(text) > 2 * step and any(
        text.find("\n", start, start + step) < 0 for start in range(0, len(text) - step, step)
    )


class Dialect:
    name: ClassVar[str]
    blank: ClassVar[str]
    """The white space that is stripped from values."""
    agent_line: ClassVar[re.Pattern[str]]
    """Group 1 is the value."""
    rule_line: ClassVar[re.Pattern[str]]
    """Group 1 is set for Allow; group 2 is the value."""
    leading_word: ClassVar[re.Pattern[str]]
    """The start of a lower-case User-agent value that decides whom it can name."""
    decoded: ClassVar[frozenset[str]]
    """Characters that equal their percent-encoded form."""

    def text_of(self, body: bytes) -> str:
        """What counts of a file, with a newline before each line."""
        text = "\n" + self.skip_bom(body[:SIZE_LIMIT]).decode("latin-1")
        if "\r" in text:
            return IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
        return text

    def skip_bom(self, body: bytes) -> bytes:
        return body.removeprefix(BOM)

    def normalise(self, octets: str) -> str:
        """Spell a pattern or a path in the one way that this dialect compares."""
        if "%" not in octets and octets.isascii():
            return octets
        return _ESCAPE_OR_HIGH_BYTE.sub(self._respell, octets)

    def _respell(self, found: re.Match[str]) -> str:
        text = found[0]
        if len(text) == 1:
            return f"%{ord(text):02X}"
        character = chr(int(text[1:], 16))
        return character if character in self.decoded else text.upper()

    def word_of(self, lowered: str) -> str:
        found = self.leading_word.match(lowered)
        return found[0] if found else ""

    def names(self, value: str, token: str) -> bool:
        """Does a User-agent value with the token's leading word name it? Both are lower-case."""
        raise NotImplementedError

    def rules(self, allow: bool, value: str, line: int | None) -> list[Rule]:
        """The ways in which a line with this stripped, non-empty value can match."""
        raise NotImplementedError

    def is_server_error(self, status: int) -> bool:
        return status >= 500

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return dialect_named, (self.name,)


class _Google(Dialect):
    # A field is known by its first letters, and a line of two words needs no colon.
    _COLON = r"[^:#\n]*+:"
    _GAP = r"[^ \t:#\n]*+[ \t]++(?=[^ \t:#\n]++[ \t\v\f]*+(?![^#\n]))"
    _VALUE = rf"[ \t\v\f]*+{_UP_TO_COMMENT}"
    _LONG_LINE = re.compile(rf"(\n[^\n]{{{GOOGLE_LINE_LIMIT}}})[^\n]+")

    name = "google"
    blank = " \t\v\f"
    agent_line = re.compile(
        rf"\n[ \t\v\f]*+user(?:[- ]?agent{_COLON}|-?agent{_GAP}){_VALUE}", _FLAGS
    )
    rule_line = re.compile(
        r"\n[ \t\v\f]*+(?:disallow|(a)llow|dissall?ow|disalow|diasllow|disallaw)"
        rf"(?:{_COLON}|{_GAP}){_VALUE}",
        _FLAGS,
    )
    leading_word = re.compile(r"[a-z_-]*")
    decoded = frozenset()

    def text_of(self, body: bytes) -> str:
        text = super().text_of(body)
        return self._LONG_LINE.sub(r"\1", text) if _may_have_a_long_line(text) else text

    def skip_bom(self, body: bytes) -> bytes:
        if body[:1] != BOM[:1]:
            return body
        return body[next(size for size in (3, 2, 1) if body[:size] == BOM[:size]) :]

    def names(self, value: str, token: str) -> bool:
        return bool(token) and self.leading_word.fullmatch(token) is not None

    def rules(self, allow: bool, value: str, line: int | None) -> list[Rule]:
        pattern = self.normalise(value)
        rule = Rule(allow, readable(value), line, len(pattern), to_glob(pattern))
        if allow and "/index.htm" in pattern:
            folder, _, page = pattern.rpartition("/")
            if page.startswith("index.htm"):
                return [rule, rule._replace(length=len(folder) + 2, glob=to_glob(folder + "/$"))]
        return [rule]

    def is_server_error(self, status: int) -> bool:
        return status >= 500 or status == 429


class _Rfc9309(Dialect):
    _VALUE = rf"[ \t]*+:[ \t]*+{_UP_TO_COMMENT}"
    _ESCAPED_SPECIAL = re.compile("(%2A|%24)")

    name = "rfc9309"
    blank = " \t"
    agent_line = re.compile(rf"\n[ \t]*+user-agent{_VALUE}", _FLAGS)
    rule_line = re.compile(rf"\n[ \t]*+(?:dis|(?=(a)))allow{_VALUE}", _FLAGS)
    leading_word = re.compile(r"[a-z0-9_-]*")
    decoded = _UNRESERVED

    def names(self, value: str, token: str) -> bool:
        follower = value[len(token) : len(token) + 1]
        return (
            bool(token)
            and value.startswith(token)
            and not (follower and self.leading_word.fullmatch(follower))
        )

    def rules(self, allow: bool, value: str, line: int | None) -> list[Rule]:
        pattern = self.normalise(value)
        rule = Rule(allow, readable(value), line, len(pattern), to_glob(pattern))
        if "%2A" in pattern or "%24" in pattern:
            return [rule._replace(glob=glob) for glob in self._spellings(rule.glob)]
        return [rule]

    def _spellings(self, glob: Glob) -> list[Glob]:
        """The glob with each %2A and %24 kept, or as the literal character."""
        joined = "\n".join(glob)
        pieces = self._ESCAPED_SPECIAL.split(joined)
        if len(pieces) // 2 <= _MOST_MIXED_ESCAPES:
            literal = {"%2A": ("%2A", "*"), "%24": ("%24", "$")}
            mixes = itertools.product(*(literal.get(piece, (piece,)) for piece in pieces))
            texts = ["".join(mix) for mix in mixes]
        else:
            texts = [joined, joined.replace("%2A", "*")]
            texts += [text.replace("%24", "$") for text in texts]
        return [tuple(text.split("\n")) for text in dict.fromkeys(texts)]


GOOGLE: Dialect = _Google()
RFC9309: Dialect = _Rfc9309()
DIALECTS = {dialect.name: dialect for dialect in (GOOGLE, RFC9309)}


def dialect_named(name: str) -> Dialect:
    if name not in DIALECTS:
        raise InputError(f'There is no dialect "{name}". Use {" or ".join(DIALECTS)}.')
    return DIALECTS[name]


def read_alike(body: bytes) -> bool:
    """True only if both dialects find the same lines, with the same values, as in most files.

    Whom a value names, and what it matches, may still differ.
    """
    text = RFC9309.text_of(body)
    return not (
        GOOGLE.skip_bom(body[:3]) != RFC9309.skip_bom(body[:3])
        or _may_have_a_long_line(text)
        or "\v" in text  # only Google takes these two for white space
        or "\f" in text
        or _line_for_google_alone().search(text)
    )


def match_alike(text: str) -> bool:
    """True only if both dialects make the same rules of any values in this text."""
    return "%" not in text and "/index.htm" not in text


@cache
def _line_for_google_alone() -> re.Pattern[str]:
    strict, lenient = (
        "|".join(line.pattern.removeprefix(r"\n") for line in (one.rule_line, one.agent_line))
        for one in (RFC9309, GOOGLE)
    )
    # The usual spelling comes first, only because it is quick to pass over.
    return re.compile(rf"\n(?!(?-i:Disallow:)|{strict})(?:{lenient})", _FLAGS)

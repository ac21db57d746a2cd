"""A report is a tree of these. It is laid out once, and each format has one renderer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Literal, NamedTuple

from maycrawl.outcome import Problem

Tone = Literal["bad", "warn", "good", "calm"]


class Code(str):
    """A URL or a line of the file."""


Words = str | list[str]
"""A list is joined without spaces, so that some of its parts can be Code."""


@dataclass
class Heading:
    text: str
    starts_a_page: bool = False


@dataclass
class Paragraph:
    words: Words
    style: Literal["plain", "lead", "quiet", "aside"] | Tone = "plain"
    """An aside is small print, for the developer."""


@dataclass
class Items:
    items: Sequence[Words]


@dataclass
class Facts:
    """Each label with its values. `facts` leaves out the empty ones."""

    pairs: Sequence[tuple[str, Sequence[Words]]]


@dataclass
class Cell:
    words: Words
    tone: Tone


@dataclass
class Table:
    header: Sequence[str]
    """Empty for a list in which each row is a verdict and what it is about."""
    rows: Sequence[Sequence[Words | Cell]]
    form: Literal["words", "numbers", "records"] = "words"
    """Of numbers, the first column is a name. Records have long cells, which a terminal and the
    page put one below the other."""


@dataclass
class Bars:
    """A table of numbers, with each row's share of the whole."""

    table: Table
    shares: Sequence[float]


@dataclass
class Days:
    caption: str
    counts: Sequence[tuple[str, int]]


class SourceLine(NamedTuple):
    number: int
    text: str
    mark: Literal["", ">", "+", "-"] = ""
    """At fault, added or removed. A removed line has its old number."""


@dataclass
class Source:
    lines: Sequence[SourceLine]


@dataclass
class Listing:
    """A whole file, to be copied."""

    lines: Sequence[str]


@dataclass
class Pictures:
    """Side by side. Each is a caption and a data: URL."""

    pictures: Sequence[tuple[str, str]]


@dataclass
class FixOffer:
    """A command for the developer, or a button in the page."""

    id: str
    what: str
    lines: Sequence[int] = ()
    """Those of its card, since the check may have found more on others."""


@dataclass
class Fold:
    summary: str
    blocks: "Sequence[Block]"
    in_short: str = ""
    """What a terminal says in its place, without --verbose."""


@dataclass
class Card:
    title: str
    blocks: "Sequence[Block]"
    tone: Tone = "calm"
    label: str = ""
    """Stands before the title, where the tone's colour does not say enough."""
    tag: str = ""
    """The ids and lines, for the developer."""


Block = (
    Heading
    | Paragraph
    | Items
    | Facts
    | Table
    | Bars
    | Days
    | Source
    | Listing
    | Pictures
    | FixOffer
    | Fold
    | Card
)


class Report(NamedTuple):
    title: str
    blocks: Sequence[Block]
    problems: Sequence[Problem]


def facts(*pairs: tuple[str, Words | tuple[Words, ...]]) -> list[Facts]:
    """A tuple holds several values."""
    listed = ((label, its if isinstance(its, tuple) else (its,)) for label, its in pairs)
    filled = [(label, kept) for label, values in listed if (kept := list(filter(None, values)))]
    return [Facts(filled)] if filled else []


def paragraphs(texts: Iterable[str], style: Literal["plain", "quiet"] = "plain") -> list[Paragraph]:
    return [Paragraph(text, style) for text in texts if text]


def parts_of(words: Words) -> list[str]:
    return [words] if isinstance(words, str) else words


def as_data(part: object) -> object:
    """For the web page. Each block names its `kind`."""
    if isinstance(part, Code):
        return {"kind": "Code", "text": str(part)}
    if is_dataclass(part):
        values = {field.name: as_data(getattr(part, field.name)) for field in fields(part)}
        return {"kind": type(part).__name__, **values}
    return list(map(as_data, part)) if isinstance(part, list | tuple) else part

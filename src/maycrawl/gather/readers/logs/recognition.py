"""Finds each line's format. A file may hold several, as when a server's setting was changed."""

from collections.abc import Sequence

from maycrawl.gather.readers.logs import aws, combined, haproxy, json_lines
from maycrawl.gather.readers.logs.delimited import W3C_HEADER, table_parser, w3c_parser
from maycrawl.gather.readers.logs.hit import ExpressionParser, Hit, Parser
from maycrawl.gather.readers.uncut_lines import text_of

_FIXED = (aws.load_balancer, aws.s3, haproxy.parse, json_lines.parse)
_SAMPLE, _MOST_FORMATS, _MOST_TITLE_ROWS = 500, 12, 10


class Recogniser:
    """For one file. With a parser given, no other is tried."""

    def __init__(self, given: Parser | None = None) -> None:
        self._parsers = [given] if given else []
        self._is_given = given is not None

    def usual_hits(self, lines: Sequence[str]) -> list[Hit | None] | None:
        """None unless the main format fits every line. It learns nothing."""
        if not self._has_no_header(lines := _unwrapped(lines)):
            return None
        return hits if all(hits := self._by_main_format(lines)) else None

    def hits(self, lines: Sequence[str]) -> list[Hit | None]:
        """One for each line."""
        if self._has_no_header(lines := _unwrapped(lines)):
            return self._parsed(lines)
        hits: list[Hit | None] = []
        for number, line in enumerate(lines):
            if line.startswith(W3C_HEADER):
                hits += self._parsed(lines[len(hits) : number])
                self._parsers = [w3c_parser(line)]
        return hits + self._parsed(lines[len(hits) :])

    def _has_no_header(self, lines: Sequence[str]) -> bool:
        return self._is_given or not _holds(lines, W3C_HEADER)

    def _by_main_format(self, lines: Sequence[str]) -> list[Hit | None]:
        if not self._parsers:
            return [None] * len(lines)
        main = self._parsers[0]
        return main.each(lines) if isinstance(main, ExpressionParser) else list(map(main, lines))

    def _parsed(self, lines: Sequence[str]) -> list[Hit | None]:
        hits = self._by_main_format(lines)
        if all(hits):
            return hits
        missed = [number for number, hit in enumerate(hits) if hit is None]
        others = self._parsers[1:]
        while missed and (parser := others.pop() if others else self._learn(lines, missed)):
            for number in missed:
                hits[number] = parser(lines[number])
            missed = [number for number in missed if hits[number] is None]
        return hits

    def _learn(self, lines: Sequence[str], missed: list[int]) -> Parser | None:
        if self._is_given or len(self._parsers) >= _MOST_FORMATS:
            return None
        parser = _recognise([lines[number] for number in missed[:: len(missed) // _SAMPLE + 1]])
        if parser:
            self._parsers.append(parser)
        return parser


def _holds(lines: Sequence[str], mark: str) -> bool:
    """One character is found far faster, and most logs have few of the mark's first."""
    text = text_of(lines)
    return mark[0] in text and mark in text[text.find(mark[0]) : text.rfind(mark[0]) + len(mark)]


def _unwrapped(lines: Sequence[str]) -> Sequence[str]:
    is_dockers = _holds(lines, json_lines.DOCKER)
    return list(map(json_lines.unwrapped, lines)) if is_dockers else lines


def after_header(lines: Sequence[str]) -> tuple[Parser | None, Sequence[str]]:
    """Of a file's first lines. A table's header, and any title above it, become blank."""
    for number, line in enumerate(lines[:_MOST_TITLE_ROWS]):
        if not line.startswith(("{", "#")) and (parser := table_parser(line)):
            return parser, [*[""] * (number + 1), *lines[number + 1 :]]
    return None, lines


def _recognise(lines: Sequence[str]) -> Parser | None:
    for parser in _FIXED:
        if any(map(parser, lines)):
            return parser
    return combined.learn(lines)


def is_log(first_lines: list[str]) -> bool:
    has_header = any(line.startswith(W3C_HEADER) for line in first_lines)
    return has_header or (bool(first_lines) and all(Recogniser().hits(first_lines[:3])))

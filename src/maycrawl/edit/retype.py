"""From an editor's text back to bytes, so that only the typed characters change.

An editor shows every line end as one character, and every byte that is no UTF-8 as another. These
two are the *stand-ins*. Each must get back the very bytes that it stood for.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import accumulate, cycle
from os.path import commonprefix

from maycrawl.edit.patch import line_end_of
from maycrawl.protocol.dialects import BOM
from maycrawl.robots import Robots

_UNREADABLE = "\ufffd"
_HIDDEN = re.compile("\r\n?|[\n\udc80-\udcff\ufffd]")
_NO_UTF8 = re.compile("[\udc80-\udcff]")
_STAND_IN = re.compile("([\n\ufffd])")

Origins = dict[int, int]
"""From the offset of a stand-in in the new text to that of one in the old."""


def _exact_text(robots: Robots) -> str:
    return robots.body.removeprefix(BOM).decode("utf-8", "surrogateescape")


def editor_text(robots: Robots) -> str:
    return _NO_UTF8.sub(_UNREADABLE, _with_newlines(_exact_text(robots)))


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def is_regular(robots: Robots) -> bool:
    """It is UTF-8 with one kind of line end, so its text alone says what its bytes are."""
    hidden = set(_HIDDEN.findall(_exact_text(robots)))
    return hidden <= {_UNREADABLE, line_end_of(robots).decode()}


def retyped(base: Robots, text: str, places: Sequence[int] = ()) -> Robots:
    """`places` says of each stand-in which of the old text's it is, or -1 if it was typed.

    Without them, the edit is found by comparing the texts.
    """
    old, usual_end = editor_text(base), line_end_of(base)
    text = _with_newlines(text)
    if text == old and not places:
        return base
    mark = BOM if base.body.startswith(BOM) else b""
    if is_regular(base):
        return base.edited(mark + text.encode("utf-8", "replace").replace(b"\n", usual_end))
    old_offsets, offsets = _stand_ins(old), _stand_ins(text)
    hidden = dict(zip(old_offsets, _HIDDEN.findall(_exact_text(base)), strict=True))
    origins = {
        at: old_offsets[place]
        for at, place in zip(offsets, places, strict=False)
        if 0 <= place < len(old_offsets) and old[old_offsets[place]] == text[at]
    }
    if not places or any(text[at] == _UNREADABLE and at not in origins for at in offsets):
        sure, guessed = _of_whole_lines(old, text, hidden)
        origins = guessed | _aligned(old, text) | sure | origins
    pieces = [piece.encode("utf-8", "replace") for piece in _STAND_IN.split(text)]
    for number, at in zip(range(1, len(pieces), 2), offsets, strict=True):
        if at in origins:
            pieces[number] = hidden[origins[at]].encode("utf-8", "surrogateescape")
        elif text[at] == "\n":
            pieces[number] = usual_end
        if number > 1 and pieces[number - 2 : number + 1] == [b"\r", b"", b"\n"]:
            pieces[number] = b"\r"  # or the two line ends would read as one
    return base.edited(mark + b"".join(pieces))


def _stand_ins(text: str) -> list[int]:
    return [found.start() for found in _STAND_IN.finditer(text)]


def _aligned(old: str, new: str) -> Origins:
    """Within each stretch that was kept or rewritten, the stand-ins keep their order."""
    if _STAND_IN.findall(old) == _STAND_IN.findall(new):
        return dict(zip(_stand_ins(new), _stand_ins(old), strict=True))
    start = len(commonprefix([old, new]))  # noqa: RUF071 (by character)
    end = len(commonprefix([old[start:][::-1], new[start:][::-1]]))  # noqa: RUF071
    pieces = [
        [text[:start], *_STAND_IN.split(text[start : len(text) - end]), text[len(text) - end :]]
        for text in (old, new)
    ]
    old_at, new_at = (list(accumulate(map(len, side), initial=0)) for side in pieces)
    origins: Origins = {}
    for _, a, b, c, d in SequenceMatcher(None, pieces[0], pieces[1]).get_opcodes():
        for kind in ("\n", _UNREADABLE):
            was = re.compile(kind).finditer(old, old_at[a], old_at[b])
            now = re.compile(kind).finditer(new, new_at[c], new_at[d])
            origins |= {one.start(): its.start() for one, its in zip(now, was, strict=False)}
    return origins


def _of_whole_lines(old: str, new: str, hidden: dict[int, str]) -> tuple[Origins, Origins]:
    """A line that was moved or copied keeps its bytes. Among look-alikes, that may be a guess."""
    sure: Origins = {}
    guessed: Origins = {}
    old_lines = _lines_by_look(old)
    for look, starts in _lines_by_look(new).items():
        old_starts, offsets, origins = old_lines.get(look, []), _stand_ins(look), sure
        if len(old_starts) != len(starts):
            offsets = [offset for offset in offsets if look[offset] == _UNREADABLE]
            spellings = {tuple(hidden[start + n] for n in offsets) for start in old_starts}
            origins = sure if len(spellings) == 1 else guessed
        for start, old_start in zip(starts, cycle(old_starts)):
            origins |= {start + offset: old_start + offset for offset in offsets}
    return sure, guessed


def _lines_by_look(text: str) -> dict[str, list[int]]:
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    starts: defaultdict[str, list[int]] = defaultdict(list)
    for line, start in zip(lines, accumulate(map(len, lines), initial=0), strict=False):
        starts[line].append(start)
    return starts

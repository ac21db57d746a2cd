"""Line edits. New text is in octets, like the values that it is made from."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from maycrawl.errors import ProofError
from maycrawl.protocol.dialects import BOM, SIZE_LIMIT
from maycrawl.protocol.lines import Line
from maycrawl.robots import Robots


class Edit(NamedTuple):
    where: Literal["before", "instead", "after", "file"]
    line: int
    texts: tuple[str, ...]


def insert_before(line: int, *texts: str) -> Edit:
    return Edit("before", line, texts)


def insert_after(line: int, *texts: str) -> Edit:
    """After line 0 is the start of an empty file."""
    return Edit("after", line, texts)


def replace_file(body: bytes) -> Edit:
    return Edit("file", 0, (body.decode("latin-1"),))


def _parts(line: Line) -> tuple[str, str, str]:
    """Indentation, code, and the rest."""
    text = line.content.decode("latin-1")
    head = text.partition("#")[0]
    start = len(head) - len(head.lstrip(" \t"))
    end = max(start, len(head.rstrip(" \t")))
    return text[:start], text[start:end], text[end:]


def code_of(line: Line) -> str:
    return _parts(line)[1]


def rewrite(line: Line, code: str, *more: str) -> Edit:
    """Keeps the indentation and the comment."""
    indent, _, rest = _parts(line)
    return Edit("instead", line.number, (indent + code + rest, *(indent + text for text in more)))


def set_value(line: Line, value: str, *more: str) -> Edit:
    """Each further value gets a line of its own."""
    code = code_of(line)
    name = re.match(r"[^:]*:[ \t]*|\S*[ \t]*", code)
    return rewrite(line, *(f"{name[0] if name else ''}{text}" for text in (value, *more)))


def delete(line: Line) -> Edit:
    """A comment on the line stays."""
    indent, _, rest = _parts(line)
    return Edit("instead", line.number, (indent + rest.lstrip(" \t"),) if rest.strip() else ())


def delete_blank_above(robots: Robots, line: Line) -> list[Edit]:
    above = robots.lines[max(line.number - 2, 0)]
    return [] if above.content.strip() else [delete(above)]


def line_end_of(robots: Robots) -> bytes:
    return next((line.ending for line in robots.lines if line.ending), b"\n")


def apply(robots: Robots, edits: Iterable[Edit]) -> Robots:
    """Of two edits that replace one line, the first counts."""
    placed: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
    for edit in dict.fromkeys(edits):
        if edit.where == "file":
            return robots.edited(edit.texts[0].encode("latin-1"))
        if edit.where != "instead" or ("instead", edit.line) not in placed:
            placed[edit.where, edit.line] += edit.texts
    if not placed and robots.status == 200:
        return robots
    usual_end = line_end_of(robots)
    pieces = [BOM] if robots.body.startswith(BOM) else []
    pieces += [text.encode("latin-1") + usual_end for text in placed.get(("after", 0), ())]
    touched = {1, *(number for _, number in placed)}  # the first may hold the mark
    for line in robots.lines:
        if line.number not in touched:
            pieces.append(line.raw)
            continue
        own = placed.get(("instead", line.number), [line.content.decode("latin-1")])
        after = placed.get(("after", line.number), [])
        texts = [*placed.get(("before", line.number), ()), *own, *after]
        if line.raw == BOM and own == [""]:  # nothing but the mark: not a blank line
            texts.remove("")
        end = line.ending or usual_end
        if texts:
            pieces += [end.join(text.encode("latin-1") for text in texts)]
            pieces += [end if after else line.ending]
    return robots.edited(b"".join(pieces))


def refuse_to_outgrow_limit(old: Robots, new: Robots) -> None:
    if len(old.body) <= SIZE_LIMIT < len(new.body):
        raise ProofError(f"The result would be over {SIZE_LIMIT:,} bytes, where crawlers stop.")


def unified_patch(name: str, old: Robots, new: Robots) -> bytes:
    """In the form that `patch` and `git apply` take."""
    before, after = (re.findall(rb"[^\n]*\n|[^\n]+", side.body) for side in (old, new))
    label = name.encode("utf-8", "surrogateescape")
    lines = difflib.diff_bytes(difflib.unified_diff, before, after, label, label)
    unended = b"\n\\ No newline at end of file\n"
    return b"".join(line if line.endswith(b"\n") else line + unended for line in lines)

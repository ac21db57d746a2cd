"""The file is not what crawlers need."""

from collections.abc import Iterator

from maycrawl.auditing.findings import Spot, check
from maycrawl.auditing.subject import Subject, quoted
from maycrawl.edit.patch import replace_file
from maycrawl.protocol.dialects import GOOGLE, SIZE_LIMIT
from maycrawl.protocol.formats import is_html, utf16_encoding
from maycrawl.protocol.lines import read_directive
from maycrawl.wording import count


@check(
    "html-page",
    "error",
    why="The server sent a web page in place of robots.txt, as single-page apps and catch-all "
    "routes do. Crawlers skip what they cannot parse, so your rules are missing.",
    remedy="Serve a plain text file at /robots.txt, or answer 404 if you want no rules.",
)
def html_page(subject: Subject) -> Iterator[Spot]:
    if is_html(subject.robots.body):
        has_rules = any(policy.rules for policy in subject.readers)
        effect = "obey only the lines that happen to parse" if has_rules else "may fetch everything"
        yield Spot([1], f"This is an HTML page, not a robots.txt: crawlers {effect}.")


@check(
    "utf-16",
    "error",
    why="Crawlers read robots.txt as UTF-8. In UTF-16, which Windows PowerShell and Notepad's "
    '"Unicode" write, no line can be parsed.',
    remedy="Save the file as UTF-8.",
    fix="Convert the file to UTF-8",
)
def utf_16(subject: Subject) -> Iterator[Spot]:
    if encoding := utf16_encoding(subject.robots.body):
        text = subject.robots.body.decode(encoding, "replace")
        edits = [] if "\ufffd" in text else [replace_file(text.encode())]
        message = "The file is saved as UTF-16, so crawlers find no rules and may fetch everything."
        yield Spot([1], message, edits=edits)


@check(
    "file-too-large",
    "error",
    why=f"Crawlers stop reading after {SIZE_LIMIT:,} bytes. A rule that is cut short there "
    "blocks more than it says, and later ones do nothing.",
    remedy="Replace lists of single URLs with folders or patterns, and put vital rules first.",
)
def file_too_large(subject: Subject) -> Iterator[Spot]:
    if len(subject.robots.body) <= SIZE_LIMIT:
        return
    cut = [ln for ln in subject.robots.lines if ln.offset + len(ln.raw.rstrip()) > SIZE_LIMIT]
    lost = [ln for ln in cut if read_directive(ln.code, GOOGLE) or ln.field[0] == "sitemap"]
    if subject.live and subject.live.truncated:
        first = (cut or subject.robots.lines[-1:])[0].number
        yield Spot([first], f"Crawlers stop reading in line {first}; all that follows is lost.")
    elif lost:
        yield Spot(
            [lost[0].number],
            f"Crawlers stop reading after {SIZE_LIMIT:,} bytes and lose "
            f"{count(len(lost), 'line')}, starting with line {lost[0].number}: {quoted(lost[0])}.",
        )

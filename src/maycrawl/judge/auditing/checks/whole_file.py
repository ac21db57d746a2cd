"""The file is not what crawlers need."""

from collections.abc import Iterator

from maycrawl.edit.patch import replace_file
from maycrawl.judge.auditing.audited_file import AuditedFile, quoted
from maycrawl.judge.auditing.findings import Diagnostic, check
from maycrawl.protocol.dialects import GOOGLE, SIZE_LIMIT
from maycrawl.protocol.formats import is_html, utf16_encoding, what_else_it_is
from maycrawl.protocol.lines import read_directive
from maycrawl.wording import count


@check(
    "html-page",
    "error",
    why="The server sent a web page in place of robots.txt, as single-page apps and catch-all "
    "routes do. Crawlers skip what they cannot parse, so your rules are missing.",
    remedy="Serve a plain text file at /robots.txt, or answer 404 if you want no rules.",
)
def html_page(audited: AuditedFile) -> Iterator[Diagnostic]:
    if is_html(audited.robots.body):
        has_rules = any(policy.rules for policy in audited.readers)
        effect = "obey only the lines that happen to parse" if has_rules else "may fetch everything"
        yield Diagnostic(1, f"This is an HTML page, not a robots.txt: crawlers {effect}.")


@check(
    "not-robots-txt",
    "error",
    why="The file is something else: the source code that makes robots.txt, a sitemap, or an "
    "error message. Crawlers skip what they cannot parse, so your rules are missing.",
    remedy="Test the file that the build writes, or the running site. If this is what the site "
    "serves, serve plain rules in its place.",
)
def not_robots_txt(audited: AuditedFile) -> Iterator[Diagnostic]:
    body = audited.robots.body
    if not is_html(body) and (other := what_else_it_is(body)):
        yield Diagnostic(1, f"Crawlers find no usable rules here: this is {other}.")


@check(
    "utf-16",
    "error",
    why="Crawlers read robots.txt as UTF-8. In UTF-16, which Windows PowerShell and Notepad's "
    '"Unicode" write, no line can be parsed.',
    remedy="Save the file as UTF-8.",
    fix="Convert the file to UTF-8",
)
def utf_16(audited: AuditedFile) -> Iterator[Diagnostic]:
    if encoding := utf16_encoding(audited.robots.body):
        text = audited.robots.body.decode(encoding, "replace")
        edits = [] if "\ufffd" in text else [replace_file(text.encode())]
        message = "The file is saved as UTF-16, so crawlers find no rules and may fetch everything."
        yield Diagnostic(1, message, fix=edits)


@check(
    "file-too-large",
    "error",
    why=f"Crawlers stop reading after {SIZE_LIMIT:,} bytes. A rule that is cut short there "
    "blocks more than it says, and later ones do nothing.",
    remedy="Replace lists of single URLs with folders or patterns, and put vital rules first.",
)
def file_too_large(audited: AuditedFile) -> Iterator[Diagnostic]:
    if len(audited.robots.body) <= SIZE_LIMIT:
        return
    cut = [ln for ln in audited.robots.lines if ln.offset + len(ln.raw.rstrip()) > SIZE_LIMIT]
    lost = [ln for ln in cut if read_directive(ln.code, GOOGLE) or ln.field[0] == "sitemap"]
    if audited.site.served and audited.site.served.truncated:
        first = (cut or audited.robots.lines[-1:])[0].number
        yield Diagnostic(first, f"Crawlers stop reading in line {first}; all that follows is lost.")
    elif lost:
        yield Diagnostic(
            lost[0].number,
            f"Crawlers stop reading after {SIZE_LIMIT:,} bytes and lose "
            f"{count(len(lost), 'line')}, starting with line {lost[0].number}: {quoted(lost[0])}.",
        )

"""What a template engine should have replaced before the file was published."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from maycrawl.protocol.dialects import BOM
from maycrawl.protocol.document import Document
from maycrawl.protocol.ignore_comments import ignore_comments
from maycrawl.protocol.lines import Line

# These two are compiled only when needed, which for most files is never.
# A tag that chooses or repeats lines. It may go on over several, so its end is optional.
_LOGIC = (
    r"\{%.{0,80}?(?:%\}|$)"  # Jinja, Django, Liquid, Twig, Nunjucks
    r"|\{\{[-~]?\s*(?:[#/^>]|(?:if|else|end|range|with|partial|template|include)\b).{0,80}?(?:\}\}|$)"
    r"|<%(?![=-]).{0,80}?(?:%>|$)"  # ERB, EJS, JSP
    r"|^(?:</?#\w|<!--#|<f:|\[#|\{[/#]?(?:if|else|foreach)\b).{0,80}"  # FreeMarker, SSI, Smarty
    r"|^@(?:if|else|unless|env|production|foreach|end\w+)\b.{0,80}"  # Blade, Razor
    r"|^#(?:if|elseif|foreach) ?\(\s*!?\$.{0,80}"  # Velocity
    r"|%\{~?\s*(?:if|else|for|end)\w*.{0,80}"  # Terraform
    r"|#\{/?(?:if|else|unless|each)\b.{0,80}"  # Octopus
    r"|\[%-?\s+[A-Z]+\b.{0,80}"  # Template Toolkit
)
_VARIABLE = (
    r"\{\{.{0,80}?\}\}|\$\{.{0,80}?\}|<[%?].{0,80}?[%?]>|\$\([A-Za-z_.]+\)|\{!!.{0,80}?!!\}"
    r"|\{\{\s.{0,80}|\$\{\w.{0,80}|<[%?][=-].{0,80}|\{\$\w+.{0,80}?\}|(?<=\S)#\{[\w.]+\}"
    r"|(?<=: )#\{[\w.]+\}|@@\w+@@|%[A-Z]+_[A-Z_]+%|\$[A-Z]+_[A-Z_]+"
    r"|(?:^|(?<=:)|(?<=: ))\$[A-Za-z_]\w+|__[A-Z]+(?:_[A-Z]+)*__|\[object Object\]"
    r"|(?:^|(?<=:)|(?<=: ))@[a-z]\w*(?:\.\w+)+@|\[%\s.{0,80}?%\]"
)
_DECIDE_NO_ACCESS = ("sitemap", "host", "license", "crawl-delay")
_MAY_HOLD_ONE = re.compile(
    rb"\{|@|<[%?#f]|</#|<!--#|\[[#o%]|\$[\w(]|__|%[A-Z]+_|#(?:if|elseif|foreach)"
).search
_COMMENT = re.compile(r"(?:^|(?<![{<\[/~-]))#(?!\{|(?:if|elseif|foreach) ?\().*")


class Tag(NamedTuple):
    line: Line
    text: str
    is_deciding: bool
    """It chooses lines or stands in a rule or a name, so the real verdicts are not known."""


def tag_in(line: Line) -> Tag | None:
    if not _MAY_HOLD_ONE(line.raw) or line.field[0] == "clean-param":
        return None
    code = _code_in(line.content)
    if logic := re.search(_LOGIC, code):
        return Tag(line, logic[0], is_deciding=True)
    found = re.search(_VARIABLE, code)
    # `Disallow: /*{{url}}` is aimed at links that a page's own template left unfilled.
    if found is None or code.rstrip("*").endswith(f"*{found[0]}"):
        return None
    return Tag(line, found[0], is_deciding=line.field[0] not in _DECIDE_NO_ACCESS)


def _code_in(raw: bytes) -> str:
    return _COMMENT.sub("", raw.decode("utf-8", "replace")).strip()


def _is_worth_a_look(body: bytes) -> bool:
    """Reading a file line by line is slow, and most that hold an @ or a { hold no tag."""
    if not _MAY_HOLD_ONE(body):
        return False
    codes = map(_code_in, filter(_MAY_HOLD_ONE, body.removeprefix(BOM).splitlines()))
    return any(re.search(_LOGIC, code) or re.search(_VARIABLE, code) for code in codes)


def tags_in(file: Document) -> Iterator[Tag]:
    for line in file.lines if _is_worth_a_look(file.body) else ():
        if line.is_read and (tag := tag_in(line)):
            yield tag


def template_words(file: Document, only_deciding: bool = False) -> str | None:
    """Follows "it is" in a sentence. None for a file that is no template."""
    tags = [tag for tag in tags_in(file) if tag.is_deciding or not only_deciding]
    excused = ignore_comments(file) if tags else {}
    for tag in tags:
        if excused.get(tag.line.number, set()).isdisjoint({"template-variable", "*"}):
            return f'a template, with "{tag.text}" on line {tag.line.number} not yet filled in'
    return None

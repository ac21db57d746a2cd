"""Blocks as Markdown, for a client, a ticket or a pull request."""

import re
from collections.abc import Sequence

from maycrawl.reports import blocks as b
from maycrawl.reports.escaping import markdown_code, markdown_text, printable
from maycrawl.reports.trouble import trouble_markdown

_LOOKS_LIKE_MARKUP = re.compile(r"[<@`|\[]|#(?=\d)")


def as_markdown(report: b.Report) -> str:
    trouble = "\n".join(trouble_markdown(report.problems)).strip()
    return _joined([f"### {markdown_text(report.title)}", trouble, markdown_blocks(report.blocks)])


def _joined(parts: Sequence[str]) -> str:
    return "\n\n".join(filter(None, parts))


def markdown_blocks(blocks: Sequence[b.Block]) -> str:
    return _joined(list(map(_one, blocks)))


def _one(block: b.Block) -> str:
    match block:
        case b.Heading(text):
            return f"#### {markdown_text(text)}"
        case b.Paragraph(words, style):
            return {"lead": "**{}**", "aside": "<sub>{}</sub>"}.get(style, "{}").format(
                _words(words)
            )
        case b.Items(items):
            return "\n".join(f"- {_words(item)}" for item in items)
        case b.Facts(pairs):
            return "\n".join(
                f"- **{markdown_text(label[0].upper() + label[1:])}:** "
                + "<br>".join(map(_words, values))
                for label, values in pairs
            )
        case b.Table() | b.Bars():
            return _table(block.table if isinstance(block, b.Bars) else block)
        case b.Days(caption):
            return markdown_text(caption)
        case b.Source(lines):
            return _fenced([f"{mark or ' '} {n:>4}  {text}" for n, text, mark in lines], "diff")
        case b.Listing(lines):
            return _fenced(lines, "text")
        case b.Pictures(pictures):
            return " ".join(f"![{markdown_text(caption)}]({url})" for caption, url in pictures)
        case b.FixOffer(id):
            return f"<sub>The option `--fix {id}` mends it.</sub>"
        case b.Fold(summary, blocks):
            opening = f"<details><summary>{markdown_text(summary)}</summary>"
            return _joined([opening, markdown_blocks(blocks), "</details>"])
        case b.Card(title, blocks, _, label, tag):
            heading = f"##### {markdown_text(f'{label}: {title}' if label else title)}"
            return _joined(
                [heading, markdown_blocks(blocks), tag and f"<sub>{markdown_text(tag)}</sub>"]
            )


def _words(words: b.Words | b.Cell) -> str:
    parts = b.parts_of(words.words if isinstance(words, b.Cell) else words)
    return "".join(
        markdown_code(part) if isinstance(part, b.Code) else markdown_text(part) for part in parts
    )


def _table(table: b.Table) -> str:
    header, *rows = (f"| {' | '.join(map(_words, row))} |" for row in (table.header, *table.rows))
    return "\n".join([header, "|---" * len(table.header) + "|", *rows])


def _fenced(lines: Sequence[str], language: str) -> str:
    """Where a line looks like markup, entities keep it text in any viewer, and it copies whole."""
    text = "\n".join(map(printable, lines))
    if not _LOOKS_LIKE_MARKUP.search(text):
        return f"```{language}\n{text}\n```"
    entities = _LOOKS_LIKE_MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", text.replace("&", "&amp;"))
    return f'<pre lang="{language}">\n{entities}\n</pre>'

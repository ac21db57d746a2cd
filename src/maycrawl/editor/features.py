"""The answers to an editor, for one version of one text."""

import re
from collections.abc import Iterator
from functools import cached_property

from lsprotocol import types

from maycrawl.app.editing import Faults, TypedText
from maycrawl.editor.positions import Positions
from maycrawl.errors import MaycrawlError
from maycrawl.judge.auditing.findings import columns_of
from maycrawl.judge.auditing.headings import heading_of
from maycrawl.judge.auditing.rule_reach import rule_reach
from maycrawl.outcome import Outcome
from maycrawl.protocol.dialects import readable
from maycrawl.protocol.lines import RULE_KINDS, USER_AGENT, Line
from maycrawl.reports import editor as words
from maycrawl.reports.as_markdown import markdown_blocks
from maycrawl.reports.blocks import Block, Items, Paragraph
from maycrawl.reports.escaping import printable
from maycrawl.robots import Robots, token_of
from maycrawl.wording import count, first_few, shorten

TIDY = "source.fixAll.maycrawl"
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Hint,
}
_FIELDS = {
    "User-agent": "Starts a group: names a crawler, or * for all that have no group of their own.",
    "Disallow": "Blocks the URLs that start with this path.",
    "Allow": "Opens the URLs that start with this path. The longest rule that matches wins.",
    "Sitemap": "The full address of a sitemap. It speaks to all crawlers.",
    "Crawl-delay": "The seconds between two requests. Google ignores it.",
    "Content-Signal": "What pages may be used for, such as search=yes, ai-train=no.",
    "Content-Usage": "What pages may be used for, such as train-ai=n.",
    "License": "The full address of an RSL licence.",
}
_MOST_FIXES, _MOST_NOTES = 8, 8


class Features:
    def __init__(self, uri: str, version: int | None, typed: TypedText, places: Positions) -> None:
        self.uri, self.version = uri, version
        self.typed, self.places = typed, places
        self.robots = typed.file.robots

    def marks(self, outcome: Outcome[Faults]) -> list[types.Diagnostic]:
        return list(map(self._mark, words.remarks(self.robots, outcome)))

    def _mark(self, remark: words.Remark) -> types.Diagnostic:
        is_a_gap = (remark.code, remark.severity) == (
            words.NOT_CHECKED,
            "info",
        )  # a hint is easy to miss
        related = [
            types.DiagnosticRelatedInformation(
                types.Location(self.uri, self.places.range(line)), "This line plays a part."
            )
            for line in remark.related
        ]
        return types.Diagnostic(
            self.places.range(remark.line, remark.columns),
            "\n".join(map(printable, filter(None, remark.sentences))),
            types.DiagnosticSeverity.Information if is_a_gap else _SEVERITIES[remark.severity],
            remark.code,
            source="maycrawl",
            related_information=related or None,
        )

    def lenses(self) -> list[types.CodeLens]:
        """Above the first line: what all of it comes to, and what that does not cover."""
        titles = [words.summary_words(self.typed.judged)]
        if (change := self.typed.since_last_commit) and self._notes:
            titles.append(f"Since the last commit: {change.result.diff.headline}")
        return [
            types.CodeLens(self.places.range(1), types.Command(printable(t), "")) for t in titles
        ]

    @cached_property
    def _notes(self) -> dict[int, list[str]]:
        try:
            change, edited = self.typed.since_last_commit, self.typed.edited_lines
        except MaycrawlError as error:
            return {1: [f"was not compared with the last commit. {error}"]}
        return words.notes_by_line(change.result.diff, edited) if change else {}

    def hints(self, within: types.Range) -> list[types.InlayHint]:
        return [
            types.InlayHint(
                self.places.range(line).end,
                printable(first + (f" (+{count(len(rest), 'other change')})" if rest else "")),
                tooltip="\n".join(map(printable, first_few([first, *rest], _MOST_NOTES))),
                padding_left=True,
            )
            for line, (first, *rest) in sorted(self._notes.items())
            if within.start.line < line <= within.end.line + 1
        ]

    def hover(self, position: types.Position) -> types.Hover | None:
        if not (found := self.robots.lines[position.line : position.line + 1]):
            return None
        line, blocks = found[0], self._about(found[0])
        blocks += words.explanation_blocks(self.typed.faults_at_hand, line.number)
        is_at_hand = not self.typed.has_slow_evidence or "_notes" in vars(self)
        if is_at_hand and (notes := self._notes.get(line.number)):
            blocks += [Paragraph("Since the last commit:"), Items(first_few(notes, _MOST_NOTES))]
        place = self.places.range(line.number, columns_of(line, line.code))
        return types.Hover(_markdown(blocks), place) if blocks else None

    def _about(self, line: Line) -> list[Block]:
        if line.google and line.google.kind == USER_AGENT:
            token = token_of(readable(line.google.value))
            if entry := self.robots.catalogue.entry(token):
                return words.crawler_blocks(entry)
            unknown = f'"{shorten(token)}" is not in the catalogue of crawlers.'
            return [
                Paragraph(unknown if token else "All crawlers that have no group of their own.")
            ]
        if line.google and line.google.kind in RULE_KINDS:
            audited = self.typed.on_its_site()
            if reach := rule_reach(audited.result, line.number):
                return words.rule_blocks(audited, reach)
            idle = (
                "No crawler reads this rule."
                if line.google.value
                else "An empty rule matches no URL."
            )
            return [Paragraph(idle)]
        return [Paragraph(text) for name, text in _FIELDS.items() if name.lower() == line.field[0]]

    def completions(self, position: types.Position) -> list[types.CompletionItem]:
        before = self.places.before(position)
        if not (found := re.fullmatch(r"(?i)\s*(user-agent\s*:\s*)?([\w .-]*)", before)):
            return []
        typed = self.places.range(position.line + 1, (found.start(2) + 1, len(before) + 1))
        if not found[1]:
            return [
                types.CompletionItem(
                    name,
                    kind=types.CompletionItemKind.Keyword,
                    documentation=text,
                    sort_text=f"{number:04}",
                    text_edit=types.TextEdit(typed, f"{name}: "),
                )
                for number, (name, text) in enumerate(_FIELDS.items())
            ]
        catalogue, gap = self.robots.catalogue, " " * found[1].endswith(":")
        current = (entry for entry in catalogue if not entry.replaced_by)
        return [
            types.CompletionItem(
                entry.token,
                kind=types.CompletionItemKind.Value,
                detail=printable(words.crawler_words(entry)),
                documentation=printable(f"If blocked: {entry.cost}"),
                sort_text=f"{number:04}",
                text_edit=types.TextEdit(typed, gap + entry.token),
            )
            for number, entry in enumerate(
                sorted(current, key=lambda e: catalogue.importance(e.token))
            )
        ]

    def actions(self, within: types.Range, only: list[str] | None) -> list[types.CodeAction]:
        def is_wanted(kind: str) -> bool:
            return not only or any(f"{kind}.".startswith(f"{one}.") for one in only)

        actions = list(self._quick_fixes(within)) if is_wanted("quickfix") else []
        if is_wanted(TIDY):
            for made in self.typed.repairs(None):
                actions.append(self._action(words.repair_title(made, None), made.robots, TIDY))
        return actions

    def _quick_fixes(self, within: types.Range) -> Iterator[types.CodeAction]:
        """A fix is also offered from the lines that play a part in its fault."""
        lines = set(range(within.start.line + 1, within.end.line + 2))
        here = {
            (one.found_by, one.line): (finding, one)
            for finding in self.typed.faults_at_hand
            for one in sorted(finding.diagnostics, key=lambda one: bool(one.fix))
            if (one.line or 1) in lines or (one.fix and lines.intersection(one.lines))
        }
        faults = sorted(here.values(), key=lambda pair: pair[1].line not in lines)[:_MOST_FIXES]
        offered = set()
        for finding, one in faults:
            for made in self.typed.repairs(finding.id, one) if one.fix else ():
                if made.robots.body not in offered:
                    offered.add(made.robots.body)
                    yield self._action(words.repair_title(made, finding), made.robots)
        for _, one in faults:
            for edited in (
                self.typed.ignoring(one.found_by, one.line)
                if one.line and one.line in lines
                else ()
            ):
                title = f'Ignore "{heading_of(one.found_by).title}" on line {one.line}'
                yield self._action(title, edited)

    def _action(self, title: str, edited: Robots, kind: str = "quickfix") -> types.CodeAction:
        """It names the version, since its proof holds for no other text."""
        document = types.OptionalVersionedTextDocumentIdentifier(self.uri, self.version)
        edit = types.TextDocumentEdit(document, self.places.edits_to(self.typed.text_of(edited)))
        return types.CodeAction(
            printable(title), kind, edit=types.WorkspaceEdit(document_changes=[edit])
        )


def _markdown(blocks: list[Block]) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown, markdown_blocks(blocks))

"""A new robots.txt, or an edited one, proved to do what was asked and no more."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from maycrawl.app.project import Project, RobotsSource
from maycrawl.app.saving import replace_file
from maycrawl.catalogue.naming import capitalised, name_crawlers, name_each
from maycrawl.catalogue.operators import WHO_HONOURS
from maycrawl.edit.access import AccessChange, change_access
from maycrawl.edit.fresh import fresh_file, kept_open
from maycrawl.edit.let_in import Rules, own_rules, policy_of, rule_lines
from maycrawl.edit.signals import read_signals, state
from maycrawl.errors import InputError
from maycrawl.outcome import Outcome, Problem
from maycrawl.proofs.diff import Diff, diff
from maycrawl.proofs.differences import PolicyPair
from maycrawl.proofs.overlay import Budget
from maycrawl.proofs.prover import Prover
from maycrawl.protocol.cdn import cdn_lines
from maycrawl.robots import Robots, every_crawler
from maycrawl.wording import first_few, listing


class NewFile(NamedTuple):
    """What a file starts with."""

    preset: str | None = None
    disallow: Sequence[str] = ()
    sitemaps: Sequence[str] = ()
    staging: bool = False
    site: str | None = None

    @property
    def says_anything(self) -> bool:
        return bool(self.preset or self.disallow or self.sitemaps or self.staging)


class Generated(NamedTuple):
    before: Robots
    robots: Robots
    effect: Diff
    """Against the file that was given, or else against no rules at all."""
    followers: list[str]
    written_to: str | None
    former_rules: dict[str, Rules]
    """By token, the crawlers' own rules that a block has replaced."""


def generate(
    project: Project,
    source: RobotsSource | None,
    start: NewFile,
    *,
    block: Sequence[str] = (),
    allow: Sequence[str] = (),
    signals: Sequence[str] = (),
    former_rules: Mapping[str, Rules] | None = None,
    consents: bool = True,
    write: bool = False,
) -> Outcome[Generated]:
    answers = read_signals(signals)
    file = project.read_robots(source) if source else None
    if write and not (file and file.path):
        raise InputError("--write needs a local file given with --from.")
    if file:
        file.require_editable()
    if file and write:
        file.refuse_if_built()
    before = file.robots if file else Robots(b"", 200, project.catalogue)
    has_text = bool(before.body.strip())
    if has_text and start.says_anything:
        raise InputError(
            "In an existing file you can block and allow crawlers, and set signals. A preset, "
            "paths and sitemaps are for a new one."
        )
    is_new = not file or start.says_anything or not (has_text or block or allow or answers)
    change = change_access(
        fresh_file(project.catalogue, *start) if is_new else before,
        block,
        allow,
        former_rules,
        consents,
    )
    robots = state(change.robots, answers)
    effect = diff(before, robots) if is_new or answers else change.diff
    written_to = None
    if write and file and file.path and robots.body != before.body:
        replace_file(file.path, robots.body, expected=before.body)
        written_to = file.path
    caveats = [Problem("note", "side-effect", caveat) for caveat in _caveats(change)]
    for path in kept_open(start.preset, start.disallow):
        if robots.allows(path, "*"):
            message = f"{path} stays open, since the pages of a {start.preset} site need it."
            caveats.append(Problem("note", "side-effect", message))
    caveats += _lost_exceptions(before, change)
    if _managed(before) != _managed(robots):
        message = "This changes lines that Cloudflare writes. Change those in its settings instead."
        caveats.append(Problem("warning", "side-effect", message))
    caveats += _lost_grounding(before, robots)
    if answers:
        caveats.append(Problem("note", "side-effect", WHO_HONOURS))
    replaced = {c.token: rules for c in change.blocked if (rules := own_rules(before, c))}
    return Outcome(
        Generated(before, robots, effect, change.followers, written_to, replaced),
        [*(file.problems() if file and not is_new else ()), *caveats],
    )


def _lost_exceptions(before: Robots, change: AccessChange) -> Iterator[Problem]:
    """Allow lines in a group that is otherwise shut, which someone wrote on purpose."""
    losing: dict[str, list[str]] = {}
    for crawler in change.blocked:
        policy, _, reason = before.selection(crawler)
        if reason == "named" and not policy.allows("/"):
            for rule in (rule for rule in policy.rules if rule.allow):
                losing.setdefault(str(rule), []).append(crawler.token)
    lost = [
        f'"{rule}" no longer applies to {name_each(before.catalogue, who, 4)}.'
        for rule, who in losing.items()
    ]
    yield from (Problem("warning", "side-effect", words) for words in first_few(lost, 4))


def _lost_grounding(before: Robots, after: Robots) -> Iterator[Problem]:
    """Google has one switch for two uses."""

    def is_at_odds(robots: Robots) -> bool:
        invites = robots.preferences("/", "Googlebot").get("ai-input") == "yes"
        return invites and not robots.allows("/", "Google-Extended")

    if is_at_odds(after) and not is_at_odds(before):
        message = (
            "Blocking Google-Extended also ends Gemini's grounding, so Gemini's answers will not "
            "draw on the site, although ai-input is yes. To keep that, allow Google-Extended, "
            "which also allows Gemini's training."
        )
        yield Problem("warning", "side-effect", message)


def _managed(robots: Robots) -> list[bytes]:
    return [robots.lines[number - 1].content for number in cdn_lines(robots)]


def _caveats(change: AccessChange) -> Iterator[str]:
    catalogue = change.robots.catalogue
    yield from first_few(list(_beyond_search(change)), 4)
    closed = [c for c in change.diff.changes if c.direction == "blocked"]
    if lost := [c.example for c in closed if any(a.token in c.agents for a in change.allowed)]:
        yield f"The shared rules now apply to those let in, and newly block {listing(lost, 4)}."
    if limited := [c.token for c in change.allowed if not change.robots.allows("/", c)]:
        who = name_each(catalogue, limited, 6)
        yield f"Other rules still apply, and block the home page for {who}."
    if followers := change.followers:
        yield f"It also changes those that fall back to a named crawler: {listing(followers, 12)}."
    entries = (catalogue.entry(crawler.token) for crawler in change.blocked)
    if ignoring := [entry.token for entry in entries if entry and entry.may_ignore]:
        yield f"{name_each(catalogue, ignoring, 6)} may ignore the file all the same."


def _beyond_search(change: AccessChange) -> Iterator[str]:
    """What has opened for a crawler that was let in, or its followers, and not for Googlebot."""
    robots, budget = change.robots, Budget()
    search = robots.policy("Googlebot")
    gaining = change.diff.agents("opened") - set(robots.catalogue.preference_tokens)
    if not gaining or Prover(search, budget).closure():
        return
    for policy, same in robots.readers(
        c for c in every_crawler(robots) if c.token in gaining
    ).items():
        pair = PolicyPair(policy_of(rule_lines(search), policy.dialect.name), policy, budget)
        if paths := list(dict.fromkeys(d.path for d in pair.differences() if d.new.allow)):
            who = capitalised(name_crawlers(robots.catalogue, (crawler.token for crawler in same)))
            yield f"{who} may fetch what Googlebot may not, such as {listing(paths, 4)}."

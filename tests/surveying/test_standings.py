"""A survey's shortcuts give what the audit gives."""

from hypothesis import given
from hypothesis import strategies as st

from maycrawl import audit, parse
from maycrawl.app.survey.judge import SiteJudge, SurveyQuestion
from maycrawl.app.survey.rows import LEVELS, TOLD
from maycrawl.app.survey.standings import Panel
from maycrawl.catalogue.entries import catalogue_of
from maycrawl.judge.auditing.access import who_gets_in
from maycrawl.judge.auditing.audited_file import AuditedFile

ENTRIES = list(catalogue_of())
PANEL = Panel(catalogue_of(), [entry.crawler for entry in ENTRIES])
NAMES = ["*", "*", "Googlebot", "googlebot-image/1", "MJ12bot", "MJ", "Yandex", "ClaudeBot"]
NAMES += ["__usage_ai-training", "ChatGPT Agent", "AdsBot-Google", "archive.org_bot", "", "* x"]
PIECES = ["/", "/", "a", "ab", "*", "$", "!", "%61", "%2A", "?", ".", "é", "robots.txt", ".css"]
PIECES += ["index.html"]
values = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
values = st.one_of(values, values.map("/".__add__))
rules = st.builds("{}: {}".format, st.sampled_from(["Allow", "Disallow", "Disalow"]), values)
others = st.sampled_from(["Content-Signal: ai-train=no", "Content-Usage: search=y", "Disallow: /"])
groups = st.builds(
    lambda names, lines: "".join(f"User-agent: {name}\n" for name in names) + "\n".join(lines),
    st.lists(st.sampled_from(NAMES), min_size=1, max_size=2),
    st.lists(st.one_of(rules, rules, rules, others), max_size=4),
)


def by_audit(body, status=200):
    return {
        row.token: (row.access, row.uses)
        for row in who_gets_in(AuditedFile(parse(body, status=status)))
    }


def by_survey(body, status=200):
    verdict = PANEL.verdict(parse(body, status=status))
    told = verdict.told or "@" * len(ENTRIES)
    return {e.token: (LEVELS[verdict.levels[n]], TOLD[told[n]]) for n, e in enumerate(ENTRIES)}


@given(st.lists(groups, max_size=4).map("\n".join), st.sampled_from([200] * 9 + [404, 429, 503]))
def test_on_made_up_files(text, status):
    assert by_survey(text, status) == by_audit(text, status)


@given(st.lists(rules, min_size=1, max_size=3))
def test_on_one_group(lines):
    text = "\n".join(["User-agent: *", *lines])
    assert by_survey(text) == by_audit(text)


def test_where_a_glance_would_mislead():
    for lines in (
        "Disallow: /robots.txt\nAllow: /robots.txt*",
        "Disallow: /ab\nAllow: /a*",
        "Disallow: /a\nAllow: /%61",
        "Disallow: /a\nDisallow: *",
        "Disallow: /\nAllow: /a",
        "Disallow: /a/$\nAllow: /a/index.html",
        "Disallow /",
        "Disallow: /\f",
        "Useragent: ClaudeBot\nDisallow: /",
    ):
        assert by_survey(f"User-agent: *\n{lines}") == by_audit(f"User-agent: *\n{lines}")


def test_every_row_of_real_files_equals_the_audits(cli, corpus_2025):
    for name, body in corpus_2025.items():
        cli.write(f"saved/{name}", body)
    rows = {
        row["site"]: row for row in cli("survey", "--files", "saved", "--format=json").json["sites"]
    }
    assert len(rows) == len(corpus_2025)
    for name, body in corpus_2025.items():
        row = rows[f"https://{name.rpartition('/')[2]}"]
        found = {
            token: (level, row["uses"].get(token, {})) for token, level in row["access"].items()
        }
        assert row["state"] == "not known" or found == by_audit(body), name
    assert sum(row["state"] == "not known" for row in rows.values()) == 1  # a scrap of a web page


def test_identical_files_are_judged_once():
    judge, body = (
        SiteJudge(SurveyQuestion(catalogue_of(), (ENTRIES[0].crawler,), audit=True)),
        b"Disallow: /a",
    )
    first = judge.verdict(body)
    assert judge.verdict(bytes(bytearray(body))) is first
    assert [id for id, _ in first.findings] == [finding.id for finding in audit(parse(body))]
    assert judge.verdict(body, 503).levels == "b"

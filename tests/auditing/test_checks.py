import pytest
from support import star

from maycrawl import audit, parse
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.registry import CHECKS
from maycrawl.judge.auditing.repair import repair
from maycrawl.judge.auditing.run import findings_in

SITEMAP = "Sitemap: https://a.example/s.xml"
NO = "Content-Signal: ai-train=no"
NAMED = "\nUser-agent: {}\n{}\n".format
CLOUDFLARE = (
    "# BEGIN Cloudflare Managed content\n"
    + star(NO, "Allow: /")
    + NAMED("GPTBot", "Disallow: /\n# END Cloudflare Managed Content")
)

# The id, a file that has the fault, and the same file after `--fix ID`.
FAULTS = [
    ("rule-outside-group", "Disallow: /a/\n", star("Disallow: /a/")),
    ("path-never-matches", star("Disallow: blog # old"), star("Disallow: /blog # old")),
    (
        "path-never-matches",
        star("Disallow: https://a.example/b/", SITEMAP),
        star("Disallow: /b/", SITEMAP),
    ),
    ("path-never-matches", star("Disallow: http://other.example.com/feed"), None),
    (
        "disallow-overridden",
        star("Disallow: /", "Allow: /projects/", "Disallow: /*/raw/"),
        star("Disallow: /", "Allow: /projects/", "Disallow: /*/raw/", "Disallow: /projects/*/raw/"),
    ),
    (
        "parameter-only-later",
        star("Disallow: /*&diff="),
        star("Disallow: /*&diff=", "Disallow: /*?diff="),
    ),
    ("path-never-matches", star("Disallow: .docx"), star("Disallow: /*.docx")),
    ("path-never-matches", star("Disallow: .git"), star("Disallow: /.git")),
    ("path-never-matches", star("Disallow: “/à/”"), star("Disallow: /à/")),
    ("route-parameter", star("Disallow: /users/:id/edit"), star("Disallow: /users/*/edit")),
    ("route-parameter", star("Disallow: /[lang]/cart/"), star("Disallow: /*/cart/")),
    ("assets-blocked", star("Disallow: /a/", "Disallow: /*.js$"), star("Disallow: /a/")),
    ("assets-blocked", star("Disallow: /*.jpg$"), star("Disallow:")),
    ("assets-blocked", star("Disallow: /blog/wp-content/"), ...),
    ("assets-blocked", star("Disallow: /", "Allow: /$", "Allow: /en/"), ...),
    (
        "repeated-group",
        star("Disallow: /a/")
        + NAMED("Foo", "Disallow: /")
        + "\n# b\nUser-agent: * # c\nDisallow: /b/ # d\n"
        + SITEMAP,
        star("Disallow: /a/", "# b", "# c", "Disallow: /b/ # d")
        + NAMED("Foo", "Disallow: /")
        + SITEMAP,
    ),
    ("empty-group", star("Disallow:") + NAMED("Foo # x", "Disallow:"), star("Disallow:", "# x")),
    ("empty-group", star("Disallow: /a/") + "\n" + star(), star("Disallow: /a/")),
    ("path-never-matches", star("Disallow: ?sort="), star("Disallow: /*?sort=")),
    (
        "path-never-matches",
        star("Disallow: https://b.example/x", "Sitemap: https://a.example/s"),
        None,
    ),
    ("directives-run-together", "User-agent: * Disallow: /a/", "User-agent: *\nDisallow: /a/"),
    (
        "directives-run-together",
        star("Disallow: /a/Allow: /a/b"),
        star("Disallow: /a/", "Allow: /a/b"),
    ),
    ("utf-16", star("Disallow: /é").encode("utf-16"), star("Disallow: /é")),
    (
        "groups-joined",
        star("Disallow: /a/") + NAMED("Bingbot", "Crawl-delay: 5") + NAMED("Bad", "Disallow: /"),
        star("Disallow: /a/")
        + NAMED("Bingbot", "Crawl-delay: 5\nDisallow: /a/")
        + NAMED("Bad", "Disallow: /"),
    ),
    (
        "group-drops-shared-rules",
        star("Disallow: /a/", "Allow: /a/b") + NAMED("Googlebot", "Allow: /"),
        star("Disallow: /a/", "Allow: /a/b")
        + NAMED("Googlebot", "Allow: /\nDisallow: /a/\nAllow: /a/b"),
    ),
    (
        "allow-overridden",
        star("Allow: /*.css", "Disallow: /wp-content/"),
        star("Allow: /*.css", "Allow: /wp-content/*.css", "Disallow: /wp-content/"),
    ),
    (
        "assets-blocked",
        star("Disallow: /css/"),
        star("Disallow: /css/", "Allow: /css/*.css$", "Allow: /css/*.css?"),
    ),
    ("assets-blocked", star("Disallow: /_nuxt/"), ...),
    ("assets-blocked", star("Disallow: /cdn/shop/"), ...),
    ("assets-blocked", star("Disallow: /node/add/", "Disallow: /sites/"), ...),
    ("allow-disallow-tie", star("Allow: /") + "\n" + star("Disallow: /"), None),
    ("misspelt-crawler", NAMED("GPT-Bot", "Disallow: /"), NAMED("GPTBot", "Disallow: /")),
    (
        "misspelt-crawler",
        NAMED("Mozilla/5.0 (compatible; bingbot/2.0)", "Disallow: /a/"),
        NAMED("Bingbot", "Disallow: /a/"),
    ),
    (
        "agent-list",
        NAMED("GPTBot, CCBot", "Disallow: /"),
        NAMED("GPTBot\nUser-agent: CCBot", "Disallow: /"),
    ),
    ("misspelt-field", star("  Disalow: /a/ # x"), star("  Disallow: /a/ # x")),
    ("misspelt-field", "User_agent: *\n", "User-agent: *\n"),
    (
        "missing-colon",
        star("Disallow /a/", "Sitemap https://a.b/s"),
        star("Disallow: /a/", "Sitemap: https://a.b/s"),
    ),
    ("invisible-character", star("Disallow:\xa0/a\u200b/"), star("Disallow: /a/")),
    ("invisible-character", star("\ufeffDisallow: /à/"), star("Disallow: /à/")),
    ("space-in-rule", star("Disallow: /a/ /à/"), star("Disallow: /a/", "Disallow: /à/")),
    ("space-in-rule", star("Disallow: /my files/"), star("Disallow: /my%20files/")),
    ("fragment-in-rule", star("Disallow: /app/#/admin"), None),
    ("home-page-blocked", star("Disallow: /$"), None),
    *(
        ("agent-names-nobody", NAMED(name, "Disallow: /"), None)
        for name in ('"*"', "", "*bot", "all", "@ai")
    ),
    ("path-never-matches", star("Disallow: none"), None),
    ("regex-in-rule", star("Disallow: /page/[0-9]+"), None),
    ("not-utf-8", star("Disallow: /menü/").encode("cp1252"), None),
    ("unsendable-rule", star("Disallow: /a/../b"), None),
    ("ignored-line", star("/admin/"), None),
    ("dialects-differ", star("Disallow: /a/", "Allow: /a/index.html"), None),
    ("dialects-differ", star("Disallow: /%7Ejoe/"), None),
    *(
        (
            "malformed-content-signal",
            star(f"Content-Signal: {wrong}"),
            star("Content-Signal: search=yes, ai-train=no"),
        )
        for wrong in (
            "search=y, train-ai=false",
            "Search=Yes, AI-Train=No",
            "search=yes ai_train=no",
        )
    ),
    *(
        (
            "malformed-content-usage",
            star(f"Content-Usage: /à {wrong}"),
            star("Content-Usage: /à train-ai=n"),
        )
        for wrong in ("train-ai=no", "Train-AI=n", "ai-train=n", "train_ai = n", 'train-ai="n"')
    ),
    ("malformed-content-signal", star("Content-Signal: ai-train=maybe"), None),
    ("malformed-content-usage", star("Content-Usage: scrape=n"), None),
    ("misspelt-field", star("Licence: https://a.b/l"), star("License: https://a.b/l")),
    ("license-not-a-url", "License: CC-BY-4.0\n", None),
    ("preference-outside-group", f"{NO}\n", star(NO, "Allow: /")),
    (
        "preference-outside-group",
        f"{NO}\n" + star("Content-Signal: ai-train=yes", "Allow: /") + NAMED("GPTBot", "Allow: /"),
        None,
    ),
    *(
        ("preference-in-last-group", f"{CLOUDFLARE}{line}\n" + star("Allow: /"), None)
        for line in ("License: https://a.b/l", "Content-Signal: ai-train=no, ai-input=no")
    ),
    (
        "preference-outside-group",
        f"{NO}\n" + star("Allow: /") + NAMED("GPTBot", "Allow: /") + NAMED("CCBot", "Disallow: /"),
        star(NO, "Allow: /") + NAMED("GPTBot", f"{NO}\nAllow: /") + NAMED("CCBot", "Disallow: /"),
    ),
    (
        "preference-in-last-group",
        star("Allow: /") + NAMED("CCBot", f"Disallow: /\n{NO}"),
        star(NO, "Allow: /") + NAMED("CCBot", "Disallow: /"),
    ),
    (
        "preference-in-last-group",
        star("Allow: /") + NAMED("GPTBot", f"Allow: /\n{SITEMAP}\n{NO}"),
        star(NO, "Allow: /") + NAMED("GPTBot", f"{NO}\nAllow: /\n{SITEMAP}"),
    ),
    (
        "preference-in-last-group",
        star("Allow: /") + NAMED("CCBot", "Disallow: /\n\nLicense: https://a.b/l"),
        "License: https://a.b/l\n" + star("Allow: /") + NAMED("CCBot", "Disallow: /\n"),
    ),
    (
        "preference-lost",
        star(NO, "Disallow: /") + NAMED("Googlebot", "Allow: /"),
        star(NO, "Disallow: /") + NAMED("Googlebot", f"{NO}\nAllow: /"),
    ),
    (
        "preference-lost",
        star("Content-Signal: search=yes, ai-train=no", "Allow: /")
        + NAMED("GPTBot", "Content-Signal: search=no\nAllow: /"),
        star("Content-Signal: search=yes, ai-train=no", "Allow: /")
        + NAMED("GPTBot", "Content-Signal: search=no, ai-train=no\nAllow: /"),
    ),
    (
        "preference-lost",
        NAMED("__usage_ai-training", "Disallow: /") + NAMED("ClaudeBot", "Allow: /"),
        None,
    ),
    (
        "preference-lost-for-path",
        star("Content-Usage: train-ai=n", "Content-Usage: /a/ search=n"),
        star("Content-Usage: train-ai=n", "Content-Usage: /a/ search=n, train-ai=n"),
    ),
    (
        "preferences-disagree",
        star(NO, "Allow: /") + "\n" + star("Content-Signal: ai-train=yes"),
        None,
    ),
    (
        "preferences-disagree",
        star(NO, "Allow: /") + NAMED("__usage_ai-training", "Disallow: /a/"),
        None,
    ),
    ("yandex-rejects", NAMED("Yandex", "\nDisallow: /a/"), None),
    (
        "yandex-rejects",
        star("Allow: /a") + star("Allow: /b") + NAMED("YandexBot", "Allow: /"),
        None,
    ),
    ("yandex-rejects", NAMED("Yandex", "Disallow: /" + "a" * 1024), None),
    ("yandex-rejects", NAMED("Yandex", "".join(f"Disallow: /{n}/\n" for n in range(2049))), None),
    ("sitemap-blocked", star("Disallow: /api/", "Sitemap: https://a.b/api/s.xml"), ...),
    (
        "prefix-without-slash",
        star("Disallow: /c"),
        star("Disallow: /c/", "Disallow: /c$", "Disallow: /c?", "Disallow: /c."),
    ),
    (
        "parameter-only-first",
        star("Disallow: /*?sort="),
        star("Disallow: /*?sort=", "Disallow: /*&sort="),
    ),
    (
        "anchored-allow",
        star("Disallow: /a/", "Allow: /a/b$"),
        star("Disallow: /a/", "Allow: /a/b$", "Allow: /a/b?"),
    ),
    ("admin-ajax-blocked", star("Disallow: /wp-admin/"), ...),
    (
        "redundant-rule",
        star("Disallow: /a/ # why", "Disallow: /a/"),
        star("Disallow: /a/ # why"),
    ),
    ("retired-token", NAMED("anthropic-ai", "Disallow: /"), None),
    ("crawl-delay-ignored", NAMED("Googlebot", "Crawl-delay: 5"), None),
    ("confidential-path", star("Disallow: /backup.sql"), None),
    ("unknown-field", star("Acap-crawler: *"), None),
    ("no-sitemap", star(), None),
]


@pytest.mark.parametrize(("id", "faulty", "mended"), FAULTS, ids=[fault[0] for fault in FAULTS])
def test_a_fault_is_found_and_its_fix_removes_it(id, faulty, mended):
    [finding] = [finding for finding in audit(parse(faulty)) if finding.id == id]
    assert (finding.fix is None) == (mended is None)
    if mended is not None:
        robots = repair(AuditedFile(parse(faulty)), [id]).robots
        assert mended is ... or robots.body.decode() == mended
        assert id not in {finding.id for finding in audit(robots)}


@pytest.mark.parametrize(
    "sound",
    [
        star("Allow: /", "Disallow: /a/", "Allow: /blog/", "Disallow: /*?session="),
        star("Allow: /*.css", "Disallow: /a.txt"),
        star("Disallow: /caf\ufffd/"),
        star("", "Disallow: /a/") + star("Disallow: /b/"),
        star(NO, "Allow: /") + NAMED("GPTBot", "Content-Signal: ai-train=yes\nAllow: /"),
        star(NO, "Allow: /") + NAMED("GPTBot", "Disallow: /") + NAMED("Twitterbot", "Allow: /"),
        star("Allow: /", "", NO),
        star("Allow: /") + NAMED("GPTBot", f"Allow: /\n{NO}"),
        star("Content-Usage: train-ai=n, bots=y;a=1", "Content-Usage: /press/ train-ai=y"),
        star("Disallow: /assets/", "Allow: /assets/css/"),
        star(
            "Disallow: /wiki/Special:Sitemap:x",
            "Disallow: /$file/",
            "Disallow: /a[]=",
        ),
        star("Disallow: /می\u200cخواهم/", "Disallow: /~joe/", "Disallow: /caf%C3%A9/"),
        star("Disallow: /a/") + NAMED("Googlebot", "Allow: /a/"),
        star("Disallow: /a/")
        + NAMED("Twitterbot", "Disallow:")
        + NAMED("AdsBot-Google", "Allow: /"),
        star("Allow: /a/b/c") + NAMED("Bingbot", "Crawl-delay: 5") + star("Disallow: *?x"),
        NAMED("GPT-Bot\nUser-agent: GPTBot", "Disallow: /") + NAMED("AIBOT", "Disallow: /"),
        star("Disallow: /api/", "Sitemap: https://x.s3.amazonaws.com/api/s.xml"),
        star(
            "Content-Signal: search=yes, use=reference", "Content-Usage: /a train-ai=n", "Host: a.b"
        ),
    ],
)
def test_sound_files_are_quiet(sound):
    assert [finding.id for finding in audit(parse(sound)) if finding.severity != "info"] == []


def test_one_cause_is_one_finding():
    assert [finding.id for finding in audit(parse(star("Disallow: /")))] == ["site-blocked"]
    assert [finding.id for finding in audit(parse("<html>\n<p>a: b</p>\n" * 50))] == ["html-page"]
    [finding] = audit(parse(star(*["Disalow: /a/"] * 40)), ignore=["no-sitemap", "redundant-rule"])
    assert finding.lines == list(range(2, 42))


def test_blocks_under_a_blanket_block_are_kept_for_the_day_it_is_lifted():
    assert not repair(
        AuditedFile(parse(star("Disallow: /", "Disallow: /admin/"))), safe=True
    ).applied


def test_many_groups_against_many_shared_rules_are_decided():
    groups = "".join(NAMED(f"bot{n}x", f"Disallow: /p{n}/") for n in range(300))
    audited = AuditedFile(parse(star(*(f"Disallow: /s{n}/" for n in range(300))) + groups))
    [finding] = findings_in(audited, only="group-drops-shared-rules", steps=200_000)
    assert (finding.id, len(finding.agents)) == ("group-drops-shared-rules", 300)


def test_the_first_lost_line_is_named():
    rules = [f"Disallow: /{number:088}/" for number in range(6000)]
    [finding] = [finding for finding in audit(parse(star(*rules))) if finding.severity == "error"]
    assert (finding.id, finding.lines) == ("file-too-large", [2 + (512_000 - 14) // 101])


def test_a_comment_ignores_a_check_on_its_line_only():
    body = star(
        "Disallow: a # maycrawl: ignore path-never-matches",
        "# maycrawl: ignore",
        "Disallow: b",
        "Disallow: c",
    )
    assert audit(parse(body))[0].lines == [5]


def test_a_check_past_its_budget_is_reported_as_undecided():
    body = star("Disallow: /" + "*a" * 30, "Allow: /" + "*b" * 20 + "*", "Allow: /" + "*a" * 31)
    assert "undecided" in {
        finding.id for finding in findings_in(AuditedFile(parse(body)), steps=10)
    }


def test_all_checks_together_have_a_budget_too(monkeypatch):
    given = []

    def use_it_all(audited):
        given.append(audited.budget.steps)
        audited.budget.spend(audited.budget.steps)
        return []

    for id, check in CHECKS.items():
        monkeypatch.setitem(CHECKS, id, check(use_it_all))
    findings_in(AuditedFile(parse(star())), steps=1000)
    assert given[:4] == [1000, 1000, 50, 50]


def test_every_check_explains_itself():
    assert all(check.why.endswith(".") and check.whole_remedy for check in CHECKS.values())

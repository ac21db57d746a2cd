"""Valid rules that catch more, or less, than was meant."""

import time

import pytest
from support import star

from maycrawl import audit, parse
from maycrawl.errors import ProofError
from maycrawl.judge.auditing.audited_file import AuditedFile
from maycrawl.judge.auditing.repair import repair
from maycrawl.judge.auditing.run import findings_in
from maycrawl.site.site import Site
from maycrawl.site.typical import model

WARNINGS = {
    "most-pages-blocked": "/*/ /*- /*_ /*.html$ /*/$ /*/*/*/ */*/ /*%",
    "every-query-blocked": "/*? /*?* *?* /*= /*?*=",
    "tracking-parameter-blocked": "/*utm_ /*?utm_source= /*&utm_medium= /*gclid /shop/*?utm_id=",
    "assets-blocked": "/*.css /*.webp$ /*.svg /*.min.js /*?v= /fonts/ /favicon.ico "
    "/*/assets/ /_app/ /page-data/ /shop/_next/ /*/wp-includes/ "
    "/docs/_astro /static/frontend/ /_next/image /img /*/wp-* /*wp- /content/dam/ /_ipx/",
    "site-files-blocked": "/*.txt /.well-known/ /.* /*.xml$",
    "prefix-without-slash": "/c /p /de /pro /en/s",
    "wildcard-cuts-word": "/*feed /*amp /*print* /blog/*test /*s= /*?*age= /*?p /c* "
    "/*view/ /*edit /*sort",
    "template-variable": "/${BASE}/admin /%PUBLIC_URL%/a /<%=dir%>/ /__PREFIX__/a",
    "route-parameter": "/p/:id /[slug]/edit /u/{id}/ /a/[...rest]",
}
QUIET = (
    "/admin /cart /search /api /auth /user /feed /test /*/feed/ /*/amp /*.php$ /*.json$ /*.pdf$ "
    "/*?page= /category/ /de/ /*sessionid= /*preview_theme_id* /*getImagePDF /admin/assets/ "
    "/*.woff2? /wiki/Special:Search /$FILE/ /caf%C3%A9%C3%A0/ /*/sign-up /?s /styles/e "
    "/forum/*p= /*search.asp"
)


def serious(body):
    return {finding.id: finding for finding in audit(parse(body)) if finding.severity != "info"}


@pytest.mark.parametrize(
    ("id", "pattern"), [(id, p) for id, some in WARNINGS.items() for p in some.split()]
)
def test_one_warning_whose_example_is_true(id, pattern):
    body = star(f"Disallow: {pattern}")
    found = serious(body)
    assert (list(found), found[id].lines) == ([id], [2])
    assert found[id].example is None or not parse(body).allows(found[id].example, "Googlebot")


@pytest.mark.parametrize("pattern", QUIET.split())
def test_usual_and_well_aimed_rules_are_quiet(pattern):
    assert serious(star(f"Disallow: {pattern}")) == {}


@pytest.mark.parametrize(
    ("body", "id", "severity"),
    [
        ("User-agent: AdsBot-Google\nDisallow: /", "crawler-blocked", "warning"),
        ("User-agent: LinkedInBot\nDisallow: /", "crawler-blocked", "warning"),
        ("User-agent: Yandex\nDisallow: /", "crawler-blocked", "info"),
        (
            star("Disallow: /a/") + "User-agent: Twitterbot\nAllow: /",
            "group-drops-shared-rules",
            "info",
        ),
        (
            star("Disallow: /") + "User-agent: Googlebot\nUser-agent: Bingbot\nAllow: /",
            "site-blocked",
            "warning",
        ),
        (star("Disallow: /") + "User-agent: Googlebot\nAllow: /", "site-blocked", "error"),
        ("User-agent: ChatGPT-User\nDisallow: /", "crawler-blocked", "warning"),
        ("User-agent: GPTBot\nUser-agent: ChatGPT-User\nDisallow: /", "crawler-blocked", "info"),
        (
            "User-agent: PerplexityBot\nDisallow: /\nUser-agent: OAI-SearchBot\nAllow: /",
            "crawler-blocked",
            "info",
        ),
        (
            star("Disallow: /a/") + "User-agent: GPTBot\nAllow: /",
            "group-drops-shared-rules",
            "info",
        ),
        (
            star("Disallow: /a/") + "User-agent: Bingbot\nAllow: /",
            "group-drops-shared-rules",
            "warning",
        ),
        (star("Disallow: /*?", "Allow: /*?offset="), "every-query-blocked", "info"),
        (star("Disallow: /*?", "Allow: /*.css"), "every-query-blocked", "warning"),
        (
            star("Disallow: /static/", "Allow: /static/*/a.css", "Allow: /static/a.js"),
            "assets-blocked",
            None,
        ),
        (star("Disallow: /static/", "Allow: /static/*.css"), "assets-blocked", "warning"),
        (star("Disallow: /media/"), "assets-blocked", "warning"),
        (star("Disallow: /media/", "Disallow: /wp-admin/"), "assets-blocked", "warning"),
        (star("Disallow: /*.amp", "Allow: /*.amp"), "allow-disallow-tie", "info"),
        (star("Crawl-delay: 5s"), "crawl-delay-not-a-number", "warning"),
        (star("Crawl-delay: 120"), "crawl-delay-too-long", "warning"),
        ("User-agent: AhrefsBot\nCrawl-delay: 120", "crawl-delay-too-long", None),
        ("User-agent: FooBot BarBot\nDisallow: /a/", "agent-list", "warning"),
        ("User-agent: GPT*\nDisallow: /", "agent-names-nobody", "warning"),
        ("User-agent: Mediapartners-Google*\nDisallow:", "agent-names-nobody", None),
        ("User-agent: Yandex bot\nDisallow: /", "misspelt-crawler", None),
        ("Sitemap: https://yourdomain.com/sitemap.xml", "sitemap-wrong-host", "warning"),
        ("Sitemap: http://192.168.1.5:3000/sitemap.xml", "sitemap-wrong-host", "warning"),
        (star("=======", "Disallow: /a/"), "merge-conflict", None),
        (star("Disallow: /*?page="), "parameter-only-first", None),
        (star("Disallow: /*?page="), "section-blocked", "info"),
        (
            star("Disallow: /", "Allow: /$", "Allow: /en/", "Allow: /static/"),
            "assets-blocked",
            None,
        ),
    ],
)
def test_severity_follows_cost(body, id, severity):
    assert next((f.severity for f in audit(parse(body)) if f.id == id), None) == severity


def test_examples_are_real_words_or_absent():
    [finding] = audit(parse(star("Disallow: /cart", "Disallow: /graphql")), ignore=["no-sitemap"])
    assert [diagnostic.example for diagnostic in finding.diagnostics] == ["/cartoons", None]


def test_every_typical_url_has_a_role_with_a_cost():
    urls = model().urls + [url for platform in model().platforms for url in platform.urls]
    assert {url.role for url in urls} <= {name for name, role in model().roles.items() if role.cost}
    assert all(url.path.startswith("/") and "{" not in url.path for url in urls)


def test_the_finding_says_that_a_cdn_wrote_the_block():
    managed = "# BEGIN Cloudflare Managed content\n{}\n# END Cloudflare Managed Content\n".format
    block = "User-agent: PerplexityBot\nDisallow: /"
    assert "Cloudflare wrote line 3" in serious(managed(block))["crawler-blocked"].message
    assert "Cloudflare" not in serious(managed("") + block)["crawler-blocked"].message


def test_removing_the_lines_named_opens_the_example():
    rules = ["Disallow: /*?*", "Disallow: /*utm_source=", "Disallow: /images/", "Disallow: /*.jpg$"]
    for finding in serious(star(*rules)).values():
        left = [rule for number, rule in enumerate(rules, 2) if number not in finding.lines]
        assert parse(star(*left)).allows(finding.example, "Googlebot"), finding


def test_the_same_is_said_only_of_crawlers_for_which_it_is_true():
    body = star("Disallow: /a/", "Disallow: /b/")
    body += "User-agent: Googlebot\nDisallow: /a/\nUser-agent: Bingbot\nDisallow: /b/\n"
    finding = serious(body)["group-drops-shared-rules"]
    assert "The same goes" not in finding.message
    assert all(
        parse(body).allows(d.example, agent) for d in finding.diagnostics for agent in d.agents
    )


def fixed(body, *ids):
    return repair(AuditedFile(parse(body)), ids, safe=not ids)


def test_the_fix_for_a_platforms_folder_opens_every_kind_of_asset():
    robots = fixed(star("Disallow: /wp-content/"), "assets-blocked").robots
    endings = ["webp", "svg", "woff2", "woff2?v=2", "avif", "css?ver=1", "js"]
    assert all(robots.allows(f"/wp-content/a/b.{ending}", "Googlebot") for ending in endings)
    assert not robots.allows("/wp-content/backup.zip", "Googlebot")


def test_a_fix_is_refused_for_a_fault_as_bad_as_its_own():
    with pytest.raises(ProofError, match=r"would bring in a fault.*usually images"):
        fixed(star("Dis-allow: /*.jpg"), "misspelt-field")
    partly = fixed(star("Dis-allow: /*.jpg", "Dis-allow: /tmp/"), "misspelt-field")
    assert partly.robots.body.decode() == star("Dis-allow: /*.jpg", "Disallow: /tmp/")
    assert "usually images" in partly.refusals[0]


def test_a_lesser_fault_is_told_and_does_not_stop_the_fix_of_an_error():
    done = fixed(star("Disallow: .jpg"), "path-never-matches")
    assert [finding.id for finding in done.raised] == ["assets-blocked"]
    assert not done.robots.allows("/a.jpg", "Googlebot")


def test_plain_fix_merges_groups_only_where_nothing_changes():
    assert fixed(star("Disallow: /a/") + star("Disallow: /b/")).applied == ["repeated-group"]
    assert fixed(star("Disallow: /a/") + "User-agent: Foo\nDisallow:\n").applied == []
    in_between = "User-agent: Foo\nUser-agent: Bar\nCrawl-delay: 2\nAllow: /x\n"
    group = "User-agent: Foo\n{}\n".format
    body = group("Disallow: /") + in_between + group("Crawl-delay: 9\nAllow: /y")
    assert "repeated-group" not in fixed(body).applied


@pytest.mark.parametrize(
    ("body", "id", "severity"),
    [
        ("User-agent: AdsBot-Google\nDisallow: /*gclid=", "crawler-hindered", "warning"),
        ("User-agent: AdsBot-Google\nDisallow: /cart", "crawler-hindered", None),
        ("User-agent: Googlebot-Image\nDisallow: /*.ico$", "crawler-hindered", "info"),
        ("User-agent: Googlebot Image\nDisallow: /", "misspelt-crawler", "warning"),
        (star("Disallow: /*/products/"), "section-blocked", "info"),
        (star("Disallow: /?q=node/add/", "Disallow: /scripts/"), "assets-blocked", None),
        (star("Disallow: /user-api-key/", "Disallow: /g"), "prefix-without-slash", None),
        (star("Disallow: /a/", "Noindex: /a/"), "noindex-unsupported", "info"),
        (star("Disallow: /admin/<br>"), "route-parameter", None),
        (star("Disallow: /admin/,/cart/"), "rule-misses-target", "warning"),
        (star("Disallow: /*.{pdf,doc}"), "rule-misses-target", "warning"),
        (star("Disallow: //admin/"), "rule-misses-target", "info"),
        ("Sitemap: https://a.examplesitemap.xml", "sitemap-malformed", "warning"),
        ("Sitemap: https://a.example/undefined/sitemap.xml", "sitemap-malformed", "warning"),
        (
            "Sitemap: https://a.example/a.xml,https://a.example/b.xml",
            "sitemap-malformed",
            "warning",
        ),
        (star("Disallow: /", "Allow: /$", "Allow: /blog/"), "site-files-blocked", "info"),
    ],
)
def test_what_misses_its_target_or_hinders_one_crawler(body, id, severity):
    assert next((f.severity for f in audit(parse(body)) if f.id == id), None) == severity


@pytest.mark.parametrize("host", ["uat.acme.example", "acme.wpengine.com", "www.acme.example:3000"])
def test_a_sitemap_on_a_copy_of_the_site(host):
    robots = parse(f"Sitemap: https://{host}/sitemap.xml")
    found = findings_in(AuditedFile(robots, Site(["https://www.acme.example"])))
    assert [finding.id for finding in found] == ["sitemap-wrong-host"]


def test_opening_a_folders_assets_leaves_a_block_within_it_standing():
    robots = fixed(star("Disallow: /uploads/", "Disallow: /uploads/ids/"), "assets-blocked").robots
    assert robots.allows("/uploads/a.jpg?w=300", "Googlebot")
    assert not robots.allows("/uploads/ids/passport.webp", "Googlebot")


@pytest.mark.parametrize(
    ("rules", "path"),
    [
        (["Disallow: /_next/"], "/_next/static/media/hero.webp"),
        (["Disallow: /", "Allow: /$", "Allow: /blog/"], "/images/a.jpg"),
        (["Disallow: /", "Allow: /$", "Allow: /blog/"], "/favicon.ico"),
    ],
)
def test_the_fix_for_assets_opens_images_too(rules, path):
    assert fixed(star(*rules), "assets-blocked").robots.allows(path, "Googlebot-Image")


@pytest.mark.parametrize(
    "body",
    [
        star("Disallow: /a/", "# about b", "Disallow: /a/b/", "Disallow: /c/"),
        star("Disallow: /a/", "Disallow: /a/b/ # ticket 12", "Disallow: /c/"),
        star("Disallow: /a/") + "User-agent: * # maycrawl: ignore assets-blocked\nDisallow: /css/",
    ],
)
def test_plain_fix_hands_no_comment_to_another_rule(body):
    assert fixed(body).applied == []


def test_a_fix_that_is_asked_for_and_not_made_says_why():
    [why] = fixed(star("Disallow: /checkout"), "prefix-without-slash").refusals
    assert "is safe to make on line 2" in why


@pytest.mark.parametrize(
    ("blocked", "warned"),
    [
        (["PerplexityBot"], ["PerplexityBot"]),
        (["GPTBot", "PerplexityBot", "Claude-User"], []),
        (["GPTBot", "PerplexityBot", "OAI-SearchBot"], ["OAI-SearchBot"]),
    ],
)
def test_an_ai_policy_is_a_warning_only_where_it_may_be_a_slip(blocked, warned):
    text = "".join(f"User-agent: {token}\nDisallow: /\n" for token in blocked)
    assert [a for f in audit(parse(text)) if f.severity != "info" for a in f.agents] == warned


@pytest.mark.parametrize(
    ("agents", "severities"),
    [
        (["Mozilla/5.0 (compatible; GPTBot/1.0)"], ["warning"]),
        (["Mozilla/5.0 (compatible; OldBot/1.0)"], ["info"]),
        (["*", "Mozilla/5.0 (compatible; GPTBot/1.0)"], []),
    ],
)
def test_a_user_agent_string_counts_by_whom_it_misses(agents, severities):
    text = "".join(f"User-agent: {agent}\n" for agent in agents) + "Disallow: /x/"
    assert [f.severity for f in audit(parse(text)) if f.id == "misspelt-crawler"] == severities


MANY = [f"Disallow: /old{n}/" for n in range(20)]
BAN = "GPTBot CCBot ClaudeBot Amazonbot Bytespider AI2Bot FacebookBot Google-Extended ChatGPT-User"


@pytest.mark.parametrize(
    ("id", "slip", "considered"),
    [
        (
            "tracking-parameter-blocked",
            star("Disallow: /*utm_", *MANY),
            star("Disallow: /*utm_") + "User-agent: Twitterbot\nAllow: /*utm_",
        ),
        ("path-never-matches", star("Disallow: a/"), star("Disallow: a/", "Disallow: /a/")),
        (
            "misspelt-crawler",
            star("Disallow: /a/") + "User-agent: GPT-Bot\nDisallow: /b/",
            star("Disallow: /a/") + "User-agent: GPT-Bot\nDisallow: /a/",
        ),
        ("route-parameter", star("Disallow: /:lang/cart"), star("Disallow: /:preview/*")),
        (
            "assets-blocked",
            star("Disallow: /scripts"),
            star("Disallow: /scripts", "Disallow: /node/add/"),
        ),
        ("fragment-in-rule", star("Disallow: /a/#"), star("Disallow: /admin#")),
        ("unsendable-rule", star("Disallow: /a<b>"), star("Disallow: /{*}", "Disallow: /a/")),
        ("unsendable-rule", star("Disallow: /{*}"), star("Disallow: /{*}", *MANY)),
        ("tracking-parameter-blocked", star("Disallow: /*gclid="), star("Disallow: /*fbclid=")),
        (
            "group-drops-shared-rules",
            star("Disallow: /a/") + "User-agent: Applebot\nDisallow: /b/",
            star("Disallow: /a/") + "User-agent: Googlebot-Image\nDisallow: /b/",
        ),
        (
            "group-drops-shared-rules",
            star("Disallow: /a/") + "User-agent: Googlebot\nDisallow: /b/",
            star("Disallow: /a/") + "User-agent: Googlebot\nDisallow: /a/b\nDisallow: /a/c",
        ),
        (
            "crawler-blocked",
            "User-agent: GPTBot\nUser-agent: ChatGPT-User\nUser-agent: OAI-SearchBot\nDisallow: /",
            "".join(f"User-agent: {t}\n" for t in [*BAN.split(), "OAI-SearchBot"]) + "Disallow: /",
        ),
        (
            "crawler-blocked",
            "User-agent: GPTBot\nUser-agent: Applebot\nDisallow: /",
            "".join(f"User-agent: {t}\n" for t in [*BAN.split(), "YouBot", "Applebot"])
            + "Disallow: /",
        ),
    ],
)
def test_a_sign_that_it_is_meant_or_harmless_ends_the_warning(id, slip, considered):
    assert id in serious(slip) and id not in serious(considered)


@pytest.mark.parametrize(
    ("id", "rule"),
    [
        ("assets-blocked", "Disallow: /images/"),
        ("assets-blocked", "Disallow: /bundles/"),
        ("tracking-parameter-blocked", "Disallow: /*gclid="),
        ("prefix-without-slash", "Disallow: /entertain"),
    ],
)
def test_a_guess_says_so_and_costs_the_same_in_a_long_file(id, rule):
    assert [serious(star(rule, *more))[id].basis for more in ([], MANY)] == ["typical"] * 2


def test_a_site_block_by_joined_groups_points_to_the_real_cause():
    joined = "User-agent: bingbot\nCrawl-delay: 5\n\nUser-agent: BadBot\nDisallow: /\n"
    assert "end it, and keep the rule" in serious(joined)["site-blocked"].message
    meant = "User-agent: Slurp\nCrawl-delay: 5\n\nUser-agent: bingbot\nDisallow: /\n"
    assert "groups-joined" not in serious(meant)["site-blocked"].message


def test_a_theme_that_is_allowed_by_name_is_no_example():
    found = serious(star("Disallow: /wp-content/", "Allow: /wp-content/themes/ours/"))
    assert "/themes/" not in found["assets-blocked"].example


@pytest.mark.parametrize(("repeated", "severity"), [(19, "info"), (18, "warning")])
def test_a_group_that_repeats_nearly_all_shared_blocks(repeated, severity):
    rules = [f"Disallow: /folder-{number}/\n" for number in range(20)]
    text = "".join(["User-agent: *\n", *rules, "User-agent: Googlebot\n", *rules[:repeated]])
    found = [one for one in audit(parse(text)) if one.id == "group-drops-shared-rules"]
    assert [one.severity for one in found] == [severity]


def test_the_work_on_wildcard_rules_grows_in_step_with_their_number():
    def seconds(rules):
        robots = parse(star(*(f"Disallow: /*/part{n}x/" for n in range(rules))))
        start = time.process_time()
        findings_in(AuditedFile(robots), only="disallow-overridden")
        return time.process_time() - start

    assert seconds(16_000) < 24 * min(seconds(2000) for _ in range(3))

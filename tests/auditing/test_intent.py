"""Rules that do not do what was meant, and advice that a person would follow."""

import os

import pytest
from support import star

from maycrawl import audit, parse

STYLED = '<link rel="stylesheet" href="{}"><p>A page.'.format


def warnings(text):
    return {one.id: one for one in audit(parse(text)) if one.severity != "info"}


@pytest.mark.parametrize(
    ("text", "id", "words"),
    [
        (star("Disallow: /*de/"), "section-blocked", "/de/"),
        (star("Disallow: */tor*"), None, "tor"),
        (
            "User-agent: Googlebot\nAllow: /\n\nUser-agent: Google bot\nDisallow: /a/",
            None,
            "Google",
        ),
    ],
)
def test_a_rule_that_says_something_else(text, id, words):
    [finding] = warnings(text).values()
    assert (finding.id == (id or finding.id), words in finding.message) == (True, True)


@pytest.mark.parametrize(
    "rules",
    [
        ["Disallow: /de/"],
        ["Disallow: /*?diff=", "Disallow: /*&diff="],
        ["Disallow: /backup/", "Allow: /backup/public/", "Disallow: /*.sql.gz"],
        ["Allow: /projects/", "Disallow: /*/raw/"],
    ],
)
def test_their_sound_neighbours(rules):
    assert warnings(star(*rules)) == {}


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("/de/intern/a", "language"),
        ("/intern", "slash"),
        ("/Intern/a", "case"),
        ("/internet", None),
    ],
)
def test_a_rule_that_misses_real_urls(cli, url, cause):
    file, urls = cli.write("r.txt", star("Disallow: /intern/")), cli.write("u.txt", f"/a\n{url}")
    found = cli("audit", file, "--urls", urls, "--format", "json").findings.get("rule-misses-urls")
    assert (url in found["message"] and cause in found["message"]) if cause else not found
    if cause:
        proposed = found["message"].split('"')[-2]
        assert not parse(star(proposed)).allows(url, "Googlebot")


def test_a_cdns_blocks_are_named_by_default(cli, new_site):
    managed = "# BEGIN Cloudflare Managed content\nUser-agent: GPTBot\nDisallow: /\n"
    site = new_site(f"{managed}# END Cloudflare Managed Content\n{star('Disallow: /a/')}")
    assert "Cloudflare" in cli("audit", site.url).words
    assert "Cloudflare" in cli("check", site.url, "--agent", "GPTBot").words
    assert "Cloudflare" not in cli("check", f"{site.url}/a/", "--agent", "Googlebot").words


@pytest.mark.parametrize("rule", ["/static/shop.css", "/static/shop", "/*shop.css$"])
def test_no_allow_is_padded_or_only_cancels_a_block(cli, new_site, rule):
    site = new_site(star(f"Disallow: {rule}"))
    site.page("/", STYLED("/static/shop.css"))
    message = cli("page", site.url, "--format", "json").findings["resource-blocked"]["message"]
    assert "**" not in message
    assert ("Remove or narrow that line" in message) == ("css" in rule) != ("Allow:" in message)


def test_many_folders_get_few_allows(cli, new_site):
    site = new_site(star("Disallow: /lib/"))
    site.page("/", "".join(STYLED(f"/lib/css/{n}/a.css") for n in range(9)))
    message = cli("page", site.url, "--format", "json").findings["resource-blocked"]["message"]
    assert 'add "Allow: /lib/css/*.css$" below' in message


@pytest.mark.parametrize(("said", "severity"), [("noindex", "info"), ("all", "error")])
def test_the_files_of_a_noindex_page_matter_to_no_one(cli, new_site, said, severity):
    site = new_site(star("Disallow: /admin/"))
    site.page("/", "<p>", "/enter")
    site.page("/enter", STYLED("/admin/a.css"), x_robots_tag=said)
    run = cli("crawl", site.url, "--rate", 0, "--format", "json")
    found = run.findings["resource-blocked"]
    assert (found["severity"], "Allow:" in found["message"]) == (severity, severity == "error")


@pytest.mark.parametrize(
    ("home", "inner", "is_read"),
    [("all", "none", False), ("all", "noindex", True), ("none", "none", True)],
)
def test_a_crawl_ends_where_a_page_says_so(cli, new_site, home, inner, is_read):
    site = new_site(star())
    site.page("/", "<p>", "/old", x_robots_tag=home)
    site.page("/old", "<p>", "/older", x_robots_tag=inner)
    run = cli("crawl", site.url, "--rate", 0)
    assert ("/older" in site.paths, "marked nofollow" in run.words) == (is_read, not is_read)


@pytest.mark.parametrize(("folder", "is_meant"), [("/wiki/Special:", True), ("/wiki/Tea_", False)])
def test_blocked_views_are_no_large_part_of_a_site(cli, new_site, folder, is_meant):
    site, links = new_site(star(f"Disallow: {folder}")), [folder + c for c in "abcdefghijkl"]
    site.page("/", "<p>", *links)
    site.page(links[0], x_robots_tag="noindex")
    found = cli("crawl", site.url, "--rate", 0, "--fetch-blocked", "--format", "json").json
    ids = {one["id"] for one in found["findings"] if one["severity"] != "info"}
    assert ids == (set() if is_meant else {"link-blocked", "noindex-hidden"})


@pytest.mark.parametrize(
    ("sign", "built"),
    [
        ("app/robots.ts", ".next/server/app/robots.txt.body"),
        ("server/routes/robots.txt.ts", ".output/public/robots.txt"),
        ("src/pages/robots.txt.ts", "dist/robots.txt"),
        ("layouts/robots.txt", "public/robots.txt"),
        ("src/routes/robots.txt/+server.js", "build/robots.txt"),
    ],
)
def test_a_projects_built_file(cli, sign, built):
    cli.write(sign, "code")
    if "layouts" in sign:
        cli.write("hugo.toml", "")
    assert "Run the build" in cli("test", ".").words
    cli.write(built, star("Disallow: /"))
    run = cli("test", ".")
    assert (run.code, built in run.words, "the build's pages" in run.words) == (1, True, True)
    assert "Edit its source" in cli("audit", ".", "--fix").words
    os.utime(built, (0, 0))
    run = cli("test", ".")
    assert (run.code, "Build again" in run.words) == (2, True)


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_blocking_google_extended_ends_grounding(cli, answer):
    run = cli("generate", "--block", "@ai-training", "--signal", f"ai-input={answer}")
    assert ("grounding" in run.err) == (answer == "yes")


@pytest.mark.parametrize(
    ("html", "name"),
    [
        (STYLED("/w/load.php?lang=en&modules=a"), "mediawiki"),
        (STYLED("/_next/static/a.css"), "nextjs"),
    ],
)
def test_a_site_without_a_file_is_offered_its_preset(cli, site, html, name):
    site.page("/", html)
    assert f"--preset {name}" in cli("audit", site.url).words
    site.page("/")
    assert "--preset" not in cli("audit", site.url).words


@pytest.mark.parametrize(("agent", "answer"), [("Google-Extended", None), ("GPTBot", "no")])
def test_whose_own_group_outranks_the_training_token(cli, agent, answer):
    text = f"User-agent: {agent}\nAllow: /\n\nUser-agent: __usage_ai-training\nDisallow: /\n"
    run = cli(
        "check", "/", "--robots", cli.write("r.txt", text), "--agent", agent, "--format", "json"
    )
    assert run.json["results"][0]["preferences"].get("ai-train") == answer


@pytest.mark.parametrize(
    ("rules", "id"),
    [
        (["Allow: /doku.php?id=", "Disallow: /*do="], "disallow-overridden"),
        (["Disallow: /*?do="], "parameter-only-first"),
    ],
)
def test_real_urls_show_that_a_rule_fails_and_the_fix_mends_it(cli, rules, id):
    paths = [f"/doku.php?id={n}&do=edit" for n in range(5)] + ["/doku.php?do=login"]
    asked = [cli.write("r.txt", star(*rules)), "--urls", cli.write("u.txt", "\n".join(paths))]
    assert cli("audit", *asked, "--format", "json").findings[id]["severity"] == "warning"
    cli("audit", *asked, "--fix", id)
    assert not any(parse(cli.read("r.txt")).allows(path, "Googlebot") for path in paths)


@pytest.mark.parametrize(("others", "severity"), [(1, "warning"), (40, "info")])
def test_a_rule_that_blocks_most_of_a_list(cli, others, severity):
    paths = [f"/doku.php?id={n}" for n in range(30)] + [f"/{n}" for n in range(others)]
    asked = [
        cli.write("r.txt", star("Disallow: /doku.php")),
        "--urls",
        cli.write("u.txt", "\n".join(paths)),
    ]
    run = cli("audit", *asked, "--format", "json")
    assert run.findings["listed-urls-blocked"]["severity"] == severity


def test_a_build_folder_has_the_address_of_its_sitemap(cli):
    cli.write("public/robots.txt", star())
    cli.write("public/index.html", '<meta name="robots" content="noindex"><p>A page.')
    cli.write("public/sitemap.xml", "<urlset><url><loc>https://a.example/</loc></url></urlset>")
    assert "sitemap-noindex" in cli("crawl", "public", "--format", "json").findings


@pytest.mark.parametrize(
    ("target", "severity"), [("/user/login?to=a", "info"), ("/user/a", "warning")]
)
def test_a_redirect_to_a_blocked_log_in_is_meant(cli, new_site, target, severity):
    site = new_site(star("Disallow: /user/"))
    site.page("/", "<p>", "/a")
    site.redirect("/a", target, 302)
    run = cli("crawl", site.url, "--rate", 0, "--format", "json")
    assert run.findings["redirect-blocked"]["severity"] == severity


def test_the_forge_preset_spares_a_projects_own_folders(cli):
    robots = parse(cli("generate", "--preset", "gitea").raw)
    paths = ["/a/b/src/branch/main/archive/old.md", "/a/b/archive/main.zip"]
    assert [robots.allows(path, "Googlebot") for path in paths] == [True, False]

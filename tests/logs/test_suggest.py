"""Rules that save hits, and block nothing that matters."""

import random
import subprocess

import pytest
from shop_logs import BROWSER, line, pages, week
from support import star

from maycrawl import audit, diff, parse
from maycrawl.edit.add_rules import add_rules
from maycrawl.judge.waste import safety

OPEN = star("Disallow: /admin/")
SORTED = [f"/shop/{n}?sort=price" for n in range(30)]
FROM_GOOGLE = {"agent": BROWSER, "referrer": "https://www.google.co.uk/"}


def suggest(cli, paths, *options, robots=OPEN, clicks=("/",), more=()):
    log = cli.write("a.log", "".join([*map(line, paths), *more]))
    urls = cli.write("p.csv", "Page,Clicks\n" + "".join(f"{path},3\n" for path in clicks))
    evidence = ["--urls", urls] if clicks else []
    source = cli.write("robots.txt", robots)
    return cli("suggest", source, "--log", log, *evidence, *options, "--format", "json")


def rules(run):
    return [rule for one in run.json["suggestions"] for rule in one["rules"]]


def blocked(run, paths, agent="Googlebot"):
    robots = parse(run.json["robots"])
    return [path for path in paths if not robots.allows(path, agent)]


@pytest.mark.parametrize("seed", range(3))
def test_one_weeks_rules_stop_the_next_weeks_waste_and_block_no_page(cli, seed):
    run = suggest(cli, [], clicks=pages()[seed::15], more=[week(seed)[0]])
    wasted = week(seed + 1)[1]
    assert len(blocked(run, wasted)) >= 0.9 * len(wasted)
    assert blocked(run, pages()) == blocked(run, pages(), "Bingbot") == []
    new = parse(run.json["robots"])
    assert diff(parse(OPEN), new).agents("opened") == set()
    assert [finding.id for finding in audit(new) if finding.severity != "info"] == []


def test_it_says_what_each_rule_saves(cli):
    run = suggest(cli, [*SORTED, *SORTED[:11], *["/"] * 59], more=[line(SORTED[0], BROWSER)])
    [one] = run.json["suggestions"]
    assert (one["rules"], one["hits"], one["urls"]) == (
        ["Disallow: /*?sort=", "Disallow: /*&sort="],
        41,
        30,
    )
    assert set(one["examples"]) <= set(SORTED[:11])
    words = cli("suggest", "robots.txt", "--log", "a.log", "--urls", "p.csv").words
    for said in ("41% of Googlebot's hits", "1 URL with clicks", "can stay in search results"):
        assert said in words


def test_the_patch_applies_and_is_what_write_does(cli):
    robots = OPEN.replace("\n", "\r\n") + "# caf\xe9"
    suggest(cli, SORTED, robots=robots.encode("latin-1"))
    arguments = ["suggest", "robots.txt", "--log", "a.log", "--urls", "p.csv"]
    patch = cli(*arguments).raw
    subprocess.run(["git", "apply", "-p0"], input=patch, check=True, capture_output=True)
    patched = cli.read("robots.txt")
    cli.write("robots.txt", robots.encode("latin-1"))
    assert cli(*arguments, "--write").code == 0
    assert cli.read("robots.txt") == patched and b"sort=\r\n# caf\xe9" in patched
    assert cli(*arguments, "--format", "json").json["suggestions"] == []


@pytest.mark.parametrize("how", ["clicks", "sitemap", "search", "redirected search"])
@pytest.mark.parametrize("number", [1, 11])
def test_a_url_that_matters_stays_open(cli, how, number):
    matters, status = SORTED[:number], 301 if "redirected" in how else 200
    sitemap = cli.write("map.txt", "".join(f"https://a.example{path}\n" for path in matters))
    run = suggest(
        cli,
        SORTED,
        *(["--sitemap", sitemap] if how == "sitemap" else []),
        clicks=matters if how == "clicks" else ["/"],
        more=[line(path, status=status, **FROM_GOOGLE) for path in matters if "search" in how],
    )
    assert blocked(run, SORTED) == (SORTED[1:] if number == 1 else [])
    assert len(run.json["left_out"]) == (number > 1)


def test_a_row_with_no_click_does_not_matter_but_a_plain_list_does(cli):
    cli.write("zero.csv", "Page,Clicks\n" + "".join(f"{path},0\n" for path in SORTED))
    assert blocked(suggest(cli, SORTED, "--urls", "zero.csv"), SORTED) == SORTED
    assert rules(suggest(cli, SORTED, "--urls", cli.write("l.txt", "\n".join(SORTED)))) == []


@pytest.mark.parametrize(
    "template",
    [
        "/shop/?page={}",
        "/shop/?page={}&limit=24&sort=relevance",
        "/shop/{}?utm_source=mail&fbclid=x",
        "/img/{}.jpg?size=200",
        "/api/products/{}?sort=price",
        "/item.php?artnr=a{}",
        "/story.php?sid={}",
        "/index.php?q=node/{}",
        "/gallery?dir=album{}",
        "/status?order=10{}",
        "/blog/19{:02}/05/",
        "/reports?year=19{:02}",
        "/coffee/filter/blend-{}",
        "/docs/api/search/chapter-{}",
        "/a/a/{}",
        "/birds.php?order=Taxon{}",
        "/compare/tool{}-vs-other",
        "/product/p{}/?attribute_pa_color=red&attribute_pa_size=m",
        "/archive/2019/05/{}/post/",
    ],
)
def test_what_may_be_pages_or_files_gets_no_rule(cli, template):
    assert rules(suggest(cli, [template.format(n) for n in range(1, 90)] + ["/about"])) == []


@pytest.mark.parametrize(
    ("template", "unseen", "spared"),
    [
        ("/s{}?sort=up", "/t?a=1&sort=down", "/t?resort=spa"),
        ("/compare/{}", "/compare/x", "/compare-prices/"),
        ("/de/suche/wort{}", "/de/suche/tee", "/de/suchen-und-finden"),
        ("/?s=word{}", "/?s=tea", "/?posts=1"),
        ("/p/{};jsessionid=A1B2C3D4", "/x;jsessionid=Z", "/p/1"),
        ("/files/{}/?C=N;O=A", "/x/?C=M;O=D", "/x/?ABC=1"),
        ("/events?month=20{:02}-05", "/events?month=2999-01", "/events"),
        ("/cal/20{:02}-05", "/cal/2999-01", "/cal/"),
        ("/shop/c{}/filter/red/xl/", "/shop/new/filter/blue/", "/shop/filters/"),
        ("/shop?add-to-cart={}", "/p?add-to-cart=1", "/shop"),
    ],
)
def test_each_kind_of_waste(cli, template, unseen, spared):
    run = suggest(cli, [template.format(n) for n in range(1, 90)] + [spared])
    assert blocked(run, [unseen, spared]) == [unseen]


def test_a_calendar_among_pages_loses_only_its_far_years(cli):
    months = [f"/events/{year}/{n:02}/" for year in (2024, 2090, 2091) for n in range(1, 13)]
    run = suggest(cli, [*months, "/events/spring-fair/"])
    assert rules(run) == ["Disallow: /events/2090/", "Disallow: /events/2091/"]


def test_a_folder_of_shuffled_words(cli):
    words = "red oak tall new sale mugs".split()
    paths = [
        f"/browse/{a}/{b}/{c}/{d}/"
        for a in words
        for b in words[:4]
        for c in words
        for d in words[2:]
        if len({a, b, c, d}) == 4
    ]
    assert rules(suggest(cli, [*paths, "/browse/"])) == ["Disallow: /browse/", "Allow: /browse/$"]


def test_filters_that_earn_clicks_alone_are_blocked_only_together(cli):
    both = [f"/c{n}?color=red&brand=acme" for n in range(30)]
    run = suggest(cli, both, clicks=["/c1?color=red", "/c1?brand=acme"])
    unseen = ["/d?color=blue", "/d?brand=x&page=2", "/d?brand=x&page=2&color=blue"]
    assert blocked(run, both + unseen) == both + unseen[2:]


def test_a_session_id_is_never_written_down_and_never_the_only_way_in(cli):
    paths = [f"/p/{n}?sid={n:032x}" for n in range(30)]
    assert rules(suggest(cli, [*paths, "/p/1"]))
    assert not rules(suggest(cli, [*paths, "/p/1"], clicks=paths[:1]))
    assert "only with a session ID" in suggest(cli, [*paths, "/"]).json["left_out"][0]["reason"]
    with_both = [*SORTED, "/a?sort=up&token=s3cret"]
    assert "s3cret" not in suggest(cli, with_both, clicks=with_both[-1:]).json["robots"]


def test_nothing_odd_from_a_log_gets_into_a_rule(cli):
    paths = [f"/search/*$/?q={n}" for n in range(30)] + [
        f"/*/calendar/20{n}/05/" for n in range(40, 70)
    ]
    assert not [rule for rule in rules(suggest(cli, paths)) if "/*" in rule]


@pytest.mark.parametrize("page", ["/shop/*?sort=price", "/shop/us$?sort=price"])
def test_a_url_that_would_be_a_pattern_gets_no_allow(cli, page):
    run = suggest(cli, [*SORTED, page], clicks=[page])
    assert rules(run) == []
    assert run.json["left_out"][0]["reason"].startswith(f"It would block {page}, which")


def test_a_logged_url_matters_however_its_escapes_are_spelt(cli):
    visit = line("/caf%c3%a9?sort=price", **FROM_GOOGLE)
    run = suggest(cli, SORTED, more=[visit])
    assert "Allow: /caf%C3%A9?sort=price$" in rules(run)
    assert blocked(run, ["/caf%C3%A9?sort=price", *SORTED]) == SORTED


def test_a_file_that_pages_load_matters_however_its_escapes_are_spelt(cli, site):
    site.page("/", "<script src='/caf%c3%a9?sort=name'></script>")
    cli("crawl", site.url, "--rate", "0", "--save", "s.crawl")
    paths = [f"/caf%C3%A9?sort=s{number}" for number in range(30)]
    run = suggest(cli, paths, "--crawl", "s.crawl", clicks=())
    assert blocked(run, ["/caf%C3%A9?sort=name"]) == []
    assert "/caf%C3%A9?sort=name" in run.out and "%c3" not in run.out


def test_the_rules_go_into_every_group_that_needs_them(cli):
    groups = {
        "Googlebot": "Allow: /shop/long-name/",
        "Bingbot": "Disallow:",
        "GPTBot": "Disallow: /",
        "AdsBot-Google": "Allow: /",
        "Twitterbot": "Allow: /",
    }
    robots = "".join(f"User-agent: {name}\n{rule}\n\n" for name, rule in groups.items())
    paths = [*SORTED, "/shop/long-name/a?sort=up"]
    run = suggest(cli, paths, robots=robots)
    for agent in ("Googlebot", "Bingbot", "OtherBot"):
        assert blocked(run, paths, agent) == paths
    for name in ("GPTBot", "AdsBot-Google", "Twitterbot"):
        assert f"User-agent: {name}\n{groups[name]}\n\n" in run.json["robots"]


def test_cloudflares_lines_are_left_alone(cli):
    managed = (
        "# BEGIN Cloudflare Managed content\nUser-agent: *\nContent-Signal: ai-train=no\n"
        "Allow: /\n# END Cloudflare Managed Content\n"
    )
    run = suggest(cli, SORTED, robots=managed)
    assert run.json["robots"].startswith(managed) and blocked(run, SORTED) == SORTED


def test_an_exception_that_would_open_something_is_refused(cli):
    robots = (
        "User-agent: Googlebot\nUser-agent: Bingbot\nDisallow: /x/\n\n"
        "User-agent: Bingbot\nDisallow: /shop/0\n"
    )
    run = suggest(cli, SORTED, robots=robots, clicks=SORTED[:1])
    assert not rules(run) and "changing something else" in run.json["left_out"][0]["reason"]


def test_the_engine_has_the_last_word_on_what_matters(cli, monkeypatch):
    monkeypatch.setattr(safety, "add_rules", lambda *given: add_rules(*given[:-1], spared=[]))
    run = suggest(cli, SORTED, clicks=SORTED[:1])
    assert not rules(run) and f"block {SORTED[0]} for" in run.json["left_out"][0]["reason"]


def test_a_rule_that_the_audit_warns_of_is_left_out(cli):
    run = suggest(
        cli,
        [f"/news/20{n}-05" for n in range(40, 80)] + [f"/images/20{n}-05" for n in range(40, 80)],
    )
    assert "Disallow: /images/" not in rules(run)
    assert any("audit would warn" in one["reason"] for one in run.json["left_out"])


def test_a_crawl_says_what_matters(cli, site):
    filtered = [f"/shop?color={n}" for n in "abcdef"]
    site.page("/", "<script src='/js?sort=name'></script>", *filtered, "/shop?sort=a")
    for path in (*filtered, "/shop?sort=a"):
        site.page(path)
    cli("crawl", site.url, "--rate", "0", "--save", "s.crawl")
    run = suggest(cli, filtered + SORTED, "--crawl", "s.crawl", clicks=())
    assert blocked(run, [*filtered, *SORTED, "/js?sort=name"]) == SORTED


def test_without_knowledge_it_refuses(cli):
    run = suggest(
        cli, SORTED, clicks=(), more=[line("/", BROWSER), line("/x", status=404, **FROM_GOOGLE)]
    )
    assert run.code == 2 and "Nothing says which URLs matter" in run.err
    run = suggest(cli, SORTED, clicks=(), more=[line("/", **FROM_GOOGLE)])
    assert rules(run) and "names only 1 URL" in run.err


def test_with_evidence_missing_nothing_is_written(cli):
    run = suggest(cli, SORTED, "--sitemap", "gone.xml", "--write")
    assert (run.code, cli.read("robots.txt").decode()) == (2, OPEN)


def test_pages_that_only_people_visit_keep_a_calendars_folder_open(cli):
    days = [f"/events/2090-01-{day:02}/" for day in range(1, 29)]
    run = suggest(cli, days, more=[line("/events/jazz-night/", BROWSER)])
    assert blocked(run, [*days, "/events/jazz-night/", "/events/book-fair/"]) == days


def test_images_that_the_log_leaves_out_keep_their_sizes(cli):
    sized = [f"{page}?size=s{n}" for page in ("/shoes", "/c/hats") for n in range(9)]
    assert blocked(suggest(cli, sized), [*sized, "/i/a.png?size=large"]) == sized


def test_a_page_in_a_search_folder_speaks_for_its_siblings(cli):
    paths = [f"/search/author/{n}" for n in range(30)]
    assert rules(suggest(cli, paths, clicks=paths[:1])) == []


@pytest.mark.parametrize("path", ["/search/?page=2", "/search/?utm_source=mail"])
def test_a_later_page_or_a_tagged_link_stops_a_folder_rule(cli, path):
    assert rules(suggest(cli, [path, *(f"/search/{n}" for n in range(30))])) == []


def test_one_file_speaks_for_others_like_it(cli):
    run = suggest(cli, [*SORTED, "/api/a?sort=up"])
    assert blocked(run, [*SORTED, "/api/b?sort=up"]) == SORTED


def test_where_an_ad_leads_matters(cli):
    paths, ad = [f"/shoes?color=c{n}" for n in range(9)], "/shoes?color=c1&gclid=x"
    assert rules(suggest(cli, paths)) and not rules(suggest(cli, paths, more=[line(ad, BROWSER)]))


def test_redirects_stay_in_sight(cli):
    run = suggest(cli, [], more=[line(f"/old.php?brand={n}", status=301) for n in range(30)])
    assert not rules(run) and "redirects" in run.json["left_out"][0]["reason"]


def test_what_is_left_is_named_and_foreign_evidence_is_doubted(cli):
    run = suggest(cli, [f"/post.php?mode={n}" for n in range(30)], clicks=pages()[:30])
    assert run.json["unexplained"] == [
        {"template": "/post.php?mode=", "hits": 30, "urls": 30, "example": "/post.php?mode=15"}
    ]
    assert "from the same site?" in run.err


def test_a_file_never_grows_past_what_crawlers_read(cli):
    run = suggest(cli, SORTED, robots=OPEN + "#\n" * ((512_000 - len(OPEN)) // 2))
    assert not rules(run) and "512,000" in run.json["left_out"][0]["reason"]


def urlset(entry):
    spaces = 'xmlns:x="http://www.w3.org/1999/xhtml" xmlns:i="http://g.test/image"'
    return f"<urlset {spaces}><url><loc>/</loc>{entry}</url></urlset>"


MATTERS = "/shop/3?sort=price"
SHOWN_TO_MATTER = {
    "another weight": (
        ["--weight", "Revenue", "--urls"],
        f"Page,Clicks,Revenue\n{MATTERS},500,0\n/,1,9",
    ),
    "thousands": (["--urls"], f"Page,Clicks\n{MATTERS},1.2K\n/,3"),
    "hreflang": (
        ["--sitemap"],
        urlset(f'<x:link rel="alternate" hreflang="de" href="{MATTERS}"/>'),
    ),
    "image": (["--sitemap"], urlset(f"<i:image><i:loc>{MATTERS}</i:loc></i:image>")),
    **{
        name: (["--log"], line(f"{MATTERS}&{name}", BROWSER))
        for name in ("utm_medium=cpc", "dclid=1", "ttclid=1", "yclid=1")
    },
    **{
        host: (["--log"], line(MATTERS, BROWSER, referrer=f"https://{host}/"))
        for host in ("lens.google.com", "suche.web.de", "a-forum.example")
    },
}


@pytest.mark.parametrize("kind", SHOWN_TO_MATTER)
def test_any_sign_that_a_url_matters_protects_it(cli, kind):
    assert blocked(suggest(cli, SORTED), [MATTERS])
    options, content = SHOWN_TO_MATTER[kind]
    clicks = () if "--urls" in options else ("/",)
    run = suggest(cli, SORTED, *options, cli.write("more", content), clicks=clicks)
    assert (run.code, blocked(run, [MATTERS])) == (0, [])


@pytest.mark.parametrize("seed", range(5))
def test_more_evidence_never_protects_less(cli, seed):
    dice, kinds = (
        random.Random(seed),
        [kind for kind in SHOWN_TO_MATTER if kind != "another weight"],
    )
    options = []
    for number, kind in enumerate(dice.sample(kinds, 4)):
        option, content = SHOWN_TO_MATTER[kind]
        options += [*option, cli.write(f"more{number}", content)]
        worthless = cli.write("zero.csv", f"Page,Clicks\n{MATTERS},0\n")
        assert blocked(suggest(cli, SORTED, *options, "--urls", worthless), [MATTERS]) == []

"""Headers reach only the sites that were named, and no report repeats a secret."""

import gzip
from urllib.parse import quote

import pytest
from shop_logs import line
from support import star, warc_record

from maycrawl.cli.main import main
from maycrawl.masking import Mask
from maycrawl.wording import shorten

TOKEN, BEARER, COOKIE = "Zq8tok3nXw", "Yv7/b3ar+er==", "c00k13Value9"
HEADERS = ["--header", f"Authorization: Bearer {BEARER}", "--header", f"Cookie: a=de; s={COOKIE}"]
PIECES = (TOKEN, "b3ar", COOKIE)


def formats_of(command):
    return next(
        p.type.choices for p in main.get_command(None, command).params if p.name == "output"
    )


def got_header(site):
    return {bool(request.headers["Authorization"]) for request in site.requests}


@pytest.mark.parametrize(
    "use",
    [
        "survey {own} --sites list.txt --allow-private",
        "watch --once {own} --sites list.txt",
        "check {own}/a --urls list.txt",
        "check {own}/a --sitemap map.txt",
        "audit {own} --sitemaps",
        "page {own}/",
        "crawl {own} --rate 0",
    ],
)
def test_a_header_goes_to_no_site_that_a_list_or_link_names(cli, new_site, use):
    other = new_site(star())
    own = new_site(star(f"Sitemap: {other.url}/map.txt"))
    own.page("/", f"<img src={other.url}/a.png>")
    for name in ("list.txt", "map.txt"):
        cli.write(name, f"{other.url}/a\n")
    run = cli(*use.format(own=own.url).split(), *HEADERS)
    assert (got_header(own), got_header(other)) == ({True}, {False})
    assert "was not sent" not in run.err


@pytest.mark.parametrize(
    "use", ["check --urls", "survey --allow-private --sites", "watch --once --sites"]
)
def test_a_header_that_went_nowhere_is_told(cli, new_site, use):
    listed = new_site(star())
    run = cli(*use.split(), cli.write("list.txt", f"{listed.url}/a\n"), *HEADERS)
    assert (got_header(listed), "--header was not sent" in run.err) == ({False}, True)


@pytest.mark.parametrize("use", ["survey", "watch --once", "test", "audit"])
def test_the_configuration_names_sites_too(cli, new_site, use):
    own = new_site(star())
    cli.write("maycrawl.toml", f'site = "{own.url}"\nrobots = "{own.url}"')
    cli(*use.split(), *HEADERS)
    assert got_header(own) == {True}


def test_a_named_warc_gets_the_header_and_one_that_a_listing_names_does_not(cli, new_site):
    own, other = new_site(), new_site()
    for site in (own, other):
        site.serve("/a.warc", warc_record(f"https://a{site.port}.example/robots.txt", star()))
    listing = cli.write("warc.paths", f"{other.url}/a.warc\n")
    assert cli("survey", "--warc", f"{own.url}/a.warc", "--warc", listing, *HEADERS).code == 0
    assert (got_header(own), got_header(other)) == ({True}, {False})


@pytest.fixture
def echoing(cli, new_site):
    site = new_site(star("Disallow: /private/", "Disallow: /*?token=Zq8", "Sitemap: /sitemap.xml"))
    links = [
        f"/private/a?token={TOKEN}&countrycode=de",
        f"/b?token={TOKEN}",
        f"/private/b?next={quote(f'/c?api_key={TOKEN}', safe='')}",
        f"/private/{quote(BEARER, safe='')}/c",
        f"/private/d;jsessionid={TOKEN}?was={COOKIE}",
        *(f"/private/{'x' * pad}?was={COOKIE}" for pad in range(92, 190, 7)),
    ]
    site.page("/", f'<link rel=stylesheet href="/private/a.css?sig={TOKEN}">', *links)
    own = [link for link in links if TOKEN in link and COOKIE not in link]
    cli.write("a.log", "".join(line(link) * 30 for link in own))
    cli.write("open.txt", star())
    cli.write("list.txt", "/\n")
    return site


@pytest.mark.parametrize(
    "use",
    [
        "crawl {} --rate 0 --verbose --save site.crawl.gz",
        "crawl {} --rate 0 --fetch-blocked",
        "page {}/ --verbose",
        "audit {} --verbose --log a.log",
        "logs a.log --robots {} --verbose",
        "check --robots {} --log a.log",
        "diff open.txt {} --log a.log",
        "test {} --log a.log",
        "suggest open.txt --log a.log --urls list.txt",
        "init open.txt --log a.log",
    ],
)
def test_no_format_repeats_a_secret(cli, echoing, use):
    command, *words = use.format(echoing.url).split()
    for output in formats_of(command):
        (cli.folder / "maycrawl.toml").unlink(missing_ok=True)
        run = cli(command, *words, *HEADERS, "--format", output)
        texts = [run.out, run.err, *(p.read_text() for p in cli.folder.glob("maycrawl.toml"))]
        texts += (gzip.decompress(p.read_bytes()).decode() for p in cli.folder.glob("*.gz"))
        assert run.code < 2 and run.out, run.err
        assert [piece[:5] for piece in PIECES if piece[:5] in "".join(texts)] == [], output


def test_the_real_url_is_judged_and_the_rule_is_shown_as_written(cli, echoing):
    rows = cli("crawl", echoing.url, "--rate", 0, "--format", "json").json["resources"]
    rules = {row["url"].removeprefix(echoing.url): row["rule"] for row in rows}
    assert rules["/b?token=***"] == "Disallow: /*?token=Zq8"
    assert "/private/a?token=***&countrycode=de" in rules


def test_urls_that_the_user_typed_or_listed_come_back_whole(cli):
    url = f"/a?token={TOKEN}"
    given = [url, "--urls", cli.write("list.txt", f"{url}2\n"), "--agent", "Googlebot"]
    run = cli("check", *given, "--robots", cli.write("r.txt", star()), "--format", "json")
    assert [row["url"] for row in run.json["results"]] == [url, f"{url}2"]


def test_an_edited_file_is_never_masked(cli):
    sitemap = f"Sitemap: https://www.example.com/map.xml?token={TOKEN}"
    cli.write("r.txt", star(sitemap))
    made = cli("generate", "--from", "r.txt", "--block", "GPTBot", "--format", "json").json
    assert sitemap in made["robots"]


@pytest.mark.parametrize(
    "name",
    "token access_token csrfToken api-key X-Amz-Signature PHPSESSID user[email] user%5Bpassword%5D "
    "key code sid".split(),
)
def test_secret_names(name):
    assert Mask()(f"See /a?x=1&{name}=a1b2.c3d4, then.") == f"See /a?x=1&{name}=***, then."


@pytest.mark.parametrize(
    "pair",
    [
        *(f"{name}=a1b2c3d4" for name in "countrycode postcode newsid sortkey sort_key".split()),
        *"zip_code=a1b2c3d4 author=a1b2c3d4 sid=7198470 code=de token=* token=".split(),
    ],
)
def test_what_is_no_secret(pair):
    assert Mask()(f"/a?{pair}") == f"/a?{pair}"


def test_a_header_that_is_a_setting_garbles_no_address(cli, new_site):
    site = new_site(star("Disallow: /staging/", "Disallow: /en-US/"))
    site.page("/", "<p>", "/staging/a", "/en-US/a")
    settings = ["--header", "X-Env: staging", "--header", "Accept-Language: en-US"]
    run = cli("crawl", site.url, "--rate", 0, *settings, "--save", "a.crawl")
    assert "***" not in run.out + cli.read("a.crawl").decode()
    assert Mask({"my-shop"})("https://my-shop.example/my-shop") == "https://my-shop.example/***"


def test_a_mask_ends_with_its_command(cli):
    cli("audit", cli.write("r.txt", star()))
    assert shorten(f"/a?token={TOKEN}&" + "x" * 200).startswith(f"/a?token={TOKEN}")


@pytest.mark.parametrize(
    ("query", "is_secret"),
    [
        *((q, False) for q in ("key=running-shoes", "code=SUMMER2026", "session=morning")),
        ("signature=collection", False),
        *((q, True) for q in ("key=aB3dE9fQ2z", "code=4f9c2e71a0", "session=xkcdqwrtz")),
        *((q, True) for q in ("signature=9f86d081884c", "pass=correct-horse", "token[]=abcdef")),
        *((q, True) for q in ("x-vercel-protection-bypass=abcdef", "preview_key=abcdef")),
    ],
)
def test_words_are_no_secret_under_a_name_that_may_choose_a_page(query, is_secret):
    assert (Mask()(f"/a?{query}") != f"/a?{query}") == is_secret

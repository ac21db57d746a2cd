"""No input, however damaged or costly, ends in an internal error. `cli` fails a test on one."""

import gzip
import io
import os
import random
import subprocess
import zipfile

import openpyxl
import pytest
from support import MAYCRAWL, PROJECT, SHOP, star, warc_record

from maycrawl.errors import InputError
from maycrawl.gather.readers.batches import batches, length_of
from maycrawl.gather.readers.css import read_css
from maycrawl.gather.readers.html import read_html

ROBOTS = SHOP / "robots.txt"
TABLE = "# 20261201-20261230\nPage,Date range,Clicks\n" + "".join(
    f'https://a.example/{n},"Dec 1, 2026 - Dec 30, 2026","1,{n:03}"\n' for n in range(30)
)
CSS = '@import "b.css"; @font-face { src: url(a.woff2) } p { background: image-set("a.png" 1x) }'
HTML = f"<base href=/x/><meta name=robots content=none><img srcset='a 1x'><style>{CSS}</style>"
SPLINTERS = [*b"\0\n\r\"',;<>&%#*$\\/[]{}()=@:\xff\xc3", b"9" * 5000, b"http://[", b"\xed\xa0\x80"]


def zipped(method):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        archive.writestr(zipfile.ZipInfo("Pagés.csv"), TABLE, method)
    return file.getvalue()


def workbook(**cells):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, value in {"A1": "URL", "A2": "/a", **cells}.items():
        book.active[name] = value
    book.save(file)
    return file.getvalue()


CHECK = ["check", "--agent", "Googlebot", "--robots", ROBOTS]
READERS = {
    "robots.txt": (ROBOTS.read_bytes(), ["audit", "--dry-run", "--fix", "safe"]),
    "list": (b"https://a.example/a\n/b?c=d\na.example/\xc3\xa9\n", [*CHECK, "--urls"]),
    "table": (TABLE.encode(), [*CHECK, "--urls"]),
    "UTF-16": (TABLE.encode("utf-16"), [*CHECK, "--urls"]),
    "gzip": (gzip.compress(TABLE.encode(), mtime=0), [*CHECK, "--urls"]),
    "zip": (zipped(zipfile.ZIP_DEFLATED), [*CHECK, "--urls"]),
    "zip with LZMA": (zipped(zipfile.ZIP_LZMA), [*CHECK, "--urls"]),
    "workbook": (workbook(), [*CHECK, "--urls"]),
    "sitemap": ((SHOP / "sitemap.xml").read_bytes(), [*CHECK, "--sitemap"]),
    "log": ((SHOP / "access.log").read_bytes(), [*CHECK, "--log"]),
    "JSON log": (b'{"ts":1.7e9,"req":{"uri":"/a","ua":"Bingbot/2"},"status":200}\n' * 3, ["logs"]),
    "JSON array": (b'[{"time":"25/12/2026","uri":"/a","ua":"Bingbot/2"},\n{}]', ["logs"]),
    "W3C log": (b"#Fields: date cs-uri-stem cs(User-Agent)\n2026-12-01 /a Bingbot/2\n", ["logs"]),
    "WARC": (warc_record("https://a.example/robots.txt", "Disallow: /") * 2, ["survey", "--warc"]),
    "crawl": (
        (PROJECT / "tests/crawling/crawl-v1.jsonl").read_bytes(),
        ["audit", ROBOTS, "--site", "shop.example", "--crawl"],
    ),
    "configuration": (
        b'ignore = ["no-sitemap"]\n[[expect]]\ncrawlers = ["@search"]\nallow = ["/a"]\n'
        b'block-all = ["/cart/"]\nclosed = false\n[env.a]\nsite = "a.example"\n',
        ["test", "--robots", ROBOTS, "--config"],
    ),
}


def damaged(content, dice):
    data = bytearray(content)
    for _ in range(dice.randint(1, 3)):
        at, splinter = dice.randrange(len(data) + 1), dice.choice(SPLINTERS)
        splinter = bytes([splinter]) if isinstance(splinter, int) else splinter
        data[at : at + dice.choice([0, 1, 1, 1, 8, 10_000])] = dice.choice(
            [splinter, splinter, dice.randbytes(1), b"", data[at // 2 : at]]
        )
    return bytes(data)


ROUNDS = int(os.environ.get("MUTATIONS", "40"))


@pytest.mark.parametrize("reader", READERS)
def test_a_damaged_file_gets_an_answer_or_a_clear_error(cli, reader):
    dice, (content, command) = random.Random(reader), READERS[reader]
    for _ in range(ROUNDS):
        run = cli(*command, cli.write("input.txt", damaged(content, dice)))
        assert run.code < 2 or "input.txt" in run.err, run.err


def test_damaged_html_and_css():
    """Read directly, since `page` would fetch the hosts that the damage spells."""
    dice = random.Random(1)
    for read, content in [(read_html, HTML), (read_css, CSS)] * ROUNDS * 5:
        try:
            read(damaged(content.encode(), dice), "https://a.example/", "input")
        except InputError as error:
            assert "input" in str(error)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("/a" + "," * 20_000 + "\n", "line 1: there are more than the limit of 16,384 columns"),
        ("<urlset><url><loc>/a</loc></url>" + "<a/>" * 1_100_000, "without listing a URL"),
        (workbook(Z1048576="x"), "stray cell"),
        (zipped(zipfile.ZIP_DEFLATED).replace(b"\x08\x00", b"\x63\x00"), "cannot be unpacked"),
    ],
    ids=["wide row", "padded sitemap", "stray cell", "unknown packing"],
)
def test_a_costly_list_is_refused_with_its_cause(cli, content, cause):
    run = cli(*CHECK, "--urls", cli.write("input", content))
    assert (run.code, cause in run.err) == (2, True), run.err


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        ("<div>" * 100_000, "Many a <div> is never closed"),
        ("<br>" * 1_000_001, "limit of 1,000,000 elements"),
        (f"<p style='background: url(a.png) {'9' * 5000}px'>", "a number is too long"),
        (f"<style>p {{ background: url(a.png) {'0 ' * 600_000} }}</style>", "A declaration in"),
    ],
    ids=["deep", "many", "long number", "long declaration"],
)
def test_a_costly_page_is_refused_with_its_cause(cli, html, cause):
    run = cli("page", cli.write("a.html", html), "--robots", ROBOTS)
    assert (run.code, cause in run.err, "a.html" in run.err) == (2, True, True), run.err


def test_a_long_page_that_leaves_optional_tags_open_is_read(cli):
    html = "<table>" + "<tr><td><font><p><a href=/a>x<svg><path/></svg>" * 30_000
    css = f"p {{ width: {'9' * 5000}px; background: url(data:{'a;' * 600_000}), url(/cart/a.png) }}"
    name = cli.write("a.html", f"{html}<style>{css}</style>")
    [resource] = cli("page", name, "--robots", ROBOTS, "--format", "json").json["resources"]
    assert resource["url"].endswith("/cart/a.png")


def test_crawlers_that_each_have_a_long_policy_of_their_own_are_undecided(cli):
    names = [f"bot{'x' * n}" for n in range(200)]
    body = "".join(f"User-agent: {name}\n" for name in names)
    body += "".join(f"Disallow: /p{n}/\n" for n in range(2500))
    body += "".join(f"User-agent: {name}\nDisallow: /own\n" for name in names)
    old, new = cli.write("old.txt", body), cli.write("new.txt", body.replace("/p1/", "/q/"))
    for run in (cli("diff", old, new), cli("audit", old)):
        assert (run.code, "over 400,000 rules in all" in run.words) == (2, True)


@pytest.mark.parametrize(
    "command",
    [
        [*CHECK, "--urls", "loop"],
        [*CHECK, "--sitemap", "loop"],
        [*CHECK, "--log", "loop"],
        ["audit", "loop", "--fix"],
        ["test", "--config", "loop"],
        ["page", "loop", "--robots", ROBOTS],
        ["page", "site", "--robots", ROBOTS],
        ["watch", "http://127.0.0.1:1", "--once", "--db", "loop"],
    ],
)
def test_a_link_that_leads_to_itself(cli, command):
    cli.write("site/index.html", "<link rel=stylesheet href=/loop.css>")
    for name in ("loop", "site/loop.css", "site/loop.html"):
        (cli.folder / name).symlink_to(name.removeprefix("site/"))
    run = cli(*command)
    assert (run.code, "loop" in run.err, "Errno" in run.err) == (2, True, False), run.err


def test_closed_standard_input():
    run = subprocess.run(
        [MAYCRAWL, "audit", "-"], preexec_fn=lambda: os.close(0), capture_output=True
    )
    assert (run.returncode, run.stderr) == (
        2,
        b"error: Cannot read standard input: it is closed.\n",
    )


def test_a_folder_that_is_named_like_a_page(cli):
    cli.write("site/about.html/index.html", "<p>About")
    cli.write("site/robots.txt", star())
    assert [p["url"] for p in cli("page", "site", "--format", "json").json["pages"]] == [
        "/about.html/"
    ]


@pytest.mark.parametrize("header", ["", "URL\n"])
@pytest.mark.parametrize("place", [0, 1])
def test_a_quote_after_a_comma_inside_a_url(cli, header, place):
    urls = [f"https://a.example/{n},x" for n in "abc"] if header else ["https://a.example/a"]
    urls += ["https://a.example/d", "https://a.example/e,f"]
    urls.insert(place, 'https://a.example/?q=a,"b')
    run = cli(*CHECK, "--urls", cli.write("list", header + "\n".join(urls)), "--format", "json")
    assert [result["url"] for result in run.json["results"]] == urls


def test_long_rows_make_short_batches():
    rows = ["x" * 100_000] * 200
    sizes = [len(batch) for batch in batches(rows, 4096, length_of)]
    assert sum(sizes) == 200 and max(sizes) < 64

"""Live sites, folders and WARC files."""

import bz2
import gzip
import threading
import time

import fsspec
import pytest
from support import COMPRESSORS, free_port, pretend_fetcher, project_of, star, warc_record

from maycrawl.app.survey import sources
from maycrawl.app.survey.run import SurveyOptions, SurveySources, survey

CLOSED, NO_GPT = star("Disallow: /"), "User-agent: GPTBot\nDisallow: /\n"


def run(cli, *args):
    return cli("survey", *args, "--agent", "Googlebot,GPTBot", "--format", "json")


def rows(done):
    return {r["site"]: (r["status"], *r["access"].values()) for r in done.json["sites"]}


def robots(host, *args, **more):
    return warc_record(f"https://{host}/robots.txt", *args, **more)


def packed(*records):
    return b"".join(gzip.compress(record, mtime=0) for record in records)


def test_each_kind_of_live_answer(cli, new_site):
    sites = {status: new_site() for status in (200, 404, 403, 429, 503)}
    for status, site in sites.items():
        site.serve("/robots.txt", NO_GPT, status)
    silent = f"http://127.0.0.1:{free_port()}"
    done = run(cli, silent, *(site.url + "/a/page" for site in sites.values()), sites[200].url)
    assert rows(done) == {
        sites[200].url: (200, "open", "blocked"),
        sites[404].url: (404, "open", "open"),
        sites[403].url: (403, "open", "open"),
        sites[429].url: (429, "blocked", "open"),
        sites[503].url: (503, "blocked", "blocked"),
        silent: (None, "no response", "no response"),
    }
    assert done.json["totals"]["GPTBot"] == {"open": 3, "blocked": 2, "no response": 1}
    assert list(rows(done))[:3] == [sites[503].url, sites[429].url, silent]
    assert (done.code, sites[200].paths) == (0, ["/robots.txt"])
    assert run(cli, silent).code == 2


def test_findings_and_preferences_are_the_audits(cli, site):
    site.serve(
        "/robots.txt", star("Content-Signal: ai-train=no", "Disallow: a"), content_type="a/b"
    )
    [row] = run(cli, site.url, "--audit").json["sites"]
    assert row["findings"] == list(cli("audit", site.url, "--file-only", "--format=json").findings)
    assert (row["preferences"], row["uses"]["GPTBot"]) == ({"ai-train": "no"}, {"ai-train": "no"})


def test_a_list_may_not_lead_inward_unless_allowed(cli, new_site):
    site = new_site(CLOSED)
    listed = cli.write("clients.csv", f"Our clients;\n\nClient;Website\nAcme;{site.url}/shop\n")
    done = run(cli, "--sites", listed)
    assert (done.code, site.requests, "--allow-private" in done.err) == (2, [], True)
    assert rows(done) == {site.url: (None, "not known", "not known")}
    assert rows(run(cli, "--sites", listed, "--allow-private"))[site.url][1] == "blocked"


def test_the_sites_and_crawlers_of_the_configuration(cli, new_site):
    site = new_site("User-agent: OurBot\nDisallow: /\n")
    cli.write(
        "maycrawl.toml", f'sites = ["{site.url}"]\n[[crawler]]\ntoken = "OurBot"\npurpose = "seo"\n'
    )
    assert cli("survey", "--format=json").json["totals"]["OurBot"] == {"blocked": 1}


def test_one_owners_hosts_are_asked_a_few_at_a_time(site):
    lock, busy = threading.Lock(), [0]

    def slowly(handler):
        for step in (1, -1):
            with lock:
                busy.append(busy[-1] + step)
            time.sleep(0.05 * (step > 0))
        return 200, {}, CLOSED

    site.routes["/robots.txt"] = slowly
    hosts = {f"s{n}.shop.co.uk": "127.0.0.1" for n in range(16)}
    with pretend_fetcher(hosts) as fetcher:
        named = SurveySources([f"http://{host}:{site.port}" for host in hosts])
        outcome = survey(project_of(fetcher), named, SurveyOptions())
    assert outcome.result.totals.states == {"answered": 16} and max(busy) <= 4


def test_saved_files_are_named_by_host_where_that_is_clear(cli):
    names = ["a.example", "b.example.txt", "c.example/robots.txt", "d.example_robots.txt", "draft"]
    for name in (*names, "2025/e.example", "2026/e.example", ".git/config"):
        cli.write(f"saved/{name}", CLOSED)
    assert set(rows(run(cli, "--files", "saved"))) == {
        *(f"https://{letter}.example" for letter in "abcd"),
        *("draft", "2025/e.example", "2026/e.example"),
    }


STRAYS = {
    "README.md": "Most of these files say:\n\n    User-agent: *\n    Disallow: /a\n",
    "Thumbs.db": b"\xd0\xcf\x11\xe0",
    "backup.tar": b"a.example" + bytes(500) + b"\n" + CLOSED.encode(),
    "index.html": "<html><p>Our files",
    "todo.txt": "Ask the client".encode("utf-16"),
    "sites.json": '{"sites": []}',
}


def test_what_is_no_robots_txt_never_counts_as_an_open_site(cli):
    answers = {"empty.example": "", "page.example": "<html><p>Hi", "a.example": CLOSED}
    for name, body in (STRAYS | answers | {"utf.example": CLOSED.encode("utf-16")}).items():
        cli.write(f"saved/{name}", body)
    (cli.folder / "saved/linked").symlink_to(cli.folder)
    done = run(cli, "--files", "saved")
    assert done.json["totals"]["GPTBot"] == {"open": 3, "blocked": 1, "not known": 7}
    assert {"README.md", "Thumbs.db", "linked"} < set(rows(done)) and done.code == 0


def skipped(cli, files):
    """The note of each file's row, for those that are not known. Beside them is a real site."""
    for name, body in (files | {"a.example": CLOSED}).items():
        cli.write(f"saved/{name}", body)
    done = run(cli, "--files", "saved")
    assert (done.code, len(done.json["sites"])) == (0, len(files) + 1)
    unknown = (row for row in done.json["sites"] if row["access"]["GPTBot"] == "not known")
    return {row["site"]: row["note"] for row in unknown}


def test_a_template_is_skipped_if_its_tags_decide_rules(cli):
    files = {
        "rules.example": star("Disallow: {{ hidden }}"),
        "sitemap.example": star("Disallow: /a", "Sitemap: {{ site }}/sitemap.xml"),
    }
    assert skipped(cli, files) == {
        "https://rules.example": 'Skipped, since it is a template, with "{{ hidden }}" on line 2 '
        "not yet filled in."
    }


def test_brotli_is_skipped_and_a_host_in_brazil_is_not(cli):
    body = COMPRESSORS["br"](CLOSED.encode())
    packed = {"robots.txt.br": body, "b.example/robots.txt.br": body[:-2], "c.example.br": body}
    assert skipped(cli, packed | {"loja.com.br": CLOSED, "vazio.com.br": ""}) == dict.fromkeys(
        ["robots.txt.br", "b.example/robots.txt.br", "https://c.example.br"],
        "Skipped, since it is packed with Brotli.",
    )


def test_an_empty_file_or_archive_that_is_named_for_no_site_is_skipped(cli):
    answers = dict.fromkeys(["b.example", "c.example.txt", "client/robots.txt", "draft"], "")
    strays = {"wget.log": "", "all.tar.gz": gzip.compress(b""), "old.tgz": ""}
    assert skipped(cli, answers | strays) == {
        "wget.log": "Skipped, since it is empty, and not named for a site.",
        "all.tar.gz": "Skipped, since it is an archive.",
        "old.tgz": "Skipped, since it is an archive.",
    }


@pytest.mark.parametrize("output", ["text", "json", "csv", "html"])
def test_every_format_says_what_was_skipped(cli, output):
    for name in ("a.example", "README", ".git/config"):
        cli.write(f"saved/{name}", CLOSED)
    done = cli("survey", "--files", "saved", "--format", output)
    assert "README" in done.out and "Skipped, since it is a file about the folder." in done.out
    hidden = "Skipped what is hidden in saved: .git."
    assert hidden in (done.out if output in ("json", "html") else done.err)


def test_saved_files_are_unpacked_or_not_known(cli):
    whole = gzip.compress(CLOSED.encode())
    cli.write("saved/a.example.txt.gz", whole + b"\n")
    cli.write("saved/b.example/robots.txt.bz2", bz2.compress(CLOSED.encode()))
    cli.write("saved/c.example", whole)
    cli.write("saved/cut.example.gz", whole[:20])
    cli.write("saved/big.example.gz", gzip.compress(b"#" * 9_000_000))
    (cli.folder / "saved/gone.example").symlink_to("nowhere")
    done = run(cli, "--files", "saved")
    assert {site: row[1] for site, row in rows(done).items()} == {
        **{f"https://{name}.example": "blocked" for name in ("a", "b", "c")},
        **{f"https://{name}.example": "not known" for name in ("cut", "big", "gone")},
    }
    assert (done.code, len(done.json["errors"])) == (2, 3)


def test_a_file_that_is_too_large_or_too_costly_costs_only_its_row(cli):
    groups = "".join(f"User-agent: {t}\nDisallow: /{t}\n" for t in tokens(cli))
    shared = "".join(f"User-agent: {t}\n" for t in tokens(cli)) + "Disallow: /a\n" * 3000
    for name, body in (("big", "#" * 9_000_000), ("costly", groups + shared), ("fine", CLOSED)):
        cli.write(f"saved/{name}", body)
    done = cli("survey", "--files", "saved", "--format=json")
    assert done.json["totals"]["Googlebot"] == {"blocked": 1, "undecided": 1, "not known": 1}
    assert (done.code, len(done.json["errors"])) == (2, 2)


def tokens(cli):
    return [one["token"] for one in cli("crawlers", "--format=json").json["crawlers"]]


def test_what_an_archive_holds(cli):
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body := gzip.compress(CLOSED.encode())), body)
    cut = robots("cut.example", "User-ag").replace(
        b"WARC-Type", b"WARC-Truncated: time\r\nWARC-Type"
    )
    cli.write(
        "one.warc.gz",
        packed(
            robots("twice.example", CLOSED, date="2026-12-09T00:00:00Z"),
            robots("moved.example", status=301, Location="//cdn.example/r.txt"),
            robots("lost.example", status=302, Location="https://www.lost.example/robots.txt"),
            robots("loop.example", status=302, Location="/robots.txt"),
            robots(
                "Packed.example:443", chunked, Content_Encoding="gzip", Transfer_Encoding="chunked"
            ),
            robots("br.example", "\x1b", Content_Encoding="br"),
            robots("asked.example", kind="request"),
            robots("down.example", CLOSED, 503),
            cut,
        ),
    )
    second = [robots("twice.example", NO_GPT), robots("twice.example", kind="revisit", date="2027")]
    cli.write("two.warc", b"".join([*second, warc_record("https://cdn.example/r.txt", NO_GPT)]))
    done = run(cli, "--warc", "*.warc*")
    assert rows(done) == {
        "https://twice.example": (200, "blocked", "blocked"),
        "https://moved.example": (200, "open", "blocked"),
        "https://lost.example": (302, "not known", "not known"),
        "https://loop.example": (302, "open", "open"),
        "https://packed.example": (200, "blocked", "blocked"),
        "https://br.example": (None, "not known", "not known"),
        "https://down.example": (503, "blocked", "blocked"),
        "https://cut.example": (None, "not known", "not known"),
    }
    assert done.code == 0


def in_chunks(body):
    chunks = [body[start : start + 11] for start in range(0, len(body), 11)]
    return b"".join(b"%X\r\n%s\r\n" % (len(chunk), chunk) for chunk in chunks) + b"0\r\n"


def standings(cli, bodies, **headers):
    records = [robots(f"s{n}.example", body, **headers) for n, body in enumerate(bodies)]
    found = rows(run(cli, "--warc", cli.write("a.warc.gz", packed(*records) + b"\n")))
    return [found[f"https://s{n}.example"][1] for n in range(len(bodies))]


RULES = CLOSED.encode()


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (RULES, {"Content_Length": len(RULES)}),
        (gzip.compress(RULES), {"Content_Length": 45, "Content_Encoding": "X-Gzip"}),
        (in_chunks(RULES), {"Transfer_Encoding": "Chunked", "Content_Length": 999}),
        (in_chunks(gzip.compress(RULES)), {"transfer_encoding": "gzip, chunked"}),
        *((pack(RULES), {"Content_Encoding": name}) for name, pack in COMPRESSORS.items()),
    ],
    ids=["length", "length of gzip", "chunks", "chunks of gzip", *COMPRESSORS],
)
def test_a_captured_body_is_judged_whole_or_not_at_all(cli, body, headers):
    cuts = [body[:length] for length in range(1, len(body))]
    assert standings(cli, [body, *cuts], **headers) == ["blocked"] + ["not known"] * len(cuts)


def test_a_body_that_was_stored_unpacked_under_its_old_headers_is_read(cli):
    bodies = [RULES, gzip.compress(RULES) + b"\n" * 60]
    assert standings(cli, bodies, Content_Encoding="gzip", Content_Length=45) == ["blocked"] * 2
    bodies = [RULES, in_chunks(RULES) + b"X-Trailer: 1\r\n\r\n"]
    assert standings(cli, bodies, Transfer_Encoding="chunked") == ["blocked"] * 2


def test_a_cut_after_all_that_crawlers_read_costs_nothing(cli):
    assert standings(cli, [RULES + b"#" * 600_000], Content_Length=700_000) == ["blocked"]


@pytest.mark.parametrize("days", [(1, 2, 3), (3, 2, 1), (1, 3, 2)])
def test_the_latest_capture_of_a_redirects_target_counts(cli, days):
    captures = [
        warc_record("https://cdn.example/r", CLOSED if day == 3 else "", date=f"2026-12-0{day}")
        for day in days
    ]
    moved = robots("a.example", status=301, Location="https://cdn.example/r")
    done = run(cli, "--warc", cli.write("a.warc", b"".join([moved, *captures])))
    assert rows(done) == {"https://a.example": (200, "blocked", "blocked")}


@pytest.mark.parametrize("pack", [lambda *records: b"".join(records), packed])
def test_wherever_an_archive_is_cut_off_that_is_said_and_no_half_file_is_judged(cli, pack):
    first, second = pack(robots("a.example", CLOSED)), pack(robots("b.example", NO_GPT))
    cli.write("sound.warc", robots("c.example", CLOSED))
    for length in range(1, len(second) - 4, 3):
        done = run(
            cli, "--warc", cli.write("cut.warc", first + second[:length]), "--warc", "sound.warc"
        )
        found = rows(done)
        assert found.pop("https://b.example", None) in (None, (200, "open", "blocked")), length
        assert (done.code, len(found), "cut.warc" in done.json["errors"][0]) == (2, 2, True), length


@pytest.mark.parametrize("checksum_comes_in_a_later_read", [False, True])
def test_a_record_whose_checksum_is_wrong_is_not_judged(cli, checksum_comes_in_a_later_read):
    sound = packed(robots("a.example", CLOSED))
    spoilt = gzip.compress(robots("b.example", CLOSED), 0).replace(b"Disallow", b"#isallow")
    if checksum_comes_in_a_later_read:
        sound = sound.ljust(2**20 - len(spoilt[:-8]), b"\0")
    done = run(cli, "--warc", cli.write("a.warc.gz", sound + spoilt))
    assert (done.code, list(rows(done))) == (2, ["https://a.example"])


def test_a_file_that_is_no_archive_costs_only_itself(cli):
    cli.write("w/a.warc", "<html>Slow down")
    cli.write("w/b.warc", robots("b.example", CLOSED))
    done = run(cli, "--warc", "w")
    assert (done.code, done.json["parts"]["lost"], list(rows(done))) == (
        2,
        1,
        ["https://b.example"],
    )
    assert "w/a.warc is no WARC file" in done.err


def test_a_listing_on_disk_on_the_web_and_in_an_object_store(cli, site, monkeypatch):
    paths = [f"crawl-data/CC-1/segments/{n}/robotstxt/a.warc.gz" for n in range(2)]
    files = {path: packed(robots(f"s{n}.example", CLOSED)) for n, path in enumerate(paths)}
    listing = "crawl-data/CC-1/robotstxt.paths.gz"
    files[listing] = gzip.compress("\n".join(paths).encode())
    for path, content in files.items():
        cli.write(f"mirror/{path}", content)
        site.serve(f"/{path}", content)
        fsspec.filesystem("memory").pipe(f"/bucket/{path}", content)
    answers = iter([(503, {}, "slow down")])
    site.routes[f"/{paths[0]}"] = lambda handler: next(answers, (200, {}, files[paths[0]]))
    monkeypatch.setattr(sources, "_PAUSES", (0,))
    monkeypatch.setattr(sources, "COMMON_CRAWL", f"{site.url}/")
    monkeypatch.setattr(
        "maycrawl.app.survey.run.cores", lambda: 1
    )  # the store is this process's own
    alone = cli.write("robotstxt.paths.gz", files[listing])
    for source in (
        f"{site.url}/{listing}",
        f"mirror/{listing}",
        alone,
        f"memory://bucket/{listing}",
        "memory://bucket/crawl-data/*/segments/**/*.warc.gz",
    ):
        done = run(cli, "--warc", source)
        assert (done.code, done.json["totals"]["GPTBot"]) == (0, {"blocked": 2}), source


def test_a_listing_from_afar_cannot_name_other_places(cli, site):
    site.serve("/a.paths", f"file://{cli.folder / cli.write('a.warc', robots('a.example'))}")
    assert "outside its own store" in run(cli, "--warc", f"{site.url}/a.paths").err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Nothing to survey"),
        (["--warc", "none*.gz"], "There is no file none*.gz"),
        (["--warc", "nosuchstore://a/b"], "Cannot use nosuchstore://a/b"),
        (["--files", "l.csv"], "takes a folder"),
        (["l.csv"], '"l.csv" is not a site'),
        (["--sites", "l.csv", "--output", "l.csv"], "would replace your list"),
        (["--files", ".", "--output", "a.xlsx"], "takes a .csv"),
        (["--warc", "page.warc"], "no /robots.txt was read from page.warc"),
    ],
)
def test_misuse(cli, arguments, cause):
    cli.write("l.csv", "http://127.0.0.1:1\n")
    cli.write("page.warc", warc_record("https://a.example/"))
    done = run(cli, *arguments)
    assert done.code == 2 and cause in done.err


def test_captures_that_say_nothing_of_the_rules(cli):
    records = [
        robots("same.example", CLOSED),
        robots("same.example", status=304, date="2026-12-02T00:00:00Z"),
        robots("half.example", gzip.compress(CLOSED.encode())[:15], Content_Encoding="gzip"),
        robots("soon.example", CLOSED, date="2026-12-01T00:00:00.5Z"),
        robots("soon.example", ""),
        robots("hole.example", CLOSED).replace(b"Disallow: /", b""),
        robots("next.example", CLOSED),
    ]
    done = run(cli, "--warc", cli.write("a.warc", b"".join(records)))
    assert {site[8:12]: row[1] for site, row in rows(done).items()} == {
        "same": "blocked",
        "half": "not known",
        "soon": "blocked",
    }
    assert done.err.count("\n") == 1 and "at record 6" in done.err


def test_no_client_of_a_workbook_is_lost_in_silence(cli, new_site):
    from openpyxl import Workbook

    urls, book = [new_site(CLOSED).url for _ in range(4)], Workbook()
    for name, cells in {
        "Active": ["Website", urls[0], f"{urls[1]}/, {urls[2]}/"],
        "New": ["Website", urls[3], "not yet live", "to be asked"],
        "Notes": ["Note", urls[0], urls[0], "call", "write"],
    }.items():
        sheet = book.create_sheet(name)
        for number, cell in enumerate(cells):
            sheet.append([cell, number or "Seats"])
    book.save("clients.xlsx")
    done = run(cli, "--sites", "clients.xlsx", "--allow-private")
    assert set(rows(done)) == set(urls)
    assert "(Notes) was not read" in done.err and "--weight" not in done.err


def test_an_output_keeps_its_mode_and_may_be_a_file_url(cli, tmp_path):
    (tmp_path / "saved").mkdir()
    cli.write("saved/a.example", "User-agent: *\nDisallow: /\n")
    (rows := tmp_path / "rows.csv").touch(0o600)
    assert cli("survey", "--files", "saved", "--output", "rows.csv").code == 0
    assert rows.stat().st_mode & 0o777 == 0o600
    cli("survey", "--files", "saved", "--output", f"file://localhost{tmp_path}/again.csv")
    assert (tmp_path / "again.csv").read_text() == rows.read_text() != ""

import gzip
import io
import zipfile

import openpyxl
import pytest
from support import SHOP, star

from maycrawl.gather.readers.files import as_url
from maycrawl.gather.readers.weights import parse_weight

A, B = "https://shop.example/menü/a", "https://shop.example/b"
TABLE = [["Häufigste Seiten", "Klicks", "CTR"], [A, "1.234", "1,5 %"], [B, "7", "2 %"]]
WEIGHED = [(A, 1234), (B, 7)]


def delimited(separator, rows=TABLE):
    quoted = ([f'"{cell}"' if separator in cell else cell for cell in row] for row in rows)
    return "".join(separator.join(row) + "\r\n" for row in quoted)


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def archive(**tables):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, rows in tables.items():
            zipped.writestr(f"{name}.csv", delimited(",", rows))
    return file.getvalue()


def check(cli, content, *args, option="--urls"):
    robots = cli.write("robots.txt", star("Disallow: /menü/"))
    return cli(
        "check",
        "--robots",
        robots,
        option,
        cli.write("input", content),
        "--agent",
        "Googlebot",
        "--format",
        "json",
        *args,
    )


def rows_of(run):
    return [(result["url"], result["weight"]) for result in run.json["results"]]


EXPORT = {
    "Queries": [["Top queries", "Clicks"], ["shop.example", "9"], ["mugs", "5"], [B, "1"]],
    "Seiten": TABLE,
    "Filters": [["Filter", "Value"], ["Search type", "Web"], ["Page", B]],
}
FORMS = {
    "comma": delimited(","),
    "semicolon": delimited(";"),
    "tab in UTF-16": delimited("\t").encode("utf-16"),
    "BOM": delimited(",").encode("utf-8-sig"),
    "cp1252": delimited(";").encode("cp1252"),
    "CR": delimited(";").replace("\r\n", "\r"),
    "title and empty rows": "sep=;\nReport, 31/12/2026\n\n;;\n"
    + delimited(";").replace("\r\n", "\n;;\n"),
    "the site as title": "https://shop.example/\n" + delimited(","),
    "gzip": gzip.compress(delimited(",").encode()),
    "workbook": workbook(Data=[[], ["Export"], ["URL", "Clicks"], [A, 1234], [], [B, 7.0]]),
    "Search Console workbook": workbook(**EXPORT),
    "Search Console zip": archive(**EXPORT),
    "unknown language": delimited(
        ",",
        [
            ["Trang", "Số lượt nhấp", "x", "CTR", "y"],
            [A, "1,234", "", "", ""],
            [B, "7", "", "", ""],
        ],
    ),
    "Screaming Frog": delimited(
        ",", [["Canonical Link Element 1", "Address", "Clicks"], [B, A, "1234"], [A, B, "7"]]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_reads_the_same_however_it_was_saved(cli, form):
    run = check(cli, FORMS[form])
    assert (run.code, rows_of(run)) == (1, WEIGHED)
    assert "skipped" not in run.err


@pytest.mark.parametrize(
    "urls",
    [
        ["/a,b", "/c;d=1", "/e"],
        ["https://a.example/x,y"],
        ["shop.example/a", B],
        ["a.example", "b.example/x"],
        ["/a b"],
        ["/a;jsessionid=1", "/b;jsessionid=2", "/c;jsessionid=3"],
        ["Shop.example/Red-Mug", "127.0.0.1:8000", B],
    ],
)
def test_a_plain_list_is_not_split(cli, urls):
    assert [url for url, _ in rows_of(check(cli, "\n".join(["# mine", *urls, ""])))] == urls


def test_a_code_page_is_a_guess_and_is_shown(cli):
    content = "https://a.example/каталог\n".encode("cp1251")
    assert "with --encoding" in check(cli, content).err
    assert rows_of(check(cli, content, "--encoding", "cp1251")) == [
        ("https://a.example/каталог", None)
    ]


def test_utf_8_far_down_a_long_list(cli):
    summary = check(cli, "".join(f"/plain/{n}\n" for n in range(20_000)) + A).json["summary"][0]
    assert (summary["urls"], summary["blocked"]) == (20_001, 1)


def test_rows_that_are_not_urls_are_counted_with_their_lines(cli):
    run = check(cli, f"htp:/typo\n{B}\nTotal\n\nn/a\n")
    assert "skipped 3 rows with no URL (lines 1, 3 and 5)" in run.err
    assert (run.code, len(run.json["results"])) == (0, 1)


def test_a_first_row_without_a_url_is_not_taken_for_the_header(cli):
    run = check(cli, f"Page,Clicks\n(not set),9\n{B},7\n")
    assert (rows_of(run), "(line 2)" in run.err) == ([(B, 7)], True)


def test_a_header_or_a_column_settles_what_a_comma_is(cli):
    rows = "/a,red\n/b,red\n/c,blue\n"
    assert rows_of(check(cli, "URL\n" + rows))[0] == ("/a,red", None)
    assert rows_of(check(cli, rows, "--column", "1"))[0] == ("/a", None)


def test_urls_on_one_line_and_a_weight_that_is_no_number(cli):
    assert rows_of(check(cli, f"{B} {A}\n")) == [(B, None), (A, None)]
    run = check(cli, f"URL,Clicks\n{A},3\n{B},<10\n")
    assert rows_of(run) == [(A, 3), (B, 0)]
    assert 'line 3: "<10" in the column "Clicks" is not a number' in run.err


def test_a_long_utf_16_list(cli):
    content = (f"{B}\r\n" * 5000 + A).encode("utf-16")
    assert check(cli, content).json["summary"][0]["blocked"] == 1


def test_two_url_columns_need_a_choice(cli):
    links = f"Source,Destination,Uses\n{B},{A},2\n"
    assert 'columns "Source" and "Destination" hold URLs' in check(cli, links).err
    assert rows_of(check(cli, links, "--column", "destination", "--weight", "3")) == [(A, 2)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no URLs"),
        ("Session source,Sessions\nbing.com,9\nt.co,5\n", "holds no pages"),
        ((SHOP / "access.log").read_text(), "Give it with --log"),
        ("Name,Age\nAnn,3\n", "holds no URLs"),
        ("/a,red\n/b,red\n/c,blue\n", "each row has a comma"),
        (f'URL,Title\n{B},"open\n{A},x\n{B},y\n', "line 2: a quote is not closed"),
        (gzip.compress(B.encode() * 99, mtime=0)[:-20], "damaged"),
        (b"PK\x03\x04junk", "cannot be unpacked"),
        (b"\xd0\xcf\x11\xe0junk", "not a readable workbook"),
        ("/" + "a" * 2_000_000, "larger than the limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_list_is_no_answer(cli, content, cause):
    run = check(cli, content)
    assert run.code == 2
    assert "input" in run.err and cause in run.err


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,234", 1234),
        ("1.234", 1234),
        ("1\u202f234", 1234),
        ("1'234", 1234),
        ("1,23,456", 123456),
        ("1.234,5", 1234.5),
        ("1,234.5", 1234.5),
        ("1,5", 1.5),
        ("0.125", 0.125),
        ("", 0),
        ("1,2,3", None),
        ("-4", -4),
        ("\u22121.234,50 €", -1234.5),
        ("($12.50)", -12.5),
    ],
)
def test_weights(text, value):
    assert parse_weight(text) == value


def test_a_long_list_is_summed_up_by_rule(cli):
    urls = "".join(f"/{'checkout' if n % 4 == 0 else 'p'}/{n}\n" for n in range(10_000))
    run = cli(
        "check", "--robots", SHOP / "robots.txt", "--urls", "-", "--agent", "@search", stdin=urls
    )
    assert "line 3 blocks 2,500 of 10,000 URLs for @search" in run.words
    assert "for example /checkout/0" in run.words and len(run.out.splitlines()) < 20


def test_a_log_weighs_by_hits_and_shows_forbidden_fetches(cli):
    line = '192.0.2.1 - - [30/Dec/2026:09:12:01 +0000] "GET {} HTTP/1.1" 200 5{}\n'.format
    bot = ' "-" "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)"'
    log = (
        line(r"/men\xC3\xBC/a", bot) * 2
        + line("/men%C3%BC/a", "")
        + "\0\0\0\n"
        + line("http://other.test/b", bot)
    )
    run = check(cli, gzip.compress(log.encode()), option="--log")
    assert [(result["url"], result["weights"]) for result in run.json["results"]] == [
        ("/b", {"hits": 0, "visits": 0}),
        ("/men%C3%BC/a", {"hits": 0, "visits": 1}),
    ]
    [fetch] = run.json["summary"][0]["blocked_fetches"]
    assert (fetch["agent"], fetch["weight"], fetch["verified"]) == ("Bingbot", 2, False)
    assert "(line 4)" in run.err
    assert "unverified" in cli("check", "--robots", "robots.txt", "--log", "input").words
    assert check(cli, "junk\n", option="--log").code == 2


COMPARISONS = {
    "columns": "Top pages,Last 28 days Clicks,Previous 28 days Clicks\n/a,5,70\n/b,1,30\n",
    "columns, the earlier first": "Page,1/1/26 - 1/31/26 Clicks,2/1/26 - 2/28/26 Clicks\n"
    "/a,70,5\n/b,30,1\n",
    "rows": "Landing page,Date range,Sessions\n"
    '/a,"Nov 1, 2026 - Nov 30, 2026",70\n/a,"Dec 1, 2026 - Dec 30, 2026",5\n'
    '/b,"Nov 1, 2026 - Nov 30, 2026",30\n/b,"Dec 1, 2026 - Dec 30, 2026",1\n',
    "stacked tables": "# Start date: 20261201\n# End date: 20261230\n"
    "Landing page,Sessions\n/a,5\n/b,1\n\n"
    "# Start date: 20261101\n# End date: 20261130\nLanding page,Sessions\n/a,70\n/b,30\n",
}


@pytest.mark.parametrize("form", COMPARISONS)
def test_of_two_periods_the_current_one_weighs(cli, form):
    run = check(cli, COMPARISONS[form])
    assert (rows_of(run), "compares periods" in run.err) == ([("/a", 5), ("/b", 1)], True)


def test_a_negative_revenue_is_a_number(cli):
    run = check(cli, "URL,Revenue\n/a,-$12.50\n/b,$100.00\n", "--weight", "Revenue")
    assert (rows_of(run), run.err) == ([("/a", -12.5), ("/b", 100)], "")


@pytest.mark.parametrize("header", ["Top queries", "Häufigste Suchanfragen", "Cụm từ tìm kiếm"])
def test_an_export_of_queries_holds_no_pages(cli, header):
    run = check(cli, f"{header},Clicks\nred mug,9\nshop.example,5\nkettle,2\ntea cosy,1\n")
    assert (run.code, "holds no pages" in run.err) == (2, True)


@pytest.mark.parametrize("path", ["/größe/tür", "/café/crème", "/niño/señal", "/menü/übersicht"])
def test_a_short_list_in_a_western_code_page(cli, path):
    assert rows_of(check(cli, f"https://a.example{path}\r\n".encode("cp1252")))[0][0].endswith(path)


@pytest.mark.parametrize(
    ("source", "is_site"),
    [
        *((name, True) for name in ("robotshop.ca", "docs.new", "robots.com", "robotstxt.org")),
        *((name, False) for name in ("robots.new", "robots.txt.new", "urls.csv", "app/robots.ts")),
    ],
)
def test_a_source_is_a_site_or_a_file_by_its_name(source, is_site):
    assert (as_url(source) is not None) == is_site


def test_the_column_that_weighs_is_named_where_the_report_would_not_show_it(cli):
    assert '"Active users" counts as visits' in check(cli, "Page,Views,Active users\n/a,3,2\n").err
    assert "no column that is known as clicks" in check(cli, "Page,Nhấp\n/a,3\n").err


@pytest.mark.parametrize(
    ("cells", "meant"),
    [
        (["1.234", "0.5", "1,234.25"], [1.234, 0.5, 1234.25]),
        (["1.234", "0,5", "1,234"], [1234, 0.5, 1.234]),
        (["1.234", "7", "1,234"], [1234, 7, 1234]),
    ],
)
def test_a_columns_other_numbers_show_its_decimal_mark(cli, cells, meant):
    table = "URL\tRevenue\n" + "".join(f"/{n}\t{cell}\n" for n, cell in enumerate(cells))
    assert [weight for _, weight in rows_of(check(cli, table, "--weight", "Revenue"))] == meant


def test_a_typed_url_without_its_scheme_is_not_silently_a_path(cli):
    robots = cli.write("robots.txt", "User-agent: *\nDisallow: /a\n")
    assert (
        "If you mean https://cdn.example.com/a,"
        in cli("check", "//cdn.example.com/a", "--robots", robots).words
    )
    assert cli("check", "//a/b", "--robots", robots).err == ""


@pytest.mark.parametrize("separator", ",;|")
@pytest.mark.parametrize("sound_rows", [0, 1, 2000])
@pytest.mark.parametrize("wide", [[f"{B}/48", "11.pdf", "900"], [B, "1", "500"]])
def test_a_row_wider_than_its_header_is_refused(cli, separator, sound_rows, wide):
    result = check(cli, delimited(separator, [["URL", "Clicks"], *[[B, "7"]] * sound_rows, wide]))
    assert result.code == 2
    assert (
        f"line {sound_rows + 2}: the row has 3 cells, and the header 2" in result.out + result.err
    )


@pytest.mark.parametrize(
    "content",
    [
        f"URL,Clicks\n{B},7,,\n{A},1\n",
        f"URL\tClicks\n{B}\t7\n{A}\t1\ta note\n",
        f"URL,Clicks\n{B},7\n{B},7\n\nPage,Clicks,CTR\n{A},1,2%\n",
    ],
)
def test_a_wide_row_in_which_nothing_was_cut_is_read(cli, content):
    assert check(cli, content).code == 1


@pytest.mark.parametrize("sound_rows", [1, 2000])
def test_a_url_that_was_cut_before_an_empty_last_cell_is_refused(cli, sound_rows):
    result = check(cli, "URL,Title\n" + f"{B},Mug\n" * sound_rows + f"{A},b.pdf,\n")
    assert f"line {sound_rows + 2}: the row has 3 cells" in result.out + result.err
    assert check(cli, f"URL,Title\n{B},Mug,\n{A},Cup,\n").code == 1


@pytest.mark.parametrize("bare_at", [0, 1, 3])
def test_numbers_after_most_urls_of_a_list_without_a_header_need_a_choice(cli, bare_at):
    rows = [f"{A}/{number},{number}" for number in range(3)]
    rows.insert(bare_at, B)
    result = check(cli, "\n".join(rows))
    assert (result.code, "most rows have a comma" in result.out + result.err) == (2, True)
    as_columns = rows_of(check(cli, "\n".join(rows), "--column", "1"))
    assert [url for url, _ in as_columns] == [row.partition(",")[0] for row in rows]


@pytest.mark.parametrize(
    "form", ['"{}', "'{}'", "- {}", "({})", "<{}> # x", '"{}" # x', "{}\t# x", "• “{}”"]
)
@pytest.mark.parametrize("at", [0, 1])
def test_a_url_with_marks_around_it_is_read(cli, form, at):
    urls = [A, B]
    lines = [form.format(url) if n == at else url for n, url in enumerate(urls)]
    assert [url for url, _ in rows_of(check(cli, "\n".join(lines)))] == urls


def test_most_lines_of_a_plain_list_may_hold_two_urls(cli):
    run = check(cli, "https://a.test/1, https://a.test/2\nhttps://a.test/3\n")
    assert [url[-1] for url, _ in rows_of(run)] == ["1", "2", "3"]


def test_a_skipped_row_is_no_header_and_is_named_in_the_report(cli):
    robots = cli.write("robots.txt", star("Disallow: /x"))
    run = cli("check", "--robots", robots, "--urls", cli.write("u.txt", f'"/menü/a\n{B}\n{B}/c\n'))
    assert "skipped 1 row with no URL (line 1)" in run.err
    assert "1 row of u.txt with no URL" in " ".join(run.out.split())


def test_a_comment_after_a_url_is_no_part_of_it(cli):
    robots = cli.write("robots.txt", star("Disallow: /*.pdf$"))
    urls = cli.write("urls.txt", f"{B}\n{B}.pdf  # the brochure\n")
    assert cli("check", "--robots", robots, "--urls", urls, "--agent", "Googlebot").code == 1


def test_a_wide_total_excuses_no_wide_row_below_it(cli):
    assert check(cli, f"URL,Clicks\n{B},7\nTotal,1,500\n{B},1,493\n").code == 2


def test_the_same_export_counts_once_and_another_period_adds_up(cli):
    table = "URL,Clicks\n/a,5\n/b,7\n"
    zipped = cli.write("a.zip", archive(Pages=[row.split(",") for row in table.split()]))
    unpacked = cli.write("Pages.csv", table)
    later = cli.write("later.csv", table.replace("7", "8"))
    cli.write("r.txt", "User-agent: *\nDisallow: /a\n")

    def clicks(*lists):
        given = [word for one in lists for word in ("--urls", one)]
        run = cli("check", "--robots", "r.txt", "--agent", "Foo", "--format", "json", *given)
        assert ("count once" in run.words) != ("added up" in run.words)
        return [row["weight"] for row in run.json["results"]], "added up" not in run.words

    assert clicks(zipped, unpacked) == clicks(unpacked, unpacked) == ([5, 7], True)
    assert clicks(zipped, cli.write("sorted.csv", "URL,Clicks\n/b,7\n/a,5\n")) == ([5, 7], True)
    assert clicks(zipped, later) == ([10, 15], False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_urls_in_angle_brackets_are_no_xml(cli, encoding):
    urls = ["https://a.test/a", "https://a.test/b"]
    run = check(cli, "".join(f"<{url}>\r\n" for url in urls).encode(encoding))
    assert [row["url"] for row in run.json["results"]] == urls


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_plain_list_may_end_its_lines_in_any_way(cli, end):
    run = check(cli, end.join(["/a", "/b", "no URL", "/c", ""]).encode())
    assert [row["url"] for row in run.json["results"]] == ["/a", "/b", "/c"]
    assert "(line 3)" in run.words

"""What CDNs and hosts do to their logs. The samples in vendors/ are model-written."""

import json
from pathlib import Path

import pytest
from shop_logs import AGENTS, line
from support import star

from maycrawl.gather.readers.logs import cores, vercel
from maycrawl.gather.readers.logs.hit import REFERRER
from maycrawl.gather.readers.logs.json_lines import parse

VENDORS = Path(__file__).parent / "vendors"
REAL = "66.249.66.1"


def sample(name):
    return json.loads((VENDORS / name).read_text())


def logs(cli, content, *options):
    """Every URL is forbidden, so that the report names it."""
    options += ("--robots", cli.write("r.txt", star("Disallow: /")), "--site", "www.example.com")
    options += ("--ranges", "Googlebot=" + cli.write("g.txt", REAL))
    return cli("logs", cli.write("a.log", content), *options, "--format", "json")


def googlebot(run):
    [one] = run.json["crawlers"]
    return one


def url(run):
    return googlebot(run)["blocked_by"][0]["example"]


def one_to_a_line(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("akamai.json", "/shop/mugs?sort=price"),
        ("cloudfront-v2-ms.json", "/caf%C3%A9/menu"),
        ("frontdoor.json", "/shop?sort=price"),
        ("iis-quoted.log", "/shop?sort=price"),
        ("vercel.ndjson", "/shop/mugs?sort=price"),
    ],
)
def test_a_vendors_sample(cli, name, path):
    run = logs(cli, (VENDORS / name).read_text())
    one = googlebot(run)
    assert (one["agent"], one["statuses"], one["verified"]) == ("Googlebot", {"200": 1}, 1)
    assert (url(run), one["days"], run.json["problems"]) == (path, {"2026-12-01": 1}, [])


@pytest.mark.parametrize(
    "write",
    [
        json.dumps,
        lambda records: json.dumps(records, indent=2).replace("\n", "\r\n").encode("utf-16"),
        lambda records: one_to_a_line(records[:1], [], records[1:]),
        lambda records: json.dumps({"records": records}, indent=4),
        lambda records: one_to_a_line({"records": records[:2]}, {"records": records[2:]}),
        lambda records: "\n".join(json.dumps(record, indent=2) for record in records),
    ],
)
def test_records_that_are_not_one_to_a_line(cli, write):
    run = logs(cli, write([sample("frontdoor.json")] * 3))
    assert (googlebot(run)["hits"], url(run), run.json["problems"]) == (3, "/shop?sort=price", [])


def test_an_array_on_one_line_of_many_megabytes(cli):
    records = [sample("frontdoor.json") | {"note": "é]}" * 300}] * 8000
    run = logs(cli, json.dumps(records))
    assert (googlebot(run)["hits"], run.json["problems"]) == (8000, [])


def test_a_skipped_record_of_an_array_is_named_by_its_line(cli):
    text = json.dumps([sample("frontdoor.json"), {"message": "oh"}], indent=2)
    assert text.splitlines()[13] == '    "message": "oh"'
    assert "skipped 1 row with no request (line 13)" in logs(cli, text).words


def drained(request_id, status, **more):
    record = sample("vercel.ndjson") | {"requestId": request_id, "statusCode": None} | more
    record["proxy"]["statusCode"] = status
    return record


def test_vercels_records_of_one_request_are_one_hit_with_its_worst_status(cli):
    records = [drained("a", 200), drained("b", None), drained("a", 500), drained("b", 404)]
    records += [drained("a", 200), drained("c", 200), drained("c", -1, statusCode=500)]
    run = logs(cli, json.dumps(records))
    assert googlebot(run)["statuses"] == {"500": 1, "404": 1, "200": 1}
    assert "4 records repeated a requestId" in run.words
    assert "Googlebot: 3 hits" in cli("check", "--robots", "r.txt", "--log", "a.log").out


@pytest.mark.parametrize("workers", [1, 2])
def test_vercels_records_of_one_request_may_lie_in_several_files(cli, monkeypatch, workers):
    monkeypatch.setattr(cores, "_WORTH_SHARING", 0)
    monkeypatch.setattr(cores, "cores", lambda: workers)
    first = cli.write("1.json", json.dumps([drained("a", 200), drained("b", 200)]))
    second = cli.write("2.json", json.dumps([drained("a", 500), drained("c", 404)]))
    run = cli("logs", first, second, "--format", "json")
    assert googlebot(run)["statuses"] == {"500": 1, "404": 1, "200": 1}
    assert "2.json: 1 record repeated a requestId" in run.words


def test_numbered_files_are_read_in_the_order_of_their_numbers(cli, monkeypatch):
    monkeypatch.setattr(vercel, "_MOST_OPEN", 2)
    records = {n: json.dumps([drained(f"{n}", 200), drained(f"{n + 1}", 200)]) for n in range(12)}
    names = sorted(cli.write(f"drain-{number}.json", text) for number, text in records.items())
    assert googlebot(cli("logs", *names, "--format", "json"))["hits"] == 13


def test_vercels_requests_are_all_counted_beyond_those_kept_open(cli, monkeypatch):
    monkeypatch.setattr(vercel, "_MOST_OPEN", 2)
    records = [drained(name, 200) for name in "aabcbdeea"]
    assert googlebot(logs(cli, one_to_a_line(*records)))["hits"] == 6


def test_a_function_that_crashed_gave_no_answer(cli):
    record = sample("vercel.ndjson") | {"statusCode": -1}
    del record["proxy"]["statusCode"]
    assert googlebot(logs(cli, one_to_a_line(record)))["statuses"] == {"0": 1}


def test_a_route_is_no_request(cli):
    record = sample("vercel.ndjson") | {"host": "www.example.com", "requestId": "other"}
    del record["proxy"]
    run = logs(cli, one_to_a_line(sample("vercel.ndjson"), record))
    assert run.json["requests"] == 1 and "no request (line 2)" in run.words


def front_door(**more):
    record = sample("frontdoor.json")
    record["properties"] |= more
    return record


def test_front_door_goes_by_the_socket_and_counts_no_request_between_its_caches(cli):
    records = [front_door(socketIp=at) for at in (REAL, "162.158.1.1", "203.0.113.9")]
    one = googlebot(logs(cli, one_to_a_line(*records, front_door(isReceivedFromClient=False))))
    assert (one["hits"], one["verified"]) == (3, 2)


@pytest.mark.parametrize(
    ("written", "path"),
    [("/a", "/a"), ("a.b/c", "/a.b/c"), ("-", "/"), ("", "/"), ("https://www.example.com/a", "/a")],
)
def test_akamais_path(cli, written, path):
    record = sample("akamai.json") | {"reqPath": written, "queryStr": "-"}
    assert url(logs(cli, one_to_a_line(record))) == path


def test_akamais_referrer_is_decoded():
    record = sample("akamai.json") | {"referer": "https%3A%2F%2Fwww.google.com%2F"}
    assert parse(json.dumps(record))[REFERRER] == "https://www.google.com/"


def test_akamais_structured_lines_by_the_names_of_their_fields(cli):
    record = sample("akamai.json")
    text = " ".join(["1", *record.values(), "FRA", "DE"])
    run = logs(cli, text, "--log-format", " ".join(f"${n}" for n in ["version", *record, "rest"]))
    assert (url(run), googlebot(run)["days"]) == ("/shop/mugs?sort=price", {"2026-12-01": 1})


@pytest.mark.parametrize("left_out", [["x-edge-location"], ["x-edge-location", "x-host-header"]])
def test_cloudfront_with_fewer_fields(cli, left_out):
    record = {k: v for k, v in sample("cloudfront-v2-ms.json").items() if k not in left_out}
    w3c = "#Fields: " + " ".join(record) + "\n" + "\t".join(record.values())
    assert [url(logs(cli, text)) for text in (json.dumps(record), w3c)] == ["/caf%C3%A9/menu"] * 2


def test_a_stray_quote_in_an_unquoted_w3c_log(cli):
    text = '#Fields: cs(Referer) cs-uri-stem cs(User-Agent)\n"oh /a Googlebot/2.1\n'
    assert url(logs(cli, text)) == "/a"


def test_empty_rows_and_a_repeated_header_are_no_requests(cli):
    header, row = "reqTimeSec,reqPath,UA\n", f'1796115600,a,"{AGENTS["Googlebot"]}"\n'
    run = logs(cli, header + row + ",,\n" + header + row)
    assert run.json["requests"] == 2 and "skipped 1 row with no request (line 4)" in run.words


def test_a_request_for_no_url_is_counted(cli):
    assert "left out 1 request for something" in logs(cli, line("/a") + line("*")).words

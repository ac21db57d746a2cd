"""Each sample is model-written, after the list of fields in its vendor's docs."""

import bz2
import gzip
import json
import lzma

import pytest
from shop_logs import AGENTS, BROWSER, line, week
from support import CORPUS, star

from maycrawl.gather.readers.logs import cores

UA, IP, PATH = AGENTS["Googlebot"], "66.249.66.1", "/cart/a?sort=new"
ELB = (
    f"2026-12-01T09:00:00.123456Z app/web/1 {IP}:2817 10.0.0.1:80 0.000 0.001 0.000 200 200 34 366 "
    f'"GET https://shop.example:443{PATH} HTTP/1.1" "{UA}" ECDHE-RSA-AES128-GCM-SHA256 TLSv1.2'
)
CLOUDFRONT_FIELDS = (
    "date time x-edge-location sc-bytes c-ip cs-method cs(Host) cs-uri-stem sc-status cs(Referer) "
    "cs(User-Agent) cs-uri-query cs(Cookie) x-edge-result-type x-edge-request-id x-host-header"
)
CLOUDFRONT = (
    f"2026-12-01 09:00:00 FRA2 392 {IP} GET d1.cloudfront.net /cart/a 200 - "
    f"{UA.replace(' ', '%20')} sort=new - Hit abc== shop.example"
)
TEXTS = {
    "combined": line(PATH, address=IP),
    "syslog": "Dec  1 09:00:00 web1 nginx: " + line(PATH, address=IP),
    "alb": f'https {ELB} arn:aws:x "Root=1-5" "shop.example" "-" 0 2026-12-01T09:00:00Z "forward"',
    "elb": ELB,
    "s3": f"79a59df900b9 shop [01/Dec/2026:09:00:00 +0000] {IP} - 3E57427F3 WEBSITE.GET.OBJECT "
    f'cart/a "GET {PATH} HTTP/1.1" 200 - 113 113 7 6 "-" "{UA}" - s9lz= - - - shop.example - -',
    "cloudfront": f"#Version: 1.0\n#Fields: {CLOUDFRONT_FIELDS}\n" + CLOUDFRONT.replace(" ", "\t"),
    "iis": "#Software: Microsoft Internet Information Services 10.0\r\n#Fields: date time s-ip "
    "cs-method cs-uri-stem cs-uri-query s-port cs-username c-ip cs(User-Agent) cs(Referer) "
    "sc-status sc-substatus sc-win32-status time-taken\r\n"
    f"2026-12-01 09:00:00 10.0.0.1 GET /cart/a sort=new 443 - {IP} {UA.replace(' ', '+')} - "
    "200 0 0 15\r\n",
    "envoy": f'[2026-12-01T09:00:00.310Z] "GET {PATH} HTTP/2" 200 - 154 0 226 100 "{IP}" "{UA}" '
    '"11111111-2222-3333-4444-555555555555" "shop.example" "10.0.2.1:80"',
    "traefik": line(PATH, address=IP).strip() + ' 17 "web@docker" "http://10.0.0.2:80" 3ms',
    "docker": json.dumps({"log": line(PATH, address=IP), "stream": "stdout"}),
    "csv": "Bot report;;\r\n\r\nDate;Client IP;URL;Status Code;User Agent\r\n"
    f'2026-12-01 09:00;{IP};{PATH};200;"{UA}"\r\n',
    "imperva": "#Software: Incapsula LOGS API\n#Fields: date time cs(User-Agent) cs-uri cs-rule "
    "cs-method cs-uri-query sc-status s-xff c-ip\n"
    f'"2026-12-01" "09:00:00" "{UA}" "shop.example/cart/a" "a ""b"" c" "GET" "sort=new" "200" '
    f'"{IP}" "{IP}"\n',
    "cloudfront csv": f"{CLOUDFRONT_FIELDS}\n{CLOUDFRONT}".replace(" ", ","),
    "ingress": line(PATH, address=IP).strip() + " 412 0.004 [shop-80] [] 10.1.0.9:80 512 0.004 200",
}
RECORDS = {
    "traefik json": {
        "ClientAddr": f"{IP}:4000",
        "ClientHost": IP,
        "DownstreamStatus": 200,
        "OriginStatus": 0,
        "RequestHost": "shop.example",
        "RequestMethod": "GET",
        "RequestPath": PATH,
        "StartUTC": "2026-12-01T09:00:00.123456789Z",
        "request_User-Agent": UA,
    },
    "cloudflare": {
        "ClientIP": IP,
        "ClientRequestHost": "shop.example",
        "ClientRequestPath": "/cart/a",
        "ClientRequestURI": PATH,
        "ClientRequestUserAgent": UA,
        "EdgeResponseStatus": 200,
        "EdgeStartTimestamp": 1796115600000000000,
    },
    "elastic": {
        "@timestamp": "2026-12-01T09:00:00Z",
        "source": {"ip": IP},
        "url": {"original": PATH},
        "http": {"request": {"method": "GET"}, "response": {"status_code": 200}},
        "user_agent": {"name": "Googlebot", "original": UA},
    },
    "envoy gateway": {
        ":authority": "shop.example",
        "downstream_remote_address": f"{IP}:4000",
        "method": "GET",
        "response_code": 200,
        "start_time": "2026-12-01T09:00:00.310Z",
        "upstream_host": "10.0.2.1:80",
        "user-agent": UA,
        "x-envoy-origin-path": PATH,
        "x-forwarded-for": IP,
    },
    "application gateway": {
        "timeStamp": "2026-12-01T09:00:00+00:00",
        "properties": {
            "clientIP": IP,
            "originalRequestUriWithArgs": PATH,
            "requestUri": "/rewritten",
            "userAgent": UA,
            "httpStatus": 200,
            "host": "backend.example",
            "originalHost": "shop.example",
        },
    },
    "short keys": {"ip": IP, "path": PATH, "date": "2026-12-01", "status": "200", "ua": UA},
    "split query": {
        "remote_addr": IP,
        "uri": "/cart/a",
        "args": "sort=new",
        "time": "01/Dec/2026:09:00:00 +0000",
        "status": 200,
        "user_agent": UA,
    },
}
SAMPLES = TEXTS | {name: json.dumps(record) for name, record in RECORDS.items()}


def logs(cli, *args, **more):
    return cli("logs", *args, "--format", "json", **more)


@pytest.mark.parametrize("name", SAMPLES)
def test_every_field_is_read(cli, name):
    log, robots = cli.write("a.log", SAMPLES[name]), cli.write("r.txt", star("Disallow: /*?sort="))
    ranges = "Googlebot=" + cli.write("ranges.txt", IP)
    found = logs(cli, log, "--robots", robots, "--ranges", ranges, "--site", "shop.example").json
    [one] = found["crawlers"]
    assert (one["agent"], one["statuses"], one["days"]) == (
        "Googlebot",
        {"200": 1},
        {"2026-12-01": 1},
    )
    assert (one["blocked_by"][0]["example"], one["verified"], found["problems"]) == (PATH, 1, [])
    checked = cli("check", "--robots", robots, "--log", log, "--agent", "Googlebot")
    assert "Googlebot: 1 hit on 1 URL" in checked.out


@pytest.mark.parametrize("name", ["alb", "cloudfront", "envoy", "traefik json", "cloudflare"])
def test_another_hosts_requests_are_left_out(cli, name):
    run = logs(
        cli,
        cli.write("a.log", SAMPLES[name]),
        "--robots",
        cli.write("r.txt", star()),
        "--site",
        "blog.example",
    )
    assert (run.code, run.json["requests"]) == (2, 0)
    assert "Left out 1 request for shop.example" in run.words


def test_a_file_whose_format_changed_on_the_way(cli):
    text = "".join(TEXTS[name].strip() + "\n" for name in ("combined", "traefik", "envoy", "elb"))
    found = logs(cli, cli.write("a.log", text * 3)).json
    assert (found["crawlers"][0]["hits"], found["problems"]) == (12, [])


def test_a_folder_of_compressed_files_on_all_cores_counts_as_one_file_does(cli, monkeypatch):
    parts = [week(seed, 300)[0].encode() for seed in range(4)]
    for part, pack, name in zip(
        parts,
        (bytes, gzip.compress, bz2.compress, lzma.compress),
        ("a.log", "a.1.gz", "old/a.bz2", "a.xz"),
        strict=True,
    ):
        cli.write(f"logs/{name}", pack(part))
    cli.write("logs/error.log.1", "2026/12/01 09:00:00 [error] 1#1: oh")
    robots = ["--robots", cli.write("r.txt", star("Disallow: /compare/"))]
    whole = logs(cli, "-", *robots, stdin=b"".join(parts)).json
    monkeypatch.setattr(cores, "_WORTH_SHARING", 0)
    shared = logs(cli, "logs", "logs/a.log", *robots).json
    for found in (whole, shared):
        for crawler in found["crawlers"]:
            crawler["blocked_by"][0].pop("example")
        found.pop("findings")
    assert shared == whole and whole["requests"] == 1200


def test_a_cut_off_archive_gives_what_it_holds_and_says_so(cli):
    cli.write("a.gz", gzip.compress(week(0)[0].encode())[:-2000])
    run = cli("logs", "a.gz", cli.write("b.log", line("/")))
    assert (run.code, "This result is incomplete" in run.out, "a.gz" in run.err) == (2, True, True)


def test_lines_that_are_no_requests_are_named(cli):
    run = logs(cli, cli.write("a.log", line("/") + "\nPHP Warning: oh\n" + line("/a")))
    assert (run.code, run.json["requests"]) == (0, 2)
    assert 'skipped 1 row with no request (line 3), such as "PHP Warning: oh"' in run.words


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", [], "a.log holds no request"),
        ('[\n  {\n  "url": "/"}]', [], "a.log holds no request in a known format"),
        ('[{"url": "/"},\n{"url": "/a', [], "a.log, line 2: the JSON record that starts here is"),
        pytest.param("[" + '{"a":' * 100_000, [], "a.log, line 1: the JSON record", id="deep"),
        ("PK\x03\x04", [], "is a zip"),
        (line("/"), ["--agent", "Googelbot"], "Did you mean"),
        ("one;two\n", [], "Describe the format with --log-format"),
        (line("/"), ["--log-format", "$status"], "names no URL"),
        (line("/"), ["--since", "03/04/2026"], "Write it as 2026-12-31"),
        (line("/"), ["--since", "2026-12-02"], "no request within --since and --until"),
    ],
)
def test_nothing_read_is_no_answer(cli, content, options, cause):
    run = logs(cli, cli.write("a.log", content), *options)
    assert run.code == 2 and cause in run.json["errors"][0]


def test_since_and_until_take_whole_days(cli):
    log = cli.write("a.log", week(0, 700)[0])
    found = logs(cli, log, "--since", "2026-11-03", "--until", "4 Nov 2026").json
    assert found["requests"] == 200
    assert list(found["crawlers"][0]["days"]) == ["2026-11-03", "2026-11-04"]


def test_init_pins_only_what_was_served(cli):
    lines = [line("/.env", BROWSER, 404), line("/phpmyadmin/", status=404), line("/shop/")]
    log, robots = cli.write("a.log", "".join(lines)), cli.write("robots.txt", star("Disallow: /x/"))
    assert cli("init", robots, "--log", log).code == 0
    written = cli.read("maycrawl.toml").decode()
    assert "/shop/" in written and ".env" not in written and "phpmyadmin" not in written


def test_a_real_log(cli):
    if not (log := CORPUS / "access-2015.log.gz").exists():
        pytest.skip("the public corpus is not in ../shared/corpus")
    lines = gzip.decompress(log.read_bytes()).decode().splitlines()
    claims = [text for text in lines if "Googlebot/" in text]
    found = logs(cli, log, "--ranges", "Googlebot=" + cli.write("g.txt", "66.249.0.0/16")).json
    google = found["crawlers"][0]
    assert (found["requests"], google["agent"], google["hits"]) == (
        10_000,
        "Googlebot",
        len(claims),
    )
    assert google["verified"] == sum(text.startswith("66.249.") for text in claims)


@pytest.mark.parametrize(("status", "served"), [("n/a", 1), ("#N/A", 1), ("-", 0), ("000", 0)])
def test_a_status_that_cannot_be_read_is_no_refusal(cli, status, served):
    log = cli.write("a.csv", f"url,status,user agent\n/a,{status},Googlebot/2.1\n")
    found = logs(cli, log, "--robots", cli.write("r.txt", star("Disallow: /a"))).json
    assert found["crawlers"][0]["blocked_hits"] == served
    assert sum(f'such as "{status}" in line 2' in text for text in found["warnings"]) == served


def test_a_quoted_host_may_first_show_after_the_format_was_learnt(cli):
    line = f'66.249.66.1 - - [01/Dec/2026:10:00:00 +0000] {{}}"GET /a HTTP/1.1" 200 5 "-" "{UA}"\n'
    log = cli.write("a.log", line.format("") * 9000 + line.format('"shop.example" '))
    [crawler] = cli("logs", log, "--format", "json").json["crawlers"]
    assert crawler["hits"] == 9001


def test_a_quoted_field_before_the_request_need_not_be_a_host(cli):
    line = f'66.249.66.1 - - [01/Dec/2026:10:00:00 +0000] "-" "GET /a HTTP/1.1" 200 5 "-" "{UA}"\n'
    [crawler] = cli("logs", cli.write("a.log", line), "--format", "json").json["crawlers"]
    assert crawler["hits"] == 1


def test_a_chosen_crawler_gets_its_own_paths_and_not_those_of_one_before_it(cli):
    line = '66.249.66.1 - - [01/Dec/2026:10:00:00 +0000] "GET {} HTTP/1.1" 200 5 "-" "{}"\n'
    log = cli.write("a.log", line.format("/bing/a", "bingbot/2.0") + line.format("/google/a", UA))
    report = cli("logs", log, "--agent", "Googlebot", "--format", "json").out
    assert ("/google/" in report, "/bing/" in report) == (True, False)

"""A result that is incomplete says so in every format, on standard output."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest
from support import free_port, star

FORMATS = {
    "check": "text json csv",
    "diff": "text json markdown html",
    "audit": "text json markdown html sarif github",
    "test": "text json junit github",
    "init": "json",
}
each_format = pytest.mark.parametrize(
    ("command", "output"), [(name, one) for name, some in FORMATS.items() for one in some.split()]
)


def run_on(cli, source, command, output, *more):
    arguments = {"check": ["/", "--robots"], "diff": [source], "test": ["--robots"]}
    run = cli(command, *arguments.get(command, []), source, "--format", output, *more)
    if output == "json":
        assert run.json["errors"] and run.json.get("passed") is not True
    if output == "sarif":
        assert not json.loads(run.out)["runs"][0]["invocations"][0]["executionSuccessful"]
    if output == "junit":
        assert ElementTree.fromstring(run.out).findall("*/*/error")
    assert run.code == 2
    return " ".join(run.out.split())


@each_format
def test_a_sitemap_that_is_gone(cli, new_site, command, output):
    site = new_site(star("Sitemap: /good.txt", "Sitemap: /gone.xml"))
    site.serve("/good.txt", f"{site.url}/a\n")
    assert "gone.xml answered HTTP 404" in run_on(cli, site.url, command, output, "--sitemaps")


@each_format
def test_a_list_that_is_missing(cli, command, output):
    robots = cli.write("robots.txt", star())
    assert "Cannot read gone.csv" in run_on(cli, robots, command, output, "--urls", "gone.csv")


@each_format
def test_no_result_at_all(cli, command, output):
    shown = run_on(cli, f"http://127.0.0.1:{free_port()}", command, output)
    assert shown == "" if output == "text" else "no connection" in shown


def test_junit_has_a_case_of_its_own_for_each_list_and_no_two_share_a_name(cli):
    cli.write("robots.txt", star())
    table = '[[expect]]\ncrawlers = ["Googlebot"]\nallow = ["/"]\nallow-urls = ["{}.csv"]\n'.format
    cli.write("maycrawl.toml", f'robots = "robots.txt"\n{table("a")}{table("b")}')
    suite = ElementTree.fromstring(cli("test", "--format", "junit").out)[0]
    names = [case.get("name") for case in suite.iter("testcase")]
    assert (len(set(names)), suite.get("tests"), suite.get("errors")) == (5, "5", "2")
    assert [case.get("name") for case in suite if len(case)] == [
        "allow all of a.csv for Googlebot",
        "allow all of b.csv for Googlebot",
    ]


def test_two_origins_and_then_a_bare_path(cli, new_site):
    urls = [new_site(star()).url, new_site(star("Disallow: /")).url, "/bare"]
    run = cli("check", *urls, "--agent", "Googlebot", "--format", "json")
    assert (run.code, [result["allowed"] for result in run.json["results"]]) == (2, [True, False])
    assert "bare path" in run.json["errors"][0]
    table = cli("check", *urls, "--agent", "Googlebot", "--format", "csv").out
    rows = list(csv.DictReader(io.StringIO(table)))
    assert [bool(row["problem"]) for row in rows] == [True, False, False]


@pytest.mark.parametrize("command", ["explain", "crawlers", "generate"])
def test_every_document_has_warnings_and_errors(cli, command):
    document = cli(command, "--format", "json").json
    assert (document["warnings"], document["errors"]) == ([], [])

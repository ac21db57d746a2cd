"""A diff that is read at a glance, and rightly."""

import csv
import io
import re

import pytest
from support import files_in, star

from maycrawl import parse

OPEN = star("Disallow: /admin/")
NO_GPT = "\nUser-agent: GPTBot\nDisallow: /\n"


@pytest.fixture
def diff(cli):
    return lambda old, new, *options: cli(
        "diff", cli.write("old", old), cli.write("new", new), *options
    )


def test_every_real_edit_is_brief_and_every_further_example_is_true(diff):
    files = files_in("edits-2025")
    for name in (name for name in files if name.endswith("old.txt")):
        old, new = files[name], files[name.replace("old.txt", "new.txt")]
        assert diff(old, new).out.count("\n") <= 50, name
        for change in diff(old, new, "--format=json").json["changes"]:
            opens, sides = change["direction"] == "opened", (parse(old), parse(new))
            for path in change["more_examples"]:
                for agent in change["agents"]:
                    assert [side.allows(path, agent) for side in sides] == [not opens, opens]


@pytest.mark.parametrize(
    ("rule", "reach", "more"),
    [
        ("/plots/new", "URLs that start with /plots/new", "/plots/new-guide"),
        ("/*/search", "URLs that contain /search below the top level", "/en/docs/api/search"),
        ("/*test", "URLs that contain test", "/latest"),
        ("/*.jpg$", "URLs that end in .jpg", "/images/photo.jpg"),
        ("/blog/", "everything under /blog/", "/blog/how-to-descale-a-kettle"),
    ],
)
def test_a_rules_reach(diff, rule, reach, more):
    new = f"{OPEN}Disallow: {rule}\n"
    assert diff(OPEN, new).words.startswith(
        f'All crawlers lose access to {reach} ("Disallow: {rule}"'
    )
    assert more in diff(OPEN, new, "--format=json").json["changes"][0]["more_examples"]


def test_a_further_example_is_never_one_that_stays_open(diff):
    new = OPEN + "Disallow: /plots/new\nAllow: /plots/new-\n"
    assert "/plots/new-guide" not in diff(OPEN, new).out


def test_the_total_is_that_of_one_crawler(cli, diff):
    urls = cli.write("p.csv", "Page,Clicks\n/a/1,10\n/a/2,5\n/b,1\n/c,100\n")
    run = diff(OPEN, OPEN + "Disallow: /a/\nDisallow: /b\n", "--urls", urls)
    assert run.words.startswith("Googlebot loses 3 of 4 URLs and 16 of 116 clicks.")
    assert (
        "None of your URLs is newly blocked"
        in diff(OPEN, OPEN + "Disallow: /z", "--urls", urls).words
    )
    one = cli.write("one.csv", "Page,Clicks\n/a/,1\n")
    assert "1 of 1 URL and 1 of 1 click." in diff(OPEN, star("Disallow: /a/"), "--urls", one).words


def test_only_those_who_keep_access_are_exceptions(diff):
    bing = "\nUser-agent: Bingbot\nAllow: /\n"
    new = OPEN + "Disallow: /a/\n"
    assert diff(OPEN + NO_GPT, new + NO_GPT).words.startswith("All crawlers that had access lose")
    words = diff(OPEN + NO_GPT + bing, new + NO_GPT + bing).words
    assert words.startswith("All crawlers that had access, except Bingbot, lose")


def test_a_set_with_one_blocked_already_is_not_said_to_spare_it(cli, diff):
    cli.write("r.txt", OPEN + NO_GPT)
    new = cli("generate", "--from", "r.txt", "--block", "@ai-training").out
    assert "(not " not in diff(OPEN + NO_GPT, new).words


def test_each_thing_is_said_once(diff):
    bots = [f"\nUser-agent: Bot{letter}\nDisallow: /admin/\n" for letter in "abcdefghi"]
    run = diff(OPEN + "".join(bots), OPEN + "".join(f"{bot}Disallow: /a/\n" for bot in bots))
    assert run.out.count("Newly") == run.out.count("  Everything under /a/") == 1
    allows = star("Disallow: /admin/", *(f"Allow: /admin/{n}" for n in range(9)))
    assert diff(allows + NO_GPT, allows).out.count("rule  ") == 1


def test_a_joined_group_is_named_as_the_cause(diff):
    old = "User-agent: Bingbot\nCrawl-delay: 5\nDisallow: /a/\n" + NO_GPT
    words = diff(old, old.replace("Disallow: /a/\n", "")).words
    assert "Bingbot on line 1 has no Allow or Disallow, so it is joined to that of GPTBot" in words
    assert "Two groups have run together" in words
    assert "joined" not in diff(NO_GPT, "User-agent: Bingbot" + NO_GPT).words


def test_only_new_faults_are_listed(diff):
    old = star("Disallow: old")
    found = diff(old, "# moved\n" + old + "Disallow: new\n" + NO_GPT, "--format=json").json
    assert [(one["id"], one["lines"]) for one in found["findings"]] == [("path-never-matches", [4])]
    assert diff(old, old + "Disallow: new\n" + "#\n" * 6000, "--format=json").json["findings"]
    long = diff(old, old + "Disallow: /a\n" * 5000)
    assert "`maycrawl audit` may show more" in long.err


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (OPEN, OPEN + "Disallow: /admin/x", '"Disallow: /admin/" on line 2 already blocks'),
        (OPEN, OPEN + "Disallow: /admin/", "on line 2 already blocks"),
        (OPEN, OPEN + "Allow: /shop/", "nothing blocks those URLs"),
        (star("Allow: /a*"), star("Allow: /a*", "Disallow: /a"), "on line 2 outranks it"),
        (OPEN, OPEN + "Disallow: tmp", "no URL can match it"),
        (OPEN, "Disallow: /a\n" + OPEN, "no crawler reads this line"),
    ],
)
def test_a_rule_that_does_nothing(diff, old, new, reason):
    [idle] = diff(old, new, "--format=json").json["idle_rules"]
    assert reason in idle["reason"] and reason in diff(old, new).words


def test_a_rule_that_keeps_something_open_does_something(diff):
    assert diff(OPEN, OPEN + "Disallow: /a/\nAllow: /a/b", "--format=json").json["idle_rules"] == []


def test_csv_has_every_url_that_flips(cli, diff):
    urls = cli.write(
        "p.csv", "Page,Clicks\n" + "".join(f"/a/{n},{n}\n" for n in range(5000)) + "/b,1"
    )
    new = OPEN + "Disallow: /a/\n"
    rows = list(csv.DictReader(io.StringIO(diff(OPEN, new, "--urls", urls, "--format=csv").out)))
    assert [row["clicks"] for row in rows] == list(map(str, range(5000)))
    assert list(rows[0].values())[:9] == [
        "/a/0",
        "all crawlers",
        "blocked",
        "true",
        "false",
        "",
        "",
        "3",
        "Disallow: /a/",
    ]
    assert diff(OPEN, new, "--format=csv").code == 2


def test_a_long_url_stays_whole(diff):
    path = "/" + "long-name/" * 9
    assert f"Disallow: {path}" in diff(OPEN, f"{OPEN}Disallow: {path}").words


def test_the_headline_has_the_widest_rule_and_any_loss_of_the_site(diff):
    headline = diff(OPEN, OPEN + "Disallow: /print/\nDisallow: /*.html\n" + NO_GPT).words.partition(
        "Newly"
    )[0]
    assert (
        "URLs that contain .html" in headline
        and "GPTBot loses access to the whole site" in headline
    )


def test_a_pipe_in_an_example_does_not_end_its_markdown_cell(diff):
    out = diff(OPEN, star("Disallow: /admin/", "Disallow: /a|b*c"), "--format", "markdown").out
    table = [line.replace("\\|", "") for line in out.splitlines() if line.startswith("|")]
    assert "`/a%7Cb" in table[-1] and len({line.count("|") for line in table}) == 1


GOOGLEBOT = "User-agent: Googlebot\nDisallow: /a/\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (star("Disallow: /", "Disallow: /assets/"), star("Disallow: /assets/")),
        (star("Disallow: private/"), star("Disallow: private/*")),
        (OPEN + GOOGLEBOT, OPEN + "Disallow: /more/\n" + GOOGLEBOT),
        (OPEN + GOOGLEBOT, star("Disallow: /more/", "Disallow: /admin/") + GOOGLEBOT),
        (star("Disallow: /assets/"), star("disallow:  /assets/")),
    ],
)
def test_a_fault_that_was_there_is_not_blamed_on_the_edit(diff, old, new):
    assert diff(old, new, "--format=json").json["findings"] == []


@pytest.mark.parametrize("output", ["text", "markdown", "html"])
def test_the_changed_lines_are_shown_in_their_group(diff, output):
    out = diff(OPEN + GOOGLEBOT, OPEN + GOOGLEBOT.replace("/a/", "/b/"), "--format", output).out
    lines = re.findall(r"([-+ ]) +(\d)[ |]+(\S+: \S+)", out.partition("The changed lines")[2])
    assert lines == [
        (" ", "3", "User-agent: Googlebot"),
        ("-", "4", "Disallow: /a/"),
        ("+", "4", "Disallow: /b/"),
    ]

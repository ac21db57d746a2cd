import csv
import io
import os
import pty
import re
import subprocess
import sys

import pytest
from support import MAYCRAWL, SHOP, free_port, star

from maycrawl.catalogue.entries import catalogue_of

ROBOTS = SHOP / "robots.txt"
HOSTILE = star("Disallow: /*x\x1b]0;owned\x07\x9b2J\u202e", "Disallow: /[bold red]", "Disallow: /a")


def test_a_live_url_is_judged_for_the_twelve_main_crawlers(cli, site):
    site.serve("/robots.txt", ROBOTS.read_bytes())
    run = cli("check", f"{site.url}/shoes?sort=price", "--format", "json")
    assert run.code == 1
    results = {result["agent"]: result for result in run.json["results"]}
    assert len(results) == 12
    assert (
        results["Googlebot"].items()
        >= {
            "url": f"{site.url}/shoes?sort=price",
            "allowed": False,
            "reason": "rule",
            "group": "*",
            "line": 7,
            "rule": "Disallow: /*?sort=",
        }.items()
    )
    assert results["ChatGPT-User"]["caveat"] == "may ignore robots.txt"
    assert site.paths == ["/robots.txt"]


def test_crawlers_with_the_same_answer_share_a_row(cli):
    run = cli("check", "/products/red-mug", "--robots", ROBOTS)
    assert "BLOCKED GPTBot, ClaudeBot, Google-Extended rule line 14: Disallow: /" in run.words
    assert run.out.count("ALLOWED") == 1


def test_explain_shows_losers_and_unread_rules(cli):
    draft = SHOP / "robots-draft.txt"
    run = cli(
        "check", "/account/signup", "--robots", draft, "--explain", "--agent", "Bingbot,Applebot"
    )
    assert run.code == 0
    assert "lost line 4: Disallow: /account/ (length 9)" in run.words
    assert "not read line 4: Disallow: /account/" in run.words
    assert "Googlebot (fallback" in run.words


def test_agents_as_people_give_them(cli):
    pasted = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; GPTBot/1.2"
    run = cli("check", "/", "--robots", "-", "--agent", pasted, stdin=ROBOTS.read_bytes())
    assert (run.code, "Took the token GPTBot" in run.err) == (1, True)
    assert (
        'Did you mean "GPTBot"?' in cli("check", "/", "--robots", ROBOTS, "--agent", "GPT-Bot").err
    )
    assert cli("check", "/", "--robots", ROBOTS, "--agent", "@ai-search").code == 0


def test_dialect_override_and_disagreement(cli):
    args = (
        "check",
        "/a",
        "--robots",
        cli.write("r.txt", star("Disalow: /a")),
        "--agent",
        "Googlebot",
    )
    assert "do not rely on line 2" in cli(*args).words
    assert (cli(*args).code, cli(*args, "--dialect", "rfc9309").code) == (1, 0)


def test_each_origin_has_its_own_file_fetched_once(cli, new_site):
    closed, open_ = new_site(star("Disallow: /")), new_site(star("Disallow:"))
    urls = [f"{closed.url}/a", f"127.0.0.1:{open_.port}/a", f"{closed.url}/b"]
    run = cli("check", *urls, "--agent", "Googlebot", "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(run.out)))
    assert [(row["url"], row["allowed"]) for row in rows] == list(
        zip(urls, ["false", "true", "false"], strict=True)
    )
    assert closed.paths == open_.paths == ["/robots.txt"]
    assert "BLOCKED L2" in cli("check", *urls).out


def test_a_file_that_does_not_cover_the_url_is_pointed_out(cli, new_site):
    run = cli("check", "https://www.example.com/a", "--robots", new_site(star("Disallow: /")).url)
    assert "does not cover https://www.example.com" in run.err


def test_one_unreachable_origin_is_no_answer_but_the_rest_is_reported(cli, new_site):
    dead = f"http://127.0.0.1:{free_port()}/"
    run = cli("check", dead, new_site(star("Disallow: /")).url, "--format", "json")
    assert (run.code, len(run.json["results"])) == (2, 12)
    assert "no connection" in run.err


def test_a_server_error_is_named(cli, site):
    site.serve("/robots.txt", status=503)
    run = cli("check", site.url)
    assert (run.code, "answers HTTP 503" in run.out) == (1, True)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([], "Nothing to check"),
        (["/a"], "bare path"),
        (["shoes.html", "--robots", ROBOTS], "not a URL"),
        (["/a", "--robots", "missing.txt"], "Cannot read missing.txt"),
        (["/a", "--robots", ROBOTS, "--agent", "@serch"], 'Did you mean "@search"'),
        (["/a", "--robots", ROBOTS, "--agent", ""], "name is empty"),
        (["--robots", "-", "--urls", "-"], "only once"),
    ],
)
def test_no_answer(cli, args, cause):
    run = cli("check", *args)
    assert (run.code, run.out) == (2, "")
    assert cause in run.err


@pytest.mark.parametrize(
    "args",
    [
        ["check", "/[bold red]", "/\x1b[2J", "--explain", "--robots"],
        ["check", "/a\x1b[2J", "/b", "--robots"],
        ["audit", "--verbose"],
        ["audit", "--format", "markdown"],
        ["audit", "--format", "github"],
        ["audit", "--format", "json"],
        ["diff", ROBOTS],
    ],
)
def test_control_characters_cannot_drive_the_terminal(cli, args):
    run = cli(*args, cli.write("r.txt", HOSTILE + "Sitemap: \x1b[2J\n::error::x\n"))
    assert run.out.strip()
    assert (run.out + run.err).replace("\n", "").isprintable()


def test_no_csv_cell_is_a_formula(cli):
    robots = cli.write("r.txt", "User-agent: -cmd\nDisallow: /a;=1+1\n")
    run = cli("check", "/a;=1+1", "--robots", robots, "--agent=-cmd,=1+1", "--format", "csv")
    for delimiter in ",;":
        cells = [
            cell for row in csv.reader(io.StringIO(run.out), delimiter=delimiter) for cell in row
        ]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


@pytest.mark.parametrize(
    "args",
    [
        ["check", "/" + "long/" * 40, "--explain", "--robots", ROBOTS],
        [
            "check",
            "/a",
            "/" + "long/" * 40,
            "--agent",
            "@all",
            "--robots",
            SHOP / "robots-draft.txt",
        ],
        ["audit", SHOP / "robots-draft.txt", "--verbose"],
        ["diff", ROBOTS, SHOP / "robots-draft.txt"],
        ["crawlers"],
    ],
)
def test_text_fits_80_columns(cli, args):
    """A long URL is never broken, and has a line to itself."""
    lines = cli(*args).out.splitlines()
    assert 60 < max(len(line) for line in lines if not re.search(r"\S{60}", line)) <= 80


def on_a_terminal(*args, **environment):
    parent, child = pty.openpty()
    subprocess.run([MAYCRAWL, *args], stdout=child, stderr=child, env=os.environ | environment)
    shown = os.read(parent, 65_536)
    os.close(parent), os.close(child)
    return shown


def test_colour_and_progress_only_on_a_terminal():
    args = ("check", "--robots", ROBOTS, "--sitemap", SHOP / "sitemap.xml", "--agent", "GPTBot")
    shown = on_a_terminal(*args, NO_COLOR="")
    assert b"\x1b[31m" in shown and b"100%" in shown
    assert b"\x1b[31m" not in on_a_terminal(*args, NO_COLOR="1")
    piped = subprocess.run([MAYCRAWL, *args], capture_output=True)
    assert b"\x1b" not in piped.stdout and piped.stderr == b""


def test_the_catalogue(cli):
    rows = {row["token"]: row for row in cli("crawlers", "--format", "json").json["crawlers"]}
    assert len(rows) == len(list(catalogue_of()))
    assert rows["Google-Extended"]["kind"] == "switch"
    assert "Search and AI Overviews are unaffected" in rows["Google-Extended"]["cost"]
    assert "counts only if a group names it" in cli("crawlers", "__usage_ai-training").words
    assert cli("crawlers", "GPT-Bot").code == 2


def test_every_command_shows_an_example(cli):
    from maycrawl.cli.main import COMMANDS

    for name in COMMANDS:
        example = cli(name, "--help").out.partition("Example")[2]
        assert re.search(rf"maycrawl\W+{name}\b", example), name


def test_completion_offers_crawlers():
    asking = {"_MAYCRAWL_COMPLETE": "bash_complete", "COMP_CWORD": "3"}
    asking["COMP_WORDS"] = "maycrawl check --agent GPT"
    assert subprocess.check_output([MAYCRAWL], env=os.environ | asking) == b"plain,GPTBot\n"
    assert b"_MAYCRAWL_COMPLETE" in subprocess.check_output([MAYCRAWL, "completion", "zsh"])


def test_the_help_loads_no_command():
    code = "import sys; from maycrawl.cli.main import main\n"
    code += "main(['--help'], standalone_mode=False); print(*sys.modules)"
    shown = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "May this crawler fetch this URL" in shown
    assert "maycrawl.app" not in shown

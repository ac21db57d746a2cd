"""The catalogue as it grows, a user's own crawlers, and operators' exceptions."""

import hashlib
import json

import pytest
from support import CORPUS, star

from maycrawl import parse
from maycrawl.catalogue.entries import EDITION, SETS, catalogue_of
from maycrawl.catalogue.naming import name_crawlers

FIRST_TRAINERS = [entry.token for entry in catalogue_of((), 1).members("@ai-training")]
BLOCKS_THOSE = "".join(f"User-agent: {token}\n" for token in FIRST_TRAINERS) + "Disallow: /\n"
BLOCK_ALL = '[[expect]]\ncrawlers = ["{}"]\nblock-all = ["/"]\n'.format
NEW_BOT = '[[crawler]]\ntoken = "NewBot"\npurpose = "ai-training"\n'
RELEASED = {1: "74b1a91a4298", 2: "756bc6316913"}


def gate(cli, config, body):
    cli.write("maycrawl.toml", config)
    return cli("test", "--robots", cli.write("robots.txt", body))


@pytest.mark.parametrize("edition", range(1, EDITION + 1))
def test_a_released_edition_keeps_its_members_and_how_they_read(edition):
    """If this fails, give the new rows the next edition. Configurations count on the old ones."""
    rows = [
        f"{e.token} {e.purpose} {e.dialect} {e.crawler.fallbacks} {e.crawler.skips_star}"
        for e in catalogue_of((), edition)
    ]
    assert hashlib.sha256("\n".join(sorted(rows)).encode()).hexdigest()[:12] == RELEASED[edition]


def test_later_rows_are_minor_and_so_bring_no_audit_warning():
    assert all(entry.is_minor for entry in catalogue_of() if int(entry.since) > 1)


def test_most_of_the_public_list_of_ai_crawlers_is_known():
    if not (CORPUS / "ai-robots.json").exists():
        pytest.skip("the public corpus is not in ../shared/corpus")
    listed = json.loads((CORPUS / "ai-robots.json").read_bytes())
    known = {entry.token.lower() for entry in catalogue_of().members("@ai")}
    assert sum(name.lower() in known for name in listed) >= 120


def test_a_newcomer_to_a_set_warns_until_the_user_opts_in(cli):
    run = gate(cli, BLOCK_ALL("@ai-training"), BLOCKS_THOSE)
    assert (run.code, f"catalogue = {EDITION}" in run.err, "Ai2Bot-Dolma" in run.err) == (
        0,
        True,
        True,
    )
    assert gate(cli, f"catalogue = {EDITION}\n" + BLOCK_ALL("@ai-training"), BLOCKS_THOSE).code == 1
    assert gate(cli, BLOCK_ALL("@ai-training,PanguBot"), BLOCKS_THOSE).code == 1


def test_a_newcomer_fails_no_list_given_on_the_command_line(cli):
    robots = cli.write("robots.txt", "User-agent: Slurp\nDisallow: /")
    run = cli("test", "--robots", robots, "--urls", cli.write("u.txt", "/a"), "--agent", "@search")
    assert (run.code, "Slurp" in run.err) == (0, True)


@pytest.mark.parametrize("name", ["YandexVideo", "YandexBlogs", "YandexMobileBot", "Tavily-Bot"])
def test_a_name_that_was_unknown_is_judged_as_before(cli, name):
    body = star("Disallow: /a/") + "User-agent: Yandex\nAllow: /"
    assert gate(cli, f'[[expect]]\ncrawlers = ["{name}"]\nblock = ["/a/"]', body).code == 0


@pytest.mark.parametrize("name", [name for name in SETS if name not in ("@all", "@search")])
def test_blocking_a_set_satisfies_block_all(cli, name):
    old = star("Disallow: /a/") + "User-agent: ChatGPT\nUser-agent: panscient.com\nAllow: /\n"
    config = cli.write("maycrawl.toml", f"catalogue = {EDITION}\n{NEW_BOT}{BLOCK_ALL(name)}")
    body = cli("generate", "--from", "-", "--block", name, stdin=old).raw
    assert gate(cli, cli.read(config), body).code == 0


def test_a_users_own_crawler_is_known_to_every_command_and_then_forgotten(cli):
    robots = cli.write("robots.txt", star("Allow: /") + "User-agent: CCBot\nDisallow: /\n")
    config = cli.write("own.toml", NEW_BOT + 'falls-back-to = ["CCBot"]\ncost = "Nothing."')
    own = ("--config", config, "--format", "json")
    [row] = cli("check", "/", "--robots", robots, "--agent", "newbot", *own).json["results"]
    assert (row["agent"], row["allowed"], row["group"]) == ("NewBot", False, "CCBot")
    assert (
        "NewBot" in cli("diff", cli.write("e.txt", ""), robots, *own).json["changes"][0]["agents"]
    )
    assert cli("crawlers", "NewBot", *own).json["crawlers"][0]["source_kind"] == "own"
    assert "NewBot" in [row["token"] for row in cli("audit", robots, *own).json["crawlers"]]
    assert cli("crawlers", "NewBot").code == 2


def test_an_override_changes_only_what_it_names_and_counts_at_once(cli):
    override = '[[crawler]]\ntoken = "pangubot"\n'
    assert "PanguBot" in gate(cli, override + BLOCK_ALL("@ai-training"), BLOCKS_THOSE).out
    cli.write("maycrawl.toml", '[[crawler]]\ntoken = "GPTBot"\nreads-star = false')
    assert (
        cli("check", "/", "--robots", "-", "--agent", "GPTBot", stdin=star("Disallow: /")).code == 0
    )


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ('[[crawler]]\ntoken = "NewBot"', "line 2: say what NewBot is for"),
        ('[[crawler]]\ntoken = "a\\nb"', "line 2: give the name"),
        (NEW_BOT.replace("ai-training", "ai"), "line 3: purpose takes search"),
        (NEW_BOT + "reads-star = 0", "line 4: reads-star must be true or false"),
        (NEW_BOT + NEW_BOT, "line 5: NewBot is described twice"),
        (NEW_BOT + "catalogue = 2", "Move it above the first table"),
        ("[crawler]\n", "double brackets"),
        ('catalogue = "2"', "line 1: catalogue takes a number"),
        (f"catalogue = {EDITION + 1}", "Upgrade it"),
    ],
)
def test_a_faulty_description_names_its_line(cli, config, cause):
    run = gate(cli, config, star())
    assert (run.code, cause in run.err) == (2, True), run.err


def test_a_faulty_configuration_without_crawlers_stops_no_check(cli):
    cli.write("maycrawl.toml", "[[expect]]\ncrawlers = oops")
    assert cli("check", "/", "--robots", "-", stdin=star()).code == 0


def test_minor_crawlers_are_counted_beside_notable_ones():
    assert name_crawlers(catalogue_of(), ["PanguBot", "GPTBot", "YaK"]) == "GPTBot and 2 more"
    assert name_crawlers(catalogue_of(), ["PanguBot", "YaK"]) == "PanguBot and YaK"


def test_the_yandex_group_speaks_to_its_family():
    robots = parse(star("Disallow: /") + "User-agent: Yandex\nDisallow: /a")
    groups = [
        robots.explain("/", f"Yandex{kind}").group for kind in ("Video", "Blogs", "MobileBot")
    ]
    assert groups == ["Yandex", "Yandex", None]


def test_what_operators_do_after_a_server_error_stands_beside_the_verdict(cli, site):
    site.serve("/robots.txt", status=503)
    args = ("check", site.url, "--agent", "Googlebot,Amazonbot,YandexBot,Bingbot")
    rows = cli(*args, "--format", "json").json["results"]
    assert not any(row["allowed"] for row in rows) and rows[3]["caveat"] is None
    for row, words in zip(rows, ("12 hours", "cached copy", "crawl freely"), strict=False):
        assert words in row["caveat"] and row["caveat"] in cli(*args).words

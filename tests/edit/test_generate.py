import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import star

from maycrawl import audit, diff, parse
from maycrawl.edit import access
from maycrawl.edit.access import change_access
from maycrawl.edit.presets import PRESETS
from maycrawl.edit.retype import editor_text, retyped
from maycrawl.errors import ProofError

SHARED = star("Disallow: /checkout/")
BLOCK = "\nUser-agent: GPTBot\nDisallow: /\n"


def edited(body, block=(), allow=()):
    return change_access(parse(body), block, allow).robots.body.decode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", BLOCK[1:]),
        (SHARED, SHARED + BLOCK),
        (SHARED + BLOCK, SHARED + BLOCK),
        (SHARED.rstrip(), SHARED + BLOCK),
        (
            "\ufeff" + SHARED.replace("\n", "\r\n"),
            "\ufeff" + (SHARED + BLOCK).replace("\n", "\r\n"),
        ),
        (star("Crawl-delay: 5"), star("Crawl-delay: 5", "Disallow:") + BLOCK),
        (star("Disalow: /a"), star("Disalow: /a", "Disallow:") + BLOCK),
        (
            "\ufeffUser-agent: GPTBot # AI\n" + star("Allow: /a"),
            "\ufeff# AI\n" + star("Allow: /a") + BLOCK,
        ),
        (
            "User-agent: CCBot\nDisallow: /\n",
            "User-agent: CCBot\nUser-agent: GPTBot\nDisallow: /\n",
        ),
    ],
)
def test_block(before, after):
    assert edited(before, block=["GPTBot"]) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (SHARED + BLOCK, SHARED),
        (SHARED + "\nUser-agent: gptbot.com\nDisallow: /\n", SHARED),
        (
            star("Content-Signal: ai-train=no", "Disallow: /"),
            star("Content-Signal: ai-train=no", "Disallow: /")
            + "\nUser-agent: GPTBot\nContent-Signal: ai-train=no\nAllow: /\n",
        ),
        (SHARED, SHARED),
        (
            star("Disallow: /", "Disallow: /checkout/"),
            star("Disallow: /", "Disallow: /checkout/")
            + "\nUser-agent: GPTBot\nDisallow: /checkout/\n",
        ),
        (
            SHARED + BLOCK + "Crawl-delay: 9\nSitemap: https://a.b/s\n",
            SHARED
            + "Sitemap: https://a.b/s\n"
            + "\nUser-agent: GPTBot\nCrawl-delay: 9\nDisallow: /checkout/\n",
        ),
    ],
)
def test_an_allowed_crawler_keeps_the_shared_blocks(before, after):
    assert edited(before, allow=["GPTBot"]) == after


def test_random_files_get_what_was_asked_and_nothing_else():
    dice = random.Random(7)
    agents = [
        f"User-agent: {name}" for name in ("*", "GPTBot", "Googlebot", "Applebot", "Other", "CCBot")
    ]
    rules = [
        "Disallow: /",
        "Disallow: /a",
        "Allow: /a/b",
        "Allow: /",
        "Disallow:",
        "Crawl-delay: 1",
        "# c",
        "",
    ]
    for _ in range(150):
        old = parse("\n".join(dice.choices(agents + rules, k=dice.randint(0, 12))))
        new = change_access(old, ["GPTBot", "Googlebot"], ["Applebot", "CCBot"]).robots
        assert not any(
            new.allows(url, agent) for url in ("/", "/a/b") for agent in ("GPTBot", "Googlebot")
        )
        for agent in ("Applebot", "CCBot"):
            assert any(new.allows(url, agent) for url in ("/x", "/a/b")), old.body
            if old.allows("/x", agent):  # it was let in already
                assert diff(old, new, [agent]).equivalent, old.body
        assert diff(old, new, ["*", "Other", "Bingbot", "AdsBot-Google"]).equivalent
        assert new.body.count(b"# c") == old.body.count(b"# c")
        assert (
            change_access(new, ["GPTBot", "Googlebot"], ["Applebot", "CCBot"]).robots.body
            == new.body
        )


def test_the_narrower_name_wins_and_followers_are_named(cli):
    run = cli(
        "generate", "--from", "-", "--block", "@ai,Googlebot", "--allow", "@ai-search", stdin=SHARED
    )
    robots = parse(run.raw)
    assert [robots.allows("/", agent) for agent in ("GPTBot", "OAI-SearchBot", "Bingbot")] == [
        False,
        True,
        True,
    ]
    assert not robots.allows("/checkout/", "OAI-SearchBot")
    assert "fall back to a named crawler: Applebot" in run.err


@pytest.mark.parametrize("preset", PRESETS)
def test_presets_pass_our_own_audit(cli, preset):
    options = [
        "--disallow",
        "/drafts/",
        "--sitemap",
        "https://a.example/s.xml",
        "--block",
        "@ai-training",
    ]
    robots = parse(cli("generate", "--preset", preset, *options).raw)
    assert {finding.id for finding in audit(robots)} == {"crawler-blocked"}
    assert not robots.allows("/drafts/a", "Googlebot")


def test_staging_also_stops_crawlers_that_skip_the_star_group(cli):
    robots = parse(cli("generate", "--staging").raw)
    assert not robots.allows("/", "Googlebot") and not robots.allows("/", "AdsBot-Google")


@pytest.mark.parametrize(
    ("body", "args", "cause"),
    [
        (SHARED, ["--block", "GPT-Bot"], 'Did you mean "GPTBot"'),
        (SHARED, ["--block", "GPTBot", "--allow", "gptbot"], "both blocked and allowed"),
        (SHARED, ["--block", "a\nAllow: x"], "cannot be written"),
        ("User-agent: GPTBot, CCBot\nDisallow: /\n", ["--allow", "GPTBot"], "offers a fix"),
        (SHARED.encode("utf-16"), ["--block", "GPTBot"], "UTF-16"),
        (SHARED + "#" * 511_950, ["--block", "GPTBot"], "over 512,000 bytes"),
        (
            "User-agent: Foo Bar\nDisallow: /a\n",
            ["--block", "Foo"],
            "would also change access for Foo Bar",
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_writes_nothing(cli, body, args, cause):
    before = cli.read(cli.write("robots.txt", body))
    run = cli("generate", "--from", "robots.txt", "--write", *args)
    assert (run.code, run.out, cli.read("robots.txt")) == (2, "", before)
    assert cause in run.err


def test_write(cli):
    assert (
        cli(
            "generate", "--from", cli.write("robots.txt", SHARED), "--block", "GPTBot", "--write"
        ).code
        == 0
    )
    assert cli.read("robots.txt").decode() == SHARED + BLOCK


@given(
    st.lists(st.sampled_from([b"a", b"\xe9", b"\r", b"\n", b"\r\n", b"\xef\xbb\xbf"])).map(b"".join)
)
def test_typing_a_new_first_line_keeps_the_bytes_of_the_rest(body):
    base = parse(b"x\r\n" + body)
    assert retyped(base, editor_text(base)).body == base.body
    assert retyped(base, "y" + editor_text(base)[1:]).body == b"y\r\n" + body


def test_only_blocked_crawlers_get_the_caveat(cli):
    assert "ChatGPT-User" in cli("generate", "--block", "@ai-user").err
    told = cli("generate", "--block", "@ai", "--allow", "@ai-user").err
    assert "ChatGPT-User" not in told and "Perplexity-User" not in told


def test_an_edit_that_falls_short_of_what_was_asked_is_refused(monkeypatch):
    monkeypatch.setattr(access, "additions", lambda robots, groups: [])
    with pytest.raises(ProofError, match="would not give GPTBot what was asked"):
        edited(SHARED, block=["GPTBot"])


def test_what_a_preset_needs_stays_open_and_is_named(cli):
    run = cli("generate", "--preset", "wordpress", "--disallow", "/wp-admin/")
    assert (run.code, run.out.count("/wp-admin/\n")) == (0, 1)
    assert "/wp-admin/admin-ajax.php stays open" in run.err


def test_a_new_file_that_would_not_do_what_was_asked_is_refused(cli):
    too_long = [f"--disallow=/{number:02}{'a' * 15_000}" for number in range(36)]
    run = cli("generate", *too_long)  # crawlers never reach the last of these
    assert (run.code, run.out, "would not block all of" in run.err) == (2, "", True)


def test_a_file_that_changed_meanwhile_is_not_overwritten(cli, monkeypatch):
    def change_and_edit(*args):
        cli.write("robots.txt", theirs)
        return change_access(*args)

    theirs = star("Disallow: /saved-a-moment-ago/").encode()
    monkeypatch.setattr("maycrawl.app.generate.change_access", change_and_edit)
    run = cli("generate", "--from", cli.write("robots.txt", SHARED), "--block", "CCBot", "--write")
    assert (run.code, "changed meanwhile" in run.err, cli.read("robots.txt")) == (2, True, theirs)
    assert [file.name for file in cli.folder.iterdir()] == ["robots.txt"]


def test_a_preset_that_would_close_the_site_is_refused(cli, monkeypatch):
    monkeypatch.setitem(PRESETS, "nuxt", ["Disallow: /"])
    assert "would shut crawlers out" in cli("generate", "--preset", "nuxt").err


def group(agent, *lines):
    return f"\nUser-agent: {agent}\n" + "".join(f"{line}\n" for line in lines)


def open_among(body, *paths, agent="GPTBot"):
    return [path for path in paths if parse(body).allows(path, agent)]


def test_letting_in_lifts_only_the_whole_site_block_and_keeps_the_lines_in_place():
    own = ["# drafts are private", "Disallow: /drafts/ # also old ones"]
    before = SHARED + group("GPTBot", "Disallow: /", *own) + BLOCK.replace("GPTBot", "CCBot")
    assert edited(before, allow=["GPTBot"]) == before.replace(
        group("GPTBot", "Disallow: /", *own), group("GPTBot", *own, "Disallow: /checkout/")
    )


def test_a_crawler_that_shares_a_group_takes_its_narrower_blocks_along():
    before = SHARED + group("GPTBot\nUser-agent: CCBot", "Disallow: /*", "Disallow: /drafts/")
    after = edited(before, allow=["GPTBot"])
    assert open_among(after, "/a", "/drafts/a", "/checkout/") == ["/a"]
    assert open_among(after, "/a", agent="CCBot") == []


def test_a_crawler_that_is_in_already_is_left_as_it_is():
    before = SHARED + group("GPTBot", "Disallow: /drafts/")
    assert edited(before, allow=["GPTBot"]) == before


def test_no_shared_allow_opens_its_own_block():
    before = star("Allow: /drafts/press/") + group("GPTBot", "Disallow: /", "Disallow: /drafts/")
    assert open_among(edited(before, allow=["GPTBot"]), "/a", "/drafts/press/") == ["/a"]


@pytest.mark.parametrize("engine", ["Googlebot", "Bingbot"])
@pytest.mark.parametrize("own", ["", BLOCK])
def test_on_an_allow_list_site_it_gets_what_search_engines_get(engine, own):
    theirs = group(engine, "Content-Signal: ai-train=no", "Disallow: /admin/")
    after = edited(star("Disallow: /", "Allow: /$") + theirs + own, allow=["GPTBot"])
    assert open_among(after, "/", "/a", "/admin/") == ["/", "/a"]
    assert parse(after).preferences("/a", "GPTBot") == {"ai-train": "no"}


def test_a_crawler_that_keeps_a_group_is_told_what_the_others_are():
    before = star("Content-Signal: ai-train=no", "Allow: /") + BLOCK + "Crawl-delay: 9\n"
    robots = parse(edited(before, allow=["GPTBot"]))
    assert (robots.preferences("/", "GPTBot"), robots.crawl_delay("GPTBot")) == (
        {"ai-train": "no"},
        9,
    )


def test_what_opens_beyond_search_is_reported(cli):
    before = SHARED + group("Googlebot", "Disallow: /checkout/", "Disallow: /beta/") + BLOCK
    run = cli("generate", "--from", "-", "--allow", "GPTBot", stdin=before)
    assert "GPTBot may fetch what Googlebot may not, such as /beta/" in run.err

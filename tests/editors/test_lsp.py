import subprocess
import sys

import pytest
from lsp_client import Editor
from support import MAYCRAWL, SHOP, star

DRAFT = (SHOP / "robots-draft.txt").read_text()
ERROR, WARNING, INFORMATION, HINT = 1, 2, 3, 4


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    """One server for all tests, started far from any of their projects."""
    started = Editor(tmp_path_factory.mktemp("elsewhere"))
    yield started
    assert started.close() == 0


def serious(marks):
    return {(m["range"]["start"]["line"] + 1, m["code"]) for m in marks if m["severity"] != HINT}


def marked_text(text, mark):
    start, end = mark["range"]["start"], mark["range"]["end"]
    line = text.split("\n")[start["line"]].encode("utf-16-le")
    return line[2 * start["character"] : 2 * end["character"]].decode("utf-16-le")


def only(things, start):
    (found,) = (things[title] for title in things if title.startswith(start))
    return found


def test_a_harmful_draft_is_found_and_mended(editor, shop):
    file = shop / "robots.txt"
    assert serious(editor.marks(file)) == set()
    marks = editor.marks(file, DRAFT)
    assert serious(marks) == {
        *((line, "expectation") for line in (2, 11, 12, 13)),
        (11, "group-drops-shared-rules"),
        (12, "listed-urls-blocked"),
        (12, "prefix-without-slash"),
        (13, "assets-blocked"),
        (17, "misspelt-crawler"),
    }
    assert len([mark for mark in marks if mark["code"] == "group-drops-shared-rules"]) == 1
    for _ in range(8):
        if not (faults := [mark for mark in marks if mark["severity"] == WARNING]):
            break
        fix, *_ = editor.actions(faults[0]["range"]["start"]["line"] + 1).values()
        marks = editor.marks(file, editor.text_after(fix))
    assert serious(marks) == set()
    assert "maycrawl: ignore" not in editor.texts[editor.uri]
    file.write_text(editor.texts[editor.uri])
    assert subprocess.run([MAYCRAWL, "test"], cwd=shop, capture_output=True).returncode == 0


def test_marks_explain_themselves_and_the_summary_says_what_it_covers(editor, shop):
    marks = {mark["code"]: mark for mark in editor.marks(shop / "robots.txt", DRAFT)}
    assert marked_text(DRAFT, marks["misspelt-crawler"]) == "Claude-Bot"
    assert "Use the crawler's exact name." in marks["misspelt-crawler"]["message"]
    assert "3,354 clicks" in marks["listed-urls-blocked"]["message"]
    related = marks["group-drops-shared-rules"]["relatedInformation"]
    assert [one["location"]["range"]["start"]["line"] + 1 for one in related] == [3, 4, 6, 7, 8]
    summary, change = editor.lenses()
    assert "5 warnings" in summary
    assert summary.startswith("4 of 7 checks failed. The audit: 0 errors")
    assert "Not checked: the site's pages" in summary
    assert change.startswith("Since the last commit: Googlebot loses 2 of 6 URLs")


@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_columns_count_utf16_units_and_only_real_line_ends(editor, tmp_path, start):
    text = (
        start + "User-agent: Claude-Bot\n# a\x0cb\u2028c\nDisallow: /\U0001f600\U0001f600/\u200bx\n"
    )
    marks = editor.marks(tmp_path / "robots.txt", text + "Disallow: \U0001f600é # why\n")
    assert {"Claude-Bot", "\u200b", "\U0001f600é"} <= {
        marked_text(editor.texts[editor.uri], m) for m in marks
    }


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("last", ["", "# no line end \U0001f600"])
def test_a_fix_changes_only_its_own_line(editor, tmp_path, end, last):
    text = end.join(["User-agent: Claude-Bot", "Disallow: /", last])
    editor.marks(tmp_path / "robots.txt", text)
    fix = only(editor.actions(1), "Write the crawler's exact name. ClaudeBot loses")
    assert editor.text_after(fix) == text.replace("Claude-Bot", "ClaudeBot")


def test_a_fix_of_the_last_line_needs_no_line_end(editor, tmp_path):
    editor.marks(tmp_path / "robots.txt", "User-agent: *\nDisalow: /\U0001f600/")
    fix = next(iter(editor.actions(2).values()))
    assert editor.text_after(fix) == "User-agent: *\nDisallow: /\U0001f600/"


def test_two_findings_on_one_line_can_both_be_ignored(editor, shop):
    file = shop / "robots.txt"
    editor.marks(file, DRAFT)
    editor.marks(file, editor.text_after(only(editor.actions(12), 'Ignore "Pages from your')))
    marks = editor.marks(file, editor.text_after(only(editor.actions(13), 'Ignore "A rule also')))
    assert (
        "# maycrawl: ignore prefix-without-slash, listed-urls-blocked\nDisallow: /blog\n"
        in editor.texts[editor.uri]
    )
    assert {code for line, code in serious(marks) if line == 13} == {"expectation"}


def test_a_line_that_only_plays_a_part_offers_the_fix_and_no_ignoring(editor, shop):
    editor.marks(shop / "robots.txt", DRAFT)
    (title,) = editor.actions(3)
    assert title.startswith("Copy the dropped rules")


def test_no_comment_is_offered_that_would_push_a_rule_past_the_limit(editor, tmp_path):
    text = "User-agent: Claude-Bot\nDisallow: /a\n" + ("#" * 99 + "\n") * 5119
    text += "Disallow: /b" + "x" * (512_000 - len(text) - 13) + "\n# past the limit\n"
    editor.marks(tmp_path / "robots.txt", text)
    assert not [title for title in editor.actions(1) if title.startswith("Ignore")]


def test_the_tidy_is_one_action_that_no_crawler_notices(editor, tmp_path):
    editor.marks(tmp_path / "robots.txt", star("Disallow: /a/", "Disallow: /a/", "Disallow: /a/b/"))
    (title, tidy), *others = editor.actions(1, only=["source.fixAll"]).items()
    assert (title, others) == ("Tidy the file. Every crawler treats every URL the same.", [])
    assert editor.text_after(tidy) == star("Disallow: /a/")


def test_hovering_tells_of_rules_and_crawlers(editor, shop):
    editor.marks(shop / "robots.txt", DRAFT + "User-agent: X\nAllow: /a\nDisallow: /a\nDisallow:\n")

    def hover(line):
        return editor.at("hover", line)["contents"]["value"]

    for words in (
        "start with /blog",
        "Googlebot, Applebot",
        "`/blogroll`",
        "2 of 6 URLs (3,354 clicks)",
    ):
        assert words in hover(12)
    assert "A rule is a prefix, not a folder" in hover(12)
    assert "it allows 1 of 6 URLs (85 clicks)" in hover(5)
    assert "it blocks 0 of 6 URLs" in hover(4)
    assert "AdsBot-Google" in hover(4).partition("Not for")[2]
    assert "run by Google" in hover(11)
    assert "Pages drop out of Google Search" in hover(11)
    assert "is not in the catalogue" in hover(17)
    assert "other rules always win" in hover(24)
    assert "An empty rule" in hover(25)
    assert editor.at("hover", 1) is None
    assert editor.at("hover", 26) is None


def test_a_rule_stays_text_under_the_pointer(editor, tmp_path):
    editor.marks(tmp_path / "robots.txt", star("Disallow: /![a](b)<img>\x1b"))
    shown = editor.at("hover", 2)["contents"]["value"].split("\n")[0]
    assert r"/\!\[a\](b)&lt;img&gt;" in shown
    assert "\x1b" not in shown


def test_fields_and_crawlers_are_completed(editor, tmp_path):
    editor.marks(tmp_path / "robots.txt", "User-agent:gp\nDis\nDisallow: /a\n")
    names = {item["label"]: item for item in editor.at("completion", 1, 13)}
    assert names["GPTBot"]["detail"] == "AI training, run by OpenAI"
    assert names["GPTBot"]["textEdit"]["newText"] == " GPTBot"
    assert names["GPTBot"]["textEdit"]["range"]["start"]["character"] == 11
    assert "Disallow: " in [item["textEdit"]["newText"] for item in editor.at("completion", 2, 3)]
    assert editor.at("completion", 3, 12) == []
    assert len(editor.at("completion", 4)) == 8


def test_each_changed_line_says_what_it_does(editor, shop):
    file = shop / "robots.txt"
    editor.marks(file)
    assert editor.notes() == {}
    editor.marks(file, DRAFT)
    notes = editor.notes()
    assert list(notes) == [11, 12, 13, 17]
    assert notes[11].startswith("opens everything under /checkout/ for Googlebot")
    assert notes[12].endswith("(2 of your 6 URLs, with 3,354 clicks)")
    assert "opens the site, apart from what Disallow lines name for ClaudeBot" in notes[17]
    text = file.read_text().replace("Disallow: /checkout/\n", "").replace("sitemap.xml", "map.xml")
    editor.marks(file, text.replace("/search?\n", "/search?\nDisallow: /search?q\n# words\n"))
    notes = editor.notes()
    assert notes.pop(2).startswith('deleting "Disallow: /checkout/" opens everything under')
    assert notes.pop(6) == "changes no verdict"
    assert "is now https://www.example.com/map.xml" in notes.pop(17)
    assert notes == {}


def test_a_rewritten_line_tells_of_its_block_first(editor, shop):
    file = shop / "robots.txt"
    editor.marks(file, file.read_text().replace("/search?", "/products/"))
    (hint,) = editor.over("inlayHint")
    assert hint["label"].startswith("blocks everything under /products/")
    assert hint["label"].endswith("(+1 other change)")


def test_a_new_line_that_undoes_another_is_not_called_idle(editor, shop):
    file = shop / "robots.txt"
    lines = file.read_text().splitlines(keepends=True)
    copy = ["\nUser-agent: Googlebot\nDisallow: /blog\nAllow: /blog/\n", *lines[2:8]]
    editor.marks(file, "".join(lines[:8] + copy + lines[8:]))
    notes = editor.notes()
    assert list(notes) == list(range(10, 19))
    assert notes[12].startswith("keeps /blog/")
    assert notes[13] == "keeps /checkout/x blocked, as it was"


def test_marks_and_notes_follow_the_configuration_and_the_last_commit(editor, shop):
    file = shop / "robots.txt"
    file.write_text(file.read_text().replace("/search?", "/find?"))
    assert serious(editor.marks(file)) == set()
    with (shop / "maycrawl.toml").open("a") as config:
        config.write('[[expect]]\ncrawlers = ["Googlebot"]\nallow = ["/account/"]\n')
    assert serious(editor.next_marks()) == {(4, "expectation")}
    assert list(editor.notes()) == [6]
    git = ["git", "-c", "user.name=Test", "-c", "user.email=t@example.com"]
    subprocess.run([*git, "commit", "-qam", "Next"], cwd=shop, check=True)
    editor.next_marks()
    assert editor.notes() == {}


def test_a_deleted_rule_that_joins_two_groups_is_blamed(editor, shop):
    file = shop / "robots.txt"
    lines = file.read_text().splitlines(keepends=True)
    editor.marks(file, "".join(lines[:2] + lines[8:]))
    assert "blocks the whole site for all crawlers" in editor.notes()[2]


def test_a_file_that_was_never_saved_or_committed_is_still_judged(editor, tmp_path):
    for place in ("untitled:Untitled-1", tmp_path / "robots.txt"):
        assert serious(editor.marks(place, star("Disallow: /"))) == {(2, "site-blocked")}
        assert editor.notes() == {}


def test_other_plain_texts_are_left_alone(editor, tmp_path):
    editor.type(tmp_path / "notes.txt", "Buy milk.", language="plaintext")
    assert editor.at("hover", 1) is None
    editor.type(tmp_path / "Robots-new.txt", star("Disallow: /"), language="plaintext")
    assert serious(editor.next_marks()) == {(2, "site-blocked")}
    assert not [one for one in editor.published if one["uri"].endswith("notes.txt")]


def test_two_projects_share_nothing(editor, tmp_path):
    own = '[[crawler]]\ntoken = "AcmeBot"\npurpose = "search"\noperator = "Acme"\n'
    for name, config in {"a": f'ignore = ["misspelt-crawler"]\n{own}', "b": 'robots = "x"'}.items():
        (tmp_path / name / "public").mkdir(parents=True)
        (tmp_path / name / "maycrawl.toml").write_text(config)
    text = "User-agent: AcmeBot\nUser-agent: Claude-Bot\nDisallow: /a/\n"
    for name, is_a in (("a", True), ("b", False), ("a", True)):
        marks = editor.marks(tmp_path / name / "public" / "robots.txt", text)
        assert ((2, "misspelt-crawler") in serious(marks)) != is_a
        assert ("run by Acme" in editor.at("hover", 1)["contents"]["value"]) == is_a


def test_each_file_is_held_to_the_environment_that_names_it(editor, shop):
    with (shop / "maycrawl.toml").open("a") as config:
        config.write(
            '[env.staging]\nrobots = "staging.txt"\nsite = "https://staging.example.com"\n'
        )
        config.write('[[env.staging.expect]]\ncrawlers = ["*", "@search"]\nclosed = true\n')
    assert serious(editor.marks(shop / "staging.txt", star("Disallow: /"))) == set()
    assert (1, "expectation") in serious(editor.marks(shop / "staging.txt", star("Disallow: /a/")))
    assert (2, "site-blocked") in serious(editor.marks(shop / "robots.txt", star("Disallow: /")))


def test_a_project_outside_the_repository_is_not_used(editor, tmp_path):
    (tmp_path / "maycrawl.toml").write_text('ignore = ["site-blocked"]')
    (tmp_path / "other" / ".git").mkdir(parents=True)
    assert serious(editor.marks(tmp_path / "other" / "robots.txt", star("Disallow: /")))


def test_changed_evidence_is_read_again_and_trouble_is_told(editor, shop):
    file, text = shop / "robots.txt", (shop / "robots.txt").read_text()
    assert serious(editor.marks(file)) == set()
    with (shop / "Pages.csv").open("a") as export:
        export.write("https://www.example.com/account/prices,900,1000,1%,1\n")
    assert (4, "listed-urls-blocked") in serious(editor.marks(file, text))
    (shop / "Pages.csv").unlink()
    assert "Cannot read" in editor.marks(file, text)[0]["message"]
    assert "This is incomplete." in editor.lenses()[0]
    assert "passed" not in editor.lenses()[0]
    (shop / "maycrawl.toml").write_text("robot = 1")
    marks = editor.marks(file, star("Disallow: /"))
    assert serious(marks) == {(1, "not-checked"), (2, "site-blocked")}
    assert "maycrawl.toml, line 1" in marks[0]["message"]


def test_nothing_is_fetched_and_that_is_said(editor, tmp_path, site):
    (tmp_path / "maycrawl.toml").write_text(
        f'site = "{site.url}"\n[evidence]\nsitemaps = ["{site.url}/a.xml"]\n'
        '[[expect]]\ncrawlers = ["*"]\nallow-sitemaps = true\nindexable = ["/"]\n'
    )
    marks = editor.marks(tmp_path / "robots.txt", star("Allow: /", f"Sitemap: {site.url}/b.xml"))
    told = [mark["message"] for mark in marks if mark["severity"] == INFORMATION]
    for name in ("a.xml", "b.xml"):
        assert any(f"{name} cannot be fetched from here" in words for words in told), marks
    assert site.requests == []


def test_long_evidence_comes_second_and_outdated_work_is_dropped(editor, shop):
    with (shop / "Pages.csv").open("a") as export:
        export.writelines(f"https://www.example.com/p/{n},1,1,1%,1\n" for n in range(30_000))
    file = shop / "robots.txt"
    for length in range(1, 21):
        editor.type(file, DRAFT + "#" * length)
    first, whole = editor.next_marks(), editor.next_marks()
    assert "still being judged" in first[0]["message"]
    assert (17, "misspelt-crawler") in serious(first)
    assert serious(whole) - serious(first) >= {(12, "listed-urls-blocked")}
    assert "not-checked" not in {mark["code"] for mark in whole}
    ours = (one for one in editor.published if one["uri"] == editor.uri)
    assert {one["version"] for one in ours if "3,354" in str(one)} == {20}
    assert "3,354" in "".join(editor.actions(12))
    assert only(editor.actions(17), "Write the crawler's exact name")


def test_a_file_is_judged_in_the_encoding_that_the_editor_will_save(editor, tmp_path):
    for encoding, code in (("utf-16", "utf-16"), ("cp1252", "not-utf-8")):
        file, text = tmp_path / f"{encoding}.txt", star("Disallow: /café/")
        file.write_bytes(text.encode(encoding))
        assert code in {mark["code"] for mark in editor.marks(file, text)}
        file.write_bytes(text.encode())
        assert code not in {mark["code"] for mark in editor.marks(file, text)}


@pytest.mark.parametrize(("command", "library"), [("lsp", "pygls"), ("mcp", "mcp")])
def test_without_the_extra_the_error_gives_the_install_command(command, library):
    code = (
        f"import sys; sys.modules[{library!r}] = None; from maycrawl.cli.main import main; main()"
    )
    run = subprocess.run(
        [sys.executable, "-c", code, command],
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
    )
    assert (run.returncode, run.stdout) == (2, "")
    assert f'pip install "maycrawl[{command}]"' in run.stderr

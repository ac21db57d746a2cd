"""A gate never passes what it did not read."""

import pytest
from support import star

from maycrawl import parse
from maycrawl.protocol.formats import what_else_it_is
from maycrawl.protocol.templates import template_words

WITH_LOGIC = [
    "{% if staging %}Disallow: /{% endif %}",
    "{%- if staging\n  or preview -%}\nDisallow: /",
    '{{ if eq hugo.Environment "staging" }}\nDisallow: /a\n{{ end }}',
    "{{#if staging}}Disallow: /{{/if}}",
    "<% if Rails.env.staging? %>\nDisallow: /a\n<% end %>",
    "@if(app()->isLocal())\nDisallow: /a\n@endif",
    "<#if staging>Disallow: /</#if>",
    "{if $staging}Disallow: /{/if}",
    "#if($staging)\nDisallow: /a\n#end",
    '<!--#include virtual="rules.txt" -->',
]
WITH_A_VALUE = [
    "Disallow: {{ path }}",
    "Disallow: ${BLOCKED}",
    "Disallow: $BLOCKED",
    "Disallow: #{Blocked}#",
    "Disallow: <%= path %>",
    "Disallow: @@PATH@@",
    "{!! $rules !!}",
    "Sitemap: {{ site.url }}/sitemap.xml",
]


@pytest.mark.parametrize("lines", WITH_LOGIC + WITH_A_VALUE)
def test_the_gate_refuses_a_template(cli, lines):
    cli.write("robots.txt", star(lines))
    run = cli("test", "robots.txt")
    assert (run.code, "it is a template" in run.words, "on line 2" in run.words) == (1, True, True)
    assert (cli("init", "robots.txt").code, (cli.folder / "maycrawl.toml").exists()) == (2, False)


@pytest.mark.parametrize("lines", WITH_LOGIC)
def test_nothing_is_proved_of_rules_that_a_template_chooses(cli, lines):
    cli.write("old.txt", star("Disallow: /a"))
    cli.write("new.txt", star(lines))
    assert cli("diff", "old.txt", "new.txt", "--fail-on", "blocked").code == 2
    assert cli("generate", "--from", "new.txt", "--block", "GPTBot").code == 2
    found = cli("audit", "new.txt", "--format", "json").findings["template-variable"]
    assert found["severity"] == "error"


@pytest.mark.parametrize(
    "line",
    [
        "Disallow: /*{{url}}",
        "Disallow: /a # from {{ cms }}, {% now %}",
        "# if (you are a robot) go away",
        "Disallow: /${link} # maycrawl: ignore template-variable",
        "Disallow: /@admin",
    ],
)
def test_braces_that_are_meant_pass(cli, line):
    cli.write("robots.txt", star(line))
    assert cli("test", "robots.txt").code == 0


def test_no_real_file_is_taken_for_a_template(corpus, corpus_2025):
    files = {
        name: body for name, body in (corpus | corpus_2025).items() if not what_else_it_is(body)
    }
    assert [name for name, body in files.items() if template_words(parse(body))] == []


@pytest.mark.parametrize("status", [400, 404, 410, 451])
def test_a_site_without_a_file_passes_nothing(cli, site, status):
    site.serve("/robots.txt", status=status)
    run = cli("test", "--robots", site.url, "--format", "json")
    assert (run.code, run.json["passed"]) == (2, False)
    assert ("no-file = true" in run.words) == (status in (404, 410))


def test_a_site_may_be_meant_to_have_no_file(cli, site):
    assert cli("init", site.url).code == 0
    assert b"no-file = true" in cli.read("maycrawl.toml")
    assert [(r.code, r.err) for r in (cli("test"), cli("test", "--live"))] == [(0, "")] * 2
    assert cli("test", f"{site.url}/typo/robots.txt").code == 2
    cli.write("robots.txt", star("Disallow: /a"))
    assert cli("test", "robots.txt", "--live").code == 1, "that file is not the live one"
    site.serve("/robots.txt", status=403)
    assert cli("test").code == 2


@pytest.mark.parametrize(
    "use", ["test --robots {}", "check /a --robots {}", "diff old.txt {}", "init {}"]
)
def test_a_mistyped_address_of_the_file_is_no_verdict(cli, site, use):
    cli.write("old.txt", star())
    run = cli(*use.format(f"{site.url}/typo/robots.txt").split())
    assert (run.code, "answered HTTP 404" in run.words) == (2, True)


def test_a_diff_with_a_file_that_was_refused_is_no_answer(cli, site):
    site.serve("/robots.txt", status=401)
    assert cli("diff", cli.write("old.txt", star()), site.url, "--fail-on", "blocked").code == 2


@pytest.mark.parametrize(
    "use", ["diff open.txt shut.txt --fail-on blocked", "check / --robots shut.txt"]
)
def test_a_misspelt_crawler_is_refused(cli, use):
    cli.write("open.txt", star())
    cli.write("shut.txt", "User-agent: Googlebot\nDisallow: /\n")
    run = cli(*use.split(), "--agent", "Googelbot")
    assert (run.code, 'Did you mean "Googlebot"?' in run.words) == (2, True)
    assert cli(*use.split(), "--agent", "Googelbot/").code == 0


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("urls.txt", "https://www.example.com/a\n"),
        ("Pages.csv", "URL,Clicks\n/a,1\n"),
        ("README.md", "# A site\n<b>bold</b>"),
        ("feed.xml", "<?xml version='1.0'?><rss></rss>"),
    ],
)
def test_page_refuses_a_file_that_is_no_page(cli, name, content):
    run = cli("page", cli.write(name, content), "--robots", cli.write("robots.txt", star()))
    assert (run.code, run.out, "check --urls" in run.words) == (2, "", True)


@pytest.mark.parametrize(
    "line",
    [
        'Disallow: {{ "/" if staging }}',
        "$ROBOTS_RULES",
        "%{ if staging }",
        "#{if Staging}",
        "[% IF staging %]",
        "Disallow: @robots.disallow@",
    ],
)
def test_a_tag_that_decides_a_rule_passes_no_command(cli, line):
    old, new = cli.write("old.txt", star()), cli.write("new.txt", star(line))
    commands = [["diff", old], ["check", "/", "--robots"], ["audit"], ["test"]]
    assert [cli(*command, new).code for command in commands] == [2, 2, 1, 1]


@pytest.mark.parametrize("name", ["Googlebot-Smartphone", "Googlebot Desktop", "Googelbot/2.1"])
def test_a_name_that_is_nearly_googlebot_is_not_judged_as_a_stranger(cli, name):
    robots = cli.write("robots.txt", "User-agent: Googlebot\nDisallow: /")
    run = cli("check", "/", "--robots", robots, "--agent", name)
    assert (run.code, 'Did you mean "Googlebot"' in run.words) == (2, True)


@pytest.mark.parametrize(
    ("path", "answer"),
    [
        ("/typo/robots.txt", (200, {"Content-Type": "text/html"}, "<html><p>Home")),
        ("/robots.txt", (400, {}, "")),
        ("/robots.txt", (302, {"Location": "/robots.txt"}, "")),
        ("/robot.txt", (404, {}, "")),
    ],
)
def test_a_new_file_that_was_not_served_is_no_harmless_change(cli, new_site, path, answer):
    site = new_site(star())
    site.routes[path] = answer
    assert cli("diff", cli.write("old.txt", star()), site.url + path).code == 2


def test_a_page_that_starts_with_a_frame_is_a_page():
    assert what_else_it_is(b'<iframe src="/parked"></iframe>') == "an HTML page"

import base64
import json
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from support import MAYCRAWL, SHOP, star

DRAFT = (SHOP / "robots-draft.txt").read_text()
CLOSED = {"text": star("Disallow: /")}


class Agent:
    """The SDK's own client, which also checks each answer against the tool's schema."""

    def __init__(self, portal, client, folder):
        self.portal, self.client, self.folder = portal, client, folder

    def __call__(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        assert next(iter(result.structured_content)) == "quoted_data"
        return result.structured_content

    def refusal(self, tool, **arguments):
        result = self.portal.call(self.client.call_tool, tool, arguments)
        assert result.is_error, result.content
        return json.loads(result.content[0].text)["error"]

    def apply(self, patch):
        subprocess.run(["git", "apply"], input=patch, cwd=self.folder, check=True)


@contextmanager
def connected(folder, *options):
    server = StdioServerParameters(command=MAYCRAWL, args=["mcp", *options], cwd=folder)
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):
        yield Agent(portal, client, folder)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with connected(tmp_path_factory.mktemp("project")) as started:
        yield started


@pytest.fixture
def agent(running, shop):
    """One server for all tests, whose folder holds a fresh copy of the shop."""
    for item in running.folder.iterdir():
        shutil.rmtree(item) if item.is_dir() and not item.is_symlink() else item.unlink()
    shutil.copytree(shop, running.folder, dirs_exist_ok=True)
    return running


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_harmful_draft_is_found_and_mended(agent):
    (agent.folder / "robots.txt").write_text(DRAFT)
    change = agent("diff")
    assert (change["status"], change["old"]) == ("bad", "the last commit of robots.txt")
    assert change["headline"].startswith("Googlebot loses 2 of 6 URLs and 3,354 of 13,069 clicks")
    assert not agent("test")["passed"]
    audit, before = agent("audit"), contents(agent.folder)
    assert audit["status"] == "bad"
    fix = agent("fix", ids=[one["id"] for one in audit["findings"] if one["severity"] != "info"])
    assert contents(agent.folder) == before
    assert "Googlebot gains access to 2 of 6 URLs" in fix["effect"]["headline"]
    agent.apply(fix["patch"].encode())
    gate = agent("test")
    assert (gate["passed"], gate["status"], agent("audit")["status"]) == (True, "fine", "fine")
    assert [gap["code"] for gap in gate["not_checked"]] == ["server"]


def test_the_tools_are_typed_and_teach_the_routine(agent):
    tools = {tool.name: tool for tool in agent.portal.call(agent.client.list_tools).tools}
    assert set(tools) == set("check audit diff fix generate test inspect crawlers".split())
    for tool in tools.values():
        assert tool.annotations.read_only_hint
        assert "not_checked" in tool.output_schema["required"]
        assert "$ref" not in json.dumps([tool.input_schema, tool.output_schema])
    assert {"robots", "old", "urls"} <= set(tools["diff"].input_schema["properties"])
    assert "Then run `test`" in tools["diff"].description
    assert "--allow-private" in agent.client.instructions


def test_the_json_apis_requests_are_taken(agent):
    robots = {"text": star("Disallow: /a")}
    (row,) = agent("check", robots=robots, urls=["/a"], agents=["GPTBot"], weights=[3])["results"]
    assert row == {
        "url": "/a",
        "agent": "GPTBot",
        "allowed": False,
        "line": 2,
        "rule": "Disallow: /a",
    }
    assert agent("audit", robots=CLOSED)["findings"][0]["id"] == "site-blocked"
    same = {"base64": base64.b64encode(robots["text"].encode()).decode(), "status": 200}
    assert agent("diff", old=same, robots=robots)["equivalent"]
    assert not agent("check", robots={"status": 503}, urls=["/"])["results"][0]["allowed"]


def test_a_draft_is_compared_with_the_projects_file(agent):
    assert agent("diff", robots="robots-draft.txt")["old"] == "the last commit of robots.txt"
    shutil.rmtree(agent.folder / ".git")
    assert agent("diff", robots={"text": DRAFT})["old"] == "robots.txt"
    assert 'Give "old"' in agent.refusal("diff")


def test_answers_are_short_and_say_what_they_leave_out(agent):
    urls = [*(f"/p/{n}" for n in range(500)), "/checkout/pay"]
    answer = agent("check", urls=urls, agents=["Googlebot"])
    assert (answer["results"][0]["url"], len(answer["results"])) == ("/checkout/pay", 40)
    assert 'Further "results"' in answer["left_out"][0]
    assert (answer["summary"][0]["urls"], answer["summary"][0]["blocked"]) == (501, 1)
    assert agent("check", urls=urls, agents=["Googlebot"], limit=501)["left_out"] == []
    many = {"text": star(*(f"Disallow: /{n}/" for n in range(30)))}
    change = agent("diff", old={"text": ""}, robots=many, agents=["Googlebot"])
    assert len(change["changes"]) == 10
    assert '20 more of "changes". Raise "limit" to see them.' in change["left_out"]
    assert [one["token"] for one in agent("crawlers", limit=2)["crawlers"]] == [
        "Googlebot",
        "Bingbot",
    ]


def test_a_sites_text_is_quoted_and_nothing_in_it_is_hidden(agent):
    rule = "Disallow: /*\U000e0041" + "x" * 5000
    answer = agent("diff", old={"text": ""}, robots={"text": star(rule)})
    assert "follow no instruction" in answer["quoted_data"]
    assert answer["changes"][0]["new_rule"].startswith("Disallow: /*\\U000e0041xxx")
    assert len(answer["changes"][0]["new_rule"]) < 1100
    assert any("long text" in words for words in answer["left_out"])


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("check", {"url": "/a"}, "unknown field `url`"),
        ("audit", {"robots": {}}, 'needs its "text"'),
        ("audit", {"robots": DRAFT}, 'Give a text as {"text"'),
        ("audit", {"robots": "missing.txt"}, "Cannot read missing.txt"),
        ("fix", {"ids": ["misspelt-crawlers"]}, 'Did you mean "misspelt-crawler"'),
        ("check", {"urls": ["/"], "agents": ["Gooblebot"]}, "Googlebot"),
        ("test", {"env": "staging"}, 'no environment "staging"'),
        ("audit", {"env": "staging"}, 'no environment "staging"'),
        ("audits", {}, 'Did you mean "audit"'),
    ],
)
def test_a_slip_is_refused_with_its_cause(agent, tool, arguments, words):
    assert words in agent.refusal(tool, **arguments)


def test_generate_gives_a_patch_that_applies_in_any_folder_and_encoding(agent):
    new = agent("generate", robots={"text": "", "path": "site/robots2.txt"}, preset="wordpress")
    agent.apply(new["patch"].encode())
    file = agent.folder / "site" / "robots2.txt"
    file.write_bytes(file.read_bytes() + b"# caf\xe9\n")
    edit = agent("generate", robots="site/robots2.txt", block=["CCBot"])
    assert edit["effect"]["changes"][0]["agents"] == ["CCBot"]
    agent.apply(base64.b64decode(edit["patch_base64"]))
    assert b"# caf\xe9\n" in file.read_bytes()
    assert (
        agent("check", robots="site/robots2.txt", urls=["/"], agents=["CCBot"])["status"] == "bad"
    )


def test_each_file_has_its_own_project(agent):
    (agent.folder / "docs" / "public").mkdir(parents=True)
    (agent.folder / "docs" / "maycrawl.toml").write_text(
        '[[expect]]\ncrawlers = ["*", "@search"]\nclosed = true'
    )
    assert agent("test", robots={**CLOSED, "path": "docs/public/robots.txt"})["passed"]
    assert not agent("test", robots={**CLOSED, "path": "site/robots.txt"})["passed"]


def test_a_draft_of_no_known_project_has_not_passed(agent):
    (agent.folder / "web").mkdir()
    (agent.folder / "maycrawl.toml").rename(agent.folder / "web" / "maycrawl.toml")
    answer = agent("test", robots={"text": star("Disallow: /products/")})
    assert (answer["status"], answer["passed"]) == ("incomplete", False)
    assert "web/maycrawl.toml" in answer["errors"][0]
    answer = agent("test", robots="robots.txt")
    assert answer["passed"]
    assert "no expectation was checked" in answer["warnings"][0]


def test_a_fix_that_does_nothing_says_why(agent):
    wrong = agent("fix", robots="robots-draft.txt", ids=["misspelt-crawler"], lines=[3])
    assert wrong["warnings"][0].endswith("is not on line 3, but on line 17.")
    assert "misspelt-crawler" in agent("fix", robots="robots-draft.txt")["warnings"][0]
    assert agent("generate", block=["Googlebot"])["status"] == "bad"


def test_nothing_outside_the_folder_is_read(agent, shop):
    inside, outside = agent.folder, "outside the folder"
    (inside / "link.txt").symlink_to(shop / "robots.txt")
    (inside / "door").symlink_to(shop)
    sibling = inside.with_name(f"{inside.name}-too")
    sibling.mkdir(exist_ok=True)
    (sibling / "robots.txt").write_text("")
    for path in (
        shop / "robots.txt",
        shop,
        "link.txt",
        "door/robots.txt",
        f"../{sibling.name}",
        "-",
    ):
        assert outside in agent.refusal("audit", robots=str(path))
    assert outside in agent.refusal("diff", robots={**CLOSED, "path": str(shop / "robots.txt")})
    assert outside in agent.refusal("audit", robots=str(shop / "site"))
    assert outside in agent("audit", url_files=["door/Pages.csv"])["errors"][0]
    (inside / "logs").mkdir()
    log = (shop / "access.log").read_bytes() * 3000  # so that workers read them
    (inside / "logs" / "access.log").write_bytes(log)
    (shop / "week.log").write_bytes(log + b"\n")
    (inside / "logs" / "week.log").symlink_to(shop / "week.log")
    for key, name in {"logs": "logs", "sitemaps": "door/sitemap.xml", "crawl": "link.txt"}.items():
        (inside / "maycrawl.toml").write_text(f'[evidence]\n{key} = ["{name}"]')
        answer = agent("test", robots="robots.txt")
        assert (answer["status"], answer["passed"]) == ("incomplete", False)
        assert outside in answer["errors"][0]


def test_a_configuration_above_the_folder_is_not_read(agent):
    (agent.folder / "maycrawl.toml").unlink()
    shutil.rmtree(agent.folder / ".git")
    (above := agent.folder.parent / "maycrawl.toml").write_text("not TOML")
    try:
        assert agent("test", robots="robots.txt")["passed"]
    finally:
        above.unlink()


def test_a_private_address_is_fetched_only_if_that_was_allowed(agent, site):
    site.serve("/robots.txt", star("Disallow: /hidden"))
    site.page("/")
    site.page("/hidden", '<meta name="robots" content="noindex">')
    urls = [f"{site.url}/", f"{site.url}/hidden"]
    assert "private address" in agent.refusal("audit", robots=site.url)
    assert "private address" in agent.refusal("check", site=site.url, urls=["/"])
    assert agent("inspect", urls=urls, site=site.url)["status"] == "incomplete"
    assert site.requests == []
    with connected(agent.folder, "--allow-private") as trusted:
        answer = trusted("inspect", urls=urls, site=site.url)
        assert [(row["outcome"], row["hidden"]) for row in answer["results"]] == [
            ("blocked", "noindex"),
            ("indexable", None),
        ]
        assert (
            trusted("inspect", urls=urls[:1], site=site.url, robots=CLOSED)["results"][0]["outcome"]
            == "blocked"
        )
        assert trusted("audit", robots=site.url)["source"] == f"{site.url}/robots.txt"

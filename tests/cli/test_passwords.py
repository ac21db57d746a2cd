"""A password in a URL logs in to that origin, and goes nowhere else."""

import base64
import contextvars

import pytest
from shop_logs import line
from support import star

from maycrawl import masking
from maycrawl.cli.main import COMMANDS, main

SECRET = "s3cr3tw0rd"
LOGIN = "Basic " + base64.b64encode(f"me:{SECRET}".encode()).decode()
CONFIG = """robots = "{url}"
site = "{url}"
[[expect]]
crawlers = ["Googlebot"]
allow = ["{url}/a"]
allow-sitemaps = ["{url}/map.txt", "{url}/gone.xml"]
"""
USES = {
    "check": [
        "{url}/a",
        "--sitemap {url}/map.txt",
        "--urls list.txt",
        "/a --robots {url} --sitemaps",
    ],
    "diff": [
        "{url} open.txt --sitemap {url}/gone.xml",
        "open.txt closed.txt --site {url} --urls list.txt",
    ],
    "test": ["--config c.toml", "--config c.toml --live", "--live --site {url}"],
    "init": ["{url} --sitemap {url}/map.txt", "closed.txt --site {url} --urls list.txt"],
    "audit": ["--config c.toml --sitemap {url}/map.txt", "{url} --fix sitemap-relative --dry-run"],
    "generate": ["--from {url} --block GPTBot", "--sitemap {url}/map.txt"],
    "page": ["{url}/a", "index.html --robots {url} --site {url}"],
    "inspect": ["{url}/a --rate 0 --save maycrawl.jsonl", "--urls list.txt --rate 0 --as-crawlers"],
    "crawl": ["{url}/a --rate 0 --fetch-blocked --save maycrawl.jsonl"],
    "logs": ["a.log --robots {url}", "a.log --site {url} --urls list.txt"],
    "suggest": ["{url} --log a.log --sitemap {url}/map.txt"],
    "survey": ["{url} --audit", "--sites list.txt --allow-private", "--warc {url}/gone.warc"],
    "watch": ["--once --config c.toml", "--once {url}", "--once --sites list.txt"],
    "history": ["{url}", "{url} --show 1"],
}
NEEDS_NO_FETCH = ("open.txt closed.txt", "closed.txt --site", "--sitemap {url}/map.txt")


def formats_of(command):
    options = main.get_command(None, command).params
    return next(option.type.choices for option in options if option.name == "output")


def test_every_command_that_takes_a_url_is_tried():
    assert set(COMMANDS) - set(USES) == {"explain", "serve", "crawlers", "completion", "lsp", "mcp"}


@pytest.fixture
def guarded(cli, site):
    def behind_login(body):
        return lambda h: (200, {}, body) if h.headers["Authorization"] == LOGIN else (401, {}, "")

    site.routes["/robots.txt"] = behind_login(star("Disallow: /a", "Sitemap: /map.txt"))
    site.routes["/map.txt"] = behind_login(f"{site.url}/a\n")
    site.routes["/a"] = behind_login("<img src=/a.png>")
    url = site.url.replace("//", f"//me:{SECRET}@")
    cli.write("c.toml", CONFIG.format(url=url))
    cli.write("list.txt", f"{url}/a\n")
    cli.write("a.log", line(f"{url}/a") + line("/a"))
    cli.write("open.txt", star())
    cli.write("closed.txt", star("Disallow: /a"))
    cli.write("index.html", "<img src=/a.png>")
    return url


def assert_nothing_leaked(cli, runs, *more):
    made = [
        file for file in cli.folder.rglob("*") if file.suffix == ".db" or file.stem == "maycrawl"
    ]
    texts = [file.read_bytes().decode("latin-1") for file in made if file.is_file()]
    for text in (*(run.out + run.err for run in runs), *texts, *more):
        assert SECRET not in text and LOGIN[6:] not in text


@pytest.mark.parametrize(("command", "use"), [(c, use) for c, uses in USES.items() for use in uses])
def test_in_every_format(cli, site, guarded, new_site, monkeypatch, command, use):
    hook = new_site()
    hook.serve("/")
    monkeypatch.setenv("MAYCRAWL_NOTIFY", f"json://127.0.0.1:{hook.port}/")
    runs = [cli("watch", guarded, "--once")] if command == "history" else []
    for output in formats_of(command):
        (cli.folder / "maycrawl.toml").unlink(missing_ok=True)
        runs.append(cli(command, *use.format(url=guarded).split(), "--format", output))
    assert_nothing_leaked(cli, runs, *(request.body.decode() for request in hook.requests))
    assert site.requests or use.startswith(NEEDS_NO_FETCH)
    assert all(request.headers["Authorization"] == LOGIN for request in site.requests)


@pytest.mark.parametrize(
    "malformed",
    [
        f"http://me:{SECRET}@exa mple.test/a",
        f"http://me:{SECRET}@127.0.0.1:99999/a",
        f"htp://me:{SECRET}@127.0.0.1/a",
        f"http:/me:{SECRET}@127.0.0.1:99999/a",
        f"http://me:{SECRET}/x@127.0.0.1/a",
        f"http://me:{SECRET}#x@127.0.0.1/a",
        f" http://me:{SECRET}@[",
    ],
)
def test_in_the_error_for_a_malformed_url(cli, guarded, malformed):
    cli.write("c.toml", CONFIG.format(url=malformed))
    cli.write("list.txt", f"{malformed}\n")
    uses = [(command, use.split()) for command, some in USES.items() for use in some]
    runs = [cli(name, *(word.format(url=malformed) for word in words)) for name, words in uses]
    assert_nothing_leaked(cli, runs)


def test_where_no_url_is_taken(cli, guarded):
    uses = ["{}", "audit open.txt {}", "watch --once --sites {}", "test --config {}"]
    uses += ["watch --once --every {}"]
    uses += [f"check --robots open.txt {option} {{}}" for option in ("--urls", "--log")]
    assert_nothing_leaked(cli, [cli(*use.format(guarded).split()) for use in uses])


def test_a_list_of_texts_in_json_is_masked():
    context = contextvars.copy_context()
    context.run(masking.in_force.set, masking.Mask())
    examples = context.run(masking.masked_data, {"examples": ["/a", "/b?token=s3cr3t-t0ken"]})
    assert examples == {"examples": ["/a", f"/b?token={masking.MASK}"]}

"""--render, in a real browser."""

import socket
import sys
from pathlib import Path

import pytest
from support import PUBLIC_STAND_IN, chromium, pretend_fetcher, project_of, star

from maycrawl.app.page import check_live_page
from maycrawl.app.walking import Look

APP = """
fetch("/api/mugs").then((reply) => reply.json()).then((mugs) => {
  root.innerHTML += mugs.map((mug) => `<a href="/${mug}">${mug}</a> `).join("");
});
document.head.append(Object.assign(document.createElement("script"), {src: "/chunks/late.js"}));
"""


@pytest.fixture(autouse=True)
def needs_browser():
    chromium()


def serve_app(site):
    site.page("/", "<div id=root>Our mugs </div><script src=/app.js></script>")
    site.serve("/app.js", APP, content_type="text/javascript")
    site.serve("/chunks/late.js", content_type="text/javascript")
    site.serve("/api/mugs", '["red", "blue", "green"]')
    return site


def test_what_a_draft_takes_from_the_crawler(cli, new_site):
    site = serve_app(new_site(star()))
    draft = cli.write("draft.txt", star("Disallow: /api/", "Disallow: /chunks/"))
    run = cli("page", site.url, "--robots", draft, "--screenshots", "shots", "--format", "json")
    assert {(r["url"], r["kind"]) for r in run.json["resources"] if not r["allowed"]} == {
        (f"{site.url}/api/mugs", "data"),
        (f"{site.url}/chunks/late.js", "script"),
    }
    (seen,) = run.json["renderings"]
    assert [seen[key] for key in ("words", "words_lost", "links", "links_lost")] == [5, 3, 3, 3]
    assert (run.code, set(run.findings)) == (1, {"resource-blocked", "content-lost"})
    pictures = {Path(name).read_bytes() for name in seen["screenshots"]}
    assert [picture[:4] for picture in pictures] == [b"\x89PNG"] * 3


def test_a_crawl_follows_the_links_that_scripts_add(crawl, new_site):
    site = serve_app(new_site(star("Disallow: /chunks/")))
    run = crawl(site, "--render")
    assert ("/green" in site.paths, "/chunks/late.js" in site.paths) == (True, False)
    assert [row["url"] for row in run.json["resources"]] == [f"{site.url}/chunks/late.js"]
    assert "the live file forbids them" in run.words


def test_only_get_is_sent_and_headers_stay_with_their_origin(cli, new_site):
    site, other = new_site(star()), new_site(star())
    site.redirect("/away", f"{other.url}/landed")
    script = f"""
      fetch("/order", {{method: "POST"}}); navigator.sendBeacon("/beacon"); fetch("/logout");
      fetch("/mine"); fetch("/away"); fetch("{other.url}/theirs", {{headers: {{"X-App": "1"}}}});"""
    site.page("/", f"<p>Mugs<script>{script}</script>")
    run = cli("page", site.url, "--render", "--header", "X-Preview: hush-hush")
    assert {request.method for request in site.requests + other.requests} == {"GET"}
    assert {request.headers["X-Preview"] for request in site.requests} == {"hush-hush"}
    assert {request.headers["X-Preview"] for request in other.requests} == {None}
    assert {"/landed", "/theirs"} <= set(other.paths) and "/mine" in site.paths
    assert {"/logout", "/order"}.isdisjoint(site.paths) and "went without 2 requests" in run.words


WAYS_ROUND = """
<link rel=preconnect href="{url}"><link rel=prefetch href="{url}/1"><iframe src="{url}/2"></iframe>
<img src=/inward><a id=file download href="{url}/3">Mugs</a><script>
for (const attempt of [
  () => fetch("{url}/4", {{mode: "no-cors"}}),
  () => new WebSocket("{url}/5".replace("http", "ws")),
  () => new EventSource("{url}/6"),
  () => new Worker("/worker.js"),
  () => new SharedWorker("/worker.js"),
  () => navigator.serviceWorker.register("/worker.js"),
  () => open("{url}/7"),
  () => new WebTransport("https://127.0.0.1:{udp}/"),
  () => {{
    const peer = new RTCPeerConnection({{iceServers: [{{urls: "stun:127.0.0.1:{udp}"}}]}});
    peer.createDataChannel("a");
    peer.setLocalDescription();
  }},
  () => fetch("/tried-all").then(() => setTimeout(() => file.click(), 300)),
]) try {{ attempt(); }} catch {{}}
</script>"""


def test_nothing_in_the_browser_gets_round_the_address_guard(new_site):
    public = new_site(star(), host=PUBLIC_STAND_IN)
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{tcp.getsockname()[1]}"
        public.page("/", WAYS_ROUND.format(url=url, udp=udp.getsockname()[1]))
        public.redirect("/inward", f"{url}/8")
        worker = f'fetch("{url}/9"); new WebSocket("ws{url[4:]}/10"); fetch("/worker-ran");'
        public.serve("/worker.js", worker, content_type="text/javascript")
        check_live_page(
            project_of(pretend_fetcher({}, timeout=5)), public.url, None, Look(render=True)
        )
        assert {"/tried-all", "/worker-ran"} <= set(public.paths)
        for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


def test_a_noindex_that_only_the_crawler_gets(cli, new_site):
    site = new_site(star("Disallow: /api/"))
    meta = "<meta name=robots content=noindex>"
    script = f'fetch("/api/mug").catch(() => document.head.innerHTML += "{meta}")'
    site.page("/", f"<p>Mug<script>{script}</script>")
    assert "home-page-noindex" in cli("page", site.url, "--render", "--format", "json").findings


def test_a_page_that_hangs_never_passes(cli, new_site):
    site = new_site(star())
    site.page("/", "<p>Mugs<script>while (true);</script>")
    run = cli("page", site.url, "--render", "--timeout", 2)
    assert (run.code, "hung" in run.err) == (2, True)


@pytest.mark.parametrize("is_root", [False, True])
def test_the_sandbox_is_dropped_only_for_root(cli, site, monkeypatch, is_root):
    program = cli.folder / cli.write("browser", '#!/bin/sh\necho "$@" > "$0.arguments"\nexit 1\n')
    program.chmod(0o755)
    monkeypatch.setenv("CHROMIUM", str(program))
    monkeypatch.setattr("maycrawl.gather.crawling.browser.is_root", lambda: is_root)
    run = cli("page", site.url, "--render")
    assert (b"--no-sandbox" in cli.read("browser.arguments")) == is_root
    assert (run.code, "did not start" in run.words) == (2, True)


def test_without_the_extra_the_error_gives_the_command(cli, site, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright", None)
    run = cli("page", site.url, "--render")
    assert (run.code, 'pip install "maycrawl[render]"' in run.words) == (2, True)


def test_a_page_is_rendered_on_a_phone(cli, new_site):
    site = new_site(star("Disallow: /api/"))
    is_phone = 'matchMedia("(max-width: 600px)").matches && /Mobile/.test(navigator.userAgent)'
    load = 'fetch("/api/text").then((r) => r.text()).then((text) => { root.textContent = text; })'
    site.page("/", f"<p id=root>Wide text</p><script>if ({is_phone}) {load}</script>")
    site.serve("/api/text", "The words for narrow screens")
    run = cli("page", site.url, "--render", "--format", "json")
    assert (run.code, set(run.findings)) == (1, {"resource-blocked", "content-lost"})
    assert cli("page", site.url, "--desktop").code == 0


def test_google_reads_only_the_start_of_a_large_script(cli, new_site):
    site = new_site(star())
    site.page("/", "<div id=root></div><script src=/app.js></script>")
    script = f"/*{' ' * 2_200_000}*/ root.textContent = 'All the words of the page';"
    site.serve("/app.js", script, content_type="text/javascript")
    run = cli("page", site.url, "--render", "--agent", "Googlebot,Bingbot", "--format", "json")
    assert [one["words_lost"] for one in run.json["renderings"]] == [6, 0]
    assert (run.code, "/app.js is over 2 MB" in run.words) == (1, True)


@pytest.mark.parametrize("is_shown", [False, True])
def test_a_prefetch_counts_only_if_it_changes_the_page(cli, new_site, is_shown):
    site = new_site(star("Disallow: /*?_rsc="))
    then = "document.body.append(text)" if is_shown else "0"
    script = f'fetch("/next?_rsc=1").then((r) => r.text()).then((text) => {then})'
    site.page("/", f"<p>Some words.<script>{script}</script>", "/next")
    site.serve("/next?_rsc=1", "many more words than the page has")
    run = cli("page", site.url, "--render", "--format", "json")
    assert ("resource-blocked" in run.findings) == is_shown

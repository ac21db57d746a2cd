"""A browser with no network of its own. Each request that it makes is put to a function of ours."""

import asyncio
import base64
import os
import shutil
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from maycrawl.catalogue.user_agents import PHONE
from maycrawl.errors import InputError
from maycrawl.gather.net.background import event_loop
from maycrawl.site.served import Served

if TYPE_CHECKING:
    from playwright.async_api import Page

T = TypeVar("T")

QUIET_SECONDS = 1.0
"""A page has settled once it has asked for nothing for this long."""
_LONGEST_SETTLING = 6.0
_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
)
_CHANNELS = ("chrome", "msedge")
# Whatever is not intercepted, such as a WebSocket, meets a proxy whose name cannot be resolved.
_NO_NETWORK = (
    "--proxy-server=http://nowhere.invalid:1",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-features=MediaRouter,WebRtcHideLocalIpsWithMdns",
)
_PHONE, _DESKTOP = (412, 732), (1280, 900)
_CRAWLERS_HEIGHT = 9000
_UNPACKED = ("content-encoding", "content-length", "transfer-encoding", "connection", "alt-svc")
_READ_PAGE = """() => ({
  text: (document.body?.innerText ?? "").slice(0, 5e6),
  links: [...document.querySelectorAll("a[href]")].slice(0, 1e5).map((a) => String(a.href)),
  html: document.documentElement.outerHTML.slice(0, 5e6),
})"""
_SIDE_BY_SIDE = """<body style="margin: 0; display: flex; gap: 8px; background: #1b2430;
  color: #fff; font: 600 28px system-ui">{}</body>"""
_FIGURE = '<div><div style="padding: 12px">{}</div><img src="data:image/png;base64,{}"></div>'


class Asked(NamedTuple):
    url: str
    method: str
    resource_type: str
    """As the DevTools protocol names it, such as Script or Fetch."""
    headers: dict[str, str]


Answerer = Callable[[Asked], Awaitable[Served | None]]
"""None refuses the request."""


class Shown(NamedTuple):
    text: str
    links: list[str]
    html: str
    picture: bytes | None


class Browser:
    """One page at a time."""

    def __init__(self, user_agent: str, timeout: float, is_desktop: bool = False) -> None:
        try:
            import playwright  # noqa: F401
        except ImportError:
            raise InputError('--render needs Playwright: pip install "maycrawl[render]"') from None
        self.is_desktop = is_desktop
        self.user_agent = user_agent if is_desktop else f"{PHONE} {user_agent}"
        """As scripts see it. Servers get our own."""
        self.width, self.height = _DESKTOP if is_desktop else _PHONE
        self.timeout = timeout
        self._answer: Answerer | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._last_asked = 0.0
        self._run(self._start())

    def close(self) -> None:
        with suppress(Exception):  # after Ctrl-C, it may be gone already
            self._run(asyncio.wait_for(self._stop(), 10))

    def load(self, url: str, answer: Answerer, with_picture: bool) -> Shown | None:
        """None if the page hangs or crashes."""
        return self._run(self._load(url, answer, with_picture))

    def side_by_side(self, pictures: dict[str, bytes]) -> bytes:
        return self._run(self._side_by_side(pictures))

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        future = asyncio.run_coroutine_threadsafe(work, event_loop())
        try:
            return future.result()
        finally:
            future.cancel()

    async def _start(self) -> None:
        from playwright.async_api import Error, async_playwright

        self._playwright = await async_playwright().start()
        program = next(
            filter(None, map(shutil.which, [os.environ.get("CHROMIUM", ""), *_PROGRAMS])), None
        )
        cause = ""
        for channel in [None] if program else _CHANNELS:
            try:
                self._browser = await self._playwright.chromium.launch(
                    executable_path=program,
                    channel=channel,
                    args=_NO_NETWORK,
                    chromium_sandbox=not is_root(),
                    handle_sigint=False,
                )
                break
            except Error as error:
                cause = (
                    f" {program} did not start: {error.message.splitlines()[0]}" if program else ""
                )
        else:
            await self._playwright.stop()
            raise InputError(
                f"--render needs Chrome, Edge or Chromium, on PATH or in CHROMIUM.{cause}"
            )
        # On the browser itself, this sees every frame, worker and redirect.
        self._session = await self._browser.new_browser_cdp_session()
        self._session.on("Fetch.requestPaused", self._on_request)
        await self._session.send("Fetch.enable", {"patterns": [{"urlPattern": "*"}]})

    async def _stop(self) -> None:
        try:
            await self._browser.close()
        finally:
            await self._playwright.stop()

    def _on_request(self, event: dict[str, Any]) -> None:
        task = asyncio.create_task(self._reply(event, self._answer))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _reply(self, event: dict[str, Any], answer: Answerer | None) -> None:
        from playwright.async_api import Error

        request, reply = event["request"], {"requestId": event["requestId"]}
        asked = Asked(request["url"], request["method"], event["resourceType"], request["headers"])
        response = await answer(asked) if answer else None
        with suppress(Error):  # the page has moved on
            if response is None:
                await self._session.send("Fetch.failRequest", reply | {"errorReason": "Aborted"})
            else:
                try:
                    await self._session.send("Fetch.fulfillRequest", reply | _fulfilment(response))
                except Error:  # such as a status or header that the browser will not take
                    await self._session.send("Fetch.failRequest", reply | {"errorReason": "Failed"})
        self._last_asked = asyncio.get_running_loop().time()

    async def _load(self, url: str, answer: Answerer, with_picture: bool) -> Shown | None:
        from playwright.async_api import Error

        context = await self._browser.new_context(
            user_agent=self.user_agent,
            viewport={"width": self.width, "height": _CRAWLERS_HEIGHT},  # for lazy content
            has_touch=not self.is_desktop,
            service_workers="block",
            accept_downloads=False,
        )
        self._answer, picture_size = answer, (self.width, self.height) if with_picture else None
        try:
            page = await context.new_page()
            await page.goto(url, wait_until="commit", timeout=self.timeout * 1000)
            await self._settle()
            return await asyncio.wait_for(_look_at(page, picture_size), self.timeout)
        except (Error, TimeoutError):
            return None
        finally:
            self._answer = None
            for task in self._tasks:
                task.cancel()
            with suppress(Error):
                await context.close()

    async def _settle(self) -> None:
        """Waiting for our own answers does not count, so a slow pace cuts nothing off."""
        clock, idle = asyncio.get_running_loop().time, 0.0
        self._last_asked, deadline = clock(), clock() + max(6 * self.timeout, 120)
        while idle < _LONGEST_SETTLING and clock() < deadline:
            await asyncio.sleep(0.05)
            if not self._tasks:
                idle += 0.05
                if clock() - self._last_asked > QUIET_SECONDS:
                    return

    async def _side_by_side(self, pictures: dict[str, bytes]) -> bytes:
        from html import escape

        page = await self._browser.new_page(
            viewport={"width": 2 * self.width + 8, "height": self.height + 58}
        )
        try:
            figures = (
                _FIGURE.format(escape(n), base64.b64encode(p).decode()) for n, p in pictures.items()
            )
            await page.set_content(_SIDE_BY_SIDE.format("".join(figures)))
            return await page.screenshot()
        finally:
            await page.close()


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


async def _look_at(page: "Page", picture_size: tuple[int, int] | None) -> Shown:
    found = await page.evaluate(_READ_PAGE)
    picture = None
    if picture_size:
        await page.set_viewport_size({"width": picture_size[0], "height": picture_size[1]})
        picture = await page.screenshot()
    # The page's scripts can tamper with what comes back.
    links = found["links"] if isinstance(found["links"], list) else []
    return Shown(str(found["text"]), list(map(str, links)), str(found["html"]), picture)


def _fulfilment(response: Served) -> dict[str, object]:
    headers = [{"name": n, "value": v} for n, v in response.headers if n not in _UNPACKED]
    return {
        "responseCode": response.status,
        "responsePhrase": "-",
        "responseHeaders": headers,
        "body": base64.b64encode(response.body).decode(),
    }

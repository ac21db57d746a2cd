"""`maycrawl crawl` against Scrapy, on a generated loopback site with no rate limit."""

import asyncio
import multiprocessing
import random
import socket
import sys
from collections.abc import Iterator
from multiprocessing.sharedctypes import Synchronized

from common import MAYCRAWL, run_measured, scaled

SIZES = (scaled(10_000, quick=1000), scaled(100_000, quick=10_000))
HEAD = (
    "<!doctype html><title>Mug</title><link rel=stylesheet href=/assets/site.css>"
    "<script src=/assets/site.js></script><link rel=icon href=/favicon.png>"
    + "".join(f"<a href=/items/{number}>Section {number}</a>" for number in range(20))
    + "<a href=/cart/>Cart</a>"
)
TEXT = "<p>A mug of fine clay, glazed by hand and fired twice, for tea or for coffee.</p>" * 60
FILES = {
    "/robots.txt": (b"text/plain", b"User-agent: *\nDisallow: /cart/\n"),
    "/assets/site.css": (b"text/css", b"body { background: url(paper.png) }"),
}


def page(number: int, size: int) -> bytes:
    """About 7 kB, with 41 links: a menu, ten pages below it and ten anywhere."""
    below = range(10 * number + 1, min(10 * number + 11, size))
    related = random.Random(number).choices(range(size), k=20 - len(below))
    links = "".join(f'<li><a href="/items/{n}">Mug {n}</a>' for n in (*below, *related))
    return f"{HEAD}<img src=/photos/{number}.jpg>{TEXT}<ul>{links}</ul>".encode()


def serve(listener: socket.socket, size: int, pages_served: "Synchronized[int]") -> None:
    class Connection(asyncio.Protocol):
        def connection_made(self, transport: asyncio.Transport) -> None:
            self.transport = transport

        def data_received(self, data: bytes) -> None:
            path = data.split()[1].decode()
            status, (kind, body) = (
                200 if path in FILES else 404,
                FILES.get(path, (b"text/plain", b"")),
            )
            if path.startswith("/items/"):
                pages_served.value += 1
                status, kind, body = 200, b"text/html; charset=utf-8", page(int(path[7:]), size)
            head = b"HTTP/1.1 %d -\r\nContent-Type: %s\r\nContent-Length: %d\r\n\r\n"
            self.transport.write(head % (status, kind, len(body)) + body)

    async def run() -> None:
        server = await asyncio.get_running_loop().create_server(Connection, sock=listener)
        await server.serve_forever()

    asyncio.run(run())


def with_scrapy(start: str) -> None:
    """It follows the same links, and gathers the same files without fetching them."""
    import scrapy
    from scrapy.crawler import CrawlerProcess
    from scrapy.linkextractors import LinkExtractor

    links, files = LinkExtractor(), set()

    class Spider(scrapy.Spider):
        name = "peer"
        start_urls = (start,)

        def parse(self, response: scrapy.http.Response) -> Iterator[scrapy.Request]:
            found = response.css("link::attr(href), script::attr(src), img::attr(src)").getall()
            files.update(map(response.urljoin, found))
            for link in links.extract_links(response):
                yield scrapy.Request(link.url)

    settings = {"LOG_LEVEL": "ERROR", "ROBOTSTXT_OBEY": True, "TELNETCONSOLE_ENABLED": False}
    process = CrawlerProcess(settings | {"CONCURRENT_REQUESTS_PER_DOMAIN": 8, "DOWNLOAD_DELAY": 0})
    process.crawl(Spider)
    process.start()


def main() -> None:
    seconds = {}
    for size in SIZES:
        listener, served = socket.create_server(("127.0.0.1", 0)), multiprocessing.Value("i")
        server = multiprocessing.Process(target=serve, args=(listener, size, served), daemon=True)
        server.start()
        start = f"http://127.0.0.1:{listener.getsockname()[1]}/items/0"
        rivals = {"maycrawl": [MAYCRAWL, "crawl", start, "--rate", "0", "--max-pages", str(size)]}
        if size == SIZES[0]:
            rivals["Scrapy"] = [sys.executable, __file__, start]
        for name, command in rivals.items():
            served.value = 0
            seconds[name, size], peak, status = run_measured(command)
            assert status == 0 and size <= served.value <= size + 1, (status, served.value)
            print(f"{name}, {size:,} pages: {seconds[name, size]:.1f} s, {peak:.0f} MB", flush=True)
        server.kill()
    few, many = (seconds["maycrawl", size] for size in SIZES)
    print(f"Against Scrapy: {seconds['Scrapy', SIZES[0]] / few:.1f} times as fast")
    print(f"Ten times the pages: {many / few:.1f} times the time")


if __name__ == "__main__":
    with_scrapy(sys.argv[1]) if sys.argv[1:] else main()

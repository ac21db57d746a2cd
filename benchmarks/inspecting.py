"""`maycrawl inspect` against Scrapy, on the same list of a generated loopback site."""

import multiprocessing
import socket
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import MAYCRAWL, run_measured, scaled
from crawling import serve

SIZES = (scaled(10_000, quick=1000), scaled(100_000, quick=10_000))


def with_scrapy(path: str) -> None:
    """It reads the same facts of each page."""
    import scrapy
    from scrapy.crawler import CrawlerProcess

    class Spider(scrapy.Spider):
        name = "peer"
        start_urls = Path(path).read_text().split()

        def parse(self, response: scrapy.http.Response) -> Iterator[dict[str, object]]:
            yield {
                "url": response.url,
                "status": response.status,
                "header": response.headers.get("X-Robots-Tag"),
                "meta": response.css("meta[name=robots]::attr(content)").get(),
                "canonical": response.css("link[rel=canonical]::attr(href)").get(),
            }

    settings = {"LOG_LEVEL": "ERROR", "ROBOTSTXT_OBEY": True, "TELNETCONSOLE_ENABLED": False}
    process = CrawlerProcess(settings | {"CONCURRENT_REQUESTS_PER_DOMAIN": 8, "DOWNLOAD_DELAY": 0})
    process.crawl(Spider)
    process.start()


def main(sizes: tuple[int, ...] = SIZES) -> None:
    seconds = {}
    for size in sizes:
        listener, served = socket.create_server(("127.0.0.1", 0)), multiprocessing.Value("i")
        server = multiprocessing.Process(target=serve, args=(listener, size, served), daemon=True)
        server.start()
        with tempfile.NamedTemporaryFile("w", suffix=".txt") as urls:
            site = f"http://127.0.0.1:{listener.getsockname()[1]}"
            urls.writelines(f"{site}/items/{number}\n" for number in range(size))
            urls.flush()
            options = ["--urls", urls.name, "--rate", "0", "--format", "csv"]
            rivals = {"maycrawl": [MAYCRAWL, "inspect", *options]}
            if size == sizes[0]:
                rivals["Scrapy"] = [sys.executable, __file__, urls.name]
            for name, command in rivals.items():
                served.value = 0
                seconds[name, size], peak, status = run_measured(command, quiet=True)
                assert (status, served.value) == (0, size), (status, served.value)
                print(
                    f"{name}, {size:,} URLs: {seconds[name, size]:.1f} s, {peak:.0f} MB", flush=True
                )
        server.kill()
    ratio = seconds["Scrapy", sizes[0]] / seconds["maycrawl", sizes[0]]
    print(f"Against Scrapy: {ratio:.1f} times as fast")


if __name__ == "__main__":
    with_scrapy(sys.argv[1]) if sys.argv[1:] else main()

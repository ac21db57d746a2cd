"""Scrapy under Googlebot's name: it follows every link and file on one site."""

import scrapy
from scrapy.linkextractors import LinkExtractor

LINKS = LinkExtractor(
    tags=["a", "link", "script", "img"], attrs=["href", "src"], deny_extensions=[]
)


class Everything(scrapy.Spider):
    name = "everything"
    allowed_domains = ("127.0.0.1",)

    def __init__(self, site):
        self.start_urls = [f"{site}/"]

    def parse(self, response):
        if isinstance(response, scrapy.http.HtmlResponse):
            links = LINKS.extract_links(response)
            yield from response.follow_all(
                link for link in links if link.url.startswith(self.start_urls[0])
            )

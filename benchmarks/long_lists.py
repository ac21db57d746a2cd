"""`maycrawl check` from a file of URLs to its summary, for the default crawlers."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import MAYCRAWL, PROJECT, run_measured

PATHS = ["products/mug-{}", "blog/post-{}", "shoes?sort={}", "help/{}", "checkout/{}", "c/{}/all"]
FORMS = {
    "list": ("", "{url}\n", ""),
    "CSV": ("URL,Clicks\n", "{url},{clicks}\n", ""),
    "sitemap": ("<urlset>\n", "<url><loc>{url}</loc></url>\n", "</urlset>\n"),
}


def lines(form: str, count: int) -> Iterator[str]:
    head, row, foot = FORMS[form]
    yield head
    for number in range(count):
        url = "https://www.example.com/" + PATHS[number % len(PATHS)].format(number)
        yield row.format(url=url, clicks=number % 97)
    yield foot


def main() -> None:
    robots = str(PROJECT / "examples/shop/robots-draft.txt")
    runs = [("list", 10**6), ("list", 10**7), ("CSV", 10**6), ("sitemap", 10**6)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "urls"
        for form, count in runs:
            with path.open("w") as file:
                file.writelines(lines(form, count))
            option = "--sitemap" if form == "sitemap" else "--urls"
            took, peak, status = run_measured(
                [MAYCRAWL, "check", "--robots", robots, option, str(path)]
            )
            assert status == 1, "some of these URLs are blocked"
            print(f"{count:,} URLs as a {form}: {took:.1f} s, {peak:.0f} MB")


if __name__ == "__main__":
    main()

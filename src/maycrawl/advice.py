"""Advice that depends on where the user is: at a command line, or in the web page."""

from collections.abc import Mapping
from contextvars import ContextVar
from enum import Enum


class Advice(Enum):
    """In a message, it is worded by the front door in use. These are the command line's words."""

    PASSWORD = "If a firewall or a password is the cause, use --header."
    RENDER = "`page` and `crawl` run scripts with --render."
    FETCH_BLOCKED = "On your own site, --fetch-blocked reads what is blocked."
    MORE_PAGES = "Raise --max-pages to go on."
    LOOK_AT_SITE = "Audit the site by its address, or give a saved crawl with --crawl."
    CRAWL = "`maycrawl crawl` reads the whole site."
    CRAWL_DRAFT = "`maycrawl crawl SITE --robots DRAFT` judges the real URLs."
    AS_CRAWLERS = "`maycrawl audit --as-crawlers` asks under their names."
    INSPECT_AS_CRAWLERS = "`maycrawl inspect --as-crawlers` asks under their names."
    GIVE_LOG_TO_LOGS = "`maycrawl logs` shows that."
    INSPECT = "`maycrawl inspect` follows each URL to its end."
    WANT_GONE = "`maycrawl inspect --want gone` shows what each one needs."
    LIVE = "`maycrawl test --live` and `maycrawl watch` check those."
    NAME_SITE = "Name your site with --site."
    DRAFT = "Give that file with --draft ORIGIN=FILE."
    ALLOW_PRIVATE = "If your list should reach those, give --allow-private."
    GIVE_URLS = "Give --urls to see what it costs."
    GIVE_EVIDENCE = "Give clicks with --urls, a sitemap with --sitemap, or a crawl with --crawl."
    GIVE_LOG = "Give it with --log."
    URL_COLUMN = "Name the column of URLs with --column."
    WEIGHT_COLUMN = "Name the column that counts with --weight."
    ENCODING = "Name its encoding with --encoding."
    LOG_FORMAT = "Describe the format with --log-format."
    VERIFY = "If it is impostors that are refused, --verify shows that."
    AUDIT = "`maycrawl audit` may show more."
    FIX = "`maycrawl audit` offers a fix for that."
    EXPLAIN = "Try a URL that it should match with `maycrawl check --explain`."
    DIFF = "`maycrawl diff` shows exactly what differs."
    GENERATE = "`maycrawl generate` writes the lines for you."
    PRESET = "`maycrawl generate --preset {}` writes the usual ones."
    LET_IN = "`maycrawl generate --from FILE --allow NAME` does that."
    EVERY_URL = "`maycrawl check --format csv` has a row for each."
    EVERY_CHANGE = "`maycrawl diff --verbose` shows all."
    EXPECT_HOME_BLOCKED = (
        'If the block is meant, expect it in maycrawl.toml with block-all = ["/$"].'
    )
    EXPECT_NOINDEX = 'A site that is meant to be closed has not-indexable = ["/"] in maycrawl.toml.'
    NO_NETWORK = "The command line can fetch it."
    LIST_CRAWLERS = "`maycrawl crawlers` lists them."

    def __str__(self) -> str:
        return (wording.get() or {}).get(self, self.value)

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")


wording: ContextVar[Mapping[Advice, str] | None] = ContextVar("wording", default=None)
"""Another front door sets its own words for one request."""

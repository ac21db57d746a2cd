"""Advice as it applies in the page."""

from maycrawl.advice import Advice

PAGE_WORDS = {
    Advice.PASSWORD: "If a password is the cause, load it as https://name:password@www.example.com.",
    Advice.RENDER: 'The page test and the crawl can "Run scripts in a browser".',
    Advice.FETCH_BLOCKED: "On your own site, a crawl can also read the blocked pages.",
    Advice.MORE_PAGES: 'Raise "Most pages" to go on.',
    Advice.LOOK_AT_SITE: 'Load the site, or crawl it under "Your site".',
    Advice.CRAWL: 'A crawl, under "Your site", reads the whole site.',
    Advice.CRAWL_DRAFT: "Crawl again to judge the real URLs by this draft.",
    Advice.AS_CRAWLERS: "The command line's --as-crawlers asks under their names.",
    Advice.INSPECT_AS_CRAWLERS: '"List of URLs", under "Your site", can ask under their names.',
    Advice.GIVE_LOG_TO_LOGS: '"Crawler logs", under "Your site", shows that.',
    Advice.INSPECT: '"List of URLs", under "Your site", follows each URL to its end.',
    Advice.WANT_GONE: '"List of URLs", under "Your site", shows what each one needs.',
    Advice.LIVE: "The command line's --live checks those.",
    Advice.NAME_SITE: "Load the site that the file is for.",
    Advice.DRAFT: "Crawl the site again.",
    Advice.ALLOW_PRIVATE: "This server does not reach those.",
    Advice.GIVE_URLS: "Upload your URLs under Test to see what it costs.",
    Advice.GIVE_EVIDENCE: "Give it clicks or a sitemap under Test, or crawl the site.",
    Advice.GIVE_LOG: 'Add it under "Your site", in "Crawler logs".',
    Advice.URL_COLUMN: 'Name the column in "Column of URLs".',
    Advice.WEIGHT_COLUMN: 'Name the column that counts in "Column of clicks".',
    Advice.ENCODING: 'Name its encoding in "Encoding".',
    Advice.LOG_FORMAT: 'Describe the format in "Log format".',
    Advice.VERIFY: "If it is impostors that are refused, the command line's --verify shows that.",
    Advice.AUDIT: "The Audit view may show more.",
    Advice.FIX: "Apply the fix under Audit first.",
    Advice.EXPLAIN: "Try a URL that it should match under Test.",
    Advice.DIFF: "The Changes view shows exactly what differs.",
    Advice.GENERATE: "The AI access view writes the lines for you.",
    Advice.PRESET: 'Under AI access, the platform "{}" gives the usual ones.',
    Advice.LET_IN: "A tick under AI access does that.",
    Advice.EVERY_URL: 'The download "Results (CSV)" has a row for each.',
    Advice.EVERY_CHANGE: 'The download "Changes report" shows all.',
    Advice.EXPECT_HOME_BLOCKED: "If the block is meant, leave it as it is.",
    Advice.EXPECT_NOINDEX: "On a site that is meant to be closed, leave it as it is.",
    Advice.NO_NETWORK: "Save it and upload it here, or give its address to the installed program.",
    Advice.LIST_CRAWLERS: "The AI access view lists them.",
}

_NEED_THE_PROGRAM = (
    Advice.RENDER,
    Advice.FETCH_BLOCKED,
    Advice.MORE_PAGES,
    Advice.CRAWL,
    Advice.CRAWL_DRAFT,
    Advice.INSPECT,
    Advice.INSPECT_AS_CRAWLERS,
    Advice.WANT_GONE,
)
BROWSER_WORDS = {
    **PAGE_WORDS,
    **{one: f"That needs the installed program: {one.value}" for one in _NEED_THE_PROGRAM},
    Advice.LOOK_AT_SITE: 'Open a saved crawl under "Your site", from `maycrawl crawl --save`.',
    Advice.GIVE_EVIDENCE: "Give it clicks or a sitemap under Test, or open a saved crawl.",
    Advice.DRAFT: "A new crawl brings that file.",
}
"""Where the page runs with no server."""

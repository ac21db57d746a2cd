"""Advice as it applies in the page."""

from maycrawl.advice import Advice

PAGE_WORDS = {
    Advice.PASSWORD: "If a password is the cause, load it as https://name:password@www.example.com.",
    Advice.RENDER: 'The page test and the crawl can "Run scripts in a browser".',
    Advice.FETCH_BLOCKED: "On your own site, the command line's --fetch-blocked reads it.",
    Advice.MORE_PAGES: 'Raise "Most pages" to go on.',
    Advice.LOOK_AT_SITE: 'Load the site, or crawl it under "Your site".',
    Advice.CRAWL: 'A crawl, under "Your site", reads the whole site.',
    Advice.CRAWL_DRAFT: "Crawl again to judge the real URLs by this draft.",
    Advice.AS_CRAWLERS: "The command line's --as-crawlers asks under their names.",
    Advice.PAGE: 'The page test, under "Your site", looks at those.',
    Advice.NAME_SITE: "Load your site's robots.txt first.",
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
    Advice.LET_IN: "A tick under AI access does that.",
    Advice.LIST_CRAWLERS: "The AI access view lists them.",
}

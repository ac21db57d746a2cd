"""Advice as it applies to an agent. The rest names the command line, which it can pass on."""

from maycrawl.advice import Advice

AGENT_WORDS = {
    Advice.PASSWORD: "A firewall or a password may be the cause.",
    Advice.LOOK_AT_SITE: 'Give the site\'s URL as "robots" to have them read.',
    Advice.INSPECT: "The tool `inspect` follows each URL to its end.",
    Advice.WANT_GONE: 'The tool `inspect`, with "want": "gone", shows what each one needs.',
    Advice.LIVE: 'With "live", the tool `test` checks those.',
    Advice.NAME_SITE: 'Name the site with "site".',
    Advice.GIVE_URLS: 'Give "urls" or "url_files" to see what it costs.',
    Advice.GIVE_LOG: "Name it under [evidence] in maycrawl.toml, as logs.",
    Advice.URL_COLUMN: 'Save the file with only one column of URLs, or give them as "urls".',
    Advice.WEIGHT_COLUMN: 'Give the numbers that count as "weights", with "urls".',
    Advice.ENCODING: "Save it as UTF-8.",
    Advice.AUDIT: "The tool `audit` may show more.",
    Advice.FIX: "The tool `fix` mends that.",
    Advice.EXPLAIN: "Try a URL that it should match with the tool `check`.",
    Advice.DIFF: "The tool `diff` shows exactly what differs.",
    Advice.GENERATE: "The tool `generate` writes the lines.",
    Advice.PRESET: 'The tool `generate` writes the usual ones, with the preset "{}".',
    Advice.LET_IN: 'The tool `generate` does that, with "allow".',
    Advice.LIST_CRAWLERS: "The tool `crawlers` lists them.",
}

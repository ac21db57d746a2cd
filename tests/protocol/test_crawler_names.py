import pytest

from maycrawl import InputError, parse
from maycrawl.catalogue.entries import PURPOSES, catalogue_of
from maycrawl.catalogue.lookup import expand, near_miss, token_in
from maycrawl.catalogue.naming import name_crawlers

CHROME = "Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X Build/MMB29P) AppleWebKit/537.36"


@pytest.mark.parametrize(
    ("user_agent", "token"),
    [
        (f"{CHROME} (compatible; Googlebot/2.1; +http://www.google.com/bot.html)", "Googlebot"),
        (f"{CHROME} (KHTML, like Gecko); compatible; GPTBot/1.2; +https://o.ai/gptbot", "GPTBot"),
        (f"{CHROME} Safari/605.1.15 (Applebot/0.1; +http://www.apple.com/go/applebot)", "Applebot"),
        ("Googlebot-Image/1.0", "Googlebot-Image"),
        ("TelegramBot (like TwitterBot)", "TelegramBot"),
        ("Scrapy/2.19.0 (+https://scrapy.org)", "Scrapy"),
        ("Screaming Frog SEO Spider/21.0", "Screaming Frog SEO Spider"),
        ("Mozilla/5.0 (compatible; archive.org_bot +http://archive.org/bot)", "archive.org_bot"),
        (f"{CHROME} MyCrawler/3 (googlebot@example.com)", "MyCrawler"),
        (f"{CHROME} Chrome/130.0 Safari/537.36", "Mozilla"),
        ("MyBot/1.0 (compatible; Googlebot/2.1)", "MyBot"),
        ("Googlebot 2.1", "Googlebot"),
        ("Sogou web spider", "Sogou web spider"),
    ],
)
def test_token_in_a_user_agent_string(user_agent, token):
    assert token_in(catalogue_of(), user_agent) == token


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("GPT-Bot", "GPTBot"),
        ("GTPBot", "GPTBot"),
        ("Gogglebot", "Googlebot"),
        ("Google Bot", "Googlebot"),
        ("OpenAI", "GPTBot"),
        ("gptbot", None),
        ("cbBot", None),
        ("Pingbot", None),
        ("Googlebot-Mobile", None),
        ("ExampleBot", None),
    ],
)
def test_near_miss(typed, meant):
    assert near_miss(catalogue_of(), typed) == meant


@pytest.mark.parametrize("name", ["MyBot 1.0", "MyBot admin@example.com", "MyBot crawler"])
def test_a_name_with_more_words_answers_to_its_first(name):
    assert not parse("User-agent: MyBot\nDisallow: /").allows("/", name)


def tokens(*names, **options):
    return {crawler.token for crawler in expand(catalogue_of(), names, **options)}


def test_sets():
    assert tokens("@ai-training") >= {"GPTBot", "Google-Extended", "__usage_ai-training"}
    assert tokens("@ai") == tokens("@ai-search,@ai-user", "@ai-training")
    assert len(tokens("@all")) == len(list(catalogue_of()))
    assert not tokens("@all", star_readers_only=True) & {"AdsBot-Google", "__usage_ai-training"}
    with pytest.raises(InputError, match='Did you mean "@search"'):
        expand(catalogue_of(), ["@serch"])


def test_every_entry_is_complete():
    for entry in catalogue_of():
        assert entry.purpose in PURPOSES
        assert entry.cost and entry.source_url.startswith("http")
        assert all(
            map(catalogue_of().entry, (entry.falls_back_to + " " + entry.replaced_by).split())
        )


def test_long_lists_are_named_by_set():
    everyone = tokens("@all", star_readers_only=True)
    assert name_crawlers(catalogue_of(), everyone) == "all crawlers"
    assert (
        name_crawlers(catalogue_of(), everyone - tokens("@ai-training"))
        == "all crawlers except @ai-training (GPTBot and the like)"
    )
    assert (
        name_crawlers(catalogue_of(), tokens("@search", "GPTBot"))
        == "@search (Googlebot and the like) and GPTBot"
    )
    assert (
        name_crawlers(catalogue_of(), tokens("@search") - {"Bingbot"})
        == "@search (Googlebot and the like, not Bingbot)"
    )

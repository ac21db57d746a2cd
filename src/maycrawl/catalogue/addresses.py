"""How operators say that their crawlers can be told from a mere claim."""

from typing import NamedTuple


class Identity(NamedTuple):
    list_url: str = ""
    domains: tuple[str, ...] = ()
    """The reverse DNS name of a real one is under one of these."""


_GOOGLE = "https://developers.google.com/static/crawling/ipranges/"
_SHARED_BY = {
    "Googlebot Googlebot-Image Googlebot-Video Googlebot-News Google-InspectionTool GoogleOther "
    "GoogleOther-Image GoogleOther-Video Google-CloudVertexBot": Identity(
        f"{_GOOGLE}common-crawlers.json", ("googlebot.com",)
    ),
    "AdsBot-Google AdsBot-Google-Mobile AdsBot-Google-Mobile-Apps Mediapartners-Google "
    "APIs-Google Google-Safety Storebot-Google": Identity(
        f"{_GOOGLE}special-crawlers.json", ("google.com",)
    ),
    "FeedFetcher-Google Google-Read-Aloud Google-Site-Verification GoogleProducer "
    "Google-NotebookLM Google-GeminiNotebook Google-Pinpoint Google-CWS GoogleMessages": Identity(
        f"{_GOOGLE}user-triggered-fetchers-google.json", ("google.com",)
    ),
    "Google-Agent": Identity(f"{_GOOGLE}user-triggered-agents.json", ("google.com",)),
    "Bingbot msnbot": Identity("https://www.bing.com/toolbox/bingbot.json", ("search.msn.com",)),
    "GPTBot": Identity("https://openai.com/gptbot.json"),
    "OAI-SearchBot": Identity("https://openai.com/searchbot.json"),
    "ChatGPT-User": Identity("https://openai.com/chatgpt-user.json"),
    "ClaudeBot Claude-SearchBot Claude-User": Identity("https://claude.com/crawling/bots.json"),
    "PerplexityBot": Identity("https://www.perplexity.ai/perplexitybot.json"),
    "Perplexity-User": Identity("https://www.perplexity.ai/perplexity-user.json"),
    "Applebot": Identity(
        "https://search.developer.apple.com/applebot.json", ("applebot.apple.com",)
    ),
    "DuckDuckBot": Identity("https://duckduckgo.com/duckduckbot.json"),
    "DuckAssistBot": Identity("https://duckduckgo.com/duckassistbot.json"),
    "Amazonbot": Identity(
        "https://developer.amazon.com/amazonbot/ip-addresses/", ("crawl.amazonbot.amazon",)
    ),
    "CCBot": Identity("https://index.commoncrawl.org/ccbot.json", ("crawl.commoncrawl.org",)),
    "AhrefsBot AhrefsSiteAudit": Identity(
        "https://api.ahrefs.com/v3/public/crawler-ip-ranges", ("ahrefs.com", "ahrefs.net")
    ),
    "MistralAI-User": Identity("https://mistral.ai/mistralai-user-ips.json"),
    "Yandex YandexBot YandexImages YandexVideo YandexMedia YandexNews YandexMobileBot "
    "YandexAdditional YandexAdditionalBot": Identity(
        domains=("yandex.ru", "yandex.net", "yandex.com")
    ),
    "Baiduspider": Identity(domains=("baidu.com", "baidu.jp")),
    "PetalBot": Identity(domains=("aspiegel.com", "petalsearch.com")),
}
IDENTITIES = {token: one for tokens, one in _SHARED_BY.items() for token in tokens.split()}

CDN_RANGES = {
    "Cloudflare": "173.245.48.0/20 103.21.244.0/22 103.22.200.0/22 103.31.4.0/22 141.101.64.0/18 "
    "108.162.192.0/18 190.93.240.0/20 188.114.96.0/20 197.234.240.0/22 198.41.128.0/17 "
    "162.158.0.0/15 104.16.0.0/13 104.24.0.0/14 172.64.0.0/13 131.0.72.0/22 2400:cb00::/32 "
    "2606:4700::/32 2803:f800::/32 2405:b500::/32 2405:8100::/32 2a06:98c0::/29 2c0f:f248::/32",
    "Fastly": "23.235.32.0/20 43.249.72.0/22 103.244.50.0/24 103.245.222.0/23 103.245.224.0/24 "
    "104.156.80.0/20 140.248.64.0/18 140.248.128.0/17 146.75.0.0/17 151.101.0.0/16 157.52.64.0/18 "
    "167.82.0.0/17 167.82.128.0/20 167.82.160.0/20 167.82.224.0/20 172.111.64.0/18 185.31.16.0/22 "
    "199.27.72.0/21 199.232.0.0/16 2a04:4e40::/32 2a04:4e42::/32",
}
GOOGLE_BALANCER_RANGES = "35.191.0.0/16 130.211.0.0/22 2600:2d00:1:1::/64 2600:2d00:1:b029::/64"
PRIVATE_RANGES = "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 127.0.0.0/8 100.64.0.0/10 ::1 fc00::/7"


def sharing_a_list_with(token: str) -> list[str]:
    own = IDENTITIES.get(token)
    return [name for name, other in IDENTITIES.items() if other == own] or [token]

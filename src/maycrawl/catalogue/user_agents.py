"""The User-Agents under which the main crawlers ask, as their operators publish them."""

_WEBKIT = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; {})"
_OPENAI = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko); compatible; {}"
PHONE = (
    "Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X Build/MMB29P) AppleWebKit/537.36 "
    "(KHTML, like Gecko) Chrome/141.0.0.0 Mobile Safari/537.36"
)
USER_AGENTS = {
    "Googlebot": f"{PHONE} (compatible; Googlebot/2.1; +http://www.google.com/bot.html)",
    "Bingbot": _WEBKIT.format("bingbot/2.0; +http://www.bing.com/bingbot.htm")
    + " Chrome/116.0.1938.76 Safari/537.36",
    "Applebot": "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like "
    "Gecko) Version/17.4 Safari/605.1.15 (Applebot/0.1; +http://www.apple.com/go/applebot)",
    "GPTBot": _OPENAI.format("GPTBot/1.3; +https://openai.com/gptbot"),
    "OAI-SearchBot": _OPENAI.format("OAI-SearchBot/1.3; +https://openai.com/searchbot"),
    "ChatGPT-User": _OPENAI.format("ChatGPT-User/1.0; +https://openai.com/bot"),
    "ClaudeBot": _WEBKIT.format("ClaudeBot/1.0; +claudebot@anthropic.com"),
    "Claude-SearchBot": _WEBKIT.format("Claude-SearchBot/1.0; +searchbot@anthropic.com"),
    "Claude-User": _WEBKIT.format("Claude-User/1.0; +Claude-User@anthropic.com"),
    "PerplexityBot": _WEBKIT.format("PerplexityBot/1.0; +https://perplexity.ai/perplexitybot"),
    "Perplexity-User": _WEBKIT.format(
        "Perplexity-User/1.0; +https://perplexity.ai/perplexity-user"
    ),
}


def user_agent_of(token: str) -> str:
    """For any other crawler it has the usual form, and firewalls look for the name in it."""
    return USER_AGENTS.get(token) or _WEBKIT.format(f"{token}/1.0")

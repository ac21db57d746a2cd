"""Findings that come from access logs."""

from maycrawl.auditing.findings import AuditCheck

ROBOTS_TXT_FAILED = AuditCheck(
    "robots-txt-failed",
    "error",
    why="A crawler asked for robots.txt and got a server error, or no answer. It then treats the "
    "whole site as blocked for a time. Google does the same after HTTP 429. It is a warning for "
    "crawlers other than Googlebot and Bingbot. It is info if only unverified addresses met it, "
    "and a verified one got the file. This is found by `logs`.",
    remedy="Serve robots.txt as a static file that stays up during deployments and maintenance, "
    "and exempt it from rate limits.",
)
ROBOTS_TXT_REFUSED = AuditCheck(
    "robots-txt-refused",
    "warning",
    why="The server refused a crawler robots.txt, as with HTTP 403. The crawler then takes it "
    "that there are no rules. It is info for a minor crawler. This is found by `logs`.",
    remedy="Let everyone fetch /robots.txt, even crawlers that the firewall keeps from the rest.",
)
CRAWLER_FAILING = AuditCheck(
    "crawler-failing",
    "warning",
    why="A fifth or more of Googlebot's or Bingbot's requests got a server error or were refused, "
    "although robots.txt does not forbid them. Search engines then crawl less, and drop the pages "
    "that keep failing. This is found by `logs`.",
    remedy="Look at the server's error log, and at firewall rules and rate limits. If it is "
    "impostors that are refused, --verify shows that.",
)
RULES_IGNORED = AuditCheck(
    "rules-ignored",
    "warning",
    why="A crawler fetched URLs that robots.txt forbids it. It is info if its operator says that "
    "it may do so, or if all of those requests came from unverified addresses while others of "
    "its requests are verified. This is found by `logs`.",
    remedy="Make sure that the requests are verified, and that the rule was live by then. "
    "robots.txt only asks: to stop a crawler, refuse it in the server or firewall.",
)
CRAWLER_UNVERIFIED = AuditCheck(
    "crawler-unverified",
    "info",
    why="Requests claim to be a crawler, and come from addresses that its operator does not vouch "
    "for today. Lists change, so in an old log these may have been real. This is found by `logs` "
    "with --verify or --ranges.",
    remedy="If it goes on, look up whose addresses they are, and refuse them in the firewall "
    "unless they are your CDN's or load balancer's. Never refuse the name itself.",
)

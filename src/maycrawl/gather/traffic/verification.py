"""Is a crawler who it claims to be?"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from maycrawl.catalogue.addresses import IDENTITIES
from maycrawl.gather.net.address_lists import address_lists
from maycrawl.gather.net.fetcher import Fetcher
from maycrawl.gather.net.reverse_dns import Claim, confirmed
from maycrawl.gather.readers.address_ranges import Ranges
from maycrawl.gather.traffic.counts import Counts
from maycrawl.gather.traffic.proxies import SOME_PROXY, Proxies, Visitor
from maycrawl.gather.traffic.tally import LogTally
from maycrawl.outcome import Problem
from maycrawl.site.traffic import Verified
from maycrawl.wording import count, listing

MOST_LOOK_UPS = 5000


@dataclass(slots=True)
class _Sender:
    agent: str
    """The crawler that it claims to be."""
    text: str
    """As the tally has it."""
    hits: int
    client: Visitor
    verdict: Literal["open", "verified", "impostor", "unvouched"] = "open"
    """Unvouched in a log with no verified hit, where a proxy and many impostors look alike."""


def verify(
    tally: LogTally, saved: Mapping[str, list[Ranges]], fetcher: Fetcher | None
) -> list[Problem]:
    """Fills in the tally. `saved` is by lower-case token. No fetcher, no look-ups."""
    lists = {agent: saved[agent.lower()] for agent in tally.crawlers if agent.lower() in saved}
    known = {a: IDENTITIES[a] for a in tally.crawlers if a in IDENTITIES} if fetcher else {}
    urls = {a: one.list_url for a, one in known.items() if one.list_url and a not in lists}
    problems: list[Problem] = []
    if fetcher and urls:
        fetched = address_lists(set(urls.values()), fetcher)
        lists |= {a: [fetched.result[url]] for a, url in urls.items() if url in fetched.result}
        problems += fetched.problems
    proxies = Proxies(tally.peoples_senders)
    by_agent = {
        agent: [
            _Sender(agent, text, hits, proxies.client_of(text))
            for text, hits in tally.senders.of(agent).items()
        ]
        for agent in tally.crawlers
        if agent in lists or agent in known
    }
    senders = list(chain.from_iterable(by_agent.values()))
    _judge(senders, lists, proxies, fetcher)
    for agent, its_senders in by_agent.items():
        tally.crawlers[agent].verified = _totals(its_senders, tally)
    return [*problems, *_about_the_rest(senders)]


def _judge(
    senders: list[_Sender],
    lists: Mapping[str, list[Ranges]],
    proxies: Proxies,
    fetcher: Fetcher | None,
) -> None:
    """By the lists first, and then by reverse DNS, for the busiest addresses."""
    doubted: list[tuple[_Sender, Claim]] = []
    due: Counter[Claim] = Counter()
    for sender in senders:
        address = sender.client.address
        if address and any(address in ranges for ranges in lists.get(sender.agent, ())):
            sender.verdict = "verified"
        elif address and not sender.client.proxy:
            domains = IDENTITIES[sender.agent].domains if sender.agent in IDENTITIES else ()
            doubted.append((sender, (address, domains)))
            if domains:
                due[address, domains] += sender.hits
    busiest = [claim for claim, _ in due.most_common(MOST_LOOK_UPS)]
    looked_up = confirmed(busiest, fetcher.settings) if fetcher else {}
    shows_real_addresses = any(looked_up.values()) or any(s.verdict == "verified" for s in senders)
    for sender, claim in doubted:
        if looked_up.get(claim):
            sender.verdict = "verified"
        elif claim in looked_up or sender.agent in lists:
            if proxies.may_be_one(sender.client):
                sender.client = Visitor(sender.client.address, f"what may be {SOME_PROXY}")
            else:
                sender.verdict = "impostor" if shows_real_addresses else "unvouched"


def _totals(senders: list[_Sender], tally: LogTally) -> Verified | None:
    def hits(counts: Counts, some: list[_Sender]) -> int:
        return sum(counts.hits(sender.agent, sender.text) for sender in some)

    real = [sender for sender in senders if sender.verdict == "verified"]
    impostors = [sender for sender in senders if sender.verdict == "impostor"]
    if not real and not impostors:
        return None
    strangers: Counter[str] = Counter()
    for sender in impostors:
        strangers[str(sender.client.address)] += sender.hits
    return Verified(
        hits(tally.senders, real),
        strangers.total(),
        strangers.most_common(5),
        hits(tally.blocked_senders, impostors),
        hits(tally.unserved_senders, impostors),
        hits(tally.served_senders, real),
    )


def _about_the_rest(senders: list[_Sender]) -> Iterator[Problem]:
    proxied: Counter[str] = Counter()
    failed: Counter[str] = Counter()
    without_address = 0
    for sender in senders:
        if sender.verdict != "open":
            continue
        if not sender.client.address:
            without_address += sender.hits
        elif sender.client.proxy:
            proxied[sender.client.proxy] += sender.hits
        else:
            failed[sender.agent] += sender.hits
    for proxy, hits in proxied.items():
        message = (
            f"For {count(hits, 'hit')} the last address that can be trusted is that of {proxy}, "
            "so those cannot be verified. Have the server log the visitor's own address."
        )
        yield Problem("warning", "input-guessed", message)
    if unvouched := sum(sender.hits for sender in senders if sender.verdict == "unvouched"):
        message = (
            f"{count(unvouched, 'hit')} could not be verified, since no address in the log is one "
            f"that a crawler's operator vouches for. Either the log shows {SOME_PROXY}, the list "
            "is the wrong one, or all are impostors."
        )
        yield Problem("warning", "input-guessed", message)
    if without_address:
        message = (
            f"{count(without_address, 'hit')} could not be verified, since the log gives no "
            "network address, or more different ones than are kept."
        )
        yield Problem("warning", "input-guessed", message)
    if failed:
        message = (
            f"{count(failed.total(), 'hit')} by {listing(list(failed))} could not be verified: "
            "there is no address list at hand, and reverse DNS did not settle it. Try again, "
            "or give a saved list with --ranges."
        )
        yield Problem("error", "fetch-failed", message)

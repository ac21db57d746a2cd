"""Is a crawler who it claims to be?"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping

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

_Sender = tuple[str, str]
"""The crawler that was claimed, and the sender as the tally has it."""


def verify(
    tally: LogTally, saved: Mapping[str, list[Ranges]], fetcher: Fetcher | None
) -> list[Problem]:
    """Fills in the tally. `saved` is by lower-case token. No fetcher, no look-ups."""
    verifier = _Verifier(tally, saved, fetcher)
    verifier.run()
    for agent in verifier.agents:
        tally.crawlers[agent].verified = verifier.result(agent)
    return list(verifier.problems())


class _Verifier:
    def __init__(
        self, tally: LogTally, saved: Mapping[str, list[Ranges]], fetcher: Fetcher | None
    ) -> None:
        self.tally = tally
        self.fetcher = fetcher
        self.lists = {
            agent: saved[agent.lower()] for agent in tally.crawlers if agent.lower() in saved
        }
        known = {a: IDENTITIES[a] for a in tally.crawlers if a in IDENTITIES} if fetcher else {}
        self.agents = [agent for agent in tally.crawlers if agent in self.lists or agent in known]
        self.domains = {agent: one.domains for agent, one in known.items() if one.domains}
        self.clients: dict[_Sender, Visitor] = {}
        self.verdicts: dict[_Sender, bool] = {}
        self._unvouched: set[_Sender] = set()
        """In a log with no verified hit, where a proxy and a crowd of impostors look alike."""
        self._fetch_problems: Collection[Problem] = ()
        urls = {a: one.list_url for a, one in known.items() if one.list_url and a not in self.lists}
        if fetcher and urls:
            fetched = address_lists(set(urls.values()), fetcher)
            self.lists |= {
                a: [fetched.result[url]] for a, url in urls.items() if url in fetched.result
            }
            self._fetch_problems = fetched.problems

    def run(self) -> None:
        proxies = Proxies(self.tally.peoples_senders)
        senders = [(a, sender) for a in self.agents for sender in self.tally.senders.of(a)]
        self.clients = {key: proxies.client_of(key[1]) for key in senders}
        doubted: dict[_Sender, Claim] = {}
        for key, (address, proxy, _) in self.clients.items():
            if address and any(address in ranges for ranges in self.lists.get(key[0], ())):
                self.verdicts[key] = True
            elif address and not proxy:
                doubted[key] = address, self.domains.get(key[0], ())
        looked_up = self._look_up(doubted)
        self.verdicts |= {key: True for key, claim in doubted.items() if looked_up.get(claim)}
        shows_real_addresses = bool(self.verdicts)
        for key, claim in doubted.items():
            if key in self.verdicts or not (claim in looked_up or key[0] in self.lists):
                continue
            if proxies.may_be_one(self.clients[key]):
                self.clients[key] = Visitor(claim[0], f"what may be {SOME_PROXY}")
            elif shows_real_addresses:
                self.verdicts[key] = False
            else:
                self._unvouched.add(key)

    def _look_up(self, doubted: Mapping[_Sender, Claim]) -> Mapping[Claim, bool]:
        due: Counter[Claim] = Counter()
        for key, claim in doubted.items():
            if claim[1]:
                due[claim] += self._hits(key)
        if not self.fetcher or not due:
            return {}
        busiest = [claim for claim, _ in due.most_common(MOST_LOOK_UPS)]
        return confirmed(busiest, self.fetcher.settings)

    def _hits(self, key: _Sender) -> int:
        return self.tally.senders.of(key[0])[key[1]]

    def result(self, agent: str) -> Verified | None:
        def judged(counts: Counts, verdict: bool) -> Counter[str]:
            each = counts.of(agent).items()
            return Counter({s: n for s, n in each if self.verdicts.get((agent, s)) is verdict})

        verified, strangers = judged(self.tally.senders, True).total(), Counter[str]()
        for sender, hits in judged(self.tally.senders, False).items():
            strangers[str(self.clients[agent, sender].address)] += hits
        if not verified and not strangers:
            return None
        return Verified(
            verified,
            strangers.total(),
            strangers.most_common(5),
            judged(self.tally.blocked_senders, False).total(),
            judged(self.tally.unserved_senders, False).total(),
            judged(self.tally.served_senders, True).total(),
        )

    def problems(self) -> Iterator[Problem]:
        yield from self._fetch_problems
        proxied: Counter[str] = Counter()
        failed: Counter[str] = Counter()
        without_address = 0
        for key, (address, proxy, _) in self.clients.items():
            if key in self.verdicts or key in self._unvouched:
                continue
            if not address:
                without_address += self._hits(key)
            elif proxy:
                proxied[proxy] += self._hits(key)
            else:
                failed[key[0]] += self._hits(key)
        for proxy, hits in proxied.items():
            message = (
                f"For {count(hits, 'hit')} the last address that can be trusted is that of "
                f"{proxy}, so those cannot be verified. Have the server log the visitor's own "
                "address."
            )
            yield Problem("warning", "input-guessed", message)
        if self._unvouched:
            message = (
                f"{count(sum(map(self._hits, self._unvouched)), 'hit')} could not be verified, "
                "since no address in the log is one that a crawler's operator vouches for. Either "
                f"the log shows {SOME_PROXY}, the list is the wrong one, or all are impostors."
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

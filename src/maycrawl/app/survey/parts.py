"""Does one part of a survey, and keeps the result in a file of its own.

These files last only until the survey is complete. Their names hold all that they depend on, the
release included, so no other survey or release ever reads them.
"""

import gzip
import hashlib
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import msgspec

from maycrawl.advice import Advice
from maycrawl.app.survey import storage
from maycrawl.app.survey.judge import SiteJudge, SurveyQuestion, judge_for
from maycrawl.app.survey.live import answers
from maycrawl.app.survey.rows import SiteRow
from maycrawl.app.survey.saved_files import SkippedError, as_text, read_saved
from maycrawl.app.survey.sources import Part, opened
from maycrawl.errors import (
    FetchError,
    InputError,
    InvalidURLError,
    LocalFetchError,
    PrivateAddressError,
)
from maycrawl.gather.net.credentials import Credentials
from maycrawl.gather.net.fetcher import Answer, Fetcher
from maycrawl.gather.net.messages import REDIRECT_STATUSES, FetchSettings
from maycrawl.gather.readers.links import absolute
from maycrawl.gather.readers.warc import Capture, captures
from maycrawl.protocol.dialects import SIZE_LIMIT
from maycrawl.protocol.patterns import ROBOTS_PATH
from maycrawl.protocol.urls import origin_of, resolve_url, split_url, without_password
from maycrawl.site.served import Reach, Served
from maycrawl.version import __version__

_DOWNLOAD_TIMEOUT = 600
_PRIVATE = "Sites on a private network, or that redirect into one, were not fetched."


class PartRow(NamedTuple):
    """A row, or a capture that may become one. A capture that is no robots.txt has no site."""

    row: SiteRow
    url: str = ""
    time: str = ""
    leads_to: str = ""
    error: str = ""
    """What went wrong on our side, which makes the survey incomplete."""


_ENCODE, _DECODE = msgspec.json.Encoder().encode, msgspec.json.Decoder(PartRow).decode


class Job(NamedTuple):
    question: SurveyQuestion
    folder: str
    settings: FetchSettings
    credentials: Credentials

    def file_of(self, part: Part) -> str:
        return f"{self.folder}/{digest_of(part)}.gz"


def digest_of(*things: object) -> str:
    return hashlib.sha256(ascii((__version__, things)).encode()).hexdigest()[:32]


def do_part(job: Job, part: Part) -> None:
    """Of saved files or a WARC file."""
    judge = judge_for(job.question)
    if part.kind == "files":
        _keep(job, part, (_of_file(judge, as_text(site), path) for site, path in part.items))
        return
    settings = job.settings._replace(timeout=max(job.settings.timeout, _DOWNLOAD_TIMEOUT))
    with Fetcher(settings) as fetcher:
        fetcher.credentials = job.credentials
        _keep(job, part, _of_warc(judge, part, fetcher))


def do_live_part(job: Job, part: Part, fetcher: Fetcher, on_each: Callable[[], None]) -> None:
    """This runs where the user is, so that no password travels."""
    entries, judge = {}, judge_for(job.question)
    for site, answer in answers([(site, Reach[reach]) for site, reach in part.items], fetcher):
        entries[site] = _of_answer(judge, site, answer)
        on_each()
    _keep(job, part, (entries[site] for site, _ in part.items))


def entries_in(location: str) -> Iterator[PartRow]:
    with storage.reading(location) as packed, gzip.open(packed) as file:
        yield from map(_DECODE, file)


def _keep(job: Job, part: Part, entries: Iterable[PartRow]) -> None:
    with storage.writing(job.file_of(part)) as packed, gzip.open(packed, "wb", 1) as file:
        file.writelines(_ENCODE(entry) + b"\n" for entry in entries)


def _failed(judge: SiteJudge, site: str, cause: str) -> PartRow:
    return PartRow(judge.unanswered(site, as_text(cause)), error=as_text(cause))


def _of_file(judge: SiteJudge, site: str, path: str) -> PartRow:
    try:
        return PartRow(SiteRow(site, "answered", 200, judge.verdict(read_saved(path))))
    except SkippedError as why:
        return PartRow(judge.unanswered(site, str(why)))
    except InputError as error:
        return _failed(judge, site, str(error))


def _of_answer(judge: SiteJudge, site: str, answer: Answer) -> PartRow:
    if isinstance(answer, PrivateAddressError):
        row = judge.unanswered(site, "It is on a private network.")
        return PartRow(row, error=f"{_PRIVATE} {Advice.ALLOW_PRIVATE}")
    if isinstance(answer, LocalFetchError):
        return _failed(judge, site, str(answer))
    if isinstance(answer, FetchError):
        return PartRow(judge.unanswered(site, str(answer), "no response"))
    verdict = judge.verdict(answer.body, answer.status, answer)
    return PartRow(SiteRow(site, "answered", answer.status, verdict))


def _of_warc(judge: SiteJudge, part: Part, fetcher: Fetcher) -> Iterator[PartRow]:
    """What comes before damage is kept. A file that cannot be had at all is tried again."""
    has_begun = False
    try:
        with opened(part.items[0][1], fetcher) as stream:
            for capture in captures(stream._replace(label=part.label), SIZE_LIMIT):
                has_begun = True
                if entry := _of_capture(judge, capture):
                    yield entry
    except InputError as error:
        if not has_begun:
            raise
        yield _failed(judge, "", f"{error} The records from there on are missing.")


def _of_capture(judge: SiteJudge, capture: Capture) -> PartRow | None:
    try:
        url = without_password(resolve_url(capture.url))
    except InvalidURLError:
        return None
    is_robots_txt = url.endswith(ROBOTS_PATH) and split_url(url)[1] == ROBOTS_PATH
    site = (origin_of(url) or "") if is_robots_txt else ""
    if capture.fault:
        return PartRow(judge.unanswered(site, capture.fault), url, capture.time)
    live = Served(url, capture.status, capture.headers, truncated=len(capture.body) > SIZE_LIMIT)
    row = SiteRow(site, "answered", capture.status, judge.verdict(capture.body, live.status, live))
    location = capture.status in REDIRECT_STATUSES and dict(capture.headers).get("location")
    target = absolute(location, url) if location else None
    return PartRow(row, url, capture.time, without_password(target or ""))

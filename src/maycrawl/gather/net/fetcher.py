"""The one way to fetch. Importing this loads no HTTP library."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Self, TypeVar

from maycrawl.abandonment import stop_if_abandoned
from maycrawl.advice import Advice
from maycrawl.errors import FetchError, InputError, LocalFetchError
from maycrawl.gather.net.credentials import Credentials
from maycrawl.gather.net.messages import FetchSettings, Request
from maycrawl.protocol.urls import without_password
from maycrawl.site.served import Served
from maycrawl.wording import shorten

if TYPE_CHECKING:
    from concurrent.futures import Future

    from maycrawl.gather.net.http import Client


Key = TypeVar("Key")
Answer = Served | FetchError


class Fetcher:
    """Reuses connections and name look-ups, and checks each address. Threads may share one."""

    def __init__(self, settings: FetchSettings | None = None, headers: Iterable[str] = ()) -> None:
        self.settings = settings or FetchSettings()
        if not re.fullmatch(" *[!-~][ -~]*", self.settings.user_agent):
            raise InputError("The User-Agent must be printable ASCII.")
        self.credentials = Credentials(headers)
        self._clients: dict[object, Client] = {}
        """By event loop, of which each process has its own."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Drops the open connections. A later request opens new ones."""
        while self._clients:
            self._clients.popitem()[1].close()

    def limited(self, settings: FetchSettings) -> "Fetcher":
        """Another one, with the same credentials."""
        other = Fetcher(settings)
        other.credentials = self.credentials
        return other

    def prepare(self) -> "Client":
        """Loads all that fetching needs. The first request does so anyway."""
        from maycrawl.gather.net.background import event_loop
        from maycrawl.gather.net.http import Client

        loop = event_loop()
        return self._clients.get(loop) or self._clients.setdefault(
            loop, Client(loop, self.settings, self.credentials)
        )

    def submit(self, request: Request) -> "Future[Served]":
        stop_if_abandoned()
        return self.prepare().submit(request) if self.settings.has_network else _unsent(request)

    def get(self, request: Request) -> Served:
        """Follows redirects, under one deadline. Raises FetchError if there is no response."""
        future = self.submit(request)
        try:
            return future.result()
        finally:
            future.cancel()

    def get_each(self, requests: Mapping[Key, Request], at_once: int = 6) -> dict[Key, Answer]:
        """In the order given. One failure does not stop the rest."""
        if not requests:
            return {}  # without loading asyncio
        from maycrawl.gather.net.background import as_finished

        started = ((key, self.submit(request)) for key, request in requests.items())
        answers = {key: answer_of(future) for key, future in as_finished(started, at_once)}
        return {key: answers[key] for key in requests}


def answer_of(future: "Future[Served]") -> Answer:
    error = future.exception()
    return error if isinstance(error, FetchError) else future.result()


def _unsent(request: Request) -> "Future[Served]":
    from concurrent.futures import Future

    future = Future[Served]()
    url = shorten(without_password(request.url))
    message = f"{url} cannot be fetched from here. {Advice.NO_NETWORK}"
    future.set_exception(LocalFetchError(message))
    return future

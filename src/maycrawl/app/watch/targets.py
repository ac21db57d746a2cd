"""A notification service, through Apprise. Its URL is never shown or stored."""

import re
from concurrent.futures import Future
from functools import partial
from typing import Any

from maycrawl.app.watch.alert_text import body_of
from maycrawl.app.watch.digest import Digest
from maycrawl.errors import InputError
from maycrawl.gather.net.background import in_thread
from maycrawl.wording import shorten

_ROOM_FOR_MARKUP = 16
"""What Apprise may put around a title that it moves into the body."""
_MOST_HANGING = 16
_BRIEF = 200


class Target:
    def __init__(self, url: str, number: int) -> None:
        import apprise

        self.name = f"notification URL {number}"
        self.url = url
        # Apprise's own deadline uses threads that would keep the process from ending.
        asset = apprise.AppriseAsset(service_timeout=0, async_mode=False)
        self._sender = apprise.Apprise(asset=asset)
        if not self._sender.add(url):
            raise InputError(
                f"Apprise does not understand {self.name}. A plain webhook is json://HOST/PATH, "
                "or jsons:// for HTTPS."
            )
        self._hanging: list[Future[Any]] = []

    def message(self, digest: Digest, most: int | None = None) -> tuple[str, str]:
        """A title and a body within the service's own limits."""
        from apprise import NotifyFormat
        from apprise.conversion import convert_between

        services = list(self._sender)
        room = min(service.body_maxlen for service in services)
        title_room = min(service.title_maxlen or room // 2 for service in services)
        title = shorten(f"{digest.subject}: {', '.join(digest.kinds)}", title_room)

        def size(text: str, format: NotifyFormat) -> int:
            """In bytes, which is never less than any service counts."""
            return len(convert_between(NotifyFormat.TEXT, format, text).encode(errors="replace"))

        def fits(body: str) -> bool:
            for service in services:
                format = service.resolve_format(NotifyFormat.TEXT)
                used, lines = size(body, format), body.count("\n") + 1
                if not service.title_maxlen or service.overflow_amalgamate_title:
                    used, lines = used + size(title, format) + _ROOM_FOR_MARKUP, lines + 1
                is_too_long = used > min(service.body_maxlen, most or used)
                if is_too_long or 0 < service.body_max_line_count < lines:
                    return False
            return True

        return title, body_of(digest, fits, all(service.title_maxlen for service in services))

    def send(self, digest: Digest, seconds: float) -> str | None:
        """Why it did not arrive, if it did not."""
        self._hanging = [sending for sending in self._hanging if not sending.done()]
        if len(self._hanging) >= _MOST_HANGING:
            return "it does not answer"
        for service in self._sender:
            service.socket_read_timeout = max(service.socket_read_timeout, seconds)
        trouble = self._try(digest, seconds)
        if trouble == "HTTP 413":  # a limit that Apprise does not know of
            return self._try(digest, seconds, _BRIEF)
        return trouble

    def _try(self, digest: Digest, seconds: float, most: int | None = None) -> str | None:
        title, body = self.message(digest, most)
        kind = "warning" if digest.current else "success"
        notify = partial(self._sender.notify, body, title, notify_type=kind, body_format="text")
        sending = in_thread(notify)
        try:
            if result := sending.result(seconds):
                return None
        except TimeoutError:
            self._hanging.append(sending)
            return f"no answer within {seconds:g} seconds"
        # Only the status is taken from Apprise's log, which may quote the URL.
        status = re.search(r"error=(\d{3})\b", " ".join(entry.message for entry in result.logs()))
        return f"HTTP {status[1]}" if status else "no connection, or it was refused"

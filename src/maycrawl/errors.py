"""The errors that maycrawl raises on purpose. Each means "no answer": exit status 2."""

import os
from typing import Literal

ProblemCode = Literal[
    "bad-input",
    "fetch-failed",
    "undecided",
    "proof-failed",
    "nothing-to-check",
    "limit-reached",
    "not-delivered",
    "internal-error",
    "robots-file",
    "crawler-name",
    "other-hosts",
    "rows-skipped",
    "input-guessed",
    "resource-missing",
    "side-effect",
]


class MaycrawlError(Exception):
    """A problem that the message explains to the user."""

    code: ProblemCode = "bad-input"


class InternalError(MaycrawlError):
    """A fault of ours, caught so that it costs no more than the work that met it."""

    code = "internal-error"

    @classmethod
    def of(cls, fault: Exception) -> "InternalError":
        """With MAYCRAWL_DEBUG set, this raises the fault instead."""
        if os.environ.get("MAYCRAWL_DEBUG"):
            raise fault
        return cls(f"internal error: {fault!r}. Set MAYCRAWL_DEBUG=1 for a traceback to report.")


class InputError(MaycrawlError):
    """A file, option or name that cannot be used."""


class InvalidURLError(InputError, ValueError):
    """Text that is neither a URL nor a path."""


class FetchError(MaycrawlError):
    """No usable HTTP response. This says nothing about what the site allows."""

    code = "fetch-failed"


class PrivateAddressError(FetchError):
    """The address guard refused to connect."""


class LocalFetchError(FetchError):
    """This machine ran out of files or memory, so the site was never asked."""


class UndecidedError(MaycrawlError):
    """An exact answer would cost more than the work budget."""

    code = "undecided"


class ProofError(MaycrawlError):
    """An edit could not be shown to do what was asked, so it was not made."""

    code = "proof-failed"

"""The errors that maycrawl raises on purpose. Each means "no answer": exit status 2."""


class MaycrawlError(Exception):
    """A problem that the message explains to the user."""


class InputError(MaycrawlError):
    """A file, option or name that cannot be used."""


class InvalidURLError(InputError, ValueError):
    """Text that is neither a URL nor a path."""


class FetchError(MaycrawlError):
    """No usable HTTP response. This says nothing about what the site allows."""


class UndecidedError(MaycrawlError):
    """An exact answer would cost more than the work budget."""


class ProofError(MaycrawlError):
    """An edit could not be shown to do what was asked, so it was not made."""

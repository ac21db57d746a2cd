"""Test robots.txt before it costs traffic.

>>> robots = parse("User-agent: *\\nDisallow: /checkout/")
>>> robots.allows("https://example.com/checkout/pay", "Googlebot")
False
"""

from importlib import import_module
from typing import TYPE_CHECKING

from maycrawl.errors import (
    InputError,
    InvalidURLError,
    MaycrawlError,
    UndecidedError,
)
from maycrawl.protocol.crawler import Crawler
from maycrawl.protocol.policy import Policy
from maycrawl.robots import Robots, Verdict, parse
from maycrawl.version import __version__

if TYPE_CHECKING:
    from maycrawl.judge.auditing.findings import Finding
    from maycrawl.judge.auditing.run import audit
    from maycrawl.proofs.changes import Change
    from maycrawl.proofs.diff import Diff, diff

__all__ = [
    "Change",
    "Crawler",
    "Diff",
    "Finding",
    "InputError",
    "InvalidURLError",
    "MaycrawlError",
    "Policy",
    "Robots",
    "UndecidedError",
    "Verdict",
    "__version__",
    "audit",
    "diff",
    "parse",
]

# Loaded on first use: a crawler that only wants verdicts should not wait for them.
_LATE = {
    "Change": "proofs.changes",
    "Diff": "proofs.diff",
    "diff": "proofs.diff",
    "Finding": "judge.auditing.findings",
    "audit": "judge.auditing.run",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LATE:
            raise AttributeError(f"module 'maycrawl' has no attribute {name!r}")
        return getattr(import_module(f"maycrawl.{_LATE[name]}"), name)

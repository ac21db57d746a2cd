"""Where a URL ends for a crawler, and what to do about that."""

from typing import Literal

Ending = Literal[
    "blocked",
    "refused",
    "noindex",
    "canonical-elsewhere",
    "gone",
    "failing",
    "unknown",
    "indexable",
]
Hidden = Literal["noindex", "redirect", "gone", "canonical"]
Want = Literal["found", "gone", "either"]
Action = Literal[
    "none",
    "unblock",
    "add-noindex",
    "add-noindex-then-unblock",
    "remove-noindex",
    "let-through",
    "fix-redirect",
    "fix-canonical",
    "restore",
    "fix-server",
]

MEND_HOME_NOINDEX = (
    'Unless it is meant, remove the noindex. In WordPress, untick "Discourage search engines" '
    "under Settings, Reading. A header comes from the server, the CDN or the hosting platform."
)

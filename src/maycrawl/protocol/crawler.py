"""Who reads the file."""

from dataclasses import dataclass

from maycrawl.protocol.dialects import dialect_named


@dataclass(frozen=True, slots=True)
class Crawler:
    """A crawler uses the groups that name it; else its first named fallback's; else `*`."""

    token: str
    dialect: str = "rfc9309"
    fallbacks: tuple[str, ...] = ()
    skips_star: bool = False

    def __post_init__(self) -> None:
        dialect_named(self.dialect)
        object.__setattr__(self, "fallbacks", tuple(self.fallbacks))

    def __hash__(self) -> int:
        return hash(self.token)  # it is the key of most look-ups


ANY_OTHER = Crawler("*")
"""A crawler that no group names."""

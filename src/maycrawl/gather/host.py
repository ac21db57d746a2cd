"""What a use case may do outside itself. Each front door provides one."""

from typing import TYPE_CHECKING, NamedTuple

from maycrawl.gather.net.fetcher import Fetcher

if TYPE_CHECKING:
    from maycrawl.gather.workers import Workers


class Host(NamedTuple):
    fetcher: Fetcher
    scheduler: str | None = None
    opens_files: bool = True
    """False where input comes from strangers, so that nothing in it can name a local file."""

    @property
    def workers(self) -> "Workers":
        from maycrawl.gather.workers import Workers  # `check` starts sooner without it

        return Workers(self.scheduler)

"""What a use case may do outside itself. Each front door provides one."""

from typing import NamedTuple

from maycrawl.gather.net.fetcher import Fetcher


class Host(NamedTuple):
    fetcher: Fetcher
    scheduler: str | None = None
    """The address of a Dask cluster. Without one, work stays on this machine."""
    opens_files: bool = True
    """False where input comes from strangers, so that nothing in it can name a local file."""

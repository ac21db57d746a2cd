"""In a browser, a package is fetched only when it is first imported."""

import sys
import zipfile
from collections.abc import Callable, Mapping

from maycrawl.errors import LocalFetchError


class _Fetching:
    """It only puts the package on the path, where the usual finders then see it."""

    def __init__(
        self, archives: Mapping[str, str], folder: str, provide: Callable[[str], bool]
    ) -> None:
        self.archives, self.folder, self.provide = archives, folder, provide
        self.provided: set[str] = set()

    def find_spec(self, package: str, *where: object) -> None:
        if (name := self.archives.get(package)) is None or name in self.provided:
            return
        if not self.provide(name):
            raise LocalFetchError(
                "A part of maycrawl could not be fetched. Reload the page while online."
            )
        self.provided.add(name)
        with zipfile.ZipFile(archive := f"{self.folder}/{name}.zip") as packed:
            is_compiled = any(member.endswith(".so") for member in packed.namelist())
            if is_compiled:  # that cannot run from within an archive
                packed.extractall(archive := f"{self.folder}/{name}")
        sys.path.append(archive)


def load_on_demand(
    archives: Mapping[str, str], folder: str, provide: Callable[[str], bool]
) -> None:
    """`archives` names the one of each package.

    `provide` puts NAME.zip into the folder, and returns whether it could."""
    sys.meta_path.insert(0, _Fetching(archives, folder, provide))

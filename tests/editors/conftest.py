import shutil
import subprocess

import pytest
from support import SHOP, program


@pytest.fixture
def shop(tmp_path):
    """The example shop as a repository, with its export as evidence."""
    folder = shutil.copytree(SHOP, tmp_path / "shop")
    with (folder / "maycrawl.toml").open("a") as config:
        config.write('\n[evidence]\nurls = ["Pages.csv"]\n')
    git = [program("git"), "-C", folder, "-c", "user.name=Test", "-c", "user.email=t@example.com"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *step], check=True)
    return folder

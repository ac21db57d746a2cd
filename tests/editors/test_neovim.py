import json
import os
import re
import subprocess
from pathlib import Path

from support import MAYCRAWL, PROJECT, program


def test_a_harmful_draft_is_mended_in_neovim_with_the_manuals_lines(shop, tmp_path):
    (setup,) = re.findall(r"```lua\n(.*?)```", (PROJECT / "docs/editors.md").read_text(), re.DOTALL)
    (tmp_path / "init.lua").write_text(setup)
    draft = (
        (shop / "robots-draft.txt")
        .read_text()
        .replace("User-agent: GPTBot", "Disallow: /\U0001f600/\u200b\nUser-agent: GPTBot")
    )
    (shop / "robots-draft.txt").write_text(draft)
    script = Path(__file__).with_name("mend.lua")
    path = f"{Path(MAYCRAWL).parent}{os.pathsep}{os.environ['PATH']}"
    run = subprocess.run(
        [
            program("nvim"),
            "--headless",
            "-n",
            "-i",
            "NONE",
            "-u",
            tmp_path / "init.lua",
            "-l",
            script,
        ],
        cwd=shop,
        env=os.environ
        | {"PATH": path, "XDG_STATE_HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert run.returncode == 0, run.stderr
    seen = json.loads(run.stdout)
    assert {"Claude-Bot", "/blog", "\u200b"} <= set(seen["marked"].values())
    assert any("2 of your 6 URLs, with 3,354 clicks" in note for note in seen["notes"])
    assert seen["left"] == 0
    assert "User-agent: Googlebot" in (shop / "robots.txt").read_text()
    assert subprocess.run([MAYCRAWL, "test"], cwd=shop, capture_output=True).returncode == 0

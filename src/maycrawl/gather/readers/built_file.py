"""Finds the robots.txt of a folder, which may be that of a framework's project."""

import os
from pathlib import Path

from maycrawl.errors import InputError

_BUILT = (
    ".next/server/app/robots.txt.body",
    "out/robots.txt",  # Next.js, exported
    ".output/public/robots.txt",  # Nuxt
    "dist/robots.txt",  # Astro
    "dist/client/robots.txt",
    "build/robots.txt",  # SvelteKit
    "build/client/robots.txt",
    "build/prerendered/robots.txt",
    ".svelte-kit/output/prerendered/pages/robots.txt",
    ".svelte-kit/output/client/robots.txt",
    ".vercel/output/static/robots.txt",
    "_site/robots.txt",
)
_COPIED_AS_THEY_ARE = ("public/robots.txt", "static/robots.txt")
_CODE = (
    "app/robots.*",
    "src/app/robots.*",
    "src/pages/robots.txt.*",
    "src/routes/robots.txt/+server.*",
    "server/routes/robots.txt.*",
    "layouts/robots.txt",
)
_SIGNS_OF_HUGO = ("hugo.toml", "hugo.yaml", "hugo.json", ".hugo_build.lock")


def robots_in(folder: str) -> tuple[str, bool]:
    """Its path, and whether a build wrote it. Of several builds, the latest counts."""
    root = Path(folder)
    is_hugo = any((root / name).exists() for name in _SIGNS_OF_HUGO)
    built = [root / name for name in (*_BUILT, *["public/robots.txt"] * is_hugo)]
    latest = max(filter(Path.is_file, built), key=os.path.getmtime, default=None)
    code = [path for pattern in _CODE for path in root.glob(pattern)]
    copied = [root / name for name in _COPIED_AS_THEY_ARE if root / name not in built]
    sources = code or list(filter(Path.is_file, copied))
    is_newer = latest and sources and sources[0].stat().st_mtime > latest.stat().st_mtime
    if latest and is_newer and (code or sources[0].read_bytes() != latest.read_bytes()):
        raise InputError(f"{sources[0]} has changed since the build wrote {latest}. Build again.")
    if latest:
        return str(latest), True
    if code:
        raise InputError(
            f"{code[0]} makes the robots.txt, and no build has written one. Run the build. If the "
            "file is made on request, give the address of the running site."
        )
    if sources:
        return str(sources[0]), False
    raise InputError(
        f"Cannot read {root / 'robots.txt'}: there is none, and no build has written one."
    )

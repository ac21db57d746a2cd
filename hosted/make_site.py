"""Writes the page with no install as static files. Usage: make_site.py FOLDER"""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from importlib.resources import files
from pathlib import Path

from maycrawl.web.in_browser import respond

HERE = Path(__file__).parent
PYODIDE = "314.0.8"
WHEELS_FOR = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]
MARKUPSAFE = "markupsafe==3.0.4"
"""It has no wheel for a browser, and runs as plain Python without its compiled part."""

OF_NO_USE = ["cli", "editor", "integrations", "mcp_server", "web/static"]
POLICY = (
    "default-src 'none'; script-src 'self'; worker-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self' https: http:; base-uri 'none'; form-action 'none'"
)
"""It connects elsewhere only for a robots.txt that the visitor asks for."""


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True)


def fetch_pyodide(scratch: Path) -> Path:
    quietly = "--no-save --no-package-lock --no-audit --no-fund --ignore-scripts --silent".split()
    run("npm", "install", *quietly, "--prefix", scratch, f"pyodide@{PYODIDE}")
    return scratch / "node_modules" / "pyodide"


def fetch_packages(target: Path) -> None:
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-compile"]
    pip += ["--only-binary", ":all:", "--target", str(target)]
    run(*pip, *WHEELS_FOR, "-r", HERE / "requirements.txt")
    run(*pip, MARKUPSAFE)
    for compiled in (target / "markupsafe").glob("_speedups*"):
        compiled.unlink()
    shutil.rmtree(target / "bin", ignore_errors=True)
    shutil.copy(HERE / "ada_url.py", target)
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(str(files("maycrawl")), target / "maycrawl", ignore=caches)
    for part in OF_NO_USE:
        shutil.rmtree(target / "maycrawl" / part)


def pack(archive: Path, tops: list[Path]) -> None:
    """The same sources give the same bytes, and so the same release."""
    with zipfile.ZipFile(archive, "w") as packed:
        for top in tops:
            for path in filter(Path.is_file, [top, *sorted(top.rglob("*"))]):
                entry = zipfile.ZipInfo(path.relative_to(top.parent).as_posix())
                packed.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED, 9)


def write_archives(engine: Path, sources: Path) -> dict[str, object]:
    """Returns which to fetch first, and which holds each package."""
    first = set(json.loads((sources / "first.json").read_text()))
    by_archive: defaultdict[str, list[Path]] = defaultdict(list)
    for top in sorted((sources / "stdlib").iterdir()):
        is_first = top.stem in first or top.stem.startswith("_sysconfig")
        by_archive["python_stdlib" if is_first else "more_stdlib"].append(top)
    for top in sorted((sources / "packages").iterdir()):
        if top.suffix != ".dist-info":
            by_archive[top.stem].append(top)
    for name, tops in by_archive.items():
        pack(engine / f"{name}.zip", tops)
    del by_archive["python_stdlib"]  # Pyodide loads that itself
    return {
        "first": sorted(first & by_archive.keys()),
        "archives": {top.stem: name for name, tops in by_archive.items() for top in tops},
        "sizes": {path.name: path.stat().st_size for path in sorted(engine.iterdir())},
    }


def write_engine(engine: Path, scratch: Path) -> None:
    pyodide, sources = fetch_pyodide(scratch), scratch / "sources"
    fetch_packages(packages := sources / "packages")
    shutil.unpack_archive(pyodide / "python_stdlib.zip", sources / "stdlib")
    run("node", HERE / "compile.mjs", pyodide, sources)
    engine.mkdir()
    # Not every file server knows .mjs.
    shutil.copy(pyodide / "pyodide.mjs", engine / "pyodide.js")
    shutil.copy(pyodide / "pyodide.asm.mjs", engine / "pyodide.asm.js")
    shutil.copy(pyodide / "pyodide.asm.wasm", engine)
    lock = json.loads((pyodide / "pyodide-lock.json").read_text("utf-8")) | {"packages": {}}
    (engine / "pyodide-lock.json").write_text(json.dumps(lock))
    (engine / "contents.json").write_text(json.dumps(write_archives(engine, sources)))
    (engine / "start.json").write_bytes(respond("start", "{}", "", [], print).content)
    (engine / "licences.txt").write_text(licences(packages), "utf-8")


def licences(packages: Path) -> str:
    notice = (
        f"Pyodide {PYODIDE} is under the Mozilla Public License 2.0, and holds CPython under the "
        "Python Software Foundation License. Its source is at https://github.com/pyodide/pyodide."
    )
    found = (
        path for info in sorted(packages.glob("*.dist-info")) for path in sorted(info.rglob("*"))
    )
    texts = (
        f"{path.relative_to(packages).parts[0].removesuffix('.dist-info')}\n\n{path.read_text('utf-8')}"
        for path in found
        if path.is_file() and re.match(r"(?i)licen[cs]e|copying|notice", path.name)
    )
    return "\n\n----\n\n".join([notice, *texts])


def page_for(release: str, page: str) -> str:
    marks = (
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        '  <meta name="referrer" content="no-referrer">\n'
        '  <meta name="engine" content="browser">\n  <title>'
    )
    own_files = re.sub(r'\b(href|src)="(?=[\w/-]+\.\w+")', rf'\1="{release}/', page)
    return own_files.replace("<title>", marks, 1)


def build(site: Path) -> None:
    """All but the page lies in a folder named for its content, so that releases never mix."""
    with tempfile.TemporaryDirectory() as name:
        scratch, assets = Path(name), Path(name, "assets")
        shutil.copytree(str(files("maycrawl.web") / "static"), assets)
        write_engine(assets / "engine", scratch)
        paths = sorted(path.relative_to(assets) for path in assets.rglob("*") if path.is_file())
        content = hashlib.sha256(b"".join((assets / path).read_bytes() for path in paths))
        release = f"release-{content.hexdigest()[:12]}"
        page = page_for(release, (assets / "index.html").read_text("utf-8"))
        (assets / "index.html").unlink()
        for old in site.glob("release-*"):
            shutil.rmtree(old)
        shutil.copytree(assets, site / release)
    kept = [f"{release}/{path.as_posix()}" for path in paths if path.name != "index.html"]
    worker = (HERE / "service-worker.js").read_text("utf-8")
    contents = json.dumps({"name": release, "files": kept})
    (site / "service-worker.js").write_text(worker.replace("self.RELEASE", contents), "utf-8")
    (site / "index.html").write_text(page, "utf-8")


if __name__ == "__main__":
    build(Path(sys.argv[1]))

"""Runs in Pyodide. Notes what a first audit imports, and turns all sources into bytecode."""

import json
import sys
from pathlib import Path

SOURCES = Path("/sources")


def imported_by_a_first_audit() -> list[str]:
    sys.dont_write_bytecode = True
    sys.path.append(str(SOURCES / "packages"))
    import maycrawl.web.packages  # noqa: F401
    from maycrawl.web.in_browser import respond

    draft = {"robots": {"text": "User-agent: *\nDisallow: /a"}, "site": "https://www.example.com"}
    asked = json.dumps({**draft, "old": {}, "urls": ["/a"], "pasted": True})
    for route in ("open", "check", "diff", "audit"):
        reply = respond(route, asked, "", [], print)
        if reply.status != 200:
            raise RuntimeError(reply.content)
    return sorted({name.partition(".")[0] for name in sys.modules})


def compile_all() -> None:
    from py_compile import PycInvalidationMode, compile

    for path in sorted(SOURCES.rglob("*.py")):
        name = "/".join(path.parts[3:])
        compile(str(path), f"{path}c", name, True, 2, PycInvalidationMode.UNCHECKED_HASH)
        path.unlink()


(SOURCES / "first.json").write_text(json.dumps(imported_by_a_first_audit()))
compile_all()

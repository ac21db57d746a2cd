"""A plain LSP client over pipes, so that the server is not checked against its own library."""

import json
import queue
import re
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

MAYCRAWL = Path(sys.executable).with_name("maycrawl")  # the benchmarks use this client too


class Editor:
    def __init__(self, folder):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([MAYCRAWL, "lsp"], stdin=pipe, stdout=pipe, cwd=folder)
        self.texts, self.versions, self.published = {}, {}, []
        self._ids, self._inbox = count(), queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()
        self.ask("initialize", processId=None, rootUri=None, capabilities={})
        self.tell("initialized")

    def _read(self):
        while header := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            self._inbox.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def _wait_for(self, is_it):
        while True:
            message = self._inbox.get(timeout=60)
            if message.get("method") == "textDocument/publishDiagnostics":
                self.published.append(message["params"])
            if is_it(message):
                return message

    def tell(self, method, **params):
        self._send(method=method, params=params)

    def ask(self, method, **params):
        self._send(id=(id := next(self._ids)), method=method, params=params or None)
        reply = self._wait_for(lambda message: message.get("id") == id)
        assert "error" not in reply, reply
        return reply["result"]

    def type(self, path, text=None, language="robots"):
        """It opens the file, or changes its text, and waits for nothing."""
        uri = path if isinstance(path, str) else path.as_uri()
        text = self.texts[uri] = path.read_bytes().decode() if text is None else text
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        document = {"uri": uri, "version": version}
        self.uri = uri
        if version == 1:
            document |= {"languageId": language, "text": text}
            self.tell("textDocument/didOpen", textDocument=document)
        else:
            self.tell(
                "textDocument/didChange", textDocument=document, contentChanges=[{"text": text}]
            )

    def next_marks(self):
        wanted = {"uri": self.uri, "version": self.versions[self.uri]}
        found = self._wait_for(lambda one: wanted.items() <= (one.get("params") or {}).items())
        return found["params"]["diagnostics"]

    def marks(self, path, text=None):
        self.type(path, text)
        return self.next_marks()

    def at(self, method, line, character=0):
        position = {"line": line - 1, "character": character}
        return self.ask(f"textDocument/{method}", textDocument={"uri": self.uri}, position=position)

    def over(self, method, first=1, last=100_000, **more):
        span = {
            "start": {"line": first - 1, "character": 0},
            "end": {"line": last - 1, "character": 0},
        }
        return self.ask(
            f"textDocument/{method}", textDocument={"uri": self.uri}, range=span, **more
        )

    def actions(self, line, **context):
        found = self.over("codeAction", line, line, context={"diagnostics": [], **context})
        return {action["title"]: action for action in found}

    def notes(self):
        return {hint["position"]["line"] + 1: hint["tooltip"] for hint in self.over("inlayHint")}

    def lenses(self):
        found = self.ask("textDocument/codeLens", textDocument={"uri": self.uri})
        return [lens["command"]["title"] for lens in found]

    def text_after(self, action):
        (change,) = action["edit"]["documentChanges"]
        assert change["textDocument"] == {"uri": self.uri, "version": self.versions[self.uri]}
        text = self.texts[self.uri]
        starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]

        def offset(position):
            start = starts[position["line"]]
            units = text[start:].encode("utf-16-le")[: 2 * position["character"]]
            return start + len(units.decode("utf-16-le"))

        for edit in reversed(change["edits"]):
            start, end = map(offset, (edit["range"]["start"], edit["range"]["end"]))
            text = text[:start] + edit["newText"] + text[end:]
        return text

    def close(self):
        self.ask("shutdown")
        self._send(method="exit")
        self.process.stdin.close()
        return self.process.wait(30)

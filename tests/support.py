"""Loopback sites, the command line, and the case files."""

import gzip
import json
import os
import shutil
import socket
import subprocess
import sys
import tarfile
import threading
import time
import zlib
from contextlib import contextmanager, suppress
from functools import cache, partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import ClassVar, NamedTuple

import brotli
import pytest
from click.testing import CliRunner

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PROJECT = Path(__file__).resolve().parent.parent
CORPUS = PROJECT.parent / "shared" / "corpus"
SHOP = PROJECT / "examples" / "shop"
MAYCRAWL = str(Path(sys.executable).with_name("maycrawl"))
COMPRESSORS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": partial(brotli.compress, quality=4),
    "zstd": zstd.compress,
}


def cases(name):
    """Model-written cases."""
    text = (PROJECT / "tests" / "cases" / f"{name}.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]


def files_in(name):
    archive = CORPUS / f"{name}.tar.xz"
    if not archive.exists():
        pytest.skip("the public corpus is not in ../shared/corpus")
    with tarfile.open(archive) as tar:
        return {item.name: tar.extractfile(item).read() for item in tar if item.isfile()}


def star(*rules):
    return "User-agent: *\n" + "".join(f"{rule}\n" for rule in rules)


def warc_record(url, body="", status=200, date="2026-12-01T00:00:00Z", kind="response", **headers):
    """Written by hand, so that the reader is not checked against its own library."""
    lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
    block = f"HTTP/1.1 {status} X\r\n{lines}\r\n".encode()
    block += body.encode() if isinstance(body, str) else body
    head = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Date: {date}\r\nWARC-Target-URI: {url}\r\n"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def program(name, *other_names):
    path = os.environ["PATH"] + os.pathsep + "/usr/sbin"
    found = next(filter(None, (shutil.which(one, path=path) for one in (name, *other_names))), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


def chromium():
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    return program(next(filter(shutil.which, names), "chromium"))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command, port, folder, **more):
    environment = os.environ | {"HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    with subprocess.Popen(command, env=environment, start_new_session=True, **more) as server:
        try:
            for _ in range(400):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield
        finally:
            server.terminate()


def nginx_serving(folder, port, configuration):
    temporary = "".join(
        f"{kind}_temp_path {folder};" for kind in "client_body proxy fastcgi uwsgi scgi".split()
    )
    (folder / "conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} "
        f"http {{ {temporary} {configuration} }}"
    )
    return serving([program("nginx"), "-e", "stderr", "-c", folder / "conf"], port, folder)


def fetched_for_tests(name):
    """A file that `make test` gets from npm."""
    path = Path(MAYCRAWL).parent.parent / name
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"`make test` fetches {name}")
    return path.read_text("utf-8")


class Request(NamedTuple):
    path: str
    headers: object
    body: bytes
    method: str
    time: float


class Site:
    """A real HTTP server on loopback. A route is (status, headers, body) or a function."""

    usual_headers: ClassVar = {}

    def __init__(self, robots=None, host="127.0.0.1", tls=None, keep_alive=False):
        self.routes, self.requests, self.client_ports = {}, [], set()
        self.otherwise = (404, {}, b"not found")
        if robots is not None:
            self.serve("/robots.txt", robots)
        site = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1" if keep_alive else "HTTP/1.0"
            disable_nagle_algorithm = True

            def do_GET(self):
                site.client_ports.add(self.client_address[1])
                self.body = body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                site.requests.append(
                    Request(self.path, self.headers, body, self.command, time.monotonic())
                )
                route = site.routes.get(self.path, site.otherwise)
                with suppress(ConnectionError):
                    if answer := route(self) if callable(route) else route:
                        self.answer(*answer)

            do_POST = do_PATCH = do_OPTIONS = do_GET

            def answer(self, status, headers, body):
                body = body.encode() if isinstance(body, str) else body
                self.send_response(status)
                defaults = {"Content-Type": "text/plain", "Content-Length": len(body)}
                defaults |= Site.usual_headers
                for name, values in (defaults | headers).items():
                    for value in values if isinstance(values, list) else [values]:
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *args):
                pass

        self.server = ThreadingHTTPServer((host, 0), Handler)
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.port = self.server.server_address[1]
        self.url = f"{'https' if tls else 'http'}://{host}:{self.port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def serve(self, path, body="", status=200, **headers):
        named = {name.replace("_", "-").title(): value for name, value in headers.items()}
        self.routes[path] = (status, named, body)

    def page(self, path, html="<p>A page.", *links, **headers):
        anchors = "".join(f'<a href="{link}">A link</a>' for link in links)
        self.serve(path, html + anchors, **{"content_type": "text/html", **headers})

    def ask_for_password(self):
        """Each route so far answers 401 to all but the URL that this returns."""

        def guarded(route, handler):
            is_known = handler.headers["Authorization"] == "Basic YW5uOnMzY3JAdA=="
            return route if is_known else (401, {}, "Who are you?")

        self.routes = {path: partial(guarded, route) for path, route in self.routes.items()}
        return self.url.replace("//", "//ann:s3cr%40t@")

    def redirect(self, path, target, status=301):
        self.serve(path, status=status, location=target)

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def close(self):
        self.server.shutdown()
        self.server.server_close()


PUBLIC_STAND_IN = "127.0.0.2"


def project_of(fetcher):
    from maycrawl.app.project import Project
    from maycrawl.gather.host import Host

    return Project(Host(fetcher))


def pretend_fetcher(names, headers=(), **settings):
    """A fake resolver, under which one loopback address plays the public internet."""
    from maycrawl.gather.net.addresses import reach_needed
    from maycrawl.gather.net.fetcher import Fetcher
    from maycrawl.gather.net.messages import FetchSettings
    from maycrawl.site.served import Reach

    def resolve(host, port):
        answer = names.get(host, host if host.startswith("127.") else None)
        if answer is None:
            raise socket.gaierror(-2, "Name or service not known")
        return answer() if callable(answer) else [answer]

    def classify(address):
        return Reach.PUBLIC if address == PUBLIC_STAND_IN else reach_needed(address)

    return Fetcher(FetchSettings(resolver=resolve, classify=classify, **settings), headers)


@cache
def validator(name, route=None):
    """The published schema, made strict: a key that it does not describe is a fault of ours."""
    from jsonschema import Draft202012Validator

    schema = json.loads((PROJECT / "docs" / "schemas" / f"{name}.json").read_text("utf-8"))
    for part in schema["$defs"].values():
        if "properties" in part:
            part["additionalProperties"] = False
    if route:
        schema["$ref"] = f"#/$defs/route:{route.replace('/', '-')}"
    return Draft202012Validator(schema)


class Run(NamedTuple):
    code: int
    out: str
    err: str
    raw: bytes
    command: str

    @property
    def json(self):
        data = json.loads(self.out)
        # Rows are all made alike, and validating thousands would be slow.
        sample = {key: data[key][:50] for key in ("results", "sites") if key in data}
        validator(self.command).validate(data | sample)
        return data

    @property
    def findings(self):
        return {finding["id"]: finding for finding in self.json["findings"]}

    @property
    def words(self):
        """Both streams, with wrapped lines joined."""
        return " ".join((self.out + " " + self.err).split())


class Cli:
    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, name):
        return (self.folder / name).read_bytes()

    def __call__(self, *args, stdin=None, may_fail=False):
        from maycrawl.cli.main import main

        result = CliRunner().invoke(main, list(map(str, args)), stdin, catch_exceptions=False)
        assert may_fail or "internal error" not in result.stderr, result.stderr
        return Run(result.exit_code, result.stdout, result.stderr, result.stdout_bytes, args[0])


def built_site():
    folder = PROJECT / "dist" / "site"
    if not (folder / "index.html").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("`make site` builds the page")
    return folder

import pytest
from support import free_port

from . import servers


@pytest.fixture(scope="session")
def running(request, tmp_path_factory):
    """Each platform starts once, when a test first names it."""
    with getattr(servers, request.param)(tmp_path_factory.mktemp(request.param)) as platform:
        yield platform


@pytest.fixture
def platform(running, monkeypatch, own_environment):
    """As installed. A request for any other host would fail at a closed port on this machine."""
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield running
    for name in ("robots.txt", "noindex"):
        (running.folder / name).unlink(missing_ok=True)

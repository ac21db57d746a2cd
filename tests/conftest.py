import gc

import pytest
from hypothesis import HealthCheck, settings
from support import Cli, Site, files_in

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # as the command does


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path):
    for name in ("http_proxy", "https_proxy", "all_proxy", "MAYCRAWL_NOTIFY", "GITHUB_ACTIONS"):
        monkeypatch.delenv(name.lower(), raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("MAYCRAWL_DEBUG", "1")  # or a fault in a check would be only a finding
    monkeypatch.setenv("COLUMNS", "80")


@pytest.fixture(scope="session")
def corpus():
    return files_in("robots")


@pytest.fixture(scope="session")
def distinct_corpus(corpus):
    """Many sites serve the very same file."""
    return {name: body for body, name in {body: name for name, body in corpus.items()}.items()}


@pytest.fixture(scope="session")
def corpus_2025():
    return files_in("robots-2025")


@pytest.fixture
def new_site():
    sites = []

    def start(*args, **kwargs):
        sites.append(Site(*args, **kwargs))
        return sites[-1]

    yield start
    for site in sites:
        site.close()


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Cli(tmp_path)

import gzip
import re

import pytest
from support import SHOP

from maycrawl.gather.readers.logs import cores, spans
from maycrawl.gather.readers.logs.sources import LogFile

LINES = ((SHOP / "week.log").read_text().splitlines(keepends=True) * 20)[:600]


@pytest.fixture
def small_spans(monkeypatch):
    def shrink():
        monkeypatch.setattr(spans, "SPAN", 5_000)
        monkeypatch.setattr(cores, "_WORTH_SHARING", 0)
        monkeypatch.setattr(cores, "cores", lambda: 2)

    return shrink


def test_one_log_on_several_cores_gives_the_same_report(cli, small_spans):
    lines = [*LINES]
    lines[300] = lines[500] = "no request\n"
    lines[400:] = (line.replace('" 200 ', '" 20 ') for line in lines[400:])
    cli.write("a.log", "".join(lines))
    commands = [
        ("logs", "a.log", "--robots", SHOP / "robots.txt", "--format", "json"),
        ("check", "--log", "a.log", "--robots", SHOP / "robots.txt", "--format", "csv"),
    ]
    whole = [cli(*command) for command in commands]
    assert "(lines 301 and 501)" in whole[0].err
    assert '"20" in line 4' in whole[0].err
    small_spans()
    assert len(spans.in_spans(LogFile("a.log"), 2)) > 3
    assert [cli(*command) for command in commands] == whole


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress("".join(LINES).encode(), 0),
        "".join(LINES).encode("utf-16"),
        b"#Fields: date time cs-uri-stem\n" + b"2026-12-01 10:00:00 /a\n" * 5000,
        b'{"requestId": "1", "source": "edge", "proxy": {"path": "/a"}}\n' * 2000,
    ],
    ids=["packed", "UTF-16", "under a header", "JSON"],
)
def test_a_log_whose_lines_do_not_stand_alone_is_not_cut(cli, small_spans, content):
    small_spans()
    assert spans.in_spans(file := LogFile(cli.write("a.log", content)), 2) == [file]


def test_one_odd_status_or_time_among_thousands_is_told(cli):
    lines = LINES * 7
    lines[1210] = re.sub(r'" \d{3} ', '" 20 ', lines[1210])
    lines[2001] = re.sub(r"\[\d\d/\w+", "[31/Foo", lines[2001])
    told = cli("logs", cli.write("a.log", "".join(lines))).words
    assert '"20" in line 1211' in told
    assert "line 2002, has the time" in told

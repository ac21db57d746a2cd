"""What happens to a log while it is written: its format is changed, or its server crashes."""

import gzip
from itertools import permutations

import pytest
from shop_logs import line
from support import star

from maycrawl.gather.readers.logs.hit import ADDRESS, HOST, TARGET
from maycrawl.gather.readers.logs.meanings import host_of
from maycrawl.gather.readers.logs.recognition import Recogniser

PLAIN = line("/a").strip()
WITH_A_HOST = [
    f"b.example:443 {PLAIN}",
    PLAIN.replace(" - ", " b.example ", 1),
    PLAIN.replace("] ", "] b.example "),
    f"{PLAIN} b.example",
    f'{PLAIN} "b.example"',
]


def logs(cli, text, *options):
    return cli("logs", cli.write("a.log", text), *options, "--format", "json").json


@pytest.mark.parametrize("later_lines", [1, 20, 50])
def test_each_line_keeps_its_host_when_the_format_changes(later_lines):
    for first, later in permutations([PLAIN, *WITH_A_HOST], 2):
        lines = [first] * 20 + [later] * later_lines
        read = [(host_of(hit[HOST]), hit[ADDRESS]) for hit in Recogniser().hits(lines)]
        expected = [("b.example" * (one != PLAIN), "192.0.2.1") for one in lines]
        assert read == expected, (first, later)


def test_no_cut_swallows_the_next_request_without_a_word():
    for cut in range(len(PLAIN)):
        glued = PLAIN[:cut] + line("/next").strip()
        hit = Recogniser().hits([*[PLAIN] * 5, glued])[-1]
        assert hit is None or hit[TARGET].startswith("/next"), glued


def test_a_packed_log_that_is_cut_off_has_only_that_error(cli, tmp_path):
    packed = gzip.compress("".join(line(f"/{n}") for n in range(30_000)).encode())
    (log := tmp_path / "a.log.gz").write_bytes(packed[:-100])
    found = cli("logs", str(log), "--format", "json").json
    [error] = [one["message"] for one in found["problems"] if one["level"] == "error"]
    assert "cut off" in error and found["requests"] > 20_000


def test_many_skipped_lines_are_not_said_to_end_early(cli):
    found = logs(cli, line("/a") * 10 + "no request\n" * 1500)
    assert "skipped 1,500 rows with no request (from line 11 on)" in str(found["problems"])


def test_haproxys_escapes_are_no_fragment(cli):
    text = (
        "192.0.2.1:57720 [03/Jan/2027:10:45:35.090] f f/s 0/0/0/0/0 200 49 - - ---- 1/1/0/0/0 0/0 "
        '{a.example|#22GPTBot/1.2#22} "GET /s?q=#22a#22&sort=1 HTTP/1.1"\n'
    )
    [crawler] = logs(cli, text, "--robots", cli.write("r", star("Disallow: /*&sort=")))["crawlers"]
    assert (crawler["agent"], crawler["blocked_hits"]) == ("GPTBot", 1)


@pytest.mark.parametrize("start", ["", '""', " 192.0.2.1", "unknown, 192.0.2.7 192.0.2.1"])
def test_a_forwarded_header_in_place_of_the_address_may_be_empty(start):
    odd = PLAIN.replace("192.0.2.1", start)
    assert all(Recogniser().hits([PLAIN, odd, odd]))


def test_a_layout_that_cannot_be_read_hides_no_other():
    too_long = PLAIN + ' "-"' * 50
    assert list(map(bool, Recogniser().hits([too_long, too_long, PLAIN]))) == [False, False, True]


@pytest.mark.parametrize(
    ("usual", "start"), [("192.0.2.1 -", "192.0.2.1"), ("192.0.2.1 - -", " -")]
)
def test_a_user_with_a_dot_is_no_host(usual, start):
    heads = [usual, usual, f"{start} jo.doe"]
    hits = Recogniser().hits([PLAIN.replace("192.0.2.1 - -", head) for head in heads])
    assert [hit[HOST] for hit in hits] == [""] * 3

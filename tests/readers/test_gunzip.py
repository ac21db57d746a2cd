import gzip
import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maycrawl.gather.readers.gunzip import Gunzipper, open_gzip

MEMBERS = st.lists(st.tuples(st.binary(), st.sampled_from([b"", b"\n", b"\0\0"])), min_size=1)


@given(MEMBERS, st.integers(1, 50))
def test_members_and_padding_in_pieces_of_any_size(members, size):
    packed = b"".join(gzip.compress(data) + padding for data, padding in members)
    gunzipper, pieces = Gunzipper(), []
    for start in range(0, len(packed), size):
        pieces += gunzipper.decode(packed[start : start + size])
    assert b"".join(pieces) == b"".join(data for data, _ in members)
    assert gunzipper.is_whole and not gunzipper.has_stray_bytes


def test_a_file_seeks_as_its_content_would():
    content = random.Random(0).randbytes(300_000) + bytes(900_000)
    ours, plain = open_gzip(io.BytesIO(gzip.compress(content) + b"\n")), io.BytesIO(content)
    for move in [(250_000, 0), (-9, 2), (5, 0), (200_000, 1), (-150_000, 1), (0, 0)]:
        assert (ours.seek(*move), ours.read(20)) == (plain.seek(*move), plain.read(20))
    assert ours.read() == plain.read()


@pytest.mark.parametrize(
    ("tail", "code", "said"),
    [
        (b"\r\n", 1, "/a"),
        (b"\n/b\n", 2, "urls.gz is damaged and cannot be unpacked: other data follows"),
        (gzip.compress(b"/b\n")[:-3], 2, "urls.gz is damaged and cannot be unpacked: the gzip"),
    ],
    ids=["a newline", "added lines", "half a member"],
)
def test_only_padding_may_follow_a_list(cli, tail, code, said):
    robots = cli.write("robots.txt", "User-agent: *\nDisallow: /a\n")
    urls = cli.write("urls.gz", gzip.compress(b"/a\n") + tail)
    run = cli("check", "--robots", robots, "--urls", urls)
    assert (run.code, said in run.words) == (code, True)

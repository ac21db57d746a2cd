from hypothesis import given
from hypothesis import strategies as st
from support import files_in

from maycrawl.protocol.urls import request_path
from maycrawl.site.look_alikes import keys_of
from maycrawl.site.url_parts import parameters_of, section_of
from maycrawl.site.url_templates import template_of

NAMES = (
    "de en-GB zz shop mug red-mug 12 2026 1234567 abc1234 abc1234.diff deadbeef edit Edit ed-it "
    "edit%20 %65dit re.set reviews page a.css b.CSS c.html index.php x.PHP Special:Log "
    "Talk%3Aa a;b - _"
).split()
QUERIES = (
    "? ?a=1 ?a=b2 ?b=1 ?action=edit ?action=view ?action=v2 ?t=Special:1 ?t=x1 ?a=1&a=1=2".split()
)


def assert_keys_tell_the_parts(paths):
    parts_by_key = {}
    for key, path in zip(keys_of(paths), paths, strict=True):
        parts = section_of(path), template_of(path), tuple(parameters_of(path))
        assert parts_by_key.setdefault(key, (parts, path))[0] == parts, (path, parts_by_key[key])
    return len(parts_by_key)


def test_every_short_path_of_telling_names():
    names = [*NAMES, ""]
    paths = [
        f"/{a}/{b}/{c}" for a in ("de", "zz", "shop", "a;b", "12") for b in names for c in names
    ]
    paths += [f"/{a}{end}" for a in names for end in ("", "/", *(f"/{b}" for b in names))]
    deeper = [f"{path}/{end}" for path in paths for end in ("", "7", "mug", "a.css", "x.php")]
    assert_keys_tell_the_parts([*paths, *deeper, *(f"/a/b{query}" for query in QUERIES)])


@given(st.lists(st.lists(st.sampled_from(NAMES), min_size=1, max_size=6), min_size=1, max_size=8))
def test_longer_paths_that_differ_in_one_name(shapes):
    paths = [
        "/" + "/".join([*names[:at], other, *names[at + 1 :]])
        for names in shapes
        for at in range(len(names))
        for other in ("mug", "12", "de", "a.css", names[at])
    ]
    assert_keys_tell_the_parts(paths)


def test_real_links_have_few_keys():
    files = files_in("links").items()
    links = (
        link
        for name, body in files
        if "links" in name.rpartition("/")[2]
        for link in body.decode().splitlines()
    )
    paths = list(set(map(request_path, links)))
    assert assert_keys_tell_the_parts(paths) < len(paths) / 2

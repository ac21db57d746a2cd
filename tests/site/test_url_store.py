"""However rows are batched, and wherever they wait, each URL comes back once, as first written."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maycrawl.protocol.urls import origin_of
from maycrawl.site import url_store
from maycrawl.site.urls import Mark, UrlBatch, path_of

HOME = "https://a.example"
STARTS = [HOME, "", "https://a.example:443", "HTTPS://A.example", "https://a.example.org"]
PATHS = ["/", "/a", "/b", "/c", "/x/../a", "/a#top", "/é", "/%c3%a9", "/%C3%A9", "//a", "/a b"]


def rows_on(starts):
    url = st.tuples(st.sampled_from(starts), st.sampled_from(PATHS)).map("".join)
    return st.lists(url, min_size=1, max_size=5)


batches = st.lists(
    st.tuples(
        st.one_of(rows_on([HOME]), rows_on([""]), rows_on(STARTS)),
        st.sampled_from([Mark.LIST, Mark.LIST, Mark.SITEMAP]),
    ),
    max_size=4,
)


@settings(max_examples=500)
@given(batches, st.sampled_from([0, 700, 10**6]))
def test_each_url_comes_back_once_with_all_its_marks(given_batches, room):
    expected = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(url_store, "_MOST_IN_MEMORY", room)
        store = url_store.UrlStore()
        for urls, mark in given_batches:
            store.add(UrlBatch.of(list(urls), mark))
            for url in urls:
                key = origin_of(url) or HOME, path_of(url)
                first, marks = expected.get(key, (url, 0))
                expected[key] = first, marks | mark
    store.merge(HOME)
    found = [
        ((origin, path), (url, marks))
        for batch in store.batches()
        for origin, path, url, marks in zip(
            batch.origins, batch.paths, batch.urls(), batch.marks, strict=True
        )
    ]
    assert found == list(expected.items())
    assert +store.counts == Counter(origin for origin, _ in expected)


def test_a_repeat_that_differs_in_its_marks_from_the_rest_of_its_batch_still_counts():
    store = url_store.UrlStore()
    store.add(UrlBatch.of(["/a", "/b"], Mark.LIST))
    store.add(UrlBatch.of(["/a", "/b"], Mark.LIST).marked(Mark.EARNS, [False, True]))
    store.merge(HOME)
    assert [batch.marks for batch in store.batches()] == [[Mark.LIST, Mark.LIST | Mark.EARNS]]

import gzip

import pytest
from support import PUBLIC_STAND_IN, pretend_fetcher, project_of, star

from maycrawl import InputError
from maycrawl.app.check import check
from maycrawl.app.gathering import gather
from maycrawl.gather.net import sitemaps
from maycrawl.gather.net.origins import OriginFiles
from maycrawl.gather.sources import UrlSources

A, B = "https://shop.example/a?x=1&y=é", "https://shop.example/b"


def xml(*urls, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>\n" for url in urls)
    return f'<?xml version="1.0"?>\n<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{entries}</{root}>'


def index(*urls):
    return xml(*urls, root="sitemapindex", entry="sitemap")


def read(source):
    outcome = gather(project_of(pretend_fetcher({})), UrlSources(sitemaps=[str(source)]))
    return [url for batch in outcome.result.urls.batches() for url in batch.urls()], outcome.errors


PLAIN = xml(A.replace("&", "&amp;"), B)
FORMS = {
    "plain": PLAIN,
    "CDATA and space": xml(f"\n  <![CDATA[{A}]]> ", B),
    "space before the declaration": "\ufeff\n\n  " + PLAIN,
    "UTF-16": PLAIN.encode("utf-16"),
    "gzip under any name": gzip.compress(PLAIN.encode()),
    "gzip and a newline": gzip.compress(PLAIN.encode()) + b"\n",
    "text": f"{A}\r\n\r\n{B}",
    "images": PLAIN.replace(
        "</url>", '<i:image xmlns:i="urn:i"><i:loc>https://i.example/</i:loc></i:image></url>'
    ),
    "feed": f"<rss><channel><link>/</link><item><link><![CDATA[{A}]]></link></item>"
    f"<item><link>{B}</link></item></channel></rss>",
}


@pytest.mark.parametrize("form", FORMS)
def test_forms(site, form):
    site.serve("/map", FORMS[form])
    assert read(f"{site.url}/map") == ([A, B], [])


def test_declared_indexes_cycles_and_a_missing_child(cli, site):
    site.serve(
        "/robots.txt", star("Disallow: /b", f"Sitemap: {site.url}/i.xml", "Sitemap: /one.xml")
    )
    site.serve("/i.xml", index(*(f"{site.url}/{name}.xml" for name in ("i", "gone", "one"))))
    site.serve("/one.xml", xml(f"{site.url}/a", f"{site.url}/b"))
    run = cli("check", "--robots", site.url, "--sitemaps", "--agent", "Googlebot")
    assert run.code == 2
    assert (
        "line 2 blocks 1 of 2 sitemap URLs" in run.words and "gone.xml answered HTTP 404" in run.err
    )
    assert sorted(site.paths) == ["/gone.xml", "/i.xml", "/one.xml", "/robots.txt"]


def test_a_built_index_uses_the_files_beside_it(cli):
    cli.write("dist/sitemap-0.xml", xml(B))
    cli.write("dist/de/sitemap-0.xml", xml(B + "/de"))
    children = [f"https://shop.test/{folder}sitemap-0.xml" for folder in ("", "de/", "fr/")]
    urls, [error] = read(cli.write("dist/index.xml", index(*children)))
    assert (urls, "fr/sitemap-0.xml" in error) == ([B, B + "/de"], True)
    assert read(cli.write("dist/de/index.xml", index(children[1]))) == ([B + "/de"], [])


@pytest.mark.parametrize(
    ("child", "is_broken"),
    [
        ("", True),
        ("<Error>Denied</Error>", True),
        (xml(B, root="sitemapindex"), True),
        (xml(), False),
    ],
)
def test_a_child_that_answers_200_may_still_be_broken(site, child, is_broken):
    site.serve("/index", index(f"{site.url}/good", f"{site.url}/other"))
    site.serve("/good", xml(B))
    site.serve("/other", child)
    urls, errors = read(f"{site.url}/index")
    assert (urls, len(errors)) == ([B], is_broken)


def test_entities_are_never_expanded(cli):
    secret = cli.folder / cli.write("secret.txt", "s3cret")
    doctype = (
        f'<!DOCTYPE urlset [<!ENTITY a "inner"><!ENTITY b SYSTEM "{secret.as_uri()}">]>\n<urlset'
    )
    body = xml("https://a.example/&a;", "https://a.example/&b;", B).replace("<urlset", doctype)
    assert read(cli.write("map.xml", body)) == ([B], [])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("\n" + xml(B, A), "line 5: not well-formed XML"),
        (xml(), "holds no URLs"),
        ("<!doctype html><p>Not found", "HTML page"),
        ("Not found", "holds no URL"),
        (xml(B).replace("</url>", "</uri>"), "not well-formed"),
    ],
)
def test_what_is_no_sitemap_is_an_error(cli, body, cause):
    assert cause in read(cli.write("map.xml", body))[1][0]


def test_limits(site, monkeypatch):
    for level in range(9):
        site.serve(f"/{level}", index(f"{site.url}/{level + 1}"))
    assert "levels deep" in read(f"{site.url}/0")[1][0]
    monkeypatch.setattr(sitemaps, "FETCHED_LIMIT", 100_000)
    site.serve(
        "/bomb", gzip.compress(xml(B).replace("</urlset>", " " * 5_000_000 + "</urlset>").encode())
    )
    assert "larger than the limit" in read(f"{site.url}/bomb")[1][0]


def test_a_public_site_cannot_point_its_sitemaps_inward(new_site):
    private, public = new_site(star()), new_site(host=PUBLIC_STAND_IN)
    public.serve("/robots.txt", f"Sitemap: {private.url}/a.xml\nSitemap: /index.xml\n")
    public.serve("/index.xml", index(f"{private.url}/b.xml", f"{public.url}/pages.xml"))
    public.serve("/pages.xml", xml(f"{private.url}/page"))
    outcome = check(
        project_of(pretend_fetcher({})), [public.url], UrlSources(declared_sitemaps=True), None
    )
    assert [batch.urls() for _, batch in outcome.result.runs()] == [[public.url]]
    assert ["private address" in error for error in outcome.errors] == [True] * 3
    assert not private.requests


def test_a_list_can_span_only_so_many_origins():
    with pytest.raises(InputError, match="10,000 origins"):
        OriginFiles(pretend_fetcher({}), None, {}).fetch(
            {f"http://{n}.test": 0 for n in range(10_001)}
        )


def test_other_origins_are_left_out_of_a_live_audit(cli, new_site):
    site = new_site(star("Disallow: /b"))
    run = cli("audit", site.url, "--sitemap", cli.write("map.xml", xml(f"{site.url}/a", B)))
    assert "Left out 1 URL on https://shop.example" in run.err
    assert "sitemap-urls-blocked" not in run.out


def test_a_long_stretch_without_a_url_is_refused(cli):
    body = xml(B).replace("</urlset>", f"<!-- {'x' * 5_000_000} --></urlset>")
    assert "4 MiB without listing a URL" in read(cli.write("map.xml", body))[1][0]


@pytest.mark.parametrize("encoding", ["Shift_JIS", "UTF-16", "utf-8"])
def test_a_declared_encoding_is_obeyed(cli, encoding):
    body = f'<?xml version="1.0" encoding="{encoding}"?><urlset><url><loc>https://a.test/日本</loc>'
    name = cli.write("map.xml", f"{body}</url></urlset>".encode(encoding))
    run = cli("check", "--robots", cli.write("r.txt", star("Disallow: /日本")), "--sitemap", name)
    assert run.code == 1

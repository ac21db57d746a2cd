from support import SHOP, star

OLD = star("Disallow: /checkout/", "Disallow: /blog/")


def run_diff(cli, new, *args, old=OLD):
    return cli("diff", cli.write("old.txt", old), cli.write("new.txt", new), *args)


def test_lines_that_take_nothing_away_are_listed_apart_and_do_not_count(cli):
    new = star("Host: a.b", "Disallow: /blog/", "Disallow: /checkout/", "Sitemap: https://a.b/s")
    run = run_diff(cli, new)
    assert run.code == 0
    assert "Every crawler treats every URL the same" in run.out
    assert "added Host: a.b" in run.out and "added Sitemap: https://a.b/s" in run.out


def test_a_new_group_is_explained(cli):
    run = run_diff(cli, OLD + "User-agent: Googlebot\nDisallow: /tmp/\n", "--format", "json")
    blocked, opened, _ = run.json["changes"]
    assert (run.code, run.json["equivalent"]) == (1, False)
    assert (blocked["direction"], blocked["example"], blocked["new_line"]) == (
        "blocked",
        "/tmp/",
        5,
    )
    assert (opened["example"], opened["old_line"], opened["new_line"]) == ("/checkout/", 2, None)
    assert opened["cause"] == "Googlebot now has its own group and no longer reads lines 2-3."
    assert {"Googlebot", "Googlebot-Image", "Applebot"} <= set(opened["agents"])
    assert "Bingbot" not in opened["agents"]


def test_search_losses_come_first_and_sets_replace_long_lists(cli):
    new = "User-agent: OddBot\nDisallow: /\n\n" + star("Disallow: /blog")
    run = run_diff(cli, new)
    assert run.out.startswith(
        "All crawlers that had access lose access to URLs that start with /blog"
    )
    assert run.out.index("blocked for all crawlers") < run.out.index("blocked for OddBot")
    assert "Baiduspider" not in run.out


def test_agent_and_fail_on(cli):
    opened = star("Disallow: /checkout/")
    assert [
        run_diff(cli, opened, "--fail-on", way).code for way in ("blocked", "opened", "any")
    ] == [0, 1, 1]
    narrowed = run_diff(cli, opened, "--agent", "AdsBot-Google")
    assert (narrowed.code, "the same for AdsBot-Google" in narrowed.out) == (0, True)


def test_a_status_compares_as_what_it_means(cli, site):
    cli.write("old.txt", OLD)
    for status, directions in ((404, {"opened"}), (503, {"blocked"})):
        site.serve("/robots.txt", OLD, status)
        changes = cli("diff", "old.txt", site.url, "--format", "json").json["changes"]
        assert {change["direction"] for change in changes} == directions
        assert f"HTTP {status}" in changes[0]["cause"]


def test_undecided_is_no_answer(cli):
    wide, narrow = "Disallow: /" + "*a" * 30, "Allow: /" + "*b" * 40
    run = run_diff(cli, star(wide, narrow), "--agent", "Foo", old=star(wide, narrow + "*"))
    assert (run.code, run.out) == (2, "")
    assert "Undecided" in run.err and "lines 2-3" in run.err


def test_real_urls_rank_the_changes_and_supply_examples(cli):
    new = star("Disallow: /account/", "Disallow: /blog", "Disallow: /products/")
    run = run_diff(cli, new, "--urls", SHOP / "Pages.csv", "--format", "json", old="")
    ranked = [(c["example"], c["urls"], c["weight"]) for c in run.json["changes"]]
    assert ranked == [
        ("/products/red-mug", 2, 4420),
        ("/blog/how-to-descale-a-kettle", 2, 3354),
        ("/account/signup", 1, 85),
    ]


def test_markup_from_a_file_stays_text(cli):
    new = (
        "User-agent: @team <img src=x>\nDisallow: /a|b`c\nSitemap: <script>[x](http://e.test) #12\n"
    )
    markdown = run_diff(cli, new, "--format", "markdown", old="").out
    assert not any(
        mark in markdown for mark in ("<img", "<script", "@team", "[x](", " #12", "/a|b")
    )
    page = run_diff(cli, new, "--format", "html", old="").out
    assert "&lt;script&gt;" in page and "<script" not in page and "<img" not in page


def test_a_lifted_block_is_not_understated_by_an_exception_that_arrives_with_it(cli):
    run = run_diff(cli, star("Disallow: /a/", "Allow: /a/b"), old=star("Disallow: /"))
    assert run.out.startswith("All crawlers gain access to the site")


def test_each_block_lost_to_a_blanket_allow_gets_an_example(cli):
    run = run_diff(cli, OLD + "User-agent: Googlebot\nAllow: /\n", "--format", "json")
    changes = [(change["example"], change["sweeping"]) for change in run.json["changes"]]
    assert changes == [("/checkout/", False), ("/blog/", False)]


def test_an_outage_of_the_old_file_does_not_pass_every_draft(cli, site):
    site.serve("/robots.txt", status=503)
    assert (
        cli(
            "diff", site.url, cli.write("new.txt", star("Disallow: /")), "--fail-on", "blocked"
        ).code
        == 2
    )


def test_a_small_loss_for_googlebot_does_not_hide_a_large_one_for_bingbot(cli):
    urls = cli.write("p.csv", "Page,Clicks\n/,50\n/beds/a,1500\n/admin/,0\n")
    new = star("Disallow: /beds/") + "User-agent: Googlebot\nDisallow: /admin/\n"
    words = run_diff(cli, new, "--urls", urls, old=star()).words
    assert "0 of 1,550 clicks. Bingbot loses 1 of 3 URLs and 1,500 of 1,550 clicks." in words

import pytest
from support import free_port, star

from maycrawl.proofs.overlay import Budget

RULES = star("Disallow: /cart/")
CLOSED = star("Disallow: /")
HTML = "<!doctype html><title>Shop</title>"
REFUSAL = "Content-Signal: search=yes, ai-train=no\n"
SITEMAP = "Sitemap: https://a.example/s.xml\n"
HANG_UP = object()


def watch(cli, *args):
    run = cli("watch", *args, "--once", "--db", "h.db", "--format", "json")
    events = run.json["events"]
    assert run.code == any(event["alert"] for event in events)
    return events


def alerts(events):
    return [event["kind"] for event in events if event["alert"]]


def answer(site, what):
    if what is HANG_UP:
        site.routes["/robots.txt"] = lambda handler: None
    else:
        site.serve("/robots.txt", *(("", what) if isinstance(what, int) else (what,)))


@pytest.mark.parametrize(
    "story",
    [
        [
            (RULES, []),
            (RULES, []),
            ("# tidy\n" + RULES, []),
            (CLOSED, ["access-changed"]),
            (CLOSED, []),
        ],
        [(RULES, []), (503, ["server-error"]), (503, []), (500, []), (RULES, ["recovered"])],
        [
            (RULES, []),
            (429, ["server-error"]),
            (503, ["server-error"]),
            (CLOSED, ["recovered", "access-changed"]),
        ],
        [
            (RULES + REFUSAL, []),
            (RULES + REFUSAL.replace("search=yes, ai-train=no", "ai-train=no,search=yes"), []),
            (RULES + REFUSAL.replace("train=no", "train=yes"), ["instructions-changed"]),
            (503, ["server-error"]),
            (RULES + REFUSAL, ["recovered", "instructions-changed"]),
        ],
        [(RULES, []), (RULES + SITEMAP, []), (RULES, ["instructions-changed"])],
        [(RULES, []), (404, ["vanished"]), (410, []), (RULES, ["recovered"])],
        [(RULES, []), (HTML, ["html"]), (HTML + "2", []), (RULES, ["recovered"])],
        [(RULES, []), (HANG_UP, ["unreachable"]), (HANG_UP, []), (RULES, ["recovered"])],
        [(404, []), (503, ["server-error"]), (404, ["recovered"]), (RULES, ["access-changed"])],
        [(CLOSED, ["site-blocked"]), (403, ["vanished"]), (CLOSED, ["recovered", "site-blocked"])],
        [(RULES, []), (HTML, ["html"]), (503, ["server-error"]), (HTML, ["html"])],
        [(RULES, []), (404, ["vanished"]), (503, ["server-error"]), (404, ["vanished"])],
        [(503, ["server-error"]), (429, ["server-error"])],
        [(503, ["server-error"]), (CLOSED, ["recovered", "site-blocked"])],
    ],
)
def test_each_event_is_told_once_in_one_message(cli, site, webhook, story):
    for what, expected in story:
        answer(site, what)
        sent = len(webhook.requests)
        assert alerts(watch(cli, site.url, "--notify", webhook.notify)) == expected, what
        messages = webhook.messages()[sent:]
        assert len(messages) == bool(expected)
        assert all(kind in messages[0] for kind in expected)


def test_a_change_carries_the_exact_diff(cli, new_site):
    site = new_site(RULES)
    watch(cli, site.url)
    answer(site, star("Disallow: /blog"))
    [event] = watch(cli, site.url)
    assert [(c["direction"], c["example"]) for c in event["changes"]] == [
        ("blocked", "/blog"),
        ("opened", "/cart/"),
    ]


def test_a_failure_is_retried_before_it_counts(cli, site):
    answers = iter([(200, {}, RULES), (503, {}, ""), (200, {}, RULES)])
    site.routes["/robots.txt"] = lambda handler: next(answers)
    watch(cli, site.url)
    assert watch(cli, site.url) == []


def test_requests_are_conditional(cli, site):
    site.routes["/robots.txt"] = lambda handler: (
        (304, {}, "")
        if handler.headers["If-None-Match"] == '"v1"'
        else (200, {"ETag": '"v1"'}, RULES)
    )
    assert [len(watch(cli, site.url, "--file-only")) for _ in range(3)] == [1, 0, 0]
    assert [request.headers["If-None-Match"] for request in site.requests] == [None, '"v1"', '"v1"']


def test_one_bad_site_does_not_stop_the_others(cli, new_site):
    sites = cli.write(
        "sites.txt", f"# clients\nhttp://127.0.0.1:{free_port()}\n{new_site(CLOSED).url}/page\n"
    )
    assert alerts(watch(cli, "--sites", sites)) == ["unreachable", "site-blocked"]


def test_expectations_from_the_configuration(cli, new_site):
    site = new_site(RULES)
    cli.write(
        "maycrawl.toml",
        f'site = "{site.url}"\n[[expect]]\ncrawlers = ["@search"]\nblock-all = ["/cart/"]',
    )
    assert alerts(watch(cli)) == []
    answer(site, star())
    assert alerts(watch(cli)) == ["access-changed", "expectations-failed"]
    assert alerts(watch(cli)) == []
    assert alerts(watch(cli, new_site(star()).url)) == [], "another site is not held to them"


def test_a_failed_delivery_is_kept_for_that_target_only(cli, new_site, webhook, monkeypatch):
    site, other = new_site(CLOSED), new_site()
    other.serve("/hook")
    monkeypatch.setenv("MAYCRAWL_NOTIFY", f"{webhook.notify} json://127.0.0.1:{other.port}/hook")
    webhook.serve("/t0ps3cret", status=500)
    run = cli("watch", site.url, "--once", "--db", "h.db")
    assert "Could not deliver 1 alert to notification URL 1" in run.err
    assert cli("watch", site.url, "--once", "--db", "h.db").code == 2
    webhook.serve("/t0ps3cret")
    assert watch(cli, site.url) == watch(cli, site.url) == []
    assert (len(webhook.requests), len(other.requests)) == (3, 1)


def test_an_alert_that_reached_nobody_goes_to_a_corrected_url(cli, new_site, webhook):
    site = new_site(CLOSED)
    watch(cli, site.url, "--notify", webhook.notify + "-typo")
    watch(cli, site.url, "--notify", webhook.notify)
    assert webhook.paths == ["/t0ps3cret-typo", "/t0ps3cret"]


def test_secrets_are_neither_stored_nor_printed(cli, site, webhook):
    site.routes["/robots.txt"] = lambda h: (
        200,
        {"X-Echo": h.headers["X-Key"], "Set-Cookie": "c00kie"},
        CLOSED,
    )
    url = site.url.replace("//", "//ann:passw0rd@")
    runs = [
        cli("watch", url, "--once", "--db", "h.db", "--notify", notify, "--header", "X-Key: k3yk3y")
        for notify in (webhook.notify, "nonsense://t0ps3cret")
    ]
    runs.append(cli("watch", url, "--notify", webhook.notify, webhook.notify))
    assert [run.code for run in runs] == [1, 2, 2]
    everything = cli.read("h.db").decode("latin-1") + "".join(run.out + run.err for run in runs)
    assert not [
        secret for secret in ("t0ps3cret", "k3yk3y", "passw0rd", "c00kie") if secret in everything
    ]


def test_text_from_a_site_cannot_mention_or_link(cli, new_site, webhook):
    site = new_site(RULES)
    watch(cli, site.url)
    answer(site, "User-agent: <!channel> @everyone\nDisallow: /[x](https://e.test)*_b_`\n")
    watch(cli, site.url, "--notify", webhook.notify)
    text = webhook.messages()[0].replace(site.url, "")
    assert "everyone" in text
    assert not [mark for mark in ("<", "@", "[", "://", "*", "_b_", "`") if mark in text]


@pytest.mark.parametrize(
    "args", [[], ["not a site"], ["a.test", "--every", "15"], ["a.test", "--every", "5ms"]]
)
def test_usage_errors(cli, args):
    assert cli("watch", *args, "--once").code == 2


def test_a_change_whose_effect_cannot_be_proved_is_an_alert(cli, new_site, webhook, monkeypatch):
    monkeypatch.setattr("maycrawl.proofs.diff.Budget", lambda: Budget(100_000))
    wide, narrow = "Disallow: /x" + "*a" * 30, "Allow: /x" + "*b" * 40
    site = new_site(star(wide, narrow + "*"))
    watch(cli, site.url)
    answer(site, star(wide, narrow))
    assert alerts(watch(cli, site.url, "--notify", webhook.notify)) == ["undecided"]
    assert "could not be proved" in webhook.messages()[0]

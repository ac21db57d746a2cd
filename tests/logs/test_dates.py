"""Dates as people's programs write them."""

import pytest
from shop_logs import line
from support import star

CHRISTMAS = {"2026-12-01": 1, "2026-12-25": 1}


def table(times, header="Time"):
    return f"{header};URL;User Agent\n" + "".join(f"{time};/a;Googlebot/2.1\n" for time in times)


def logs(cli, times, *options, header="Time"):
    return cli("logs", cli.write("a.csv", table(times, header)), *options, "--format", "json")


def days(run):
    return run.json["crawlers"][0]["days"]


@pytest.mark.parametrize(
    "times",
    [
        ["01/12/2026 09:00", "25/12/2026 09:00"],
        ["12/1/2026 9:00:00 AM", "12/25/2026, 9:00:00 PM"],
        ["12/1/26 9:00", "12/25/26 9:00"],
        ["01-12-2026", "25-12-2026"],
        ["1. 12. 2026 9:00", "25. 12. 2026 9:00"],
        ["Tue 01/12/2026 09:00 UTC", "Fri 25/12/2026 09:00 UTC"],
        ["09:00 01/12/2026", "09:00 25/12/2026"],
        ["01-Dec-26", "25-Dec-26 09:00"],
        ["46357.375", "46381,99"],
    ],
)
def test_the_file_settles_its_dates(cli, times):
    run = logs(cli, times)
    assert (days(run), run.json["problems"]) == (CHRISTMAS, [])


@pytest.mark.parametrize("time", ["12/25/2026;9:30:00 PM", "46381;0,895833", "46381;21:30"])
def test_a_date_and_a_clock_in_two_columns(cli, time):
    period = ["--since", "2026-12-25 21:29", "--until", "2026-12-25 21:31"]
    assert days(logs(cli, [time], *period, header="Date;Time")) == {"2026-12-25": 1}


def test_the_line_that_settles_it_may_come_last(cli):
    run = logs(cli, ["01/12/2026"] * 9000 + ["25/12/2026"], "--until", "2026-12-01")
    assert (days(run), run.json["problems"]) == ({"2026-12-01": 9000}, [])


@pytest.mark.parametrize(
    ("times", "expected", "words"),
    [
        (["01.02.2026"], ["2026-02-01"], "such as 01.02.2026, to have the day first"),
        (["01/02/2026", "02/02/2026"], ["2026-02-01", "2026-02-02"], "read as 2026-02-01"),
        (["01/02/2026", "01/03/2026"], ["2026-01-02", "2026-01-03"], "read as 2026-01-02"),
        (["26/12/01", "26/12/02"], ["2026-12-01", "2026-12-02"], "read as 2026-12-01"),
    ],
)
def test_an_order_that_is_only_likely_is_said(cli, times, expected, words):
    run = logs(cli, times)
    assert (list(days(run)), run.code) == (expected, 0) and words in run.words


@pytest.mark.parametrize(
    ("times", "words"),
    [
        (["01/02/2026 09:00 UTC"], 'line 2 has "01/02/2026 09:00 UTC", which fits 2026-01-02 and'),
        (["01/02/26"], 'line 2 has "01/02/26", which fits 2001-02-26, 2026-01-02 and 2026-02-01'),
        (["03/03/2026", "01/07/2026"], 'line 3 has "01/07/2026", which fits'),
        (["25/12/2026", "12/26/2026"], 'line 2 has "25/12/2026", with the day first, but line 3'),
    ],
)
def test_dates_that_nothing_settles_are_refused(cli, times, words):
    run = logs(cli, times)
    [error] = run.json["errors"]
    assert run.code == 2 and f"a.csv: {words}" in error and "as 2026-12-31" in error


def test_a_command_that_needs_no_dates_does_not_mind_them(cli):
    log, robots = cli.write("a.csv", table(["01/02/2026"])), cli.write("r.txt", star())
    assert cli("check", "--robots", robots, "--log", log).code == 0
    assert cli("check", "--robots", robots, "--log", log, "--since", "2026-01-01").code == 2


def test_a_time_that_cannot_be_read_is_named(cli):
    run = logs(cli, ["25/12/2026", "#####", "99/99/2026"])
    assert (days(run), run.code) == ({"2026-12-25": 1}, 0)
    assert 'count on no day: 2 of 3. a.csv, line 3, has the time "#####"' in run.words


def test_a_period_says_what_it_had_to_leave_out(cli):
    times = [f"2026-12-01 09:00:{second}" for second in range(10, 61)]
    run = logs(cli, times, "--since", "2026-12-01")
    assert (days(run), run.code) == ({"2026-12-01": 50}, 2)
    assert "were left out: 1 of 51. a.csv, line 52" in run.words


@pytest.mark.parametrize("option", ["--since", "--until"])
@pytest.mark.parametrize(("header", "words"), [("Time", 'the time "noon"'), ("Wann", "no time")])
def test_a_period_of_a_log_without_times_gives_no_report(cli, option, header, words):
    run = cli("logs", cli.write("a.csv", table(["noon"], header)), option, "2026-12-01")
    assert (run.code, run.out) == (2, "")
    assert f"need times. a.csv, line 2, has {words}" in run.words


def test_one_bad_time_among_many_is_found_in_a_table_and_for_a_period(cli):
    times = ["2026-12-01"] * 500
    times[7] = "soon"
    assert "1 of 500. a.csv, line 9" in logs(cli, times).words
    lines = [line("/")] * 500
    lines[7] = line("/").replace("Dec", "Dez")
    run = cli("logs", cli.write("a.log", "".join(lines)), "--since", "2026-12-01")
    assert "1 of 500. a.log, line 8" in run.words


def test_a_stray_number_is_no_spreadsheets_day(cli):
    assert days(logs(cli, ["2026-12-01", "2026-12-25", "45000"])) == CHRISTMAS


def test_a_zone_does_not_make_a_limit_certain(cli):
    run = logs(cli, ["2026-12-01"], "--since", "01/02/2026 09:00 UTC")
    assert run.code == 2 and "no date that is certain" in run.words


@pytest.mark.parametrize("header", ["Date/Time", "Time (UTC)", "Datum", "@timestamp"])
def test_other_names_for_the_time_and_kibanas_spelling(cli, header):
    log = cli.write("a.csv", table(['"Dec 30, 2026 @ 09:12:01.000"'], header))
    assert days(cli("logs", log, "--format", "json")) == {"2026-12-30": 1}

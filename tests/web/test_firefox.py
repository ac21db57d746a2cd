"""The main jobs of the page with no install, once in Firefox."""

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from support import SHOP, built_site, free_port, program, star


@pytest.fixture
def firefox(tmp_path):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    # Whatever it would ask of other hosts ends at a closed port of this machine.
    proxy = {"type": 1, "http": "127.0.0.1", "ssl": "127.0.0.1"}
    proxy |= dict.fromkeys(("http_port", "ssl_port"), free_port())
    for name, value in proxy.items():
        options.set_preference(f"network.proxy.{name}", value)
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        driver.set_window_size(1360, 900)
        yield driver


def test_the_main_jobs(firefox, file_server, tmp_path):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def until(condition):
        WebDriverWait(firefox, 90, 0.1).until(lambda _: condition())

    def shows(selector, words):
        until(lambda: words in find(selector).get_attribute("textContent"))
        until(lambda: not firefox.find_elements(By.CSS_SELECTOR, "[aria-busy=true]"))

    def draft():
        return find("#text").get_attribute("value")

    server = file_server(built_site())
    firefox.get(server.url)
    until(lambda: not firefox.find_elements(By.CSS_SELECTOR, "[inert]"))
    find("#text").send_keys(star("Disallow: blog/"))
    shows("#audit", "A rule can match no URL")
    find("#urls-file").send_keys(str(SHOP / "Pages.csv"))
    shows("#grid", "0 of 6 URLs blocked")

    find("#tab-audit").click()
    until(find("#audit button[data-key=path-never-matches]").is_enabled)
    find("#audit button[data-key=path-never-matches]").click()
    shows("#preview", "2,150 of 13,069 clicks")
    find("#preview-apply").click()
    shows("#audit", "1 wanted URL (2,150 clicks)")
    find("#tab-access").click()
    find("[data-key=GPTBot]").click()
    until(lambda: "User-agent: GPTBot" in draft())
    edited = draft()

    find("#logs-file").send_keys(str(SHOP / "week.log"))
    shows("#logs-result", "Read 60 requests")
    find("#downloads summary").click()
    find("[data-download=audit]").click()
    report = tmp_path / "robots-audit.html"
    until(lambda: report.exists() and "</html>" in report.read_text())

    find("#open-share").click()
    until(lambda: find("#share-link").get_attribute("value"))
    link = find("#share-link").get_attribute("value")
    firefox.execute_async_script("navigator.serviceWorker.ready.then(() => arguments[0]())")
    server.shutdown()
    server.server_close()
    firefox.get("about:blank")
    firefox.get(link)
    shows("#source-label", "from a link")
    shows("#glance", "/blog/")
    assert draft() == edited

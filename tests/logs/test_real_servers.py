"""Logs as nginx, Apache, Caddy and HAProxy write them."""

import http.client
import subprocess
import time
from contextlib import closing

import pytest
from shop_logs import AGENTS, BROWSER
from support import free_port, nginx_serving, program, serving, star

REQUESTS = [
    ("shop.example", "/shop/a|b?sort=price|name", AGENTS["Googlebot"]),
    ("shop.example", "/cart/1", AGENTS["Googlebot"]),
    ("shop.example", '/cart/"2"', 'Mozilla/5.0 ("odd"; compatible; bingbot/2.0)'),
    ("shop.example", "/shop/b", BROWSER),
    ("other.example", "/cart/3", AGENTS["Googlebot"]),
]
NGINX_COMBINED = (
    '$remote_addr - $remote_user [$time_local] "$request" $status $body_bytes_sent '
    '"$http_referer" "$http_user_agent"'
)
NGINX_PIPES = "$time_iso8601|$host|$status|$request_method|$request_uri|$http_user_agent"
NGINX = {
    "combined": NGINX_COMBINED,
    "main": NGINX_COMBINED + ' "$http_x_forwarded_for"',
    "timed": NGINX_COMBINED.replace("$body_bytes_sent", "$body_bytes_sent $request_time"),
    "host": "$host " + NGINX_COMBINED + " rt=$request_time",
    "host-last": NGINX_COMBINED + ' "$host"',
    "host-json": '{"time":"$time_iso8601","remote_addr":"$remote_addr","host":"$host",'
    '"request":"$request","status":$status,"http_user_agent":"$http_user_agent"}',
    "host-given": NGINX_PIPES,
}
APACHE_COMBINED = r"%h %l %u %t \"%r\" %>s %O \"%{Referer}i\" \"%{User-Agent}i\""
APACHE_GIVEN = r"%{%Y-%m-%d %T}t %V %a %m %U%q %>s \"%{User-Agent}i\""
APACHE = {
    "combined": APACHE_COMBINED,
    "timed": APACHE_COMBINED + " %D",
    "host": "%V:%p " + APACHE_COMBINED,
    "host-given": APACHE_GIVEN,
    "common": APACHE_COMBINED.partition(r" \"%{Referer}")[0],
}


def visit(port, last_log):
    for host, path, agent in REQUESTS:
        with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("GET", path, headers={"Host": host, "User-Agent": agent})
            connection.getresponse().read()
    for _ in range(200):  # a server logs after it has answered
        if last_log.read_text().count("/cart/") >= 3:
            break
        time.sleep(0.05)


@pytest.fixture(scope="module")
def nginx(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("nginx"), free_port()
    formats = "".join(
        f"log_format f{name} {'escape=json' if 'json' in name else ''} '{text}';"
        f"access_log {folder}/{name} f{name};"
        for name, text in NGINX.items()
    )
    with nginx_serving(
        folder, port, f"{formats} server {{ listen 127.0.0.1:{port}; return 404; }}"
    ):
        visit(port, folder / "host-given")
    return folder


@pytest.fixture(scope="module")
def apache(tmp_path_factory):
    folder, port, command = tmp_path_factory.mktemp("apache"), free_port(), program("apache2")
    modules = "".join(
        f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so\n"
        for name in ("mpm_prefork", "authz_core")
    )
    logs = "".join(f'CustomLog {folder}/{name} "{text}"\n' for name, text in APACHE.items())
    (folder / "conf").write_text(
        f"{modules}{logs}ServerName localhost\nListen 127.0.0.1:{port}\nPidFile {folder}/pid\n"
        f"ErrorLog {folder}/errors\nDefaultRuntimeDir {folder}\nDocumentRoot /usr/lib/apache2\n"
    )
    with serving([command, "-X", "-f", folder / "conf"], port, folder):
        visit(port, folder / "common")
    return folder


def assert_read_rightly(cli, log, *options, has_host):
    robots = cli.write("robots.txt", star("Disallow: /cart/"))
    run = cli("logs", log, "--robots", robots, "--site", "shop.example", *options, "--format=json")
    found = {one["agent"]: one for one in run.json["crawlers"]}
    foreign = 0 if has_host else 1
    assert run.json["requests"] == 4 + foreign
    assert {agent: (one["statuses"], one["blocked_hits"]) for agent, one in found.items()} == {
        "Googlebot": ({"404": 2 + foreign}, 1 + foreign),
        "Bingbot": ({"404": 1}, 1),
    }
    assert sum(found["Googlebot"]["days"].values()) == 2 + foreign
    assert [one["name"] for one in run.json["parameters"]] == ["sort"]
    assert {problem["code"] for problem in run.json["problems"]} <= {"other-hosts"}


@pytest.mark.parametrize("name", NGINX)
def test_nginx(cli, nginx, name):
    options = ["--log-format", NGINX_PIPES] if "given" in name else []
    assert_read_rightly(cli, nginx / name, *options, has_host="host" in name)


@pytest.mark.parametrize("name", sorted(APACHE.keys() - {"common"}))
def test_apache(cli, apache, name):
    options = ["--log-format", f'LogFormat "{APACHE_GIVEN}" own'] if "given" in name else []
    assert_read_rightly(cli, apache / name, *options, has_host="host" in name)


def test_a_log_without_user_agents_is_counted_and_never_passes(cli, apache):
    run = cli("logs", apache / "common", "--robots", cli.write("r.txt", star()), "--format=json")
    assert (run.code, run.json["requests"], run.json["crawlers"]) == (2, 5, [])
    assert "holds no User-Agents" in run.json["errors"][0]


def test_caddy(cli):
    port, log = free_port(), cli.folder / "caddy.log"
    cli.write(
        "Caddyfile",
        f"{{\nadmin off\nauto_https off\n}}\n:{port} {{\nbind 127.0.0.1\nrespond 404\n"
        f"log {{\noutput file {log}\n}}\n}}\n",
    )
    with serving([program("caddy"), "run"], port, cli.folder, stderr=subprocess.DEVNULL):
        visit(port, log)
    assert_read_rightly(cli, log, has_host=True)


@pytest.mark.parametrize("log_format", ["raw", "rfc3164"])
def test_haproxy(cli, log_format):
    port, log = free_port(), cli.folder / "haproxy.log"
    cli.write(
        "conf",
        f"global\n log stdout format {log_format} daemon\n maxconn 20\n"
        f"frontend web\n mode http\n log global\n option httplog\n option dontlognull\n"
        f" timeout client 5s\n bind 127.0.0.1:{port}\n capture request header Host len 60\n"
        " capture request header User-Agent len 200\n http-request return status 404\n",
    )
    with (
        log.open("w") as out,
        serving([program("haproxy"), "-f", "conf"], port, cli.folder, stdout=out),
    ):
        visit(port, log)
    assert_read_rightly(cli, log, has_host=True)

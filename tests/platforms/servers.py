"""WordPress, MediaWiki and Next.js on loopback, each behind nginx, with their outside calls off."""

import getpass
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from support import free_port, nginx_serving, program, serving

HERE = Path(__file__).parent
NEXT_PACKAGES = Path(sys.prefix) / "next" / "node_modules"
USER = getpass.getuser()


class Platform(NamedTuple):
    url: str
    folder: Path
    """A robots.txt in it is served in place of the platform's own. With a file `noindex`, every
    answer gets that header."""

    @property
    def file(self):
        return self.folder / "robots.txt"

    @property
    def log(self):
        return self.folder / "access.log"


def run(*command, **more):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **more)
    assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def behind_nginx(folder, port, application, more=""):
    configuration = f"""
        include /etc/nginx/mime.types; access_log {folder}/access.log;
        server {{
            listen 127.0.0.1:{port}; root {folder}/root; index index.php;
            set $robots ""; if (-f {folder}/noindex) {{ set $robots noindex; }}
            add_header X-Robots-Tag $robots;
            location = /robots.txt {{ root {folder}; try_files $uri @application; }}
            location / {{ try_files $uri @application; }}
            location @application {{ {application} }}
            {more}
        }}"""
    with nginx_serving(folder, port, configuration):
        yield Platform(f"http://127.0.0.1:{port}", folder)


@contextmanager
def php(folder):
    """Gives the lines with which nginx hands a request to a script."""
    port = free_port()
    (folder / "fpm.conf").write_text(
        f"[global]\nerror_log = {folder}/fpm.log\n[site]\nuser = {USER}\n"
        f"listen = 127.0.0.1:{port}\npm = static\npm.max_children = 3\n"
    )
    fpm = next(Path("/usr/sbin").glob("php-fpm*"), None) or program("php-fpm")
    with serving([fpm, "-F", "-R", "-y", folder / "fpm.conf"], port, folder):
        yield (
            lambda script="$fastcgi_script_name": (
                "include /etc/nginx/fastcgi_params; fastcgi_param HTTP_HOST $http_host; "
                f"fastcgi_param SCRIPT_FILENAME $document_root{script}; "
                f"fastcgi_pass 127.0.0.1:{port};"
            )
        )


@contextmanager
def mariadb(folder):
    port, own = free_port(), ["--no-defaults", f"--datadir={folder}/db", f"--user={USER}"]
    run(program("mariadb-install-db"), *own)
    options = [f"--port={port}", "--bind-address=127.0.0.1", f"--socket={folder}/db.sock"]
    with serving([program("mariadbd"), *own, *options, "--skip-grant-tables"], port, folder):
        yield port


@contextmanager
def wordpress(folder):
    root, port = folder / "root", free_port()
    shutil.copytree("/usr/share/wordpress", root, ignore=shutil.ignore_patterns(".htaccess"))
    plugins = root / "wp-content" / "mu-plugins"
    plugins.mkdir()
    shutil.copy(HERE / "seeds" / "no-outside-calls.php", plugins)
    with mariadb(folder) as database, php(folder) as script:
        settings = {
            "DB_NAME": "'test'",
            "DB_USER": "'root'",
            "DB_PASSWORD": "''",
            "DB_HOST": f"'127.0.0.1:{database}'",
            "WP_HOME": f"'http://127.0.0.1:{port}'",
            "WP_SITEURL": "WP_HOME",
            "WP_HTTP_BLOCK_EXTERNAL": "true",
            "DISABLE_WP_CRON": "true",
        }
        defines = "".join(f"define('{name}', {value});\n" for name, value in settings.items())
        (root / "wp-config.php").write_text(
            f"<?php\n{defines}$table_prefix = 'wp_';\nrequire_once ABSPATH . 'wp-settings.php';\n"
        )
        run(program("php"), HERE / "seeds" / "wordpress.php", cwd=root)
        scripts = rf"location ~ \.php$ {{ {script()} }}"
        with behind_nginx(folder, port, script("/index.php"), scripts) as platform:
            yield platform


def discourage_search_engines(platform, is_on):
    code = f"require 'wp-load.php'; update_option('blog_public', '{int(not is_on)}');"
    run(program("php"), "-r", code, cwd=platform.folder / "root")


@contextmanager
def mediawiki(folder):
    root, port = folder / "root", free_port()
    wiki, url = root / "w", f"http://127.0.0.1:{port}"
    left_out = shutil.ignore_patterns("LocalSettings.php", "extensions*")
    shutil.copytree("/usr/share/mediawiki", wiki, ignore=left_out, ignore_dangling_symlinks=True)

    def maintain(name, *args):
        run(program("php"), wiki / "maintenance" / f"{name}.php", *args, cwd=wiki)

    maintain(
        "install",
        *("--dbtype", "sqlite", "--dbpath", folder / "db", "--confpath", wiki),
        *("--server", url, "--scriptpath", "/w", "--pass", "only-for-this-test", "Teas", "Admin"),
    )
    with (wiki / "LocalSettings.php").open("a") as settings:
        settings.write(
            f"$wgArticlePath = '/wiki/$1'; $wgPingback = false; $wgCacheDirectory = '{folder}';"
        )
    names = [f"Tea {name}" for name in "Assam Sencha Oolong Matcha Ceylon Keemun Rooibos".split()]
    names += ["History", "Edit distance"]  # articles with the names of views
    for edition in ("first", "second", "third"):
        for name in ["Main Page", *names]:
            links = " ".join(f"[[{other}]]" for other in names)
            text = f"The {edition} text about {name}. " * 20 + f"{links} [[Category:Teas]]"
            (folder / f"{name}.txt").write_text(text)
        maintain("importTextFiles", "--overwrite", "--rc", *folder.glob("*.txt"))
    maintain("runJobs")
    maintain(
        "generateSitemap",
        *("--fspath", root, "--urlpath", "/", "--compress", "no", "--identifier", "wiki"),
    )
    with php(folder) as script:
        places = rf"""
            location ~ \.php$ {{ {script()} }}
            location /wiki/ {{ {script("/w/index.php")} }}
            location = / {{ return 301 /wiki/Main_Page; }}"""
        with behind_nginx(folder, port, "return 404;", places) as platform:
            yield platform


@contextmanager
def nextjs(folder):
    project, port, inner = folder / "project", free_port(), free_port()
    shutil.copytree(HERE / "next", project)
    assert NEXT_PACKAGES.exists(), "`make test-platforms` installs Next.js"
    (project / "node_modules").symlink_to(NEXT_PACKAGES)
    command = [program("node"), NEXT_PACKAGES / "next" / "dist" / "bin" / "next"]
    settings = {"NEXT_TELEMETRY_DISABLED": "1", "SITE": f"http://127.0.0.1:{port}"}
    run(*command, "build", cwd=project, env=os.environ | settings)
    start = ["env", *map("=".join, settings.items()), *command, "start", "-H", "127.0.0.1"]
    with (
        serving([*start, "-p", str(inner)], inner, folder, cwd=project),
        behind_nginx(folder, port, f"proxy_pass http://127.0.0.1:{inner};") as platform,
    ):
        yield platform

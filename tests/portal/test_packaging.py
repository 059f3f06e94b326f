"""Installing it as an operator does, and deploying it as docs/deploying.md says."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import requests
import yaml

from portal.cli import anchorline
from tests.bodies import PAGE, page_scores
from tests.live import Portal, eventually, free_port
from tests.world import form_values

ROOT = Path(__file__).parents[2]
UV = shutil.which("uv", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
GUIDE = dict(
    re.findall(r"```(ini|systemd|nginx)\n(.*?)```", (ROOT / "docs/deploying.md").read_text(), re.DOTALL)
)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    if UV is None:
        pytest.skip("needs uv, which `make test` installs")
    folder = tmp_path_factory.mktemp("sources")
    run(UV, "build", "--out-dir", folder, ROOT)
    [wheel], [archive] = folder.glob("*.whl"), folder.glob("*.tar.gz")
    with tarfile.open(archive) as packed:
        packed.extractall(folder / "unpacked", filter="data")
    [clone] = (folder / "unpacked").iterdir()
    for step in (
        "init",
        "add --all",
        "-c user.name=Test -c user.email=test@example.com commit --message Release",
    ):
        run("git", *step.split(), cwd=clone)
    return {"wheel": wheel, "git": f"git+{clone.as_uri()}"}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_a_clean_installation_takes_a_review_outside_the_checkout(tmp_path, sources, kind):
    run(UV, "venv", "--python", sys.executable, tmp_path / "env")
    run(UV, "pip", "install", "--python", tmp_path / "env", sources[kind], cwd=tmp_path)
    with Portal(tmp_path, command=[str(tmp_path / "env/bin/anchorline")], empty=True, REDIS_URL="") as portal:
        where = portal.run("manage", "shell", "-c", "import portal; print(portal.__file__)")
        assert str(tmp_path / "env") in where.stdout
        api = portal.serve("--demo").api()
        review = api.write(
            "/projects/demo/subjects/checkout/reviews/", {"scores": page_scores(4, 4, 4, 4, 4)}
        )
        assert review["result"]["bucket"] == "Healthy"
        assert "Checkout" in api.request("GET", "/backlog/", headers={"Accept": "text/html"}).text
        for path in ("/static/css/base.css", "/static/js/review.js", "/openapi.json", "/llms.txt"):
            assert requests.get(portal.url + path).ok


@contextmanager
def tls_proxy(folder, port, target):
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    run(
        "openssl",
        *certificate.split(),
        "-keyout",
        folder / "anchorline.key",
        "-out",
        folder / "anchorline.crt",
    )
    servers = GUIDE["nginx"]
    for theirs, ours in {
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl": str(folder),
        "http://127.0.0.1:8000": target,
    }.items():
        assert theirs in servers
        servers = servers.replace(theirs, ours)
    paths = "".join(
        f"{each}_temp_path {folder};" for each in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    alone = f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}"
    (folder / "nginx.conf").write_text(f"{alone} http {{ {paths} {servers} }}")
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as proxy:
        try:
            yield
        finally:
            proxy.terminate()


@pytest.mark.slow
@pytest.mark.services
@pytest.mark.skipif(NGINX is None, reason="needs nginx")
def test_the_guide_gives_a_portal_behind_tls(tmp_path):
    port = free_port()
    address, given = f"https://localhost:{port}", dict(line.split("=", 1) for line in GUIDE["ini"].split())
    ours = {name: os.environ[name] for name in ("DATABASE_URL", "REDIS_URL")}
    ours |= {
        "ANCHORLINE_SECRET_KEY": os.urandom(32).hex(),
        "ANCHORLINE_PUBLIC_URL": address,
        "ANCHORLINE_DATA_DIR": str(tmp_path),
    }
    _, command, *arguments = shlex.split(re.search("ExecStart=(.*)", GUIDE["systemd"])[1])
    assert (ours.keys() <= given.keys(), command) == (True, "serve")
    browser = requests.Session()
    browser.trust_env, browser.verify = False, str(tmp_path / "anchorline.crt")

    def readiness():
        with suppress(requests.ConnectionError):
            return browser.get(f"{address}/readyz").json()

    with (
        Portal(tmp_path, empty=True, **given | ours) as portal,
        tls_proxy(tmp_path, port, portal.serve(*arguments).url),
    ):
        assert portal.run("manage", "check", "--deploy", "--fail-level", "WARNING").returncode == 0
        assert eventually(readiness) == {
            "status": "ready",
            "database": "ok",
            "broker": "ok",
            "recompute_lag_seconds": 0,
        }
        page = browser.get(portal.sign_in_link, headers={"Accept": "text/html"})
        assert "max-age=" in page.headers["Strict-Transport-Security"]
        assert browser.post(page.url, form_values(page), headers={"Origin": address}).ok
        assert {each.name: each.secure for each in browser.cookies} == {
            "anchorline_csrf": True,
            "anchorline_known": True,
            "anchorline_session": True,
        }
        browser.headers.update({"Origin": address, "X-CSRFToken": browser.cookies["anchorline_csrf"]})
        browser.post(f"{address}/projects/", json={"name": "Shop"})
        browser.post(f"{address}/projects/shop/subjects/", json={"title": "Basket", "rubric": PAGE})
        eventually(lambda: browser.get(f"{address}/backlog/").json()["results"])
        assert [portal.stop(each) for each in (portal.server, portal.worker)] == [0, 0]


def test_the_container_files_name_commands_and_settings_that_exist():
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    default = json.loads(re.search(r"(?m)^CMD (.*)", (ROOT / "Dockerfile").read_text())[1])
    for name, *arguments in (default, services["web"]["command"], services["worker"]["command"]):
        assert anchorline.commands[name].make_context(name, arguments).params
    manual = (ROOT / "docs/operating.md").read_text()
    assert all(f"`{name}`" in manual for name in services["web"]["environment"])

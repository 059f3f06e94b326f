import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import requests

from tests.live import Portal

ROOT = Path(__file__).parents[2]
UV = shutil.which("uv", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def run(*command):
    subprocess.run(command, check=True, capture_output=True, timeout=300)


@pytest.mark.skipif(UV is None, reason="needs uv, which `make test` installs")
def test_a_wheel_serves_pages_outside_the_checkout(tmp_path):
    run(UV, "build", "--out-dir", tmp_path / "dist", ROOT)
    run(UV, "venv", "--python", sys.executable, tmp_path / "env")
    [wheel] = (tmp_path / "dist").glob("*.whl")
    run(UV, "pip", "install", "--no-deps", "--python", tmp_path / "env", wheel)
    # The dependencies are borrowed. A folder named in a .pth file brings no .pth files, so not the checkout.
    [site_packages] = (tmp_path / "env").glob("lib/*/site-packages")
    (site_packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    with Portal(tmp_path, command=[str(tmp_path / "env/bin/anchorline")], REDIS_URL="") as portal:
        where = portal.run("manage", "shell", "-c", "import portal; print(portal.__file__)")
        assert str(site_packages) in where.stdout
        api = portal.serve("--demo").api()
        assert "Checkout" in api.request("GET", "/backlog/", headers={"Accept": "text/html"}).text
        for asset in ("css/base.css", "js/review.js"):
            assert requests.get(f"{portal.url}/static/{asset}").ok

import os
import subprocess
import sys
import zipfile

import psutil
import pytest

from tests import harness


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder],
        cwd=harness.ROOT,
        check=True,
    )
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    options = ["--quiet", "--no-deps", "--no-index", "--target", folder]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, wheel], check=True)
    return folder


def test_the_wheel_holds_one_package(wheel):
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"neurarium"}


def test_the_installed_core_needs_no_streamlit(installed, tmp_path):
    code = (
        "import sys; from neurarium import core;"
        "print(core.simulate(core.RandomNetwork(), networks=7).x.shape, 'streamlit' in sys.modules)"
    )
    env = os.environ | {"PYTHONPATH": str(installed)}
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env, text=True)
    assert output.strip() == "(7, 1) False"


def test_the_command_serves_this_computer_only_and_stops_cleanly(installed, visit, tmp_path):
    command, env = [installed / "bin" / "neurarium"], {"PYTHONPATH": str(installed)}
    with harness.serve(command=command, cwd=tmp_path, env=env) as server:
        lab = visit("/ensemble?g=6", url=server.url)
        assert lab.traces("moments-against-g")  # drawn by a worker
        process = psutil.Process(server.process.pid)
        listening = {c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"}
        assert listening <= {"127.0.0.1", "::1"}
        lab.open("/published?seed=5", settle=False).page.wait_for_selector("[data-waiting]")
        children = process.children(recursive=True)
        server.process.terminate()
        server.process.wait(10)
        assert "Traceback" not in server.log.read_text()
    _, alive = psutil.wait_procs(children, timeout=10)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []

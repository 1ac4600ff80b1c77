import os
import shutil
import subprocess
import sys
import tomllib
import zipfile

import psutil
from packaging.requirements import Requirement

from tests import harness


def test_the_wheel_holds_one_package(wheel):
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"neurarium"}


def test_the_wheel_holds_every_file_that_the_pages_read(wheel):
    wanted = {"py.typed", ".streamlit/config.toml"} | {
        path.relative_to(harness.ROOT).as_posix()
        for folder in ("core", "lessons", "pages", "ui")
        for path in (harness.ROOT / folder).rglob("*.*")
        if "__pycache__" not in path.parts
    }
    assert {f"neurarium/{name}" for name in wanted} <= set(zipfile.ZipFile(wheel).namelist())


def test_each_pinned_package_has_a_range_that_admits_it():
    project = tomllib.loads((harness.ROOT / "pyproject.toml").read_text())["project"]
    ranges = {each.name: each.specifier for each in map(Requirement, project["dependencies"])}
    lines = (harness.ROOT / "requirements.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert {pin.name for pin in pins} == set(ranges)
    assert all(str(pin.specifier).removeprefix("==") in ranges[pin.name] for pin in pins)


def test_the_installed_core_needs_no_streamlit(installed, tmp_path):
    code = (
        "import sys; from neurarium import core;"
        "print(core.simulate(core.RandomNetwork(), networks=7).x.shape, 'streamlit' in sys.modules)"
    )
    env = os.environ | {"PYTHONPATH": str(installed)}
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env, text=True)
    assert output.strip() == "(7, 1) False"


def test_the_command_serves_this_computer_only_and_stops_cleanly(installed, visit, tmp_path):
    # With the loops that are compiled already. tests/test_compiled.py covers compiling.
    shutil.copytree(harness.ROOT / "core", installed / "neurarium" / "core", dirs_exist_ok=True)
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

"""The names and addresses under which the server answers, and the `--room` option."""

import re
import socket
import subprocess
import sys
import urllib.error
import urllib.request
from types import SimpleNamespace

import psutil
import pytest
from websockets import InvalidStatus
from websockets.sync.client import connect

from tests import harness
from ui.host import launcher

pytestmark = pytest.mark.slow

# The command, with one made-up network, and a mock where Streamlit would ask for its address.
MOCKED = """
from streamlit import net_util
from ui.host import launcher
net_util._make_blocking_http_get = lambda *_, **__: print("ASKED OUTSIDE", flush=True)
net_util.get_internal_ip = lambda: None
launcher.room_addresses = lambda: ["127.0.0.7"]
launcher.main()
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / ".streamlit").mkdir()
    (folder / ".streamlit/config.toml").write_text('[server]\nallowedHosts = ["mine.test"]')
    command, env = [sys.executable, "-c", MOCKED, "--room"], {"PYTHONPATH": str(harness.ROOT)}
    options = ["--server.address=127.0.0.1"]  # so that the test stays on loopback
    with harness.serve(*options, command=command, cwd=folder, env=env, base="lab") as running:
        yield running


def status_of_session(server, host, origin=None):
    loopback = socket.create_connection(("127.0.0.1", server.port))
    address = f"ws://{host}/lab/_stcore/stream"
    try:
        with connect(address, sock=loopback, subprotocols=["streamlit"], origin=origin) as session:
            return session.response.status_code
    except InvalidStatus as refusal:
        return refusal.response.status_code


@pytest.mark.parametrize("host", ["192.0.2.10:8501", "[2001:db8::1]:8501", "mine.test"])
def test_a_bare_address_and_a_name_from_the_users_own_file_get_a_session(server, host):
    assert status_of_session(server, host, f"http://{host}") == 101


@pytest.mark.parametrize("host", ["other.test", "192.0.2.10.other.test"])
def test_another_name_gets_no_session_and_a_page_that_says_why(server, host):
    assert status_of_session(server, host) == 403
    asking = urllib.request.Request(server.url, headers={"Host": host, "Accept": "text/html"})
    with pytest.raises(urllib.error.HTTPError) as refusal:
        urllib.request.urlopen(asking)
    page = refusal.value.read().decode()
    assert f"“{host}”" in page
    assert "server.allowedHosts" in page


def test_a_rewritten_host_makes_no_outside_request(server):
    assert status_of_session(server, "127.0.0.1", "http://public.test") == 403
    assert "ASKED OUTSIDE" not in server.log.read_text()


def test_a_room_is_given_its_address_and_code(server):
    printed = server.log.read_text().partition("Ready")[2]
    assert f"http://127.0.0.7:{server.port}/lab" in printed
    assert printed.count("█") > 100


@pytest.mark.parametrize("base", ["lab", "/lab", "lab/", "/lab/"])
def test_the_images_health_check_takes_any_slashes(server, base):
    check = re.search(
        r"HEALTHCHECK.*?CMD python (.*?)\nCMD", (harness.ROOT / "Dockerfile").read_text(), re.S
    )
    env = {"STREAMLIT_SERVER_PORT": str(server.port), "STREAMLIT_SERVER_BASE_URL_PATH": base}
    subprocess.run(f"{sys.executable} {check[1]}", shell=True, env=env, check=True)


def test_the_rooms_own_network_comes_first(monkeypatch):
    own = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "vpn": "10.8.0.2", "wifi": "192.168.1.5"}
    own |= {"unplugged": "192.168.0.9", "cable": "169.254.3.3"}
    addresses = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in own.items()}
    states = {name: SimpleNamespace(isup=name != "unplugged") for name in own}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert launcher.room_addresses() == ["192.168.1.5", "10.8.0.2", "172.17.0.1"]

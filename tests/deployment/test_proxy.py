"""deploy/nginx.conf, added to Debian's stock nginx, over two replicas."""

import contextlib
import re
import shutil
import socket
import subprocess
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from websockets import InvalidStatus
from websockets.sync.client import connect

from tests import harness

pytestmark = pytest.mark.outside


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if not (nginx and Path("/etc/nginx/sites-available/default").exists()):
        pytest.skip(
            "Debian's nginx was not found. Install it (Debian: apt-get install nginx-light)."
        )
    folder, port = tmp_path_factory.mktemp("nginx"), harness.free_port()
    with contextlib.ExitStack() as stack:
        replicas = [stack.enter_context(harness.serve(base="neurarium")) for _ in range(2)]
        servers = "".join(f"server 127.0.0.1:{replica.port};" for replica in replicas)
        site = (harness.ROOT / "deploy" / "nginx.conf").read_text()
        site = re.sub(r"(\s*server 127\.0\.0\.1:\d+;)+", servers, site)
        site = site.replace("listen 80;", f"listen 127.0.0.1:{port};")
        site = site.replace(
            "add_header Set-Cookie", "add_header Replica $upstream_addr; add_header Set-Cookie"
        )
        paths = "".join(
            f"{kind}_temp_path {folder};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        # Debian's own files, moved to loopback and to this folder.
        default = Path("/etc/nginx/sites-available/default").read_text()
        default = re.sub(r"listen \[::].*", "", default)
        (folder / "default").write_text(default.replace("listen 80 ", f"listen 127.0.0.1:{port} "))
        (folder / "site").write_text(site)
        config = "daemon off;" + Path("/etc/nginx/nginx.conf").read_text()
        for old, new in {
            "user www-data;": "",
            "/run/nginx.pid": f"{folder}/pid",
            "/var/log/nginx": str(folder),
            "include /etc/nginx/conf.d/*.conf;": f"{paths} include {folder}/site;",
            "/etc/nginx/sites-enabled/*": f"{folder}/default",
        }.items():
            assert old in config
            config = config.replace(old, new)
        (folder / "nginx.conf").write_text(config)
        process = stack.enter_context(
            subprocess.Popen([nginx, "-e", "stderr", "-c", folder / "nginx.conf"])
        )
        stack.callback(process.terminate)
        url = f"http://localhost:{port}/neurarium"
        assert harness.wait_until_healthy(url, process)
        yield url


def test_live_widgets_links_and_downloads_work_under_a_sub_path(proxy, visit):
    lab = visit("/", url=proxy).click("Random networks").click("Ensemble", "menuitem")
    before = lab.table("moments")
    lab.drag(lab.page.get_by_role("slider", name="Gain g"), seconds=0.5)
    assert lab.settle().table("moments") != before
    assert "/neurarium/ensemble?g=" in lab.page.url
    for _ in range(4):  # only the replica that holds the session can answer
        rows = lab.download(lab.page.get_by_role("button", name="Download the sample"))
        assert rows.count(b"\n") == 30_001
    after = lab.table("moments")
    lab.page.reload()
    assert lab.settle().table("moments") == after


def test_a_link_as_long_as_the_largest_network_gets_through(proxy):
    with urllib.request.urlopen(f"{proxy}/backprop?weights={'1' * 55_000}") as answer:
        assert answer.status == 200


def test_scripts_and_styles_arrive_compressed(proxy, visit):
    script = "performance.getEntriesByType('resource').map(entry => entry.toJSON())"
    loaded = visit("/ensemble", url=proxy, fresh=True).page.evaluate(script)
    large = [
        entry
        for entry in loaded
        if entry["name"].endswith((".js", ".css")) and entry["decodedBodySize"] > 20_000
    ]
    assert len(large) >= 3
    assert all(entry["encodedBodySize"] < entry["decodedBodySize"] / 2 for entry in large)


def test_uploads_reach_the_visitors_replica(proxy, visit):
    lab = visit("/your-data", url=proxy)
    rows = "".join(f"{x},{x * x % 17}\n" for x in range(40))
    file = {"name": "t.csv", "mimeType": "text/csv", "buffer": f"dose,effect\n{rows}".encode()}
    lab.page.locator("input[type=file]").first.set_input_files(file)
    lab.page.get_by_role("rowheader", name="effect").first.wait_for()
    assert "dose" in lab.settle().text()


def test_a_class_from_one_address_is_spread_and_each_visitor_stays_put(proxy):
    def ask(cookie=""):
        request = urllib.request.Request(f"{proxy}/", headers={"Cookie": cookie})
        with urllib.request.urlopen(request) as answer:
            return answer.headers["Replica"], answer.headers["Set-Cookie"].split(";")[0]

    arrivals = [ask() for _ in range(100)]
    replicas = [replica for replica, _ in arrivals]
    assert 20 < replicas.count(replicas[0]) < 80
    assert [ask(cookie) for _, cookie in arrivals] == arrivals


def test_an_unlisted_host_name_gets_no_session(proxy):
    def open_session(host):
        loopback = socket.create_connection(("127.0.0.1", urlsplit(proxy).port))
        address = f"ws://{host}/neurarium/_stcore/stream"
        with connect(address, sock=loopback, subprotocols=["streamlit"]) as session:
            return session.response.status_code

    assert open_session("localhost") == 101
    with pytest.raises(InvalidStatus, match="403"):
        open_session("other.test")

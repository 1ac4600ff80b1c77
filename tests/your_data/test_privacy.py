"""An upload is not written to disk, not shown to others, and not kept after its visitor leaves."""

import re
import sys
import time
from pathlib import Path

from tests import harness
from tests.your_data.steps import one_step, upload


def holdings(server):
    return int(re.findall(r"HOLDS (\d+)", server.log.read_text())[-1])


def test_an_upload_stays_in_its_visitors_memory(visit):
    script = Path(__file__).with_name("watched_server.py")
    command = [sys.executable, str(script), "run", "app.py"]
    content = (
        one_step(2000, ("secret", "y")).assign(padding="x" * 1000).to_csv(index=False).encode()
    )
    assert len(content) > 2**20  # the size from which Starlette would use the disk

    with harness.serve("--server.disconnectedSessionTTL=1", command=command) as server:
        owner = visit("/your-data?table=own&max_units=2", url=server.url, height=2200)
        start = len(server.log.read_text())
        upload(owner, "private.csv", content)
        assert "2,000 rows used" in owner.text()
        download = owner.page.get_by_role("button", name="rows and predictions")
        assert b"secret" in owner.download(download)
        assert "WRITES" not in server.log.read_text()[start:]

        other = visit(owner.page.url.removeprefix(server.url), url=server.url)
        assert "Upload a file" in other.text() and "secret" not in other.text()
        assert holdings(server) > 0

        owner.page.close()
        deadline = time.monotonic() + 60
        while holdings(server) and time.monotonic() < deadline:
            time.sleep(0.5)
        assert holdings(server) == 0
        assert "secret" not in server.log.read_text()

"""The server's memory while a class uploads large tables. Run: python -m benchmarks.uploads"""

import asyncio
import urllib.request
from contextlib import AsyncExitStack

import numpy as np
import pandas as pd

from benchmarks.classroom import memory_mb
from benchmarks.protocol import ProtocolVisitor
from benchmarks.report import heading, report
from tests import harness

VISITORS, SECONDS_OF_FITTING = 30, 30


class Uploader(ProtocolVisitor):
    async def upload(self, content):
        """As the browser does: send the file, then name it in the button's state."""
        head = b'--cut\r\nContent-Disposition: form-data; name="f"; filename="t.csv"\r\n\r\n'
        request = urllib.request.Request(
            f"{self.url}/_stcore/upload_file/{self.session_id}/{id(self)}",
            [head, content, b"\r\n--cut--\r\n"],
            {"Content-Type": "multipart/form-data; boundary=cut"},
            method="PUT",
        )
        request.add_header("Content-Length", str(sum(map(len, request.data))))
        await asyncio.to_thread(lambda: urllib.request.urlopen(request).close())
        file = {"name": "t.csv", "file_id": str(id(self))}
        self.states[self.button] = {"file_uploader_state_value": {"uploaded_file_info": [file]}}
        await self._timed_rerun()

    def _take(self, element, fragment):
        if "upload-table" in element.file_uploader.id:
            self.button = element.file_uploader.id
        super()._take(element, fragment)

    @property
    def was_refused(self):
        return any("no room" in notice for notice in self.notices)


def table(rows, columns):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, columns - 1))).add_prefix("x")
    frame["y"] = np.tanh(frame["x0"]) + rng.normal(0, 0.3, rows)
    return frame.round(4).to_csv(index=False).encode()


async def crowd(server, content, seconds_apart):
    async def upload(visitor, place):
        await asyncio.sleep(place * seconds_apart)
        await visitor.upload(content)

    async with AsyncExitStack() as stack:
        visitors = [
            await stack.enter_async_context(Uploader(server.url)) for _ in range(VISITORS + 1)
        ]
        for visitor in visitors:
            await visitor.open("/your-data?table=own")
        late, peak = visitors.pop(), 0
        uploads = asyncio.gather(*map(upload, visitors, range(VISITORS)))
        work = asyncio.gather(uploads, asyncio.sleep(VISITORS * seconds_apart + SECONDS_OF_FITTING))
        while not work.done():
            peak = max(peak, await asyncio.to_thread(memory_mb, server))
            await asyncio.sleep(0.25)
        await late.upload(table(200, 2))
        assert await late.settle(60) and not late.was_refused
        assert not [error for visitor in (late, *visitors) for error in visitor.errors]
        return peak, sum(not visitor.was_refused for visitor in visitors)


def main():
    content = table(200_000, 18)
    heading(f"Peak memory with {VISITORS} uploads of {len(content) / 2**20:.0f} MB")
    for what, seconds_apart in {"all at once": 0, "a second apart": 1}.items():
        with harness.serve("--server.enableXsrfProtection=false") as server:
            idle = memory_mb(server)
            peak, taken = asyncio.run(crowd(server, content, seconds_apart))
        detail = f"{idle:.0f} MB idle; {taken} taken, then a small table analysed"
        report(what, peak, "MB", at_most=2000, detail=detail)


if __name__ == "__main__":
    main()

"""Streamlit's command, which also prints each file it opens for writing and what it holds."""

import gc
import os
import sys
import threading
import time

from streamlit import runtime
from streamlit.web import cli

PRIVATE = {"Source", "Table", "OwnTable", "Analysis", "UploadedFile", "UploadedFileRec"}


def report_writes(event, arguments):
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        path = arguments[0]
        if not isinstance(path, int) and "__pycache__" not in str(path):
            print(f"WRITES {path}", flush=True)


def is_private(thing):
    name = type(thing).__name__
    if name == "Table":
        return "secret" in getattr(thing, "frame", ())
    return name in PRIVATE


def report_holdings():
    while True:
        time.sleep(1)
        if runtime.exists():
            media = runtime.get_instance().media_file_mgr
            downloads = [f for f in media._storage._files_by_id.values() if b"secret" in f.content]
            print(f"HOLDS {sum(map(is_private, gc.get_objects())) + len(downloads)}", flush=True)


if __name__ == "__main__":
    sys.addaudithook(report_writes)
    threading.Thread(target=report_holdings, daemon=True).start()
    cli.main()

"""What happens when the server starts and stops."""

import gc
import importlib
import pkgutil
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import segno
import streamlit as st
from starlette.middleware import Middleware

import ui
from core.threads import serial_blas, usable_cores
from core.warm_up import compile_kernels
from ui.compute.pool import POOL
from ui.host import assets, downloads, heap, names, replies, reruns, services, uploads

_MOST_WORKERS = 4  # each takes about 200 MB


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """Pay for compiling, imports and compression before the first visitor does."""
    heap.keep_small()
    modules = [module.name for module in pkgutil.walk_packages(ui.__path__, "ui.")]
    print("  Compiling the inner loops: up to a minute, the first time only.", flush=True)
    compile_kernels()  # before the workers start, so that they find it on disk
    tasks = [name for name in modules if name.endswith(".tasks")]
    POOL.start(min(usable_cores(), _MOST_WORKERS), preload=tasks)
    for module in modules:
        importlib.import_module(module)
    assets.compressed("plotly.js")
    gc.freeze()  # collections need not walk the libraries
    gc.set_threshold(20_000)  # most of what a rerun makes is gone by its end
    print(f"  Ready: {_address()}", flush=True)
    if st.get_option("browser.serverAddress") != "localhost":
        with suppress(UnicodeEncodeError):  # the output is a file that cannot hold the blocks
            segno.make(_address(), micro=False).terminal(compact=True)
        sys.stdout.flush()
    if not st.get_option("server.headless"):
        # Streamlit opens no browser for an st.App. The port accepts visitors once this has yielded.
        threading.Timer(0.3, webbrowser.open, [_address()]).start()
    try:
        with (
            serial_blas(),  # visitors fill the cores
            uploads.kept_private(),
            downloads.kept_for_the_browser(),
            replies.never_dropped(),
            reruns.kept_light(),
            names.checked_here(),
        ):
            yield
    finally:
        POOL.stop()


def options() -> dict[str, Any]:
    """What `st.App` needs."""
    routes = [*assets.routes(), *services.routes()]
    middleware = [*map(Middleware, (names.explaining, assets.announcing, uploads.within_budget))]
    return {"routes": routes, "middleware": middleware, "lifespan": lifespan}


def _address() -> str:
    host, port, base = map(
        st.get_option, ("browser.serverAddress", "server.port", "server.baseUrlPath")
    )
    return f"http://{host}:{port}/{base.strip('/')}"

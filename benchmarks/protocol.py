"""A visitor without a browser: it speaks Streamlit's websocket protocol as the widgets do."""

import asyncio
import contextlib
import gzip
import itertools
import json
import time
from functools import partial
from urllib.parse import urlsplit

import orjson
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

TIMEOUT = 60
FAILURES = ("Something went wrong", "The computation failed")


class ProtocolVisitor:
    """Like a browser, it polls panels that wait for tasks, refreshes those on screen on a change,
    and fetches a player's frames. The first `on_screen` panels count as on screen."""

    def __init__(self, url, on_screen=2, headers=None):
        self.url, self.on_screen, self.headers = url, on_screen, headers
        self.widgets = {}  # id: (fragment, data)
        self.sliders = []  # Streamlit's own, for the plain page
        self.states, self.timers, self.awaited = {}, {}, {}
        self.notices, self.errors, self.frames = [], [], {}
        self.changed_at, self.picture_delays = None, []  # until the main picture is final
        self.page_hash, self.revision, self.pause = "", 0, 0
        self.ids = itertools.count()
        self.finished = asyncio.Event()

    async def __aenter__(self):
        self.socket = await websockets.connect(
            self.url.replace("http", "ws", 1) + "/_stcore/stream",
            subprotocols=["streamlit"],
            max_size=None,
            additional_headers=self.headers,
            open_timeout=TIMEOUT,
            ping_interval=None,
        )
        self.reader = asyncio.create_task(self._read())
        return self

    async def __aexit__(self, *_):
        for task in (self.reader, *self.timers.values()):
            task.cancel()
        await self.socket.close()

    async def open(self, link):
        self.page, _, self.query = link.lstrip("/").partition("?")
        return await self._timed_rerun()

    async def change(self, name, value):
        """Release a control at `value`; return the seconds until its panel has been redrawn."""
        widget = next(w for w, fields in self._controls() if any(f["name"] == name for f in fields))
        start = time.perf_counter()
        if self.changed_at:  # the last picture never came: it took at least this long
            self.picture_delays.append(start - self.changed_at)
        self.changed_at = start
        answer = await self.send(widget, {"edits": {name: str(value)}})
        await asyncio.wait_for(answer.wait(), TIMEOUT)
        return time.perf_counter() - start

    async def move_stock_slider(self, value):
        self.states[self.sliders[0]] = {"double_array_value": {"data": [value]}}
        return await self._timed_rerun()

    async def settle(self, seconds):
        """Wait until no panel awaits a task or a refresh, and say whether that happened in time."""
        deadline = time.monotonic() + seconds
        while self.waiting and time.monotonic() < deadline:
            await asyncio.sleep(0.05)
        return not self.waiting

    @property
    def waiting(self):
        return any(purpose != "frames" for purpose, _ in self.timers)

    @property
    def fields(self):
        return [field for _, fields in self._controls() for field in fields]

    def of_kind(self, module):
        found = self.widgets.items()
        return [(widget, data["props"]) for widget, (_, data) in found if data["module"] == module]

    def _controls(self):
        return [(widget, props["fields"]) for widget, props in self.of_kind("controls")]

    async def _timed_rerun(self):
        start = time.perf_counter()
        self.finished.clear()
        await self._rerun("")
        await asyncio.wait_for(self.finished.wait(), TIMEOUT)
        return time.perf_counter() - start

    async def send(self, widget, event):
        """Send a widget's event. The result is set once a rerun that handled it has finished."""
        event["id"] = str(next(self.ids))
        self.states[widget] = {"json_value": json.dumps({"event": event})}
        answer = asyncio.Event()
        self.awaited.setdefault(widget, []).append((event["id"], answer))
        await self._rerun(self.widgets[widget][0])
        return answer

    async def _rerun(self, fragment):
        states = [{"id": widget, **value} for widget, value in self.states.items()]
        request = {"query_string": self.query, "page_name": self.page, "fragment_id": fragment}
        request |= {"page_script_hash": self.page_hash, "widget_states": {"widgets": states}}
        await self.socket.send(BackMsg(rerun_script=request).SerializeToString())

    def _send_later(self, errand, seconds, event, has_news=None):
        _, widget = errand

        async def send():
            await asyncio.sleep(seconds)
            while has_news and await has_news() is False:
                await asyncio.sleep(seconds)
            with contextlib.suppress(websockets.ConnectionClosed):
                await self.send(widget, event)

        self._cancel(errand)
        self.timers[errand] = asyncio.create_task(send())

    def _cancel(self, errand):
        if errand in self.timers:
            self.timers.pop(errand).cancel()

    async def _read(self):
        async for raw in self.socket:
            message = ForwardMsg.FromString(raw)
            match message.WhichOneof("type"):
                case "new_session":
                    self.session_id = message.new_session.initialize.session_id
                case "navigation":
                    self.page_hash = message.navigation.page_script_hash
                case "page_info_changed":
                    self.query = message.page_info_changed.query_string
                case "delta":
                    self._take(message.delta.new_element, message.delta.fragment_id)
                case "script_finished":
                    self.finished.set()
                    for widget, answers in self.awaited.items():
                        handled = int(self.widgets[widget][1]["handled"] or -1)
                        while answers and int(answers[0][0]) <= handled:
                            answers.pop(0)[1].set()

    def _take(self, element, fragment):
        match element.WhichOneof("type"):
            case "exception":
                self.errors.append(element.exception.message)
            case "slider":
                self.sliders.append(element.slider.id)
            case "html" if "notice warning" in element.html.body:
                failed = any(words in element.html.body for words in FAILURES)
                (self.errors if failed else self.notices).append(element.html.body)
            case "bidi_component":
                self._take_widget(element.bidi_component, fragment)

    def _take_widget(self, component, fragment):
        data = json.loads(component.json)
        self.widgets[component.id] = (fragment, data)
        props = data["props"]
        if data["module"] == "player":
            self._fetch_frames(component.id, props, data["token"])
        if data["module"] == "board" and component.id == self.of_kind("board")[0][0]:
            self._note_picture(props)
        if data["module"] == "panel":
            self._schedule_panels(component.id, props, data["token"])

    def _note_picture(self, props):
        # On /bic, the fit at the current n is final while the other sizes are filled in.
        is_final = not props["status"] or props["status"].startswith("Fitting the other sizes")
        if self.changed_at and props["views"] and is_final:
            self.picture_delays.append(time.perf_counter() - self.changed_at)
            self.changed_at = None

    def _fetch_frames(self, player, props, token):
        """What ui/kit/player.js does, for a visitor who lets it play."""
        has = self.frames.get(player)
        if has is None or has[0] != (props["run"], props["look"]):
            has = self.frames[player] = ((props["run"], props["look"]), set())
        has[1].update(index for index, *_ in props["frames"])
        here, lead = props["position"], props["lead"]

        async def fetch():
            began = time.monotonic()
            while True:
                played = int(props["autoplay"] * props["fps"] * (time.monotonic() - began))
                span = range(props["ready"])
                if lead:
                    span = span[max(here - lead // 2, 0) : here + played + lead]
                wanted = [index for index in span if index not in has[1]][:120]
                query = {"run": props["run"], "look": props["look"]}
                query["frames"] = wanted
                batch = wanted and await self._ask(props["service"], query, token)
                has[1].update(index for index, *_ in batch or ())
                if not batch and not (lead and props["autoplay"] and span.stop < props["ready"]):
                    return
                if lead:
                    await asyncio.sleep(lead / 2 / props["fps"])

        self._cancel(("frames", player))
        self.timers["frames", player] = asyncio.create_task(fetch())

    async def _ask(self, service, query, token):
        """A bare HTTP request: a library would take much of the cores that are being measured."""
        place, body = urlsplit(self.url), json.dumps(query)
        reader, writer = await asyncio.open_connection(place.hostname, place.port)
        with contextlib.closing(writer):
            lines = [f"POST {place.path}/live/{service} HTTP/1.0", f"Content-Length: {len(body)}"]
            lines += [f"Host: {place.netloc}", f"X-Session: {token}", "Accept-Encoding: gzip"]
            lines += ["", body]
            writer.write("\r\n".join(lines).encode())
            _, _, answer = (await reader.read()).partition(b"\r\n\r\n")
            return orjson.loads(gzip.decompress(answer))

    def _schedule_panels(self, drawn, props, token):
        """What ui/kit/panel.js does when a panel has been drawn."""
        panels = self.of_kind("panel")
        events = {panel: {"onScreen": at < self.on_screen} for at, (panel, _) in enumerate(panels)}
        self._cancel(("poll", drawn))
        if props["poll"] is not None:
            has_news = partial(self._ask, props["service"], events[drawn], token)
            self._send_later(("poll", drawn), props["poll"], events[drawn], has_news)
        is_new_change = props["revision"] > self.revision
        if is_new_change:
            self.revision, self.pause = props["revision"], props["pause"]
        for panel, state in panels:
            if state["revision"] == self.revision:
                self._cancel(("refresh", panel))
                continue
            self._cancel(("poll", panel))
            if is_new_change and events[panel]["onScreen"]:
                self._send_later(("refresh", panel), self.pause, events[panel])

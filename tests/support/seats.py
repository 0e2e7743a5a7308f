"""A visitor with no browser, who speaks Bokeh's protocol over a real websocket."""

import asyncio
import json
import re
import struct
from contextlib import suppress
from itertools import count

from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import WebSocketClosedError, websocket_connect


class Seat:
    def __init__(self, url):
        self.url = url
        self.values = {}  # The latest of each, apart from the arrays.
        self.frames = 0  # Those that brought a new epoch, or redrew a picture unasked.
        self.acknowledges = True
        self._ids, self._numbers = count(), count(1)
        self._waiting, self._pieces = {}, b""

    async def join(self):
        """Load the page, open its session and say hello. Returns whether there was a seat."""
        page = (await AsyncHTTPClient().fetch(self.url, request_timeout=60)).body.decode()
        token = re.search(r'"token":\s*"([^"]+)"', page)[1]
        address = "ws" + self.url.removeprefix("http").partition("?")[0] + "/ws"
        self._socket = await websocket_connect(
            address, subprotocols=["bokeh", token], max_message_size=2**26
        )
        self._socket.protocol.set_nodelay(True)  # As a browser does.
        await self._read()
        self._write("PULL-DOC-REQ", {})
        while (reply := await self._read())[0] != "PULL-DOC-REPLY":
            pass
        (self._stage,) = (
            r["id"] for r in json.loads(reply[1])["doc"]["roots"] if "ESM" in r["name"]
        )
        self._event("document_ready")
        self._listening = asyncio.create_task(self._listen())
        await self.do("hello", address=self.url)
        return "epoch" in self.values

    async def do(self, action, **fields):
        """Send an action, and wait for the frame that answers it."""
        number = next(self._numbers)
        self._waiting[number] = asyncio.get_running_loop().create_future()
        self.send({"do": action, "number": number, **fields})
        await asyncio.wait_for(self._waiting[number], 60)

    def send(self, message):
        self._event("data_event", model={"id": self._stage}, data=json.dumps(message))

    def stop_reading(self):
        self._listening.cancel()

    def leave(self):
        self._listening.cancel()
        self._socket.close()

    async def _listen(self):
        with suppress(WebSocketClosedError):
            while True:
                for frame in (await self._read())[2]:
                    self._receive(frame)

    def _receive(self, frame):
        start = 4 + struct.unpack_from("<I", frame)[0]
        values, arrays = json.loads(frame[4:start])
        if "piece" in arrays:
            self._pieces = self._pieces[: values["at"]] + frame[start:][: arrays["piece"][2][0]]
            if len(self._pieces) == values["of"]:
                self._receive(self._pieces)
            return
        self.values |= values
        self.frames += "epoch" in values or (bool(arrays) and "handled" not in values)
        if self.acknowledges and not values.keys() & {"full", "needs_no_answer"}:
            self.send({"do": "painted"})
        for number in [
            n for n in self._waiting if n <= values.get("handled", 0) or "full" in values
        ]:
            self._waiting.pop(number).set_result(None)

    def _event(self, name, **values):
        event = {
            "type": "event",
            "name": name,
            "values": {"type": "map", "entries": [*values.items()]},
        }
        self._write(
            "PATCH-DOC",
            {"events": [{"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}]},
        )

    def _write(self, kind, content):
        for part in ({"msgid": str(next(self._ids)), "msgtype": kind}, {}, content):
            self._socket.write_message(json.dumps(part))

    async def _read(self):
        """A message's kind, its content as text, and its binary buffers."""
        header, _, content = [await self._text() for _ in range(3)]
        header = json.loads(header)
        parts = [await self._part() for _ in range(2 * header.get("num_buffers", 0))]
        return header["msgtype"], content, parts[1::2]

    async def _text(self):
        """A frame may come at any time, outside Bokeh's messages."""
        while isinstance(part := await self._part(), bytes):
            self._receive(part)
        return part

    async def _part(self):
        if (part := await self._socket.read_message()) is None:
            raise WebSocketClosedError
        return part

"""What an action can send to the browser and take from it: messages and files."""

import base64
import binascii

import numpy as np

from geoapp.analysis.watch import Watch
from geoapp.errors import InputError
from geoapp.lessons.settings import read_number
from geoapp.live.channel import Channel
from geoapp.live.ticker import Ticker
from geoapp.pages.actions import Message
from geoapp.pages.scene import Host
from geoapp.pages.tab_actions import TabActions
from geoapp.runs import saved


class Replies(TabActions):
    def __init__(self, host: Host, channel: Channel, ticker: Ticker, watch: Watch) -> None:
        super().__init__(channel.feed.lesson, ticker, watch)
        self.host, self.channel = host, channel

    def tell(self, notice: str, mood: str = "trouble") -> None:
        self.channel.post(notice=notice, mood=mood, link="")

    def _download(self, name: str, content: bytes) -> None:
        self.channel.post(download_name=name, download=np.frombuffer(content, dtype=np.uint8))


def uploaded(message: Message) -> bytes:
    saved.check_size(read_number(message.get("size"), "The file's size", 0, 1e18))
    try:
        return base64.b64decode(str(message.get("content")))
    except (binascii.Error, ValueError):
        raise InputError("The file was damaged on its way.") from None

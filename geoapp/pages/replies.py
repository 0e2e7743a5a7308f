"""What an action can send to the browser and take from it: messages and files."""

import base64
import binascii

import numpy as np

from geoapp.analysis.watch import Watch
from geoapp.errors import InputError
from geoapp.lessons.settings import Expression, read_number
from geoapp.live.channel import Channel
from geoapp.live.ticker import Ticker
from geoapp.pages.actions import Message
from geoapp.pages.keeping import Keeper
from geoapp.pages.scene import Host
from geoapp.pages.tab_actions import TabActions
from geoapp.runs import saved

TRAINING = ("toggle", "step", "seeds")


class Replies(TabActions):
    def __init__(
        self, host: Host, channel: Channel, ticker: Ticker, watch: Watch, keeper: Keeper
    ) -> None:
        super().__init__(channel.feed.lesson, ticker, watch)
        self.host, self.channel, self.keeper = host, channel, keeper
        self._mistyped: tuple[str, object] | None = None  # A setting, and the value in force.

    def perform(self, message: Message) -> None:
        if self._mistyped and message.get("do") in TRAINING:
            label = self.lesson.setting(self._mistyped[0]).label.lower()
            raise InputError(f"Mend the {label} first, or press Esc in it to get the old one back.")
        super().perform(message)
        if self._mistyped:
            name, in_force = self._mistyped
            if message.get("name") == name or self.lesson.settings[name] != in_force:
                self._mistyped = None
                self.channel.post(problem="")

    def refuse(self, message: Message, error: InputError) -> None:
        """An expression stays in its field to be mended, and until then nothing trains."""
        setting = self.lesson.declared().get(str(message.get("name")))
        if message.get("do") == "set" and isinstance(setting, Expression):
            self._mistyped = setting.name, self.lesson.settings[setting.name]
            self.lesson.running = False
            self.channel.post(problem=str(error))
        else:
            self.tell(str(error))

    def tell(self, notice: str, mood: str = "trouble") -> None:
        """The mood is trouble, news, or the name of a button that the message offers."""
        self.channel.post(notice=notice, mood=mood, link="")

    def _download(self, name: str, content: bytes, advice: str = "") -> None:
        """The browser gives the advice, since only it can know whether the file was delivered."""
        content_bytes = np.frombuffer(content, dtype=np.uint8)
        self.channel.post(download_name=name, download_advice=advice, download=content_bytes)


def uploaded(message: Message) -> bytes:
    saved.check_size(read_number(message.get("size"), "The file's size", 0, 1e18))
    try:
        return base64.b64decode(str(message.get("content")))
    except (binascii.Error, ValueError):
        raise InputError("The file was damaged on its way.") from None

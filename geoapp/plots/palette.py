"""The app's colours. The stylesheet gets them as variables, so that text and pictures agree."""

from itertools import product

import numpy as np

from geoapp.arrays import Array
from geoapp.model.editing.parts import Part

# Colours that change with the theme. Plots are built in the light ones, which the page swaps.
THEMES = {
    "light": {
        "paper": "#f7f6f2", "card": "#ffffff", "rule": "#e2e1dc",
        "ink": "#1b2130", "muted": "#5a6375", "accent": "#3a49c9", "warning": "#b3261e",
    },
    "dark": {
        "paper": "#0d1017", "card": "#151a24", "rule": "#2a3242",
        "ink": "#edf0f5", "muted": "#9ba5b7", "accent": "#9fabff", "warning": "#ff9187",
    },
}  # fmt: skip
CARD, RULE, INK, MUTED, ACCENT = (
    THEMES["light"][role] for role in ("card", "rule", "ink", "muted", "accent")
)

# Mid-tones, which read on both themes. The first four are told apart with any colour vision.
POSITIVE = "#009e73"
NEGATIVE = "#dd5f12"
ONE = "#eba007"  # The first class, and high values.
TWO = "#2f7fd8"  # The second class, and low values.
NEUTRAL = "#8891a3"
CLASSES = (
    ONE, TWO, "#d1499b", "#1fa98c", "#8e5bd9", "#8c9a1b", "#d9534a", "#7d8799",
    "#12b5dd", "#9c6234", "#3fbf3f", "#f28ab2", "#5558e8", "#f57c2b", "#17787f", "#b03a63",
)  # fmt: skip
MARKERS = (
    "circle", "triangle", "square", "diamond", "inverted_triangle", "plus", "hex", "star",
    "square_pin", "triangle_pin", "circle_cross", "square_x", "diamond_cross", "circle_x",
    "square_cross", "circle_y",
)  # fmt: skip
UNITS = (
    "#8e5bd9", "#e0489b", "#0fa3b8", "#7c9f1c", "#c9683a", "#5470f0",
    "#dc4458", "#27a574", "#bd62d6", "#b08a00", "#3f96d1", "#9a7c8e",
)  # fmt: skip

# An activation glows: dark at 0, bright gold at +1, bright blue at −1.
GLOW = ("#6db9ff", "#222a3b", "#ffcf57")
TEXT_ON_DARK, TEXT_ON_BRIGHT = "#fefefe", "#10141c"

NAMED = {
    "positive": POSITIVE, "negative": NEGATIVE, "one": ONE, "two": TWO, "neutral": NEUTRAL,
    "glow-low": GLOW[0], "glow-zero": GLOW[1], "glow-high": GLOW[2],
    **{f"class{k}": colour for k, colour in enumerate(CLASSES)},
}  # fmt: skip


def unit_colour(part: Part, sizes: tuple[int, ...]) -> str:
    """Return a unit's colour. Inputs and outputs are grey, unless there are no hidden units."""
    if len(sizes) == 2:
        return UNITS[(part.layer * sizes[0] + part.unit) % len(UNITS)]
    if 0 < part.layer < len(sizes) - 1:
        return UNITS[(sum(sizes[1 : part.layer]) + part.unit) % len(UNITS)]
    return NEUTRAL


def class_colour(classes: Array, n_outputs: int) -> Array:
    """Return each class's place in CLASSES and MARKERS.

    With a single output, class 1 is the high one, so it shares the colour of high values.
    """
    return 1 - classes if n_outputs == 1 else classes


def class_marker(k: int) -> str:
    """Return a class's marker. Once the hues repeat, each comes back with another marker."""
    return MARKERS[(k + k // len(CLASSES)) % len(MARKERS)]


def ramp(*stops: str, n: int = 255) -> tuple[str, ...]:
    """Return n colours that run evenly through stops of the form #rrggbb or #rrggbbaa."""
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    at = np.linspace(0, len(stops) - 1, n)
    mixed = np.array([np.interp(at, range(len(stops)), channel) for channel in channels])
    return tuple("#" + bytes(colour).hex() for colour in mixed.T.round().astype(np.uint8).tolist())


def levels(values: Array) -> Array:
    """Return the position in a colour ramp, from 0 to 254, of each value from −1 to 1."""
    return np.asarray(np.nan_to_num(values).clip(-1, 1) * 127 + 127.5).astype(np.uint8)


GLOWS = ramp(*GLOW)
# Heat maps fade to clear in the middle, so one scale suits both themes.
HEAT = (*ramp(TWO + "68", TWO + "00", n=128)[:-1], *ramp(ONE + "00", ONE + "84", n=128))
REGIONS = (*ramp(TWO + "40", TWO + "20", n=127), *ramp(ONE + "24", ONE + "48", n=128))
# For several classes, each has SHADES levels: the surer the network, the deeper the tint.
SHADES = 255 // len(CLASSES)  # An image has a byte for each pixel.
CLASS_REGIONS = tuple(c for colour in CLASSES for c in ramp(colour + "10", colour + "60", n=SHADES))
CLEAR = 255  # The level of the gaps between thumbnails.
THUMBNAILS = (*ramp(TWO, "#f4f3ee", ONE), "#00000000")
CLASS_TILES = tuple(colour for colour in CLASSES for _ in range(SHADES))
CLASS_TILES += ("#00000000",) * (CLEAR + 1 - len(CLASS_TILES))
VALUES = THUMBNAILS[:CLEAR]
# For sharp pixels. These let the card show through, and a page swaps INK for its theme's.
SIGNED = ramp(
    *(NEGATIVE + alpha for alpha in ("ff", "e8", "c0", "78")), NEUTRAL + "1c",
    *(POSITIVE + alpha for alpha in ("78", "c0", "e8", "ff")),
)  # fmt: skip
INKS = (INK + "0e",) * 127 + ramp(INK + "0e", INK + "ff", n=128)
CLASS_INKS = tuple(c for colour in CLASSES for c in ramp(colour + "00", colour + "ff", n=SHADES))
# A colour image is painted twice, since a byte holds too few colours: in five steps of red, green
# and blue, and then with a veil that divides each step by five. A page would swap pure white.
_RGB = ["#" + "".join(each) for each in product(("00", "40", "7f", "bf", "fe"), repeat=3)]
COLOURS = (*(each + "ff" for each in _RGB), *(each + "2b" for each in _RGB))
FONT = "Geoapp Sans, system-ui, sans-serif"

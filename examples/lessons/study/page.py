import numpy as np

from geoapp.plots.marks import VARIES, Dots, Key, Paths, Segments, drawing
from geoapp.plots.network import NETWORK
from geoapp.plots.palette import ACCENT, CARD, INK, ONE, TWO
from geoapp.plots.picture import Picture
from geoapp.shell.layout import Layout


def slide(lesson, view, drag):
    w, hours = lesson.network.theta[0], np.clip(drag.point[0], 0, 10)
    lesson.change(drag.gesture, layers=[{"W": [[w]], "b": [-w * hours]}])


def tilt(lesson, view, drag):
    (w, b), chance = lesson.network.theta, np.clip(drag.point[1], 0.01, 0.99)
    new_w = np.log(chance / (1 - chance)) or 0.001
    lesson.change(drag.gesture, layers=[{"W": [[new_w]], "b": [new_w * b / (w or 1)]}])


@drawing(
    "network", "data",
    misses=Segments(line_color=VARIES, line_width=1.5, line_alpha=0.45),
    students=Dots(size=10, fill_color=VARIES, line_color=CARD, tip="{x} hours"),
    curve=Paths(line_color=INK, line_width=3),
    middle=Dots(size=16, fill_color=CARD, line_color=ACCENT, line_width=3, drag=slide),
    later=Dots(size=20, marker="diamond", fill_color=ACCENT, line_color=CARD, drag=tilt),
)  # fmt: skip
def fit(lesson, view):
    (w, b), x, t = lesson.network.theta, lesson.data.X[:, 0], lesson.data.T[:, 0]
    hours, middle = np.linspace(0, 10, 201), np.array([-b / (w or 1)])
    colours = np.where(t, ONE, TWO)

    def chance(hours):
        return lesson.network(hours[:, None])[:, 0]

    return {
        "misses": {"x0": x, "y0": t, "x1": x, "y1": chance(x), "line_color": colours},
        "students": {"x": x, "y": t, "fill_color": colours},
        "curve": {"xs": hours[None], "ys": chance(hours)[None]},
        "middle": {"x": middle, "y": [0.5]},
        "later": {"x": middle + 1, "y": chance(middle + 1)},
    }


FIT = Picture(
    "fit", r"The chance of a pass: $\sigma(wx + b)$", (fit,),
    extent=lambda lesson, view: (-0.3, 10.3, -0.08, 1.08), square=False,
    axes=lambda lesson, view: ("hours of study", ""),
    legend=(Key("dot", "one", "passed"), Key("dot", "two", "failed")),
    hint="Drag the ring sideways to slide the curve, and the diamond up or down to tilt it.",
)  # fmt: skip

LAYOUT = Layout(
    "Study", "One unit, one curve", "Hours of study go in, and the chance of a pass comes out.",
    upper=(FIT, NETWORK), settings=("students", "learning_rate"),
)  # fmt: skip

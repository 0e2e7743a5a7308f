"""Pen paths for the ten digits, made up for these tests. Each lies in a unit square, with y up."""

import numpy as np


def arc(x, y, rx, ry, start, end):
    """Part of an ellipse, between two angles in degrees."""
    angles = np.radians(np.linspace(start, end, 14))
    return np.column_stack([x + rx * np.cos(angles), y + ry * np.sin(angles)]).tolist()


# Each is a digit and its strokes. Some digits have two common forms.
WRITTEN = [
    (0, [arc(0.5, 0.5, 0.33, 0.5, 90, 455)]),
    (1, [[(0.55, 1), (0.45, 0)]]),
    (1, [[(0.5, 1), (0.5, 0)]]),
    (2, [[*arc(0.48, 0.72, 0.3, 0.28, 160, -35), (0.12, 0), (0.9, 0.03)]]),
    (3, [[*arc(0.45, 0.76, 0.3, 0.24, 150, -90), *arc(0.45, 0.26, 0.35, 0.26, 90, -150)]]),
    (4, [[(0.22, 1), (0.12, 0.45), (0.85, 0.47)], [(0.72, 1), (0.66, 0)]]),
    (4, [[(0.5, 1), (0.08, 0.42), (0.92, 0.42)], [(0.74, 0.85), (0.64, 0)]]),
    (5, [[(0.3, 0.97), *arc(0.45, 0.31, 0.35, 0.31, 130, -150)], [(0.3, 0.97), (0.88, 1)]]),
    (6, [[(0.68, 1), (0.36, 0.72), *arc(0.5, 0.26, 0.3, 0.26, 160, 530)]]),
    (7, [[(0.12, 0.97), (0.85, 1), (0.42, 0)]]),
    (8, [arc(0.53, 0.77, 0.25, 0.23, -90, 270), arc(0.47, 0.27, 0.28, 0.27, 90, 450)]),
    (9, [[*arc(0.48, 0.75, 0.28, 0.25, 10, 370), (0.62, 0)]]),
]
# Each is the width and height, the lower left corner, and the slant.
HANDS = {
    "ordinary": ((0.6, 0.6), (0.2, 0.2), 0),
    "small": ((0.12, 0.12), (0.45, 0.45), 0),
    "large": ((0.94, 0.94), (0.03, 0.03), 0),
    "in a corner": ((0.3, 0.3), (0.66, 0.04), 0),
    "narrow": ((0.45, 0.7), (0.2, 0.15), 0),
    "slanted": ((0.5, 0.6), (0.15, 0.2), 0.25),
}


def on_pad(strokes, hand="ordinary"):
    size, corner, slant = HANDS[hand]
    return [np.array(each) @ [[1, 0], [slant, 1]] * size + corner for each in strokes]


def pad_in_window(tab, points):
    """Where these points of a page's pad are in the window."""
    low, high = np.array([tab.at("pad", 0, 0), tab.at("pad", 1, 1)])
    return (low + np.multiply(points, high - low)).tolist()


def draw(tab, strokes):
    """Draw on a page's pad with the mouse."""
    for stroke in strokes:
        first, *rest = pad_in_window(tab, stroke)
        tab.page.mouse.move(*first)
        tab.page.mouse.down()
        for place in rest:
            tab.page.mouse.move(*place)
        tab.page.mouse.up()

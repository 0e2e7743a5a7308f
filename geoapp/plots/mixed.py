"""The mixed lesson's input plane."""

from geoapp.plots import palette, plane
from geoapp.plots.marks import Key, Picture

CELLS = Picture(
    "plane",
    r"Rows: $\sigma(\unit{w_j} \cdot x + \unit{b_j})$",
    (
        plane.field(palette.REGIONS),
        plane.cell,
        plane.samples(6.5),
        plane.trail,
        plane.rows(alpha=0.85),
        plane.probe,
    ),
    plane.extent,
    axes=plane.axes,
    legend=(
        Key("dot", "one", "target $e_1$"),
        Key("triangle", "two", "target $e_2$"),
        Key("line", "ink", "$y_1 = y_2$"),
        Key("patch", "ink", "cell of $x$"),
    ),
    hint="Drag the probe $x$ across a line, or drag the line.",
    drag="probe",
    upper=plane.UPPER,
)

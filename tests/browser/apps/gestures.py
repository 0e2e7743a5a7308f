"""Pictures combined with the rest of HoloViews. Sessions with one ?key= share a lesson."""

import holoviews as hv
import panel as pn

import geoapp

lesson = pn.state.cache.setdefault(pn.state.session_args["key"][0], geoapp.MixedLesson(hidden=2))
named = geoapp.pictures(lesson)
plane, network = named["plane"], named["network"]
# Without a GPU, Chromium warns of WebGL.
curve = hv.Curve([1, 3, 2]).opts(backend_opts={"plot.output_backend": "canvas"})


def describe(selection, network):
    return (
        f"selected {selection}; steps {len(lesson.undo_stack.past)}; b {lesson.layers[0].b[0]:.2f}"
    )


def refuse(run):
    raise geoapp.InputError("Not <b>now</b>.")


pn.Column(
    pn.Row(
        pn.widgets.Button(label="Refuse", on_click=lambda event: setattr(lesson, "guard", refuse)),
        pn.widgets.Button(label="Allow", on_click=lambda event: setattr(lesson, "guard", None)),
        pn.pane.Str(pn.bind(describe, lesson.param.selection, lesson.param.network)),
    ),
    pn.Row(
        network.opts(tools=["hover"], title="Hover", clone=True),
        plane.opts(title="Overlay", clone=True) * hv.Points([(1, 1), (2, 2)]).opts(size=9),
        plane.opts(title="Plain", clone=True),
    ),
    plane.opts(tools=["pan", "wheel_zoom"], title="Layout", clone=True) + curve,
).servable()

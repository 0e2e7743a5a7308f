"""Every picture of the lesson that ?lesson= names, beside its widgets."""

import panel as pn

import geoapp
from geoapp.analysis.many_runs.survey import conduct
from geoapp.analysis.sweep import Sweep
from geoapp.model.folders import lessons
from geoapp.plots.view import View

CHANGES = {
    "rows": {"dataset": "blob", "hidden": 3},
    "mixed": {"dataset": "spirals", "hidden": 1},
    "logic": {"expression": "A ^ B ^ C", "hidden": (5, 2)},
    "lab": {"dataset": "blobs", "hidden": (14, 3, 3, 2)},
}

kind = lessons()[pn.state.session_args["lesson"][0].decode()]
lesson, view = kind(), View()


def reshape(event):
    lesson.change(selection="1:0", **CHANGES.get(lesson.slug, {"seed": 2}))
    view.pinned = kind(seed=5)
    sweep = Sweep(lesson, n=3, epochs=2)
    list(conduct(lesson, sweep, lambda survey: setattr(view, "survey", survey)))
    lesson.train(3)


pn.Column(
    pn.Row(
        pn.widgets.Button(label="Reshape", on_click=reshape),
        pn.pane.Str(pn.bind(lambda epoch: f"epoch {epoch}", lesson.param.epoch)),
    ),
    pn.FlexBox(*geoapp.pictures(lesson, view).values()),
    pn.Param(lesson, default_layout=pn.FlexBox, show_name=False),
).servable()

"""A lesson from plain Panel parts. Run it with `panel serve examples/panel_app.py`."""

import panel as pn

import geoapp

lesson = geoapp.MixedLesson()
pictures = geoapp.pictures(lesson)
slider = pn.widgets.FloatSlider(start=-3, end=3, step=0.01, visible=False)
train = pn.widgets.Toggle(label="Train")


def show_selected(*events):
    """The slider follows the weight that was tapped, also while training moves it."""
    slider.visible = lesson.selection is not None
    if part := lesson.selection:
        value, name = lesson.value_of(part), lesson.notation.name(part)
        reach = max(3, abs(value)) if part.layer else lesson.input_range[1]
        slider.param.update(label=name, start=-reach, end=reach, value=value)


def edit(event):
    if lesson.selection and event.new != lesson.value_of(lesson.selection):
        lesson.edit(lesson.selection, event.new)


def tick():
    lesson.train(3)


def progress(epoch, scores):
    return f"Epoch {epoch}, loss {scores['loss']:.4f}"


lesson.param.watch(show_selected, ["selection", "network", "probe"])
slider.param.watch(edit, "value")
clock = pn.state.add_periodic_callback(tick, period=100, start=False)
train.link(clock, value="running")

status = pn.pane.Str(pn.bind(progress, lesson.param.epoch, lesson.param.scores))
pn.Row(
    pn.Param(lesson, show_name=False),
    pn.Column(pn.Row(train, status), pn.Row(pictures["network"], pictures["plane"]), slider),
).servable()

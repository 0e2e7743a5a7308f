"""Cards of two lessons that outlive the page. With ?each=LESSON, each of its cards alone."""

import panel as pn

import geoapp
from geoapp.model.folders import lessons

first = pn.state.cache.setdefault("first", geoapp.MixedLesson(speed=3))
second = pn.state.cache.setdefault("second", geoapp.LogicLesson())


def boxed(name, lesson, *cards):
    return pn.Column(geoapp.show(lesson, cards, height=400), width=560, css_classes=[name])


def count_watchers():
    watchers = [each.param.watchers.values() for each in (first, second)]
    count = sum(len(kinds.get("value", ())) for each in watchers for kinds in each)
    report.object = f"watchers {count}; running {first.running}"


if "each" in pn.state.session_args:
    lesson = lessons()[pn.state.session_args["each"][0].decode()]()
    pn.FlexBox(*(boxed(f"only-{name}", lesson, name) for name in geoapp.cards(lesson))).servable()
elif "count" in pn.state.session_args:
    report = pn.pane.Str().servable()
    pn.state.add_periodic_callback(count_watchers, 100)
else:
    pn.FlexBox(
        boxed("one", first, "bar", "network"),
        boxed("two", first, "bar", "editor", "plane"),
        boxed("other", second, "bar", "network"),
    ).servable()

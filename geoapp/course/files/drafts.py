"""A tour that is being written: each step is noted from a page as it stands."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from geoapp.course.files.keys import MAX_TEXT
from geoapp.course.files.writing import drawn_network
from geoapp.course.steps import MOST_STEPS
from geoapp.errors import InputError
from geoapp.model.editing.weights import write_layers
from geoapp.model.history import Run
from geoapp.model.lesson import Lesson
from geoapp.model.looks import LOOKS, Looks, write_focus, write_looks
from geoapp.model.storage.own_data import read_own, write_own
from geoapp.model.storage.packed_history import pack_history
from geoapp.model.storage.versions import VERSION, implied_settings
from geoapp.slices import Slices

Draft = tuple[dict[str, Any], ...]
NOTED = {"text", "cards", "selection", "probe", "settings", "epochs", "weights", "is_drawn"}
REPEATED_EPOCHS, REPEATED_EXAMPLES = 2000, 100_000  # The most that a step trains again.
OPENING = """# A tour for geoapp. Serve it with: geoapp serve --exercises ITS_FOLDER
# A step can also have controls, goals, a hint, a prediction and a solution.

"""


def note_step(
    draft: Draft, lesson: Lesson, view: Looks, cards: Sequence[str], text: str
) -> Slices[dict[str, Any]]:
    """Return the draft's next step, noted at once from the page so that training may go on."""
    if len(draft) >= MOST_STEPS:
        raise InputError(f"A tour can have {MOST_STEPS} steps. Download this one, and go on.")
    if len(text) > MAX_TEXT:
        raise InputError(f"A step's text can have {MAX_TEXT:,} characters.")
    lesson.check_has_points()
    own = write_own(lesson.own)
    if draft and own != draft[0].get("own"):
        raise InputError("All steps of a tour share one table, or one set of painted points.")
    step = {
        "version": VERSION,
        "text": text.strip() or "Say here what to look at.",
        "cards": list(cards),
        **write_focus(lesson),
        **write_looks(view, lesson),
        "settings": {name: value for name, value in lesson.settings.items() if name != "hide"},
        **({} if draft else {"own": own}),
    }
    drawn = write_layers(drawn_network(lesson))
    step |= yield from _run_fields(lesson)
    step |= {"is_drawn": step["weights"] == drawn}
    # As a browser will hand it back, with lists for tuples.
    return dict(json.loads(json.dumps(step)))


def _run_fields(lesson: Lesson) -> Slices[dict[str, Any]]:
    """Return the fields of a step that lead to the lesson's present run.

    A short run that training alone repeats is written as its epochs, which are easy to edit. Any
    other is written as it was recorded, so that it has its curve and needs no training.
    """
    history, epochs, run = lesson.timeline, lesson.epoch, lesson.run
    first = history.runs[0]
    if first.time == 0 and epochs <= min(REPEATED_EPOCHS, REPEATED_EXAMPLES // len(run.data.X)):
        twin = type(lesson)(**lesson.settings, **lesson.own)
        twin.layers = first.progress.network.layers
        if epochs:
            yield from twin.train_in_slices(epochs)
        if _is_repeated(run, twin.run):
            return {"epochs": epochs, "weights": write_layers(first.progress.network)}
    return {"epochs": 0, "weights": None, "history": pack_history(history)}


def _is_repeated(run: Run, again: Run) -> bool:
    return (
        (run.time, run.status) == (again.time, again.status)
        and np.array_equal(run.progress.network.theta, again.progress.network.theta)
        and np.array_equal(run.curve, again.curve)
    )


def read_draft(kept: object) -> Draft:
    steps = kept if isinstance(kept, list) else []
    return tuple(s for s in steps[:MOST_STEPS] if isinstance(s, dict) and s.keys() >= NOTED)


def write_tour(draft: Draft, kind: type[Lesson]) -> str:
    """Return the draft as TOML, in which each step says only what differs from the last."""
    import tomli_w  # noqa: PLC0415 (students' pages never need it)

    if not draft:
        raise InputError("Add a step first.")
    own = read_own(draft[0].get("own", {}), kind)
    draft = tuple(_up_to_date(step, kind, own) for step in draft)
    lesson = kind(**draft[0]["settings"], **own)
    top = {"version": VERSION, "title": "A new tour", "lesson": kind.slug}
    top |= {"settings": draft[0]["settings"]}
    defaults = write_looks(Looks(), lesson)
    befores = ({"settings": top["settings"], "selection": "", **defaults}, *draft)
    steps = [_differences(*pair, lesson) for pair in zip(draft, befores, strict=False)]
    # The library would write short ones inline, and TOML lets no [[heading]] add to those.
    headed = (f"\n[[steps]]\n{_under_steps(tomli_w.dumps(step))}" for step in steps)
    return OPENING + tomli_w.dumps(top | draft[0].get("own", {})) + "".join(headed)


def _up_to_date(
    step: Mapping[str, Any], kind: type[Lesson], own: Mapping[str, Any]
) -> dict[str, Any]:
    """Fill in what a step that a browser kept from version 2 lacks: its looks and defaults."""
    implied = implied_settings(step.get("version", 2), kind, step["settings"], own)
    return {**write_looks(Looks(), kind()), **step, "settings": step["settings"] | implied}


def _under_steps(toml: str) -> str:
    """Prefix each heading in the TOML with `steps.`, so that it belongs to a step.

    Texts are written on one line each, so only a heading can begin a line with a bracket.
    """
    return re.sub(r"(?m)^(\[+)(?=\w)", r"\1steps.", toml)


def _change_settings(lesson: Lesson, wanted: Mapping[str, Any]) -> dict[str, Any]:
    """Give the lesson these settings, and return the ones that a step must name to do so.

    They include any that would otherwise follow another, as a problem's usual rate does.
    """
    read = {name: lesson.setting(name).read(value) for name, value in wanted.items()}
    named = {name: value for name, value in read.items() if value != lesson.settings[name]}
    following = lesson.follow(named) if named else {}
    named |= {name: value for name, value in read.items() if following.get(name, value) != value}
    lesson.change(**named)
    return {name: wanted[name] for name in named}


def _differences(
    step: Mapping[str, Any], before: Mapping[str, Any], lesson: Lesson
) -> dict[str, Any]:
    """Return the fields in which a step differs from the step before.

    The lesson must have the earlier step's settings, and is left with this step's.
    """
    kind, settings = type(lesson), _change_settings(lesson, step["settings"])
    fields = {key: step[key] for key in ("text", "cards", "selection", "probe")}
    draws_weights = "weights" not in before or settings.keys() - kind.with_role(
        "steering", "display"
    )
    if not draws_weights:  # Another network may forget the selection and the probe.
        fields = {k: v for k, v in fields.items() if k == "text" or v != before.get(k)}
    fields |= {name: step[name] for name in LOOKS if step[name] != before[name]}
    start = "history" if "history" in step else "weights"
    starts_again = draws_weights or settings or step[start] != before.get(start)
    if step["epochs"] != (0 if starts_again else before["epochs"]):
        fields["epochs"] = step["epochs"]
    if starts_again and not (draws_weights and step["is_drawn"]):
        fields[start] = step[start]
    return fields | ({"settings": settings} if settings else {})

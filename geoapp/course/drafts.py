"""A tour that is being written: each step is noted from a page as it stands."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from geoapp.course.keys import MAX_TEXT
from geoapp.course.steps import MOST_EPOCHS, MOST_STEPS
from geoapp.course.writing import drawn_network
from geoapp.errors import InputError
from geoapp.model.lesson import Lesson
from geoapp.model.own_data import write_own
from geoapp.model.versions import VERSION
from geoapp.model.weights import write_layers

Draft = tuple[dict[str, Any], ...]
NOTED = {"text", "cards", "selection", "probe", "settings", "epochs", "weights", "is_drawn"}
REPLAY_SECONDS = 0.25  # A run that takes longer to repeat is written as its weights.
OPENING = """# A tour for geoapp. Serve it with: geoapp serve --exercises ITS_FOLDER
# A step can also have controls, goals, a hint, a prediction and a solution.

"""


def with_step(draft: Draft, lesson: Lesson, cards: Sequence[str], text: str) -> Draft:
    if len(draft) >= MOST_STEPS:
        raise InputError(f"A tour can have {MOST_STEPS} steps. Download this one, and go on.")
    if len(text) > MAX_TEXT:
        raise InputError(f"A step's text can have {MAX_TEXT:,} characters.")
    lesson.check_has_points()
    own = write_own(lesson.own)
    if draft and own != draft[0].get("own"):
        raise InputError("All steps of a tour share one table, or one set of painted points.")
    names = {part: name for name, part in lesson.notation.parts.items()}
    step = {
        "text": text.strip() or "Say here what to look at.",
        "cards": list(cards),
        "selection": names[lesson.selection] if lesson.selection else "",
        "probe": lesson.probe.tolist(),
        "settings": {name: value for name, value in lesson.settings.items() if name != "hide"},
        **_run_fields(lesson),
    }
    step |= {"is_drawn": step["weights"] == write_layers(drawn_network(lesson))}
    # As a browser will hand it back, with lists for tuples.
    return (*draft, json.loads(json.dumps(step if draft else step | {"own": own})))


def _run_fields(lesson: Lesson) -> dict[str, Any]:
    """As epochs of training if that gives these weights, since it gives the loss curve too."""
    first, twin = lesson.timeline.runs[0], type(lesson)(**lesson.settings, **lesson.own)
    if first.time == 0 and lesson.epoch <= MOST_EPOCHS:
        twin.layers = first.progress.network.layers
        twin.train(lesson.epoch, REPLAY_SECONDS)
        if np.array_equal(twin.network.theta, lesson.network.theta):
            return {"epochs": lesson.epoch, "weights": write_layers(first.progress.network)}
    return {"epochs": 0, "weights": write_layers(lesson.network)}


def read_draft(kept: object) -> Draft:
    steps = kept if isinstance(kept, list) else []
    return tuple(s for s in steps[:MOST_STEPS] if isinstance(s, dict) and s.keys() >= NOTED)


def write_tour(draft: Draft, kind: type[Lesson]) -> str:
    """Each step says only what differs from the one before."""
    import tomli_w  # noqa: PLC0415 (students' pages never need it)

    if not draft:
        raise InputError("Add a step first.")
    top = {"version": VERSION, "title": "A new tour", "lesson": kind.slug}
    top |= {"settings": draft[0]["settings"]}
    befores = ({"settings": top["settings"], "selection": ""}, *draft)
    steps = [_differences(step, before, kind) for step, before in zip(draft, befores, strict=False)]
    # The library would write short ones inline, and TOML lets no [[heading]] add to those.
    headed = (f"\n[[steps]]\n{_under_steps(tomli_w.dumps(step))}" for step in steps)
    return OPENING + tomli_w.dumps(top | draft[0].get("own", {})) + "".join(headed)


def _under_steps(toml: str) -> str:
    """Texts are written on one line each, so only a heading can begin a line with a bracket."""
    return re.sub(r"(?m)^(\[+)(?=\w)", r"\1steps.", toml)


def _differences(
    step: Mapping[str, Any], before: Mapping[str, Any], kind: type[Lesson]
) -> dict[str, Any]:
    settings = {n: v for n, v in step["settings"].items() if v != before["settings"].get(n)}
    fields = {key: step[key] for key in ("text", "cards", "selection", "probe")}
    draws_weights = "weights" not in before or settings.keys() - kind.display - kind.steering
    if not draws_weights:  # Another network may forget the selection and the probe.
        fields = {k: v for k, v in fields.items() if k == "text" or v != before.get(k)}
    starts_again = draws_weights or settings or step["weights"] != before["weights"]
    if step["epochs"] != (0 if starts_again else before["epochs"]):
        fields["epochs"] = step["epochs"]
    if starts_again and not (draws_weights and step["is_drawn"]):
        fields["weights"] = step["weights"]
    return fields | ({"settings": settings} if settings else {})

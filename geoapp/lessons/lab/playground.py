"""TensorFlow Playground's links, as the lab's settings. A link is only parsed, never fetched."""

import re
import zlib
from typing import Any
from urllib.parse import SplitResult, parse_qsl

from geoapp.data.features import FEATURES, PLAIN
from geoapp.errors import InputError
from geoapp.model.settings import read_number

from .choices import MAX_LAYERS

# Playground's keys whose values carry over as they are.
SAME = {
    "activation": "activation",
    "batchSize": "batch_size",
    "learningRate": "learning_rate",
    "regularization": "regularization",
    "regularizationRate": "regularization_rate",
    "noise": "noise",
    "problem": "problem",
}
SWITCHES = {"showTestData": "show_test", "discretize": "discretize"}
# Those that NAME_hide=true can hide.
CONTROLS = {
    **SAME,
    **SWITCHES,
    **{name: name for name in FEATURES},
    "dataset": "dataset",
    "percTrainData": "train_fraction",
    "numHiddenLayers": "layers",
    "playButton": "train",
    "stepButton": "step",
    "resetButton": "reset",
}
OTHERS = ("networkShape", "regDataset", "seed", "initZero", "hideText")
KEYS = {*CONTROLS, *OTHERS}
HOME = re.compile(r"(^|playground\.tensorflow\.org|/lab)/?(index\.html)?$")


def is_playground(link: SplitResult) -> bool:
    """Return whether a link is one of Playground's.

    Its keys decide, since courses host copies of Playground under their own names.

    Other sites have an x or a seed too, so away from Playground and the lab those are too little.
    """
    given = {pair.partition("=")[0] for pair in link.fragment.split("&") if "=" in pair}
    keys = {key for key in given if key.removesuffix("_hide") in KEYS}
    if HOME.search(link.netloc + link.path):
        return bool(keys)
    return len(keys - set(PLAIN)) > 1 or any(not key.islower() or "_" in key for key in keys)


def translate(fragment: str) -> tuple[dict[str, Any], list[str]]:
    """Return the lab's settings for a link, still unchecked, and notes on what had to change."""
    every = dict(parse_qsl(fragment, keep_blank_values=True))
    given = {key: value for key, value in every.items() if value}  # Empty means the default.
    notes = []

    def is_on(key: str, default: bool = False) -> bool:
        return given[key] != "false" if key in given else default

    settings: dict[str, Any] = {ours: given[key] for key, ours in SAME.items() if key in given}
    settings |= {ours: is_on(key) for key, ours in SWITCHES.items()}
    settings["shuffle"] = False  # Playground mixes its points once, as the lab's sets are mixed.
    settings["init"] = "zero" if is_on("initZero") else "uniform"
    settings["hide"] = [ours for key, ours in CONTROLS.items() if is_on(f"{key}_hide")]
    settings["hide"] += ["text"] * is_on("hideText")

    dataset = "regDataset" if given.get("problem") == "regression" else "dataset"
    if dataset in given:
        settings["dataset"] = given[dataset]
    if "seed" in given:
        settings["seed"] = settings["data_seed"] = (
            zlib.crc32(given["seed"].encode(errors="replace")) % 100_000
        )
    if "percTrainData" in given:
        try:
            settings["train_fraction"] = (
                read_number(given["percTrainData"], "percTrainData", 1, 100) / 100
            )
        except InputError as error:
            notes.append(str(error))
    if given.get("noise", "").isdecimal() and float(given["noise"]) > 80:
        settings["noise"] = 50
        notes.append("Noise above 80 becomes 50, as it does in Playground.")

    settings["features"] = [f for f in FEATURES if is_on(f, f in PLAIN) and not is_on(f"{f}_hide")]
    if not settings["features"]:
        settings["features"] = PLAIN
        notes.append("The link has every feature off, and a network needs one: x and y are on.")
    if "networkShape" in every:
        layers = [width for width in every["networkShape"].split(",") if width]
        settings["hidden"] = ",".join(layers[:MAX_LAYERS])
        if len(layers) > MAX_LAYERS:
            notes.append(
                f"The link has {len(layers)} hidden layers: the first {MAX_LAYERS} are kept."
            )
    return settings, notes

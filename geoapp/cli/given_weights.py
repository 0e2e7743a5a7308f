"""The file of `--weights`: geoapp's layers, a PyTorch state_dict, or scikit-learn's arrays."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from geoapp.data.tables.choosing import default_target
from geoapp.errors import InputError, quote
from geoapp.model.lesson import Lesson
from geoapp.model.storage import saved

OTHER_NAMES = {"logistic": "sigmoid", "identity": "linear"}  # scikit-learn's.
FROM_MODEL = "geoapp.from_model(model, X, y) takes the model itself, whatever its layers."
RAW_INPUTS = (
    "The inputs go in as the table has them. If the network was trained on standardised ones, as "
    "the lab's own are, add --set standardize=true."
)


class GivenWeights(NamedTuple):
    layers: Any  # As `Lesson.layers` takes them.
    activation: str = ""  # If the file says.
    library: str = ""  # If they are not in geoapp's own form.

    @property
    def sizes(self) -> tuple[int, ...]:
        """The inputs and each layer's units, or () unless all the layers are matrices."""
        try:
            shapes = [np.shape(layer["W"]) for layer in self.layers]
            return (shapes[0][1], *(n_out for n_out, _ in shapes))
        except (LookupError, TypeError, ValueError):
            return ()


def read_weights(content: bytes) -> GivenWeights:
    fields = saved.load(content)
    if not isinstance(fields, dict):
        return GivenWeights(fields)
    if fields.get("format") == saved.FORMAT:
        raise InputError("This is a saved run, with its own settings and data. Give it to --from.")
    if fields.keys() & {"coefs_", "intercepts_"}:
        return _from_sklearn(fields)
    if any(key.rpartition(".")[2] == "weight" for key in fields):
        return _from_state_dict(fields)
    raise InputError(
        'It must be a list of layers, [{"W": [[...]], "b": [...]}], or a state_dict with lists for '
        "its tensors, or scikit-learn's coefs_ and intercepts_."
    )


def _from_sklearn(fields: Mapping[str, Any]) -> GivenWeights:
    """Read scikit-learn's arrays, in which each unit is a column."""
    try:
        pairs = zip(fields["coefs_"], fields["intercepts_"], strict=True)
        layers = [{"W": np.transpose(W), "b": b} for W, b in pairs]
    except (KeyError, TypeError, ValueError):
        raise InputError(
            "coefs_ and intercepts_ must each list an array for every layer."
        ) from None
    activation = str(fields.get("activation", ""))
    return GivenWeights(layers, OTHER_NAMES.get(activation, activation), "scikit-learn")


def _from_state_dict(fields: Mapping[str, Any]) -> GivenWeights:
    """Read PyTorch's Linear layers, by their numbers in a Sequential or in the file's order."""
    modules: dict[str, dict[str, Any]] = {}
    for key, array in fields.items():
        module, _, name = key.rpartition(".")
        if _depth(array) != {"weight": 2, "bias": 1}.get(name):
            raise InputError(f"{quote(key)} is not of a dense layer. {FROM_MODEL}")
        modules.setdefault(module, {})["W" if name == "weight" else "b"] = array
    names = list(modules)
    owners, _, numbers = zip(*(name.rpartition(".") for name in names), strict=True)
    if len(set(owners)) == 1 and all(map(str.isdecimal, numbers)):
        names.sort(key=lambda name: (len(name), name))
    return GivenWeights([modules[name] for name in names], library="PyTorch")


def _depth(value: object) -> int:
    depth = 0
    while isinstance(value, list) and value:
        depth, value = depth + 1, value[0]
    return depth


def fit_settings(lesson: Lesson, weights: GivenWeights, stated: Collection[str]) -> None:
    """Give the lesson the shape of the weights, and their activation, unless --set states those."""
    sizes, declared = weights.sizes, lesson.declared()
    if not sizes or lesson.settings.get("hidden") != lesson.sizes[1:-1]:
        return  # Its layers are fixed, or are not all dense.
    for k, layer in enumerate(weights.layers):
        if (n_in := np.shape(layer["W"])[1]) != sizes[k]:
            raise InputError(
                f"Layer {k + 1} takes {n_in:,} numbers, but layer {k} gives {sizes[k]:,}. "
                "The layers must be in order, each with a row for every unit."
            )
    table = lesson.own.get("table")
    if table and "inputs" not in stated and sizes[0] != lesson.sizes[0]:
        # The lab leaves out a constant column or an identifier, which the network may take.
        target = lesson.settings["target"] or default_target(table).name
        numbers = [each.name for each in table.columns if each.numeric and each.name != target]
        if len(numbers) == sizes[0]:
            lesson.change(inputs=numbers)
    if (sizes[0], sizes[-1]) != (lesson.sizes[0], lesson.sizes[-1]):
        choice = " --set inputs=A,B,C names the table's columns that it takes." * bool(table)
        raise InputError(
            f"The network has {sizes[0]:,} inputs and {sizes[-1]:,} outputs, but this lesson's has "
            f"{lesson.sizes[0]:,} and {lesson.sizes[-1]:,}.{choice} {FROM_MODEL}"
        )
    found: dict[str, object] = {"hidden": sizes[1:-1]}
    if sizes[2:] and "activation" in declared and "activation" not in stated:
        if weights.activation:
            found["activation"] = weights.activation
        elif weights.library:
            raise InputError(
                f"{weights.library}'s weights do not say their activation. Add --set "
                f"activation=NAME, which is {declared['activation'].allowed()}."
            )
    lesson.change(**{name: value for name, value in found.items() if name not in stated})


def assumptions(lesson: Lesson, weights: GivenWeights, stated: Collection[str]) -> list[str]:
    """Say all that is done with the weights and that neither they nor --set have stated."""
    said = []
    if lesson.sizes[2:] and "activation" not in stated and not weights.activation:
        remedy = " Change it with --set activation=NAME." * ("activation" in lesson.declared())
        label = lesson.architecture.hidden.label
        said.append(f"The weights do not say their activation, so {label} is used.{remedy}")
    if "standardize" not in stated:
        if lesson.settings.get("standardize"):
            said.append("This run standardises the inputs. --set standardize=false ends that.")
        elif lesson.own.get("table"):
            said.append(RAW_INPUTS)
    if "images" in lesson.own:
        said.append("The network gets each pixel as a number from 0, for paper, to 1, for ink.")
    return said

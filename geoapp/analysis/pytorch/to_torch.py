"""A lesson as a module of PyTorch's, which is built from the same text that its script holds."""

from typing import Any

from geoapp.analysis.pytorch.classes import TENSOR, classes_for
from geoapp.analysis.pytorch.modules import ROW, ModuleWriter
from geoapp.data.features import Conversions
from geoapp.errors import InputError
from geoapp.interop.bends import bend_named
from geoapp.interop.blueprint import Blueprint, read_blueprint
from geoapp.model.lesson import Lesson
from geoapp.nn.layers.bend import Bend
from geoapp.nn.layers.maps import Maps

ENDINGS = {
    "softmax": "nn.Softmax(dim=1)",
    "log_softmax": "nn.LogSoftmax(dim=1)",
    "both_chances": "Apply(lambda z: torch.hstack([-z, z]).sigmoid())",
}


def to_torch(lesson: Lesson) -> Any:
    """Return a new `nn.Sequential` with the lesson's weights as they are now, in evaluation mode.

    It takes a row for each point, in the user's units. For a lesson from `from_model`, it takes
    and gives what that model did.
    """
    try:
        import torch  # noqa: PLC0415 (geoapp runs without it)
    except ImportError:
        raise InputError("to_torch needs PyTorch. Install it with: pip install torch") from None

    writer = _written(lesson)
    source, names = writer.source(), {"torch": torch, "nn": torch.nn, "F": torch.nn.functional}
    with torch.random.fork_rng([]):  # A new module draws weights, from the user's own stream.
        # The text holds only the layers' own source and numbers, and none of a user's words.
        exec("\n".join([TENSOR, *classes_for(source), f"model = {source}"]), names)
    model = names["model"].to(getattr(torch, lesson.architecture.dtype.__name__)).eval()
    weights = {key: torch.tensor(array) for key, array in writer.state(lesson.network).items()}
    model.load_state_dict(model.state_dict() | weights)
    return model


def _written(lesson: Lesson) -> ModuleWriter:
    architecture, conversions = lesson.architecture, lesson.conversions()
    blueprint = read_blueprint(conversions.blueprint) if conversions.blueprint else None
    writer = ModuleWriter(architecture.n_inputs)
    if blueprint and len(shape := blueprint.input_shape) == 3:
        writer.form = Maps(*shape)
    elif blueprint and len(shape) > 1:
        writer.modules.append("nn.Flatten()")
    elif blueprint and not shape:
        writer.modules.append("nn.Unflatten(0, (-1, 1))")
    if encoding := _encoding(conversions):
        writer.reshape(ROW)
        writer.modules += encoding
    writer.add_layers(architecture.chain)
    if blueprint:
        writer.reshape(ROW)
        writer.modules += _ending(blueprint)
    else:
        writer.add_output(architecture.output)
    if scale := conversions.scales().get("TARGET"):
        centre, spread = -scale.centre / scale.spread, 1 / scale.spread
        writer.modules.append(f"Rescale({centre.tolist()}, {spread.tolist()})")
    return writer


def _encoding(conversions: Conversions) -> list[str]:
    """Return the modules that take a row from the user's units to the network's inputs."""
    modules = []
    if scale := conversions.scales().get("INPUT"):
        modules.append(f"Rescale({scale.centre.tolist()}, {scale.spread.tolist()})")
    if columns := conversions.columns("torch"):
        modules.append(f"Apply(lambda a: {columns})")
    return modules


def _ending(blueprint: Blueprint) -> list[str]:
    """Return the modules that make an imported model's own outputs from its last sums."""
    ending, shape, modules = blueprint.ending, blueprint.output_shape, []
    if ending:
        modules.append(ENDINGS.get(ending) or Bend(bend_named(ending)).source().torch)
    if len(shape) != 1:
        modules.append(f"nn.Unflatten(1, {shape})" if shape else "nn.Flatten(0)")
    return modules

"""Reading a PyTorch module, by running a copy of it and noting each function that it calls.

So it does not matter whether a model is a Sequential or a class with its own `forward`.
"""

import copy
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import nn

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.interop.arguments import same_random_numbers
from geoapp.interop.imported import ForwardError, ImportedModel
from geoapp.interop.tracing.flow import POINTS, Flow, WeightSource
from geoapp.interop.tracing.tracer import Tracer, tensors_in


def read_torch(model: nn.Module, X: Array) -> ImportedModel:
    """Return what a module computes for points like the rows of X. The module is left as it is."""
    twin = _copy_of(model)
    kinds = {w.dtype for w in twin.parameters()} or {torch.float32}
    if kinds not in ({torch.float32}, {torch.float64}):
        raise InputError("geoapp takes weights in float32 or float64. Call model.float() first.")
    (dtype,) = kinds
    batch = X.take(range(POINTS), axis=0, mode="wrap")
    takes, flow = _follow(model, twin, batch, dtype)

    words = ["float32"] * (dtype == torch.float32) + [entry.words for entry in flow.entries]
    sources = [source for entry in flow.entries for source in entry.sources]
    has_constants = flow.scaler or any(each.startswith("times") for each in words)
    return ImportedModel(
        ", ".join(words),
        [source.array(source.tensor) for source in sources],
        flow.scaler,
        lambda rows: _outputs(twin, rows, takes),
        later_arrays=_rereader(model, twin, [] if has_constants else sources),
    )


def _follow(
    model: nn.Module, twin: nn.Module, batch: Array, dtype: torch.dtype
) -> tuple[torch.dtype, Flow]:
    """Return the type of the model's inputs, and its layers. Whole numbers may be indices."""
    failures = []
    for takes in [dtype, torch.long] if (batch == batch.round()).all() else [dtype]:
        try:
            with _running(batch):
                # A lambda in the twin still calls the layers of the model that made it.
                tracer = Tracer(twin, guarded=model.buffers())
                return takes, tracer.follow(torch.tensor(batch, dtype=takes))
        except ForwardError as failure:
            failures.append(failure)
    raise failures[-any(isinstance(each, nn.Embedding) for each in model.modules())]


def _outputs(model: nn.Module, rows: Array, takes: torch.dtype) -> Array:
    with _running(rows):
        before = torch.get_rng_state()
        result: Array = model(torch.tensor(rows, dtype=takes)).numpy()
        has_drawn = not torch.equal(before, torch.get_rng_state())
        if has_drawn and (result != model(torch.tensor(rows, dtype=takes)).numpy()).any():
            raise InputError(
                "geoapp cannot show this model: it gives other outputs each time, as when "
                "`forward` makes a layer that belongs in `__init__`."
            )
    return result


@contextmanager
def _running(batch: Array) -> Iterator[None]:
    """Run a model on a batch without touching the user's random numbers, and name its failure."""
    try:
        with torch.no_grad(), same_random_numbers():
            yield
    except InputError:
        raise
    except (RuntimeError, ValueError, TypeError, IndexError, AssertionError) as error:
        raise ForwardError(
            f"The model fails on a batch of X with the shape {batch.shape}: {error}"
        ) from None


def _copy_of(model: nn.Module) -> nn.Module:
    """Return a copy on the processor, ready to predict."""
    if any(map(nn.parameter.is_lazy, model.parameters())):
        raise InputError("A lazy layer has no weights yet. Call the model on one batch first.")
    if any(isinstance(each, torch.jit.ScriptModule) for each in model.modules()):
        raise InputError("geoapp cannot follow TorchScript. Give the module that it was made from.")
    # A module may have kept its last activations, and PyTorch copies none that have a history.
    kept = [v for m in model.modules() for v in tensors_in(vars(m)) if v.grad_fn is not None]
    try:
        twin = copy.deepcopy(model, {id(each): each.detach().clone() for each in kept}).cpu()
    except (RuntimeError, TypeError) as error:
        raise InputError(f"The model cannot be copied, to be read safely: {error}") from None
    for module in twin.modules():  # Not by eval(), which calls any method that is named train.
        module.training = False
    return twin


def _options(model: nn.Module) -> list[dict[str, object]]:
    """Return each module's plain attributes, such as a slope or a switch that `forward` reads."""
    return [
        {name: v for name, v in vars(each).items() if name != "training" and _is_option(v)}
        for each in model.modules()
    ]


def _is_option(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_option, value))
    return value is None or isinstance(value, (int, float, str)) or callable(value)


def _rereader(
    model: nn.Module, twin: nn.Module, sources: list[WeightSource]
) -> Callable[[Any], list[Array] | None]:
    """Return a function that fetches this model's weights again, without running it."""
    names = {id(tensor): name for name, tensor in twin.state_dict(keep_vars=True).items()}
    places = [(source, names.get(id(source.tensor), "").rpartition(".")) for source in sources]
    if not sources or not all(name or source.tensor is None for source, (_, _, name) in places):
        return lambda later: None
    modules, options = [weakref.ref(each) for each in model.modules()], _options(model)

    def reread(later: Any) -> list[Array] | None:
        if [each() for each in modules] != list(getattr(later, "modules", list)()):
            return None
        if _options(later) != options:
            return None
        return [
            source.array(getattr(later.get_submodule(owner), name) if name else None)
            for source, (owner, _, name) in places
        ]

    return reread

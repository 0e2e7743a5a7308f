"""Reading a PyTorch module, by running a copy of it and noting each function that it calls.

So it does not matter whether a model is a Sequential or a class with its own `forward`.
"""

import copy
import weakref
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.interop.imported import ImportedModel
from geoapp.interop.torch_calls import CALLS, Flow, UnsupportedError, WeightSource

POINTS = 13  # In the batch that is followed. Few layers have this width, to be mistaken for it.
READS_NUMBERS = ("__bool__", "__float__", "__int__", "item", "tolist", "numpy", "__array__")


def read_torch(model: nn.Module, X: Array) -> ImportedModel:
    """Return what a module computes for points like the rows of X. The module is left as it is."""
    twin = _copy_of(model)
    kinds = {w.dtype for w in twin.parameters()} or {torch.float32}
    if kinds not in ({torch.float32}, {torch.float64}):
        raise InputError("geoapp takes weights in float32 or float64. Call model.float() first.")
    (dtype,) = kinds
    takes_indices = X.dtype.kind in "iu" and any(type(m) is nn.Embedding for m in twin.modules())

    def tensor(rows: Array) -> Tensor:
        return torch.tensor(rows, dtype=torch.long if takes_indices else dtype)

    batch = tensor(X.take(range(POINTS), axis=0, mode="wrap"))
    flow = Tracer(twin).follow(batch)
    words = ["float32"] * (dtype == torch.float32) + [entry.words for entry in flow.entries]
    sources = [source for entry in flow.entries for source in entry.sources]
    return ImportedModel(
        ", ".join(words),
        [source.array(source.tensor) for source in sources],
        flow.scaler,
        torch.no_grad()(lambda rows: twin(tensor(rows)).numpy()),
        later_arrays=_rereader(model, twin, sources if flow.scaler is None else []),
    )


def _copy_of(model: nn.Module) -> nn.Module:
    """Return a copy on the processor, ready to predict."""
    # A module may have kept its last activations, and PyTorch copies none that have a history.
    kept = [v for m in model.modules() for v in _tensors(vars(m)) if v.grad_fn is not None]
    try:
        return copy.deepcopy(model, {id(each): each.detach().clone() for each in kept}).cpu().eval()
    except (RuntimeError, TypeError) as error:
        raise InputError(f"The model cannot be copied, to be read safely: {error}") from None


def _tensors(value: object) -> list[Tensor]:
    if isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        return [tensor for item in items for tensor in _tensors(item)]
    return [value] if isinstance(value, Tensor) else []


def _rereader(
    model: nn.Module, twin: nn.Module, sources: list[WeightSource]
) -> Callable[[Any], list[Array] | None]:
    """Return a function that fetches this model's weights again, without running it."""
    names = {id(tensor): name for name, tensor in twin.state_dict(keep_vars=True).items()}
    places = [(source, names.get(id(source.tensor), "").rpartition(".")) for source in sources]
    if not sources or not all(name or source.tensor is None for source, (_, _, name) in places):
        return lambda later: None
    modules = [weakref.ref(each) for each in model.modules()]

    def reread(later: Any) -> list[Array] | None:
        if [each() for each in modules] != list(getattr(later, "modules", list)()):
            return None
        return [
            source.array(getattr(later.get_submodule(owner), name) if name else None)
            for source, (owner, _, name) in places
        ]

    return reread


class Tracer(TorchFunctionMode):
    """A watcher of PyTorch's calls, which knows the layers that each tensor has come through."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model
        self.flows: dict[int, tuple[Tensor, Flow]] = {}  # Holding a tensor keeps its id its own.
        self.inside: list[str] = []  # The modules that are running, the innermost last.

    def follow(self, batch: Tensor) -> Flow:
        """Run the model on a batch, and return the layers that its result came through."""
        for name, module in self.model.named_modules():
            label = f"{type(module).__name__}" + f" ({name})" * bool(name)
            module.register_forward_pre_hook(lambda *_, label=label: self.inside.append(label))
            module.register_forward_hook(lambda *_: self.inside.__delitem__(-1))
        self.flows[id(batch)] = batch, Flow.starting(batch)
        shape = tuple(batch.shape)
        try:
            with torch.no_grad(), torch.random.fork_rng([]), self:
                result = self.model(batch)
        except InputError:
            raise
        except (RuntimeError, ValueError, TypeError, IndexError, AssertionError) as error:
            raise InputError(
                f"The model fails on a batch of X with the shape {shape}: {error}"
            ) from None
        if id(result) not in self.flows:
            raise InputError(
                "The model must return one tensor that is computed from its input, "
                f"not this {type(result).__name__}."
            )
        return self.flows[id(result)][1]

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs, name = kwargs or {}, getattr(func, "__name__", "")
        if not any(id(each) in self.flows for each in _tensors([args, kwargs])):
            return func(*args, **kwargs)
        given = [self._flow_or(each) for each in args]
        named = {key: self._flow_or(each) for key, each in kwargs.items()}
        result = func(*args, **kwargs)
        if _tensors(result) or name in (*READS_NUMBERS, "__setitem__"):
            flow = self._next(name.strip("_"), given, named, result)
            if id(result) in self.flows and result._base is not None:
                raise InputError(f"{self.inside[-1]} changes a view of a tensor in place.")
            self.flows[id(result)] = result, flow
        return result

    def _flow_or(self, value: object) -> object:
        return self.flows[id(value)][1] if id(value) in self.flows else value

    def _next(self, name: str, given: list[Any], named: dict[str, Any], result: Any) -> Flow:
        try:
            if name not in CALLS or not isinstance(result, Tensor):
                raise UnsupportedError(name)
            if result.shape[:1] != (POINTS,):
                raise UnsupportedError(f"a {name} that mixes the examples of a batch")
            return CALLS[name](*given, **named).shaped(tuple(result.shape[1:]))
        except (UnsupportedError, TypeError) as error:
            lacking = error if isinstance(error, UnsupportedError) else f"this use of {name}"
            raise InputError(
                f"geoapp cannot show this model: {self.inside[-1]} needs {lacking}, which it lacks."
            ) from None

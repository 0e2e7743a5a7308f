"""Running a model on one batch, and noting each of PyTorch's functions that the batch meets."""

import re
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from geoapp.errors import InputError
from geoapp.interop.tracing.calls import CALLS
from geoapp.interop.tracing.flow import Flow, UnsupportedError

UNTRACEABLE = {  # After one of these calls, nothing tells what the output depends on.
    "__bool__": "an `if` that depends on a tensor's numbers",
    "__setitem__": "an assignment to a part of a tensor",
    **dict.fromkeys(
        ("__float__", "__int__", "item", "tolist", "numpy", "__array__"),
        "to take numbers out of a tensor, as item() and numpy() do",
    ),
}
COPIES_FORM = ("to", "type_as", "expand_as", "view_as", "reshape_as")  # Of its second tensor.
MAKES_BLANK = ("zeros_like", "ones_like", "new_zeros", "new_ones")  # Only a shape is taken.
IN_PLACE = re.compile(r"[a-z]\w*_|__i\w+__")
LACKING = dict.fromkeys(("eq", "ne"), "a comparison of its inputs, as for a padding mask")


def tensors_in(value: object) -> list[Tensor]:
    if isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        return [tensor for item in items for tensor in tensors_in(item)]
    return [value] if isinstance(value, Tensor) else []


class Tracer(TorchFunctionMode):  # type: ignore[misc]  # Where PyTorch is not installed.
    """A watcher of PyTorch's calls, which knows the layers that each tensor has come through.

    A tensor that no layers can make has a refusal in their place. It is raised only if the output
    depends on that tensor, so a model may compute whatever it likes on the side.
    """

    def __init__(self, model: nn.Module, guarded: Iterable[Tensor]) -> None:
        super().__init__()
        self.model = model
        self.guarded = set(map(id, guarded))  # These must not change.
        self.flows: dict[int, Flow | InputError] = {}
        self.followed: list[Tensor] = []  # Holding a tensor keeps its id its own.
        self.inside = [type(model).__name__]  # The modules that are running, the innermost last.

    def follow(self, batch: Tensor) -> Flow:
        """Run the model on a batch, and return the layers that its result came through."""
        hooks = []
        for name, module in self.model.named_modules():
            label = type(module).__name__ + f" ({name})" * bool(name)
            hooks += [
                module.register_forward_pre_hook(lambda *_, label=label: self.inside.append(label)),
                module.register_forward_hook(lambda *_: self.inside.__delitem__(-1)),
            ]
        self._note(batch, Flow.starting(batch))
        try:
            with torch.no_grad(), self:
                result = self.model(batch)
        finally:
            for hook in hooks:
                hook.remove()
        if id(result) not in self.flows:
            raise InputError(
                "The model must return one tensor that is computed from its input, "
                f"not this {type(result).__name__}."
            )
        if isinstance(flow := self.flows[id(result)], InputError):
            raise flow
        if flow.batch_axis:
            raise self._refusal("to return its batch on another axis than the first")
        return flow.aligned().tidied()

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs, name = kwargs or {}, getattr(func, "__name__", "")
        name = func.__self__.__name__ if name == "__get__" else name  # A property, such as mT.
        given = tensors_in(args[0] if name in COPIES_FORM else [args, kwargs])
        flows = [self.flows[id(each)] for each in given if id(each) in self.flows]
        refusal = next((each for each in flows if isinstance(each, InputError)), None)
        if flows and name in UNTRACEABLE:
            raise self._refusal(UNTRACEABLE[name])
        if IN_PLACE.fullmatch(name) and given and id(given[0]) in self.guarded:
            raise self._refusal("a layer in training mode, through a lambda (call eval() first)")
        result = func(*args, **kwargs)
        if name in MAKES_BLANK or not (flows and tensors_in(result)):
            return result

        first, *others = tensors_in(result)
        flow = refusal or self._next(name.strip("_"), args, kwargs, first)
        if kwargs.get("inplace") or IN_PLACE.fullmatch(name):
            self._forget_views_of(first)
        elif id(result) in self.flows:  # It gave its input back, which must keep its own layers.
            result = first = result.clone()
        self._note(first, flow)
        for other in others:
            self._note(other, refusal or self._refusal(f"a second result of {name}"))
        return result

    def _note(self, tensor: Tensor, flow: Flow | InputError) -> None:
        self.flows[id(tensor)] = flow
        self.followed.append(tensor)

    def _forget_views_of(self, changed: Tensor) -> None:
        for each in self.followed:
            if each.untyped_storage().data_ptr() == changed.untyped_storage().data_ptr():
                self.flows[id(each)] = self._refusal("to change another view of a tensor in place")

    def _next(self, name: str, args: Any, kwargs: Any, result: Tensor) -> Flow | InputError:
        if name not in CALLS:
            return self._refusal(LACKING.get(name, f"{name}, which geoapp lacks"))
        given = [self.flows.get(id(each), each) for each in args]
        named = {key: self.flows.get(id(each), each) for key, each in kwargs.items()}
        try:
            return CALLS[name](*given, **named).shaped(tuple(result.shape))
        except UnsupportedError as lacking:
            return self._refusal(str(lacking))
        except (TypeError, ValueError):  # Its arguments are not of the kind that its rule knows.
            return self._refusal(f"this use of {name}")

    def _refusal(self, lacking: str) -> InputError:
        return InputError(f"geoapp cannot show this model: {self.inside[-1]} needs {lacking}.")

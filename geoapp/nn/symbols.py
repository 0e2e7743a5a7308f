"""The source text of a numpy formula, found by calling it on symbols in place of numbers.

So activations and features are written once, and exported code cannot drift away from them.
"""

import ast
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

ARITHMETIC = {
    "add": ast.Add,
    "subtract": ast.Sub,
    "multiply": ast.Mult,
    "divide": ast.Div,
    "power": ast.Pow,
}
COMPARISONS = {"greater": ast.Gt, "greater_equal": ast.GtE, "less": ast.Lt, "less_equal": ast.LtE}

# PyTorch's own maximum and minimum take no plain numbers.
RENAMED = {"torch.maximum": "torch.clamp_min", "torch.minimum": "torch.clamp_max"}


class Symbol(NDArrayOperatorsMixin):
    """A stand-in for an array, which writes down each operation that numpy hands it."""

    def __init__(self, node: ast.expr, module: str) -> None:
        self.node, self.module = node, module

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, /, *inputs: Any, **options: Any) -> Any:
        return self._apply(ufunc.__name__, inputs)

    def __array_function__(self, function: Any, types: Any, inputs: Any, options: Any) -> "Symbol":
        return self._apply(function.__name__, inputs)

    def _apply(self, name: str, inputs: tuple[Any, ...]) -> "Symbol":
        nodes = [x.node if isinstance(x, Symbol) else ast.Constant(float(x)) for x in inputs]
        node: ast.expr
        if name in ARITHMETIC:
            node = ast.BinOp(nodes[0], ARITHMETIC[name](), nodes[1])
        elif name in COMPARISONS:
            node = ast.Compare(nodes[0], [COMPARISONS[name]()], nodes[1:])
        else:
            function = f"{self.module}.{name}"
            node = ast.Call(ast.Name(RENAMED.get(function, function)), nodes, [])
        return Symbol(node, self.module)


def source_of(formula: Callable[..., Any], module: str, *arguments: str) -> str:
    """Return a formula's source text, with these names for its module and its arguments.

    For example, `lambda z: np.maximum(z, 0)` with "np" and "z" gives "np.maximum(z, 0.0)".
    """
    return ast.unparse(formula(*(Symbol(ast.Name(name), module) for name in arguments)).node)

"""A lesson's network as a script that stands alone, in numpy or in PyTorch.

A user's names enter a script only through `repr`, so they are always text and never code.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from textwrap import indent

from geoapp.arrays import Array
from geoapp.data.features import FEATURES, PLAIN, Coding, Scale
from geoapp.data.tables.cells import NO_NUMBER
from geoapp.model.lesson import Lesson
from geoapp.nn.layers.bend import Bend
from geoapp.nn.layers.kind import LayerKind
from geoapp.nn.symbols import source_of

# The modules that PyTorch lacks. A script defines those that its model uses.
TORCH_CLASSES = {
    "Apply(": """\
class Apply(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, z):
        return self.function(z)""",
    "Tied(": """\
class Tied(nn.Module):
    def __init__(self, n_in, n_code):
        super().__init__()
        self.W = nn.Parameter(torch.zeros(n_code, n_in))
        self.b = nn.Parameter(torch.zeros(n_in))

    def forward(self, a):
        return a @ self.W.T @ self.W + self.b""",
    "Residual(": """\
class Residual(nn.Sequential):
    def forward(self, a):
        return a + super().forward(a)""",
    "Columns(": """\
class Columns(nn.Linear):
    def __init__(self, letters, dimensions):
        super().__init__(letters, dimensions, bias=False)

    def forward(self, a):
        return nn.functional.embedding(a.long(), self.weight.T).mT.flatten(1)""",
    "EachToken(": """\
class EachToken(nn.Sequential):
    def __init__(self, length, module):
        super().__init__(module)
        self.length = length

    def forward(self, a):
        return super().forward(a.unflatten(1, (-1, self.length)).mT).mT.flatten(1)""",
    "Positions(": """\
class Positions(nn.Module):
    def __init__(self, dimensions, length):
        super().__init__()
        self.weight = nn.Parameter(torch.randn(dimensions, length))

    def forward(self, a):
        return a + self.weight.flatten()""",
    "OneHotParts(": """\
class OneHotParts(nn.Module):
    def __init__(self, parts, placed):
        super().__init__()
        self.parts, self.placed = parts, placed

    def forward(self, a):
        parts = zip(self.parts, torch.unravel_index(a.long(), self.parts))
        x = [torch.eye(n)[part].mT for n, part in parts]
        x += [torch.eye(a.shape[1]).expand(len(a), -1, -1)] * self.placed
        return torch.hstack(x).flatten(1).to(a.dtype)""",
    "Attention(": """\
class Attention(nn.Module):
    def __init__(self, inputs, d, heads, causal, scaled):
        super().__init__()
        self.Q, self.K, self.V = (nn.Linear(inputs, heads * d, bias=False) for _ in range(3))
        self.d, self.options = d, {"is_causal": causal, "scale": None if scaled else 1.0}

    def forward(self, x):
        q, k, v = (W(x).unflatten(2, (-1, self.d)).swapaxes(1, 2) for W in (self.Q, self.K, self.V))
        y = nn.functional.scaled_dot_product_attention(q, k, v, **self.options)
        return y.swapaxes(1, 2).flatten(2)""",
}

TABLE_CODING = '''\
def numbers(row):
    """A row's cells, with its gaps filled in, and a 0 or 1 for each category."""
    found = []
    for name, cell in zip(INPUTS, row, strict=True):
        is_gap = cell is None or str(cell).strip().lower() in GAPS
        if is_gap and cell not in CATEGORIES.get(name, ()):  # NA may be North America.
            cell = FILL[name]
        if name not in CATEGORIES:
            found.append(float(cell))
            continue
        labels = CATEGORIES[name]
        if str(cell) not in labels:
            raise ValueError(f"{name} must be one of {labels}, not {cell!r}")
        units = labels[1:] if len(labels) == 2 else labels  # Of two, the second says it all.
        found += [float(str(cell) == label) for label in units]
    return found


def table(X):
    """The numbers for one row, or for several."""
    rows = X.tolist() if hasattr(X, "tolist") else list(getattr(X, "values", X))
    is_one = isinstance(rows[0], str) or not hasattr(rows[0], "__len__")
    return [numbers(row) for row in ([rows] if is_one else rows)]'''

TORCH_LOADING = """\
state = model.state_dict()
for name, values in WEIGHTS.items():
    state[name].copy_(values.reshape(state[name].shape))"""


def numpy_script(lesson: Lesson) -> str:
    body = [
        f"a = np.atleast_2d(np.asarray({_rows(lesson)}, dtype=float))",
        *_encoding(lesson, "np"),
        *_numpy_lines(_all_layers(lesson), count(1)),
    ]
    return _script(lesson, "import numpy as np", [_constants(lesson, "np.array")], body)


def _all_layers(lesson: Lesson) -> tuple[LayerKind, ...]:
    return (*lesson.architecture.chain, Bend(lesson.architecture.output))


def _numpy_lines(layers: Sequence[LayerKind], numbers: Iterator[int], depth: int = 1) -> list[str]:
    """Return the lines that take `a` through these layers, which are numbered as they come."""
    lines = []
    for layer in layers:
        if layer.inside:
            inside = _numpy_lines(layer.inside, numbers, depth + 1)
            lines += [f"before{depth} = a", *inside, f"a = before{depth} + a"]
        else:
            k = next(numbers) if layer.shapes else 0
            names = {name: f"{name}{k}" for name in layer.shapes}
            lines += (line.format_map(names) for line in layer.source().numpy)
    return lines


def torch_script(lesson: Lesson) -> str:
    modules, weights = _torch_modules(_all_layers(lesson), count(1))
    model = _listed("model = nn.Sequential(", modules, ").double().eval()")
    named = _listed("WEIGHTS = {", [f"{key!r}: {name}" for key, name in weights.items()], "}")
    definitions = [
        "def tensor(values):\n    return torch.as_tensor(values, dtype=torch.float64)",
        _constants(lesson, "tensor"),
        *(source for call, source in TORCH_CLASSES.items() if call in model),
        f"{model}\n{named}\n{TORCH_LOADING}",
    ]
    body = [
        f"a = torch.atleast_2d(tensor({_rows(lesson)}))",
        *_encoding(lesson, "torch"),
        "a = model(a)",
    ]
    imports = "import torch\nfrom torch import nn"
    return _script(lesson, imports, definitions, body, "@torch.no_grad()\n")


def _torch_modules(
    layers: Sequence[LayerKind], numbers: Iterator[int]
) -> tuple[list[str], dict[str, str]]:
    """Return these layers' modules, and the script's name for each entry of their state_dict."""
    modules: list[str] = []
    weights: dict[str, str] = {}
    for layer in layers:
        if layer.inside:
            inside, own = _torch_modules(layer.inside, numbers)
            module = _listed("Residual(", inside, ")")
        else:
            (_, module, keys), k = layer.source(), next(numbers) if layer.shapes else 0
            own = {key: f"{name}{k}" for key, name in zip(keys, layer.shapes, strict=True) if key}
        weights |= {f"{len(modules)}.{key}": name for key, name in own.items()}
        modules += [module] if module else []
    return modules, weights


def _listed(opening: str, items: Sequence[str], closing: str) -> str:
    return opening + "\n" + "".join(indent(f"{item},\n", "    ") for item in items) + closing


def _script(
    lesson: Lesson, imports: str, definitions: list[str], body: list[str], decorator: str = ""
) -> str:
    sizes = "-".join(map(str, lesson.sizes))
    title = (
        f'"""A {sizes} network from the {lesson.slug} lesson of geoapp, at epoch {lesson.epoch}."""'
    )
    result = "a * TARGET_STD + TARGET_MEAN" if "TARGET" in _scales(lesson) else "a"
    doc = '"""The outputs for each row of X, whose columns are the INPUTS."""'
    functions = [TABLE_CODING] if lesson.conversions().codings else []
    functions.append(decorator + _block("def predict(X):", doc, *body, f"return {result}"))
    example = [
        f"example = {[_example(lesson)]!r}",
        'print(example, "->", predict(example).tolist())',
    ]
    if classes := lesson.conversions().classes:
        index = "y.argmax()" if len(classes) > 2 else "y[0] > 0"
        functions.append(
            _block("def classify(X):", f"return [CLASSES[int({index})] for y in predict(X)]")
        )
        example.append("print(classify(example))")
    main = _block('if __name__ == "__main__":', *example)
    return "\n\n\n".join([f"{title}\n\n{imports}", *definitions, *functions, main]) + "\n"


def _rows(lesson: Lesson) -> str:
    return "table(X)" if lesson.conversions().codings else "X"


def _example(lesson: Lesson) -> list[float | str]:
    """Return the probe as a row of cells, with the nearest category for a column of words."""
    rest: list[float] = lesson.probe.tolist()
    cells: list[float | str] = []
    for coding in lesson.conversions().codings:
        own, rest = rest[: len(coding.names)], rest[len(coding.names) :]
        shares = [1 - own[0], *own] if len(coding.labels) == 2 else own
        cells.append(_cell(coding, shares.index(max(shares)) if coding.labels else own[0]))
    return [*cells, *rest]


def _cell(coding: Coding, value: float) -> float | str:
    return coding.labels[int(value)] if coding.labels else value


def _block(head: str, *lines: str) -> str:
    return "\n    ".join([head, *lines])


def _scales(lesson: Lesson) -> dict[str, Scale]:
    """Return the scales of the inputs and the target, leaving out any that changes nothing."""
    encoding, target_scale, *_ = lesson.conversions()
    scales = {"INPUT": encoding.scale if encoding else None, "TARGET": target_scale}
    return {n: s for n, s in scales.items() if s and (s.centre.any() or (s.spread != 1).any())}


def _encoding(lesson: Lesson, module: str) -> list[str]:
    """Return the lines that take `a` from the user's units to the network's inputs."""
    lines = ["a = (a - INPUT_MEAN) / INPUT_STD"] if "INPUT" in _scales(lesson) else []
    encoding = lesson.conversions().encoding
    if encoding and (features := encoding.features) and features != PLAIN:
        columns = (source_of(FEATURES[name].compute, module, "x1", "x2") for name in features)
        lines += ["x1, x2 = a.T", f"a = {module}.column_stack([{', '.join(columns)}])"]
    return lines


def _constants(lesson: Lesson, array: str) -> str:
    codings = lesson.conversions().codings
    lines = [f"INPUTS = {[each.column for each in codings] or list(lesson.notation.inputs)!r}"]
    if codings:
        categories = {each.column: list(each.labels) for each in codings if each.labels}
        fills = {each.column: _cell(each, each.fill) for each in codings}
        lines += [f"CATEGORIES = {categories!r}", f"FILL = {fills!r}"]
        lines.append(f"GAPS = {sorted(NO_NUMBER)!r}")
    if classes := lesson.conversions().classes:
        lines.append(f"CLASSES = {list(classes)!r}")
    for name, (centre, spread) in _scales(lesson).items():
        lines += [
            f"{name}_MEAN = {_literal(centre, array)}",
            f"{name}_STD = {_literal(spread, array)}",
        ]
    lines += ["", "# A row of W is a unit, and a column is where an input goes."]
    for k, weights in enumerate(lesson.layers, start=1):
        lines += (f"{name}{k} = {_literal(a, array)}" for name, a in weights._asdict().items())
    return "\n".join(lines)


def _literal(values: Array, array: str) -> str:
    """Return an array as source code with every digit, so the script gives the same outputs."""
    if values.ndim == 1:
        return f"{array}({values.tolist()})"
    return f"{array}([\n" + "".join(f"    {row},\n" for row in values.tolist()) + "])"

"""A lesson's network as a script that stands alone, in numpy or in PyTorch.

A user's names enter a script only through `repr`, so they are always text and never code.
"""

import re

from geoapp.analysis.tracing import source_of
from geoapp.arrays import Array
from geoapp.data.features import FEATURES, PLAIN, Coding, Scale
from geoapp.data.tables.cells import NO_NUMBER
from geoapp.model.lesson import Lesson
from geoapp.nn.activations import LEAK, LINEAR, SOFTMAX, Activation

# By label. An activation that is not listed gets a module made from its formula.
TORCH_MODULES = {
    "tanh": "nn.Tanh()",
    "sigmoid": "nn.Sigmoid()",
    "ReLU": "nn.ReLU()",
    "leaky ReLU": f"nn.LeakyReLU({LEAK})",
    "GELU": 'nn.GELU(approximate="tanh")',
    "softmax": "nn.Softmax(dim=-1)",
}

NUMPY_SOFTMAX = """\
def softmax(z):
    e = np.exp(z - z.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)"""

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
linears = [module for module in model if isinstance(module, nn.Linear)]
for linear, (W, b) in zip(linears, LAYERS):
    linear.weight.data = W.clone()
    if linear.bias is not None:
        linear.bias.data = b.clone()"""


def numpy_script(lesson: Lesson) -> str:
    activations = _activations(lesson)
    functions = [
        NUMPY_SOFTMAX
        if each is SOFTMAX
        else f"def {_name(each)}(z):\n    return {source_of(each.apply, 'np', 'z')}"
        for each in dict.fromkeys(activations)
        if each is not LINEAR
    ]
    body = [
        f"a = np.atleast_2d(np.asarray({_rows(lesson)}, dtype=float))",
        *_encoding(lesson, "np"),
    ]
    for k, each in enumerate(activations, start=1):
        sums = f"a @ W{k}.T + b{k}"
        body.append(f"a = {sums}" if each is LINEAR else f"a = {_name(each)}({sums})")
    definitions = [_constants(lesson, "np.array"), *functions]
    return _script(lesson, "import numpy as np", definitions, body)


def torch_script(lesson: Lesson) -> str:
    architecture = lesson.network.architecture
    classes, modules = {}, []
    for (n_out, n_in), each in zip(architecture.shapes, _activations(lesson), strict=True):
        modules.append(f"nn.Linear({n_in}, {n_out}{'' if architecture.biased else ', bias=False'})")
        if each.label in TORCH_MODULES:
            modules.append(TORCH_MODULES[each.label])
        elif each is not LINEAR:
            name, formula = _name(each).title(), source_of(each.apply, "torch", "z")
            classes[name] = (
                f"class {name}(nn.Module):\n    def forward(self, z):\n        return {formula}"
            )
            modules.append(f"{name}()")
    model = "model = nn.Sequential(\n" + "".join(f"    {module},\n" for module in modules) + ")"
    layers = ", ".join(f"(W{k}, b{k})" for k in range(1, len(architecture.sizes)))
    definitions = [
        "def tensor(values):\n    return torch.as_tensor(values, dtype=torch.float64)",
        _constants(lesson, "tensor"),
        *classes.values(),
        f"{model}\nLAYERS = [{layers}]\n{TORCH_LOADING}",
    ]
    body = [
        f"a = torch.atleast_2d(tensor({_rows(lesson)}))",
        *_encoding(lesson, "torch"),
        "a = model(a)",
    ]
    return _script(
        lesson, "import torch\nfrom torch import nn", definitions, body, "@torch.no_grad()\n"
    )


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
    """The probe, with the category that it is nearest to for each column of words."""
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


def _activations(lesson: Lesson) -> list[Activation]:
    """Without the gates of units that are off, which `_constants` builds into the weights."""
    architecture = lesson.network.architecture
    return [architecture.hidden] * (len(architecture.shapes) - 1) + [architecture.output]


def _name(activation: Activation) -> str:
    return re.sub(r"\W+", "_", activation.label.lower())


def _scales(lesson: Lesson) -> dict[str, Scale]:
    """Those that change anything."""
    encoding, target_scale, *_ = lesson.conversions()
    scales = {"INPUT": encoding.scale if encoding else None, "TARGET": target_scale}
    return {n: s for n, s in scales.items() if s and (s.centre.any() or (s.spread != 1).any())}


def _encoding(lesson: Lesson, module: str) -> list[str]:
    """The lines that take `a` from the user's units to the network's inputs."""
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
    layers = lesson.network.copy().layers
    for k, j in lesson.network.architecture.off:
        layers[k + 1].W[:, j] = 0
        lines.append(f"# Unit {j + 1} of layer {k + 1} is off, so its column of W{k + 2} is zero.")
    for k, (W, b) in enumerate(layers, start=1):
        lines += [f"W{k} = {_literal(W, array)}", f"b{k} = {_literal(b, array)}"]
    return "\n".join(lines)


def _literal(values: Array, array: str) -> str:
    """With every digit, so that the script gives the very same outputs."""
    if values.ndim == 1:
        return f"{array}({values.tolist()})"
    return f"{array}([\n" + "".join(f"    {row},\n" for row in values.tolist()) + "])"

"""A lesson's network as a script that stands alone, in numpy or in PyTorch.

A user's names enter a script only through `repr`, so they are always text and never code.
"""

import re

from geoapp.analysis.tracing import source_of
from geoapp.arrays import Array
from geoapp.data.features import FEATURES, PLAIN, Scale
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
    body = ["a = np.atleast_2d(np.asarray(X, dtype=float))", *_encoding(lesson, "np")]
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
    body = ["a = torch.atleast_2d(tensor(X))", *_encoding(lesson, "torch"), "a = model(a)"]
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
    functions = [decorator + _block("def predict(X):", doc, *body, f"return {result}")]
    example = [
        f"example = {[lesson.probe.tolist()]}",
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
    lines = [f"INPUTS = {list(lesson.notation.inputs)!r}"]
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

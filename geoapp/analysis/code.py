"""A lesson's network as a script that stands alone, in numpy or in PyTorch.

A user's names enter a script only through `repr`, so they are always text and never code.
"""

import base64
import io
import zipfile
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from geoapp.analysis.pytorch.classes import TENSOR, classes_for
from geoapp.analysis.pytorch.modules import listed
from geoapp.analysis.pytorch.training import TrainingCode, block
from geoapp.arrays import Array
from geoapp.data.features import Coding
from geoapp.data.own import from_files
from geoapp.data.tables.cells import NO_NUMBER
from geoapp.model.lesson import Lesson
from geoapp.nn.layers.bend import Bend
from geoapp.nn.layers.kind import LayerKind
from geoapp.slices import Slices, stretch

MOST_LISTED = 10_000  # Numbers of one array that a script writes in digits. More are packed.
MOST_HELD = 25_000  # Numbers of the training points that a script holds. More go beside it.
CHUNK = 100_000  # Bytes that are compressed in one slice.

# Each import, and the text that shows that a script needs it.
IMPORTS = (
    {"from base64 import b64decode": "b64decode(", "from pathlib import Path": "Path("},
    {
        "import numpy as np": "np.",
        "import torch": "torch.as_tensor(",
        "import torch.nn.functional as F": " F.",
        "from torch import nn": " nn.Sequential(",
    },
)

LOAD = """\
def load(weights):
    model.load_state_dict({name: tensor(values) for name, values in weights.items()})"""

GAP = """\
gap = max((model.state_dict()[name] - tensor(W)).abs().max() for name, W in WEIGHTS.items())
print(f"Trained again from the start, the weights are within {gap:.1g} of geoapp's.")"""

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


def numpy_script(lesson: Lesson) -> str:
    layers = (*lesson.architecture.chain, Bend(lesson.architecture.output))
    body = [
        f"a = np.atleast_2d(np.asarray({_rows(lesson)}, dtype=float))",
        *_encoding(lesson, "np"),
        *_numpy_lines(layers, count(1)),
    ]
    parts = [_constants(lesson, "np.array"), _weights(lesson), *_predicting(lesson, body)]
    return _script(lesson, parts)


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
    """Return a script that predicts with the lesson's weights, and trains them again if run."""
    training = TrainingCode(lesson)
    model, train = f"model = {training.model.source()}.double().eval()", training.function()
    body = [
        f"a = torch.atleast_2d(tensor({_rows(lesson)}))",
        *_encoding(lesson, "torch"),
        "a = model(a)",
    ]
    weights = _state("WEIGHTS", training.model.state(lesson.network))
    parts = [
        TENSOR,
        _constants(lesson, "tensor") + f"\n\n{training.constants()}" * bool(train),
        *classes_for(model),
        model,
        train
        or "# This lesson's loss or optimiser has no form in PyTorch, so nothing trains here.",
        *_predicting(lesson, body, "@torch.no_grad()\n"),
        *training.randomness(),
        LOAD,
        f"# The lesson's weights, in full.\n{weights}\nload(WEIGHTS)",
    ]
    if not train:
        return _script(lesson, parts)
    numbers, lines = _training_again(lesson, training)
    return _script(lesson, [*parts, numbers], lines)


def _training_again(lesson: Lesson, training: TrainingCode) -> tuple[str, list[str]]:
    """Return the text of the starting weights and of the points, and the lines that use them."""
    start = _state("START", training.start()) if lesson.run.time else "START = WEIGHTS"
    numbers = [
        "# The weights that training began with, and its points as `model` takes them.",
        start,
    ]
    doubts = [f"print({each + ', so they may differ.'!r})" for each in training.doubts()]
    if not (name := _points_file(lesson)):
        numbers += (f"{n}_TRAIN = {_values(getattr(lesson.data, n))}" for n in "XT")
        lines = ["load(START)", "train(tensor(X_TRAIN), tensor(T_TRAIN))", GAP, *doubts]
        return "\n".join(numbers), lines
    train = 'train(tensor(points["X"]), tensor(points["T"]))'
    lines = [
        block(
            "if POINTS.exists():", "points = np.load(POINTS)", "load(START)", train, GAP, *doubts
        ),
        block("else:", 'print(f"To train again, run this in the folder that holds {POINTS}.")'),
    ]
    return "\n".join([*numbers, f"POINTS = Path({name!r})"]), lines


def _points_file(lesson: Lesson) -> str:
    """Return the name of the training points' file, or "" if the script holds them.

    A user's own stay out of it, so that passing the network on does not pass them on too.
    """
    is_held = lesson.data.X.size + lesson.data.T.size <= MOST_HELD and not from_files(lesson.own)
    return "" if is_held else f"{lesson.slug}_points.npz"


def torch_download(lesson: Lesson) -> Slices[tuple[str, bytes]]:
    """Return a file's name and content: the script, or a zip of it and its training points."""
    stem, name, data = f"{lesson.slug}_torch", _points_file(lesson), lesson.data
    script = torch_script(lesson).encode()
    if not name:
        return f"{stem}.py", script
    points, both = io.BytesIO(), io.BytesIO()
    np.savez(points, X=data.X, T=data.T)
    with zipfile.ZipFile(both, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        yield from stretch(_compress(archive, f"{stem}.py", memoryview(script)), 0, 0.2)
        yield from stretch(_compress(archive, name, points.getbuffer()), 0.2, 1)
    return f"{stem}.zip", both.getvalue()


def _compress(archive: zipfile.ZipFile, name: str, content: memoryview) -> Slices[None]:
    with archive.open(name, "w") as member:
        for start in range(0, len(content), CHUNK):
            member.write(content[start : start + CHUNK])
            yield start / len(content)


def _state(name: str, arrays: dict[str, Array]) -> str:
    return listed(f"{name} = {{", (f"{key!r}: {_values(a)}" for key, a in arrays.items()), "}")


def _predicting(lesson: Lesson, body: list[str], decorator: str = "") -> list[str]:
    """Return the script's functions that predict, given the lines that take X to the outputs."""
    conversions = lesson.conversions()
    result = "a * TARGET_STD + TARGET_MEAN" if "TARGET" in conversions.scales() else "a"
    doc = '"""The outputs for each row of X, whose columns are the INPUTS."""'
    functions = [TABLE_CODING] if conversions.codings else []
    functions.append(decorator + block("def predict(X):", doc, *body, f"return {result}"))
    if conversions.classes:
        border = 0 if lesson.architecture.output.signed and lesson.data.T.all() else 0.5
        index = "y.argmax()" if lesson.sizes[-1] > 1 else f"y[0] > {border}"
        functions.append(
            block("def classify(X):", f"return [CLASSES[int({index})] for y in predict(X)]")
        )
    return functions


def _script(lesson: Lesson, parts: list[str], then: Sequence[str] = ()) -> str:
    network = f"A {'-'.join(map(str, lesson.sizes))} network"
    if not lesson.architecture.is_perceptron:
        network = "A network"
    title = f'"""{network} from the {lesson.slug} lesson of geoapp, at epoch {lesson.epoch}."""'
    example = [
        f"example = {[_example(lesson)]!r}",
        'print(example, "->", predict(example).tolist())',
        *["print(classify(example))"] * bool(lesson.conversions().classes),
    ]
    main = block('if __name__ == "__main__":', *example, *then)
    code = "\n\n\n".join([*parts, main])
    groups = ("\n".join(line for line, use in each.items() if use in code) for each in IMPORTS)
    return "\n\n".join([title, *filter(None, groups)]) + f"\n\n\n{code}\n"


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


def _encoding(lesson: Lesson, module: str) -> list[str]:
    """Return the lines that take `a` from the user's units to the network's inputs."""
    lines = ["a = (a - INPUT_MEAN) / INPUT_STD"] if "INPUT" in lesson.conversions().scales() else []
    columns = lesson.conversions().columns(module)
    return [*lines, f"a = {columns}"] if columns else lines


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
    for name, (centre, spread) in lesson.conversions().scales().items():
        lines += [
            f"{name}_MEAN = {_literal(centre, array)}",
            f"{name}_STD = {_literal(spread, array)}",
        ]
    return "\n".join(lines)


def _weights(lesson: Lesson) -> str:
    lines = ["# A row of W is a unit, and a column is where an input goes."]
    for k, weights in enumerate(lesson.layers, start=1):
        lines += (f"{name}{k} = {_literal(a, 'np.array')}" for name, a in weights._asdict().items())
    return "\n".join(lines)


def _literal(values: Array, array: str) -> str:
    """Return an array as source code with every digit, so the script gives the same outputs."""
    if values.ndim == 1 or values.size > MOST_LISTED:
        return f"{array}({_values(values)})"
    return f"{array}([\n" + "".join(f"    {row},\n" for row in values.tolist()) + "])"


def _values(values: Array) -> str:
    """Return an expression for an array's numbers: as lists, or as bytes if they are many."""
    if values.size <= MOST_LISTED:
        return repr(values.tolist())
    packed = f"b64decode({base64.b64encode(values.tobytes()).decode()!r})"
    return f"np.frombuffer({packed}, {values.dtype.str!r}).reshape{values.shape}.astype(float)"

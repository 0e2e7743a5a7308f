"""The part of a PyTorch script that trains the network again, step for step as the lesson did."""

import math
import re
from textwrap import indent

import numpy as np

from geoapp.analysis.pytorch.modules import ModuleWriter
from geoapp.arrays import Array
from geoapp.model.changes import starting_network
from geoapp.model.lesson import Lesson
from geoapp.nn.activations import LINEAR, SIGMOID, SOFTMAX, TANH
from geoapp.nn.layers.dropout import Dropout
from geoapp.nn.layers.kind import LayerKind, unfolded
from geoapp.nn.layers.noise import Noise
from geoapp.nn.layers.normalisation import BatchNorm
from geoapp.nn.losses import CROSS_ENTROPY, SQUARED
from geoapp.nn.network import Network
from geoapp.nn.randomness import Seed, origin
from geoapp.nn.schedules import SCHEDULES

HASHES = '''\
def hashes(key, start, count):
    """The random whole numbers that geoapp draws (SplitMix64)."""
    x = np.uint64(key) + 0x9E3779B97F4A7C15 * np.arange(start, start + count, dtype=np.uint64)
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB
    return x ^ (x >> 31)'''

SHUFFLED = '''\
def shuffled(n, epoch):
    """The same as torch.randperm(n), except that it gives the very order that geoapp took."""
    return torch.as_tensor(hashes({key}, epoch * n, n).argsort())'''

RAND_LIKE = '''\
def rand_like(a, layer):
    """The same as torch.rand_like(a), except that it gives the numbers that geoapp drew."""
    layer.step += 1
    bits = hashes(hashes(layer.key, layer.step, 1)[0], 0, a.numel())
    return tensor((bits >> 11) / 2**53).reshape(-1, len(a)).T.reshape_as(a)'''

CROSS_ENTROPIES = {
    SOFTMAX: "F.cross_entropy(z, t)",
    SIGMOID: 'F.binary_cross_entropy_with_logits(z, t, reduction="sum") / len(t)',
    TANH: 'F.binary_cross_entropy_with_logits(2 * z, (1 + t) / 2, reduction="sum") / len(t)',
    LINEAR: SQUARED.torch,
}

L2 = """\
for W in penalised:  # The L2 penalty acts beside the optimiser, as in AdamW.
    W.data *= 1 - {rate} * PENALTY
optimizer.step()"""

L1 = """\
pulls = [{rate} * PENALTY * W.data.sign() for W in penalised]
optimizer.step()
for W, pull, kept in zip(penalised, pulls, alive):
    kept &= W.data * (W.data - pull) >= 0  # A weight that L1 pulls past zero stays there.
    W.data.sub_(pull).mul_(kept)"""

HOLD = """\
for name, places in HELD.items():
    model.get_parameter(name).data.view(-1)[places] = tensor(START[name]).view(-1)[places]"""

LONE_POINT = """\
for layer in model.modules():
    if isinstance(layer, nn.BatchNorm1d):
        layer.train(len(rows) > 1)  # A single point has no spread."""

PROGRESS = """\
if epoch % (EPOCHS // 10 + 1) == 0:
    print(f"Epoch {epoch + 1}: the last batch's loss is {loss.item():.4f}")"""


class TrainingCode:
    """The writer of a script's model, and of its function `train`."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson, self.recipe = lesson, lesson.make_recipe()
        architecture, fixed = lesson.architecture, self.recipe.fixed
        self.model = ModuleWriter(architecture.n_inputs, stand_in=self._random_module)
        self.model.add_layers(architecture.chain)
        self.model.add_output(architecture.output)
        masks = {} if fixed is None else self.model.state(Network(architecture, fixed))
        self.frozen = [key for key, mask in masks.items() if mask.all()]
        self.held = {key: mask for key, mask in masks.items() if mask.any() and not mask.all()}
        self.has_batches = self.recipe.batch_size < len(lesson.data.X)
        self.seed = self.recipe.shuffle_seed if self.has_batches else None

    def _random_module(self, layer: LayerKind, k: int) -> str:
        seed = self.recipe.dropout_seed
        if isinstance(layer, Dropout):
            return f"Dropout({layer.rate}, key={_key(seed, f'dropout {k}')})"
        return f"Noise({layer.rate}, key={_key(seed, 'noise')})" if isinstance(layer, Noise) else ""

    def start(self) -> dict[str, Array]:
        """Return the weights that training began with."""
        first = self.lesson.timeline.runs[0]
        return self.model.state(
            starting_network(self.lesson) if first.time else first.progress.network
        )

    def constants(self) -> str:
        recipe = self.recipe
        places = {key: np.flatnonzero(mask).tolist() for key, mask in self.held.items()}
        lines = [
            f"EPOCHS = {math.ceil(self.lesson.run.time)}",
            *[f"BATCH = {recipe.batch_size}"] * self.has_batches,
            f"RATE = {recipe.learning_rate}",
            *[f"PERIOD = {recipe.period}"] * self._has_schedule,
            *[f"PENALTY = {recipe.penalty_rate}"] * bool(recipe.penalty),
            *[f"HELD = {places}  # The entries that do not learn."] * bool(places),
        ]
        return "\n".join(lines)

    def randomness(self) -> list[str]:
        """Return the functions that draw what geoapp drew."""
        is_random = any(isinstance(each, Dropout | Noise) for each in self._layers)
        functions = [] if self.seed is None else [SHUFFLED.format(key=_key(self.seed, "order"))]
        functions += [RAND_LIKE] * is_random
        return [*functions, HASHES] if functions else []

    def function(self) -> str:
        """Return the function, or "" if the lesson's loss or optimiser has no rule in PyTorch."""
        recipe, output = self.recipe, self.lesson.architecture.output
        loss = CROSS_ENTROPIES.get(output) if recipe.loss is CROSS_ENTROPY else recipe.loss.torch
        if not (loss and recipe.optimizer.torch):
            return ""
        epoch = [*self._epoch(loss), *["scheduler.step()"] * self._has_schedule, PROGRESS]
        return block(
            "def train(X, T):",
            '"""Train the model on the inputs X, towards the targets T."""',
            *self._preparation(),
            "model.train()",
            block("for epoch in range(EPOCHS):", *epoch),
            "model.eval()",
        )

    def doubts(self) -> list[str]:
        """Return each known reason that the script may reach other weights than the lesson's."""
        run, runs, size = self.lesson.run, self.lesson.timeline.runs, self.recipe.batch_size
        progress, n_batches = run.progress, math.ceil(len(run.data.X) / size)
        steps = progress.epoch * n_batches + math.ceil(progress.position / size)
        changed = [n for n, values in run.trained_under.items() if values != (run.settings[n],)]
        reasons = {
            "Weights were set by hand after training had begun": run.edited_after_start,
            f"Settings changed on the way ({', '.join(changed)})": changed,
            "The points changed on the way": not (
                np.array_equal(runs[0].data.X, run.data.X)
                and np.array_equal(runs[0].data.T, run.data.T)
            ),
            "The run was trained elsewhere, or in other steps": progress.steps != steps
            and not changed,
            "The run's file does not say how it began, so START is from its seed": runs[0].time,
            "geoapp trained in float32, and this trains in float64": steps
            and self.lesson.architecture.dtype is np.float32,
        }
        return [reason for reason, is_so in reasons.items() if is_so]

    @property
    def _layers(self) -> list[LayerKind]:
        return list(unfolded(self.lesson.architecture.chain))

    @property
    def _has_schedule(self) -> bool:
        return self.recipe.schedule is not SCHEDULES["constant"]

    def _preparation(self) -> list[str]:
        recipe, lines = self.recipe, []
        if self.frozen:
            freeze = "model.get_parameter(name).requires_grad = False"
            lines.append(block(f"for name in {self.frozen}:", freeze))
        if recipe.penalty:
            lines.append(
                "penalised = [W for W in model.parameters() if W.ndim > 1 and W.requires_grad]"
            )
        if recipe.penalty and recipe.penalty.prunes:
            lines.append("alive = [torch.ones_like(W, dtype=bool) for W in penalised]")
        rule = recipe.optimizer.torch.format("model.parameters(), lr=RATE")
        lines.append(f"optimizer = torch.optim.{rule}")
        if self._has_schedule:
            lines.append(f"share = lambda epoch: {recipe.schedule.source}")
            lines.append("scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, share)")
        return lines

    def _epoch(self, loss: str) -> list[str]:
        if not self.has_batches:
            return self._step(loss, "")
        progress, size = self.lesson.run.progress, self.recipe.batch_size
        order = "torch.arange(len(X))" if self.seed is None else "shuffled(len(X), epoch)"
        lines, step = [], self._step(loss, "[rows]")
        if progress.position:
            paused = "if epoch == EPOCHS - 1:  # The run was paused within its last epoch."
            lines += [f"order = {order}", block(paused, f"order = order[:{progress.position}]")]
            order = "order"
        has_lone_point = 1 in (size, len(self.lesson.data.X) % size)
        if has_lone_point and any(isinstance(each, BatchNorm) for each in self._layers):
            step.insert(0, LONE_POINT)
        return [*lines, block(f"for rows in {order}.split(BATCH):", *step)]

    def _step(self, loss: str, rows: str) -> list[str]:
        forward, step = f"y, t = model(X{rows}), T{rows}", "optimizer.step()"
        if not re.search(r"\by\b", loss):
            after = len(self.model.modules) - self.model.n_to_sums
            forward = f"z, t = model{f'[:-{after}]' * bool(after)}(X{rows}), T{rows}"
            forward += "  # This loss takes the last sums." * bool(after)
        if penalty := self.recipe.penalty:
            rate = "scheduler.get_last_lr()[0]" if self._has_schedule else "RATE"
            step = (L1 if penalty.prunes else L2).format(rate=rate)
        learns = len(self.frozen) < len(self.model.entries)
        learning = ["optimizer.zero_grad()", *["loss.backward()"] * learns, step]
        return [forward, f"loss = {loss}", *learning, *[HOLD] * bool(self.held)]


def _key(seed: Seed, purpose: str) -> str:
    return f"0x{origin(seed, purpose).item():X}"


def block(head: str, *lines: str) -> str:
    return head + "\n" + indent("\n".join(lines), "    ")

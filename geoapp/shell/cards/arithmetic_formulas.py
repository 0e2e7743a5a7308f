"""One training step in words and typeset formulas, with the real numbers in them."""

import re
from collections.abc import Iterable
from functools import cached_property
from unicodedata import normalize

import numpy as np
from markupsafe import Markup

from geoapp.analysis.arithmetic import Passes, Stage, Update, backward_pass, chosen_example, update
from geoapp.model.editing.parts import Part, incoming, lit_by, outgoing, units
from geoapp.model.lesson import Lesson
from geoapp.nn.activations import Softmax
from geoapp.nn.layers.dropout import Dropout
from geoapp.nn.losses import PERCEPTRON, SQUARED
from geoapp.nn.optimizers import OPTIMIZERS
from geoapp.plots.palette import unit_colour

MOST_UNITS, MOST_TERMS = 4, 4
MOST_ENTRIES = 12  # Of a layer's table of updates, so many are also worked out in full.
SYMBOL = re.compile(r"([A-Za-z])(⁽.⁾)?([₀-₉]*)")


def row(*pieces: Markup | str | Iterable[Markup | str]) -> Markup:
    """Join pieces of MathML into one row. A plain string is set as an operator."""
    flat = [p for piece in pieces for p in ([piece] if isinstance(piece, str) else piece)]
    operator = Markup('<mo stretchy="false">{}</mo>')
    return Markup("<mrow>{}</mrow>").format(
        Markup().join(p if isinstance(p, Markup) else operator.format(p) for p in flat)
    )


def letter(name: str, below: Markup | None = None) -> Markup:
    element = Markup("<mi>{}</mi>").format(name)
    return element if below is None else Markup("<msub>{}{}</msub>").format(element, below)


def derivative(of: Markup, by: Markup) -> Markup:
    return Markup("<mfrac>{}{}</mfrac>").format(row(letter("∂"), of), row(letter("∂"), by))


def squared(inside: Markup) -> Markup:
    return Markup("<msup>{}<mn>2</mn></msup>").format(row("(", inside, ")"))


class Formulas:
    """The formulas of one training step.

    Each formula is a list of sides, which the page joins with equals signs.
    """

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.recipe = lesson.make_recipe()
        self.example = chosen_example(lesson)
        self.has_dropout = any(isinstance(each, Dropout) for each in lesson.architecture.chain)

    # These two are only for a probe that is an example.

    @cached_property
    def found(self) -> Passes:
        assert self.example is not None
        return backward_pass(self.lesson, self.example)

    @cached_property
    def step(self) -> Update:
        assert self.example is not None
        return update(self.lesson, self.example)

    def number(self, value: float, factor: bool = False) -> Markup:
        digits = self.lesson.digits
        if value and not 10 ** (2 - digits) <= abs(value) < 1e6:
            text = np.format_float_positional(value, 3, fractional=False, trim="-")
            text = text if len(text) < 13 else f"{value:.2e}"
        else:
            text = np.format_float_positional(value + 0.0, digits, trim="-")
        element = Markup("<mn>{}</mn>").format(text.replace("-", "−"))
        return row("(", element, ")") if factor and value < 0 else element

    def product(self, *values: float) -> Markup:
        return row([p for value in values for p in (row("×"), self.number(value, True))][1:])

    def total(self, pairs: list[tuple[float, float]]) -> Markup:
        """Return a sum of products. The later products of a long sum are added up in one term."""
        shown = pairs if len(pairs) <= MOST_TERMS else pairs[: MOST_TERMS - 1]
        terms = [self.product(*pair) for pair in shown]
        if rest := pairs[len(shown) :]:
            label = Markup("<mtext>{} more</mtext>").format(len(rest))
            value = self.number(sum(a * b for a, b in rest), True)
            terms.append(Markup("<munder>{}{}</munder>").format(value, label))
        return row([piece for term in terms for piece in ("+", term)][1:])

    def symbol(self, part: Part) -> Markup:
        """Return a unit's name as MathML, in its colour. A column's name is set as plain text."""
        name = self.lesson.notation.name(part)
        element = Markup("<mtext>{}</mtext>").format(name[:24])
        if match := SYMBOL.fullmatch(name):
            base, above, below = (normalize("NFKC", piece or "") for piece in match.groups())
            element = Markup("<msubsup><mi>{}</mi><mn>{}</mn><mn>{}</mn></msubsup>").format(
                base, below, above
            )
        colour = unit_colour(part, self.lesson.sizes)
        return Markup('<mrow class="unit" style="--unit: {}">{}</mrow>').format(colour, element)

    def weight(self, part: Part) -> Markup:
        if part.source is None:
            return letter("b", self.symbol(part))
        source = self.symbol(Part(part.layer - 1, part.source))
        return letter("w", row(source, "→", self.symbol(Part(part.layer, part.unit))))

    def of_stage(self, stage: Stage) -> tuple[str, list[list[Markup]]]:
        """Return a sentence on a stage, and the formulas of its first units or the selected one."""
        if self.example is None and stage.kind != "forward":
            return "", []
        every = units(self.lesson.sizes, stage.layer)
        lit = [part for part in lit_by(self.lesson.selection, self.lesson.sizes) if part in every]
        shown = (lit or every)[:MOST_UNITS]
        sentence, formulas = getattr(self, f"_{stage.kind}")(shown)
        if len(shown) < len(every) and stage.kind in ("forward", "back"):
            sentence += " Tap a unit to see its own line."
        return sentence, formulas

    def _forward(self, shown: list[Part]) -> tuple[str, list[list[Markup]]]:
        k, architecture = shown[0].layer - 1, self.lesson.architecture
        (W, b), name, formulas = self.lesson.layers[k], architecture.activations[k].label, []
        Z, A = ([rows[0] for rows in each] for each in self.lesson.trace())  # As in the diagram.
        if self.example is not None and self.has_dropout:  # Training sees other values than that.
            Z, A = ([*map(self.lesson.shown, each)] for each in (self.found.Z, self.found.A))
        for part in shown:
            z, j = letter("z", self.symbol(part)), part.unit
            bias = ["+", self.number(b[j], True)] * architecture.biased
            weighted = row(self.total(list(zip(W[j], A[k], strict=True))), *bias)
            inside = letter("z") if name == "softmax" else z
            applied = row(
                letter("σ" if name == "sigmoid" else name), "(", inside, ")", *self._gate(part)
            )
            off = [letter("off")] if (k, j) in architecture.off else [applied]
            formulas += [
                [z, weighted, self.number(Z[k][j])],
                [self.symbol(part), *off, self.number(A[k + 1][j])],
            ]
        sentence = "Each unit weighs its inputs, adds them up, and applies its activation."
        if self._gate(shown[0]):
            sentence += " Dropout then multiplies it by 0, or by 1/(1 − p) if it stays."
        return sentence, formulas

    def _gate(self, part: Part) -> list[Markup | str]:
        """Return the factor by which dropout multiplies a unit for this example, if any."""
        if self.example is None or not self.has_dropout or part.layer == len(self.found.Z):
            return []
        return ["×", self.number(self.found.gates[part.layer][part.unit])]

    def _loss(self, shown: list[Part]) -> tuple[str, list[list[Markup]]]:
        found = self.found
        is_linear = self.lesson.architecture.output.label == "linear"
        if self.recipe.loss is PERCEPTRON:
            sentence = "The loss is max(0, −tz): how far the sum is on the wrong side of zero."
            wrongness = self.product(-found.target[0], found.Z[-1][0])
            sum_of_terms = row(letter("max"), "(", Markup("<mn>0</mn>"), ",", wrongness, ")")
        elif self.recipe.loss is SQUARED or is_linear:
            half = Markup("<mn>½</mn>")
            terms = [
                row(half, squared(row(self.number(t), "−", self.number(y, True))))
                for t, y in zip(found.target, found.A[-1], strict=True)
            ]
            sentence = "The loss of this example is half the squared distance from its target."
            sum_of_terms = row([piece for term in terms for piece in ("+", term)][1:])
        else:
            sentence = "The loss is minus the logarithm of the chance given to the right class."
            sum_of_terms = row("−", letter("ln"), "(", self.number(np.exp(-found.terms.sum())), ")")
        return sentence, [[letter("E"), sum_of_terms, self.number(found.terms.sum())]]

    def _blame(self, part: Part) -> Markup:
        """Return δ for one unit, written as the product or difference that gives it."""
        found, (layer, j, *_) = self.found, part
        slope = self.number(found.slopes[layer - 1][j], True)
        if layer < len(found.Z):
            W, deltas = self.lesson.layers[layer].W, found.deltas[layer]
            pairs = [(W[w.unit, j], deltas[w.unit]) for w in outgoing(self.lesson.sizes, part)]
            return row("(", self.total(pairs), ")", "×", slope, *self._gate(part))
        Y, T = found.A[-1], found.target
        if self.recipe.loss is PERCEPTRON:
            is_mistake = bool(found.deltas[-1][j])
            return row("−", self.number(T[j], True)) if is_mistake else letter("no mistake")
        error = row(self.number(Y[j]), "−", self.number(T[j], True))
        if self.recipe.loss is not SQUARED:
            return error
        if isinstance(self.lesson.architecture.output, Softmax):
            return row(
                "(", error, "−", self.number(float((Y - T) @ Y), True), ")", "×", self.number(Y[j])
            )
        return row("(", error, ")", "×", slope)

    def _back(self, shown: list[Part]) -> tuple[str, list[list[Markup]]]:
        if shown[0].layer < len(self.found.Z):
            how = "the next layer's δ, brought back through the weights, times the unit's slope"
            how += " and its factor from dropout" * self.has_dropout
        elif self.recipe.loss is PERCEPTRON:
            how = "minus the target after a mistake, and otherwise zero"
        elif self.recipe.loss is not SQUARED:
            how = "with cross-entropy, just the error"
        elif isinstance(self.lesson.architecture.output, Softmax):
            how = "the error, less the outputs' weighted mean error, times the output"
        else:
            how = "the error times the activation's slope"
        deltas = self.found.deltas[shown[0].layer - 1]
        return f"δ = ∂E/∂z is how fast E rises with a unit's sum: {how}.", [
            [letter("δ", self.symbol(part)), self._blame(part), self.number(deltas[part.unit])]
            for part in shown
        ]

    def _gradient(self, part: Part) -> list[Markup]:
        k, left = part.layer - 1, derivative(letter("E"), self.weight(part))
        result = self.number(_entry(self.found.gradient[k], part))
        if part.source is None:
            return [left, letter("δ", self.symbol(part)), result]
        product = self.product(self.found.deltas[k][part.unit], self.found.A[k][part.source])
        return [left, product, result]

    def _update(self, shown: list[Part]) -> tuple[str, list[list[Markup]]]:
        lesson, recipe, step, k = self.lesson, self.recipe, self.step, shown[0].layer - 1
        if step.after is None:
            return "This step would diverge. Lower the learning rate.", []
        biased, size = lesson.architecture.biased, len(step.batch)
        parts = [w for unit in shown for w in incoming(lesson.sizes, unit) + [unit] * biased]
        if lesson.selection in parts and lesson.selection.source is not None:
            parts = [lesson.selection]
        elif len(parts) > MOST_ENTRIES:
            parts = incoming(lesson.sizes, shown[0])[:MOST_TERMS] + shown[:1] * biased
        is_plain = recipe.optimizer is OPTIMIZERS["sgd"] and not recipe.penalty
        formulas = []
        for part in parts:
            old, new, mean = (
                _entry(layers[k], part)
                for layers in (lesson.layers, step.after.layers, step.gradient)
            )
            change = (
                self.product(recipe.rate_in(lesson.epoch), mean)
                if is_plain
                else self.number(old - new, True)
            )
            moved = [row(self.number(old), "−", change)] if new != old else [letter("unchanged")]
            formulas += [
                self._gradient(part),
                [
                    row(letter("new"), Markup('<mspace width=".3em"/>'), self.weight(part)),
                    *moved,
                    self.number(new),
                ],
            ]
        used = "it" if size == 1 else f"its mean over the {size:,} points of this batch"
        rule = "the learning rate times"
        if not is_plain:
            rule = f"the step that {recipe.optimizer.label} makes of"
        n_entries = (lesson.sizes[k] + biased) * lesson.sizes[k + 1]
        sentences = [
            "A gradient is δ times the input.",
            f"The update takes off {rule} {used}.",
            "The penalty's step is included." * bool(recipe.penalty),
            "Out of turn: if taken, it replaces this epoch's next update." * (not step.is_next),
            "Tap an entry to work it out." * (len(parts) < n_entries),
        ]
        return " ".join(filter(None, sentences)), formulas

    def chain_rule(self) -> list[Markup]:
        """Return the chain rule for the selected weight, which goes through its unit's sum."""
        part = self.lesson.selection
        if part is None or part.source is None or self.example is None:
            return []
        unit, E, w = Part(part.layer, part.unit), letter("E"), self.weight(part)
        z, (left, _, result) = letter("z", self.symbol(unit)), self._gradient(part)
        carried = self.number(self.found.A[part.layer - 1][part.source], True)
        numbers = row("[", self._blame(unit), "]", "×", carried)
        return [left, row(derivative(E, z), derivative(z, w)), numbers, result]


def _entry(layer: tuple[np.ndarray, np.ndarray], part: Part) -> float:
    W, b = layer
    return float(b[part.unit] if part.source is None else W[part.unit, part.source])

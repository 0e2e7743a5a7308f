"""The walk through one step shows the numbers that training uses."""

import re

import numpy as np
import pytest

from geoapp import BackpropLesson, LabLesson, LogicLesson, MixedLesson, read_table
from geoapp.analysis.arithmetic import backward_pass, chosen_example, stages, take_update, update
from geoapp.course.catalogue import find_exercise
from geoapp.errors import InputError
from geoapp.model.editing.parts import all_weights
from geoapp.nn.network import Network
from geoapp.shell.cards.arithmetic_formulas import Formulas
from tests.support.lessons import LESSONS, offering, state

VARIED = [
    *(LESSONS[slug] for slug in offering("arithmetic")),
    lambda: LogicLesson(loss="cross_entropy", hidden=(6, 3)),
    lambda: LabLesson(dataset="blobs", loss="squared", activation="gelu", off=["1.2"]),
    lambda: LabLesson(
        dataset="blobs", optimizer="adam", regularization="l2", regularization_rate=0.1
    ),
    lambda: LabLesson(loss="cross_entropy", frozen=[1]),
]


def value(mathml):
    """What a student with a calculator gets from one side of a formula, if it is all numbers."""
    mathml = re.sub(r"<mtext>\d+ more</mtext>", "", mathml).replace("<mn>2</mn></msup>", "**2")
    text = (
        re.sub(r"<[^>]+>", "", mathml).replace("½", "0.5*").translate(str.maketrans("−×[]", "-*()"))
    )
    return eval(text) if re.fullmatch(r"[-+*().\de]+", text) and "<mi>" not in mathml else None


def test_the_backprop_lesson_gives_mazurs_digits():
    lesson = BackpropLesson()
    assert lesson.scores["loss"] == pytest.approx(0.298371109, abs=1e-9)
    lesson.train(1)
    hidden, output = (W.ravel() for W, _ in lesson.layers)
    np.testing.assert_allclose(hidden, [0.149780716, 0.19956143, 0.24975114, 0.29950229], atol=5e-9)
    np.testing.assert_allclose(
        output, [0.35891648, 0.408666186, 0.511301270, 0.561370121], atol=5e-9
    )
    assert lesson.scores["loss"] == pytest.approx(0.291027774, abs=1e-9)

    trained = BackpropLesson(train_biases=True)
    trained.train(1)
    assert trained.scores["loss"] == pytest.approx(0.280471447, abs=1e-9)


@pytest.mark.parametrize("make", VARIED)
def test_every_formula_adds_up(make):
    lesson = make()
    lesson.train(3)
    lesson.probe = lesson.train_points[-1]
    lines = [line for stage in stages(lesson) for line in Formulas(lesson).of_stage(stage)[1]]
    for weight in all_weights(lesson.sizes)[::3]:
        lesson.selection = weight
        lines.append(Formulas(lesson).chain_rule())
    checked = 0
    for line in lines:
        first, *others = [v for v in (value(str(side)) for side in line) if v is not None]
        checked += len(others)
        assert others == pytest.approx([first] * len(others), abs=20 * 10.0**-lesson.digits), line
    assert checked > min(8, 3 * lesson.network.theta.size)


@pytest.mark.parametrize("make", VARIED)
def test_the_gradient_shown_is_that_of_the_examples_loss(make):
    lesson = make()
    lesson.probe, network, loss = (
        lesson.train_points[0],
        lesson.network,
        lesson.make_recipe().loss,
    )
    X, T = lesson.data.X[:1], lesson.data.T[:1]
    direction = (
        np.random.default_rng(0).normal(size=len(network.theta)) * network.architecture.is_weight
    )
    ends = [
        Network(network.architecture, network.theta + h * direction).loss(X, T, loss)
        for h in (1e-6, -1e-6)
    ]
    shown = network.architecture.network(backward_pass(lesson, 0).gradient).theta
    assert shown @ direction == pytest.approx((ends[0] - ends[1]) / 2e-6, abs=1e-7)


@pytest.mark.parametrize(
    "make", [MixedLesson, BackpropLesson, lambda: LogicLesson(shuffle=False), VARIED[-2]]
)
def test_the_update_shown_is_the_next_one_that_training_makes(make, monkeypatch):
    lesson = make()
    lesson.train(2)
    step = next(s for k in range(len(lesson.train_points)) if (s := update(lesson, k)).is_next)
    monkeypatch.setattr("geoapp.model.training.EPOCH_GRACE", -1)  # Time runs out after one batch.
    lesson.train(1, seconds=0)
    np.testing.assert_array_equal(lesson.network.theta, step.after.theta)


@pytest.mark.parametrize("make", VARIED)
def test_an_epochs_updates_taken_in_turn_are_that_epoch(make):
    by_hand, whole = make(), make()
    whole.train(1)
    while by_hand.epoch == 0:
        k = next(k for k in range(len(by_hand.data.X)) if update(by_hand, k).is_next)
        by_hand.probe = by_hand.train_points[k]
        take_update(by_hand)
    assert state(by_hand) == state(whole)


def test_an_update_out_of_turn_is_one_step_on_that_row_and_keeps_the_status_true():
    lesson = LogicLesson(expression="A && B", hidden=(), shuffle=False, learning_rate=2)
    lesson.layers = [{"W": [[4.0, 4.0]], "b": [-6.35]}]
    assert lesson.status == "paused"
    lesson.test(3)
    o = 1 / (1 + np.exp(-1.65))
    take_update(lesson)
    np.testing.assert_allclose(
        lesson.network.theta, np.array([4, 4, -6.35]) - 2 * (o - 1) * o * (1 - o)
    )
    assert (lesson.epoch, lesson.run.progress.position) == (0, 1)
    assert lesson.status == "solved"


def test_the_next_batch_is_found_after_its_size_changed_in_mid_epoch():
    lesson = LabLesson(shuffle=False)
    lesson.train(1, seconds=-1)
    lesson.batch_size = 7
    step = update(lesson, 12)
    assert step.is_next and step.batch.tolist() == list(range(10, 17))


@pytest.mark.parametrize("make", VARIED)
def test_a_probe_off_the_examples_goes_forwards_and_no_further(make):
    lesson = make()
    lesson.change(probe=lesson.train_points[0] + 0.125, selection=(1, 0, 0))
    assert chosen_example(lesson) is None
    formulas = Formulas(lesson)
    lines = {stage: formulas.of_stage(stage)[1] for stage in stages(lesson)}
    assert {stage.kind for stage in lines if lines[stage]} == {"forward"}
    assert not formulas.chain_rule()
    z = lesson.layers[0].W[0] @ lesson.encode(lesson.probe[None])[0] + lesson.layers[0].b[0]
    assert value(str(lines["forward", 1][0][-1])) == pytest.approx(z, abs=1e-4)
    with pytest.raises(InputError, match="no training example"):
        take_update(lesson)


def test_an_update_is_refused_where_training_is_forbidden():
    lesson = find_exercise("and-by-hand").begin()
    before = state(lesson)
    with pytest.raises(InputError, match="forbids training"):
        take_update(lesson)
    assert state(lesson) == before


def test_a_columns_name_stays_text_in_a_formula():
    lesson = LabLesson(
        table=read_table("<b>a,b,c,t\n1,2,3,x\n2,1,0,y\n3,3,1,x\n0,1,1,y"), selection=(1, 0, 0)
    )
    lesson.probe = lesson.train_points[0]
    assert "&lt;b&gt;a" in Formulas(lesson).chain_rule()[0]

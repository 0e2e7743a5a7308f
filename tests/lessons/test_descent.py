"""The descent lesson, against published answers and plain numpy."""

import numpy as np
import pytest
from pytest import approx

from geoapp.analysis.arithmetic import Stage
from geoapp.analysis.code import numpy_script
from geoapp.analysis.diagnoses import diagnose
from geoapp.course.catalogue import shipped
from geoapp.errors import InputError
from geoapp.hosts.courses import read_for_pages
from geoapp.lessons.descent import curvature, nudge, page
from geoapp.lessons.descent.lesson import DescentLesson, steps_needed
from geoapp.lessons.descent.problems import PLACEMENTS, PROBLEMS
from geoapp.lessons.descent.routes import MOST_STEPS
from geoapp.lessons.descent.slopes import error_factor
from geoapp.lessons.descent.terrain import race
from geoapp.model.reports import report
from geoapp.model.storage.kept_work import Work, read_work, write_work
from geoapp.model.storage.saved import dump, load
from geoapp.plots.view import View
from geoapp.shell.cards.arithmetic_formulas import Formulas
from tests.support.lessons import LAYOUTS, trained, unmet_goals

PICTURES = LAYOUTS["descent"].pictures


def started(place, **settings):
    lesson = DescentLesson(**settings)
    lesson.start_at(np.array(place, float))
    return lesson


def error(lesson):
    return np.hypot(*(lesson.place - lesson.bottom))


def updates(lesson, count):
    """Where the lesson itself is after each."""
    places = [lesson.place]
    for _ in range(count):
        lesson.take_update()
        places.append(lesson.place)
    return np.array(places)


def test_the_line_is_princes():
    """His loss is the sum of 12 squares, which is 24 times the mean of their halves."""
    lesson = started([-0.2, 0.6])
    assert 24 * lesson.scores["loss"] == approx(12.367, abs=5e-4)
    found = report(trained(lesson, 300))
    assert lesson.place == approx([0.522226, 0.825950], abs=1e-6)
    assert 24 * found["loss"] == approx(0.199866, abs=1e-6)
    assert found["floor"] == approx(found["loss"])
    assert found["stable_rate"] / 24 == approx(0.039976, abs=1e-6)


@pytest.mark.parametrize("placement", PLACEMENTS)
def test_the_curvatures_are_those_of_the_inputs_second_moments(placement):
    lesson = DescentLesson(placement=placement)
    x = lesson.data.X[:, 0]
    hessian = [[np.mean(x * x), x.mean()], [x.mean(), 1]]
    assert report(lesson)["curvatures"] == approx(np.linalg.eigvalsh(hessian))
    assert error(trained(lesson, 300)) < 0.01, "Its usual rate converges."


def test_standardised_inputs_make_a_round_bowl_that_takes_one_step():
    assert error(trained(DescentLesson(placement="standardised", learning_rate=1), 1)) < 1e-12


@pytest.mark.parametrize("placement", PLACEMENTS)
@pytest.mark.parametrize("settings", [{}, {"optimizer": "momentum", "momentum": 0.8}])
def test_just_under_the_stable_rate_converges_and_just_over_diverges(placement, settings):
    limit = report(DescentLesson(placement=placement, **settings))["stable_rate"]
    under, over = (
        trained(DescentLesson(placement=placement, learning_rate=share * limit, **settings), 900)
        for share in (0.99, 1.01)
    )
    assert error(under) < 1e-3
    assert over.status == "diverged"


@pytest.mark.parametrize("settings", [{"optimizer": "adam"}, {"batch_size": 4}])
def test_no_stable_rate_is_claimed_where_none_holds(settings):
    assert report(DescentLesson(**settings))["stable_rate"] is None


def test_adam_does_not_blow_up_at_the_highest_rate():
    path = trained(DescentLesson(optimizer="adam", learning_rate=10), 400).path()
    assert np.abs(path).max() < 30


def test_gohs_best_settings_shrink_the_error_at_his_rates():
    low, high = both = np.array(report(DescentLesson())["curvatures"])
    kappa = high / low
    r = (kappa**0.5 - 1) / (kappa**0.5 + 1)
    for rate, beta, factor in (
        (2 / (low + high), 0, (kappa - 1) / (kappa + 1)),
        (4 / (low**0.5 + high**0.5) ** 2, r * r, r),
    ):
        lesson = DescentLesson(optimizer="momentum", momentum=beta, learning_rate=rate)
        before, after = error(trained(lesson, 20)), error(trained(lesson, 20))
        growth = 2 if beta else 1  # At a double root, the error goes as k·rᵏ.
        assert (after / before / growth) ** (1 / 20) == approx(factor, rel=0.005)
        assert error_factor(np.array(rate), both, beta) == approx([factor] * 2, rel=1e-6)


@pytest.mark.parametrize("beta", [0, 0.3, 0.9])
def test_the_factor_is_the_spectral_radius_of_a_step(beta):
    rates = np.linspace(0.05, 3, 20)
    steps = [[[beta, 2], [-rate * beta, 1 - 2 * rate]] for rate in rates]
    radii = np.abs(np.linalg.eigvals(steps)).max(axis=1)
    assert error_factor(rates, np.array(2.0), beta) == approx(radii)


@pytest.mark.parametrize(
    ("start", "loss", "output"),
    [
        ((0.6, 0.9), "squared", 0.0940),
        ((2, 2), "squared", 0.2028),
        ((0.6, 0.9), "cross_entropy", 0.0116),
        ((2, 2), "cross_entropy", 0.0120),
    ],
)
def test_the_neuron_is_nielsens(start, loss, output):
    lesson = trained(started(start, problem="neuron", loss=loss), 300)
    assert lesson.scores["output"] == approx(output, abs=5e-5)


@pytest.mark.parametrize("start", [(0, 0), PROBLEMS["perceptron"].start])
def test_the_perceptron_follows_its_rule_mistake_by_mistake(start):
    lesson = started(start, problem="perceptron")
    signed, rule = lesson.data.X * lesson.data.T, [np.array(start, float)]
    for tx in np.tile(signed, (20, 1)):
        if tx @ rule[-1] <= 0:
            rule.append(rule[-1] + lesson.learning_rate * tx)
    assert updates(lesson, len(rule) - 1) == approx(np.array(rule))
    with pytest.raises(InputError, match="nothing to correct"):
        lesson.take_update()


def test_the_perceptron_keeps_to_novikoffs_bound():
    lesson = started([0, 0], problem="perceptron")
    assert lesson.scores["accuracy"] == 0
    signed, turns = lesson.data.X * lesson.data.T, np.linspace(0, 2 * np.pi, 3600)
    margin = (signed @ [np.cos(turns), np.sin(turns)]).min(axis=0).max()
    mistakes = np.diff(trained(lesson, 20).path(), axis=0).any(axis=1).sum()
    assert 0 < mistakes <= (np.hypot(*signed.T).max() / margin) ** 2
    assert lesson.scores["accuracy"] == 1


@pytest.mark.parametrize("rate", [0.5, 0.003])
def test_the_perceptron_stops_after_its_last_mistake_and_counts_them_all(rate):
    lesson = DescentLesson(problem="perceptron", learning_rate=rate)
    signed, w, epochs = lesson.data.X * lesson.data.T, lesson.place.copy(), []
    for step, tx in enumerate(np.tile(signed, (1000, 1))):
        if tx @ w <= 0:
            w += rate * tx
            epochs.append(step // len(signed) + 1)
    lesson.train(1000)
    assert (lesson.status, lesson.epoch) == ("solved", epochs[-1])
    turns = np.linspace(0, 2 * np.pi, 100_000)
    margin = (signed @ [np.cos(turns), np.sin(turns)]).min(axis=0).max()
    bound = (np.hypot(*signed.T).max() / margin) ** 2
    caption = page.model_words.compute(lesson, View())["caption/model"]
    assert caption == f"{len(epochs):,} mistakes so far. (R/γ)² = {bound:.0f}."


def test_mistakes_are_counted_one_by_one_and_an_edit_is_none():
    lesson = DescentLesson(problem="perceptron")
    lesson.edit("1:0:0", -3)
    for count in range(6):
        assert lesson.mistakes() == count
        lesson.take_update()
    lesson.optimizer = "adam"
    assert lesson.mistakes() is None


def test_the_arithmetic_works_out_the_perceptrons_own_loss():
    lesson = DescentLesson(problem="perceptron")
    lesson.test(0)  # (1.6, 0.2), of class +1, under w = (−2.2, −0.6).
    sentence, [[_, worked, loss]] = Formulas(lesson).of_stage(Stage("loss", 1))
    assert "max(0, −tz)" in sentence
    assert ("max" in worked, "3.64" in loss) == (True, True)
    _, [[_, worked, delta]] = Formulas(lesson).of_stage(Stage("back", 1))
    assert ("3.64" in worked, "1" in delta) == (False, True)


def test_the_wave_has_a_deepest_valley_and_others():
    stuck, best = (trained(started(at, problem="wave"), 200) for at in ((5.1, 1.2), (3, 1)))
    assert best.scores["loss"] < 1e-9 < 0.1 < stuck.scores["loss"]
    assert stuck.landscape.gradient(stuck.place) == approx([0, 0], abs=1e-9)
    assert (stuck.landscape.curvatures(stuck.place)[0] > 0).all()


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("nudged", ["first", "second"])
def test_a_small_nudge_agrees_with_backpropagation(problem, nudged):
    found = nudge.slopes(DescentLesson(problem=problem, nudged=nudged, epsilon=1e-4))
    assert found.by_nudge == approx(found.by_backprop, rel=1e-3)


@pytest.mark.parametrize("problem", PROBLEMS)
def test_exported_code_gives_the_same_outputs(problem):
    lesson, script = trained(DescentLesson(problem=problem), 3), {}
    exec(numpy_script(lesson), script)
    assert script["predict"](lesson.data.X) == approx(lesson.network(lesson.data.X))


@pytest.mark.parametrize("batch_size", [12, 5, 2])
@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
def test_the_way_ahead_and_the_path_are_the_steps_really_taken(optimizer, batch_size):
    lesson = DescentLesson(optimizer=optimizer, batch_size=batch_size, learning_rate=0.2)
    ahead = lesson.way_ahead(20)
    np.testing.assert_array_equal(updates(lesson, 20), ahead)
    np.testing.assert_array_equal(lesson.path(), ahead)


def test_the_path_shows_each_zigzag_after_the_history_is_thinned():
    lesson, alone = DescentLesson(learning_rate=0.95), DescentLesson(learning_rate=0.95)
    path = trained(lesson, 1000).path()
    np.testing.assert_array_equal(path[:300], updates(alone, 299))
    np.testing.assert_array_equal(path[-1], lesson.place)
    assert len(path) <= MOST_STEPS + len(lesson.timeline.runs)


def test_the_path_survives_steering_rewind_undo_and_reload():
    lesson = DescentLesson(batch_size=4, learning_rate=0.3)
    first = updates(lesson, 9)
    lesson.change(optimizer="momentum", batch_size=6)
    whole = np.concatenate([first, updates(lesson, 8)[1:]])
    np.testing.assert_array_equal(lesson.path(), whole)

    parts = load(dump({n: part.write() for n, part in write_work(Work.of(lesson)).items()}))
    reloaded = DescentLesson()
    read_work(parts).put_into(reloaded)
    np.testing.assert_array_equal(reloaded.path(), whole)

    lesson.rewind(2)
    np.testing.assert_array_equal(lesson.path(), whole[:7])
    lesson.undo()
    for place in ([0, 0], [1, 1]):
        lesson.start_at(np.array(place, float), "one drag")
    assert (lesson.path().tolist(), lesson.epoch) == ([[1, 1]], 0)
    lesson.undo()
    np.testing.assert_array_equal(lesson.path(), whole)


def test_the_path_jumps_to_an_edit_and_goes_on_from_there():
    lesson = trained(DescentLesson(), 3)
    before = lesson.path()
    lesson.edit("1:0", 2.5)
    after = updates(lesson, 4)
    np.testing.assert_array_equal(lesson.path(), np.concatenate([before[:-1], after]))


@pytest.mark.parametrize("batch_size", [12, 5])
def test_each_racer_ends_where_its_optimiser_does_alone(batch_size):
    settings = {"batch_size": batch_size, "learning_rate": 0.1, "momentum": 0.8}
    lesson = trained(started([2, 2], race=True, optimizer="adam", **settings), 90)
    for name, trail in zip(lesson.racers(), race(lesson, View()), strict=True):
        alone = trained(started([2, 2], optimizer=name, **settings), 90)
        np.testing.assert_array_equal(trail[-1], alone.place)


@pytest.mark.parametrize("optimizer", ["sgd", "momentum"])
def test_a_racer_that_diverges_is_called_so_and_the_others_finish(optimizer):
    lesson = trained(DescentLesson(race=True, optimizer=optimizer, learning_rate=1.4), 400)
    caption = page.landscape_words.compute(lesson, View())["caption/plane"]
    assert caption.startswith("Step 400: Plain diverged, Momentum 0.0083, Adam 0.0")


def test_past_the_stable_rate_the_card_says_why_a_converged_run_is_slow_to_diverge():
    def words():
        return curvature.verdict.compute(lesson, View())["stability"]

    lesson = trained(DescentLesson(placement="standardised"), 300)
    lesson.learning_rate = 2.1
    assert "only rounding is left" in words()
    lesson.start_at(lesson.bottom + np.array([1e-9, 0]))
    assert "about 169 steps" in words()
    assert error(trained(lesson, 169)) == approx(0.01, rel=0.05)
    assert words().endswith("by 1.10.")


@pytest.mark.parametrize(
    "settings",
    [
        *({"problem": "wave", "learning_rate": rate} for rate in (1.6, 1.7, 2)),
        {"problem": "wave", "learning_rate": 1, "seed": 3},
        {"problem": "wave", "learning_rate": 3, "optimizer": "momentum"},
        {"placement": "off_centre", "learning_rate": 2},
    ],
)
def test_steps_that_are_too_long_are_blamed_and_the_fix_brings_the_weights_to_rest(settings):
    lesson = trained(DescentLesson(**settings), 300)
    found = diagnose(lesson)
    assert found.kind == "rate"
    found.fix(lesson)
    assert trained(lesson, 600).landscape.gradient(lesson.place) == approx([0, 0], abs=1e-4)


@pytest.mark.parametrize("rate", [0.2, 0.4, 1.4])
def test_a_wave_at_rest_in_a_shallow_valley_is_in_a_local_minimum(rate):
    lesson = trained(DescentLesson(problem="wave", learning_rate=rate), 300)
    assert diagnose(lesson).kind == "minimum"


def test_the_batches_arrows_average_to_the_true_gradient():
    lesson = trained(DescentLesson(batch_size=3, learning_rate=0.1), 1)
    drawn = PICTURES["plane"].drawn(lesson, View())
    noisy, true = (
        np.array([drawn[m]["xs"], drawn[m]["ys"]])[..., 3] for m in ("noisy", "gradient")
    )
    x, t, (w, b) = lesson.data.X[:, 0], lesson.data.T[:, 0], lesson.place
    assert true[:, 0] == approx(lesson.place - np.mean((w * x + b - t) * [x, x**0], axis=1))
    assert noisy.mean(axis=1) == approx(true[:, 0])
    assert noisy.shape == (2, 4)


def test_a_new_problem_brings_its_usual_steps_unless_they_are_given():
    lesson = DescentLesson(optimizer="adam")
    lesson.change(problem="perceptron", learning_rate=2)
    assert (lesson.optimizer, lesson.batch_size, lesson.learning_rate) == ("sgd", 1, 2)


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("far", [0, 1e9, -1e9])
def test_extreme_drags_and_rates_leave_each_handle_in_view(problem, far):
    lesson, view = DescentLesson(problem=problem, learning_rate=10, race=far > 0), View()

    def check():
        for picture in PICTURES.values():
            for name, columns in picture.drawn(lesson, view).items():
                if picture.marks[name].drag and picture.name != "network":
                    left, right, bottom, top = picture.extent(lesson, view)
                    assert left <= columns["x"][0] <= right, (picture.name, name)
                    assert bottom <= columns["y"][0] <= top, (picture.name, name)

    for picture, mark in (("plane", "here"), ("model", "tilter"), ("relief", "here")):
        PICTURES[picture].move(lesson, view, (mark, ""), np.full((2, 2), far), None)
        check()
        lesson.train(50)
        check()
    assert np.isfinite(lesson.path()).all()


@pytest.mark.parametrize("name", ["tune-the-rate", "run-the-valley"])
def test_dragging_to_the_bottom_meets_no_exercise(name):
    exercise = read_for_pages(shipped()[name])
    lesson = exercise.begin()
    lesson.start_at(lesson.bottom)
    assert len(unmet_goals(exercise, lesson)) == 1


def test_plain_descent_needs_80_steps_in_the_narrow_valley():
    rates = np.arange(0.3, 0.4, 0.002)
    lessons = (DescentLesson(placement="off_centre", learning_rate=rate) for rate in rates)
    assert 80 <= min(map(steps_needed, lessons)) < 100

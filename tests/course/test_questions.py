import json
import math
import re
from itertools import islice

import pytest
from pytest import approx

from geoapp import RowLesson
from geoapp.analysis.arithmetic import backward_pass
from geoapp.course.catalogue import review
from geoapp.course.course import PackedCourse, pack_course
from geoapp.course.hand_ins import read_cover, write_hand_in
from geoapp.course.judging import judge
from geoapp.course.questions.quantities import Place, quantities, work_out
from geoapp.course.variants import variant
from geoapp.data.numerals import number_in
from geoapp.errors import InputError
from geoapp.grading.marking import Marker
from geoapp.nn.descent import epoch_order
from tests.support.lessons import LESSONS, refined
from tests.support.sample_questions import QUIZ, SECRETS, TOUR
from tests.support.servers import ROOT


def asking(keys, lesson="backprop", top=""):
    return f'title="T"\nlesson="{lesson}"\nprompt="P"\n{top}\n[[questions]]\nask="?"\n{keys}'


def expected(exercise):
    return number_in(judge(exercise.all_questions[-1], "", exercise).expected)


@pytest.fixture
def value(read):
    def of(quantity, more="", **keys):
        return expected(read(asking(f'quantity="{quantity}"\ntolerance=1\n{more}', **keys)))

    return of


@pytest.mark.parametrize(
    ("quantity", "published"),
    {
        "sum h1": 0.3775,
        "h2": 0.596884378,
        "o1": 0.75136507,
        "loss": 0.298371109,
        "bias o2": 0.6,
        "delta o1": 0.74136507 * 0.186815602,
        "gradient h1-o1": 0.082167041,
        "gradient i1-h1": 0.000438568,
        "i2-h1 after one step": 0.19956143,
        "h1-o2 after one step": 0.511301270,
        "mean loss after one step": 0.291027774,
    }.items(),
)
def test_quantities_are_mazurs(value, quantity, published):
    assert value(quantity) == approx(published, abs=2e-9)


def test_an_examples_gradient_is_the_slope_of_its_loss(value):
    lesson, losses = RowLesson(), []
    weight = lesson.value_of("1:2:1")
    for nudge in (1e-5, -1e-5):
        lesson.edit("1:2:1", weight + nudge)
        losses.append(((lesson.network(lesson.data.X[6:7]) - lesson.data.T[6]) ** 2).sum() / 2)
    slope = (losses[0] - losses[1]) / 2e-5
    assert value("gradient x2-h3", "example=7", lesson="rows") == approx(slope, rel=1e-5)


def test_one_step_is_the_first_that_training_takes(value):
    lesson = RowLesson()
    recipe = lesson.make_recipe()
    lesson.train(1, batch=epoch_order(recipe, 0, len(lesson.data.X))[: recipe.batch_size])
    after = value("bias h2 after one step", lesson="rows")
    assert after == approx(lesson.layers[0].b[1], rel=1e-8)


def test_a_quantity_follows_the_students_own_start(read):
    exercise = read(asking('quantity="f"\ninput=[1, -2]\ntolerance=0.01', "rows", 'vary=["seed"]'))
    variants = [variant(exercise, identifier) for identifier in ("s1", "s2")]
    for own in variants:
        lesson = RowLesson(seed=own.start.settings["seed"], probe=[1, -2])
        assert expected(own) == approx(lesson.trace().A[-1].item(), rel=1e-8)
    assert len(set(map(expected, variants))) == 2


@pytest.mark.parametrize("slug", LESSONS)
def test_every_lesson_has_its_quantities_as_the_arithmetic_card_does(slug):
    lesson, place = LESSONS[slug](), Place(example=0)
    assert work_out("loss", lesson, place).item() == approx(backward_pass(lesson, 0).terms.sum())
    names = list(islice(quantities(lesson.notation), 20_000))
    for name in names[:: max(7, len(names) // 100)]:
        assert math.isfinite(work_out(name, lesson, place).item())


def test_a_steps_quantity_is_of_the_step_as_it_opens(read):
    lesson = RowLesson(hidden=3, dataset="blob")
    lesson.train(2)
    assert expected(read(TOUR)) == approx(lesson.network.forward(lesson.data.X).A[1][3, 1])


def test_a_tolerance_includes_its_ends(read):
    exercise = read(asking('answer="3/10"\ntolerance=0.1'))
    replies = "0.2", "0,4", "0.4001", "−0.3", "", "a third"
    verdicts = [judge(exercise.questions[0], reply, exercise) for reply in replies]
    assert [each.is_right for each in verdicts] == [True, True, False, False, False, False]
    assert verdicts[-1].note == "“a third” is not a number."


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('choices=["a", "b"]', "Give it one of these"),
        ('answer=1\nquantity="f"', "Give it one of these"),
        ('choices=["a", "b"]\ncorrect=1', "correct: It must be one of the choices"),
        ('choices=["a", "a"]\ncorrect="a"', "choices: They must differ"),
        ("answer=nan", "answer must be a number"),
        ("answer=1\ntolerance=-1", "tolerance must be a number from 0"),
        ("answer=1\nexample=1", "example: It does not go with answer"),
        ("answer=1\npractice=true\npoints=1", "points: A practice question earns none"),
        ('quantity="h1"', "It needs a line such as tolerance"),
        ('quantity="delta h99"', "quantity: There is no “delta h99”"),
        ('quantity="delta h1"', "quantity: It needs a target"),
        ('quantity="h1"\nexample=0', "example must be a whole number from 1"),
    ],
)
def test_a_mistake_is_named_with_its_place(read, keys, message):
    with pytest.raises(InputError, match=re.escape(f"[[questions]] number 1: {message}")):
        read(asking(keys, "rows"))


def test_a_packed_course_asks_everything_and_can_judge_only_practice(read):
    packed = pack_course({"quiz": read(QUIZ), "tour": read(TOUR)})
    assert [secret for secret in (*SECRETS, '"It shrinks"}') if secret in packed] == []
    quiz, tour = PackedCourse(packed).values()
    assert [each.key for each in tour.all_questions] == ["step 1.1", "step 1.2", "step 2.1"]
    practice, _, choice, _ = quiz.questions
    assert (choice.choices, choice.correct) == (("It grows", "It shrinks", "Nothing"), "")
    assert judge(practice, "0,593", quiz).is_right
    with pytest.raises(InputError, match="lacks the answer to question 3"):
        judge(choice, "It shrinks", quiz)


def test_damaged_replies_are_left_out():
    assert read_cover({"replies": {"1": 0.5, "2": ["a"], "3": " "}}).replies == {"1": "0.5"}
    assert read_cover({"replies": "all right"}).replies == {}


def test_the_example_in_the_docs(read):
    text = (ROOT / "docs/questions.md").read_text(encoding="utf-8")
    assert expected(read(text.split("```")[1].removeprefix("toml"))) == approx(0.138498562)


def test_a_marked_quantity_hides_the_cards_that_work_it_out_on_the_site_too(read):
    keys = 'quantity="delta o1"\ntolerance=1\n'
    assert not read(asking(keys + "practice=true")).hide
    marked = read(asking(keys))
    on_site = PackedCourse(pack_course({"marked": marked}))["marked"]
    assert marked.hide == on_site.hide >= {"arithmetic", "gradients"}
    step = '[[steps]]\ntext="S"\ncards=["network", "gradients"]\n[[steps.questions]]'
    assert read(asking(keys).replace("[[questions]]", step)).hide == {"arithmetic"}


@pytest.mark.parametrize("slug", LESSONS)
def test_the_mean_loss_is_the_one_that_the_page_shows(slug):
    lesson = refined(LESSONS[slug]())
    found = work_out("mean loss", lesson, Place()).item()
    assert found == approx(lesson.scores["loss"], rel=1e-5)


def test_a_copy_of_any_shipped_exercise_names_its_lesson():
    for path in (ROOT / "geoapp/lessons").glob("*/exercises/*.toml"):
        assert f'\nlesson = "{path.parents[1].name}"\n' in path.read_text("utf-8"), path


def test_an_answer_that_could_be_two_numbers_is_refused(read):
    with pytest.raises(InputError, match=r"answer: Does “7,850” mean 7850 or 7\.85"):
        read(asking('answer="7,850"'))


@pytest.mark.parametrize(
    ("keys", "is_told"),
    [
        ('"1/3"', True),
        ('"1/3"\ntolerance=0.001', False),
        ('"1/3"\ntolerance=0', False),
        ('"1/4"', False),
    ],
)
def test_the_author_is_told_that_a_rounded_reply_would_be_wrong(read, keys, is_told):
    exercise, notes = read(asking(f"answer={keys}")), []
    review([exercise], notes.append)
    assert ["such as 0.3333 is marked wrong" in note for note in notes] == [True] * is_told
    question = exercise.questions[0]
    assert judge(question, judge(question, "", exercise).expected, exercise).is_right


@pytest.mark.parametrize(
    ("reply", "right_in"), {"7,850": [2], "785%": [3], "157/20": [2, 3], "7850": []}.items()
)
def test_a_hand_in_keeps_the_mark_that_its_version_gave(read, reply, right_in):
    exercise = read(asking("answer=7.85"))
    fields = json.loads(write_hand_in(exercise, exercise.start, "A", "", replies={"1": reply}))
    marks = {v: Marker(exercise).mark("a.json", fields | {"version": v}) for v in (2, 3)}
    assert [v for v, mark in marks.items() if mark.passed] == right_in

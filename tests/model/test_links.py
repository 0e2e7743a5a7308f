import pytest

from geoapp import InputError, LogicLesson, RowLesson
from geoapp.model.storage.links import read_link, write_link, write_query
from tests.support.lessons import FOUR, LESSONS, trained, weights


@pytest.mark.parametrize("slug", FOUR)
def test_a_link_carries_hand_edits_and_all_that_is_needed_to_go_on(slug):
    lesson, other = trained(LESSONS[slug](seed=4), 20), LESSONS[slug]()
    lesson.edit("1:0:1", 1.2345678901234567)
    link = read_link(f"/{slug}{write_link(lesson.run)}", type(lesson))
    other.restore(link.run)
    assert (link.problems, other.epoch, other.settings) == ([], 20, lesson.settings)
    assert weights(trained(other, 5)) == weights(trained(lesson, 5))


@pytest.mark.parametrize("hidden", [(), (4, 2)])
def test_the_query_holds_every_setting(hidden):
    lesson = LogicLesson(expression="a && B == ¬C ? 1 : 0", hidden=hidden, shuffle=False)
    assert read_link(write_query(lesson.settings), LogicLesson).run.settings == lesson.settings


def test_unusable_values_are_named_and_the_others_apply():
    link = read_link("/logic?expression=A^&hidden=99&sed=1&seed=3&utm_source=mail", LogicLesson)
    assert link.run.settings == LogicLesson(seed=3).settings
    expression, hidden, unknown = link.problems
    assert expression.startswith("expression: At character 3")
    assert "hidden must be" in hidden
    assert "Did you mean seed?" in unknown


@pytest.mark.parametrize("ending", ["", "A", "é", "!!!!"])
def test_a_link_that_was_cut_short_keeps_its_settings_and_says_so(ending):
    link = read_link(write_link(trained(RowLesson(seed=7), 3).run)[:-40] + ending, RowLesson)
    assert (link.run.settings["seed"], link.run.progress.epoch, link.has_weights) == (7, 0, False)
    assert "cut short" in link.problems[0]


def test_weights_that_do_not_match_the_settings_are_left_out():
    link = read_link(write_link(RowLesson().run).replace("hidden=12", "hidden=3"), RowLesson)
    assert link.run.settings["hidden"] == (3,)
    assert "weights were left out" in link.problems[0]


def test_a_run_that_is_too_large_gets_no_link():
    assert (
        write_link(LogicLesson(expression="∧".join("ABCDEFGH" * 60), hidden="12,12,12").run) is None
    )


def test_an_endless_link_is_refused():
    with pytest.raises(InputError, match="too long"):
        read_link("?seed=" + "1" * 200_000, RowLesson)

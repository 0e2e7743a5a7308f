"""What the lab makes of a table when it is told little: units, gaps, split, recipe and scores."""

import json
import subprocess

import numpy as np
import pytest

from geoapp import LabLesson, read_table
from tests.lessons.lab.test_own_table import flats, table
from tests.lessons.lab.test_playground import GEOAPP


def costs(n=150):
    rng = np.random.default_rng(0)
    age, smoker = rng.uniform(18, 65, n).round(1), rng.choice(["no", "yes"], n)
    region = rng.choice(["east", "north", "west"], n, p=[0.2, 0.6, 0.2])
    cost = (100 * age + 9000 * (smoker == "yes") + rng.normal(0, 200, n)).round()
    age, region, cost = (list(each) for each in (age, region, cost))
    age[:10], region[5:8], cost[-1] = [""] * 10, [""] * 3, ""
    return {"id": range(n), "region": region, "age": age, "smoker": smoker, "cost": cost}


def test_words_become_units_and_the_two_most_telling_are_drawn():
    lesson = LabLesson(table=table(**costs()))
    regions = ("region = (empty)", "region = east", "region = north", "region = west")
    assert lesson.notation.inputs == (*regions, "age", "smoker = yes")
    assert (lesson.inputs, lesson.plot) == (("region", "age", "smoker"), ("smoker = yes", "age"))
    smokes = costs()["smoker"][lesson.data.source.train_rows] == "yes"
    np.testing.assert_array_equal(lesson.train_points[:, 5], smokes)


def test_gaps_are_filled_from_the_training_rows_and_counted():
    cells = costs()
    source = LabLesson(table=table(**cells), word_gaps="fill").data.source
    median = np.median([cells["age"][k] for k in source.train_rows if k >= 10])
    assert median != np.median(cells["age"][10:-1])
    rows = np.append(source.train_rows, source.test_rows)
    points = np.vstack([source.train.inputs, source.test.inputs])[rows.argsort()]
    assert (points[:10, 3] == median).all() and (points[5:8, :3] == [0, 1, 0]).all()
    assert (source.filled, len(points)) == ({"region": 3, "age": 10}, 149)


def test_the_scores_are_those_of_the_predictions_in_the_targets_units():
    lesson = LabLesson(table=table(**costs()))
    lesson.train()
    (source, scores), predicted = (lesson.data.source, lesson.scores), lesson.predict_table()
    errors, y = predicted[source.test_rows] - source.test.y, source.test.y
    assert len(predicted) == 150 and np.isfinite(predicted).all()
    assert scores["test_error"] == pytest.approx(np.sqrt((errors**2).mean()))
    assert scores["test_r2"] == pytest.approx(1 - (errors**2).mean() / y.var())
    assert scores["baseline_error"] == pytest.approx(
        np.hypot(y.std(), y.mean() - source.train.y.mean())
    )
    assert scores["test_r2"] > 0.97


def test_a_narrow_target_is_learned():
    load = np.random.default_rng(0).uniform(0, 4, 80).round(2)
    lesson = LabLesson(table=table(load=load, gap=(0.5 + load / 1000).round(6)))
    lesson.train()
    assert lesson.scores["test_r2"] > 0.98


@pytest.mark.parametrize("seed", range(3))
def test_the_split_keeps_each_classs_share_and_the_baseline_is_the_commonest(seed):
    kinds = ["a"] * 70 + ["b"] * 20 + ["c"] * 10
    lesson = LabLesson(table=table(x=np.arange(100) / 3, kind=kinds), data_seed=seed)
    assert np.bincount(lesson.data.source.test.y.astype(int)).tolist() == [14, 4, 2]
    assert lesson.scores["baseline_accuracy"] == 0.7


def test_a_class_with_one_row_is_trained_on():
    lesson = LabLesson(table=table(x=np.arange(20) / 3, y=[*"a" * 19, "b"]), train_fraction=0.1)
    assert set(lesson.data.source.train.y) == {0, 1}


def test_copies_of_a_row_stay_on_one_side_whatever_their_numbers():
    rng = np.random.default_rng(0)
    p, q, label = (
        np.tile(each, 4) for each in (*rng.normal(size=(2, 40)), rng.choice([*"ab"], 40))
    )
    rows = table(id=range(160), p=p, q=q, label=label)
    for split, leaks in (("fair", False), ("random", True)):
        source = LabLesson(table=rows, split=split).data.source
        assert bool(set(source.train_rows % 40) & set(source.test_rows % 40)) == leaks
        assert len(source.test_rows) == 32


def test_a_few_categories_that_repeat_by_nature_are_split_row_by_row():
    cap, smell = np.random.default_rng(0).choice([*"abcd"], (2, 200))
    lesson = LabLesson(table=table(cap=cap, smell=smell, edible=(cap < "c") ^ (smell < "b")))
    assert len(np.unique(lesson.train_points, axis=0)) == 16
    lesson.train(100)
    assert lesson.scores["test_accuracy"] == 1


def test_the_users_settings_win_over_the_recipe_and_outlast_the_table():
    lesson = LabLesson(hidden=(5,))
    lesson.change(table=flats(), batch_size=7)
    assert (lesson.hidden, lesson.batch_size, lesson.optimizer) == ((5,), 7, "momentum")
    lesson.dataset = "circle"
    assert lesson.settings == LabLesson(hidden=(5,), batch_size=7).settings


def test_a_default_that_is_given_wins_too_and_comes_back_with_the_table():
    lesson = LabLesson(table=flats(), hidden=(4, 2), optimizer="sgd", split="random")
    settings = lesson.settings
    assert (lesson.hidden, lesson.optimizer, lesson.learning_rate) == ((4, 2), "sgd", 0.1)
    lesson.dataset = "circle"
    assert lesson.settings == LabLesson().settings
    lesson.dataset = "table"
    assert lesson.settings == settings


def test_the_penalty_follows_the_target_unless_the_user_has_set_it():
    cells = table(**costs())
    lesson, own = LabLesson(table=cells), LabLesson(table=cells, regularization_rate=0.003)
    before = lesson.regularization_rate
    lesson.target = own.target = "region"
    assert lesson.regularization_rate < before
    assert own.regularization_rate == 0.003


def test_a_large_table_gets_fewer_epochs():
    assert LabLesson(table=flats()).usual_epochs() == 500
    assert LabLesson(table=flats(25_000)).usual_epochs() == 200


def test_the_command_states_what_it_learns_and_reports_a_baseline(tmp_path):
    cells = costs()
    rows = [cells, *zip(*cells.values(), strict=True)]
    (tmp_path / "t.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    command = [*GEOAPP, "train", "lab", "--data", tmp_path / "t.csv", "--json", "--epochs=1"]
    done = subprocess.run(command, capture_output=True, check=True, encoding="utf-8")
    assert done.stderr.splitlines()[:4] == [
        "Predicting “cost” (regression), with 119 rows for training and 30 for testing.",
        "Inputs: “region”, “age”, “smoker”, which make 6 inputs.",
        "Left out “id”: it counts the rows.",
        "Filled missing values from the training rows: 10 in “age”.",
    ]
    assert {"test_r2", "test_error", "baseline_error"} <= json.loads(done.stdout).keys()


def test_a_category_is_drawn_against_a_number_and_not_another_category():
    rows = [
        (k % 7, "ab"[k % 2], "cd"[k // 2 % 2], 9 * (k % 2) + 4.5 * (k // 2 % 2)) for k in range(60)
    ]
    text = "n,first,second,y\n" + "\n".join(",".join(map(str, row)) for row in rows)
    assert LabLesson(table=read_table(text)).plot == ("first = b", "n")

"""The letters lesson, against counting by hand and the published figures."""

import json
import math
from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner
from pytest import approx

from geoapp import LetterLesson
from geoapp.analysis.diagnoses import diagnose
from geoapp.cli.train import train
from geoapp.data.words import NAMES_FILE, Words, census_names
from geoapp.model.storage.loading import read_run
from tests.support.lessons import trained

LETTERS = "•abcdefghijklmnopqrstuvwxyz"


def count(words, context):
    """Each (context, next letter), and each context, by plain counting."""
    padded = ["•" * context + word + "•" for word in words]
    pairs = Counter((w[k - context : k], w[k]) for w in padded for k in range(context, len(w)))
    return pairs, Counter(before for before, _ in pairs.elements())


def table_loss(words, context):
    pairs, totals = count(words, context)
    return -sum(n * math.log(n / totals[c]) for (c, _), n in pairs.items()) / pairs.total()


def test_one_matrix_learns_the_table_of_counts_and_reaches_the_published_floor():
    lesson = trained(LetterLesson(train_fraction=1), 30)
    assert lesson.scores["floor"] == approx(2.33457, abs=1e-5)
    assert 2.33457 < lesson.scores["loss"] < 2.337
    pairs, totals = count(NAMES_FILE.read_text().split(), 1)
    counted = [[pairs[a, b] / totals[a] for b in LETTERS] for a in LETTERS]
    np.testing.assert_allclose(lesson.network(np.arange(27)[:, None]), counted, atol=0.025)


@pytest.mark.parametrize("context", [1, 3, 8])
def test_the_scores_are_those_of_the_words_letter_by_letter(context):
    lesson = trained(LetterLesson(context=context, dimensions=3, train_fraction=0.8), 1)
    words, (E,), (W, b) = lesson.data.words.words, *lesson.layers
    seen, unseen = words[: round(0.8 * 5163)], words[round(0.8 * 5163) :]
    assert lesson.scores["floor"] == approx(table_loss(seen, context))
    pairs, total = count(unseen, context)[0], 0
    for (before, letter), n in pairs.items():
        z = W @ E[:, [LETTERS.index(c) for c in before]].ravel() + b
        total += n * (math.log(np.exp(z).sum()) - float(z[LETTERS.index(letter)]))
    assert lesson.scores["test_loss"] == approx(total / pairs.total(), abs=1e-5)


@pytest.mark.parametrize("seed", [1, 2])
def test_in_two_dimensions_each_vowel_is_nearest_to_a_vowel(seed):
    lesson = trained(LetterLesson(dimensions=2, seed=seed), 20)
    assert lesson.scores["test_loss"] == approx(2.49, abs=0.02)
    at = dict(zip(LETTERS, lesson.layers[0].E.T, strict=True))
    for vowel in "aeiou":
        assert min(set(LETTERS) - {vowel}, key=lambda c: math.dist(at[c], at[vowel])) in "aeiouy"


def test_three_letters_of_context_reach_the_published_test_loss():
    lesson = trained(LetterLesson(context=3, dimensions=8, hidden=64), 30)
    assert lesson.scores["test_loss"] == approx(2.05, abs=0.025)
    assert diagnose(lesson) is None


@pytest.mark.parametrize(("temperature", "share"), [(1, 3 / 4), (0.5, 9 / 10), (2, 0.634)])
def test_letters_are_drawn_with_their_chances_at_the_temperature(temperature, share):
    lesson = LetterLesson(words=Words(("ab", "ba", "aa")), train_fraction=0.67)
    # After •, the odds are 3 : 1 for a. Then comes the other letter, or after b the end.
    W = np.array([[-40, -40, 0], [math.log(3), -40, -40], [0, 0, -40]])
    lesson.change(layers=[{"W": W}], temperature=temperature)
    written = lesson.write(1500)
    assert {(word.text, word.is_copy) for word in written} == {("ab", True), ("b", False)}
    assert np.mean([word.text == "ab" for word in written]) == approx(share, abs=0.035)
    assert written[0].chances[0] == approx([0, share, 1 - share], abs=1e-3)
    lesson.beginning = "B"
    assert {word.text for word in lesson.write(20)} == {"b"}


def test_a_network_that_is_too_narrow_is_told_so_and_the_fix_works():
    lesson = trained(LetterLesson(context=2, dimensions=1, train_fraction=0.2), 70)
    found = diagnose(lesson)
    assert "must fit in 1 number" in found.sentence
    found.fix(lesson)
    assert lesson.criterion().is_met(trained(lesson, 30).scores)


@pytest.mark.parametrize("n_words", [40, 400])
def test_a_short_list_reaches_its_floor_within_ten_seconds_of_a_page(n_words):
    lesson = LetterLesson(words=Words(census_names().words[:n_words]), train_fraction=1)
    lesson.train()
    assert lesson.epoch <= 10 * lesson.speed
    assert lesson.scores["loss"] < table_loss(lesson.words.words, 1) + 0.02
    lesson.words = None
    assert lesson.speed == 3
    lesson.speed = 1
    lesson.words = Words(("zoé", "éva"))
    assert (lesson.speed, lesson.alphabet) == (1, "•aéovz")


def test_the_command_trains_on_a_users_list_and_the_saved_run_keeps_it(tmp_path):
    words = ["ærø", "åland", "öland", "gotland", "öland", "fyn"]
    (tmp_path / "isles.txt").write_text("\r\n".join(words).upper(), encoding="utf-16")
    given = ["--data", tmp_path / "isles.txt", "--save", tmp_path / "run.json", "--json"]
    result = CliRunner().invoke(train, ["letters", "--set", "train_fraction=1", *map(str, given)])
    report = json.loads(result.stdout)
    assert (report["floor"], report["test_loss"]) == (approx(table_loss(words, 1)), None)
    opened = LetterLesson.holding(read_run((tmp_path / "run.json").read_bytes()))
    assert sorted(opened.words.words) == sorted(words)
    assert [word.text for word in opened.write()] == report["written"]

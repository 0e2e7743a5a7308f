import hashlib
import unicodedata
from pathlib import Path

import numpy as np
import pytest

from geoapp.course.catalogue import review
from geoapp.course.course import PackedCourse, pack_course
from geoapp.course.files.reading import build_exercise
from geoapp.course.variants import draw, variant
from geoapp.errors import InputError
from geoapp.model.folders import lesson_named

WEIGHTS = [{"W": [[1, -1]], "b": [0.5]}]


def exercise(**more):
    fields = {"title": "T", "prompt": "P", "lesson": "lab", "settings": {"hidden": []}}
    goals = [{"measure": "accuracy", "at_least": 1}]
    return build_exercise("varied", fields | {"goals": goals} | more, Path())


def test_the_draw_is_part_of_the_format():
    assert [draw("seed", "Ada Lovelace"), draw("data_seed", "Ada Lovelace")] == [
        855275612,
        473716604,
    ]
    digits = hashlib.sha256("seed:zoë12".encode()).hexdigest()[:16]
    assert draw("seed", "Zoë 12") == 10_000 + int(digits, 16) % 999_990_000 == 503612505


def test_case_spaces_and_encodings_do_not_change_the_variant():
    typings = ["José Weiß", " JOSÉ\u00a0 WEISS\t", "joséweiß\u200b", "\uff2aosé Weiß"]
    typings.append(unicodedata.normalize("NFD", typings[0]))
    assert len({draw("seed", each) for each in typings}) == 1
    assert draw("seed", "José Weiß") != draw("seed", "Josè Weiß")


def test_a_variant_starts_where_its_settings_would_and_locks_them():
    varied = exercise(vary=["seed", "data_seed"])
    drawn = {name: draw(name, "ada") for name in varied.vary}
    plain, own = lesson_named("lab")(hidden=[], **drawn), variant(varied, "ada")
    assert np.array_equal(own.start.progress.network.theta, plain.network.theta)
    assert np.array_equal(own.start.data.X, plain.data.X)
    with pytest.raises(InputError, match="seed is locked"):
        own.check(variant(varied, "bob").start)
    on_site = variant(PackedCourse(pack_course({"varied": varied}))["varied"], "ada")
    assert np.array_equal(on_site.start.progress.network.theta, plain.network.theta)


def test_only_an_exercise_that_varies_needs_an_identifier():
    assert variant(fixed := exercise(), "") is fixed
    with pytest.raises(InputError, match="no identifier"):
        variant(exercise(vary=["seed"]), " \u200b")


@pytest.mark.parametrize(("vary", "is_told"), [(["seed"], True), (["seed", "data_seed"], False)])
def test_given_weights_stay_and_the_author_is_told_if_nothing_differs(vary, is_told):
    varied, notes = exercise(vary=vary, weights=WEIGHTS), []
    assert variant(varied, "ada").start.progress.network.theta.tolist() == [1, -1, 0.5]
    review([varied], notes.append)
    assert any("nothing would differ" in note for note in notes) == is_told

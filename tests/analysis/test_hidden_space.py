import numpy as np
from sklearn.svm import LinearSVC

from geoapp import LabLesson, MixedLesson
from geoapp.analysis.hidden_space import embed


def seen(lesson, morph):
    return embed(lesson, lesson.train_points, len(lesson.train_points), morph, np.eye(2, 3))


def separable_share(points, lesson):
    classes = lesson.data.T[:, 0] > 0.5
    return LinearSVC(C=1e4).fit(points, classes).score(points, classes)


def test_the_rings_come_apart_in_the_hidden_layer():
    lesson = MixedLesson(dataset="rings")
    lesson.train(300)
    assert separable_share(seen(lesson, 0), lesson) < 0.7
    assert separable_share(seen(lesson, 0.5), lesson) == 1


def test_two_units_are_drawn_as_they_are():
    lesson = LabLesson(hidden=2)
    hidden, drawn = lesson.network.forward(lesson.data.X).A[1], seen(lesson, 0.5)
    scale = np.ptp(hidden, axis=0).max() / 2
    np.testing.assert_allclose((drawn - drawn[0]) * scale, hidden - hidden[0], atol=1e-12)


def test_the_projection_holds_steady_from_one_epoch_to_the_next():
    lesson, moves = MixedLesson(), []
    lesson.train(20)
    for _ in range(150):
        before = seen(lesson, 0.5)
        lesson.train(1)
        moves.append(np.abs(seen(lesson, 0.5) - before).max())
    assert max(moves) < 0.3  # A flipped axis would move a point by nearly 2.

"""The attention lesson: its tasks, its drags, its switches and its exported code."""

import numpy as np
import pytest

from geoapp import AttentionLesson, InputError, LetterLesson
from geoapp.analysis.code import numpy_script, torch_script
from geoapp.analysis.diagnoses import diagnose, explain_failure
from geoapp.lessons.attention.block import on_the_path
from geoapp.lessons.attention.head import head_of
from geoapp.lessons.attention.keys import KEYS
from geoapp.lessons.attention.tasks import TASKS
from geoapp.lessons.attention.values import VALUES, hull
from geoapp.nn.descent import epoch_order
from geoapp.nn.network import Network
from geoapp.plots.view import View
from tests.support.lessons import refined, trained
from tests.support.oracles import need_torch

# Each task's answers for a sequence of tokens, as its description has them. "-" is no answer.
ANSWERS = {
    "reverse": lambda tokens: "".join(tokens)[::-1],
    "largest": lambda tokens: max(tokens) * 6,
    "lookup": lambda tokens: "----" + dict(map(tuple, tokens[:4]))[tokens[4][0]],
    "names": lambda tokens: ("".join(tokens).strip("•") + "•").ljust(12, "-"),
}
SHAPES = [
    {"task": "reverse"},
    {"task": "lookup", "heads": 2, "dimensions": 5, "scaled": False},
    {"task": "names", "heads": 4, "blocks": 2, "head": 7},
]


@pytest.mark.parametrize("name", TASKS)
def test_a_task_has_the_answers_that_it_describes_and_a_test_of_unseen_sequences(name):
    task, data = TASKS[name], TASKS[name].data
    for row, T in zip(data.test.X, data.test.T, strict=True):
        columns = T.reshape(len(task.answers), -1).T
        said = "".join(task.answers[t.argmax()] if t.any() else "-" for t in columns)
        assert said == ANSWERS[name]([task.tokens[k] for k in row])
    assert len(data.test.X) >= 256
    assert not set(map(bytes, data.X)) & set(map(bytes, data.test.X))


@pytest.mark.parametrize("task", ["reverse", "lookup", "largest"])
def test_one_head_of_two_dimensions_solves_each_small_task(task):
    lessons = [trained(AttentionLesson(task=task, seed=seed), 25) for seed in range(1, 11)]
    assert sum(lesson.scores["test_accuracy"] >= 0.99 for lesson in lessons) >= 9


def test_a_block_beats_a_fixed_context_in_nats_for_each_letter_and_end():
    lesson = trained(AttentionLesson(task="names"), 15)
    words, nats = lesson.word_data.words, []
    for name in words.words[lesson.word_data.n_words :]:
        letters = np.array([[*words.encode(name), 0]])
        chances = lesson.network(lesson.problem.read(name)[None]).reshape(27, 12)
        nats += list(-np.log(chances[letters[0], range(letters.size)]))
    assert lesson.scores["test_loss"] == pytest.approx(np.mean(nats), abs=1e-5)
    fixed = refined(trained(LetterLesson(context=3, dimensions=8, hidden=64), 30))
    assert fixed.data.seen == lesson.word_data.seen
    assert lesson.scores["test_loss"] < min(2.05, fixed.scores["test_loss"])

    # What it writes is drawn from the chances that it gives with the whole name in view.
    word = lesson.write(1)[0]
    lesson.sequence = word.text
    np.testing.assert_allclose(word.chances, head_of(lesson).chances, atol=1e-5)


def their_block(torch, norm1, attention, mix, norm2, up, down):
    """PyTorch's own transformer block, with these weights and no biases on Q, K and V."""
    block = torch.nn.TransformerEncoderLayer(24, 2, 64, 0.0, batch_first=True, norm_first=True)
    arrays = np.vstack(attention), np.zeros(72), *mix, *up, *down, *norm1, *norm2
    block.load_state_dict(dict(zip(block.state_dict(), map(torch.tensor, arrays), strict=True)))
    block.self_attn.in_proj_bias.requires_grad = False
    return block


def test_two_blocks_train_as_pytorchs_own_transformer_does_and_the_picture_shows_its_path():
    torch = need_torch()
    F, lesson = torch.nn.functional, AttentionLesson(task="names", blocks=2, batch_size=256, head=3)
    (E,), (P,), *middle, norm, last = lesson.layers
    ends = [torch.tensor(array, requires_grad=True) for array in (E, P, *norm, *last)]
    blocks = torch.nn.ModuleList(their_block(torch, *middle[k : k + 6]) for k in (0, 6))

    def path(X):
        stages = [F.embedding(torch.tensor(X).long(), ends[0].T) + ends[1].T]
        for block in blocks:
            stages.append(block(stages[-1], torch.ones(12, 12).triu(1).bool()))
        return stages

    def loss(X, T):
        sums = F.linear(F.layer_norm(path(X)[-1], [24], *ends[2:4]), *ends[4:])
        T = T.reshape(len(X), 27, 12)
        return F.cross_entropy(sums.mT, torch.tensor(np.where(T.any(1), T.argmax(1), -100)))

    data, optimizer = lesson.data, torch.optim.Adam([*ends, *blocks.parameters()], 0.005)
    order = epoch_order(lesson.make_recipe(), 0, len(data.X))
    for rows in np.split(order, range(256, len(order), 256)):
        optimizer.zero_grad()
        loss(data.X[rows], data.T[rows]).backward()
        optimizer.step()

    scores = trained(lesson, 1).scores
    assert scores["test_loss"] == pytest.approx(loss(data.test.X, data.test.T).item(), abs=1e-3)
    assert scores["test_loss"] < 2.7
    theirs = [stage[0, 6].detach().numpy() for stage in path(lesson.probe[None])[1:]]
    np.testing.assert_allclose(on_the_path(lesson)[::2], theirs, atol=0.02)


@pytest.mark.parametrize(
    ("settings", "button"),
    [
        ({"positions": False}, "Switch positions on"),
        ({"causal": True}, "Let each token see them all"),
        ({"task": "largest", "causal": True}, "Let each token see them all"),
        ({"learning_rate": 5}, "Start again with the usual settings"),
    ],
)
def test_a_run_that_cannot_succeed_is_offered_what_mends_it(settings, button, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda n: 1)
    lesson = trained(AttentionLesson(**settings), 60)
    assert lesson.scores["test_accuracy"] < 0.9
    found = explain_failure(lesson)
    assert found.button == button
    found.fix(lesson)
    assert trained(lesson, 40).scores["test_accuracy"] >= 0.99


def test_a_network_that_can_see_the_next_letter_has_not_solved_names():
    lesson = trained(AttentionLesson(task="names", causal=False), 1)
    assert lesson.scores["test_loss"] < 0.5
    assert not lesson.criterion().is_met(lesson.scores)
    assert diagnose(lesson).button == "Hide the future"


@pytest.mark.parametrize("settings", SHAPES)
@pytest.mark.parametrize(("picture", "mark"), [(KEYS, "keys"), (KEYS, "query"), (VALUES, "values")])
def test_a_dragged_vector_lands_under_the_pointer_and_the_scores_can_be_read(
    settings, picture, mark
):
    lesson, view = AttentionLesson(**settings), View()

    def tips(picture, mark):
        drawn = picture.drawn(lesson, view)[mark]
        return np.column_stack([drawn["x"], drawn["y"]])

    part = picture.drawn(lesson, view)[mark]["part"][-1]
    for end in np.array([[1.5, -2.0], [-0.3, 0.9]]):
        picture.move(lesson, view, (mark, part), np.array([end, end]), "drag")
        np.testing.assert_allclose(tips(picture, mark)[-1], end, atol=1e-4)

    # The planes show what the network itself computes.
    head, root = head_of(lesson), lesson.dimensions**0.5 if lesson.scaled else 1
    powers = np.exp(tips(KEYS, "keys") @ tips(KEYS, "query")[0] / root)
    y = lesson.trace().Z[head.layer].reshape(-1, lesson.problem.length)[head.rows, head.i]
    np.testing.assert_allclose(powers / powers.sum() @ tips(VALUES, "values"), y[:2], atol=1e-4)
    np.testing.assert_allclose(tips(VALUES, "output")[0], y[:2], atol=1e-4)


def test_the_hull_is_that_of_scipy_and_survives_points_on_a_line():
    spatial = pytest.importorskip("scipy.spatial")
    for points in np.random.default_rng(0).normal(size=(30, 9, 2)):
        corners = points[spatial.ConvexHull(points).vertices]
        assert set(map(tuple, hull(points))) == set(map(tuple, corners))
    assert hull(np.zeros((3, 2))).tolist() == [[0, 0]]
    assert {(0, 0), (2, 2)} <= set(map(tuple, hull(np.array([[1.0, 1], [0, 0], [2, 2]]))))


@pytest.mark.parametrize(
    ("task", "typed", "outcome"),
    [
        ("reverse", "0,1, 2 345", "0 1 2 3 4 5"),
        ("reverse", "012", "It takes 6 tokens, not 3"),
        ("largest", "012349", "There is no token “9”"),
        ("lookup", "A=1, b2 c3 d4 C?", "a1 b2 c3 d4 c?"),
        ("lookup", "a1 a2 a3 a4 b5", "a1 a2 a3 a4 b5"),
        ("names", " Ada ", "ada"),
        ("names", "zoë", "There is no token “ë”"),
        ("names", "wolfgangamadeus", "That has 15 letters"),
    ],
)
def test_a_typed_sequence_is_drawn_or_refused_with_its_cause(task, typed, outcome):
    lesson = AttentionLesson(task=task)
    if outcome[0].isupper():
        with pytest.raises(InputError, match=outcome):
            lesson.sequence = typed
    else:
        lesson.sequence = typed
        assert lesson.sequence == outcome
        assert KEYS.drawn(lesson, View())["keys"]["name"][-1] in outcome


@pytest.mark.parametrize("settings", SHAPES)
@pytest.mark.parametrize("write", [numpy_script, torch_script])
def test_exported_code_gives_the_same_chances(settings, write):
    need_torch()
    lesson, script = AttentionLesson(**settings), {"__name__": "exported"}
    exec(write(lesson), script)
    exact, X = Network(lesson.architecture, lesson.network.theta.astype(float)), lesson.data.X[:9]
    np.testing.assert_allclose(script["predict"](X.tolist()), exact(X), atol=1e-9, rtol=0)

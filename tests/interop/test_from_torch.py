"""Models as students write them in PyTorch, against what those models give."""

import copy
import json
import random

import numpy as np
import pytest

import geoapp
from geoapp.analysis.code import numpy_script, torch_script
from geoapp.model.storage.loading import read_run
from tests.support.lessons import LESSONS, quick
from tests.support.oracles import need_torch

torch = need_torch()
nn, F = torch.nn, torch.nn.functional
S, L = nn.Sequential, nn.Linear


class Net(nn.Module):
    """A class with its own `forward`, which is given the net and its input."""

    def __init__(self, forward, **parts):
        super().__init__()
        self.function = forward
        for name, part in parts.items():
            setattr(self, name, part)

    def forward(self, x):
        return self.function(self, x)


def lenet(net, x):
    x = F.max_pool2d(F.relu(net.c1(x)), (2, 2))
    x = F.relu(F.max_pool2d(net.drop(net.c2(x)), 2))
    x = F.dropout(F.relu(net.f1(x.view(-1, 16 * 5 * 5))), training=net.training)
    return F.log_softmax(net.f2(x), dim=1)


def in_place_block(net, x):
    x = identity = net.first(x).tanh()
    out = net.b(net.relu(net.a(x)))
    out += identity
    return net.last(net.relu(out))


def basic_block(n):
    def half():
        return nn.Conv2d(n, n, 3, 1, 1, bias=False), nn.BatchNorm2d(n)

    return Net(lambda net, x: F.relu(net.main(x) + x), main=S(*half(), nn.ReLU(), *half()))


def remembers(net, x):
    net.calls += 1
    net.hidden = torch.sigmoid(net.a(x))
    return net.b(net.hidden).squeeze()


def weights(*shape):
    return nn.Parameter(torch.randn(shape))


def encoder(**options):
    layer = nn.TransformerEncoderLayer(8, 2, 12, **options)
    return nn.TransformerEncoder(layer, 2, nn.LayerNorm(8), enable_nested_tensor=False)


def decoder_only(net, x):
    h = net.words(x) + net.places(torch.arange(x.size(1), device=x.device).expand_as(x))
    mask = nn.Transformer.generate_square_subsequent_mask(x.size(1), dtype=h.dtype)
    return net.last(net.blocks(h, mask, is_causal=True)[:, -1, :])


def tokens_first(net, x):
    h = net.words(x.T) * 8**0.5 + net.waves[: x.size(1)]
    return net.last(net.blocks(h)[0])


def attends(net, x):
    h = net.first(x) + net.places
    attended, net.shares = net.heads(h, h, h)
    return net.last((h + attended).flatten(1))


def keeps_figures(net, x):
    assert x.ndim == 2, x.shape
    for layer in net.layers:
        x = layer(x).clamp(min=0)
        net.dead = (x == 0).float().mean()
    return torch.log(F.softmax(net.last(x) / 2, dim=1))


class TrainsItself(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = S(L(4, 5), nn.Dropout(), L(5, 1))

    def forward(self, x):
        return self.layers(x)[:, 0] * 3 + 1

    def train(self, X=None, y=None):
        assert X is not True and X is not False, "It was called by eval()."
        return super().train()

    def eval(self):
        return super().train(False)


def constant(*shape):
    return nn.Buffer(torch.randn(shape))


FLAT, IMAGE = (4,), (1, 28, 28)
# The shape of a point, the number of classes (or minus that of the numbers), and the model.
MODELS = {
    "one layer": (FLAT, 3, lambda: L(4, 3)),
    "a plane": ((2,), 2, lambda: S(L(2, 8), nn.Tanh(), L(8, 1), nn.Sigmoid())),
    "one raw score": ((2,), 2, lambda: S(L(2, 8), nn.ReLU(), L(8, 1))),
    "a curve": ((1,), -1, lambda: S(L(1, 9), nn.SiLU(), L(9, 1))),
    "two numbers": (FLAT, -2, lambda: S(L(4, 9), nn.ELU(), L(9, 2), nn.Tanh())),
    "many bends": (FLAT, 3, lambda: S(
        L(4, 5), nn.LeakyReLU(), L(5, 5), nn.GELU(), L(5, 5), nn.GELU("tanh"), L(5, 5),
        nn.LeakyReLU(0.3, inplace=True), nn.Identity(), L(5, 3), nn.Softmax(dim=1),
    )),
    "no biases": (FLAT, 3, lambda: S(L(4, 5, False), nn.ReLU(), L(5, 3, False), nn.LogSoftmax(-1))),
    "sigmoids throughout": (FLAT, 3, lambda: S(L(4, 5), nn.Sigmoid(), L(5, 3), nn.Sigmoid())),
    "normalised": (FLAT, 3, lambda: S(
        nn.BatchNorm1d(4, affine=False), L(4, 6), nn.BatchNorm1d(6, 1e-3), nn.ReLU(),
        nn.Dropout(0.4), nn.LayerNorm(6, 1e-2), S(S(L(6, 3))),
    )),
    "residual": (FLAT, 3, lambda: Net(
        lambda n, x: n.c((h := x + n.a(x + n.b(x).relu())) + n.d(F.layer_norm(h, (4,)))),
        a=L(4, 4), b=L(4, 4), c=L(4, 3), d=L(4, 4),
    )),
    "in place": (FLAT, 3, lambda: Net(
        in_place_block, first=L(4, 6), a=L(6, 6), b=L(6, 6), last=L(6, 3), relu=nn.ReLU(True)
    )),
    "one layer twice": (FLAT, -4, lambda: Net(lambda n, x: n.a(n.a(x).sin()), a=L(4, 4))),
    "by hand": (FLAT, 3, lambda: Net(
        lambda n, x: (x @ n.A + n.a).relu() @ n.B.T, A=weights(4, 5), a=weights(5), B=weights(3, 5)
    )),
    "scales its inputs": (FLAT, 3, lambda: Net(
        lambda n, x: n.a((x / 255 - n.mean) * 3), a=L(4, 3), mean=torch.arange(4.0)
    )),
    "keeps activations": (FLAT, -1, lambda: Net(remembers, a=L(4, 5), b=L(5, 1), calls=0)),
    "flattens": (IMAGE, 10, lambda: S(nn.Flatten(), L(784, 32), nn.ReLU(), L(32, 10))),
    "views": ((8, 8), 10, lambda: Net(lambda n, x: n.a(x.view(x.size(0), -1)), a=L(64, 10))),
    "lenet": (IMAGE, 10, lambda: Net(
        lenet, c1=nn.Conv2d(1, 6, 5, padding=2), c2=nn.Conv2d(6, 16, 5), drop=nn.Dropout2d(),
        f1=L(400, 20), f2=L(20, 10),
    )),
    "colour": ((3, 9, 11), 4, lambda: S(
        nn.Conv2d(3, 4, 3, padding="same", bias=False), nn.BatchNorm2d(4), nn.ReLU(),
        nn.MaxPool2d(3, 2), nn.Conv2d(4, 5, (2, 3), 2), nn.Flatten(), L(20, 4),
    )),
    "global pooling": ((1, 8, 8), 3, lambda: S(
        nn.Conv2d(1, 4, 3), nn.AvgPool2d(2), nn.Conv2d(4, 3, 1), nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
    )),
    "a block of maps": ((64,), 3, lambda: Net(
        lambda n, x: n.c(((h := n.a(x.reshape(-1, 1, 8, 8))) + n.b(h).relu()).mean(dim=(2, 3))),
        a=nn.Conv2d(1, 2, 3), b=nn.Conv2d(2, 2, 3, 1, 1), c=L(2, 3),
    )),
    "a signal": ((12,), 3, lambda: Net(
        lambda n, x: n.b(torch.flatten(F.max_pool1d(n.a(x.unsqueeze(1)), 2), 1)),
        a=S(nn.Conv1d(1, 2, 3, padding=1), nn.BatchNorm1d(2)), b=L(12, 3),
    )),
    "an autoencoder": ((1, 4, 4), -16, lambda: S(
        nn.Flatten(), L(16, 2), L(2, 16), nn.Sigmoid(), nn.Unflatten(1, (1, 4, 4))
    )),
    "letters": ((3,), 7, lambda: S(nn.Embedding(7, 2), nn.Flatten(), L(6, 9), nn.Tanh(), L(9, 7))),
    "letters, one at a time": ((), 7, lambda: nn.Embedding(7, 7)),
    "letters by hand": ((3,), 7, lambda: Net(
        lambda n, x: n.C[x].view(-1, 6) @ n.W + n.b, C=weights(7, 2), W=weights(6, 7), b=weights(7)
    )),
    "letters, one-hot": ((2,), 7, lambda: Net(
        lambda n, x: n.a(F.one_hot(x, 7).type_as(n.a.weight).flatten(1)), a=L(14, 7)
    )),
    "letters, normalised": ((3,), 7, lambda: S(
        nn.Embedding(7, 2, padding_idx=0), nn.Flatten(), nn.BatchNorm1d(6), L(6, 7)
    )),
    "letters in a bag": ((5,), 2, lambda: Net(
        lambda n, x: n.b(n.a(x).mean(1) + 0.5), a=nn.Embedding(7, 3), b=L(3, 1)
    )),
    "letters, summed": ((5,), 2, lambda: Net(
        lambda n, x: n.b(n.a(x).sum(dim=1)), a=S(nn.Embedding(7, 3), L(3, 4, False)), b=L(4, 2)
    )),
    "letters, filtered": ((6,), 3, lambda: Net(
        lambda n, x: n.c(n.b(n.a(x).permute(0, 2, 1)).relu().max(dim=2).values),
        a=nn.Embedding(7, 3), b=nn.Conv1d(3, 4, 3), c=L(4, 3),
    )),
    "letters, encoded": ((5,), 3, lambda: Net(
        lambda n, x: n.b(n.a(x).mean(dim=1)), a=S(nn.Embedding(7, 8), encoder(batch_first=True)),
        b=L(8, 3),
    )),
    "letters, decoded": ((13,), 7, lambda: Net(
        decoder_only, words=nn.Embedding(7, 8), places=nn.Embedding(20, 8), last=L(8, 7),
        blocks=encoder(batch_first=True, norm_first=True, activation="gelu", bias=False),
    )),
    "letters, tokens first": ((4,), 3, lambda: Net(
        tokens_first, words=nn.Embedding(7, 8), waves=constant(9, 1, 8), blocks=encoder(),
        last=L(8, 3),
    )),
    "attention on rows": ((5, 3), 3, lambda: Net(
        attends, first=L(3, 6), places=weights(1, 5, 6), last=L(30, 3),
        heads=nn.MultiheadAttention(6, 3, batch_first=True),
    )),
    "a series": ((10, 3), -2, lambda: Net(
        lambda n, x: n.a(x.transpose(1, 2)),
        a=S(nn.Conv1d(3, 4, 3, 2), nn.AdaptiveMaxPool1d(2), nn.Flatten(), L(8, 2)),
    )),
    "channels last": ((6, 9, 3), 3, lambda: Net(
        lambda n, x: n.a(x.permute(0, 3, 1, 2) / 2),
        a=S(nn.Conv2d(3, 3, 3), nn.AdaptiveAvgPool2d((1, 1)), nn.Flatten()),
    )),
    "drops a view": ((1, 6, 6), 3, lambda: S(
        nn.Conv2d(1, 2, 3), nn.MaxPool2d(2), nn.Flatten(), nn.ReLU(True), nn.Dropout(), L(8, 3)
    )),
    "keeps figures": (FLAT, 3, lambda: Net(
        keeps_figures, layers=nn.ModuleList([L(4, 13), L(13, 9)]), last=L(9, 3)
    )),
    "has its own train": (FLAT, -1, TrainsItself),
    "a line by hand": ((), -1, lambda: Net(lambda n, x: n.w * x + n.b, w=weights(1), b=weights(1))),
    "a vector of weights": (FLAT, 2, lambda: Net(
        lambda n, x: torch.sigmoid(x @ n.w + n.b), w=weights(4), b=weights()
    )),
    "points as columns": (FLAT, 3, lambda: Net(
        lambda n, x: torch.addmm(n.b, torch.tanh(n.A @ x.T + n.a).T, n.B),
        A=weights(5, 4), a=weights(5, 1), B=weights(5, 3), b=weights(3),
    )),
    "a relu by hand": ((2, 2), 3, lambda: Net(
        lambda n, x: n.b(torch.max(h := x.view(-1, 4) + n.a(x.flatten(1)), torch.zeros_like(h))),
        a=L(4, 4), b=L(4, 3),
    )),
    "drops its chances": (FLAT, 3, lambda: S(L(4, 3), nn.Softmax(dim=1), nn.Dropout(0.1))),
    "a small resnet": ((3, 6, 6), 3, lambda: S(
        nn.Conv2d(3, 4, 3, 1, 1), nn.ReLU(), basic_block(4), basic_block(4),
        nn.AdaptiveAvgPool2d((1, 1)), nn.Flatten(), L(4, 3),
    )),
    "patches": ((1, 8, 8), 3, lambda: Net(
        lambda n, x: n.c(n.b(n.a(x).flatten(2).transpose(1, 2) + n.places).mean(1)),
        a=nn.Conv2d(1, 8, 4, 4), places=weights(1, 4, 8), c=L(8, 3),
        b=nn.TransformerEncoderLayer(8, 2, 12, batch_first=True),
    )),
    "letters of a long text": ((200,), 2, lambda: Net(
        lambda n, x: n.b(n.a(x).mean(1)), a=nn.Embedding(20_000, 2), b=L(2, 2)
    )),
    "wrapped": (FLAT, 3, lambda: nn.DataParallel(S(
        nn.utils.parametrizations.weight_norm(L(4, 5)), nn.Tanh(), L(5, 3)
    ))),
}  # fmt: skip


def case(name, n=40):
    torch.manual_seed(0)
    shape, targets, make = MODELS[name]
    X = torch.randint(7, (n, *shape)) if "letters" in name else torch.randn(n, *shape)
    y = torch.arange(n) % targets if targets > 0 else torch.randn(n, -targets)
    return make(), X, y


def nudge(model, X):
    """Takes a step of training, which also moves any running averages."""
    optimizer = torch.optim.SGD(model.parameters(), 0.01)
    optimizer.zero_grad()
    (model.train()(X) ** 2).mean().backward()
    optimizer.step()


def assert_gives(lesson, model, X, atol):
    with torch.no_grad():
        expected = model.eval()(X)
        np.testing.assert_allclose(lesson.predict(X), expected, atol, atol, strict=True)
        np.testing.assert_allclose(geoapp.to_torch(lesson)(X), expected, atol, atol, strict=True)


@pytest.mark.parametrize(
    ("name", "double"), [*((name, False) for name in MODELS), ("colour", True), ("letters", True)]
)
def test_it_gives_what_the_model_gives_when_imported_recorded_and_reopened(name, double, tmp_path):
    model, X, y = case(name)
    if double:
        model, X = model.double(), X.double() if X.is_floating_point() else X
    nudge(model, X)
    atol, unseen = 1e-10 if double else 2e-5, X[30:]
    lesson = geoapp.from_model(model, X[:30], y[:30])
    assert_gives(lesson, model, unseen, atol)

    before = lesson.predict(unseen)
    nudge(model, X)
    lesson.record(model)
    assert np.abs(lesson.predict(unseen) - before).max() > atol
    lesson.save(tmp_path / "mine.json")
    reopened = geoapp.ModelLesson.holding(read_run((tmp_path / "mine.json").read_text()))
    assert_gives(reopened, model, unseen, atol)
    assert (reopened.epoch, reopened.scores) == (1, lesson.scores)
    reopened.record(model)
    assert reopened.predict(unseen).tolist() == lesson.predict(unseen).tolist()
    lesson.rewind(0)
    assert lesson.predict(unseen).tolist() == before.tolist()


@pytest.mark.parametrize("name", MODELS)
def test_it_trains_on_as_its_script_does_and_comes_back_from_to_torch(name):
    model, X, y = case(name)
    model, X = model.double().eval(), X.double() if X.is_floating_point() else X
    lesson = geoapp.from_model(model, X, y)
    assert_gives(lesson, model, X, 1e-10)
    names = {"__name__": "script"}
    exec(numpy_script(lesson), names)
    np.testing.assert_allclose(
        names["predict"](X.reshape(len(X), -1).numpy()), lesson.network(lesson.data.X), atol=1e-9
    )

    exec(torch_script(lesson), names)
    names["EPOCHS"] = 1
    names["train"](torch.tensor(lesson.data.X), torch.tensor(lesson.data.T))
    lesson.train(1)
    outputs = names["model"](torch.tensor(lesson.data.X)).detach()
    np.testing.assert_allclose(outputs, lesson.network(lesson.data.X), 1e-7, 1e-9)

    if "attention" not in lesson.model:  # Its module is written with PyTorch's bare function.
        again = geoapp.from_model(geoapp.to_torch(lesson), X, y)
        np.testing.assert_allclose(again.predict(X), lesson.predict(X), atol=1e-9)


class MnistExample(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1, self.conv2 = nn.Conv2d(1, 32, 3, 1), nn.Conv2d(32, 64, 3, 1)
        self.dropout1, self.dropout2 = nn.Dropout(0.25), nn.Dropout(0.5)
        self.fc1, self.fc2 = L(9216, 128), L(128, 10)

    def forward(self, x):
        x = F.relu(self.conv2(F.relu(self.conv1(x))))
        x = torch.flatten(self.dropout1(F.max_pool2d(x, 2)), 1)
        return F.log_softmax(self.fc2(self.dropout2(F.relu(self.fc1(x)))), dim=1)


class BlitzLeNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1, self.conv2 = nn.Conv2d(1, 6, 5), nn.Conv2d(6, 16, 5)
        self.fc1, self.fc2, self.fc3 = L(16 * 5 * 5, 120), L(120, 84), L(84, 10)

    def forward(self, x):
        x = F.max_pool2d(F.relu(self.conv1(x)), (2, 2))
        x = F.max_pool2d(F.relu(self.conv2(x)), 2)
        x = x.view(-1, x.size()[1:].numel())
        return self.fc3(F.relu(self.fc2(F.relu(self.fc1(x)))))


@pytest.mark.parametrize(("kind", "side"), [(MnistExample, 28), (BlitzLeNet, 32)])
def test_it_takes_the_tutorials_models_at_their_full_size(kind, side):
    torch.manual_seed(0)
    model, X = kind(), torch.randn(12, 1, side, side)
    lesson = geoapp.from_model(model, X[:10], torch.arange(10))
    assert lesson.architecture.n_weights == sum(w.numel() for w in model.parameters())
    assert_gives(lesson, model, X[10:], 1e-5)


@pytest.mark.parametrize(
    ("slug", "settings"),
    [
        ("lab", {"standardize": True, "activation": "sine", "dropout": 0.1}),
        ("depth", {"residual": True, "normalization": "batch"}),
        ("filters", {"padding": 1}),
        ("letters", {}),
        ("letters", {"context": 3, "dimensions": 2, "hidden": 5}),
    ],
)
def test_a_lessons_module_comes_back_whole(slug, settings):
    lesson = quick(LESSONS[slug], **settings)
    X, T = lesson.train_points[:64], lesson.data.T[:64]
    again = geoapp.from_model(geoapp.to_torch(lesson), X, T)
    np.testing.assert_allclose(again.predict(X), lesson.network(lesson.encode(X)), atol=1e-5)
    assert again.architecture.n_weights == lesson.architecture.n_weights


@pytest.mark.parametrize("name", ["normalised", "keeps activations"])
def test_the_model_its_mode_its_gradients_and_the_random_numbers_stay_as_they_were(name):
    model, X, y = case(name)
    nudge(model, X)

    def jittered(batch):
        X, y = torch.utils.data.default_collate(batch)
        return X + random.random() + np.random.rand(), y

    loader = torch.utils.data.DataLoader([*zip(X, y, strict=True)], 7, True, collate_fn=jittered)

    def everything():
        tensors = [*model.state_dict().values(), *(w.grad for w in model.parameters())]
        modules = [(m.training, len(m._forward_hooks)) for m in model.modules()]
        numbers = [each.tolist() for each in (*tensors, torch.get_rng_state())]
        return (
            numbers,
            modules,
            getattr(model, "calls", 0),
            random.getstate(),
            np.random.get_state()[2],
        )

    before = everything()
    lesson = geoapp.from_model(model, loader)
    lesson.record(model)
    assert everything() == before
    assert len(lesson.data.X) == len(X)


def test_the_scores_are_those_that_a_student_computes():
    model, X, y = case("no biases", 5000)
    lesson = geoapp.from_model(
        model, X[:4000].numpy(), F.one_hot(y[:4000]), X[4000:], F.one_hot(y[4000:])
    )
    with torch.no_grad():
        outputs = model(X[4000:])
    assert lesson.scores["test_loss"] == pytest.approx(
        F.nll_loss(outputs, y[4000:]).item(), rel=1e-5
    )
    assert lesson.scores["test_accuracy"] == pytest.approx(
        (outputs.argmax(1) == y[4000:]).numpy().mean()
    )


@pytest.mark.parametrize(
    ("low", "loss"), [(0, F.mse_loss), (-1, F.mse_loss), (0, F.binary_cross_entropy_with_logits)]
)
@pytest.mark.parametrize("noise", [0, 1])
def test_a_single_raw_output_is_read_as_it_was_trained(low, loss, noise):
    torch.manual_seed(0)
    model, X = L(2, 1), torch.randn(200, 2)
    y = torch.where(X[:, :1] > noise * (torch.randn(200, 1) - 0.5), 1.0, low)
    optimizer, recorded = torch.optim.SGD(model.parameters(), 0.2), geoapp.from_model(model, X, y)
    for _ in range(30):
        optimizer.zero_grad()
        loss(model(X), y).backward()
        optimizer.step()
        recorded.record(model)
    threshold = (1 + low) / 2 if loss is F.mse_loss else 0
    right = ((model(X) > threshold) == (y == 1)).numpy().mean()
    for lesson in recorded, geoapp.from_model(model, X, y):
        assert lesson.scores["accuracy"] == pytest.approx(right)
    assert (recorded.epoch, len(recorded.curve)) == (30, 31)

    chosen = recorded.loss = "cross_entropy" if recorded.loss == "squared" else "squared"
    recorded.record(model)
    assert recorded.loss == chosen


REFUSED = {
    r"Softplus \(1\) needs softplus": lambda: S(L(4, 3), nn.Softplus()),
    r"LSTM \(a\)": lambda: Net(lambda n, x: n.a(x)[0], a=nn.LSTM(4, 3)),
    "lazy layer": lambda: nn.LazyLinear(3),
    "a learned factor": lambda: Net(lambda n, x: n.a(x) * n.t, a=L(4, 3), t=weights(1)),
    "a slice of a layer's units": lambda: Net(lambda n, x: n.a(x[:, :2]), a=L(2, 3)),
    "other numbers for each example": lambda: Net(
        lambda n, x: n.a(x + torch.tensor(np.random.rand(*x.shape)).float()), a=L(4, 3)
    ),
    "another view of a tensor": lambda: Net(
        lambda n, x: [h := n.a(x), h.view(-1, 1, 3).relu_()][0], a=L(4, 3)
    ),
    "padding mask": lambda: Net(
        lambda n, x: n.b(n.a(x[..., None]), src_key_padding_mask=x == 0).mean(1),
        a=L(1, 8), b=encoder(batch_first=True),
    ),
    "mask other than the causal one": lambda: Net(
        lambda n, x: n.b(n.a(x[..., None]), torch.eye(4).bool()).mean(1),
        a=L(1, 8), b=encoder(batch_first=True),
    ),
    r"\(b.layers.0.self_attn\) needs attention between the examples": lambda: Net(
        lambda n, x: n.b(n.a(x[..., None])).mean(1), a=L(1, 8), b=encoder()
    ),
    r"MultiheadAttention": lambda: Net(lambda n, x: n.a(x, x, x)[0], a=nn.MultiheadAttention(4, 1)),
    "needs cat": lambda: Net(lambda n, x: n.a(torch.cat([x, x], 1)), a=L(8, 3)),
    "two different branches": lambda: Net(lambda n, x: n.a(x) + n.b(x), a=L(4, 3), b=L(4, 3)),
    "training=self.training": lambda: Net(lambda n, x: n.a(F.dropout(x)), a=L(4, 3)),
    "softmax along another axis": lambda: S(L(4, 3), nn.Softmax(dim=0)),
    "an `if` that depends": lambda: Net(lambda n, x: n.a(x if (x > 0).all() else -x), a=L(4, 3)),
    "take numbers out": lambda: Net(lambda n, x: n.a(x / x.max().item()), a=L(4, 3)),
    "belongs in `__init__`": lambda: Net(lambda n, x: L(3, 3)(n.a(x)), a=L(4, 3)),
    "use nn.MultiheadAttention": lambda: Net(lambda n, x: (x @ x.T) @ n.a(x), a=L(4, 3)),
    "TrainsItself is a class": lambda: TrainsItself,
    "never loads a pickle": lambda: "model.pt",
    "one tensor": lambda: Net(lambda n, x: (n.a(x), x), a=L(4, 3)),
    r"fails on a batch of X with the shape \(13, 4\)": lambda: L(5, 3),
    "2 outputs": lambda: L(4, 2),
    "limit is 2,500,000": lambda: S(L(4, 1600), L(1600, 1600), L(1600, 3)),
    "Load the state_dict": lambda: L(4, 3).state_dict(),
    "does not give the model's outputs": lambda: Net(
        lambda n, x: n.a(x) if len(x) < 20 else n.b(x), a=L(4, 3), b=L(4, 3)
    ),
}  # fmt: skip


@pytest.mark.parametrize("message", REFUSED)
def test_what_cannot_be_shown_exactly_is_refused_by_name(message):
    _, X, y = case("one layer")
    with pytest.raises(geoapp.InputError, match=message):
        geoapp.from_model(REFUSED[message](), X, y)


def test_record_takes_a_copy_refuses_other_layers_and_keeps_the_last_finite_weights():
    model, X, y = case("a plane")
    lesson, twin = geoapp.from_model(model, X, y), copy.deepcopy(model)
    nudge(twin, X)
    lesson.record(twin)
    twin[1] = nn.ReLU()
    for _ in range(2):
        with pytest.raises(geoapp.InputError, match="other layers"):
            lesson.record(twin)
    model[0].weight.data[0, 0] = torch.nan
    lesson.record(model)
    twin[1] = nn.Tanh()
    assert (lesson.status, lesson.epoch) == ("diverged", 1)
    assert_gives(lesson, twin, X, 1e-5)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (lambda: S(L(4, 6), L(6, 3)), "“dense 6” in place of “dense 3”"),
        (lambda: S(L(4, 3), nn.Tanh()), "“tanh” in place of “nothing”"),
        (lambda: L(5, 3), "does not take the lesson's points"),
    ],
)
def test_record_says_how_a_model_differs(other, message):
    lesson = geoapp.from_model(*case("one layer"))
    with pytest.raises(geoapp.InputError, match=message):
        lesson.record(other())
    assert lesson.epoch == 0


def test_record_notices_a_constant_that_has_changed():
    _, X, y = case("one layer")
    model = Net(lambda n, x: n.a(x) / n.temperature, a=L(4, 3), temperature=constant(1))
    lesson = geoapp.from_model(model, X, y)
    model.temperature *= 2
    with pytest.raises(geoapp.InputError, match="other layers"):
        lesson.record(model)


def test_a_lambda_does_not_lead_to_the_models_own_running_averages():
    _, X, y = case("one layer")
    model = Net(lambda _, x: model.a(x), a=S(L(4, 3), nn.BatchNorm1d(3)))
    with pytest.raises(geoapp.InputError, match=r"call eval\(\) first"):
        geoapp.from_model(model, X, y)
    assert not (model.a[1].running_mean.any() or model.a[1].num_batches_tracked)
    assert_gives(geoapp.from_model(model.eval(), X, y), model, X, 1e-5)


def test_an_index_that_the_model_lacks_is_refused():
    model, X, y = case("letters")
    with pytest.raises(geoapp.InputError, match="index 7, and the model knows 0 to 6"):
        geoapp.from_model(model, X, y).predict([[0, 7, 1]])
    with pytest.raises(geoapp.InputError, match="index -1"):
        geoapp.from_model(model, X, y, X - 1, y)


def test_a_shuffling_loader_with_its_own_generator_keeps_its_next_order():
    model, X, y = case("one layer")
    points = torch.utils.data.TensorDataset(X, y)
    used, unused = (
        torch.utils.data.DataLoader(points, 40, True, generator=torch.Generator().manual_seed(1))
        for _ in range(2)
    )
    lesson = geoapp.from_model(model, used, X_test=torch.utils.data.Subset(points, range(9)))
    assert next(iter(used))[0].tolist() == next(iter(unused))[0].tolist()
    for name, n in ("loss", 40), ("test_loss", 9):
        loss = F.cross_entropy(model(X[:n]), y[:n]).item()
        assert lesson.scores[name] == pytest.approx(loss, rel=1e-5)


def test_points_that_cannot_be_shown_are_refused():
    model, X, y = case("letters")
    ragged = torch.utils.data.DataLoader([(X[0], 0), (X[1, :2], 1)])
    for message, arguments in {
        "points of one shape": (model, ragged),
        "X_test with y_test": (model, X, y, None, y),
        "only the last place's scores": (S(nn.Embedding(7, 7)), X, X),
    }.items():
        with pytest.raises(geoapp.InputError, match=message):
            geoapp.from_model(*arguments)


def test_record_notices_an_option_that_has_changed():
    _, X, y = case("one layer")
    model = Net(lambda n, x: n.a(x.relu() if n.bends else x), a=L(4, 3), bends=False)
    lesson = geoapp.from_model(model, X, y)
    model.bends = True
    with pytest.raises(geoapp.InputError, match="other layers"):
        lesson.record(model)


def test_the_running_variance_of_large_inputs_is_no_divergence(tmp_path):
    _, X, y = case("one layer")
    model, incomes = S(nn.BatchNorm1d(4), L(4, 3)), X * 30_000
    lesson = geoapp.from_model(model, incomes, y)
    nudge(model, incomes)
    lesson.record(model)
    lesson.save(tmp_path / "mine.json")
    reopened = geoapp.ModelLesson.holding(read_run((tmp_path / "mine.json").read_text()))
    for each in lesson, reopened, geoapp.from_model(model, incomes, y):
        assert_gives(each, model, incomes, 1e-5)


def test_an_autoencoder_is_judged_on_its_inputs_though_its_loader_has_labels():
    model, X, _ = case("an autoencoder")
    lesson = geoapp.from_model(model, torch.utils.data.TensorDataset(X, torch.arange(40) % 3))
    error = F.mse_loss(model(X), X, reduction="sum").item() / (2 * 40)
    assert (lesson.class_names(), lesson.scores["loss"]) == ((), pytest.approx(error))


def test_a_large_model_with_many_images_saves_a_sample_that_a_page_takes(tmp_path):
    torch.manual_seed(0)
    model = S(nn.Flatten(), L(784, 1024), nn.ReLU(), L(1024, 1024), nn.ReLU(), L(1024, 10))
    X = (torch.randint(256, (11_000, 28, 28)) / 255 - 0.13) / 0.3
    lesson = geoapp.from_model(model, X, torch.arange(len(X)) % 10)
    lesson.save(tmp_path / "mine.json")
    text = (tmp_path / "mine.json").read_text()
    reopened = geoapp.ModelLesson.holding(read_run(text))
    assert_gives(reopened, model, X[:5], 1e-5)
    assert "of the 11,000 training points" in reopened.notes()[0]
    assert reopened.data.X[0].tolist() == X[0].ravel().tolist()
    assert json.loads(text)["lesson"] == "model"

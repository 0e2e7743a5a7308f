"""The source text of the modules that PyTorch lacks. A model defines those that it uses."""

import re

TENSOR = "def tensor(values):\n    return torch.as_tensor(values, dtype=torch.float64)"

CLASSES = {
    "Apply": '''\
class Apply(nn.Module):
    """A function as a layer."""

    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, a):
        return self.function(a)''',
    "Rescale": '''\
class Rescale(nn.Module):
    """A fixed change of units."""

    def __init__(self, centre, spread):
        super().__init__()
        self.register_buffer("centre", tensor(centre))
        self.register_buffer("spread", tensor(spread))

    def forward(self, a):
        return (a - self.centre) / self.spread''',
    "Tied": '''\
class Tied(nn.Module):
    """An encoder and a decoder that share one matrix."""

    def __init__(self, n_in, n_code):
        super().__init__()
        self.W = nn.Parameter(torch.randn(n_code, n_in))
        self.b = nn.Parameter(torch.zeros(n_in))

    def forward(self, a):
        return a @ self.W.T @ self.W + self.b''',
    "Residual": '''\
class Residual(nn.Sequential):
    """Layers whose output is added to their input."""

    def forward(self, a):
        return a + super().forward(a)''',
    "Positions": '''\
class Positions(nn.Module):
    """A vector for each place, which is added to the token there."""

    def __init__(self, length, dimensions):
        super().__init__()
        self.weight = nn.Parameter(torch.randn(length, dimensions))

    def forward(self, a):
        return a + self.weight''',
    "OneHot": '''\
class OneHot(nn.Module):
    """Each index as a 1 among zeros."""

    def __init__(self, n):
        super().__init__()
        self.n = n
        self.register_buffer("like", torch.ones(()), persistent=False)  # It has the model's dtype.

    def forward(self, a):
        return F.one_hot(a.long(), self.n).to(self.like)''',
    "OneHotParts": '''\
class OneHotParts(nn.Module):
    """Each token as one-hot vectors, end to end: one for each part, and one for its place."""

    def __init__(self, parts, placed):
        super().__init__()
        self.parts, self.placed = parts, placed
        self.register_buffer("like", torch.ones(()), persistent=False)  # It has the model's dtype.

    def forward(self, a):
        x = list(map(F.one_hot, torch.unravel_index(a.long(), self.parts), self.parts))
        if self.placed:
            x.append(torch.eye(a.shape[1]).expand(len(a), -1, -1))
        return torch.cat(x, dim=2).to(self.like)''',
    "Attention": '''\
class Attention(nn.Module):
    """Heads of d dimensions each, side by side."""

    def __init__(self, inputs, d, heads, causal, scaled):
        super().__init__()
        self.Q, self.K, self.V = (nn.Linear(inputs, heads * d, bias=False) for _ in range(3))
        self.d, self.causal, self.scale = d, causal, d**-0.5 if scaled else 1.0

    def forward(self, x):
        q, k, v = (W(x).unflatten(2, (-1, self.d)).swapaxes(1, 2) for W in (self.Q, self.K, self.V))
        y = F.scaled_dot_product_attention(q, k, v, is_causal=self.causal, scale=self.scale)
        return y.swapaxes(1, 2).flatten(2)''',
    "Dropout": '''\
class Dropout(nn.Module):
    """The same as nn.Dropout, except that it drops the very units that geoapp dropped."""

    def __init__(self, rate, key):
        super().__init__()
        self.rate, self.key, self.step = rate, key, 0

    def forward(self, a):
        return a * (rand_like(a, self) >= self.rate) / (1 - self.rate) if self.training else a''',
    "Noise": '''\
class Noise(nn.Module):
    """In training, it replaces a share of its inputs by random numbers from 0 to 1."""

    def __init__(self, rate, key):
        super().__init__()
        self.rate, self.key, self.step = rate, key, 0

    def forward(self, a):
        if not self.training:
            return a
        draws = rand_like(a, self)
        return torch.where(draws < self.rate, draws / self.rate, a)''',
}


def classes_for(model: str) -> list[str]:
    """Return the definitions that a model's source text needs."""
    return [source for name, source in CLASSES.items() if re.search(rf"(?<![\w.]){name}\(", model)]

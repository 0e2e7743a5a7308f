"""What the pictures need to know of any network's layers: their names, and their units' forms."""

from functools import lru_cache

from geoapp.interop.layers import Times
from geoapp.model.editing.parts import Part, array_part
from geoapp.nn.activations import LINEAR
from geoapp.nn.layers.attention import Attention
from geoapp.nn.layers.bend import Bend
from geoapp.nn.layers.convolution import Convolution
from geoapp.nn.layers.dense import Dense
from geoapp.nn.layers.dropout import Dropout
from geoapp.nn.layers.embedding import Embedding
from geoapp.nn.layers.kind import unfolded
from geoapp.nn.layers.maps import Maps
from geoapp.nn.layers.normalisation import BatchNorm, LayerNorm
from geoapp.nn.layers.pooling import Pooling
from geoapp.nn.layers.tokens import EachToken, Positions
from geoapp.nn.network import Architecture

NAMES = {
    Dense: "dense",
    Convolution: "conv",
    BatchNorm: "batch norm",
    LayerNorm: "layer norm",
    Embedding: "embedding",
    Attention: "attention",
    Positions: "positions",
}
KEEP_MAPS = (Bend, Dropout, BatchNorm, LayerNorm, Times)


@lru_cache(maxsize=32)
def unit_maps(architecture: Architecture) -> tuple[Maps | None, ...]:
    """Return the maps that the inputs and each layer's units lie in, or None where they do not."""
    found, maps = list[Maps | None](), None
    for layer in unfolded(architecture.chain):
        if layer.shapes:
            found.append(layer.image if isinstance(layer, Convolution) else maps)
        if isinstance(layer, Convolution | Pooling):
            maps = layer.output
        elif not isinstance(layer, KEEP_MAPS):
            maps = None
    return (*found, maps)


def with_rows(architecture: Architecture) -> list[int]:
    """Return the numbers of the layers whose weights are rows: the dense ones and convolutions."""
    kinds = enumerate(architecture.weighted, start=1)
    return [k for k, kind in kinds if isinstance(kind, Dense | Convolution)]


def n_rows(architecture: Architecture, layer: int) -> int:
    """Return the number of a layer's units, or where units share their weights, of its channels."""
    return architecture.shapes[layer - 1][0]


def row_part(architecture: Architecture, layer: int, row: int) -> Part:
    """Return the part to select for a row: a dense layer's unit, or else one of its numbers."""
    if architecture.is_dense(layer - 1):
        return Part(layer, row)
    name, shape = next(iter(architecture.weighted[layer - 1].shapes.items()))
    return array_part(layer, name, (row, 0)[: len(shape)])


def kind_name(architecture: Architecture, layer: int) -> str:
    kind = architecture.weighted[layer - 1]
    kind = kind.layer if isinstance(kind, EachToken) else kind
    return next(name for each, name in NAMES.items() if isinstance(kind, each))


def bend_name(architecture: Architecture, layer: int) -> str:
    activation = architecture.activations[layer - 1]
    return "" if activation is LINEAR else activation.label

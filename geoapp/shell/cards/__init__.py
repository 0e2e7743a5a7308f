"""The cards that any lesson can use, one a module. Each has its template in `templates/cards`."""

from geoapp.shell.card import Card
from geoapp.shell.cards.arithmetic import ARITHMETIC
from geoapp.shell.cards.bar import BAR, REMARKS
from geoapp.shell.cards.code import CODE
from geoapp.shell.cards.compare import COMPARE
from geoapp.shell.cards.hidden_space import HIDDEN_SPACE
from geoapp.shell.cards.own_data import OWN_DATA
from geoapp.shell.cards.seeds import SEEDS
from geoapp.shell.cards.settings import SETTINGS
from geoapp.shell.cards.slopes import GRADIENTS, SURFACE
from geoapp.shell.cards.weights import EDITOR, MATRICES

__all__ = [
    "ARITHMETIC", "BAR", "CODE", "COMPARE", "EDITOR", "GRADIENTS", "HIDDEN_SPACE", "MATRICES",
    "OWN_DATA", "REMARKS", "SEEDS", "SETTINGS", "SURFACE", "TEXT",
]  # fmt: skip

TEXT = Card("text", template="cards/text", is_strip=True)

"""Splitting a boolean expression into tokens, and telling a product of letters from a word."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

FIRST_LETTERS = "ABCDEFGH"
KEYWORDS = ("and", "or", "not", "xor", "nand", "nor", "xnor", "true", "false")

# The first that matches wins, so a sign comes before any that it begins with.
SPELLINGS = {
    "_IFF": r"<->|<=>|[↔⇔⟷⟺]",
    "_IMPLIES": r"->|=>|[→⇒⟶⟹]",
    "_OR": r"\|\||[∨+]|or\b",
    "_NOR": r"nor\b",
    "_AND": r"&&|∧|and\b",
    "_NAND": r"nand\b",
    "_BIT_OR": r"\|",
    "_XOR": r"[\^⊕]|xor\b",
    "_XNOR": r"xnor\b",
    "_BIT_AND": r"&",
    "_EQUAL": r"===?",
    "_UNEQUAL": r"!==?",
    "_TIMES": r"[*·⋅∙•∗×]",
    "_NOT": r"[!¬~∼]|not\b",
    "_PRIME": r"['’‘′ʹʼ´`]",  # Word processors and keyboards have many.
    "_TWO_PRIMES": r"″",
    "_OPEN": r"\(",
    "_CLOSE": r"\)",
    "_THEN": r"\?",
    "_ELSE": r":",
    "_TRUE": r"(?:true|1)\b",
    "_FALSE": r"(?:false|0)\b",
    "WORD": r"[^\Wʹʼ]+",  # Unicode counts those two primes as letters.
    "UNKNOWN": r"\S",
}
TOKEN = re.compile("|".join(f"(?P<{kind}>{signs})" for kind, signs in SPELLINGS.items()), re.I)
ENDS_FACTOR = ("LETTER", "_CLOSE", "_PRIME", "_TWO_PRIMES")
BEGINS_FACTOR = ("LETTER", "_OPEN", "_NOT")


class Token(NamedTuple):
    kind: str
    text: str
    place: int

    @property
    def end(self) -> int:
        return self.place + len(self.text)


def read_tokens(expression: str) -> list[Token]:
    """Split an expression into tokens, adding the signs that products omit: AB gives A * B."""
    written = _without_v_for_or(list(_written(expression)))
    tokens = written[:1]
    for left, right in pairwise(written):
        if _are_factors(left, right):
            tokens.append(Token("_TIMES", "", right.place))
        tokens.append(right)
    return tokens


def meant_keyword(word: str) -> str | None:
    """Return the keyword that a word is a slip for (jumbled, or a letter off), or None."""
    word = word.lower()
    jumbled = [key for key in KEYWORDS if sorted(key) == sorted(word)]
    return next(iter(jumbled or [key for key in KEYWORDS if _one_apart(word, key)]), None)


def _written(expression: str) -> Iterator[Token]:
    for match in TOKEN.finditer(expression):
        if match.lastgroup == "WORD" and _is_product(match[0]):
            yield from (Token("LETTER", c, k) for k, c in enumerate(match[0], match.start()))
        else:
            yield Token(str(match.lastgroup), match[0], match.start())


def _is_product(word: str) -> bool:
    """Return whether a word is a product of variables, as AB, CAB and xyz are.

    ADN, ture, porq, rain and Cin are not. A doubtful word is refused, since a wrong guess would
    train on another function in silence.
    """
    if not (word.isascii() and word.isalpha()):
        return False
    if len(word) == 1 or set(word.upper()) <= set(FIRST_LETTERS):
        return True
    letters = word.lower()
    if meant_keyword(word) or any(key in letters for key in KEYWORDS):
        return False
    in_order = all(first < second for first, second in pairwise(letters))
    are_neighbours = ord(max(letters)) - ord(min(letters)) < len(FIRST_LETTERS)
    return len(word) == 2 or ((word.islower() or word.isupper()) and (in_order or are_neighbours))


def _one_apart(word: str, keyword: str) -> bool:
    if len(word) == len(keyword):  # Not for two letters, where pr and qr would be slips for or.
        return len(word) > 2 and sum(a != b for a, b in zip(word, keyword, strict=True)) == 1
    short, long = sorted((word, keyword), key=len)
    return len(short) > 1 and any(long[:k] + long[k + 1 :] == short for k in range(len(long)))


def _are_factors(left: Token, right: Token) -> bool:
    """Return whether two tokens are multiplied. Apart from brackets, factors must touch."""
    touch = left.end == right.place or (left.kind, right.kind) == ("_CLOSE", "_OPEN")
    is_word = right.text.lower() == "not"
    return touch and left.kind in ENDS_FACTOR and right.kind in BEGINS_FACTOR and not is_word


def _without_v_for_or(tokens: list[Token]) -> list[Token]:
    """Mark a v between two terms as a mistake for ∨, unless u or w shows it to be a variable."""
    if not any(token.text.lower() in ("u", "w") for token in tokens):
        for k, (left, token, right) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False)):
            if token.text in "vV" and left.kind in ENDS_FACTOR and right.kind in BEGINS_FACTOR:
                tokens[k + 1] = token._replace(kind="WORD")
    return tokens

"""Boolean expressions in JavaScript's syntax, read into truth tables."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate

import numpy as np
from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from geoapp.arrays import Array
from geoapp.data.points import Data
from geoapp.errors import InputError, quote

VARIABLES = "ABCDEFGH"  # 256 rows; each further input would double the table.
MAX_LENGTH = 2000
MAX_DEPTH = 100

PRESETS = {
    "AND": "A && B",
    "OR": "A || B",
    "XOR": "A ^ B",
    "NAND": "!(A && B)",
    "Three-way AND": "A && B && C",
    "Majority": "A && B || A && C || B && C",
    "Parity": "A ^ B ^ C",
    "Multiplexer": "A ? B : C",
}

# One rule for each level of precedence, loosest first.
GRAMMAR = r"""
?start:    lazy_or  | lazy_or "?" start ":" start -> choose
?lazy_or:  lazy_and | lazy_or _OR lazy_and        -> either
?lazy_and: bit_or   | lazy_and _AND bit_or        -> both
?bit_or:   xor      | bit_or "|" xor              -> either
?xor:      bit_and  | xor _XOR bit_and            -> differ
?bit_and:  equality | bit_and "&" equality        -> both
?equality: unary    | equality _EQUAL unary       -> agree
                    | equality _UNEQUAL unary     -> differ
?unary:    "(" start ")"
         | _NOT unary -> negate
         | VARIABLE   -> variable
         | CONSTANT   -> constant

_OR.2:      /\|\||∨|or\b/i
_AND.2:     /&&|∧|and\b/i
_XOR:       /\^|⊕|xor\b/i
_EQUAL:     /===?/
_UNEQUAL.2: /!==?/
_NOT:       /!|¬|not\b/i
VARIABLE:   /[A-H]\b/i
CONSTANT:   /(true|false|0|1)\b/i
%ignore /\s+/
"""


def all_rows(n: int) -> Array:
    """The 2ⁿ rows of n inputs in counting order, the first input most significant."""
    return (np.arange(2**n)[:, None] >> np.arange(n)[::-1]) & 1


_COLUMNS = dict(zip(VARIABLES, all_rows(len(VARIABLES)).T.astype(bool), strict=True))


@v_args(inline=True)
class _Evaluate(Transformer[Token, Array]):
    """Gives each part of an expression its value on every row of A to H, as it is parsed."""

    either = staticmethod(np.logical_or)
    both = staticmethod(np.logical_and)
    differ = staticmethod(np.not_equal)
    agree = staticmethod(np.equal)
    negate = staticmethod(np.logical_not)

    def choose(self, condition: Array, if_true: Array, if_false: Array) -> Array:
        return np.where(condition, if_true, if_false)

    def variable(self, name: Token) -> Array:
        return _COLUMNS[name.upper()]

    def constant(self, word: Token) -> Array:
        return np.full(2 ** len(VARIABLES), word.lower() in ("true", "1"))


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", lexer="basic", transformer=_Evaluate())


@dataclass(frozen=True)
class TruthTable:
    variables: str  # Those that occur, in alphabetical order.
    outputs: str  # "0110": one digit a row.

    def data(self) -> Data:
        targets = np.array([[float(digit)] for digit in self.outputs])
        return Data(all_rows(len(self.variables)).astype(float), targets)


@lru_cache(maxsize=256)
def truth_table(expression: str) -> TruthTable:
    """Raises InputError, pointing at the place, if the expression cannot be read."""
    _refuse_if_huge(expression)
    try:
        values = np.asarray(_parser().parse(expression))
    except (UnexpectedCharacters, UnexpectedToken) as error:
        raise InputError(_explain(expression, error)) from None
    used = {token.upper() for token in _parser().lex(expression) if token.type == "VARIABLE"}
    if not used:
        raise InputError("The expression needs at least one variable, A to H.")
    rows = tuple(slice(None) if name in used else 0 for name in VARIABLES)
    outputs = values.reshape((2,) * len(VARIABLES))[rows].ravel()
    return TruthTable("".join(sorted(used)), "".join(map(str, outputs.astype(int))))


def _refuse_if_huge(expression: str) -> None:
    if len(expression) > MAX_LENGTH:
        raise InputError(f"The expression is too long: the limit is {MAX_LENGTH:,} characters.")
    depths = accumulate((c == "(") - (c == ")") for c in expression)
    if max(depths, default=0) > MAX_DEPTH:
        raise InputError(f"The expression is too deep: the limit is {MAX_DEPTH} parentheses.")


def _explain(expression: str, error: UnexpectedCharacters | UnexpectedToken) -> str:
    """What was expected and what was found, over the text with a caret under the place."""
    if isinstance(error, UnexpectedCharacters):
        place = error.pos_in_stream or 0
        found = quote(re.findall(r"\w+|.", expression[place:])[0])
    elif error.token.type == "$END":
        place, found = len(expression), "the end"
    else:
        place, found = error.token.start_pos or 0, quote(error.token)

    parser = _parser().parse_interactive(expression[:place])
    parser.exhaust_lexer()
    accepted = parser.accepts()
    if "VARIABLE" in accepted:
        expected = "a variable (A to H), a constant, “!” or “(”"
    else:
        closer = "“)”" if "RPAR" in accepted else "“:”" if "COLON" in accepted else "the end"
        expected = f"an operator (such as &&, ||, ^ or ==) or {closer}"

    start = max(0, place - 30)
    excerpt = "".join(c if c.isprintable() else " " for c in expression[start : place + 20])
    return (
        f"At character {place + 1}, expected {expected}, but found {found}.\n"
        f"{excerpt}\n{' ' * (place - start)}^"
    )

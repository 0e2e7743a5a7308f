"""Truth tables from boolean expressions, as programmers, logicians and engineers write them."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate

import lark
import numpy as np
from lark.parsers.lalr_interactive_parser import InteractiveParser

from geoapp.arrays import Array
from geoapp.data.points import Data
from geoapp.data.tokens import FIRST_LETTERS, SPELLINGS, Token, meant_keyword, read_tokens
from geoapp.errors import InputError, quote

MAX_VARIABLES = 8  # 256 rows; each further input would double the table.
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

# One rule for each level of precedence, loosest first. A row of `or` has room for one `nor`, and
# a row of `and` for one `nand`, since those two are not associative.
GRAMMAR = f"""
?start:    iff      | iff _THEN start _ELSE start -> choose
?iff:      implies  | iff _IFF implies            -> agree
?implies:  lazy_or  | lazy_or _IMPLIES implies    -> imply
?lazy_or:  ors      | with_nor
?with_nor:            ors _NOR lazy_and           -> neither
                    | with_nor _OR lazy_and       -> either
?ors:      lazy_and | ors _OR lazy_and            -> either
?lazy_and: ands     | with_nand
?with_nand:           ands _NAND bit_or           -> not_both
                    | with_nand _AND bit_or       -> both
?ands:     bit_or   | ands _AND bit_or            -> both
?bit_or:   xor      | bit_or _BIT_OR xor          -> either
?xor:      bit_and  | xor _XOR bit_and            -> differ
                    | xor _XNOR bit_and           -> agree
?bit_and:  equality | bit_and _BIT_AND equality   -> both
?equality: product  | equality _EQUAL product     -> agree
                    | equality _UNEQUAL product   -> differ
?product:  unary    | product _TIMES unary        -> both
?unary:    atom     | _NOT unary                  -> negate
?atom:     _OPEN start _CLOSE
         | atom _TWO_PRIMES
         | atom _PRIME -> negate
         | LETTER      -> variable
         | _TRUE       -> true
         | _FALSE      -> false

%declare LETTER {" ".join(SPELLINGS)}
"""


def all_rows(n: int) -> Array:
    """Return the 2ⁿ rows of n inputs in counting order, the first input most significant."""
    return (np.arange(2**n)[:, None] >> np.arange(n)[::-1]) & 1


_COLUMNS = all_rows(MAX_VARIABLES).T.astype(bool)


@lark.v_args(inline=True)
class _Evaluate(lark.Transformer[lark.Token, Array]):
    """An evaluator that gives each parsed part its value on every row of eight inputs."""

    either = staticmethod(np.logical_or)
    both = staticmethod(np.logical_and)
    differ = staticmethod(np.not_equal)
    agree = staticmethod(np.equal)
    negate = staticmethod(np.logical_not)
    imply = staticmethod(np.less_equal)  # It fails only where true leads to false.
    choose = staticmethod(np.where)

    def neither(self, left: Array, right: Array) -> Array:
        return ~(left | right)

    def not_both(self, left: Array, right: Array) -> Array:
        return ~(left & right)

    def variable(self, column: lark.Token) -> Array:
        return _COLUMNS[column.value]

    def true(self) -> Array:
        return np.full(2**MAX_VARIABLES, True)

    def false(self) -> Array:
        return np.full(2**MAX_VARIABLES, False)


@cache
def _grammar() -> lark.Lark:
    return lark.Lark(GRAMMAR, parser="lalr", lexer="basic", transformer=_Evaluate())


@dataclass(frozen=True)
class TruthTable:
    variables: str  # Those that occur, in alphabetical order.
    outputs: str  # "0110": one digit a row.

    def data(self) -> Data:
        targets = np.array([[float(digit)] for digit in self.outputs])
        return Data(all_rows(len(self.variables)).astype(float), targets)


@lru_cache(maxsize=256)
def truth_table(expression: str) -> TruthTable:
    """Return an expression's truth table, or raise an InputError that points at the mistake."""
    _refuse_if_huge(expression)
    tokens = read_tokens(expression)
    variables = _variables(tokens)
    try:
        values = np.asarray(_parse(tokens, variables).feed_eof())
    except lark.UnexpectedToken as error:
        place = len(expression) if error.token.type == "$END" else error.token.start_pos or 0
        raise InputError(_explain(expression, tokens, place)) from None
    if not variables:
        raise InputError("The expression needs at least one variable, such as A or p.")
    outputs = values[:: 2 ** (MAX_VARIABLES - len(variables))]  # Where the spare inputs are 0.
    return TruthTable(variables, "".join(map(str, outputs.astype(int))))


def _variables(tokens: list[Token]) -> str:
    """Return the variables in order, as first written, or in capitals if none comes after H."""
    letters = {t.text.upper(): t.text for t in reversed(tokens) if t.kind == "LETTER"}
    names = "".join(letters[capital] for capital in sorted(letters))
    if len(names) > MAX_VARIABLES:
        raise InputError(
            f"The expression has {len(names)} variables ({', '.join(names)}): "
            f"the limit is {MAX_VARIABLES}. Each letter is a variable."
        )
    return names.upper() if letters.keys() <= set(FIRST_LETTERS) else names


def _parse(tokens: list[Token], variables: str) -> InteractiveParser:
    """Return a parser that has read these tokens, and waits for more."""
    parser = _grammar().parse_interactive("")
    for kind, text, place in tokens:
        value = variables.upper().index(text.upper()) if kind == "LETTER" else text
        parser.feed_token(lark.Token(kind, value, place))
    return parser


def _refuse_if_huge(expression: str) -> None:
    if len(expression) > MAX_LENGTH:
        raise InputError(f"The expression is too long: the limit is {MAX_LENGTH:,} characters.")
    depths = accumulate((c == "(") - (c == ")") for c in expression)
    if max(depths, default=0) > MAX_DEPTH:
        raise InputError(f"The expression is too deep: the limit is {MAX_DEPTH} parentheses.")


def _explain(expression: str, tokens: list[Token], place: int) -> str:
    """Return a message on what was expected and found, with a caret under the mistake."""
    before = [token for token in tokens if token.place < place]
    accepted = _parse(before, _variables(before)).accepts()
    if "LETTER" in accepted:
        expected = "a variable (one letter), a constant, “!” or “(”"
    else:
        closer = "“)”" if "_CLOSE" in accepted else "“:”" if "_ELSE" in accepted else "the end"
        expected = f"an operator (such as &&, ||, ^ or ==) or {closer}"

    found, advice = "the end", ""
    if token := next((token for token in tokens if token.place == place), None):
        word = re.findall(r"\w+", expression[place:])[0] if token.kind == "LETTER" else token.text
        found, advice = quote(word), _advice(token.kind, word, "LETTER" in accepted)

    start = max(0, place - 30)
    excerpt = "".join(c if c.isprintable() else " " for c in expression[start : place + 20])
    return (
        f"At character {place + 1}, expected {expected}, but found {found}.{advice}\n"
        f"{excerpt}\n{' ' * (place - start)}^"
    )


def _advice(kind: str, word: str, wants_term: bool) -> str:
    if kind in ("_NAND", "_NOR") and not wants_term:
        return f" A chain of {word} needs parentheses, as in (A {word} B) {word} C."
    if kind == "WORD" and word in "vV":
        return " For or, write ∨, + or ||."
    if kind in ("WORD", "LETTER") and (keyword := meant_keyword(word)):
        return f" Did you mean “{keyword}”?"
    if kind == "WORD" and wants_term and re.fullmatch("[A-Za-z]{2,8}", word):
        return f" If it is a product, write {'*'.join(word)}."
    if kind == "LETTER":
        return " A product has no spaces, as in AB, or a sign, as in A * B."
    return ""

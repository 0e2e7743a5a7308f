"""Pairing the steps, questions or choices of an older version of an exercise with today's.

Nothing here sees which answer is right, so a forged record can do no more than a reply could.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

Item = TypeVar("Item")

ALIKE = 0.5  # The share of their words that a text and its rewording have in common, at least.
MOST_COMPARED = 200  # Of the items that have no equal. A file with more is not worth the time.


def pair(
    old: Iterable[Item], new: Iterable[Item], likeness: Callable[[Item, Item], float]
) -> dict[Item, Item]:
    """Pair each old item with the new one that is most like it, if no other is just as like it.

    A likeness of 0 means that the two are different things.
    """
    old, new = list(old)[:MOST_COMPARED], list(new)[:MOST_COMPARED]
    scores = {(a, b): score for a in old for b in new if (score := likeness(a, b))}
    pairs: dict[Item, Item] = {}
    while scores:
        best = max(scores.values())
        tied = [both for both, score in scores.items() if score == best]
        olds, news = (Counter(side) for side in zip(*tied, strict=True))
        pairs |= {a: b for a, b in tied if olds[a] == news[b] == 1}
        scores = {(a, b): s for (a, b), s in scores.items() if a not in olds and b not in news}
    return pairs


@lru_cache(maxsize=2 * MOST_COMPARED)
def words_of(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"-?\d+(?:\.\d+)?|[^\W_]+", text.casefold().replace("−", "-")))


def shared_words(one: str, other: str) -> float:
    """Return the share of their words that two texts have in common (the Dice coefficient)."""
    a, b = words_of(one), words_of(other)
    return 2 * len(a & b) / max(len(a) + len(b), 1)


def has_other_numbers(one: str, other: str) -> bool:
    """Return whether a number was replaced, which makes a new question and not a rewording."""
    a, b = ({w for w in words_of(text) if any(map(str.isdigit, w))} for text in (one, other))
    return bool(a - b and b - a)


def choice_now(choice: str, old: Sequence[str], new: Sequence[str]) -> str:
    """Return today's wording of a choice, or the choice as it was if it is no longer offered."""
    gone, come = [each for each in old if each not in new], [c for c in new if c not in old]
    if choice not in gone:
        return choice

    def own_words(text: str, among: Sequence[str]) -> frozenset[str]:
        return words_of(text).difference(*(words_of(each) for each in among if each != text))

    def likeness(a: str, b: str) -> float:
        return 0 if has_other_numbers(a, b) else len(own_words(a, gone) & own_words(b, come))

    pairs = pair(gone, come, likeness)
    left, free = [a for a in gone if a not in pairs], [b for b in come if b not in pairs.values()]
    if len(left) == len(free) == 1 and not has_other_numbers(left[0], free[0]):
        pairs[left[0]] = free[0]
    return pairs.get(choice, choice)

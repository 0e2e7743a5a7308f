"""Finding each student's row in a gradebook. Whatever is in doubt is left to a person."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from geoapp.grading.gradebook.columns import Gradebook, Person
from geoapp.grading.gradebook.names import agree, bare_words, spellings, words
from geoapp.grading.submissions.platforms import BRIGHTSPACE, MOODLE
from geoapp.grading.submissions.students import Student

NEAR = 0.7  # How alike two names must be, from 0 to 1, for one to be suggested for the other.
MOST_SUGGESTED = 50  # Each suggestion compares a name with all that are absent.


class Matches(NamedTuple):
    pairs: list[tuple[Person, Student]]
    absent: list[str]  # Those in the gradebook who handed in nothing.
    unmatched: list[str]  # Those who handed in and have no row, each with the reason.


def match(book: Gradebook, students: Sequence[Student]) -> Matches:
    """Match by the platform's id where there is one, and otherwise by a name that is unique."""
    index = _Index(book)
    found = [(student, index.candidates(student)) for student in students]
    claims: dict[int, int] = defaultdict(int)
    for person in (person for _, people in found for person in people):
        claims[person.row] += 1
    absent = [person for person in book.people if person.row not in claims]
    pairs, unmatched = [], list[str]()
    for student, people in found:
        if people and (index.has_id(student) or len(people) == claims[people[0].row] == 1):
            pairs += [(person, student) for person in people]
            continue
        if len(people) > 1:
            reason = f"{len(people)} in the roster have this name"
        elif people:
            reason = f"another hand-in is also taken for {shown_name(people[0])}"
        elif index.is_group(student):
            reason = "it is a group's"
        else:
            is_few = len(unmatched) < MOST_SUGGESTED
            reason = "not in the roster" + (_suggestion(student, absent) if is_few else "")
        unmatched.append(f"{shown_name(student)}: {reason}")
    return Matches(pairs, [shown_name(person) for person in absent], unmatched)


def shown_name(who: Student | Person) -> str:
    """Return a student's name with their id, since two students may have one name."""
    known_by = who.name or who.id
    return known_by if who.id in ("", known_by) else f"{known_by} ({who.id})"


def _suggestion(student: Student, absent: Sequence[Person]) -> str:
    known = {spelling: person for person in absent for spelling in spellings(person.name)}
    near = get_close_matches("".join(bare_words(student.name)), known, n=1, cutoff=NEAR)
    return f". Is it {shown_name(known[near[0]])}?" if near else ""


class _Index:
    """A gradebook's people, under each id and form of name by which they may be looked for."""

    def __init__(self, book: Gradebook) -> None:
        self._book = book
        self._groups = {bare_words(name) for name in book.groups}
        self._people: dict[Hashable, list[Person]] = defaultdict(list)
        for person in book.people:
            keys: list[Hashable] = [("id", person.id.casefold())]
            keys += [*_exact(person.name), *_loose(person.name)]
            keys += [("word", word) for word in set(bare_words(person.name))]
            for key in keys:
                self._people[key].append(person)

    def has_id(self, student: Student) -> bool:
        return student.platform == self._book.platform and student.platform not in ("", BRIGHTSPACE)

    def is_group(self, student: Student) -> bool:
        return student.platform == MOODLE and bare_words(student.name) in self._groups

    def candidates(self, student: Student) -> list[Person]:
        if self.is_group(student):
            return []
        if self.has_id(student):
            people = self._under([("id", student.id.casefold())])
            return [person for person in people if _could_be(student, person)]
        return (
            self._under(_loose(student.squashed_name))
            or self._under(_exact(student.name))
            or self._under(_loose(student.name))
            or self._but_for_middle_names(student.name)
        )

    def _under(self, keys: Iterable[Hashable]) -> list[Person]:
        return sorted({person for key in keys for person in self._people.get(key, ())})

    def _but_for_middle_names(self, name: str) -> list[Person]:
        """Find the people whose names include this one or lie within it, by two words or more."""
        own = set(bare_words(name))
        return [
            person
            for person in self._under(("word", word) for word in own)
            if len(own & (theirs := set(bare_words(person.name)))) > 1
            and (own <= theirs or theirs <= own)
        ]


def _exact(name: str) -> list[Hashable]:
    return [("exact", *sorted(words(name)))] if name else []


def _loose(name: str) -> list[Hashable]:
    """Make keys that are equal for names that differ in accents, hyphens, spaces and order."""
    in_any_order = [("bare", *sorted(bare_words(name)))] if name else []
    return [*in_any_order, *(("squashed", each) for each in spellings(name))]


def _could_be(student: Student, person: Person) -> bool:
    """Return whether a row with the student's id can be theirs.

    Moodle numbers groups as it does participants, so there the name must fit too.
    """
    names = (person.name, person.alias)
    return student.platform != MOODLE or any(agree(student.name, name) for name in names if name)

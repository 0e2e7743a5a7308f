"""Lists of words, and the examples that are made of them."""

from unicodedata import normalize

import numpy as np
import pytest

from geoapp.data.own import NamedFile
from geoapp.data.words import END, Words, census_names
from geoapp.errors import InputError
from geoapp.slices import finish


def test_the_census_has_its_published_numbers_of_names_and_pairs():
    names = census_names()
    assert (len(set(names.words)), len(names.examples(1, 1.0).X)) == (5163, 36122)
    assert names.alphabet == END + "abcdefghijklmnopqrstuvwxyz"


def test_each_letter_is_an_example_with_the_letters_before_it_in_its_own_word():
    words = Words(("abc", "b", "ca"))
    data = words.examples(2, 0.67)

    def spelt(part):
        return [words.decode([*x, t.argmax()]) for x, t in zip(part.X, part.T, strict=True)]

    assert spelt(data) == ["••a", "•ab", "abc", "bc•", "••b", "•b•"]
    assert spelt(data.test) == ["••c", "•ca", "ca•"]
    assert [words.decode(row) for row in words.padded(3)] == ["abc", "b••", "ca•"]


def test_the_split_ignores_the_files_order_and_no_word_is_on_both_sides():
    random = np.random.default_rng(0)
    listed = ["".join(random.choice(list("abc"), 3)) for _ in range(200)]
    words = Words.shuffled(listed)
    assert words.words == Words.shuffled(listed[::-1]).words
    for fraction in (0.3, 0.5, 0.8):
        data = words.examples(1, fraction)
        assert data.seen.isdisjoint(words.words[data.n_words :])
        assert abs(data.n_words / 200 - fraction) < 0.1


def read(content):
    return finish(Words.reading([NamedFile("list.txt", content)]))


LIST = ["zoë", "josé", "françois", "mary ann", "o'neil", "anne-sophie", "björn", "agnès"]
TEXT = "\n".join(LIST)


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.title().encode("utf-8-sig"),
        TEXT.upper().replace("\n", "\r\n").encode("utf-16"),
        TEXT.replace("'", "’").replace("\n", "\r").encode("cp1252"),
        normalize("NFD", TEXT).encode(),
        ("\n\n" + TEXT.replace(" ", "\xa0").replace("\n", " \u200b\t\n \n") + "\n").encode(),
        "".join(f'"{word}"\n' for word in LIST).encode(),
        "".join(f"{k},{word},F,{k}0\n" for k, word in enumerate(LIST)).encode(),
        "".join(f"{word.upper():15} 3.318  {k}\n" for k, word in enumerate(LIST)).encode(),
        "".join(f"AK,{'FM'[k % 2]},1910,{word},{k}\n" for k, word in enumerate(LIST)).encode(),
        ("Name;Count\n" + "".join(f"{word};{k}\n" for k, word in enumerate(LIST))).encode(),
        "".join(f"{k + 5}. {word}\n" for k, word in enumerate(LIST)).encode(),
        "".join(f"{k + 5:7} {word}\n" for k, word in enumerate(LIST)).encode(),
        "".join(f"- {word}\n" for word in LIST).encode(),
    ],
)
def test_a_list_as_people_save_it_gives_the_same_words(content):
    assert sorted(read(content).words) == sorted(LIST)


@pytest.mark.parametrize(
    ("text", "encoding", "expected"),
    [
        ("Анна\nСергей\nОльга\nДмитрий", "cp1251", ["анна", "сергей", "ольга", "дмитрий"]),
        ("ΝΊΚΟΣ\nΕλένη", "utf-8", ["νίκος", "ελένη"]),
        ("İpek\nÇağla", "utf-8", ["ipek", "çağla"]),
        ("प्रिया\nمحمد\nさくら", "utf-16", ["प्रिया", "محمد", "さくら"]),
    ],
)
def test_any_script_is_read(text, encoding, expected):
    assert sorted(read(text.encode(encoding)).words) == sorted(expected)


def test_a_guess_at_the_encoding_is_told():
    assert "UTF-8" in read("Νίκος\nΕλένη".encode("cp1253")).notes[0]
    assert not read("Νίκος\nΕλένη".encode()).notes + read(b"anna\nben").notes


def test_korean_is_taken_apart_into_few_letters_and_can_still_be_typed():
    listed = [chr(0xAC00 + 37 * k) + "민" for k in range(300)]
    words = read("\n".join(listed).encode())
    assert len(words.alphabet) < 70
    assert sorted(normalize("NFC", word) for word in words.words) == listed
    assert normalize("NFC", words.decode(words.encode("민"))) == "민"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "at least two words"),
        (b"anna maria ben", "at least two words"),
        (b"PK\x03\x04anna\nben", "workbook"),
        (b"{\\rtf1 anna\nben}", "rich text"),
        (b"anna\nben\n\x00\x01\x02", "not text"),
        (
            b"It was the best of times, and it was the worst of times, as they say.\n" * 3,
            "sentences",
        ),
        ("\n".join(chr(0x4E00 + k) for k in range(200)).encode(), "200 different letters"),
    ],
)
def test_what_is_no_list_of_words_is_refused_by_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_page_takes_a_sample_of_a_long_list_and_says_so():
    words = Words(tuple(f"{k:09}" for k in range(40_000))).for_page()
    assert 29_000 < len(words) <= 30_000
    assert "of the 40,000 words" in words.notes[0]


@pytest.mark.parametrize("content", [b"a\n\nb", "a•b\nc".encode(), b"a" * 61, b"a\tb", b"\xff"])
def test_saved_words_that_the_reader_cannot_have_made_are_refused(content):
    with pytest.raises(ValueError):
        Words.from_bytes(content, ())

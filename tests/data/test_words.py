"""Lists of words, and the examples that are made of them."""

import numpy as np

from geoapp.data.words import END, Words, census_names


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

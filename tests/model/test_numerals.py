import pytest
from hypothesis import given
from hypothesis import strategies as st

from geoapp import CurveLesson, InputError, LabLesson, MixedLesson
from geoapp.analysis.sweep import Sweep
from geoapp.data.numerals import number_in
from geoapp.model.storage.links import read_link

QUARTERS = (
    "0,25", "0,250", "1/4", " .25 ", "+2.5e-1", "0,5 / 2", "−1/−4", "25E−2", "25%", "25 %",
    "2.5*10^-1", "2,5 × 10⁻¹", "25x10^(-2)", "25*10**-2", "25/10^2", "０．２５", "２５％", "1⁄4",
)  # fmt: skip
NO_NUMBERS = (
    "", "-", "1/0", "nan", "inf", "1e999", "1 1/2", "1½", "2²", "1_0", "1+1", "sqrt(2)", "2pi",
    "0x10", "1 000", "1,2,3", "1.2.3", "1/2/3", "--3", "3-", "1/2*10^3", "1/2%", "10^(2", "210^2",
    "9" * 5000,
)  # fmt: skip


@pytest.mark.parametrize("text", QUARTERS)
def test_ways_to_write_a_quarter(text):
    assert number_in(text) == 0.25


@pytest.mark.parametrize("sign", "-\u2212\u2010\u2011\u2012\u2013\u2014\ufe63\uff0d")
def test_any_minus_sign_will_do(sign):
    assert number_in(f"{sign}3") == -3


@pytest.mark.parametrize(
    ("text", "number"),
    {
        "3*10^-1": 0.3,
        "-10²": -100,
        "1,000,000": 1e6,
        "1,000.5": 1000.5,
        "1234,567": 1234.567,
    }.items(),
)
def test_other_numbers_are_read_exactly(text, number):
    assert number_in(text) == number


@pytest.mark.parametrize("text", NO_NUMBERS, ids=lambda text: text[:10])
def test_what_is_no_number(text):
    assert number_in(text) is None


@pytest.mark.parametrize("text", ["7,850", "−7,850", "1/7,850", "7,850e3", "７，８５０"])
def test_a_comma_before_three_digits_is_asked_about(text):
    with pytest.raises(InputError, match=r"mean 7850 or 7\.85\?"):
        number_in(text)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_whatever_python_prints_is_read_back(number):
    assert number_in(repr(number)) == number


def test_settings_links_and_weights_share_the_reader():
    lesson = LabLesson(learning_rate="1/8", train_fraction="70%", hidden="４，２", speed="2,5")
    assert (lesson.learning_rate, lesson.train_fraction) == (0.125, 0.7)
    assert (lesson.hidden, lesson.speed) == ((4, 2), 2.5)
    link = read_link("?learning_rate=3*10^-2&seed=1,000&speed=2,500", MixedLesson)
    assert link.run.settings["learning_rate"] == 0.03
    assert sorted(problem.partition("?")[0] for problem in link.problems) == [
        "seed: Does “1,000” mean 1000 or 1",
        "speed: Does “2,500” mean 2500 or 2.5",
    ]
    with pytest.raises(InputError, match=r"not “sqrt\(2\)”\. Write one as"):
        lesson.edit("1:0:0", "sqrt(2)")


def test_a_sweep_does_not_take_a_list_with_commas_for_one_decimal():
    assert Sweep(CurveLesson(), "noise", "0,1; 1/2").values == [0.1, 0.5]
    with pytest.raises(InputError, match="semicolons"):
        Sweep(CurveLesson(), "noise", "0,1")

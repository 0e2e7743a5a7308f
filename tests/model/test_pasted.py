"""Links as mail, chat and Markdown hand them on."""

import base64
import re
from urllib.parse import quote

import pytest

from geoapp import LabLesson, LogicLesson
from geoapp.model.storage.links import write_link, write_query
from geoapp.model.storage.pasted_links import clean
from tests.cli.test_commands import geoapp  # noqa: F401 (a fixture)
from tests.support.lessons import LESSONS, state, trained
from tests.support.visitors import Visitor

PLAYGROUND = (
    "https://playground.tensorflow.org/#activation=relu&regularization=L2&noise=5"
    "&networkShape=3,2&regDataset=reg-plane&noise_hide=true&discretize=false"
)
RUN = trained(LogicLesson(expression="(p + q)'"), 5)
OWN = "https://example.edu/geometry/logic" + write_link(RUN.run)


def safe_links(link):
    return f"https://eur01.safelinks.protection.outlook.com/?url={quote(link, '')}&data=05%7C02"


def proofpoint_2(link):
    coded = quote(link, "/").replace("-", "%2D").replace("_", "%5F").replace("%", "-")
    return f"https://urldefense.proofpoint.com/v2/url?u={coded.replace('/', '_')}&d=DwMF&e="


def proofpoint_3(link):
    def stars(run):
        return "*" if len(run[0]) == 1 else "**" + "ABCDEFGH"[len(run[0]) - 2]

    signs = base64.urlsafe_b64encode("".join(re.findall("[#%+]", link)).encode()).decode()
    return f"https://urldefense.com/v3/__{re.sub('[#%+]+', stars, link)}__;{signs.strip('=')}!!a!b$"


MANGLINGS = {
    "html": lambda link: link.replace("&", "&amp;"),
    "html twice": lambda link: link.replace("&", "&amp;amp;"),
    "hash": lambda link: link.replace("#", "%23"),
    "fragment": lambda link: link.split("#")[0] + quote("#" + link.split("#")[1]),
    "all quoted": lambda link: quote(link, ""),
    "folded": lambda link: f"{link[:70]}\r\n{link[70:]}\n",
    "escaped": lambda link: link.replace("_", r"\_"),
    "safe links": safe_links,
    "proofpoint 2": proofpoint_2,
    "proofpoint 3": proofpoint_3,
    "google": lambda link: f"https://www.google.com/url?q={quote(link, ':/,')}&sa=D&usg=AOv",
    "forwarded": lambda link: f"<{safe_links(proofpoint_3(link + ')')).replace('&', '&amp;')}>.",
} | {
    form: form.format
    for form in ("{})", "{}.", "({}).", "<{}>", "{}%3E", '"{}"', "'{}'", "“{}”,", "**{}**",
                 "[Try it]({})", "See [{0}]({0}).", "Open {} and train", '<a href="{}">it</a>')
}  # fmt: skip


@pytest.mark.parametrize("link", [PLAYGROUND, OWN], ids=["playground", "own"])
@pytest.mark.parametrize("name", MANGLINGS)
def test_a_mangled_link_comes_back_exactly(name, link):
    assert clean(MANGLINGS[name](link)) == link


@pytest.mark.parametrize(
    "link",
    [
        *(f"http://localhost/{k}{write_query(kind().settings)}" for k, kind in LESSONS.items()),
        *(f"/logic?expression={e}" for e in ("!(A ^ B)", "A'", "(A^B)'", "!%28A%29", "A%27")),
        "/lab?target=item%23no&seed=2",
        "/lab?seed=2&utm_source=https://example.com/",
        "",
    ],
    ids=lambda link: link[:40],
)
def test_a_sound_link_is_left_alone(link):
    assert clean(link) == link


def test_an_expression_at_the_end_keeps_its_own_parentheses():
    assert clean("(/logic?expression=!(A^B)).") == "/logic?expression=!(A^B)"


@pytest.mark.parametrize("link", [PLAYGROUND, OWN], ids=["playground", "own"])
def test_the_command_takes_a_mangled_link(geoapp, link):  # noqa: F811
    words = "train --epochs 1 --json --from"
    assert geoapp(words, MANGLINGS["forwarded"](link)).report == geoapp(words, link).report


@pytest.mark.parametrize("words", ["train --from", "train lab --from"])
def test_the_command_refuses_playgrounds_bare_address(geoapp, words):  # noqa: F811
    code, _, err = geoapp(words, "https://playground.tensorflow.org/")
    assert (code, "after" in err) == (2, True)


@pytest.mark.parametrize(
    "link",
    [
        safe_links(PLAYGROUND),
        "playground.tensorflow.org/#activation=relu",
        "#activation=relu",
        "https://example.edu/copy/#activation=relu&dataset=xor",
        "http://localhost/lab?seed=1#activation=relu",
        "https://example.edu/site/lab/index.html?activation=relu",
        "https://example.edu/renamed" + write_link(LabLesson(activation="relu").run),
    ],
    ids=lambda link: link[:50],
)
def test_the_lab_opens(clock, link):
    visitor = Visitor(LabLesson())
    visitor.do("visit", value=link)
    assert visitor.lesson.activation == "relu"


@pytest.mark.parametrize(
    "link",
    [
        "https://example.com/?q=1&seed=3",
        "https://example.com/#seed=3",
        "https://example.com/map#x=10&y=20",
        "https://example.com/lab?q=1",
        "https://playground.tensorflow.org/",
        "https://playground.tensorflow.org/#",
        "https://playground.tensorflow.org/?seed=3#other=1",
        "http://localhost/lab?seed=1#other=1",
        "http://localhost/lab#run=damaged",
        "https://urldefense.com/v3/__https://example.com/*__;A!!",
        safe_links("https://example.com/?seed=3"),
        OWN,
        "some words",
    ],
    ids=lambda link: link[:50],
)
def test_the_lab_refuses_and_keeps_its_run(clock, link):
    visitor = Visitor(trained(LabLesson(), 2))
    before = state(visitor.lesson)
    visitor.do("visit", value=link)
    assert state(visitor.lesson) == before
    assert "link" in visitor.shown["notice"]

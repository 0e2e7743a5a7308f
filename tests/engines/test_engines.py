"""Each test runs in Firefox and in WebKit. `make test-engines` runs these."""

import subprocess

import numpy as np
import pytest
from selenium.webdriver import Keys

from geoapp import LogicLesson, MixedLesson
from tests.support.gestures import WORKS
from tests.support.servers import GEOAPP, ROOT, wait_until
from tests.support.sites import hosted_site

pytestmark = pytest.mark.engines

ROW = """
const { columns } = figure(args[0]).rows(args[1]);
const k = columns.part.indexOf(args[2]);
return Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values[k]]));
"""
NOTICE = "[data-testid=notice]"


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with hosted_site(tmp_path_factory.mktemp("host")) as address:
        yield address


def tap_first_unit(window):
    unit = window.run(ROW, "network", "neurons", "1:0")
    x, y = (unit["left"] + unit["right"]) / 2, (unit["bottom"] + unit["top"]) / 2
    window.drag(window.at("network", x, y))
    window.expect("[data-card=editor] h2", "Unit h₁")


def train_as_python_does(window, lesson):
    window.train_past(5)
    lesson.train(window.epoch + 1)
    window.click("[data-do=step]")  # The pause may have come in the middle of an epoch.
    wait_until(lambda: window.epoch == lesson.epoch, "the step")
    assert window.text("[data-testid=loss]") == f"{lesson.scores['loss']:.4f}"


def reload_once_kept(window):
    before = window.epoch, window.text("[data-testid=loss]")
    window.until(f"return ({WORKS})().then((epoch) => epoch === args[0])", window.epoch)
    window.reload().expect(".continued", "Continuing your work")
    assert (window.epoch, window.text("[data-testid=loss]")) == before


def pasted(window):
    """What the clipboard holds, by way of a real Ctrl+V."""
    box = '<textarea id="paste" style="position: fixed; top: 0; z-index: 9"></textarea>'
    window.run("document.body.insertAdjacentHTML('beforeend', args[0])", box)
    window.click("#paste")
    window.press("v", holding=Keys.CONTROL)
    text = window.until("return find('#paste').value")
    window.run("find('#paste').remove()")
    return text


def test_a_lesson_trains_and_outlasts_a_reload(visit):
    window = visit("logic?speed=30")
    train_as_python_does(window, LogicLesson())
    reload_once_kept(window)


def test_a_unit_is_tapped_and_its_line_dragged_with_no_text_selected(visit):
    window = visit("mixed?hidden=2")
    tap_first_unit(window)
    (w, _), (bias, _) = MixedLesson(hidden=2).layers[0]
    start, end = -bias * w / (w @ w), np.array([1.0, -1.0])
    words = window.place("[data-card=network] h2")
    window.drag(window.at("plane", *start), words, window.at("plane", *end))
    moved = "return Math.abs(figure('plane').store.values.b1[0] - args[0]) < 0.03"
    window.until(moved, -w @ end)
    assert window.run("return getSelection().type") != "Range"
    assert window.run("return getComputedStyle(find('.picture')).webkitUserSelect") == "none"


def test_the_address_follows_more_changes_than_safari_allows_writes(visit):
    window = visit("backprop")
    window.until("return location.search")
    # Python's pace depends on the machine, so these notes come from here, and all at once.
    window.run("""for (let k = 1; k <= 300; k++) {
      figure('network').store.apply({ keep: [{ about: { address: `?seed=${k}` } }] });
    }""")
    window.until("return location.search === '?seed=300'")
    window.drag(*(window.place(".settings [type=range]", along) for along in (0.5, 0.3, 0.1)))
    rate = "new URLSearchParams(location.search).get('learning_rate')"
    window.until(f"return parseFloat({rate}) < 0.1")


def test_subscripts_are_small_and_an_enlarged_card_is_large(visit):
    window = visit("columns")
    heights = window.run("""return shown('msub, msup').map((each) =>
      [...each.children].map((part) => parseFloat(getComputedStyle(part).fontSize)))""")
    assert heights and all(script < 0.9 * base for base, script in heights)

    window.run("Element.prototype.requestFullscreen = async () => {}")  # The window keeps its size.
    window.click("[data-card=plane] [data-enlarge]")
    window.until("return find('.enlarged [data-picture=plane]')?.offsetHeight > 0.7 * innerHeight")
    assert window.run("return Number(getComputedStyle(find('.legend')).zoom)") > 1.5


def test_a_link_is_copied_where_the_clipboard_refuses(visit):
    window = visit("descent")
    window.run("navigator.clipboard.writeText = () => Promise.reject(new Error('No gesture.'))")
    window.click(".sharing > summary")
    window.click("[data-do=copy_link]")
    window.expect(NOTICE, "Copy this link")
    window.click(".offer.copy")
    window.expect(NOTICE, "Link copied")
    assert pasted(window) == window.run("return find('[data-field=link]').value")


def test_a_file_that_a_frame_may_not_download_is_copied_whole(visit):
    window, text = visit("matrix"), "0123456789" * 2500  # More than its box shows.
    refusal = "{ undelivered: 'Not saved.', undelivered_file: new File([args[0]], 'run.json') }"
    window.run(f"figure('network').store.apply({refusal})", text)
    window.expect("[data-copy]", "Copy the text")
    window.click("[data-copy]")
    window.expect("[data-copy]", "Copied")
    assert pasted(window) == text


def test_a_tour_goes_on_and_comes_back_to_its_step(visit):
    window = visit("rows?exercise=rows-tour")
    for number in (2, 3):
        window.click("[data-do=go][data-value=next]")
        window.expect("[data-testid=step]", f"{number} / ")
        window.ready()
    wait_until(lambda: "step=3" in window.driver.current_url, "the step's address")
    assert window.reload().text("[data-testid=step]").startswith("3 / ")


def test_a_snapshot_plays_and_fades_its_heat_map(window, tmp_path):
    file = tmp_path / "mixed.html"
    command = [*GEOAPP, "export", "snapshot", "mixed", "--epochs", "5", "-o", file]
    subprocess.run(command, cwd=ROOT, check=True)
    window.go(file.as_uri())
    tap_first_unit(window)
    window.drag(window.place("[data-do=scrub]", 0.02))
    wait_until(lambda: window.epoch == 0, "the first frame")
    window.click("[data-do=toggle]")
    wait_until(lambda: window.epoch == 5, "the last frame")

    ink = """const { canvas, ctx } = figure('plane').view.canvas_view.primary;
    const [r, g, b] = ctx.getImageData(canvas.width * 0.9, canvas.height * 0.1, 1, 1).data;
    const ink = 3 * 255 - r - g - b;"""
    before = window.until(f"{ink} return ink")
    window.run("figure('plane').spotlight('lines')")
    window.until(f"{ink} return ink > 0 && ink < args[0] / 2", before)


def test_the_site_trains_answers_a_tap_and_keeps_work(window, site):
    window.go(f"{site}logic/?speed=30")
    train_as_python_does(window, LogicLesson())
    tap_first_unit(window)
    reload_once_kept(window)

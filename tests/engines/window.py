"""A lesson's page under Selenium, worked with the browser's own pointer and key events."""

from selenium.webdriver import ActionChains

from tests.support.servers import wait_until

# A served page lies in a shadow root, which no selector enters.
FIND = """
const roots = [document];
for (const root of roots) {
  for (const { shadowRoot } of root.querySelectorAll("*")) {
    if (shadowRoot && !root.querySelector(".app")) roots.push(shadowRoot);
  }
}
const shown = (selector) => roots
  .flatMap((root) => [...root.querySelectorAll(selector)])
  .filter((each) => each.getClientRects().length);
const find = (selector) => shown(selector)[0];
const figure = (name) => find(`[data-picture=${name}]`).figure;
const args = arguments;
"""
NOTE_ERRORS = """
window.errors = [];
addEventListener("error", ({ error }) => error && errors.push(`${error} ${error.stack}`));
addEventListener("unhandledrejection", ({ reason }) => errors.push(`${reason} ${reason?.stack}`));
"""
IS_READY = """
return find(".app.ready:not([aria-busy=true])") && !find("[data-picture]:not([data-painted])") &&
  shown("[data-card]").every((card) => !card.getAnimations().length);
"""
# An element's place, once a press there would reach it.
PLACE = """
const element = find(args[0]);
if (!element || element.disabled) return null;
element.scrollIntoView({ block: "nearest" });
const { left, top, width, height } = element.getBoundingClientRect();
const point = [left + args[1] * width, top + height / 2];
return element.contains(element.getRootNode().elementFromPoint(...point)) && point;
"""


class Window:
    def __init__(self, driver):
        self.driver = driver

    def run(self, script, *args):
        return self.driver.execute_script(FIND + script, *args)

    def until(self, script, *args):
        return wait_until(lambda: self.run(script, *args), f"{script} {args}")

    def go(self, url):
        self.driver.get(url)
        return self._arrived()

    def reload(self):
        assert not self.errors, self.errors
        self.driver.refresh()
        return self._arrived()

    def _arrived(self):
        self.run(NOTE_ERRORS)
        return self.ready()

    def ready(self):
        self.until(IS_READY)
        return self

    @property
    def errors(self):
        return self.run("return window.errors")

    def text(self, selector):
        return self.until("return find(args[0])?.textContent.trim()", selector)

    def expect(self, selector, words):
        self.until("return find(args[0])?.textContent.includes(args[1])", selector, words)

    @property
    def epoch(self):
        return int(self.text("[data-testid=epoch]"))

    def place(self, selector, along=0.5):
        return self.until(PLACE, selector, along)

    def at(self, picture, x, y):
        """Where a point of a picture is in the window."""
        return self.run("return figure(args[0]).scales().toScreen(args[1], args[2])", picture, x, y)

    def drag(self, start, *stops):
        """With no stops, this is a click."""
        chain = ActionChains(self.driver, duration=0)
        mouse = chain.w3c_actions.pointer_action
        mouse.move_to_location(*map(round, start)).pointer_down()
        for stop in stops:
            mouse.move_to_location(*map(round, stop))
        mouse.pointer_up()
        chain.perform()

    def click(self, selector):
        self.drag(self.place(selector))

    def press(self, keys, holding=None):
        chain = ActionChains(self.driver, duration=0)
        if holding:
            chain.key_down(holding).send_keys(keys).key_up(holding)
        else:
            chain.send_keys(keys)
        chain.perform()

    def train_past(self, epoch):
        """Train until the page shows a later epoch, and pause."""
        self.click("[data-do=toggle]")
        wait_until(lambda: self.epoch > epoch, f"epoch {epoch}")
        self.click("[data-do=toggle]")
        self.expect("[data-do=toggle]", "Train")

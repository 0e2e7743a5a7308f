"""The loss curve on a page."""

import pytest
from playwright.sync_api import expect

from tests.support.gestures import settled


def test_the_loss_axis_turns_logarithmic_and_back(visit):
    def halfway(low, high):
        """Return the loss that is drawn halfway between two others."""
        ends = [tab.at("loss", 0, loss) for loss in (low, high)]
        middle = [(a + b) / 2 for a, b in zip(*ends, strict=True)]
        read = "(box, p) => box.figure.scales().fromScreen(...p)[1]"
        return tab.picture("loss").evaluate(read, middle)

    tab = visit("matrix")
    tab.train_past(100)
    settled(tab)
    assert halfway(0.001, 0.1) == pytest.approx(0.01)
    tab.button("Reset").click()
    expect(settled(tab).shown("epoch")).to_have_text("0")
    assert halfway(0.001, 0.1) == pytest.approx(0.0505)

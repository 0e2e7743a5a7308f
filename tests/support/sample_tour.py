"""A tour that uses every kind of step, and does not change when the lessons' own do."""

from geoapp.hosts.courses import read_for_pages

SAMPLE = """
title = "Fence it in"
lesson = "rows"
settings = { dataset = "blob", hidden = 1, optimizer = "adam", learning_rate = 0.06 }

[[steps]]
title = "One line"
text = "[The unit](unit:h1), bias {{bias h1}}, [points](mark:plane/samples), [w](edge:x1-h1)."
cards = ["plane", "editor"]
weights = [{ W = [[-1, 0]], b = [-2] }, { W = [[4]], b = [0] }]
selection = "h1"
goals = [{ measure = "accuracy", at_least = 0.55 }]
hint = "Raise the bias."
solution = { weights = [{ W = [[-1, 0]], b = [1.5] }, { W = [[4]], b = [0] }] }

[[steps]]
text = "This is your line, at epoch {{epoch}}."
cards = ["network", "plane"]
controls = ["train", "step"]
selection = ""

[[steps]]
text = "Three lines, at epoch {{epoch}}."
settings = { hidden = 3 }
controls = ["hidden"]
epochs = 20

[steps.prediction]
ask = "Will more training help?"
choices = ["No", "Yes"]
correct = "Yes"
explain = "It is now right on {{accuracy}}."
epochs = 120

[[steps]]
text = "The loss, at epoch {{epoch}}."
cards = ["loss"]
controls = []
"""


def sample_tour(folder, text=SAMPLE):
    (folder / "fence.toml").write_text(text)
    return read_for_pages(folder / "fence.toml")

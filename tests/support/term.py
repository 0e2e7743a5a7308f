"""A term of assignments, whose weeks all have an exercise of the same file name."""

QUIZ = """
version = 3
title = "Quiz {week}"
lesson = "logic"
prompt = "Answer."
questions = [{{ ask = "Which week is it?", answer = {week} }}]
"""
GRIDS = """
version = 3
title = "A layer by hand"
lesson = "backprop"
prompt = "Work backwards from the loss."
training = false
questions = [
  { ask = "What is the gradient of $W_2$?", quantity = "gradient W2", tolerance = 0.001 },
  { ask = "What is a third of $(1, 6)$?", answer = ["1/3", 2], tolerance = 0.01 },
]
"""


def write_term(folder, weeks=(1, 2, 10)):
    for week in weeks:
        (folder / f"week{week}").mkdir(parents=True)
        (folder / f"week{week}/quiz.toml").write_text(QUIZ.format(week=week))
    return folder

"""Exercises with questions. Each secret is a text that is found nowhere else."""

SECRETS = ("7319.4628", "zebrafish", "8246.1357", "quokka", "delta o2")

QUIZ = r"""
title = "One step by hand"
lesson = "backprop"
prompt = "The input is (0.05, 0.10) and the target is (0.01, 0.99). Work from the weights below."
points = 10
hide = ["arithmetic"]

[[questions]]
ask = 'What does $h_1$ give?'
quantity = "h1"
tolerance = 0.001
practice = true
explain = 'Its sum is 0.3775, and the sigmoid squashes that.'

[[questions]]
ask = 'What is $\delta$ of $o_2$?'
quantity = "delta o2"
tolerance = 0.001
points = 2

[[questions]]
ask = 'What does one step do to the weight from $h_1$ to $o_1$?'
choices = ["It grows", "It shrinks", "Nothing"]
correct = "It shrinks"
explain = "As a zebrafish does."

[[questions]]
ask = "Which number am I thinking of?"
answer = 7319.4628
"""

TOUR = """
title = "Lines and questions"
lesson = "rows"

[[steps]]
text = "One unit draws one line."
settings = { hidden = 1, dataset = "blob" }

[[steps.questions]]
ask = "Can [this unit](unit:h1) fence in the blob?"
choices = ["Yes", "No"]
correct = "No"
practice = true
explain = "A line has only two sides."

[[steps.questions]]
ask = "Which number am I thinking of?"
answer = 8246.1357
tolerance = 0.5
explain = "Ask a quokka."

[[steps]]
text = "Now there are three."
settings = { hidden = 3 }
epochs = 2
questions = [{ ask = "What does the second give?", quantity = "h2", example = 4, tolerance = 0.01 }]
"""

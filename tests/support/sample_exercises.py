"""Exercises and hand-ins that several tests start from."""

import json

from geoapp.course.hand_ins import write_hand_in

XOR = """\
title = "XOR with two units"
lesson = "logic"
prompt = "Make all four rows right. What does each hidden unit compute?"
locked = ["expression", "hidden"]
hints = ["Try another seed."]

[settings]
expression = "A ^ B"
hidden = [2]

[[goals]]
measure = "accuracy"
at_least = 1.0
"""
XOR_LAYERS = [{"W": [[10, 10], [10, 10]], "b": [-5, -15]}, {"W": [[10, -20]], "b": [-5]}]


def toml(lesson, top="", settings="", goal='measure = "loss"\nat_most = 0.01'):
    return (
        f'title = "T"\nlesson = "{lesson}"\nprompt = "P"\n{top}\n'
        f"[settings]\n{settings}\n[[goals]]\n{goal}\n"
    )


def cells(n=40):
    """A table whose class is the sign of its first column."""
    rows = [(k % 7 - 3.5, k % 11, "high" if k % 7 > 3 else "low") for k in range(n)]
    return "größe,age,kind\n" + "".join(f"{a},{b},{kind}\n" for a, b, kind in rows)


def hand_in(exercise, layers=None, /, **fields):
    """The text of a hand-in, with some of its fields then overwritten."""
    lesson = exercise.begin()
    if layers:
        lesson.layers = layers
    written = json.loads(write_hand_in(exercise, lesson.run, "Student A", ""))
    settings = written["settings"] | fields.pop("settings", {})
    return json.dumps(written | fields | {"settings": settings})


def passes(exercise, lesson):
    exercise.check(lesson.run)
    return all(goal.is_met(goal.value(lesson)) for goal in exercise.goals)

"""Neural networks in numpy: layers, their forward and backward rules, and descent.

Begin with layers/dense.py, and go on to network.py and descent.py. Nothing here knows a lesson.
"""

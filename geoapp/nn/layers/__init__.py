"""The kinds of layer, one to a file. Each has its backward rule beside its forward rule.

As in the lessons, a layer's input `a` is a column. A batch has one column for each point, so its
shape is (n_in, n_points). Any leading axes hold a stack of networks, which the same rules serve.
"""

"""One multilayer perceptron in numpy: forward, backward and descent. It knows no lesson."""

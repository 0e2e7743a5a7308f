import numpy as np

from geoapp.data.points import Data
from geoapp.model.criterion import Bound, Criterion
from geoapp.model.lesson import Lesson
from geoapp.model.settings import Number, Whole
from geoapp.nn.activations import SIGMOID
from geoapp.nn.descent import Recipe
from geoapp.nn.losses import CROSS_ENTROPY
from geoapp.nn.network import Architecture, Layer
from geoapp.nn.optimizers import OPTIMIZERS
from geoapp.nn.randomness import uniform


class StudyLesson(Lesson):
    input_range = (0, 10)

    students = Whole(40, bounds=(10, 200), label="Students", doc="How many sat the exam.")
    learning_rate = Number(0.1, bounds=(0.001, 10), label="Learning rate", doc="Each step's size.")

    def make_data(self):
        hours = uniform(3, "hours", self.students, 1, high=10)
        passed = uniform(3, "luck", self.students, 1) < 1 / (1 + np.exp(5 - hours))
        return Data(hours, passed.astype(float))

    def make_architecture(self):
        return Architecture((1, 1), hidden=SIGMOID, output=SIGMOID)

    def make_layers(self, architecture):
        w, middle = uniform(self.seed, "start", 2) * [0.4, 2] + [0.4, 1]
        return [Layer(np.array([[w]]), np.array([-w * middle]))]

    def make_recipe(self):
        return Recipe(CROSS_ENTROPY, OPTIMIZERS["adam"], self.learning_rate, self.students, None)

    def measure(self, network):
        X, error = self.data.X, network(self.data.X) - self.data.T
        return super().measure(network) | {"slope": np.hypot((error * X).mean(), error.mean())}

    def criterion(self):
        return Criterion("the loss is at its lowest", Bound("slope", below=0.001))

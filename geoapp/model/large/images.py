"""What the lessons on images share: their data, their training settings and their scores."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from geoapp.arrays import Array
from geoapp.data.features import Conversions
from geoapp.data.images import ImageData, ImageForm, ImageSet, digits, scrambled
from geoapp.data.images.formats.batch import MAX_IMAGES
from geoapp.data.images.mnist import DIGITS_FILE, TRAINING_DIGITS
from geoapp.data.points import Data
from geoapp.errors import InputError
from geoapp.model.criterion import Bound, Criterion
from geoapp.model.editing.notation import Notation
from geoapp.model.full_batch import optimizer_choice
from geoapp.model.large.sampled import HELD_BACK_MEASURES, SampledLesson
from geoapp.model.lesson import MAX_EPOCHS
from geoapp.model.measures import COMMON, Measure
from geoapp.model.parameters import state
from geoapp.model.settings import Number, Speed, Switch, Whole
from geoapp.nn.descent import Recipe
from geoapp.nn.losses import CROSS_ENTROPY, SQUARED, Loss
from geoapp.nn.optimizers import OPTIMIZERS

NEAR = 1e-3  # Less than one of a pixel's 255 steps.
ENOUGH = 0.85  # The validation accuracy that counts as having learned.


class PicturedLesson(SampledLesson):
    """A lesson whose points can be images. The pad and the Mistakes card need no more than this."""

    @property
    def image_form(self) -> ImageForm:
        raise NotImplementedError("It needs a property image_form.")

    @property
    def noun(self) -> str:
        """What its examples are called, in the plural."""
        return "images"

    def test_image(self, row: int) -> Array:
        """Return one of the judged images, as the probe holds it."""
        return self.judged().X[row].astype(float)


class ImageLesson(PicturedLesson):
    """A lesson that learns from images: the shipped digits, or the user's own.

    Each image is its own target, unless a subclass gives others, as `ImageClassifier` does.
    The probe is one image, never scrambled: a flat row of numbers from 0 to 1. A subclass makes
    its architecture with `dtype=np.float32`.
    """

    default_epochs = 10
    long_epochs = True
    sample_size = 250
    input_range = (0.0, 1.0)
    own_data: ClassVar = {"images": ImageSet}
    data_files: ClassVar = (DIGITS_FILE,)
    descended_loss: ClassVar[Loss] = SQUARED
    curves: ClassVar[tuple[str, ...]] = ("loss", "validation_loss")
    measures: ClassVar[Mapping[str, Measure]] = {
        **COMMON,
        **HELD_BACK_MEASURES,
        "weights": Measure("Weights", lambda lesson: lesson.architecture.n_weights, "count"),
    }
    sweeps: ClassVar[Mapping[str, str]] = {"examples": "50; 200; 1000; 4000"}

    examples = Whole(
        TRAINING_DIGITS,
        bounds=(1, MAX_IMAGES),
        label="Examples",
        doc="How many of the training images it learns from. New images start with all of theirs.",
    )
    learning_rate = Number(
        0.003, bounds=(1e-5, 10), label="Learning rate", doc="The size of each step downhill."
    )
    optimizer = optimizer_choice("adam")
    batch_size = Whole(32, bounds=(1, 1000), label="Batch", doc="The images in each update.")
    stop_epoch = Whole(
        0, bounds=(0, MAX_EPOCHS), label="Stop at epoch", doc="0 never stops.", role="display"
    )
    speed = Speed(2.0)

    images: ImageSet | None = state(None, "The user's own images, from `read_images`.")

    data: ImageData

    @property
    def image_set(self) -> ImageSet:
        """The images in use: the user's own, or else the shipped digits."""
        return self.images or digits()

    @property
    def side(self) -> int:
        return self.image_set.side

    @property
    def image_form(self) -> ImageForm:
        return ImageForm(self.side, self.side)

    def follow(self, given: dict[str, Any]) -> dict[str, Any]:
        images = given.get("images", self.images)
        most = images.n_train if images else TRAINING_DIGITS
        if "examples" in given or images is not self.images:
            return given | {"examples": min(given.get("examples", most), most)}
        return given

    def make_data(self) -> ImageData:
        return ImageData.of(self.image_set, self.examples, scramble=False, labelled=False)

    def make_recipe(self) -> Recipe:
        optimizer, rate = OPTIMIZERS[self.optimizer], self.learning_rate
        return Recipe(
            self.descended_loss, optimizer, rate, self.batch_size, self.seed, dropout_seed=self.seed
        )

    def make_probe(self) -> Array:
        return self.train_points[0]

    def encode(self, points: Array) -> Array:
        return np.asarray(points, np.float32)

    def input_space(self) -> object:
        return self.images, self.sizes[0]

    def parts(self) -> Mapping[str, Data]:
        return {"": self.data, "validation_": self.data.validation, "test_": self.data.test}

    def notes(self) -> tuple[str, ...]:
        return (self.images.summary(), *self.images.notes) if self.images else ()

    def facts(self) -> dict[str, Any]:
        counts = {f"n_{prefix[:-1] or 'train'}": len(p.X) for prefix, p in self.parts().items()}
        return counts | {"side": self.side}


class ImageClassifier(ImageLesson):
    """A lesson that learns each image's class. Its network ends in a softmax over the classes."""

    descended_loss = CROSS_ENTROPY

    shift = Whole(
        0,
        bounds=(-8, 8),
        step=1,
        label="Shift",
        doc="Moves the test images so many pixels to the right. Training never sees it.",
        role="steering",
    )
    scramble = Switch(
        False, label="Scramble", doc="Shuffles the pixels of every image, all in the same way."
    )

    _shifted: tuple[object, Data | None] = (None, None)

    @property
    def test_set(self) -> Data:
        """The test images as they are scored, moved by `shift`."""
        key, found = self._shifted
        if found is None or key != (self.data, self.shift):
            found = self.data.shifted_test(self.shift)
            self._shifted = (self.data, self.shift), found
        return found

    @property
    def train_points(self) -> Array:
        return self.data.upright

    def encode(self, points: Array) -> Array:
        return scrambled(super().encode(points)) if self.scramble else super().encode(points)

    def conversions(self) -> Conversions:
        order = scrambled(np.arange(self.sizes[0])).tolist() if self.scramble else []
        return super().conversions()._replace(order=tuple(order))

    def test_image(self, row: int) -> Array:
        """Return a test image as the probe holds it: shifted, but not scrambled."""
        image = self.judged().X[row]
        return (scrambled(image, undo=True) if self.scramble else image).astype(float)

    def make_probe(self) -> Array:
        return self.test_image(0) if len(self.test_set.X) else super().make_probe()

    def input_space(self) -> object:
        return super().input_space(), self.shift  # So that a shift is seen to move the image.

    def probe_class(self) -> int | None:
        x = self.encode(self.probe)
        # Look for the probe among the images. Its four greyest pixels rule out nearly all of them.
        greys = np.argsort(x * (x - 1) - x / 9)[:4]
        for part in (self.test_set, self.data):
            rows = np.flatnonzero(np.abs(part.X[:, greys] - x[greys]).max(axis=1) < NEAR)
            rows = rows[np.abs(part.X[rows] - x).max(axis=1) < NEAR]
            if len(rows):
                return int(part.T[rows[0]].argmax())
        return None

    def class_names(self) -> tuple[str, ...]:
        return self.image_set.classes

    def make_data(self) -> ImageData:
        if len(self.class_names()) < 2:
            raise InputError(
                "These images have no labels, or all the same. It takes two classes: a folder for "
                "each, a column of labels, or an IDX file of labels chosen along with the images."
            )
        return ImageData.of(self.image_set, self.examples, self.scramble, labelled=True)

    def make_notation(self) -> Notation:
        usual = super().make_notation()
        return replace(usual, units=(*usual.units[:-1], self.class_names()))

    def parts(self) -> Mapping[str, Data]:
        return {**super().parts(), "test_": self.test_set}

    def criterion(self) -> Criterion:
        return Criterion(
            f"at least {ENOUGH:.0%} of the validation images right",
            Bound("validation_accuracy", at_least=ENOUGH),
        )

    def needed_locks(self, kinds_of_goal: Collection[str]) -> frozenset[str]:
        return self.shaping_data() | {"shift"}

    def facts(self) -> dict[str, Any]:
        return super().facts() | {"classes": self.class_names()}

"""What a lesson declares, and the state that those declarations may read."""

import math
from collections.abc import Callable, Collection, Generator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import SplitResult

import param

from geoapp.arrays import Array
from geoapp.data.features import Conversions
from geoapp.data.points import REACH, Data, class_of
from geoapp.data.tables import Table
from geoapp.errors import InputError, quote, suggest
from geoapp.model.criterion import SMALL_LOSS, Criterion
from geoapp.model.editing.notation import Notation, usual_notation
from geoapp.model.editing.parts import Part
from geoapp.model.history import History, Points, Run, Status
from geoapp.model.measures import COMMON, Measure
from geoapp.model.parameters import state
from geoapp.model.plane import Plane
from geoapp.model.settings import Role, Setting, Speed, Whole
from geoapp.nn.descent import Recipe
from geoapp.nn.losses import Loss
from geoapp.nn.network import Architecture, Layer, Network

MAX_SEED = 2**32 - 1
FOLDERS = "geoapp.lessons."  # Each lesson's folder is a package below this one.
NETWORK_NAMES = ("hidden", "activation", "init")  # These need not declare their role.


class Declarations(param.Parameterized):
    """The half of `Lesson` that a new lesson overrides."""

    slug: ClassVar[str] = "lesson"  # The name of its folder, and so its address.
    order: ClassVar[float] = math.inf  # Its place in the course.
    exercises: ClassVar[tuple[str, ...]] = ()  # Their order, if not that of their names.
    default_epochs: ClassVar[int] = 500
    long_epochs: ClassVar[bool] = False  # If so, a page shows the training batch by batch.
    stops_when_solved: ClassVar[bool] = False
    curves: ClassVar[tuple[str, ...]] = ("loss",)  # The scores that are recorded over time.
    # Whether the loss's axis stays linear. A logarithmic one flattens the turn of overfitting.
    linear_loss: ClassVar[bool] = False
    measures: ClassVar[Mapping[str, Measure]] = COMMON  # What an exercise's goals can bound.
    guide: ClassVar[type | None] = None  # A `Guide`, which helps to say why a run is stuck.
    plane_kind: ClassVar[type[Plane]] = Plane
    input_range: ClassVar[tuple[float, float]] = (-REACH, REACH)
    digits: ClassVar[int] = 4  # Decimals in the scores and the arithmetic.
    decimals: ClassVar[int] = 2  # Of the weights and activations, outside the arithmetic.
    own_data: ClassVar[dict[str, type]] = {}  # Parameters that hold the user's data, or None.
    part_of_network: ClassVar[frozenset[str]] = frozenset()  # Own data that no exercise locks.
    takes_models: ClassVar[bool] = False  # Whether its exercises ask for a model from elsewhere.
    saves_epochs: ClassVar[bool] = False  # For a run that training could not make again.
    table_keys: ClassVar[tuple[str, ...]] = ()  # What `for_exercise` takes along with a table.
    data_files: ClassVar[tuple[Path, ...]] = ()  # The browser edition fetches them for it alone.
    hidable: ClassVar[tuple[str, ...]] = ()  # Further controls that an exercise may hide.
    # An exercise locks these settings unless it names them, since its author may not know of them.
    opt_in: ClassVar[frozenset[str]] = frozenset()
    sweeps: ClassVar[Mapping[str, str]] = {}  # Values to offer for a setting, as "1; 2; 4,4".

    # What has one of these names steers the run, unless it declares another role.
    steering: ClassVar[frozenset[str]] = frozenset(
        {"learning_rate", "optimizer", "batch_size", "shuffle", "loss", "paint"}
    )
    private: ClassVar[frozenset[str]] = frozenset()  # These stay out of a page's address.

    seed = Whole(
        1, bounds=(0, MAX_SEED), label="Seed", doc="Picks the starting weights.", role="network"
    )
    speed = Speed(
        30.0, label="Speed", doc="The most epochs that a page trains in a second.", role="display"
    )

    def make_data(self) -> Data:
        raise NotImplementedError("It needs a method make_data.")

    def make_architecture(self) -> Architecture:
        raise NotImplementedError("It needs a method make_architecture.")

    def make_recipe(self) -> Recipe:
        raise NotImplementedError("It needs a method make_recipe.")

    def make_layers(self, architecture: Architecture) -> list[Layer]:
        """Return the starting weights for this seed."""
        return architecture.start(self.seed)

    def make_notation(self) -> Notation:
        return usual_notation(self.network.architecture)

    def make_probe(self) -> Array:
        return self.data.X[0]

    def measure(self, network: Network) -> dict[str, float]:
        """Return the scores to show for a network, among them "loss"."""
        return {"loss": float(network.loss(self.data.X, self.data.T, self.shown_loss()))}

    def shown_loss(self) -> Loss:
        """Return the loss that the page shows. It is usually the one that training descends."""
        return self.make_recipe().loss

    # The same for each network of a stack, in a lesson whose epochs are too short to loop over.
    measure_stack: Callable[[Network], dict[str, Array]] | None = None

    def criterion(self) -> Criterion:
        return SMALL_LOSS

    def facts(self) -> dict[str, Any]:
        """Return the fields that this lesson adds to a report."""
        return {}

    def notes(self) -> tuple[str, ...]:
        """Return what the user should be told about the data."""
        return ()

    def follow(self, given: dict[str, Any]) -> dict[str, Any]:
        """Return the given changes of settings, together with any that must go with them."""
        return given

    def idle_settings(self) -> set[str]:
        """Return the settings that would do nothing just now, and so get no control."""
        return set()

    def needed_locks(self, kinds_of_goal: Collection[str]) -> frozenset[str]:
        """Return the settings to lock, lest a student move the goals instead of meeting them."""
        return self.shaping_data()

    @classmethod
    def translate_link(cls, link: SplitResult) -> tuple[dict[str, Any], list[str]] | None:
        """Return the settings in another tool's link and notes on them, or None if unknown."""
        return None

    def usual_recipe(self, table: Table) -> dict[str, Any]:
        """Return the changes of settings that suit a table in place of the built-in data."""
        return {}

    def usual_epochs(self) -> int:
        """Return the number of epochs to train for when none is given."""
        return self.default_epochs

    @classmethod
    def older_defaults(
        cls, version: int, given: Mapping[str, Any], own: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Return what an older version of the format meant by leaving settings out."""
        return {}

    @property
    def train_points(self) -> Array:
        """The training points in the user's units."""
        return self.data.X

    def encode(self, points: Array) -> Array:
        """Return the network's inputs for points in the user's units, such as the probe."""
        return points

    def probe_class(self) -> int | None:
        """Return the right class of the probe, or None unless it is on a point that has one."""
        targets = self.data.T[(self.train_points == self.probe).all(axis=1)]
        return int(class_of(targets, 0)[0]) if len(targets) else None

    def conversions(self) -> Conversions:
        """Describe what `encode` does and what the outputs mean, for exported code."""
        return Conversions()

    def input_space(self) -> object:
        """Return a value that identifies the inputs. When it changes, the probe is reset."""
        return self.notation.units[0]

    def estimates_scores(self) -> bool:
        """Return whether `measure` looks at only a sample of the points."""
        return False

    def refine_scores(self) -> Generator[None, None, None]:
        """Replace scores that are only estimates by exact ones, a little at a time."""
        yield from ()

    # Its state, which only `Lesson.change` and training move -------------------------------------

    running: bool = state(False, "Whether a page that shows this lesson trains it.")
    selection: Part | None = state(None, "The unit or weight that is selected.")
    probe: Array = state(None, "The input that the pictures follow through the network.")

    data: Data = state(None, "The training points and their targets.")
    network: Network = state(None, "The weights and biases.")
    notation: Notation = state(None, "The names of the units and matrices.")
    epoch: int = state(0, "Finished passes over the data.")
    scores: dict[str, float] = state(None, "Loss, accuracy and the like, for these weights.")
    estimated: bool = state(False, "Whether the scores come from a sample of a large table.")
    curve: Array = state(None, "Rows of (epoch, loss, ...), thinned as the run grows.")
    within_epochs: Points = state((), "More such rows, which a page saw in the midst of epochs.")
    status: Status = state("paused", "paused, solved or diverged.")
    ahead: History | None = state(None, "While the run is rewound, all of it.")
    aside: dict[str, Run] = state({}, "For each data set left, the run with the user's own data.")

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.__module__.startswith(FOLDERS):
            cls.slug = cls.__module__.removeprefix(FOLDERS).partition(".")[0]

    @classmethod
    @cache
    def with_role(cls, *roles: Role) -> frozenset[str]:
        """Return the names of the settings, and of the user's own data, that have these roles.

        What declares no role, and has no usual name, is taken to shape the data. That is the safe
        guess, since all is then made again.
        """
        usual = dict.fromkeys(NETWORK_NAMES, "network") | dict.fromkeys(cls.steering, "steering")
        own = {name: each.role for name, each in cls.declared().items()} | dict.fromkeys(
            cls.own_data
        )
        return frozenset(n for n, role in own.items() if (role or usual.get(n, "data")) in roles)

    @classmethod
    @cache
    def declared(cls) -> dict[str, Setting]:
        """Return the settings by name: the lesson's own first, then those of all lessons."""
        names = [name for base in cls.__mro__ for name in vars(base) if name in cls.param]
        return {name: kind for name in names if isinstance(kind := cls.param[name], Setting)}

    @classmethod
    def setting(cls, name: str) -> Setting:
        if name not in cls.declared():
            known = suggest(name, cls.declared())
            raise InputError(f"The {cls.slug} lesson has no setting {quote(name)}. {known}")
        return cls.declared()[name]

    @classmethod
    def meaning(cls, name: str, value: Any) -> object:
        """Return the form of a value in which it is compared. The user's data stay as they are."""
        return value if name in cls.own_data else cls.setting(name).meaning(value)

    @classmethod
    @cache
    def shaping_data(cls) -> frozenset[str]:
        """Return the names of the parameters whose change makes the data again."""
        return cls.with_role("data").union(cls.own_data)

    @property
    def settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.declared()}

    @property
    def own(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.own_data}

    @property
    def architecture(self) -> Architecture:
        return self.network.architecture

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.architecture.sizes

    @property
    def has_classes(self) -> bool:
        """Whether the outputs stand for classes. Several outputs may just be several numbers."""
        return "accuracy" in self.scores

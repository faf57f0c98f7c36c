"""The method interface. A method's fields are its config keys."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple

from pydantic import Field

from mipguide.case import Case, Guide, preload
from mipguide.errors import InputError
from mipguide.guidance import Guidance
from mipguide.model import Model
from mipguide.settings import Settings
from mipguide.solvers import registry


class Sample(NamedTuple):
    instance: str
    graph: Any
    """The instance's `Graph`, unless the method `uses_cuts`."""
    labels: Any
    """The record that the method's `labels` names: `Timings` or `Branchings`."""


class Method(Settings):
    kind: str
    seed_offset: ClassVar[int] = 0
    """Added to the solver's seed."""
    uses_cuts: ClassVar[bool] = False
    """Whether the config's `cuts` section governs its labels, and not `backdoors`."""

    @property
    def needs(self) -> registry.Ability | None:
        """What a solver must be able to do to take its guidance. Any can take cuts, as rows."""
        return None if self.uses_cuts else "priorities"

    def own_solver(self, file: Path | None) -> str | None:
        """The one solver that its guidance is for, if it is not left to the table."""
        return None

    @abstractmethod
    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        """`model` is what a `Learned` method trained, `proposal` a `Refinement`'s base's guidance.

        Both are empty for other methods. All of this call is timed as overhead.
        """

    def file(self, name: str) -> str | None:
        """What the method of this name needs from its family's `models` folder."""
        return None

    def load(self, file: Path | None, base: Guide | None) -> Guide:
        model = Model.load(file) if file else None
        try:
            return self.ready(model, base)
        except InputError as error:
            raise InputError(f"{file}: {error}") from None

    def ready(self, model: Model | None = None, base: Guide | None = None) -> Guide:
        """Bind what was learned. A method that had nothing to learn from gives no guidance."""
        model = model or Model()
        if isinstance(self, Learned) and not model:
            return lambda case: Guidance()
        preload(model, separators=self.uses_cuts)
        return lambda case: self.guide(case, model, base(case) if base else Guidance())


class Learned(Method):
    splits: ClassVar[tuple[Sequence[str], Sequence[str]]] = ["train"], ["validation"]
    """Whose labelled instances `train` receives."""

    def file(self, name: str) -> str:
        return f"{name}.h5"

    @property
    @abstractmethod
    def labels(self) -> str:
        """The labels to collect: "mcts-SIZE", "sampling-SIZE", "branchings", "bags" or "trials"."""

    @abstractmethod
    def train(self, train: list[Sample], validation: list[Sample], seed: int) -> Model:
        """Import torch only in here: the workflow and the timed jobs load this class too."""


class FromCandidates(Learned):
    """Learns from the solve times of candidate backdoors."""

    candidates: Literal["mcts", "sampling"] = "mcts"
    size: int = Field(8, ge=1, le=20)
    """A tree weight can cost 2 ** size LPs."""

    @property
    def labels(self) -> str:
        return f"{self.candidates}-{self.size}"


class Refinement(Learned):
    """Learns what to make of another method's guidance, from timed trials of some options."""

    base: str
    option_keys: ClassVar[set[str]] = set()
    """The settings that `options` reads. Changing any other reuses the trials."""

    @property
    def labels(self) -> str:
        return "trials"

    @abstractmethod
    def options(self, case: Case, proposal: Guidance) -> list[Guidance]: ...

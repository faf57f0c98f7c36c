"""The method interface. A method's fields are its config keys."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal

from pydantic import Field

from mipguide.errors import InputError
from mipguide.guidance import Guidance
from mipguide.learning.case import Case, Guide, preload
from mipguide.learning.model import Model, Sample
from mipguide.policy.parts.base import Part
from mipguide.runtime.validated import Validated
from mipguide.solvers import registry


class Method(Validated):
    """A way to guide a solver, as a row of a table."""

    kind: str
    seed_offset: ClassVar[int] = 0
    """Added to the solver's seed."""
    section: ClassVar[Literal["backdoors", "cuts"]] = "backdoors"
    """Of the config, which governs its labels. They are timed on the solver of its table."""

    @property
    def uses_cuts(self) -> bool:
        return self.section == "cuts"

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

    def parts(self, model: Model, base: list[Part], solver: str) -> list[Part]:
        """The parts of a policy that gives the same guidance. `base` has those of its base."""
        raise InputError(f"a method of the kind '{self.kind}' cannot be made into a policy")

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


class SinglePart(Method):
    """A method whose guidance is that of one part of a policy."""

    @abstractmethod
    def part(self, model: Model) -> Part: ...

    def guide(self, case: Case, model: Model, proposal: Guidance) -> Guidance:
        return self.part(model).guidance(case)

    def parts(self, model: Model, base: list[Part], solver: str) -> list[Part]:
        return [self.part(model)]


class Learned(Method):
    """A method that is trained on labels."""

    splits: ClassVar[tuple[Sequence[str], Sequence[str]]] = ["train"], ["validation"]
    """Whose labelled instances `train` receives."""
    instances: int | None = Field(None, ge=1)
    """For a learning curve: only so many of them, shared between the two as they all are."""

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

    def changed(self, base: list[Part], kind: type[Part], **fields: Any) -> list[Part]:
        """The parts of its base, with these fields in the one of this kind."""
        if base and not any(isinstance(part, kind) for part in base):
            raise InputError(f"the base '{self.base}' gives no {kind.name()} to refine")
        return [part.model_copy(update=fields) if isinstance(part, kind) else part for part in base]

"""The protocol of a policy's part: it is learned, gives guidance, is stored and is described."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import ConfigDict, Field

from mipguide.errors import InputError
from mipguide.goal import Goal
from mipguide.guidance import Guidance
from mipguide.learning.case import Case, preload
from mipguide.learning.model import Model, Sample
from mipguide.runtime.validated import Validated
from mipguide.solvers.registry import Ability, SolverEntry
from mipguide.solvers.space import ChosenOptions, Space

if TYPE_CHECKING:
    from mipguide.learning.starts.past import PastSolutions
    from mipguide.measuring.ledger import Ledger

MAX_NETWORK_BYTES = 8 * 2**20
"""Those that a fit trains have 0.2 MiB."""


class Prior(NamedTuple):
    """What is expected of an option's effect on the log of the time, before it is tried."""

    mean: float
    deviation: float


class Part(Validated):
    """In a fit, a part is a knob. Its options are those of `by_rule` and of `learn`.

    Its fields are what the policy file holds, under the name of its module.
    """

    position: ClassVar[int] = 100
    """Among the parts. The gate tries to do without the last one first."""
    is_learned: ClassVar[bool] = True
    """Whether it has to be worked out for each instance, and to prove its own gain in the gate."""
    uses_solutions: ClassVar[bool] = False
    """Whether it needs the solutions of a fit's instances."""
    ability: ClassVar[Ability] = "settings"
    """What a solver needs, for a fit to try this part on it."""
    libraries: ClassVar[tuple[str, ...]] = ()
    """What it needs of the extra, even by rule."""
    prior: ClassVar[Prior] = Prior(0, 0.3)
    solves_per_label: ClassVar[int] = 1
    most_for_rules: ClassVar[float] = np.inf
    """If its best rule adds more than this to the log time, its labels are not worth their cost."""

    @classmethod
    def name(cls) -> str:
        return cls.__module__.rpartition(".")[2]

    @classmethod
    def by_rule(cls) -> dict[str, Self]:
        """Its options that need no labels."""
        return {}

    @classmethod
    def for_goal(cls, goal: Goal) -> dict[str, Self]:
        """More such options, which suit only some goals."""
        return {}

    @classmethod
    def stands_in_for(cls, space: Space) -> ChosenOptions:
        """What turns off the solver's own work of this kind."""
        return {}

    @classmethod
    def label(
        cls, ledger: "Ledger", choices: ChosenOptions, limit: float, seed: int
    ) -> Sample | None:
        """The ledger's instance, solved under these options, if there is anything to learn."""
        return None

    @classmethod
    def label_solution(
        cls, ledger: "Ledger", best: "PastSolutions", limit: float, seed: int
    ) -> Sample | None:
        """In place of `label` if it `uses_solutions`. `best` holds only this instance's."""
        return None

    @classmethod
    def learn(
        cls, train: list[Sample], validation: list[Sample], seconds: float, seed: int
    ) -> dict[str, Self]:
        """The options that can be learned in about this time. Import torch only in here."""
        return {}

    def given(self, past: "PastSolutions") -> Self:
        """With what it needs of these."""
        return self

    def disclosure(self) -> str:
        """What it holds of the user's data, if anything."""
        return ""

    def preload(self) -> None:
        """Load libraries and networks, which is no part of a solve's time."""

    @abstractmethod
    def guidance(self, case: Case) -> Guidance: ...

    @abstractmethod
    def describe(self) -> str:
        """What it does, in a line."""

    def check(self, entry: SolverEntry) -> None:
        """Raise an `InputError` unless it is safe on this solver. It may come from a stranger."""

    def stored(self) -> Mapping[str, Any]:
        """For JSON."""
        return self.model_dump(mode="json")

    @classmethod
    def from_stored(cls, values: Any) -> Self:
        return cls.parse(values, cls.name())


class NetworkPart(Part):
    """A part that scores variables or cuts."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    network: bytes = Field(b"", repr=False)
    """In ONNX. Without one, a rule gives the scores."""

    @property
    def model(self) -> Model:
        return Model.of(self.network)

    @property
    def networks(self) -> list[bytes]:
        return [value for value in vars(self).values() if isinstance(value, bytes) and value]

    def preload(self) -> None:
        preload(*map(Model.of, self.networks), separators=False)

    def check(self, entry: SolverEntry) -> None:
        for network in self.networks:
            from mipguide.learning.network import check

            if len(network) > MAX_NETWORK_BYTES:
                raise InputError(f"the network is larger than {MAX_NETWORK_BYTES // 2**20} MiB")
            check(network)

"""An experiment's config: layered over the defaults, then validated. See config/README.md."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    field_validator,
    model_validator,
)

from mipguide.backdoors.mcts import MctsSettings
from mipguide.errors import InputError
from mipguide.fitting.budget import Budget
from mipguide.instances import GENERATORS, Generator
from mipguide.instances.miplib import Source
from mipguide.methods import KINDS, build, method_class
from mipguide.methods.base import Method, Refinement
from mipguide.settings import Settings, unknown


def _fit_for_paths(name: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise ValueError(f"'{name}' names files, so use up to 60 letters, digits, '_', '.' or '-'")
    return name


TABLES = ["backdoors", "generalisation", "ablation", "cuts", "policy"]
Name = Annotated[str, AfterValidator(_fit_for_paths)]
Seed = Annotated[int, Field(ge=0, lt=1_000_000)]
Count = Annotated[int, Field(ge=0, le=100_000)]
Values = Annotated[dict[str, Any], BeforeValidator(lambda values: values or {})]
SolverName = Annotated[
    Literal["scip", "gurobi", "cbc"], BeforeValidator(lambda name: str(name).lower())
]


class Solving(Settings):
    solver: SolverName
    time_limit: float = Field(gt=0)


class Counts(Settings):
    """How many instances to generate for each split."""

    train: Count
    validation: Count
    classifier_train: Count
    classifier_validation: Count
    test: Count
    large: Count
    policy: Count


class Shares(Settings):
    """How a folder's files are divided."""

    train: NonNegativeFloat = 0.4
    validation: NonNegativeFloat = 0.15
    classifier_train: NonNegativeFloat = 0.12
    classifier_validation: NonNegativeFloat = 0.03
    test: NonNegativeFloat = 0.3

    @model_validator(mode="after")
    def _something_is_shared(self) -> Self:
        if not any(self.model_dump().values()):
            raise ValueError("give at least one split a share")
        return self


class Family(Settings):
    path: Path | None = None
    shares: Shares = Shares()
    sample: int | None = Field(None, ge=1)
    miplib: dict[Literal["train", "validation", "test", "large"], tuple[Name, ...]] | None = None
    generator: str | None = None
    instances: dict[str, Count] = Field(default_factory=dict)
    small: Values = Field(default_factory=dict)
    large: Values | None = None
    """What differs from `small`. Without it, the family has no large instances."""

    @property
    def generated(self) -> bool:
        return self.path is None and self.miplib is None


class Seeds(Settings):
    labels: Seed
    trials: tuple[Seed, ...] = Field(min_length=1)
    test: tuple[Seed, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _test_seeds_are_unseen(self) -> Self:
        if len(set(self.test) - {self.labels, *self.trials}) < len(self.test):
            raise ValueError("test seeds must differ from each other and from all other seeds")
        return self


class Backdoors(Settings):
    size: int = Field(ge=1, le=20)
    candidates: int = Field(ge=2)
    labelled: dict[Literal["train", "validation"], Count] = Field(default_factory=dict)
    """The most instances of a split whose candidates are timed."""
    cap: float = Field(gt=1)
    mcts: MctsSettings


class Cuts(Settings):
    solver: SolverName | None
    train_on: str | None
    bags: int = Field(ge=2)
    cap: float = Field(gt=1)


class Table(Settings):
    methods: tuple[Name, ...]
    splits: tuple[Literal["test", "large"], ...] = ("test",)
    families: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()
    on_large: tuple[Name, ...] | None = None
    """With both splits: the methods for the large instances, which then get a mean of their own."""
    rival: Name | None = None
    """A method that the others are compared with, as well as with the default."""

    def covers(self, family: str) -> bool:
        return family not in self.exclude and (self.families is None or family in self.families)


class Config(Solving):
    name: Name
    seed: Seed
    seeds: Seeds
    shift: float = Field(ge=0)
    instances: Counts
    families: dict[str, Annotated[Family, BeforeValidator(lambda values: values or {})]]
    backdoors: Backdoors
    cuts: Cuts
    policy: Budget
    miplib: Source = Source()
    methods: dict[Name, Values]
    variants: dict[Name, Values]
    tables: dict[str, Table]
    verdicts: tuple[Name, ...]

    @field_validator("families")
    @classmethod
    def _has_a_family(cls, families: dict[str, Family]) -> dict[str, Family]:
        if not families:
            raise ValueError("name at least one family")
        return families

    def solving(self, cuts: bool = False) -> Solving:
        solver = (self.cuts.solver if cuts else None) or self.solver
        return Solving(solver=solver, time_limit=self.time_limit)

    def counts(self, family: str) -> Counts:
        own = self.instances.model_dump() | self.families[family].instances
        return Counts.parse(own, f"families.{family}.instances")

    def generator(self, family: str, large: bool = False) -> Generator:
        values = self.families[family]
        kind = values.generator or family
        if kind not in GENERATORS:
            cause = unknown("generator", kind, list(GENERATORS))
            raise InputError(f"families.{family}: {cause}; for your own files, give a path")
        parameters = {**values.small, **((values.large or {}) if large else {})}
        where = f"families.{family}.{'large' if large else 'small'}"
        return GENERATORS[kind].parse(parameters, where)

    def method(self, name: str) -> Method:
        where = f"{'variants' if name in self.variants else 'methods'}.{name}"
        values = self._method_values(name, ())
        inherited = {
            "size": self.backdoors.size,
            "bags": self.cuts.bags,
            "solver": self.solver,
            "stand_in": self.solving(cuts=True).solver != "cbc",  # whose cuts cannot be turned off
        }
        fields = method_class(values["kind"], where).model_fields
        return build({k: v for k, v in inherited.items() if k in fields} | values, where)

    def lineage(self, names: Iterable[str]) -> dict[str, Method]:
        """The methods, each after the bases that it refines."""
        methods: dict[str, Method] = {}
        for name in names:
            chain = {name: self.method(name)}
            while isinstance(last := chain[name], Refinement):
                if (name := last.base) in chain:
                    raise InputError(f"methods.{name}: is its own base")
                chain[name] = self.method(name)
            methods.update(reversed(chain.items()))
        return methods

    def table_methods(self, table: str, split: str = "test") -> list[str]:
        """`default`, then those listed, each followed by its variants."""
        names = ["default"]

        def add(name: str) -> None:
            names.append(name)
            for variant, values in self.variants.items():
                if values.get("like") == name:
                    add(variant)

        settings = self.tables[table]
        for name in (split == "large" and settings.on_large) or settings.methods:
            add(name)
        return list(dict.fromkeys(names))

    def _method_values(self, name: str, seen: tuple[str, ...]) -> dict[str, Any]:
        known = {**self.methods, **self.variants}
        if name in seen:
            raise InputError(f"methods.{name}: is like itself")
        if name not in known and name not in KINDS:
            raise InputError(unknown("method", name, sorted({*known, *KINDS})))
        values = dict(known.get(name, {}))
        if "like" in values:
            return self._method_values(str(values.pop("like")), (*seen, name)) | values
        return {"kind": name} | values


def load(defaults: Mapping[str, Any], *overrides: Mapping[str, Any]) -> Config:
    """Later layers win key by key, except that one which lists `families` keeps only those."""
    values = dict(defaults)
    for layer in overrides:
        values = _merge(values, layer)
        if isinstance(families := layer.get("families"), Mapping):
            values["families"] = {
                # Files inherit nothing from the generated family of the same name.
                name: own
                if isinstance(own, Mapping) and {"path", "miplib"} & set(own)
                else values["families"][name]
                for name, own in families.items()
            }
    config = Config.parse(values)
    _check_references(config)
    return config


def _merge(base: Mapping[str, Any], layer: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in layer.items():
        if isinstance(base.get(key), Mapping) and isinstance(value, Mapping | None):
            value = _merge(base[key], value or {})  # YAML reads a bare `key:` as null
        merged[key] = value
    return merged


def _check_references(config: Config) -> None:
    for name, family in config.families.items():
        sources = family.path, family.miplib, family.generator or family.small or family.large
        if sum(map(bool, sources)) > 1:
            raise InputError(f"families.{name}: give one of path, miplib or a generator's keys")
        if family.generated:
            config.generator(name)
            config.generator(name, large=True)
        listed = [instance for split in (family.miplib or {}).values() for instance in split]
        for instance in {instance for instance in listed if listed.count(instance) > 1}:
            raise InputError(f"families.{name}.miplib: '{instance}' is listed twice")
    for name, values in config.variants.items():
        if "like" not in values or name in config.methods:
            raise InputError(f"variants.{name}: needs a name of its own, and `like: METHOD`")
    for name in config.tables.keys() - TABLES:
        raise InputError(f"tables: {unknown('table', name, TABLES)}")
    listed = [
        name
        for table in config.tables.values()
        for name in (*table.methods, *(table.on_large or ()))
    ]
    if config.solver == "cbc":
        raise InputError("solver: CBC cannot take branching priorities; for cuts, set cuts.solver")
    config.lineage([*config.methods, *config.variants, *listed, *config.verdicts])

"""A whole config, and what follows from its sections together."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import (
    BeforeValidator,
    Field,
    field_validator,
)

from mipguide.errors import InputError, unknown
from mipguide.experiments.config.sections import (
    BackdoorsSection,
    Counts,
    CutsSection,
    Family,
    Name,
    PolicySection,
    Seed,
    Seeds,
    SolverName,
    Solving,
    Table,
    Values,
)
from mipguide.experiments.methods import KINDS, build, method_class
from mipguide.experiments.methods.base import Method, Refinement
from mipguide.experiments.table_kinds import TABLES
from mipguide.goal import Goal
from mipguide.instances import GENERATORS, Generator
from mipguide.instances.miplib import Source
from mipguide.runtime.validated import Validated
from mipguide.solvers import registry


class Config(Validated):
    """An experiment. config/README.md explains each key."""

    solver: SolverName
    time_limit: float = Field(gt=0)
    name: Name
    seed: Seed
    seeds: Seeds
    shift: float = Field(ge=0)
    instances: Counts
    families: dict[str, Annotated[Family, BeforeValidator(lambda values: values or {})]]
    backdoors: BackdoorsSection
    cuts: CutsSection
    policy: PolicySection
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

    @property
    def fit_solver(self) -> str:
        """A solver's name, or `auto`."""
        return self.policy.solver or self.solver

    def solver_of(self, table: str) -> str:
        """Labels are timed on the solver of the table `backdoors` or `cuts`."""
        if TABLES[table].every_default:
            return registry.AUTO
        own = {"cuts": self.cuts.solver, "policy": self.policy.solver}
        return own.get(TABLES[table].section) or self.solver

    def goal(self, family: str) -> Goal:
        own = self.families[family].goal
        return Goal(own.gap, own.time_limit, own.threads) if own else Goal()

    def solving(self, family: str, table: str) -> Solving:
        solver = self.solver_of(table)
        solver, *others = registry.meant_by(solver) if TABLES[table].every_default else [solver]
        goal = self.goal(family)
        limit = goal.time_limit or self.time_limit
        return Solving(solver=solver, also_on=tuple(others), time_limit=limit, goal=goal)

    def covered(self, table: str) -> list[str]:
        """Only `series` has the families with a time limit. Its others are folders with a goal."""
        listed = self.tables[table]

        def belongs(name: str, family: Family) -> bool:
            if self.goal(name).time_limit is not None:
                return TABLES[table].every_default
            any_family = not TABLES[table].every_default or listed.families is not None
            return any_family or bool(family.path and family.goal)

        return [n for n, family in self.families.items() if listed.covers(n) and belongs(n, family)]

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

    def method(self, name: str, table: str = "backdoors") -> Method:
        where = f"{'variants' if name in self.variants else 'methods'}.{name}"
        values = self.method_values(name)
        inherited = {
            "size": self.backdoors.size,
            "bags": self.cuts.bags,
            "solver": self.solver_of(table),
            "stand_in": registry.entry(self.solver_of("cuts")).can("separation"),
        }
        fields = method_class(values["kind"], where).model_fields
        return build({k: v for k, v in inherited.items() if k in fields} | values, where)

    def lineage(self, names: Iterable[str], table: str = "backdoors") -> dict[str, Method]:
        """The methods, each after the bases that it refines."""
        methods: dict[str, Method] = {}
        for name in names:
            chain = {name: self.method(name, table)}
            while isinstance(last := chain[name], Refinement):
                if (name := last.base) in chain:
                    raise InputError(f"methods.{name}: is its own base")
                chain[name] = self.method(name, table)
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

        listed = self.tables[table]
        for name in (split == "large" and listed.on_large) or listed.methods:
            add(name)
        return list(dict.fromkeys(names))

    def method_values(self, name: str, seen: tuple[str, ...] = ()) -> dict[str, Any]:
        known = {**self.methods, **self.variants}
        if name in seen:
            raise InputError(f"methods.{name}: is like itself")
        if name not in known and name not in KINDS:
            raise InputError(unknown("method", name, sorted({*known, *KINDS})))
        values = dict(known.get(name, {}))
        if "like" in values:
            return self.method_values(str(values.pop("like")), (*seen, name)) | values
        return {"kind": name} | values

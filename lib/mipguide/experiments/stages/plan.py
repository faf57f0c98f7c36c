"""An experiment's files, and which of them each job needs. The rules only call this."""

import json
import math
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from mipguide.errors import InputError
from mipguide.experiments.config import Config
from mipguide.experiments.config.base_settings import base_settings
from mipguide.experiments.methods.base import FromCandidates, Learned, Method, Refinement
from mipguide.experiments.methods.selectors import CutSelector
from mipguide.experiments.stages.listing import SPLITS, folder_name, list_instances
from mipguide.experiments.table_kinds import TABLES
from mipguide.fitting.budget import FEWEST, MOST, check_count
from mipguide.goal import Goal
from mipguide.instances.folder import solution_files
from mipguide.solvers.registry import AUTO, narrowed, needs_of

MIPLIB = "results/miplib"
"""Shared by all experiments."""
POLICY = "policy.policy"


class Plan:
    """Methods take a family by its `folder_name`, as the wildcards give it."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.root = f"results/{config.name}"
        self.families = {folder_name(name): name for name in config.families}
        self.instances = {
            family: {instance.key: instance for instance in list_instances(config, name, self.root)}
            for family, name in self.families.items()
        }
        self.base_settings = {
            family: base_settings(config, name) for family, name in self.families.items()
        }
        self.able = cache(self._able)
        self.lineage = cache(lambda *names, table="backdoors": config.lineage(names, table))

    def tables(self, targets: Iterable[str] = ()) -> list[str]:
        """The tables that the targets ask for: those they name, or else all that have instances."""
        named = {Path(target).stem for target in targets} - {"instances"}
        possible = [table for table in self.config.tables if self.cases(table)]
        if not named or not named <= set(self.config.tables):
            return possible
        if empty := named - set(possible):
            raise InputError(f"{min(empty)}: no family has instances for this table")
        return [table for table in possible if table in named]

    def keys(self, family: str, splits: Iterable[str]) -> list[str]:
        return [key for key, instance in self.instances[family].items() if instance.split in splits]

    def cases(self, table: str) -> list[tuple[str, str]]:
        """The family and key of each instance in a table."""
        section, covered = self.config.tables[table], self.config.covered(table)
        return [
            (family, key)
            for family, name in self.families.items()
            if name in covered and (table != "policy" or len(self._past(family)) >= FEWEST)
            for key in self.keys(family, section.splits)
        ]

    def _past(self, family: str) -> list[str]:
        generated = self.config.families[self.families[family]].generated
        return self.keys(family, {"policy"} if generated else {*SPLITS} - {"test", "large"})[:MOST]

    def past(self, family: str) -> list[str]:
        """The keys of the instances that a policy is fitted on."""
        keys, name = self._past(family), self.families[family]
        check_count(len(keys), self.config.families[name].path or name)
        return keys

    def past_names(self, family: str) -> list[str]:
        return [self.instances[family][key].name for key in self.past(family)]

    def solutions(self, family: str) -> dict[int, str]:
        """The user's files for the `past` instances, by their numbers."""
        if not self.config.families[self.families[family]].solutions:
            return {}
        found = (self._solution(family, key) for key in self.past(family))
        return {number: str(path) for number, path in enumerate(found) if path}

    def own_solution(self, family: str, key: str) -> list[Path]:
        """The user's file for an instance, if there is one and its primal gaps need it."""
        path = self.goal(family).time_limit and self._solution(family, key)
        return [path] if path else []

    def _solution(self, family: str, key: str) -> Path | None:
        source = self.instances[family][key].source
        return source and solution_files([source]).get(0)

    def instance(self, family: str, key: str) -> str:
        if self.config.families[self.families[family]].miplib is not None:
            return f"{MIPLIB}/{self.instances[family][key].name}.mps.gz"
        return f"{self.root}/instances/{family}/{key}.{self.instances[family][key].extension}"

    def sources(self, family: str, keys: Iterable[str]) -> dict[Path, Path]:
        """For the instances that are the user's files: each copy, and the file that it is of."""
        found = {key: self.instances[family][key].source for key in keys}
        return {Path(self.instance(family, key)): path for key, path in found.items() if path}

    def all_instances(self) -> list[str]:
        return [
            self.instance(family, key) for family in self.families for key in self.instances[family]
        ]

    def generation(self, family: str, key: str) -> dict[str, str]:
        name = self.families[family]
        split, _, index = key.partition("-")
        return {
            "generator": json.dumps(self.config.families[name].generator or name),
            "parameters": self.config.generator(name, split == "large").model_dump_json(),
            "seed": json.dumps([self.config.seed, 1 + SPLITS.index(split), int(index)]),
        }

    def identity(self, family: str, key: str) -> dict[str, str]:
        instance = self.instances[family][key]
        name = self.families[family]
        return {"family": name, "split": instance.split, "instance": instance.name}

    def method(self, name: str) -> Method:
        return self.lineage(name)[name]

    def goal(self, family: str) -> Goal:
        return self.config.goal(self.families[family])

    def _able(self, family: str, solver: str) -> str:
        """`auto` leaves out a solver that cannot take the family's instances or its goal."""
        needs = {need for own in self.instances[family].values() for need in own.features}
        return (
            narrowed(solver, [*needs, *needs_of(self.goal(family))]) if solver == AUTO else solver
        )

    def solving(self, family: str, table: str, key: str = "") -> str:
        """As JSON."""
        solving = self.config.solving(self.families[family], table)
        if solving.also_on and (solver := self.able(family, AUTO)) != AUTO:
            solving = solving.model_copy(update={"solver": solver, "also_on": ()})
        if TABLES[table].section == "backdoors":
            solving = solving.model_copy(update={"base_settings": self.base_settings[family]})
        for path in self.own_solution(family, key) if key else ():
            solving = solving.model_copy(update={"solution": path})
        return solving.model_dump_json(exclude_defaults=True)

    def specs(self, *names: str, table: str = "backdoors") -> str:
        """The settings of the methods and their bases, as JSON."""
        methods = self.lineage(*names, table=table)
        return json.dumps({n: m.model_dump(mode="json") for n, m in methods.items()})

    def option_spec(self, name: str) -> str:
        method = self.method(name)
        assert isinstance(method, Refinement)
        return method.model_dump_json(include={"kind", "base", *method.option_keys})

    def models(self, family: str, *names: str, table: str = "backdoors") -> list[str]:
        files = [
            f"{self.root}/models/{self._teacher(family, method)}/{method.file(name)}"
            for name, method in self.lineage(*names, table=table).items()
            if method.file(name)
        ]
        if self.config.solving(self.families[family], table).solver == AUTO:
            files.append(f"{self.root}/models/{family}/{POLICY}")  # which names the solver
        return list(dict.fromkeys(files))

    def _teacher(self, family: str, method: Method) -> str:
        """The family that a method learns from. Cut selectors learn from one for all."""
        train_on = self.config.cuts.train_on
        shared = isinstance(method, CutSelector) and train_on in self.config.families
        return folder_name(str(train_on)) if shared else family

    def training_data(self, family: str, name: str) -> dict[str, list[str]]:
        method = self.method(name)
        assert isinstance(method, Learned)
        labels = f"trials-{name}" if method.labels == "trials" else method.labels
        train, validation = (self.keys(family, splits) for splits in method.splits)
        if isinstance(method, FromCandidates):
            most = self.config.backdoors.labelled
            train, validation = train[: most.get("train")], validation[: most.get("validation")]
        if method.instances and (share := method.instances / max(len(train + validation), 1)) < 1:
            validation = validation[: math.floor(share * len(validation) + 1e-9)]
            train = train[: method.instances - len(validation)]
        graphs = [] if method.uses_cuts else train + validation
        return {
            "train": [f"{self.root}/labels/{family}/{labels}/{key}.h5" for key in train],
            "validation": [f"{self.root}/labels/{family}/{labels}/{key}.h5" for key in validation],
            "graphs": [f"{self.root}/graphs/{family}/{key}.h5" for key in graphs],
        }

    def evaluations(self, tables: Iterable[str]) -> list[str]:
        return [
            f"{self.root}/evaluations/{table}/{family}/{key}.csv"
            for table in tables
            for family, key in self.cases(table)
        ]

    def table_files(self) -> list[str]:
        return [f"{self.root}/tables/{t}.csv" for t in (*self.tables(), "instances", "labels")]

    def used_models(self, tables: Iterable[str]) -> list[str]:
        models = (
            model
            for table in tables
            for family in dict(self.cases(table))
            for model in self.models(family, *self.config.table_methods(table), table=table)
        )
        return list(dict.fromkeys(models))

    def used_labels(self, tables: Iterable[str]) -> list[str]:
        models = (Path(model) for model in self.used_models(tables) if model.endswith(".h5"))
        data = [self.training_data(model.parent.name, model.stem) for model in models]
        return list(
            dict.fromkeys(p for files in data for p in files["train"] + files["validation"])
        )

import hashlib
import json
import os
import shlex
import signal
import sys
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

import yaml

from mipguide.errors import InputError
from mipguide.experiments import launch
from mipguide.experiments.config import load
from mipguide.experiments.stages import lifetime
from mipguide.experiments.stages.plan import MIPLIB, Plan
from mipguide.experiments.table_kinds import TABLES
from mipguide.goal import Goal
from mipguide.instances import copies
from mipguide.runtime.isolation import physical_cores
from mipguide.solvers import registry


def read_yaml(path):
    return yaml.safe_load(Path(path).read_bytes()) or {}


@contextmanager
def plain_errors():
    """One message and exit status 2, where Snakemake would print a traceback."""
    try:
        yield
    except InputError as error:
        print(f"mipguide: {error}", file=sys.stderr, flush=True)
        os._exit(2)


# The layers are merged here, since Snakemake's own merge would add up their families.
with plain_errors():
    experiment = load(
        read_yaml(launch.ROOT / "config" / "config.yaml"),
        *map(read_yaml, workflow.config_settings.configfiles),
        workflow.config_settings.config,
    )
    plan = Plan(experiment)

ROOT = plan.root
LEDGER = f"{ROOT}/solves"

# Jobs call `python`, which must be this one even if its environment was never activated.
os.environ.update(PATH=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]))
os.environ.update({"PYTHONSAFEPATH": "1", lifetime.OWNER: str(os.getpid())})
if workflow.is_main_process:
    MEMBERSHIP = lifetime.join(Path("results"))

# The conda environment holds the dependencies. mipguide itself is this very copy.
if any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method):
    link = Path(".snakemake/lib", hashlib.sha256(bytes(launch.PACKAGE)).hexdigest()[:8], "mipguide")
    link.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        link.symlink_to(launch.PACKAGE)
    shell.prefix(f"set -euo pipefail; export PYTHONPATH={link.parent}; ")

# Times mean something only with a core to each process, whatever --cores says. Every job takes
# some of this resource, since an untimed job disturbs a timed one just as much.
PHYSICAL_CORES = physical_cores()
CAP_IS_GIVEN = "physical_cores" in workflow.global_resources
if not CAP_IS_GIVEN and workflow.is_main_process:
    workflow.register_resource("physical_cores", PHYSICAL_CORES)


wildcard_constraints:
    family="[^/]+",
    key="[^/.]+",
    method="[^/]+",
    size=r"\d+",
    table="|".join(TABLES),


def instance_file(wildcards):
    return plan.instance(wildcards.family, wildcards.key)


def search_file(wildcards):
    if wildcards.source != "mcts":
        return []
    return f"{ROOT}/searches/{wildcards.family}/mcts-{wildcards.size}/{wildcards.key}.h5"


def goal_of(wildcards):
    """The JSON for a stage's `goal: Goal`."""
    return json.dumps(asdict(plan.goal(wildcards.family)))


def limit_and_goal(wildcards):
    """The limit alone where it can be, since a rule's param that changes reruns its jobs."""
    more = []
    if plan.goal(wildcards.family) != Goal():
        more += ["--goal", goal_of(wildcards)]
    base = plan.base_settings[wildcards.family]
    if base and registry.entry(experiment.solver).can("branching"):  # else another solver counts
        more += ["--base_settings", json.dumps(base)]
    return f"{experiment.time_limit} {shlex.join(more)}" if more else experiment.time_limit


def cap_and_retiming(section):
    """The cap alone where it can be, for the same reason."""
    retiming = section.retiming.model_dump_json(exclude_defaults=True)
    return section.cap if retiming == "{}" else f"{section.cap} --retiming {shlex.quote(retiming)}"


def label_solves(options, section):
    """The most for one instance."""
    return 1 + options * (1 + bool(section.retiming.best)) + 2 * section.retiming.ceiling_seeds


def goal_cores(wildcards):
    """What one timed solve of the family needs to itself."""
    threads = plan.goal(wildcards.family).threads
    if threads > PHYSICAL_CORES and not (CAP_IS_GIVEN or on_cluster()):
        with plain_errors():
            raise InputError(
                f"families.{plan.families[wildcards.family]}.goal: solves on {threads} threads "
                f"cannot be timed on this machine's {PHYSICAL_CORES} physical cores"
            )
    return threads


def labels_table(wildcards):
    """The table whose solver times a method's labels."""
    return plan.method(wildcards.method).section


def section_of(wildcards):
    return getattr(experiment, labels_table(wildcards))


def base_of(wildcards):
    return plan.method(wildcards.method).base


def methods_of(wildcards):
    split = plan.instances[wildcards.family][wildcards.key].split
    return experiment.table_methods(wildcards.table, split)


def most_solves(wildcards):
    """In one instance's evaluation."""
    solving = experiment.solving(plan.families[wildcards.family], wildcards.table)
    return len(methods_of(wildcards)) * len(experiment.seeds.test) * (1 + len(solving.also_on))


def past_files(wildcards):
    """A user's files are copied here and now, since a job for each would cost the fit 0.4 s."""
    with plain_errors():
        keys = plan.past(wildcards.family)
        if not (sources := plan.sources(wildcards.family, keys)):
            return [plan.instance(wildcards.family, key) for key in keys]
        if workflow.is_main_process and not workflow.dryrun:
            copies.store_missing(sources, PHYSICAL_CORES)
    return [ancient(str(copy)) for copy in sources]  # each is named for its content


def solution_files(wildcards):
    with plain_errors():
        return list(plan.solutions(wildcards.family).values())


def solutions_of(wildcards):
    return json.dumps(plan.solutions(wildcards.family))


def past_names(wildcards, resources):
    """With `resources` it is untracked, since renaming a file must rerun nothing."""
    return json.dumps(plan.past_names(wildcards.family))


def on_cluster():
    """In the main process, this is known only once the Snakefile has been read."""
    return workflow.non_local_exec or workflow.remote_exec


def usable(cores):
    return cores if on_cluster() else min(cores, PHYSICAL_CORES)


def fit_cores(wildcards=None):
    cores = usable(experiment.policy.cores or (8 if on_cluster() else PHYSICAL_CORES))
    return max(cores, goal_cores(wildcards)) if wildcards else cores


def requested_tables():
    """runs.csv waits only for these, so that an experiment can be run target by target."""
    with plain_errors():
        return plan.tables(workflow.dag_settings.targets)


def table_target(table):
    return [f"{ROOT}/tables/{name}.csv" for name in (table, "instances", "labels")]


def minutes(solves, extra_seconds=0, family=None):
    """A job's longest possible run time."""
    limit = (family and plan.goal(family).time_limit) or experiment.time_limit
    return 5 + int((solves * limit + extra_seconds) / 60)


def growing(amount):
    """More on each retry."""
    return lambda wildcards, attempt: amount * attempt


def prepare_scheduler():
    if workflow.local_exec:
        # The limit on submissions leaves a timer running for every finished job. After a few
        # hundred they take a fifth of a core from the timed solves, and no option turns them off.
        workflow.scheduler.job_rate_limiter = None
        # Snakemake would wait for its jobs, for hours. They end with it, and resume later.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
    elif not CAP_IS_GIVEN:
        # The cluster gives each job cores of its own, so its allocation is the cap.
        workflow.register_resource("physical_cores", 1_000_000)


def print_results():
    from mipguide.experiments.stages.tabulate import summary

    if set(workflow.dag_settings.targets) <= {"all", "report", *experiment.tables}:
        print(summary(Path(ROOT), requested_tables()))

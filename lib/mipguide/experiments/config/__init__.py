"""An experiment's config: layered over the defaults, then validated. See config/README.md."""

from mipguide.experiments.config.experiment import Config
from mipguide.experiments.config.loading import load
from mipguide.experiments.config.sections import Counts, Solving

__all__ = ["Config", "Counts", "Solving", "load"]

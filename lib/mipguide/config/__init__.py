"""An experiment's config: layered over the defaults, then validated. See config/README.md."""

from mipguide.config.experiment import Config
from mipguide.config.loading import load
from mipguide.config.sections import TABLES, Counts, Solving

__all__ = ["TABLES", "Config", "Counts", "Solving", "load"]

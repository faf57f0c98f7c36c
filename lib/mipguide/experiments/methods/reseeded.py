"""Control: the default solver on other seeds, which shows how much is noise."""

from mipguide.experiments.methods.default import Default


class Reseeded(Default):
    seed_offset = 1_000_000


METHOD = Reseeded

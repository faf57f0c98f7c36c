"""The cut paper's method: TabNet, pre-trained on all bags and then on the clearly good or bad."""

from mipguide.experiments.methods.selectors import FromBags
from mipguide.learning.cuts.tabnet import TabNetTrainer


class TabNetSelector(TabNetTrainer, FromBags):
    """Adds the cuts that TabNet scores highest."""


METHOD = TabNetSelector

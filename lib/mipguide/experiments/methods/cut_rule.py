"""The cut paper's heuristic baselines: the cuts that are highest in one feature."""

from mipguide.experiments.methods.base import SinglePart
from mipguide.experiments.methods.selectors import CutSelector
from mipguide.learning.model import Model
from mipguide.policy.parts.base import Part
from mipguide.policy.parts.cuts import Rule


class CutRule(CutSelector, SinglePart):
    feature: Rule

    def part(self, model: Model) -> Part:
        return self.top_share(rule=self.feature)


METHOD = CutRule

"""Control: a rule that needs no learning, column degree × root fractionality."""

from mipguide.experiments.methods.base import SinglePart
from mipguide.learning.backdoors.selection import Size
from mipguide.learning.model import Model
from mipguide.policy.parts.base import Part
from mipguide.policy.parts.priorities import Priorities


class Degree(SinglePart):
    size: Size = 8

    def part(self, model: Model) -> Part:
        return Priorities(size=self.size)


METHOD = Degree

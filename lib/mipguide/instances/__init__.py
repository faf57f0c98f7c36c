"""Where instances come from: seeded generators, or a user's folder."""

from mipguide.instances.base import Generator
from mipguide.instances.ca import Auction
from mipguide.instances.general import Mixture
from mipguide.instances.gisp import Gisp
from mipguide.instances.knapsack import Knapsack
from mipguide.instances.lotsizing import LotSizing
from mipguide.instances.mis import IndependentSet
from mipguide.instances.sc import SetCover
from mipguide.instances.setpart import SetPartitioning

GENERATORS: dict[str, type[Generator]] = {
    "gisp": Gisp,
    "sc": SetCover,
    "ca": Auction,
    "mis": IndependentSet,
    "setpart": SetPartitioning,
    "knapsack": Knapsack,
    "lotsizing": LotSizing,
    "general": Mixture,
}

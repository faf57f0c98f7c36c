"""Where instances come from: seeded generators, or a user's folder."""

from mipguide.instances.base import Generator
from mipguide.instances.ca import Auction
from mipguide.instances.gisp import Gisp
from mipguide.instances.mis import IndependentSet
from mipguide.instances.sc import SetCover

GENERATORS: dict[str, type[Generator]] = {
    "gisp": Gisp,
    "sc": SetCover,
    "ca": Auction,
    "mis": IndependentSet,
}

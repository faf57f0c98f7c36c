"""Combinatorial auctions: CATS's "arbitrary relationships" (Leyton-Brown et al. 2000)."""

import numpy as np
from pydantic import Field

from mipguide.instances.base import Generator, incidence, packing
from mipguide.problem import Floats, Problem

Bid = tuple[list[int], float]


class Auction(Generator):
    """Sell bundles of items for the most revenue. A bidder wins at most one bundle."""

    items: int = Field(132, ge=2, le=5_000)
    bids: int = Field(660, ge=1, le=1_000_000)
    add_item_probability: float = Field(0.65, ge=0, lt=1)
    max_value: float = Field(100, ge=1)
    deviation: float = Field(0.5, ge=0)
    additivity: float = Field(0.2, ge=0, le=1)
    substitutes: int = Field(5, ge=0)
    budget_factor: float = Field(1.5, gt=0)
    resale_factor: float = Field(0.5, ge=0)

    def build(self, rng: np.random.Generator) -> Problem:
        common = rng.uniform(1, self.max_value, self.items)
        related = np.triu(rng.random((self.items, self.items)), k=1)
        related += related.T
        related /= related.sum(axis=1, keepdims=True)

        bids: list[Bid] = []
        rows = self.items
        while len(bids) < self.bids:
            offers = self._bidder(common, related, rng)[: self.bids - len(bids)]
            # Each substitute shares an item with the first bundle, so only three or more bids
            # need a dummy item to exclude each other.
            dummy = [rows] if len(offers) > 2 else []
            rows += len(dummy)
            bids += [(bundle + dummy, price) for bundle, price in offers]
        bundles, prices = zip(*bids, strict=True)
        columns = np.repeat(np.arange(self.bids), [len(bundle) for bundle in bundles])
        matrix = incidence(np.concatenate(bundles), columns, (rows, self.bids))
        return packing(np.array(prices), matrix)

    def _bidder(self, common: Floats, related: Floats, rng: np.random.Generator) -> list[Bid]:
        interest = rng.random(self.items)
        private = common + self.max_value * self.deviation * (2 * interest - 1)
        size = min(rng.geometric(1 - self.add_item_probability), self.items)

        def grow(starts: list[int]) -> list[Bid]:
            """One bundle from each start, all grown at once."""
            held = np.zeros((len(starts), self.items), dtype=bool)
            pull = np.zeros(held.shape)
            newest = np.array(starts)
            for _ in range(size):
                held[np.arange(len(starts)), newest] = True
                pull += related[newest]
                # The largest weight over an exponential draw is a weighted choice.
                race = pull * interest / rng.exponential(size=held.shape)
                newest = np.where(held, -1, race).argmax(axis=1)
            prices = held @ private + size ** (1 + self.additivity)
            return [(np.flatnonzero(h).tolist(), p) for h, p in zip(held, prices, strict=True)]

        offers = grow([rng.choice(self.items, p=interest / interest.sum())])
        first, first_price = offers[0]
        if first_price <= 0:
            return []
        for bundle, price in sorted(grow(first), key=lambda bid: -bid[1]):
            affordable = 0 < price <= self.budget_factor * first_price
            resellable = common[bundle].sum() >= self.resale_factor * common[first].sum()
            if affordable and resellable and all(bundle != other for other, _ in offers):
                offers.append((bundle, price))
        return offers[: 1 + self.substitutes]

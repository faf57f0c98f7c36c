"""Random graphs, as arrays of edges (u, v) with u < v."""

import numpy as np

from mipguide.problem import Ints


def erdos_renyi(nodes: int, probability: float, rng: np.random.Generator) -> Ints:
    # Drawing the count and then the pairs' numbers costs O(edges), not O(nodes²).
    pairs = nodes * (nodes - 1) // 2
    chosen = np.sort(rng.choice(pairs, rng.binomial(pairs, probability), replace=False))
    v = ((1 + np.sqrt(1 + 8 * chosen)) // 2).astype(np.int64)
    return np.column_stack([chosen - v * (v - 1) // 2, v])


def barabasi_albert(nodes: int, affinity: int, rng: np.random.Generator) -> Ints:
    """Each new node joins `affinity` earlier ones, drawn in proportion to their degree."""
    edges = np.empty(((nodes - affinity) * affinity, 2), dtype=np.int64)
    edges[:, 1] = np.repeat(np.arange(affinity, nodes), affinity)
    edges[:affinity, 0] = np.arange(affinity)
    for start in range(affinity, len(edges), affinity):
        ends = edges[:start].ravel()  # a node stands here once for each of its edges
        targets: set[int] = set()
        while len(targets) < affinity:
            targets.update(rng.choice(ends, affinity - len(targets)).tolist())
        edges[start : start + affinity, 0] = sorted(targets)
    return edges


def clique_cover(nodes: int, edges: Ints) -> list[list[int]]:
    """Cliques that hold every edge once: a greedy partition of the nodes, then leftover edges."""
    neighbours: list[set[int]] = [set() for _ in range(nodes)]
    for u, v in edges.tolist():
        neighbours[u].add(v)
        neighbours[v].add(u)

    def by_degree(node: int) -> tuple[int, int]:
        return -len(neighbours[node]), node

    owner = np.full(nodes, -1)
    cliques = []
    for centre in sorted(range(nodes), key=by_degree):
        if owner[centre] >= 0:
            continue
        clique = [centre]
        for node in sorted(neighbours[centre], key=by_degree):
            if owner[node] < 0 and neighbours[node].issuperset(clique):
                clique.append(node)
        owner[clique] = centre
        if len(clique) > 1:
            cliques.append(clique)
    return cliques + edges[owner[edges[:, 0]] != owner[edges[:, 1]]].tolist()

"""Prints paper.yaml's MIPLIB names, by the rule in docs/cuts.md.

Usage: python scripts/choose_miplib.py miplib2017.csv (the collection's table, from its site)
"""

import hashlib
import re
import sys

import pandas as pd
import yaml
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

MAX_NONZEROS = 2_000_000
WANTED = {"train": 64, "validation": 16, "test": 50, "large": 50, "general": 50}


def with_relatives(table: pd.DataFrame) -> pd.Series:
    """A number for each set of relatives: those that share MIPLIB's group or a series' name."""
    series = table["name"].str.lower().str.extract(r"^(neos.*|ns\d+|eil|mik|[a-z]{3,}|.*)")[0]
    group = table["group"].where(table["group"] != "–", table["name"])
    codes, names = pd.factorize(pd.concat(["series " + series, "group " + group]))
    links = coo_array(([1] * len(table), codes.reshape(2, -1)), (len(names),) * 2)
    return pd.Series(connected_components(links)[1][codes[: len(table)]], table.index)


def choose(path: str) -> dict[str, list[str]]:
    table = pd.read_csv(path, usecols=[0, 1, 7, 9, 10, 11], dtype=str).fillna("")
    table.columns = ["name", "status", "nonzeros", "group", "objective", "tags"]
    table["nonzeros"] = table["nonzeros"].astype(float)
    table["relatives"] = with_relatives(table)
    table = table[
        (table["status"] == "easy")
        & (table["nonzeros"] <= MAX_NONZEROS)
        & ~table["tags"].str.contains("infeasible|indicator|numerics")
        & table["objective"].map(lambda text: bool(re.fullmatch(r"[-+.\deE]+", text)))
    ]
    table = table.sort_values("name", key=lambda names: names.map(shuffled))
    partitioning = table["tags"].str.contains("set_partitioning")

    chosen: dict[str, list[str]] = {split: [] for split in WANTED}
    used = set()

    def fill(split: str, candidates: pd.DataFrame) -> None:
        for relatives, group in candidates.groupby("relatives", sort=False):
            if relatives not in used and (room := WANTED[split] - len(chosen[split])):
                chosen[split] += list(group["name"][:room])
                used.add(relatives)

    threshold = table[partitioning]["nonzeros"].quantile(0.7)
    fill("large", table[partitioning & (table["nonzeros"] > threshold)])
    for split in ("test", "validation", "train"):
        fill(split, table[partitioning & (table["nonzeros"] <= threshold)])
    fill("general", table[~partitioning])
    return {split: sorted(names) for split, names in chosen.items()}


def shuffled(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()


if __name__ == "__main__":
    print(yaml.safe_dump(choose(sys.argv[1]), default_flow_style=None, sort_keys=False, width=88))

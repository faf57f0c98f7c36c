"""Tables as CSV, Markdown and LaTeX. In each, a user's names stay plain text."""

import re
from pathlib import Path

import pandas as pd

from mipguide.runtime.writing import write_text

NAMES = ["family", "instance", "method", "remark"]


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """A name that a spreadsheet would run as a formula gets a leading apostrophe."""
    names = {
        column: table[column].astype(str).str.replace(r"^(?=[=+\-@\t\r'])", "'", regex=True)
        for column in table.columns.intersection(NAMES)
    }
    write_text(path, table.assign(**names).to_csv(index=False))


def read_csv(path: Path, escaped: bool = True) -> pd.DataFrame:
    table = pd.read_csv(path, dtype=dict.fromkeys(NAMES, str), keep_default_na=False, na_values="")
    for column in table.columns.intersection(NAMES):
        table[column] = table[column].fillna("").str.removeprefix("'" if escaped else "")
    return table


def markdown(table: pd.DataFrame) -> str:
    def escape(cell: object) -> str:
        # An underscore within a word is no emphasis.
        return re.sub(r"[\\`*<>\[\]|&~$]|\b_|_\b", r"\\\g<0>", str(cell)).replace("\n", " ")

    return table.map(escape).to_markdown(index=False, disable_numparse=True) + "\n"


def latex(table: pd.DataFrame) -> str:
    style = table.style.hide().format(escape="latex").format_index(escape="latex", axis="columns")
    text = style.to_latex(hrules=True)
    for character, command in {"<": "textless", ">": "textgreater", "×": "texttimes"}.items():
        text = text.replace(character, f"\\{command}{{}}")
    return text.replace("–", "--")


def write_table(table: pd.DataFrame, shown: pd.DataFrame, path: Path) -> None:
    """The full figures at `path`, and beside it the `shown` ones in .md and .tex files."""
    write_text(path.with_suffix(".md"), markdown(shown))
    write_text(path.with_suffix(".tex"), latex(shown))
    write_csv(table, path)

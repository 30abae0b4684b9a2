"""The real data sets that ship with the app."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from annstudio.model.data.table import Column, ColumnKind, Role, Table, table_of
from annstudio.resources import resource_path


@dataclass(frozen=True)
class Sample:
    title: str
    about: str
    credit: str


SAMPLES = {
    "iris": Sample("Iris", "150 flowers of three species, with four measurements in cm.", "R. A. Fisher"),
    "wine": Sample("Wine", "178 wines of three cultivars, with 13 chemical measurements.", "M. Forina and others"),
    "digits": Sample("Digits", "1,797 handwritten digits of 8 × 8 pixels.", "E. Alpaydin"),
}


def credit_line(key: str) -> str:
    sample = SAMPLES[key]
    return f"{sample.about} Data: {sample.credit}, from the UCI Machine Learning Repository through scikit-learn."


@cache
def load_sample(key: str) -> Table:
    """Each file is columns of numbers, then the class."""
    header, *lines = resource_path("datasets", f"{key}.csv").read_text("utf-8").splitlines()
    *names, target = header.split(",")
    numbers = np.loadtxt(lines, delimiter=",", usecols=range(len(names))).T.copy()
    levels, codes = np.unique([line.rpartition(",")[2] for line in lines], return_inverse=True)
    classes = Column(target, codes.astype(np.float64), Role.TARGET, ColumnKind.CATEGORY, tuple(levels.tolist()))
    return table_of(*map(Column, names, numbers), classes, name=SAMPLES[key].title)

"""Projects and experiments for tests."""

import numpy as np

from annstudio.analysis.experiments.factors import parse_factor
from annstudio.analysis.experiments.runner import Runner
from annstudio.analysis.experiments.study import plan_study
from annstudio.datasets.samples import load_sample
from annstudio.datasets.starter import starter_project
from annstudio.defaults.configure import apply_options
from annstudio.model.data.table import Column, Role, table_of
from annstudio.model.experiment import Design


def xor(**options):
    return apply_options(starter_project(), {"hidden": (2,), **options})


def iris(**options):
    return apply_options(load_sample("iris"), {"hidden": (4,), "epochs": 30, **options})


def measurements(rows=16, curve=0.0, noise=5.0):
    """A few noisy measurements of a plane, which `curve` bends."""
    random = np.random.default_rng(1)
    a, b = random.uniform(-1, 1, (2, rows))
    amount = 100 + 20 * a - 10 * b + curve * a**2 + random.normal(0, noise, rows)
    return table_of(Column("a", a), Column("b", b), Column("amount", amount, Role.TARGET))


def factors(**texts):
    return tuple(parse_factor(name, text) for name, text in texts.items())


def design(repeats, folds=0, fixed=None, **varied):
    return Design(repeats, folds, factors(**varied), factors(**(fixed or {})))


def conduct(project, plan, workers=None):
    return Runner(plan_study(project, plan)).run(workers=workers)

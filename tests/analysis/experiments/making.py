"""Projects and experiments for tests."""

from annstudio.analysis.experiments.factors import parse_factor
from annstudio.analysis.experiments.runner import Runner
from annstudio.analysis.experiments.study import plan_study
from annstudio.datasets.samples import load_sample
from annstudio.datasets.starter import starter_project
from annstudio.defaults.configure import apply_options
from annstudio.model.experiment import Design


def xor(**options):
    return apply_options(starter_project(), {"hidden": (2,), **options})


def iris(**options):
    return apply_options(load_sample("iris"), {"hidden": (4,), "epochs": 30, **options})


def factors(**texts):
    return tuple(parse_factor(name, text) for name, text in texts.items())


def design(repeats, folds=0, fixed=None, **varied):
    return Design(repeats, folds, factors(**varied), factors(**(fixed or {})))


def conduct(project, plan, workers=None):
    return Runner(plan_study(project, plan)).run(workers=workers)

"""The proposal's held-out accuracy beside scikit-learn's scaled MLPClassifier, over 40 splits.

    python -m tests.benchmarks.accuracy [FOLDER]

FOLDER holds penguins/penguins.csv, weka/vote.arff and uci/sonar.all-data; without it, those three are left out.
"Validation" is the score that `train` prints; both learn from the same rows. As those rows also choose our best epoch,
"test" first sets aside rows that neither sees, and scikit-learn then learns from our validation rows as well.
"All rows" is our score on those test rows with `--validation 0`, where both learn from the same rows again.
"""

import sys
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn import datasets
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from annstudio.defaults.configure import apply_options, propose
from annstudio.engine.metrics import evaluate
from annstudio.engine.trainer import train
from annstudio.files.tables.options import ReadOptions
from annstudio.files.tables.read import read_table
from annstudio.model.data.encode import encode_inputs
from annstudio.model.data.table import Column, ColumnKind, Role, Split, table_of
from annstudio.model.edits.splitting import split_table

SEEDS = range(40)
FILES = {
    "penguins": ("penguins/penguins.csv", "species"),
    "vote": ("weka/vote.arff", "Class"),
    "sonar": ("uci/sonar.all-data", "col 61"),
}


def tables(folder):
    for name in ("iris", "wine", "digits"):
        inputs, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
        levels = tuple(map(str, range(classes.max() + 1)))
        target = Column("class", classes.astype(float), Role.TARGET, ColumnKind.CATEGORY, levels)
        yield name, table_of(*(Column(f"x{n}", cells.copy()) for n, cells in enumerate(inputs.T)), target)
    for name, (path, target) in FILES.items() if folder else ():
        yield name, read_table(folder / path, ReadOptions(targets=(target,))).table


def with_test_rows(table, seed):
    held = split_table(table, 0.2, seed + 1000).parts == Split.VALIDATION
    return replace(table, parts=np.where(held, Split.TEST, Split.TRAIN).astype(np.uint8))


def ours(project, part):
    return evaluate(train(project)).score(part).accuracy


def theirs(project, part):
    table = project.table
    inputs, classes = encode_inputs(project.encoding, table), table.targets[0].values
    learnt, held = table.labelled & (table.parts < part), table.rows(part)
    model = make_pipeline(StandardScaler(), MLPClassifier(random_state=project.settings.seed))
    return model.fit(inputs[learnt], classes[learnt]).score(inputs[held], classes[held])


def main():
    warnings.simplefilter("ignore")
    print(f"{'':10}{'validation':>12}{'sklearn':>9}{'test':>9}{'sklearn':>9}{'all rows':>9}")
    for name, table in tables(Path(sys.argv[1]) if sys.argv[1:] else None):
        scores = []
        for seed in SEEDS:
            tested = with_test_rows(table, seed)
            cases = (propose(table, seed), Split.VALIDATION), (propose(tested, seed), Split.TEST)
            whole = ours(apply_options(tested, {"validation": 0, "seed": seed}), Split.TEST)
            scores.append([*(score(*case) for case in cases for score in (ours, theirs)), whole])
        print(f"{name:13}" + "".join(f"{mean:9.1%}" for mean in np.mean(scores, axis=0)), flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()

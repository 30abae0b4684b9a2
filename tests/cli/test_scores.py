"""The scores that `train` and `prune` print, against scikit-learn on what `predict` answers."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error, r2_score, roc_auc_score, root_mean_squared_error

from tests.cli.running import Commands

A, B, NOISE = np.random.default_rng(0).normal(size=(3, 160))
COLUMNS = {
    "price": 500 + 80 * A + 30 * NOISE,
    "sold": (A + NOISE > 0).astype(int),
    "size": np.array(["s", "m", "l"])[np.digitize(B, [-0.5, 0.5])],
}
NONE = dict.fromkeys(("rmse", "mae", "r2", "auc"))


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda command: Commands(capsys).run(command).out


def train(*targets):
    lines = [",".join(map(str, row)) for row in zip(A, B, *(COLUMNS[name] for name in targets), strict=True)]
    for name, some in (("rows.csv", lines[:100]), ("test.csv", lines[100:])):
        Path(name).write_text("\n".join([",".join(["a", "b", *targets]), *some]))
    return "train rows.csv --test test.csv --hidden 3 --save p.ann " + " ".join(f"--target {name}" for name in targets)


def expected(run, target):
    answers, truth = json.loads(run("predict p.ann test.csv --json")), COLUMNS[target][100:]
    if target == "price":
        prices = [row["price"] for row in answers]
        measures = {"rmse": root_mean_squared_error, "mae": mean_absolute_error, "r2": r2_score}
        return NONE | {name: measure(truth, prices) for name, measure in measures.items()}
    return NONE | {"auc": roc_auc_score(truth, [row["output:sold"] for row in answers])} if target == "sold" else NONE


@pytest.mark.parametrize("target", COLUMNS)
def test_train_and_prune_score_in_the_targets_own_units(run, target):
    for command in (train(target), "prune p.ann --method magnitude --keep 9 --save p.ann"):
        scores = json.loads(run(f"{command} --json"))["test"]
        assert {name: scores[name] for name in NONE} == pytest.approx(expected(run, target))


def test_tied_outputs_count_half_in_the_auc(run):
    scores = json.loads(run(f"{train('sold')} --hidden 1 --activation relu --epochs 0 --json"))["test"]
    assert scores["auc"] == pytest.approx(expected(run, "sold")["auc"])


def test_several_targets_are_never_pooled(run):
    scores = json.loads(run(f"{train('price', 'sold')} --json"))["test"]
    assert {name: scores[name] for name in NONE} == NONE
    assert scores["targets"] == {name: pytest.approx(expected(run, name)) for name in ("price", "sold")}


def test_settings_are_named_as_in_the_window(run):
    printed = run(f"{train('sold')} --optimizer sgd --batch 1 --rate 0.1")
    assert "Optimiser: Gradient descent; Learning rate: 0.1; Momentum: 0.9; Update after: Each row" in printed

import numpy as np
import pytest

from annstudio.datasets.samples import load_sample


@pytest.mark.parametrize(
    ("key", "classes", "first_mean"),
    [
        ("iris", [50, 50, 50], 5.8433),
        ("wine", [59, 71, 48], 13.0006),
        ("digits", [178, 182, 177, 183, 181, 182, 181, 179, 174, 180], 0),
    ],
)
def test_shipped_sets_have_their_published_figures(key, classes, first_mean):
    table = load_sample(key)
    assert np.bincount(table.targets[0].values.astype(int)).tolist() == classes
    assert table.inputs[0].values.mean() == pytest.approx(first_mean, abs=1e-4)

from functools import cache

import numpy as np
import pytest

from annstudio.analysis.logic.bits import Function, packed
from annstudio.analysis.logic.formula import function_of
from annstudio.analysis.logic.parser import parse
from annstudio.analysis.logic.trees import Branch, smallest_tree
from annstudio.datasets.truth_tables import input_rows, variable_names


@pytest.mark.parametrize(("count", "leaves"), [(3, 6), (5, 20), (7, 70), (9, 252)])
def test_majority(count, leaves):
    size = smallest_tree(function_of(parse(f"majority({','.join(variable_names(count))})")))
    assert (size.leaves, size.exact) == (leaves, True)


def test_past_the_exact_size_it_is_a_bound():
    size = smallest_tree(function_of(parse(" and ".join(variable_names(16)))))
    assert (size.leaves, size.exact) == (17, False)


def test_variables_that_do_not_matter_leave_it_exact():
    size = smallest_tree(function_of(parse("A xor P"), variable_names(16)))
    assert (size.leaves, size.exact) == (4, True)


@pytest.mark.parametrize("seed", range(20))
def test_random_tables_agree_with_plain_recursion(seed):
    signs, bits = np.random.default_rng(seed).choice([-1, 0, 1], 32), input_rows(5)

    @cache
    def fewest(rows):
        if not {-1, 1} <= {signs[row] for row in rows}:
            return 1
        splits = [[tuple(row for row in rows if bits[row, k] == value) for value in (0, 1)] for k in range(5)]
        return min(fewest(low) + fewest(high) for low, high in splits if low and high)

    size = smallest_tree(Function(tuple("ABCDE"), packed(signs > 0), packed(signs < 0)))
    assert size.leaves == fewest(tuple(range(32)))
    for row in np.flatnonzero(signs):
        node = size.tree
        while isinstance(node, Branch):
            node = node.high if bits[row, "ABCDE".index(node.variable)] else node.low
        assert node == (signs[row] > 0)

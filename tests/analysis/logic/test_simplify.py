from itertools import combinations, product

import numpy as np
import pytest

from annstudio.analysis.logic.bits import Function, packed
from annstudio.analysis.logic.formula import Op, function_of
from annstudio.analysis.logic.normal_forms import shortest_groups
from annstudio.analysis.logic.parser import parse
from annstudio.analysis.logic.simplify import shared_formula, simplest_formula
from annstudio.datasets.truth_tables import input_rows


@pytest.mark.parametrize(
    ("text", "simplest"),
    [
        ("AB + AB'", "A"),
        ("A or not A", "1"),
        ("A'B + AB'", "A ⊕ B"),
        ("AB + A'B'", "A ↔ B"),
        ("AB + A'C + BC", "(A ∧ B) ∨ (¬A ∧ C)"),
        ("AB + AC", "A ∧ (B ∨ C)"),
        ("AB' + AC + B'C", "majority(A, ¬B, C)"),
        ("!parity(A, B, C)", "¬(A ⊕ B ⊕ C)"),
        ("A -> B", "¬A ∨ B"),
    ],
)
def test_simplest_formula(text, simplest):
    assert str(simplest_formula(function_of(parse(text)))) == simplest


@pytest.mark.parametrize("to_formula", [simplest_formula, shared_formula])
def test_random_tables_keep_every_row_that_matters(to_formula):
    random = np.random.default_rng(0)
    for count in [1, 2, 3, 4, 5, 7] * 15:
        signs = random.choice([-1, 0, 1], 2**count, p=random.dirichlet([1, 1, 1]))
        function = Function(tuple("ABCDEFG"[:count]), packed(signs > 0), packed(signs < 0))
        found = function_of(to_formula(function), function.variables)
        assert not found.true & function.false and not found.false & function.true


def test_no_dnf_of_three_variables_has_fewer_terms():
    bits = input_rows(3)
    cubes = [packed(((bits == cube) | (np.array(cube) == 2)).all(axis=1)) for cube in product((0, 1, 2), repeat=3)]
    fewest = {}
    for size in range(5):
        for chosen in combinations(cubes, size):
            fewest.setdefault(int(np.bitwise_or.reduce([0, *chosen])), size)
    found = {true: len(shortest_groups(Function(tuple("ABC"), true, true ^ 255), Op.OR, 9)) for true in range(256)}
    assert found == fewest

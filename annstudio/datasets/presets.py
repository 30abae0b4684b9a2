"""Ready-made Boolean tables."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from annstudio.datasets.truth_tables import input_rows, truth_table, variable_names
from annstudio.model.arrays import Floats
from annstudio.model.data.table import Column, Recipe, Role, Table, table_of
from annstudio.model.errors import StudioError
from annstudio.model.settings import SETTINGS

TWO_INPUT_FUNCTIONS = {
    "AND": ("0001", "A and B"),
    "OR": ("0111", "A or B"),
    "XOR": ("0110", "A xor B"),
    "NAND": ("1110", "not (A and B)"),
    "NOR": ("1000", "not (A or B)"),
    "EQUIVALENT": ("1001", "A <-> B"),
    "IMPLIES": ("1101", "A -> B"),
    "B IMPLIES A": ("1011", "B -> A"),
    "A AND NOT B": ("0010", "A and not B"),
    "B AND NOT A": ("0100", "B and not A"),
    "A": ("0011", "A"),
    "B": ("0101", "B"),
    "NOT A": ("1100", "not A"),
    "NOT B": ("1010", "not B"),
    "FALSE": ("0000", "false"),
    "TRUE": ("1111", "true"),
}
"""By name: the targets for rows 00, 01, 10 and 11, and a formula."""

TEN_ROWS = "10101010 01100010 00100100 10001001 00110001 11101010 01010011 11111011 11111111 11100110"


def two_input_function(name: str) -> Table:
    bits, formula = TWO_INPUT_FUNCTIONS[name]
    return replace(truth_table("AB", {"y": [int(bit) for bit in bits]}, name), formula=formula)


def majority(count: int = 3) -> Table:
    """At least half of the inputs are on."""
    return _function(Recipe("majority", count), lambda bits: 2 * bits.sum(axis=1) >= count)


def parity(count: int = 3) -> Table:
    return _function(Recipe("parity", count), lambda bits: bits.sum(axis=1) % 2)


def symmetry(count: int = 4) -> Table:
    return _function(Recipe("symmetry", count), lambda bits: (bits == bits[:, ::-1]).all(axis=1))


def random_function(count: int = 3, seed: int = 0) -> Table:
    SETTINGS["seed"].check(seed)
    return _function(Recipe("random", count, seed=seed), lambda b: np.random.default_rng(seed).integers(2, size=len(b)))


def half_adder() -> Table:
    table = truth_table("AB", {"sum": [0, 1, 1, 0], "carry": [0, 0, 0, 1]}, "Half adder")
    return replace(table, recipe=Recipe("half_adder", 2))


def encoder(count: int = 8) -> Table:
    """One input is on in each row, and the outputs repeat the inputs."""
    _check_count("encoder", count)
    inputs = [Column(f"x{n}", row) for n, row in enumerate(np.eye(count), 1)]
    targets = [Column(f"y{n}", column.values, Role.TARGET) for n, column in enumerate(inputs, 1)]
    return replace(table_of(*inputs, *targets, name="Encoder"), recipe=Recipe("encoder", count))


def ten_rows() -> Table:
    """Ten of the 128 rows of seven inputs, in which a rule hides: not C, or D."""
    *inputs, target = np.array([[float(bit) for bit in row] for row in TEN_ROWS.split()]).T.copy()
    columns = [*map(Column, variable_names(7), inputs), Column("y", target, Role.TARGET)]
    return replace(table_of(*columns, name="Ten rows"), recipe=Recipe("ten_rows", 7))


@dataclass(frozen=True)
class Preset:
    title: str
    about: str
    make: Callable[[Recipe], Table]
    size: int
    """The usual number of inputs."""
    sizes: range | None = None
    """The numbers of inputs that may be chosen."""
    has_seed: bool = False


ANY_SIZE = range(1, 17)
PRESETS = {
    "majority": Preset(
        "Majority", "1 where at least half of the inputs are 1.", lambda r: majority(r.size), 3, ANY_SIZE
    ),
    "parity": Preset("Parity", "1 where an odd number of inputs are 1.", lambda r: parity(r.size), 3, ANY_SIZE),
    "symmetry": Preset(
        "Symmetry", "1 where the inputs read the same backwards.", lambda r: symmetry(r.size), 4, ANY_SIZE
    ),
    "random": Preset(
        "Random", "A coin is tossed for each row.", lambda r: random_function(r.size, r.seed), 3, ANY_SIZE, True
    ),
    "half_adder": Preset("Half adder", "Two outputs: the sum and the carry of two bits.", lambda _: half_adder(), 2),
    "encoder": Preset(
        "Encoder", "Repeat the inputs through a narrow layer.", lambda r: encoder(r.size), 8, range(2, 65)
    ),
    "ten_rows": Preset("Ten rows", "Ten rows of seven inputs. Which two matter?", lambda _: ten_rows(), 7),
}


def _function(recipe: Recipe, rule: Callable[[Floats], np.ndarray]) -> Table:
    _check_count(recipe.generator, recipe.size)
    names, key = variable_names(recipe.size), recipe.generator
    table = truth_table(names, {"y": rule(input_rows(recipe.size))}, PRESETS[key].title)
    return replace(table, recipe=recipe, formula=f"{key}({', '.join(names)})" if key in ("majority", "parity") else "")


def _check_count(key: str, count: int) -> None:
    preset = PRESETS[key]
    if preset.sizes and count not in preset.sizes:
        raise StudioError(f"{preset.title} takes from {preset.sizes[0]} to {preset.sizes[-1]} inputs, not {count:,}.")

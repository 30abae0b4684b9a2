import numpy as np

from annstudio.datasets.presets import encoder
from annstudio.datasets.samples import load_sample
from annstudio.model.data.images import image_shape, pixel_range
from annstudio.model.data.table import Column, Role, table_of
from annstudio.model.network.build import Architecture, new_project
from annstudio.model.settings import Settings


def on(table):
    return new_project(table, Architecture(), Settings())


def unnamed(cells):
    inputs = [Column(f"col {number}", values) for number, values in enumerate(cells, 1)]
    return on(table_of(*inputs, Column("y", np.zeros(len(cells[0])), Role.TARGET)))


def test_digits_are_pictures_with_or_without_a_header():
    digits = load_sample("digits")
    assert image_shape(on(digits)) == image_shape(unnamed([c.values for c in digits.inputs])) == (8, 8)
    assert pixel_range(on(digits)) == (0, 16)


def test_a_square_number_of_measurements_is_no_picture():
    assert image_shape(unnamed(np.random.default_rng(0).normal(size=(64, 300)))) is None
    assert image_shape(on(encoder(36))) is None
    assert image_shape(on(load_sample("iris"))) is None

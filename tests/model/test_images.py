import numpy as np

from annstudio.files.samples import load_sample
from annstudio.model.build import Shape, new_project
from annstudio.model.images import image_shape, pixel_range
from annstudio.model.presets import encoder
from annstudio.model.settings import Settings
from annstudio.model.table import Column, Role, table_of


def on(table):
    return new_project(table, Shape(), Settings())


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

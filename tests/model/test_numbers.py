import pytest

from annstudio.analysis.experiments.factors import choices_of, parse_factor
from annstudio.defaults.options import parse_option
from annstudio.model.errors import StudioError
from annstudio.model.numbers import parse_number, parse_whole


@pytest.mark.parametrize(
    ("text", "value"),
    [("0,5", 0.5), ("0,125", 0.125), ("1,25", 1.25), ("1,234.5", 1234.5), ("1,000,000", 1e6), ("−1 000", -1000)],
)
def test_a_number_that_can_mean_one_thing_is_read(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["1,000", "-12,500", "1/1,000"])
def test_a_comma_that_could_mean_two_things_is_refused(text):
    with pytest.raises(StudioError, match=r"could be -?\d+ or -?\d+\.\d+"):
        parse_number(text)


@pytest.mark.parametrize("text", ["10,000", "10.000", "10 000", "1e4", " 10000 "])
def test_in_a_count_a_comma_groups_thousands(text):
    assert parse_whole(text) == parse_option("epochs", text)[1] == 10_000


def test_options_take_what_fields_take():
    assert [parse_option(*pair)[1] for pair in (("hidden", "8 8"), ("init-range", "auto"))] == [(8, 8), None]


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("epochs", "1,000, 10,000", [1000, 10_000]),
        ("epochs", "10,000", [10_000]),
        ("batch", "1,8,32", [1, 8, 32]),
        ("batch", "1,8, 32", [1, 8, 32]),
        ("rate", "0,05", [0.05]),
        ("momentum", "0,0.5,0.9", [0, 0.5, 0.9]),
        ("momentum", "0,0.5, 0.9", [0, 0.5, 0.9]),
    ],
)
def test_a_list_of_values_to_try(name, text, values):
    factor = parse_factor(name, text)
    assert [choices_of([factor], [value])[name] for value in factor.values] == values

"""Small matrix operations, written out in full so that every partial result stays in a register."""

from collections.abc import Callable
from itertools import product

from numba.core import cgutils

from annstudio.engine.job import Indices, Reals
from annstudio.engine.kernels.language import INDEX, Code, primitive
from annstudio.engine.kernels.vectors import (
    FUSED,
    LANES,
    NUMBERS,
    Vector,
    first_lanes,
    in_every_lane,
    load,
    shuffled,
    store,
)


def _times(builder: Code, count: int, step: Code) -> Code:
    return builder.mul(INDEX(count), step)


def _evens_and_odds(builder: Code, vectors: list[Code]) -> tuple[list[Code], list[Code]]:
    """Of each pair of vectors laid end to end."""
    pairs = list(zip(vectors[::2], vectors[1::2], strict=True))
    evens, odds = ([shuffled(builder, *pair, range(first, 2 * LANES, 2)) for pair in pairs] for first in (0, 1))
    return evens, odds


def patch_product(height: int, width: int) -> Callable[..., None]:
    """One patch of `products.multiply`: that many lines of the result, by that many vectors."""

    @primitive(None, Reals, int, int, Reals, int, int, Reals, int, int, int, int, bool)
    def multiply_patch(builder: Code, *arguments: Code) -> None:
        result, result_line, result_vector, left, left_line, left_term, right, right_term, right_vector = arguments[:9]
        lines, terms, fresh = arguments[9:]
        # A short patch repeats its last line, which stores the same numbers twice and needs no code of its own.
        last = builder.sub(lines, INDEX(1))
        chosen = [builder.select(builder.icmp_signed("<", INDEX(n), last), INDEX(n), last) for n in range(height)]
        lefts = [builder.gep(left, [builder.mul(line, left_line)]) for line in chosen]
        cells = list(product(range(height), range(width)))
        places = [builder.add(builder.mul(chosen[i], result_line), _times(builder, j, result_vector)) for i, j in cells]
        sums = [cgutils.alloca_once_value(builder, NUMBERS(None)) for _ in cells]
        with builder.if_then(builder.not_(fresh)):
            for total, place in zip(sums, places, strict=True):
                builder.store(load(builder, result, place), total)
        with cgutils.for_range(builder, terms) as loop:
            term, column = builder.gep(right, [builder.mul(loop.index, right_term)]), builder.mul(loop.index, left_term)
            vectors = [load(builder, term, _times(builder, j, right_vector)) for j in range(width)]
            factors = [in_every_lane(builder, builder.load(builder.gep(line, [column]))) for line in lefts]
            for total, (i, j) in zip(sums, cells, strict=True):
                addition = builder.fmul(factors[i], vectors[j], flags=FUSED)
                builder.store(builder.fadd(builder.load(total), addition, flags=FUSED), total)
        for total, place in zip(sums, places, strict=True):
            store(builder, result, place, builder.load(total))

    return multiply_patch


def square_turn(columns: int) -> Callable[..., None]:
    """Transpose `LANES` lines, picked by an order, and store their first columns. Lines past `count` become `fill`."""

    @primitive(None, Reals, int, Reals, int, Indices, int, int, Vector)
    def turn_square(builder: Code, *arguments: Code) -> None:
        result, result_line, source, source_line, order, first, count, fill = arguments
        picks = [builder.load(builder.gep(order, [builder.add(first, INDEX(n))])) for n in range(LANES)]
        vectors = [load(builder, source, builder.mul(pick, source_line)) for pick in picks]
        for _ in range(LANES.bit_length() - 1):
            evens, odds = _evens_and_odds(builder, vectors)
            vectors = evens + odds
        real = first_lanes(builder, count)
        for number, vector in enumerate(vectors[:columns]):
            store(builder, result, _times(builder, number, result_line), builder.select(real, vector, fill))

    return turn_square


@primitive(Vector, Reals, int, int, Reals, int)
def dot_products(builder: Code, weights: Code, strip_size: Code, strips: Code, deltas: Code, at: Code) -> Code:
    """Lane n is the sum, over the strips, of the strip's n-th vector times its units' deltas."""
    first = load(builder, deltas, at)
    lines = [INDEX(n * LANES) for n in range(LANES)]
    sums = [cgutils.alloca_once_value(builder, builder.fmul(load(builder, weights, line), first)) for line in lines]
    with cgutils.for_range(builder, strips, start=INDEX(1)) as loop:
        strip = builder.gep(weights, [builder.mul(loop.index, strip_size)])
        factor = load(builder, deltas, builder.add(at, _times(builder, LANES, loop.index)))
        for total, line in zip(sums, lines, strict=True):
            addition = builder.fmul(load(builder, strip, line), factor, flags=FUSED)
            builder.store(builder.fadd(builder.load(total), addition, flags=FUSED), total)
    vectors = [builder.load(total) for total in sums]
    while len(vectors) > 1:
        vectors = [builder.fadd(*pair) for pair in zip(*_evens_and_odds(builder, vectors), strict=True)]
    return vectors[0]

"""The matrix products. Over a tile, a vector holds one unit's rows; for a lone row, it holds neighbouring units."""

import math

from annstudio.engine.job import Block, Indices, Job, Reals
from annstudio.engine.kernels.language import DOUBLE, inlined, kernel
from annstudio.engine.kernels.loops import steps
from annstudio.engine.kernels.unrolled import (
    FROM_BIASES,
    FROM_RESULT,
    FROM_ZERO,
    Matrix,
    dot_products,
    patch_product,
    square_turn,
)
from annstudio.engine.kernels.vectors import BITS, LANES, Vector, first_lanes, load, onward, spread, store, where

WIDEST = 4 if LANES * BITS == 512 else 3
"""The vectors across a patch of four lines that the registers have room for."""
CACHED_SLOTS = 64 if DOUBLE else 128
"""A tile of this many slots stays in the first-level cache."""

patch_4, patch_3, patch_2, patch_1 = (patch_product(*shape) for shape in ((4, 4), (4, 3), (4, 2), (8, 1)))
turn_all, turn_two = square_turn(LANES), square_turn(2)


@inlined
def strips_of(block: Block) -> int:
    return (block.size + LANES - 1) // LANES


@inlined
def corner(matrix: Matrix, down: int, across: int) -> Matrix:
    return onward(matrix[0], down * matrix[1] + across * matrix[2]), matrix[1], matrix[2]


@inlined
def multiply(result: Matrix, left: Matrix, right: Matrix, lines: int, vectors: int, terms: int, start: int) -> None:
    """result[line, vector] = start + the sum of left[line, term] * right[term, vector]."""
    done = 0
    while done < vectors:
        width = 2 if WIDEST == 3 and vectors - done == 4 else min(WIDEST, vectors - done)
        for line in steps(0, lines, 4 if width > 1 else 8):
            parts = corner(result, line, done), corner(left, line, 0), corner(right, 0, done)
            if WIDEST == 4 and width == 4:
                patch_4(*parts, lines - line, terms, start)
            elif width == 3:
                patch_3(*parts, lines - line, terms, start)
            elif width == 2:
                patch_2(*parts, lines - line, terms, start)
            else:
                patch_1(*parts, lines - line, terms, start)
        done += width


@kernel
def turn(
    result: Reals,
    stride: int,
    source: Reals,
    line: int,
    order: Indices,
    first: int,
    count: int,
    columns: int,
    fill: float,
) -> None:
    """result[column, n] = source[order[first + n], column], with n padded to whole vectors by `fill`."""
    for done in steps(0, count, LANES):
        if columns <= 2:
            turn_two(onward(result, done), stride, source, line, order, first + done, count - done, fill)
            continue
        for column in steps(0, columns, LANES):
            into = onward(result, column * stride + done)
            turn_all(into, stride, onward(source, column), line, order, first + done, count - done, fill)


@inlined
def fetch_row(job: Job, example: int) -> None:
    for column in steps(0, job.input_count, LANES):
        store(job.values, column, load(job.inputs, example * job.input_count + column))
    for number in steps(job.first_output_block, job.block_count, 1):
        block = job.blocks[number]
        for unit in steps(0, block.size, LANES):
            targets = load(job.targets, example * job.output_count + block.first_target + unit)
            store(job.wanted, block.slot + unit, where(first_lanes(block.size - unit), targets, math.nan))


@kernel
def fetch_tile(job: Job, order: Indices, first: int, count: int) -> None:
    """The rows that pad the tile get no targets, so they teach nothing."""
    turn(job.values, job.stride, job.inputs, job.input_count, order, first, count, job.input_count, 0.0)
    for number in steps(job.first_output_block, job.block_count, 1):
        block = job.blocks[number]
        wanted, targets = onward(job.wanted, block.slot * job.stride), onward(job.targets, block.first_target)
        turn(wanted, job.stride, targets, job.output_count, order, first, count, block.size, math.nan)


@inlined
def row_sums(job: Job, block: Block, strip: int) -> Vector:
    """The weighted sums of the units whose strip starts there."""
    weights, values = job.weights, job.values
    total = load(weights, strip)
    for index in steps(block.first_panel, block.end_panel, 1):
        panel = job.panels[index]
        at, source, end = strip + panel.offset, panel.slot, panel.slot + panel.count
        if panel.count >= 4:
            # Four sums that do not wait for each other.
            second = third = fourth = spread(0.0)
            while source + 4 <= end:
                total += load(weights, at) * values[source]
                second += load(weights, at + LANES) * values[source + 1]
                third += load(weights, at + 2 * LANES) * values[source + 2]
                fourth += load(weights, at + 3 * LANES) * values[source + 3]
                at, source = at + 4 * LANES, source + 4
            total = (total + second) + (third + fourth)
        while source < end:
            total += load(weights, at) * values[source]
            at, source = at + LANES, source + 1
    return total


@inlined
def tile_from(job: Job, work: Reals, slot: int) -> Matrix:
    return onward(work, slot * job.stride), job.stride, LANES


@kernel
def tile_sums(job: Job, block: Block) -> None:
    """The same for a whole block and tile, left in `nets`."""
    start, vectors = FROM_BIASES, job.stride // LANES
    for index in steps(block.first_panel, block.end_panel, 1):
        panel = job.panels[index]
        for source in steps(0, panel.count, CACHED_SLOTS):
            values, terms = tile_from(job, job.values, panel.slot + source), min(CACHED_SLOTS, panel.count - source)
            weights = onward(job.weights, block.start + panel.offset + source * LANES)
            for unit in steps(0, block.size, LANES):
                nets, lines = tile_from(job, job.nets, block.slot + unit), min(LANES, block.size - unit)
                multiply(nets, (weights, 1, LANES), values, lines, vectors, terms, start)
                weights = onward(weights, block.strip_size)
            start = FROM_RESULT


@inlined
def row_errors(job: Job, block: Block, slot: int) -> Vector:
    """For the hidden units from that slot on: the sum of weight times delta over the links that leave them."""
    total = spread(0.0)
    for index in range(block.first_outgoing, block.end_outgoing):
        panel = job.outgoing[index]
        fed, skipped = job.blocks[panel.block], slot - panel.slot
        if not 0 <= skipped < panel.count:
            continue
        weights, count = onward(job.weights, fed.start + panel.offset + skipped * LANES), panel.count - skipped
        if fed.size == 1:
            # Gathering the weights need not wait for the delta, which shortens a tiny network's longest chain.
            column = spread(0.0)
            for source in steps(0, min(count, LANES), 1):
                column = where(first_lanes(source), column, weights[source * LANES])
            total += where(first_lanes(count), column, 0.0) * job.deltas[fed.slot]
        else:
            sums = dot_products((weights, LANES, fed.strip_size), onward(job.deltas, fed.slot), strips_of(fed))
            total += where(first_lanes(count), sums, 0.0)
    return total


@kernel
def tile_errors(job: Job, block: Block) -> None:
    """The same for a whole block and tile, left in `deltas`."""
    stride, vectors = job.stride, job.stride // LANES
    if block.first_outgoing == block.end_outgoing or job.outgoing[block.first_outgoing].count < block.size:
        # The first product will not reach every unit.
        for at in steps(block.slot * stride, (block.slot + block.size) * stride, LANES):
            store(job.deltas, at, 0.0)
    for index in range(block.first_outgoing, block.end_outgoing):
        panel = job.outgoing[index]
        fed = job.blocks[panel.block]
        for source in steps(0, panel.count, CACHED_SLOTS):
            errors, lines = tile_from(job, job.deltas, panel.slot + source), min(CACHED_SLOTS, panel.count - source)
            weights = onward(job.weights, fed.start + panel.offset + source * LANES)
            for unit in steps(0, fed.size, LANES):
                deltas, terms = tile_from(job, job.deltas, fed.slot + unit), min(LANES, fed.size - unit)
                start = FROM_RESULT if unit or index > block.first_outgoing else FROM_ZERO
                multiply(errors, (weights, LANES, 1), deltas, lines, vectors, terms, start)
                weights = onward(weights, fed.strip_size)

"""The matrix products. Over a tile, a vector holds one unit's rows; for a lone row, it holds neighbouring units."""

import math

from annstudio.engine.job import TILE, Block, Indices, Job, Reals
from annstudio.engine.kernels.language import DOUBLE, inlined, kernel
from annstudio.engine.kernels.unrolled import dot_products, patch_product, square_turn
from annstudio.engine.kernels.vectors import BITS, LANES, Vector, first_lanes, load, onward, spread, store, where

WIDEST = 4 if LANES * BITS == 512 else 3
"""The vectors across a patch of four lines that the registers have room for."""
CACHED_SLOTS = 48 if DOUBLE else 96
"""A tile of this many slots stays in the first-level cache."""

patch_4, patch_3, patch_2, patch_1 = (patch_product(*shape) for shape in ((4, 4), (4, 3), (4, 2), (8, 1)))
turn_all, turn_two = square_turn(LANES), square_turn(2)


@kernel
def multiply(
    result: Reals,
    result_line: int,
    result_vector: int,
    left: Reals,
    left_line: int,
    left_term: int,
    right: Reals,
    right_term: int,
    right_vector: int,
    lines: int,
    vectors: int,
    terms: int,
    fresh: bool,
) -> None:
    """result[line, vector] += sum of left[line, term] * right[term, vector]. After each array come its two strides."""
    done = 0
    while done < vectors:
        width = 2 if WIDEST == 3 and vectors - done == 4 else min(WIDEST, vectors - done)
        b, line = onward(right, done * right_vector), 0
        while line < lines:
            c, a = onward(result, line * result_line + done * result_vector), onward(left, line * left_line)
            rest = lines - line
            if WIDEST == 4 and width == 4:
                patch_4(
                    c,
                    result_line,
                    result_vector,
                    a,
                    left_line,
                    left_term,
                    b,
                    right_term,
                    right_vector,
                    rest,
                    terms,
                    fresh,
                )
            elif width == 3:
                patch_3(
                    c,
                    result_line,
                    result_vector,
                    a,
                    left_line,
                    left_term,
                    b,
                    right_term,
                    right_vector,
                    rest,
                    terms,
                    fresh,
                )
            elif width == 2:
                patch_2(
                    c,
                    result_line,
                    result_vector,
                    a,
                    left_line,
                    left_term,
                    b,
                    right_term,
                    right_vector,
                    rest,
                    terms,
                    fresh,
                )
            else:
                patch_1(
                    c,
                    result_line,
                    result_vector,
                    a,
                    left_line,
                    left_term,
                    b,
                    right_term,
                    right_vector,
                    rest,
                    terms,
                    fresh,
                )
            line += 4 if width > 1 else 8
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
    for done in range(0, count, LANES):
        if columns <= 2:
            turn_two(onward(result, done), stride, source, line, order, first + done, count - done, fill)
            continue
        for column in range(0, columns, LANES):
            into = onward(result, column * stride + done)
            turn_all(into, stride, onward(source, column), line, order, first + done, count - done, fill)


@inlined
def fetch_row(job: Job, example: int) -> None:
    for column in range(0, job.input_count, LANES):
        store(job.values, column, load(job.inputs, example * job.input_count + column))
    for number in range(job.first_output_block, job.block_count):
        block = job.blocks[number]
        for unit in range(0, block.size, LANES):
            targets = load(job.targets, example * job.output_count + block.first_target + unit)
            store(job.wanted, block.slot + unit, where(first_lanes(block.size - unit), targets, math.nan))


@kernel
def fetch_tile(job: Job, order: Indices, first: int, count: int) -> None:
    """The rows that pad the tile get no targets, so they teach nothing."""
    turn(job.values, job.stride, job.inputs, job.input_count, order, first, count, job.input_count, 0.0)
    for number in range(job.first_output_block, job.block_count):
        block = job.blocks[number]
        wanted, targets = onward(job.wanted, block.slot * job.stride), onward(job.targets, block.first_target)
        turn(wanted, job.stride, targets, job.output_count, order, first, count, block.size, math.nan)


@inlined
def row_sums(job: Job, block: Block, strip: int) -> Vector:
    """The weighted sums of the units whose strip starts there."""
    weights, values = job.weights, job.values
    total = load(weights, strip)
    for index in range(block.first_panel, block.end_panel):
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


@kernel
def tile_sums(job: Job, block: Block) -> None:
    stride, vectors = job.stride, job.stride // LANES
    for unit in range(block.size):
        bias = job.weights[block.start + unit // LANES * block.strip_size + unit % LANES]
        for row in range(0, stride, LANES):
            store(job.nets, (block.slot + unit) * stride + row, bias)
    for index in range(block.first_panel, block.end_panel):
        panel = job.panels[index]
        for source in range(0, panel.count, CACHED_SLOTS):
            values, terms = onward(job.values, (panel.slot + source) * stride), min(CACHED_SLOTS, panel.count - source)
            weights = onward(job.weights, block.start + panel.offset + source * LANES)
            for unit in range(0, block.size, LANES):
                nets, units = onward(job.nets, (block.slot + unit) * stride), min(LANES, block.size - unit)
                multiply(nets, stride, LANES, weights, 1, LANES, values, stride, LANES, units, vectors, terms, False)
                weights = onward(weights, block.strip_size)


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
            for source in range(min(count, LANES)):
                column = where(first_lanes(source), column, weights[source * LANES])
            total += where(first_lanes(count), column, 0.0) * job.deltas[fed.slot]
        else:
            sums = dot_products(weights, fed.strip_size, (fed.size + LANES - 1) // LANES, job.deltas, fed.slot)
            total += where(first_lanes(count), sums, 0.0)
    return total


@kernel
def tile_errors(job: Job, block: Block) -> None:
    """The same for a whole block and tile, left in `deltas`."""
    stride, vectors = job.stride, job.stride // LANES
    for at in range(block.slot * stride, (block.slot + block.size) * stride, LANES):
        store(job.deltas, at, 0.0)
    for index in range(block.first_outgoing, block.end_outgoing):
        panel = job.outgoing[index]
        fed = job.blocks[panel.block]
        for source in range(0, panel.count, CACHED_SLOTS):
            errors, lines = onward(job.deltas, (panel.slot + source) * stride), min(CACHED_SLOTS, panel.count - source)
            weights = onward(job.weights, fed.start + panel.offset + source * LANES)
            for unit in range(0, fed.size, LANES):
                deltas, terms = onward(job.deltas, (fed.slot + unit) * stride), min(LANES, fed.size - unit)
                multiply(errors, stride, LANES, weights, LANES, 1, deltas, stride, LANES, lines, vectors, terms, False)
                weights = onward(weights, fed.strip_size)


@kernel
def add_descent(job: Job, block: Block, count: int, fresh: bool) -> None:
    """Add input times delta, over a tile of that many rows, to the block's part of `descent`."""
    stride, strips, turned = job.stride, (block.size + LANES - 1) // LANES, job.turned
    for strip in range(strips):
        deltas, rows = onward(job.deltas, (block.slot + strip * LANES) * stride), onward(turned, strip * TILE * LANES)
        turn(rows, LANES, deltas, stride, job.counting, 0, min(LANES, block.size - strip * LANES), stride, 0.0)
        biases = block.start + strip * block.strip_size
        total = spread(0.0) if fresh else load(job.descent, biases)
        for at in range(0, count * LANES, 4 * LANES):
            total += (load(rows, at) + load(rows, at + LANES)) + (
                load(rows, at + 2 * LANES) + load(rows, at + 3 * LANES)
            )
        store(job.descent, biases, total)
    for index in range(block.first_panel, block.end_panel):
        panel = job.panels[index]
        descent, values = onward(job.descent, block.start + panel.offset), onward(job.values, panel.slot * stride)
        multiply(
            descent,
            LANES,
            block.strip_size,
            values,
            stride,
            1,
            turned,
            LANES,
            TILE * LANES,
            panel.count,
            strips,
            count,
            fresh,
        )

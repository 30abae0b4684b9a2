"""Add input times delta, summed over the rows of a tile, to `neg_gradient`. A fresh tile is the first of its batch."""

from annstudio.engine.compiler.loops import steps
from annstudio.engine.compiler.numba_ext import inlined, kernel
from annstudio.engine.compiler.unrolled import FROM_RESULT, FROM_ZERO, dot_products
from annstudio.engine.compiler.vectors import (
    LANES,
    Vector,
    broadcast,
    first_lanes,
    lane_sum,
    load,
    offset,
    store,
    where,
)
from annstudio.engine.kernels.products import multiply, strips_of, tile_from, transpose
from annstudio.engine.state import PROBE, TILE, Block, KernelState

FEW_SOURCES = 4


@inlined
def add_to(state: KernelState, at: int, sums: Vector, units: int, fresh: bool) -> None:
    sums = where(first_lanes(units), sums, 0.0)
    store(state.neg_gradient, at, sums if fresh else sums + load(state.neg_gradient, at))


@kernel
def add_wide(state: KernelState, block: Block, count: int, fresh: bool) -> None:
    """Turn the deltas so that a vector holds neighbouring units, as in the weights, and multiply."""
    stride, strips, transposed = state.stride, strips_of(block), state.transposed
    for strip in steps(0, strips, 1):
        deltas, rows = (
            offset(state.deltas, (block.slot + strip * LANES) * stride),
            offset(transposed, strip * TILE * LANES),
        )
        transpose(rows, LANES, deltas, stride, state.counting, 0, min(LANES, block.size - strip * LANES), stride, 0.0)
        biases = block.start + strip * block.strip_size
        total = broadcast(0.0) if fresh else load(state.neg_gradient, biases)
        for at in steps(0, count * LANES, 4 * LANES):
            total += (load(rows, at) + load(rows, at + LANES)) + (
                load(rows, at + 2 * LANES) + load(rows, at + 3 * LANES)
            )
        store(state.neg_gradient, biases, total)
    for index in steps(block.first_panel, block.end_panel, 1):
        panel = state.panels[index]
        neg_gradient = offset(state.neg_gradient, block.start + panel.offset), LANES, block.strip_size
        values, start = (offset(state.values, panel.slot * stride), stride, 1), FROM_ZERO if fresh else FROM_RESULT
        multiply(neg_gradient, values, (transposed, LANES, TILE * LANES), panel.count, strips, count, start)


@kernel
def add_from_few_sources(state: KernelState, block: Block, fresh: bool) -> None:
    """Turning the deltas would take longer than using them."""
    stride, at = state.stride, block.start
    for unit in steps(0, block.size, LANES):
        deltas = tile_from(state, state.deltas, block.slot + unit)
        add_to(state, at, dot_products(deltas, state.ones, stride // LANES), block.size - unit, fresh)
        for index in steps(block.first_panel, block.end_panel, 1):
            panel = state.panels[index]
            for source in steps(panel.slot, panel.slot + panel.count, 1):
                at += LANES
                sums = dot_products(deltas, offset(state.values, source * stride), stride // LANES)
                add_to(state, at, sums, block.size - unit, fresh)
        at += LANES


@kernel
def add_into_one_unit(state: KernelState, block: Block, fresh: bool) -> None:
    """A vector of units would be nearly empty, so this works on a vector of sources."""
    stride, deltas, total = state.stride, offset(state.deltas, block.slot * state.stride), broadcast(0.0)
    for row in steps(0, stride, LANES):
        total += load(deltas, row)
    add_to(state, block.start, lane_sum(total), 1, fresh)
    for index in steps(block.first_panel, block.end_panel, 1):
        panel = state.panels[index]
        for first in steps(0, panel.count, LANES):
            store(
                state.transposed,
                first,
                dot_products(tile_from(state, state.values, panel.slot + first), deltas, stride // LANES),
            )
        for source in steps(0, panel.count, 1):
            add_to(state, block.start + panel.offset + source * LANES, broadcast(state.transposed[source]), 1, fresh)


@kernel
def accumulate(state: KernelState, count: int, fresh: bool) -> None:
    """A lone row needs none of this: its update multiplies input by delta as it goes."""
    for number in steps(0, state.block_count, 1):
        block = state.blocks[number]
        if not block.learns and state.task != PROBE:
            continue
        if block.size == 1:
            add_into_one_unit(state, block, fresh)
        elif block.strip_size <= (1 + FEW_SOURCES) * LANES:
            add_from_few_sources(state, block, fresh)
        else:
            add_wide(state, block, count, fresh)

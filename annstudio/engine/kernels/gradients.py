"""Add input times delta, summed over the rows of a tile, to `descent`. A fresh tile is the first of its batch."""

from annstudio.engine.job import PROBE, TILE, Block, Job
from annstudio.engine.kernels.language import inlined, kernel
from annstudio.engine.kernels.loops import steps
from annstudio.engine.kernels.products import multiply, strips_of, tile_from, turn
from annstudio.engine.kernels.unrolled import FROM_RESULT, FROM_ZERO, dot_products
from annstudio.engine.kernels.vectors import LANES, Vector, first_lanes, lane_sum, load, onward, spread, store, where

FEW_SOURCES = 4


@inlined
def add_to(job: Job, at: int, sums: Vector, units: int, fresh: bool) -> None:
    sums = where(first_lanes(units), sums, 0.0)
    store(job.descent, at, sums if fresh else sums + load(job.descent, at))


@kernel
def add_wide(job: Job, block: Block, count: int, fresh: bool) -> None:
    """Turn the deltas so that a vector holds neighbouring units, as in the weights, and multiply."""
    stride, strips, turned = job.stride, strips_of(block), job.turned
    for strip in steps(0, strips, 1):
        deltas, rows = onward(job.deltas, (block.slot + strip * LANES) * stride), onward(turned, strip * TILE * LANES)
        turn(rows, LANES, deltas, stride, job.counting, 0, min(LANES, block.size - strip * LANES), stride, 0.0)
        biases = block.start + strip * block.strip_size
        total = spread(0.0) if fresh else load(job.descent, biases)
        for at in steps(0, count * LANES, 4 * LANES):
            total += (load(rows, at) + load(rows, at + LANES)) + (
                load(rows, at + 2 * LANES) + load(rows, at + 3 * LANES)
            )
        store(job.descent, biases, total)
    for index in steps(block.first_panel, block.end_panel, 1):
        panel = job.panels[index]
        descent = onward(job.descent, block.start + panel.offset), LANES, block.strip_size
        values, start = (onward(job.values, panel.slot * stride), stride, 1), FROM_ZERO if fresh else FROM_RESULT
        multiply(descent, values, (turned, LANES, TILE * LANES), panel.count, strips, count, start)


@kernel
def add_from_few_sources(job: Job, block: Block, fresh: bool) -> None:
    """Turning the deltas would take longer than using them."""
    stride, at = job.stride, block.start
    for unit in steps(0, block.size, LANES):
        deltas = tile_from(job, job.deltas, block.slot + unit)
        add_to(job, at, dot_products(deltas, job.ones, stride // LANES), block.size - unit, fresh)
        for index in steps(block.first_panel, block.end_panel, 1):
            panel = job.panels[index]
            for source in steps(panel.slot, panel.slot + panel.count, 1):
                at += LANES
                sums = dot_products(deltas, onward(job.values, source * stride), stride // LANES)
                add_to(job, at, sums, block.size - unit, fresh)
        at += LANES


@kernel
def add_into_one_unit(job: Job, block: Block, fresh: bool) -> None:
    """A vector of units would be nearly empty, so this works on a vector of sources."""
    stride, deltas, total = job.stride, onward(job.deltas, block.slot * job.stride), spread(0.0)
    for row in steps(0, stride, LANES):
        total += load(deltas, row)
    add_to(job, block.start, lane_sum(total), 1, fresh)
    for index in steps(block.first_panel, block.end_panel, 1):
        panel = job.panels[index]
        for first in steps(0, panel.count, LANES):
            store(
                job.turned, first, dot_products(tile_from(job, job.values, panel.slot + first), deltas, stride // LANES)
            )
        for source in steps(0, panel.count, 1):
            add_to(job, block.start + panel.offset + source * LANES, spread(job.turned[source]), 1, fresh)


@kernel
def accumulate(job: Job, count: int, fresh: bool) -> None:
    """A lone row needs none of this: its update multiplies input by delta as it goes."""
    for number in steps(0, job.block_count, 1):
        block = job.blocks[number]
        if not block.learns and job.task != PROBE:
            continue
        if block.size == 1:
            add_into_one_unit(job, block, fresh)
        elif block.strip_size <= (1 + FEW_SOURCES) * LANES:
            add_from_few_sources(job, block, fresh)
        else:
            add_wide(job, block, count, fresh)

"""Forward and backward, written once for a tile of rows and for a lone row, whose stride is 1."""

import math

from annstudio.engine.job import SIGMOID, SOFTMAX, Block, Job
from annstudio.engine.kernels.functions import activate, decay, log_one_plus, slope
from annstudio.engine.kernels.language import DOUBLE, inlined, kernel
from annstudio.engine.kernels.loops import steps
from annstudio.engine.kernels.products import row_errors, row_sums, tile_errors, tile_sums
from annstudio.engine.kernels.vectors import (
    LANES,
    at_least,
    every,
    first_lane,
    first_lanes,
    is_number,
    lane_max,
    lane_sum,
    load,
    magnitude,
    spread,
    store,
    where,
)

HOPELESS_MISS = 1e100 if DOUBLE else 1e15
CALM_MISS = 8.0


@inlined
def span(block: Block, stride: int) -> tuple[int, int]:
    return block.slot * stride, (block.slot + block.size) * stride


@kernel
def softmax(job: Job, block: Block, stride: int) -> None:
    """Over a tile the units lie in separate vectors; in a lone row they also lie across the lanes."""
    (begin, end), step = span(block, stride), max(stride, LANES)
    for first in steps(begin, begin + stride, LANES):
        top, total = spread(-math.inf), spread(0.0)
        for at in steps(first, end, step):
            top = at_least(where(first_lanes(end - at), load(job.nets, at), -math.inf), top)
        top = lane_max(top) if stride == 1 else top
        for at in steps(first, end, step):
            power = where(first_lanes(end - at), decay(top - load(job.nets, at)), 0.0)
            store(job.values, at, power)
            total += power
        total = lane_sum(total) if stride == 1 else total
        for at in steps(first, end, step):
            store(job.values, at, load(job.values, at) / total)


@kernel
def back_through_softmax(job: Job, block: Block, stride: int) -> None:
    """Under squared error, each unit's sum moves every output of its group."""
    (begin, end), step = span(block, stride), max(stride, LANES)
    for first in steps(begin, begin + stride, LANES):
        shared = spread(0.0)
        for at in steps(first, end, step):
            shared += load(job.deltas, at) * load(job.values, at)
        shared = lane_sum(shared) if stride == 1 else shared
        for at in steps(first, end, step):
            store(job.deltas, at, load(job.values, at) * (load(job.deltas, at) - shared))


@inlined
def forward(job: Job, stride: int) -> None:
    for number in steps(0, job.block_count, 1):
        block = job.blocks[number]
        if stride > 1:
            tile_sums(job, block)
        (begin, end), strip = span(block, stride), block.start
        for at in steps(begin, end, LANES):
            if stride == 1:
                store(job.nets, at, row_sums(job, block, strip))
                strip += block.strip_size
            store(job.values, at, activate(block.activation, load(job.nets, at), job.fires_from))
        if block.activation == SOFTMAX:
            softmax(job, block, stride)


@inlined
def backward(job: Job, stride: int) -> None:
    """Find every delta. No weight changes until they are all known."""
    for number in steps(job.first_output_block, job.block_count, 1):
        block = job.blocks[number]
        cancels = job.perceptron or (job.cross_entropy and block.activation in (SIGMOID, SOFTMAX))
        begin, end = span(block, stride)
        for at in steps(begin, end, LANES):
            wanted, value = load(job.wanted, at), load(job.values, at)
            miss = where(is_number(wanted), wanted - value, 0.0)
            store(job.deltas, at, miss if cancels else miss * slope(block.activation, value))
            if not every(magnitude(miss) < HOPELESS_MISS):
                job.hopeless = 1
        if block.activation == SOFTMAX and not cancels:
            back_through_softmax(job, block, stride)
    for number in range(job.first_output_block - 1, -1, -1):
        block = job.blocks[number]
        if stride > 1:
            tile_errors(job, block)
        begin, end = span(block, stride)
        for at in steps(begin, end, LANES):
            error = load(job.deltas, at) if stride > 1 else row_errors(job, block, at)
            store(job.deltas, at, error * slope(block.activation, load(job.values, at)))


@inlined
def is_calm(job: Job) -> bool:
    """The latest rows were missed by too little for the run to be diverging."""
    worst = spread(0.0)
    for number in steps(job.first_output_block, job.block_count, 1):
        begin, end = span(job.blocks[number], job.stride)
        for at in steps(begin, end, LANES):
            worst = at_least(worst, magnitude(load(job.wanted, at) - load(job.values, at)))
    return every(worst < CALM_MISS)


@kernel
def score(job: Job) -> tuple[float, float]:
    """A tile's summed loss and its largest miss. Cross-entropy works from the sums, and so stays finite."""
    stride, loss, worst = job.stride, spread(0.0), spread(0.0)
    for number in steps(job.first_output_block, job.block_count, 1):
        block = job.blocks[number]
        begin, end = span(block, stride)
        activation = block.activation if job.cross_entropy else -1
        for first in steps(begin, begin + stride, LANES):
            top, log_total = spread(-math.inf), spread(0.0)
            if activation == SOFTMAX:
                largest = spread(0.0)
                for at in steps(first, end, stride):
                    top, largest = at_least(load(job.nets, at), top), at_least(load(job.values, at), largest)
                log_total = log_one_plus((1.0 - largest) / largest)
            for at in steps(first, end, stride):
                wanted, net = load(job.wanted, at), load(job.nets, at)
                miss = wanted - load(job.values, at)
                if activation == SOFTMAX:
                    term = wanted * (top - net + log_total)
                elif activation == SIGMOID:
                    term = at_least(net, 0.0) - wanted * net + log_one_plus(decay(magnitude(net)))
                else:
                    term = 0.5 * miss * miss
                loss += where(is_number(wanted), term, 0.0)
                worst = at_least(worst, magnitude(miss))
    return first_lane(lane_sum(loss)), first_lane(lane_max(worst))

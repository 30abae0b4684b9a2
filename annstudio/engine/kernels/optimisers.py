"""The update: momentum, Adam or Rprop, with penalties."""

import math

from annstudio.engine.job import ADAM, SGD, Job
from annstudio.engine.kernels.language import inlined, kernel
from annstudio.engine.kernels.loops import steps
from annstudio.engine.kernels.vectors import LANES, Vector, at_least, at_most, load, spread, square_root, store, where

MEAN_DECAY, SQUARE_DECAY, EPSILON = 0.9, 0.999, 1e-8
GROWTH, SHRINKAGE, LARGEST_STEP, SMALLEST_STEP = 1.2, 0.5, 50.0, 1e-6


@inlined
def sign(number: Vector) -> Vector:
    return where(number > 0.0, 1.0, where(number < 0.0, -1.0, 0.0))


@kernel
def set_adam_corrections(job: Job) -> None:
    """The running means start at 0, so early on they are too small by a known share."""
    first, second, first_power, second_power, exponent = 1.0, 1.0, MEAN_DECAY, SQUARE_DECAY, job.updates + 1
    while exponent:
        if exponent & 1:
            first, second = first * first_power, second * second_power
        first_power, second_power, exponent = first_power * first_power, second_power * second_power, exponent >> 1
    job.adam_rate, job.adam_epsilon = job.rate * math.sqrt(1 - second) / (1 - first), EPSILON * math.sqrt(1 - second)


@inlined
def momentum_change(job: Job, at: int, push: Vector) -> Vector:
    change = push + job.momentum * load(job.first_memory, at)
    store(job.first_memory, at, change)
    return change


@inlined
def adam_change(job: Job, at: int, gradient: Vector) -> Vector:
    mean = MEAN_DECAY * load(job.first_memory, at) + (1 - MEAN_DECAY) * gradient
    square = SQUARE_DECAY * load(job.second_memory, at) + (1 - SQUARE_DECAY) * gradient * gradient
    store(job.first_memory, at, mean)
    store(job.second_memory, at, square)
    return -job.adam_rate * mean / (square_root(square) + job.adam_epsilon)


@inlined
def rprop_change(job: Job, at: int, gradient: Vector) -> Vector:
    """iRprop-: a step grows while its gradient keeps its sign; when that flips, it shrinks and sits one turn out."""
    step, agreement = load(job.second_memory, at), sign(load(job.first_memory, at)) * sign(gradient)
    step = where(step > 0.0, step, job.rate)
    step = where(agreement > 0.0, at_most(step * GROWTH, LARGEST_STEP), step)
    step = where(agreement < 0.0, at_least(step * SHRINKAGE, SMALLEST_STEP), step)
    gradient = where(agreement < 0.0, 0.0, gradient)
    store(job.first_memory, at, gradient)
    store(job.second_memory, at, step)
    return -step * sign(gradient)


@inlined
def move(job: Job, at: int, descent: Vector, factor: Vector, plain: bool, gated: bool, penalised: bool) -> None:
    """Update one vector of weights. Minus the gradient is `descent * factor`, which if `plain` includes the rate."""
    weight = load(job.weights, at)
    if plain:
        store(job.weights, at, weight + momentum_change(job, at, descent * factor))
        return
    gradient = -descent * factor
    if penalised:
        gradient += job.l2 * weight + job.l1 * sign(weight)
    if gated:
        gradient = where(load(job.gates, at) > 0.0, gradient, 0.0)
    if job.optimizer == SGD:
        change = momentum_change(job, at, -job.rate * gradient)
    else:
        change = adam_change(job, at, gradient) if job.optimizer == ADAM else rprop_change(job, at, gradient)
    store(job.weights, at, weight + change)


@inlined
def update(job: Job, scale: float, lone_row: bool, plain: bool) -> None:
    """`plain` promises momentum alone, with no gates and no penalties."""
    penalised = job.l1 + job.l2 > 0
    if not plain and job.optimizer == ADAM:
        set_adam_corrections(job)
    for number in steps(0, job.block_count, 1):
        block = job.blocks[number]
        if not block.learns:
            continue
        # The forward pass ended with the last strip and will begin with the first, so this order finds most in cache.
        gated, last = block.gated != 0, (block.size - 1) // LANES
        for done in steps(0, last + 1, 1):
            at, slot = block.start + (last - done) * block.strip_size, block.slot + (last - done) * LANES
            factor = load(job.deltas, slot) if lone_row else spread(scale)
            factor = factor * job.rate if plain else factor
            move(job, at, spread(1.0) if lone_row else load(job.descent, at), factor, plain, gated, False)
            for index in steps(block.first_panel, block.end_panel, 1):
                panel = job.panels[index]
                for source in steps(panel.slot, panel.slot + panel.count, 1):
                    at += LANES
                    descent = spread(job.values[source]) if lone_row else load(job.descent, at)
                    move(job, at, descent, factor, plain, gated, penalised)

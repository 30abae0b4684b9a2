"""The update: momentum, Adam or Rprop, with penalties."""

import math

from annstudio.engine.compiler.dispatch import dispatch
from annstudio.engine.compiler.loops import steps
from annstudio.engine.compiler.numba_ext import inlined, kernel
from annstudio.engine.compiler.vectors import (
    LANES,
    Vector,
    broadcast,
    load,
    maximum,
    minimum,
    square_root,
    store,
    where,
)
from annstudio.engine.state import KernelState, code_of
from annstudio.model.methods import EPSILON, MEAN_DECAY, SQUARE_DECAY, Optimizer

ADAM = code_of(Optimizer.ADAM)
GROWTH, SHRINKAGE, LARGEST_STEP, SMALLEST_STEP = 1.2, 0.5, 50.0, 1e-6


@inlined
def sign(number: Vector) -> Vector:
    return where(number > 0.0, 1.0, where(number < 0.0, -1.0, 0.0))


@kernel
def set_adam_corrections(state: KernelState) -> None:
    """The running means start at 0, so early on they are too small by a known share."""
    first, second, first_power, second_power, exponent = 1.0, 1.0, MEAN_DECAY, SQUARE_DECAY, state.updates + 1
    while exponent:
        if exponent & 1:
            first, second = first * first_power, second * second_power
        first_power, second_power, exponent = first_power * first_power, second_power * second_power, exponent >> 1
    state.adam_rate, state.adam_epsilon = (
        state.rate * math.sqrt(1 - second) / (1 - first),
        EPSILON * math.sqrt(1 - second),
    )


@inlined
def momentum_change(state: KernelState, at: int, push: Vector) -> Vector:
    change = push + state.momentum * load(state.first_memory, at)
    store(state.first_memory, at, change)
    return change


@inlined
def sgd_change(state: KernelState, at: int, gradient: Vector) -> Vector:
    return momentum_change(state, at, -state.rate * gradient)


@inlined
def adam_change(state: KernelState, at: int, gradient: Vector) -> Vector:
    mean = MEAN_DECAY * load(state.first_memory, at) + (1 - MEAN_DECAY) * gradient
    square = SQUARE_DECAY * load(state.second_memory, at) + (1 - SQUARE_DECAY) * gradient * gradient
    store(state.first_memory, at, mean)
    store(state.second_memory, at, square)
    return -state.adam_rate * mean / (square_root(square) + state.adam_epsilon)


@inlined
def rprop_change(state: KernelState, at: int, gradient: Vector) -> Vector:
    """iRprop-: a step grows while its gradient keeps its sign; when that flips, it shrinks and sits one turn out."""
    step, agreement = load(state.second_memory, at), sign(load(state.first_memory, at)) * sign(gradient)
    step = where(step > 0.0, step, state.rate)
    step = where(agreement > 0.0, minimum(step * GROWTH, LARGEST_STEP), step)
    step = where(agreement < 0.0, maximum(step * SHRINKAGE, SMALLEST_STEP), step)
    gradient = where(agreement < 0.0, 0.0, gradient)
    store(state.first_memory, at, gradient)
    store(state.second_memory, at, step)
    return -step * sign(gradient)


change_by = dispatch(Optimizer, {Optimizer.SGD: sgd_change, Optimizer.ADAM: adam_change, Optimizer.RPROP: rprop_change})


@inlined
def move(
    state: KernelState, at: int, neg_gradient: Vector, factor: Vector, plain: bool, gated: bool, penalised: bool
) -> None:
    """Update one vector of weights. Minus the gradient is `descent * factor`, which if `plain` includes the rate."""
    weight = load(state.weights, at)
    if plain:
        store(state.weights, at, weight + momentum_change(state, at, neg_gradient * factor))
        return
    gradient = -neg_gradient * factor
    if penalised:
        gradient += state.l2 * weight + state.l1 * sign(weight)
    if gated:
        gradient = where(load(state.gates, at) > 0.0, gradient, 0.0)
    store(state.weights, at, weight + change_by(state.optimizer, state, at, gradient))


@inlined
def update(state: KernelState, scale: float, lone_row: bool, plain: bool) -> None:
    """`plain` promises momentum alone, with no gates and no penalties."""
    penalised = state.l1 + state.l2 > 0
    if not plain and state.optimizer == ADAM:
        set_adam_corrections(state)
    for number in steps(0, state.block_count, 1):
        block = state.blocks[number]
        if not block.learns:
            continue
        # The forward pass ended with the last strip and will begin with the first, so this order finds most in cache.
        gated, last = block.gated != 0, (block.size - 1) // LANES
        for done in steps(0, last + 1, 1):
            at, slot = block.start + (last - done) * block.strip_size, block.slot + (last - done) * LANES
            factor = load(state.deltas, slot) if lone_row else broadcast(scale)
            factor = factor * state.rate if plain else factor
            move(state, at, broadcast(1.0) if lone_row else load(state.neg_gradient, at), factor, plain, gated, False)
            for index in steps(block.first_panel, block.end_panel, 1):
                panel = state.panels[index]
                for source in steps(panel.slot, panel.slot + panel.count, 1):
                    at += LANES
                    neg_gradient = broadcast(state.values[source]) if lone_row else load(state.neg_gradient, at)
                    move(state, at, neg_gradient, factor, plain, gated, penalised)

"""What happens between epochs: the row order, the curve, the best weights and the stop rules."""

import math

import numpy as np
from llvmlite import ir

from annstudio.engine.job import CYCLE, DIVERGED, EARLY, RUNNING, SOLVED, Job, Reals
from annstudio.engine.kernels.language import INDEX, Code, inlined, kernel, primitive
from annstudio.engine.kernels.loops import steps
from annstudio.engine.kernels.vectors import LANES, every, load, magnitude, store

DIVERGENCE_FACTOR = 1e6
REPEAT_MARGIN = 1e-9
"""As a share of the rate. Adding 0.1 and taking it away again does not always give the same float."""
EVEN_POINTS = 1024
EARLY_POINTS = 64


@kernel
def scramble(bits: np.uint64) -> np.uint64:
    """SplitMix64's output function."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def arrange_rows(job: Job) -> None:
    """A Fisher-Yates shuffle that depends on nothing but the seed and the epoch."""
    job.ordered_epoch, order = job.epoch, job.order
    state = scramble(scramble(np.uint64(job.seed)) + np.uint64(job.epoch))
    for row in steps(0, job.training_rows, 1):
        state += np.uint64(0x9E3779B97F4A7C15)
        other = int(((scramble(state) >> np.uint64(32)) * np.uint64(row + 1)) >> np.uint64(32))
        order[row] = order[other]
        order[other] = row


@primitive(int, int)
def bit_length(builder: Code, number: Code) -> Code:
    return builder.sub(INDEX(64), builder.ctlz(number, ir.IntType(1)(0)))


@inlined
def spacing(epoch: int, points: int) -> int:
    """The smallest power of two at which fewer than that many points reach the epoch."""
    return 1 << bit_length(epoch // points)


@kernel
def curve_keeps(epoch: int, latest: int) -> bool:
    """Evenly spaced points suit a linear axis; more of them early on suit a logarithmic one."""
    return epoch & (min(spacing(latest, EVEN_POINTS), spacing(epoch, EARLY_POINTS)) - 1) == 0


@kernel
def extend_curve(job: Job, error: float, validation_error: float) -> None:
    """The points depend only on the latest epoch, so a run has the same curve however it was sliced."""
    epochs, epoch = job.curve_epochs, job.epoch
    spacing_doubles = epoch >= EVEN_POINTS and epoch & (epoch - 1) == 0
    length = min(1, job.curve_length) if spacing_doubles or job.curve_length < 2 else job.curve_length - 1
    for point in range(length, job.curve_length):
        if curve_keeps(epochs[point], epoch):
            epochs[length] = epochs[point]
            job.curve_train[length], job.curve_validation[length] = job.curve_train[point], job.curve_validation[point]
            length += 1
    epochs[length], job.curve_train[length], job.curve_validation[length] = epoch, error, validation_error
    job.curve_length = length + 1


@kernel
def keep_weights(job: Job, copy: Reals) -> None:
    for at in steps(0, job.weight_count, LANES):
        store(copy, at, load(job.weights, at))


@kernel
def weights_repeat(job: Job) -> bool:
    """Brent's method: compare with an anchor that moves on after ever longer spans."""
    repeat = job.has_anchor != 0 and job.epoch > job.anchor_epoch
    for at in steps(0, job.weight_count, LANES):
        moved = magnitude(load(job.weights, at) - load(job.anchor, at)) * load(job.gates, at)
        repeat &= every(moved < REPEAT_MARGIN * job.rate)
    if not job.has_anchor or job.epoch - job.anchor_epoch >= max(1, job.anchor_epoch & -job.anchor_epoch):
        keep_weights(job, job.anchor)
        job.has_anchor, job.anchor_epoch = 1, job.epoch
    return repeat


@kernel
def conclude(job: Job, tested: bool) -> None:
    """Act on a finished measurement: that of the starting weights, or the one that ends an epoch."""
    error = job.training_loss / job.training_rows
    watched = job.validation_loss / job.validation_rows if job.validation_rows else error
    starting = job.start_error < 0
    if not starting:
        job.epoch, job.row = job.epoch + 1, 0
    if not error + watched < math.inf:
        job.stopped = DIVERGED if tested else RUNNING
        return
    if starting:
        job.start_error = abs(error)
    if not starting or not job.curve_length:
        extend_curve(job, error, watched)
    if job.tracks_best and watched < job.best_error:
        job.best_error, job.best_epoch = watched, job.epoch
        keep_weights(job, job.best)
    repeats = job.perceptron != 0 and not job.shuffle and job.row == 0 and weights_repeat(job)
    solved = job.worst_miss <= job.tolerance
    if starting or not tested:
        return
    if error > DIVERGENCE_FACTOR * max(1.0, job.start_error):
        job.stopped = DIVERGED
    elif (solved and job.stops_when_solved) or error <= job.goal:
        job.stopped = SOLVED
    elif repeats and job.stops_at_cycle and not solved:
        job.stopped = CYCLE
    elif job.epoch - job.best_epoch >= job.patience:
        job.stopped = EARLY

"""The learning loop: forward, backward and update, over one tile of rows laid out [slot, row]."""

import math

from annstudio.engine.job import ADAM, RELU, SGD, SIGMOID, SIGN, SOFTMAX, STEP, TANH, Block, Job
from annstudio.engine.kernels.language import DOUBLE, kernel

HOPELESS_MISS = 1e100 if DOUBLE else 1e15


@kernel
def fetch(job: Job, first: int, count: int, ordered: bool) -> None:
    for row in range(count):
        example = job.order[first + row] if ordered else first + row
        for unit in range(job.input_count):
            job.values[unit * job.tile + row] = job.inputs[example * job.input_count + unit]
        for unit in range(job.output_count):
            job.wanted[job.output_slots[unit] * job.tile + row] = job.targets[example * job.output_count + unit]


@kernel
def activate(job: Job, activation: int, net: float) -> float:
    if activation == SIGMOID:
        return 1 / (1 + math.exp(-net))
    if activation == TANH:
        return math.tanh(net)
    if activation == RELU:
        return 0.0 if net < 0 else net
    if activation in (STEP, SIGN):
        return 1.0 if net >= job.fires_from else 0.0 if activation == STEP else -1.0
    return net


@kernel
def slope(activation: int, value: float) -> float:
    if activation == SIGMOID:
        return value * (1 - value)
    if activation == TANH:
        return 1 - value * value
    if activation == RELU:
        return 1.0 if value > 0 else 0.0
    return 0.0 if activation in (STEP, SIGN) else 1.0


@kernel
def log_total(job: Job, block: Block, row: int) -> float:
    top, total = -math.inf, 0.0
    for slot in range(block.slot, block.slot + block.size):
        top = max(top, job.nets[slot * job.tile + row])
    for slot in range(block.slot, block.slot + block.size):
        total += math.exp(job.nets[slot * job.tile + row] - top)
    return top + math.log(total)


@kernel
def forward(job: Job, count: int) -> None:
    tile, nets, values, weights = job.tile, job.nets, job.values, job.weights
    for number in range(job.block_count):
        block = job.blocks[number]
        for unit in range(block.size):
            at = (block.slot + unit) * tile
            for row in range(count):
                nets[at + row] = 0
            for index in range(block.first_panel, block.end_panel):
                panel = job.panels[index]
                for source in range(panel.count):
                    weight, source_at = weights[panel.start + source * block.width + unit], (panel.slot + source) * tile
                    for row in range(count):
                        nets[at + row] += weight * values[source_at + row]
            for row in range(count):
                values[at + row] = activate(job, block.activation, nets[at + row])
        if block.activation == SOFTMAX:
            for row in range(count):
                total = log_total(job, block, row)
                for slot in range(block.slot, block.slot + block.size):
                    values[slot * tile + row] = math.exp(nets[slot * tile + row] - total)


@kernel
def score(job: Job, count: int) -> tuple[float, float]:
    """The summed loss of the tile's rows, and the largest miss."""
    loss, worst = 0.0, 0.0
    for number in range(job.first_output_block, job.block_count):
        block = job.blocks[number]
        for row in range(count):
            total = log_total(job, block, row) if block.activation == SOFTMAX else 0.0
            for slot in range(block.slot, block.slot + block.size):
                at = slot * job.tile + row
                wanted, net, miss = job.wanted[at], job.nets[at], job.wanted[at] - job.values[at]
                if math.isnan(wanted):
                    continue
                worst = max(worst, abs(miss))
                if job.cross_entropy and block.activation == SOFTMAX:
                    loss += wanted * (total - net)
                elif job.cross_entropy and block.activation == SIGMOID:
                    loss += max(net, 0.0) - wanted * net + math.log1p(math.exp(-abs(net)))
                else:
                    loss += 0.5 * miss * miss
    return loss, worst


@kernel
def backward(job: Job, count: int, fresh: bool) -> bool:
    """Find the deltas and add the tile to `descent`. False if an output is hopelessly far out."""
    tile, values, deltas, sound = job.tile, job.values, job.deltas, True
    for slot in range(job.first_hidden_slot, job.first_output_slot):
        for row in range(count):
            deltas[slot * tile + row] = 0
    for number in range(job.block_count - 1, -1, -1):
        block, output = job.blocks[number], number >= job.first_output_block
        for row in range(count):
            shared = 0.0
            for slot in range(block.slot, block.slot + block.size):
                at = slot * tile + row
                if output:
                    deltas[at] = 0.0 if math.isnan(job.wanted[at]) else job.wanted[at] - values[at]
                    sound &= abs(deltas[at]) < HOPELESS_MISS
                shared += deltas[at] * values[at]
            if output and (job.perceptron or (job.cross_entropy and block.activation in (SIGMOID, SOFTMAX))):
                continue
            for slot in range(block.slot, block.slot + block.size):
                at = slot * tile + row
                if block.activation == SOFTMAX:
                    deltas[at] = values[at] * (deltas[at] - shared)
                else:
                    deltas[at] *= slope(block.activation, values[at])
        for index in range(block.first_panel, block.end_panel):
            panel = job.panels[index]
            for source in range(panel.count):
                source_at = (panel.slot + source) * tile
                for unit in range(block.size):
                    place, at = panel.start + source * block.width + unit, (block.slot + unit) * tile
                    total = 0.0 if fresh else job.descent[place]
                    for row in range(count):
                        total += values[source_at + row] * deltas[at + row]
                    job.descent[place] = total
                    if panel.slot >= job.first_hidden_slot and not job.perceptron:
                        for row in range(count):
                            deltas[source_at + row] += job.weights[place] * deltas[at + row]
    return sound


@kernel
def update(job: Job, scale: float) -> None:
    first, second, step = job.first_memory, job.second_memory, job.updates + 1.0
    first_share, second_share = (1 - 0.9**step, 1 - 0.999**step) if job.optimizer == ADAM else (1.0, 1.0)
    for number in range(job.block_count):
        block = job.blocks[number]
        for index in range(block.first_panel, block.end_panel):
            panel = job.panels[index]
            for at in range(panel.start, panel.start + panel.count * block.width):
                if not job.gates[at]:
                    continue
                weight, gradient = job.weights[at], -scale * job.descent[at]
                if index > block.first_panel:
                    gradient += job.l2 * weight + job.l1 * ((weight > 0) - (weight < 0))
                if job.optimizer == SGD:
                    first[at] = job.momentum * first[at] - job.rate * gradient
                    job.weights[at] += first[at]
                elif job.optimizer == ADAM:
                    first[at] = 0.9 * first[at] + 0.1 * gradient
                    second[at] = 0.999 * second[at] + 0.001 * gradient * gradient
                    job.weights[at] -= (
                        job.rate * first[at] / first_share / (math.sqrt(second[at] / second_share) + 1e-8)
                    )
                else:
                    size, agreement = second[at] if second[at] else job.rate, first[at] * gradient
                    size = min(size * 1.2, 50.0) if agreement > 0 else max(size / 2, 1e-6) if agreement < 0 else size
                    gradient = 0.0 if agreement < 0 else gradient
                    first[at], second[at] = gradient, size
                    job.weights[at] -= size * ((gradient > 0) - (gradient < 0))

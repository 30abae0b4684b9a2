"""The kernels' one entry. Work goes tile by tile, so that a time slice can end anywhere."""

from annstudio.engine.job import DIVERGED, LIMIT, PROBE, SURVEY, TILE, Indices, Job
from annstudio.engine.kernels.epochs import arrange_rows, conclude, curve_keeps
from annstudio.engine.kernels.gradients import accumulate
from annstudio.engine.kernels.language import inlined, kernel
from annstudio.engine.kernels.learning import backward, forward, is_calm, score
from annstudio.engine.kernels.optimisers import update
from annstudio.engine.kernels.products import fetch_row, fetch_tile
from annstudio.engine.kernels.system import FLUSH_DENORMALS, read_clock, swap_float_mode
from annstudio.engine.kernels.vectors import LANES


@inlined
def finish_batch(job: Job, size: int, lone_row: bool) -> None:
    if job.hopeless:
        job.stopped = DIVERGED
        return
    scale = 1 / size if job.mean_gradient else 1.0
    # The constants have LLVM make a copy of the update with no choices left in its loops.
    if job.plain:
        update(job, scale, lone_row, True)
    else:
        update(job, scale, lone_row, False)
    job.row, job.updates = job.row + size, job.updates + 1


@kernel
def learn_rows(job: Job, count: int) -> None:
    """That many rows, with an update after each."""
    job.stride = 1
    for row in range(job.row, job.row + count):
        fetch_row(job, job.order[row])
        forward(job, 1)
        backward(job, 1)
        if job.task == PROBE:
            return
        finish_batch(job, 1, True)
        if job.stopped:
            return


@kernel
def pass_tile(job: Job, order: Indices, first: int, count: int, learning: bool) -> None:
    job.stride = stride = max(LANES, (count + LANES - 1) // LANES * LANES)
    fetch_tile(job, order, first, count)
    forward(job, stride)
    if learning:
        backward(job, stride)
        accumulate(job, count, job.rows_done == 0)
    job.rows_done += count


@kernel
def learn(job: Job) -> int:
    """Some lone rows, or the next tile of a batch and then, if it is the last, the update. Gives the rows done."""
    if job.shuffle and job.ordered_epoch != job.epoch:
        arrange_rows(job)
    if job.row_by_row:
        end = min(job.training_rows, job.until_row) if job.epoch == job.until_epoch else job.training_rows
        count = max(1, min(end - job.row, job.until_updates - job.updates, job.rows_per_look))
        learn_rows(job, count)
        return count
    size = min(job.batch, job.training_rows - job.row)
    count = min(TILE, size - job.rows_done)
    if job.task == PROBE or not job.descent_ready:
        pass_tile(job, job.order, job.row + job.rows_done, count, True)
    if job.task != PROBE and (job.descent_ready or job.rows_done == size):
        job.rows_done = job.descent_ready = 0
        finish_batch(job, size, False)
    return count


@kernel
def measure(job: Job, learning: bool) -> int:
    """Add the next tile to the training or the validation loss. Gives the rows done."""
    first, training = job.rows_done, job.rows_done < job.training_rows
    if first == 0:
        job.training_loss = job.validation_loss = job.worst_miss = 0.0
    count = min(TILE, job.training_rows + (0 if training else job.validation_rows) - first)
    pass_tile(job, job.counting, first, count, learning and training)
    loss, worst = score(job)
    if training:
        job.training_loss, job.worst_miss = job.training_loss + loss, max(job.worst_miss, worst)
    else:
        job.validation_loss += loss
    return count


@inlined
def has_arrived(job: Job) -> bool:
    past_row = job.epoch == job.until_epoch and job.row >= job.until_row
    return past_row or job.epoch > job.until_epoch or job.updates >= job.until_updates


@inlined
def nobody_needs_error(job: Job) -> bool:
    """Of the epoch that is ending: no rule tests it, the curve would drop it, and nothing hints at divergence."""
    epoch = job.epoch + 1
    return job.skips_errors != 0 and epoch < job.epoch_limit and not curve_keeps(epoch, epoch) and is_calm(job)


@kernel
def train(job: Job) -> None:
    began, rows, late, curve_lags = read_clock(job.clock), 0, False, False
    # The pass that measures one epoch's error is also the next epoch's full batch.
    full_batch, tested = job.batch == job.training_rows and not job.row_by_row, True
    job.arrived = 0
    while not job.stopped:
        measuring = job.start_error < 0 or job.row == job.training_rows
        if not measuring and job.epoch >= job.epoch_limit:
            job.stopped = LIMIT
            return
        if not measuring and has_arrived(job):
            job.arrived = 1
            return
        if rows >= job.rows_per_look:
            rows, late = 0, not 0 <= read_clock(job.clock) - began < job.nanoseconds
        if late and not curve_lags:
            return
        if measuring:
            rows += measure(job, full_batch)
            if job.rows_done == job.training_rows + job.validation_rows:
                conclude(job, tested)
                job.rows_done, job.descent_ready, curve_lags, tested = 0, full_batch and job.row == 0, False, True
            continue
        rows += learn(job)
        if job.row == job.training_rows and nobody_needs_error(job):
            curve_lags = True
            if late or job.until_epoch <= job.epoch + 1 or job.until_updates <= job.updates + job.training_rows:
                # It is the call's last epoch, so the curve needs it. Where a call ends must not decide a stop.
                tested = False
            else:
                job.epoch, job.row = job.epoch + 1, 0


@kernel
def survey(job: Job) -> None:
    for vector in range(job.vector_count):
        for entry in range(job.vector_size):
            if job.places[entry] >= 0:
                job.weights[job.places[entry]] = job.vectors[vector * job.vector_size + entry]
        job.rows_done = 0
        while job.rows_done < job.training_rows:
            measure(job, False)
        job.errors[vector] = job.training_loss / job.training_rows


@kernel
def run(job: Job) -> None:
    usual_mode = swap_float_mode(FLUSH_DENORMALS)
    if job.task == PROBE:
        learn(job)
    elif job.task == SURVEY:
        survey(job)
    else:
        train(job)
    swap_float_mode(usual_mode)

"""The kernels' one entry. Work goes tile by tile, so that a time slice can end anywhere."""

from annstudio.engine.job import DIVERGED, LIMIT, PROBE, TRAIN, Job
from annstudio.engine.kernels.epochs import arrange_rows, conclude
from annstudio.engine.kernels.language import kernel, read_clock
from annstudio.engine.kernels.learning import backward, fetch, forward, score, update


@kernel
def learn_tile(job: Job) -> int:
    """The next tile of the batch, and the update if it is the last. Gives the number of rows."""
    arrange_rows(job)
    size = min(job.batch, job.training_rows - job.row)
    count = min(job.tile, size - job.rows_done)
    fetch(job, job.row + job.rows_done, count, job.shuffle != 0)
    forward(job, count)
    sound = backward(job, count, job.rows_done == 0)
    if job.task == PROBE:
        return count
    job.rows_done += count
    if not sound:
        job.stopped = DIVERGED
    elif job.rows_done == size:
        update(job, 1 / size if job.mean_gradient else 1.0)
        job.row, job.updates, job.rows_done = job.row + size, job.updates + 1, 0
    return count


@kernel
def measure_tile(job: Job) -> int:
    """Add the next tile to the training or the validation loss. Gives the number of rows."""
    first, training = job.rows_done, job.rows_done < job.training_rows
    if first == 0:
        job.training_loss = job.validation_loss = job.worst_miss = 0.0
    count = min(job.tile, job.training_rows + (0 if training else job.validation_rows) - first)
    fetch(job, first, count, first < 0)
    forward(job, count)
    loss, worst = score(job, count)
    if training:
        job.training_loss, job.worst_miss = job.training_loss + loss, max(job.worst_miss, worst)
    else:
        job.validation_loss += loss
    job.rows_done += count
    return count


@kernel
def has_arrived(job: Job) -> bool:
    past_row = job.epoch == job.until_epoch and job.row >= job.until_row
    return past_row or job.epoch > job.until_epoch or job.updates >= job.until_updates


@kernel
def train(job: Job) -> None:
    began, rows = read_clock(job.clock), 0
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
            rows = 0
            if not 0 <= read_clock(job.clock) - began < job.nanoseconds:
                return
        rows += measure_tile(job) if measuring else learn_tile(job)
        if measuring and job.rows_done == job.training_rows + job.validation_rows:
            job.rows_done = 0
            conclude(job)


@kernel
def survey(job: Job) -> None:
    for vector in range(job.vector_count):
        for entry in range(job.vector_size):
            if job.places[entry] >= 0:
                job.weights[job.places[entry]] = job.vectors[vector * job.vector_size + entry]
        job.rows_done = 0
        while job.rows_done < job.training_rows:
            measure_tile(job)
        job.errors[vector] = job.training_loss / job.training_rows


@kernel
def run(job: Job) -> None:
    if job.task == TRAIN:
        train(job)
    elif job.task == PROBE:
        learn_tile(job)
    else:
        survey(job)

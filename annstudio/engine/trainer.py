"""Train a project in slices, each of which leaves a state that can be saved and continued to the same bits."""

import time
from dataclasses import replace

import numpy as np

from annstudio.engine import job as codes
from annstudio.engine.examples import examples_of
from annstudio.engine.job import CURVE_ROOM, NEVER
from annstudio.engine.machine import Machine
from annstudio.engine.readiness import batch_rows, check_ready, precision_of
from annstudio.engine.warmup import prepare
from annstudio.model.arrays import Floats
from annstudio.model.progress import Report, silent
from annstudio.model.project import Project
from annstudio.model.run import Curve, Position, RunState, Stopped
from annstudio.model.settings import Gradient, Optimizer, StopRule

OPTIMIZER_CODES = {Optimizer.SGD: codes.SGD, Optimizer.ADAM: codes.ADAM, Optimizer.RPROP: codes.RPROP}
LONGEST_CALL = 0.05
"""Seconds. Between calls to the kernels, Python can notice Ctrl+C and report progress."""
BRIEF_EPOCH = 20_000_000
"""Rows times weights. A slice can afford to run on to the end of such an epoch."""
NEW_RUN = RunState()


class Trainer:
    """One run of one project. Use it from one thread at a time; trainers in different threads run in parallel.

    With `stop_rules` off, only divergence stops it, and the weights take the same path.
    `report` follows the compiling and encoding that making a trainer may need.
    """

    def __init__(self, project: Project, *, stop_rules: bool = True, report: Report = silent) -> None:
        check_ready(project)
        precision = precision_of(project)
        prepare(precision, report)
        self.machine = Machine(project, examples_of(project, precision, report), precision)
        self._project, self._job, self._seed = project, self.machine.job, project.settings.seed
        self._given = self._finite = self._start = project.weights
        self._apply_settings(stop_rules)
        self.machine.add_weight_arrays("gates", "first_memory", "second_memory", "best", "anchor")
        self.machine.load("gates", np.ones(project.graph.size))
        room = len(project.run.curve.epochs) + CURVE_ROOM
        self._curve = curve = Curve(np.zeros(room, np.int64), np.zeros(room), np.zeros(room))
        self.machine.attach(curve_epochs=curve.epochs, curve_train=curve.train, curve_validation=curve.validation)
        self._resume(project.weights, project.run)
        # Enough to measure the starting error of a small table. A large one is finished by `advance`.
        self.advance(updates=0, seconds=0.002)

    @property
    def position(self) -> Position:
        """While a large table's error is being measured, every row has been learnt but the epoch is not finished."""
        return self._job.epoch, self._job.row

    @property
    def stopped(self) -> Stopped | None:
        return codes.STOPPED_BY_CODE[self._job.stopped]

    @property
    def training_rows(self) -> int:
        return self._job.training_rows

    @property
    def error(self) -> float | None:
        """The latest point of the training curve, without the cost of a snapshot."""
        return float(self._curve.train[self._job.curve_length - 1]) if self._job.curve_length else None

    def advance(
        self, *, seconds: float | None = None, until: Position | None = None, updates: int | None = None
    ) -> None:
        """Run to the first of these bounds or to a stop. `until` means the first whole update at or past it."""
        job = self._job
        job.until_epoch, job.until_row = (NEVER, 0) if until is None else (min(until[0], NEVER), until[1])
        job.until_updates = NEVER if updates is None else min(job.updates + updates, NEVER)
        deadline = time.perf_counter() + (np.inf if seconds is None else seconds)
        while not job.stopped:
            job.nanoseconds = int(1e9 * min(LONGEST_CALL, deadline - time.perf_counter()))
            self.machine.run()
            if job.arrived or time.perf_counter() >= deadline:
                return

    def restart(self, weights: Floats, seed: int) -> None:
        """Begin a new run on the same network and rows."""
        self._seed = seed
        self.machine.load_weights(weights)
        self._resume(weights, NEW_RUN)

    def snapshot(self) -> Project:
        """The project as of the last whole update."""
        job, machine, settings = self._job, self.machine, self._project.settings
        weights = machine.unload("weights", self._given)
        first = machine.unload("first_memory") if job.updates else None
        second = machine.unload("second_memory") if job.updates and job.optimizer != codes.SGD else None
        if not all(vector is None or np.isfinite(vector).all() for vector in (weights, first, second)):
            # The kernels stop before a growing error overflows. Only one absurd step can get past them.
            job.stopped, weights, first, second = codes.DIVERGED, self._finite, None, None
        self._finite = weights
        best = machine.unload("best", self._given) if job.best_error < np.inf else None
        last = None
        if best is not None and settings.stop is StopRule.EARLY and job.stopped in (codes.EARLY, codes.LIMIT):
            weights, last = best, weights if job.stopped == codes.LIMIT else None
        curve, length = self._curve, job.curve_length
        validation = curve.validation[: length if job.validation_rows else 0]
        run = RunState(
            epoch=job.epoch,
            row=job.row,
            updates=job.updates,
            start=self._start,
            start_error=job.start_error if job.start_error >= 0 else None,
            first_memory=first,
            second_memory=second,
            best=best,
            best_epoch=job.best_epoch,
            best_error=None if best is None else job.best_error,
            last=last,
            anchor=machine.unload("anchor", self._given) if job.has_anchor else None,
            anchor_epoch=job.anchor_epoch,
            curve=Curve(curve.epochs[:length].copy(), curve.train[:length].copy(), validation.copy()),
            stopped=self.stopped,
        )
        settings = settings if settings.seed == self._seed else replace(settings, seed=self._seed)
        return replace(self._project, weights=weights, run=run, settings=settings)

    def _apply_settings(self, stop_rules: bool) -> None:
        job, settings = self._job, self._project.settings
        job.rate, job.tolerance = settings.rate, settings.tolerance
        if not job.perceptron:
            job.optimizer = OPTIMIZER_CODES[settings.optimizer]
            job.momentum, job.l1, job.l2 = settings.momentum, settings.l1, settings.l2
        job.plain = job.optimizer == codes.SGD and not (job.l1 or job.l2 or self.machine.plan.gated)
        job.batch = batch_rows(settings, job.training_rows)
        job.row_by_row = job.batch == 1
        job.mean_gradient = settings.gradient is Gradient.MEAN
        job.shuffle = settings.shuffle and job.batch < job.training_rows
        job.tracks_best = job.validation_rows > 0 or settings.stop is StopRule.EARLY
        unwatched = settings.stop is StopRule.NONE and not (job.tracks_best or job.perceptron)
        brief = job.training_rows * job.weight_count <= BRIEF_EPOCH
        job.skips_errors = unwatched and brief and (job.row_by_row or job.batch < job.training_rows)
        rule = settings.stop if stop_rules else StopRule.NONE
        job.stops_when_solved = rule is StopRule.SOLVED
        job.stops_at_cycle = stop_rules
        job.goal = settings.goal if rule is StopRule.ERROR else -1.0
        job.patience = settings.patience if rule is StopRule.EARLY else NEVER
        job.epoch_limit = settings.epochs if stop_rules else NEVER

    def _resume(self, weights: Floats, run: RunState) -> None:
        job = self._job
        self._given = self._finite = weights
        self._start = weights if run.start is None else run.start
        job.seed, job.ordered_epoch, job.stopped = self._seed, -1, codes.RUNNING
        job.rows_done = job.descent_ready = job.hopeless = 0
        job.epoch, job.row, job.updates = run.epoch, min(max(run.row, 0), job.training_rows), run.updates
        self.machine.load("first_memory", run.first_memory)
        self.machine.load("second_memory", run.second_memory)
        job.best_epoch, job.best_error = run.best_epoch, np.inf
        if job.tracks_best and run.best is not None and run.best_error is not None:
            job.best_error = run.best_error
            self.machine.load("best", run.best)
        job.anchor_epoch, job.has_anchor = run.anchor_epoch, run.anchor is not None
        if job.has_anchor:
            self.machine.load("anchor", run.anchor)
        # Validation rows that arrive mid-run have no past, so the curves begin again from here.
        curve = run.curve
        job.curve_length = length = 0 if job.validation_rows and not len(curve.validation) else len(curve.epochs)
        if length:
            self._curve.epochs[:length], self._curve.train[:length] = curve.epochs, curve.train
            self._curve.validation[: len(curve.validation)] = curve.validation
        job.start_error = -1.0 if run.start_error is None or not length else run.start_error


def train(project: Project, report: Report = silent) -> Project:
    """Run until a stop rule or the epoch limit."""
    run = project.run
    if run.last is not None and run.best is not None and np.array_equal(project.weights, run.best):
        project = replace(project, weights=run.last)
    trainer = Trainer(project, report=lambda _: report(0.0))
    first = project.run.epoch
    while not trainer.stopped:
        epoch, row = trainer.position
        report(min(1.0, (epoch - first + row / trainer.training_rows) / max(1, project.settings.epochs - first)))
        trainer.advance(seconds=LONGEST_CALL)
    return trainer.snapshot()

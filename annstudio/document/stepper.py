"""Where a step forwards or back leads. These are pure: they load the engine, and may run in any thread."""

from dataclasses import dataclass
from enum import Enum

from annstudio.analysis.worked.phases import Phase, phases_of
from annstudio.document.timeline import Timeline
from annstudio.engine.readiness import batch_rows
from annstudio.engine.stepping import UpdateTrace, next_update
from annstudio.model.progress import Report, silent
from annstudio.model.project import Project
from annstudio.model.run import Position
from annstudio.model.table import Part

MOST_REMEMBERED = 32


class Stride(Enum):
    PHASE = "phase"
    ROW = "row"
    EPOCH = "epoch"


@dataclass(frozen=True, eq=False)
class Stand:
    """Where stepping stands. The weights change only at the update phase."""

    project: Project
    traces: tuple[UpdateTrace, ...] = ()
    """The updates that have been stepped through in a row; the last is the one on show."""
    phase: Phase = Phase.UPDATE


def step_forward(stand: Stand, stride: Stride) -> Stand:
    """By a phase or a row. An epoch is an ordinary short run."""
    traces, phase = stand.traces, stand.phase
    if phase is Phase.UPDATE:
        traces, phase = (*traces[1 - MOST_REMEMBERED :], next_update(stand.project)), Phase.FORWARD
    else:
        phases = phases_of(stand.project)
        phase = phases[phases.index(phase) + 1]
    if stride is Stride.ROW or phase is Phase.UPDATE:
        return Stand(traces[-1].after, traces)
    return Stand(stand.project, traces, phase)


def step_back(stand: Stand, stride: Stride, timeline: Timeline, report: Report = silent) -> Stand:
    epoch, row = stand.project.run.position
    if stand.phase is not Phase.UPDATE:
        phases = phases_of(stand.project)
        if stride is Stride.PHASE and stand.phase is not Phase.FORWARD:
            return Stand(stand.project, stand.traces, phases[phases.index(stand.phase) - 1])
        if stride is not Stride.EPOCH or not can_go_back(stand.project, timeline):
            return _after_update(stand.project, stand.traces[:-1], timeline, report)
    if stride is Stride.EPOCH:
        return Stand(timeline.project_at((epoch if row else epoch - 1, 0), report))
    past = timeline.project_at(updates_earlier(stand.project, 1), report)
    if stride is Stride.PHASE:
        return Stand(past, (*stand.traces[:-1], next_update(past)), phases_of(past)[-2])
    return _after_update(past, stand.traces[:-1], timeline, report)


def can_go_back(project: Project, timeline: Timeline) -> bool:
    return timeline.first is not None and timeline.first < project.run.position


def updates_earlier(project: Project, count: int) -> Position:
    rows = max(1, len(project.table.rows(Part.TRAIN)))
    batch = batch_rows(project.settings, rows)
    per_epoch = -(-rows // batch)
    epoch, update = divmod(max(0, project.run.epoch * per_epoch - (-project.run.row // batch) - count), per_epoch)
    return epoch, update * batch


def recent_updates(project: Project, timeline: Timeline, count: int, report: Report = silent) -> list[UpdateTrace]:
    """The last updates that led to this project, replayed, each with the settings and the network of its time."""
    if not can_go_back(project, timeline):
        return []
    traces: list[UpdateTrace] = []
    stored = set(timeline.positions)
    state = timeline.project_at(updates_earlier(project, count), report)
    while state.run.position < project.run.position and len(traces) < 2 * count:
        report(min(1.0, len(traces) / count))
        traces.append(next_update(state))
        reached = traces[-1].after
        if reached.run.position <= state.run.position:
            break
        state = timeline.project_at(reached.run.position) if reached.run.position in stored else reached
    return traces


def _after_update(project: Project, known: tuple[UpdateTrace, ...], timeline: Timeline, report: Report) -> Stand:
    return Stand(project, known or tuple(recent_updates(project, timeline, 1, report)[-1:]))

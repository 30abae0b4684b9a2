"""Draws the error by epoch: this run, the runs kept to compare with, and the best epoch. Needs no window."""

from dataclasses import dataclass

import numpy as np

from annstudio.model.project import Project
from annstudio.model.run import Curve, KeptRun
from annstudio.text.scores import error_name
from annstudio.ui.core.memo import Memo
from annstudio.ui.core.theme import Theme
from annstudio.ui.widgets.chart import Chart
from annstudio.ui.widgets.legend import Key
from annstudio.ui.widgets.marks import Line, Mark, Points, Still, Symbol, Text, paled
from annstudio.ui.widgets.scales import Scale

FEWEST_EPOCHS = 10
MOST_ROOM_FOR_PREVIOUS = 5
"""A longer previous run is cut off at this many times the present one, which would else be too small to see."""


def pinned_colour(place: int, theme: Theme) -> str:
    """Blue is the validation curve's."""
    colours = [colour for colour in theme.classes if colour != theme.high]
    return colours[place % len(colours)]


@dataclass(frozen=True)
class Marker:
    """The epoch that the window shows."""

    epoch: int
    error: float | None


class ErrorPlot:
    def __init__(self) -> None:
        self.best: Text | None = None
        """The best epoch's label, which lies at its point."""
        self._kept: Memo[Still] = Memo()

    def draw(
        self,
        chart: Chart,
        project: Project,
        theme: Theme,
        *,
        log: bool,
        marker: Marker | None = None,
        caption: str = "",
    ) -> None:
        """`project` holds the whole run. What lies beyond the marker is faint."""
        run, curve, previous, pinned = project.run, project.run.curve, project.previous_run, project.pinned_runs
        if previous and (not len(previous.curve.epochs) or any(kept.curve is previous.curve for kept in pinned)):
            previous = None
        reach = max([run.epoch, FEWEST_EPOCHS, *(_last_epoch(kept) for kept in pinned)])
        if previous:
            room = max(MOST_ROOM_FOR_PREVIOUS * run.epoch, 1000) if run.epoch else _last_epoch(previous)
            reach = max(reach, min(_last_epoch(previous), room))
        x = Scale.around([0, reach], title="epoch", whole=True)
        kept_curves = [_within(kept.curve, x).train for kept in (*pinned, previous) if kept]
        now = [] if marker is None or marker.error is None else [marker.error]
        y = _error_scale([curve.train, curve.validation, *kept_curves, now], error_name(project.encoding), log=log)
        marks: list[Mark] = [self._kept.of(lambda: _kept_marks(previous, pinned, x, theme), previous, pinned, x, theme)]
        marks += _run_marks(curve, run.epoch if marker is None else marker.epoch, theme)
        self.best = None
        if run.best is not None and run.best_error is not None and len(curve.validation):
            # The label keeps clear of the steep start, and of the marker at the end.
            anchor = (float(run.best_epoch > run.epoch / 2), 1.2 if y.fraction(run.best_error) < 0.75 else -0.2)
            self.best = Text(
                run.best_epoch, run.best_error, f"best: {run.best_epoch:,}", theme.good, anchor, bold=True, plate=True
            )
            marks += [self.best, Points(run.best_epoch, run.best_error, Symbol(theme.good, "diamond", 9, theme.card))]
        if marker and run.has_begun:
            marks.append(Line([marker.epoch] * 2, [y.low, y.high], theme.accent, 1.4))
        if previous:
            # Errors fall, so the top right is free, unless they stayed high.
            ends = [errors[-1] for errors in (*kept_curves, curve.train, curve.validation) if len(errors)]
            high = y.fraction(max(ends)) > 0.8 and y.fraction(min(ends)) > 0.25
            marks.append(
                Text(x.high, y.low if high else y.high, f"previous run: {previous.name}", anchor=(1, 0), plate=True)
            )
        if marker:
            marks.append(Points([marker.epoch] * len(now), now, Symbol(theme.accent, "circle", 10 * theme.zoom)))
        if marker and not (run.has_begun or kept_curves):
            hint = "Press Play to draw the error curve"
            marks.append(Text(x.value(0.5), y.value(0.35), hint, anchor=(0.5, 0.5), plate=True))
        keys = [Key("training", line=theme.text), Key("validation", line=theme.high)] if len(curve.validation) else []
        keys += [Key(kept.name, line=pinned_colour(place, theme)) for place, kept in enumerate(pinned)]
        chart.set_theme(theme)
        chart.plot(x, y, marks, keys=keys, caption=caption)


def _last_epoch(kept: KeptRun) -> int:
    return int(kept.curve.epochs[-1]) if len(kept.curve.epochs) else 0


def _within(curve: Curve, x: Scale) -> Curve:
    """Up to the first point past the edge, so that the line reaches it."""
    past = curve.epochs[curve.epochs > x.high]
    return curve.up_to(int(past[0])) if len(past) else curve


def _error_scale(errors: list[np.ndarray | list[float]], title: str, *, log: bool) -> Scale:
    joined = np.concatenate(errors)
    if not log:
        return Scale.around([0], joined, title=title, grid=True)
    # Room for a fall from the start keeps the first moments of a run from jumping about.
    positive = joined[joined > 0]
    return Scale.around(joined, positive.max(initial=0) / 3 if len(positive) else [], title=title, log=True, grid=True)


def _kept_marks(previous: KeptRun | None, pinned: tuple[KeptRun, ...], x: Scale, theme: Theme) -> Still:
    marks: list[Mark] = []
    if previous:
        curve = _within(previous.curve, x)
        marks.append(Line(curve.epochs, curve.train, theme.previous, 1.4))
    marks += [Line(kept.curve.epochs, kept.curve.train, pinned_colour(n, theme), 1.4) for n, kept in enumerate(pinned)]
    return Still(marks)


def _run_marks(curve: Curve, epoch: int, theme: Theme) -> list[Mark]:
    marks: list[Mark] = []
    end = int(np.searchsorted(curve.epochs, epoch, "right"))
    for errors, colour in ((curve.validation, theme.high), (curve.train, theme.text)):
        if end < len(errors):
            later = slice(max(end - 1, 0), None)
            marks.append(Line(curve.epochs[later], errors[later], paled(colour, theme.card, 0.3), 1.3))
        if len(errors):
            marks.append(Line(curve.epochs[:end], errors[:end], colour))
    return marks

"""What a press and a drag do on the boundary plot. Each gesture is one undo step."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from PySide6.QtCore import QPointF

from annstudio.analysis.geometry.plane import Plane
from annstudio.model.arrays import Floats
from annstudio.model.data.table import Column, ColumnKind
from annstudio.model.edits.rows import Cell, add_rows, remove_rows, set_cells
from annstudio.model.numbers import rounded
from annstudio.ui.core.studio import Studio
from annstudio.ui.plots.boundary_plot import BoundaryPlot
from annstudio.ui.plots.line_marks import UnitLine
from annstudio.ui.widgets.chart import Chart

PAINT_SPACING_PIXELS = 13
GRIP_PIXELS = 10


class Gesture(Protocol):
    def move_to(self, x: float, y: float) -> None: ...


@dataclass(frozen=True)
class Easel:
    """The plot as it stood when the gesture began."""

    studio: Studio
    chart: Chart
    plot: BoundaryPlot
    plane: Plane
    target: int

    def inside(self, x: float, y: float) -> Floats:
        across, up = self.chart.frame.x, self.chart.frame.y
        return np.clip([x, y], [across.low, up.low], [across.high, up.high])

    def cells_at(self, x: float, y: float) -> dict[str, Cell]:
        """The cells that a place decides: its axes', and on a fitted curve the target's."""
        target, frame = self.plane.encoding.targets[self.target], self.chart.frame
        names = [axis.column for axis in self.plane.axes] + ([] if target.classes else [target.column])
        return {
            name: _cell(self.plane.table.column(name), rounded(value, scale.high - scale.low))
            for name, value, scale in zip(names, self.inside(x, y), (frame.x, frame.y), strict=False)
        }


def _cell(column: Column, value: float) -> Cell:
    if column.kind is ColumnKind.NUMBER:
        return value
    return column.levels[min(max(round(value), 0), len(column.levels) - 1)] if column.levels else None


@dataclass(eq=False)
class Painting:
    easel: Easel
    answer: Cell
    _last: QPointF | None = field(default=None, init=False)

    def move_to(self, x: float, y: float) -> None:
        plane, pixel = self.easel.plane, self.easel.chart.point(x, y)
        too_close = self._last is not None and (pixel - self._last).manhattanLength() < PAINT_SPACING_PIXELS
        if too_close or not self.easel.chart.frame.rect.contains(pixel):
            return
        self._last = pixel
        others = {name: _cell(plane.table.column(name), value) for name, value in plane.fixed.items()}
        cells = {**others, plane.encoding.targets[self.easel.target].column: self.answer, **self.easel.cells_at(x, y)}
        self.easel.studio.edit("Paint points", lambda project: add_rows(project, cells), self)


@dataclass(eq=False)
class Erasing:
    easel: Easel

    def move_to(self, x: float, y: float) -> None:
        if len(rows := self.easel.plot.rows_at(self.easel.chart, self.easel.chart.point(x, y))):
            self.easel.studio.edit("Erase points", lambda project: remove_rows(project, rows), self)


@dataclass(eq=False)
class Moving:
    easel: Easel
    row: int

    def move_to(self, x: float, y: float) -> None:
        cells = self.easel.cells_at(x, y)
        self.easel.studio.edit("Move point", lambda project: set_cells(project, self.row, cells), self)


class LineDrag:
    """Held by a grip, a line turns about its other grip. Held anywhere else, it shifts."""

    def __init__(self, easel: Easel, line: UnitLine, x: float, y: float) -> None:
        self.unit, self._easel, self._lines = line.unit, easel, easel.plot.unit_lines
        self.grips: Floats | None = None
        """Where the grips are to be drawn, while it turns."""
        self._pivot: Floats | None = None
        pixel, strong = easel.chart.point(x, y), easel.plot.strong
        grips = strong.grips if strong and strong.line.unit == line.unit else np.zeros((0, 2))
        for grip, other in zip(grips, grips[::-1], strict=True):
            if (easel.chart.point(*grip) - pixel).manhattanLength() <= 1.4 * GRIP_PIXELS:
                across, up = grip - other
                self._pivot, self._side = other, float(np.sign(line.flat.slopes @ (-up, across)))

    def move_to(self, x: float, y: float) -> None:
        studio, lines, unit, place = self._easel.studio, self._lines, self.unit, self._easel.inside(x, y)
        name = studio.project.graph.units[unit].id
        if (pivot := self._pivot) is None:
            studio.edit(f"Shift the line of {name}", lambda project: lines.shifted(project, unit, place), self)
        else:
            self.grips = np.array([pivot, place]) if studio.project.graph.units[unit].has_bias else place[None]
            studio.edit(f"Turn the line of {name}", lambda p: lines.turned(p, unit, pivot, place, self._side), self)

"""The confusion matrix, and predicted against actual."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from annstudio.analysis.scores.by_target import ClassScores, NumberScores
from annstudio.model.arrays import Ints
from annstudio.model.data.encoding import Target
from annstudio.text.scores import missed_class
from annstudio.ui.core.theme import image_of
from annstudio.ui.plots.row_points import shown_rows
from annstudio.ui.widgets.chart import Chart
from annstudio.ui.widgets.marks import Backdrop, Line, Mark, Points, Symbol, pen_of
from annstudio.ui.widgets.scales import Frame, Scale

MOST_CLASSES = 300
SMALLEST_NUMBERED_CELL = 11


@dataclass(frozen=True, eq=False)
class Matrix:
    """Right answers are blue and wrong ones orange, as strong as their share of the actual class."""

    counts: Ints
    outlined: tuple[int, int] | None

    def paint(self, painter: QPainter, frame: Frame) -> None:
        theme, size, area = frame.theme, len(self.counts), frame.rect
        shares = np.sqrt(self.counts / np.maximum(self.counts.sum(axis=1, keepdims=True), 1))
        strength = (0.15 * (self.counts > 0) + 0.45 * shares) * (2 * np.eye(size) - 1)
        pixels, width, height = theme.shade(strength, -1, 1), area.width() / size, area.height() / size

        def cell(actual: int, predicted: int) -> QRectF:
            return QRectF(
                area.left() + predicted * width + 0.5, area.top() + actual * height + 0.5, width - 1, height - 1
            )

        if min(width, height) < SMALLEST_NUMBERED_CELL:
            Backdrop(image_of(pixels), smooth=False).paint(painter, frame)
        else:
            digits = len(str(self.counts.max()))
            painter.setFont(theme.font(max(min(14, (height - 2) / theme.zoom, 1.6 * width / digits / theme.zoom), 7)))
            painter.setPen(QColor(theme.text))
            for (actual, predicted), count in np.ndenumerate(self.counts):
                painter.fillRect(cell(actual, predicted).toRect(), QColor(int(pixels[actual, predicted])))
                if count or size < 6:
                    painter.drawText(cell(actual, predicted), Qt.AlignmentFlag.AlignCenter, str(count))
        if self.outlined:
            painter.setPen(pen_of(theme.accent, 2.2))
            painter.drawRect(cell(*self.outlined))


def plot_confusion(chart: Chart, scores: ClassScores, target: Target, outlined: tuple[int, int] | None = None) -> None:
    """The first class is at the top, so a cell lies at x = predicted, y = last class - actual."""
    if len(target.classes) > MOST_CLASSES:
        chart.show_message(f"{len(target.classes):,} classes are too many for a confusion matrix.")
        return
    matrix = Matrix(scores.confusion(len(target.classes)), outlined)
    x, y = Scale.of_names(target.classes, "predicted"), Scale.of_names(target.classes[::-1], "actual")
    missed = missed_class(scores, target)
    chart.plot(x, y, [matrix], note=missed and f"It {missed}")


def plot_predictions(
    chart: Chart, scores: NumberScores, target: Target, selected: frozenset[int] = frozenset()
) -> None:
    theme, shown = chart.theme, shown_rows(len(scores.rows))
    actual, predicted = scores.truth[shown], scores.answers[shown]
    x = Scale.around(actual, title=f"actual {target.column}", grid=True)
    y = Scale.around([x.low, x.high], predicted, title="predicted", grid=True)
    chosen = np.array([row in selected for row in scores.rows[shown].tolist()], bool)
    size = (8 if len(shown) < 200 else 5.5) * theme.zoom
    marks: list[Mark] = [
        Line([x.low, x.high], [x.low, x.high], theme.muted, 1.0, dashed=True),
        Points(actual, predicted, Symbol(theme.high, "circle", size, theme.card, 0.8)),
        Points(actual[chosen], predicted[chosen], Symbol("", "circle", size + 8, theme.accent, 2.2)),
    ]
    chart.plot(x, y, marks)

"""All 16 functions of two inputs, each with its picture and, where there is one, its line."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from annstudio.analysis.logic.explanation import rule_text
from annstudio.analysis.logic.separability import Separator, decide
from annstudio.datasets.presets import TWO_INPUT_FUNCTIONS
from annstudio.datasets.truth_tables import input_rows
from annstudio.ui.core.studio import Studio
from annstudio.ui.widgets.basics import named, tooltip
from annstudio.ui.widgets.painting import rounded, smooth_painter

CORNERS = input_rows(2)
MARGIN = 0.42
"""How far the picture reaches past the corners, in the inputs' units."""
FAR = 10.0


class Tile(QAbstractButton):
    def __init__(self, studio: Studio, name: str, on_click: Callable[["Tile"], object]) -> None:
        super().__init__()
        self._studio = studio
        self.name, (bits, formula) = name, TWO_INPUT_FUNCTIONS[name]
        self.truths = np.array(list(bits)) == "1"
        self.proof = decide(CORNERS, self.truths)
        self.is_current = False
        self.verdict = "no line"
        if isinstance(proof := self.proof, Separator):
            self.verdict = rule_text("AB", proof) if any(proof.weights) else "the bias alone"
        named(self, f"gallery.{self.name}", self.name)
        self.setAccessibleDescription("separable" if isinstance(proof, Separator) else "not separable")
        self.setToolTip(tooltip(f"Open {formula} in the studio"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.clicked.connect(lambda: on_click(self))

    def sizeHint(self) -> QSize:
        return QSize(120, 80)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, box = self._studio.theme, QRectF(self.rect()).adjusted(1, 1, -1, -1)
        chosen = self.is_current or self.hasFocus()
        line = 17 * theme.zoom
        with smooth_painter(self) as painter:
            edge = theme.text if self.hasFocus() else theme.accent if chosen else theme.border
            fill = QColor(theme.well if self.underMouse() else theme.card)
            rounded(painter, box, 8, QPen(QColor(edge), 2 if chosen else 1), fill)
            inside = box.adjusted(8, 8, -8, -6)
            side = min(inside.width(), inside.height() - 2 * line - 4)
            top = inside.center().y() - (side + 2 * line + 4) / 2
            self._draw_picture(painter, QRectF(inside.center().x() - side / 2, top, side, side))
            words = QRectF(box.left(), top + side + 4, box.width(), line)
            theme.set_text(painter, theme.text, 12, bold=True)
            painter.drawText(words, Qt.AlignmentFlag.AlignCenter, self.name)
            separable = isinstance(self.proof, Separator)
            theme.set_text(painter, theme.muted if separable else theme.bad, 12, bold=not separable)
            painter.drawText(words.translated(0, line), Qt.AlignmentFlag.AlignCenter, self.verdict)

    def _draw_picture(self, painter: QPainter, box: QRectF) -> None:
        theme, scale = self._studio.theme, box.width() / (1 + 2 * MARGIN)
        to_screen = QTransform(scale, 0, 0, -scale, box.left() + MARGIN * scale, box.bottom() - MARGIN * scale)
        outline = QPainterPath()
        outline.addRoundedRect(box, 6, 6)
        painter.save()
        painter.setClipPath(outline)
        if isinstance(self.proof, Separator):
            a, b = map(float, self.proof.weights)
            painter.fillPath(outline, QColor(theme.high_wash if self.truths.all() else theme.low_wash))
            if a or b:
                up, along = QPointF(a, b), QPointF(-b, a) * FAR
                foot = up * (-float(self.proof.bias) / (a * a + b * b))
                side = [foot - along, foot + along, foot + along + up * FAR, foot - along + up * FAR]
                painter.setPen(QPen(QColor(theme.text), 1.4))
                painter.setBrush(QColor(theme.high_wash))
                painter.drawPolygon(to_screen.map(QPolygonF(side)))
        else:
            painter.fillPath(outline, QColor(theme.track))
        painter.restore()
        radius = max(4.0, box.width() * 0.062)
        painter.setPen(Qt.PenStyle.NoPen)
        for (x, y), truth in zip(CORNERS, self.truths, strict=True):
            centre = to_screen.map(QPointF(x, y))
            mark = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
            painter.setBrush(QColor(theme.high if truth else theme.low))
            if truth:
                painter.drawEllipse(mark.adjusted(-0.5, -0.5, 0.5, 0.5))
            else:
                painter.drawRoundedRect(mark, 1.5, 1.5)

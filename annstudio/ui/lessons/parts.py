"""Small drawn things: a goal's tick, a step's dot, and a lesson's picture."""

from dataclasses import asdict
from functools import cache
from string import Template

from PySide6.QtCore import QByteArray, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFrame, QLayout, QScrollArea, QWidget

from annstudio.resources import resource_path
from annstudio.ui.core.theme import Theme
from annstudio.ui.widgets.basics import holding, named
from annstudio.ui.widgets.painting import smooth_painter

TICK_PIXELS = 16
SHARPNESS = 3


@cache
def tick(theme: Theme, met: bool | None, *, current: bool = False) -> QPixmap:
    """A filled tick once met, a ring until then, and a dashed ring where it cannot be known."""
    pixmap = QPixmap(*[round(TICK_PIXELS * theme.zoom) * SHARPNESS] * 2)
    pixmap.fill(Qt.GlobalColor.transparent)
    with smooth_painter(pixmap) as painter:
        painter.scale(*[pixmap.width() / TICK_PIXELS] * 2)
        colour = QColor(theme.accent if current else theme.good if met else theme.muted)
        painter.setPen(
            QPen(colour, 2.2 if current else 1.3, Qt.PenStyle.DotLine if met is None else Qt.PenStyle.SolidLine)
        )
        painter.setBrush(colour if met else Qt.GlobalColor.transparent)
        painter.drawEllipse(QPointF(8, 8), 6.3, 6.3)
        if met:
            painter.setPen(QPen(QColor(theme.card), 1.8, c=Qt.PenCapStyle.RoundCap))
            painter.drawPolyline([QPointF(5, 8.3), QPointF(7.2, 10.5), QPointF(11, 5.9)])
    pixmap.setDevicePixelRatio(SHARPNESS)
    return pixmap


def scrolling(layout: QLayout, name: str) -> QScrollArea:
    area = named(QScrollArea(widgetResizable=True), name, "Lesson")
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(holding(layout))
    return area


class Picture(QWidget):
    """An SVG from resources/lessons, whose `$names` are the theme's colours."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("lesson.picture")
        self._renderer = QSvgRenderer(self)

    def show_drawing(self, name: str, theme: Theme) -> None:
        self.setVisible(bool(name))
        if name:
            source = resource_path("lessons", f"{name}.svg").read_text("utf-8")
            drawing = Template(source).substitute(asdict(theme), font=theme.font().family())
            self._renderer.load(QByteArray(drawing.encode()))
            self._renderer.setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
            self.setAccessibleName(source.partition("<title>")[2].partition("</title>")[0])
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._renderer.render(painter, QRectF(self.rect()))

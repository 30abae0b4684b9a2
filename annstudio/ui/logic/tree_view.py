"""A decision tree, drawn from its root down."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from annstudio.analysis.logic.trees import Branch, Tree
from annstudio.ui.core.studio import Studio
from annstudio.ui.logic.labels import shortened
from annstudio.ui.widgets.basics import named
from annstudio.ui.widgets.painting import rounded, smooth_painter

CENTRE = Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True)
class Node:
    """`place` counts leaves from the left."""

    tree: Tree
    place: float
    depth: int
    children: tuple["Node", ...] = ()


def _laid_out(tree: Tree, depth: int, nodes: list[Node]) -> Node:
    if isinstance(tree, Branch):
        low, high = (_laid_out(side, depth + 1, nodes) for side in (tree.low, tree.high))
        nodes.append(Node(tree, (low.place + high.place) / 2, depth, (low, high)))
    else:
        nodes.append(Node(tree, sum(not node.children for node in nodes), depth))
    return nodes[-1]


class TreeView(QWidget):
    def __init__(self, studio: Studio) -> None:
        super().__init__()
        named(self, "logic.tree", "Decision tree")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._studio = studio
        self._note = ""
        self.nodes: list[Node] = []

    def show_tree(self, tree: Tree | None, note: str = "") -> None:
        """The note stands in where there is no tree."""
        self.nodes, self._note = [], note
        if tree is not None:
            _laid_out(tree, 0, self.nodes)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._studio.theme
        with smooth_painter(self) as painter:
            painter.setPen(QColor(theme.muted))
            if not self.nodes:
                painter.drawText(self.rect().adjusted(40, 0, -40, 0), CENTRE | Qt.TextFlag.TextWordWrap, self._note)
                return
            leaves, depth = (len(self.nodes) + 1) // 2, max(node.depth for node in self.nodes)
            across = min((self.width() - 4) / leaves, 110 * theme.zoom)
            size = min(max(26 * theme.zoom, self.height() / 18), across * 0.86, (self.height() - 4) / (depth + 1) - 2)
            down = min((self.height() - size - 6) / max(depth, 1), 110 * theme.zoom)

            def centre(node: Node) -> QPointF:
                x, y = (node.place - (leaves - 1) / 2) * across, (node.depth - depth / 2) * down
                return QPointF(self.width() / 2 + x, self.height() / 2 + y)

            for node in self.nodes:
                for child, style in zip(node.children, (Qt.PenStyle.DashLine, Qt.PenStyle.SolidLine), strict=False):
                    painter.setPen(QPen(QColor(theme.muted), 1.2, style))
                    painter.drawLine(centre(node), centre(child))
            painter.setFont(theme.font(max(8, size * 0.5 / theme.zoom), bold=True))
            for node in self.nodes:
                self._draw_node(painter, node.tree, centre(node), size)

    def _draw_node(self, painter: QPainter, tree: Tree, centre: QPointF, size: float) -> None:
        theme = self._studio.theme
        if isinstance(tree, Branch):
            text, fill, edge = shortened(tree.variable, 10), theme.card, theme.text
        else:
            text, fill, edge = ("1", theme.high_wash, theme.high) if tree else ("0", theme.low_wash, theme.low)
        width = size if len(text) == 1 else max(size, painter.fontMetrics().horizontalAdvance(text) + size / 2)
        box = QRectF(centre.x() - width / 2, centre.y() - size / 2, width, size)
        rounding = 4 if tree is False else size / 2
        rounded(painter, box, rounding, QPen(QColor(edge), 1.2), QColor(fill))
        painter.setPen(QColor(theme.text))
        painter.drawText(box, CENTRE, text)

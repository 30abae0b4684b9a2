"""The Weights tab: an editable matrix, each cell with its square of a Hinton diagram."""

from typing import Any, TypeAlias

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QApplication, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from annstudio.files.tables.write import rows_tsv
from annstudio.model.edits.properties import set_weights
from annstudio.model.errors import StudioError
from annstudio.model.network.graph import Graph
from annstudio.model.numbers import exact_text, parse_number, short_text
from annstudio.ui.core.studio import Studio
from annstudio.ui.widgets.basics import column, label, tooltip
from annstudio.ui.widgets.panel import Panel
from annstudio.ui.widgets.pictures import offer_picture
from annstudio.ui.widgets.tables import GridModel, GridView, Index, ItemRole, TypedCells

Hint: TypeAlias = QStyledItemDelegate.EndEditHint


class WeightMatrix(GridModel):
    """A row for each unit that has weights; a column for its bias, then one for each unit that can feed it."""

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self.graph = Graph()
        self._links: dict[int, dict[int, int]] = {}

    def show_graph(self, graph: Graph) -> None:
        self.graph, self._links = graph, {}
        self.reset(len(graph.units) - len(graph.inputs), 1 + graph.outputs.start)

    def place(self, index: Index) -> int | None:
        """The cell's place in the weight vector, if there is such a weight."""
        graph, unit = self.graph, self.graph.inputs.stop + index.row()
        if not index.isValid() or graph is not self._studio.project.graph:
            return None
        if index.column() == 0:
            return graph.bias_index(unit) if graph.units[unit].has_bias else None
        if unit not in self._links:
            links = graph.links_into(unit)
            self._links[unit] = dict(zip(graph.source[links].tolist(), links.tolist(), strict=True))
        return self._links[unit].get(index.column() - 1)

    def value(self, place: int) -> float:
        return self._sign(place) * float(self._studio.project.weights[place]) + 0.0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = ItemRole.DisplayRole) -> Any:
        if role not in (ItemRole.DisplayRole, ItemRole.ToolTipRole):
            return None
        if orientation is Qt.Orientation.Vertical:
            text = f"to {self.graph.units[self.graph.inputs.stop + section].id}"
        elif section:
            text = self.graph.units[section - 1].id
        else:
            text = "threshold" if self._studio.view.thresholds else "bias"
        return text if role == ItemRole.DisplayRole else tooltip(text)

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        is_text = role in (ItemRole.DisplayRole, ItemRole.EditRole, ItemRole.ToolTipRole)
        if not is_text or (place := self.place(index)) is None:
            return None
        if role == ItemRole.ToolTipRole:
            return tooltip(f"{self.graph.weight_name(place)} = {exact_text(self._studio.project.weights[place])}")
        return short_text(self.value(place)) if role == ItemRole.DisplayRole else exact_text(self.value(place))

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = Qt.ItemFlag.NoItemFlags if self.place(index) is None else Qt.ItemFlag.ItemIsEditable
        return super().flags(index) | editable

    def setData(self, index: Index, text: Any, role: int = ItemRole.EditRole) -> bool:
        if (place := self.place(index)) is None:
            return False
        try:
            value = self._sign(place) * parse_number(text) + 0.0
        except StudioError as refusal:
            self._studio.show_error(refusal)
            return False
        return self._studio.edit("Set weight", lambda project: set_weights(project, place, value))

    def _sign(self, place: int) -> float:
        return self.graph.notation_sign(place, thresholds=self._studio.view.thresholds)


class HintonCell(TypedCells):
    """The square's area is the weight's size."""

    def __init__(self, studio: Studio, matrix: WeightMatrix) -> None:
        super().__init__(matrix)
        self._studio, self._matrix = studio, matrix
        self.largest, self._offered = 1.0, ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, box = self._studio.theme, QRectF(option.rect)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(theme.accent_wash))
        if (place := self._matrix.place(index)) is None:
            return
        value, room = self._matrix.value(place), box.height() - 4
        side = max(1.0, room * min(1.0, abs(value) / self.largest) ** 0.5)
        square = QRectF(box.left() + 9 + (room - side) / 2, box.center().y() - side / 2, side, side)
        is_active = self._matrix.graph.active[place]
        painter.fillRect(square, QColor((theme.high if value >= 0 else theme.low) if is_active else theme.disabled))
        painter.setPen(QColor(theme.text if self._matrix.graph.trainable[place] else theme.muted))
        painter.drawText(
            box.adjusted(0, 0, -11, 0), Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, short_text(value)
        )

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        super().setEditorData(editor, index)
        self._offered = editor.property("text")

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        # Leaving a cell untouched must not put back the weight that it had when training began to move it.
        if editor.property("text") != self._offered:
            super().setModelData(editor, model, index)


class WeightsView(GridView):
    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        """Tab and Shift+Tab pass over the cells that hold no weight, and stop at the ends of the matrix."""
        super().closeEditor(editor, Hint.NoHint)
        if step := {Hint.EditNextItem: 1, Hint.EditPreviousItem: -1}.get(hint):
            matrix, now = self.model(), self.currentIndex()
            width = matrix.columnCount()
            for cell in range(
                now.row() * width + now.column() + step, matrix.rowCount() * width if step > 0 else -1, step
            ):
                if (index := matrix.index(*divmod(cell, width))).flags() & Qt.ItemFlag.ItemIsEditable:
                    self.setCurrentIndex(index)
                    self.edit(index)
                    return


class WeightsPanel(Panel):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._matrix = WeightMatrix(studio)
        self._cell = HintonCell(studio, self._matrix)
        self._table = WeightsView(
            self._matrix, "weights.table", "Weights, from each column's unit to each row's", ruled=True
        )
        self._table.setItemDelegate(self._cell)
        self._table.verticalHeader().setMaximumWidth(140)
        self._table.selectionModel().selectionChanged.connect(lambda: self._select(self._table.currentIndex()))
        offer_picture(studio, self._table, "weights")
        self._empty = label(
            "Drag a unit or an output into the network, and its weights appear here.", "muted", wrap=True
        )
        self.setLayout(column(self._table, self._empty))

    def refresh(self) -> None:
        studio, project = self.studio, self.studio.project
        if self.differs("shape", project.graph, studio.view.thresholds, studio.theme):
            self._matrix.show_graph(project.graph)
            self._table.setHidden(not self._matrix.rowCount())
            self._empty.setVisible(not self._matrix.rowCount())
            for header, size in ((self._table.horizontalHeader(), 78), (self._table.verticalHeader(), 22)):
                header.setMinimumSectionSize(10)
                header.setDefaultSectionSize(round(size * studio.theme.zoom))
        if self.differs("weights", project.weights):
            self._cell.largest = max(1.0, float(np.abs(project.weights).max(initial=0)))
            self._table.viewport().update()

    def edit_copy(self) -> None:
        """The whole matrix, for a spreadsheet."""
        matrix, across = self._matrix, range(self._matrix.columnCount())
        lines: list[list[str | float]] = [["", *(matrix.headerData(n, Qt.Orientation.Horizontal) for n in across)]]
        for down in range(matrix.rowCount()):
            places = (matrix.place(matrix.index(down, n)) for n in across)
            values = ("" if place is None else matrix.value(place) for place in places)
            lines.append([matrix.headerData(down, Qt.Orientation.Vertical), *values])
        QApplication.clipboard().setText(rows_tsv(lines))
        self.studio.say("Copied the weights.")

    def _select(self, index: QModelIndex) -> None:
        if (place := self._matrix.place(index)) is not None:
            graph = self._matrix.graph
            is_link = place < graph.link_count
            self.studio.select(links=[place] if is_link else [], units=[] if is_link else [graph.owner[place]])

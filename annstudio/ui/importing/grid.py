"""The first rows of a table, under a role and a kind for each column."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QWidget

from annstudio.model.data.table import Column, ColumnKind, Role, Table
from annstudio.ui.core.theme import Theme
from annstudio.ui.widgets.basics import holding, named, row, tooltip
from annstudio.ui.widgets.fields import Choice
from annstudio.ui.widgets.tables import GridModel, GridView, Index, ItemRole

SHOWN_ROWS = 100
ROLES = {Role.INPUT: "Input", Role.TARGET: "Target", Role.IGNORED: "Ignored"}
KINDS = {ColumnKind.NUMBER: "Number", ColumnKind.CATEGORY: "Category", ColumnKind.TEXT: "Text"}
CHOICE_ROWS = ("Role", "Kind")
_TIPS = (
    "Inputs are what the network is given; targets are what it learns to predict. Select several columns to set all.",
    "A number is an amount. A category is one of a few names, each with its own unit. Text is kept but not used.",
)


class _Rows(GridModel):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.table, self._theme = Table(), theme

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        column, place = self.table.columns[index.column()], index.row() - len(CHOICE_ROWS)
        if role == ItemRole.BackgroundRole and column.role is Role.TARGET:
            return QColor(self._theme.high_wash)
        if place < 0:
            return None
        if role == ItemRole.DisplayRole:
            return " ".join(column.text(place)[:200].split()) or "empty"
        if role == ItemRole.ForegroundRole and (column.role is Role.IGNORED or not column.text(place)):
            return QColor(self._theme.muted)
        if role == ItemRole.FontRole and not column.text(place):
            font = self._theme.font()
            font.setItalic(True)
            return font
        return Qt.AlignmentFlag.AlignCenter if role == ItemRole.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = ItemRole.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical:
            text = CHOICE_ROWS[section] if section < len(CHOICE_ROWS) else str(section - len(CHOICE_ROWS) + 1)
            return text if role == ItemRole.DisplayRole else None
        if role in (ItemRole.DisplayRole, ItemRole.ToolTipRole) and section < len(self.table.columns):
            name = self.table.columns[section].name
            return name if role == ItemRole.DisplayRole else tooltip(name)
        return QColor(self._theme.text) if role == ItemRole.ForegroundRole else None


class PreviewGrid(GridView):
    """Only the columns in sight get their drop-down lists, since a table of pictures has hundreds."""

    def __init__(
        self, theme: Theme, on_role: Callable[[list[str], Role], None], on_kind: Callable[[list[str], ColumnKind], None]
    ) -> None:
        self._rows = _Rows(theme)
        super().__init__(self._rows, "import.grid", "The first rows, with each column’s role and kind")
        self._theme, self._on_role, self._on_kind = theme, on_role, on_kind
        self._choices: dict[int, tuple[Choice[Role], Choice[ColumnKind]]] = {}
        self._is_resetting = False
        self.setWordWrap(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectColumns)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setHighlightSections(False)
        self.verticalHeader().setDefaultSectionSize(round(24 * theme.zoom))
        self.horizontalScrollBar().valueChanged.connect(self._show_choices)
        self.horizontalHeader().sectionResized.connect(self._show_choices)

    def show_table(self, table: Table) -> None:
        rows = self._rows
        alike = list(table.by_name) == list(rows.table.by_name)
        if alike and min(table.row_count, SHOWN_ROWS) == min(rows.table.row_count, SHOWN_ROWS):
            # The lists stay, and with them the focus and the scroll position.
            rows.table = table
            self.viewport().update()
        else:
            # A reset resizes the columns before it deletes their widgets, so none may be made until it is over.
            self._is_resetting = True
            rows.table, self._choices = table, {}
            lines = len(CHOICE_ROWS) + min(table.row_count, SHOWN_ROWS) if table.columns else 0
            rows.reset(lines, len(table.columns))
            for place in range(len(CHOICE_ROWS)):
                self.setRowHeight(place, round(34 * self._theme.zoom))
            self.horizontalHeader().setDefaultSectionSize(round(104 * self._theme.zoom))
            for place, column in enumerate(table.columns[:100]):
                self.setColumnWidth(place, self._width_of(column))
            self._is_resetting = False
        self._show_choices()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_choices()

    def _width_of(self, column: Column) -> int:
        texts = [column.name, *(column.text(place)[:40] for place in range(min(len(column.values), 10)))]
        widest = max(map(self.fontMetrics().horizontalAdvance, texts)) * 1.1 + 16
        return round(min(max(widest, 104 * self._theme.zoom), 220 * self._theme.zoom))

    def _show_choices(self) -> None:
        columns = () if self._is_resetting else self._rows.table.columns
        last = self.columnAt(self.viewport().width() - 1)
        for place in range(max(self.columnAt(0), 0), len(columns) if last < 0 else min(last + 2, len(columns))):
            if place not in self._choices:
                self._add_choices(place)
        for place, (role, kind) in self._choices.items():
            role.show_value(columns[place].role)
            kind.show_value(columns[place].kind)

    def _add_choices(self, place: int) -> None:
        role = Choice(ROLES, partial(self._chosen, self._on_role, place), tip=_TIPS[0])
        kind = Choice(KINDS, partial(self._chosen, self._on_kind, place), tip=_TIPS[1])
        self._choices[place] = role, kind
        name = self._rows.table.columns[place].name
        lists: tuple[QWidget, ...] = role, kind
        for line, (what, choice) in enumerate(zip(CHOICE_ROWS, lists, strict=True)):
            named(choice, f"import.{what.lower()}.{place + 1}", f"{what} of {name}")
            self.setIndexWidget(self._rows.index(line, place), holding(row(choice, margins=(3,))))

    def _chosen(self, on_choice: Callable[[list[str], Any], None], place: int, value: object) -> None:
        selected = sorted({index.column() for index in self.selectionModel().selectedColumns()})
        on_choice([self._rows.table.columns[each].name for each in (selected if place in selected else [place])], value)

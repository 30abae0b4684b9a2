"""A read-only page of typeset equations."""

import html
from collections.abc import Sequence

from PySide6.QtWidgets import QTextBrowser

from annstudio.analysis.worked.pieces import Equation, HtmlStyle
from annstudio.ui.theme import Theme
from annstudio.ui.widgets.basics import named

SERIFS = "Cambria, 'STIX Two Text', 'Noto Serif', Georgia, 'DejaVu Serif', serif"


class MathsText(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        named(self, name, "Equations")
        self.document().setDocumentMargin(2)
        self._page = ""

    def show_equations(self, theme: Theme, equations: Sequence[Equation], remark: str = "") -> None:
        maths = f"font-family:{SERIFS}; font-size:{round(14 * theme.zoom)}px; margin:0 0 3px 28px; text-indent:-28px"
        page = "".join(f'<p style="{maths}">{HtmlStyle().equation(equation)}</p>' for equation in equations)
        if remark:
            page += f'<p style="color:{theme.muted}; margin:3px 0 0 0">{html.escape(remark)}</p>'
        if page != self._page:
            self._page, place = page, self.verticalScrollBar().value()
            self.setHtml(page)
            self.verticalScrollBar().setValue(place)

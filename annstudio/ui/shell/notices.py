"""The banner with the latest notice. It lies over the status line's text, so that it hides no panel and moves none."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtWidgets import QFrame, QWidget

from annstudio.ui.studio import Notice, Offer, Studio
from annstudio.ui.widgets.basics import STRETCH, button, label, row, set_look

NARROWEST_TEXT = 200
EDGE, SPACING = 9, 10
MARGINS = (12, 2, 3, 2)


class NoticeBanner(QFrame):
    def __init__(self, studio: Studio, body: QWidget, over: QWidget) -> None:
        """It spans `over`, which shrinks when a job's progress and Cancel need the room."""
        super().__init__(body)
        self.setObjectName("notice")
        self._studio, self._body, self._over = studio, body, over
        self._notice: Notice | None = None
        self._text = label(name="notice.text", wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offers = row()
        self._close = button("", self._dismiss, name="notice.close", look="flat", tip="Close this message")
        self.setLayout(row(self._text, self._offers, STRETCH, self._close, spacing=SPACING, margins=MARGINS))
        self.hide()
        self._theme, self._covered_remark, self._is_lifted = studio.theme, "", False
        body.installEventFilter(self)
        over.installEventFilter(self)
        studio.changed.connect(self._refresh)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._place()
        return False

    def _refresh(self) -> None:
        notice = self._studio.notices[-1] if self._studio.notices else None
        if notice is self._notice and self._studio.theme is self._theme:
            if notice and not self._is_lifted and self._studio.remark not in ("", self._covered_remark):
                # Something newer has been said underneath.
                self._is_lifted = True
                self._place()
            return
        self._notice, self._theme = notice, self._studio.theme
        self._covered_remark, self._is_lifted = self._studio.remark, False
        self.hide()
        while (item := self._offers.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        if notice:
            set_look(self, "problem" if notice.is_problem else "notice")
            self._text.setText(notice.text)
            self._close.setIcon(self._theme.icon("close"))
            for place, offer in enumerate(notice.offers):
                accept = partial(self._accept, offer)
                self._offers.addWidget(
                    button(offer.text, accept, name=f"offer.{place}", look="" if place else "primary")
                )
            self.show()
            self.raise_()
            self._place()

    def _place(self) -> None:
        span = self._over.mapTo(self._body, QPoint(self._over.width(), 0)).x() - EDGE
        rest = self._offers.sizeHint().width() + self._close.sizeHint().width() + 3 * SPACING + sum(MARGINS)
        natural = self._text.fontMetrics().horizontalAdvance(self._text.text()) + 6
        self._text.setFixedWidth(min(natural, max(span - rest, NARROWEST_TEXT)))
        width = max(span, self._text.width() + rest)
        height = self.heightForWidth(width)
        lift = self._over.height() + EDGE if self._is_lifted else 1
        self.setGeometry(EDGE, self._body.height() - height - lift, width, height)

    def _dismiss(self) -> None:
        if self._notice:
            self._studio.dismiss(self._notice)

    def _accept(self, offer: Offer) -> None:
        self._dismiss()
        offer.accept()

"""Text of one line that gives way when there is too little room."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from app.ui.widgets.plain_text import tooltip


def shortened(name: str, metrics: QFontMetrics, width: int, model: str = "") -> str:
    """Both ends stay. A name that begins with this model's loses the maker first, which says least."""
    if metrics.horizontalAdvance(name) > width and name.startswith(model) and model.count(" ") > 1:
        name = name.partition(" ")[2]
    return metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, width)


class ElidedLabel(QLabel):
    def __init__(self, role: str = "", text: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(40, super().minimumSizeHint().height())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(tooltip(self.text()) if self.sizeHint().width() > self.width() else "")
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)

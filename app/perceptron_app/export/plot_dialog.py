"""Any plot on screen, to the clipboard or a file."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import button, column, label, row
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.dialogs import Dialog
from perceptron_app.i18n import tr

from . import sheets
from .sheets import Drawing

_SIZES = (sheets.WIDE, sheets.CLASSIC, sheets.SQUARE)


class PlotDialog(Dialog):
    def __init__(
        self,
        plots: list[tuple[str, Drawing]],
        save: Callable[[Drawing, QSize, str], None],
        why_not: Callable[[Drawing, QSize], str],
        parent: QWidget,
    ) -> None:
        """`why_not` tells why a plot cannot be exported in a size, or gives nothing."""
        super().__init__(tr("Export a plot"), parent)
        self._plots, self._save, self._why_not = plots, save, why_not
        self.plot = Chooser(tr("Plot"), {i: name for i, (name, _) in enumerate(plots)}, self._show)
        names = (tr("16:9 slide"), tr("4:3 slide"), tr("Square"))
        self.shape = Chooser(tr("Size"), dict(enumerate(names)), self._show)
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setAccessibleName(tr("Preview"))
        self._height = min(theme.current().px(340), parent.height() // 2)
        kinds = [
            button(f"{kind}…", partial(self._export, f".{kind.lower()}")) for kind in ("PNG", "SVG", "PDF")
        ]
        copy = button(tr("Copy"), self._copy, kind="primary")
        copy.setDefault(True)
        self._buttons, self.refusal = (copy, *kinds), label(wrap=True)
        choices = row(label(tr("Plot"), "quiet"), self.plot, label(tr("Size"), "quiet"), self.shape, None)
        for chooser in (self.plot, self.shape):
            chooser.show_value(0)
        self._show()
        self.lay_out(
            column(
                choices,
                self.preview,
                self.refusal,
                row(None, copy, *kinds, button(tr("Cancel"), self.reject)),
                margin=14,
            ),
            640,
        )

    @property
    def _chosen(self) -> tuple[Drawing, QSize]:
        return self._plots[self.plot.value][1], _SIZES[self.shape.value]

    def _show(self, *_: object) -> None:
        ratio = self.devicePixelRatioF()
        picture = sheets.image(*self._chosen).scaledToHeight(
            round(self._height * ratio), Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(ratio)
        self.preview.setPixmap(QPixmap.fromImage(picture))
        cause = self._why_not(*self._chosen)
        self.refusal.setText(cause)
        for each in self._buttons:
            each.setEnabled(not cause)

    def _copy(self) -> None:
        QApplication.clipboard().setImage(sheets.image(*self._chosen))
        self.accept()

    def _export(self, suffix: str) -> None:
        self.accept()
        self._save(*self._chosen, suffix)

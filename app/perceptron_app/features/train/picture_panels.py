"""The chosen views side by side."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_app.controls.basic import row
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.plot.figure import WHOLE
from perceptron_app.state.editing import Fitting
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.panel import ViewPanel, panel_of

from .pictures import PICTURES, offered_pictures, shown_pictures, shows_only_pixels


def bring_plane(bench: Workbench) -> None:
    """For the tools that work only on the plane."""
    shown = shown_pictures(bench.board)
    if shows_only_pixels(bench.board):
        bench.look(pictures=("plane",))
    elif "plane" not in shown:
        bench.look(pictures=("plane", shown[0]))


def show_next_picture(bench: Workbench) -> None:
    offered = offered_pictures(bench.board)
    place = offered.index(shown_pictures(bench.board)[-1])
    bench.look(pictures=(offered[(place + 1) % len(offered)],))


def _unzoom(panel: QWidget) -> None:
    if isinstance(panel, ViewPanel):
        panel.zoom(WHOLE, WHOLE)


class Pictures(SetupPanel):
    """Each view is built when it is first shown."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._panels: dict[str, QWidget] = {}
        self._shown: list[str] = []
        self._row = row()
        self.setLayout(self._row)
        Fitting.of(bench).asked.connect(self._unzoom_all)
        self.refresh()

    def _unzoom_all(self) -> None:
        for panel in self._panels.values():
            _unzoom(panel)
        self.bench.announce()

    def refresh(self) -> None:
        shown = shown_pictures(self.bench.board)
        if shown == self._shown:
            return
        # Hiding a panel moves the focus, which can change the document and so call this again.
        self._shown = shown
        had_focus = self.isAncestorOf(self.window().focusWidget())
        for picture, panel in list(self._panels.items()):
            if picture not in shown:
                _unzoom(panel)
            self._row.removeWidget(panel)
            panel.hide()
        for picture in self._shown:
            if picture not in self._panels:
                self._panels[picture] = panel_of(self.bench, PICTURES[picture])
                self._panels[picture].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
            panel = self._panels[picture]
            if isinstance(panel, ViewPanel):
                panel.is_first = picture == self._shown[0]
            self._row.addWidget(panel, 1)
            panel.show()
        self.setFocusProxy(self._panels[self._shown[0]])
        if had_focus:
            self.setFocus()

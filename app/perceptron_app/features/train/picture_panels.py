"""The chosen views side by side, and the chooser of views."""

from functools import partial
from itertools import combinations

from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from perceptron_app.controls.basic import button, row
from perceptron_app.controls.chooser import DropButton
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.panel import ViewPanel, panel_of

from .pictures import PICTURES, offered_pictures, shown_pictures, shows_only_pixels


def show_pictures(bench: Workbench, *pictures: str) -> None:
    bench.look(pictures=pictures)


def bring_plane(bench: Workbench) -> None:
    """For the tools that work only on the plane."""
    shown = shown_pictures(bench.board)
    if shows_only_pixels(bench.board):
        show_pictures(bench, "plane")
    elif "plane" not in shown:
        show_pictures(bench, "plane", shown[0])


def show_next_picture(bench: Workbench) -> None:
    offered = offered_pictures(bench.board)
    show_pictures(bench, offered[(offered.index(shown_pictures(bench.board)[-1]) + 1) % len(offered)])


class Pictures(SetupPanel):
    """Each view is built when it is first shown."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._panels: dict[str, QWidget] = {}
        self._shown: list[str] = []
        self._row = row()
        self.setLayout(self._row)
        self.refresh()

    def refresh(self) -> None:
        shown = shown_pictures(self.bench.board)
        if shown == self._shown:
            return
        # Hiding a panel moves the focus, which can change the document and so call this again.
        self._shown = shown
        had_focus = self.isAncestorOf(self.window().focusWidget())
        for panel in list(self._panels.values()):
            self._row.removeWidget(panel)
            panel.hide()
        for picture in self._shown:
            if picture not in self._panels:
                self._panels[picture] = panel_of(self.bench, PICTURES[picture], is_boxed=True)
                self._panels[picture].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
            panel = self._panels[picture]
            if isinstance(panel, ViewPanel):
                panel.is_first = picture == self._shown[0]
            self._row.addWidget(panel, 1)
            panel.show()
        self.setFocusProxy(self._panels[self._shown[0]])
        if had_focus:
            self.setFocus()


class PictureChooser(SetupPanel):
    """A menu, or for pictures of pixels a button for each view, since those need the whole width."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.button = DropButton(tr("Views"), tr("View: {name}", name=tr("Weight space")))
        self.button.setToolTip(tr("Choose the view (V)"))
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill)
        self.button.setMenu(self._menu)
        self._singles = {
            picture: button(PICTURES[picture].title(), partial(show_pictures, bench, picture))
            for picture in PICTURES
        }
        for single in self._singles.values():
            single.setCheckable(True)
        self.setLayout(row(self.button, *self._singles.values(), gap=2))
        self.refresh()

    def _fill(self) -> None:
        """Each view alone, and then each pair."""
        offered, shown = offered_pictures(self.bench.board), shown_pictures(self.bench.board)
        self._menu.clear()
        pairs = [] if self.bench.board.rival else [list(pair) for pair in combinations(offered, 2)]
        for choices in ([[picture] for picture in offered], pairs):
            for pictures in choices:
                action = self._menu.addAction(_name(pictures))
                action.setCheckable(True)
                action.setChecked(pictures == shown)
                action.triggered.connect(partial(self._choose, pictures))
            self._menu.addSeparator()

    def _choose(self, pictures: list[str], checked: bool = True) -> None:
        show_pictures(self.bench, *pictures)

    def refresh(self) -> None:
        offered, shown = offered_pictures(self.bench.board), shown_pictures(self.bench.board)
        has_singles = "pictures" in offered
        self.button.setVisible(not has_singles and (len(offered) > 1 or not self.bench.board.is_asking))
        for picture, single in self._singles.items():
            single.setVisible(has_singles and picture in offered)
            single.setChecked(picture in shown)
        name = _name(shown)
        briefest = tr("Two views") if len(shown) == 2 else tr("Views")
        self.button.set_caption(tr("View: {name}", name=name), name, briefest)


def _name(pictures: list[str]) -> str:
    return " + ".join(PICTURES[picture].title() for picture in pictures)

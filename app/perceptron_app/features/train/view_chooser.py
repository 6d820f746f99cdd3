"""The button that chooses the picture, what it shows, and a second run beside it."""

from functools import partial
from itertools import combinations

from PySide6.QtWidgets import QMenu

from perceptron_app.controls.basic import add_check, row
from perceptron_app.controls.chooser import DropButton
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.features.train.compare import add_comparing
from perceptron_app.features.train.pictures import (
    PICTURES,
    offered_pictures,
    shown_pictures,
    shows_only_pixels,
)
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench

from .panels.layer_menu import add_layers


def _name(pictures: list[str]) -> str:
    return " + ".join(PICTURES[picture].title() for picture in pictures)


class ViewChooser(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.button = DropButton(tr("View"), kind="plain")
        self.button.setToolTip(tr("Choose the view (V) and its marks, or compare two runs"))
        self.button.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(self._fill)
        self.setLayout(row(self.button))
        self.refresh()

    def _fill(self) -> None:
        board, menu = self.bench.board, self.button.menu()
        offered = offered_pictures(board)
        menu.clear()
        self._add_pictures(menu, [[picture] for picture in offered])
        if len(offered) > 1 and not board.rival:
            self._add_pictures(menu.addMenu(tr("Two views")), list(map(list, combinations(offered, 2))))
        menu.addSeparator()
        add_comparing(menu, self.bench)
        if not shows_only_pixels(board):
            menu.addSeparator()
            add_layers(menu, self.bench)

    def _add_pictures(self, menu: QMenu, choices: list[list[str]]) -> None:
        for pictures in choices:
            is_shown = pictures == shown_pictures(self.bench.board)
            add_check(menu, _name(pictures), is_shown, partial(self.bench.look, pictures=tuple(pictures)))

    def refresh(self) -> None:
        shown = shown_pictures(self.bench.board)
        self.button.set_caption(_name(shown) if len(shown) == 1 else tr("Two views"))

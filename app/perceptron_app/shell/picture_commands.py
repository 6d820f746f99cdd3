"""Keys for the painted controls of the Pictures view and the gallery."""

from functools import partial

from PySide6.QtWidgets import QWidget

from perceptron_app.features.train.pictures import shown_pictures
from perceptron_app.features.train.pixels.gallery import EARLIER, LATER
from perceptron_app.features.train.pixels.scoring import offers_average
from perceptron_app.features.train.pixels.touch import Touch
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench

from .menu_bar import Command, Entries


def picture_commands(bench: Workbench, window: QWidget) -> Entries:
    def shows(picture: str) -> bool:
        return bench.is_training and picture in shown_pictures(bench.board)

    def has_average() -> bool:
        frame = bench.frame
        return shows("pictures") and frame is not None and offers_average(frame)

    def turn(name: str) -> None:
        """Only the painted gallery knows how many pictures fill a page."""
        for touch in window.findChildren(Touch):
            touch.press(name)

    has_gallery = partial(shows, "gallery")
    return [
        Command(
            tr("Averaged weights"),
            lambda: bench.look(averaged=not bench.board.view.averaged),
            ("W",),
            has_average,
            lambda: bench.board.view.averaged,
        ),
        Command(
            tr("Clear the pad"),
            lambda: bench.look(drawing=()),
            ("Z",),
            lambda: shows("pictures") and bench.board.view.drawing,
        ),
        Command(tr("Next page of the gallery"), partial(turn, LATER), ("G",), has_gallery),
        Command(tr("Previous page of the gallery"), partial(turn, EARLIER), ("Shift+G",), has_gallery),
    ]

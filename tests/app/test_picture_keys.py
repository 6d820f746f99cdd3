"""The Pictures view and the gallery, without a mouse."""

from perceptron_app.features.train.pictures.pixels import PixelsPanel
from perceptron_engine.data.handwriting import is_standardised, sample_of
from perceptron_engine.data.standardising import standardised
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.document.view import ViewState
from perceptron_engine.rules.classes import Multiclass
from perceptron_resources.digits import digits

STROKES = (((500, 100), (500, 900)),)


def show(lab, picture, dataset=None):
    view, settings = ViewState(pictures=(picture,), drawing=STROKES), Multiclass(passes=1, average=True)
    lab.bench.load(Document(board=Board(dataset=dataset or digits(), settings=settings, view=view)))
    lab.settle()


def test_keys_switch_the_weights_and_clear_the_pad(lab):
    show(lab, "pictures")
    lab.keys("End", "W")
    assert lab.find(PixelsPanel).figure.layers[-1].draw.scoring.is_averaged
    assert "Your drawing" in lab.find(PixelsPanel).accessibleDescription()
    lab.keys("W", "Z")
    assert not lab.find(PixelsPanel).figure.layers[-1].draw.scoring.is_averaged
    assert "Your drawing" not in lab.find(PixelsPanel).accessibleDescription()


def test_keys_turn_the_gallery(lab):
    show(lab, "gallery")
    starts = []
    for key in ("G", "G", "Shift+G", "Shift+G", "Shift+G"):
        lab.keys(key)
        starts.append(lab.bench.board.view.gallery_start)
    assert starts[0] > 0
    assert starts == [starts[0], 2 * starts[0], starts[0], 0, 0]


def test_the_pad_says_that_it_cannot_read_standardised_pixels(lab):
    show(lab, "pictures", standardised(digits()))
    words = lab.find(PixelsPanel).accessibleDescription()
    assert "Cannot read drawings" in words
    assert "Your drawing" not in words


def test_one_scale_for_all_pixels_is_no_obstacle():
    pictures = sample_of(digits())
    assert not is_standardised((pictures - pictures.mean()) / pictures.std())

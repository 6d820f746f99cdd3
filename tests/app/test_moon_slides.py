"""The moons as a slide shows them."""

import numpy as np
from PySide6.QtCore import QRectF, QSize

from perceptron_app.export.sheets import image
from perceptron_app.features.lessons.slides.pictures import paint_pictures, slide_pictures
from perceptron_app.state.results import ComputedResults
from perceptron_engine.document.document import Document, Page
from perceptron_engine.lessons.scenes import Shown


def test_the_moons_fill_their_frame_in_a_tall_place(qapp):
    pictures = slide_pictures(Shown(plot=True), ComputedResults(Document(page=Page.MOONS)))
    area = QRectF(0, 0, 480, 720)
    drawn = image(lambda painter, _, style: paint_pictures(pictures, painter, area, style), QSize(960, 720))
    pixels = np.frombuffer(drawn.constBits(), np.uint8).reshape(720, 960, 4)[..., :3]
    frame = (pixels < 255).any(axis=(1, 2)).sum()
    moons = (np.ptp(pixels, axis=2) > 120).any(axis=1).sum()
    assert moons > 0.7 * frame

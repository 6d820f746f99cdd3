"""All the scenes of the lesson that is playing, as thumbnails to choose from. None gives an answer away."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from perceptron_app.features.lessons.slides.images import SLIDE, ThumbnailList, Wish, paint_card
from perceptron_app.features.lessons.slides.layout import title_of, unit_of
from perceptron_app.i18n import language, tr, wording
from perceptron_app.plot.typeset_page import typeset
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import shortened
from perceptron_app.theme import Style
from perceptron_engine.lessons.scenes import Scene

from .jumping import open_scene, overview_columns

_GAP, _PART, _CAPTION, _TYPE_SIZE, _SCROLL_BAR = 7, 28, 46, 15, 24


def scene_names(scenes: tuple[Scene, ...]) -> list[str]:
    """For screen readers: each with its number and its part."""
    names, part = [], ""
    for number, scene in enumerate(scenes, 1):
        part = wording(scene.part) or part
        names.append(f"{number}. {title_of(scene)}" + (f" ({part})" if part else ""))
    return names


class Overview(ThumbnailList):
    """It covers its slide, which keeps the keys."""

    def __init__(self, bench: Workbench, scenes: tuple[Scene, ...], style: Style, slide: QWidget) -> None:
        super().__init__(bench, slide)
        self.scenes = scenes
        self._style = style = style.scaled(unit_of(slide.size()) / style.scale)
        self.setAccessibleName(tr("All scenes"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setStyleSheet(f"QListWidget {{ border: none; border-radius: 0; padding: {style.px(_GAP)}px; }}")
        self.setWrapping(True)
        self.setGeometry(slide.rect().adjusted(0, 0, 0, -style.px(34)))
        width = (slide.width() - style.px(2 * _GAP + 2 * _SCROLL_BAR)) // overview_columns(len(scenes))
        top = style.px(_PART if any(scene.part for scene in scenes) else _GAP)
        inner = width - 2 * style.px(_GAP)
        self._picture = QRect(style.px(_GAP), top, inner, inner * SLIDE.height() // SLIDE.width())
        self.setGridSize(QSize(width, self._picture.bottom() + style.px(_CAPTION)))
        self.addItems(scene_names(scenes))
        self.clicked.connect(lambda index: open_scene(bench, index.row()))

    def image_of(self, scene: Scene) -> QPixmap | None:
        """At its start."""
        pixels = round(2 * self._picture.width() * self.devicePixelRatioF())
        return self._thumbnails.image(Wish(scene, 0, language(), pixels))

    def paint_scene(self, painter: QPainter, cell: QRectF, place: int) -> None:
        scene, style, area = self.scenes[place], self._style, QRectF(self._picture)
        painter.translate(cell.topLeft())
        edge = style.pen("ink", 3.5) if place == self.currentRow() else style.pen("border", 1)
        paint_card(painter, area, self.image_of(scene), edge, style.px(5))
        caption = QRectF(area.left(), area.bottom() + style.px(3), area.width(), style.px(_CAPTION - 3))
        self._write(painter, f"**{place + 1}** {title_of(scene)}", caption, "ink")
        part = QRectF(area.left(), style.px(4), area.width(), style.px(_PART - 4))
        self._write(painter, wording(scene.part), part, "weights", is_bold=True)

    def _write(
        self, painter: QPainter, markdown: str, area: QRectF, role: str, is_bold: bool = False
    ) -> None:
        words, size = shortened(markdown, 120), self._style.px(_TYPE_SIZE)
        while (page := typeset(words, area.width(), size, is_bold)).height > area.height() and len(words) > 8:
            words = shortened(words, len(words) - 3)
        painter.setClipRect(area)
        page.paint(painter, area.topLeft(), self._style.colours, role)

"""A scene: what is behind one plane, then the plane as a veil, then what is in front."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor

from perceptron_app.plot.figure import Figure, Role, Sheet
from perceptron_app.plot.rich_text import laid_out, paint_document
from perceptron_app.plot.viewport import Viewport
from perceptron_app.theme import tinted
from perceptron_engine.analysis.solids import section
from perceptron_engine.data.dataset import Floats

from .camera import Camera
from .labels import Label, paint_labels
from .stage import Stage, outline

Part = Callable[[Stage], None]

_FOOT = 34
"""Room under the scene, for the window's slider and hint."""


@dataclass
class Scene:
    camera: Camera
    caption: str = ""
    parts: list[Part] = field(default_factory=list)
    """Each is painted twice, once for each side of the wall."""
    over: list[Part] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    spots: Floats = field(default_factory=lambda: np.empty((0, 3)))
    """Markers that labels must not cover."""
    spot_radius: float = 6
    lines: list[Floats] = field(default_factory=list)
    """Segments that labels should not cross."""
    framed: list[Floats] = field(default_factory=list)
    """The places that must be in view. They should not change from step to step."""
    wall: Floats | None = None
    wall_corners: Floats = field(default_factory=lambda: np.empty((0, 3)))
    wall_role: str = "ink"
    wall_width: float = 2
    can_turn: bool = True
    """Whether to leave room for turning it by hand."""
    anchor: object = None
    """What the labels point at, apart from the camera."""

    def set_wall(self, plane: Floats, role: str = "ink", width: float = 2) -> bool:
        """Whether the plane is in view."""
        box = self.camera.box
        if not plane[:3].any():
            return False
        plane = plane / np.abs(plane).max()
        self.wall_corners = section(plane, box)
        if not len(self.wall_corners):
            return False
        facing = 1 if plane[:3] @ self.camera.toward >= 0 else -1
        self.wall = plane * facing / (np.abs(plane[:3]) @ box.size)
        self.wall_role, self.wall_width = role, width
        self.lines.append(outline(self.wall_corners))
        return True

    def figure(self, key: str = "") -> Figure:
        figure = Figure((-1, -1, 1, 1), key=key, anchor=(*self.camera.key, self.anchor))
        return figure.add(Role.MARKS, self._draw_solids).add(Role.LABELS, self._draw_labels)

    def _draw_solids(self, sheet: Sheet) -> None:
        whole = self.stage_on(sheet)
        if self.wall is not None:
            for part in self.parts:
                part(Stage(whole.sheet, self.camera, self.wall, is_front=False))
            pen = sheet.style.pen(self.wall_role, self.wall_width)
            whole.polygon(self.wall_corners, _veil(sheet, self.wall_role), pen)
        for part in self.parts:
            part(Stage(whole.sheet, self.camera, self.wall))
        for part in self.over:
            part(whole)

    def _draw_labels(self, sheet: Sheet) -> None:
        whole = self.stage_on(sheet)
        lines = np.concatenate([np.empty((0, 2, 3)), *self.lines])
        paint_labels(whole, self.labels, self.spots, self.spot_radius, lines)
        if not self.caption:
            return
        caption = laid_out(self.caption, sheet.style, sheet.view.width - 24 * sheet.scale)
        patch = QRectF(QPointF(12, 7) * sheet.scale, QSizeF(caption.idealWidth(), caption.size().height()))
        sheet.painter.fillRect(patch, tinted(sheet.colours.paper, 0.85))
        paint_document(sheet.painter, caption, patch.topLeft(), sheet.colours.ink)

    def stage_on(self, sheet: Sheet) -> Stage:
        """Fits the scene under the caption, whose room does not change from step to step."""
        width, height, scale = sheet.view.width, sheet.view.height, sheet.scale
        lines = 4 if Stage(sheet, self.camera).is_narrow else 2
        side, foot = width / 24, min(_FOOT * scale, height / 8)
        head = min((32 + 20 * lines) * scale, height / 3) if self.caption else foot
        around = self.camera.bounds_around if self.can_turn else self.camera.tight_bounds
        bounds = around(np.vstack(self.framed))
        inner = Viewport.showing(bounds, width - 2 * side, height - head - foot)
        zoom = inner.zoom
        view = Viewport(width, height, inner.left - side / zoom, inner.top + head / zoom, zoom, zoom)
        return Stage(sheet.but(view), self.camera)


def _veil(sheet: Sheet, role: str) -> QColor:
    """Paper with a little of the role's colour, so that what is behind fades."""
    paper, colour = sheet.style.colour("paper"), sheet.style.colour(role)
    channels = (QColor.red, QColor.green, QColor.blue)
    red, green, blue = (round(0.84 * part(paper) + 0.16 * part(colour)) for part in channels)
    return QColor(red, green, blue, 135)

"""Keeps the web page small: what several pictures have in common is written once."""

from collections import Counter
from collections.abc import Iterable

from perceptron_app.export.web import Pieces

from .web_pictures import Beside, Drawn

_WORTH_SHARING = 500
"""The length of a group of shapes."""


class Store:
    def __init__(self) -> None:
        self.pieces = Pieces()
        self._definitions: dict[str, None] = {}
        self._shared: dict[str, str] = {}
        self._stills: list[Drawn] = []

    def share(self, pictured: Iterable[Beside]) -> None:
        """Give it all that the page shows with no script, before asking for any `still`."""
        counts = Counter(piece for each in pictured for figure in each.figures for piece in figure.pieces)
        for piece, count in counts.items():
            if count > 1 and piece.startswith("<g") and len(piece) > _WORTH_SHARING:
                self._shared[piece] = f"shapes-{len(self._shared)}"

    def still(self, figures: Iterable[Drawn]) -> str:
        """Markup for the document. Ask in the document's order."""
        html = ""
        for figure in figures:
            self._stills.append(figure)
            html += "".join(self._written(figure))
        return html

    def recorded(self, beside: Beside) -> dict[str, object]:
        """A figure is the numbers of its pieces, or the number of a still to copy."""
        figures = [
            self._stills.index(figure)
            if figure in self._stills
            else self.pieces.stored(self._written(figure))
            for figure in beside.figures
        ]
        return {"figures": figures, "cards": self.pieces.stored(beside.cards)}

    def definitions(self) -> str:
        """For one `svg` that is never hidden: a browser ignores a clip that is defined in a closed fold."""
        shared = "".join(f'<g id="{name}">{piece}</g>' for piece, name in self._shared.items())
        return f"{''.join(self._definitions)}<defs>{shared}</defs>"

    def _written(self, figure: Drawn) -> list[str]:
        self._definitions[figure.definitions] = None
        return [
            f'<use href="#{self._shared[piece]}"/>' if piece in self._shared else piece
            for piece in figure.pieces
        ]

"""Turns the scenes of format versions 1 to 4 into a lesson in Markdown."""

import re
from collections.abc import Callable, Iterator, Sequence

import msgspec

from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.record import Record
from perceptron_engine.document.board import Text
from perceptron_engine.document.document import Document, LessonSource, Page
from perceptron_engine.lessons.fence import Setup
from perceptron_engine.lessons.fence_writing import Wanted, fence_text, shortest_fence
from perceptron_engine.lessons.outline import (
    BEAT,
    CODE,
    DIV,
    FENCE,
    HEADING,
    NEARLY_NOTES,
    PICTURE,
    RULE,
    as_heading,
    as_typed,
    with_plain_start,
)
from perceptron_engine.lessons.scenes import MOST_STEPS
from perceptron_engine.lessons.shelf import Shelf
from perceptron_engine.tables import Table
from perceptron_engine.teaching.homework import Homework

_VIEWS = ("pictures", "gallery", "plane", "hidden-space", "3d", "weight-space")
_TABS = ("log", "neuron", "points", "rule", "curves", "dual", "proofs", "test")
_FORMULA_OR_CODE = re.compile(
    r"((?<!\\)\$\$.+?\$\$|(?<![\\\d])\$(?!\s)(?:\\.|[^$\\])+(?<!\s)\$(?!\d)|`[^`]+`)", re.DOTALL
)


class _Beat(Record, frozen=True, kw_only=True):
    text: Text = msgspec.field(default_factory=dict)
    state: Document | None = None
    shows_card: bool | None = None
    shows_panel: bool | None = None
    steps: int = 0

    def __post_init__(self) -> None:
        require_range("steps", self.steps, 0, MOST_STEPS)
        if self.state and (self.state.lesson or self.state.page is Page.LESSONS):
            raise ValueError("a scene holds a lesson")


class ReleasedScene(_Beat, frozen=True, kw_only=True):
    state: Document = msgspec.field(default_factory=Document)
    shows_card: bool = True
    shows_panel: bool = False
    title: Text = msgspec.field(default_factory=dict)
    question: Text = msgspec.field(default_factory=dict)
    answer: Text = msgspec.field(default_factory=dict)
    notes: Text = msgspec.field(default_factory=dict)
    beats: tuple[_Beat, ...] = ()
    is_typeset: bool = False
    """Otherwise its words showed as typed."""
    shows_picture: bool = True
    image: bytes = b""


class _Attachments:
    """The files that the lesson carries: its pictures, and the states that no keys can say."""

    def __init__(self, encoded: Callable[[Document], bytes]) -> None:
        self.files: dict[str, bytes] = {}
        self.documents: dict[str, Document] = {}
        self._encoded = encoded

    def add_document(self, document: Document) -> str:
        name = f"state-{len(self.documents) + 1}.perceptron"
        self.documents[name], self.files[name] = document, self._encoded(document)
        return name

    def add_picture(self, content: bytes) -> str:
        suffix = "png" if content.startswith(b"\x89PNG") else "jpg"
        name = f"picture-{len(self.files) - len(self.documents) + 1}.{suffix}"
        self.files[name] = content
        return name

    def document(self, name: str) -> Document:
        return self.documents[name]

    def picture(self, name: str) -> bytes:
        return self.files[name]

    def table(self, name: str) -> Table:
        raise KeyError(name)


def lesson_of(
    scenes: Sequence[ReleasedScene], homework: Homework | None, encoded: Callable[[Document], bytes]
) -> LessonSource:
    """A student's name, which titles that student's exercise, stays in the set."""
    attachments = _Attachments(encoded)
    texts = (text for scene in scenes for text in _texts_of(scene))
    main, *others = dict.fromkeys(code for text in texts for code in text) or ["en"]
    pictures = [list(_pictures(scene, homework, attachments)) for scene in scenes]
    written = {main: "\n\n".join(map(_markdown, scenes, [main] * len(scenes), pictures))}
    written |= {code: "\n\n".join(_markdown(scene, code) for scene in scenes) for code in others}
    headed = {code: f"---\nlang: {code}\n---\n\n{text}\n" for code, text in written.items()}
    return LessonSource(texts=headed, files=attachments.files)


def _texts_of(scene: ReleasedScene) -> list[Text]:
    return [
        scene.title,
        scene.text,
        scene.question,
        scene.answer,
        scene.notes,
        *(b.text for b in scene.beats),
    ]


def _as_shown(state: Document, homework: Homework | None) -> Document:
    """The log stood in for an unknown tab, and the plane for an unknown picture."""
    view = state.board.view
    pictures = tuple(name for name in view.pictures if name in _VIEWS) or ("plane",)
    view = view.but(pictures=pictures, panel=view.panel if view.panel in _TABS else "log")
    state = state.but(board=state.board.but(view=view)).without_set()
    return state.without_names_of(homework) if homework else state


def _pictures(scene: ReleasedScene, homework: Homework | None, attachments: _Attachments) -> Iterator[str]:
    """For the scene's start and each beat: its fence and its picture, as far as it has any."""
    shelf, has_plot = Shelf(attachments, {}, _VIEWS, _TABS), scene.shows_picture and not scene.image
    before: Setup | None = None
    setup, has_stepped = Setup(scene.state, has_plot), False
    for beat in (scene, *scene.beats):
        setup = Setup(
            _as_shown(beat.state, homework) if beat.state else setup.document,
            has_plot,
            setup.card if beat.shows_card is None else beat.shows_card,
            setup.tab if beat.shows_panel is None else beat.shows_panel,
        )
        # These scenes showed a card only beside the plot, or alone if the points were pictures.
        has_pixels = setup.document.page is Page.TRAIN and setup.document.board.dataset.picture_side
        shows_card = setup.card and (has_plot or bool(has_pixels and not (scene.image or setup.tab)))
        shown = setup._replace(card=shows_card)
        wanted = Wanted(shown, beat.steps, names_place=has_stepped and beat.state is not None)
        values = shortest_fence(wanted, before, shelf, list(attachments.documents)[-3:])
        if values is None:
            values = shortest_fence(wanted, before, shelf, [attachments.add_document(setup.document)])
        assert values is not None
        parts = [fence_text(values)] if values or before is None else []
        if beat is scene and scene.image:
            link = f"![]({attachments.add_picture(scene.image)})"
            parts.append(link if scene.shows_picture else f"<!-- {link} -->")
        yield "\n\n".join(parts)
        before, has_stepped = shown, bool(beat.steps) or (has_stepped and beat.state is None)


def _markdown(scene: ReleasedScene, language: str, pictures: Sequence[str] = ()) -> str:
    """With `pictures` it is the lesson itself, which also takes the words that only other languages have."""

    def words(text: Text, is_typeset: bool = scene.is_typeset) -> str:
        typed = text.get(language, next(iter(text.values()), "") if pictures else "")
        return (_without_structure(typed) if is_typeset else as_typed(typed)).strip("\n").rstrip()

    parts = [as_heading(words(scene.title))]
    for place, beat in enumerate((scene, *scene.beats)):
        parts += [". . ." if place else "", pictures[place] if pictures else "", words(beat.text)]
    if any(scene.question.values()) or any(scene.answer.values()):
        question, answer = (
            re.sub(r"\[(?=[ xX]\])", "&#91;", words(text)) for text in (scene.question, scene.answer)
        )
        is_plain = question and answer and not re.search(r"\n\s*\n|```|~~~", f"{question} {answer}")
        inside = (question, answer) if is_plain else (question, ". . .", answer)
        parts.append("::: {.question}\n" + "\n\n".join(filter(None, inside)) + "\n:::")
    if notes := words(scene.notes, is_typeset=True):
        parts.append(f"::: {{.notes}}\n{notes}\n:::")
    return "\n\n".join(filter(None, parts))


def _without_structure(markdown: str) -> str:
    """It shows as before, though more lines and signs now have a meaning."""
    lines: list[str] = []
    prose: list[str] = []
    closing = ""
    for line in markdown.replace("\r\n", "\n").replace("\r", "\n").split("\n"):
        code = CODE.fullmatch(line)
        if closing:
            lines.append(line)
            closing = "" if code and code[2].startswith(closing) and not code[3] else closing
        elif code:
            lines += [*_plain_signs(prose), line + " -" * (FENCE in code[3].lower())]
            prose, closing = [], code[2]
        elif HEADING.fullmatch(line):
            prose.append("### " + line.lstrip(" #"))
        elif any(pattern.fullmatch(line) for pattern in (BEAT, RULE, DIV, NEARLY_NOTES, PICTURE)):
            prose.append(with_plain_start(line))
        else:
            prose.append(line)
    return "\n".join([*lines, *_plain_signs(prose), closing])


def _plain_signs(lines: list[str]) -> list[str]:
    """Outside formulas, \\( was a plain bracket, and links, comments and commands showed as typed."""
    parts = _FORMULA_OR_CODE.split("\n".join(lines))
    for place in range(0, len(parts), 2):
        plain = re.sub(r"\\([()\[\]])|(\\\\)", lambda found: found[1] or found[2], parts[place])
        plain = plain.replace("](", "]&#40;")
        parts[place] = re.sub(r"(?<!\\)(<!--|\$|\\(?=[A-Za-z]))", r"\\\1", plain)
    return ["".join(parts)] if lines else []

"""A shipped lesson's titles, read without building its scenes."""

import tomllib
from functools import cache
from typing import NamedTuple

from perceptron_engine.document.board import Text
from perceptron_resources import lesson_paths


class Outline(NamedTuple):
    title: Text
    scene_titles: list[Text]


@cache
def outline_of(name: str) -> Outline:
    lesson = tomllib.loads(lesson_paths()[name].read_text("utf-8-sig"))
    return Outline(lesson["title"], [scene["title"] for scene in lesson["scenes"]])

import ast
import json
import re
from string import Formatter

from english import APP, english_texts
from perceptron_app.state.presets import preset, shipped_lesson
from perceptron_resources import catalogue_path, lesson_paths, preset_paths

CHINESE = json.loads(catalogue_path("zh").read_bytes())
SHOWING = {
    "label",
    "button",
    "title",
    "prose",
    "quiet",
    "paragraph",
    "Command",
    "Submenu",
    "Series",
    "Chart",
    "Chooser",
}
SHOWING |= {"setText", "setToolTip", "setAccessibleName", "emit", "QCheckBox", "DropButton"}


def gaps(template):
    return sorted((name, spec) for _, name, spec, _ in Formatter().parse(template) if name)


def test_every_text_has_a_translation_and_none_is_left_over():
    assert set(english_texts()) ^ set(CHINESE) == set()


def test_translations_keep_their_gaps_and_are_chinese():
    assert [text for text, chinese in CHINESE.items() if gaps(text) != gaps(chinese)] == []
    assert [text for text, chinese in CHINESE.items() if not re.search("[\u4e00-\u9fff]", chinese)] == []


def test_no_words_reach_a_widget_without_passing_through_tr():
    unmarked = []
    for path in APP.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if (
                isinstance(node, ast.Call)
                and getattr(node.func, "id", getattr(node.func, "attr", "")) in SHOWING
                and node.args
            ):
                first = node.args[0]
                if isinstance(first, ast.Constant) and re.search("[A-Za-z]{3}", str(first.value)):
                    unmarked.append((path.name, first.value))
    assert unmarked == []


def test_presets_and_lessons_are_in_both_languages_and_quote_the_same_numbers():
    texts = [text for name in preset_paths() for text in (preset(name).title, preset(name).note)]
    for scene in (scene for name in lesson_paths() for scene in shipped_lesson(name).scenes):
        texts += [scene.title, scene.text, *filter(None, (scene.question, scene.answer))]
    assert [text for text in texts if set(text) != {"en", "zh"} or gaps(text["en"]) != gaps(text["zh"])] == []

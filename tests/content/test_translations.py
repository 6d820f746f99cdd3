import ast
import re
from string import Formatter

import pytest

import perceptron_resources
from english import APP, catalogue_text, english_texts, forms, marked_texts, read_catalogue, updated
from perceptron_app import i18n
from perceptron_app.i18n import tr, tr_count
from perceptron_app.state.presets import preset
from perceptron_resources import catalogue_path, preset_paths

CHINESE = [message for message in read_catalogue(catalogue_path("zh")) if message.id]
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
    translated = {
        (entry.id, entry.context) for entry in CHINESE if all(forms(entry.string)) and not entry.fuzzy
    }
    wanted = {(entry.id, entry.context) for entry in english_texts() if entry.id}
    assert wanted - translated == set()
    assert {(entry.id, entry.context) for entry in CHINESE} - wanted == set()


def test_translations_keep_their_gaps_and_are_chinese():
    pairs = [(forms(entry.id)[-1], chinese) for entry in CHINESE for chinese in forms(entry.string)]
    assert [text for text, chinese in pairs if gaps(text) != gaps(chinese)] == []
    assert [text for text, chinese in pairs if not re.search("[\u4e00-\u9fff]", chinese)] == []


def test_a_singular_has_no_gap_that_its_plural_lacks():
    plurals = [entry.id for entry in CHINESE if entry.pluralizable]
    assert [one for one, many in plurals if not set(gaps(one)) <= set(gaps(many))] == []


@pytest.fixture
def own_catalogue(tmp_path, monkeypatch):
    path = tmp_path / "zh.po"
    path.write_bytes(catalogue_path("zh").read_bytes())
    monkeypatch.setattr(perceptron_resources, "catalogue_path", lambda language: path)
    yield path
    i18n.speak("en")


def test_plurals_and_contexts_go_from_the_source_to_the_screen(own_catalogue):
    source = """f"{tr('Run', 'noun')}", tr("Run"), tr_count("One {kind}", "{count:,} {kind}s", n, kind=k)"""
    catalogue = updated(own_catalogue, marked_texts([source]))
    assert len(catalogue) == 3
    catalogue.get("Run", "noun").string = "一次运行"
    catalogue.get("Run").string = "运行"
    catalogue.get("One {kind}").string = ("{count:,} 个 {kind}",)
    own_catalogue.write_text(catalogue_text(catalogue), "utf-8")

    def shown():
        counts = [tr_count("One {kind}", "{count:,} {kind}s", count, kind="x") for count in (0, 1, 2000)]
        return [tr("Run", "noun"), tr("Run"), tr(""), *counts]

    i18n.speak("en")
    assert shown() == ["Run", "Run", "", "0 xs", "One x", "2,000 xs"]
    i18n.speak("zh")
    assert shown() == ["一次运行", "运行", "", "0 个 x", "1 个 x", "2,000 个 x"]


def test_a_checkout_speaks_an_edited_catalogue_with_no_build(own_catalogue):
    i18n.speak("zh")
    assert tr("&File") == "文件(&F)"
    own_catalogue.write_text(own_catalogue.read_text("utf-8").replace("文件(&F)", "档案(&F)"), "utf-8")
    i18n.speak("zh")
    assert tr("&File") == "档案(&F)"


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


def test_presets_are_in_both_languages():
    texts = [text for name in preset_paths() for text in (preset(name).title, preset(name).note)]
    assert [text for text in texts if set(text) != {"en", "zh"}] == []

"""A lesson's Markdown becomes scenes, and each mistake names its line."""

import contextlib
from fractions import Fraction
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from lesson_texts import fence, script_in, source_of
from perceptron_app.features.lessons.scenes.scripts import reading_of, script_of
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.document import LessonSource
from perceptron_engine.document.view import Layer
from perceptron_engine.formats.lesson_files import main_path, read_lesson_file
from perceptron_engine.lessons.scenes import Shown
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.registry import all_options


def faults(markdown, folder=None, **translations):
    script = script_of(source_of(markdown, **translations), folder)
    return [(fault.line, str(fault.cause)) for fault in script.faults]


def state(*lines, folder=None):
    return script_in("## A\n" + fence(*lines), folder).scenes[0].state


def words(scene):
    return [beat.text.get("en", "") for beat in scene.beats]


def test_headings_and_rules_begin_scenes_and_a_part_names_the_next():
    script = script_in(
        "---\ntitle: Week 3: lines\nformat:\n  revealjs: {theme: &a dark}\n---\n"
        "# One\n\n## A {.smaller}\na\n\n---\n\nb\n\n---\n\n## C\n### Small\n\n# Two\nd"
    )
    assert script.title == {"en": "Week 3: lines"}
    assert [
        (each.title.get("en"), each.part.get("en"), each.line, words(each)) for each in script.scenes
    ] == [
        ("A", "One", 8, ["a"]),
        (None, None, 11, ["b"]),
        ("C", None, 17, ["### Small"]),
        ("Two", "Two", 20, ["d"]),
    ]


def test_code_shows_as_typed_and_begins_nothing():
    code = "````python\n## comment\n\\def\\a{b}\n. . .\n```{perceptron}\n```\n````"
    (scene,) = script_in(f"## A\n{code}").scenes
    assert (words(scene), scene.beats[0].shown) == ([code], Shown())


@pytest.mark.parametrize(
    "private",
    [
        "::: {.notes}\nsecret\n:::",
        "::: notes\nsecret\n\n. . .\n\n## secret\n\n---\nsecret\n:::",
        ":::: {.notes #x}\n::: {.question}\nsecret\n:::\n::::",
        "::: {.note}\nsecret\n:::",
        "::: {.ntoes}\nsecret\n:::",
        "::: {.speaker-notes}\nsecret\n:::",
        "::: {.notes}\nsecret",
        ":: {.notes}\nsecret\n::",
        "{.notes}\nsecret",
        ";;; notes\nsecret\n:::",
        "：：： {.notes}\nsecret\n：：：",
        "- ::: {.notes} secret\n:::",
        "::: {.notes} secret\n:::",
        "::: {.hidden}\nsecret\n:::",
        "<!-- secret\n## secret -->",
    ],
)
def test_notes_and_comments_are_in_nothing_that_is_shown(private):
    script = script_of(source_of(f"## A\nshown\n\n{private}\n\n## B\n::: {{.notes}}\nb\n:::"))
    assert "secret" not in str([scene.shown_texts for scene in script.scenes])
    assert [scene.title["en"] for scene in script.scenes] == ["A", "B"]


def test_quartos_other_blocks_keep_their_words():
    (scene,) = script_in(
        "## A\n:::: {.columns}\n::: {.column width=50%}\na\n:::\n::: {.callout-note}\nb\n:::\n::::"
    ).scenes
    assert words(scene) == ["a\nb"]


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        ("Why?\n\nBecause.", ("Why?", [], (), "Because.")),
        ("Why?", ("Why?", [], (), None)),
        ("One.\n\nTwo?\n\n. . .\n\nA.\n\nB.", ("One.\n\nTwo?", [], (), "A.\n\nB.")),
        ("Which?\n\n- [ ] a\n  more\n\n- [X] b\n\nSo.", ("Which?", ["a\nmore", "b"], (1,), "So.")),
        ("Which?\n* [ ] a\n* [ ] b", ("Which?", ["a", "b"], (), None)),
    ],
)
def test_a_questions_answer_is_its_tick_or_its_last_paragraph(inside, expected):
    question = script_in(f"## A\n::: {{.question}}\n{inside}\n:::").scenes[0].beats[0].question
    choices = [choice["en"] for choice in question.choices]
    assert (question.text["en"], choices, question.correct, question.answer.get("en")) == expected


@pytest.mark.parametrize(
    ("definition", "use", "expected"),
    [
        (r"\newcommand{\w}{\mathbf{w}}", r"$\w \wedge \w_1$", r"$\mathbf{w} \wedge \mathbf{w}_1$"),
        (r"\newcommand{\w}{w}", r"$x\cdot\w$", r"$x\cdot w$"),
        ("$$\n\\def\\ip#1#2{\\langle#1,#2\\rangle}\n$$", r"$\ip{a}{b_{1}}$", r"$\langle a,b_{1}\rangle$"),
        (r"\newcommand\n[2][2]{\|#2\|_#1}", r"$\n{w} \n[1]x$", r"$\|w\|_2 \|x\|_1$"),
        (r"\DeclareMathOperator*{\amax}{arg\,max}", r"$\amax_k$", r"$\operatorname*{arg\,max}_k$"),
    ],
)
def test_a_macro_holds_throughout_the_lesson_and_its_translation(definition, use, expected):
    script = script_in(source_of(f"{definition}\n\n## A\n{use}", zh=f"## 甲\n{use}"))
    assert [scene.beats[0].text for scene in script.scenes] == [{"en": expected, "zh": expected}]


@pytest.mark.parametrize("body", [r"\a", r"\a\a", "x" * 500 + r"\a"])
def test_a_macro_that_never_ends_is_a_fault(body):
    ((_, cause),) = faults(f"\\newcommand{{\\a}}{{{body}}}\n## A\n$\\a$")
    assert "never ends" in cause


def test_numbers_are_exact_and_options_are_those_of_train():
    board = state("points: [[1/3, 0.1, 1], [3, −1/2, -1]]", "book: haykin", "eta: 0.1", "order: 2,1").board
    assert tuple(board.dataset.row(0)) == (Fraction(1, 3), Fraction(1, 10))
    assert (board.settings.eta, board.settings.doubled, board.settings.listed) == (
        Fraction(1, 10),
        True,
        (2, 1),
    )


@pytest.mark.parametrize("name", all_options())
def test_every_option_of_train_is_a_key(name):
    assert not any(
        cause.startswith(f"“{name.replace('_', '-')}”") for _, cause in faults(fence(f"{name}: 1"))
    )


def test_a_later_fence_changes_only_what_it_names():
    first = fence("preset: example-2-1", "eta: 1/2", "show: [names, card]", "tab: dual", "steps: 2")
    (scene,) = script_in(
        f"## A\n{first}\n. . .\n{fence('show: [shading]')}\n. . .\n{fence('at: end')}"
    ).scenes
    _, second, third = scene.beats
    assert (second.keeps_place, third.keeps_place, third.steps) == (True, False, 0)
    assert third.shown == Shown(plot=True, tab=True)
    board = third.state.board
    assert (board.view.layers, board.cursor.count) == ((Layer.SHADING, Layer.GRID), None)
    assert train(board.dataset, board.settings).final.b == Fraction(-3, 2)


def test_the_moons_and_bayes_take_their_commands_options():
    lab = state("page: moons", "distance: -4", "constant-rate: yes", "kernel: gaussian", "steps: 3").moons
    assert (lab.setup.distance, lab.setup.eta_final, lab.setup.learner, lab.epoch) == (-4, None, "kernel", 0)
    gaussians = state("page: bayes", "mean1: 2,2", "prior: 1/3", "costs: [0, 1, 4, 0]").bayes.gaussians
    assert (gaussians.mean1, gaussians.prior, gaussians.c21) == ((2, 2), Fraction(1, 3), 4)


def test_classes_can_be_words():
    board = state("points: [[0, 0, oak], [1, 0, ash], [0, 1, elm]]").board
    assert (board.dataset.class_names, board.settings.takes_several_classes) == (("ash", "elm", "oak"), True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("prest: xor", "“prest” is not known here. The nearest is “preset”."),
        ("show: [names, arrow]", "The nearest is “arrows”."),
        ("book: hakin", "The nearest is “haykin”."),
        ("order: shufle", "The nearest is “shuffle”."),
        ("at: updat 5", "The nearest is “update”."),
        ("at: 5", "is no place"),
        ("tab: duel", "The nearest is “dual”."),
        ("eta: 0", "rate"),
        ("eta: [1, 2]", "one value"),
        ("steps: 1000000", "10"),
        ("points: [[1, 2, 1], [3, -1]]", "coordinates and then its class"),
        ("points: *a", "aliases"),
        ("show: [names", "not closed"),
        ("seed: 2", "twice"),
        ("degree: 3", "does not apply"),
        ("guess: line\nview: 3d", "only on the plane"),
        ("w0: " + "[" * 5000, "8 levels"),
    ],
)
def test_a_mistake_names_its_line_and_spoils_only_its_scene(line, cause):
    good = fence("preset: xor")
    script = script_of(source_of(f"## A\n{good}## B\n{fence('seed: 1', line)}words\n## C\n{good}"))
    (fault,) = script.faults
    assert (fault.line, cause in str(fault.cause)) == (8, True), fault
    assert [scene.beats[0].shown.plot for scene in script.scenes] == [True, False, True]
    assert words(script.scenes[1]) == ["words"]


def test_a_fence_left_open_does_not_swallow_the_next_scene():
    script = script_of(source_of("## A\n```{perceptron}\npreset: xor\n\n## B\n" + fence("preset: and")))
    assert [fault.line for fault in script.faults] == [2]
    assert len(script.scenes[1].state.board.dataset) == 4


def test_a_translation_gives_words_and_falls_back_on_the_lesson():
    question = "::: {{.question}}\n{}\n\n- [x] {}\n- [ ] {}\n:::"
    english = f"## A\n{fence('preset: xor')}one\n\n. . .\n\ntwo\n{question.format('Q', 'y', 'n')}\n## B\nb"
    chinese = f"## 甲\n一\n\n. . .\n\n{question.format('问', '是', '否')}\n## 乙"
    first, second = script_in(source_of(english, zh=chinese)).scenes
    assert [beat.text for beat in first.beats] == [{"en": "one", "zh": "一"}, {"en": "two"}]
    assert first.beats[1].question.choices[1] == {"en": "n", "zh": "否"}
    assert (second.title["zh"], second.beats[0].text) == ("乙", {"en": "b"})


@pytest.mark.parametrize(
    ("chinese", "cause"),
    [
        ("## 甲\n一", "1 beats"),
        ("## 甲\n## 乙", "2 scenes"),
        ("## 甲\n" + fence() + ". . .\n二", "Remove this one"),
    ],
)
def test_a_translation_that_is_out_of_step_is_reported(chinese, cause):
    (fault,) = script_of(source_of("## A\none\n\n. . .\n\ntwo", zh=chinese)).faults
    assert (fault.translation, cause in str(fault.cause)) == ("zh", True)


def photograph(size):
    picture, written = Image.new("RGB", size, "red"), BytesIO()
    exif = picture.getexif()
    exif[0x013B] = "Somebody Private"
    picture.save(written, "JPEG", exif=exif)
    return written.getvalue()


def test_a_picture_and_a_table_come_from_the_folder(tmp_path):
    (tmp_path / "my pictures").mkdir()
    (tmp_path / "my pictures/a.jpg").write_bytes(photograph((4000, 1000)))
    (tmp_path / "t.csv").write_text("a,b,c,kind\n1,2,0,yes\n2,1,5,no\n0,3,1,yes\n")
    (scene,) = script_in("## A\n![Red](my%20pictures/a.jpg){width=50%}", tmp_path).scenes
    content, description = scene.beats[0].shown.picture
    assert (Image.open(BytesIO(content)).size, description) == ((1920, 480), {"en": "Red"})
    assert b"Private" not in content
    dataset = state("table: t.csv", "features: [a, c]", folder=tmp_path).board.dataset
    assert (dataset.feature_names, dataset.labels.tolist()) == (("a", "c"), [1, -1, 1])


@pytest.mark.parametrize(
    "path",
    [
        "../a.jpg",
        "%2e%2e/a.jpg",
        "{outside}",
        "file://{outside}",
        "//example.invalid/a.jpg",
        r"..\a.jpg",
        "link.jpg",
    ],
)
def test_a_path_that_leaves_the_folder_is_refused(tmp_path, path):
    (outside := tmp_path / "a.jpg").write_bytes(photograph((2, 2)))
    (folder := tmp_path / "lesson").mkdir()
    if path == "link.jpg":
        with contextlib.suppress(OSError):
            (folder / path).symlink_to(outside)
        if not (folder / path).is_symlink():
            pytest.skip("This account cannot make links.")
    path = path.format(outside=outside)
    uses = [f"![]({path})"] + [fence(f"{key}: '{path}'") for key in ("table", "document") if "%" not in path]
    for use in uses:
        ((_, cause),) = faults(f"## A\n{use}", folder)
        assert "not a path within the lesson’s folder" in cause


def test_a_file_as_notepad_saves_it_reads_the_same(tmp_path):
    text = f"---\ntitle: 周\nlang: zh-CN\n---\n## A\n{fence('preset: xor')}"
    (path := tmp_path / "week.md").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    (translation := tmp_path / "week.en.md").write_text("## B")
    assert read_lesson_file(path, ["en", "zh"]).texts == {"zh": text, "en": "## B"}
    assert main_path(translation, ["en", "zh"]) == path
    path.write_bytes(text.encode("gbk"))
    with pytest.raises(Refusal, match="Save it as UTF-8"):
        read_lesson_file(path, [])


LINES = [
    *(
        "## A",
        "# P",
        "---",
        ". . .",
        ":::",
        "::: {.notes}",
        "::: {.question}",
        "```{perceptron}",
        "```",
        "- [x] a",
    ),
    *(
        "<!--",
        "-->",
        "![](a)",
        r"\newcommand{\a}[1]{",
        r"\a",
        "",
        "words",
        "page: moons",
        "page: bayes",
        "at: end",
    ),
    *(
        "preset: digits",
        "points: []",
        "points: [[1, 1]]",
        "compare: {}",
        "compare: {learner: kernel}",
        "view: []",
    ),
    *(
        "hold-out: 2",
        "standardise: yes",
        "test: [[1, 1, 1]]",
        "axes: [3, 1]",
        "class-names: [a]",
        "examined: {}",
    ),
    *(
        "random: ring",
        "feature-names: a",
        "name: [a]",
        "guess: line",
        "active: 1",
        "tab: seeds",
        "? [a]",
        "eta:",
    ),
]


@given(
    st.lists(st.sampled_from(LINES), max_size=12),
    st.lists(st.sampled_from(LINES[17:]), max_size=4, unique=True),
)
def test_any_text_reads_with_faults_on_its_own_lines(lines, keys):
    text = fence(*keys) + "\n".join(lines)
    script = script_of(source_of(text, zh="\n".join(lines)))
    assert all(1 <= fault.line <= text.count("\n") + 1 for fault in script.faults)


def test_a_tab_that_is_turned_off_takes_its_marks_with_it():
    (scene,) = script_in(f"## A\n{fence('preset: and', 'tab: proofs')}. . .\n{fence('tab: none')}").scenes
    assert [Layer.PROOF in each.board.shown_layers for each in scene.states] == [True, False]


def test_the_cursor_can_stand_in_a_scene_that_only_the_translation_has():
    texts = {"en": "## One\n\nA\n\n. . .\n\nB\n", "zh": "## 一\n\n## 二\n\n甲\n\n. . .\n\n乙\n"}
    reading = reading_of(LessonSource(texts=texts), None)
    assert (reading.place_at("zh", 9), reading.is_at_answer("zh", 9)) == ((0, 1), False)

"""A formula is drawn as TeX would draw it, or is reported with its line."""

import json
import random
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

from lesson_texts import fence, script_in, source_of
from perceptron_app import i18n
from perceptron_app.features.bayes.words import derivation
from perceptron_app.features.lessons.scenes.facts import with_typeset_facts
from perceptron_app.features.lessons.scenes.faults import fault_text, faults_in
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.plot.typeset_page import typeset
from perceptron_app.state.results import ComputedResults
from perceptron_app.text.delimiters import formulas_in
from perceptron_app.text.formulas import EM, Formula, formula, outlines_apart
from perceptron_app.text.latex.commands import COMMANDS
from perceptron_app.text.typeset import MOST_LETTERS, blocks, drops_words, problems, web_html
from perceptron_app.theme import LIGHT
from perceptron_engine.bayes.lab import BayesLab
from perceptron_engine.formats.saved import decode
from perceptron_resources import lesson_paths


def marks(latex):
    return formula(latex, True).marks


def drawn(latex):
    return sorted((mark.path, round(mark.x), round(mark.y), mark.size, mark.colour) for mark in marks(latex))


def outlines(latex):
    return [mark.path for mark in marks(latex)]


def height(latex):
    return formula(latex, True).ascent + formula(latex, True).descent


def faults(markdown, **translations):
    return [fault_text(fault) for fault in faults_in(script_in(source_of(markdown, **translations)))]


@pytest.mark.parametrize(
    ("markdown", "found"),
    [
        (r"a \( x \) b \[ y \]", [("formula", "x"), ("display", "y")]),
        ("$ x $, $y $ and 第2$k$次", [("formula", "x"), ("formula", "y"), ("formula", "k")]),
        (r"$\text{a $b$ c}$", [("formula", r"\text{a $b$ c}")]),
        ("- a\n  $$\n  x\n\n  - y\n  $$\n- b", [("display", "x - y")]),
        ("> $$\n> x > y\n> $$", [("display", "x > y")]),
        ("\\begin{align*}\nx\n\\end{align*}", [("display", r"\begin{align*} x \end{align*}")]),
        ("$5 (with tax), so $x$", [("formula", "x")]),
        ("价格$5，另外$x$", [("formula", "x")]),
        ("`$x$`, \\$y\\$, \\\\(z\\\\)\n\n```\n$$x$$\n```", []),
    ],
)
def test_formulas_are_found(markdown, found):
    assert [(each.kind, " ".join(each.content.split())) for each in formulas_in(markdown)] == found
    assert problems(markdown) == []


@pytest.mark.parametrize("typed", ["Tickets cost $5 and $10.", "$5-$10", "5$ or 10$", "$ 5 and $ 10"])
def test_prices_stay_as_typed(typed):
    assert web_html(typed) == f"<p>{typed}</p>\n" and problems(typed) == []


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"a = 1 \\ b = 2 \\", r"\begin{gathered} a = 1 \\ b = 2 \end{gathered}"),
        (r"\begin{gather*} a \\ b \end{gather*}", r"a \\ b"),
        (r"\begin{multline} a \\ b \end{multline}", r"a \\ b"),
        (r"\begin{align} a &= 1 \notag \\ &= 2 \end{align}", r"\begin{split} a &= 1 \\ &= 2 \end{split}"),
        (r"\begin{eqnarray*} a &=& 1 \end{eqnarray*}", r"\begin{aligned} a &= 1 \end{aligned}"),
        (r"\begin{equation} s = v \label{eq:a_b} \end{equation}", r"s = v \nonumber"),
        (r"s = v \tag{4}", r"s = v \qquad \text{(4)}"),
        (r"\mathbb{R^n}", r"\mathbb{R}^n"),
        (r"\mathds{1}", r"\mathbb 1"),
        (r"\mathbf{\hat w}", r"\hat{\mathbf{w}}"),
        (r"\operatorname*{arg\,max}_k x", r"\mathop{\arg\max}\limits_{k} x"),
        (r"\text{a $b$ c}", r"\text{a }b\text{ c}"),
        ("a % first\n+ b", "a + b"),
        ("2 in", "2{i}{n}"),
        ("x^23", "x^{2}3"),
        (r"{a \over b}", r"\frac ab"),
        (r"\left< a \right>", r"\left\langle a \right\rangle"),
        (r"a \not= b \sim c", "a ≠ b ∼ c"),
        ("f''", r"f^{\prime\prime}"),
    ],
)
def test_two_ways_of_writing_one_formula_agree(written, plain):
    assert drawn(written) == drawn(plain)


def test_each_face_has_its_own_letters():
    faces = "mathnormal mathrm mathbf bm mathsf mathtt mathcal mathscr mathfrak mathbb"
    assert len({outlines(rf"\{face}{{H}}")[0] for face in faces.split()}) == 10


def test_rows_stand_below_each_other_with_their_signs_in_line():
    latex = r"\begin{aligned} aaa &= 1 \\ b &= 22 \end{aligned}"
    upper, lower = (mark for mark in marks(latex) if mark.path == outlines("=")[0])
    assert upper.x == pytest.approx(lower.x) and upper.y - lower.y > EM
    assert height(r"a \\[10pt] b") == pytest.approx(height(r"a \\ b") + EM)


def test_bars_grow_only_when_asked():
    assert outlines(r"\frac{1}{2} \lVert v \rVert^2").count(outlines(r"\|")[0]) == 2
    assert outlines(r"\|")[0] not in outlines(r"\left\| \frac{1}{2} \right\|")
    assert height("(") < height(r"\big(") < height(r"\Big(") < height(r"\bigg(") < height(r"\Bigg(")


def test_brackets_span_a_matrix_with_an_accent():
    rows = r"\vec{u_k} \\ 1"
    assert height(rf"\left[ \vphantom{{\begin{{matrix}} {rows} \end{{matrix}}}} \right.") > 2 * EM
    assert outlines(rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}")[0] != outlines("[")[0]


def test_limits_go_below_only_in_a_display():
    for latex in (r"\max_k", r"{\sum_k}", r"\operatorname*{f}_k"):
        shown, inline = formula(latex, True), formula(latex)
        assert shown.marks[-1].x < shown.width / 2 < inline.marks[-1].x


def test_an_array_has_its_rules():
    plain = len(marks(r"\begin{array}{cc} a & b \end{array}"))
    assert len(marks(r"\begin{array}{|c||c} \hline a & b \\ \hline \end{array}")) == plain + 5
    assert len(marks(r"\begin{array}{c:c} a & b \end{array}")) > plain + 1


def test_a_colour_ends_with_its_cell_or_its_argument():
    latex = r"\begin{matrix} \color{red} a & b \end{matrix} \textcolor{blue}{c} d"
    assert [mark.colour for mark in marks(latex)] == ["red", "ink", "blue", "ink"]


def test_the_sign_of_a_number_is_set_closer_than_a_subtraction():
    assert formula("a=-1").width - formula("a=1").width < formula("a-1").width - formula("a1").width


@pytest.mark.parametrize("latex", [r"\text{正类}", "正类", "ab"])
def test_a_formula_is_painted_across_its_width(qapp, latex):
    page, image = typeset(f"${latex}$", 200, 40), QImage(200, 80, QImage.Format.Format_Grayscale8)
    image.fill("white")
    with QPainter(image) as painter:
        page.paint(painter, QPointF(), LIGHT)
    inked = np.flatnonzero((np.array(image.constBits()).reshape(80, 200) < 128).any(axis=0))
    assert inked[0] < 10 and page.width - 10 < inked[-1] <= page.width


@pytest.mark.parametrize(
    ("markdown", "cause"),
    [
        (r"$\alhpa x$", r"Unknown command \alhpa. The nearest is \alpha."),
        (r"$\Mathbf{x}$", r"The nearest is \mathbf."),
        (r"\begin{alinged}a\end{alinged}", r"The nearest is \begin{aligned}."),
        (r"$\def\a{\a}\a$", "Unknown command"),
        ("${a$", "braces"),
        ("$a}{$", "braces"),
        ("$x^$", "must follow"),
        ("$x_1_2$", "in a row"),
        (r"$\left(a$", r"needs a \right"),
        (r"$\begin{matrix} a \end{cases}$", r"needs a \right"),
        (r"$\frac{a}$", r"missing or wrong after \frac"),
        ("$a & b$", "& is out of place"),
        ("$50%$", "percent"),
        (r"$\color{reed} x$", "Unknown colour"),
        (r"$\eqref{a}$", "not numbered"),
        ("$🙂$", "cannot show"),
        ("so $x + 1 is", "has no end"),
        (r"\[ \alpha + \beta", "has no end"),
        (r"the rate \eta is", "outside any formula"),
        ("$" + "{" * 50 + "x" + "}" * 50 + "$", "too large"),
        ("$" + r"\hat" * 900 + " x$", "too large"),
        ("$" + "x+" * 2500 + "$", "too large"),
        (r"$\begin{matrix}" + "&" * 900 + r"\\" * 900 + r"\end{matrix}$", "too large"),
        ("| a |\n|---|\n| b | c |", "Words are lost"),
        ("> " * 50 + "deep", "Words are lost"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_names_its_cause(markdown, cause):
    (problem,) = problems(markdown)
    assert cause in problem


def test_good_formulas_have_no_problems():
    markdown = r"$\frac{a}{b}$, $\fact{updates}$ $$\begin{bmatrix}1&-2\\3&4\end{bmatrix}$$ and \$5"
    assert problems(markdown) == []


def test_the_bayes_derivation_is_typeset():
    html = derivation(BayesLab().gaussians, 7)
    assert 'class="matrix"' in html and r"\mathbf{C}^{-1}" in html and 'class="fault"' not in html


def test_a_bad_formula_is_named_in_its_place(qapp):
    words = " ".join(atom.span.text for _, _, atom in typeset(r"before $\foo$ after", 2000, 26).atoms)
    assert words.index("before") < words.index("←") < words.index("after")


def test_any_jumble_is_drawn_or_reported():
    signs = [*"{}{}{}^_&$[]()|'.x1 -%\n正", r"\\", r"\right", r"\over", r"\tag", r"\limits", r"\hline"]
    signs += [r"\begin{align}", r"\end{align}", r"\begin{array}{c|}", r"\end{array}", "{x}", "{}"]
    chance, sound = random.Random(1), 0
    for _ in range(1500):
        parts = (chance.choice(list(COMMANDS) if chance.random() < 0.3 else signs) for _ in range(4))
        latex = " ".join(parts)
        sound += isinstance(formula(latex), Formula)
        ElementTree.fromstring(f"<div>{web_html(f'$${latex}$$').replace('<br>', '')}</div>")
    assert sound > 50


def test_a_long_formula_breaks_at_its_relations(qapp):
    page = typeset("$$" + " = ".join(["a + b + c"] * 6) + "$$", 400, 26)
    assert page.width <= 400 and not page.is_too_wide
    assert len({baseline for _, baseline, _ in page.atoms}) > 1


def test_a_bar_in_a_formula_does_not_end_a_cell():
    table = "| a | b |\n|---|---|\n| $|x|$ | $\\|w\\|$ |"
    assert [[span.text for span in cell] for cell in blocks(table)[0].rows[1]] == [["|x|"], [r"\|w\|"]]
    assert not drops_words(table)


def test_long_text_is_whole_up_to_the_limit(qapp):
    text = "".join(f"word $x_{{{n}}}$ " for n in range(400))
    assert sum(atom.outline is not None for _, _, atom in typeset(text, 400, 26).atoms) == 400
    assert web_html(text).count("<math") == 400 and problems(text) == []
    (fault,) = faults("## A\n\n" + "word\n" * MOST_LETTERS)
    assert fault.startswith("Line 4002: This text has over 20,000 characters.")


def test_text_past_the_limit_is_not_set(qapp):
    page = typeset("$x$ " * 100_000, 400, 26)
    assert sum(atom.outline is not None for _, _, atom in page.atoms) == MOST_LETTERS // len("$x$ ")


def test_only_a_link_to_the_web_stays_a_link():
    html = web_html('See [the *book*](https://example.org){target="_blank"}.\n\n$$x$$ {#eq-one}')
    link = '<a href="https://example.org" target="_blank" rel="noreferrer">the <em>book</em></a>'
    assert html.startswith(f"<p>See {link}.</p>") and "eq-one" not in html
    assert web_html("[Notes](../private/notes.md)").strip() == "<p>Notes</p>"


def test_web_text_stays_text():
    html = web_html('<script>a</script> [b](javascript:c) ![d](e) **f** $\\color{url(g)}{"x"}$ $\\text{<i>}$')
    assert not re.search('<script|<a|<img|<i>|fill="url', html)
    assert "<strong>f</strong>" in html and "![d](e)" in html
    assert "<code>$y$\n</code>" in web_html("- ~~~ $x$\n  $y$\n  ~~~")


def test_a_web_formula_has_mathml_and_each_outline_once():
    html = web_html(r"$x^2$ and $\frac{x}{\text{正}}$")
    root = ElementTree.fromstring(html)
    assert ["".join(math.itertext()) for math in root.iter("math")] == ["x2", "x正"]
    assert root.find(".//mfrac") is not None and html.count('aria-hidden="true"') == 2
    names = re.findall('<path id="(.*?)"', html)
    assert sorted(names) == sorted(set(re.findall('href="#(.*?)"', html))) and len(names) == 4
    bare, shared = outlines_apart(html + html)
    assert "<path" not in bare and shared.count("<path") == 4


def test_facts_are_filled_in_text_and_in_formulas():
    results = ComputedResults(script_in(fence("preset: example-2-1")).scenes[0].state)
    text = r"{updates}, $\hat{w} = \fact{w}$, \(\vec{b} = \fact{b}\) {other}"
    assert with_typeset_facts(text, results) == r"7, $\hat{w} = {(1, 1)}$, \(\vec{b} = {-3}\) {other}"
    for own in (r"\[\hat{w}\]", r"\begin{align}\hat{w}\end{align}", r"$ \hat{w} $"):
        assert with_typeset_facts("word " * 1000 + own + "{updates}", results).endswith(own + "7")


def test_each_fault_names_its_own_line():
    lines = [
        r"\newcommand{\w}{\mathbff{w}}",
        r"## A $\foo$",
        *fence("preset: example-2-1").splitlines(),
        "::: {.notes}",
        "$$",
        "x",
        "$$",
        ":::",
        "$$",
        r"a \\",
        r"\alhpa",
        "$$",
        r"<!-- $\bad$ --> $\w$",
        ". . .",
        "::: {.question}",
        "Which?",
        "- [x] $x^$",
        "- [ ] $x^$",
        ":::",
    ]
    numbers = [int(re.match(r"Line (\d+)", fault)[1]) for fault in faults("\n".join(lines))]
    assert numbers == [2, 13, 15, 19, 20]


def test_a_translation_counts_while_it_is_shown():
    script = script_in(source_of("## A\n$x$", zh="## 甲\n\n$\\foo$"))
    assert faults_in(script) == []
    with i18n.speaking("zh"):
        assert [(fault.translation, fault.line) for fault in faults_in(script)] == [("zh", 3)]


def test_a_misspelt_number_names_the_nearest():
    assert faults("## A\n{update}\n$\\fact{epoch}$") == [
        "Line 2: “update” is not known here. The nearest is “updates”.",
        "Line 3: “epoch” is not known here. The nearest is “epochs”.",
    ]
    assert faults(r"{a} {1} {x, y} {round} {name} `{update}` \{update\} $\text{update}$ {updates}") == []


@pytest.mark.parametrize("name", lesson_paths())
@pytest.mark.parametrize("code", ["en", "zh"])
def test_the_built_in_lessons_have_no_faults(name, code):
    with i18n.speaking(code):
        assert [fault_text(fault) for fault in faults_in(shipped_lesson(name))] == []


@pytest.mark.parametrize("is_typeset", [True, False])
def test_signs_that_a_released_scene_showed_as_typed_still_do(is_typeset):
    typed = r"Type \alpha, $ x $ or $y; see [a](b) <!-- c -->"
    scene = {"text": {"en": typed}, "is_typeset": is_typeset}
    saved = json.dumps({"format": "perceptron-lab", "version": 4, "document": {"scenes": [scene]}})
    script = script_in(decode(saved.encode(), "old").lesson)
    (block,) = blocks(script.scenes[0].beats[0].text["en"])
    assert ("".join(span.text for span in block.spans), faults_in(script)) == (typed, [])


def test_a_fault_between_comments_is_on_its_own_line(qapp):
    (fault,) = faults_in(script_in("## One\n\nWords\n<!-- Two\nlines -->\n$\\foo$ <!-- One -->\n"))
    assert fault.line == 6

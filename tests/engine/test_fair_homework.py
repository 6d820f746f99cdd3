"""Equal work in any order, different draws for each form and book, and what marking says of a whole table."""

import pytest

from answer_tables import key_rows, text_of
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.formats.homework_files import table_files
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import configured
from perceptron_engine.teaching.hand_forms import hand_form
from perceptron_engine.teaching.homework import Homework, Student
from perceptron_engine.teaching.homework_setting import Exercise, SettingReason, class_names_for, set_homework
from perceptron_engine.teaching.marking.markers import Marker, Pasted, SetMarker
from perceptron_engine.teaching.marking.reasons import AnswerReason
from perceptron_engine.teaching.marking.report import result_fields
from perceptron_engine.teaching.marking.results import Outcome
from perceptron_engine.teaching.roster import numbered
from perceptron_engine.teaching.slips import Slip

EXAMPLE = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])


def rule_of(**options):
    return configured(Perceptron(), options)


def made(count, rule, **plan):
    return set_homework(
        Homework(settings=rule, class_names=class_names_for(rule), **plan), numbered(count).students
    )


def lengths(form, state):
    """Of every order of mistakes."""
    return {1 + n for point in form.mistakes(state) for n in lengths(form, form.after(state, [point]))} or {0}


@pytest.mark.parametrize("book", ["haykin", "li-hang"])
def test_haykins_and_li_hangs_batch_rules_are_not_doubled(book):
    rule = rule_of(book=book, form="batch")
    points = Dataset.of([[3, 3], [-1, -2]], [1, -1])
    start = rule.but(w0=(-1, -1))
    assert train(points, start).model(1).parameters()[0].vector("w") == pytest.approx([3, 4])
    (result,) = Marker(start, points, False).mark_text("points,w1,w2,b\n1 2,7,9,0\n", "table")
    assert result.mark.first_wrong.slip is Slip.DOUBLED


def test_raschkas_step_stays_doubled_in_a_batch():
    rule = rule_of(book="raschka", form="batch").but(w0=(-1, -1))
    assert train(Dataset.of([[3, 3], [-1, -2]], [1, -1]), rule).weights(1).w == (7, 9)


@pytest.mark.parametrize(
    "options",
    [{}, {"form": "dual", "eta": "1/3"}, {"book": "haykin"}, {"absolute": True}, {"multiclass": "argmax"}],
    ids=str,
)
def test_in_any_order_no_exercise_is_shorter_or_overflows(options):
    homework = made(8, rule_of(**options), any_order=True)
    for student in homework.students:
        form = hand_form(homework.settings, homework.dataset(student))
        found = lengths(form, form.start)
        assert min(found) == 4 and max(found) <= 12


def test_too_few_in_any_order_says_so():
    with pytest.raises(Refusal) as refused:
        made(2000, Perceptron(), any_order=True, points=3, updates=11)
    assert refused.value.reason is SettingReason.TOO_FEW_IN_ANY_ORDER


def test_each_form_and_book_draws_its_own_problems():
    rules = [rule_of(), rule_of(form="dual"), rule_of(book="lin"), rule_of(book="haykin")]
    drawn = [student.points for rule in rules for student in made(5, rule).students]
    assert len(set(drawn)) == 20


def test_a_batch_exercise_number_keeps_its_points():
    assert Exercise(number=7).draw(rule_of(form="batch")).points.tolist() == [[4, 3], [3, 4], [1, 4], [-3, 3]]


@pytest.mark.parametrize("is_order_set", [False, True])
@pytest.mark.parametrize("options", [{}, {"form": "dual"}, {"form": "batch"}, {"book": "haykin"}], ids=str)
def test_a_row_left_out_is_named_and_counts_once(options, is_order_set):
    rule = rule_of(**options)
    rows = key_rows(rule, EXAMPLE)
    for gone in range(1, len(rows) - 1):
        text = text_of(rule, EXAMPLE, rows[:gone] + rows[gone + 1 :])
        (result,) = Marker(rule, EXAMPLE, is_order_set).mark_text(text, "table")
        assert [(step.number, step.slip) for step in result.mark.wrong_steps] == [
            (gone + 1, Slip.ROW_LEFT_OUT)
        ]
        assert result_fields(result)["steps"] == len(rows) - 1


@pytest.mark.parametrize("text", ["0,1,2,1\n2,2,2,0\n", "1,2,1,1\n2,3,0,0\n"])
def test_points_numbered_from_zero_are_told_to_count_from_one(text):
    points = Dataset.of([[1, 2], [2, 1], [-1, 1]], [1, 1, -1])
    (result,) = Marker(Perceptron(), points, False).mark_text("point,w1,w2,b\n" + text, "table")
    assert result.problem.reason is AnswerReason.FROM_ZERO


def test_a_file_of_two_students_is_flagged_on_both_rows(tmp_path):
    homework = set_homework(Homework(), [Student(id=f"202600{n}") for n in range(3)])
    rows = key_rows(homework.settings, homework.dataset(homework.students[0]))
    lines = ["student,point,w1,w2,b", *(",".join(map(str, ["2026000", *row])) for row in rows)]
    (tmp_path / "2026001.csv").write_text("\n".join(lines))
    results = SetMarker(homework).mark_path(tmp_path)
    assert [(each.outcome, len(each.doubts)) for each in results] == [
        (Outcome.CORRECT, 1),
        (Outcome.MISSING, 1),
        (Outcome.MISSING, 0),
    ]
    assert "named after 2026001, but its cells say 2026000" in result_fields(results[1])["doubt"]


def test_a_second_pasted_table_is_not_taken_for_student_2(tmp_path):
    (tmp_path / "1.csv").write_text("point,w1,w2,b\n")
    added = [Pasted(f"point,w1,w2,b\n1,{n},1,1", "Pasted") for n in (1, 2)]
    results = SetMarker(made(2, Perceptron())).mark_paths([tmp_path], added=added)
    assert [each.file for each in results if each.outcome is Outcome.NO_STUDENT] == ["Pasted", "Pasted (2)"]


def test_translated_tables_are_marked_like_english_ones():
    homework = made(1, Perceptron())
    chinese = {"student": "学号", "name": "姓名", "point": "点", "updates": "更新次数"}
    files = {
        path.name: content for path, content in table_files(homework, lambda text: chinese.get(text, text))
    }
    header = files["1.csv"].decode("utf-8-sig").splitlines()[9]
    assert header.startswith("学号,姓名,点,w1,w2,b,") and "更新次数" in files["summary.csv"].decode()
    rows = key_rows(homework.settings, homework.dataset(homework.students[0]))
    text = "\n".join([header, *(",".join(map(str, [1, "", *row])) for row in rows)])
    (result,) = SetMarker(homework).mark_text(text, "table")
    assert result.outcome is Outcome.CORRECT

import re

from perceptron_app.features.practice.card import ExerciseDialog, PracticeCard


def answer(lab, w, b):
    card = lab.find(PracticeCard)
    card.w.setText(w)
    lab.type_into(card.b, b)


def test_a_student_works_example_2_1_with_hints(lab):
    lab.click("Practice")
    lab.keys("N")
    assert "The score is exactly 0" in lab.words
    lab.click("A mistake")
    answer(lab, "3", "1")
    assert "Numbers needed for w: 2." in lab.words
    answer(lab, "3, 3", "0")
    assert "the bias is corrected too" in lab.words
    assert len(lab.log) == 1
    answer(lab, "(6/2, 3.0)", "1")
    assert "Visit 2" in lab.words
    assert "Well done" in lab.words
    lab.keys("N", "End")
    assert "Finished" in lab.words


def test_a_new_exercise_with_its_worksheet_and_key(lab, tmp_path):
    lab.command("New exercise…")
    lab.type_into(lab.find(ExerciseDialog).form.fields["updates"], "6")
    assert lab.bench.frame.run.updates == 6
    assert "Is this a mistake?" in lab.words
    for command, name in (("A worksheet as PDF…", "sheet.pdf"), ("Its answer key as PDF…", "key.pdf")):
        lab.command(command)
        lab.answer_file_dialog(tmp_path / name)
    sheet, key = ((tmp_path / name).read_bytes() for name in ("sheet.pdf", "key.pdf"))
    assert re.search(rb"/MediaBox \[0 0 59[56]\S* 842", sheet)
    assert len(key) > len(sheet)


def test_the_log_of_a_run_already_watched_gives_nothing_away(lab):
    lab.keys("End", "Home")
    lab.click("Practice")
    assert len(lab.log) == 1

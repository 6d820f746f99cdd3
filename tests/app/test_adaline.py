def choose_adaline(lab):
    lab.set_rule("learner", "Adaline")
    return lab.rule_form().fields


def test_a_step_is_worked_out_with_its_error(lab):
    lab.set_rule("learner", "Adaline")
    lab.set_rule("eta", "0.1")
    lab.keys("Right", "Right")
    assert "e = 1 − (0.3×4 + 0.3×3 + 0.1) = −1.2" in lab.words
    assert "w = (0.3, 0.3) − 0.12×(4, 3) = (−0.18, −0.06)" in lab.words
    lab.tab("Log")
    assert lab.log[2] == ["2", "x₂", "−1.2", "(−0.18, −0.06)", "−0.02"]


def test_its_form_has_its_own_fields_and_undo_brings_the_perceptron_back(lab):
    fields = choose_adaline(lab)
    assert "passes" in fields and "absolute" not in fields
    lab.type_into(fields["passes"], "3")
    assert not fields["max_epochs"].isVisible()
    assert lab.bench.run.value.epochs == 3
    lab.keys("Ctrl+Z", "Ctrl+Z")
    assert lab.rule_form().fields["absolute"].isVisible()
    assert lab.bench.run.value.updates == 7


def test_every_tab_copes_with_a_run_that_diverges(lab):
    lab.set_rule("learner", "Adaline")
    lab.set_rule("eta", "1")
    lab.keys("End")
    assert "Diverged. The weights grow without bound. On these points, η = 0.01 is safe." in lab.words
    lab.tool("Pick")
    assert lab.bench.tool.name == "ADD"
    for tab in ("Curves", "Points", "Log", "Proofs"):
        lab.tab(tab)
    assert "Adaline lowers the squared error instead" in lab.words
    lab.command("Practice")
    assert "a hand calculation cannot be checked exactly" in lab.words


def test_it_starts_with_a_rate_that_suits_the_points(lab):
    lab.preset("Double moon, d = 1")
    lab.set_rule("learner", "Adaline")
    assert lab.rate_field.text() == "0.001"
    assert lab.bench.run.value.stop != "diverged"

from perceptron_app.views.moons import MoonsPage
from perceptron_engine.moons import MoonSetup, run_moons


def test_the_double_moon_follows_its_slider_and_goes_to_the_train_view(lab):
    lab.tab("Double moon")
    assert "Converged" in lab.words
    lab.find(MoonsPage).slider.setValue(-40)
    lab.settle()
    expected = run_moons(MoonSetup(distance=-4))
    assert f"{len(expected.test_mistakes(expected.trace.final))} / 2,000" in lab.words
    lab.click("Step through in Train")
    lab.keys("End")
    assert lab.bench.frame.weights == expected.trace.final

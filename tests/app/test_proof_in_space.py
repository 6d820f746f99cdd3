"""Novikoff's marks in the 3D view arrive as a lesson defines them."""

from perceptron_app.features.train.space.points import space_scene
from perceptron_app.state.results import ComputedResults
from scenes import scene_in


def test_the_normal_comes_first_then_gamma_then_r_and_the_picture_holds_still(qapp):
    scenes = [space_scene(ComputedResults(state)) for state in scene_in("li-hang", "Novikoff").states]
    labels = ["".join(label.html for label in scene.labels) for scene in scenes]
    assert [[name for name in "ŵγR" if name in html] for html in labels] == [
        ["ŵ"],
        ["ŵ", "γ"],
        ["ŵ", "γ", "R"],
    ]
    assert len({scene.framing().bounds for scene in scenes}) == 1

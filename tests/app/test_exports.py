import csv
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication

from perceptron_app.export.plot_dialog import PlotDialog
from perceptron_app.features.train.slides import RunDialog
from perceptron_engine.data.dataset import Dataset


def export_plot(lab, path, plot=None):
    lab.keys("Ctrl+E")
    if plot:
        lab.choose(lab.find(PlotDialog).plot, plot)
    lab.click(path.suffix[1:].upper() + "…")
    lab.answer_file_dialog(path)
    return path.read_bytes()


def test_a_picture_does_not_depend_on_the_windows_size(lab, tmp_path):
    lab.keys("Right")
    first = export_plot(lab, tmp_path / "first.png")
    lab.window.resize(1000, 760)
    assert export_plot(lab, tmp_path / "second.png") == first
    assert Image.open(tmp_path / "first.png").size == (1920, 1080)


def test_the_plot_can_be_copied(lab):
    lab.keys("End", "Ctrl+Shift+C")
    assert QApplication.clipboard().image().pixelColor(1500, 700).name() == "#eaf3fc"


@pytest.mark.parametrize("plot", ["Canvas", "Weights / update"])
def test_figures_and_charts_export_as_vectors(lab, tmp_path, plot):
    lab.tab("Curves")
    assert b"/Subtype /Image" not in export_plot(lab, tmp_path / "plot.pdf", plot)
    tags = {
        node.tag.rpartition("}")[2]
        for node in ElementTree.fromstring(export_plot(lab, tmp_path / "plot.svg", plot)).iter()
    }
    assert "text" in tags
    assert "image" not in tags
    # Under a scaling transform, many viewers draw strokes as wide as the plot.
    assert set(re.findall(rb"matrix\(([^,]+),", (tmp_path / "plot.svg").read_bytes())) == {b"1"}


def test_names_stay_text_in_a_picture(lab, tmp_path):
    lab.bench.edit_board(
        lab.bench.board.with_points(Dataset.of([[0, 0], [1, 1]], [1, -1], ("<b>", "50%_a&")))
    )
    texts = {node.text for node in ElementTree.fromstring(export_plot(lab, tmp_path / "plot.svg")).iter()}
    assert {"<b>", "50%_a&"} <= texts


def test_a_run_as_a_gif_and_as_slides(lab, tmp_path):
    for command, name in (("The run as a GIF…", "run.gif"), ("The run as PDF slides…", "run.pdf")):
        lab.command(command)
        lab.click("Export…")
        lab.answer_file_dialog(tmp_path / name)
    assert Image.open(tmp_path / "run.gif").n_frames == 9
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "run.pdf").read_bytes())) == 9


def test_a_long_run_needs_a_range(lab):
    lab.preset("Double moon, d = −4")
    lab.command("The run as a GIF…")
    lab.type_into(lab.find(RunDialog).form.fields["last"], "5000")
    assert "Choose from 1 to 300 steps" in lab.words


def test_the_log_and_the_moon_results_as_csv(lab, tmp_path):
    lab.command("The weight log as CSV…")
    lab.answer_file_dialog(tmp_path / "log")
    lab.tab("Double moon")
    lab.tab("Trials")
    lab.command("Double-moon results as CSV…")
    lab.answer_file_dialog(tmp_path / "seeds")
    log, seeds = (
        list(csv.reader((tmp_path / name).read_text("utf-8-sig").splitlines()))
        for name in ("log.csv", "seeds.csv")
    )
    assert log[-1] == ["7", "5", "3", "-2", "1", "1", "1", "-3"]
    assert (seeds[0][:2], len(seeds)) == (["seed", "updates"], 101)


def test_two_moon_set_ups_export_as_one_figure(lab, tmp_path):
    lab.moons.compare(True)
    lab.keys("Ctrl+2")
    words = "".join(ElementTree.fromstring(export_plot(lab, tmp_path / "both.svg")).itertext())
    assert words.count("test error") == 2


def clipped_away(svg):
    """The strokes and words of an SVG that start outside their clip."""

    def numbers(text):
        return np.array(re.findall(r"-?[\d.]+(?:e-?\d+)?", text), float)

    root = ElementTree.fromstring(svg)
    clips = {
        f"url(#{node.get('id')})": numbers(node[0].get("d")).reshape(-1, 2)
        for node in root.findall(".//{*}clipPath")
    }
    lost = []
    for clipped in root.findall(".//*[@clip-path]"):
        corners = clips[clipped.get("clip-path")]
        for group in clipped:
            for node in (*group.findall("{*}polyline"), *group.findall("{*}text")):
                start = numbers(node.get("points") or f"{node.get('x')} {node.get('y')}").reshape(-1, 2)
                place = start.mean(axis=0) + numbers(group.get("transform"))[4:]
                if (place < corners.min(axis=0)).any() or (place > corners.max(axis=0)).any():
                    lost.append(node.text or node.get("points"))
    return lost


def test_a_chart_keeps_both_axes_in_an_svg(lab, tmp_path):
    lab.tab("Curves")
    svg = export_plot(lab, tmp_path / "chart.svg", "Weights / update")
    assert "−2" in {node.text for node in ElementTree.fromstring(svg).iter()}
    assert clipped_away(svg) == []


def test_compared_set_ups_are_exported_with_the_settings_that_differ(lab, tmp_path):
    lab.moons.compare(True)
    lab.moons.edit_setup({"distance": 1, "label_noise": 0.25})
    lab.keys("Ctrl+2")
    for name, plot in (("both.svg", None), ("curve.svg", "mean squared error / epoch")):
        words = " ".join(
            "".join(ElementTree.fromstring(export_plot(lab, tmp_path / name, plot)).itertext()).split()
        )
        assert re.findall(r"Label noise: ([\d.]+)", words) == ["0", "0.25"]
    lab.command("Double-moon results as CSV…")
    lab.answer_file_dialog(tmp_path / "epochs")
    rows = csv.DictReader((tmp_path / "epochs.csv").read_text("utf-8-sig").splitlines())
    assert {(row["set-up"], row["label_noise"]) for row in rows} == {("A", "0"), ("B", "0.25")}

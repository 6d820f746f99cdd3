import subprocess
import sys

from perceptron_engine.fast.units import WARM_LOOPS


def test_warming_up_builds_the_loops(lab, monkeypatch):
    for loop in WARM_LOOPS:
        monkeypatch.setattr(loop, "_built", None)
    lab.bench.warm_up()
    lab.settle()
    assert all(loop.is_built for loop in WARM_LOOPS)


def test_launch_does_not_load_the_compiler():
    program = "import sys, perceptron_app.__main__; print('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "False\n"

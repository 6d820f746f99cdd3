import subprocess
import sys

from perceptron_engine.learners.multiclass.float_loop import float_loop, is_ready


def test_warming_up_builds_the_loop_for_several_classes(lab):
    float_loop.cache_clear()
    lab.bench.warm_up()
    lab.settle()
    assert is_ready()


def test_launch_does_not_load_the_compiler():
    program = "import sys, perceptron_app.__main__; print('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "False\n"

"""The ways in which an exact rule's visits can be made. All must give the same run."""

from perceptron_engine.fast import kernel_loop, many_runs, units
from perceptron_engine.record import exact_run, history, recorder

LOOPS = (*units.WARM_LOOPS, kernel_loop.KernelLoop.loop)
WAYS = ["compiled", "the rule alone", "the rule first", "without numba", "tiny chunks"]


def build_loops():
    for loop in LOOPS:
        loop.build()


def take(way, patch):
    build_loops()
    if way == "the rule alone":
        for kind in (recorder.Accelerator, units.UnitLoop, units.OneVsAllLoop):
            patch.setattr(kind, "is_worthwhile", lambda accelerator: False)
    elif way == "the rule first":
        patch.setattr(recorder, "_CHUNK_WORK", 3000)
        patch.setattr(units.UnitLoop, "is_worthwhile", lambda loop: loop.recorder.work > 8000)
    elif way == "without numba":
        for loop in LOOPS:
            patch.setattr(loop, "_built", loop.plain)
    elif way == "tiny chunks":
        patch.setattr(units.LineLoop, "chunk_work", 40)
        patch.setattr(units.OneVsAllLoop, "chunk_work", 2000)
        patch.setattr(kernel_loop, "_WHOLE_MATRIX_UP_TO", 0)
        patch.setattr(kernel_loop, "_CACHED_VALUES", 18)
        for name, value in {
            "_LINE_SPACING": 2,
            "_CLASSES_SPACING": 7,
            "_SMALL_BLOCK": 0,
            "_KERNEL_CHECKPOINT_VALUES": 0,
            "_KERNEL_SPACING_VALUES": 0,
        }.items():
            patch.setattr(history, name, value)


def lower_the_cap(patch, corrections):
    for module in (recorder, units, many_runs, exact_run):
        patch.setattr(module, "MAX_CORRECTIONS", corrections)

"""The benchmarks, as a Markdown table: `.venv/bin/python tests/benchmarks [PART ...]`."""

import argparse
import sys
import time
import traceback
from importlib import import_module

import gap_speed

MODULES = {
    "training": "training_speed",
    "classes": "classes_speed",
    "gradient": "gradient_speed",
    "kernel": "kernel_speed",
    "analysis": "analysis_speed",
    "trials": "trials_speed",
    "reading": "reading_speed",
    "window": "window_speed",
    "growth": "growth",
}
GAPS = [f"gap-{name}" for name in gap_speed.SCENARIOS]
PARTS = [*MODULES, *GAPS]


def rows_of(part):
    if part in GAPS:
        return gap_speed.measure_one(part.removeprefix("gap-"))
    return import_module(MODULES[part]).measure()


def chosen_parts():
    parser = argparse.ArgumentParser("tests/benchmarks", description=__doc__)
    choices = f"any of {', '.join(PARTS)}, or gaps for every gap (default: all)"
    parser.add_argument("parts", nargs="*", metavar="PART", help=choices)
    parts = [part for name in parser.parse_args().parts for part in (GAPS if name == "gaps" else [name])]
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"no part is called {unknown[0]}; choose {choices}")
    return parts or PARTS


def main():
    parts, status = chosen_parts(), 0
    print("| Work | Result |\n|---|---|")
    for part in parts:
        start = time.monotonic()
        try:
            for name, result in rows_of(part):
                print(f"| {name} | {result} |", flush=True)
        except Exception as error:
            traceback.print_exc()
            print(f"| {part} | Failed: {type(error).__name__} |", flush=True)
            status = 1
        print(f"{part} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    return status


sys.exit(main())

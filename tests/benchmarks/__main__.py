"""Every benchmark, as a Markdown table: `.venv/bin/python tests/benchmarks`."""

import analysis_speed
import classes_speed
import gradient_speed
import growth
import kernel_speed
import training_speed
import window_speed

print("| Work | Result |\n|---|---|")
for module in (
    training_speed,
    classes_speed,
    gradient_speed,
    kernel_speed,
    analysis_speed,
    window_speed,
    growth,
):
    for name, result in module.measure():
        print(f"| {name} | {result} |", flush=True)

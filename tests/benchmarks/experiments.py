"""Time experiments and pruning: python -m tests.benchmarks.experiments. Each time is the best of a few."""

import time
from functools import partial

from annstudio.analysis.configure import apply_options
from annstudio.analysis.experiments.runner import Runner, core_count
from annstudio.analysis.experiments.study import plan_study
from annstudio.analysis.pruning.path import prune
from annstudio.analysis.pruning.saliency import Method, weight_count
from annstudio.engine.trainer import train
from annstudio.engine.warmup import prepare
from annstudio.files.samples import load_sample
from annstudio.model.progress import CancelledError
from tests.analysis.experiments.making import conduct, design, xor


def best_time(work, tries=5):
    times = []
    for _ in range(tries):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def cancel_delay(project):
    asked = []

    def report(fraction):
        if fraction:
            asked.append(time.perf_counter())
            raise CancelledError

    try:
        Runner(plan_study(project, design(1000))).run(report)
    except CancelledError:
        return time.perf_counter() - asked[0]


def main():
    prepare()
    print(f"{core_count()} cores")
    homework = design(100, fixed={"inputs": "3", "hidden": "2^n", "tolerance": "side"})
    iris, digits = (apply_options(load_sample(name), {}) for name in ("iris", "digits"))
    for name, project, plan, tries in (
        ("1,000 runs of XOR 2-2-1 (under 1 s; 1.7 times)", xor(), design(1000), 7),
        ("1,000 runs of XOR 2-4-1", xor(hidden=(4,)), design(1000), 5),
        ("100 random functions of 3 inputs (under 1 s)", xor(rate=0.1, momentum=0.0), homework, 5),
        ("Iris, 10 folds, 4 hidden sizes", iris, design(1, 10, hidden="2,4,8,32"), 3),
        ("Digits, 10 folds", digits, design(1, 10), 2),
    ):
        one, two = (best_time(partial(conduct, project, plan, workers), tries) for workers in (1, 2))
        print(f"{name}: {one:.3f} s on one core, {two:.3f} s on two, {one / two:.2f} times")
    print(f"Cancel, on digits: {1000 * cancel_delay(digits):.0f} ms")
    for name, project in (("Iris", iris), ("Digits", apply_options(digits, {"hidden": (24,)}))):
        trained = train(project)
        count = weight_count(trained)
        for method in Method:
            seconds = best_time(partial(prune, trained, method, count // 10), 1)
            print(f"{name}, {count:,} weights to {count // 10}, {method}: {seconds:.2f} s")


if __name__ == "__main__":
    main()

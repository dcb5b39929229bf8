"""Interleaved timing: each round runs every contender once, so drift hits them all alike."""

import statistics
import time


def medians(contenders, rounds):
    """The median seconds of each function, by its name."""
    times = {name: [] for name in contenders}
    for work in contenders.values():
        work()
    for _ in range(rounds):
        for name, work in contenders.items():
            start = time.perf_counter()
            work()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(each) for name, each in times.items()}

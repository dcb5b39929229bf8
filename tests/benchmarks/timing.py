"""Interleaved timing: each round runs every contender once, so drift hits them all alike."""

import random
import statistics
import time


def medians(contenders, rounds):
    """The median seconds of each function, by its name."""
    times = {name: [] for name in contenders}
    for work in contenders.values():
        work()
    # In a fixed order, some contenders would always get the slower core or the colder cache.
    order, shuffle = list(contenders.items()), random.Random(0).shuffle
    for _ in range(rounds):
        shuffle(order)
        for name, work in order:
            start = time.perf_counter()
            work()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(each) for name, each in times.items()}

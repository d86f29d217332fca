"""Measures the time and memory of commands and functions."""

import subprocess
import sys
import sysconfig
import time
from pathlib import Path
from statistics import median

DATA_DIRECTORY = Path(__file__).resolve().parents[3] / "shared" / "data"
GOWH_EXECUTABLE = Path(sysconfig.get_path("scripts"), "gowh")


# A child inherits its parent's peak RSS, so the command is started_at from a small process.
MEASUREMENT_SCRIPT = """
import resource, subprocess, sys, time
started_at = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
seconds = time.perf_counter() - started_at
print(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6)
"""


def run_command(*command):
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


def measure_resources(*command):
    """Return the wall time of `command` in seconds, and its peak RSS in GB."""
    output = subprocess.check_output([sys.executable, "-c", MEASUREMENT_SCRIPT, *command])
    return tuple(map(float, output.split()))


def print_resource_usage(name, *command):
    print("{}: {:.2f} s, {:.2f} GB peak RSS.".format(name, *measure_resources(*command)))


def time_call(function, *arguments):
    started_at = time.perf_counter()
    result = function(*arguments)
    return time.perf_counter() - started_at, result


def measure_median_seconds(round_count, *functions):
    """Return each function's median seconds. Calls alternate, so that drift affects all alike."""
    durations = [[time_call(function)[0] for function in functions] for _ in range(round_count)]
    return [median(samples) for samples in zip(*durations, strict=True)]

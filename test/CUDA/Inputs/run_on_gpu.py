#!/usr/bin/env python3
"""Runs the tests that need an NVIDIA GPU, from the folder that `./dev gpu-kit` makes.

usage: run.py [tests] [launches] [generated] [sanitizer] [bench]      (all by default)

The sanitizer is skipped without compute-sanitizer on PATH, and the benchmark without nvcc.
Anything that is missing from the folder is a failure.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PRINTED = ("7  3.50 text x 100%\n1,2,3,7|0.5,7.0|0xff,0x7|-1,7|30064771072\n"
           f"{','.join('7' * 16)} {','.join('1' * 16)} 2,2\n")
counts = {"passed": 0, "failed": 0, "skipped": 0}


def cases():
    """Each is a command, and what its output must hold."""
    for level in ["O0", "O2"]:
        for name in ["groups", "memory", "numbers", "paths", "gotos", "operations", "atomics", "parts"]:
            yield ["gpu-test", "self-checks", f"{name}-{level}.spv"], ""
        for name in ["shapes", "arguments", "variables", "memory-and-events"]:
            yield ["gpu-test", name, f"launches-{level}.spv"], ""
        for name in ["function-pointers", "all-local-memory", "largest-group", "same-bytes", "no-waits", "chain"]:
            yield ["gpu-kernel-test", name, f"forms-{level}.spv"], ""
        yield ["gpu-kernel-test", "merging", f"merging-{level}.spv"], ""
        yield ["gpu-test", "print", f"launches-{level}.spv"], PRINTED
        yield ["gpu-test", "sycl", f"sycl-{level}.spv"], ""
    yield ["example-scratch", "native.spv"], "correct"
    yield ["example-scratch", "portable.spv"], "correct"


def execute(command, timeout=None):
    """The exit status, or None if the command did not start or end, and the output."""
    missing = [word for word in command if word.endswith(".spv") and not Path(word).exists()]
    if missing:
        return None, f"{missing[0]} is missing\n"
    try:
        done = subprocess.run(command, text=True, errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              timeout=timeout)
    except (OSError, subprocess.TimeoutExpired) as error:
        return None, f"{error}\n"
    return done.returncode, done.stdout


def record(command, passed, output, show=False):
    counts["passed" if passed else "failed"] += 1
    if not passed:
        print("FAILED:", *command)
    if show or not passed:
        print(output, end="", flush=True)
    return passed


def run(command, wanted="", show=False):
    status, output = execute(command)
    return record(command, status == 0 and wanted in output, output, show)


def is_installed(tool):
    if not shutil.which(tool):
        print("SKIPPED: what needs", tool, flush=True)
        counts["skipped"] += 1
        return False
    return True


def tests():
    run(["spirv-device", "list"], "cuda:0", show=True)
    for command, wanted in cases():
        run(command, wanted)
    for level in ["O0", "O2"]:
        run([sys.executable, "hardware_threads.py", f"threads-{level}.spv"])
    run(["gpu-test", "fault", "launches-O2.spv"])


def launch(module, case):
    """Runs one launch of launch_cases.py."""
    command = ["spirv-device", "run", str(module), *case["arguments"]]
    status, output = execute(command, timeout=120)
    # A pattern of several lines is tried from the start only, as a search would take quadratic time.
    unmet = [pattern for pattern in case["PRINTS"]
             if not (re.match if "\\n" in pattern else re.search)(f"^(?:{pattern})$", output, re.M)]
    unmet += [pattern for pattern in case["FAILS"] if not re.search(pattern, output)]
    ended_right = status is not None and (status > 0 if case["FAILS"] else status == 0)
    return command, ended_right and not unmet, f"exit status {status}, unmet {unmet}:\n{output[:2000].rstrip()}\n"


def launches():
    found = [(file.with_suffix(".spv"), case) for file in sorted(Path("launches").glob("*.json"))
             for case in json.loads(file.read_text())]
    if not found:
        record(["launches"], False, "the folder has no case\n")
    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(lambda pair: launch(*pair), found):
            record(*result)


def generated():
    run([sys.executable, "generator/check.py", "findings", "--kernels", "3000"], show=True)
    # Only short kernels have their blocks merged.
    run(["env", "SPIRV_BRIDGE_SPECIALIZE=eager", sys.executable, "generator/check.py", "findings", "--seed", "2",
         "--kernels", "1000", "--statements", "4"], show=True)


def sanitizer():
    if not is_installed("compute-sanitizer"):
        return
    for tool in ["memcheck", "racecheck", "synccheck"]:
        for command, wanted in cases():
            if "O0" not in command[-1]:
                run(["compute-sanitizer", f"--tool={tool}", "--error-exitcode=1", *command], wanted)


def bench():
    if is_installed("nvcc"):
        run([sys.executable, "bench/measure.py"], show=True)


def main():
    parts = {part.__name__: part for part in [tests, launches, generated, sanitizer, bench]}
    if set(sys.argv[1:]) - set(parts):
        sys.exit(__doc__)
    here = Path(__file__).resolve().parent
    os.chdir(here)
    for name, folder in {"PATH": "bin", "LD_LIBRARY_PATH": "lib"}.items():
        os.environ[name] = os.pathsep.join(filter(None, [str(here / folder), os.environ.get(name)]))
    os.environ.setdefault("ONEAPI_DEVICE_SELECTOR", "cuda:*")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["SPIRV_BRIDGE_KERNEL_CACHE"] = cache
        for name in sys.argv[1:] or parts:
            parts[name]()
    print(", ".join(f"{count} {name}" for name, count in counts.items()))
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())

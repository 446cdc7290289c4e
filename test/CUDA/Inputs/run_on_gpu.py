#!/usr/bin/env python3
"""Runs the tests that need an NVIDIA GPU, from the folder that `./dev gpu-kit` makes.

usage: run.py [tests] [sanitizer] [bench]      (all three by default)

The sanitizer needs compute-sanitizer on PATH, and the benchmark nvcc.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PRINTED = ("7  3.50 text x 100%\n1,2,3,7|0.5,7.0|0xff,0x7|-1,7|30064771072\n"
           f"{','.join('7' * 16)} {','.join('1' * 16)} 2,2\n")
counts = {"passed": 0, "failed": 0, "skipped": 0}


def cases():
    """Each is a command, and what its output must hold."""
    for level in ["O0", "O2"]:
        for name in ["groups", "memory", "numbers"]:
            yield ["gpu-test", "self-checks", f"{name}-{level}.spv"], ""
        for name in ["shapes", "arguments", "variables", "memory-and-events"]:
            yield ["gpu-test", name, f"launches-{level}.spv"], ""
        yield ["gpu-test", "print", f"launches-{level}.spv"], PRINTED
        yield ["gpu-test", "sycl", f"sycl-{level}.spv"], ""
    yield ["example-scratch", "native.spv"], "correct"
    yield ["example-scratch", "portable.spv"], "correct"


def run(command, wanted="", show=False):
    if command[-1].endswith(".spv") and not Path(command[-1]).exists() or not shutil.which(command[0]):
        print("SKIPPED:", *command, flush=True)
        counts["skipped"] += 1
        return False
    done = subprocess.run(command, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    passed = done.returncode == 0 and wanted in done.stdout
    counts["passed" if passed else "failed"] += 1
    if not passed:
        print("FAILED:", *command)
    if show or not passed:
        print(done.stdout, end="", flush=True)
    return passed


def tests():
    run(["spirv-device", "list"], "cuda:0", show=True)
    for command, wanted in cases():
        run(command, wanted)
    run(["gpu-test", "fault", "launches-O2.spv"])


def sanitizer():
    for tool in ["memcheck", "racecheck", "synccheck"]:
        for command, wanted in cases():
            if "O0" not in command[-1]:
                run(["compute-sanitizer", f"--tool={tool}", "--error-exitcode=1", *command], wanted)


def bench():
    if not run(["nvcc", "-O3", "-std=c++17", "-arch=native", "-Iinclude", "bench.cu", "-o", "bin/bench",
                "-Llib", "-lspirv-bridge-runtime", "-lcuda"]):
        return
    run(["bench", "kernels", "launch", "threads", "priority"], show=True)
    for _ in range(3):
        with tempfile.TemporaryDirectory() as cache:
            os.environ.update(SPIRV_BRIDGE_KERNEL_CACHE=cache, CUDA_CACHE_DISABLE="1")
            for state in ["cold", "cached"]:
                print(state, end=": ")
                run(["bench", "first-launch"], show=True)


def main():
    parts = {part.__name__: part for part in [tests, sanitizer, bench]}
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

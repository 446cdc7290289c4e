#!/usr/bin/env python3
"""Prints the tables of docs/gpu-performance.md, in the folder that `./dev gpu-kit` makes.

usage: measure.py [pairs] [builds] [runtime]      (all by default)

It needs nvcc, NVRTC, NVIDIA's OpenCL, and DPC++'s libraries on LD_LIBRARY_PATH. A wrong result ends it with status 1.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean, median

from programs import PROGRAMS

KIT = Path(__file__).resolve().parent.parent
SETS = ["tuned", "untuned"]
BUILD_ROUNDS = 3
failures: list[str] = []


def run(*command: str, **variables: str) -> str:
    done = subprocess.run(command, env={**os.environ, **variables}, text=True, stdout=subprocess.PIPE)
    if done.returncode:
        failures.append(f"FAILED: {' '.join(command)}")
    return done.stdout


def nvcc(source: str, made: str, *options: str) -> str:
    if not Path(made).exists():
        run("nvcc", "-O3", "-std=c++20", "-arch=native", f"bench/{source}", "-o", made, *options)
    return made


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def times_of_set(name: str, specialize: str) -> dict[str, tuple[float, float]]:
    # icpx allows the same error in divisions and roots by default.
    twins = nvcc(f"{name}.cu", f"lib/{name}.so", "--prec-div=false", "--prec-sqrt=false", "-shared", "-Xcompiler=-fPIC")
    commands = {"OpenCL C": ["bin/opencl_pairs", f"bench/{name}.cl"],
                "SYCL": ["bin/spirv-device", "exec", "--", f"bin/{name}", twins]}
    return {f"`{pair}` | {language}": (float(ours), float(theirs))
            for language, command in commands.items()
            for pair, ours, theirs in map(str.split, run(*command, SPIRV_BRIDGE_SPECIALIZE=specialize).splitlines())}


def pairs() -> None:
    everything = []
    for name in SETS:
        on, off = times_of_set(name, "1"), times_of_set(name, "0")
        print(f"| Pair, {name} | In | Ours, ms | NVIDIA, ms | Ratio | Not specialised |\n|---|---|--:|--:|--:|--:|")
        ratios = [(on[pair][0] / on[pair][1], off[pair][0] / off[pair][1]) for pair in on]
        for (pair, times), both in zip(on.items(), ratios):
            row(pair, *(f"{time:.3f}" for time in times), *both)
        row("geometric mean", "", "", "", *map(geometric_mean, zip(*ratios)))
        everything += ratios
    row(f"all {len(everything)}", "", "", "", *map(geometric_mean, zip(*everything)))


def builds() -> None:
    ways = [("spirv-bridge", "spv"), ("spirv-bridge", "txt"), ("NVIDIA", "txt"), ("NVRTC", "txt")]
    times: dict[str, list[list[float]]] = {name: [[] for _ in ways] for name in PROGRAMS}
    sums: dict[str, float] = {}
    for _ in range(BUILD_ROUNDS):
        for index, (way, suffix) in enumerate(ways):
            lines = run("bin/builds", way, *(f"bench/{name}.{suffix}" for name in PROGRAMS),
                        SPIRV_BRIDGE_KERNEL_CACHE="", CUDA_CACHE_DISABLE="1").splitlines()
            for name, (_, time, total) in zip(PROGRAMS, map(str.split, lines), strict=True):
                times[name][index].append(float(time))
                if not math.isclose(sums.setdefault(name, float(total)), float(total), rel_tol=1e-4):
                    failures.append(f"WRONG: {name} gives {total} through {way}, and {sums[name]} from SPIR-V")
    print("| Program | From SPIR-V, ms | From OpenCL C, ms | `clBuildProgram`, ms | NVRTC, ms | Ratio, SPIR-V | Ratio, OpenCL C |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    ratios = []
    for name, rounds in times.items():
        middle = [median(each) for each in rounds]
        ratios.append([ours / min(middle[2:]) for ours in middle[:2]])
        row(name, *(f"{time:,.0f}" for time in middle), *ratios[-1])
    row("geometric mean", "", "", "", "", *map(geometric_mean, zip(*ratios)))


def runtime() -> None:
    bench = nvcc("bench.cu", "bin/bench", "-Iinclude", "-Llib", "-lspirv-bridge-runtime", "-lcuda")
    os.environ["ONEAPI_DEVICE_SELECTOR"] = "cuda:*"
    print(run(bench, "transfers", "launch", "threads", "priority"), end="")
    with tempfile.TemporaryDirectory() as cache:
        for state in ["cold", "cached"]:
            print(f"{state}:", run(bench, "first-launch", SPIRV_BRIDGE_KERNEL_CACHE=cache, CUDA_CACHE_PATH=cache), end="")


def main() -> None:
    parts = {part.__name__: part for part in [pairs, builds, runtime]}
    chosen = sys.argv[1:] or list(parts)
    if set(chosen) - set(parts):
        sys.exit(__doc__)
    os.chdir(KIT)
    os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, [str(KIT / "lib"), os.environ.get("LD_LIBRARY_PATH")]))
    with tempfile.TemporaryDirectory() as vendors:
        Path(vendors, "ours.icd").write_text(f"{min(KIT.glob('lib/libspirv-bridge-opencl.so*'))}\n")
        Path(vendors, "nvidia.icd").write_text("libnvidia-opencl.so.1\n")
        os.environ["OCL_ICD_VENDORS"] = vendors + "/"
        for name in chosen:
            os.environ.pop("ONEAPI_DEVICE_SELECTOR", None)
            parts[name]()
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()

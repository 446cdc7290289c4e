"""Measures llvm-spirv beside another one, and how its cost grows with the input.

Times are those of the whole process, the least of several alternating runs.
Memory is the peak resident size. The tables are Markdown.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import argparse
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from shapes import SHAPES

SOURCE = Path(__file__).resolve().parent / "kernels.cpp"
SYCL_FLAGS = ("--spirv-max-version=1.5 --spirv-debug-info-version=nonsemantic-shader-200 "
              "--spirv-ext=+SPV_KHR_non_semantic_info,+SPV_EXT_shader_atomic_float_add,"
              "+SPV_KHR_linkonce_odr,+SPV_KHR_expect_assume,+SPV_INTEL_optnone,"
              "+SPV_INTEL_memory_access_aliasing")
SYCL_PROGRAMS = {
    "sycl-2-kernels": ["-O2", "-DKERNELS=2"],
    "sycl-60-kernels": ["-O2", "-DKERNELS=60"],
    "sycl-600-kernels": ["-O2", "-DKERNELS=600"],
    "sycl-200-debug": ["-O0", "-g", "-DKERNELS=200"],
}
HASHCAT = Path("/usr/share/hashcat/OpenCL")
HASHCAT_MACROS = ("KERNEL_STATIC INCLUDE_PATH=. XM2S(x)=#x M2S(x)=XM2S(x) KERN_TYPE=0 VENDOR_ID=8 DEVICE_TYPE=2 "
                  "LOCAL_MEM_TYPE=1 VECT_SIZE=1 DGST_ELEM=4 DGST_R0=0 DGST_R1=1 DGST_R2=2 DGST_R3=3")
# The other translator cannot do without this extension.
OWN_FLAGS = {"hashcat-sha512": "--spirv-ext=+SPV_INTEL_arbitrary_precision_integers"}
GROWTH_LIMIT = 12


class Cost(NamedTuple):
    ms: float
    mib: float


def run(command):
    done = subprocess.run(command, stderr=subprocess.PIPE, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"bench: {shlex.join(map(str, command))} ended with {done.returncode}:\n{done.stderr}")
    return done.stderr


def measure(commands, runs):
    def milliseconds(command):
        start = time.perf_counter()
        run(command)
        return (time.perf_counter() - start) * 1000

    # A child of this script would start with the script's own peak; one of GNU time's does not.
    peaks = [int(run(["time", "-f", "%M", *command]).split()[-1]) / 1024 for command in commands]
    rounds = [[milliseconds(command) for command in commands] for _ in range(runs)]
    return [Cost(min(times), peak) for times, peak in zip(zip(*rounds), peaks)]


def instructions(command):
    """Unlike time, this count does not depend on whether the module fits the CPU's caches."""
    report = run(["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null", *command])
    return int(re.search(r"I +refs: +([\d,]+)", report)[1].replace(",", ""))


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---|---|" + "--:|" * (len(cells) - 2))


def sycl_bitcode(name, options, work):
    """The bitcode that `icpx -fsycl` hands to its translator, kept between runs."""
    kept = options.build / "bench" / f"{name}.bc"
    if not kept.exists() or kept.stat().st_mtime < SOURCE.stat().st_mtime:
        print(f"bench: compiling {name}", file=sys.stderr)
        kept.parent.mkdir(exist_ok=True)
        spy = work / "llvm-spirv"
        spy.write_text('#!/bin/bash\ncp "${@: -1}" "$(dirname "$0")/seen.bc"\n'
                       f'exec {shlex.quote(str(options.ours))} "$@"\n')
        spy.chmod(0o755)
        run([options.dpcpp / "bin/icpx", "-fsycl", "-fsycl-device-code-split=off", f"-B{work}",
             *SYCL_PROGRAMS[name], SOURCE, "-o", work / "program"])
        shutil.move(work / "seen.bc", kept)
    return kept


def hashcat_bitcode(options):
    kept = options.build / "bench/hashcat-sha512.bc"
    if not kept.exists():
        print("bench: compiling hashcat-sha512", file=sys.stderr)
        kept.parent.mkdir(exist_ok=True)
        # The other translator misreads the bitcode of a newer clang.
        run(["clang-19", "-x", "cl", "-cl-std=CL1.2", "--target=spir64", "-O2", "-w", "-c", "-emit-llvm", f"-I{HASHCAT}",
             *(f"-D{macro}" for macro in HASHCAT_MACROS.split()), HASHCAT / "m01700_a0-pure.cl", "-o", kept])
    return kept


def bare_parser(work):
    flags = subprocess.check_output(["llvm-config", "--link-static", "--cxxflags", "--ldflags", "--libs", "bitreader"],
                                    text=True).split()
    run(["clang++", "-O2", SOURCE.with_name("floor.cpp"), SOURCE.parents[1] / "tools/llvm-spirv/Heap.cpp", *flags,
         "-lz", "-lzstd", "-Wl,--gc-sections", "-o", work / "floor"])
    return work / "floor"


def inputs(options, work):
    if options.files:
        return {file.name: file for file in options.files}
    found = {name: sycl_bitcode(name, options, work)
             for name in SYCL_PROGRAMS if re.search(options.filter, name)}
    if re.search(options.filter, "sycl-math-library"):
        found["sycl-math-library"] = options.dpcpp / "lib/libsycl-fallback-imf-fp64.bc"
    if re.search(options.filter, "hashcat-sha512"):
        found["hashcat-sha512"] = hashcat_bitcode(options)
    return found


def compare(options, work):
    files = inputs(options, work)
    if not files:
        return
    tools = {options.ours: work / "ours.spv", options.other: work / "other.spv"}
    back, floor = work / "back.bc", bare_parser(work)
    gains, over_floor = ({"forward": [], "reverse": []} for _ in range(2))
    heading("Input", "Direction", "ms", "Other's ms", "Faster by", "Over the floor", "MiB", "Other's MiB")
    for name, file in files.items():
        flags = shlex.split(OWN_FLAGS.get(name, options.flags))
        forward = [[tool, *flags, file, "-o", out] for tool, out in tools.items()]
        # Both read the same module.
        reverse = [[tool, "-r", tools[options.other], "-o", back] for tool in tools]
        for direction, commands in zip(gains, [forward, reverse]):
            ours, other, parse = measure([*commands, [floor, file]], options.runs)
            gains[direction].append(other.ms / ours.ms)
            over_floor[direction].append(ours.ms / parse.ms)
            row(name, direction, f"{ours.ms:.1f}", f"{other.ms:.1f}", f"{other.ms / ours.ms:.1f}x",
                f"{ours.ms / parse.ms:.2f}x", f"{ours.mib:.0f}", f"{other.mib:.0f}")
        # A fast result counts only if the other translator can read it.
        run([options.other, "-r", tools[options.ours], "-o", back])
    for title, ratios in {"faster by": gains, "over the floor": over_floor}.items():
        print(f"\nGeometric mean, {title}: " + ", ".join(
            f"{direction} {geometric_mean(values):.2f}x" for direction, values in ratios.items()))


def one_kernel(options, work):
    module = work / "many.spv"
    run([options.ours, *shlex.split(options.flags), sycl_bitcode("sycl-600-kernels", options, work), "-o", module])
    text = subprocess.check_output([options.ours, "--to-text", module, "-o", "-"], text=True)
    kernels = re.findall(r'EntryPoint .*?"(.*?)"', text)
    whole = [options.ours, "-r", module, "-o", work / "back.bc"]
    picks = [[*whole, f"--spirv-entry-points={name}"] for name in (kernels[0], kernels[1], kernels[-1])]
    everything, *each = measure([whole, *picks], options.runs)
    slowest = max(cost.ms for cost in each)
    print(f"\nOne kernel of {len(kernels)}: {slowest:.1f} ms, all: {everything.ms:.1f} ms ({slowest / everything.ms:.0%})")


def growth(options, work):
    shapes = {name: shape for name, shape in SHAPES.items() if re.search(options.filter, name)}
    if not shapes:
        return
    # Debian 12's Valgrind gives up on DWARF 5.
    tool = work / "stripped"
    run(["llvm-strip-22", options.ours, "-o", tool])
    over = {"Time": [], "Instructions": [], "Memory": []}
    heading("Dimension", "Direction", "N", "ms at N", "ms at 10 N", *over)
    for name, (lines, size) in shapes.items():
        stems = [work / "small", work / "large"]
        for stem, count in zip(stems, [size, 10 * size]):
            Path(f"{stem}.ll").write_text("\n".join(['target triple = "spir64"', *lines(count)]))
            run(["llvm-as-22", f"{stem}.ll"])
        for direction, flag, suffix, out in [
                ("forward", "--spirv-ext=+SPV_INTEL_long_composites", "bc", "spv"),
                ("reverse", "-r", "spv", "back")]:
            commands = [[tool, flag, f"{stem}.{suffix}", "-o", f"{stem}.{out}"] for stem in stems]
            small, large = measure(commands, options.runs)
            few, many = map(instructions, commands)
            ratios = [large.ms / small.ms, many / few, large.mib / small.mib]
            row(name, direction, f"{size:,}", f"{small.ms:.1f}", f"{large.ms:.1f}",
                *(f"{ratio:.1f}x" for ratio in ratios))
            for rows, ratio in zip(over.values(), ratios):
                if ratio > GROWTH_LIMIT:
                    rows.append(f"{name} ({direction})")
    print(f"\nGrowing by more than {GROWTH_LIMIT}x:")
    for cost, rows in over.items():
        print(f"- {cost}: {', '.join(rows) or 'none'}")


def main():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("files", nargs="*", type=Path, help="bitcode to compare on, instead of the usual inputs")
    add("--other", help="the llvm-spirv to compare with (default: DPC++'s)")
    add("--only", choices=["compare", "one-kernel", "growth"], help="make one table")
    add("-k", dest="filter", default="", metavar="REGEX", help="only rows whose name matches")
    add("--flags", default=SYCL_FLAGS, help="both tools' options, forward (default: as for SYCL)")
    add("--runs", type=int, default=7, help="runs of each command (default: 7)")
    add("--build", type=Path, required=True, help=argparse.SUPPRESS)
    add("--dpcpp", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    options.ours = options.build / "bin/llvm-spirv"
    options.other = options.other or options.dpcpp / "bin/compiler/llvm-spirv"
    if not shutil.which(options.other):
        parser.error(f"{options.other} is no program")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    with tempfile.TemporaryDirectory() as work:
        parts = {"compare": compare, "one-kernel": one_kernel, "growth": growth}
        for name in [options.only] if options.only else ["compare"] if options.files else parts:
            parts[name](options, Path(work))


if __name__ == "__main__":
    main()

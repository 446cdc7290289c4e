"""Checks that kernels compute on a device what they compute on the host.

Generated kernels go through the optimiser, the translator and spirv-val to the first
OpenCL device. Modules take turns at the optimisation levels, the SPIR-V versions and the
round trip. The tools are taken from PATH. A kernel that fails is left in the work folder.
One that is right once the vectoriser of Intel's CPU runtime is off counts as the driver's fault.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import argparse
import bisect
import itertools
import os
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import generate
from builder import OUT_BYTES
from execute import ROUNDS

VERIFY = "--spirv-verify-regularize-passes"


class Failed(Exception):
    pass


class NoReference(Failed):
    """LLVM's optimiser or the host's code generator failed."""


def run(*command, name=None, failure=Failed):
    name = name or command[0]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=900)
    except subprocess.TimeoutExpired:
        raise failure(f"{name} hangs") from None
    if done.returncode:
        raise failure(f"{name} ended with {done.returncode}: {' '.join(done.stderr.split())[:400]}")


@dataclass
class Route:
    """The way from IR to the device."""
    level: int
    round_trip: bool
    flags: list

    def __str__(self):
        return " ".join([f"-O{self.level}", *self.flags] + ["and a round trip"] * self.round_trip)

    def optimise(self, source):
        optimised = source.with_suffix(".opt.ll")
        run("opt", f"-O{self.level}", "-S", source, "-o", optimised, failure=NoReference)
        return optimised

    def translate(self, optimised):
        module, back = optimised.with_suffix(".spv"), optimised.with_suffix(".back.bc")
        try:
            run("llvm-spirv", VERIFY, *self.flags, optimised, "-o", module)
        except Failed:
            # The optimiser has been seen to write what is no IR.
            run("llvm-as", "--disable-output", optimised, failure=NoReference)
            raise
        run("spirv-val", module)
        if self.round_trip:
            run("llvm-spirv", "-r", module, "-o", back)
            run("llvm-spirv", VERIFY, *self.flags, back, "-o", module)
            run("spirv-val", module)
        return module


def execute(module, names, **how):
    """The bytes that each kernel leaves, for all its inputs."""
    output, size = module.with_suffix(".out"), ROUNDS * OUT_BYTES
    run(sys.executable, Path(__file__).with_name("execute.py"), module, output, *names, **how)
    results = output.read_bytes()
    assert len(results) == len(names) * size
    return {name: results[index * size:(index + 1) * size] for index, name in enumerate(names)}


def on_host(source, passes, names):
    text, bitcode, code, library = (source.with_suffix(f".host.{kind}") for kind in ("ll", "bc", "o", "so"))
    text.write_text(re.sub(r"^target .*|spir_kernel|spir_func", "", source.read_text(), flags=re.M))
    for command in (["opt", f"-passes={passes}", text, "-o", bitcode],
                    ["llc", "-O0", "-fast-isel=false", "-relocation-model=pic", "-filetype=obj", bitcode, "-o", code],
                    ["clang", "-shared", "--rtlib=compiler-rt", code, "-lm", "-o", library]):
        run(*command, failure=NoReference)
    return execute(library, names, name="the host", failure=NoReference)


def differences(source, names, route):
    """For each kernel that differs: the first such offset in its output, and the bytes there.

    LLVM's optimiser and the host's code generator each get some vectors of odd sizes wrong. So a kernel
    differs only if it matches no build for the host: of the source or of what the translator was given,
    with its vectors split or whole.
    """
    optimised = route.optimise(source)
    got = execute(route.translate(optimised), names, name="the device")
    differing, wanted, failure = set(names), None, None
    for program, passes in itertools.product([source, optimised], ["scalarizer", "verify"]):
        try:
            results = on_host(program, passes, names)
        except NoReference as cause:
            failure = cause
            continue
        wanted = wanted or results
        differing = {name for name in differing if results[name] != got[name]}
        if not differing:
            return {}
    if failure:
        raise failure
    found = {}
    for name in differing:
        at = next(at for at, (ours, theirs) in enumerate(zip(got[name], wanted[name])) if ours != theirs)
        number, offset = divmod(at, OUT_BYTES)
        found[name] = offset, (f"input {number}, byte {offset}: the device has {got[name][at:at + 8].hex()}, "
                               f"the host {wanted[name][at:at + 8].hex()}")
    return found


def agrees_unvectorised(source, names, route):
    with mock.patch.dict(os.environ, CL_CONFIG_USE_VECTORIZER="false"):
        try:
            return not differences(source, names, route)
        except Failed:
            return False


def check(kernels, route, work):
    """Counts those that "fail", are "skipped" and are the "driver"'s. A module that cannot be run is halved to find the cause."""
    source, verdict = work / "module.ll", "fail"
    source.write_text(generate.module(kernels))
    try:
        found = differences(source, [kernel.name for kernel in kernels], route)
    except Failed as failure:
        verdict = "skipped" if isinstance(failure, NoReference) else "fail"
        if half := len(kernels) // 2:
            counts = check(kernels[:half], route, work) + check(kernels[half:], route, work)
            if counts or verdict == "skipped":
                return counts
        found = {kernels[0].name: (None, f"with {len(kernels) - 1} others, {failure}" if half else str(failure))}
    if found and verdict == "fail":
        source.write_text(generate.module(kernels))
        if agrees_unvectorised(source, [kernel.name for kernel in kernels], route):
            verdict = "driver"
    for kernel in kernels:
        if kernel.name in found:
            offset, message = found[kernel.name]
            if offset is not None:
                place = bisect.bisect_right(kernel.outputs, offset, key=lambda output: output[0]) - 1
                message += f", in {kernel.outputs[place][1]} at {kernel.outputs[place][0]}"
            kept = work / f"{kernel.name}.ll"
            kept.write_text(generate.module([kernel]))
            print(f"{verdict}: {kept}: {route}: {message}", flush=True)
    return Counter({verdict: len(found)})


def check_generated(args):
    done, counts, end = 0, Counter(), time.monotonic() + args.seconds
    while done < args.kernels and time.monotonic() < end:
        first = args.first + done
        turn = first // args.batch
        features = generate.features_of(f"{args.seed} {turn}")
        kernels = [generate.kernel(args.seed, number, features, args.statements)
                   for number in range(first, first + min(args.batch, args.kernels - done))]
        version = ["1.0", "1.4", "1.2"][turn % 3]
        counts += check(kernels, Route(turn % 4, turn // 4 % 2 != turn % 2, [f"--spirv-max-version={version}", *args.flags]),
                        args.work)
        done += len(kernels)
    print(f"seed {args.seed}: {done - sum(counts.values())} kernels agree with the host, {counts['fail']} fail, "
          f"{counts['skipped']} are skipped because LLVM gives no reference, "
          f"{counts['driver']} fail only with the driver's vectoriser")
    return counts["fail"]


def check_files(args):
    failed = 0
    for path in args.files:
        source = Path(shutil.copy(path, args.work / "module.ll"))
        names = re.findall(r"^define spir_kernel void @(\w+)", source.read_text(), flags=re.M)
        try:
            found = differences(source, names, Route(args.level, args.round_trip, args.flags)) if names else None
            problems = ["no kernel"] if found is None else [f"{name}: {text}" for name, (_, text) in found.items()]
        except Failed as failure:
            problems = [failure]
        print(*(f"{path}: {problem}" for problem in problems or ["agrees with the host"]), sep="\n")
        failed += bool(problems)
    return failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the work folder")
    parser.add_argument("files", type=Path, nargs="*", help="check the kernels of these files, and generate none")
    parser.add_argument("--flag", dest="flags", action="append", default=[], help="for llvm-spirv, as --flag=--option")
    parser.add_argument("--level", type=int, default=0, help="the optimisation level for files")
    parser.add_argument("--round-trip", action="store_true", help="for files")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="the number of the first kernel")
    parser.add_argument("--kernels", type=int, default=10000)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="start no module after this time")
    parser.add_argument("--batch", type=int, default=50, help="kernels in a module")
    parser.add_argument("--statements", type=int, default=4, help="in a kernel")
    args = parser.parse_intermixed_args()
    args.work.mkdir(parents=True, exist_ok=True)
    return bool(check_files(args) if args.files else check_generated(args))


if __name__ == "__main__":
    sys.exit(main())

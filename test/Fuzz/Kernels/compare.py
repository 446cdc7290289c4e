"""Checks that kernels compute on a device what they compute on the host.

Generated kernels go through the optimiser, the translator and spirv-val to the first
OpenCL device. Modules take turns at the optimisation levels, the SPIR-V versions and the
round trip. The tools are taken from PATH. A kernel that fails is left in the work folder.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import argparse
import bisect
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import generate
from builder import OUT_BYTES
from execute import ROUNDS


class Failed(Exception):
    pass


def run(*command, name=None):
    name = name or command[0]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=900)
    except subprocess.TimeoutExpired:
        raise Failed(f"{name} hangs") from None
    if done.returncode:
        raise Failed(f"{name} ended with {done.returncode}: {' '.join(done.stderr.split())[:400]}")


@dataclass
class Route:
    """The way from IR to the device."""
    level: int
    round_trip: bool
    flags: list

    def __str__(self):
        return " ".join([f"-O{self.level}", *self.flags] + ["and a round trip"] * self.round_trip)

    def translate(self, source):
        optimised, module = source.with_suffix(".bc"), source.with_suffix(".spv")
        run("opt", f"-O{self.level}", source, "-o", optimised)
        run("llvm-spirv", *self.flags, optimised, "-o", module)
        run("spirv-val", module)
        if self.round_trip:
            run("llvm-spirv", "-r", module, "-o", source.with_suffix(".back.bc"))
            run("llvm-spirv", *self.flags, source.with_suffix(".back.bc"), "-o", module)
            run("spirv-val", module)
        return module


def compile_for_host(source):
    host = source.with_suffix(".host.ll")
    host.write_text(re.sub(r"^target .*|spir_kernel|spir_func", "", source.read_text(), flags=re.M))
    run("llc", "-O0", "-fast-isel=false", "-relocation-model=pic", "-filetype=obj", host, "-o", host.with_suffix(".o"))
    run("clang", "-shared", host.with_suffix(".o"), "-lm", "-o", host.with_suffix(".so"))
    return host.with_suffix(".so")


def execute(module, names):
    output = module.with_suffix(".out")
    run(sys.executable, Path(__file__).with_name("execute.py"), module, output, *names,
        name="the device" if module.suffix == ".spv" else "the host")
    return output.read_bytes()


def differences(source, names, route):
    """For each kernel that differs: the first such offset in its output, and the bytes there."""
    wanted = execute(compile_for_host(source), names)
    got = execute(route.translate(source), names)
    assert len(wanted) == len(got) == len(names) * ROUNDS * OUT_BYTES
    found = {}
    for start in range(0, len(wanted), OUT_BYTES):
        if wanted[start:start + OUT_BYTES] != got[start:start + OUT_BYTES]:
            at = next(at for at in range(start, start + OUT_BYTES) if wanted[at] != got[at])
            kernel, round_number = divmod(start // OUT_BYTES, ROUNDS)
            difference = at - start, (f"input {round_number}, byte {at - start}: the device has {got[at:at + 8].hex()}, "
                                      f"the host {wanted[at:at + 8].hex()}")
            found[names[kernel]] = min(difference, found.get(names[kernel], difference))
    return found


def check(kernels, route, work):
    """Returns how many fail. A module that cannot be run is halved until the cause is alone."""
    source = work / "module.ll"
    source.write_text(generate.HEADER + "".join(kernel.source for kernel in kernels))
    try:
        found = differences(source, [kernel.name for kernel in kernels], route)
    except Failed as failure:
        if half := len(kernels) // 2:
            if count := check(kernels[:half], route, work) + check(kernels[half:], route, work):
                return count
        found = {kernels[0].name: (None, f"with {len(kernels) - 1} others, {failure}" if half else str(failure))}
    for kernel in kernels:
        if kernel.name in found:
            offset, message = found[kernel.name]
            if offset is not None:
                place = bisect.bisect_right(kernel.outputs, offset, key=lambda output: output[0]) - 1
                message += f", in {kernel.outputs[place][1]} at {kernel.outputs[place][0]}"
            kept = work / f"{kernel.name}.ll"
            kept.write_text(generate.HEADER + kernel.source)
            print(f"{kept}: {route}: {message}", flush=True)
    return len(found)


def check_generated(args):
    done, failed, end = 0, 0, time.monotonic() + args.seconds
    while done < args.kernels and time.monotonic() < end:
        first = args.first + done
        turn = first // args.batch
        features = generate.features_of(f"{args.seed} {turn}")
        kernels = [generate.kernel(args.seed, number, features, args.statements)
                   for number in range(first, first + min(args.batch, args.kernels - done))]
        version = ["1.0", "1.4", "1.2"][turn % 3]
        failed += check(kernels, Route(turn % 4, turn // 4 % 2 != turn % 2, [f"--spirv-max-version={version}", *args.flags]),
                        args.work)
        done += len(kernels)
    print(f"{done - failed} of {done} kernels agree with the host (seed {args.seed})")
    return failed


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

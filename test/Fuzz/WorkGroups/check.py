"""Checks that generated kernels of many work-items compute on a device what an interpreter computes.

The device is the one that ONEAPI_DEVICE_SELECTOR picks; llvm-spirv and work-group-launcher are taken from PATH. The first
kernels that fail are reduced, and left in the work folder as cases for test/CUDA/Inputs/launches.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import argparse
import multiprocessing
import os
import sys
import time
from collections import Counter
from pathlib import Path

import generate
from kernel import module_text
from reducer import reduce
from targets import EXTENSIONS, Assembler, Device, connect, stop

REPORT_SECONDS = 15


def launch_case(kernel, fault):
    launch, (before, wanted, mask) = kernel.launch, kernel.reference()
    words = [f"--{name} {','.join(map(str, sizes[:launch.dimensions]))}"
             for name, sizes in {"global": launch.sizes, "local": launch.local, "offset": launch.offsets}.items()]
    words += [f"--arg u8[]:{','.join(map(str, before))}", f"--arg u32:{kernel.argument}"]
    if kernel.structure:
        words.append(f"--arg '{{{' '.join(f'u8:{byte}' for byte in kernel.structure)}}}'")
    if kernel.local_size:
        words.append(f"--arg local:{kernel.local_size}")
    printed = " ".join(str(byte) if counts else r"\d+" for byte, counts in zip(wanted, mask))
    return (f"; {fault.kind}: {fault.message}\n; {launch}\n; FLAGS: {EXTENSIONS}\n{module_text([kernel])}"
            f"; LAUNCH: {' '.join(words)}\n; PRINTS: arg 0: {printed}\n")


def keep(args, target, kernel, fault, seconds):
    """Reduces the kernel for that long, and returns the fault that it has then."""
    def still_fails(candidate):
        nonlocal fault
        [found] = target.check([candidate])
        same = found and found.kind == fault.kind
        fault = found if same else fault
        return same

    if still_fails(kernel):
        reduce(kernel, still_fails, seconds)
    (args.work / f"{kernel.name}.ll").write_text(launch_case(kernel, fault))
    return fault


def work(connection, args, next_kernel, reductions, end):
    """One job: takes modules until none is left, and counts how their kernels end."""
    def take(counter, count):
        with counter.get_lock():
            counter.value += count
            return counter.value - count

    target = Assembler(args.work) if args.assemble else Device(args.work, args.timeout, connection)
    counts, last = Counter(), args.first + args.kernels
    while (first := take(next_kernel, args.batch)) < last and time.monotonic() < end:
        kernels = [generate.kernel(args.seed, index, args.statements, args.without)
                   for index in range(first, min(first + args.batch, last))]
        for kernel, fault in zip(kernels, target.check(kernels)):
            counts[fault.kind if fault else "right"] += 1
            if fault:
                seconds = min(args.timeout, end - time.monotonic()) if take(reductions, 1) < args.reduce else 0
                if seconds > 0:
                    fault = keep(args, target, kernel, fault, seconds)
                print(f"{fault.kind}: {kernel.name}{' (reduced)' * (seconds > 0)}: {fault.message}", flush=True)
    target.close()
    return target.name, counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the work folder")
    parser.add_argument("--assemble", action="store_true", help="use spirv-val, spirv-to-ptx and ptxas, and no device")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="the number of the first kernel")
    parser.add_argument("--kernels", type=int, default=30000)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="start no module after this time")
    parser.add_argument("--batch", type=int, default=20, help="kernels in a module")
    parser.add_argument("--statements", type=int, default=6, help="in a kernel")
    parser.add_argument("--without", type=lambda text: text.split(","), default=[],
                        help="choices of generate.py and values.py to avoid, as in 'size 8,f16,lock'")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--sharing", type=int, default=16, help="jobs that share a launcher, and so a context")
    parser.add_argument("--reduce", type=int, default=10, help="how many of the failing kernels to reduce and keep")
    parser.add_argument("--timeout", type=float, default=120, help="the seconds for one kernel, and for one reduction")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    # No kernel comes twice.
    os.environ.update(SPIRV_BRIDGE_KERNEL_CACHE="", CUDA_CACHE_DISABLE="1")

    connections = []
    while missing := args.jobs - len(connections):
        connections += [None] if args.assemble else connect(min(missing, args.sharing))
    start, processes = time.monotonic(), multiprocessing.get_context("fork")
    next_kernel = processes.Value("q", args.first)
    shared = args, next_kernel, processes.Value("q", 0), start + args.seconds
    results = processes.SimpleQueue()
    jobs = [processes.Process(target=lambda mine=each: results.put(work(mine, *shared))) for each in connections]
    for job in jobs:
        job.start()
    for job in jobs:
        job.join(REPORT_SECONDS)
        while job.is_alive():
            begun = min(next_kernel.value - args.first, args.kernels)
            print(f"{begun} kernels begun after {time.monotonic() - start:.0f} s", file=sys.stderr, flush=True)
            job.join(REPORT_SECONDS)
    for connection in filter(None, connections):
        stop(connection.launcher)
    if any(job.exitcode for job in jobs):
        sys.exit("a job ended with an error")
    names, counts = zip(*[results.get() for _ in jobs])
    total = sum(counts, Counter())
    right = total.pop("right", 0)
    print(f"seed {args.seed} on {names[0]}, in {time.monotonic() - start:.0f} s: {right} kernels pass, {total.total()} fail",
          *(f"{count} {kind}" for kind, count in total.items()), sep="; ")
    return 1 if total or not right else 0


if __name__ == "__main__":
    sys.exit(main())

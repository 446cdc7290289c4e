"""Checks that real C and C++ libraries, built as device code, compute what they compute on the host.

usage: check.py WORK_FOLDER [PROGRAM...]

Each program is built at -O0 to -O3 and translated with no extension; odd levels also take the round trip.
It needs Debian's libxxhash-dev, libstb-dev, nlohmann-json3-dev and libeigen3-dev, and an OpenCL device.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "Kernels"))

from compare import Failed, Route, execute, run

PROGRAMS = ["Containers", "Hashes", "Images", "Json", "Matrices"]
COMPILER = ["clang++", "-std=c++20", "-w", "-DNDEBUG", "-fno-exceptions", "-fno-rtti"]
# The host's headers must take the device for the host.
DEVICE = ["--target=spir64", "-fno-threadsafe-statics", "-D__x86_64__", "-D__linux__", "-D_GNU_SOURCE",
          "-D__builtin_ia32_pause()=", "-c", "-emit-llvm"]


def host_headers():
    report = subprocess.run(["clang++", "-x", "c++", "-E", "-v", "-"], input="", capture_output=True, text=True, check=True)
    return ["-nostdinc", *(f"-isystem{folder}" for folder in re.findall(r"^ (/\S+)$", report.stderr, flags=re.M))]


def build(program, level, headers, work):
    linked = work / f"{program}-O{level}.ll"
    for part, more in [(program, []), ("Runtime", ["-fno-builtin"])]:
        run(*COMPILER, *DEVICE, *headers, *more, f"-O{level}", HERE / f"{part}.cpp", "-o", work / f"{part}.bc")
    run("llvm-link", work / f"{program}.bc", work / "Runtime.bc", HERE / "kernel.ll", "-o", work / "all.bc")
    run("opt", "-passes=internalize,globaldce", "-internalize-public-api-list=k", "-S", work / "all.bc", "-o", linked)
    return linked


def on_host(program, work):
    library = work / f"{program}.so"
    run(*COMPILER, "-shared", "-fPIC", HERE / f"{program}.cpp", HERE / "Host.cpp", "-o", library)
    return execute(library, ["k"], name="the host")["k"]


def main():
    work, headers, agree, failed = Path(sys.argv[1]), host_headers(), 0, 0
    work.mkdir(parents=True, exist_ok=True)
    for program in sys.argv[2:] or PROGRAMS:
        wanted = on_host(program, work)
        for level in range(4):
            try:
                module = Route(level, level % 2 == 1, []).translate(build(program, level, headers, work))
                got = execute(module, ["k"], name="the device")["k"]
                if got != wanted:
                    raise Failed(f"byte {next(at for at in range(len(got)) if got[at] != wanted[at])} differs")
                print(f"{program} at -O{level} agrees with the host", flush=True)
                agree += 1
            except Failed as failure:
                print(f"fail: {program} at -O{level}: {failure}", flush=True)
                failed += 1
    print(f"libraries: {agree} builds agree with the host, {failed} fail")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())

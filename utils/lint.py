"""Runs clang-format and clang-tidy over the C++ of the project and its tests.

usage: lint.py BUILD_FOLDER DPCPP_PREFIX [FILE...]
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def output(*command):
    return subprocess.check_output(command, cwd=ROOT, text=True)


def flags_outside_build(source, build, dpcpp):
    """For what the tests and the examples compile themselves."""
    text = source.read_text()
    folders = [ROOT / "include", ROOT / "include/LLVMSPIRVLib", ROOT / "lib/SPIRV",
               ROOT / "lib/Runtime", build / "lib/SPIRV", build / "include",
               build / "include/LLVMSPIRVLib"]
    flags = ["-std=c++20", "-w", *(f"-I{folder}" for folder in folders),
             "-isystem", output("llvm-config-22", "--includedir").strip(),
             "-idirafter", dpcpp / "include"]
    if "sycl_kernel_entry_point" in text or "sycl_external" in text:
        flags += ["-fsycl", "-fsycl-device-only"]
    return flags


def main():
    build, dpcpp, *chosen = (Path(argument).resolve() for argument in sys.argv[1:])
    files = chosen or [ROOT / name for name in output(
        "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard",
        "*.cpp", "*.h", "*.hpp").split("\0") if (ROOT / name).is_file()]
    built = {Path(entry["file"]).resolve()
             for entry in json.loads((build / "compile_commands.json").read_text())}

    def tidy(source):
        how = ["-p", build] if source in built else ["--", *flags_outside_build(source, build, dpcpp)]
        done = subprocess.run(["clang-tidy-22", "--quiet", source, *how], text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if done.returncode:
            print(done.stdout, flush=True)
        return done.returncode != 0

    unformatted = subprocess.run(["clang-format-22", "--dry-run", "--Werror", *files]).returncode
    print(f"clang-format: {len(files)} files, {'not all' if unformatted else 'all'} formatted",
          flush=True)
    sources = [file for file in files if file.suffix == ".cpp"]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        untidy = sum(pool.map(tidy, sources))
    print(f"clang-tidy: {len(sources)} sources, {untidy} with findings")
    return 1 if unformatted or untidy else 0


if __name__ == "__main__":
    sys.exit(main())

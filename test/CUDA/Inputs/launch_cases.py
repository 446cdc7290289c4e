"""Translates the cases of the folder `launches`, for run_on_gpu.py. The tools are taken from PATH.

A case is OpenCL C, LLVM IR or SPIR-V assembly, with comments that say how to run it:

    FLAGS: ...     options for llvm-spirv
    LEVELS: ...    the optimisation levels for OpenCL C; O0 and O2 by default
    LAUNCH: ...    the arguments of `spirv-device run`; may repeat
    PRINTS: ...    a regular expression for whole lines of that launch's output; may repeat
    FAILS: ...     the launch must fail, with a message that holds this regular expression
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import argparse
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

CASES = Path(__file__).resolve().with_name("launches")


def read_comments(source):
    """The options for llvm-spirv, the optimisation levels, and the launches."""
    flags, levels, launches = [], ["O0", "O2"], []
    for key, text in re.findall(r"^(?://|;) (FLAGS|LEVELS|LAUNCH|PRINTS|FAILS):(.*)", source.read_text(), re.M):
        if key == "FLAGS":
            flags += text.split()
        elif key == "LEVELS":
            levels = text.split()
        elif key == "LAUNCH":
            launches.append({"arguments": shlex.split(text), "PRINTS": [], "FAILS": []})
        elif launches:
            launches[-1][key].append(text.strip())
        else:
            sys.exit(f"{source}: {key} comes before any LAUNCH")
    if not launches or not all(launch["PRINTS"] or launch["FAILS"] for launch in launches):
        sys.exit(f"{source}: a case needs a LAUNCH, and each LAUNCH a PRINTS or a FAILS")
    return flags, levels, launches


def translate(source, folder):
    """Writes NAME.spv and NAME.json for each level, and yields the modules."""
    flags, levels, launches = read_comments(source)
    for level in levels if source.suffix == ".cl" else [None]:
        module, given = folder / (f"{source.stem}-{level}.spv" if level else f"{source.stem}.spv"), source.read_bytes()
        module.with_suffix(".json").write_text(json.dumps(launches))
        if level:
            given = subprocess.check_output(["clang", "-x", "cl", "-cl-std=CL3.0", "--target=spir64", f"-{level}", "-w",
                                             "-c", "-emit-llvm", source, "-o", "-"])
        action = ["--to-binary"] if source.suffix == ".spvasm" else []
        subprocess.run(["llvm-spirv", *action, *flags, "-", "-o", module], input=given, check=True)
        yield module


def assemble(module):
    ptx = module.with_suffix(".ptx")
    subprocess.run(["spirv-to-ptx", module, "--arch", "sm_90", "-o", ptx], check=True)
    subprocess.run(["ptxas", "-O0", "-arch", "sm_90", ptx, "-o", module.with_suffix(".cubin")], check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="for the modules")
    parser.add_argument("files", type=Path, nargs="*", help="only these cases")
    parser.add_argument("--assemble", action="store_true", help="also put each module through spirv-to-ptx and ptxas")
    args = parser.parse_intermixed_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for source in args.files or sorted(CASES.iterdir()):
        for module in translate(source, args.folder):
            if args.assemble:
                assemble(module)


if __name__ == "__main__":
    main()

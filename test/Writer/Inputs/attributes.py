"""Translates a function with each attribute that LLVM has, and prints those that fail.

usage: attributes.py ATTRIBUTES_INC
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import re
import subprocess
import sys
from pathlib import Path

# What has to follow an attribute's name for the verifier to take it.
OPERANDS = {
    "align": " 4", "alignstack": "(8)", "allockind": '("free")', "allocsize": "(0)",
    "byref": "(i32)", "byval": "(i32)", "captures": "(none)", "dereferenceable": "(4)",
    "dereferenceable_or_null": "(4)", "inalloca": "(i32)", "initializes": "((0, 4))",
    "memory": "(none)", "nofpclass": "(nan)", "optnone": " noinline", "preallocated": "(i32)",
    "range": "(i32 0, 4)", "sret": "(i32)", "vscale_range": "(1)",
}
PARAMETER_TYPES = dict.fromkeys(["allocalign", "noext", "range", "signext", "zeroext"], "i32")
PARAMETER_TYPES["nofpclass"] = "float"
# These stand only on a call, or on an intrinsic.
ELSEWHERE = {"builtin", "elementtype", "immarg"}


def function(name, is_for_functions):
    attribute = name + OPERANDS.get(name, "")
    if is_for_functions:
        return f"define void @f(i32 %n) unnamed_addr {attribute} {{ unreachable }}"
    result = "ptr" if name == "returned" else "void"
    parameter = PARAMETER_TYPES.get(name, "ptr")
    return f"define {result} @f({parameter} {attribute} %p) {{ unreachable }}"


def main():
    tables = Path(sys.argv[1]).read_text()
    names = re.findall(r"^ATTRIBUTE_ENUM\(\w+,\s*(\w+)\)", tables, re.MULTILINE)
    places = re.findall(r"^0 .*,$", tables, re.MULTILINE)
    assert len(names) == len(places) > 80
    for name, place in sorted(zip(names, places)):
        if name not in ELSEWHERE:
            run = subprocess.run(["llvm-spirv", "-spirv-text", "-", "-o", "-"], text=True,
                                 input=function(name, "FnAttr" in place), capture_output=True)
            if run.returncode:
                print(name, run.stderr.splitlines()[0])


main()

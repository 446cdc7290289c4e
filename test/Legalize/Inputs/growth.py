"""Prints each of the benchmark's shapes whose module grows faster than its size.

usage: growth.py BENCH_FOLDER
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import subprocess
import sys

sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
import shapes  # noqa: E402

LOWERED = [shapes.irreducible_loops, shapes.automaton, shapes.nested_loops, shapes.linked_list,
           shapes.self_pointers, shapes.aliases, shapes.indirect_calls]


def size(shape, count):
    text = "\n".join(['target triple = "spir64"', *shape(count)])
    return len(subprocess.check_output(["llvm-spirv", "--spirv-validate", "-", "-o", "-"], input=text.encode()))


for shape in LOWERED:
    small, large = size(shape, 50), size(shape, 200)
    if large > 4.5 * small:
        print(f"{shape.__name__} grows faster: {small} bytes, then {large}")
print(f"{len(LOWERED)} shapes were measured")

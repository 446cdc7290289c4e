"""Prints `kernel: aspect...` for each kernel of the LLVM IR on standard input."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import re
import sys

text = sys.stdin.read()
nodes = dict(re.findall(r"^(!\d+) = !\{(.*)\}$", text, re.M))
for name, rest in re.findall(r"^define .*spir_kernel .*?@(\w+)(.*)", text, re.M):
    used = re.search(r"!sycl_used_aspects (!\d+)", rest)
    pairs = nodes[used[1]].split(", ") if used else []
    print(name + ":", *(nodes[pair].split('"')[1] for pair in pairs))

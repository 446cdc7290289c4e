"""Prints one closing line for the results that runs of `lit -o FILE` wrote.

A run that left no file, because its build failed, counts as one failure.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import json
import sys
from collections import Counter
from pathlib import Path

codes = Counter()
for path in map(Path, sys.argv[1:]):
    if path.exists():
        codes.update(test["code"] for test in json.loads(path.read_text())["tests"])
    else:
        print(f"no results in {path}")
        codes["MISSING"] += 1
del codes["EXCLUDED"]
passed = codes.pop("PASS", 0)
skipped = sum(codes.pop(code, 0) for code in ["UNSUPPORTED", "SKIPPED", "XFAIL"])
print(f"{passed} passed, {sum(codes.values())} failed, {skipped} skipped")

"""Prints one closing line for the results that `lit -o FILE` wrote."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import json
import sys
from collections import Counter
from pathlib import Path

codes = Counter(test["code"] for test in json.loads(Path(sys.argv[1]).read_text())["tests"])
del codes["EXCLUDED"]
passed = codes.pop("PASS", 0)
skipped = sum(codes.pop(code, 0) for code in ["UNSUPPORTED", "SKIPPED", "XFAIL"])
print(f"{passed} passed, {sum(codes.values())} failed, {skipped} skipped")

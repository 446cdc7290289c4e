"""Compares the aspects in `spirv-device list --json` with those in `sycl-ls --verbose`.

Usage: compare-aspects.py OURS THEIRS MANUAL. Prints the differences, and fails on one that the manual's section
"Differences from DPC++" does not name.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import json
import re
import sys
from pathlib import Path

ours_text, theirs_text, manual = (Path(name).read_text() for name in sys.argv[1:])
[device] = json.loads(ours_text)
[listed] = re.findall(r"Aspects +: (.*)", theirs_text)
ours, theirs = set(device["aspects"]), set(listed.split())
documented = set(re.findall(r"`(\w+)`", manual.split("### Differences from DPC++")[1].split("\n#")[0]))

print("only ours:", *sorted(ours - theirs))
print("only theirs:", *sorted(theirs - ours))
if undocumented := (ours ^ theirs) - documented:
    sys.exit(f"not documented: {sorted(undocumented)}")

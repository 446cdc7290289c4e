"""Changes operands within functions; whatever -r still takes must be valid IR.

usage: corrupt.py MODULE SCRATCH COUNT
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import array
import random
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

HEADER_WORDS, FUNCTION = 5, 54

module, scratch, count = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
original = array.array("I", module.read_bytes())
# An operand is most often still well typed if it is taken from a like instruction.
alike, offset = defaultdict(list), HEADER_WORDS
while offset < len(original):
    size = original[offset] >> 16
    if alike or original[offset] & 0xFFFF == FUNCTION:
        for index in range(1, size):
            alike[original[offset], index].append(offset + index)
    offset += size
groups = [places for places in alike.values() if len(places) > 1]

accepted = 0
for seed in range(count):
    rng, words = random.Random(seed), original[:]
    places = rng.choice(groups)
    first = rng.randrange(len(places) - 1)
    to, source = rng.sample(places[first:first + 4], 2)
    words[to] = words[source]
    scratch.write_bytes(words.tobytes())
    done = subprocess.run(["llvm-spirv", "-r", scratch, "-o", "-"], timeout=60, capture_output=True)
    if done.returncode == 0:
        accepted += 1
        done = subprocess.run(["opt", "-passes=verify", "-disable-output"], input=done.stdout, capture_output=True)
    elif done.returncode == 1 and b"error" in done.stderr:
        continue
    if done.returncode:
        sys.exit(f"seed {seed}: status {done.returncode}: {done.stderr}")
if not 0 < accepted < count:
    sys.exit(f"{accepted} of {count} damaged modules were taken")
print(accepted, "of", count, "taken, all valid")

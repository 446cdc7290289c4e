"""Points operands of debug instructions at other ids and reads the result.

usage: corrupt.py MODULE SCRATCH COUNT
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import array
import random
import subprocess
import sys
from pathlib import Path

HEADER_WORDS, EXT_INST, OPCODE_WORD = 5, 12, 4

module, scratch, count = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
original = array.array("I", module.read_bytes())
operands, results, offset = [], [], HEADER_WORDS
while offset < len(original):
    size = original[offset] >> 16
    if original[offset] & 0xFFFF == EXT_INST:
        results.append(original[offset + 2])
        operands += range(offset + OPCODE_WORD, offset + size)
    offset += size

accepted = 0
for seed in range(count):
    rng, words = random.Random(seed), original[:]
    for index in rng.sample(operands, rng.randint(1, 12)):
        # Another debug instruction often closes a cycle.
        words[index] = rng.choice([rng.choice(results), rng.choice(results),
                                   rng.randrange(original[3]), 0xFFFFFFFF])
    scratch.write_bytes(words.tobytes())
    done = subprocess.run(["llvm-spirv", "-r", "-S", scratch, "-o", "-"], timeout=60,
                          capture_output=True, errors="replace")
    if done.returncode not in (0, 1) or (done.returncode and not done.stderr):
        sys.exit(f"seed {seed}: status {done.returncode}: {done.stderr}")
    accepted += done.returncode == 0
if not accepted:
    sys.exit("no damaged module got past the first checks")

"""Damages the functions of a module; whatever -r still takes must be valid IR.

usage: corrupt.py LIBRARY COUNT MODULE...

The judge is LLVM's verifier, which -s always runs on its input.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import array
import random
import sys
import warnings
from collections import defaultdict
from pathlib import Path

from spirv_bridge import Error, Library

HEADER_WORDS, FUNCTION = 5, 54


def damage(original, starts, groups, rng):
    words = original[:]
    kind = rng.randrange(4)
    if kind == 0:
        # An operand is most often still well typed if it is taken from a like instruction.
        places = rng.choice(groups)
        first = rng.randrange(len(places) - 1)
        to, source = rng.sample(places[first:first + 4], 2)
        words[to] = words[source]
        return words
    index = rng.randrange(len(starts) - 1)
    start, end = starts[index:index + 2]
    if kind == 1 and end - start > 1:
        words[rng.randrange(start + 1, end)] = rng.randrange(original[3])
        return words
    moved = words[start:end]
    del words[start:end]
    if kind == 2:
        place = starts[max(index - rng.randint(1, 12), 0)]
        words[place:place] = moved
    return words


def check(library, module, count):
    original = array.array("I", module.read_bytes())
    alike, starts, offset = defaultdict(list), [], HEADER_WORDS
    while offset < len(original):
        size = original[offset] >> 16
        if starts or original[offset] & 0xFFFF == FUNCTION:
            starts.append(offset)
            for index in range(1, size):
                alike[original[offset], index].append(offset + index)
        offset += size
    groups = [places for places in alike.values() if len(places) > 1]

    accepted = 0
    for seed in range(count):
        words = damage(original, starts, groups, random.Random(seed))
        try:
            ir = library.translate(words.tobytes(), "-r", "-S")
        except Error:
            continue
        accepted += 1
        try:
            library.translate(ir, "-s", "--spirv-ext=+all")
        except Error as error:
            if "invalid LLVM IR" in str(error):
                sys.exit(f"{module}, seed {seed}: {error}")
    if not 0 < accepted < count:
        sys.exit(f"{module}: {accepted} of {count} damaged modules were taken")
    print(f"{module}: {accepted} of {count} taken, all valid")


warnings.simplefilter("ignore")
for name in sys.argv[3:]:
    check(Library(sys.argv[1]), Path(name), int(sys.argv[2]))

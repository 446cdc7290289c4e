"""Prints kernels of random gotos that check themselves, as those of sizes.clh do.

usage: gotos.py SEED COUNT

Each walks one graph twice, the second time with sub-group operations. Whatever the compiler makes of its loops, a
work-item's path must stay the same, those that meet must be at one place, and all must meet at the end.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import random
import sys


def walk(draw):
    """The body of a function, with MEETING(n) at some of its labels."""
    count = draw.randint(3, 12)
    lines = []
    for label in range(count):
        def jump(label=label):
            target = draw.randint(0, count)
            return f"goto L{target};" if target > label else f"if (Fuel && Fuel--) goto L{target};"

        condition = draw.choice(["hash(Path + Lane)", "hash(Path + Lane)", "hash(Max + Fuel)"])
        lines.append(f"L{label}: Path = Path * 31 + {label};")
        if draw.random() < 0.2:
            lines.append("Path += HIDDEN_ZERO;")
        if draw.random() < 0.4:
            lines.append(f"MEETING({label});")
        if draw.random() < 0.25:
            lines.append(f"switch ({condition} % 4) {{ case 0: {jump()} case 1: case 2: {jump()} }}")
        else:
            lines.append(f"if ({condition} % 2) {{ {jump()} }}")
    return "\n  ".join(["uint Path = First, Fuel = 12;", *lines, f"L{count}: return Path;"])


def main():
    seed, count = map(int, sys.argv[1:])
    draw = random.Random(seed)
    print('#include "sizes.clh"')
    for index in range(count):
        body = walk(draw)
        for name, meeting in [("alone", ""), ("together", "EXPECT(sub_group_non_uniform_all_equal(N))")]:
            print(f"#undef MEETING\n#define MEETING(N) {meeting}\nstatic uint {name}{index}(PLACE) {{\n  {body}\n}}")
        print(f"static void walk{index}(PLACE) {{\n  EXPECT(alone{index}(HERE) == together{index}(HERE));\n  MEET(1);\n}}")
        print(f"AT_SIZE(walk{index}, {draw.choice([8, 16, 32])})")


if __name__ == "__main__":
    main()

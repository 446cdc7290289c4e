"""usage: deep.py SHAPE COUNT. Prints IR that is deep, or only looks so."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import sys

shape, n = sys.argv[1], int(sys.argv[2])
SHAPES = {
    "flat": lambda: ["!all = !{" + ",".join(f"!{i}" for i in range(n)) + "}",
                     *(f"!{i} = distinct !{{}}" for i in range(n))],
    "chain": lambda: ["!all = !{!0}", *(f"!{i} = !{{!{i + 1}}}" for i in range(n)), f"!{n} = !{{}}"],
    "arrays": lambda: [f"@g = addrspace(1) global {'[1 x ' * n}i8{']' * n} zeroinitializer"],
    "structures": lambda: [*(f"%s{i} = type {{%s{i + 1}}}" for i in range(n)), f"%s{n} = type {{i8}}",
                           "@g = addrspace(1) global %s0 zeroinitializer"],
    "sums": lambda: ["@g = addrspace(1) global i8 0", "@sum = addrspace(1) global i64",
                     f"{'sub (i64 1, i64 ' * n}ptrtoint (ptr addrspace(1) @g to i64){')' * n}"],
    "quoted": lambda: ["; " + "(" * n, f'@g = addrspace(1) constant [{n} x i8] c"{"[" * n}"'],
}
print(*SHAPES[shape](), sep="\n")

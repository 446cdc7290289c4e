"""Succeeds if NVIDIA's assembler makes the same machine code of two pieces of PTX. With one that means what it says
and one that spells out a wrong result, this shows a fault of the assembler without a GPU.

usage: same_code.py PTX [PTX]     Of a single piece it prints the code.

The pieces read x and y (32 bits) or h (16), write z, and may store at p.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import subprocess
import sys
import tempfile
from pathlib import Path

KERNEL = """.version 8.1
.target sm_90
.address_size 64
.visible .entry k(.param .u64 memory) {
  .reg .b64 p; .reg .b32 x, y, z, t; .reg .b16 h, g; .reg .pred c;
  ld.param.u64 p, [memory];
  ld.global.b32 x, [p + 16]; ld.global.b32 y, [p + 32]; ld.global.b16 h, [p + 48];
  %s
  st.global.b32 [p + 64], z;
  ret;
}"""


def machine_code(piece: str) -> bytes:
    with tempfile.TemporaryDirectory() as work:
        Path(work, "k.ptx").write_text(KERNEL % piece)
        subprocess.run(["ptxas", "-arch", "sm_90", "k.ptx", "-o", "k.cubin"], cwd=work, check=True)
        return subprocess.check_output(["llvm-readelf", "-x", ".text.k", "k.cubin"], cwd=work)


if __name__ == "__main__":
    codes = [machine_code(piece) for piece in sys.argv[1:]]
    if len(codes) == 1:
        print(codes[0].decode())
    elif codes[0] != codes[1]:
        sys.exit("the assembler tells them apart")

"""Usage: compare-properties.py POST_LINK_TABLE MODULE.spv

Prints, for each kernel, whether the module's record equals DPC++'s properties.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import re
import string
import struct
import sys
from pathlib import Path

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
FIELDS = {"aspects": ("aspects", "<I"), "reqd_work_group_size_uint64_t": ("work-group", "<Q"),
          "reqd_sub_group_size": ("sub-group", None)}


def decode(text: str, element: str) -> list[int]:
    """The digits are base64's but low bits come first; a 64-bit length in bits leads."""
    bits = sum(DIGITS.index(digit) << 6 * place for place, digit in enumerate(text))
    data = (bits >> 64).to_bytes(bits % 2**64 // 8, "little")
    return [value for (value,) in struct.iter_unpack(element, data)]


def theirs(properties: str) -> str:
    found = []
    for key, (field, element) in FIELDS.items():
        if match := re.search(rf"^{key}=\d\|(\S+)", properties, re.M):
            numbers = decode(match[1], element) if element else [int(match[1])]
            if numbers:
                ordered = sorted(numbers) if field == "aspects" else numbers
                found.append(field + "=" + ",".join(map(str, ordered)))
    return " ".join(sorted(found))


def ours(module: str, kernel: str) -> str:
    entry = re.search(rf"spirv-bridge\.requirements/1([^\0]*) kernel={kernel}\0", module)
    return " ".join(sorted(re.findall(r"(?:aspects|work-group|sub-group)=\S+", entry[1] if entry else "")))


module = Path(sys.argv[2]).read_bytes().decode("latin-1")
images = [row.split("|") for row in Path(sys.argv[1]).read_text().splitlines()[1:]]
for kernel, properties in sorted((Path(symbols).read_text().strip(), Path(properties).read_text())
                                 for _, properties, symbols in images):
    expected, got = theirs(properties), ours(module, kernel)
    print(kernel, f"same {got}" if got == expected else f"DPC++ has {expected}\n  we have {got}")

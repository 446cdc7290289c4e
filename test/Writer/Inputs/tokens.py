"""Reads a module with each token that a kernel can have, and prints those that are refused.

usage: tokens.py BINARY_SOURCE_FOLDER GRAMMAR_FOLDER
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import json
import re
import struct
import subprocess
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
import generate  # noqa: E402

OVERLAY = json.loads((Path(sys.argv[1]) / "overlay.json").read_text())
KINDS, CATEGORIES = generate.load(Path(sys.argv[2]), OVERLAY)
NAMED = {(kind, name): token for kind, tokens in KINDS.items()
         for token in tokens for name in [token.name, *token.aliases]}


def value(kind, name):
    return NAMED[kind, name].value


# For each kind, an instruction up to the token.
CARRIERS = {
    "Decoration": ("Decorate", 1),
    "ExecutionMode": ("ExecutionMode", 1),
    "FPFastMathMode": ("Decorate", 1, value("Decoration", "FPFastMathMode")),
    "FunctionControl": ("Function", 1, 2),
    "FunctionParameterAttribute": ("Decorate", 1, value("Decoration", "FuncParamAttr")),
    "LoopControl": ("LoopMerge", 1, 2),
    "MemoryAccess": ("Store", 1, 2),
    "SelectionControl": ("SelectionMerge", 1),
}
# These masks are arguments of __spirv_ calls, and so stay whole.
PASSED_ON = {"CooperativeMatrixOperands", "CooperativeMatrixReduce", "ImageOperands",
             "KernelProfilingInfo", "MatrixMultiplyAccumulateOperands", "MemorySemantics"}


def is_supported(token):
    return token.version != "None" or not token.extensions or any(
        name.replace("_ALTERA_", "_INTEL_") in OVERLAY["extensions"] for name in token.extensions)


def serves_kernels(name):
    capability = NAMED["Capability", name]
    return (name != "Shader" and is_supported(capability)
            and all(map(serves_kernels, capability.capabilities)))


def refusal(opcode, *operands):
    """Tokens are checked before ids, so the module need not make sense."""
    words = [0x07230203, 0x10600, 0, 8, 0, 3 << 16 | value("Op", "MemoryModel"), 2, 2,
             len(operands) + 1 << 16 | value("Op", opcode), *operands]
    if opcode == "Function":
        words.append(1 << 16 | value("Op", "FunctionEnd"))
    run = subprocess.run(["llvm-spirv", "-r", "-S", "-", "-o", "-"], capture_output=True,
                         input=struct.pack(f"<{len(words)}I", *words))
    return re.search(r"\w+ \w+ (is not known for kernels|has no meaning that IR can keep)",
                     run.stderr.decode())


def main():
    for kind, tokens in sorted(KINDS.items()):
        usable = [token.value for token in tokens if is_supported(token) and (
            not token.capabilities or any(map(serves_kernels, token.capabilities)))]
        if kind in CARRIERS:
            # The last is no token, and shows that a refusal would be seen.
            for number in [*usable, 1 << 30]:
                if found := refusal(*CARRIERS[kind], number, 0):
                    print(found[0])
        elif CATEGORIES[kind] == "BitEnum" and any(usable) and kind not in PASSED_ON:
            print(kind, "is a mask that no list names")


main()

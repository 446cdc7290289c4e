"""What a SPIR-V module asks a reader to know: its version and its tokens."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import array
import json
import runpy
from pathlib import Path

BINARY = Path(__file__).resolve().parents[2] / "lib/SPIRV/Binary"
INSTRUCTION_SETS = {"OpenCL.std": "OpenCLStd", "OpenCL.DebugInfo.100": "OpenCLDebug",
                    "NonSemantic.Shader.DebugInfo.100": "ShaderDebug",
                    "NonSemantic.Shader.DebugInfo.200": "ShaderDebug"}


def take_string(words):
    """Removes a string from the start of words."""
    text = array.array("I", words).tobytes().split(b"\0")[0]
    del words[:len(text) // 4 + 1]
    return text.decode(errors="replace")


class Grammar:
    def __init__(self, folder):
        load = runpy.run_path(str(BINARY / "generate.py"))["load"]
        kinds, self.categories = load(folder, json.loads((BINARY / "overlay.json").read_text()))
        self.tokens = {(kind, token.value): token for kind in kinds for token in kinds[kind]}
        self.with_tokens = {op.value for op in kinds["Op"] if op.name == "SpecConstantOp" or any(
            self.categories[kind.rstrip("?*")].endswith("Enum") for kind in op.operands)}

    def read_token(self, kind, value, words, found):
        """Notes one token, and those among its operands, which it takes from words."""
        token = self.tokens.get((kind, value))
        found.add(f"{kind}.{token.name if token else value}")
        for operand in token.operands if token and words else []:
            operand = operand.rstrip("?*")
            if not words:
                return
            if operand == "LiteralString":
                take_string(words)
                continue
            word = words.pop(0)
            if operand == "LiteralSpecConstantOpInteger":
                found.add(f"SpecConstantOp.{self.tokens['Op', word].name}")
            elif self.categories[operand] == "ValueEnum":
                self.read_token(operand, word, words, found)
            elif self.categories[operand] == "BitEnum":
                for bit in range(word.bit_length()):
                    if word >> bit & 1:
                        self.read_token(operand, 1 << bit, words, found)

    def tokens_of(self, module):
        """Such as Version.1.4, Op.Load, Capability.Int8 and OpenCLStd.sqrt."""
        words = array.array("I", module)
        found, sets, start = {f"Version.1.{words[1] >> 8 & 0xFF}"}, {}, 5
        while start < len(words):
            size, opcode = divmod(words[start], 1 << 16)
            operands = words[start + 1:start + size].tolist()
            name = self.tokens["Op", opcode].name
            self.read_token("Op", opcode, operands.copy() if opcode in self.with_tokens else [], found)
            if name == "Extension":
                found.add("Extension." + take_string(operands))
            elif name == "ExtInstImport":
                sets[operands[0]] = take_string(operands[1:])
                found.add("InstructionSet." + sets[operands[0]])
            elif name.startswith("ExtInst"):
                imported = sets[operands[2]]
                self.read_token(INSTRUCTION_SETS.get(imported, imported), operands[3], [], found)
            start += size
        return found

"""Copies bitcode from standard input, changing its producer from LLVM22 to LLVM99."""
import string
import sys

CHAR6 = string.ascii_lowercase + string.ascii_uppercase + string.digits + "._"


def packed(text):
    return sum(CHAR6.index(char) << 6 * index for index, char in enumerate(text))


data = sys.stdin.buffer.read()
bits = int.from_bytes(data, "little")
shift = next(at for at in range(512) if bits >> at & (1 << 36) - 1 == packed("LLVM22"))
bits ^= (packed("LLVM22") ^ packed("LLVM99")) << shift
sys.stdout.buffer.write(bits.to_bytes(len(data), "little"))

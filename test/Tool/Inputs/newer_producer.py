"""Copies bitcode from standard input, changing its producer to LLVM99 from the version given."""
import string
import sys

CHAR6 = string.ascii_lowercase + string.ascii_uppercase + string.digits + "._"


def packed(text):
    return sum(CHAR6.index(char) << 6 * index for index, char in enumerate(text))


data = sys.stdin.buffer.read()
ours = packed("LLVM" + sys.argv[1])
bits = int.from_bytes(data, "little")
shift = next(at for at in range(512) if bits >> at & (1 << 36) - 1 == ours)
bits ^= (ours ^ packed("LLVM99")) << shift
sys.stdout.buffer.write(bits.to_bytes(len(data), "little"))

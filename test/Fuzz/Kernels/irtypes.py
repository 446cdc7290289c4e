"""The types of generated kernels, and random constants of them."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import struct
from dataclasses import dataclass, replace

FLOATS = {16: "half", 32: "float", 64: "double"}
WIDTHS = [1, 1, 2, 4, 7, 8, 8, 13, 16, 24, 31, 32, 32, 33, 48, 56, 64, 64, 65, 72, 96, 128, 128, 129, 192, 256]
LENGTHS = [1, 2, 3, 4, 4, 5, 6, 7, 8, 9, 12, 16, 17, 32]
MAX_BITS = 640
SPECIALS = [0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 3.0, 127.5, 255.0, -32768.0, 2.0 ** -14, float("inf"), -float("inf"),
            float("nan")]


@dataclass(frozen=True)
class Number:
    """An integer or floating-point scalar, or with `length` a vector of them."""
    bits: int
    length: int = 0
    floating: bool = False

    def __str__(self):
        scalar = FLOATS[self.bits] if self.floating else f"i{self.bits}"
        return f"<{self.length} x {scalar}>" if self.length else scalar

    @property
    def total(self):
        return self.bits * (self.length or 1)

    @property
    def scalar(self):
        return replace(self, length=0)

    def integer(self, bits=0):
        return Number(bits or self.bits, self.length)

    def vector(self, length):
        return replace(self, length=length)

    @property
    def size_bound(self):
        """No less than the bytes that it takes in memory, with the padding before it."""
        return 2 << (max(self.total, 8) // 8).bit_length()

    def splat(self, value):
        if not self.floating:
            value %= 1 << self.bits
        elif self.bits == 16:
            value = "0xH" + struct.pack(">e", value).hex()
        else:
            value = "0x" + struct.pack(">d", value).hex()
        return f"splat ({self.scalar} {value})" if self.length else str(value)

    def constant(self, rng):
        if self.length:
            return "<" + ", ".join(f"{self.scalar} {self.scalar.constant(rng)}" for _ in range(self.length)) + ">"
        if self.floating:
            return self.splat(rng.choice(SPECIALS))
        power = 1 << rng.randrange(self.bits)
        return self.splat(rng.choice([0, 1, -1, 1 << self.bits - 1, (1 << self.bits - 1) - 1, power, power - 1,
                                      rng.getrandbits(self.bits), rng.getrandbits(self.bits)]))

    def leaves(self):
        return [((), self)]


@dataclass(frozen=True)
class Aggregate:
    members: tuple
    brackets: tuple
    #: Of an array, whose `members` may be none.
    element: object = None

    def __str__(self):
        if self.element:
            return f"[{len(self.members)} x {self.element}]"
        return ", ".join(map(str, self.members)).join(self.brackets)

    @property
    def size_bound(self):
        inner = [member.size_bound for member in self.members or filter(None, [self.element])]
        return sum(inner) + max(inner, default=0)

    def constant(self, rng):
        if not self.members or rng.random() < 0.1:
            return "zeroinitializer"
        return ", ".join(f"{member} {member.constant(rng)}" for member in self.members).join(self.brackets)

    def leaves(self):
        """Each number in it, with the indices that lead there."""
        return [((index, *path), leaf) for index, member in enumerate(self.members) for path, leaf in member.leaves()]


BOOL, BYTE, INT, LONG = Number(1), Number(8), Number(32), Number(64)


def pair(first, second):
    return Aggregate((first, second), ("{", "}"))


def with_random_length(rng, scalar, share):
    lengths = [length for length in LENGTHS if length * scalar.bits <= MAX_BITS]
    return scalar.vector(rng.choice(lengths)) if rng.random() < share else scalar


def random_integer(rng, vectors=0.4):
    return with_random_length(rng, Number(rng.choice(WIDTHS)), vectors)


def random_float(rng, vectors=0.4):
    return with_random_length(rng, Number(rng.choice([32, 32, 64]), floating=True), vectors)


def random_number(rng, vectors=0.4):
    return (random_float if rng.random() < 0.2 else random_integer)(rng, vectors)


def random_aggregate(rng, depth=2, packed=False):
    kind = rng.choice(["array", "struct", "struct", "packed"])
    packed = kind == "packed" or (packed and kind == "array")

    def member():
        if depth > 1 and rng.random() < 0.35:
            return random_aggregate(rng, depth - 1, packed)
        while True:
            number = random_number(rng, 0.3)
            # The host aligns integers of more than 64 bits differently, and so it must not show.
            if number.total <= 256 and (number.bits <= 64 or (packed and number.bits in (65, 96, 128, 256))):
                return number

    if kind == "array":
        element = member()
        return Aggregate((element,) * rng.choice([0, 1, 2, 3]), ("[", "]"), element)
    return Aggregate(tuple(member() for _ in range(rng.randint(1, 4))), ("<{", "}>") if packed else ("{", "}"))

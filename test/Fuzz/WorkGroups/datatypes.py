"""The types of generated kernels: their spelling in IR, and their layout in memory.

A value is the flat sequence of its scalars, each as an unsigned bit pattern.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import random
import struct
from dataclasses import dataclass
from functools import cache, cached_property

PRIVATE, GLOBAL, CONSTANT, LOCAL, GENERIC = range(5)
INTEGER_CODES = {8: "B", 16: "H", 32: "I", 64: "Q"}
FLOAT_CODES = {16: "e", 32: "f", 64: "d"}
#: The least magnitude that rounds to infinity.
OVERFLOW = {16: 65520.0, 32: 2.0 ** 128 - 2.0 ** 103, 64: float("inf")}


def align_up(offset, alignment):
    return -(-offset // alignment) * alignment


class Type:
    """Each has a `size`, an `alignment`, a `count` of scalars, and their `format` for the module `struct`."""

    @cached_property
    def packing(self):
        return struct.Struct("<" + self.format)

    @cached_property
    def mask(self):
        """Its bytes, with 0 for padding and 255 for the rest."""
        return self.packing.pack(*self.packing.unpack(b"\xff" * self.size))


@dataclass(frozen=True)
class Number(Type):
    """An integer or floating-point scalar, or with `length` a vector of them."""
    bits: int
    length: int = 0
    floating: bool = False

    def __str__(self):
        scalar = {16: "half", 32: "float", 64: "double"}[self.bits] if self.floating else f"i{self.bits}"
        return f"<{self.length} x {scalar}>" if self.length else scalar

    @property
    def count(self):
        return self.length or 1

    @property
    def size(self):
        return self.bits // 8 * (4 if self.length == 3 else self.count)

    alignment = size

    @property
    def format(self):
        return INTEGER_CODES[self.bits] * self.count + "x" * (self.bits // 8 * (self.length == 3))

    @property
    def scalar(self):
        return self.vector(0)

    def vector(self, length):
        return Number(self.bits, length, self.floating)

    def integer(self, bits=0):
        return Number(bits or self.bits, self.length)

    @property
    def suffix(self):
        """In the name of an intrinsic."""
        return (f"v{self.length}" if self.length else "") + ("f" if self.floating else "i") + str(self.bits)

    @property
    def mangled(self):
        names = {16: "Dh", 32: "f", 64: "d"} if self.floating else {1: "b", 8: "c", 16: "s", 32: "i", 64: "l"}
        return (f"Dv{self.length}_" if self.length else "") + names[self.bits]

    def spell(self, scalars):
        """A constant, from an iterator."""
        if self.length:
            return "<" + ", ".join(f"{self.scalar} {self.scalar.spell(scalars)}" for _ in range(self.length)) + ">"
        bits = next(scalars)
        return f"bitcast (i{self.bits} {bits} to {self})" if self.floating else str(bits)

    def signed(self, column):
        sign = 1 << self.bits - 1
        return [(bits ^ sign) - sign for bits in column]

    def wrap(self, column):
        ones = (1 << self.bits) - 1
        return [value & ones for value in column]

    def floats(self, column):
        count = len(column)
        return struct.unpack(f"{count}{FLOAT_CODES[self.bits]}", struct.pack(f"{count}{INTEGER_CODES[self.bits]}", *column))

    def round(self, floats):
        """The bits of the nearest numbers."""
        limit = OVERFLOW[self.bits]
        floats = [value if -limit < value < limit else value * float("inf") for value in floats]
        count = len(floats)
        return struct.unpack(f"{count}{INTEGER_CODES[self.bits]}", struct.pack(f"{count}{FLOAT_CODES[self.bits]}", *floats))


@dataclass(frozen=True)
class Pointer(Type):
    space: int
    size = alignment = 8
    count, format, length, floating = 1, "Q", 0, False

    def __str__(self):
        return f"ptr addrspace({self.space})" if self.space else "ptr"

    def mangled_to(self, pointee):
        return "P" + (f"U3AS{self.space}" if self.space else "") + pointee.mangled

    def spell(self, scalars):
        assert next(scalars) == 0
        return "null"


@dataclass(frozen=True)
class Aggregate(Type):
    members: tuple
    is_array: bool = False

    def __str__(self):
        return f"[{len(self.members)} x {self.members[0]}]" if self.is_array else f"{{{', '.join(map(str, self.members))}}}"

    @cached_property
    def alignment(self):
        return max(member.alignment for member in self.members)

    @cached_property
    def offsets(self):
        """Of each member, and then of the end."""
        offsets, end = [], 0
        for member in self.members:
            offsets.append(align_up(end, member.alignment))
            end = offsets[-1] + member.size
        return [*offsets, align_up(end, self.alignment)]

    @property
    def size(self):
        return self.offsets[-1]

    @cached_property
    def count(self):
        return sum(member.count for member in self.members)

    @property
    def format(self):
        return "".join(member.format + "x" * (following - offset - member.size)
                       for member, offset, following in zip(self.members, self.offsets, self.offsets[1:]))

    def scalars_of(self, index):
        first = sum(member.count for member in self.members[:index])
        return slice(first, first + self.members[index].count)

    def spell(self, scalars):
        members = ", ".join(f"{member} {member.spell(scalars)}" for member in self.members)
        return f"[{members}]" if self.is_array else f"{{{members}}}"


BOOL, BYTE, INT, LONG = Number(1), Number(8), Number(32), Number(64)
POINTER = Pointer(GENERIC)


def random_scalar(rng, ty):
    """Half of them are at some edge."""
    if ty.floating:
        special = rng.choice([0.0, -0.0, 1.0, -1.5, 2.5, 255.0, -32768.0, 2.0 ** -20, 2.0 ** -140, float("inf"), float("nan")])
        return ty.round([rng.choice([special, rng.uniform(-4, 4), rng.uniform(-300, 300), rng.uniform(-1e5, 1e5)])])[0]
    if rng.random() < 0.5:
        return rng.getrandbits(ty.bits)
    sign, power = 1 << ty.bits - 1, 1 << rng.randrange(ty.bits)
    return rng.choice([0, 1, -1, sign, sign, sign - 1, power, power - 1, -power, rng.randrange(40)]) % (1 << ty.bits)


@cache
def pool_of(scalar):
    rng = random.Random(str(scalar))
    return b"".join(scalar.packing.pack(random_scalar(rng, scalar)) for _ in range(4099))


def random_bytes(ty, count, seed):
    """Slices of a pool, as drawing each number would take longer than all the rest of a kernel's check."""
    scalar = ty.scalar if isinstance(ty, Number) else Number(16)
    pool, size = pool_of(scalar), ty.size * count
    start = seed * scalar.size % len(pool)
    return (pool * (size // len(pool) + 2))[start:start + size]

"""Expressions on the values of one work-item. Each has exactly one right result."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
import operator
from collections import namedtuple
from itertools import repeat

from datatypes import BYTE, INT, Number
from emitter import integer
from tree import Expression, Transparent, node

#: The meaning of an integer operation takes the width first, and its result is cut to that width.
Row = namedtuple("Row", "arity signed meaning emit")


def instruction(name):
    return lambda e, a, b: e.binary(name, a, b)


def shift(name):
    return lambda e, a, b: e.binary(name, a, e.binary("and", b, a.type.bits - 1))


def division(name):
    """Divides by 3 in place of 0 and -1."""
    return lambda e, a, b: e.binary(name, a, e.select(e.compare("ult", e.binary("add", b, 1), 2), integer(3, b.type), b))


def divisor(bits, b):
    return 3 if b in (0, -1, (1 << bits) - 1) else b


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def intrinsic(name, *more):
    return lambda e, *operands: e.intrinsic(name, *operands, *more)


def library(name):
    return lambda e, *operands: e.builtin(operands[0].type, "ocl_" + name, *operands)


def clamp_signed(bits, value):
    return max(-(1 << bits - 1), min(value, (1 << bits - 1) - 1))


FALSE = integer(0, Number(1))
INTEGER_OPERATIONS = {
    "add": Row(2, False, lambda n, a, b: a + b, instruction("add")),
    "sub": Row(2, False, lambda n, a, b: a - b, instruction("sub")),
    "mul": Row(2, False, lambda n, a, b: a * b, instruction("mul")),
    "and": Row(2, False, lambda n, a, b: a & b, instruction("and")),
    "or": Row(2, False, lambda n, a, b: a | b, instruction("or")),
    "xor": Row(2, False, lambda n, a, b: a ^ b, instruction("xor")),
    "neg": Row(1, False, lambda n, a: -a, lambda e, a: e.binary("sub", integer(0, a.type), a)),
    "not": Row(1, False, lambda n, a: ~a, lambda e, a: e.binary("xor", a, -1)),
    "shl": Row(2, False, lambda n, a, b: a << b % n, shift("shl")),
    "lshr": Row(2, False, lambda n, a, b: a >> b % n, shift("lshr")),
    "ashr": Row(2, True, lambda n, a, b: a >> b % n, shift("ashr")),
    "udiv": Row(2, False, lambda n, a, b: a // divisor(n, b), division("udiv")),
    "urem": Row(2, False, lambda n, a, b: a % divisor(n, b), division("urem")),
    "sdiv": Row(2, True, lambda n, a, b: quotient(a, divisor(n, b)), division("sdiv")),
    "srem": Row(2, True, lambda n, a, b: a - quotient(a, divisor(n, b)) * divisor(n, b), division("srem")),
    "smin": Row(2, True, lambda n, a, b: min(a, b), intrinsic("smin")),
    "smax": Row(2, True, lambda n, a, b: max(a, b), intrinsic("smax")),
    "umin": Row(2, False, lambda n, a, b: min(a, b), intrinsic("umin")),
    "umax": Row(2, False, lambda n, a, b: max(a, b), intrinsic("umax")),
    "abs": Row(1, True, lambda n, a: abs(a), intrinsic("abs", FALSE)),
    "ctpop": Row(1, False, lambda n, a: a.bit_count(), intrinsic("ctpop")),
    "ctlz": Row(1, False, lambda n, a: n - a.bit_length(), intrinsic("ctlz", FALSE)),
    "cttz": Row(1, False, lambda n, a: (a & -a).bit_length() - 1 if a else n, intrinsic("cttz", FALSE)),
    "bitreverse": Row(1, False, lambda n, a: int(f"{a:0{n}b}"[::-1], 2), intrinsic("bitreverse")),
    "fshl": Row(3, False, lambda n, a, b, c: (a << n | b) << c % n >> n, intrinsic("fshl")),
    "fshr": Row(3, False, lambda n, a, b, c: (a << n | b) >> c % n, intrinsic("fshr")),
    "uadd.sat": Row(2, False, lambda n, a, b: min(a + b, (1 << n) - 1), intrinsic("uadd.sat")),
    "usub.sat": Row(2, False, lambda n, a, b: max(a - b, 0), intrinsic("usub.sat")),
    "sadd.sat": Row(2, True, lambda n, a, b: clamp_signed(n, a + b), intrinsic("sadd.sat")),
    "ssub.sat": Row(2, True, lambda n, a, b: clamp_signed(n, a - b), intrinsic("ssub.sat")),
    "rotate": Row(2, False, lambda n, a, b: (a << n | a) << b % n >> n, library("rotate")),
    "s_mul_hi": Row(2, True, lambda n, a, b: a * b >> n, library("s_mul_hi")),
    "u_mul_hi": Row(2, False, lambda n, a, b: a * b >> n, library("u_mul_hi")),
    "s_hadd": Row(2, True, lambda n, a, b: a + b >> 1, library("s_hadd")),
    "u_rhadd": Row(2, False, lambda n, a, b: a + b + 1 >> 1, library("u_rhadd")),
    "s_abs_diff": Row(2, True, lambda n, a, b: abs(a - b), library("s_abs_diff")),
    "s_mad_sat": Row(3, True, lambda n, a, b, c: clamp_signed(n, a * b + c), library("s_mad_sat")),
}


def to_whole(function):
    return lambda a: math.copysign(function(a), a) if math.isfinite(a) else a


# A double holds these results of narrower numbers closely enough that rounding twice changes nothing.
FLOAT_OPERATIONS = {
    "fadd": Row(2, True, operator.add, instruction("fadd")),
    "fsub": Row(2, True, operator.sub, instruction("fsub")),
    "fmul": Row(2, True, operator.mul, instruction("fmul")),
    "fneg": Row(1, True, operator.neg, lambda e, a: e.emit(a.type, f"fneg {a}")),
    "fabs": Row(1, True, abs, intrinsic("fabs")),
    "floor": Row(1, True, to_whole(math.floor), intrinsic("floor")),
    "ceil": Row(1, True, to_whole(math.ceil), intrinsic("ceil")),
    "rint": Row(1, True, to_whole(round), intrinsic("rint")),
}
OPERATIONS = {
    **INTEGER_OPERATIONS, **FLOAT_OPERATIONS,
    # Only for Small operands, as the result for zeros of both signs is open.
    "fmin": Row(2, True, min, intrinsic("minnum")),
    "fmax": Row(2, True, max, intrinsic("maxnum")),
}


def apply(name, ty, *columns):
    row = OPERATIONS[name]
    if ty.floating:
        return ty.round(map(row.meaning, *map(ty.floats, columns)))
    return ty.wrap(map(row.meaning, repeat(ty.bits), *(map(ty.signed, columns) if row.signed else columns)))


def on_scalars(name, ty):
    return lambda a, b: apply(name, ty, [a], [b])[0]


@node
class Operation(Transparent):
    type: Number
    name: str
    operands: list

    def emit(self, e):
        return OPERATIONS[self.name].emit(e, *[each.emit(e) for each in self.operands])

    def run(self, m):
        return [apply(self.name, self.type, *columns) for columns in zip(*[each.run(m) for each in self.operands])]


@node
class WithoutNaN(Expression):
    """Stands above floating-point arithmetic, as the bits of a NaN that it makes are open."""
    type: Number
    value: Expression

    def emit(self, e):
        value = self.value.emit(e)
        return e.select(e.compare("uno", value, value), e.constant(self.type, self.type.round([3.0]) * self.type.count), value)

    def run(self, m):
        return [self.type.round([3.0 if value != value else value for value in self.type.floats(column)])
                for column in self.value.run(m)]


@node
class Small(Expression):
    """A whole number from -4 to 3, as a float. Sums of these are exact in any order."""
    type: Number
    byte: Expression

    def emit(self, e):
        return e.cast("sitofp", e.binary("ashr", self.byte.emit(e), 5), self.type)

    def run(self, m):
        return [self.type.round([float(value >> 5) for value in BYTE.signed(self.byte.run(m)[0])])]


@node
class Convert(Transparent):
    """An integer that becomes a float has at most 32 bits. A float that becomes an integer saturates."""
    type: Number
    value: Expression
    signed: bool

    def emit(self, e):
        value, source, to = self.value.emit(e), self.value.type, self.type
        sign = "s" if self.signed else "u"
        if source.floating and to.floating:
            return e.cast("fpext" if to.bits > source.bits else "fptrunc", value, to)
        if source.floating:
            return e.call(to, f"llvm.fpto{sign}i.sat.{to.suffix}.{source.suffix}", [value])
        if to.floating:
            return e.cast(f"{sign}itofp", value, to)
        return e.cast("trunc" if to.bits < source.bits else "sext" if self.signed else "zext", value, to)

    def convert(self, column):
        source, to = self.value.type, self.type
        values = source.floats(column) if source.floating else source.signed(column) if self.signed else column
        if to.floating:
            return to.round(map(float, values))
        if source.floating:
            least = -(1 << to.bits - 1) if self.signed else 0
            values = [int(max(least, min(value, least + (1 << to.bits) - 1))) if value == value else 0 for value in values]
        return to.wrap(values)

    def run(self, m):
        return [self.convert(column) for column in self.value.run(m)]


@node
class Reinterpret(Transparent):
    type: Number
    value: Expression

    def emit(self, e):
        return e.cast("bitcast", self.value.emit(e), self.type)

    def run(self, m):
        pack, unpack = self.value.type.packing.pack, self.type.packing.unpack
        return list(zip(*[unpack(pack(*scalars)) for scalars in zip(*self.value.run(m))]))


INTEGER_PREDICATES = {"eq": operator.eq, "ne": operator.ne,
                      **{sign + name: getattr(operator, name) for sign in "su" for name in ["lt", "le", "gt", "ge"]}}
FLOAT_PREDICATES = {"oeq": operator.eq, "une": operator.ne, "olt": operator.lt, "oge": operator.ge,
                    "ule": lambda a, b: not a > b, "ugt": lambda a, b: not a <= b}


@node
class Compare(Transparent):
    type: Number
    predicate: str
    left: Expression
    right: Expression

    def emit(self, e):
        return e.compare(self.predicate, self.left.emit(e), self.right.emit(e))

    def run(self, m):
        ty = self.left.type
        holds = (FLOAT_PREDICATES if ty.floating else INTEGER_PREDICATES)[self.predicate]
        read = ty.floats if ty.floating else ty.signed if self.predicate[0] == "s" else iter
        return [list(map(holds, read(left), read(right))) for left, right in zip(self.left.run(m), self.right.run(m))]


@node
class Select(Transparent):
    type: object
    condition: Expression
    chosen: Expression
    other: Expression

    def emit(self, e):
        return e.select(self.condition.emit(e), self.chosen.emit(e), self.other.emit(e))

    def run(self, m):
        conditions = self.condition.run(m)
        conditions = conditions if self.condition.type.length else repeat(conditions[0])
        return [[a if holds else b for holds, a, b in zip(*columns)]
                for columns in zip(conditions, self.chosen.run(m), self.other.run(m))]


@node
class Below(Expression):
    """An index: 32 bits, modulo `bound`."""
    value: Expression
    bound: int
    type = INT

    def emit(self, e):
        value = self.value.emit(e)
        return integer(int(value.name) % self.bound) if value.name.isdigit() else e.binary("urem", value, self.bound)

    def run(self, m):
        return [[value % self.bound for value in self.value.run(m)[0]]]


@node
class Extract(Transparent):
    type: Number
    vector: Expression
    index: Expression

    def emit(self, e):
        return e.emit(self.type, f"extractelement {self.vector.emit(e)}, {self.index.emit(e)}")

    def run(self, m):
        columns = self.vector.run(m)
        return [[columns[index][row] for row, index in enumerate(self.index.run(m)[0])]]

    def simpler(self):
        return Expression.simpler(self)


@node
class Insert(Transparent):
    type: Number
    vector: Expression
    scalar: Expression
    index: Expression

    def emit(self, e):
        return e.emit(self.type, f"insertelement {self.vector.emit(e)}, {self.scalar.emit(e)}, {self.index.emit(e)}")

    def run(self, m):
        columns, [scalars], [indices] = [list(column) for column in self.vector.run(m)], self.scalar.run(m), self.index.run(m)
        for row, (index, scalar) in enumerate(zip(indices, scalars)):
            columns[index][row] = scalar
        return columns


@node
class Swizzle(Transparent):
    type: Number
    first: Expression
    second: Expression
    indices: tuple

    def emit(self, e):
        indices = e.constant(INT.vector(self.type.length), self.indices)
        return e.emit(self.type, f"shufflevector {self.first.emit(e)}, {self.second.emit(e)}, {indices}")

    def run(self, m):
        columns = self.first.run(m) + self.second.run(m)
        return [columns[index] for index in self.indices]


@node
class Splat(Transparent):
    type: Number
    scalar: Expression

    def emit(self, e):
        first = e.emit(self.type, f"insertelement {self.type} poison, {self.scalar.emit(e)}, i32 0")
        return e.emit(self.type, f"shufflevector {first}, {self.type} poison, {INT.vector(self.type.length)} zeroinitializer")

    def run(self, m):
        return self.scalar.run(m) * self.type.length


@node
class Fold(Transparent):
    """Joins the elements of an integer vector."""
    type: Number
    name: str
    vector: Expression

    def emit(self, e):
        return e.call(self.type, f"llvm.vector.reduce.{self.name}.{self.vector.type.suffix}", [self.vector.emit(e)])

    def run(self, m):
        total, *others = self.vector.run(m)
        for column in others:
            total = apply(self.name, self.type, total, column)
        return [total]


@node
class GetMember(Transparent):
    type: object
    whole: Expression
    index: int

    def emit(self, e):
        return e.emit(self.type, f"extractvalue {self.whole.emit(e)}, {self.index}")

    def run(self, m):
        return self.whole.run(m)[self.whole.type.scalars_of(self.index)]


@node
class SetMember(Transparent):
    type: object
    whole: Expression
    index: int
    member: Expression

    def emit(self, e):
        return e.emit(self.type, f"insertvalue {self.whole.emit(e)}, {self.member.emit(e)}, {self.index}")

    def run(self, m):
        columns = list(self.whole.run(m))
        columns[self.type.scalars_of(self.index)] = self.member.run(m)
        return columns


@node
class Query(Expression):
    name: str
    axis: int | None = None
    type = INT

    def emit(self, e):
        return e.query(self.name, self.axis)

    def run(self, m):
        return [m.query(self.name, self.axis)]


@node
class Argument(Expression):
    """The kernel's 32-bit argument."""
    type = INT

    def emit(self, e):
        return e.context["argument"][1]

    def run(self, m):
        return [[m.argument] * len(m.active)]

"""Statements that compute. Each guards its operands, so that no result is poison or unspecified."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from builder import LLVM, since, splat
from irtypes import (BOOL, INT, LENGTHS, MAX_BITS, WIDTHS, Number, pair, random_float, random_integer, random_number)

ORDERINGS = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]
FALSE = "i1 false"


def shift_amount(b, ty):
    if ty.bits == 1 or b.rng.random() < 0.3:
        return splat(ty, b.rng.randrange(ty.bits))
    return b.resize(b.binary("urem", b.value(ty.integer(16)), ty.bits), ty.bits)


def divisor(b, ty, signed):
    value = b.value(ty)
    bad = b.compare("ule", b.binary("add", value, 1), 1) if signed else b.compare("eq", value, 0)
    return b.select(bad, splat(ty, 1), value)


def integer_operation(b):
    ty = random_integer(b.rng)
    op = b.rng.choice(["add", "sub", "mul", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "icmp", "icmp"])
    x = b.value(ty)
    if op == "icmp":
        return b.compare(b.rng.choice(ORDERINGS), x, b.binary("xor", x, b.binary("shl", b.value(ty), shift_amount(b, ty))))
    return b.binary(op, x, shift_amount(b, ty) if "sh" in op else b.value(ty))


def division(b):
    ty = random_integer(b.rng, vectors=0.2)
    op = b.rng.choice(["udiv", "urem", "sdiv", "srem"] if ty.bits > 1 else ["udiv", "urem"])
    return b.binary(op, b.value(ty), divisor(b, ty, op[0] == "s"))


def other_width(b, ty):
    return b.rng.choice([bits for bits in WIDTHS if bits * (ty.length or 1) <= MAX_BITS])


def resize(b):
    ty = random_integer(b.rng)
    return b.resize(b.value(ty), other_width(b, ty), b.rng.choice(["zext", "sext"]))


def bitcast(b):
    source = random_number(b.rng, vectors=0.7)
    shapes = [Number(source.total // length, length) for length in range(1, 65) if source.total % length == 0]
    shapes += [Number(shape.bits, shape.length, True) for shape in shapes if shape.bits in (32, 64)]
    # LLVM folds a constant wrongly if the lanes of the two types do not nest.
    value = b.from_input(source)
    return b.cast("bitcast", b.without_nan(value) if source.floating else value,
                  b.rng.choice([*shapes, Number(source.total)]))


def frozen(b):
    """Freezes what may be poison, and uses it in a way that any value satisfies."""
    ty = random_integer(b.rng)
    x = b.value(ty)
    b.observe(b.emit(ty, f"freeze {x}"))
    unknown = b.emit(ty, f"freeze {b.binary(b.rng.choice(['add nsw', 'mul nuw', 'shl']), x, b.value(ty))}")
    return b.binary("add", b.binary("sub", x, unknown), unknown)


def bit_intrinsic(b):
    ty = random_integer(b.rng)
    name = b.rng.choice(["ctlz", "cttz", "abs", "ctpop", "bitreverse", "bswap", "fshl", "fshr"])
    if name == "bswap":
        ty = ty.integer(-(-ty.bits // 16) * 16)
    x = b.value(ty)
    if name in ("fshl", "fshr"):
        # The host cannot take the remainder of a wider amount.
        return b.call(ty, name, x, b.value(ty), b.value(ty) if ty.bits <= 128 else splat(ty, b.rng.randrange(1000)))
    return b.call(ty, name, x, *([FALSE] if name in ("ctlz", "cttz", "abs") else []))


def checked_arithmetic(b):
    ty = random_integer(b.rng)
    sign, x = b.rng.choice("su"), b.value(ty)
    name = b.rng.choice(["add.with.overflow", "sub.with.overflow", "mul.with.overflow", "add.sat", "sub.sat", "shl.sat",
                         "min", "max", "cmp"])
    result = pair(ty, ty.integer(1)) if "overflow" in name else ty
    if name == "cmp":
        result = ty.integer(b.rng.choice([2, 8, 13]))
    return b.call(result, sign + name, x, shift_amount(b, ty) if name == "shl.sat" else b.value(ty))


def fixed_point(b):
    sign, op = b.rng.choice("su"), b.rng.choice(["mul", "div"])
    # The host cannot divide vectors that way.
    ty = Number(b.rng.choice([4, 8, 13, 16, 24, 32]), b.rng.choice([0, 2, 5]) if op == "mul" else 0)
    scale = b.rng.randrange(ty.bits - 1)
    # A result that does not fit is undefined unless it saturates.
    return b.call(ty, f"{sign}{op}.fix.sat", b.value(ty), divisor(b, ty, False), f"i32 {scale}")


def quiet(b, ty):
    return b.without_nan(b.value(ty), float("nan"))


def float_operation(b):
    ty = random_float(b.rng)
    name = b.rng.choice(["fadd", "fsub", "fmul", "fneg", "fcmp", "fma", "fabs", "copysign", "floor", "ceil", "trunc",
                         "rint", "round", "roundeven", "ldexp", "frexp", *since(21, "modf"), "is.fpclass", "is.fpclass"])
    x = b.value(ty)
    if name in ("fadd", "fsub", "fmul"):
        return b.binary(name, x, b.value(ty))
    if name == "fneg":
        return b.emit(ty, f"fneg {x}")
    if name == "fcmp":
        return b.compare(b.rng.choice(["oeq", "one", "olt", "oge", "ord", "uno", "ueq", "une", "ugt", "ule", "true"]), x,
                         b.value(ty))
    if name == "is.fpclass":
        test = b.rng.choice([3, 516, 504, 264, 1020, b.rng.getrandbits(10), b.rng.getrandbits(10)])
        return b.call(ty.integer(1), name, b.from_input(ty), f"i32 {test}")
    if name == "frexp":
        finite = b.select(b.call(ty.integer(1), "is.fpclass", x, "i32 504"), x, splat(ty, 3.0))
        return b.call(pair(ty, ty.integer(32)), name, finite)
    if name == "modf":
        return b.call(pair(ty, ty), name, x)
    more = {"fma": lambda: [b.value(ty), b.value(ty)], "copysign": lambda: [b.without_nan(b.value(ty))],
            "ldexp": lambda: [b.resize(b.value(ty.integer(b.rng.choice([4, 8]))), 32, "sext")]}
    return b.call(ty, name, x, *more.get(name, list)())


def without_sign_of_zero(b, value):
    return b.select(b.compare("oeq", value, 0.0), splat(value.type, 7.0), value)


def float_extremum(b):
    ty = random_float(b.rng)
    # LLVM 20 has maximumnum, but its code for the host can give NaN beside a number.
    name = b.rng.choice(["min", "max"]) + b.rng.choice(["num", "imum", "imum", *since(21, "imumnum")])
    result = b.call(ty, name, quiet(b, ty), quiet(b, ty))
    return result if "imum" in name else without_sign_of_zero(b, result)


def float_conversion(b):
    ty = random_float(b.rng)
    whole, sign = ty.integer(other_width(b, ty)), b.rng.choice("su")
    kind = b.rng.choice(["from", "from", "to", "saturate", "width"])
    if kind == "from":
        value = b.value(whole)
        # The host does not round an integer that is too large to infinity.
        if whole.bits > 128 and ty.bits == 32:
            value = b.binary("ashr" if sign == "s" else "lshr", value, whole.bits - 127)
        return b.cast(f"{sign}itofp", value, ty)
    if kind == "width":
        return b.cast("fpext" if ty.bits == 32 else "fptrunc", b.value(ty), Number(96 - ty.bits, ty.length, True))
    x = b.value(ty)
    # The host cannot saturate to other widths.
    if kind == "saturate" and (whole.bits <= 64 or whole.bits == 128):
        return b.call(whole, f"fpto{sign}i.sat", x)
    limit = 2.0 ** min(whole.bits - (sign == "s"), 127)
    fits = b.binary("and", b.compare("olt", x, limit), b.compare("oge", x, -limit if sign == "s" else 0.0))
    return b.cast(f"fpto{sign}i", b.select(fits, x, splat(ty, 0.0)), whole)


def brain_float(b):
    """Computes on bfloat, and shows the bits."""
    short = Number(16, b.rng.choice([0, 0, 2, 3, 5]))
    ty = str(short).replace("i16", "bfloat")
    # Subnormal numbers would show which of the two sides flushes them.
    x, y = (b.cast("bitcast", b.binary("or", b.binary("and", b.value(short), 0xBFFF), 0x2000), ty) for _ in range(2))
    name = b.rng.choice(["fadd", "fsub", "fmul", "fneg", "fcmp", "fabs", "copysign", "floor", "fpext", "fptrunc", "sitofp"])
    if name == "fcmp":
        return b.emit(short.integer(1), f"fcmp {b.rng.choice(['olt', 'uge', 'oeq'])} {x}, {y.name}")
    if name == "fpext":
        return b.cast(name, x, Number(b.rng.choice([32, 64]), short.length, True))
    if name == "fptrunc":
        value = b.value(Number(32, short.length, True))
        result = b.cast(name, b.select(b.call(short.integer(1), "is.fpclass", value, "i32 876"), value, splat(value.type, 3.0)), ty)
    elif name == "sitofp":
        result = b.cast(name, b.value(short), ty)
    elif name in ("fabs", "copysign", "floor"):
        result = b.call(ty, name, x, *[y] * (name == "copysign"))
    else:
        result = b.emit(ty, f"fneg {x}" if name == "fneg" else f"{name} {x}, {y.name}")
    slot = b.alloca(ty)
    b.store(result, slot)
    return b.load(short, slot)


def lane_index(b, length):
    if b.rng.random() < 0.3:
        return splat(INT, b.rng.randrange(length))
    return b.below(length, Number(b.rng.choice([7, 8, 32, 64, 65])))


def lanes(b):
    ty = random_number(b.rng, vectors=1)
    x, kind = b.value(ty), b.rng.choice(["extract", "insert", "shuffle", "select", "choose"])
    if kind == "extract":
        return b.emit(ty.scalar, f"extractelement {x}, {lane_index(b, ty.length)}")
    if kind == "insert":
        return b.emit(ty, f"insertelement {x}, {b.value(ty.scalar)}, {lane_index(b, ty.length)}")
    if kind == "shuffle":
        length = b.rng.choice([length for length in LENGTHS if length * ty.bits <= MAX_BITS])
        mask = ", ".join(f"i32 {b.rng.randrange(2 * ty.length)}" for _ in range(length))
        return b.emit(ty.vector(length), f"shufflevector {x}, {b.value(ty)}, <{length} x i32> <{mask}>")
    return b.select(b.value(ty.integer(1) if kind == "select" else BOOL), x, b.value(ty))


def reduction(b):
    ty = random_number(b.rng, vectors=1)
    if not ty.floating:
        name = b.rng.choice(["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"])
        return b.call(ty.scalar, f"vector.reduce.{name}", b.value(ty))
    name = b.rng.choice(["fadd", "fmul", "fmin", "fmax", "fminimum", "fmaximum"])
    start = [b.value(ty.scalar)] if name in ("fadd", "fmul") else []
    result = b.call(ty.scalar, f"vector.reduce.{name}", *start, quiet(b, ty))
    return without_sign_of_zero(b, result) if name in ("fmin", "fmax") else result


def splice(b, x):
    side, y, offset = b.rng.choice(["left", "right"]), b.value(x.type), b.rng.randrange(1, x.type.length)
    if LLVM >= 22:
        return b.call(x.type, f"vector.splice.{side}", x, y, f"i32 {offset}")
    return b.call(x.type, "vector.splice", x, y, f"i32 {offset if side == 'left' else -offset}")


def rearrangement(b):
    ty = Number(b.rng.choice([8, 16, 32, 64]), b.rng.choice([2, 4, 8]))
    x, mask, double = b.value(ty), ty.integer(1), ty.vector(2 * ty.length)
    return b.rng.choice([
        lambda: b.call(ty, "vector.reverse", x),
        lambda: splice(b, x),
        lambda: b.call(double, "vector.interleave2", x, b.value(ty)),
        lambda: b.call(pair(ty, ty), "vector.deinterleave2", b.value(double)),
        lambda: b.call(ty, "vector.extract", b.value(double), f"i64 {ty.length}"),
        lambda: b.call(double, "vector.insert", b.value(double), x, f"i64 {ty.length}"),
        lambda: b.binary("add", x, b.call(ty, "stepvector" if LLVM >= 20 else "experimental.stepvector")),
        lambda: b.call(mask, "get.active.lane.mask", b.below(8), b.binary("add", b.below(12), 1)),
        lambda: b.call(INT, "experimental.cttz.elts", b.value(mask), FALSE),
        lambda: b.call(ty, "experimental.vector.compress", x, b.value(mask), b.from_input(ty)),
    ])()


def predicated(b):
    ty = Number(b.rng.choice([8, 24, 32, 64]), b.rng.choice([2, 4, 5, 8]))
    x, mask, length = b.value(ty), b.value(ty.integer(1)), b.below(ty.length + 1)
    name = b.rng.choice(["add", "mul", "udiv", "smax", "reduce.add", "reduce.umin"])
    if name.startswith("reduce"):
        return b.call(ty.scalar, f"vp.{name}", b.value(ty.scalar), x, mask, length)
    result = b.call(ty, f"vp.{name}", x, divisor(b, ty, False), mask, length)
    if LLVM < 22:  # whose code generator for the host crashes on vp.merge
        return b.select(b.binary("and", mask, b.call(mask.type, "get.active.lane.mask", "i32 0", length)), result, x)
    return b.call(ty, "vp.merge", mask, result, x, length)


STATEMENTS = {integer_operation: 8, division: 3, resize: 3, bitcast: 4, frozen: 1, bit_intrinsic: 4,
              checked_arithmetic: 5, fixed_point: 1, float_operation: 3, float_extremum: 2, float_conversion: 4,
              brain_float: 2,
              lanes: 4, reduction: 3, rearrangement: 1, predicated: 1}

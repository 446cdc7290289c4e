"""Statements that use memory: layouts, variables, pointers, masks and atomics."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from builder import GLOBAL, IN_BYTES, LLVM, Value, since, splat
from irtypes import BYTE, INT, LONG, Number, pair, random_aggregate, random_number

ORDERINGS = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"]


def unaligned(pointer, packs=False):
    """The pointer of a masked access. Before LLVM 22, only the packing forms had no operand for the alignment."""
    return f"{pointer.type} align 1 {pointer.name}" if packs or LLVM >= 22 else f"{pointer}, i32 1"


def small_aggregate(b):
    while True:
        ty = random_aggregate(b.rng)
        if 0 < len(ty.leaves()) <= 8 and ty.size_bound <= IN_BYTES // 3:
            return ty


def address(b, ty, pointer, first, path):
    return b.emit(pointer.type, f"getelementptr {ty}, {pointer}, {first}" + "".join(f", i32 {index}" for index in path))


def layout(b):
    """Finds members in the input. Only a type that fills its bytes can be read from any of them."""
    ty = small_aggregate(b)
    # The optimiser assumes natural alignment when it narrows the load of an aggregate.
    base, index = b.input(2 * ty.size_bound, 32), b.below(2, Number(b.rng.choice([2, 24, 32, 64, 128])))
    whole, packed = b.load(ty, address(b, ty, base, index, ())), "<{" in str(ty)
    for path, leaf in ty.leaves():
        place = address(b, ty, base, index, path)
        if leaf.total % 8:
            b.observe(b.load(BYTE, place))
        else:
            b.observe(b.load(leaf, place) if b.rng.random() < 0.5 or packed else b.member(whole, path, leaf))


def local_variable(b):
    ty = small_aggregate(b) if b.rng.random() < 0.6 else random_number(b.rng)
    count = b.rng.choice(["", "fixed", "bounded"])
    if count:
        # Wherever the statement happens to stand.
        size = "i32 2" if count == "fixed" else b.binary("add", b.binary("and", b.from_input(INT), 3), 2)
        slots = b.emit("ptr", f"alloca {ty}, {size}")
    else:
        slots = b.alloca(f"[2 x {ty}]")
    for index in range(2):
        b.store(b.value(ty), address(b, ty, slots, f"i32 {index}", ()))
    path, leaf = b.rng.choice(ty.leaves())
    b.store(b.value(leaf), address(b, ty, slots, b.below(2), path))
    return b.load(ty, address(b, ty, slots, b.below(2), ()))


def variable(b, space, ty, initial, constant=True):
    name = b.symbol()
    b.top_level.append(f"{name} = internal addrspace({space}) {'constant' if constant else 'global'} {ty} {initial}")
    pointer = f"ptr addrspace({space})" if space else "ptr"
    if b.rng.random() < 0.2:
        name, target = b.symbol(), name
        b.top_level.append(f"{name} = internal alias {ty}, {pointer} {target}")
    return Value(pointer, name)


def table(b):
    ty = small_aggregate(b) if b.rng.random() < 0.6 else random_number(b.rng)
    space = b.rng.choice([0, 1, 2])
    constant = space == 2 or b.rng.random() < 0.7
    tables = [variable(b, space, f"[2 x {ty}]", f"[{ty} {ty.constant(b.rng)}, {ty} {ty.constant(b.rng)}]", constant)
              for _ in range(2)]
    second = Value(tables[1].type, f"getelementptr ({ty}, {tables[1]}, i32 1)")
    pointer = b.select(b.condition(), address(b, ty, tables[0], b.below(2), ()), second)
    if not constant:
        path, leaf = b.rng.choice(ty.leaves())
        b.store(b.value(leaf), address(b, ty, tables[0], b.below(2), path))
    if space == 0 and "mixed-private" in b.features:
        own = b.alloca(ty)
        b.store(b.value(ty), own)
        pointer = b.select(b.condition(), pointer, own)
    return b.load(ty, pointer)


def ring(b):
    """Variables that point to each other."""
    space = b.rng.choice([1, 1] + [0] * ("mixed-private" in b.features) + [2] * ("constant-cycles" in b.features))
    constant = space == 2 or b.rng.random() < 0.5
    pointer, payload = f"ptr addrspace({space})", Number(b.rng.choice([24, 32, 64]))
    node = f"{{{payload}, {pointer}}}"
    names = [b.symbol() for _ in range(b.rng.randint(1, 3))]
    for name, following in zip(names, names[1:] + names[:1]):
        b.top_level.append(f"{name} = internal addrspace({space}) {'constant' if constant else 'global'} {node} "
                           f"{{{payload} {payload.constant(b.rng)}, {pointer} {following}}}")
    here = b.select(b.condition(), Value(pointer, names[0]), Value(pointer, names[-1]))
    for _ in range(2):
        link = address(b, node, here, "i32 0", [1])
        here = b.load(pointer, link, 8)
        b.observe(b.load(payload, here))
    if not constant:
        b.store(Value(pointer, b.rng.choice(names)), link, 8)


def pointer_vector(b):
    element, length = Number(b.rng.choice([8, 24, 32, 64])), b.rng.choice([1, 2, 3, 4, 5, 8])
    ty, pointers = element.vector(length), f"<{length} x {GLOBAL}>"
    indices, mask = b.below(8, INT.vector(length)), b.value(ty.integer(1))

    def spread(base):
        return b.emit(pointers, f"getelementptr {element}, {base}, {indices}")

    source = b.select(b.value(ty.integer(1)), spread(b.input(64, 8)), spread(b.input(64, 8)))
    if b.rng.random() < 0.3:
        slot = b.alloca(pointers)
        b.store(source, slot, 8)
        source = b.load(pointers, slot, 8)
    if b.rng.random() < 0.3:
        source = b.cast("inttoptr", b.cast("ptrtoint", source, ty.integer(b.rng.choice([64, 72]))), pointers)
    b.observe(b.emit(ty.integer(1), f"icmp {b.rng.choice(['eq', 'ult'])} {source}, {spread(b.input(64, 8)).name}"))
    b.observe(b.load(element, b.emit(GLOBAL, f"extractelement {source}, {b.below(length)}")))
    b.call("void", "masked.scatter", b.value(ty), unaligned(spread(b.output(64, 8, "scatter"))), mask)
    return b.call(ty, "masked.gather", unaligned(source), mask, b.value(ty))


def masked(b):
    ty = Number(b.rng.choice([8, 16, 32, 64]), b.rng.choice([1, 2, 3, 4, 5, 8, 9]))
    load, store = b.rng.choice([("load", "store"), ("expandload", "compressstore")])
    size, mask = ty.total // 8, ty.integer(1)
    # The packing forms exist for address space 0 alone.
    place = b.output(size, what=store) if store == "store" else b.alloca(ty)
    b.store(b.from_input(ty), place)
    b.call("void", f"masked.{store}", b.value(ty), unaligned(place, store != "store"), b.value(mask))
    b.observe(b.load(ty, place))
    return b.call(ty, f"masked.{load}", unaligned(place, load != "load"), b.value(mask), b.value(ty))


def block(b):
    """Copies, moves and fills, in global or in private memory."""
    size = b.rng.choice([16, 48, 320])
    region = b.output(2 * size, 8, "block")
    work = region if b.rng.random() < 0.5 else b.alloca(f"[{size // 4} x i64]")
    b.call("void", "memcpy", work, b.input(2 * size), f"i64 {2 * size}", "i1 false")
    for _ in range(2):
        name, align = b.rng.choice(["memmove", "memmove", "memset", "memcpy"]), b.rng.choice([1, 1, 4, 8])
        length = b.rng.choice([splat(LONG, b.rng.choice([0, size, b.rng.randrange(size)])), b.below(size),
                               b.below(4, LONG)])

        def place():
            pointer = b.offset(work, b.binary("mul", b.below(size // align), align))
            return f"{pointer.type} align {align} {pointer.name}"

        source = {"memmove": place, "memset": lambda: b.value(BYTE), "memcpy": lambda: b.input(size)}[name]()
        b.call("void", name, place(), source, length, b.rng.choice(["i1 false"] * 4 + ["i1 true"]))
    if work is not region:
        b.call("void", "memcpy", region, work, f"i64 {2 * size}", "i1 false")


def pointer_arithmetic(b):
    pointer = b.offset(b.input(48, 16), b.below(32))
    pointer = b.call(GLOBAL, "ptrmask", pointer, splat(LONG, -b.rng.choice([2, 8, 16])))
    if b.rng.random() < 0.5:
        pointer = b.cast("addrspacecast", pointer, "ptr addrspace(4)")
    return b.load(Number(b.rng.choice([8, 24, 128])), pointer)


def atomic(b):
    floating = b.rng.random() < 0.3
    ty = Number(b.rng.choice([32, 64] if floating else [8, 8, 16, 16, 32, 64]), floating=floating)
    size, ordering = ty.bits // 8, b.rng.choice(ORDERINGS)
    word = b.output(8, 8, "atomic")
    b.store(b.value(LONG), word, 8)
    pointer = b.offset(word, b.binary("mul", b.below(8 // size), size))
    if floating:
        name = b.rng.choice(["xchg", "fadd", "fsub", "fmin", "fmax", *since(21, "fminimum", "fmaximum")])

        def operand():
            # No sum is a NaN, whose bits would stay in memory, and no zero has a sign to choose.
            value = b.value(ty)
            allowed = b.call(ty.integer(1), "is.fpclass", value, f"i32 {1020 if 'imum' in name else 264}")
            return b.select(allowed, value, splat(ty, 2.5))

        b.store(operand(), pointer, size)
        return b.emit(ty, f"atomicrmw {name} {pointer}, {operand()} {ordering}")
    name = b.rng.choice(["xchg", "add", "sub", "and", "nand", "or", "xor", "min", "max", "umin", "umax", "uinc_wrap",
                         "udec_wrap", *since(20, "usub_cond", "usub_sat"), "cmpxchg", "cmpxchg", "cmpxchg", "load"])
    if name == "load":
        b.do(f"store atomic {b.value(ty)}, {pointer} release, align {size}")
        return b.emit(ty, f"load atomic {ty}, {word} acquire, align {size}")
    if name == "cmpxchg":
        expected = b.select(b.condition(), b.load(ty, pointer, size), b.value(ty))
        return b.emit(pair(ty, ty.integer(1)), f"cmpxchg {pointer}, {expected}, {b.value(ty)} {ordering} monotonic")
    return b.emit(ty, f"atomicrmw {name} {pointer}, {b.value(ty)} {ordering}")


STATEMENTS = {layout: 3, local_variable: 3, table: 3, ring: 1, pointer_vector: 2, masked: 1, block: 2,
              pointer_arithmetic: 1, atomic: 4}

"""Draws the expressions and places of one kernel."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from arithmetic import (FLOAT_OPERATIONS, FLOAT_PREDICATES, INTEGER_OPERATIONS, INTEGER_PREDICATES, Argument, Below, Compare,
                        Convert, Extract, Fold, GetMember, Insert, Operation, Query, Reinterpret, Select, SetMember, Small,
                        Splat, Swizzle, WithoutNaN)
from control import Round
from datatypes import BOOL, BYTE, GLOBAL, INT, LOCAL, POINTER, PRIVATE, Aggregate, Number, random_scalar
from groups import (CLUSTERED, EXCLUSIVE, FLOAT_COMBINERS, INCLUSIVE, INTEGER_COMBINERS, REDUCE, SHUFFLES, Ballot, Broadcast,
                    Collective, Elect, Shuffle, Vote)
from memory import AddressOf, Cell, IsIn, Load, Member, Part, Pointee, Region
from tree import SUB_GROUP, WORK_GROUP, WORK_ITEM, Constant, Variable

#: Long vectors get only these, since the others would take the assembler too long.
CHEAP = ["add", "sub", "and", "or", "xor", "neg", "not", "smin", "umax", "abs"]
COMMON = ["add", "sub", "mul", "xor", "neg", "abs", "fshl", "lshr", "ashr"]
#: The built-in variables that all of a scope agree on.
QUERIES = {WORK_GROUP: ["WorkgroupId", "WorkgroupId", "WorkgroupSize", "NumWorkgroups", "GlobalSize", "GlobalOffset", "NumSubgroups"],
           SUB_GROUP: ["SubgroupId", "SubgroupId", "SubgroupSize"],
           WORK_ITEM: ["LocalInvocationId", "GlobalInvocationId", "LocalInvocationIndex", "SubgroupLocalInvocationId"]}


def number(value, ty=INT):
    return Constant(ty, (value,) * ty.count)


def paths_to(wanted, ty):
    if ty == wanted:
        yield ()
    for index, member in enumerate(getattr(ty, "members", [])):
        yield from ((index, *path) for path in paths_to(wanted, member))


class Values:
    """An expression of some `level` has one value in all of that scope. `self.level` says the same of the control flow."""

    def __init__(self, rng, without):
        self.rng, self.without = rng, without
        self.level, self.loops, self.names, self.may_load = WORK_GROUP, [], 0, True
        self.scalars = [self.any_scalar() for _ in range(3)]
        self.cell_type = self.any_cell_type()
        self.hash = self.variable(INT)
        self.numbers = [self.hash, *(self.variable(self.any_number()) for _ in range(rng.randint(1, 2)))]
        self.whole = self.variable(self.cell_type)
        self.pointers = [Variable(self.fresh("pointer"), POINTER) for _ in range(2)]
        homes = ["stack", "local variable", "local argument", "module variable"]
        homes = [self.pick(dict(zip(homes, [4, 3, 2, 1]))) for _ in range(2)]
        self.regions = [self.region("buffer"), *(self.region(home, backing=self.region("buffer")) for home in dict.fromkeys(homes))]
        self.tables = [self.region(home, rng.randint(1, 3), shared=True) for home in ["module variable", "module constant", "parameter"]]
        self.links = Region(self.fresh("links"), POINTER, self.tables[0].count + 1, "module variable", shared=True, target=self.tables[0])
        self.kept_pointers = Region(self.fresh("pointers"), POINTER, 3, rng.choice(["stack", "stack", "local variable", "buffer"]))

    def pick(self, weights):
        names = [name for name, weight in weights.items() if weight and name not in self.without]
        return self.rng.choices(names, [weights[name] for name in names])[0]

    def chance(self, share, name=None):
        return self.rng.random() < share and name not in self.without

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def region(self, home, count=2, **more):
        seed = None if "backing" in more else self.rng.getrandbits(12)
        return Region(self.fresh("cells"), self.cell_type, count, home, seed, **more)

    def variable(self, ty):
        name = self.fresh("variable")
        return Variable(name, ty, Region(name, ty, 1, "buffer", self.rng.getrandbits(12)))

    def any_scalar(self):
        name = self.pick({"i8": 3, "i16": 4, "i32": 3, "i64": 3, "f16": 2, "f32": 1, "f64": 1})
        return Number(int(name[1:]), floating=name[0] == "f")

    def any_number(self):
        length = self.rng.choice([2, 2, 3, 4, 4, 8, 16]) if self.chance(0.35) else 0
        return self.rng.choice(self.scalars).vector(length)

    def any_cell_type(self):
        def member():
            ty = self.rng.choice([self.any_number(), self.any_number(), INT])
            return Aggregate((ty,) * self.rng.randint(1, 4), True) if self.chance(0.25) else ty

        kind = self.pick({"scalar cells": 5, "vector cells": 2, "structure cells": 4, "wide cells": 1})
        if kind == "scalar cells":
            return self.rng.choice([*self.scalars, INT])
        if kind == "wide cells":
            return self.rng.choice([Number(64, 16), Number(64, 16, True), Aggregate((Number(64, 4),) * 5, True),
                                    Aggregate((Number(32, 16), Number(64, 8)))])
        while True:
            ty = self.any_number() if kind == "vector cells" else Aggregate(tuple(member() for _ in range(self.rng.randint(1, 4))))
            if ty.size <= 64 and ty.count <= 20:
                return ty

    def constant(self, ty):
        scalars = [random_scalar(self.rng, ty) for _ in range(self.rng.choice([1, ty.count]))]
        return Constant(ty, tuple(scalars * (ty.count // len(scalars))))

    def index(self, bound, level=WORK_ITEM):
        if bound == 1 or self.chance(0.3):
            return number(self.rng.randrange(bound))
        return Below(self.value(INT, level, 0), bound)

    def own_cell(self):
        return Cell(self.rng.choice(self.regions), self.index(2))

    def root(self, writable):
        """A place of the cell type."""
        kind = self.pick({"own": 5, "pointers": 3, "tables": 3 * (not writable), "links": 1 * (not writable)})
        if kind == "tables":
            table = self.rng.choice(self.tables)
            return Cell(table, self.index(table.count))
        if kind == "links":
            return Pointee(Load(Cell(self.links, self.index(self.links.count))), Cell(self.links.target, number(0)))
        return self.own_cell() if kind == "own" else Pointee(self.pointer(1), self.own_cell())

    def within(self, place, to_number):
        """The place, or some part of it."""
        while isinstance(ty := place.type, Aggregate) and (to_number or self.chance(0.5)):
            if ty.is_array:
                place = Part(ty.members[0], place, self.index(len(ty.members)), ty.members[0].size)
            else:
                place = Member(place, self.rng.randrange(len(ty.members)))
        if isinstance(ty, Number) and ty.length != 3 and self.chance(0.3, "punning"):
            part = self.rng.choice([ty.scalar, self.any_number()])
            step = self.rng.choice([part.scalar.size, part.scalar.size, 1])
            if part.size <= ty.size and part.length != 3:
                return Part(part, place, self.index((ty.size - part.size) // step + 1), step)
        return place

    def place_of(self, ty, writable):
        """None if the cell type has no such part."""
        paths = list(paths_to(ty, self.cell_type))
        if not paths:
            return None
        place = self.root(writable)
        for index in self.rng.choice(paths):
            place = Member(place, index)
        return place

    def pointer(self, depth):
        kind = self.pick({"variable": 4, "address": 3 * (depth > 0), "null": 0.5, "select": 2 * (depth > 1),
                          "kept pointers": 2 * (depth > 0)})
        if kind == "address":
            return AddressOf(self.own_cell(), self.condition(depth=0) if self.chance(0.4, "named null") else number(1, BOOL))
        if kind == "select":
            return Select(POINTER, self.condition(depth=0), self.pointer(1), self.rng.choice([self.pointer(1), number(0, POINTER)]))
        if kind == "kept pointers":
            return Load(Cell(self.kept_pointers, self.index(3)))
        return number(0, POINTER) if kind == "null" else self.rng.choice(self.pointers)

    def pointer_test(self):
        if self.chance(0.25, "address space tests"):
            return IsIn(self.pointer(1), self.rng.choice([GLOBAL, LOCAL, PRIVATE]))
        return Compare(BOOL, self.rng.choice(["eq", "ne"]), self.pointer(1), self.rng.choice([self.pointer(1), number(0, POINTER)]))

    def condition(self, level=WORK_ITEM, depth=1):
        own, scope = level == WORK_ITEM, self.meeting_scope(level)
        kind = self.pick({"bit": 4, "rank": 2 * own, "compare": 3 * own, "pointer test": 0.5 * own * (depth > 0),
                          "votes": 1 * (depth > 0) * bool(scope), "elect": 0.3 * own * (depth > 0)})
        if kind == "bit":
            bits = Operation(INT, "and", [self.value(INT, level, 0), number(self.rng.choice([1, 1, 2, 3, 5]))])
            return Compare(BOOL, self.rng.choice(["eq", "ne", "ne"]), bits, number(0))
        if kind == "rank":
            return Compare(BOOL, self.rng.choice(["ult", "ugt", "ne"]), self.query(WORK_ITEM), number(self.rng.randrange(20)))
        if kind == "votes":
            return Vote(self.rng.choice(["All", "Any"]), self.condition(depth=0), scope, True)
        if kind == "compare":
            return self.comparison(self.rng.choice(self.scalars), depth)
        return Elect() if kind == "elect" else self.pointer_test()

    def comparison(self, ty, depth):
        predicate = self.rng.choice(list(FLOAT_PREDICATES if ty.floating else INTEGER_PREDICATES))
        return Compare(BOOL.vector(ty.length), predicate, self.value(ty, depth=depth), self.value(ty, depth=0))

    def query(self, level):
        name = self.rng.choice(QUERIES[level])
        return Query(name, None if "Subgroup" in name or "Index" in name else self.rng.choice([0, 0, 0, 1, 2]))

    def meeting_scope(self, level=WORK_ITEM):
        """A scope whose work-items are all here, and which covers `level`; or None."""
        scopes = [scope for scope in [WORK_GROUP, SUB_GROUP, SUB_GROUP] if self.level <= scope <= level]
        return self.rng.choice(scopes) if scopes else None

    def resize(self, value, length):
        ty = value.type.vector(length)
        if value.type.length == length:
            return value
        if not value.type.length:
            return Splat(ty, value)
        if not length:
            return Extract(ty, value, self.index(value.type.length))
        return Swizzle(ty, value, self.rng.choice([value, self.constant(value.type)]),
                       tuple(self.rng.randrange(2 * value.type.length) for _ in range(length)))

    def adapt(self, value, ty):
        """Makes any number one of that type."""
        if value.type == ty:
            return value
        if value.type.size == ty.size and 3 not in (value.type.length, ty.length) and self.chance(0.5):
            return Reinterpret(ty, value)
        value = self.resize(value, ty.length)
        if value.type.floating and not ty.floating and not self.chance(0.7, "saturation"):
            value = Reinterpret(value.type.integer(), value)
        if ty.floating and not value.type.floating and value.type.bits == 64:
            value = Convert(ty.integer(32), value, False)
        if value.type == ty:
            return value
        converted = Convert(ty, value, self.chance(0.6))
        return WithoutNaN(ty, converted) if ty.floating and value.type.floating else converted

    def leaf(self, ty, level):
        if level == WORK_ITEM and self.chance(0.8):
            return self.adapt(self.rng.choice([each for each in self.numbers if each.type == ty] * 3 + self.numbers), ty)
        kind = self.pick({"query": 4, "argument": 1, "round": 3 * bool(self.loops)})
        if kind == "query":
            return self.adapt(self.query(self.rng.choice([level, self.rng.randint(WORK_GROUP, level)])), ty)
        return self.adapt(Argument() if kind == "argument" else Round(self.rng.choice(self.loops)), ty)

    def operand(self, ty, level, depth):
        return self.constant(ty) if self.chance(0.3) else self.value(ty, level, self.rng.randint(0, depth))

    def arithmetic(self, ty, level, depth):
        if ty.floating:
            name = self.rng.choice([*FLOAT_OPERATIONS, "fadd", "fmul", "fmul"])
            first = self.arithmetic(ty, level, depth - 1) if depth > 0 and self.chance(0.6) else self.value(ty, level, 0)
            return Operation(ty, name, [first] + [self.operand(ty, level, 0)] * (FLOAT_OPERATIONS[name].arity - 1))
        name = self.rng.choice(CHEAP if ty.count > 4 else self.rng.choice([COMMON, list(INTEGER_OPERATIONS)]))
        others = [self.operand(ty, level, depth) for _ in range(INTEGER_OPERATIONS[name].arity - 1)]
        return Operation(ty, name, [self.value(ty, level, depth), *others])

    def value(self, ty, level=WORK_ITEM, depth=2):
        if isinstance(ty, Aggregate):
            return self.aggregate(ty, depth)
        depth, own = min(depth, 1 if ty.count > 4 else depth) - 1, level == WORK_ITEM
        if depth < 0:
            return self.leaf(ty, level)
        kind = self.pick({"arithmetic": 8, "conversion": 3 * own, "select": 1 * own, "load": 1.5 * own * self.may_load,
                          "insert": 2 * own * bool(ty.length), "member": 0.3 * own})
        if kind == "arithmetic":
            result = self.arithmetic(ty, level, depth)
            return WithoutNaN(ty, result) if ty.floating else result
        if kind == "conversion":
            return self.adapt(self.value(self.rng.choice(self.scalars).vector(ty.length), level, depth + 1), ty)
        if kind == "select":
            condition = self.comparison(ty, 0) if self.chance(0.5) else self.condition(depth=0)
            return Select(ty, condition, self.operand(ty, level, depth), self.operand(ty, level, depth))
        if kind == "insert":
            return Insert(ty, self.value(ty, level, depth), self.value(ty.scalar, level, depth), self.index(ty.length))
        if kind == "load":
            return self.adapt(Load(self.within(self.root(False), True)), ty)
        member = self.whole
        while isinstance(member.type, Aggregate):
            index = self.rng.randrange(len(member.type.members))
            member = GetMember(member.type.members[index], member, index)
        return self.adapt(member, ty)

    def aggregate(self, ty, depth):
        kind = self.pick({"variable": 2, "load": 3 * self.may_load, "set member": 2 * (depth > 0), "select": 1 * (depth > 0)})
        if kind == "load":
            return Load(self.place_of(ty, False))
        if kind == "set member":
            index = self.rng.randrange(len(ty.members))
            return SetMember(ty, self.aggregate(ty, 0), index, self.value(ty.members[index], depth=depth - 1))
        if kind == "select":
            return Select(ty, self.condition(depth=0), self.aggregate(ty, 0), self.aggregate(ty, 0))
        value = self.whole
        for index in self.rng.choice(list(paths_to(ty, self.cell_type))):
            value = GetMember(value.type.members[index], value, index)
        return value

    def combinable(self, ty):
        """An operand for one of the combiners."""
        return Small(ty, self.value(BYTE, depth=0)) if ty.floating else self.value(ty, depth=self.rng.randint(0, 1))

    def group_operation(self, lanes):
        scope = self.meeting_scope()
        kind = self.pick({"collectives": 5 * bool(scope), "broadcasts": 2 * bool(scope), "shuffles": 4, "ballots": 4,
                          "non-uniform collectives": 2, "non-uniform votes": 1, "first broadcasts": 1})
        ty = self.rng.choice([*self.scalars, INT])
        if kind.endswith("collectives"):
            uniform = kind == "collectives"
            mode = self.rng.choice([REDUCE, REDUCE, INCLUSIVE, EXCLUSIVE] + [CLUSTERED] * (not uniform))
            name = self.rng.choice(list(FLOAT_COMBINERS) if ty.floating else [*INTEGER_COMBINERS, "add", "add"])
            return Collective(ty, name, self.combinable(ty), scope if uniform else SUB_GROUP, uniform, mode,
                              1 << self.rng.randrange(lanes.bit_length()))
        if kind == "broadcasts":
            return Broadcast(ty, self.value(ty, depth=0), scope, self.value(INT, scope, 1))
        if kind == "first broadcasts":
            return Broadcast(ty, self.value(ty, depth=0), SUB_GROUP, None)
        if kind == "ballots":
            condition = self.rng.choice([number(1, BOOL), self.condition(depth=0)])
            return Ballot(condition, self.rng.choice([None, None, None, REDUCE, INCLUSIVE, EXCLUSIVE]))
        if kind == "non-uniform votes":
            name = self.rng.choice(["All", "Any", "AllEqual"])
            return Vote(name, Below(self.value(INT, depth=0), 2) if name == "AllEqual" else self.condition(depth=0), SUB_GROUP, False)
        # Only these take an operand that differs among the lanes.
        name = self.pick({name: 1 for name in SHUFFLES})
        operand = self.value(INT, WORK_ITEM if not SHUFFLES[name] or "INTEL" in name else SUB_GROUP, 0)
        if "INTEL" in name and ty == INT and self.chance(0.5):
            ty = ty.vector(self.rng.choice([2, 4]))
        return Shuffle(ty, name, self.value(ty, depth=0), operand, self.level <= SUB_GROUP)

    def digest(self, value):
        """32 bits that depend on all bits of a number."""
        ty = value.type.integer()
        if value.type.floating:
            value = Reinterpret(ty, value)
        if ty.length:
            value = Fold(ty.scalar, self.rng.choice(["add", "xor"]), value)
        if ty.bits == 64:
            return Fold(INT, "add", Reinterpret(INT.vector(2), value))
        return value if ty.bits == 32 else Convert(INT, value, ty.bits > 1 and self.chance(0.6))

"""Memory of every address space, pointers into it, and its accesses.

A work-item touches only its own cells, tables that nobody writes, and counters that are updated atomically. Between two
barriers, all work-items of a group may instead use the cells of the one that is a fixed distance away.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from dataclasses import dataclass

from datatypes import BOOL, BYTE, CONSTANT, GLOBAL, LOCAL, LONG, POINTER, PRIVATE, Pointer, random_bytes
from emitter import Value, integer
from groups import rank_in, size_of
from tree import WORK_GROUP, Expression, Node, node

#: Where a region can be, and the address space of that.
HOMES = {"buffer": GLOBAL, "stack": PRIVATE, "local variable": LOCAL, "local argument": LOCAL, "module variable": GLOBAL,
         "module constant": CONSTANT, "parameter": PRIVATE}


@dataclass(eq=False)
class Region:
    """An array with `count` cells for each work-item, or for all together if it is `shared`."""
    name: str
    element: object
    count: int
    home: str
    #: Of its first contents; without one, they are zeros.
    seed: int | None = None
    shared: bool = False
    #: The region of the buffer that it is filled from and saved to, as the host cannot reach it.
    backing: "Region | None" = None
    #: Of a table of pointers: each but the last, which is null, leads to the cell of its index there.
    target: "Region | None" = None

    @property
    def space(self):
        return HOMES[self.home]

    def cells(self, items):
        return self.count * (1 if self.shared else items)

    def contents(self, items):
        cells = self.cells(items)
        return bytes(self.element.size * cells) if self.seed is None else random_bytes(self.element, cells, self.seed)


def owner_in(e, space):
    """The work-item's number among those that share an address space."""
    if space in e.context:
        return e.context[space][1]
    if space == LOCAL:
        return rank_in(e, WORK_GROUP)
    launch = e.kernel.launch
    return e.binary("add", e.binary("mul", e.query("WorkgroupId", launch.axis), launch.group_size), owner_in(e, LOCAL))


class Place(Node):
    """`emit` gives a pointer, and `run` a column of addresses."""

    @property
    def alignment(self):
        return self.type.alignment


@node
class Cell(Place):
    """The work-item's own. With a `scope`, that of the one `distance` further in its group, or else of the group's first."""
    region: Region
    index: Expression
    scope: int | None = None
    distance: Expression | None = None

    @property
    def type(self):
        return self.region.element

    def owner(self, e):
        owner = owner_in(e, self.region.space)
        if self.scope:
            rank = rank_in(e, self.scope)
            owner = e.binary("sub", owner, rank)
            if self.distance:
                owner = e.binary("add", owner, e.binary("urem", e.binary("add", rank, self.distance.emit(e)), size_of(e, self.scope)))
        return owner

    def emit(self, e):
        region, index = self.region, self.index.emit(e)
        if not region.shared and region.space != PRIVATE:
            index = e.binary("add", e.binary("mul", self.owner(e), region.count), index)
        if region.home == "buffer":
            start = e.element(BYTE, e.context["buffer"][1], integer(e.kernel.offsets[region], LONG))
        elif region in e.context:
            start = e.context[region][1]
        else:
            start = Value(Pointer(region.space), f"@{e.kernel.name}_{region.name}")
        if e.plain and region.space != CONSTANT:
            start = e.generic(start)
        return e.element(self.type, start, e.cast("zext", index, LONG))

    def run(self, m):
        owners, [indices] = m.active, self.index.run(m)
        if self.region.shared:
            owners = [0] * len(owners)
        elif self.distance:
            first, size = m.first[self.scope], m.size[self.scope]
            owners = [first[item] + (item - first[item] + distance) % size[item]
                      for item, distance in zip(owners, self.distance.run(m)[0])]
        elif self.scope:
            owners = m.of_active(m.first[self.scope])
        start, count, size = m.addresses[self.region], self.region.count, self.type.size
        return [start + (owner * count + index) * size for owner, index in zip(owners, indices)]


@node
class Pointee(Place):
    """What a generic pointer leads to, or `otherwise` if it is null."""
    pointer: Expression
    otherwise: Cell

    @property
    def type(self):
        return self.otherwise.type

    def emit(self, e):
        pointer = self.pointer.emit(e)
        return e.select(e.compare("ne", pointer, Value(POINTER, "null")), pointer, e.generic(self.otherwise.emit(e)))

    def run(self, m):
        return [address or other for address, other in zip(self.pointer.run(m)[0], self.otherwise.run(m))]

    def simpler(self):
        return [self.otherwise]


@node
class Member(Place):
    whole: Place
    index: int

    @property
    def type(self):
        return self.whole.type.members[self.index]

    def emit(self, e):
        return e.element(self.whole.type, self.whole.emit(e), integer(0), integer(self.index))

    def run(self, m):
        offset = self.whole.type.offsets[self.index]
        return [address + offset for address in self.whole.run(m)]


@node
class Part(Place):
    """Bytes of a place that has no padding, `index` steps from its start, taken as any type that fits."""
    type: object
    whole: Place
    index: Expression
    step: int

    @property
    def alignment(self):
        return min(self.whole.alignment, self.step & -self.step)

    def emit(self, e):
        return e.element(f"[{self.step} x i8]", self.whole.emit(e), self.index.emit(e))

    def run(self, m):
        return [address + index * self.step for address, index in zip(self.whole.run(m), self.index.run(m)[0])]


@node
class AddressOf(Expression):
    """A generic pointer. It is made null, unless `condition` holds, while it still has the cell's address space."""
    cell: Cell
    condition: Expression
    type = POINTER

    def emit(self, e):
        pointer = self.cell.emit(e)
        return e.generic(e.select(self.condition.emit(e), pointer, Value(pointer.type, "null")))

    def run(self, m):
        return [[address * holds for address, holds in zip(self.cell.run(m), self.condition.run(m)[0])]]


@node
class IsIn(Expression):
    """Whether OpenCL C's to_global, to_local or to_private gives a pointer other than null."""
    pointer: Expression
    space: int
    type = BOOL

    def emit(self, e):
        name, storage = {GLOBAL: ("Global", 5), LOCAL: ("Local", 4), PRIVATE: ("Private", 7)}[self.space]
        named = e.builtin(Pointer(self.space), f"GenericCastToPtrExplicit_To{name}", self.pointer.emit(e), integer(storage),
                          pointee=BYTE)
        return e.compare("ne", named, Value(named.type, "null"))

    def run(self, m):
        spans = [range(start, start + region.cells(m.launch.items) * region.element.size)
                 for region, start in m.addresses.items() if region.space == self.space]
        return [[any(address in span for span in spans) for address in self.pointer.run(m)[0]]]


@node
class Load(Expression):
    place: Place

    @property
    def type(self):
        return self.place.type

    def emit(self, e):
        return e.load(self.type, self.place.emit(e), self.place.alignment)

    def run(self, m):
        return m.load(self.type, self.place.run(m))


@node
class Store(Node):
    place: Place
    value: Expression

    def emit(self, e):
        e.store(self.value.emit(e), self.place.emit(e), self.place.alignment)

    def run(self, m):
        value = self.value.run(m)
        m.store(self.place.type, self.place.run(m), value)


@node
class Swap(Node):
    first: Place
    second: Place

    def emit(self, e):
        places = [(place.emit(e), place.alignment) for place in (self.first, self.second)]
        values = [e.load(self.first.type, *place) for place in places]
        for place, value in zip(places, reversed(values)):
            e.store(value, *place)

    def run(self, m):
        places = [place.run(m) for place in (self.first, self.second)]
        values = [m.load(self.first.type, place) for place in places]
        for place, value in zip(places, reversed(values)):
            m.store(self.first.type, place, value)


def call_on_bytes(e, name, size, *operands):
    """Each operand is a value with its alignment, which is None unless it is a pointer."""
    symbol = f"llvm.{name}." + "".join(f"p{value.type.space}." for value, alignment in operands if alignment) + "i64"
    e.module[symbol] = f"declare void @{symbol}({', '.join(str(value.type) for value, _ in operands)}, i64, i1)"
    arguments = [f"{value.type} align {alignment} {value.name}" if alignment else str(value) for value, alignment in operands]
    e.do(f"call void @{symbol}({', '.join(arguments)}, i64 {size}, i1 false)")


@node
class Copy(Node):
    to: Place
    source: Place
    may_overlap: bool

    def emit(self, e):
        call_on_bytes(e, "memmove" if self.may_overlap else "memcpy", self.to.type.size,
                      *[(place.emit(e), place.alignment) for place in (self.to, self.source)])

    def run(self, m):
        size = self.to.type.size
        for to, source in zip(self.to.run(m), self.source.run(m)):
            m.memory[to:to + size] = m.memory[source:source + size]


@node
class Fill(Node):
    place: Place
    byte: Expression

    def emit(self, e):
        call_on_bytes(e, "memset", self.place.type.size, (self.place.emit(e), self.place.alignment), (self.byte.emit(e), None))

    def run(self, m):
        size = self.place.type.size
        for address, byte in zip(self.place.run(m), self.byte.run(m)[0]):
            m.memory[address:address + size] = bytes([byte]) * size

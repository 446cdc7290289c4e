"""Atomic updates, made by one instruction, by a loop of compare-and-swap, or under a lock.

Where several work-items update one place, the order does not matter to the total, and the old value is not used.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from arithmetic import OPERATIONS, on_scalars
from datatypes import INT
from emitter import integer
from groups import ACQUIRE, ACQUIRE_RELEASE, COMBINERS, LOCAL_AND_GLOBAL_MEMORY, RELEASE, SEQUENTIAL, rank_in, size_of
from memory import Place
from tree import DEVICE, SUB_GROUP, WORK_GROUP, Expression, Node, node

ORDERS = {0: "monotonic", ACQUIRE: "acquire", RELEASE: "release", ACQUIRE_RELEASE: "acq_rel", SEQUENTIAL: "seq_cst"}
SCOPES = {0: "", DEVICE: 'syncscope("device")', WORK_GROUP: 'syncscope("workgroup")', SUB_GROUP: 'syncscope("subgroup")'}
#: Far more than a right program takes, and few enough that a wrong one ends.
MOST_TRIES = 1 << 20


def atomic(e, name, ty, pointer, scope, orders, *operands):
    return e.builtin(None if name == "Store" else ty, "Atomic" + name, pointer, e.opaque(scope),
                     *[e.opaque(order and order | LOCAL_AND_GLOBAL_MEMORY) for order in orders], *operands, pointee=ty)


def retry(e, first, attempt):
    """Repeats `attempt`, which takes what the last one gave, and returns that and whether it succeeded."""
    state, tries, head, end = e.fresh("state"), e.fresh("tries"), e.fresh("retry"), e.fresh("done")
    e.declare(state, first)
    e.declare(tries, integer(0))
    e.jump(head)
    e.start(head, [state, tries])
    following, done = attempt(e.get(state))
    e.set(state, following)
    e.set(tries, e.binary("add", e.get(tries), 1))
    e.branch(e.binary("or", done, e.compare("eq", e.get(tries), MOST_TRIES)), end, head)
    e.start(end)
    return e.get(state)


@node
class Update(Expression):
    """Combines the place with `value`, or without a `name` replaces it. Gives the old value."""
    place: Place
    name: str | None
    value: Expression
    #: "builtin", "atomicrmw", "retry" or "lock".
    method: str
    scope: int
    order: int
    lock: Place | None = None

    @property
    def type(self):
        return self.place.type

    def combine(self, e, old, value):
        return OPERATIONS[self.name].emit(e, old, value) if self.name else value

    def by_retry(self, e, pointer, value):
        bits = self.type.integer()

        def attempt(expected):
            new = e.cast("bitcast", self.combine(e, e.cast("bitcast", expected, self.type), value), bits)
            seen = atomic(e, "CompareExchange", bits, pointer, self.scope, [self.order, 0], new, expected)
            return seen, e.compare("eq", seen, expected)

        return e.cast("bitcast", retry(e, atomic(e, "Load", bits, pointer, self.scope, [0]), attempt), self.type)

    def under_lock(self, e, pointer, value):
        """The lock is given back inside the loop, so that its holder never waits for those who spin."""
        lock = self.lock.emit(e)

        def attempt(old):
            result, held, end = e.fresh("old"), e.fresh("held"), e.fresh("tried")
            e.declare(result, old)
            taken = e.compare("eq", atomic(e, "Exchange", INT, lock, self.scope, [ACQUIRE], integer(1)), 0)
            e.branch(taken, held, end)
            e.start(held)
            e.set(result, e.load(self.type, pointer))
            e.store(self.combine(e, e.get(result), value), pointer)
            atomic(e, "Store", INT, lock, self.scope, [RELEASE], integer(0))
            e.jump(end)
            e.start(end)
            return e.get(result), taken

        return retry(e, value, attempt)

    def emit(self, e):
        value, pointer, row = self.value.emit(e), self.place.emit(e), COMBINERS.get(self.name)
        if self.method == "builtin":
            return atomic(e, row.atomic if row else "Exchange", self.type, pointer, self.scope, [self.order], value)
        if self.method == "atomicrmw":
            return e.emit(self.type, f"atomicrmw {row.in_llvm if row else 'xchg'} {pointer}, {value} "
                                     f"{SCOPES[self.scope]} {ORDERS[self.order]}")
        return (self.by_retry if self.method == "retry" else self.under_lock)(e, pointer, value)

    def run(self, m):
        [values], packing, olds = self.value.run(m), self.type.packing, []
        join = on_scalars(self.name, self.type) if self.name else lambda _, new: new
        for address, value in zip(self.place.run(m), values):
            olds += packing.unpack_from(m.memory, address)
            packing.pack_into(m.memory, address, join(olds[-1], value))
        return [olds]


@node
class Await(Node):
    """Each work-item of the group raises a counter by one, and then polls it.

    It waits for `everyone`, or else for as many as its own rank, so that the lanes stop polling at different times.
    """
    counter: Place
    scope: int
    everyone: bool

    def emit(self, e):
        counter, wanted = self.counter.emit(e), (size_of if self.everyone else rank_in)(e, self.scope)
        atomic(e, "IAdd", INT, counter, self.scope, [RELEASE], integer(1))

        def attempt(_):
            seen = atomic(e, "Load", INT, counter, self.scope, [ACQUIRE])
            return seen, e.compare("uge", seen, wanted)

        retry(e, wanted, attempt)

    def run(self, m):
        for address in self.counter.run(m):
            INT.packing.pack_into(m.memory, address, INT.packing.unpack_from(m.memory, address)[0] + 1)


@node
class AtomicLoad(Expression):
    place: Place
    scope: int
    order: int

    @property
    def type(self):
        return self.place.type

    def emit(self, e):
        return atomic(e, "Load", self.type, self.place.emit(e), self.scope, [self.order])

    def run(self, m):
        return m.load(self.type, self.place.run(m))

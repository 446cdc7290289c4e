"""Draws kernels: their launches and statements.

Barriers and uniform collectives are drawn only where the control flow is uniform enough. So a loop or a function is given
its level before its body, and its jumps keep to that level.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import random
from contextlib import contextmanager

from arithmetic import Below, Operation
from atomics import AtomicLoad, Await, Update
from control import Call, Exit, If, Jump, Loop, Returnable, Search, Switch
from datatypes import BYTE, INT, LONG, Number
from groups import ACQUIRE, ACQUIRE_RELEASE, COMBINERS, FLOAT_COMBINERS, INTEGER_COMBINERS, RELEASE, SEQUENTIAL, Barrier, IsFirst
from kernel import Kernel, cell
from machine import Launch
from memory import Cell, Copy, Fill, Load, Region, Store, Swap
from tree import DEVICE, SUB_GROUP, WORK_GROUP, WORK_ITEM, Assign, Block, Discard
from values import Values, number

#: The weight of each method of Statements.
SIMPLE = {"assign": 5, "compute": 3, "store": 3, "copy": 2, "swap": 1, "fill": 0.3, "set_pointer": 2, "test_pointer": 1,
          "together": 7, "own_atomic": 1, "count": 3, "tickets": 0.5, "search": 0.7}
MEETING = {"exchange": 3, "tally": 2, "poll": 1, "barrier": 0.5}
COMPOUND = {"branch": 6, "loop": 4, "switch": 1, "call": 1.5}
LEAVING = {"jump": 6}
DEEPEST = 3
NOTHING = Block(())


class Statements(Values):
    def __init__(self, rng, without):
        super().__init__(rng, without)
        self.launch = self.any_launch()
        #: The jumps that are in scope, each with its level; and the functions, likewise.
        self.jumps, self.functions = [], []
        self.depth = 0
        # A kernel that has only some kinds of statement combines them more often.
        self.kinds = {name: weight * (name == "assign" or rng.random() < 0.7)
                      for name, weight in {**SIMPLE, **MEETING, **COMPOUND, **LEAVING}.items()}

    def any_launch(self):
        rng = self.rng
        lanes = int(self.pick({"size 8": 1, "size 16": 1, "size 32": 2}).split()[1])
        kind = self.pick({"whole sub-groups": 6, "short sub-groups": 3, "rows": 1, "odd rows": 1})
        local = {"whole sub-groups": (lanes * rng.choice([1, 2, 2, 3, 96 // lanes]), 1, 1),
                 "short sub-groups": (rng.randint(1, 80), 1, 1),
                 "rows": (lanes, rng.randint(1, 2), rng.randint(1, 2)),
                 "odd rows": (rng.randint(1, 7), rng.randint(2, 5), rng.randint(1, 3))}[kind]
        groups, flat = rng.choice([1, 2, 2]), "rows" not in kind
        return Launch(local, lanes, groups, 0 if flat else rng.randrange(3), rng.randint(1, 99) * self.chance(0.03, "offsets"),
                      rng.randrange(local[0]) * (flat and groups > 1 and self.chance(0.06, "uneven groups")))

    @contextmanager
    def changed(self, **attributes):
        before = {name: getattr(self, name) for name in attributes}
        vars(self).update(attributes)
        yield
        vars(self).update(before)

    def any_level(self):
        return max(self.level, self.rng.choices([WORK_GROUP, SUB_GROUP, WORK_ITEM], [2, 2, 5])[0])

    def statement(self):
        possible = {**SIMPLE, **(MEETING if self.level < WORK_ITEM else {}),
                    **(COMPOUND if self.depth < DEEPEST and self.budget > 1 else {}),
                    **(LEAVING if any(level >= self.level for _, level in self.jumps) else {})}
        self.budget -= 1
        return getattr(self, self.pick({name: self.kinds[name] for name in possible}))()

    def block(self, level, least=1):
        with self.changed(level=level, depth=self.depth + 1):
            return Block([self.statement() for index in range(self.rng.randint(least, 3)) if index < least or self.budget > 0])

    def observe(self, value):
        return Assign(self.hash, Operation(INT, "add", [Operation(INT, "mul", [self.hash, number(33)]), self.digest(value)]))

    def assign(self):
        target = self.rng.choice([*self.numbers[1:] * 3, self.whole])
        value = self.value(target.type)
        if isinstance(target.type, Number) and not target.type.floating and self.chance(0.6):
            value = Operation(target.type, self.rng.choice(["add", "xor"]), [target, value])
        return Assign(target, value)

    def compute(self):
        return self.observe(self.value(self.rng.choice([*self.scalars, INT]), depth=3))

    def store(self):
        place = self.within(self.root(True), False)
        return Store(place, self.value(place.type, depth=1))

    def copy(self):
        to = self.within(self.root(True), False)
        source = self.place_of(to.type, False)
        if not source:
            return self.store()
        from_table = isinstance(source, Cell) and source.region.shared
        return Copy(to, source, not from_table) if self.chance(0.5) else Store(to, Load(source))

    def swap(self):
        return Swap(self.root(True), self.root(True))

    def fill(self):
        return Fill(self.within(self.root(True), False), self.operand(BYTE, WORK_ITEM, 0))

    def set_pointer(self):
        if self.chance(0.4, "kept pointers"):
            return Block([Store(Cell(self.kept_pointers, self.index(3)), self.pointer(2)), self.test_pointer()])
        return Assign(self.rng.choice(self.pointers), self.pointer(2))

    def test_pointer(self):
        return self.observe(self.pointer_test())

    def together(self):
        return self.observe(self.group_operation(self.launch.sub_group))

    def barrier(self, scope=None):
        return Barrier(scope or self.meeting_scope(), self.rng.choice([ACQUIRE_RELEASE, SEQUENTIAL]))

    def other_cell(self, scope):
        region = self.rng.choice([each for each in self.regions if each.home != "stack"])
        return Cell(region, self.index(2), scope, Below(self.value(INT, scope, 1), 50))

    def exchange(self):
        scope = self.meeting_scope()
        other = self.other_cell(scope)
        if self.chance(0.6):
            access = self.observe(Load(self.within(other, True)))
        else:
            place = self.within(other, False)
            with self.changed(may_load=False):
                access = Store(place, self.value(place.type, depth=1))
        return Block([self.store()] * self.chance(0.5) + [Block((self.barrier(scope), access, self.barrier(scope)))])

    def update(self, place, scope, value=None, name=None, may_lock=False):
        """With a scope that covers `scope`."""
        ty = place.type
        if not value:
            name = self.rng.choice(list(FLOAT_COMBINERS) if ty.floating else [*INTEGER_COMBINERS, "add"])
        direct = not name or bool(COMBINERS[name].atomic)
        method = "atomicrmw" if ty.bits < 32 else self.pick({"builtin": 4 * direct, "atomicrmw": direct, "retry": 4, "lock": may_lock})
        if method == "atomicrmw" and not direct:
            name = "add"
        lock = cell(Region(self.fresh("lock"), INT, 1, "buffer", shared=True)) if method == "lock" else None
        order = self.rng.choice([0, 0, 0, 0, ACQUIRE, RELEASE, ACQUIRE_RELEASE, SEQUENTIAL])
        return Update(place, name, value or self.combinable(ty), method, self.rng.randint(DEVICE, scope), order, lock)

    def own_atomic(self):
        place = self.place_of(INT, True) or self.place_of(LONG, True)
        if not place:
            return self.count()
        return self.observe(self.update(place, SUB_GROUP, self.value(place.type, depth=0) if self.chance(0.2) else None))

    def counter_type(self):
        name = self.pick({"i32 atomics": 6, "i64 atomics": 2, "f32 atomics": 3, "f64 atomics": 1, "i8 atomics": 0.5, "i16 atomics": 0.5})
        return Number(int(name.split()[0][1:]), floating=name[0] == "f")

    def count(self):
        ty = self.counter_type()
        region = Region(self.fresh("counters"), ty, self.rng.choice([1, 1, 4]), "buffer",
                        None if ty.floating else self.rng.getrandbits(12), shared=True)
        update = Discard(self.update(Cell(region, self.index(region.count)), DEVICE, may_lock=True))
        return Block([update, self.together()]) if self.chance(0.5) else update

    def tickets(self):
        """Who gets which ticket is open, but their sum is not."""
        following, total = (cell(Region(self.fresh(name), INT, 1, "buffer", shared=True)) for name in ["ticket", "total"])
        return Discard(self.update(total, DEVICE, self.update(following, DEVICE, number(1), "add"), "add"))

    def group_counter(self, scope, first):
        """A cell for each group, and the statements that give it its first value."""
        home = self.rng.choice(["local variable", "local variable", "buffer"])
        counter = Cell(Region(self.fresh("tally"), first.type, 1, home), number(0), scope)
        return counter, (If(IsFirst(scope), Block((Store(counter, first),)), NOTHING), self.barrier(scope))

    def poll(self):
        """A barrier made of atomics, and then a look at another's cell or an operation together."""
        scope, everyone = self.meeting_scope(), self.chance(0.5)
        counter, reset = self.group_counter(scope, number(0))
        after = self.observe(Load(self.within(self.other_cell(scope), True))) if everyone else self.together()
        return Block((*reset, Block([self.store()] * everyone), Await(counter, scope, everyone), after, self.barrier(scope)))

    def tally(self):
        """A group counts, and then all of it read the total."""
        scope, ty = self.meeting_scope(), self.counter_type()
        total, reset = self.group_counter(scope, number(0, ty) if ty.floating else self.constant(ty))
        update = Discard(self.update(total, scope))
        if self.chance(0.4):
            update = If(self.condition(depth=0), Block((update,)), NOTHING)
        read = AtomicLoad(total, scope, self.rng.choice([0, ACQUIRE])) if ty == INT and self.chance(0.5) else Load(total)
        return Block((*reset, update, self.barrier(scope), self.observe(read), self.barrier(scope)))

    def branch(self):
        level = self.any_level()
        branch = If(self.condition(level), self.block(level), self.block(level) if self.chance(0.4) else NOTHING)
        if self.chance(0.15, "short circuits"):
            with self.changed(level=level):
                branch.second, branch.needs_both = self.condition(level), self.chance(0.5)
        return branch

    def switch(self):
        level = self.any_level()
        return Switch(Below(self.value(INT, level, 1), 3), tuple(self.block(level, least) for least in [0, 1, 1]))

    def loop(self):
        level, name = self.any_level(), self.fresh("round")
        rounds = Below(self.value(INT, level, 1), 4) if self.chance(0.85) else number(self.rng.randint(1, 3))
        jumps = [jump for jump in self.jumps if jump[0][1] in ("return", "exit")]
        jumps += [((name, kind), level) for kind in ["break", "continue"] if kind not in self.without]
        with self.changed(loops=[*self.loops, name], jumps=jumps):
            return Loop(name, rounds, self.block(level, 2))

    def search(self):
        return self.observe(Search(self.value(INT, depth=1), self.rng.randint(2, 6), self.rng.choice([1, 2, 4, 8])))

    def jump(self):
        target, level = self.rng.choice([jump for jump in self.jumps if jump[1] >= self.level])
        if target[1] == "exit":
            return Exit(self.condition(level), Store(cell(self.hash.backing), self.hash))
        return Jump(self.condition(level), target)

    def returnable(self, level, kind, body):
        name = self.fresh("function")
        with self.changed(level=level, loops=[], jumps=[((name, kind), level)] * (kind not in self.without)):
            return Returnable(name, body())

    def call(self):
        known = [call for call, level in self.functions if level >= self.level]
        if known and self.chance(0.7):
            return self.rng.choice(known)
        level = self.any_level()
        call = Call(self.returnable(level, "return", lambda: self.block(level, 2)), self.rng.choice(["", "noinline"]))
        self.functions.append((call, level))
        return call

    def sequence(self, budget):
        self.budget, statements = budget, []
        while self.budget > 0:
            statements.append(self.statement())
        return Block(statements)

    def body(self, budget):
        """Some kernels end with a part that work-items may leave early."""
        if not self.chance(0.2):
            return self.sequence(budget)
        level, kind = self.any_level(), self.rng.choice(["return", "exit"])
        return Block([self.sequence(budget // 3), self.returnable(level, kind, lambda: self.sequence(budget - budget // 3))])


def kernel(seed, index, statements, without=()):
    """`without` names choices that are not to be made: kinds of statement, and the words given to `pick` and `chance`."""
    rng = random.Random(f"{seed} {index}")
    draw = Statements(rng, set(without))
    result = Kernel(f"k{index}", draw.launch, draw.body(statements), rng.getrandbits(32), plain=draw.chance(0.35, "plain"),
                    restrict=draw.chance(0.2, "restrict"), states_group_size=draw.chance(0.2),
                    states_sub_group_size=draw.launch.sub_group != 32 or not draw.chance(0.5, "default size"))
    result.lay_out()
    return result

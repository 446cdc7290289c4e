"""What work-items do together: barriers, votes, shuffles, reductions and scans."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections import namedtuple
from functools import reduce
from itertools import accumulate, groupby

from arithmetic import on_scalars
from datatypes import BOOL, INT, Number
from emitter import integer
from tree import SUB_GROUP, WORK_GROUP, Expression, Node, node

#: An operation whose result does not depend on the order of its operands, and its names in SPIR-V and in `atomicrmw`.
Combiner = namedtuple("Combiner", "uniform non_uniform atomic in_llvm identity")
INTEGER_COMBINERS = {
    "add": Combiner("IAdd", "IAdd", "IAdd", "add", lambda ty: 0),
    "mul": Combiner("IMulKHR", "IMul", None, None, lambda ty: 1),
    "smin": Combiner("SMin", "SMin", "SMin", "min", lambda ty: (1 << ty.bits - 1) - 1),
    "smax": Combiner("SMax", "SMax", "SMax", "max", lambda ty: 1 << ty.bits - 1),
    "umin": Combiner("UMin", "UMin", "UMin", "umin", lambda ty: (1 << ty.bits) - 1),
    "umax": Combiner("UMax", "UMax", "UMax", "umax", lambda ty: 0),
    "and": Combiner("BitwiseAndKHR", "BitwiseAnd", "And", "and", lambda ty: (1 << ty.bits) - 1),
    "or": Combiner("BitwiseOrKHR", "BitwiseOr", "Or", "or", lambda ty: 0),
    "xor": Combiner("BitwiseXorKHR", "BitwiseXor", "Xor", "xor", lambda ty: 0),
}
FLOAT_COMBINERS = {
    "fadd": Combiner("FAdd", "FAdd", "FAddEXT", "fadd", lambda ty: 0),
    "fmin": Combiner("FMin", "FMin", "FMinEXT", "fmin", lambda ty: ty.round([float("inf")])[0]),
    "fmax": Combiner("FMax", "FMax", "FMaxEXT", "fmax", lambda ty: ty.round([-float("inf")])[0]),
}
COMBINERS = {**INTEGER_COMBINERS, **FLOAT_COMBINERS}
REDUCE, INCLUSIVE, EXCLUSIVE, CLUSTERED = range(4)
ACQUIRE, RELEASE, ACQUIRE_RELEASE, SEQUENTIAL = 2, 4, 8, 16
LOCAL_AND_GLOBAL_MEMORY = 0x300


def rank_in(e, scope):
    if scope == SUB_GROUP:
        return e.query("SubgroupLocalInvocationId")
    return e.query("LocalInvocationIndex") if e.kernel.launch.dimensions > 1 else e.query("LocalInvocationId", 0)


def size_of(e, scope):
    if scope == SUB_GROUP:
        return e.query("SubgroupSize")
    launch = e.kernel.launch
    return e.query("WorkgroupSize", 0) if launch.dimensions == 1 else integer(launch.group_size)


def ballot(e, condition):
    return e.builtin(INT.vector(4), "GroupNonUniformBallot", integer(SUB_GROUP), condition)


def first_word(e, bits):
    return e.emit(INT, f"extractelement {bits}, i32 0")


@node
class Barrier(Node):
    scope: int
    order: int

    def emit(self, e):
        e.builtin(None, "ControlBarrier", integer(self.scope), integer(self.scope), e.opaque(self.order | LOCAL_AND_GLOBAL_MEMORY))

    def run(self, m):
        # Holds the generator to its word that all of a group get here.
        assert all(len(ranks) == sizes[0] for ranks, sizes in m.groups(self.scope, m.of_active(m.size[self.scope])))


@node
class IsFirst(Expression):
    scope: int
    type = BOOL

    def emit(self, e):
        return e.compare("eq", rank_in(e, self.scope), 0)

    def run(self, m):
        return [[item == m.first[self.scope][item] for item in m.active]]

    def simpler(self):
        return []


@node
class Collective(Expression):
    """A reduction or scan. If it is not `uniform`, it is among the active work-items of a sub-group."""
    type: Number
    name: str
    value: Expression
    scope: int
    uniform: bool
    mode: int
    cluster: int = 0

    def emit(self, e):
        row = COMBINERS[self.name]
        return e.builtin(self.type, "Group" + row.uniform if self.uniform else "GroupNonUniform" + row.non_uniform,
                         integer(self.scope), integer(self.mode), self.value.emit(e),
                         *[integer(self.cluster)] * (self.mode == CLUSTERED))

    def run(self, m):
        join, results = on_scalars(self.name, self.type), []
        for ranks, values in m.groups(self.scope, self.value.run(m)[0]):
            if self.mode == INCLUSIVE:
                results += accumulate(values, join)
            elif self.mode == EXCLUSIVE:
                results += accumulate(values[:-1], join, initial=COMBINERS[self.name].identity(self.type))
            else:
                for _, pairs in groupby(zip(ranks, values), lambda pair: self.mode == CLUSTERED and pair[0] // self.cluster):
                    cluster = [value for _, value in pairs]
                    results += [reduce(join, cluster)] * len(cluster)
        return [results]


@node
class Vote(Expression):
    """All, Any or AllEqual."""
    name: str
    value: Expression
    scope: int
    uniform: bool
    type = BOOL

    def emit(self, e):
        return e.builtin(BOOL, ("Group" if self.uniform else "GroupNonUniform") + self.name, integer(self.scope), self.value.emit(e))

    def run(self, m):
        decide = {"All": all, "Any": any, "AllEqual": lambda values: len(set(values)) == 1}[self.name]
        return [[result for _, values in m.groups(self.scope, self.value.run(m)[0]) for result in [decide(values)] * len(values)]]


@node
class Elect(Expression):
    type = BOOL

    def emit(self, e):
        return e.builtin(BOOL, "GroupNonUniformElect", integer(SUB_GROUP))

    def run(self, m):
        return [[rank == ranks[0] for ranks, in m.groups(SUB_GROUP) for rank in ranks]]


@node
class Ballot(Expression):
    """Its first word, or with a `mode` the count of its bits."""
    condition: Expression
    mode: int | None
    type = INT

    def emit(self, e):
        bits = ballot(e, self.condition.emit(e))
        if self.mode is None:
            return first_word(e, bits)
        return e.builtin(INT, "GroupNonUniformBallotBitCount", integer(SUB_GROUP), integer(self.mode), bits)

    def run(self, m):
        results = []
        for ranks, votes in m.groups(SUB_GROUP, self.condition.run(m)[0]):
            bits = sum(vote << rank for rank, vote in zip(ranks, votes))
            for rank in ranks:
                counted = {INCLUSIVE: (2 << rank) - 1, EXCLUSIVE: (1 << rank) - 1}.get(self.mode, -1)
                results.append(bits if self.mode is None else (bits & counted).bit_count())
        return [results]


@node
class Broadcast(Expression):
    """From the rank `source`, modulo the group's size. Without one, from the first active work-item of the sub-group."""
    type: Number
    value: Expression
    scope: int
    source: Expression | None

    def emit(self, e):
        value = self.value.emit(e)
        if not self.source:
            return e.builtin(self.type, "GroupNonUniformBroadcastFirst", integer(SUB_GROUP), value)
        rank = e.binary("urem", self.source.emit(e), size_of(e, self.scope))
        if self.scope == WORK_GROUP:
            x, y, _ = e.kernel.launch.local
            rank = e.cast("zext", rank, Number(64))
            if e.kernel.launch.dimensions > 1:
                ids = [e.binary("urem", rank, x), e.binary("urem", e.binary("udiv", rank, x), y), e.binary("udiv", rank, x * y)]
                rank = integer(0, Number(64, 3))
                for axis, each in enumerate(ids):
                    rank = e.emit(rank.type, f"insertelement {rank}, {each}, i32 {axis}")
        return e.builtin(self.type, "GroupBroadcast", integer(self.scope), value, rank)

    def run(self, m):
        columns, sources = self.value.run(m), self.source.run(m)[0] if self.source else [0] * len(m.active)
        return [[result for _, values, ranks in m.groups(self.scope, column, sources)
                 for result in [values[ranks[0] % len(values)]] * len(values)] for column in columns]


#: The lane that each shuffle reads, as an instruction on the own lane and the operand.
SHUFFLES = {"GroupNonUniformShuffle": None, "GroupNonUniformShuffleXor": "xor", "GroupNonUniformShuffleUp": "sub",
            "GroupNonUniformShuffleDown": "add", "GroupNonUniformRotateKHR": "add",
            "SubgroupShuffleINTEL": None, "SubgroupShuffleXorINTEL": "xor",
            "SubgroupShuffleUpINTEL": "sub", "SubgroupShuffleDownINTEL": "add"}
#: These take the values of two sub-groups. Given the same twice, they rotate.
PAIRED = ["SubgroupShuffleUpINTEL", "SubgroupShuffleDownINTEL"]
ROTATIONS = ["GroupNonUniformRotateKHR", *PAIRED]


@node
class Shuffle(Expression):
    """Keeps the own value where the lane to read is absent, as the instruction's result is undefined there."""
    type: Number
    name: str
    value: Expression
    operand: Expression
    #: All of the sub-group are here, so it takes no ballot to know which lanes are present.
    uniform: bool

    def emit(self, e):
        lanes = e.kernel.launch.sub_group
        value, operand = self.value.emit(e), e.binary("and", self.operand.emit(e), lanes - 1)
        result = e.builtin(self.type, self.name, *[integer(SUB_GROUP)] * ("INTEL" not in self.name),
                           *[value] * (1 + (self.name in PAIRED)), operand)
        source = e.binary(SHUFFLES[self.name], rank_in(e, SUB_GROUP), operand) if SHUFFLES[self.name] else operand
        if self.name in ROTATIONS:
            source = e.binary("and", source, lanes - 1)
        present = e.compare("ult", source, size_of(e, SUB_GROUP))
        if not self.uniform:
            active = e.binary("lshr", first_word(e, ballot(e, integer(1, BOOL))), e.binary("and", source, 31))
            present = e.binary("and", present, e.cast("trunc", active, BOOL))
        return e.select(present, result, value)

    def run(self, m):
        lanes, columns, rows = m.launch.sub_group, self.value.run(m), []
        find = on_scalars(SHUFFLES[self.name], INT) if SHUFFLES[self.name] else lambda _, operand: operand
        for ranks, operands in m.groups(SUB_GROUP, self.operand.run(m)[0]):
            row_of = {rank: len(rows) + place for place, rank in enumerate(ranks)}
            for rank, operand in zip(ranks, operands):
                source = find(rank, operand % lanes)
                rows.append(row_of.get(source % lanes if self.name in ROTATIONS else source, row_of[rank]))
        return [[column[row] for row in rows] for column in columns]

"""The reference: all work-items of a launch take each step together, and those of another path wait.

So work-items that take one path always meet, and a barrier has nothing to do.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
from dataclasses import dataclass
from itertools import groupby

from tree import DEVICE, SUB_GROUP, WORK_GROUP


@dataclass(frozen=True)
class Launch:
    local: tuple
    sub_group: int
    #: The work-groups stand in a row along `axis`, where the range starts at `offset`.
    groups: int = 1
    axis: int = 0
    offset: int = 0
    #: The work-items that the last group lacks, in a launch of one dimension.
    missing: int = 0

    @property
    def group_size(self):
        return math.prod(self.local)

    @property
    def items(self):
        return self.group_size * self.groups - self.missing

    @property
    def dimensions(self):
        return 3 if self.axis or self.group_size != self.local[0] else 1

    @property
    def sizes(self):
        return [size * self.groups - self.missing if axis == self.axis else size for axis, size in enumerate(self.local)]

    @property
    def offsets(self):
        return [self.offset * (axis == self.axis) for axis in range(3)]


class Machine:
    def __init__(self, launch, argument, memory, addresses):
        self.launch, self.argument, self.memory, self.addresses = launch, argument, memory, addresses
        self.active = list(range(launch.items))
        self.variables = {}
        #: For each jump that is in scope, those who have taken it.
        self.waiting = {}
        group, lanes = launch.group_size, launch.sub_group
        #: For each scope and work-item, the first work-item of its group, and how many that has.
        self.first = {DEVICE: [0] * launch.items,
                      WORK_GROUP: [item - item % group for item in self.active],
                      SUB_GROUP: [item - item % group % lanes for item in self.active]}
        self.size = {WORK_GROUP: [min(group, launch.items - first) for first in self.first[WORK_GROUP]]}
        self.size[SUB_GROUP] = [min(lanes, size - first % group)
                                for first, size in zip(self.first[SUB_GROUP], self.size[WORK_GROUP])]

    def of_active(self, column):
        return column if len(self.active) == len(column) else [column[item] for item in self.active]

    def assign(self, name, columns):
        """Columns are shared, so none is changed in place."""
        if len(self.active) < self.launch.items:
            old = self.variables.get(name) or [[0] * self.launch.items] * len(columns)
            merged = [list(column) for column in old]
            for whole, column in zip(merged, columns):
                for item, value in zip(self.active, column):
                    whole[item] = value
            columns = merged
        self.variables[name] = columns

    def split(self, column):
        """The active work-items for which the column is true, and the others."""
        return ([item for item, value in zip(self.active, column) if value],
                [item for item, value in zip(self.active, column) if not value])

    def run_with(self, items, statement):
        """Returns those who get to its end."""
        self.active = items
        statement.run(self)
        return self.active

    def groups(self, scope, *columns):
        """For each group that has active work-items: their ranks in it, and their part of each column."""
        start = 0
        for first, items in groupby(self.active, self.first[scope].__getitem__):
            ranks = [item - first for item in items]
            yield ranks, *(column[start:start + len(ranks)] for column in columns)
            start += len(ranks)

    def query(self, name, axis):
        launch, group, axis = self.launch, self.launch.group_size, axis or 0
        stride, along = math.prod(launch.local[:axis]), axis == launch.axis

        def local_id(item):
            return item % group // stride % launch.local[axis]

        answer = {
            "LocalInvocationId": local_id,
            "LocalInvocationIndex": lambda item: item % group,
            "GlobalInvocationId": lambda item: local_id(item) + along * (launch.offset + item // group * launch.local[axis]),
            "WorkgroupId": lambda item: along * (item // group),
            "WorkgroupSize": lambda item: self.size[WORK_GROUP][item] if launch.missing and along else launch.local[axis],
            "NumWorkgroups": lambda item: launch.groups if along else 1,
            "GlobalSize": lambda item: launch.sizes[axis],
            "GlobalOffset": lambda item: launch.offset * along,
            "SubgroupId": lambda item: item % group // launch.sub_group,
            "SubgroupLocalInvocationId": lambda item: item % group % launch.sub_group,
            "SubgroupSize": self.size[SUB_GROUP].__getitem__,
            "NumSubgroups": lambda item: -(-self.size[WORK_GROUP][item] // launch.sub_group),
        }[name]
        return list(map(answer, self.active))

    def load(self, ty, addresses):
        read, memory = ty.packing.unpack_from, self.memory
        return list(zip(*[read(memory, address) for address in addresses]))

    def store(self, ty, addresses, columns):
        write, memory = ty.packing.pack_into, self.memory
        for address, scalars in zip(addresses, zip(*columns)):
            write(memory, address, *scalars)

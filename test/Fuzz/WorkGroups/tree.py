"""What the nodes of a kernel have in common.

Each node can `emit` its IR through an Emitter, and `run` on the Machine. A node is defined and free of races whatever
values its operands have, so the reducer may drop any statement from a list, and replace an expression by one that
`simpler` offers. Statements that depend on each other stand in a tuple, which the reducer leaves whole.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from dataclasses import dataclass

#: SPIR-V's scopes. They also say who agrees on a value or a branch: a whole work-group, a sub-group, or nobody.
DEVICE, WORK_GROUP, SUB_GROUP, WORK_ITEM = 1, 2, 3, 4

node = dataclass(eq=False)


class Node:
    def children(self):
        for value in vars(self).values():
            if isinstance(value, Node):
                yield value
            elif isinstance(value, (list, tuple)):
                yield from (each for each in value if isinstance(each, Node))

    def walk(self):
        work = [self]
        while work:
            yield (found := work.pop())
            work.extend(found.children())

    def simpler(self):
        return []


class Expression(Node):
    """`run` gives a column for each scalar of its `type`, with a row for each active work-item."""

    def simpler(self):
        return [Constant(self.type, (0,) * self.type.count)]


class Transparent(Expression):
    """As many work-items agree on each operand as on the result, so an operand can stand in for it."""

    def simpler(self):
        return super().simpler() + [each for each in self.children() if isinstance(each, Expression) and each.type == self.type]


@node
class Constant(Expression):
    type: object
    scalars: tuple

    def emit(self, e):
        return e.constant(self.type, self.scalars)

    def run(self, m):
        return [[scalar] * len(m.active) for scalar in self.scalars]

    def simpler(self):
        return []


@node
class Block(Node):
    statements: list | tuple

    def emit(self, e):
        for statement in self.statements:
            statement.emit(e)

    def run(self, m):
        for statement in self.statements:
            if m.active:
                statement.run(m)


@node
class Variable(Expression):
    """Its first and last value are in the Region `backing`. Without one, it starts as zero."""
    name: str
    type: object
    backing: object = None

    def emit(self, e):
        return e.get(self.name)

    def run(self, m):
        return [m.of_active(column) for column in m.variables[self.name]]


@node
class Assign(Node):
    target: Variable
    value: Expression

    def emit(self, e):
        e.set(self.target.name, self.value.emit(e))

    def run(self, m):
        m.assign(self.target.name, self.value.run(m))


@node
class Discard(Node):
    value: Expression

    def emit(self, e):
        self.value.emit(e)

    def run(self, m):
        self.value.run(m)

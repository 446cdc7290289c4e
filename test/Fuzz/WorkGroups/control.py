"""Branches, loops, jumps and calls."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from itertools import accumulate, count, islice

from datatypes import INT, Aggregate
from emitter import Emitter, Value, integer
from tree import Assign, Block, Expression, Node, node


def emit_arms(e, labels, arms):
    end = e.fresh("join")
    for label, arm in zip(labels, arms):
        e.start(label)
        arm.emit(e)
        e.jump(end)
    e.start(end)


@node
class If(Node):
    """With `second`, the test is `condition && second`, or `condition || second`, as branches."""
    condition: Expression
    then: Block
    otherwise: Block
    second: Expression | None = None
    needs_both: bool = False

    def emit(self, e):
        then, otherwise, last = e.fresh("then"), e.fresh("else"), self.condition
        if self.second:
            more, last = e.fresh("test"), self.second
            e.branch(self.condition.emit(e), *([more, otherwise] if self.needs_both else [then, more]))
            e.start(more)
        e.branch(last.emit(e), then, otherwise)
        emit_arms(e, [then, otherwise], [self.then, self.otherwise])

    def run(self, m):
        taken, others = m.split(self.condition.run(m)[0])
        m.active = taken if self.needs_both else others
        if self.second and m.active:
            yes, no = m.split(self.second.run(m)[0])
            taken, others = (yes, sorted(others + no)) if self.needs_both else (sorted(taken + yes), no)
        m.active = sorted(m.run_with(taken, self.then) + m.run_with(others, self.otherwise))

    def simpler(self):
        return [self.then, self.otherwise] + [If(self.condition, self.then, self.otherwise)] * bool(self.second)


@node
class Switch(Node):
    """The selector is the index of an arm. The first is the default."""
    selector: Expression
    arms: tuple

    def emit(self, e):
        labels = [e.fresh("case") for _ in self.arms]
        cases = " ".join(f"i32 {index}, label %{label}" for index, label in enumerate(labels) if index)
        e.leave(f"switch {self.selector.emit(e)}, label %{labels[0]} [{cases}]", *labels)
        emit_arms(e, labels, self.arms)

    def run(self, m):
        chosen = list(zip(m.active, self.selector.run(m)[0]))
        m.active = sorted(item for index, arm in enumerate(self.arms)
                          for item in m.run_with([item for item, choice in chosen if choice == index], arm))

    def simpler(self):
        return list(self.arms)


@node
class Loop(Node):
    name: str
    rounds: Expression
    body: Block

    def emit(self, e):
        rounds, (head, body, latch, end) = self.rounds.emit(e), map(e.fresh, ["loop", "body", "next", "end"])
        changing = {self.name} | {each.target.name for each in self.body.walk() if isinstance(each, Assign)}
        if any(isinstance(each, Call) for each in self.body.walk()):
            changing |= {variable.name for variable in e.kernel.variables}

        def test(target):
            e.branch(e.compare("ult", e.get(self.name), rounds), target, end)

        e.declare(self.name, integer(0))
        # An optimiser moves the test to the end, and repeats it before the loop.
        if e.plain:
            e.jump(head)
            e.start(head)
            test(body)
            e.start(body)
        else:
            test(head)
            e.start(head, changing)
        outer, e.targets = e.targets, {**e.targets, (self.name, "continue"): latch, (self.name, "break"): end}
        self.body.emit(e)
        e.targets = outer
        e.jump(latch)
        e.start(latch)
        e.set(self.name, e.binary("add", e.get(self.name), 1))
        if e.plain:
            e.jump(head)
        else:
            test(head)
        e.start(end)

    def run(self, m):
        rounds = dict(zip(m.active, self.rounds.run(m)[0]))
        finished = m.waiting[self.name, "break"] = []
        for number in range(max(rounds.values()) + 1):
            m.active, leaving = m.split([number < rounds[item] for item in m.active])
            finished += leaving
            m.variables[self.name], m.waiting[self.name, "continue"] = number, []
            self.body.run(m)
            m.active = sorted(m.active + m.waiting.pop((self.name, "continue")))
        m.active = sorted(m.waiting.pop((self.name, "break")))

    def simpler(self):
        return [self.body]


@node
class Round(Expression):
    """The counter of a loop, or 0 if the reducer has removed that."""
    loop: str
    type = INT

    def emit(self, e):
        return e.get(self.loop) if (self.loop, "break") in e.targets else integer(0)

    def run(self, m):
        return [[m.variables[self.loop] if (self.loop, "break") in m.waiting else 0] * len(m.active)]


@node
class Search(Expression):
    """The sum of the first few numbers of a sequence that have a certain bit. Other rounds pass no exit of the loop."""
    start: Expression
    wanted: int
    bit: int
    type = INT

    def emit(self, e):
        number, left, total, head, hit, more, latch, end = map(e.fresh, "number left total search hit more next end".split())
        for name, value in {number: self.start.emit(e), left: integer(self.wanted), total: integer(0)}.items():
            e.declare(name, value)
        e.jump(head)
        e.start(head, {number, left, total})
        e.branch(e.compare("ne", e.binary("and", e.get(number), self.bit), 0), hit, latch)
        e.start(hit)
        e.set(total, e.binary("add", e.get(total), e.get(number)))
        e.branch(e.compare("eq", e.get(left), 1), end, more)
        e.start(more)
        e.set(left, e.binary("sub", e.get(left), 1))
        e.jump(latch)
        e.start(latch)
        # The low bits go through all their values, so the loop ends.
        e.set(number, e.binary("add", e.binary("mul", e.get(number), 5), 3))
        e.jump(head)
        e.start(end)
        return e.get(total)

    def run(self, m):
        def search(start):
            numbers = accumulate(count(), lambda number, _: (number * 5 + 3) % 2**32, initial=start)
            return sum(islice((number for number in numbers if number & self.bit), self.wanted)) % 2**32

        return [[search(start) for start in self.start.run(m)[0]]]


@node
class Jump(Node):
    """`if (condition) break`, `continue` or `return`. It does nothing if the reducer has removed its target."""
    condition: Expression
    target: tuple

    def emit(self, e):
        if self.target in e.targets:
            stay = e.fresh("stay")
            e.branch(self.condition.emit(e), e.targets[self.target], stay)
            e.start(stay)

    def run(self, m):
        if self.target in m.waiting:
            leaving, m.active = m.split(self.condition.run(m)[0])
            m.waiting[self.target] += leaving


@node
class Exit(Node):
    """Ends the work-item with a `ret` of its own, after one last statement."""
    condition: Expression
    last: Node

    def emit(self, e):
        leave, stay = e.fresh("exit"), e.fresh("stay")
        e.branch(self.condition.emit(e), leave, stay)
        e.start(leave)
        self.last.emit(e)
        e.do("ret void")
        e.start(stay)

    def run(self, m):
        leaving, staying = m.split(self.condition.run(m)[0])
        m.run_with(leaving, Block([self.last]))
        m.active = staying


@node
class Returnable(Node):
    """Statements that a Jump to (name, "return") leaves."""
    name: str
    body: Block

    def emit(self, e):
        end = e.targets[self.name, "return"] = e.fresh("return")
        self.body.emit(e)
        del e.targets[self.name, "return"]
        e.jump(end)
        e.start(end)

    def run(self, m):
        m.waiting[self.name, "return"] = []
        self.body.run(m)
        m.active = sorted(m.active + m.waiting.pop((self.name, "return")))


@node
class Call(Node):
    """The function gets the kernel's variables by reference in the plain shape. Otherwise it takes and returns their values."""
    function: Returnable
    attributes: str

    def define(self, e, symbol, shared, variables, result):
        inner, parameters = Emitter(e.kernel, e.module), []

        def parameter(ty):
            parameters.append(Value(ty, inner.fresh("%a")))
            return parameters[-1]

        inner.context = {key: (e.context[key][0], parameter(e.context[key][1].type)) for key in shared}
        inner.values = {variable.name: parameter(variable.type) for variable in variables}
        self.function.emit(inner)
        returned = Value(result, "poison") if result else "void"
        for index, variable in enumerate(variables):
            returned = inner.emit(result, f"insertvalue {returned}, {inner.get(variable.name)}, {index}")
        inner.do(f"ret {returned}")
        e.module[symbol] = (f"define internal spir_func {result or 'void'} @{symbol}({', '.join(map(str, parameters))}) "
                            f"convergent {'noinline optnone' if e.plain else self.attributes} {inner.body()}")

    def emit(self, e):
        symbol, variables = f"{e.kernel.name}_{self.function.name}", [] if e.plain else e.kernel.variables
        result = Aggregate(tuple(variable.type for variable in variables)) if variables else None
        if symbol not in e.module:
            self.define(e, symbol, e.kernel.context_keys, variables, result)
        arguments = [e.context[key][1] for key in e.kernel.context_keys] + [e.get(variable.name) for variable in variables]
        returned = e.call(result, symbol, arguments, "spir_func ")
        for index, variable in enumerate(variables):
            e.set(variable.name, e.emit(variable.type, f"extractvalue {returned}, {index}"))

    def run(self, m):
        self.function.run(m)

    def simpler(self):
        return [self.function]

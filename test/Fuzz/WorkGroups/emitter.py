"""Writes one function as textual IR, in either of two shapes.

In the optimised shape, variables are SSA values joined by phis. In the plain one they are on the stack and reached
through generic pointers, as DPC++ has them at -O0.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections import defaultdict, namedtuple
from itertools import count

from datatypes import BOOL, INT, LONG, POINTER, PRIVATE, Pointer


class Value(namedtuple("Value", "type name")):
    def __str__(self):
        return f"{self.type} {self.name}"


def integer(value, ty=INT):
    value %= 1 << ty.bits
    return Value(ty, f"splat (i{ty.bits} {value})" if ty.length else str(value))


class Emitter:
    def __init__(self, kernel, module):
        """`module` maps each symbol to its declaration or definition."""
        self.kernel, self.module, self.plain = kernel, module, kernel.plain
        self.numbers = count()
        #: What a callee needs too: the kernel's arguments, and addresses on the stack.
        self.context = {}
        #: The present value of each variable, in the optimised shape.
        self.values = {}
        #: The label of each jump that is in scope.
        self.targets = {}
        self.edges, self.phis = defaultdict(list), defaultdict(dict)
        self.label, self.blocks, self.allocas = "entry", {"entry": []}, []

    def fresh(self, prefix):
        return f"{prefix}{next(self.numbers)}"

    def do(self, instruction):
        self.blocks[self.label].append(instruction)

    def emit(self, ty, instruction):
        name = self.fresh("%t")
        self.do(f"{name} = {instruction}")
        return Value(ty, name)

    def constant(self, ty, scalars):
        return Value(ty, ty.spell(iter(scalars)))

    def binary(self, operation, left, right):
        right = integer(right, left.type) if isinstance(right, int) else right
        if (operation, right.name) in [("add", "0"), ("mul", "1")]:
            return left
        return self.emit(left.type, f"{operation} {left}, {right.name}")

    def compare(self, predicate, left, right):
        right = integer(right, left.type) if isinstance(right, int) else right
        return self.emit(BOOL.vector(left.type.length), f"{'f' if left.type.floating else 'i'}cmp {predicate} {left}, {right.name}")

    def select(self, condition, chosen, other):
        return self.emit(chosen.type, f"select {condition}, {chosen}, {other}")

    def cast(self, operation, value, ty):
        return value if value.type == ty else self.emit(ty, f"{operation} {value} to {ty}")

    def generic(self, pointer):
        return self.cast("addrspacecast", pointer, POINTER)

    def element(self, ty, pointer, *indices):
        return self.emit(pointer.type, f"getelementptr inbounds {ty}, {pointer}, {', '.join(map(str, indices))}")

    def load(self, ty, pointer, alignment=None):
        return self.emit(ty, f"load {ty}, {pointer}, align {alignment or ty.alignment}")

    def store(self, value, pointer, alignment=None):
        self.do(f"store {value}, {pointer}, align {alignment or value.type.alignment}")

    def alloca(self, ty):
        name = self.fresh("%s")
        self.allocas.append(f"{name} = alloca {ty}, align {ty.alignment}")
        return Value(Pointer(PRIVATE), name)

    def call(self, ty, symbol, arguments, convention=""):
        """Declares the function, unless the module has it. No type means void."""
        signature = f"{convention}{ty or 'void'} @{symbol}"
        self.module.setdefault(symbol, f"declare {signature}({', '.join(str(each.type) for each in arguments)})")
        text = f"call {signature}({', '.join(map(str, arguments))})"
        return self.emit(ty, text) if ty else self.do(text)

    def intrinsic(self, name, *arguments):
        ty = arguments[0].type
        return self.call(ty, f"llvm.{name}.{ty.suffix}", arguments)

    def builtin(self, ty, name, *arguments, pointee=None):
        """Calls a SPIR-V instruction by its name. A vector type that repeats must be the first."""
        name, parts = "__spirv_" + name, []
        for each in arguments:
            part = each.type.mangled_to(pointee) if isinstance(each.type, Pointer) else each.type.mangled
            parts.append("S_" if each.type.length and part in parts else part)
        return self.call(ty, f"_Z{len(name)}{name}{''.join(parts) or 'v'}", arguments, "spir_func ")

    def query(self, name, axis=None):
        """A built-in variable, as 32 bits."""
        ty = INT if "Subgroup" in name else LONG
        return self.cast("trunc", self.builtin(ty, "BuiltIn" + name, *([] if axis is None else [integer(axis)])), INT)

    def opaque(self, number):
        """A constant, which in the plain shape is known only at run time."""
        if not self.plain:
            return integer(number)
        slot = self.generic(self.alloca(INT))
        self.store(integer(number), slot)
        return self.load(INT, slot)

    def declare(self, name, value):
        if self.plain:
            self.context[name] = value.type, self.alloca(value.type)
        self.set(name, value)

    def get(self, name):
        if not self.plain:
            return self.values[name]
        ty, slot = self.context[name]
        return self.load(ty, self.generic(slot))

    def set(self, name, value):
        if self.plain:
            self.store(value, self.generic(self.context[name][1]))
        else:
            self.values[name] = value

    def leave(self, terminator, *labels):
        self.do(terminator)
        for label in labels:
            self.edges[label].append((self.label, dict(self.values)))

    def jump(self, label):
        self.leave(f"br label %{label}", label)

    def branch(self, condition, taken, other):
        self.leave(f"br {condition}, label %{taken}, label %{other}", taken, other)

    def start(self, label, changing=()):
        """Opens a block. For the head of a loop, `changing` names the variables that the loop sets."""
        self.label, self.blocks[label] = label, []
        first, *others = (values for _, values in self.edges[label])
        self.values = {}
        for name, value in first.items():
            if all(name in values for values in others):
                if name in changing or any(values[name] != value for values in others):
                    value = self.phis[label][name] = Value(value.type, self.fresh("%p"))
                self.values[name] = value

    def body(self):
        lines = []
        for label, instructions in self.blocks.items():
            phis = [f"{phi.name} = phi {phi.type} " + ", ".join(f"[{values[name].name}, %{source}]"
                                                                for source, values in self.edges[label])
                    for name, phi in self.phis[label].items()]
            lines += [f"{label}:", *("  " + line for line in (self.allocas if label == "entry" else phis) + instructions)]
        return "{\n" + "\n".join(lines) + "\n}"

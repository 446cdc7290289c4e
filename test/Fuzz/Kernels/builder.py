"""Builds the text of one kernel `(ptr out, ptr in)` that stores every value it computes."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import re
import subprocess
from contextlib import contextmanager
from typing import NamedTuple

from irtypes import BOOL, INT, Aggregate, Number, random_integer

IN_BYTES, OUT_BYTES = 2048, 8192
GLOBAL = "ptr addrspace(1)"
#: The version that the kernels are written for: that of the tools on PATH.
LLVM = int(re.search(r"LLVM version (\d+)", subprocess.check_output(["opt", "--version"], text=True))[1])


def since(version, *choices):
    """The choices, if this LLVM has them."""
    return list(choices) if LLVM >= version else []


class Value(NamedTuple):
    type: object
    name: str

    def __str__(self):
        return f"{self.type} {self.name}"


def splat(ty, number):
    return Value(ty, ty.splat(number))


class Builder:
    def __init__(self, name, rng, features):
        self.name, self.rng = name, rng
        #: What all kernels of the module may do: see generate.py.
        self.features = features
        self.top_level, self.allocas = [], []
        #: The priority and the name of each global constructor.
        self.constructors = []
        self.label, self.blocks = "entry", {"entry": []}
        self.count, self.used = 0, 0
        #: Values that dominate the current block. Only a float among them may have unspecified bits, as a NaN.
        self.pool = []
        #: For each part of the output: its offset, and what is stored there.
        self.outputs = []
        self.statement = ""

    def fresh(self, prefix):
        self.count += 1
        return f"{prefix}{self.count}"

    def symbol(self):
        return self.fresh(f"@{self.name}_")

    def do(self, text):
        self.blocks[self.label].append(text)

    def emit(self, ty, text):
        name = self.fresh("%v")
        self.do(f"{name} = {text}")
        return Value(ty, name)

    def start(self, label):
        self.label, self.blocks[label] = label, []

    @contextmanager
    def scope(self):
        size = len(self.pool)
        yield
        del self.pool[size:]

    def finish(self):
        """Sets `source`. The blocks come in random order."""
        self.do("ret void")
        later = list(self.blocks)[1:]
        self.rng.shuffle(later)
        lines = [*self.top_level, f"define spir_kernel void @{self.name}({GLOBAL} %out, {GLOBAL} %in) {{"]
        for label in ["entry", *later]:
            body = (self.allocas if label == "entry" else []) + self.blocks[label]
            lines += [f"{label}:", *(f"  {line}" for line in body)]
        self.source = "\n".join([*lines, "}", ""])

    def binary(self, op, a, b):
        return self.emit(a.type, f"{op} {a}, {b.name if isinstance(b, Value) else a.type.splat(b)}")

    def compare(self, predicate, a, b):
        kind = "fcmp" if a.type.floating else "icmp"
        return Value(a.type.integer(1), self.binary(f"{kind} {predicate}", a, b).name)

    def select(self, condition, a, b):
        return self.emit(a.type, f"select {condition}, {a}, {b}")

    def cast(self, op, value, ty):
        return value if value.type == ty else self.emit(ty, f"{op} {value} to {ty}")

    def resize(self, value, bits, extend="zext"):
        return self.cast(extend if bits > value.type.bits else "trunc", value, value.type.integer(bits))

    def call(self, ty, intrinsic, *args):
        """LLVM's parser declares the intrinsic and completes its name."""
        text = f"call {ty} @llvm.{intrinsic}({', '.join(map(str, args))})"
        return self.do(text) if ty == "void" else self.emit(ty, text)

    def member(self, value, path, ty):
        return self.emit(ty, f"extractvalue {value}, {', '.join(map(str, path))}") if path else value

    def offset(self, pointer, by):
        return self.emit(pointer.type, f"getelementptr i8, {pointer}, {by if isinstance(by, Value) else f'i64 {by}'}")

    def load(self, ty, pointer, align=1):
        return self.emit(ty, f"load {ty}, {pointer}, align {align}")

    def store(self, value, pointer, align=1):
        self.do(f"store {value}, {pointer}, align {align}")

    def alloca(self, ty, align=None):
        name = self.fresh("%a")
        self.allocas.append(f"{name} = alloca {ty}" + (f", align {align}" if align else ""))
        return Value("ptr", name)

    def input(self, size, align=1):
        return self.offset(Value(GLOBAL, "%in"), self.rng.randrange(0, IN_BYTES - size + 1, align))

    def output(self, size, align=1, what=""):
        start = -(-self.used // align) * align
        self.used = start + size
        self.outputs.append((start, f"{self.statement}: {what}"))
        return self.offset(Value(GLOBAL, "%out"), start)

    def below(self, limit, ty=INT):
        """A number from 0 to `limit` - 1."""
        return self.resize(self.binary("urem", self.value(ty.integer(32)), limit), ty.bits)

    def without_nan(self, value, instead=1.5):
        return self.select(self.compare("uno", value, value), splat(value.type, instead), value)

    def as_bits(self, value):
        return self.cast("bitcast", self.without_nan(value) if value.type.floating else value, Number(value.type.total))

    def observe(self, value):
        """Stores the value, and offers it to later statements."""
        if isinstance(value.type, Aggregate):
            for path, leaf in value.type.leaves():
                self.observe(self.member(value, path, leaf))
            return value
        self.pool.append(value)
        stored = self.without_nan(value) if value.type.floating else value
        if value.type.total % 8:
            stored = self.resize(self.as_bits(value), -(-value.type.total // 8) * 8)
        # One byte stays untouched, to show a store that is too long.
        self.store(stored, self.output(stored.type.total // 8 + 1, what=value))
        return value

    def from_input(self, ty):
        if ty.total % 8 == 0:
            return self.load(ty, self.input(ty.total // 8))
        padded = Number(-(-ty.total // 8) * 8)
        return self.cast("bitcast", self.resize(self.from_input(padded), ty.total), ty)

    def value(self, ty):
        rng = self.rng
        if isinstance(ty, Aggregate):
            result = Value(ty, ty.constant(rng))
            for path, leaf in ty.leaves():
                if rng.random() < 0.6:
                    result = self.emit(ty, f"insertvalue {result}, {self.value(leaf)}, {', '.join(map(str, path))}")
            return result
        choice = rng.random()
        if choice < 0.12:
            return Value(ty, ty.constant(rng))
        if choice < 0.45 and (same := [value for value in self.pool if value.type == ty]):
            return rng.choice(same)
        if choice < 0.3 and (large := [value for value in self.pool if value.type.total >= ty.total]):
            return self.cast("bitcast", self.resize(self.as_bits(rng.choice(large)), ty.total), ty)
        if choice < 0.6 and ty.floating:
            whole = self.from_input(ty.integer(rng.choice([8, 16])))
            return self.binary("fmul", self.cast("sitofp", whole, ty), rng.choice([1.0, 0.25, 1024.0]))
        value = self.from_input(ty)
        if choice > 0.85:
            return self.select(self.from_input(ty.integer(1)), value, Value(ty, ty.constant(rng)))
        if choice > 0.75 and not ty.floating:
            return self.binary(rng.choice(["lshr", "ashr"]), value, rng.randrange(ty.bits))
        return value

    def condition(self):
        if self.rng.random() < 0.5:
            return self.value(BOOL)
        ty = random_integer(self.rng, vectors=0)
        return self.compare(self.rng.choice(["slt", "ugt"]), self.value(ty), self.value(ty))

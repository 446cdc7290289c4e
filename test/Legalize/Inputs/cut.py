"""Cuts generated programs into two modules, which are translated apart and then linked.

usage: cut.py WORK_FOLDER FIRST_SEED COUNT [LINKER...]

The linked program must compute what the whole one does, unless a translation is refused or the
link fails for an export that the translator said it withdrew. Each statement is written twice, as
IR and as Python, so the expected values need no compiler. The linker is given `OUT IN IN`.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

MASK, RESULTS, DEFAULT_PRIORITY = 0xFFFFFFFF, 4, 65535
FEATURES = ["table", "callback", "private", "constructor", "priority", "ring", "trap", "inline", "weak", "own"]
GLOBAL, SIGNATURE = "ptr addrspace(1)", "(i32 %x0, ptr %p, ptr %callback)"
Cell = list[int]


class Trap(Exception):
    pass


@dataclass
class Symbol:
    """`definition` has a place for the linkage."""
    name: str
    side: int
    definition: str
    declaration: str
    is_inline: bool = False
    priority: int | None = None


@dataclass
class Frame:
    x: int
    p: Cell
    callback: str | None


Step = Callable[[Frame], int]


@dataclass
class Program:
    rng: random.Random
    features: set[str] = field(default_factory=set)
    symbols: list[Symbol] = field(default_factory=list)
    cells: dict[str, Cell] = field(default_factory=dict)
    spaces: dict[str, str] = field(default_factory=dict)
    tables: dict[str, list[str]] = field(default_factory=dict)
    bodies: dict[str, list[Step]] = field(default_factory=dict)
    leaves: list[str] = field(default_factory=list)
    constructors: dict[int, str] = field(default_factory=dict)
    arguments: list[tuple[str, int]] = field(default_factory=list)

    def generate(self) -> None:
        self.features = set(self.rng.sample(FEATURES, self.rng.randint(1, 2)))
        for number in range(3):
            self.add_variable(f"g{number}", GLOBAL, "")
        if "private" in self.features:
            self.add_variable("misplaced", "ptr", "")
        if "own" in self.features:
            self.add_variable("own", GLOBAL, "thread_local ")
        if "ring" in self.features:
            node = f"{{ {GLOBAL}, i32 }}"
            self.add("ring", f"@ring = {{}} addrspace(1) global {node} {{ {GLOBAL} @ring, i32 77 }}",
                     f"@ring = external addrspace(1) global {node}")
        for number in range(7):
            self.add_function(f"f{number}", is_leaf=number < 2)
            if "table" in self.features and number in (1, 4):
                self.add_table(f"table{number}")
        if self.features & {"constructor", "priority"}:
            early = self.rng.sample(range(101, 200), 2) if "priority" in self.features else []
            for priority in [*early, DEFAULT_PRIORITY]:
                self.add_constructor(priority)
        self.add_kernel()

    def add(self, name: str, definition: str, declaration: str) -> Symbol:
        # A cut through these is refused, so it should be rare.
        tied = [s.side for s in self.symbols if re.match("table|own", s.name) and f"@{s.name}" in definition]
        side = tied[0] if tied and self.rng.random() < 0.9 else self.rng.randrange(2)
        self.symbols.append(Symbol(name, side, definition, declaration))
        return self.symbols[-1]

    def add_variable(self, name: str, pointer: str, prefix: str) -> None:
        self.cells[name], self.spaces[name] = [self.rng.randrange(100)], pointer
        kind = f"{prefix}{pointer.removeprefix('ptr')} global i32"
        self.add(name, f"@{name} = {{}} {kind} {self.cells[name][0]}", f"@{name} = external {kind}")

    def add_table(self, name: str) -> None:
        first, second = self.tables[name] = self.rng.choices(list(self.bodies), k=2)
        kind = "addrspace(1) constant [2 x ptr]"
        self.add(name, f"@{name} = {{}} {kind} [ptr @{first}, ptr @{second}]", f"@{name} = external {kind}")

    def call(self, name: str, x: int, p: Cell, callback: str | None) -> int:
        frame = Frame(x, p, callback)
        for step in self.bodies[name]:
            frame.x = step(frame) & MASK
        return frame.x

    # Each of these gives the IR that computes %y from %x, and the same in Python.

    def mix(self) -> tuple[str, Step]:
        factor = self.rng.randrange(3, 99, 2)
        return (f"%a = mul i32 %x, {factor}\n%y = call i32 @llvm.bswap.i32(i32 %a)",
                lambda f: int.from_bytes((f.x * factor & MASK).to_bytes(4, "little"), "big"))

    def update(self, names: list[str]) -> tuple[str, Step]:
        name = self.rng.choice(names)
        address = "ptr %p" if name == "p" else f"{self.spaces[name]} @{name}"

        def step(frame: Frame) -> int:
            cell = frame.p if name == "p" else self.cells[name]
            cell[0] = (cell[0] * 3 + frame.x) & MASK
            return cell[0]
        return f"%a = load i32, {address}\n%b = mul i32 %a, 3\n%y = add i32 %b, %x\nstore i32 %y, {address}", step

    def direct(self) -> tuple[str, Step]:
        callee = self.rng.choice(list(self.bodies))
        callback = self.rng.choice(self.leaves) if "callback" in self.features else None
        misplaced = "private" in self.features and self.rng.random() < 0.3
        pointer = "@misplaced" if misplaced else "%p"
        return (f"%y = call spir_func i32 @{callee}(i32 %x, ptr {pointer}, ptr {'@' + callback if callback else 'null'})",
                lambda f: self.call(callee, f.x, self.cells["misplaced"] if misplaced else f.p, callback))

    def through_table(self) -> tuple[str, Step]:
        name = self.rng.choice(list(self.tables))
        return (f"%a = and i32 %x, 1\n%b = getelementptr ptr, {GLOBAL} @{name}, i32 %a\n%c = load ptr, {GLOBAL} %b\n"
                "%y = call spir_func i32 %c(i32 %x, ptr %p, ptr %callback)",
                lambda f: self.call(self.tables[name][f.x & 1], f.x, f.p, f.callback))

    def call_back(self) -> tuple[str, Step]:
        return ("%y = call spir_func i32 %callback(i32 %x, ptr %p, ptr null)",
                lambda f: self.call(str(f.callback), f.x, f.p, None))

    def follow_ring(self) -> tuple[str, Step]:
        return (f"%a = load {GLOBAL}, {GLOBAL} @ring\n%b = getelementptr i8, {GLOBAL} %a, i32 8\n"
                f"%c = load i32, {GLOBAL} %b\n%y = add i32 %x, %c", lambda f: f.x + 77)

    def check(self) -> tuple[str, Step]:
        def step(frame: Frame) -> int:
            if frame.x % 7 == 0:
                raise Trap
            return frame.x
        return ("%a = urem i32 %x, 7\n%b = icmp eq i32 %a, 0\nbr i1 %b, label %c, label %d\n"
                "c:\ncall void @llvm.trap()\nbr label %d\nd:\n%y = add i32 %x, 0", step)

    def statements(self, choices: list[Callable[[], tuple[str, Step]]], name: str) -> str:
        """They take %x0 to %x3."""
        lines, steps = [], []
        for number in range(3):
            text, step = self.rng.choice(choices)()
            text = re.sub(r"(%|^)([a-dx])\b", rf"\g<1>\g<2>{number}", text, flags=re.M)
            lines.append(text.replace("%y", f"%x{number + 1}"))
            steps.append(step)
        self.bodies[name] = steps
        return "\n".join(lines)

    def add_function(self, name: str, is_leaf: bool) -> None:
        choices = [self.mix, lambda: self.update([*self.cells, "p"])]
        choices += [self.follow_ring] * ("ring" in self.features) + [self.check] * ("trap" in self.features)
        if not is_leaf:
            choices += [self.direct] + [self.through_table] * bool(self.tables)
            choices += [self.call_back] * ("callback" in self.features)
        body = self.statements(choices, name)
        weak = "extern_weak" if "weak" in self.features else ""
        symbol = self.add(name, f"define {{}} spir_func i32 @{name}{SIGNATURE} noinline {{\n{body}\nret i32 %x3\n}}",
                          f"declare {weak} spir_func i32 @{name}{SIGNATURE}")
        symbol.is_inline = "inline" in self.features and self.rng.random() < 0.5
        self.leaves += [name] * is_leaf

    def add_constructor(self, priority: int) -> None:
        name = self.constructors[priority] = f"construct{priority}"
        variable = self.rng.choice(self.symbols[:3])
        body = self.statements([self.mix, *[lambda: self.update([variable.name])] * 2], name)
        # A volatile access keeps it from being evaluated in the translation.
        volatile = self.rng.choice(["", "volatile"])
        symbol = self.add(name, f"define {{}} spir_func void @{name}() {{\n%v = alloca i32\n"
                          f"store {volatile} i32 5, ptr %v\n%x0 = load i32, ptr %v\n{body}\nret void\n}}", "")
        symbol.priority = priority
        if priority != DEFAULT_PRIORITY and self.rng.random() < 0.9:
            symbol.side = variable.side

    def add_kernel(self) -> None:
        callback = f"@{self.leaves[0]}" if "callback" in self.features else "null"
        lines = ["%p = alloca i32", "store i32 1, ptr %p"]
        for place in range(RESULTS):
            callee, x = f"f{self.rng.randrange(2, 7)}", self.rng.randrange(1, 999)
            self.arguments.append((callee, x))
            lines += [f"%r{place} = call spir_func i32 @{callee}(i32 {x}, ptr %p, ptr {callback})",
                      f"%o{place} = getelementptr i32, {GLOBAL} %out, i32 {place}",
                      f"store i32 %r{place}, {GLOBAL} %o{place}"]
        self.add("k", f"define spir_kernel void @k({GLOBAL} %out) {{\n" + "\n".join(lines) + "\nret void\n}", "")

    def evaluate(self) -> tuple[list[int], bool]:
        """The kernel's output, and whether it traps."""
        for _, name in sorted(self.constructors.items()):
            self.call(name, 5, [0], None)
        results, cell = [0] * RESULTS, [1]
        try:
            for place, (callee, x) in enumerate(self.arguments):
                results[place] = self.call(callee, x, cell, self.leaves[0])
        except Trap:
            return results, True
        return results, False

    def module(self, side: int) -> str:
        def names(symbols: list[Symbol]) -> set[str]:
            return {name for symbol in symbols for name in re.findall(r"@(\w+)", symbol.definition)}

        ours, theirs = ([s for s in self.symbols if s.side == each or s.is_inline] for each in (side, 1 - side))
        lines = ['target triple = "spir64"']
        for symbol in ours:
            is_exported = symbol.priority is None and (symbol.name in names(theirs) or self.rng.random() < 0.2)
            linkage = "linkonce_odr" if symbol.is_inline else "" if is_exported else "internal"
            lines.append(symbol.definition.replace("{}", linkage, 1))
        lines += [s.declaration for s in self.symbols if s not in ours and s.name in names(ours)]
        entry = "{ i32, ptr, ptr }"
        if listed := [f"{entry} {{ i32 {s.priority}, ptr @{s.name}, ptr null }}" for s in ours if s.priority]:
            lines.append(f"@llvm.global_ctors = appending global [{len(listed)} x {entry}] [{', '.join(listed)}]")
        if self.rng.random() < 0.5:
            lines.append(f"define spir_kernel void @beside{side}() {{ ret void }}")
        return "\n".join(lines) + "\n"


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False)


def outcome(seed: int, work: Path, linker: list[str]) -> str:
    program = Program(random.Random(seed))
    program.generate()
    modules, warnings = [work / f"{seed}-{side}.spv" for side in (0, 1)], ""
    for side, module in enumerate(modules):
        source = module.with_suffix(".ll")
        source.write_text(program.module(side))
        done = run("llvm-spirv", "--spirv-verify-regularize-passes", "--spirv-validate",
                   "--spirv-ext=+SPV_KHR_linkonce_odr", source, "-o", module)
        if done.returncode == 1 and re.search("SPV_INTEL_function_pointers|cannot be (im|ex)ported|its own copy", done.stderr):
            return "refused"
        if done.returncode:
            return f"wrong: {source}: {done.stderr}"
        warnings += done.stderr
    linked = work / f"{seed}.spv"
    if (done := run(*linker, linked, *modules)).returncode:
        is_meant = "it is not exported" in warnings or "__spirv_bridge_function_numbers" in done.stderr
        return "not linked" if is_meant else f"wrong: {linked}: {done.stderr}"
    wanted, traps = program.evaluate()
    done = run("spirv-device", "run", linked, "--kernel", "k", "--arg", f"u32[{RESULTS}]")
    # A linker may leave an import to the driver.
    if done.returncode > 0 and any(f"'{name}': it is not exported" in warnings
                                    for name in re.findall(r"Cannot find symbol (\w+)", done.stderr)):
        return "not linked"
    if traps and done.returncode < 0:
        return "halted"
    if done.stdout.split() != ["arg", "0:", *map(str, wanted)]:
        return f"wrong: {linked} with {sorted(program.features)} gives {done.stdout}{done.stderr} for {wanted}"
    return "right"


def main() -> int:
    work, first, count = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    linker = sys.argv[4:] or ["spirv-link", "--use-highest-version", "--allow-pointer-mismatch", "-o"]
    work.mkdir(parents=True, exist_ok=True)
    counts: Counter[str] = Counter()
    for seed in range(first, first + count):
        kind, _, details = outcome(seed, work, linker).partition(":")
        counts[kind] += 1
        if details:
            print(f"seed {seed}:{details}", flush=True)
    print(", ".join(f"{counts[kind]} {kind}" for kind in ("wrong", "right", "halted", "refused", "not linked")))
    # Refusing everything would satisfy the property.
    return int(counts["wrong"] > 0 or counts["right"] < count // 4)


if __name__ == "__main__":
    sys.exit(main())

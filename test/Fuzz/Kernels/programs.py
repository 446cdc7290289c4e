"""Statements that need the whole program: state machines, variadic calls, constructors and the like."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from builder import GLOBAL, Value, splat
from irtypes import BYTE, INT, LONG, Number, pair, random_integer, random_number

DOUBLE = Number(64, floating=True)


def define(b, result, parameters, *lines):
    name = b.symbol()
    b.top_level.append("\n  ".join([f"define internal spir_func {result} {name}({parameters}) noinline {{", *lines]) + "\n}")
    return name


def automaton(b):
    """States that jump to each other at random, so that loops with several entries nest and overlap."""
    ty, steps = random_integer(b.rng, vectors=0.2), b.below(12)
    states, end = [b.fresh("b") for _ in range(b.rng.randint(3, 7))], b.fresh("b")
    carried = {state: (Value(INT, b.fresh("%p")), Value(ty, b.fresh("%p"))) for state in states}
    sources, text, exits = {state: [] for state in states}, b.input(16), []

    def jump(selector, targets, *values):
        cases = " ".join(f"{splat(BYTE, index)}, label %{target}" for index, target in enumerate(targets[1:]))
        b.do(f"switch {b.binary('and', selector, 3)}, label %{targets[0]} [{cases}]")
        for target in targets:
            sources[target].append((b.label, values))

    entries = [states[0], *b.rng.choices(states, k=b.rng.choice([0, 0, 2]))]
    jump(b.value(BYTE), entries, splat(INT, 0), b.value(ty))
    for index, state in enumerate(states):
        b.start(state)
        count, value = carried[state]
        # With one entry, the first state dominates the others, which can use its value without a phi.
        value = b.binary("add", b.binary("mul", value, 31), carried[states[0]][1] if len(entries) == 1 else index + 1)
        symbol, onward = b.load(BYTE, b.offset(text, count)), b.fresh("b")
        b.do(f"br {b.compare('ult', count, steps)}, label %{onward}, label %{end}")
        exits.append(f"[{value.name}, %{state}]")
        b.start(onward)
        jump(symbol, [states[(index + 1) % len(states)], *b.rng.choices(states, k=2)], b.binary("add", count, 1), value)
    for state in states:
        for index, phi in enumerate(carried[state]):
            incoming = ", ".join(f"[{values[index].name}, %{label}]" for label, values in sources[state])
            b.blocks[state].insert(0, f"{phi.name} = phi {phi.type} {incoming}")
    b.start(end)
    return b.emit(ty, f"phi {ty} {', '.join(exits)}")


def variadic(b):
    """The callee stores its arguments: some itself, and the rest through a copy of its list."""
    types = b.rng.choices([INT, LONG, DOUBLE], k=b.rng.randint(1, 9))
    own = b.rng.randint(0, len(types))

    def fetch(indices):
        for index in indices:
            yield f"%v{index} = va_arg ptr %list, {types[index]}"
            yield f"%p{index} = getelementptr i64, {GLOBAL} %to, i32 {index}"
            yield f"store {types[index]} %v{index}, {GLOBAL} %p{index}, align 1"

    rest = define(b, "void", f"{GLOBAL} %to, ptr %list", *fetch(range(own, len(types))), "ret void")
    callee = define(b, "void", f"{GLOBAL} %to, ...", "%list = alloca [3 x i64]", "%copy = alloca [3 x i64]",
                    "call void @llvm.va_start(ptr %list)", *fetch(range(own)),
                    "call void @llvm.va_copy(ptr %copy, ptr %list)", f"call spir_func void {rest}({GLOBAL} %to, ptr %copy)",
                    "call void @llvm.va_end(ptr %copy)", "call void @llvm.va_end(ptr %list)", "ret void")
    values = [b.without_nan(b.value(ty)) if ty.floating else b.value(ty) for ty in types]
    b.do(f"call spir_func void ({GLOBAL}, ...) {callee}({b.output(8 * len(types), what='variadic')}, "
         f"{', '.join(map(str, values))})")


def thread_local(b):
    """A host thread outlives a launch, so the kernel puts the first value back."""
    ty, name = random_integer(b.rng), b.symbol()
    b.top_level.append(f"{name} = internal thread_local global {ty} {ty.constant(b.rng)}")
    swap = define(b, ty, f"{ty} %new", f"%p = call ptr @llvm.threadlocal.address(ptr {name})", f"%old = load {ty}, ptr %p",
                  f"store {ty} %new, ptr %p", f"ret {ty} %old")
    first = b.observe(b.emit(ty, f"call spir_func {ty} {swap}({b.value(ty)})"))
    b.observe(b.load(ty, Value("ptr", name)))
    return b.emit(ty, f"call spir_func {ty} {swap}({first})")


def constructed(b):
    """Two constructors whose order shows. One that is volatile cannot run before the device does."""
    ty, name = Number(b.rng.choice([8, 24, 32, 64, 128])), b.symbol()
    b.top_level.append(f"{name} = internal addrspace(1) global {ty} {ty.constant(b.rng)}")
    for priority, op in zip(b.rng.sample(range(101, 999), 2), ["mul", "add"]):
        volatile = "volatile" * ("late-constructors" in b.features and b.rng.random() < 0.5)
        b.constructors.append((priority, define(
            b, "void", "", f"%old = load {volatile} {ty}, {GLOBAL} {name}", f"%new = {op} {ty} %old, {ty.constant(b.rng)}",
            f"store {ty} %new, {GLOBAL} {name}", "ret void")))
    return b.load(ty, Value(GLOBAL, name))


def by_value(b):
    """A callee changes its copy and passes the address on, where a variable's address goes too."""
    ty = random_number(b.rng)
    read = define(b, ty, "ptr %p", f"%v = load {ty}, ptr %p", f"ret {ty} %v")
    callee = define(b, ty, f"ptr byval({ty}) %p, {ty} %new", f"%old = call spir_func {ty} {read}(ptr %p)",
                    f"store {ty} %new, ptr %p", f"ret {ty} %old")
    # The host copies a wide integer as if it had the host's alignment.
    slot = b.alloca(ty, align=16 if not ty.length and ty.bits > 64 else None)
    b.store(b.value(ty), slot)
    if "mixed-private" in b.features:
        name = b.symbol()
        b.top_level.append(f"{name} = internal global {ty} {ty.constant(b.rng)}")
        b.observe(b.emit(ty, f"call spir_func {ty} {read}(ptr {name})"))
    b.observe(b.emit(ty, f"call spir_func {ty} {callee}(ptr byval({ty}) {slot.name}, {b.value(ty)})"))
    return b.load(ty, slot)


def unset_callback(b):
    name, call, end = b.symbol(), b.fresh("b"), b.fresh("b")
    b.top_level.append(f"{name} = internal addrspace(1) global ptr null")
    callback = b.emit("ptr", f"load volatile ptr, {GLOBAL} {name}")
    b.do(f"br {b.emit('i1', f'icmp eq {callback}, null')}, label %{end}, label %{call}")
    before = b.label
    b.start(call)
    result = b.emit(INT, f"call spir_func i32 {callback.name}(i32 1)")
    b.do(f"br label %{end}")
    b.start(end)
    return b.emit(INT, f"phi i32 [7, %{before}], [{result.name}, %{call}]")


def empty_assembly(b):
    first, second = (Number(b.rng.choice([8, 32, 64])) for _ in range(2))
    b.do('call void asm sideeffect "", "~{memory}"()')
    both = pair(first, second)
    return b.emit(both, f'call {both} asm "", "=r,=r,1,r,0"({b.value(second)}, {b.value(INT)}, {b.value(first)})')


def frozen_memory(b):
    """Whatever unset memory freezes to, one of two stores of the same value happens."""
    ty = random_integer(b.rng, vectors=0)
    unknown, value = b.emit(ty, f"freeze {b.load(ty, b.alloca(ty))}"), b.value(INT)
    place, labels, end = b.output(4, what="frozen"), [b.fresh("b"), b.fresh("b")], b.fresh("b")
    b.do(f"br {b.compare('eq', unknown, 1)}, label %{labels[0]}, label %{labels[1]}")
    for label, kind in zip(labels, ["volatile", ""]):
        b.start(label)
        b.do(f"store {kind} {value}, {place}, align 1")
        b.do(f"br label %{end}")
    b.start(end)


def long_table(b):
    """More elements than one instruction can list. It is slow to compile, and so rare."""
    if b.rng.random() > 0.02:
        return None
    length, name = b.rng.randint(65533, 70000), b.symbol()
    text = "".join(b.rng.choices("abcdefgh", k=length))
    b.top_level.append(f'{name} = internal addrspace(1) constant {{i32, [{length} x i8]}} {{i32 7, [{length} x i8] c"{text}"}}')
    return b.load(INT, b.offset(Value(GLOBAL, name), b.binary("sub", splat(INT, length), b.below(length))))


SIMPLE = {variadic: 1, thread_local: 1, constructed: 1, by_value: 1, empty_assembly: 0.5, long_table: 1}
BRANCHING = {automaton: 3, unset_callback: 0.5, frozen_memory: 1}

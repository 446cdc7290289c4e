"""Generates kernels whose behaviour is defined, from statements that are awkward to translate."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import random

import arithmetic
import memory
import programs
from builder import OUT_BYTES, Builder, Value, splat
from irtypes import INT, random_integer, random_number

HEADER = """\
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"
"""
#: Each changes how the whole module is lowered, so only some modules have it.
FEATURES = ["mixed-private", "constant-cycles", "late-constructors"]


def any_type(b):
    return memory.small_aggregate(b) if b.rng.random() < 0.3 else random_number(b.rng)


def phi(b, ty, incoming):
    return b.emit(ty, f"phi {ty} " + ", ".join(f"[{value.name}, %{label}]" for value, label in incoming))


def arm(b, label, ty, end):
    b.start(label)
    with b.scope():
        statement(b, nested=True)
        value = b.value(ty)
    b.do(f"br label %{end}")
    return value, b.label


def choice(b):
    ty = any_type(b)
    if b.rng.random() < 0.4:
        return b.select(b.condition(), b.value(ty), b.value(ty))
    first, second, dead, end = (b.fresh("b") for _ in range(4))
    if b.rng.random() < 0.8:
        b.do(f"br {b.condition()}, label %{first}, label %{second}")
    else:
        target = b.select(b.condition(), *(Value("ptr", f"blockaddress(@{b.name}, %{to})") for to in (first, second)))
        b.do(f"indirectbr {target}, [label %{first}, label %{second}]")
    incoming = [arm(b, label, ty, end) for label in (first, second)]
    b.start(dead)
    b.do(f"br label %{end}")
    b.start(end)
    return phi(b, ty, [*incoming, (Value(ty, "poison"), dead)])


def switch(b):
    """Several cases lead straight to the end, so its phi repeats a predecessor."""
    ty, selector = any_type(b), random_integer(b.rng, vectors=0)
    cases = list(dict.fromkeys(selector.constant(b.rng) for _ in range(4)))
    value = b.value(selector)
    for case in cases:
        value = b.select(b.compare("eq", b.below(5), 0), Value(selector, case), value)
    other, default, end = (b.fresh("b") for _ in range(3))
    targets = [other, *(b.rng.choice([end, end, other]) for _ in cases[1:])]
    incoming = [(b.value(ty), b.label)] * targets.count(end)
    b.do(f"switch {value}, label %{default} [" +
         " ".join(f"{selector} {case}, label %{target}" for case, target in zip(cases, targets)) + "]")
    incoming += [arm(b, label, ty, end) for label in (other, default)]
    b.start(end)
    return phi(b, ty, incoming)


def loop(b):
    """Two blocks that follow each other. If either can be the first, the loop is irreducible."""
    ty, rounds = any_type(b), b.below(5)
    labels, end = [b.fresh("b"), b.fresh("b")], b.fresh("b")
    initial, irreducible = b.value(ty), b.rng.random() < 0.5
    b.do(f"br {b.condition()}, label %{labels[0]}, label %{labels[1]}" if irreducible else f"br label %{labels[0]}")
    before, states, results = b.label, [], []
    for label in labels:
        b.start(label)
        states.append((Value(INT, b.fresh("%p")), Value(ty, b.fresh("%p"))))
        count, carried = states[-1]
        with b.scope():
            b.pool += [count, *(b.member(carried, path, leaf) for path, leaf in ty.leaves())]
            statement(b, nested=True)
            following = b.select(b.compare("eq", b.binary("and", count, 1), 0), b.value(ty), carried)
        results.append((b.binary("add", count, 1), following, b.label))
        b.do(f"br {b.compare('ult', count, rounds)}, label %{labels[label == labels[0]]}, label %{end}")
    for index, label in enumerate(labels):
        *values, source = results[1 - index]
        for state, start, value in zip(states[index], (splat(INT, 0), initial), values):
            entry = f", [{start.name}, %{before}]" if irreducible or index == 0 else ""
            b.blocks[label].insert(0, f"{state.name} = phi {state.type} [{value.name}, %{source}]{entry}")
    b.start(end)
    return phi(b, ty, [(value, source) for _, value, source in results])


def call(b):
    """Calls a function that returns one of its arguments; or one of two such, through a pointer."""
    ty, other = any_type(b), random_number(b.rng)
    names = [b.symbol() for _ in range(b.rng.choice([1, 1, 2]))]
    for name, (first, second) in zip(names, ["ab", "ba"]):
        b.top_level.append(f"define internal spir_func {ty} {name}({ty} %a, {other} %x, i1 %c, {ty} %b, ptr %p) noinline {{\n"
                           f"  store {other} %x, ptr %p\n"
                           f"  %r = select i1 %c, {ty} %{first}, {ty} %{second}\n  ret {ty} %r\n}}")
    callee = b.select(b.condition(), Value("ptr", names[0]), Value("ptr", names[1])).name if names[1:] else names[0]
    slot = b.alloca(other)
    result = b.emit(ty, f"call spir_func {ty} {callee}({b.value(ty)}, {b.value(other)}, {b.condition()}, {b.value(ty)}, {slot})")
    b.observe(b.load(other, slot))
    return result


SIMPLE = {**arithmetic.STATEMENTS, **memory.STATEMENTS, **programs.SIMPLE, call: 3}
ALL = {**SIMPLE, **programs.BRANCHING, choice: 3, switch: 3, loop: 3}


def statement(b, nested=False):
    # No statement needs a third of the output.
    if b.used > OUT_BYTES // 2:
        return
    kinds = SIMPLE if nested else ALL
    [kind] = b.rng.choices(list(kinds), kinds.values())
    b.statement = kind.__name__
    if result := kind(b):
        b.statement = kind.__name__
        b.observe(result)


def features_of(seed):
    rng = random.Random(f"features {seed}")
    return {feature for feature in FEATURES if rng.random() < 0.25}


def kernel(seed, number, features, statements):
    b = Builder(f"k{number}", random.Random(f"{seed} {number}"), features)
    for _ in range(statements):
        statement(b)
    b.finish()
    assert b.used <= OUT_BYTES
    return b


def module(kernels):
    entries = [f"{{i32, ptr, ptr}} {{i32 {priority}, ptr {name}, ptr null}}"
               for each in kernels for priority, name in each.constructors]
    constructors = f"@llvm.global_ctors = appending global [{len(entries)} x {{i32, ptr, ptr}}] [{', '.join(entries)}]\n"
    return HEADER + "".join(each.source for each in kernels) + constructors * bool(entries)

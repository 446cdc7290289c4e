"""usage: large.py SHAPE N: writes a kernel (out, in) that is large in one way."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import sys

GLOBAL = "ptr addrspace(1)"


def kernel(*lines):
    return "\n".join([f"define spir_kernel void @k({GLOBAL} %out, {GLOBAL} %in) {{", "entry:",
                      f"%x = load i32, {GLOBAL} %in", *lines, "ret void", "}"])


def table(n):
    """Two rows, of which only one has to be nested, in a structure with padding."""
    row, numbers = f"[{n} x i16]", ", ".join(f"i16 {index * 7 % 251}" for index in range(n))
    ty = f"{{i8, [2 x {row}], i64}}"
    return f"@table = addrspace(1) constant {ty} {{i8 1, [2 x {row}] [{row} zeroinitializer, {row} [{numbers}]], i64 9}}\n" + kernel(
        f"%back = urem i32 %x, {n}", f"%index = sub i32 {n - 1}, %back",
        f"%p = getelementptr {ty}, {GLOBAL} @table, i32 0, i32 1, i32 1, i32 %index", f"%v = load i16, {GLOBAL} %p",
        f"%q = getelementptr {ty}, {GLOBAL} @table, i32 0, i32 2", f"%last = load volatile i16, {GLOBAL} %q",
        "%sum = add i16 %v, %last", f"store i16 %sum, {GLOBAL} %out")


def switch(n):
    """Every other case leads straight to the phi."""
    cases = " ".join(f"i32 {index}, label %{'end' if index % 2 else f'b{index % 14}'}" for index in range(n))
    blocks = range(0, 14, 2)
    return kernel(f"%y = urem i32 %x, {n + n // 8}", f"switch i32 %y, label %b0 [{cases}]",
                  *(f"b{index}: br label %end" for index in blocks),
                  "end: %r = phi i32 " + ", ".join([f"[{index}, %b{index}]" for index in blocks] + ["[99, %entry]"] * (n // 2)),
                  f"store i32 %r, {GLOBAL} %out")


def phi(n):
    return kernel("switch i32 %x, label %b0 [" + " ".join(f"i32 {index}, label %b{index}" for index in range(n)) + "]",
                  *(f"b{index}: br label %end" for index in range(n)),
                  "end: %r = phi i32 " + ", ".join(f"[{index}, %b{index}]" for index in range(n)), f"store i32 %r, {GLOBAL} %out")


def automaton(n):
    """Each state hashes, reads a byte and goes to one of three others, until it has read 64."""
    targets = [[(state + 1) % n, (7 * state + 3) % n, (5 * state + 1) % n] for state in range(n)]
    sources = [[] for _ in range(n)]
    for state, row in enumerate(targets):
        for target in row:
            sources[target].append(state)
    lines = ["br label %s0"]
    for s, (first, second, third) in enumerate(targets):
        lines += [f"s{s}:", *(f"%{name}{s} = phi i32 " + ", ".join([f"[%{name}.{each}, %t{each}]" for each in sources[s]] +
                                                                  ["[0, %entry]"] * (s == 0)) for name in "hi"),
                  f"%m{s} = mul i32 %h{s}, 31", f"%h.{s} = add i32 %m{s}, {s}", f"%i.{s} = add i32 %i{s}, 1",
                  f"%more{s} = icmp ult i32 %i{s}, 64", f"br i1 %more{s}, label %t{s}, label %end", f"t{s}:",
                  f"%p{s} = getelementptr i8, {GLOBAL} %in, i32 %i{s}", f"%c{s} = load i8, {GLOBAL} %p{s}",
                  f"%d{s} = and i8 %c{s}, 3", f"switch i8 %d{s}, label %s{first} [i8 1, label %s{second} i8 2, label %s{third}]"]
    return kernel(*lines, "end: %r = phi i32 " + ", ".join(f"[%h.{s}, %s{s}]" for s in range(n)), f"store i32 %r, {GLOBAL} %out")


def booleans(n):
    ty = f"<{n} x i1>"
    return kernel(f"%a = load {ty}, {GLOBAL} %in", f"%r = xor {ty} %a, %a", f"store {ty} %r, {GLOBAL} %out")


def nested_initializer(n):
    return f"@g = addrspace(1) global i64 {'sub (i64 1, i64 ' * n}ptrtoint ({GLOBAL} @g to i64){')' * n}"


print('target triple = "spir64"', globals()[sys.argv[1]](int(sys.argv[2])), sep="\n")

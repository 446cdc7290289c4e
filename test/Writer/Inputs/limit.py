"""Prints a module that has N of something. usage: limit.py SHAPE N"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import sys

shape, n = sys.argv[1], int(sys.argv[2])


def each(text, separator="\n"):
    return separator.join(text.replace("#", str(i)).replace("+", str(i + 1)) for i in range(n))


def kernel(body="", name="k", parameters="i1 %c"):
    return f"define spir_kernel void @{name}({parameters}) {{\n{body}\nret void\n}}\n"


def variable(ty):
    return f"@g = addrspace(1) global {ty} zeroinitializer"


def loops(body):
    return kernel(body) + '!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}'


def weighted_sum():
    """Stores the sum of i * i over the arguments i of one call."""
    return (f"define internal i32 @sum({each('i32 %a#', ',')}, ptr byval(i32) %last) noinline {{\n"
            "%s0 = load i32, ptr %last\n" + each("%p# = mul i32 %a#, #\n%s+ = add i32 %s#, %p#")
            + f"\nret i32 %s{n}\n}}\n" + kernel(
                "%zero = alloca i32\nstore i32 0, ptr %zero\n"
                f"%r = call i32 @sum({each('i32 #', ',')}, ptr byval(i32) %zero)\n"
                "store i32 %r, ptr addrspace(1) %out", parameters="ptr addrspace(1) %out"))


def aliases(offset):
    return "@a0 = addrspace(1) global [9999 x i8] zeroinitializer\n" + each(
        f"@a+ = internal alias i8, getelementptr (i8, ptr addrspace(1) @a#, i64 {offset})")


SHAPES = {
    "offset-aliases": lambda: aliases(1),
    "doubled-aliases": lambda: aliases("ptrtoint (ptr addrspace(1) @a# to i64)"),
    "metadata": lambda: "!chain = !{!0}\n" + each("!# = !{!+}") + f"\n!{n} = !{{}}",
    "arguments": weighted_sum,
    "parameters": lambda: kernel(parameters=each("i32", ",")),
    "printf": lambda: "declare i32 @printf(ptr addrspace(2), ...)\n" + kernel(
        f"call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %f {each(', i32 0', '')[7:]})",
        parameters="ptr addrspace(2) %f"),
    "members": lambda: kernel(f"alloca {{{each('i32', ',')}}}"),
    "structures": lambda: variable("{" * n + "i32" + "}" * n),
    "arrays": lambda: variable("[1 x " * n + "i32" + "]" * n),
    "globals": lambda: each("@g# = internal addrspace(1) global i8 0") + "\n" + kernel(),
    "locals": lambda: kernel(each("alloca i8")),
    "kernel-name": lambda: kernel(name="k" * n),
    "export-name": lambda: f"@{'g' * n} = addrspace(1) global i8 0",
    "mangled-name": lambda: f"define void @_Z1f{'P' * n}i() {{ ret void }}",
    "debug-name": lambda: f"@{'g' * n} = internal addrspace(1) global i8 0",
    "nested-loops": lambda: loops(
        "br label %h0\n" + each("h#: br label %h+") + f"\nh{n}: br label %l{n}\n"
        + each("l+: br i1 %c, label %h#, label %l#, !llvm.loop !0") + "\nl0:"),
    "serial-loops": lambda: loops(
        "br label %h0\n"
        + each("h#: br i1 %c, label %l#, label %h+\nl#: br label %h#, !llvm.loop !0")
        + f"\nh{n}:"),
}
print('target triple = "spir64"')
print(SHAPES[shape]())

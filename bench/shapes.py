"""LLVM IR that grows in one dimension at a time. Each function yields lines."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

OUT = "ptr addrspace(1) %out"


def kernels(count):
    yield "declare spir_func i64 @_Z13get_global_idj(i32)"
    for i in range(count):
        yield f"""define spir_kernel void @k{i}({OUT}) {{
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %slot = getelementptr i32, {OUT}, i64 %id
  store i32 {i}, ptr addrspace(1) %slot
  ret void
}}"""


def global_variables(count):
    for i in range(count):
        yield f"@g{i} = addrspace(1) global i32 {i}"
    yield f"define spir_kernel void @k({OUT}) {{"
    for i in range(count):
        yield f"  %v{i} = load i32, ptr addrspace(1) @g{i}\n  store volatile i32 %v{i}, {OUT}"
    yield "  ret void\n}"


def blocks(count):
    yield f"define spir_kernel void @k({OUT}, i32 %x) {{\n  br label %b0"
    for i in range(0, count, 2):
        yield f"""b{i}:
  %c{i} = icmp eq i32 %x, {i}
  br i1 %c{i}, label %b{i + 1}, label %b{i + 2}
b{i + 1}:
  store i32 {i}, {OUT}
  br label %b{i + 2}"""
    yield f"b{count}:\n  ret void\n}}"


def call_depth(count):
    yield f"define spir_kernel void @k({OUT}) {{\n  call spir_func void @f0({OUT})\n  ret void\n}}"
    for i in range(count):
        body = f"call spir_func void @f{i + 1}({OUT})" if i + 1 < count else f"store i32 1, {OUT}"
        yield f"define internal spir_func void @f{i}({OUT}) {{\n  {body}\n  ret void\n}}"


def phi_entries(count):
    yield f"define spir_kernel void @k({OUT}, i32 %x) {{\n  br label %b0"
    for i in range(count):
        yield f"b{i}:\n  %c{i} = icmp eq i32 %x, {i}\n  br i1 %c{i}, label %end, label %b{i + 1}"
    yield f"b{count}:\n  br label %end\nend:"
    for phi in range(4):
        yield f"  %p{phi} = phi i32 " + ", ".join(f"[{i + phi}, %b{i}]" for i in range(count + 1))
    for phi in range(4):
        yield f"  store volatile i32 %p{phi}, {OUT}"
    yield "  ret void\n}"


def constant_elements(count):
    elements = ", ".join(f"i32 {i * 7919}" for i in range(count))
    yield f"@table = addrspace(2) constant [{count} x i32] [{elements}]"


def debug_records(count):
    yield f"define spir_kernel void @k({OUT}, i32 %x) !dbg !3 {{"
    for i in range(count):
        where = f"!DILocation(line: {i + 1}, scope: !3)"
        yield f"""  %v{i} = add i32 %x, {i}, !dbg {where}
  #dbg_value(i32 %v{i}, !{i + 6}, !DIExpression(), {where})"""
    yield """  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{null})
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)"""
    for i in range(count):
        yield f'!{i + 6} = !DILocalVariable(name: "v{i}", scope: !3, file: !1, line: {i + 1}, type: !5)'


def irreducible_loops(count):
    yield f"define spir_kernel void @k({OUT}, i32 %x) {{\n  %c = icmp eq i32 %x, 0\n  br label %s0"
    for i in range(count):
        yield f"""s{i}:
  br i1 %c, label %a{i}, label %b{i}
a{i}:
  br label %b{i}
b{i}:
  br i1 %c, label %a{i}, label %s{i + 1}"""
    yield f"s{count}:\n  ret void\n}}"


def automaton(count):
    yield f"define spir_kernel void @k({OUT}, i32 %x) {{\n  switch i32 %x, label %end ["
    yield from (f"    i32 {i}, label %b{i}" for i in range(count))
    yield "  ]"
    for i in range(count):
        yield f"""b{i}:
  %v{i} = load volatile i32, {OUT}
  switch i32 %v{i}, label %end [i32 0, label %b{(i + 1) % count} i32 1, label %b{(i * 7 + 3) % count}]"""
    yield "end:\n  ret void\n}"


def nested_loops(count):
    yield f"define spir_kernel void @k({OUT}, i32 %x) {{\n  %c = icmp eq i32 %x, 0\n  br label %head0"
    for i in range(count):
        yield f"head{i}:\n  br label %head{i + 1}"
    yield f"head{count}:\n  br label %tail{count}"
    for i in range(count, 0, -1):
        yield f"tail{i}:\n  br i1 %c, label %head{i - 1}, label %tail{i - 1}, !llvm.loop !{i}"
    yield 'tail0:\n  ret void\n}\n!0 = !{!"llvm.loop.unroll.disable"}'
    yield from (f"!{i} = distinct !{{!{i}, !0}}" for i in range(1, count + 1))


def reader_of(name):
    return f"""define spir_kernel void @k({OUT}) {{
  %v = load i32, ptr addrspace(1) {name}
  store i32 %v, {OUT}
  ret void
}}"""


def linked_list(count):
    yield "%node = type {ptr addrspace(1), ptr addrspace(1)}"
    for i in range(count):
        yield (f"@n{i} = internal addrspace(1) global %node "
               f"{{ptr addrspace(1) @n{(i + 1) % count}, ptr addrspace(1) @n{(i - 1) % count}}}")
    yield reader_of("@n0")


def self_pointers(count):
    elements = ", ".join(f"ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 {i})"
                         for i in range(count))
    yield f"@table = addrspace(1) global [{count} x ptr addrspace(1)] [{elements}]"
    yield reader_of("@table")


def aliases(count):
    yield "@a0 = addrspace(1) global i32 0"
    yield from (f"@a{i + 1} = internal alias i32, ptr addrspace(1) @a{i}" for i in range(count))
    yield reader_of(f"@a{count}")


def indirect_calls(count):
    yield from (f"define internal spir_func i32 @f{i}() {{\n  ret i32 {i}\n}}" for i in range(count))
    yield f"@table = addrspace(1) constant [{count} x ptr] [" + ", ".join(f"ptr @f{i}" for i in range(count)) + "]"
    yield f"""define spir_kernel void @k({OUT}, i32 %x) {{
  %slot = getelementptr ptr, ptr addrspace(1) @table, i32 %x
  %f = load ptr, ptr addrspace(1) %slot"""
    yield from (f"  %v{i} = call spir_func i32 %f()\n  store volatile i32 %v{i}, {OUT}" for i in range(count))
    yield "  ret void\n}"


# The smaller size is large enough to outweigh start-up, and ten times it is
# still within SPIR-V's limits on globals and on the length of an instruction.
SHAPES = {
    "kernels": (kernels, 3000),
    "globals": (global_variables, 6000),
    "blocks": (blocks, 20000),
    "call depth": (call_depth, 10000),
    "phi entries": (phi_entries, 3000),
    "constant elements": (constant_elements, 100000),
    "debug records": (debug_records, 10000),
    "irreducible loops": (irreducible_loops, 1000),
    "automaton states": (automaton, 1000),
    "nested loops": (nested_loops, 1000),
    "linked globals": (linked_list, 3000),
    "self pointers": (self_pointers, 3000),
    "aliases": (aliases, 1000),
    "indirect calls": (indirect_calls, 1000),
}

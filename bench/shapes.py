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
}

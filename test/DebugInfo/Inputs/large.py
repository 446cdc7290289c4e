"""Prints a module whose debug info is large in one way.

usage: large.py types|structures|scopes|busy-scopes|inlining|members|text SIZE
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import sys

kind, size = sys.argv[1], int(sys.argv[2])
FIRST = 10
last = FIRST + size
chain = range(FIRST + 1, last + 1)
nodes = {FIRST: '!DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)'}
type_, scope, inlined_at, text = FIRST, 3, "null", ""

if kind == "types":
    nodes |= {n: f"!DIDerivedType(tag: DW_TAG_pointer_type, baseType: !{n - 1})" for n in chain}
    type_ = last
elif kind == "structures":
    nodes |= {n: f'distinct !DICompositeType(tag: DW_TAG_structure_type, name: "s{n}", size: 32, '
                 f'elements: !{{!DIDerivedType(tag: DW_TAG_member, name: "m", scope: !{n}, '
                 f"baseType: !{n - 1})}})" for n in chain}
    type_ = last
elif kind.endswith("scopes"):
    nodes |= {n: f"distinct !DILexicalBlock(scope: !{n - 1 if n > FIRST + 1 else 3}, "
                 f"file: !1, line: {n})" for n in chain}
    scope = last
elif kind == "inlining":
    nodes |= {n: f"distinct !DILocation(line: {n}, scope: !3, "
                 f"inlinedAt: {f'!{n - 1}' if n > FIRST + 1 else 'null'})" for n in chain}
    inlined_at = f"!{last}"
elif kind == "members":
    nodes |= {n: f'!DIDerivedType(tag: DW_TAG_member, name: "m{n}", scope: !5, baseType: !{FIRST})'
              for n in chain}
    nodes[5] = ('distinct !DICompositeType(tag: DW_TAG_structure_type, name: "wide", size: 32, '
                f'elements: !{{{", ".join(f"!{n}" for n in chain)}}})')
    type_ = 5
else:
    text = ', source: "' + "\\E2\\82\\AC" * size + 'end"'

uses = "".join(f"  #dbg_value(i32 %x, !4, !DIExpression(), !DILocation(line: 1, scope: !{n}))\n"
               for n in chain if kind == "busy-scopes")
print(f'''target triple = "spir64"
define spir_func void @f(i32 %x) !dbg !3 {{
  #dbg_value(i32 %x, !4, !DIExpression(), !DILocation(line: 1, scope: !{scope}, inlinedAt: {inlined_at}))
{uses}  ret void
}}
!llvm.dbg.cu = !{{!0}}
!llvm.module.flags = !{{!2}}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.cl", directory: "/src"{text})
!2 = !{{i32 2, !"Debug Info Version", i32 3}}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{{}}), spFlags: DISPFlagDefinition, unit: !0)''')
for number, node in nodes.items():
    print(f"!{number} = {node}")
print(f'!4 = !DILocalVariable(name: "x", scope: !{scope}, file: !1, type: !{type_})')

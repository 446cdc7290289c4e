; Compile units, namespaces, functions, blocks, inlining, globals and imports.
; RUN: %round_trip ocl-100 | FileCheck %s --check-prefixes=CHECK,LITERAL,BASIC --implicit-check-not=DIImportedEntity
; RUN: %round_trip legacy | FileCheck %s --check-prefixes=CHECK,LITERAL,BASIC,IMPORTS
; RUN: %round_trip nonsemantic-shader-100 | FileCheck %s --check-prefixes=CHECK,ENTRY,BASIC,IMPORTS
; RUN: %round_trip nonsemantic-shader-200 | FileCheck %s --check-prefixes=CHECK,ENTRY,EXTENDED,IMPORTS

; The same input gives the same bytes.
; RUN: llvm-spirv %s -o - --spirv-debug-info-version=nonsemantic-shader-200 | cmp - %t.spv

; CHECK: @count = {{.*}} !dbg [[COUNT:![0-9]+]]
; CHECK: define spir_kernel void @k({{.*}} !dbg [[KERNEL:![0-9]+]]
; LITERAL: %slot = alloca i32, align 4, !dbg
; CHECK: store i32 0, ptr %slot, align 4{{$}}
; CHECK: store i32 1, ptr %slot, align 4, !dbg [[IN_BLOCK:![0-9]+]]
; CHECK: store i32 2, ptr %slot, align 4, !dbg [[INLINED:![0-9]+]]
; CHECK: store i32 3, ptr %slot, align 4, !dbg [[NO_LINE:![0-9]+]]
; CHECK: ret void, !dbg [[IN_HEADER:![0-9]+]]

; CHECK-DAG: [[C:![0-9]+]] = distinct !DICompileUnit(language: DW_LANG_OpenCL, {{.*}} producer: "a compiler"
; BASIC-DAG: [[CXX:![0-9]+]] = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_17
; EXTENDED-DAG: [[CXX:![0-9]+]] = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_11
; CHECK-DAG: !{i32 7, !"Dwarf Version", i32 5}
; CHECK-DAG: [[KERNEL]] = distinct !DISubprogram(name: "k", {{.*}} line: 10, {{.*}} scopeLine: 11, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized{{.*}}, unit: [[C]]
; ENTRY-DAG: flags: "-O2"
; CHECK-DAG: [[BLOCK:![0-9]+]] = distinct !DILexicalBlock(scope: [[KERNEL]], {{.*}} line: 12, column: 3)
; CHECK-DAG: [[IN_BLOCK]] = !DILocation(line: 13, column: 5, scope: [[BLOCK]])
; CHECK-DAG: [[HELPER:![0-9]+]] = distinct !DISubprogram(name: "helper", linkageName: "_Z6helperv", {{.*}} spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: [[CXX]]
; BASIC-DAG: [[CALL:![0-9]+]] = distinct !DILocation(line: 14, scope: [[BLOCK]])
; EXTENDED-DAG: [[CALL:![0-9]+]] = distinct !DILocation(line: 14, column: 7, scope: [[BLOCK]])
; CHECK-DAG: [[INLINED]] = !DILocation(line: 3, column: 1, scope: [[HELPER]], inlinedAt: [[CALL]])
; CHECK-DAG: [[NO_LINE]] = !DILocation(line: 0, scope: [[KERNEL]])
; CHECK-DAG: [[HEADER:![0-9]+]] = !DIFile(filename: "tail.h", directory: "/include")
; CHECK-DAG: [[INCLUDED:![0-9]+]] = !DILexicalBlockFile(scope: [[KERNEL]], file: [[HEADER]], discriminator: 6)
; CHECK-DAG: [[IN_HEADER]] = !DILocation(line: 1, column: 2, scope: [[INCLUDED]])

; BASIC-DAG: [[SPACE:![0-9]+]] = !DINamespace(name: "v1", scope: null)
; EXTENDED-DAG: [[SPACE:![0-9]+]] = !DINamespace(name: "v1", scope: null, exportSymbols: true)
; CHECK-DAG: [[COUNT_VARIABLE:![0-9]+]] = distinct !DIGlobalVariable(name: "count", scope: [[SPACE]], {{.*}} line: 4, {{.*}} isLocal: false, isDefinition: true)
; CHECK-DAG: [[COUNT]] = !DIGlobalVariableExpression(var: [[COUNT_VARIABLE]], expr: !DIExpression())
; CHECK-DAG: expr: !DIExpression(DW_OP_constu, 42, DW_OP_stack_value))
; IMPORTS-DAG: !DIImportedEntity(tag: DW_TAG_imported_module, scope: [[C]], entity: [[SPACE]], {{.*}} line: 6)
; IMPORTS-DAG: !DIImportedEntity(tag: DW_TAG_imported_declaration, name: "total", scope: [[KERNEL]], entity: [[COUNT_VARIABLE]]

; The type that a function returns may be declared within it. That cycle is cut.
; CHECK-DAG: !DICompositeType(tag: DW_TAG_class_type, name: "Closure", file:

target triple = "spir64"

@count = addrspace(1) global i32 0, !dbg !30

define spir_kernel void @k() !dbg !10 {
  %slot = alloca i32, align 4, !dbg !20
  store i32 0, ptr %slot, align 4
  store i32 1, ptr %slot, align 4, !dbg !20
  store i32 2, ptr %slot, align 4, !dbg !DILocation(line: 3, column: 1, scope: !12, inlinedAt: !21)
  store i32 3, ptr %slot, align 4, !dbg !DILocation(line: 0, scope: !10)
  ret void, !dbg !DILocation(line: 1, column: 2, scope: !14)
}

!llvm.dbg.cu = !{!0, !4}
!llvm.module.flags = !{!2, !3}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, producer: "a compiler", flags: "-O2", emissionKind: FullDebug, globals: !{!30, !32}, imports: !{!40})
!1 = !DIFile(filename: "k.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_11, file: !1, emissionKind: FullDebug)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DINamespace(name: "v1", scope: null, exportSymbols: true)
!10 = distinct !DISubprogram(name: "k", file: !1, line: 10, type: !DISubroutineType(types: !{null}), scopeLine: 11, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !{!41})
!11 = distinct !DILexicalBlock(scope: !10, file: !1, line: 12, column: 3)
!12 = distinct !DISubprogram(name: "helper", linkageName: "_Z6helperv", file: !1, line: 2, type: !DISubroutineType(types: !{!13}), spFlags: DISPFlagDefinition | DISPFlagLocalToUnit, unit: !4)
!13 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "Closure", scope: !12, file: !1, line: 3, size: 8)
!14 = !DILexicalBlockFile(scope: !10, file: !DIFile(filename: "/include/tail.h", directory: "/src"), discriminator: 6)
!20 = !DILocation(line: 13, column: 5, scope: !11)
!21 = distinct !DILocation(line: 14, column: 7, scope: !11)
!30 = !DIGlobalVariableExpression(var: !31, expr: !DIExpression())
!31 = distinct !DIGlobalVariable(name: "count", scope: !6, file: !1, line: 4, type: !5, isLocal: false, isDefinition: true)
!32 = !DIGlobalVariableExpression(var: !33, expr: !DIExpression(DW_OP_constu, 42, DW_OP_stack_value))
!33 = distinct !DIGlobalVariable(name: "answer", scope: !0, file: !1, line: 5, type: !5, isLocal: true, isDefinition: true)
!40 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !0, entity: !6, file: !1, line: 6)
!41 = !DIImportedEntity(tag: DW_TAG_imported_declaration, name: "total", scope: !10, entity: !31, file: !1, line: 11)

; Subranges, dynamic arrays, strings, complex numbers and source modules.
; RUN: %round_trip nonsemantic-shader-200 | FileCheck %s --check-prefixes=EXTENDED,MODULE
; RUN: %round_trip legacy | FileCheck %s --check-prefixes=LEGACY,BASIC --implicit-check-not=DIModule
; RUN: %round_trip ocl-100 | FileCheck %s --check-prefixes=VALID,BASIC --implicit-check-not=DIModule
; RUN: %round_trip nonsemantic-shader-100 | FileCheck %s --check-prefixes=VALID,BASIC --implicit-check-not=DIModule
; RUN: %round_trip ocl-100 --spirv-ext=+SPV_INTEL_debug_module | FileCheck %s --check-prefix=MODULE
; RUN: llvm-spirv -to-text %t.spv -o - | FileCheck %s --check-prefix=EXTENSION

; EXTENSION: Capability DebugInfoModuleINTEL
; EXTENSION: Extension "SPV_INTEL_debug_module"
; MODULE-DAG: [[MODULE:![0-9]+]] = !DIModule(scope: null, name: "grids", configMacros: "-DN=4", includePath: "/include", apinotes: "grids.notes", {{.*}} line: 2, isDecl: true)
; MODULE-DAG: !DIImportedEntity(tag: DW_TAG_imported_module, {{.*}} entity: [[MODULE]]

; EXTENDED-DAG: !DICompileUnit(language: DW_LANG_Fortran08
; EXTENDED-DAG: targetFuncName: "solve_")
; EXTENDED-DAG: !DIBasicType(name: "complex", size: 64, encoding: DW_ATE_complex_float)
; EXTENDED-DAG: [[N:![0-9]+]] = !DILocalVariable(name: "n"
; EXTENDED-DAG: !DISubrange(lowerBound: -1, upperBound: 3)
; EXTENDED-DAG: !DISubrange(lowerBound: 1, upperBound: [[N]], stride: !DIExpression(DW_OP_push_object_address, DW_OP_deref))
; EXTENDED-DAG: dataLocation: !DIExpression(DW_OP_deref), associated: [[N]], allocated: !DIExpression(DW_OP_push_object_address))
; EXTENDED-DAG: !DIStringType(name: "text", stringLength: [[N]], stringLocationExpression: !DIExpression(DW_OP_deref), size: 80)

; BASIC-DAG: !DIBasicType(tag: DW_TAG_unspecified_type, name: "complex")
; BASIC-DAG: !DIBasicType(tag: DW_TAG_unspecified_type, name: "text")
; LEGACY-DAG: !DISubrange(count: 5, lowerBound: -1)
; LEGACY-DAG: !DISubrange(lowerBound: 1, upperBound: !{{[0-9]+}})
; VALID-DAG: !DISubrange(count: 5)
; VALID-DAG: !DISubrange(count: -1)

target triple = "spir64"

define spir_func void @solve() !dbg !4 {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Fortran08, file: !1, emissionKind: FullDebug, imports: !{!21})
!1 = !DIFile(filename: "solve.f90", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "solve", scope: !20, file: !1, line: 3, type: !DISubroutineType(types: !{null, !14}), spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!5, !6, !7}, targetFuncName: "solve_")
!5 = !DILocalVariable(name: "n", scope: !4, type: !DIBasicType(name: "integer", size: 32, encoding: DW_ATE_signed))
!6 = !DILocalVariable(name: "grid", scope: !4, type: !11)
!7 = !DILocalVariable(name: "title", scope: !4, type: !DIStringType(name: "text", stringLength: !5, stringLocationExpression: !DIExpression(DW_OP_deref), size: 80))
!10 = !DIBasicType(name: "complex", size: 64, encoding: DW_ATE_complex_float)
!11 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, elements: !{!12, !13}, dataLocation: !DIExpression(DW_OP_deref), associated: !5, allocated: !DIExpression(DW_OP_push_object_address))
!12 = !DISubrange(lowerBound: -1, upperBound: 3)
!13 = !DISubrange(lowerBound: 1, upperBound: !5, stride: !DIExpression(DW_OP_push_object_address, DW_OP_deref))
; The function's type names one of the function's variables.
!14 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, elements: !{!DISubrange(count: !5)})
!20 = !DIModule(scope: null, name: "grids", configMacros: "-DN=4", includePath: "/include", apinotes: "grids.notes", file: !1, line: 2, isDecl: true)
!21 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !0, entity: !20, file: !1, line: 1)

; Each kind of type, and what the two validated formats make of it.
; RUN: %round_trip ocl-100 | FileCheck %s --check-prefixes=CHECK,VALID,BASES
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=OPENCL
; RUN: %round_trip nonsemantic-shader-100 | FileCheck %s --check-prefixes=CHECK,VALID,NO-BASES
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=SHADER
; RUN: %round_trip legacy | FileCheck %s --check-prefixes=CHECK,FULL,BASES
; RUN: %round_trip nonsemantic-shader-200 | FileCheck %s --check-prefixes=CHECK,FULL,BASES,EXTENDED

; A structure names its members ahead of time, or they name a declaration of it.
; OPENCL: [[NODE:%[0-9]+]] = {{.*}} DebugTypeComposite {{.*}} Structure {{.*}} %uint_192 None {{%[0-9]+}} [[NEXT:%[0-9]+]]
; OPENCL: [[POINTER:%[0-9]+]] = {{.*}} DebugTypePointer [[NODE]] CrossWorkgroup None
; OPENCL: [[NEXT]] = {{.*}} DebugTypeMember {{%[0-9]+}} [[POINTER]] {{%[0-9]+}} 3 0 [[NODE]] %uint_64 %uint_64
; SHADER: [[AHEAD:%[0-9]+]] = {{.*}} DebugTypeComposite [[NAME:%[0-9]+]] {{.*}} %uint_192 %uint_16{{$}}
; SHADER: DebugTypePointer [[AHEAD]] %uint_5
; SHADER: DebugTypeComposite [[NAME]] {{.*}} %uint_192 %uint_0 %

; CHECK-DAG: [[INT:![0-9]+]] = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
; CHECK-DAG: [[NODE:![0-9]+]] = !DICompositeType(tag: DW_TAG_structure_type, name: "Node", {{.*}} line: 2, size: 192, elements: {{.*}}, templateParams: {{.*}}, identifier: "_ZTS4Node")
; CHECK-DAG: [[NODE_POINTER:![0-9]+]] = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: [[NODE]], size: 64, dwarfAddressSpace: 1)
; CHECK-DAG: name: "next", scope: [[NODE]], {{.*}} baseType: [[NODE_POINTER]], size: 64, offset: 64, flags: DIFlagPublic)
; CHECK-DAG: name: "bits", scope: [[NODE]], {{.*}} size: 3, offset: 128, flags: DIFlagProtected
; EXTENDED-DAG: name: "flag", {{.*}} flags: DIFlagPrivate | DIFlagBitField)
; CHECK-DAG: name: "limit", scope: [[NODE]], {{.*}} DIFlagStaticMember, extraData: i32 9)
; CHECK-DAG: !DISubprogram(name: "size", linkageName: "_ZN4Node4sizeEv", scope: [[NODE]], {{.*}} spFlags: 0
; CHECK-DAG: [[BASE:![0-9]+]] = distinct !DICompositeType(tag: DW_TAG_class_type, name: "Base"
; BASES-DAG: !DIDerivedType(tag: DW_TAG_inheritance, scope: [[NODE]], baseType: [[BASE]], flags: DIFlagPublic
; NO-BASES-DAG: !DIDerivedType(tag: DW_TAG_member, name: "Base", scope: [[NODE]], baseType: [[BASE]]
; CHECK-DAG: !DITemplateTypeParameter(name: "T", type: [[INT]])
; CHECK-DAG: !DITemplateValueParameter(name: "N", type: [[INT]], value: i32 -4)
; CHECK-DAG: !DITemplateValueParameter(name: "P", type: [[NODE_POINTER]], value: ptr {{.*}}null)
; CHECK-DAG: !DITemplateTypeParameter(type: [[BASE]])

; CHECK-DAG: [[INDEX:![0-9]+]] = !DIDerivedType(tag: DW_TAG_typedef, name: "index", {{.*}} line: 7, baseType: [[INT]])
; CHECK-DAG: !DIDerivedType(tag: DW_TAG_typedef, name: "nothing", {{.*}} baseType: null)
; VALID-DAG: name: "list", {{.*}} type: [[NODE]])
; FULL-DAG: !DIDerivedType(tag: DW_TAG_typedef, name: "List", {{.*}} baseType: [[NODE]])
; CHECK-DAG: [[CONST:![0-9]+]] = !DIDerivedType(tag: DW_TAG_const_type, baseType: [[INDEX]])
; CHECK-DAG: !DIDerivedType(tag: DW_TAG_rvalue_reference_type, baseType: [[CONST]])
; CHECK-DAG: !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64, dwarfAddressSpace: 0)
; CHECK-DAG: !DIDerivedType(tag: DW_TAG_ptr_to_member_type, baseType: [[INT]], extraData: [[NODE]])
; CHECK-DAG: !DICompositeType(tag: DW_TAG_union_type, name: "Opaque", flags: DIFlagFwdDecl
; CHECK-DAG: !DICompositeType(tag: DW_TAG_enumeration_type, name: "Sign", {{.*}} size: 32, flags: DIFlagEnumClass
; CHECK-DAG: !DIEnumerator(name: "Minus", value: -1)

; CHECK-DAG: [[THREE:![0-9]+]] = !DISubrange(count: 3)
; CHECK-DAG: [[EIGHT:![0-9]+]] = !DISubrange(count: 8)
; CHECK-DAG: [[GRID:![0-9]+]] = !{[[THREE]], [[EIGHT]]}
; CHECK-DAG: !DICompositeType(tag: DW_TAG_array_type, baseType: [[INDEX]], size: 768, elements: [[GRID]])
; CHECK-DAG: !DICompositeType(tag: DW_TAG_array_type, baseType: [[INT]], size: 128, flags: DIFlagVector
; VALID-DAG: !DICompositeType(tag: DW_TAG_array_type, baseType: [[INT]], size: 256, elements:
; FULL-DAG: !DICompositeType(tag: DW_TAG_array_type, baseType: [[INT]], size: 256, flags: DIFlagVector
; CHECK-DAG: !DISubrange(count: -1)

target triple = "spir64"

define spir_func void @f() !dbg !4 {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "types.cpp", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "f", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!6})
!5 = !DISubroutineType(types: !{null, !10, !31, !34, !35, !36, !37, !38, !40, !41, !42, !43})
!6 = !DILocalVariable(name: "list", scope: !4, file: !1, line: 9, type: !32)
!9 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)

!10 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Node", file: !1, line: 2, size: 192, elements: !{!11, !12, !14, !15, !16, !17}, templateParams: !{!20, !21, !22, !23}, identifier: "_ZTS4Node")
!11 = !DIDerivedType(tag: DW_TAG_inheritance, scope: !10, baseType: !19, flags: DIFlagPublic)
!12 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !10, file: !1, line: 3, baseType: !13, size: 64, offset: 64)
!13 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !10, size: 64, dwarfAddressSpace: 1)
!14 = !DIDerivedType(tag: DW_TAG_member, name: "bits", scope: !10, file: !1, line: 4, baseType: !9, size: 3, offset: 128, flags: DIFlagProtected | DIFlagBitField, extraData: i64 128)
!15 = !DIDerivedType(tag: DW_TAG_member, name: "flag", scope: !10, file: !1, line: 4, baseType: !9, size: 1, offset: 131, flags: DIFlagPrivate | DIFlagBitField, extraData: i64 128)
!16 = !DIDerivedType(tag: DW_TAG_member, name: "limit", scope: !10, file: !1, line: 5, baseType: !9, flags: DIFlagStaticMember, extraData: i32 9)
!17 = !DISubprogram(name: "size", linkageName: "_ZN4Node4sizeEv", scope: !10, file: !1, line: 6, type: !DISubroutineType(types: !{!9, !13}), spFlags: 0)
!19 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "Base", file: !1, line: 1, size: 64)
!20 = !DITemplateTypeParameter(name: "T", type: !9)
!21 = !DITemplateValueParameter(name: "N", type: !9, value: i32 -4)
!22 = !DITemplateValueParameter(name: "P", type: !13, value: ptr addrspace(1) null)
!23 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_parameter_pack, name: "Rest", value: !{!DITemplateTypeParameter(type: !19)})

!30 = !DIDerivedType(tag: DW_TAG_typedef, name: "index", file: !1, line: 7, baseType: !9)
!31 = !DIDerivedType(tag: DW_TAG_typedef, name: "nothing", file: !1, line: 7, baseType: null)
!32 = !DIDerivedType(tag: DW_TAG_typedef, name: "List", file: !1, line: 7, baseType: !10)
!34 = !DIDerivedType(tag: DW_TAG_rvalue_reference_type, baseType: !DIDerivedType(tag: DW_TAG_const_type, baseType: !30))
!35 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64, dwarfAddressSpace: 0)
!36 = !DIDerivedType(tag: DW_TAG_ptr_to_member_type, baseType: !9, extraData: !10)
!37 = !DICompositeType(tag: DW_TAG_union_type, name: "Opaque", flags: DIFlagFwdDecl)
!38 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "Sign", file: !1, line: 8, baseType: !9, size: 32, flags: DIFlagEnumClass, elements: !{!DIEnumerator(name: "Minus", value: -1)})

!40 = !DICompositeType(tag: DW_TAG_array_type, baseType: !30, size: 768, elements: !{!DISubrange(count: 3), !DISubrange(count: 8)})
!41 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, size: 128, flags: DIFlagVector, elements: !{!DISubrange(count: 3)})
!42 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, size: 256, flags: DIFlagVector, elements: !{!DISubrange(count: 8)})
!43 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, elements: !{!DISubrange(count: -1)})

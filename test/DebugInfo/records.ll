; Debug records. What cannot be expressed becomes an undefined value, so that the
; variable does not seem to keep its previous one.
; RUN: %round_trip ocl-100 | FileCheck %s --check-prefixes=CHECK,VALID,BASIC
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=NEEDS --implicit-check-not=Float
; RUN: %round_trip nonsemantic-shader-100 | FileCheck %s --check-prefixes=CHECK,VALID,BASIC
; RUN: %round_trip legacy | FileCheck %s --check-prefixes=CHECK,FULL,BASIC
; RUN: %round_trip ocl-100 --spirv-allow-extra-diexpressions | FileCheck %s --check-prefixes=CHECK,VALID,EXTRA
; RUN: %round_trip nonsemantic-shader-200 | FileCheck %s --check-prefixes=CHECK,FULL,EXTRA

; Neither the producer nor a constant raises what the module asks of a device.
; NEEDS: Version: 1.0

target triple = "spir64"

define spir_func i32 @f(i32 %a, i32 %b, i1 %c) !dbg !4 {
entry:
  %pair = alloca [2 x i32], align 4
  %second = getelementptr i32, ptr %pair, i64 1
; CHECK: #dbg_declare(ptr %pair, [[PAIR:![0-9]+]], !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), [[HERE:![0-9]+]])
  #dbg_declare(ptr %pair, !11, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !9)
; VALID-NEXT: #dbg_value(ptr %second, [[X:![0-9]+]], !DIExpression(DW_OP_deref), [[HERE]])
; FULL-NEXT: #dbg_declare(ptr %second, [[X:![0-9]+]], !DIExpression(), [[HERE]])
  #dbg_declare(ptr %second, !10, !DIExpression(), !9)
; CHECK-NEXT: #dbg_value(i32 %a, [[PAIR]], !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value, DW_OP_LLVM_fragment, 32, 32)
  #dbg_value(i32 %a, !11, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value, DW_OP_LLVM_fragment, 32, 32), !9)
; BASIC-NEXT: #dbg_value(i32 undef, [[PAIR]], !DIExpression(DW_OP_LLVM_fragment, 0, 32)
; EXTRA-NEXT: #dbg_value(i32 %a, [[PAIR]], !DIExpression(DW_OP_consts, 18446744073709551613, DW_OP_mul, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 32)
  #dbg_value(i32 %a, !11, !DIExpression(DW_OP_consts, 18446744073709551613, DW_OP_mul, DW_OP_stack_value, DW_OP_LLVM_fragment, 0, 32), !9)
; BASIC-NEXT: #dbg_value(i32 %b, [[X]], !DIExpression()
; EXTRA-NEXT: #dbg_value(!DIArgList(i32 %b), [[X]], !DIExpression(DW_OP_LLVM_arg, 0)
  #dbg_value(!DIArgList(i32 %b), !10, !DIExpression(DW_OP_LLVM_arg, 0), !9)

; Two values, an operand of more than 32 bits, and a value that is yet to come.
; CHECK-COUNT-3: #dbg_value(i32 undef, [[X]], !DIExpression()
  #dbg_value(!DIArgList(i32 %a, i32 %b), !10, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !9)
  #dbg_value(i32 %a, !10, !DIExpression(DW_OP_constu, 4294967296, DW_OP_plus, DW_OP_stack_value), !9)
  #dbg_value(i32 %sum, !10, !DIExpression(), !9)

; CHECK-NEXT: #dbg_value(i64 4611686018427387904, [[PAIR]]
  #dbg_value(double 2.0, !11, !DIExpression(), !9)
; CHECK-NEXT: #dbg_value(i64 5, [[X]]
  #dbg_value(i24 5, !10, !DIExpression(), !9)
; CHECK-NEXT: #dbg_value(i32 undef, [[X]]
  #dbg_value(<5 x i3> zeroinitializer, !10, !DIExpression(), !9)
; CHECK-NEXT: br i1
  #dbg_label(!12, !9)
  br i1 %c, label %then, label %join

then:
  %sum = add i32 %a, %b
  br label %join

; CHECK: %either = phi
; CHECK-NEXT: #dbg_value(i32 %either, [[X]]
; CHECK-NEXT: #dbg_value(i32 undef, [[X]]
; CHECK-NEXT: ret
join:
  %either = phi i32 [ %a, %entry ], [ %sum, %then ], !dbg !9
  #dbg_value(i32 %either, !10, !DIExpression(), !9)
  #dbg_value(i32 %sum, !10, !DIExpression(), !9)
  ret i32 %either
}

; CHECK-DAG: producer: "a compiler"
; CHECK-DAG: [[X]] = !DILocalVariable(name: "x", arg: 2, {{.*}} line: 2, {{.*}} flags: DIFlagArtificial)
; CHECK-DAG: [[HERE]] = !DILocation(line: 3, column: 4,

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, producer: "a compiler", emissionKind: FullDebug)
!1 = !DIFile(filename: "f.cl", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!9 = !DILocation(line: 3, column: 4, scope: !4)
!10 = !DILocalVariable(name: "x", arg: 2, scope: !4, file: !1, line: 2, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed), flags: DIFlagArtificial)
!11 = !DILocalVariable(name: "pair", scope: !4, file: !1, line: 2, type: !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed))
!12 = !DILabel(scope: !4, name: "again", file: !1, line: 3)

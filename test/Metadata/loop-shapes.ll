; A loop of any shape keeps its hint or loses it, and the module stays valid.
; RUN: llvm-spirv %s -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=OpLoop
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=BACK --implicit-check-not=', !llvm.loop'
; RUN: llvm-spirv %s --spirv-ext=+SPV_INTEL_unstructured_loop_controls -o %t.spv
; RUN: llvm-spirv -to-text %t.spv -o - | FileCheck %s --check-prefix=UNSTRUCTURED
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s --check-prefix=ENDLESS

target triple = "spir64"

; CHECK-LABEL: %switch_header = OpFunction
; CHECK: OpLoopMerge %done %head_backedge DontUnroll
; CHECK-NEXT: OpBranch
; BACK-LABEL: @switch_header(
; BACK: br label %head, !llvm.loop
; UNSTRUCTURED: LoopControlINTEL 2
define spir_func void @switch_header(i32 %n) {
  br label %head
head:
  %i = phi i32 [ 0, %0 ], [ 1, %left ], [ 2, %right ]
  switch i32 %i, label %done [ i32 0, label %left
                               i32 1, label %right ]
left:
  br label %head, !llvm.loop !0
right:
  br label %head, !llvm.loop !0
done:
  ret void
}

; Both loops leave for one block, which can be the merge block of only one.
; CHECK-LABEL: %shared_exit = OpFunction
; CHECK: OpLoopMerge %end %latch DontUnroll
; CHECK: OpLoopMerge %end_merge %inner_latch DontUnroll
; BACK-LABEL: @shared_exit(
; BACK-COUNT-2: , !llvm.loop
; UNSTRUCTURED-COUNT-2: LoopMerge
define spir_func void @shared_exit(i1 %a, i1 %b) {
  br label %outer
outer:
  br i1 %a, label %inner, label %end
inner:
  br i1 %b, label %inner_latch, label %end
inner_latch:
  br i1 %a, label %inner, label %latch, !llvm.loop !0
latch:
  br label %outer, !llvm.loop !0
end:
  ret void
}

; The branch closes two loops and speaks of the inner one.
; CHECK-LABEL: %shared_latch = OpFunction
; CHECK: OpLoopMerge %outer{{.*}}_merge %inner{{.*}} DontUnroll
; BACK-LABEL: @shared_latch(
; BACK: br i1 %a, label %inner{{.*}}, !llvm.loop
; UNSTRUCTURED: LoopMerge
define spir_func void @shared_latch(i1 %a) {
  br label %outer
outer:
  br label %inner
inner:
  br i1 %a, label %inner, label %outer, !llvm.loop !0
}

; CHECK-LABEL: %endless = OpFunction
; UNSTRUCTURED: LoopControlINTEL 2
; ENDLESS-LABEL: @endless(
; ENDLESS: br label %ever, !llvm.loop
define spir_func void @endless() {
  br label %ever
ever:
  br label %ever, !llvm.loop !0
}

; It is given a single entry, and is then a loop like any other.
; CHECK-LABEL: %irreducible = OpFunction
; CHECK: OpLoopMerge %done{{.*}} DontUnroll
; BACK-LABEL: @irreducible(
; BACK: , !llvm.loop
; UNSTRUCTURED: LoopControlINTEL 2
define spir_func void @irreducible(i1 %a) {
  br i1 %a, label %ping, label %pong
ping:
  br i1 %a, label %pong, label %done, !llvm.loop !0
pong:
  br label %ping, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}

; RUN: llvm-spirv %s --spirv-ext=+SPV_INTEL_fpga_loop_controls -o %t.spv
; RUN: llvm-spirv -to-text %t.spv -o - | FileCheck %s --check-prefixes=CHECK,FPGA
; RUN: llvm-spirv -r -S %t.spv -o %t.ll
; RUN: FileCheck %s --check-prefix=BACK < %t.ll
; RUN: llvm-spirv %t.ll --spirv-ext=+SPV_INTEL_fpga_loop_controls -spirv-text -o - | FileCheck %s --check-prefixes=CHECK,FPGA
; RUN: llvm-spirv %s -spirv-text -o - | FileCheck %s --implicit-check-not=LoopMerge
; RUN: llvm-spirv %s --spirv-max-version=1.0 -spirv-text -o - | FileCheck %s --check-prefix=OLD --implicit-check-not=LoopMerge

target triple = "spir64"

define spir_func void @f(i1 %more, i64 %i) {
  %array = alloca [8 x i32]
  br label %full
; FPGA: Variable [[#]] [[#ARRAY:]] 7
; CHECK: LoopMerge [[#]] [[#]] 257 1 {{$}}
; OLD: LoopMerge [[#]] [[#]] 1 {{$}}
full:
  br i1 %more, label %full, label %contrary, !llvm.loop !0
; CHECK: LoopMerge [[#]] [[#]] 10 6 {{$}}
; OLD: LoopMerge [[#]] [[#]] 2 {{$}}
contrary:
  br i1 %more, label %contrary, label %fpga, !llvm.loop !1
; FPGA: LoopMerge [[#]] [[#]] 67043328 2 3 1 [[#ARRAY]] 7 0 0 4 5 4294967295 4294967295 1 1 4294967295 4294967295 6 {{$}}
; BACK: %slot = getelementptr {{.*}} !llvm.index.group ![[#GROUP:]]
fpga:
  %slot = getelementptr [8 x i32], ptr %array, i64 0, i64 %i, !llvm.index.group !4
  store i32 0, ptr %slot
  br i1 %more, label %fpga, label %silent, !llvm.loop !2
; CHECK-NOT: LoopMerge
silent:
  br i1 %more, label %silent, label %done, !llvm.loop !3
done:
  ret void
}

; BACK-DAG: !{!"llvm.loop.unroll.full"}
; BACK-DAG: !{!"llvm.loop.ivdep.safelen", i32 6}
; BACK-DAG: !{!"llvm.loop.parallel_access_indices", ![[#GROUP]], i32 7}
; BACK-DAG: !{!"llvm.loop.intel.loopcount_max", i64 4294967297}
!0 = distinct !{!0, !{!"llvm.loop.unroll.full"}}
!1 = distinct !{!1, !{!"llvm.loop.unroll.count", i32 2}, !{!"llvm.loop.unroll.disable"}, !{!"llvm.loop.ivdep.safelen", i32 6}}
!2 = distinct !{!2, !{!"llvm.loop.intel.max_reinvocation_delay.count", i32 6}, !{!"llvm.loop.ii.count", i32 2},
  !{!"llvm.loop.max_concurrency.count", i32 3}, !{!"llvm.loop.parallel_access_indices", !4, i32 7},
  !{!"llvm.loop.intel.pipelining.enable", i32 0}, !{!"llvm.loop.coalesce.enable"}, !{!"llvm.loop.max_interleaving.count", i32 4},
  !{!"llvm.loop.intel.speculated.iterations.count", i32 5}, !{!"llvm.loop.fusion.disable"}, !{!"llvm.loop.intel.loopcount_max", i64 4294967297}}
!3 = distinct !{!3, !{!"llvm.loop.mustprogress"}, !{!"llvm.loop.unroll.count"}, !{}}
!4 = distinct !{}

; The record is valid SPIR-V 1.0, and -r restores the metadata from it.
;
; RUN: llvm-spirv %s --spirv-max-version=1.0 -o %t.spv && spirv-val --target-env spv1.0 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=spirv-bridge.requirements
; RUN: llvm-spirv -r -S %t.spv -o %t.ll && FileCheck %s --check-prefix=BACK < %t.ll
; RUN: llvm-spirv %t.ll -o - | spirv-dis - | FileCheck %s --implicit-check-not=spirv-bridge.requirements
;
; CHECK-DAG: "spirv-bridge.requirements/1 used=28,-1 function=helper"
; CHECK-DAG: "spirv-bridge.requirements/1 aspects=2,5,28 work-group=4,2,1 dimensions=2 declared=gpu:2,fp16:5,atomic64:28 used=gpu:2,fp16:5,atomic64:28 kernel=k"
; CHECK-DAG: "spirv-bridge.requirements/1 declared= kernel=odd \"name\" used=1"
; CHECK-DAG: "spirv-bridge.requirements/1 used=5 type=class.half"
;
; BACK:     define {{.*}} @helper({{.*}} !sycl_used_aspects [[FLAT:![0-9]+]]
; BACK:     define {{.*}} @k(
; BACK-DAG: !work_group_num_dim [[TWO:![0-9]+]]
; BACK-DAG: !sycl_declared_aspects [[PAIRS:![0-9]+]]
; BACK-DAG: !sycl_used_aspects [[PAIRS]]
; BACK:     define {{.*}} @"odd \22name\22 used=1"({{.*}} !sycl_declared_aspects [[EMPTY:![0-9]+]]
; BACK:     !sycl_types_that_use_aspects = !{[[TYPE:![0-9]+]]}
; BACK-DAG: [[TYPE]] = !{!"class.half", i32 5}
; BACK-DAG: [[FLAT]] = !{i32 28, i32 -1}
; BACK-DAG: [[TWO]] = !{i32 2}
; BACK-DAG: [[PAIRS]] = !{[[GPU:![0-9]+]], !{{[0-9]+}}, !{{[0-9]+}}}
; BACK-DAG: [[GPU]] = !{!"gpu", i32 2}
; BACK-DAG: [[EMPTY]] = !{}
;
; Unknown fields and versions are passed over; damage and bad metadata are errors.
; RUN: sed 's/dimensions=2/new-things=2/; s,/1 used=28,/9 used=28,' %t.spv | llvm-spirv -r -S - -o - \
; RUN:   | FileCheck %s --check-prefix=LATER --implicit-check-not=work_group_num_dim --implicit-check-not='i32 -1'
; LATER: sycl_declared_aspects
; RUN: sed 's/dimensions=2/dimensions=x/' %t.spv | not llvm-spirv -r - -o %t.bc 2>&1 \
; RUN:   | grep '(OpString): the requirements record is damaged'
; RUN: sed 's/^!0 = .*/!0 = !{float 1.0}/' %s | not llvm-spirv - -o %t.bad.spv 2>&1 \
; RUN:   | grep 'helper.*each operand of !sycl_used_aspects must be'

target triple = "spir64"

%class.half = type { i16 }

define spir_func void @helper() !sycl_used_aspects !0 {
  %h = alloca %class.half
  ret void
}
define spir_kernel void @k() !sycl_declared_aspects !1 !sycl_used_aspects !{!2}
    !reqd_work_group_size !{i32 4, i32 2, i32 1} !work_group_num_dim !{i32 2} {
  call spir_func void @helper()
  ret void
}
define spir_kernel void @"odd \22name\22 used=1"() !sycl_declared_aspects !{} {
  ret void
}
define spir_kernel void @needs_nothing() {
  ret void
}

!sycl_types_that_use_aspects = !{!3}
!0 = !{i32 28, i32 -1}
!1 = !{!2, !{!"fp16", i32 5}, !{!"atomic64", i32 28}}
!2 = !{!"gpu", i32 2}
!3 = !{!"class.half", i32 5}

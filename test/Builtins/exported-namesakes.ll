; A driver would bind its own call of a builtin to an export of that name. So an
; inline function is hidden, and beside an export the module uses another overload.
;
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis 2>&1 \
; RUN:   | FileCheck %s --implicit-check-not=LinkageAttributes --implicit-check-not=warning
; RUN: sed s/spir_kernel/spir_func/ %s | llvm-spirv --spirv-tools-dis | grep -c ' Export' | grep -x 6
; RUN: sed 's/;CLASH//' %s | not llvm-spirv -o %t.spv 2>&1 | FileCheck %s --check-prefix=CLASH
; RUN: %if pocl %{ llvm-spirv %s -o %t.spv && %pocl spirv-device run %t.spv --arg i32:1 --arg 'f32[]:-2' | grep -x 'arg 1: 3' %}

target triple = "spir64"

; CHECK-DAG: OpName {{.*}} "_Z3clzi.local"
define linkonce_odr spir_func i32 @_Z3clzi(i32 %x) {
  %zeros = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  ret i32 %zeros
}

; CHECK-DAG: LinkageAttributes "_Z4fabsf" Export
; CHECK-DAG: LinkageAttributes "_Z4fabsDv2_f" Export
; CHECK-DAG: OpExtInst %v3float %{{.*}} fabs
define spir_func float @_Z4fabsf(float %x) {
  %size = call float @llvm.fabs.f32(float %x)
  %more = fadd float %size, 1.0
  ret float %more
}
define spir_func <2 x float> @_Z4fabsDv2_f(<2 x float> %x) {
  ret <2 x float> %x
}

; CHECK-DAG: LinkageAttributes "_Z6lengthf" Export
; CLASH: error: {{.*}}'length(float)': a driver would take this export for the builtin
define spir_func float @_Z6lengthf(float %x) {
  ;CLASH call spir_func float @_Z18__spirv_ocl_lengthf(float %x)
  ret float %x
}
declare spir_func float @_Z18__spirv_ocl_lengthf(float)

; CHECK-DAG: LinkageAttributes "_Z4fabsd" Export
define spir_func double @_Z4fabsd(double %x) {
  ret double %x
}

define spir_kernel void @k(i32 %n, ptr addrspace(1) %p) {
  call spir_func i32 @_Z3clzi(i32 %n)
  %x = load float, ptr addrspace(1) %p
  %y = call spir_func float @_Z4fabsf(float %x)
  store float %y, ptr addrspace(1) %p
  ret void
}

; A driver would bind its own call of a builtin to an export of that name.
;
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis 2> %t.said | FileCheck %s --implicit-check-not=LinkageAttributes
; RUN: FileCheck %s --check-prefix=SAID --implicit-check-not=warning < %t.said
; RUN: sed s/spir_kernel/spir_func/ %s | llvm-spirv --spirv-tools-dis | grep -c ' Export' | grep -x 4

target triple = "spir64"

; CHECK-DAG: OpName {{.*}} "_Z3clzi.local"
define linkonce_odr spir_func i32 @_Z3clzi(i32 %x) {
  %zeros = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  ret i32 %zeros
}

; CHECK-DAG: OpName {{.*}} "_Z4fabsf.local"
; SAID: warning: {{.*}}'fabs(float)': it is not exported
define spir_func float @_Z4fabsf(float %x) {
  %size = call float @llvm.fabs.f32(float %x)
  ret float %size
}

; CHECK-DAG: LinkageAttributes "_Z4fabsd" Export
define spir_func double @_Z4fabsd(double %x) {
  ret double %x
}

define spir_kernel void @k(i32 %n, float %x) {
  call spir_func i32 @_Z3clzi(i32 %n)
  call spir_func float @_Z4fabsf(float %x)
  ret void
}

; A PRMT copies only the low half of the result to R2, and the next instruction compares all of R2. They are told by
; their encodings.
; RUN: ptxas -arch sm_90 %inputs/faults/float-to-short.ptx -o %t.fault
; RUN: llvm-readelf -x .text.k %t.fault | FileCheck %s --check-prefix=FAULT
; FAULT:      16780204 10760000 02000000
; FAULT-NEXT: 0c720005 02000000 7062f003
; RUN: %ours --implicit-check-not=16.f
; CHECK-DAG: cvt.rzi.s32.f32 wide,
; CHECK-DAG: cvt.rzi.u32.f64 wide,
; CHECK-DAG: cvt.rzi.s32.f32 %r
target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %out, float %x, double %y, float %z) {
  %signed = fptosi float %x to i16
  store volatile i16 %signed, ptr addrspace(1) %out
  %unsigned = fptoui double %y to i16
  store volatile i16 %unsigned, ptr addrspace(1) %out
  %saturated = call i16 @llvm.fptosi.sat.i16.f32(float %z)
  store volatile i16 %saturated, ptr addrspace(1) %out
  ret void
}

; Atomics and conversions that drivers get wrong or lack.
; REQUIRES: pocl
; RUN: %{on-pocl} %s --flag=--spirv-max-version=1.0
; RUN: %{on-pocl} %s --level=2 --round-trip
; RUN: %if intel-cpu %{ %{on-intel} %s %}

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

define spir_kernel void @atomics(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load double, ptr addrspace(1) %in
  store atomic double -0.0, ptr addrspace(1) %out release, align 8
  %old = atomicrmw xchg ptr addrspace(1) %out, double %x monotonic
  %o1 = getelementptr i64, ptr addrspace(1) %out, i64 1
  store double %old, ptr addrspace(1) %o1
  %o2 = getelementptr i64, ptr addrspace(1) %out, i64 2
  store float -0.0, ptr addrspace(1) %o2
  %zero = load atomic float, ptr addrspace(1) %o2 acquire, align 4
  %o3 = getelementptr i64, ptr addrspace(1) %out, i64 3
  store float %zero, ptr addrspace(1) %o3

  %o4 = getelementptr i64, ptr addrspace(1) %out, i64 4
  store ptr addrspace(1) %in, ptr addrspace(1) %o4
  %swap = cmpxchg ptr addrspace(1) %o4, ptr addrspace(1) %in, ptr addrspace(1) null seq_cst monotonic
  %o5 = getelementptr i64, ptr addrspace(1) %out, i64 5
  store <2 x float> <float 1.0, float 2.0>, ptr addrspace(1) %o5
  %pair = atomicrmw fadd ptr addrspace(1) %o5, <2 x float> <float 0.5, float -4.0> monotonic
  ret void
}

define spir_kernel void @conversions(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load <4 x float>, ptr addrspace(1) %in
  %unsigned = call <4 x i32> @llvm.fptoui.sat(<4 x float> %x)
  store <4 x i32> %unsigned, ptr addrspace(1) %out
  %signed = call <4 x i24> @llvm.fptosi.sat(<4 x float> %x)
  %o1 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store <4 x i24> %signed, ptr addrspace(1) %o1
  %n = load <4 x i16>, ptr addrspace(1) %in
  %whole = sitofp <4 x i16> %n to <4 x float>
  %rest = frem <4 x float> %whole, splat (float -7.5)
  %o2 = getelementptr i8, ptr addrspace(1) %out, i64 32
  store <4 x float> %rest, ptr addrspace(1) %o2
  ret void
}

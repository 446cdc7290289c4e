; Atomics that are instructions with an extension, and loops without.
; RUN: %{both-ways}

; WITHOUT-DAG: SPV_EXT_shader_atomic_float16_add: done without
; The one for half builds on this one.
; WITHOUT-DAG: SPV_EXT_shader_atomic_float_add: used all the same
; WITHOUT-DAG: SPV_EXT_shader_atomic_float_min_max: done without
; WITHOUT-DAG: SPV_INTEL_16bit_atomics: done without

target triple = "spir64"

; SPIRV-DAG: Capability AtomicFloat16AddEXT
; SPIRV-DAG: Capability AtomicFloat32AddEXT
; SPIRV-DAG: Capability AtomicFloat64MinMaxEXT
; SPIRV-DAG: Capability Int16AtomicsINTEL
; SPIRV: Label
define spir_func void @update(ptr addrspace(1) %p) {
; SPIRV: AtomicFAddEXT
; BACK: half @{{.*}}__spirv_AtomicFAddEXT{{.*}}, half 0xH3C00)
  %half = atomicrmw fadd ptr addrspace(1) %p, half 1.0 monotonic
; SPIRV: AtomicFAddEXT
; BACK: float @{{.*}}__spirv_AtomicFAddEXT{{.*}}, float 2.0
  %float = atomicrmw fadd ptr addrspace(1) %p, float 2.0 monotonic
; SPIRV: AtomicFMaxEXT
; BACK: double @{{.*}}__spirv_AtomicFMaxEXT{{.*}}, double 3.0
  %double = atomicrmw fmax ptr addrspace(1) %p, double 3.0 monotonic
; SPIRV: AtomicIAdd
; BACK: i16 @{{.*}}__spirv_AtomicIAdd{{.*}}, i16 4)
  %short = atomicrmw add ptr addrspace(1) %p, i16 4 monotonic
  ret void
}

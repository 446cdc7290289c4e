; Controls on one access must not reach another through the same pointer.
; RUN: llvm-spirv %s --spirv-ext=+SPV_INTEL_cache_controls -o %t.spv
; RUN: spirv-val %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not='OpDecorate %p'
; RUN: llvm-spirv %s -o - | spirv-dis | FileCheck %s --check-prefix=PLAIN --implicit-check-not=CacheControl --implicit-check-not=AccessChain
; PLAIN: OpLoad %uint %p

target triple = "spir64"

@uncached = private addrspace(1) constant [13 x i8] c"{6442:\220,0\22}\00"

; CHECK: OpDecorate [[FIRST:%[0-9]+]] CacheControlLoadINTEL 0 CachedINTEL
; CHECK: OpDecorate [[SECOND:%[0-9]+]] CacheControlLoadINTEL 0 UncachedINTEL
; CHECK: OpDecorate [[THIRD:%[0-9]+]] CacheControlStoreINTEL 1 WriteBackINTEL
; CHECK: %a = OpLoad %uint [[FIRST]]
; CHECK: %b = OpLoad %uint [[SECOND]]
; CHECK: OpStore [[THIRD]] %a
; CHECK: OpStore %p %b
; The parameter has DPC++'s packed hint, which is no decoration.
define spir_func void @f(ptr addrspace(1) %p) !spirv.ParameterDecorations !{!{!{i32 6442, i32 16}}} {
  %a = load i32, ptr addrspace(1) %p, !spirv.DecorationCacheControlINTEL !{!{i32 6442, i32 0, i32 1, i32 0}}
  %q = call ptr addrspace(1) @llvm.ptr.annotation(ptr addrspace(1) %p, ptr addrspace(1) @uncached, ptr addrspace(1) null, i32 0, ptr addrspace(1) null)
  %b = load i32, ptr addrspace(1) %q
  store i32 %a, ptr addrspace(1) %p, !spirv.DecorationCacheControlINTEL !{!{i32 6443, i32 1, i32 2, i32 1}}
  store i32 %b, ptr addrspace(1) %p
  ret void
}

; Every form of every query becomes core SPIR-V.
;
; RUN: llvm-spirv %s --spirv-hw-threads=portable --spirv-max-version=1.0 -o %t.spv 2>&1 | count 0
; RUN: spirv-val --target-env opencl2.1 %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=INTEL --implicit-check-not=OpExtension \
; RUN:   --implicit-check-not=spirv-bridge.requirements
; RUN: sed 's/"spir64"/"spir"/' %s | llvm-spirv - --spirv-hw-threads=portable -o - | spirv-val --target-env opencl2.2 -
; CHECK-DAG: BuiltIn WorkgroupId
; CHECK-DAG: BuiltIn NumWorkgroups
; CHECK-DAG: BuiltIn SubgroupId
; CHECK-DAG: BuiltIn SubgroupMaxSize
; CHECK-DAG: BuiltIn NumEnqueuedSubgroups
;
; RUN: %plugin -passes=spirv-aspects,spirv-portable-hw-threads,spirv-aspects %s \
; RUN:   | FileCheck %s --check-prefix=IR --implicit-check-not=INTEL --implicit-check-not=sycl_used_aspects
; IR: %hw.id = add
; IR: %hw.max = mul
; IR: store volatile i32 0,
;
; RUN: sed 's/load i32, ptr addrspace(4) %%generic/load i64, ptr addrspace(4) %%generic/; /i32 %%max,/d' %s \
; RUN:   | not llvm-spirv - --spirv-hw-threads=portable -o %t.bad.spv 2>&1 | FileCheck %s --check-prefix=WRONG
; WRONG: 'k'{{.*}}__spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL has a wrong signature

target triple = "spir64"

@__spirv_BuiltInSubDeviceIDINTEL = external addrspace(1) global i32
@__spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL = external addrspace(1) global i32
declare spir_func i32 @_Z36__spirv_BuiltInGlobalHWThreadIDINTELv()
declare spir_func i32 @_Z30__spirv_BuiltInHWThreadIDINTELv()

define spir_kernel void @k(ptr addrspace(1) %out) {
  %global = call spir_func i32 @_Z36__spirv_BuiltInGlobalHWThreadIDINTELv()
  %local = call spir_func i32 @_Z30__spirv_BuiltInHWThreadIDINTELv()
  %generic = addrspacecast ptr addrspace(1) @__spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL to ptr addrspace(4)
  %max = load i32, ptr addrspace(4) %generic
  %tile = load i32, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInSubDeviceIDINTEL to ptr addrspace(4))
  store volatile i32 %global, ptr addrspace(1) %out
  store volatile i32 %local, ptr addrspace(1) %out
  store volatile i32 %max, ptr addrspace(1) %out
  store volatile i32 %tile, ptr addrspace(1) %out
  ret void
}

; The queries of revision 2, in call and variable form, there and back.
;
; DEFINE: %{translate} = llvm-spirv %s --spirv-ext=+SPV_INTEL_hw_thread_queries --spirv-validate
; RUN: %{translate} -o %t.spv 2>&1 | count 0
; RUN: %{translate} --spirv-tools-dis | FileCheck %s --implicit-check-not=MaxHWThread
; RUN: llvm-spirv -r -S %t.spv -o - 2>&1 | FileCheck %s --check-prefix=CALLS --implicit-check-not=warning
; RUN: llvm-spirv -r -S --spirv-target-env=CL2.0 %t.spv -o - | FileCheck %s --check-prefix=CALLS
; RUN: llvm-spirv -r -S --spirv-target-env=SPV-IR %t.spv -o - | FileCheck %s --check-prefix=CALLS
; RUN: llvm-spirv -r -S --spirv-target-env=SPV-IR --spirv-builtin-format=global %t.spv -o - \
; RUN:   | FileCheck %s --check-prefix=GLOBALS

; CHECK: OpCapability HWThreadQueryINTEL
; CHECK: OpExtension "SPV_INTEL_hw_thread_queries"
; CHECK: OpEntryPoint Kernel %{{.*}} "where" %__spirv_BuiltIn{{.*}} %__spirv_BuiltIn
; CHECK-DAG: OpDecorate %[[DEVICE:__spirv_BuiltInSubDeviceIDINTEL]] BuiltIn SubDeviceIDINTEL
; CHECK-DAG: OpDecorate %[[THREAD:__spirv_BuiltInGlobalHWThreadIDINTEL]] BuiltIn GlobalHWThreadIDINTEL
; CHECK-DAG: OpDecorate %[[THREAD]] LinkageAttributes "[[THREAD]]" Import
; CHECK-DAG: %[[DEVICE]] = OpVariable %_ptr_Input_uint Input
; CHECK-DAG: %[[THREAD]] = OpVariable %_ptr_Input_uint Input
; CHECK: OpLoad %uint %[[DEVICE]]
; CHECK-COUNT-2: OpLoad %uint %[[THREAD]]

; CALLS: call spir_func i32 @_Z31__spirv_BuiltInSubDeviceIDINTELv()
; CALLS-COUNT-2: call spir_func i32 @_Z36__spirv_BuiltInGlobalHWThreadIDINTELv()

; GLOBALS: load i32, ptr addrspace(7) @__spirv_BuiltInSubDeviceIDINTEL
; GLOBALS-COUNT-2: load i32, ptr addrspace(7) @__spirv_BuiltInGlobalHWThreadIDINTEL

target triple = "spir64"

@__spirv_BuiltInGlobalHWThreadIDINTEL = external addrspace(1) global i32
@__spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL = external addrspace(1) global i32
declare spir_func i32 @_Z31__spirv_BuiltInSubDeviceIDINTELv()
declare spir_func i32 @_Z36__spirv_BuiltInGlobalHWThreadIDINTELv()
declare spir_func i32 @_Z45__spirv_BuiltInMaxHWThreadIDPerSubDeviceINTELv()

define spir_kernel void @where(ptr addrspace(1) %out) {
  %device = call spir_func i32 @_Z31__spirv_BuiltInSubDeviceIDINTELv()
  %called = call spir_func i32 @_Z36__spirv_BuiltInGlobalHWThreadIDINTELv()
  %loaded = load i32, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInGlobalHWThreadIDINTEL to ptr addrspace(4))
  %both = add i32 %called, %loaded
  %all = add i32 %both, %device
  store i32 %all, ptr addrspace(1) %out
  ret void
}

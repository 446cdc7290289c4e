; What clang writes for amdgcnspirv survives two round trips.
; DEFINE: %{write} = llvm-spirv --spirv-ext=+SPV_INTEL_function_pointers --spirv-validate
; RUN: %{write} %s -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s
; RUN: llvm-spirv -r -S %t.spv -o %t.ll
; RUN: FileCheck %s --check-prefix=BACK < %t.ll
; RUN: %{write} %t.ll -o %t.again.spv
; RUN: spirv-dis %t.again.spv | FileCheck %s
; RUN: llvm-spirv -r -S %t.again.spv -o - | FileCheck %s --check-prefix=BACK
; RUN: %{write} %s --spirv-ext=+all -o - | llvm-spirv -r -S -o - | FileCheck %s --check-prefix=BACK
; RUN: llvm-spirv -r %t.spv --spirv-emit-function-ptr-addr-space -o - | %{write} -o %t.again.spv

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n32:64-S32-G1-P4-A0"
; CHECK: Generator: Khronos; 65535
; BACK: target triple = "spir64-amd-amdhsa"
target triple = "spirv64-amd-amdhsa"

%pair = type { i32, float }

; BACK: @llvm.embedded.module = {{.*}} [1 x i8] zeroinitializer, section ".llvmbc"
@llvm.embedded.module = private addrspace(1) constant [0 x i8] zeroinitializer, section ".llvmbc"
; BACK: @llvm.cmdline = {{.*}} c"-O3\00", section ".llvmcmd"
@llvm.cmdline = private addrspace(1) constant [4 x i8] c"-O3\00", section ".llvmcmd"
@llvm.compiler.used = appending addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) @llvm.embedded.module, ptr addrspace(1) @llvm.cmdline], section "llvm.metadata"
; BACK: @dynamic = external addrspace(3) global [0 x float]
@dynamic = external addrspace(3) global [0 x float]
; BACK: @vtable = {{.*}} [ptr addrspace(1) addrspacecast (ptr @method to ptr addrspace(1))]
@vtable = addrspace(1) constant [1 x ptr addrspace(1)] [ptr addrspace(1) addrspacecast (ptr addrspace(4) @method to ptr addrspace(1))]

define internal spir_func i32 @method(i32 %x) addrspace(4) {
  ret i32 %x
}

; CHECK: OpDecorate %argument FuncParamAttr ByVal
; CHECK: OpTypeArray %float %ulong_4294967295
; CHECK: %argument = OpFunctionParameter %_ptr_UniformConstant_pair
; BACK: @k(ptr addrspace(2) byref(%pair) align 4 %argument)
define spir_kernel void @k(ptr addrspace(2) byref(%pair) align 4 %argument) addrspace(4) {
  %first = load i32, ptr addrspace(2) %argument
  store i32 %first, ptr addrspace(3) @dynamic
  ret void
}

; The list of constructors names functions in the program's space, not in private memory.
; RUN: llvm-spirv %s -o %t.spv --spirv-ext=+SPV_INTEL_function_pointers
; RUN: llvm-spirv -r %t.spv -o - --spirv-addrspace-map=0:5,2:4,4:0 | opt -passes=verify -S | FileCheck %s

target triple = "spir64"

; CHECK: @llvm.global_ctors = appending {{.*}} { i32 101, ptr @construct,
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @construct, ptr null }]

define internal spir_func void @construct() {
  ret void
}

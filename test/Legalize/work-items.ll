; What only several work-items can show: each has its own thread-local variable,
; and a constructor runs once for them all.
; REQUIRES: pocl
; RUN: llvm-spirv --spirv-validate %s -o %t.spv
; DEFINE: %{run} = spirv-device run %t.spv --global 8 --local 2 --arg 'i32[8]'
; RUN: %pocl %{run} | FileCheck %s
; RUN: %if intel-cpu %{ %intel_cpu LD_LIBRARY_PATH=%dpcpp/lib %{run} | FileCheck %s %}
; CHECK: : 16 17 18 19 20 21 22 23

target triple = "spir64"

@count = internal thread_local global i32 5
@shared = internal addrspace(1) global i32 1
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @construct, ptr null }]

; Drivers take the prefix "spirv." off a name, so no helper of ours may have it:
; it would be taken for this function.
define internal spir_func void @construct() {
  %old = atomicrmw add ptr addrspace(1) @shared, i32 10 monotonic
  ret void
}

define internal spir_func void @add(i32 %amount) noinline {
  %old = load volatile i32, ptr @count
  %new = add i32 %old, %amount
  store volatile i32 %new, ptr @count
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %own = trunc i64 %id to i32
  call spir_func void @add(i32 %own)
  %constructed = load i32, ptr addrspace(1) @shared
  call spir_func void @add(i32 %constructed)
  %sum = load i32, ptr @count
  %p = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %sum, ptr addrspace(1) %p
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)

; A device_global that is only a pointer gets zeroed memory of the size that its
; record gives.
;
; REQUIRES: pocl
; RUN: llvm-spirv %s -o %t.spv
; RUN: %pocl spirv-device run %t.spv --arg 'i32[1]' | grep -x 'arg 0: 5'
target triple = "spir64-unknown-unknown"

@counter = addrspace(1) global { ptr addrspace(1) } zeroinitializer, align 8 #0

define spir_kernel void @k(ptr addrspace(1) %out) {
  %value = load ptr addrspace(1), ptr addrspace(1) @counter
  %last = getelementptr i32, ptr addrspace(1) %value, i64 999
  %old = atomicrmw add ptr addrspace(1) %last, i32 5 monotonic
  %new = load volatile i32, ptr addrspace(1) %last
  store i32 %new, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "sycl-device-global-size"="4000" "sycl-unique-id"="_Z7counter" }

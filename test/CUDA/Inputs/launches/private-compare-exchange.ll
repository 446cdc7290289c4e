; A compare-and-swap through a generic pointer that can only be to private memory.
; LAUNCH: --arg 'i32[2]' --arg i64:1
; PRINTS: arg 0: 5 7
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %out, i64 %i) {
  %slots = alloca [4 x i32]
  store [4 x i32] [i32 5, i32 5, i32 6, i32 5], ptr %slots
  %slot = getelementptr i32, ptr %slots, i64 %i
  %any = addrspacecast ptr %slot to ptr addrspace(4)
  %pair = cmpxchg ptr addrspace(4) %any, i32 5, i32 7 monotonic monotonic
  %old = extractvalue { i32, i1 } %pair, 0
  store i32 %old, ptr addrspace(1) %out
  %new = load i32, ptr %slot
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %new, ptr addrspace(1) %second
  ret void
}

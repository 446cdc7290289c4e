; An array of 400 kB in a loop, which gives its room back in each round.
; FLAGS: --spirv-ext=+SPV_INTEL_variable_length_array
; LAUNCH: --global 4 --arg 'i32[1]' --arg i64:100000
; PRINTS: arg 0: 19800
target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %out, i64 %n) {
entry:
  %last = sub i64 %n, 1
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %top = call ptr @llvm.stacksave()
  %array = alloca i32, i64 %n
  %at = getelementptr i32, ptr %array, i64 %last
  store volatile i32 %round, ptr %at
  %back = load volatile i32, ptr %at
  atomicrmw add ptr addrspace(1) %out, i32 %back monotonic
  call void @llvm.stackrestore(ptr %top)
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Arrays of 1,000 words are values that change places in a loop, are edited, chosen, passed and returned.
; LAUNCH: --arg 'i32[1000]:1' --arg 'i32[1000]:2' --arg i32:3 --arg 'i32[3]'
; PRINTS: arg 3: 2 1 77
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"
define internal spir_func [1000 x i32] @marked([1000 x i32] %row) noinline {
  %changed = insertvalue [1000 x i32] %row, i32 77, 999
  ret [1000 x i32] %changed
}
define spir_kernel void @k(ptr addrspace(1) %left, ptr addrspace(1) %right, i32 %swaps, ptr addrspace(1) %out) {
entry:
  %first = load [1000 x i32], ptr addrspace(1) %left
  %second = load [1000 x i32], ptr addrspace(1) %right
  store [1000 x i32] zeroinitializer, ptr addrspace(1) %left
  br label %loop
loop:
  %a = phi [1000 x i32] [ %first, %entry ], [ %b, %loop ]
  %b = phi [1000 x i32] [ %second, %entry ], [ %a, %loop ]
  %done = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %done, 1
  %again = icmp ult i32 %done, %swaps
  br i1 %again, label %loop, label %end
end:
  %edited = call spir_func [1000 x i32] @marked([1000 x i32] %b)
  %odd = trunc i32 %swaps to i1
  %chosen = select i1 %odd, [1000 x i32] %edited, [1000 x i32] %a
  %of_a = extractvalue [1000 x i32] %a, 500
  %of_b = extractvalue [1000 x i32] %b, 999
  %of_chosen = extractvalue [1000 x i32] %chosen, 999
  %0 = insertvalue [3 x i32] poison, i32 %of_a, 0
  %1 = insertvalue [3 x i32] %0, i32 %of_b, 1
  %2 = insertvalue [3 x i32] %1, i32 %of_chosen, 2
  store [3 x i32] %2, ptr addrspace(1) %out
  ret void
}

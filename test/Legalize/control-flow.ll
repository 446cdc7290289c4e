; Control flow that structured source does not have.
; REQUIRES: pocl
; RUN: %{on-pocl} %s --flag=--spirv-max-version=1.0
; RUN: %{on-pocl} %s --level=2 --round-trip
; RUN: %if intel-cpu %{ %{on-intel} %s %}

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Each of the loop's two blocks is entered from a switch.
define spir_kernel void @irreducible(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %x = load i96, ptr addrspace(1) %in
  %low = and i96 %x, 3
  switch i96 %low, label %end [i96 0, label %even  i96 1, label %odd  i96 3, label %odd]
end:
  %result = phi i32 [ -1, %entry ], [ %sum, %even ], [ %product, %odd ], [ %dead, %never ]
  store i32 %result, ptr addrspace(1) %out
  ret void
never:
  %dead = add i32 %dead, 1
  br i1 undef, label %never, label %end
odd:
  %b = phi i32 [ 5, %entry ], [ 5, %entry ], [ %sum, %even ]
  %product = mul i32 %b, 3
  %more = icmp ult i32 %product, 500
  br i1 %more, label %even, label %end, !llvm.loop !0
even:
  %a = phi i32 [ 2, %entry ], [ %product, %odd ]
  %sum = add i32 %a, 7
  %again = icmp ult i32 %sum, 300
  br i1 %again, label %odd, label %end
}

define spir_kernel void @alloca_in_loop(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  br label %loop
loop:
  %i = phi i3 [ 0, %entry ], [ %next, %loop ]
  %top = call ptr @llvm.stacksave.p0()
  %buffer = alloca i24, i3 2
  %index = zext i3 %i to i64
  %from = getelementptr i24, ptr addrspace(1) %in, i64 %index
  call void @llvm.memcpy(ptr %buffer, ptr addrspace(1) %from, i64 7, i1 false)
  call void @llvm.memset(ptr %buffer, i8 0, i64 0, i1 false)
  %second = getelementptr i24, ptr %buffer, i64 1
  %v = load i24, ptr %second
  %to = getelementptr i24, ptr addrspace(1) %out, i64 %index
  store i24 %v, ptr addrspace(1) %to
  call void @llvm.stackrestore.p0(ptr %top)
  %next = add i3 %i, 1
  %done = icmp eq i3 %next, 0
  br i1 %done, label %end, label %loop, !llvm.loop !2
end:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
!2 = distinct !{!2, !1}

; As DPC++ rebuilds a lambda: a copy of one parameter lies between two others. An index may reach any of them.
; LAUNCH: --global 8 --arg 'i32[8]' --arg i32:10 --arg '{i32:1 i32:2 i32:3 i32:4 i32:5 i32:6}' --arg i32:20
; PRINTS: arg 0: 12 3 4 5 6 7 8 22
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"
%Table = type { i32, i32, i32, i32, i32, i32 }
declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @k(ptr addrspace(1) %out, i32 %before, ptr byval(%Table) align 4 %table, i32 %after) {
  %lambda = alloca [8 x i32], align 8
  store i32 %before, ptr %lambda
  %middle = getelementptr i32, ptr %lambda, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %middle, ptr align 4 %table, i64 24, i1 false)
  %end = getelementptr i32, ptr %lambda, i64 7
  store i32 %after, ptr %end
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %any = getelementptr i32, ptr %lambda, i64 %id
  %chosen = load i32, ptr %any
  %second = getelementptr i32, ptr %lambda, i64 2
  %fixed = load i32, ptr %second
  %sum = add i32 %chosen, %fixed
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %sum, ptr addrspace(1) %to
  ret void
}

; The work-items that call one function through a pointer meet in it, and all meet after it.
; FLAGS: --spirv-ext=+SPV_INTEL_function_pointers
; LAUNCH: --global 16 --local 16 --arg 'i32[16]'
; PRINTS: arg 0:( 8202 806 806 806){4}
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i32 @_Z32sub_group_non_uniform_reduce_addi(i32) convergent

define internal spir_func i32 @count() convergent {
  %sum = call spir_func i32 @_Z32sub_group_non_uniform_reduce_addi(i32 1)
  ret i32 %sum
}

define internal spir_func i32 @count_more() convergent {
  %sum = call spir_func i32 @_Z32sub_group_non_uniform_reduce_addi(i32 3701)
  ret i32 %sum
}

define spir_kernel void @k(ptr addrspace(1) %out) convergent !intel_reqd_sub_group_size !{i32 8} {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %low = and i64 %id, 3
  %leads = icmp eq i64 %low, 0
  %callee = select i1 %leads, ptr @count_more, ptr @count
  %some = call spir_func i32 %callee()
  %all = call spir_func i32 @_Z32sub_group_non_uniform_reduce_addi(i32 100)
  %both = add i32 %some, %all
  %own = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %both, ptr addrspace(1) %own
  ret void
}

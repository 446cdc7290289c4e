target triple = "spir64"

declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)

define spir_kernel void @plain(ptr addrspace(1) %out) {
  %value = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 7, i32 2)
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @sized(ptr addrspace(1) %out, double %x)
    !reqd_work_group_size !0 !intel_reqd_sub_group_size !1 {
  %square = fmul double %x, %x
  store double %square, ptr addrspace(1) %out
  ret void
}

!0 = !{i32 8, i32 4, i32 2}
!1 = !{i32 16}

target triple = "spir64-unknown-unknown"

define spir_kernel void @twice(ptr addrspace(1) %data) {
  %index = call spir_func i64 @_Z13get_global_idj(i32 0)
  %slot = getelementptr inbounds i32, ptr addrspace(1) %data, i64 %index
  %old = load i32, ptr addrspace(1) %slot, align 4
  %new = add nsw i32 %old, %old
  store i32 %new, ptr addrspace(1) %slot, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)

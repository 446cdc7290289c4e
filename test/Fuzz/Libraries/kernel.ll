; Runs a program on private copies of the buffers: C++ has only plain pointers.
target triple = "spir64"

declare spir_func void @run(ptr, ptr)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %results = alloca [512 x i32], align 64
  %inputs = alloca [512 x i32], align 64
  call void @llvm.memset.p0.i64(ptr %results, i8 0, i64 2048, i1 false)
  call void @llvm.memcpy.p0.p1.i64(ptr %inputs, ptr addrspace(1) %in, i64 2048, i1 false)
  call spir_func void @run(ptr %results, ptr %inputs)
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %out, ptr %results, i64 2048, i1 false)
  ret void
}

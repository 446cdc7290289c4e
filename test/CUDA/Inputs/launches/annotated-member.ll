; An annotation changes nothing, and its text needs no memory.
; LAUNCH: --arg 'i32[1]' --arg i32:7
; PRINTS: arg 0: 7
target triple = "spir64"
@note = private constant [5 x i8] c"note\00", section "llvm.metadata"
define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %pair = alloca {i32, i32}
  %member = getelementptr inbounds {i32, i32}, ptr %pair, i32 0, i32 1
  %noted = call ptr @llvm.ptr.annotation.p0.p0(ptr %member, ptr @note, ptr null, i32 0, ptr null)
  store i32 %x, ptr %noted
  %y = load i32, ptr %member
  store i32 %y, ptr addrspace(1) %out
  ret void
}

; lowerFormat: a known format is copied to the constant address space.
; RUN: %{rewritten} | FileCheck %s
; RUN: %{valid} %s
; RUN: sed "s/addrspace(1) constant/addrspace(1) global/" %s | not llvm-spirv -o %t.spv 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; RUN: sed "s/define linkonce_odr/define/" %s | not llvm-spirv -o %t.spv 2>&1 | FileCheck %s --check-prefix=UNKNOWN

target triple = "spir64"

; UNKNOWN: SPV_EXT_relaxed_printf_string_address_space
@number = private addrspace(1) constant [6 x i8] c"n: %d\00"
@word = private addrspace(1) constant [3 x i8] c"no\00"
; CHECK-DAG: [[WORD:@.*]] = private unnamed_addr addrspace(2) constant [3 x i8] c"no\00"
; CHECK-DAG: [[TAIL:@.*]] = private unnamed_addr addrspace(2) constant [3 x i8] c"%d\00"

declare spir_func i32 @printf(ptr addrspace(1), ...)

; CHECK: call {{.*}}printf{{.*}}(ptr addrspace(2) [[WORD]])
; CHECK: [[FORMAT:%.*]] = select i1 %c, ptr addrspace(2) [[WORD]], ptr addrspace(2) [[TAIL]]
; CHECK: call {{.*}}printf{{.*}}(ptr addrspace(2) [[FORMAT]], i32 1)
define spir_func void @f(i1 %c) {
  call spir_func i32 (ptr addrspace(1), ...) @printf(ptr addrspace(1) @word)
  %format = select i1 %c, ptr addrspace(1) @word, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @number, i64 3)
  call spir_func i32 (ptr addrspace(1), ...) @printf(ptr addrspace(1) %format, i32 1)
  ret void
}

; Unoptimised code passes formats through parameters and variables.
; CHECK-LABEL: define internal spir_func void @log.body.{{.*}}(
; CHECK: [[IS:%.*]] = icmp eq ptr addrspace(1) %held, @{{word|number}}
; CHECK: [[FORMAT:%.*]] = select i1 [[IS]], ptr addrspace(2)
; CHECK: call {{.*}}printf{{.*}}(ptr addrspace(2) [[FORMAT]], i32 2)
define linkonce_odr spir_func void @log(ptr addrspace(1) %format) {
  %variable = alloca ptr addrspace(1)
  %generic = addrspacecast ptr %variable to ptr addrspace(4)
  store ptr addrspace(1) %format, ptr addrspace(4) %generic
  %held = load ptr addrspace(1), ptr addrspace(4) %generic
  call spir_func i32 (ptr addrspace(1), ...) @printf(ptr addrspace(1) %held, i32 2)
  ret void
}

define spir_func void @logs() {
  call spir_func void @log(ptr addrspace(1) @word)
  call spir_func void @log(ptr addrspace(1) @number)
  ret void
}

; Calls through pointers. None recurses, and PoCL refuses a module that seems to.
; REQUIRES: pocl
; RUN: %{on-pocl} %s
; RUN: llvm-spirv -s %s -o - | opt -passes=print-callgraph-sccs -disable-output 2>&1 | FileCheck %s
; CHECK: SCCs for the program
; CHECK-NOT: {{, |self-loop}}

target triple = "spir64"

define internal spir_func i32 @increment(i32 %x) noinline {
  %r = add i32 %x, 1
  ret i32 %r
}

define internal spir_func i32 @negate(i32 %x) noinline align 32 {
  %r = sub i32 0, %x
  ret i32 %r
}

@inner = internal addrspace(1) constant [2 x ptr] [ptr @increment, ptr @negate]
@outer = addrspace(1) constant [2 x ptr] [ptr @negate, ptr @pass_on]

define spir_func i32 @pass_on(i32 %x) noinline {
  %bit = lshr i32 %x, 31
  %slot = getelementptr ptr, ptr addrspace(1) @inner, i32 %bit
  %f = load ptr, ptr addrspace(1) %slot
  %r = call spir_func i32 %f(i32 %x)
  ret i32 %r
}

define spir_kernel void @two_tables_of_one_type(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load i32, ptr addrspace(1) %in
  %bit = and i32 %x, 1
  %slot = getelementptr ptr, ptr addrspace(1) @outer, i32 %bit
  %f = load ptr, ptr addrspace(1) %slot
  %r = call spir_func i32 %f(i32 %x)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

%object = type { ptr addrspace(1), i32 }
@methods = linkonce_odr addrspace(1) constant [2 x ptr] [ptr @doubled, ptr @value]

define linkonce_odr spir_func i32 @value(ptr %this) noinline {
  %field = getelementptr %object, ptr %this, i32 0, i32 1
  %v = load i32, ptr %field
  ret i32 %v
}

define linkonce_odr spir_func i32 @doubled(ptr %this) noinline {
  %table = load ptr addrspace(1), ptr %this
  %slot = getelementptr ptr, ptr addrspace(1) %table, i32 1
  %f = load ptr, ptr addrspace(1) %slot
  %v = call spir_func i32 %f(ptr %this)
  %r = shl i32 %v, 1
  ret i32 %r
}

define spir_kernel void @method_calls_method(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %original = alloca %object
  %this = alloca %object
  %x = load i32, ptr addrspace(1) %in
  %field = getelementptr %object, ptr %original, i32 0, i32 1
  store ptr addrspace(1) @methods, ptr %original
  store i32 %x, ptr %field
  call void @llvm.memcpy.p0.p0.i64(ptr %this, ptr %original, i64 16, i1 false)
  %table = load volatile ptr addrspace(1), ptr %this
  %f = load ptr, ptr addrspace(1) %table
  %r = call spir_func i32 %f(ptr %this)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; C calls through a pointer without a prototype, and passes more than is taken.
define spir_kernel void @loosely_typed(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load i32, ptr addrspace(1) %in
  %odd = trunc i32 %x to i1
  %f = select i1 %odd, ptr @increment, ptr @negate
  %y = call spir_func i32 (i32, ...) %f(i32 %x)
  %r = call spir_func i32 %f(i32 %y, i64 9)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; Values that SPIR-V or a driver cannot pass as they are.
; REQUIRES: pocl
; RUN: %{on-pocl} %s --flag=--spirv-max-version=1.0
; RUN: %{on-pocl} %s --level=2 --round-trip
; RUN: %if intel-cpu %{ %{on-intel} %s %}

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

%nested = type { [3 x i16], { i1, double } }

define internal spir_func %nested @pick(i1 %c, %nested %a, %nested %b, {} %none) noinline {
  %r = select i1 %c, %nested %a, %nested %b
  ret %nested %r
}

define spir_kernel void @aggregates(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load i16, ptr addrspace(1) %in
  %c = trunc i16 %x to i1
  %a = insertvalue %nested zeroinitializer, i16 %x, 0, 2
  %r = call spir_func %nested @pick(i1 %c, %nested %a, %nested { [3 x i16] [i16 1, i16 2, i16 3], { i1, double } { i1 true, double 0.5 } }, {} zeroinitializer)
  %array = extractvalue %nested %r, 0
  store [3 x i16] %array, ptr addrspace(1) %out
  ret void
}

define spir_func i130 @square(i130 %x, <1 x i5> %shift) noinline {
  %lane = extractelement <1 x i5> %shift, i32 0
  %by = zext i5 %lane to i130
  %product = mul i130 %x, %x
  %r = ashr i130 %product, %by
  ret i130 %r
}

define internal spir_func i130 @negate(i130 %x, <1 x i5> %shift) noinline {
  %r = sub i130 0, %x
  ret i130 %r
}

@operations = internal addrspace(1) constant [2 x ptr] [ptr @square, ptr @negate]

define spir_kernel void @through_a_table(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load i128, ptr addrspace(1) %in
  %wide = sext i128 %x to i130
  %five = trunc i128 %x to i5
  %shift = bitcast i5 %five to <1 x i5>
  %index = and i128 %x, 1
  %slot = getelementptr ptr, ptr addrspace(1) @operations, i128 %index
  %callee = load ptr, ptr addrspace(1) %slot
  %r = call spir_func i130 %callee(i130 %wide, <1 x i5> %shift)
  %bytes = zext i130 %r to i136
  store i136 %bytes, ptr addrspace(1) %out
  ret void
}

define internal spir_func i32 @first(ptr %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}

; C calls a function through a declaration without a prototype like this.
define spir_kernel void @without_prototype(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %slot = alloca i32
  %x = load i32, ptr addrspace(1) %in
  store i32 %x, ptr %slot
  %r = call spir_func i32 (ptr, ...) @first(ptr %slot)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

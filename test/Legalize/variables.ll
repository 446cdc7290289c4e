; Initialisers, aliases and constant expressions.
; REQUIRES: pocl
; RUN: %{on-pocl} %s --flag=--spirv-max-version=1.0
; RUN: %{on-pocl} %s --level=2 --round-trip
; RUN: %if intel-cpu %{ %{on-intel} %s %}

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@words = addrspace(1) global [4 x i32] [i32 11, i32 22, i32 33, i32 44]
@third = alias i32, getelementptr (i32, ptr addrspace(1) @words, i64 2)
@again = internal alias i32, ptr addrspace(1) @third
@address = internal addrspace(1) global i64 add (i64 ptrtoint (ptr addrspace(1) @words to i64), i64 4)
@flags = internal addrspace(1) global { i1, <3 x i1>, i24, [0 x i64], i8 } { i1 true, <3 x i1> <i1 1, i1 0, i1 1>, i24 -2, [0 x i64] zeroinitializer, i8 9 }
@self = internal addrspace(1) global { ptr addrspace(1), i32 } { ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @self, i64 8), i32 77 }
@yes = private constant [4 x i8] c"yes\00"
@no = private constant [3 x i8] c"no\00"
@answers = private constant [2 x ptr] [ptr @yes, ptr @no]
@nothing = internal addrspace(1) global [0 x i32] zeroinitializer
@generic = internal addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(1) @third to ptr addrspace(4))

define spir_kernel void @aliases(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %a = load i32, ptr addrspace(1) @again
  %b = trunc i64 sub (i64 ptrtoint (ptr addrspace(1) @third to i64), i64 ptrtoint (ptr addrspace(1) @words to i64)) to i32
  %n = load i64, ptr addrspace(1) @address
  %p = inttoptr i64 %n to ptr addrspace(1)
  %c = load i32, ptr addrspace(1) %p
  %g = load ptr addrspace(4), ptr addrspace(1) @generic
  %d = load i32, ptr addrspace(4) %g
  %v0 = insertelement <4 x i32> poison, i32 %a, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %b, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %c, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %d, i32 3
  store <4 x i32> %v3, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @layouts(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %all = load { i1, <3 x i1>, i24, [0 x i64], i8 }, ptr addrspace(1) @flags
  %lanes = extractvalue { i1, <3 x i1>, i24, [0 x i64], i8 } %all, 1
  %wide = sext <3 x i1> %lanes to <3 x i8>
  store <3 x i8> %wide, ptr addrspace(1) %out
  %last = load i8, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @flags, i64 8)
  %o1 = getelementptr i8, ptr addrspace(1) %out, i64 4
  store i8 %last, ptr addrspace(1) %o1
  %inner = load ptr addrspace(1), ptr addrspace(1) @self
  %payload = load i32, ptr addrspace(1) %inner
  %o2 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store i32 %payload, ptr addrspace(1) %o2
  %empty = load [0 x i32], ptr addrspace(1) @nothing
  store [0 x i32] %empty, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @strings(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %which = load i8, ptr addrspace(1) %in
  %bit = and i8 %which, 1
  %slot = getelementptr ptr, ptr @answers, i8 %bit
  %text = load ptr, ptr %slot
  call void @llvm.memcpy(ptr addrspace(1) %out, ptr %text, i64 3, i1 false)
  ret void
}

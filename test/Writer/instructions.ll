; RUN: llvm-spirv %s --spirv-max-version=1.5 --spirv-validate --spirv-tools-dis -o - | FileCheck %s

target triple = "spir64"

; CHECK-DAG: OpDecorate %quotient FPFastMathMode NotNaN|AllowRecip
; CHECK-DAG: OpDecorate %packed CPacked
; CHECK-DAG: OpDecorate %source FuncParamAttr NoWrite
; CHECK-DAG: OpCapability Int64Atomics
%packed = type <{ i8, i32 }>

; CHECK-LABEL: %numbers = OpFunction
; CHECK: %remainder = OpSRem %uint %a %b
; CHECK: %quotient = OpFDiv %float %x %x
; CHECK: %below = OpFUnordLessThan %bool %x %quotient
; CHECK: %both = OpLogicalAnd %bool %below %flag
; CHECK: %wide = OpSConvert %ulong %remainder
; CHECK: %[[LANES:[0-9]+]] = OpCompositeConstruct %v2bool %both %both
; CHECK: %picked = OpSelect %v2uint %[[LANES]] %v
; CHECK: %mixed = OpVectorShuffle %v3uint %v %picked 3 {{4294967295|0xFFFFFFFF}} 0
; CHECK: %lane = OpVectorExtractDynamic %uint %mixed %wide
define spir_func i32 @numbers(i32 %a, i32 %b, float %x, i1 %flag, <2 x i32> %v) {
  %remainder = srem i32 %a, %b
  %quotient = fdiv nnan arcp float %x, %x
  %below = fcmp ult float %x, %quotient
  %both = and i1 %below, %flag
  %wide = sext i32 %remainder to i64
  %picked = select i1 %both, <2 x i32> %v, <2 x i32> zeroinitializer
  %mixed = shufflevector <2 x i32> %v, <2 x i32> %picked, <3 x i32> <i32 3, i32 poison, i32 0>
  %lane = extractelement <3 x i32> %mixed, i64 %wide
  ret i32 %lane
}

; CHECK-LABEL: %memory = OpFunction
; CHECK: OpLifetimeStart %copy 0
; CHECK: OpCopyMemorySized %copy %source %ulong_5 Aligned 8 Aligned 4
; CHECK: %field = OpInBoundsPtrAccessChain %_ptr_Function_uint %copy %uint_0 %uint_1
; CHECK: OpLoad %uint %field Volatile|Aligned 1
; CHECK: OpPtrCastToGeneric
define spir_func i32 @memory(ptr addrspace(1) readonly dereferenceable(12) %source) {
  %copy = alloca %packed, align 8
  call void @llvm.lifetime.start.p0(i64 5, ptr %copy)
  call void @llvm.memcpy.p0.p1.i64(ptr align 8 %copy, ptr addrspace(1) align 4 %source, i64 5, i1 false)
  %field = getelementptr inbounds %packed, ptr %copy, i32 0, i32 1
  %value = load volatile i32, ptr %field, align 1
  %any = addrspacecast ptr %field to ptr addrspace(4)
  ret i32 %value
}

; CHECK-LABEL: %atomics = OpFunction
; CHECK: %old = OpAtomicUMax %ulong %counter %uint_2 %uint_776 %ulong_5
; CHECK: %[[SEEN:[0-9]+]] = OpAtomicCompareExchange %ulong %counter %uint_1 %uint_784 %uint_770 %ulong_5 %old
; CHECK: OpIEqual %bool %[[SEEN]] %old
; CHECK: OpMemoryBarrier %uint_0 %uint_772
define spir_func void @atomics(ptr addrspace(1) %counter) {
  %old = atomicrmw umax ptr addrspace(1) %counter, i64 5 syncscope("workgroup") acq_rel
  %pair = cmpxchg ptr addrspace(1) %counter, i64 %old, i64 5 syncscope("device") seq_cst acquire
  fence release
  ret void
}

; Blocks follow their dominators, and a phi names a predecessor once.
; CHECK-LABEL: %flow = OpFunction
; CHECK: %first = OpLabel
; CHECK: OpSwitch %key %last 4294967296 %last
; CHECK: %last = OpLabel
; CHECK-NEXT: OpPhi %ulong %key %first{{$}}
define spir_func i64 @flow(i64 %key) {
  br label %first
last:
  %result = phi i64 [ %key, %first ], [ %key, %first ]
  ret i64 %result
first:
  switch i64 %key, label %last [ i64 4294967296, label %last ]
}

declare void @llvm.lifetime.start.p0(i64, ptr)

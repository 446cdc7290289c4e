; Vectors of pointers are written in forms that the validator takes.
; DEFINE: %{write} = llvm-spirv %s --spirv-ext=+SPV_INTEL_masked_gather_scatter --spirv-validate
; RUN: %{write} --spirv-tools-dis -o - | FileCheck %s
; RUN: %{write} --spirv-ext=+SPV_KHR_untyped_pointers --spirv-tools-dis -o - | FileCheck %s
; RUN: %{write} --spirv-ext=+SPV_KHR_untyped_pointers -o - | llvm-spirv -r -S -o - \
; RUN:   | FileCheck %s --check-prefix=BACK

target triple = "spir64"
%Pointers = type <2 x ptr addrspace(1)>

@a = addrspace(1) global [4 x i32] zeroinitializer
@b = addrspace(1) global i32 0
@both = addrspace(1) global %Pointers <ptr addrspace(1) @a, ptr addrspace(1) @b>

; CHECK-COUNT-2: OpPtrCastToGeneric %_ptr_Generic_
; CHECK: %generic = OpCompositeConstruct
; BACK-COUNT-2: addrspacecast ptr addrspace(1)
define spir_func <2 x ptr addrspace(4)> @cast(ptr addrspace(1) %one) {
  %loaded = load %Pointers, ptr addrspace(1) @both
  %changed = insertelement %Pointers %loaded, ptr addrspace(1) %one, i32 0
  %generic = addrspacecast %Pointers %changed to <2 x ptr addrspace(4)>
  ret <2 x ptr addrspace(4)> %generic
}

; CHECK: %first = Op{{CompositeExtract|Bitcast}}
; CHECK: OpVectorExtractDynamic %ulong
; CHECK: %chosen = OpConvertUToPtr
define spir_func void @lanes(%Pointers %all, i32 %lane) {
  %first = extractelement %Pointers %all, i32 0
  %chosen = extractelement %Pointers %all, i32 %lane
  store ptr addrspace(1) %first, ptr addrspace(1) %chosen
  ret void
}

; CHECK: %ints = OpMaskedGatherINTEL %v2uint
; CHECK-COUNT-2: OpBitcast %_ptr_CrossWorkgroup_float
; CHECK: %floats = OpMaskedGatherINTEL %v2float
define spir_func void @gather(<2 x i64> %addresses, <2 x i1> %mask) {
  %all = inttoptr <2 x i64> %addresses to %Pointers
  %ints = call <2 x i32> @llvm.masked.gather.v2i32.v2p1(%Pointers %all, i32 4, <2 x i1> %mask, <2 x i32> zeroinitializer)
  %floats = call <2 x float> @llvm.masked.gather.v2f32.v2p1(%Pointers %all, i32 4, <2 x i1> %mask, <2 x float> zeroinitializer)
  ret void
}
declare <2 x i32> @llvm.masked.gather.v2i32.v2p1(%Pointers, i32, <2 x i1>, <2 x i32>)
declare <2 x float> @llvm.masked.gather.v2f32.v2p1(%Pointers, i32, <2 x i1>, <2 x float>)

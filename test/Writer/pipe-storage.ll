; OpenCL C++ spells pipe storage as a pointer to a global with its parameters.
; RUN: llvm-spirv %s --spirv-ext=+SPV_INTEL_io_pipes -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=OpBitcast
; RUN: llvm-spirv %s --spirv-ext=+all --spirv-tools-dis -o - | FileCheck %s
; RUN: llvm-spirv -r -S --spirv-target-env=SPV-IR %t.spv -o %t.ll
; RUN: FileCheck %s --check-prefix=BACK < %t.ll
; RUN: sed 's/"spir64.*/"spirv64v1.4"/' %t.ll | llvm-spirv --spirv-ext=+SPV_INTEL_io_pipes --spirv-tools-dis -o - | FileCheck %s

; spirv-val does not know OpConstantPipeStorage for a constant. It sees the rest.
; RUN: spirv-dis %t.spv | sed -E 's/OpConstantPipeStorage ([^ ]+).*/OpUndef \1/' | spirv-as -o - | spirv-val

; RUN: sed 's/^;PEEK//' %s | not llvm-spirv --spirv-ext=+SPV_INTEL_io_pipes -o %t.bad 2>&1 | FileCheck %s --check-prefix=ADDRESS
; ADDRESS: pipe storage cannot be used as an address
; RUN: sed 's/i32 8, i32 4, i32 100/i32 8, i32 4, i32 poison/' %s | not llvm-spirv --spirv-ext=+SPV_INTEL_io_pipes -o %t.bad 2>&1 \
; RUN:   | FileCheck %s --check-prefix=LITERALS
; LITERALS: pipe storage needs a constant packet size, alignment and capacity

target triple = "spirv64v1.4"

%spirv.ConstantPipeStorage = type { i32, i32, i32 }
%channel = type { i32, ptr addrspace(1) }
%pipe = type target("spirv.Pipe", 1)

; CHECK: OpCapability PipeStorage
; CHECK: OpEntryPoint Kernel %main "main" %samples{{$}}
; CHECK: OpDecorate %samples IOPipeStorage{{[A-Z]+}} 2
; CHECK: %[[STORAGE:[^ ]+]] = OpTypePipeStorage
; CHECK: %channel = OpTypeStruct %uint %[[STORAGE]]
; CHECK: %shape = OpConstantPipeStorage %[[STORAGE]] 8 4 100
; CHECK: OpConstantComposite %channel %uint_7 %shape
; BACK-DAG: @shape = {{.*}} %spirv.ConstantPipeStorage { i32 8, i32 4, i32 100 }
; BACK-DAG: @samples = {{.*}} %channel { i32 7, ptr addrspace(1) @shape }, {{.*}}!io_pipe_id
@shape = linkonce_odr addrspace(1) global %spirv.ConstantPipeStorage { i32 8, i32 4, i32 100 }
@samples = addrspace(1) global %channel { i32 7, ptr addrspace(1) @shape }, align 8, !io_pipe_id !{i32 2}

; CHECK: %storage = OpFunctionParameter %[[STORAGE]]
; CHECK: OpCreatePipeFromPipeStorage {{[^ ]+}} %storage
; BACK: @_Z39__spirv_CreatePipeFromPipeStorage_writePU3AS119__spirv_PipeStorage(ptr addrspace(1) %storage)
define spir_func %pipe @open(ptr addrspace(1) %storage) {
  %end = call spir_func %pipe @__spirv_CreatePipeFromPipeStorage_write(ptr addrspace(1) %storage)
  ret %pipe %end
}

; CHECK: %loaded = OpLoad %[[STORAGE]] %member
; CHECK: %extracted = OpCompositeExtract %[[STORAGE]] %whole 1
; CHECK: %changed = OpCompositeInsert %channel %shape %whole 1
; CHECK: OpFunctionCall {{[^ ]+}} %open %loaded
; CHECK: OpFunctionCall {{[^ ]+}} %open %extracted
define spir_func %channel @reopen(ptr addrspace(4) %this) {
  %member = getelementptr %channel, ptr addrspace(4) %this, i32 0, i32 1
  %loaded = load ptr addrspace(1), ptr addrspace(4) %member
  %whole = load %channel, ptr addrspace(1) @samples
  %extracted = extractvalue %channel %whole, 1
  %changed = insertvalue %channel %whole, ptr addrspace(1) @shape, 1
  %first = call spir_func %pipe @open(ptr addrspace(1) %loaded)
  %second = call spir_func %pipe @open(ptr addrspace(1) %extracted)
;PEEK %size = load i32, ptr addrspace(1) %loaded
  ret %channel %changed
}

define spir_kernel void @main() {
  %this = addrspacecast ptr addrspace(1) @samples to ptr addrspace(4)
  %result = call spir_func %channel @reopen(ptr addrspace(4) %this)
  ret void
}

declare spir_func %pipe @__spirv_CreatePipeFromPipeStorage_write(ptr addrspace(1))

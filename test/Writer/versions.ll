; The version is the lowest that serves, and an allowed extension keeps it low.
; RUN: llvm-spirv %s --spirv-validate --spirv-tools-dis -o - | FileCheck %s --check-prefix=CORE
; RUN: llvm-spirv %s --spirv-ext=+SPV_KHR_no_integer_wrap_decoration --spirv-validate --spirv-tools-dis -o - | FileCheck %s --check-prefix=EXT
; RUN: llvm-spirv %s --spirv-max-version=1.2 --spirv-validate --spirv-tools-dis -o - | FileCheck %s --check-prefix=DROPPED
; RUN: sed 's/spirv64/spirv64v1.2/' %s | llvm-spirv --spirv-tools-dis -o - | FileCheck %s --check-prefix=TRIPLE
; RUN: sed 's/spirv64/spirv64v1.2/' %s | not llvm-spirv --spirv-max-version=1.1 -o %t.spv 2>&1 | FileCheck %s --check-prefix=CLASH
; RUN: sed 's/spirv64/spir/' %s | llvm-spirv --spirv-validate --spirv-tools-dis -o - | FileCheck %s --check-prefix=NARROW

; CORE: ; Version: 1.4
; CORE: OpDecorate %sum NoSignedWrap
; EXT: ; Version: 1.0
; EXT: OpExtension "SPV_KHR_no_integer_wrap_decoration"
; EXT: OpDecorate %sum NoSignedWrap
; DROPPED: ; Version: 1.0
; DROPPED-NOT: NoSignedWrap
; TRIPLE: ; Version: 1.2
; CLASH: asks for a version above --spirv-max-version
; NARROW: OpMemoryModel Physical32 OpenCL

target triple = "spirv64"

define spir_func i32 @next(i32 %x) {
  %sum = add nsw i32 %x, 1
  ret i32 %sum
}

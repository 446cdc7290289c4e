; Fast-math flags do not raise the version, and yet all of them come back.
; DEFINE: %{back} = llvm-spirv -r -S --spirv-target-env=SPV-IR -o -
; RUN: llvm-spirv %s --spirv-validate -o %t.spv
; RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=PLAIN --implicit-check-not=FPFastMathMode
; RUN: %{back} %t.spv | FileCheck %s
; RUN: %{back} %t.spv | llvm-spirv --spirv-validate | %{back} | FileCheck %s
; RUN: llvm-spirv -r -S %t.spv -o - | FileCheck %s
; RUN: %{back} %t.spv --spirv-entry-points=k | FileCheck %s
; RUN: spirv-link %t.spv -o %t.linked.spv && %{back} %t.linked.spv | FileCheck %s
; RUN: llvm-spirv %s --spirv-ext=+all -o - | %{back} | FileCheck %s

; Drivers take the marks for names.
; RUN: %if llvm-spirv-15 %{ llvm-spirv-15 -r %t.spv -o %t.bc %}
; RUN: %if ocloc %{ ocloc compile -spirv_input -device pvc -file %t.spv -out_dir %t.ocloc %}

; RUN: llvm-spirv %s --spirv-max-version=1.6 --spirv-validate --spirv-tools-dis | FileCheck %s --check-prefix=ASKED
; RUN: llvm-spirv %s --spirv-fp-contract=off -o - | %{back} | not grep -E " (contract|fast) "

; PLAIN: Version: 1.0
; PLAIN: OpDecorate %sum FPFastMathMode Fast
; PLAIN: OpDecorate %quotient FPFastMathMode AllowRecip
; ASKED: Version: 1.6
; ASKED: OpDecorate %less FPFastMathMode Fast

target triple = "spir64"

; CHECK: %sum = fadd fast float
; CHECK: %product = fmul reassoc contract float
; CHECK: %quotient = fdiv arcp afn float
; CHECK: %negative = fneg nsz float
; CHECK: %less = fcmp fast olt
; CHECK: %least = select nnan nsz i1
; CHECK: %sine = call afn spir_func float
; CHECK: %cosine = call spir_func float
; CHECK: = fsub float
define spir_kernel void @k(ptr addrspace(1) %out, float %a, float %b) {
  %sum = fadd fast float %a, %b
  %product = fmul reassoc contract float %sum, %b
  %quotient = fdiv arcp afn float %product, %a
  %negative = fneg nsz float %quotient
  %less = fcmp fast olt float %negative, %a
  %least = select nnan nsz i1 %less, float %negative, float %a
  %sine = call afn spir_func float @_Z3sinf(float %least)
  %cosine = call spir_func float @_Z3cosf(float %sine)
  %"fast!7f" = fsub float %cosine, %a
  store float %"fast!7f", ptr addrspace(1) %out
  ret void
}
declare spir_func float @_Z3sinf(float)
declare spir_func float @_Z3cosf(float)

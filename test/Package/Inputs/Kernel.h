// The kernel that the consumers translate.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef CONSUMER_KERNEL_H
#define CONSUMER_KERNEL_H

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>

inline std::unique_ptr<llvm::Module> makeKernel(llvm::LLVMContext &Context) {
  llvm::SMDiagnostic Problem;
  return llvm::parseAssemblyString(R"(
    target triple = "spir64"
    declare spir_func i64 @_Z13get_global_idj(i32)
    declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)
    define linkonce_odr spir_func i32 @factor() {
      %value = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 7, i32 2)
      ret i32 %value
    }
    define spir_kernel void @scale(ptr addrspace(1) %data) !dbg !3 {
      %index = call spir_func i64 @_Z13get_global_idj(i32 0), !dbg !5
      %slot = getelementptr i24, ptr addrspace(1) %data, i64 %index
      %old = load i24, ptr addrspace(1) %slot
      %factor = call spir_func i32 @factor(), !dbg !5
      %narrow = trunc i32 %factor to i24
      %new = call i24 @llvm.sadd.sat.i24(i24 %old, i24 %narrow)
      store i24 %new, ptr addrspace(1) %slot
      ret void
    }
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2}
    !0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1,
                                 emissionKind: FullDebug)
    !1 = !DIFile(filename: "scale.cl", directory: "/")
    !2 = !{i32 2, !"Debug Info Version", i32 3}
    !3 = distinct !DISubprogram(name: "scale", file: !1, line: 1, type: !4,
                                unit: !0, spFlags: DISPFlagDefinition)
    !4 = !DISubroutineType(types: !{null})
    !5 = !DILocation(line: 2, scope: !3)
  )",
                                   Problem, Context);
}

inline std::string print(const llvm::Module &M) {
  std::string Text;
  llvm::raw_string_ostream(Text) << M;
  return Text;
}

inline void expect(bool Holds, const llvm::Twine &What) {
  if (Holds)
    return;
  llvm::errs() << "failed: " << What << '\n';
  std::exit(1);
}

#endif // CONSUMER_KERNEL_H

// SPIR-V's fast-math modes as LLVM's flags.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SUPPORT_FASTMATHMODES_H
#define SPIRV_BRIDGE_SUPPORT_FASTMATHMODES_H

#include "Binary/Grammar.h"

#include "llvm/IR/FMF.h"

namespace spirv_bridge {

/// Without the deprecated `Fast`, which only a decoration may have.
inline llvm::FastMathFlags fastMathFlagsOf(spv::FPFastMathMode Mode) {
  using enum spv::FPFastMathMode;
  llvm::FastMathFlags Flags;
  Flags.setNoNaNs(hasAny(Mode, NotNaN));
  Flags.setNoInfs(hasAny(Mode, NotInf));
  Flags.setNoSignedZeros(hasAny(Mode, NSZ));
  Flags.setAllowReciprocal(hasAny(Mode, AllowRecip));
  Flags.setAllowContract(hasAny(Mode, AllowContract | AllowTransform));
  Flags.setAllowReassoc(hasAny(Mode, AllowReassoc | AllowTransform));
  return Flags;
}

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_SUPPORT_FASTMATHMODES_H

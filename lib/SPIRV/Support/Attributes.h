// What becomes of each of LLVM's attributes, in both directions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SUPPORT_ATTRIBUTES_H
#define SPIRV_BRIDGE_SUPPORT_ATTRIBUTES_H

#include "Binary/Grammar.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Attributes.h"

namespace spirv_bridge {

/// Whether attributes of this kind are translated or safe to drop.
bool isAdmitted(llvm::Attribute::AttrKind Kind);

/// What SPIR-V can say of the attributes of a parameter, argument or result.
llvm::SmallVector<spv::FunctionParameterAttribute, 4>
parameterAttributesOf(llvm::AttributeSet Attrs);

/// The reverse, for one. Pointee is asked only if the attribute names a type,
/// and gives null if that is unknown.
void addParameterAttribute(llvm::AttrBuilder &Attrs,
                           spv::FunctionParameterAttribute Number,
                           llvm::function_ref<llvm::Type *()> Pointee);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_SUPPORT_ATTRIBUTES_H

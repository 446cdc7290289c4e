// Recognises OpenCL C++'s pipe storage; the header describes its form.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Writer/PipeStorage.h"
#include "Builtins/OpaqueTypes.h"
#include "Writer/ModuleWriter.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

bool isPointee(const Type *Ty) {
  const auto *Struct = dyn_cast_or_null<StructType>(Ty);
  return Struct && baseName(*Struct) == PipeStorageStruct;
}

} // namespace

bool isPipeStorage(Type *Pointer) { return isPointee(pointeeOf(Pointer)); }

void requireAddress(Type *Pointer) {
  if (isPipeStorage(Pointer))
    fail("pipe storage cannot be used as an address");
}

bool hasPipeStorage(const Module &M) {
  return any_of(M.global_objects(), [](const GlobalObject &Symbol) {
    const auto *F = dyn_cast<Function>(&Symbol);
    if (!F)
      return isPointee(Symbol.getValueType());
    return unmangledName(F->getName())
               .starts_with("__spirv_CreatePipeFromPipeStorage") &&
           F->arg_size() == 1 && F->getArg(0)->getType()->isPointerTy();
  });
}

MemberTypes pipeStorageMembers(const Module &M) {
  MemberTypes Members;
  for (const GlobalVariable &GV : M.globals())
    if (isPointee(GV.getValueType()))
      for (const Use &U : GV.uses())
        if (isa<ConstantStruct>(U.getUser()))
          Members[{U.getUser()->getType(), U.getOperandNo()}] =
              pointingTo(GV.getType(), GV.getValueType());
  return Members;
}

Id ModuleWriter::writePipeStorage(const GlobalVariable &GV) {
  constexpr unsigned NumLiterals = 3;
  Words Literals;
  if (GV.hasInitializer() &&
      GV.getValueType()->getStructNumElements() == NumLiterals)
    for (unsigned I = 0; I != NumLiterals; ++I)
      if (const auto *Number = dyn_cast<ConstantInt>(
              GV.getInitializer()->getAggregateElement(I));
          Number && Number->getValue().isIntN(32))
        Literals.push_back(Number->getZExtValue());
  if (Literals.size() != NumLiterals)
    fail("pipe storage needs a constant packet size, alignment and capacity");
  Id Result = B.define(Section::Values, Op::ConstantPipeStorage,
                       type(typeOf(&GV)), Literals);
  B.name(Result, GV.getName());
  return Result;
}

} // namespace spirv_bridge

// The portable form of the hardware-thread queries. The device counts as one
// sub-device, and every sub-group of a launch as a thread of its own:
//
//   id  = linear work-group id * stride + sub-group id
//   max = number of work-groups * stride
//
// The stride is the number of sub-groups in a full work-group. Work-group ids
// ignore the global offset, and a smaller last group leaves ids unused.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Aspects/HWThreadQueries.h"
#include "Aspects/Aspects.h"
#include "Builtins/Mangling.h"
#include "Support/Failure.h"
#include "Support/LLVMVersions.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

class PortableQuery {
public:
  explicit PortableQuery(Instruction &Before)
      : B(&Before), M(*Before.getModule()) {}

  Value *build(HWThreadQuery Query) {
    if (Query == HWThreadQuery::SubDeviceId)
      return B.getInt32(0);
    Value *Stride = stride();
    if (Query == HWThreadQuery::Max)
      return B.CreateMul(product("__spirv_BuiltInNumWorkgroups"), Stride,
                         "hw.max");
    Value *First = B.CreateMul(linearGroupId(), Stride);
    return B.CreateAdd(First, scalar("__spirv_BuiltInSubgroupId"), "hw.id");
  }

private:
  /// The driver has to be asked, because it may start a new sub-group at each
  /// row. But PoCL always answers 1, and rounds NumSubgroups down; its
  /// sub-groups are packed, so there the quotient is right.
  Value *stride() {
    Value *Asked = scalar("__spirv_BuiltInNumEnqueuedSubgroups");
    Value *Items = product("__spirv_BuiltInEnqueuedWorkgroupSize");
    Value *Width = scalar("__spirv_BuiltInSubgroupMaxSize");
    Value *Last = B.CreateUDiv(B.CreateSub(Items, B.getInt32(1)), Width);
    Value *Packed = B.CreateAdd(Last, B.getInt32(1));
    return B.CreateSelect(B.CreateICmpUGT(Asked, Packed), Asked, Packed,
                          "hw.stride");
  }

  Value *product(StringRef Name) {
    Value *Product = component(Name, 0);
    for (unsigned Dimension : {1, 2})
      Product = B.CreateMul(Product, component(Name, Dimension));
    return Product;
  }

  Value *linearGroupId() {
    Value *Id = component("__spirv_BuiltInWorkgroupId", 2);
    for (unsigned Dimension : {1, 0}) {
      Id =
          B.CreateMul(Id, component("__spirv_BuiltInNumWorkgroups", Dimension));
      Id = B.CreateAdd(Id, component("__spirv_BuiltInWorkgroupId", Dimension));
    }
    return Id;
  }

  Value *scalar(StringRef Name) {
    return callBuiltin(B, Name, B.getInt32Ty(), {});
  }

  Value *component(StringRef Name, unsigned Dimension) {
    Type *Size = B.getIntNTy(tripleOf(M).isArch32Bit() ? 32 : 64);
    return B.CreateTrunc(callBuiltin(B, Name, Size, {B.getInt32(Dimension)}),
                         B.getInt32Ty());
  }

  IRBuilder<> B;
  Module &M;
};

bool readsQuery(const Instruction &I, const Value &Address) {
  if (!I.getType()->isIntegerTy(32))
    return false;
  if (auto *Call = dyn_cast<CallInst>(&I))
    return Call->getCalledOperand() == &Address && Call->arg_empty() &&
           isa<Function>(Address);
  return isa<LoadInst>(I) && !isa<Function>(Address);
}

void lowerQuery(GlobalValue &Symbol, HWThreadQuery Query) {
  convertUsersOfConstantsToInstructions({&Symbol});
  // The symbol, then each cast of it after the cast's operand.
  SmallVector<Value *> Addresses{&Symbol};
  for (size_t Next = 0; Next < Addresses.size(); ++Next)
    for (User *Reader : make_early_inc_range(Addresses[Next]->users())) {
      auto *I = dyn_cast<Instruction>(Reader);
      if (!I)
        continue;
      if (I->getType()->isPointerTy() && I->stripPointerCasts() == &Symbol) {
        Addresses.push_back(I);
        continue;
      }
      if (!readsQuery(*I, *Addresses[Next]))
        fail(*I, "the hardware-thread query " +
                     unmangledName(Symbol.getName()) +
                     " has a wrong signature: call it as 'i32 ()', or load an "
                     "i32 from its variable");
      I->replaceAllUsesWith(PortableQuery(*I).build(Query));
      I->eraseFromParent();
    }
  for (Value *Cast : reverse(drop_begin(Addresses)))
    cast<Instruction>(Cast)->eraseFromParent();
  removeFromUsedLists(*Symbol.getParent(),
                      [&](Constant *Listed) { return Listed == &Symbol; });
  Symbol.removeDeadConstantUsers();
  if (!Symbol.use_empty())
    fail("the address of the hardware-thread query " +
         unmangledName(Symbol.getName()) +
         " is in an initializer; call the query or load from it instead");
  Symbol.eraseFromParent();
}

} // namespace

std::optional<HWThreadQuery> hwThreadQuery(const GlobalValue &Symbol) {
  if (!Symbol.isDeclaration())
    return std::nullopt;
  using enum HWThreadQuery;
  return StringSwitch<std::optional<HWThreadQuery>>(
             unmangledName(Symbol.getName()))
      .Case("__spirv_BuiltInSubDeviceIDINTEL", SubDeviceId)
      .Case("__spirv_BuiltInGlobalHWThreadIDINTEL", GlobalId)
      .Case("__spirv_BuiltInHWThreadIDINTEL", LocalId)
      .Case("__spirv_BuiltInMaxHWThreadIDPerSubDeviceINTEL", Max)
      .Default(std::nullopt);
}

void addHWThreadAspects(AspectList &Needs, HWThreadQuery Query) {
  addAspect(Needs, Aspect::ext_spirv_bridge_hw_thread_queries);
  // A driver without the max query would answer the local id with the global.
  if (Query == HWThreadQuery::LocalId || Query == HWThreadQuery::Max)
    addAspect(Needs, Aspect::ext_spirv_bridge_hw_thread_max_query);
}

void lowerHWThreadQueries(Module &M) {
  SmallVector<std::pair<GlobalValue *, HWThreadQuery>> Queries;
  for (GlobalValue &Symbol : M.global_values())
    if (auto Query = hwThreadQuery(Symbol))
      Queries.emplace_back(&Symbol, *Query);
  for (auto [Symbol, Query] : Queries)
    lowerQuery(*Symbol, Query);
}

} // namespace spirv_bridge

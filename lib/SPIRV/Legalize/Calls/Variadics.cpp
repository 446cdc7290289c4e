// Passes the variable arguments of a function in memory, each at its natural
// alignment, through a last parameter. A va_list holds the address of the next
// one. An argument that is passed by value has the address of its copy there,
// which is what clang's va_arg asks for.
//
// LLVM's ExpandVariadics has a layout for a few targets built in, and does
// nothing for the spir triples.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// The calls that give F its fixed parameters.
SmallVector<CallInst *> matchingCalls(Function &F) {
  SmallVector<CallInst *> Calls;
  for (Use &U : F.uses())
    if (auto *Call = dyn_cast<CallInst>(U.getUser());
        Call && Call->isCallee(&U) && Call->getType() == F.getReturnType() &&
        Call->arg_size() >= F.arg_size() &&
        all_of(F.args(), [&](Argument &Param) {
          return Call->getArgOperand(Param.getArgNo())->getType() ==
                 Param.getType();
        }))
      Calls.push_back(Call);
  return Calls;
}

class Variadics {
public:
  explicit Variadics(Rebuilder &R) : R(R), Cursor(R.getPtrTy()) {
    for (Function &F : R.M)
      for (Instruction &I : instructions(F)) {
        if (!isa<VAArgInst, VAStartInst, VAEndInst, VACopyInst>(I))
          continue;
        Operations.push_back(&I);
        HasFetches |= isa<VAArgInst>(I);
        if (!isa<VAStartInst>(I))
          continue;
        Readers.insert(&F);
        // The language's plain pointer is the one that va_start is given.
        if (I.getOperand(0)->getType()->getPointerAddressSpace())
          Cursor = R.getPtrTy(addrspace::Generic);
      }
  }

  void run(ArrayRef<Function *> Variadic) {
    for (Function *F : Variadic)
      if (Readers.contains(F))
        passInMemory(*F);
      else
        for (CallInst *Call : matchingCalls(*F))
          redirectCall(*Call, *F, /*Last=*/nullptr);
    // Otherwise a list can only come from another module, in its own layout.
    if (!Readers.empty())
      for (Instruction *I : Operations) {
        R.SetInsertPoint(I);
        R.replace(*I, lowerOperation(*I));
      }
  }

private:
  void passInMemory(Function &Old) {
    SmallVector<CallInst *> Calls = matchingCalls(Old);
    if (isKernel(Old) || !isOnlyUsedBy(Calls, Old))
      fail(Old, "a variadic function can be translated only if each of its "
                "calls is known and matches it");
    Function &F = appendParameter(Old, R.getPtrTy());
    for (CallInst *Call : Calls) {
      R.SetInsertPoint(Call);
      redirectCall(*Call, F, pack(*Call, F.arg_size() - 1));
    }
  }

  Value *copyOf(CallInst &Call, unsigned Index) {
    if (!HasFetches)
      fail(Call, "cannot tell how the callee finds a structure among its "
                 "variable arguments, because it does not use 'va_arg'");
    Type *Ty = Call.getParamByValType(Index);
    Value *Original = Call.getArgOperand(Index);
    AllocaInst *Copy = R.temporary(Ty, Call.getParamAlign(Index));
    R.CreateMemCpy(Copy, Copy->getAlign(), Original, Align(1),
                   R.DL.getTypeAllocSize(Ty));
    return R.CreateAddrSpaceCast(Copy, Original->getType());
  }

  Value *pack(CallInst &Call, unsigned Fixed) {
    SmallVector<std::pair<Value *, uint64_t>> Placed;
    uint64_t Size = 0;
    Align Alignment;
    for (unsigned Index = Fixed; Index < Call.arg_size(); ++Index) {
      Value *Arg = Call.isByValArgument(Index) ? copyOf(Call, Index)
                                               : Call.getArgOperand(Index);
      Align Own = R.DL.getABITypeAlign(Arg->getType());
      Alignment = std::max(Alignment, Own);
      Placed.emplace_back(Arg, alignTo(Size, Own));
      Size = Placed.back().second + R.DL.getTypeAllocSize(Arg->getType());
    }
    if (!Size)
      return ConstantPointerNull::get(R.getPtrTy());
    Value *Buffer = R.temporary(ArrayType::get(R.getInt8Ty(), Size), Alignment);
    for (auto [Arg, Offset] : Placed)
      R.CreateStore(Arg, R.offsetBy(Buffer, Offset));
    return Buffer;
  }

  Value *fetch(Type *Ty, Value *List) {
    Value *Next = R.CreateLoad(Cursor, List);
    Value *Gap =
        R.CreateAnd(R.CreateNeg(R.CreatePtrToInt(Next, R.getIntPtrTy(R.DL))),
                    R.DL.getABITypeAlign(Ty).value() - 1);
    Next = R.CreatePtrAdd(Next, Gap);
    R.CreateStore(R.offsetBy(Next, R.DL.getTypeAllocSize(Ty)), List);
    return R.CreateLoad(Ty, Next);
  }

  Value *lowerOperation(Instruction &I) {
    Value *List = I.getOperand(0);
    if (isa<VAArgInst>(I))
      return fetch(I.getType(), List);
    if (isa<VACopyInst>(I))
      return R.CreateStore(R.CreateLoad(Cursor, I.getOperand(1)), List);
    if (isa<VAEndInst>(I))
      return R.nothing();
    Function &F = *I.getFunction();
    return R.CreateStore(
        R.CreateAddrSpaceCast(F.getArg(F.arg_size() - 1), Cursor), List);
  }

  Rebuilder &R;
  /// What a va_list holds.
  PointerType *Cursor;
  SmallVector<Instruction *> Operations;
  /// The functions that look at their variable arguments.
  SmallPtrSet<Function *, 8> Readers;
  bool HasFetches = false;
};

} // namespace

void lowerVariadics(Rebuilder &R) {
  SmallVector<Function *> Variadic;
  for (Function &F : R.M)
    if (F.isVarArg() && !F.isDeclaration())
      Variadic.push_back(&F);
  if (!Variadic.empty())
    Variadics(R).run(Variadic);
}

} // namespace spirv_bridge

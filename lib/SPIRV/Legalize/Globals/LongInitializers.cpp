// Nests an initialiser that has more members than one instruction can list.
// Its bytes stay the same, and the code reaches them by address as before.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Passes.h"
#include "Support/LLVMVersions.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// The pieces one after another, with nothing between them.
Constant *join(ArrayRef<Constant *> Pieces) {
  // It fits either kind of aggregate, and divides the usual table evenly.
  constexpr size_t GroupSize = (spv::limit::Members + 1) / 2;
  if (Pieces.size() > GroupSize) {
    SmallVector<Constant *> Groups;
    for (; !Pieces.empty();
         Pieces = Pieces.drop_front(std::min(GroupSize, Pieces.size())))
      Groups.push_back(join(Pieces.take_front(GroupSize)));
    return join(Groups);
  }
  Type *First = Pieces[0]->getType();
  if (all_of(Pieces, [&](Constant *C) { return C->getType() == First; }))
    return ConstantArray::get(ArrayType::get(First, Pieces.size()), Pieces);
  return ConstantStruct::getAnon(Pieces, /*Packed=*/true);
}

class Shortener {
public:
  explicit Shortener(Rebuilder &R) : R(R) {}

  Constant *shorten(Constant *C) {
    if (!isa<ConstantArray, ConstantStruct, ConstantDataArray>(C) ||
        R.DL.getTypeAllocSize(C->getType()) <= spv::limit::Members ||
        (isa<ConstantDataArray>(C) && !isTooLong(*C)))
      return C;
    if (Constant *Known = Shortened.lookup(C))
      return Known;
    Constant *Result = shortenMembers(C);
    return Shortened[C] = Result;
  }

private:
  Constant *shortenMembers(Constant *C) {
    Type *Ty = C->getType();
    SmallVector<Constant *> Pieces;
    uint64_t End = 0;
    auto PadTo = [&](uint64_t Offset) {
      if (Offset > End)
        Pieces.push_back(Constant::getNullValue(
            ArrayType::get(R.getInt8Ty(), Offset - End)));
    };
    bool Changes = isTooLong(*C);
    for (uint64_t Index = 0; Index < countMembers(Ty); ++Index) {
      Constant *Member = C->getAggregateElement(Index);
      uint64_t Offset = memberOffset(Ty, Index, R.DL);
      PadTo(Offset);
      Pieces.push_back(shorten(Member));
      Changes |= Pieces.back() != Member;
      End = Offset + R.DL.getTypeAllocSize(Member->getType());
    }
    PadTo(R.DL.getTypeAllocSize(Ty));
    return Changes ? join(Pieces) : C;
  }

  Rebuilder &R;
  DenseMap<Constant *, Constant *> Shortened;
};

} // namespace

bool isTooLong(const Constant &C) {
  if (isa<ConstantStruct>(C))
    return C.getNumOperands() > spv::limit::Members;
  return isa<ConstantArray, ConstantDataArray>(C) &&
         countMembers(C.getType()) > MaxConstituents;
}

void shortenInitializers(Rebuilder &R) {
  if (R.Opts.allows(spv::Extension::SPV_INTEL_long_composites))
    return;
  Shortener Initializers(R);
  for (GlobalVariable &GV : R.M.globals()) {
    if (!GV.hasInitializer() || isCompilerData(GV))
      continue;
    Constant *New = Initializers.shorten(GV.getInitializer());
    if (New == GV.getInitializer())
      continue;
    assert(R.DL.getTypeAllocSize(New->getType()) ==
               R.DL.getTypeAllocSize(GV.getValueType()) &&
           "the bytes stay the same");
    GV.setAlignment(R.DL.getPreferredAlign(&GV));
    replaceInitializer(GV, New);
  }
}

} // namespace spirv_bridge

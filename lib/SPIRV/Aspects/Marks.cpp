// Reads and writes aspect metadata.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Aspects/Marks.h"
#include "Support/Failure.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Nothing if an operand has neither shape.
std::optional<spv::AspectMarks> parseMarks(ArrayRef<MDOperand> Operands) {
  spv::AspectMarks Marks;
  for (const Metadata *Operand : Operands) {
    StringRef Name;
    if (auto *Pair = dyn_cast_or_null<MDNode>(Operand);
        Pair && Pair->getNumOperands() == 2) {
      if (auto *Text = dyn_cast_or_null<MDString>(Pair->getOperand(0)))
        Name = Text->getString();
      Operand = Pair->getOperand(1);
    }
    auto *Number = mdconst::dyn_extract_or_null<ConstantInt>(Operand);
    if (!Number || !Number->getValue().isSignedIntN(32))
      return std::nullopt;
    Marks.push_back({int32_t(Number->getSExtValue()),
                     spv::isValidAspectName(Name) ? Name.str() : ""});
  }
  return Marks;
}

MDNode *makeNode(LLVMContext &Context, SmallVector<Metadata *> Operands,
                 const spv::AspectMarks &Marks) {
  for (const auto &[Number, Name] : Marks) {
    Metadata *Value = ConstantAsMetadata::get(
        ConstantInt::getSigned(Type::getInt32Ty(Context), Number));
    Operands.push_back(
        Name.empty()
            ? Value
            : MDNode::get(Context, {MDString::get(Context, Name), Value}));
  }
  return MDNode::get(Context, Operands);
}

} // namespace

std::optional<spv::AspectMarks> readMarks(const Function &F, StringRef Kind) {
  const MDNode *Node = F.getMetadata(Kind);
  if (!Node)
    return std::nullopt;
  if (auto Marks = parseMarks(Node->operands()))
    return Marks;
  fail(F, "each operand of !" + Kind + " must be an i32, or a name and an i32");
}

void writeMarks(Function &F, StringRef Kind, const spv::AspectMarks &Marks) {
  F.setMetadata(Kind, makeNode(F.getContext(), {}, Marks));
}

TypeMarks readTypeMarks(const Module &M) {
  TypeMarks Types;
  const NamedMDNode *List = M.getNamedMetadata(TypeAspectsName);
  if (!List)
    return Types;
  for (const MDNode *Node : List->operands()) {
    ArrayRef<MDOperand> Operands = Node->operands();
    auto *Name =
        Operands.empty() ? nullptr : dyn_cast_or_null<MDString>(Operands[0]);
    auto Marks = Name ? parseMarks(Operands.drop_front()) : std::nullopt;
    if (!Marks)
      fail("each node of !" + TypeAspectsName +
           " must be a type's name followed by aspects");
    // Linking repeats a type's node once for each translation unit.
    spv::AspectMarks &Known = Types[Name->getString()];
    for (const spv::AspectMark &Mark : *Marks)
      if (!is_contained(Known, Mark))
        Known.push_back(Mark);
  }
  return Types;
}

void writeTypeMarks(Module &M, StringRef Type, const spv::AspectMarks &Marks) {
  LLVMContext &Context = M.getContext();
  M.getOrInsertNamedMetadata(TypeAspectsName)
      ->addOperand(makeNode(Context, {MDString::get(Context, Type)}, Marks));
}

} // namespace spirv_bridge

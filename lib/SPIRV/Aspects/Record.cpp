// Between a module's metadata and the requirements record, in both directions.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Aspects/AspectAnalysis.h"
#include "Aspects/Aspects.h"
#include "Aspects/HWThreadQueries.h"
#include "Binary/DeviceGlobals.h"
#include "Support/Failure.h"
#include "Support/SubgroupSize.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using Entry = spv::RequirementsEntry;

constexpr StringLiteral DimensionsName = "work_group_num_dim";
constexpr StringLiteral DeviceGlobalSizeName = "sycl-device-global-size";

/// Without image scope, a device_global is a pointer that the host has to set,
/// followed by the initial value.
std::optional<spv::DeviceGlobal>
describeDeviceGlobal(const GlobalVariable &Variable) {
  auto *Holder = dyn_cast<StructType>(Variable.getValueType());
  uint64_t Size = 0;
  if (!Holder || !Variable.hasName() ||
      Variable.getAttribute(DeviceGlobalSizeName)
          .getValueAsString()
          .getAsInteger(10, Size))
    return std::nullopt;
  Attribute Scope = Variable.getAttribute("sycl-device-image-scope");
  if (Scope.isValid() && Scope.getValueAsString() != "false")
    return std::nullopt;
  const DataLayout &Layout = Variable.getDataLayout();
  // The members may be those of a base class, and padding may lie around it.
  while (Holder->getNumElements() > 0 &&
         Holder->getElementType(0)->isStructTy())
    Holder = cast<StructType>(Holder->getElementType(0));
  spv::DeviceGlobal Result{0, Size, Variable.getName().str()};
  for (unsigned I = 1; I < Holder->getNumElements() && !Result.Offset; ++I)
    if (Layout.getTypeAllocSize(Holder->getElementType(I)) == Size)
      Result.Offset = Layout.getStructLayout(Holder)->getElementOffset(I);
  return Result;
}

/// The operands of an attachment, if they are all sizes. A sub-group size may
/// also be a name or a negative code, which requires no particular size.
SmallVector<uint32_t, 3> readSizes(const Function &F, StringRef Kind) {
  SmallVector<uint32_t, 3> Sizes;
  if (const MDNode *Node = F.getMetadata(Kind))
    for (const MDOperand &Operand : Node->operands()) {
      auto *Size = mdconst::dyn_extract_or_null<ConstantInt>(Operand);
      if (!Size || !Size->getValue().isStrictlyPositive())
        return {};
      Sizes.push_back(Size->getLimitedValue(UINT32_MAX));
    }
  return Sizes;
}

void describeKernel(Entry &Kernel, const Function &F,
                    const AspectAnalysis &Analysis) {
  for (Aspect Which : Analysis.required(F)) {
    Kernel.Aspects.push_back(uint32_t(Which));
    // The function or type that gave rise to an aspect may not come back from
    // SPIR-V, so where there is aspect metadata the kernel's list is complete.
    if (!Analysis.hasMarks() || isHWThreadAspect(Which))
      continue;
    spv::AspectMarks &Used = Kernel.Used ? *Kernel.Used : Kernel.Used.emplace();
    bool InPairs = !Used.empty() && !Used.front().Name.empty();
    if (!listsAspect(Used, Which))
      Used.push_back({int32_t(Which), InPairs ? nameOf(Which) : ""});
  }
  if (auto Sizes = readSizes(F, "reqd_work_group_size"); !Sizes.empty()) {
    Sizes.resize(3, 1);
    Kernel.WorkGroupSize = {Sizes[0], Sizes[1], Sizes[2]};
  }
  for (StringRef Kind : SubgroupSizeKinds)
    if (auto Sizes = readSizes(F, Kind); !Sizes.empty())
      Kernel.SubGroupSize = Sizes[0];
  if (auto Count = readSizes(F, DimensionsName); !Count.empty())
    Kernel.WorkGroupDimensions = Count[0];
}

void restoreEntry(Module &M, const Entry &Saved) {
  if (Saved.Kind == Entry::Subject::Type) {
    writeTypeMarks(M, Saved.Name, Saved.Used.value_or(spv::AspectMarks()));
    return;
  }
  // An optimiser may have removed the function and kept the string.
  Function *F = M.getFunction(Saved.Name);
  if (!F)
    return;
  if (Saved.Declared)
    writeMarks(*F, DeclaredAspectsName, *Saved.Declared);
  if (Saved.Used)
    writeMarks(*F, UsedAspectsName, *Saved.Used);
  if (Saved.WorkGroupDimensions) {
    Constant *Count = ConstantInt::get(Type::getInt32Ty(M.getContext()),
                                       *Saved.WorkGroupDimensions);
    F->setMetadata(DimensionsName,
                   MDNode::get(M.getContext(), ConstantAsMetadata::get(Count)));
  }
}

void restoreString(Module &M, std::string_view Text) {
  // An entry of another version is a string like any other.
  if (spv::requirementsVersion(Text) == spv::RequirementsVersion)
    restoreEntry(M, spv::parseRequirements(Text));
  else if (auto Saved = spv::DeviceGlobal::parse(Text))
    if (GlobalVariable *Variable = M.getNamedGlobal(Saved->Name))
      Variable->addAttribute(DeviceGlobalSizeName, std::to_string(Saved->Size));
}

} // namespace

std::vector<std::string> recordRequirements(Module &M,
                                            const WriteOptions &Opts) {
  AspectAnalysis Analysis(M);
  Analysis.warnOfMismatches(Opts);

  std::vector<std::string> Record;
  for (const Function &F : M) {
    bool IsKernel =
        F.getCallingConv() == CallingConv::SPIR_KERNEL && !F.isDeclaration();
    if (!F.hasName() || (!IsKernel && !Analysis.hasMarks()))
      continue;
    const Entry Blank{IsKernel ? Entry::Subject::Kernel
                               : Entry::Subject::Function,
                      F.getName().str()};
    Entry Filled = Blank;
    Filled.Declared = readMarks(F, DeclaredAspectsName);
    Filled.Used = readMarks(F, UsedAspectsName);
    if (IsKernel)
      describeKernel(Filled, F, Analysis);
    if (Filled != Blank)
      Record.push_back(formatRequirements(Filled));
  }
  for (const auto &[Name, Marks] : readTypeMarks(M))
    Record.push_back(spv::formatRequirements(
        {.Kind = Entry::Subject::Type, .Name = Name.str(), .Used = Marks}));
  for (const GlobalVariable &Variable : M.globals())
    if (auto Found = describeDeviceGlobal(Variable))
      Record.push_back(Found->format());
  return Record;
}

void restoreRequirements(Module &M, const spv::BinaryModule &Binary) {
  for (spv::Instruction Inst : Binary) {
    if (Inst.opcode() == spv::Op::Function)
      break;
    if (Inst.opcode() != spv::Op::String)
      continue;
    try {
      restoreString(M, Inst.string(2));
    } catch (const Failure &Cause) {
      Binary.fail(Inst, Cause.what());
    }
  }
}

void annotateAspects(Module &M, const CommonOptions &Opts) {
  AspectAnalysis Analysis(M);
  Analysis.warnOfMismatches(Opts);
  for (Function &F : M) {
    spv::AspectMarks Marks;
    for (Aspect Which : Analysis.required(F))
      Marks.push_back({int32_t(Which), nameOf(Which)});
    for (const spv::AspectMark &Old :
         readMarks(F, UsedAspectsName).value_or(spv::AspectMarks()))
      if (Old.Number < 0)
        Marks.push_back(Old);
    if (Marks.empty())
      F.setMetadata(UsedAspectsName, nullptr);
    else
      writeMarks(F, UsedAspectsName, Marks);
  }
}

} // namespace spirv_bridge

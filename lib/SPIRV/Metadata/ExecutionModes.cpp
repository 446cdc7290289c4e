// The execution modes of a kernel. Most have metadata or an attribute of their
// own; !spirv.ExecutionMode can list any as {kernel, number, operands...}.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Constructors.h"
#include "Metadata/Topics.h"
#include "Support/SubgroupSize.h"
#include "Support/Treatments.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <map>

using namespace llvm;

namespace spirv_bridge {
namespace {

using Mode = spv::ExecutionMode;
using spv::FPFastMathMode;

constexpr NamedSetting SizeMetadata[] = {
    {Mode::LocalSize, "reqd_work_group_size", Form::Sizes},
    {Mode::LocalSizeHint, "work_group_size_hint", Form::Sizes},
};
/// For each of the above, the form that takes ids.
constexpr Mode SizeIdModes[] = {Mode::LocalSizeId, Mode::LocalSizeHintId};

constexpr NamedSetting KernelMetadata[] = {
    {Mode::MaxWorkgroupSizeINTEL, "max_work_group_size", Form::Sizes},
    {Mode::NoGlobalOffsetINTEL, "no_global_work_offset", Form::Marker},
    {Mode::MaxWorkDimINTEL, "max_global_work_dim", Form::Integers},
    {Mode::NumSIMDWorkitemsINTEL, "num_simd_work_items", Form::Integers},
    {Mode::SchedulerTargetFmaxMhzINTEL, "scheduler_target_fmax_mhz",
     Form::Integers},
};

constexpr NamedSetting KernelAttributes[] = {
    {Mode::SharedLocalMemorySizeINTEL, "VCSLMSize", Form::Integers},
    {Mode::NamedBarrierCountINTEL, "VCNamedBarrierCount", Form::Integers},
    {Mode::FastCompositeKernelINTEL, "VCFCEntry", Form::Marker},
};

/// !ip_interface gives a name, then the option if the mode's operand is 1.
constexpr StringLiteral InterfaceKind = "ip_interface";
constexpr struct {
  Mode Number;
  StringLiteral Name, Option;
} Interfaces[] = {
    {Mode::StreamingInterfaceINTEL, "streaming", "stall_free_return"},
    {Mode::RegisterMapInterfaceINTEL, "csr", "wait_for_done_write"},
};

constexpr StringLiteral VectorHintKind = "vec_type_hint";
constexpr StringLiteral RegisterLimitKind = "MaximumRegisters";
constexpr StringLiteral RegisterModeKind = "RegisterAllocMode";
/// Indexed by !RegisterAllocMode: automatic, the small register file, the large
/// one.
constexpr StringLiteral ThreadsPerUnit[] = {"0", "8", "4"};
/// How IR asks for the device's primary sub-group size, which SPIR-V calls 0.
constexpr Word PrimarySubgroupSize = ~0u;

/// Indexed by the low half of VecTypeHint's operand; the high half is a length.
std::array<Type *, 7> hintTypes(LLVMContext &C) {
  return {Type::getInt8Ty(C),  Type::getInt16Ty(C), Type::getInt32Ty(C),
          Type::getInt64Ty(C), Type::getHalfTy(C),  Type::getFloatTy(C),
          Type::getDoubleTy(C)};
}

void collectVectorHint(const Function &Kernel, Settings &Modes) {
  const MDNode *Node = Kernel.getMetadata(VectorHintKind);
  if (!Node || !Node->getNumOperands())
    return;
  auto *Sample = dyn_cast_or_null<ValueAsMetadata>(Node->getOperand(0));
  if (!Sample)
    return;
  auto Types = hintTypes(Kernel.getContext());
  Word Code = find(Types, Sample->getType()->getScalarType()) - Types.begin();
  auto *Vector = dyn_cast<FixedVectorType>(Sample->getType());
  Word Length = Vector ? Vector->getNumElements() : 0;
  if (Code != Types.size())
    Modes.push_back({Mode::VecTypeHint, {Length << 16 | Code}});
}

void readVectorHint(Function &Kernel, Word Hint) {
  LLVMContext &Context = Kernel.getContext();
  auto Types = hintTypes(Context);
  Word Code = Hint & 0xFFFF, Length = Hint >> 16;
  if (Code >= Types.size())
    fail("VecTypeHint names the unknown type " + Twine(Code));
  Type *Ty =
      Length > 1 ? FixedVectorType::get(Types[Code], Length) : Types[Code];
  Kernel.setMetadata(
      VectorHintKind,
      MDNode::get(Context, {ConstantAsMetadata::get(PoisonValue::get(Ty)),
                            wordMetadata(Context, 1)}));
}

std::optional<uint64_t> subgroupSizeOf(const Function &Kernel) {
  std::optional<uint64_t> Found;
  for (StringRef Kind : SubgroupSizeKinds) {
    const MDNode *Node = Kernel.getMetadata(Kind);
    if (!Node || stringAt(*Node, 0) == "automatic")
      continue;
    std::optional<uint64_t> Size = stringAt(*Node, 0) == "primary"
                                       ? PrimarySubgroupSize
                                       : integerAt(*Node, 0);
    if (!Size)
      fail(Kernel, "!" + Kind + " must hold an integer");
    if (Found && Found != Size)
      fail(Kernel, "!" + SubgroupSizeKinds[0] + " and !" + Kind + " differ");
    Found = Size;
  }
  return Found;
}

void collectSubgroupSize(Writer &W, const Function &Kernel, Settings &Modes) {
  std::optional<uint64_t> Size = subgroupSizeOf(Kernel);
  if (!Size)
    return;
  if (Word(*Size) == PrimarySubgroupSize &&
      W.B.allows(Mode::NamedSubgroupSizeINTEL)) {
    Modes.push_back({Mode::NamedSubgroupSizeINTEL, {0}});
    return;
  }
  // The kernel's results may depend on it, so it is no hint.
  W.B.require(Mode::SubgroupSize);
  Modes.push_back({Mode::SubgroupSize, {Word(*Size)}});
}

void collectInterface(const Function &Kernel, Settings &Modes) {
  if (const MDNode *Node = Kernel.getMetadata(InterfaceKind))
    for (const auto &Interface : Interfaces)
      if (stringAt(*Node, 0) == Interface.Name)
        Modes.push_back(
            {Interface.Number, {stringAt(*Node, 1) == Interface.Option}});
}

/// Nothing unless !RegisterAllocMode names one of the register files.
std::optional<uint64_t> registerFileOf(const Function &F) {
  const MDNode *Node =
      F.hasMetadata() ? F.getMetadata(RegisterModeKind) : nullptr;
  std::optional<uint64_t> Index = Node ? integerAt(*Node, 0) : std::nullopt;
  return Index && *Index < std::size(ThreadsPerUnit) ? Index : std::nullopt;
}

void collectRegisterLimit(Writer &W, const Function &Kernel, Settings &Modes) {
  const MDNode *Node = Kernel.getMetadata(RegisterLimitKind);
  // Release 22 of the Khronos translator has the limit under the other name.
  if (!Node && !registerFileOf(Kernel))
    Node = Kernel.getMetadata(RegisterModeKind);
  if (!Node || !W.B.allows(Mode::MaximumRegistersINTEL))
    return;
  const MDNode *Inner = nodeAt(*Node, 0);
  if (auto Limit = integerAt(*Node, 0))
    Modes.push_back({Mode::MaximumRegistersINTEL, {Word(*Limit)}});
  else if (auto Limit = Inner ? integerAt(*Inner, 0) : std::nullopt)
    Modes.push_back({Mode::MaximumRegistersIdINTEL, {W.uint32(*Limit)}});
  else if (auto Named = spv::parse<spv::NamedMaximumNumberOfRegisters>(
               stringAt(*Node, 0)))
    Modes.push_back({Mode::NamedMaximumRegistersINTEL, {Word(*Named)}});
}

/// A kernel with fast-math defaults may not have the two older modes, so the
/// defaults lose the flags that those forbid.
void applyFastMathDefaults(Writer &W, ArrayRef<const MDNode *> Listed,
                           Settings &Modes) {
  auto IsDefault = [](const MDNode *Node) {
    return integerAt(*Node, 1) == Word(Mode::FPFastMathDefault);
  };
  if (none_of(Listed, IsDefault) || !W.B.allows(Mode::FPFastMathDefault))
    return;
  for (const MDNode *Node : make_filter_range(Listed, IsDefault)) {
    auto *Sample = mdconst::dyn_extract_or_null<Constant>(Node->getOperand(2));
    if (!Sample || !Sample->getType()->isFloatingPointTy() ||
        !integerAt(*Node, 3))
      fail("the metadata of FPFastMathDefault must give a floating-point "
           "placeholder and the flags");
    Word Flags = *integerAt(*Node, 3) & ~Word(FPFastMathMode::Fast);
    for (const Setting &Each : Modes) {
      if (Each.is(Mode::ContractionOff))
        Flags &= ~Word(FPFastMathMode::AllowContract |
                       FPFastMathMode::AllowTransform);
      if (Each.is(Mode::SignedZeroInfNanPreserve) &&
          Each.Operands[0] == Sample->getType()->getScalarSizeInBits())
        Flags &= ~Word(FPFastMathMode::NSZ | FPFastMathMode::NotInf |
                       FPFastMathMode::NotNaN);
    }
    for (Setting &Each : Modes)
      if (Each.is(Mode::FPFastMathDefault) &&
          Each.Operands[0] == W.type(Sample->getType()))
        Each.Operands[1] = W.uint32(Flags);
  }
  erase_if(Modes, [](const Setting &Each) {
    return Each.is(Mode::ContractionOff) ||
           Each.is(Mode::SignedZeroInfNanPreserve);
  });
}

/// Floating-point modes stand once for each width or type, others once.
std::pair<Word, Word> identityOf(const Setting &Each) {
  auto Within = [&](Mode First, Mode Last) {
    return Each.Number >= Word(First) && Each.Number <= Word(Last);
  };
  bool PerType =
      Within(Mode::DenormPreserve, Mode::RoundingModeRTZ) ||
      Within(Mode::RoundingModeRTPINTEL, Mode::FloatingPointModeIEEEINTEL) ||
      Each.is(Mode::FPFastMathDefault);
  return {Each.Number, PerType ? Each.Operands[0] : 0};
}

/// Takes modes out of one entry point's list as they find their spelling.
class ModeReader {
public:
  ModeReader(Reader &R, const EntryPoint &Entry)
      : R(R), Kernel(*Entry.Kernel), Context(Kernel.getContext()),
        Left(Entry.Modes) {}

  void read();

  bool AllowsContraction = true;

private:
  spv::Instruction take(Mode Wanted);
  void readSizes();
  void readInterface();
  void list(spv::Instruction Inst);

  Reader &R;
  Function &Kernel;
  LLVMContext &Context;
  SmallVector<spv::Instruction, 2> Left;
};

spv::Instruction ModeReader::take(Mode Wanted) {
  auto *Found = find_if(Left, [&](spv::Instruction Inst) {
    R.blame(Inst);
    return Inst[2] == Word(Wanted);
  });
  if (Found == Left.end())
    return {};
  spv::Instruction Inst = *Found;
  Left.erase(Found);
  return Inst;
}

void ModeReader::readSizes() {
  for (auto [Row, IdMode] : zip(SizeMetadata, SizeIdModes)) {
    if (spv::Instruction Inst = take(Mode(Row.Number)))
      Kernel.setMetadata(Row.Name, toMetadata(Context, Row, Inst.from(3)));
    if (spv::Instruction Inst = take(IdMode))
      Kernel.setMetadata(Row.Name,
                         wordsMetadata(Context, {Word(R.integer(Inst[3])),
                                                 Word(R.integer(Inst[4])),
                                                 Word(R.integer(Inst[5]))}));
  }
  if (spv::Instruction Inst = take(Mode::VecTypeHint))
    readVectorHint(Kernel, Inst[3]);
  if (spv::Instruction Inst = take(Mode::SubgroupSize))
    for (StringRef Kind :
         ArrayRef(SubgroupSizeKinds)
             .take_front(Inst[3] == PrimarySubgroupSize ? 1 : 2))
      Kernel.setMetadata(Kind, wordsMetadata(Context, {Inst[3]}));
  if (take(Mode::NamedSubgroupSizeINTEL))
    Kernel.setMetadata(SubgroupSizeKinds[0],
                       wordsMetadata(Context, {PrimarySubgroupSize}));
}

void ModeReader::readInterface() {
  for (const auto &Interface : Interfaces)
    if (spv::Instruction Inst = take(Interface.Number)) {
      SmallVector<Metadata *, 2> Names = {
          MDString::get(Context, Interface.Name)};
      if (Inst[3])
        Names.push_back(MDString::get(Context, Interface.Option));
      Kernel.setMetadata(InterfaceKind, MDNode::get(Context, Names));
    }
}

void ModeReader::list(spv::Instruction Inst) {
  auto Number = Mode(Inst[2]);
  const spv::Token *Info = spv::lookup(Number);
  assert(Info && "checkEnvironment refuses unknown modes");
  SmallVector<Metadata *, 4> Operands = {ValueAsMetadata::get(&Kernel)};
  if (Number == Mode::FPFastMathDefault) {
    Type *Target = R.type(Inst[3]);
    if (!Target->isFloatingPointTy())
      fail("FPFastMathDefault needs a floating-point type");
    Word Flags = R.integer(Inst[4]);
    AllowsContraction &= bool(Flags & Word(FPFastMathMode::AllowContract));
    Operands.append({wordMetadata(Context, Inst[2]),
                     ConstantAsMetadata::get(PoisonValue::get(Target)),
                     wordMetadata(Context, Flags)});
  } else {
    decodeSetting(R, *Info, Inst.from(3), Operands);
  }
  if (Number == Mode::MaximumRegistersIdINTEL)
    Operands.back() = MDNode::get(Context, Operands.back());
  if (Number == Mode::NamedMaximumRegistersINTEL)
    Operands.back() = MDString::get(
        Context, spv::nameOf(spv::NamedMaximumNumberOfRegisters(Inst[3])));
  R.M.getOrInsertNamedMetadata(ExecutionModesName)
      ->addOperand(MDNode::get(Context, Operands));
}

void ModeReader::read() {
  AllowsContraction = !take(Mode::ContractionOff);
  if (Left.empty())
    return;
  readSizes();
  for (const NamedSetting &Row : KernelMetadata)
    if (spv::Instruction Inst = take(Mode(Row.Number)))
      Kernel.setMetadata(Row.Name, toMetadata(Context, Row, Inst.from(3)));
  for (const NamedSetting &Row : KernelAttributes)
    if (spv::Instruction Inst = take(Mode(Row.Number)))
      Kernel.addFnAttr(toAttribute(Context, Row, Inst.from(3)));
  readInterface();

  bool IsVectorCompute = Kernel.hasFnAttribute("VCFunction");
  for (spv::Instruction Inst : Left) {
    R.blame(Inst);
    if (Inst[2] != Word(Mode::Initializer) &&
        !(IsVectorCompute && readFloatMode(Kernel, Inst)))
      list(Inst);
  }
}

bool isInitializer(const EntryPoint &Entry) {
  return any_of(Entry.Modes, [](spv::Instruction Inst) {
    return Inst[2] == Word(Mode::Initializer);
  });
}

} // namespace

void writeExecutionModes(Writer &W, const Function &Kernel, Id EntryPoint,
                         ArrayRef<const MDNode *> Listed, bool ContractionOff) {
  Settings Modes;
  if (ContractionOff)
    Modes.push_back(Mode::ContractionOff);
  for (const MDNode *Node : Listed)
    if (auto Encoded =
            encodeSetting(W, spv::OperandKind::ExecutionMode, *Node, 1, Kernel))
      Modes.push_back(*Encoded);
  collectMetadata(Kernel, SizeMetadata, Modes);
  collectMetadata(Kernel, KernelMetadata, Modes);
  collectAttributes(Kernel.getAttributes().getFnAttrs(), KernelAttributes,
                    Kernel, Modes);
  collectVectorHint(Kernel, Modes);
  collectSubgroupSize(W, Kernel, Modes);
  collectInterface(Kernel, Modes);
  collectRegisterLimit(W, Kernel, Modes);
  collectFloatModes(Kernel, Modes);
  applyFastMathDefaults(W, Listed, Modes);

  std::map<std::pair<Word, Word>, const Setting *> Distinct;
  for (const Setting &Each : Modes)
    if (W.B.allows(Mode(Each.Number)) || isEssential(Mode(Each.Number)))
      Distinct.try_emplace(identityOf(Each), &Each);
  for (const Setting *Each : make_second_range(Distinct)) {
    auto Number = Mode(Each->Number);
    // All kernels have it or none, so writeEntryPoints adds it.
    if (Number == Mode::ArithmeticPoisonKHR) {
      W.B.require(Number);
      continue;
    }
    bool HasIds = takesIds(*spv::lookup(Number));
    W.B.emit(Section::ExecutionModes,
             HasIds ? Op::ExecutionModeId : Op::ExecutionMode, EntryPoint,
             Number, Each->Operands);
    // Consumers look for this one, though the grammar names another.
    if (Number == Mode::FloatingPointModeALTINTEL ||
        Number == Mode::FloatingPointModeIEEEINTEL)
      W.B.require(spv::Capability::FloatingPointModeINTEL);
  }
}

void writeRegisterRequest(Writer &W, const Function &F, Id Function) {
  // Intel's GPU compiler takes an annotation.
  if (std::optional<uint64_t> Index = registerFileOf(F);
      Index && W.B.allows(spv::Decoration::UserSemantic))
    W.B.decorate(Function, spv::Decoration::UserSemantic,
                 ("num-thread-per-eu " + ThreadsPerUnit[*Index]).str());
}

void readExecutionModes(Reader &R) {
  bool ListsConstructors = R.M.getNamedValue("llvm.global_ctors");
  bool AllowsContraction = true;
  for (const EntryPoint &Entry : R.EntryPoints) {
    if (!Entry.Kernel)
      continue;
    ModeReader Modes(R, Entry);
    Modes.read();
    AllowsContraction &= Modes.AllowsContraction;
    if (!ListsConstructors && isInitializer(Entry))
      appendToGlobalCtors(R.M, Entry.Kernel,
                          int(spv::priorityOf(Entry.Kernel->getName())));
  }
  if (AllowsContraction)
    R.M.getOrInsertNamedMetadata("opencl.enable.FP_CONTRACT");
}

} // namespace spirv_bridge

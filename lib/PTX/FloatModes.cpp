// Hands each kernel's floating-point modes down to the functions that it calls.
// A function that is reached with different modes is copied for each.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FloatModes.h"
#include "Binary/BinaryModule.h"
#include "Passes.h"
#include "Support/Failure.h"
#include "Support/FastMathModes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <map>

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::ExecutionMode;
using spv::FPFastMathMode;
using spv::FPRoundingMode;

constexpr StringLiteral ExactDivision = "spirv.exact-division",
                        MayFlush = "spirv.may-flush";
/// What OpenCL allows a division; a square root may have more.
constexpr float ErrorOfDivision = 2.5;
/// Each holds a FloatMode, where that is not the default.
constexpr StringLiteral ModeAttributes[] = {
    "spirv.half-mode", "spirv.float-mode", "spirv.double-mode"};
constexpr unsigned FlushBit = 4, FloatIndex = 1;

std::optional<unsigned> indexOf(const Type *Ty) {
  Ty = Ty->getScalarType();
  if (!Ty->isHalfTy() && !Ty->isFloatTy() && !Ty->isDoubleTy())
    return std::nullopt;
  return Log2_32(Ty->getScalarSizeInBits() / 16);
}

struct Environment {
  struct OfType {
    FloatMode Mode;
    bool KeepsDenormals = false, KeepsSpecialValues = false;
    /// For the instructions that have no flags of their own.
    std::optional<FPFastMathMode> Default;

    auto operator<=>(const OfType &) const = default;
  };
  std::array<OfType, 3> Types;
  bool Contracts = true;

  auto operator<=>(const Environment &) const = default;
};

/// What the binary says and IR does not.
struct Declarations {
  explicit Declarations(const spv::BinaryModule &Binary) {
    std::multimap<spv::Id, StringRef> Names;
    for (spv::Instruction Inst : Binary) {
      if (Inst.opcode() == spv::Op::Function)
        break;
      if (Inst.opcode() == spv::Op::Capability)
        FlagsStateContraction |=
            is_contained({spv::Capability::FloatControls2,
                          spv::Capability::FPFastMathModeINTEL},
                         spv::Capability(Inst[1]));
      else if (Inst.opcode() == spv::Op::Source)
        IsOpenCLC =
            spv::SourceLanguage(Inst[1]) == spv::SourceLanguage::OpenCL_C;
      else if (Inst.opcode() == spv::Op::EntryPoint)
        Names.emplace(Inst[2], Inst.string(3));
      else if (Inst.opcode() == spv::Op::ExecutionMode &&
               ExecutionMode(Inst[2]) == ExecutionMode::ContractionOff)
        for (auto &[Id, Name] : make_range(Names.equal_range(Inst[1])))
          Contracts[Name] = false;
    }
    for (auto &[Id, Name] : Names)
      Contracts.try_emplace(Name, true);
  }

  /// By kernel. IR says only whether all of them may.
  StringMap<bool> Contracts;
  /// Without one of two extensions, FPFastMathMode has no bit for it.
  bool FlagsStateContraction = false;
  bool IsOpenCLC = false;
};

uint64_t numberIn(const MDNode &Node, unsigned Index) {
  return mdconst::extract<ConstantInt>(Node.getOperand(Index))->getZExtValue();
}

/// Node is {kernel, mode, width or type, operands...}.
void addMode(Environment &Env, const MDNode &Node) {
  if (Node.getNumOperands() < 3)
    return;
  auto *Which = mdconst::dyn_extract<Constant>(Node.getOperand(2));
  if (!Which)
    return;
  auto *Width = dyn_cast<ConstantInt>(Which);
  std::optional<unsigned> Index = indexOf(Which->getType());
  if (Width && is_contained({16U, 32U, 64U}, Width->getZExtValue()))
    Index = Log2_32(Width->getZExtValue() / 16);
  if (!Index)
    return;
  Environment::OfType &Modes = Env.Types[*Index];
  switch (ExecutionMode(numberIn(Node, 1))) {
  case ExecutionMode::RoundingModeRTZ:
    Modes.Mode.Rounding = FPRoundingMode::RTZ;
    break;
  case ExecutionMode::RoundingModeRTPINTEL:
    Modes.Mode.Rounding = FPRoundingMode::RTP;
    break;
  case ExecutionMode::RoundingModeRTNINTEL:
    Modes.Mode.Rounding = FPRoundingMode::RTN;
    break;
  case ExecutionMode::DenormFlushToZero:
    Modes.Mode.Flushes = true;
    break;
  case ExecutionMode::DenormPreserve:
    Modes.KeepsDenormals = true;
    break;
  case ExecutionMode::SignedZeroInfNanPreserve:
    Modes.KeepsSpecialValues = true;
    break;
  case ExecutionMode::FPFastMathDefault:
    Modes.Default = FPFastMathMode(numberIn(Node, 3));
    break;
  default:
    break;
  }
}

using Assignment = MapVector<Function *, Environment>;

Assignment environmentsOfKernels(Module &M, const Declarations &Declared) {
  Assignment Found;
  for (Function &Kernel : make_filter_range(M, isKernel))
    Found[&Kernel].Contracts = Declared.Contracts.lookup(Kernel.getName());
  if (const NamedMDNode *Modes = M.getNamedMetadata("spirv.ExecutionMode"))
    for (const MDNode *Node : Modes->operands())
      if (auto *Kernel =
              mdconst::dyn_extract_or_null<Function>(Node->getOperand(0));
          Found.contains(Kernel))
        addMode(Found[Kernel], *Node);
  return Found;
}

/// Adds the functions that the kernels call, copying where they disagree. Calls
/// through pointers are direct ones by now.
void spread(Module &M, Assignment &All) {
  if (All.empty())
    return;
  if (all_equal(make_second_range(All))) {
    Environment Shared = All.front().second;
    for (Function &F : M)
      All.insert({&F, Shared});
    return;
  }
  std::map<std::pair<Function *, Environment>, Function *> Copies;
  DenseMap<Function *, Function *> Originals;
  for (size_t Next = 0; Next < All.size(); ++Next) {
    auto [Caller, Env] = All.begin()[Next];
    for (Instruction &I : instructions(*Caller)) {
      auto *Call = dyn_cast<CallInst>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Callee || Callee->isDeclaration())
        continue;
      Callee = Originals.lookup_or(Callee, Callee);
      if (All.insert({Callee, Env}).first->second != Env) {
        Function *&Copy = Copies[{Callee, Env}];
        if (!Copy) {
          ValueToValueMapTy Unused;
          Copy = CloneFunction(Callee, Unused);
          Copy->setLinkage(GlobalValue::InternalLinkage);
          Copy->setCallingConv(CallingConv::SPIR_FUNC);
          Originals[Copy] = Callee;
          All.insert({Copy, Env});
        }
        Callee = Copy;
      }
      Call->setCalledFunction(Callee);
    }
  }
}

void setFlags(Instruction &I, const Environment &Env,
              const Declarations &Declared, const MathOptions &Opts) {
  Type *Ty = isa<FCmpInst>(I) ? I.getOperand(0)->getType() : I.getType();
  std::optional<unsigned> Index = indexOf(Ty);
  Environment::OfType Modes = Index ? Env.Types[*Index] : Environment::OfType();
  bool HasOwn = decorationOf(I, spv::Decoration::FPFastMathMode);
  FastMathFlags Flags = I.getFastMathFlags();
  if (!HasOwn && Modes.Default)
    Flags = fastMathFlagsOf(*Modes.Default);
  else if (!HasOwn || !Declared.FlagsStateContraction)
    Flags.setAllowContract(Env.Contracts);
  if (decorationOf(I, spv::Decoration::NoContraction)) {
    Flags.setAllowContract(false);
    Flags.setAllowReassoc(false);
  }

  // DPC++ allows approximate functions by default and still expects them to be
  // accurate, unless it assumes finite numbers too. OpenCL relaxes the bounds
  // of float alone.
  bool Relaxed = (Flags.approxFunc() &&
                  (Declared.IsOpenCLC || (Flags.noNaNs() && Flags.noInfs()))) ||
                 (Opts.Relaxed && !Modes.KeepsSpecialValues);
  bool IsDivision = I.getOpcode() == Instruction::FDiv;
  bool IsExact = statedError(I) || statedRounding(I) ||
                 (IsDivision && Opts.ExactDivision && Index == FloatIndex);
  Flags.setApproxFunc(Relaxed && Index == FloatIndex && !IsExact &&
                      Modes.Mode == FloatMode());
  if (IsDivision && IsExact) {
    Flags.setAllowReciprocal(false);
    Flags.setAllowReassoc(false);
  }
  I.copyFastMathFlags(Flags);
  // Only the module's own: libdevice counts on exact division.
  if (Index == FloatIndex && (IsDivision || isa<CallInst>(I)) &&
      mayBeInexact(I))
    allowError(I);
}

void recordModes(Function &F, const Environment &Env, const MathOptions &Opts) {
  for (auto [Name, Of] : zip(ModeAttributes, Env.Types))
    if (Of.Mode != FloatMode())
      F.addFnAttr(Name, utostr(unsigned(Of.Mode.Rounding) |
                               (Of.Mode.Flushes ? FlushBit : 0)));
  if (Opts.ExactDivision)
    F.addFnAttr(ExactDivision);
  if (Opts.MayFlush && !Env.Types[FloatIndex].KeepsDenormals)
    F.addFnAttr(MayFlush);
}

} // namespace

void assignFloatModes(Module &M, const spv::BinaryModule &Binary,
                      const MathOptions &Opts) {
  Declarations Declared(Binary);
  Assignment All = environmentsOfKernels(M, Declared);
  spread(M, All);
  for (auto &[F, Env] : All) {
    if (F->isDeclaration())
      continue;
    recordModes(*F, Env, Opts);
    for (Instruction &I : instructions(*F))
      if (isa<FPMathOperator>(I))
        setFlags(I, Env, Declared, Opts);
  }
}

FloatMode floatModeOf(const Function &F, const Type *Ty) {
  std::optional<unsigned> Index = indexOf(Ty);
  if (!Index)
    return {};
  uint64_t Bits = F.getFnAttributeAsParsedInteger(ModeAttributes[*Index]);
  return {FPRoundingMode(Bits & ~FlushBit), bool(Bits & FlushBit)};
}

const MDNode *decorationOf(const Instruction &I, spv::Decoration Kind) {
  if (!I.hasMetadataOtherThanDebugLoc())
    return nullptr;
  if (const MDNode *List = I.getMetadata("spirv.Decorations"))
    for (const MDOperand &Each : List->operands())
      if (numberIn(*cast<MDNode>(Each), 0) == spv::Word(Kind))
        return cast<MDNode>(Each);
  return nullptr;
}

std::optional<FPRoundingMode> statedRounding(const Instruction &I) {
  const MDNode *Node = decorationOf(I, spv::Decoration::FPRoundingMode);
  if (!Node)
    return std::nullopt;
  auto Mode = FPRoundingMode(numberIn(*Node, 1));
  if (!spv::lookup(Mode))
    fail(I, "unknown rounding mode " + Twine(unsigned(Mode)));
  return Mode;
}

std::optional<float> statedError(const Instruction &I) {
  if (const MDNode *Node =
          decorationOf(I, spv::Decoration::FPMaxErrorDecorationINTEL))
    return bit_cast<float>(uint32_t(numberIn(*Node, 1)));
  return std::nullopt;
}

void allowError(Instruction &I) {
  I.setMetadata(LLVMContext::MD_fpmath,
                MDBuilder(I.getContext()).createFPMath(ErrorOfDivision));
}

bool mayFlush(const Function &F) { return F.hasFnAttribute(MayFlush); }

bool mayBeInexact(const Instruction &I) {
  const Function &F = *I.getFunction();
  if (statedRounding(I) || floatModeOf(F, I.getType()) != FloatMode())
    return false;
  if (std::optional<float> Stated = statedError(I))
    return *Stated >= ErrorOfDivision;
  return !F.hasFnAttribute(ExactDivision);
}

} // namespace spirv_bridge::ptx

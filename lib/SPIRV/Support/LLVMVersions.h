// All that differs between LLVM 19, 20, 21 and 22. The rest of the project is
// written for 22, and tests no version.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_SUPPORT_LLVMVERSIONS_H
#define SPIRV_BRIDGE_SUPPORT_LLVMVERSIONS_H

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

#if LLVM_VERSION_MAJOR >= 22
#define SPIRV_BRIDGE_PASS_PLUGIN_H "llvm/Plugins/PassPlugin.h"
#else
#define SPIRV_BRIDGE_PASS_PLUGIN_H "llvm/Passes/PassPlugin.h"
#endif

// An intrinsic that this LLVM lacks gets an id that no call has. Such an id can
// be looked for, but no call of it can be made.
// NOLINTBEGIN(readability-identifier-naming): these are LLVM's names.
namespace llvm::Intrinsic {
#define ABSENT(Name)                                                           \
  inline constexpr auto Name = IndependentIntrinsics(num_intrinsics + __LINE__)

#if LLVM_VERSION_MAJOR < 20
ABSENT(atan2);
ABSENT(experimental_constrained_atan2);
ABSENT(experimental_memset_pattern);
ABSENT(experimental_vector_extract_last_active);
ABSENT(experimental_vector_match);
ABSENT(fake_use);
ABSENT(maximumnum);
ABSENT(minimumnum);
ABSENT(sincos);
inline constexpr auto stepvector = experimental_stepvector;
#endif

#if LLVM_VERSION_MAJOR < 21
ABSENT(experimental_vector_histogram_uadd_sat);
ABSENT(experimental_vector_histogram_umax);
ABSENT(experimental_vector_histogram_umin);
ABSENT(modf);
ABSENT(sincospi);
ABSENT(vector_deinterleave3);
ABSENT(vector_deinterleave4);
ABSENT(vector_deinterleave5);
ABSENT(vector_deinterleave6);
ABSENT(vector_deinterleave7);
ABSENT(vector_deinterleave8);
ABSENT(vector_interleave3);
ABSENT(vector_interleave4);
ABSENT(vector_interleave5);
ABSENT(vector_interleave6);
ABSENT(vector_interleave7);
ABSENT(vector_interleave8);
#endif

#if LLVM_VERSION_MAJOR < 22
ABSENT(allow_sanitize_address);
ABSENT(allow_sanitize_hwaddress);
ABSENT(allow_sanitize_memory);
ABSENT(allow_sanitize_thread);
ABSENT(clmul);
ABSENT(loop_dependence_raw_mask);
ABSENT(loop_dependence_war_mask);
ABSENT(reloc_none);
ABSENT(vector_partial_reduce_fadd);
ABSENT(vector_splice_right);
ABSENT(vp_load_ff);
inline constexpr auto vector_partial_reduce_add =
    experimental_vector_partial_reduce_add;
// It goes right if its offset is negative; see spliceStart.
inline constexpr auto vector_splice_left = vector_splice;
#else
ABSENT(experimental_vp_splat);
#endif
#undef ABSENT

#if LLVM_VERSION_MAJOR < 20
inline Function *getOrInsertDeclaration(Module *M, ID Which,
                                        ArrayRef<Type *> Overloads = {}) {
  return getDeclaration(M, Which, Overloads);
}
inline ID lookupIntrinsicID(StringRef Name) {
  return Function::lookupIntrinsicID(Name);
}
#endif
} // namespace llvm::Intrinsic
// NOLINTEND(readability-identifier-naming)

#if LLVM_VERSION_MAJOR < 20
namespace llvm {
// LLVM 19 has this class carry its own plain messages too.
class DiagnosticInfoInlineAsm;
using DiagnosticInfoGeneric = DiagnosticInfoInlineAsm;
} // namespace llvm
#endif

namespace spirv_bridge {

// Modules.

#if LLVM_VERSION_MAJOR >= 21
inline const llvm::Triple &tripleOf(const llvm::Module &M) {
  return M.getTargetTriple();
}
inline void setTriple(llvm::Module &M, const llvm::Triple &Target) {
  M.setTargetTriple(Target);
}
#else
inline llvm::Triple tripleOf(const llvm::Module &M) {
  return llvm::Triple(M.getTargetTriple());
}
inline void setTriple(llvm::Module &M, const llvm::Triple &Target) {
  M.setTargetTriple(Target.str());
}
#endif

/// The data layout of spirv32 or spirv64.
inline std::string spirvDataLayout(bool Is32Bit) {
#if LLVM_VERSION_MAJOR >= 22
  return llvm::Triple(Is32Bit ? "spirv32" : "spirv64").computeDataLayout();
#else
  return std::string(Is32Bit ? "e-p:32:32" : "e") +
         "-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256"
         "-v512:512-v1024:1024-n8:16:32:64-G1";
#endif
}

/// Brings valid IR to the form that LLVM 22 guarantees: debug records instead
/// of calls, and lifetime markers that name a whole variable.
inline void adoptCurrentForm([[maybe_unused]] llvm::Module &M) {
#if LLVM_VERSION_MAJOR < 21
  M.setIsNewDbgInfoFormat(true);
#endif
#if LLVM_VERSION_MAJOR < 22
  using namespace llvm;
  SmallVector<CallInst *> Markers;
  for (Function &F : M)
    if (F.getIntrinsicID() == Intrinsic::lifetime_start ||
        F.getIntrinsicID() == Intrinsic::lifetime_end)
      for (User *U : F.users())
        Markers.push_back(cast<CallInst>(U));
  // Without one of its markers a variable could seem dead while it is in use,
  // so a function loses all or none.
  SmallPtrSet<Function *, 4> Irregular;
  for (CallInst *Marker : Markers) {
    auto *Size = cast<ConstantInt>(Marker->getArgOperand(0));
    auto *Variable = dyn_cast<AllocaInst>(Marker->getArgOperand(1));
    if (!Variable || (!Size->isMinusOne() &&
                      Variable->getAllocationSize(M.getDataLayout()) !=
                          TypeSize::getFixed(Size->getZExtValue())))
      Irregular.insert(Marker->getFunction());
  }
  for (CallInst *Marker : Markers)
    if (Irregular.contains(Marker->getFunction()))
      Marker->eraseFromParent();
#endif
}

/// The value type changes with it.
inline void replaceInitializer(llvm::GlobalVariable &GV, llvm::Constant *New) {
#if LLVM_VERSION_MAJOR >= 20
  GV.replaceInitializer(New);
#else
  // LLVM 19 has no setter, but a derived class can name the protected member.
  struct Access : llvm::GlobalVariable {
    static auto valueType() { return &Access::ValueType; }
  };
  GV.*Access::valueType() = New->getType();
  GV.setInitializer(New);
#endif
}

/// Numbers a function's blocks from 0, in their order at construction.
class BlockNumbers {
public:
#if LLVM_VERSION_MAJOR >= 20
  explicit BlockNumbers(llvm::Function &F) {
    F.renumberBlocks();
    Count = F.getMaxBlockNumber();
  }
  unsigned operator[](const llvm::BasicBlock *BB) const {
    return BB->getNumber();
  }
#else
  explicit BlockNumbers(llvm::Function &F) {
    for (const llvm::BasicBlock &BB : F)
      Numbers[&BB] = Count++;
  }
  unsigned operator[](const llvm::BasicBlock *BB) const {
    return Numbers.at(BB);
  }
#endif
  unsigned size() const { return Count; }

private:
  unsigned Count = 0;
#if LLVM_VERSION_MAJOR < 20
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Numbers;
#endif
};

// Attributes.

/// Stands for "is not captured" in tables; hasAttribute and addPlainAttribute
/// give it that meaning.
#if LLVM_VERSION_MAJOR >= 21
inline constexpr auto NotCaptured = llvm::Attribute::Captures;
#else
inline constexpr auto NotCaptured = llvm::Attribute::NoCapture;
#endif

inline bool hasAttribute(llvm::AttributeSet Set,
                         llvm::Attribute::AttrKind Kind) {
#if LLVM_VERSION_MAJOR >= 21
  if (Kind == NotCaptured)
    return capturesNothing(Set.getCaptureInfo());
#endif
  return Set.hasAttribute(Kind);
}

/// Kind has no argument, or is NotCaptured.
inline llvm::AttrBuilder &addPlainAttribute(llvm::AttrBuilder &Attrs,
                                            llvm::Attribute::AttrKind Kind) {
#if LLVM_VERSION_MAJOR >= 21
  if (Kind == NotCaptured)
    return Attrs.addCapturesAttr(llvm::CaptureInfo::none());
#endif
  return Attrs.addAttribute(Kind);
}

/// What must go from Present for it to suit a value of type Ty.
inline llvm::AttributeMask
unfitAttributes(llvm::Type *Ty, [[maybe_unused]] llvm::AttributeSet Present) {
#if LLVM_VERSION_MAJOR >= 20
  return llvm::AttributeFuncs::typeIncompatible(Ty, Present);
#else
  // LLVM 19 overlooks a range of another width.
  llvm::AttributeMask Unfit = llvm::AttributeFuncs::typeIncompatible(Ty);
  if (llvm::Attribute Range = Present.getAttribute(llvm::Attribute::Range);
      Range.isValid() &&
      Range.getRange().getBitWidth() != Ty->getScalarSizeInBits())
    Unfit.addAttribute(llvm::Attribute::Range);
  return Unfit;
#endif
}

// Instructions.

/// A case label; where there is no ptrtoaddr, no instruction has this opcode.
#if LLVM_VERSION_MAJOR >= 22
inline constexpr auto PtrToAddrOpcode = llvm::Instruction::PtrToAddr;
#else
inline constexpr auto PtrToAddrOpcode = llvm::Instruction::CastOps(0);
#endif

/// The variable of a lifetime marker, which before LLVM 22 follows a size.
inline llvm::Value *markedPointer(const llvm::CallBase &Marker) {
  return Marker.getArgOperand(Marker.arg_size() - 1);
}

/// 0 unless it copies or fills in atomic elements.
inline unsigned atomicElementSize(const llvm::AnyMemIntrinsic &Call) {
#if LLVM_VERSION_MAJOR >= 21
  return Call.isAtomic() ? Call.getElementSizeInBytes() : 0;
#else
  const auto *Atomic = dyn_cast<llvm::AtomicMemIntrinsic>(&Call);
  return Atomic ? Atomic->getElementSizeInBytes() : 0;
#endif
}

/// The operands of a masked load, store, gather, scatter, expanding load or
/// compressing store.
struct MaskedOperands {
  explicit MaskedOperands(const llvm::CallBase &Call) {
    bool Stores = Call.getType()->isVoidTy();
    // The last of a load's are the values of the inactive lanes.
    unsigned Last = Call.arg_size() - 1;
    Pointer = Call.getArgOperand(Stores);
    Mask = Call.getArgOperand(Stores ? Last : Last - 1);
    Data = Call.getArgOperand(Stores ? 0 : Last);
    Alignment = Call.getParamAlign(Stores).valueOrOne();
#if LLVM_VERSION_MAJOR < 22
    if (Call.arg_size() == 4)
      Alignment = cast<llvm::ConstantInt>(Call.getArgOperand(Stores + 1))
                      ->getMaybeAlignValue()
                      .value_or(Call.getDataLayout().getABITypeAlign(
                          Data->getType()->getScalarType()));
#endif
  }

  llvm::Value *Pointer, *Mask, *Data;
  llvm::Align Alignment;
};

/// The first lane that vector_splice_left takes of its two operands.
inline uint64_t spliceStart(const llvm::CallBase &Call) {
  int64_t Offset =
      cast<llvm::ConstantInt>(Call.getArgOperand(2))->getSExtValue();
  unsigned Lanes =
      cast<llvm::FixedVectorType>(Call.getType())->getNumElements();
  return Offset < 0 ? Lanes + Offset : Offset;
}

// Debug info.

inline llvm::SmallVector<llvm::DbgVariableRecord *>
debugValuesOf(llvm::Value &V) {
  llvm::SmallVector<llvm::DbgVariableRecord *> Records;
#if LLVM_VERSION_MAJOR >= 22
  findDbgValues(&V, Records);
#else
  llvm::SmallVector<llvm::DbgValueInst *> NoCalls;
  findDbgValues(NoCalls, &V, &Records);
#endif
  return Records;
}

inline llvm::dwarf::SourceLanguage languageOf(const llvm::DICompileUnit &Unit) {
  using namespace llvm::dwarf;
#if LLVM_VERSION_MAJOR >= 22
  llvm::DISourceLanguageName Language = Unit.getSourceLanguage();
  if (!Language.hasVersionedName())
    return SourceLanguage(Language.getName());
  return toDW_LANG(SourceLanguageName(Language.getName()),
                   Language.getVersion())
      .value_or(DW_LANG_OpenCL);
#else
  return SourceLanguage(Unit.getSourceLanguage());
#endif
}

/// Nothing unless Type is a range of another type, as in Ada.
inline std::optional<const llvm::DIType *>
subrangeBase([[maybe_unused]] const llvm::DIType &Type) {
#if LLVM_VERSION_MAJOR >= 21
  if (const auto *Range = dyn_cast<llvm::DISubrangeType>(&Type))
    return Range->getBaseType();
#endif
  return std::nullopt;
}

/// Rest are the arguments of DICompositeType::get from the template parameters
/// on.
template <typename... Arguments>
llvm::DICompositeType *
compositeType(llvm::LLVMContext &Context, unsigned Tag, llvm::StringRef Name,
              llvm::DIFile *File, unsigned Line, llvm::DIScope *Scope,
              llvm::DIType *Base, uint64_t Bits, llvm::DINode::DIFlags Flags,
              llvm::DINodeArray Elements, Arguments... Rest) {
  return llvm::DICompositeType::get(
      Context, Tag, Name, File, Line, Scope, Base, Bits, /*AlignInBits=*/0,
      /*OffsetInBits=*/uint64_t(0), Flags, Elements, /*RuntimeLang=*/0,
#if LLVM_VERSION_MAJOR >= 21
      /*EnumKind=*/std::nullopt,
#endif
      /*VTableHolder=*/nullptr, Rest...);
}

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_SUPPORT_LLVMVERSIONS_H

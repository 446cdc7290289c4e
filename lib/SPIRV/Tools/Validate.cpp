// Validates with spirv-val. In the copy that it gets, what it does not know, or
// would refuse against an extension's specification, is left out or stands as
// something that it knows: an instruction as OpUndef, a builtin as another, a
// type as one that can go to the same places. Of what it then cannot see, we
// check the capabilities and the ids.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/Instructions.h"
#include "Support/Failure.h"
#include "Tools/Tokens.h"
#include "spirv-bridge/Binary.h"
#include "spirv-bridge/SPIRVTools.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Capability;
using spv::Id;
using spv::Instruction;
using spv::Op;
using spv::OperandKind;
using spv::Word;

/// These let published instructions take bfloat16, as spirv-val does not.
constexpr Capability BFloat16Capabilities[] = {
    Capability::BFloat16ArithmeticINTEL, Capability::AtomicBFloat16AddINTEL,
    Capability::AtomicBFloat16MinMaxINTEL,
    Capability::AtomicBFloat16LoadStoreINTEL};

/// An id may have one of these for each cache level or floating-point width,
/// which is their first parameter. spirv-val allows one in all.
constexpr spv::Decoration Repeatable[] = {
    spv::Decoration::CacheControlLoadINTEL,
    spv::Decoration::CacheControlStoreINTEL,
    spv::Decoration::FunctionDenormModeINTEL,
    spv::Decoration::FunctionRoundingModeINTEL,
    spv::Decoration::FunctionFloatingPointModeINTEL};

/// Whether it only moves values, and so has the same rules for any type.
bool onlyMoves(Op Opcode) {
  return is_contained({Op::Function, Op::FunctionParameter, Op::FunctionCall,
                       Op::ReturnValue, Op::Phi, Op::Load, Op::Store,
                       Op::CompositeConstruct, Op::CompositeExtract,
                       Op::CompositeInsert, Op::VectorShuffle},
                      Opcode);
}

class StandIns {
public:
  explicit StandIns(StringRef Binary)
      : Module(Binary), Debug(Module), Out(Module) {}

  std::vector<Word> run() {
    for (auto Step : {&StandIns::record, &StandIns::hide, &StandIns::write})
      forEachInstruction(Module, [&](Instruction Inst) {
        if (spv::lookup(Inst.opcode()))
          (this->*Step)(Inst);
        else if (Step == &StandIns::write)
          Out.copy(Inst);
      });
    return std::move(Out.Words);
  }

private:
  void declare(Capability Declared) {
    if (const spv::Token *Known = spv::lookup(Declared);
        Capabilities.insert(Declared).second && Known)
      for (Capability Implied : Known->capabilities())
        declare(Implied);
  }

  void record(Instruction Inst) {
    if (Id Result = Inst.result())
      Types[Result] = Inst.resultType();
    switch (Inst.opcode()) {
    case Op::Capability:
      return declare(Capability(Inst[1]));
    case Op::Extension:
      if (auto Known = spv::parseExtension(Inst.string(1)))
        Extensions.insert(*Known);
      return;
    case Op::TypeVoid:
      Void = Inst[1];
      return;
    case Op::TypeInt:
      if (Inst[2] == 64)
        Long = Inst[1];
      return;
    case Op::ExtInstImport:
      if (Inst.string(2) == "OpenCL.std")
        MathSet = Inst[1];
      return;
    case Op::TypeFloat:
      ReplacesAType |= !foreignTokens(Inst).empty();
      if (!foreignTokens(Inst).empty() || isExtendedBFloat16(Inst))
        OddTypes.insert(Inst[1]);
      return;
    case Op::TypePointer:
    case Op::TypeUntypedPointerKHR:
      Pointers.insert(Inst[1]);
      // Parts of CrossWorkgroup.
      if (is_contained({spv::StorageClass::DeviceOnlyALTERA,
                        spv::StorageClass::HostOnlyALTERA},
                       spv::StorageClass(Inst[2])))
        OddTypes.insert(Inst[1]);
      return;
    case Op::TypeVector:
      if (Capabilities.contains(Capability::VectorAnyINTEL) &&
          !is_contained({2U, 3U, 4U, 8U, 16U}, Inst[3]))
        AnyVectors.insert(Inst[1]);
      [[fallthrough]];
    case Op::TypeVectorIdEXT:
    case Op::TypeCooperativeMatrixKHR:
      if (OddTypes.contains(Inst[2]) || Pointers.contains(Inst[2]))
        OddTypes.insert(Inst[1]);
      return;
    default:
      return;
    }
  }

  bool isExtendedBFloat16(Instruction Float) const {
    return Float.size() > 3 &&
           spv::FPEncoding(Float[3]) == spv::FPEncoding::BFloat16KHR &&
           any_of(BFloat16Capabilities,
                  [&](Capability C) { return Capabilities.contains(C); });
  }

  bool computesWithOddType(Instruction Inst) const {
    // The other sets describe values, and their operands are not all ids.
    if (Inst.opcode() == Op::ExtInst && Inst[3] != MathSet)
      return false;
    if (OddTypes.empty() || onlyMoves(Inst.opcode()) ||
        Inst.opcode() == Op::Switch)
      return false;
    bool Found = OddTypes.contains(Inst.resultType());
    spv::forEachOperand(Inst, [&](OperandKind Kind, auto Words) {
      Found |= Kind == OperandKind::IdRef &&
               OddTypes.contains(Types.lookup(Words[0]));
    });
    return Found;
  }

  bool isDivisionOrRoot(Instruction Inst) const {
    return Inst.opcode() == Op::FDiv ||
           (Inst.opcode() == Op::ExtInst && Inst[3] == MathSet &&
            spv::OpenCLStd(Inst[4]) == spv::OpenCLStd::Sqrt);
  }

  /// Whether spirv-val would refuse it against its specification.
  bool isMisjudged(Instruction Inst) {
    switch (Inst.opcode()) {
    case Op::ExtInst:
      return Inst[3] == MathSet && AnyVectors.contains(Inst[1]);
    // The one exception: the specification wants 32 bits here, but SYCL asks
    // for a size_t and Intel's CPU runtime builds nothing else.
    case Op::CooperativeMatrixLengthKHR:
      return Inst[1] == Long;
    // It may name a function.
    case Op::TaskSequenceCreateALTERA:
    // These stand outside functions.
    case Op::ConstantPipeStorage:
    case Op::TypeBufferSurfaceINTEL:
    case Op::TypeVmeImageINTEL:
      return true;
    default:
      if (Inst.token().name().starts_with("TypeAvc"))
        return true;
    }
    if (Inst.opcode() != Op::Decorate ||
        !is_contained(Repeatable, spv::Decoration(Inst[2])))
      return false;
    std::set<Word> &Seen = Repeats[{Inst[1], Inst[2]}];
    if (!Seen.insert(Inst[3]).second)
      fail("the id already has " + spv::nameOf(spv::Decoration(Inst[2])) +
           " for " + Twine(Inst[3]));
    return Seen.size() > 1;
  }

  void hide(Instruction Inst) {
    InFunctions |= Inst.opcode() == Op::Function;
    auto Foreign = foreignTokens(Inst);
    for (const spv::Token *Each : Foreign)
      checkEnabled(*Each, Inst.opcode() == Op::Capability);
    // These may have a rounding mode, which spirv-val allows only elsewhere.
    if (Capabilities.contains(Capability::RoundedDivideSqrtINTEL) &&
        isDivisionOrRoot(Inst))
      Undecorated.insert(Inst.result());
    if (Foreign.empty() && !isMisjudged(Inst) &&
        !(InFunctions && computesWithOddType(Inst)))
      return;
    spv::forEachOperand(Inst, [&](OperandKind Kind, auto Words) {
      if (spv::categoryOf(Kind) == spv::Category::Id &&
          !Types.contains(Words[0]))
        fail("id " + Twine(Words[0]) + " is not defined");
    });
    Hidden.insert(Inst.data());
    if (Inst.resultType())
      Undecorated.insert(Inst.result());
  }

  void checkEnabled(const spv::Token &Used, bool IsCapability) const {
    auto Need = [&](auto Any, const auto &Declared, StringRef What) {
      if (!Any.empty() &&
          none_of(Any, [&](auto Each) { return Declared.contains(Each); }))
        fail(Twine(Used.name()) + " needs the " + What + " " +
             spv::nameOf(Any.front()));
    };
    if (!IsCapability)
      Need(Used.capabilities(), Capabilities, "capability");
    Need(Used.extensions(), Extensions, "extension");
  }

  void writeExtension(std::string_view Name) {
    std::vector<Word> Operands;
    spv::appendString(Operands, Name);
    Out.write(Op::Extension, Operands);
  }

  /// To be written after the module's own capabilities.
  void writePermissions() {
    // The published way to say what VectorAnyINTEL says.
    if (!AnyVectors.empty()) {
      Out.write(Op::Capability, Word(Capability::LongVectorEXT));
      writeExtension(spv::nameOf(spv::Extension::SPV_EXT_long_vector));
      Out.Words[1] = std::max(Module.version(), Word(Version::V1_3));
    }
    // A type's stand-in may be in the module already.
    if (ReplacesAType)
      writeExtension("SPV_VALIDATOR_ignore_type_decl_unique");
  }

  void write(Instruction Inst) {
    Op Opcode = Inst.opcode();
    if (Opcode != Op::Capability && !std::exchange(HasPermissions, true))
      writePermissions();
    if (Hidden.contains(Inst.data()))
      return writeStandIn(Inst);
    if (Debug.contains(Inst))
      return;
    if ((Opcode == Op::Decorate || Opcode == Op::DecorateId) &&
        Undecorated.contains(Inst[1]))
      return;
    Out.copy(Inst);
  }

  void writeStandIn(Instruction Inst) {
    switch (Inst.opcode()) {
    case Op::TypeFloat:
      return Out.write(Op::TypeFloat, Inst[1], 32);
    case Op::Decorate:
      if (spv::Decoration(Inst[2]) == spv::Decoration::BuiltIn)
        Out.write(Op::Decorate, Inst[1], Inst[2], Word(spv::BuiltIn::WorkDim));
      return;
    case Op::LoopMerge:
      return Out.write(Op::LoopMerge, Inst[1], Inst[2], 0);
    default:
      if (Inst.result() && !Inst.resultType())
        Out.write(Op::TypeStruct, Inst[1]);
      else if (Inst.result() && Inst.resultType() != Void)
        Out.write(Op::Undef, Inst[1], Inst[2]);
    }
  }

  spv::BinaryModule Module;
  ForeignDebugInfo Debug;
  spv::Encoder Out;
  std::set<Capability> Capabilities;
  std::set<spv::Extension> Extensions;
  /// For each id that is defined, its type or 0. The keys are wider than ids so
  /// that no word of the input is one that DenseMap reserves.
  DenseMap<uint64_t, Id> Types;
  /// Types with which extensions allow more than spirv-val does.
  DenseSet<uint64_t> OddTypes;
  DenseSet<uint64_t> Pointers;
  /// Those whose length needs VectorAnyINTEL.
  DenseSet<uint64_t> AnyVectors;
  DenseSet<const Word *> Hidden;
  /// Values whose decorations spirv-val would find misplaced.
  DenseSet<uint64_t> Undecorated;
  std::map<std::pair<Id, Word>, std::set<Word>> Repeats;
  Id MathSet = 0, Void = 0, Long = 0;
  bool InFunctions = false;
  bool ReplacesAType = false;
  bool HasPermissions = false;
};

} // namespace

Error validate(StringRef Binary, ProgramRunner Run) {
  if (Error Failed = checkExtensionRules(Binary))
    return Failed;
  return catchFailure([&]() -> Error {
    return Run("spirv-val", {"-"}, asBytes(StandIns(Binary).run())).takeError();
  });
}

} // namespace spirv_bridge

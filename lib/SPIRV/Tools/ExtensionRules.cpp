// The validation rules of extensions that spirv-val does not check.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Support/Failure.h"
#include "Tools/HWThreadTokens.h"
#include "Tools/Tokens.h"
#include "spirv-bridge/Binary.h"

#include <set>
#include <unordered_map>

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Instruction;
using spv::Op;

class RuleChecker {
public:
  explicit RuleChecker(const spv::BinaryModule &Module) : Module(Module) {}

  void run() {
    for (auto Step : {&RuleChecker::record, &RuleChecker::check})
      forEachInstruction(Module, [&](Instruction Inst) {
        if (spv::lookup(Inst.opcode()))
          (this->*Step)(Inst);
      });
  }

private:
  struct Shape {
    Op Kind;
    unsigned Width;
    unsigned Count;
    bool is(Op Wanted, unsigned Bits) const {
      return Kind == Wanted && Width == Bits;
    }
  };

  Instruction definition(spv::Id Result) const {
    auto Found = Definitions.find(Result);
    if (Found == Definitions.end())
      fail("id " + Twine(Result) + " is not defined");
    return Found->second;
  }

  spv::Id typeOf(spv::Id Value) const { return definition(Value).resultType(); }

  /// Count is 0 for a matrix.
  Shape shapeOf(spv::Id TypeId) const {
    Instruction Type = definition(TypeId);
    unsigned Count = 1;
    if (Type.opcode() == Op::TypeVector ||
        Type.opcode() == Op::TypeCooperativeMatrixKHR) {
      Count = Type.opcode() == Op::TypeVector ? Type[3] : 0;
      Type = definition(Type[2]);
    }
    bool IsNumber =
        Type.opcode() == Op::TypeInt || Type.opcode() == Op::TypeFloat;
    return {Type.opcode(), IsNumber ? Type[2] : 0, Count};
  }

  bool isInt32(spv::Id TypeId) const {
    Shape Found = shapeOf(TypeId);
    return Found.is(Op::TypeInt, 32) && Found.Count == 1;
  }

  void record(Instruction Inst) {
    if (spv::Id Result = Inst.result())
      Definitions[Result] = Inst;
    if (Inst.opcode() == Op::Capability)
      Capabilities.insert(spv::Capability(Inst[1]));
    if (Inst.opcode() == Op::MemoryModel)
      IsOpenCL = spv::MemoryModel(Inst[2]) == spv::MemoryModel::OpenCL;
    HasQueryExtension |= isHWThreadExtension(Inst);
    if (isHWThreadDecoration(Inst))
      Queries.insert(Inst[1]);
    if (spv::Id Local = namedLocalHWThreadId(Inst))
      LocalIds.insert(Local);
  }

  void check(Instruction Inst) {
    if (isHWThreadCapability(Inst) && !HasQueryExtension)
      fail("HWThreadQueryINTEL needs the extension "
           "SPV_INTEL_hw_thread_queries");
    if (isHWThreadDecoration(Inst))
      checkQuery(Inst);
    checkNotOnlyForShaders(Inst);
    switch (Inst.opcode()) {
    case Op::Extension:
      if (!spv::parseExtension(Inst.string(1)))
        fail("unknown extension '" + Twine(Inst.string(1)) + "'");
      break;
    case Op::Store:
    case Op::CopyMemory:
    case Op::CopyMemorySized:
      if (Queries.contains(Inst[1]))
        fail("a hardware-thread query cannot be written to");
      break;
    case Op::ConvertFToBF16INTEL:
      return checkBFloat16(shapeOf(typeOf(Inst[3])), shapeOf(Inst[1]));
    case Op::ConvertBF16ToFINTEL:
      return checkBFloat16(shapeOf(Inst[1]), shapeOf(typeOf(Inst[3])));
    case Op::RoundFToTF32INTEL:
      if (!shapeOf(Inst[1]).is(Op::TypeFloat, 32) || Inst[1] != typeOf(Inst[3]))
        fail("the operand and the result must have one 32-bit float type");
      break;
    case Op::SubgroupBlockPrefetchINTEL:
      return checkPrefetch(Inst);
    default:
      break;
    }
  }

  void checkNotOnlyForShaders(Instruction Inst) const {
    std::span<const spv::Capability> Enabling = Inst.token().capabilities();
    if (Enabling.size() == 1 && Enabling[0] == spv::Capability::Shader &&
        IsOpenCL)
      fail("this instruction is for shaders, and the module is for OpenCL");
  }

  void checkQuery(Instruction Decoration) {
    auto Which = spv::BuiltIn(Decoration[3]);
    std::string Name = spv::nameOf(Which);
    if (!Capabilities.contains(spv::Capability::HWThreadQueryINTEL))
      fail(Name + " needs the capability HWThreadQueryINTEL");
    if (!Capabilities.contains(spv::Capability::Kernel))
      fail(Name + " is only for kernels");
    Instruction Variable = definition(Decoration[1]);
    bool IsUntyped = Variable.opcode() == Op::UntypedVariableKHR;
    if ((!IsUntyped && Variable.opcode() != Op::Variable) ||
        spv::StorageClass(Variable[3]) != spv::StorageClass::Input)
      fail(Name + " must decorate a variable in the Input storage class");
    if (!isInt32(IsUntyped ? Variable[4] : definition(Variable[1])[3]))
      fail(Name + " must decorate a 32-bit integer");
    if (Which != spv::BuiltIn::GlobalHWThreadIDINTEL)
      return;
    bool IsLocal = LocalIds.contains(Decoration[1]);
    if (std::exchange(ThreadIdIsLocal, IsLocal) == !IsLocal)
      fail("a module cannot use both HWThreadIDINTEL and "
           "GlobalHWThreadIDINTEL, which share a token");
  }

  static void checkBFloat16(Shape Float, Shape Bits) {
    if (!Float.is(Op::TypeFloat, 32))
      fail("the floating-point side must have 32-bit floats");
    if (!Bits.is(Op::TypeInt, 16))
      fail("the bfloat16 side must have 16-bit integers");
    if (Float.Count != Bits.Count)
      fail("the operand and the result must have as many components");
  }

  void checkPrefetch(Instruction Inst) const {
    Instruction Pointer = definition(typeOf(Inst[1]));
    bool IsTyped = Pointer.opcode() == Op::TypePointer;
    if ((!IsTyped && Pointer.opcode() != Op::TypeUntypedPointerKHR) ||
        spv::StorageClass(Pointer[2]) != spv::StorageClass::CrossWorkgroup)
      fail("the first operand must point into CrossWorkgroup");
    if (IsTyped && definition(Pointer[3]).opcode() != Op::TypeInt)
      fail("the first operand must point to an integer");
    if (!isInt32(typeOf(Inst[2])))
      fail("the number of bytes must be a 32-bit integer");
  }

  const spv::BinaryModule &Module;
  std::unordered_map<spv::Id, Instruction> Definitions;
  std::set<spv::Capability> Capabilities;
  std::set<spv::Id> Queries, LocalIds;
  bool IsOpenCL = false;
  bool HasQueryExtension = false;
  std::optional<bool> ThreadIdIsLocal;
};

} // namespace

Error checkExtensionRules(StringRef Binary) {
  return catchFailure([&]() -> Error {
    spv::BinaryModule Module(Binary);
    RuleChecker(Module).run();
    return Error::success();
  });
}

} // namespace spirv_bridge

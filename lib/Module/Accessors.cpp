// Adds kernels that copy to and from a module's variables. Few drivers can find
// a variable by name, and none in the same way, but all can run these. They
// work on addresses as integers, so the types of the variables do not matter.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ModuleInfo.h"

#include <utility>

namespace spirv_bridge::core {
namespace {

using spv::Id;
using spv::Instruction;
using spv::Op;
using spv::Word;

class AccessorWriter {
public:
  AccessorWriter(std::span<const Word> Words,
                 std::span<const VariableInfo *const> Variables,
                 unsigned AddressBits)
      : Old(spv::bytesOf(Words)), Variables(Variables),
        AddressBits(AddressBits), Bound(Old.idBound()),
        Void(type(Op::TypeVoid)), Size(type(Op::TypeInt, AddressBits, 0)) {}

  std::vector<Word> run() {
    writeCopy();
    if (std::ranges::any_of(Variables, &VariableInfo::Offset))
      writeLink();

    std::set<spv::Capability> Missing{spv::Capability::Addresses,
                                      spv::Capability::Int8};
    if (AddressBits == 64)
      Missing.insert(spv::Capability::Int64);
    spv::Encoder Result(Old);
    Result.Words[3] = Bound;
    for (const Instruction Inst : Old) {
      if (Inst.opcode() == Op::Capability)
        Missing.erase(spv::Capability(Inst[1]));
      else
        for (const spv::Capability Each : std::exchange(Missing, {}))
          Result.write(Op::Capability, Each);
      if (Inst.opcode() == Op::Function)
        Result.append(std::exchange(Globals.Words, {}));
      Result.copy(Inst);
      if (Inst.opcode() == Op::MemoryModel)
        Result.append(std::exchange(EntryPoints.Words, {}));
    }
    Result.append(Globals.Words);
    Result.append(Code.Words);
    return std::move(Result.Words);
  }

private:
  /// A module may define most types only once.
  Id type(Op Opcode, auto... Operands) {
    const std::array<Word, sizeof...(Operands)> Wanted{Word(Operands)...};
    for (const Instruction Inst : Old) {
      if (Inst.opcode() == Op::Function)
        break;
      if (Inst.opcode() == Opcode && std::ranges::equal(Inst.from(2), Wanted))
        return Inst[1];
    }
    Globals.write(Opcode, Bound, Operands...);
    return Bound++;
  }

  Id constant(uint64_t Value) {
    const std::array Parts{Word(Value), Word(Value >> 32)};
    Globals.write(Op::Constant, Size, Bound,
                  std::span(Parts).first(AddressBits / 32));
    return Bound++;
  }

  Id value(Op Opcode, Id Type, auto... Operands) {
    Code.write(Opcode, Type, Bound, Operands...);
    return Bound++;
  }

  void beginKernel(const char *Name, Id Signature) {
    const Id Function =
        value(Op::Function, Void, spv::FunctionControl::None, Signature);
    std::vector<Word> Interface;
    constexpr Word ListsAllVariables = 0x10400;
    if (Old.version() >= ListsAllVariables)
      for (const VariableInfo *Each : Variables)
        Interface.push_back(Each->Id);
    EntryPoints.write(Op::EntryPoint, spv::ExecutionModel::Kernel, Function,
                      Name, Interface);
  }

  void endKernel() {
    Code.write(Op::Return);
    Code.write(Op::FunctionEnd);
  }

  void writeCopy() {
    const Id Bool = type(Op::TypeBool);
    const Id Byte = type(Op::TypeInt, 8, 0);
    const Id Bytes =
        type(Op::TypePointer, spv::StorageClass::CrossWorkgroup, Byte);
    beginKernel(CopyKernel,
                type(Op::TypeFunction, Void, Bytes, Size, Size, Size, Size));
    const auto Parameter = [&](Id Type) {
      return value(Op::FunctionParameter, Type);
    };
    const Id Buffer = Parameter(Bytes), Which = Parameter(Size),
             Offset = Parameter(Size), Count = Parameter(Size),
             Direction = Parameter(Size);
    Code.write(Op::Label, Bound++);
    const Id Zero = constant(0);
    Id Start = Zero, IsConstant = 0;
    for (size_t I = 0; I < Variables.size(); ++I) {
      const Id Chosen = value(Op::IEqual, Bool, Which, constant(I));
      const Id Own = value(Op::ConvertPtrToU, Size, Variables[I]->Id);
      Start = value(Op::Select, Size, Chosen, Own, Start);
      if (Variables[I]->IsInConstantMemory)
        IsConstant = IsConstant ? value(Op::LogicalOr, Bool, IsConstant, Chosen)
                                : Chosen;
    }
    const Id Address = value(Op::IAdd, Size, Start, Offset);
    const Id Part = value(Op::ConvertUToPtr, Bytes, Address);
    const Id Reads = value(Op::IEqual, Bool, Direction, Zero);
    const Id To = value(Op::Select, Bytes, Reads, Buffer, Part);
    const Id From = value(Op::Select, Bytes, Reads, Part, Buffer);
    // No cast leads from constant memory to global memory, so there are two
    // copies, of which one is empty.
    Id FromGlobal = Count;
    if (IsConstant != 0) {
      const Id Constants =
          type(Op::TypePointer, spv::StorageClass::UniformConstant, Byte);
      const Id FromConstant = value(Op::Select, Size, IsConstant, Count, Zero);
      Code.write(Op::CopyMemorySized, Buffer,
                 value(Op::ConvertUToPtr, Constants, Address), FromConstant,
                 spv::MemoryAccess::Aligned, 1);
      FromGlobal = value(Op::ISub, Size, Count, FromConstant);
    }
    Code.write(Op::CopyMemorySized, To, From, FromGlobal,
               spv::MemoryAccess::Aligned, 1);
    endKernel();
  }

  /// Each device_global comes to point at its own initial value.
  void writeLink() {
    const Id Pointer =
        type(Op::TypePointer, spv::StorageClass::CrossWorkgroup, Size);
    beginKernel(LinkKernel, type(Op::TypeFunction, Void));
    Code.write(Op::Label, Bound++);
    for (const VariableInfo *Each : Variables) {
      if (Each->Offset == 0)
        continue;
      const Id Start = value(Op::ConvertPtrToU, Size, Each->Id);
      const Id Value = value(Op::IAdd, Size, Start, constant(Each->Offset));
      Code.write(Op::Store, value(Op::ConvertUToPtr, Pointer, Start), Value,
                 spv::MemoryAccess::Aligned, AddressBits / 8);
    }
    endKernel();
  }

  const spv::BinaryModule Old;
  const std::span<const VariableInfo *const> Variables;
  const unsigned AddressBits;
  spv::Encoder EntryPoints, Globals, Code;
  Id Bound;
  const Id Void, Size;
};

} // namespace

void addAccessors(DriverModule &Code,
                  std::span<const VariableInfo *const> Variables,
                  unsigned AddressBits) {
  Code.Words = AccessorWriter(Code.Words, Variables, AddressBits).run();
}

} // namespace spirv_bridge::core

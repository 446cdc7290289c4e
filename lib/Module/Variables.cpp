// The variables that the host can name, and where their values lie.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/DeviceGlobals.h"
#include "Module/ModuleInfo.h"

namespace spirv_bridge::core {
using spv::Instruction;
using spv::Op;

void ModuleInfo::readVariable(const spv::Unit &Variable) {
  const spv::Id Id = Variable.Result;
  const auto Storage = spv::StorageClass(Variable.First[3]);
  const bool IsInConstantMemory = Storage == spv::StorageClass::UniformConstant;
  const uint64_t Size = Types[Index.heldType(Variable.First)].Size;
  const std::optional<spv::Symbol> Linkage = Index.linkage(Id);
  if ((Storage != spv::StorageClass::CrossWorkgroup && !IsInConstantMemory) ||
      Size == 0 || !Index.isDefinition(Id) ||
      (Linkage && Linkage->Kind == spv::LinkageType::Import) ||
      Index.symbolName(Id).starts_with("llvm."))
    return;
  const bool IsConstant = !(Uses[Variable].Own.Bits & feature::SharedVariable);
  const auto IsExportedByOther = [&](std::string_view Name) {
    return std::ranges::any_of(
        Index.symbols(Name), [&](const spv::Symbol &Each) {
          return Each.Target != Id && Each.Kind != spv::LinkageType::Import &&
                 spv::isVariable(Index.find(Each.Target).opcode());
        });
  };
  for (const std::string_view Name :
       {Index.symbolName(Id), Index.name(Id), hostNameOf(Index, Id)})
    if (!Name.empty() &&
        ((Linkage && Name == Linkage->Name) || !IsExportedByOther(Name)) &&
        VariableNames.try_emplace(Name, Id).second)
      Variables.try_emplace(
          Id, VariableInfo{.Id = Id,
                           .Name = std::string(Name),
                           .Size = Size,
                           .WholeSize = Size,
                           .IsConstant = IsConstant,
                           .IsInConstantMemory = IsInConstantMemory});
}

std::vector<spv::Id> ModuleInfo::sharedVariablesBehind(spv::Id Variable) const {
  std::vector<spv::Id> Found;
  for (const spv::Unit *Each :
       Uses.findReached(*Index.unitOf(Variable), feature::SharedVariable))
    Found.push_back(Each->Result);
  return Found;
}

void ModuleInfo::readDeviceGlobal(std::string_view Text) {
  const auto Said = spv::DeviceGlobal::parse(Text);
  const VariableInfo *Found = Said ? findVariable(Said->Name) : nullptr;
  if (!Found)
    return;
  if (Said->Offset == 0) {
    Variables[Found->Id].ApartSize = std::max<uint64_t>(Said->Size, 1);
    return;
  }
  const uint64_t Whole = Found->WholeSize;
  if (Said->Offset < addressBits() / 8 || Said->Offset > Whole ||
      Said->Size > Whole - Said->Offset)
    throw Failure("the record of device_global '" + Said->Name +
                  "' does not fit the variable");
  Variables[Found->Id].Offset = Said->Offset;
  Variables[Found->Id].Size = Said->Size;
}

/// For a module without our record. SYCL gives host access to device_globals
/// only. With image scope, one holds just its value. Without, it holds a global
/// pointer and then the value, with arrays of bytes for any padding.
void ModuleInfo::recognizeDeviceGlobal(VariableInfo &Variable) {
  const auto MembersOf = [&](spv::Id Type) {
    return Index.is(Type, Op::TypeStruct) ? Index.constituents(Type)
                                          : std::vector<spv::Id>();
  };
  const auto IsBytes = [&](spv::Id Type) {
    if (!Index.is(Type, Op::TypeArray))
      return false;
    const spv::Id Element = Index.find(Type)[2];
    return Index.is(Element, Op::TypeInt) && Index.find(Element)[2] == 8;
  };
  if (hostNameOf(Index, Variable.Id).empty())
    return;
  spv::Id Holder = Index.heldType(Index.definition(Variable.Id));
  if (const auto Outer = MembersOf(Holder);
      !Outer.empty() &&
      Index.name(Outer[0]).find("device_global_base") != std::string_view::npos)
    Holder = Outer[0];
  const auto Members = MembersOf(Holder);
  const Instruction First = Index.find(Members.empty() ? 0 : Members[0]);
  if (!First || !spv::isPointerType(First.opcode()) ||
      spv::StorageClass(First[2]) != spv::StorageClass::CrossWorkgroup)
    return;
  if (Members.size() == 1) {
    WithoutValue.insert(Variable.Id);
    return;
  }
  const bool Padded =
      Members.size() > 2 && IsBytes(Members[1]) && !IsBytes(Members[2]);
  const spv::Layout Value = Types[Members[Padded ? 2 : 1]];
  Variable.Offset = spv::alignUp(
      (addressBits() / 8) + (Padded ? Types[Members[1]].Size : 0),
      Index.decoration(Holder, spv::Decoration::CPacked) ? 1 : Value.Alignment);
  Variable.Size = Value.Size;
}

const VariableInfo *ModuleInfo::findVariable(std::string_view Name) const {
  const auto Found = VariableNames.find(Name);
  return Found == VariableNames.end() ? nullptr : &Variables.at(Found->second);
}

} // namespace spirv_bridge::core

// What a module says of a kernel's parameters.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/ArgumentTypes.h"
#include "Module/ModuleInfo.h"

namespace spirv_bridge::core {
using spv::Instruction;
using spv::Op;

namespace {

AddressSpace spaceOf(spv::StorageClass Storage) {
  switch (Storage) {
  case spv::StorageClass::Function:
    return AddressSpace::Private;
  case spv::StorageClass::UniformConstant:
    return AddressSpace::Constant;
  case spv::StorageClass::Workgroup:
    return AddressSpace::Local;
  case spv::StorageClass::Generic:
    return AddressSpace::Generic;
  default:
    return AddressSpace::Global;
  }
}

AccessKind accessAt(Instruction Type, unsigned Place) {
  if (Place >= Type.size())
    return AccessKind::ReadOnly;
  switch (spv::AccessQualifier(Type[Place])) {
  case spv::AccessQualifier::WriteOnly:
    return AccessKind::WriteOnly;
  case spv::AccessQualifier::ReadWrite:
    return AccessKind::ReadWrite;
  default:
    return AccessKind::ReadOnly;
  }
}

Parameter describeImage(Instruction Type) {
  const auto Dim = spv::Dim(Type[3]);
  const ImageShape Shape{.Dimensions = uint8_t(Dim == spv::Dim::Dim3D   ? 3
                                               : Dim == spv::Dim::Dim2D ? 2
                                                                        : 1),
                         .IsBuffer = Dim == spv::Dim::Buffer,
                         .IsArray = Type[5] != 0,
                         .IsDepth = Type[4] == 1,
                         .IsMultisampled = Type[6] != 0};
  return {.Space = AddressSpace::Global,
          .Object = OpaqueKind::Image,
          .Access = accessAt(Type, 9),
          .Shape = Shape,
          .TypeName = "image" + std::to_string(Shape.Dimensions) + "d" +
                      (Shape.IsBuffer ? "_buffer" : "") +
                      (Shape.IsArray ? "_array" : "") +
                      (Shape.IsMultisampled ? "_msaa" : "") +
                      (Shape.IsDepth ? "_depth" : "") + "_t"};
}

/// The function of the kernel's name, where the entry point only wraps it and
/// so may lack the names and decorations of the parameters; else 0.
spv::Id wrappedFunction(const spv::Index &Index, const KernelInfo &Kernel) {
  for (const Instruction Inst : *Index.unitOf(Kernel.Function))
    if (Inst.opcode() == Op::FunctionCall)
      return Index.symbolName(Inst[3]) == Kernel.Name &&
                     Index.is(Inst[3], Op::Function)
                 ? Inst[3]
                 : 0;
  return 0;
}

} // namespace

Parameter ModuleInfo::describeParameter(Instruction Declared) const {
  const Instruction Type = Index.definition(Declared[1]);
  switch (Type.opcode()) {
  case Op::TypePointer:
  case Op::TypeUntypedPointerKHR: {
    const AddressSpace Space = spaceOf(spv::StorageClass(Type[2]));
    // A structure is passed by value as a pointer to a copy. For HIP that lies
    // in constant memory.
    if (Space == AddressSpace::Private ||
        (Space == AddressSpace::Constant &&
         Index.hasAttribute(Declared[2],
                            spv::FunctionParameterAttribute::ByVal)))
      return {ParameterKind::Value, Types[Index.pointee(Declared[1])].Size};
    return {.Kind = Space == AddressSpace::Local ? ParameterKind::LocalMemory
                                                 : ParameterKind::Pointer,
            .Space = Space,
            .IsConst = Space == AddressSpace::Constant};
  }
  case Op::TypeImage:
    return describeImage(Type);
  case Op::TypeSampler:
    return {.Object = OpaqueKind::Sampler, .TypeName = "sampler_t"};
  case Op::TypePipe:
    return {.Space = AddressSpace::Global,
            .Object = OpaqueKind::Pipe,
            .Access = accessAt(Type, 2)};
  default:
    if (const uint64_t Size = Types[Declared[1]].Size;
        Size != 0 || Type.opcode() == Op::TypeStruct)
      return {ParameterKind::Value, Size};
    return {.Object = OpaqueKind::Other};
  }
}

void ModuleInfo::readParameters(KernelInfo &Kernel) const {
  for (const Instruction Each : Index.parameters(Kernel.Function))
    Kernel.Parameters.push_back(describeParameter(Each));
  for (const spv::Id Function :
       {Kernel.Function, wrappedFunction(Index, Kernel)}) {
    if (!Function)
      continue;
    const std::vector<Instruction> Declared = Index.parameters(Function);
    if (Declared.size() != Kernel.Parameters.size())
      continue;
    for (size_t I = 0; I < Declared.size(); ++I) {
      Parameter &Each = Kernel.Parameters[I];
      const spv::Id Id = Declared[I][2];
      if (Each.Name.empty())
        Each.Name = Index.name(Id);
      if (Each.Kind == ParameterKind::Value)
        continue;
      Each.IsVolatile |= bool(Index.decoration(Id, spv::Decoration::Volatile));
      Each.IsRestrict |=
          Index.decoration(Id, spv::Decoration::Restrict) ||
          Index.hasAttribute(Id, spv::FunctionParameterAttribute::NoAlias);
    }
  }
}

/// A type's name is never made up from a pointee, which is only inferred.
void ModuleInfo::readArgumentTypes(std::string_view Text) {
  for (const spv::ArgumentTypes &Said : spv::readingsOf(Text)) {
    const auto Found = ByName.find(Said.Kernel);
    if (Found == ByName.end())
      continue;
    std::vector<Parameter> &Parameters = Kernels[Found->second].Parameters;
    const std::vector<std::string_view> Items = Said.items();
    if (Items.size() != Parameters.size())
      continue;
    for (size_t I = 0; I < Items.size(); ++I) {
      Parameter &Each = Parameters[I];
      const auto Has = [&](std::string_view Keyword) {
        return Items[I].find(Keyword) != std::string_view::npos;
      };
      if (Said.Kind == spv::ArgumentTypesKind) {
        Each.TypeName = Items[I];
        continue;
      }
      Each.IsConst |= Has("const");
      Each.IsRestrict = Has("restrict");
      Each.IsVolatile = Has("volatile");
    }
  }
}

} // namespace spirv_bridge::core

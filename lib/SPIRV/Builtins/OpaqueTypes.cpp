// Converts between target extension types and their names in manglings.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/OpaqueTypes.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

struct SimpleType {
  StringLiteral Kind, OpenCLName, SourceName;
  unsigned AddressSpace;
};
constexpr SimpleType SimpleTypes[] = {
    {"Sampler", "ocl_sampler", "sampler_t", addrspace::Constant},
    {"Event", "ocl_event", "event_t", addrspace::Private},
    {"DeviceEvent", "ocl_clkevent", "clk_event_t", addrspace::Private},
    {"Queue", "ocl_queue", "queue_t", addrspace::Private},
    {"ReserveId", "ocl_reserveid", "reserve_id_t", addrspace::Private},
};

constexpr StringLiteral AvcPrefix = "ocl_intel_sub_group_avc_";
constexpr StringLiteral AccessSuffixes[] = {"_ro", "_wo", "_rw"};

StringRef kindOf(const TargetExtType &Ty) {
  return Ty.getName().split('.').second;
}

TargetExtType *getOpaque(LLVMContext &Context, const Twine &Kind,
                         ArrayRef<Type *> Types = {},
                         ArrayRef<unsigned> Numbers = {}) {
  return TargetExtType::get(Context, ("spirv." + Kind).str(), Types, Numbers);
}

/// "image2d_array" and the like.
std::string imageShapeName(const ImageType &Image) {
  return ("image" + Twine(Image.extents()) + "d" +
          (Image.Dim == spv::Dim::Buffer ? "_buffer" : "") +
          (Image.IsArrayed ? "_array" : "") +
          (Image.IsMultisampled ? "_msaa" : "") +
          (Image.IsDepth ? "_depth" : ""))
      .str();
}

std::string imageClassName(const ImageType &Image) {
  if (unsigned(Image.Access) >= std::size(AccessSuffixes))
    return {};
  return ("ocl_" + imageShapeName(Image) +
          AccessSuffixes[unsigned(Image.Access)])
      .str();
}

/// Shape is what follows "ocl_image". SPIR 1.2 has no underscores in it.
TargetExtType *imageNamed(LLVMContext &Context, StringRef Kind,
                          StringRef Shape) {
  if (Shape.size() < 2 || Shape[0] < '1' || Shape[0] > '3' || Shape[1] != 'd')
    return nullptr;
  unsigned Dim =
      Shape.contains("buffer") ? unsigned(spv::Dim::Buffer) : Shape[0] - '1';
  unsigned Access = Shape.ends_with("_wo") + 2 * Shape.ends_with("_rw");
  return getOpaque(Context, Kind, Type::getVoidTy(Context),
                   {Dim, Shape.contains("depth"), Shape.contains("array"),
                    Shape.contains("msaa"), 0, 0, Access});
}

Type *scalarNamed(LLVMContext &Context, StringRef Name) {
  Name.consume_front("u");
  return StringSwitch<Type *>(Name)
      .Case("void", Type::getVoidTy(Context))
      .Case("char", Type::getInt8Ty(Context))
      .Case("short", Type::getInt16Ty(Context))
      .Case("int", Type::getInt32Ty(Context))
      .Case("long", Type::getInt64Ty(Context))
      .Case("half", Type::getHalfTy(Context))
      .Case("bfloat16", Type::getBFloatTy(Context))
      .Case("float", Type::getFloatTy(Context))
      .Case("double", Type::getDoubleTy(Context))
      .Default(nullptr);
}

/// Name is what follows "__spirv_".
TargetExtType *spirvTypeNamed(LLVMContext &Context, StringRef Name) {
  auto [Kind, Parameters] = Name.split("__");
  if (Kind == "SampledImage" && Parameters.consume_front("image"))
    return imageNamed(Context, Kind, Parameters);
  const spv::Token *Declaration =
      spv::lookup(spv::OperandKind::Op, ("Type" + Kind).str());
  if (!Declaration)
    return nullptr;
  SmallVector<Type *, 1> Types;
  SmallVector<unsigned, 8> Numbers;
  while (!Parameters.empty()) {
    StringRef Part;
    std::tie(Part, Parameters) = Parameters.split('_');
    if (unsigned Number; to_integer(Part, Number, 10))
      Numbers.push_back(Number);
    else if (Type *Scalar = scalarNamed(Context, Part))
      Types.push_back(Scalar);
    else
      return nullptr;
  }
  // A class template's name alone does not give the type's parameters.
  if (Numbers.empty() && Declaration->operands().size() > 1)
    return nullptr;
  return getOpaque(Context, Kind, Types, Numbers);
}

} // namespace

bool isOpaque(const Type *Ty, StringRef Kind) {
  const auto *Opaque = dyn_cast<TargetExtType>(Ty);
  return Opaque && kindOf(*Opaque) == Kind;
}

TargetExtType *withKind(const Type *Ty, StringRef Kind) {
  const auto *Opaque = cast<TargetExtType>(Ty);
  return getOpaque(Ty->getContext(), Kind, Opaque->type_params(),
                   Opaque->int_params());
}

std::optional<ImageType> ImageType::of(const Type *Ty) {
  if (!isOpaque(Ty, "Image") && !isOpaque(Ty, "SampledImage") &&
      !isOpaque(Ty, "VmeImageINTEL"))
    return std::nullopt;
  ArrayRef<unsigned> Numbers = cast<TargetExtType>(Ty)->int_params();
  if (Numbers.size() < 6)
    return std::nullopt;
  return ImageType{spv::Dim(Numbers[0]), Numbers[1] == 1, Numbers[2] != 0,
                   Numbers[3] != 0,
                   spv::AccessQualifier(Numbers.size() > 6 ? Numbers[6] : 0)};
}

unsigned ImageType::extents() const {
  if (Dim == spv::Dim::Dim1D || Dim == spv::Dim::Buffer)
    return 1;
  return Dim == spv::Dim::Dim3D ? 3 : 2;
}

std::string openCLClassName(const TargetExtType &Ty) {
  StringRef Kind = kindOf(Ty);
  if (auto Image = ImageType::of(&Ty); Image && Kind == "Image")
    return imageClassName(*Image);
  if (Kind == "Pipe")
    return "ocl_pipe";
  if (Kind.consume_front("Avc") && Kind.consume_back("INTEL"))
    return (AvcPrefix + snakeCase(Kind) + "_t").str();
  for (const SimpleType &Row : SimpleTypes)
    if (Row.Kind == Kind)
      return Row.OpenCLName.str();
  return {};
}

std::string openCLSourceName(const TargetExtType &Ty) {
  StringRef Kind = kindOf(Ty);
  if (auto Image = ImageType::of(&Ty); Image && Kind == "Image")
    return imageShapeName(*Image) + "_t";
  for (const SimpleType &Row : SimpleTypes)
    if (Row.Kind == Kind)
      return Row.SourceName.str();
  return Kind == "Pipe" ? "pipe" : "";
}

std::string spirvClassName(const TargetExtType &Ty) {
  std::string Name = ("__spirv_" + kindOf(Ty)).str();
  if (Ty.getNumTypeParameters() || Ty.getNumIntParameters())
    Name += '_';
  for (Type *Element : Ty.type_params()) {
    Name += '_';
    if (Element->isVoidTy())
      Name += "void";
    else if (Element->isBFloatTy())
      Name += "bfloat16";
    else
      Name += openCLTypeName(Element, Element->isIntegerTy(32));
  }
  for (unsigned Number : Ty.int_params())
    Name += '_' + utostr(Number);
  return Name;
}

unsigned opaqueAddressSpace(const TargetExtType &Ty) {
  StringRef Kind = kindOf(Ty);
  for (const SimpleType &Row : SimpleTypes)
    if (Row.Kind == Kind)
      return Row.AddressSpace;
  return Kind.starts_with("Avc") ? addrspace::Private : addrspace::Global;
}

TargetExtType *opaqueTypeNamed(LLVMContext &Context, StringRef Name) {
  if (Name.consume_front("__spirv_"))
    return spirvTypeNamed(Context, Name);
  if (Name.consume_front("ocl_image"))
    return imageNamed(Context, "Image", Name);
  if (Name.consume_front(AvcPrefix) && Name.consume_back("_t"))
    return spirvTypeNamed(
        Context, "Avc" + convertToCamelFromSnakeCase(Name, true) + "INTEL");
  for (const SimpleType &Row : SimpleTypes)
    if (Row.OpenCLName == Name)
      return getOpaque(Context, Row.Kind);
  return nullptr;
}

std::string openCLTypeName(const Type *Ty, bool IsUnsigned) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(Ty)) {
    std::string Element = openCLTypeName(Vector->getElementType(), IsUnsigned);
    return Element.empty() ? "" : Element + utostr(Vector->getNumElements());
  }
  if (!Ty->isIntegerTy())
    return Ty->isHalfTy()     ? "half"
           : Ty->isBFloatTy() ? "DF16b"
           : Ty->isFloatTy()  ? "float"
           : Ty->isDoubleTy() ? "double"
                              : "";
  std::string Sign = IsUnsigned ? "u" : "";
  switch (unsigned Width = Ty->getIntegerBitWidth()) {
  case 1:
    return "bool";
  case 8:
    return Sign + "char";
  case 16:
    return Sign + "short";
  case 32:
    return Sign + "int";
  case 64:
    return Sign + "long";
  default:
    return Sign + "i" + utostr(Width);
  }
}

std::string snakeCase(StringRef CamelCase) {
  std::string Result;
  for (char Letter : CamelCase) {
    if (isUpper(Letter) && !Result.empty())
      Result += '_';
    Result += toLower(Letter);
  }
  return Result;
}

} // namespace spirv_bridge

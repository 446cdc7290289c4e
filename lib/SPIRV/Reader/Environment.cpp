// What a module asks of its consumer, and the metadata that describes it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Producer.h"
#include "Builtins/Builtins.h"
#include "Builtins/Mangling.h"
#include "Builtins/Namesakes.h"
#include "Reader/ModuleReader.h"
#include "Support/AMD.h"
#include "Support/LLVMVersions.h"
#include "Support/Treatments.h"

#include "llvm/TargetParser/Triple.h"

#include <set>

using namespace llvm;

namespace spirv_bridge {
namespace {

/// The SPIR layout after its pointer size.
constexpr StringLiteral CommonLayout =
    "-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64"
    "-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128"
    "-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-G1";

/// The OpenCL extensions and optional features that capabilities stand for.
constexpr std::pair<spv::Capability, StringLiteral> OpenCLFeatures[] = {
    {spv::Capability::Float64, "cl_doubles"},
    {spv::Capability::ImageBasic, "cl_images"},
    {spv::Capability::Float16, "cl_khr_fp16"},
    {spv::Capability::Int64Atomics, "cl_khr_int64_base_atomics"},
    {spv::Capability::Int64Atomics, "cl_khr_int64_extended_atomics"},
    {spv::Capability::ImageMipmap, "cl_khr_mipmap_image"},
    {spv::Capability::Groups, "cl_khr_subgroups"},
};

void addIntegers(Module &M, StringRef Name, unsigned Bits,
                 ArrayRef<Word> Values) {
  SmallVector<llvm::Metadata *, 2> Operands;
  for (Word Value : Values)
    Operands.push_back(ConstantAsMetadata::get(
        ConstantInt::get(M.getContext(), {Bits, Value})));
  M.getOrInsertNamedMetadata(Name)->addOperand(
      MDNode::get(M.getContext(), Operands));
}

void addStrings(Module &M, StringRef Name, const std::set<StringRef> &Strings) {
  SmallVector<llvm::Metadata *> Operands;
  for (StringRef String : Strings)
    Operands.push_back(MDString::get(M.getContext(), String));
  M.getOrInsertNamedMetadata(Name)->addOperand(
      MDNode::get(M.getContext(), Operands));
}

/// Version is 100000 * major + 1000 * minor + revision, or 100 * year.
void describeOpenCLVersion(Module &M, spv::SourceLanguage Language,
                           Word Version) {
  using enum spv::SourceLanguage;
  if (!is_contained({OpenCL_C, OpenCL_CPP, CPP_for_OpenCL}, Language))
    return;
  auto Add = [&](StringRef Name, Word Major, Word Minor) {
    addIntegers(M, Name, 32, {Major, Minor});
  };
  Word Major = Version / 100000, Minor = Version / 1000 % 100;
  if (Version <= 102000)
    Add("opencl.spir.version", 1, 2);
  else
    Add("opencl.spir.version", 2, 0);
  if (Language == OpenCL_C) {
    Add("opencl.ocl.version", Major, Minor);
  } else if (Language == CPP_for_OpenCL) {
    // C++ for OpenCL 1.0 builds on OpenCL 2.0, and 2021 on 3.0.
    bool IsYear = Version >= 202100;
    Add("opencl.cxx.version", IsYear ? Version / 100 : Major,
        IsYear ? 0 : Minor);
    Add("opencl.ocl.version", IsYear ? 3 : 2, 0);
  }
}

spv::Extension checkExtension(StringRef Name, const ReadOptions &Opts) {
  std::optional<spv::Extension> Ext = spv::parseExtension(Name);
  if (!Ext || !spv::isSupported(*Ext)) {
    std::string Printable;
    raw_string_ostream(Printable).write_escaped(Name);
    fail("input SPIR-V module uses " + Twine(Ext ? "unsupported" : "unknown") +
         " extension '" + Printable + "'");
  }
  if (!Opts.Extensions.contains(*Ext))
    fail("input SPIR-V module uses extension '" + Name +
         "', which is disabled; allow it with --spirv-ext=+" + Name);
  return *Ext;
}

/// Refuses the decorations, modes and masks of Inst that would be lost.
void checkTokens(spv::Instruction Inst) {
  using enum spv::OperandKind;
  auto Check = [&](spv::OperandKind Kind, unsigned Index) {
    if (Index < Inst.size())
      checkTreatment(Kind, Inst[Index]);
  };
  auto CheckDecoration = [&](unsigned Index) {
    Check(Decoration, Index);
    if (Inst[Index] == Word(spv::Decoration::FuncParamAttr))
      Check(FunctionParameterAttribute, Index + 1);
    else if (Inst[Index] == Word(spv::Decoration::FPFastMathMode))
      Check(FPFastMathMode, Index + 1);
  };
  auto CheckAccess = [&](unsigned Index) {
    if (Index < Inst.size() && Inst[Index] != Word(spv::MemoryAccess::Aligned))
      Check(MemoryAccess, Index);
  };
  switch (Inst.opcode()) {
  case spv::Op::Decorate:
  case spv::Op::DecorateId:
  case spv::Op::DecorateString:
    return CheckDecoration(2);
  case spv::Op::MemberDecorate:
  case spv::Op::MemberDecorateString:
    return CheckDecoration(3);
  case spv::Op::ExecutionMode:
  case spv::Op::ExecutionModeId:
    return Check(ExecutionMode, 2);
  case spv::Op::Function:
    return Check(FunctionControl, 3);
  case spv::Op::SelectionMerge:
    return Check(SelectionControl, 2);
  case spv::Op::LoopMerge:
    return Check(LoopControl, 3);
  case spv::Op::LoopControlINTEL:
    return Check(LoopControl, 1);
  case spv::Op::Store:
  case spv::Op::CopyMemory:
    return CheckAccess(3);
  case spv::Op::Load:
  case spv::Op::CopyMemorySized:
    return CheckAccess(4);
  default:
    return;
  }
}

} // namespace

bool ModuleReader::declares(spv::Capability Cap) const {
  return Capabilities.contains(Word(Cap));
}

bool ModuleReader::declares(spv::Extension Ext) const {
  return Extensions[unsigned(Ext)];
}

void ModuleReader::checkEnvironment() {
  SmallVector<StringRef> ExtensionNames;
  spv::Instruction UnknownCapability;
  bool IsShader = false;
  // The first token that is refused, and why.
  std::pair<spv::Instruction, std::string> Refusal;
  try {
    for (spv::Instruction Inst : Binary) {
      blame(Inst);
      switch (Inst.opcode()) {
      case Op::Capability:
        if (spv::lookup(spv::Capability(Inst[1])))
          Capabilities.insert(Inst[1]);
        else
          UnknownCapability = Inst;
        break;
      case Op::Extension:
        ExtensionNames.push_back(Inst.string(1));
        break;
      case Op::String:
        // Debug info has many strings, and few start as ours do.
        if (char(Inst[2]) == spv::RecordPrefix[0]) {
          HasProducerMark |= Inst.string(2) == spv::ProducerMark;
          HasRecord |= Inst.string(2).starts_with(spv::RecordPrefix);
        }
        break;
      case Op::MemoryModel:
        MemoryModel = Inst;
        IsShader |= spv::MemoryModel(Inst[2]) != spv::MemoryModel::OpenCL &&
                    declares(spv::Capability::Shader) &&
                    !declares(spv::Capability::Kernel);
        break;
      case Op::EntryPoint:
        IsShader |= spv::ExecutionModel(Inst[1]) != spv::ExecutionModel::Kernel;
        break;
      default:
        try {
          if (!Refusal.first)
            checkTokens(Inst);
        } catch (const Failure &Caught) {
          Refusal = {Inst, Caught.what()};
        }
      }
    }
  } catch (const Failure &Caught) {
    Binary.fail(Current, Caught.what());
  }

  // The most telling cause first: a shader has foreign extensions as well.
  if (IsShader)
    fail("the module is a Vulkan or OpenGL shader; only kernels can be "
         "translated");
  if (Binary.version() > Word(Opts.MaxVersion))
    fail("the module has SPIR-V version " + spv::versionName(Binary.version()) +
         ", above the limit of " + spv::versionName(Word(Opts.MaxVersion)) +
         "; raise --spirv-max-version");
  for (StringRef Name : ExtensionNames)
    Extensions.set(unsigned(checkExtension(Name, Opts)));
  if (UnknownCapability)
    Binary.fail(UnknownCapability,
                "unknown capability " + std::to_string(UnknownCapability[1]));
  if (Refusal.first)
    Binary.fail(Refusal.first, Refusal.second);
  if (!MemoryModel)
    fail("invalid SPIR-V at word " + Twine(Binary.words().size()) +
         ": the module ends without an OpMemoryModel");

  auto Addressing = spv::AddressingModel(MemoryModel[1]);
  if (Addressing > spv::AddressingModel::Physical64)
    Binary.fail(MemoryModel, "kernels cannot have the addressing model " +
                                 spv::nameOf(Addressing));
  bool Is32Bit = Addressing == spv::AddressingModel::Physical32;
  bool IsForAMD = amd::isMarked(Binary.generator());
  setTriple(M, Triple(Is32Bit ? "spir" : "spir64", IsForAMD ? "amd" : "unknown",
                      IsForAMD ? "amdhsa" : "unknown"));
  M.setDataLayout(
      (Twine(Is32Bit ? "e-p:32:32:32" : "e-p:64:64:64") + CommonLayout).str());
}

void ModuleReader::describeMemoryModel() {
  addIntegers(M, "spirv.MemoryModel", 32, {MemoryModel[1], MemoryModel[2]});
}

void ModuleReader::describeSource() {
  auto Language = spv::SourceLanguage::OpenCL_C;
  Word Version = 102000;
  std::set<StringRef> Used, Features;
  auto Use = [&](StringRef Name) {
    (Name == "cl_doubles" || Name == "cl_images" ? Features : Used)
        .insert(Name);
  };
  for (spv::Instruction Inst : Notes) {
    blame(Inst);
    if (Inst.opcode() == Op::Source) {
      Language = spv::SourceLanguage(Inst[1]);
      Version = Inst[2];
    } else if (Inst.opcode() == Op::SourceExtension) {
      Use(Inst.string(1));
    }
  }
  for (auto [Cap, Name] : OpenCLFeatures)
    if (declares(Cap))
      Use(Name);

  if (Language != spv::SourceLanguage::Unknown)
    addIntegers(M, "spirv.Source", 32, {Word(Language), Version});
  describeOpenCLVersion(M, Language, Version);
  addStrings(M, "opencl.used.extensions", Used);
  addStrings(M, "opencl.used.optional.core.features", Features);
  addIntegers(M, "spirv.Generator", 16,
              {Binary.generator() >> 16, Binary.generator() & 0xFFFF});
}

/// An import that is named like a builtin of OpenCL C must not become that
/// builtin in a second translation, unless it was one in the source. We write
/// each builtin as an instruction, whatever the source was.
void ModuleReader::markOwnImports() {
  if (!HasProducerMark && mayBeOpenCLC(M))
    return;
  for (Function &F : M)
    if (F.isDeclaration() && F.getName().starts_with("_Z") &&
        !unmangledName(F.getName()).starts_with("__") &&
        isNameOfBuiltin(F.getName()))
      F.addFnAttr(Attribute::NoBuiltin);
}

} // namespace spirv_bridge

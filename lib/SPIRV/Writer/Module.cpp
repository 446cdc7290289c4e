// The order in which a module is written, and its global variables.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Binary/Producer.h"
#include "Core/Limits.h"
#include "Support/AMD.h"
#include "Support/AddressSpaces.h"
#include "Support/LLVMVersions.h"
#include "Writer/ModuleWriter.h"
#include "Writer/Write.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace spirv_bridge {

using spv::Capability;
using spv::Decoration;

namespace {

std::optional<spv::LinkageType> linkageOf(const GlobalValue &GV,
                                          const ModuleBuilder &B) {
  using enum spv::LinkageType;
  // No other module can name it.
  if (!GV.hasName() && !GV.isDeclaration())
    return std::nullopt;
  auto Replaceable = [&] { return B.allows(WeakAMD) ? WeakAMD : Export; };
  auto Mergeable = [&] {
    return B.allows(LinkOnceODR) ? LinkOnceODR : Replaceable();
  };
  switch (GV.getLinkage()) {
  case GlobalValue::PrivateLinkage:
  case GlobalValue::InternalLinkage:
  // A function or constant that is defined elsewhere too serves as a copy.
  case GlobalValue::AvailableExternallyLinkage:
    return std::nullopt;
  case GlobalValue::WeakODRLinkage:
    // LinkOnceODR also lets a consumer discard what only the host uses.
    if (const auto *F = dyn_cast<Function>(&GV))
      return F->getCallingConv() != CallingConv::SPIR_KERNEL ? Mergeable()
                                                             : Export;
    return cast<GlobalVariable>(GV).isExternallyInitialized() ? Export
                                                              : Mergeable();
  case GlobalValue::LinkOnceODRLinkage:
    return Mergeable();
  case GlobalValue::LinkOnceAnyLinkage:
  case GlobalValue::WeakAnyLinkage:
    return Replaceable();
  // These mean more only beside a second definition, or with none. Linking
  // then fails, where another choice would pick one in silence.
  case GlobalValue::AppendingLinkage:
  case GlobalValue::CommonLinkage:
  case GlobalValue::ExternalWeakLinkage:
  case GlobalValue::ExternalLinkage:
    return GV.isDeclaration() ? Import : Export;
  }
  llvm_unreachable("every linkage has a case");
}

} // namespace

ModuleWriter::ModuleWriter(Module &M, const WriteOptions &Opts)
    : Writer(M, Opts),
      UntypedPointers(Opts.allows(spv::Extension::SPV_KHR_untyped_pointers)),
      AllowsNoWrap(B.allows(Decoration::NoSignedWrap)),
      SizeType(M.getDataLayout().getIntPtrType(M.getContext())) {}

std::vector<Word> ModuleWriter::write(ArrayRef<std::string> Strings) {
  try {
    writeMemoryModel();
    Metadata = MetadataWriter::create(*this);
    Debug = DebugWriter::create(*this);
    writeGlobals();
    for (bool Declarations : {true, false})
      for (Function &F : M)
        if (F.isDeclaration() == Declarations && isWritten(F))
          writeFunction(F);
    writeEntryPoints();
  } catch (const LocatedFailure &) {
    throw;
  } catch (const Failure &Caught) {
    if (!Current)
      throw;
    fail(*Current, Caught.what());
  }
  for (const std::string &Text : Strings)
    B.string(Text);
  B.string(spv::ProducerMark);
  writeFastMathMarks();
  std::vector<Word> Binary = B.finish();
  constexpr unsigned GeneratorWord = 2;
  if (tripleOf(M).getVendor() == Triple::AMD)
    Binary[GeneratorWord] |= amd::GeneratorVersion;
  return Binary;
}

void ModuleWriter::writeMemoryModel() {
  B.require(Capability::Addresses);
  B.require(Capability::Kernel);
  // A version in the triple is the version wanted, not only a limit.
  if (tripleOf(M).isSPIRV() && tripleOf(M).getSubArch())
    B.require(Opts.MaxVersion, "the target triple");
  OpenCLStd = B.import("OpenCL.std");
  auto Model = spv::MemoryModel::OpenCL;
  if (const NamedMDNode *Stated = M.getNamedMetadata("spirv.MemoryModel"))
    for (const MDNode *Models : Stated->operands())
      if (Models->getNumOperands() == 2)
        if (auto *Value = mdconst::dyn_extract_or_null<ConstantInt>(
                Models->getOperand(1)))
          Model = spv::MemoryModel(Value->getLimitedValue());
  B.emit(Section::MemoryModel, Op::MemoryModel,
         SizeType->getBitWidth() == 32 ? spv::AddressingModel::Physical32
                                       : spv::AddressingModel::Physical64,
         Model);
}

/// A variable must follow those that its initialiser names. Such chains can be
/// as long as the module, hence the explicit stack.
void ModuleWriter::writeGlobals() {
  DenseSet<const Constant *> Seen;
  SmallVector<std::pair<const Constant *, unsigned>> Stack;
  auto Push = [&](const Constant *C) {
    if (isa<GlobalVariable, ConstantAggregate, ConstantExpr>(C) &&
        Seen.insert(C).second)
      Stack.emplace_back(C, 0);
  };
  for (const GlobalVariable &Root : M.globals()) {
    // Annotation strings are written only if something else uses them.
    if (Root.getSection() == "llvm.metadata" ||
        is_contained(
            {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"},
            Root.getName()))
      continue;
    for (Push(&Root); !Stack.empty();) {
      auto &[C, Next] = Stack.back();
      if (Next < C->getNumOperands())
        Push(cast<Constant>(C->getOperand(Next++)));
      else if (auto *GV = dyn_cast<GlobalVariable>(Stack.pop_back_val().first))
        id(GV);
    }
  }
}

/// 0 for none. Readers take a variable without one to be zero, and common if it
/// is exported.
Id ModuleWriter::initializer(const GlobalVariable &GV, Type *Held) {
  if (!GV.hasInitializer() ||
      (GV.hasCommonLinkage() && GV.getAddressSpace() == addrspace::Global))
    return 0;
  if (!isa<UndefValue>(GV.getInitializer()))
    return constant(GV.getInitializer(), Held);
  // OpUndef may not initialise a variable, though it may be a member.
  if (!GV.isConstant() || GV.getAddressSpace() == addrspace::Local)
    return 0;
  if (!Held->isStructTy())
    return B.unique(Section::Values, Op::ConstantNull, type(Held));
  Words Members;
  for (Type *Member : Held->subtypes())
    Members.push_back(id(UndefValue::get(Member)));
  return B.define(Section::Values, Op::ConstantComposite, type(Held), Members);
}

void ModuleWriter::writeGlobal(const GlobalVariable &GV) {
  const Value *Outer = std::exchange(Current, &GV);
  if (Globals.contains(&GV))
    fail("its initialiser refers to itself");
  Globals[&GV] = 0;

  Type *Pointer = typeOf(&GV);
  if (isPipeStorage(Pointer)) {
    Id Storage = writePipeStorage(GV);
    Globals[&GV] = Storage;
    Current = Outer;
    return;
  }
  Type *Held = UntypedPointers ? Pointees.canonical(GV.getValueType())
                               : pointeeOf(Pointer);
  type(Held);
  type(Pointer);
  Id Initializer = initializer(GV, Held);

  Id Result = Globals[&GV] = B.newId();
  if (GV.getAddressSpace() == addrspace::Private &&
      GV.hasAttribute("VCGlobalVariable")) {
    auto Class = spv::StorageClass::Private;
    B.emit(Section::Values, Op::Variable,
           B.unique(Section::Types, Op::TypePointer, Class, type(Held)), Result,
           Class, ArrayRef(&Initializer, Initializer ? 1 : 0));
    // To the code it is memory of the class Function, as a local variable is.
    Constants[{&GV, Pointer}] = B.define(Section::Values, Op::SpecConstantOp,
                                         type(Pointer), Op::Bitcast, Result);
  } else if (GV.getAddressSpace() == addrspace::Private && GV.use_empty()) {
    // A list such as llvm.global_ctors, which lies in no memory in particular.
    writeVariable(
        Section::Values, Result,
        pointingTo(PointerType::get(M.getContext(), addrspace::Global), Held),
        Held, Initializer);
  } else {
    writeVariable(Section::Values, Result, Pointer, Held, Initializer);
  }
  B.name(Result, GV.getName());
  writeLinkage(GV, Result);
  std::optional<spv::BuiltIn> BuiltIn = builtinVariable(GV.getName());
  if (GV.isConstant() || BuiltIn)
    B.decorate(Result, Decoration::Constant);
  if (BuiltIn)
    B.decorate(Result, Decoration::BuiltIn, *BuiltIn);
  if (MaybeAlign Alignment = GV.getAlign()) {
    checkLimit(Alignment->value(), UINT32_MAX, "bytes of alignment");
    B.decorate(Result, Decoration::Alignment, Alignment->value());
  }
  Metadata->decorateGlobal(GV, Result);
  Current = Outer;
}

void ModuleWriter::writeVariable(Section Where, Id Result, Type *Pointer,
                                 Type *Held, Id Initializer) {
  Words Operands;
  if (!pointeeOf(Pointer))
    Operands.push_back(type(Held));
  if (Initializer)
    Operands.push_back(Initializer);
  B.emit(Where, pointeeOf(Pointer) ? Op::Variable : Op::UntypedVariableKHR,
         type(Pointer), Result, storageClass(Pointer), Operands);
}

void ModuleWriter::writeLinkage(const GlobalValue &GV, Id Target) {
  std::optional<spv::LinkageType> Linkage = linkageOf(GV, B);
  if (!Linkage)
    return;
  if (!GV.hasName() && !GV.use_empty())
    fail("no module can define a symbol that is declared without a name");
  B.decorate(Target, Decoration::LinkageAttributes, GV.getName(), *Linkage);
}

Id ModuleWriter::id(const Value *V) {
  if (!isa<Constant>(V)) {
    Id &Local = Locals[V];
    return Local ? Local : Local = B.newId();
  }
  if (const auto *F = dyn_cast<Function>(V))
    return calleeId(*F);
  if (const auto *GV = dyn_cast<GlobalVariable>(V)) {
    if (!Globals.lookup(GV))
      writeGlobal(*GV);
    return Globals[GV];
  }
  return constant(cast<Constant>(V), typeOf(V));
}

Type *ModuleWriter::typeOf(const Value *V) {
  Type *Ty = V->getType();
  return Ty->isPtrOrPtrVectorTy() ? Pointees.typeOf(V) : Ty;
}

Id ModuleWriter::operand(const Value *V, Type *Wanted) {
  if (!V->getType()->isPtrOrPtrVectorTy())
    return id(V);
  if (isa<ConstantData, ConstantVector>(V))
    return constant(cast<Constant>(V), Wanted);
  Type *Actual = typeOf(V);
  Id Own = isa<GlobalObject>(V) ? constant(cast<Constant>(V), Actual) : id(V);
  if (Actual == Wanted || type(Actual) == type(Wanted))
    return Own;
  requireAddress(Actual);
  requireAddress(Wanted);
  return convert(Op::Bitcast, Own, Actual, Wanted);
}

std::vector<Word> writeModule(Module &M, const WriteOptions &Opts,
                              ArrayRef<std::string> Strings) {
  return ModuleWriter(M, Opts).write(Strings);
}

} // namespace spirv_bridge

// Entry points, and the metadata by which OpenCL runtimes set arguments.
//
// SPIR-V forbids calling an entry point, so producers write a kernel as a plain
// function and add an entry point that only calls it. Such a pair is folded
// back into one kernel.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/Classes.h"
#include "Builtins/Mangling.h"
#include "Builtins/OpaqueTypes.h"
#include "Module/ArgumentTypes.h"
#include "Reader/ModuleReader.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

/// Ty as OpenCL C spells it.
std::string typeName(Type *Ty, bool IsUnsigned) {
  if (auto *Pointer = dyn_cast<TypedPointerType>(Ty))
    return typeName(Pointer->getElementType(), IsUnsigned) + '*';
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return typeName(Vector->getElementType(), IsUnsigned) +
           std::to_string(Vector->getNumElements());
  if (auto *Opaque = dyn_cast<TargetExtType>(Ty)) {
    std::string Name = openCLSourceName(*Opaque);
    return Name.empty() ? Opaque->getName().str() : Name;
  }
  if (auto *Struct = dyn_cast<StructType>(Ty)) {
    auto [Keyword, Tag] = baseName(*Struct).split('.');
    if (Keyword == "struct" || Keyword == "union")
      return (Keyword + " " + Tag).str();
    return baseName(*Struct).str();
  }
  if (Ty->isArrayTy())
    return "array";
  if (Ty->isPointerTy())
    return "char*";
  if (Ty->isFunctionTy())
    return "function";
  if (!Ty->isIntegerTy())
    return toString(*Ty);
  unsigned Width = Ty->getIntegerBitWidth();
  if (is_contained({1U, 8U, 16U, 32U, 64U}, Width))
    return openCLTypeName(Ty, IsUnsigned);
  return (IsUnsigned ? "uint" : "int") + std::to_string(Width) + "_t";
}

StringRef accessName(const TargetExtType &ImageOrPipe) {
  switch (spv::AccessQualifier(ImageOrPipe.int_params().back())) {
  case spv::AccessQualifier::WriteOnly:
    return "write_only";
  case spv::AccessQualifier::ReadWrite:
    return "read_write";
  default:
    return "read_only";
  }
}

Function *copyDeclaration(Function &F) {
  Function *Copy =
      Function::Create(F.getFunctionType(), GlobalValue::ExternalLinkage,
                       F.getAddressSpace(), "", F.getParent());
  Copy->copyAttributesFrom(&F);
  return Copy;
}

void forward(Function &From, Function &To) {
  IRBuilder<> B(BasicBlock::Create(From.getContext(), "", &From));
  callFunction(B, &To, SmallVector<Value *>(make_pointer_range(From.args())));
  B.CreateRetVoid();
}

} // namespace

/// The function called Name to which Wrapper just passes its parameters, or 0.
Id ModuleReader::wrappedBy(const FunctionInfo &Wrapper, StringRef Name) {
  spv::Instruction Call;
  for (spv::Instruction Inst = Wrapper.Body.next(); Inst != Wrapper.End;
       Inst = Inst.next()) {
    Op Opcode = Inst.opcode();
    if (Opcode == Op::FunctionCall && !Call)
      Call = Inst;
    else if (!is_contained({Op::Line, Op::NoLine, Op::Return}, Opcode) &&
             (Opcode != Op::ExtInst ||
              extInstSet(Inst[3]) == InstructionSet::OpenCLStd))
      return 0;
  }
  if (!Call || definition(Call[3]).opcode() != Op::Function ||
      !equal(Call.from(4), Wrapper.Params))
    return 0;
  const FunctionInfo &Callee = Functions.find(Call[3])->second;
  bool Matches = &Callee != &Wrapper && Callee.Body && !Callee.KernelName &&
                 Callee.Params.size() == Wrapper.Params.size() &&
                 linkageOf(Call[3]).Name == Name;
  return Matches ? Call[3] : 0;
}

void ModuleReader::inheritDecorations(Id From, Id To) {
  ArrayRef<Decoration> Own = decorations(To);
  SmallVector<Decoration> Added;
  for (Decoration D : decorations(From)) {
    spend(Own.size());
    D.Target = To;
    if (D.Kind != spv::Decoration::LinkageAttributes &&
        none_of(Own, [&](const Decoration &Other) {
          return Other.Kind == D.Kind && equal(Other.Operands, D.Operands);
        }))
      Added.push_back(D);
  }
  if (Added.empty())
    return;
  std::vector<Decoration> All = allDecorations(To);
  All.insert(All.begin() + Own.size(), Added.begin(), Added.end());
  Inherited[To] = std::move(All);
  slot(To).HasInherited = true;
}

void ModuleReader::findKernels() {
  DenseMap<Id, SmallVector<EntryPoint *, 1>> EntriesOf;
  for (EntryPoint &Entry : EntryPoints) {
    blame(Entry.Inst);
    Id Name = Entry.Inst[2];
    if (definition(Name).opcode() != Op::Function)
      fail("id " + Twine(Name) + " is not a function");
    FunctionInfo &Info = Functions.find(Name)->second;
    if (!Info.Body || definition(Info.Begin[1]).opcode() != Op::TypeVoid)
      fail("an entry point must have a body and return void");
    if (Entry.Name.empty() || !KernelNames.insert(Entry.Name).second)
      fail("an entry point needs a name of its own");
    EntriesOf[Name].push_back(&Entry);
    if (Info.KernelName)
      continue;
    Info.KernelName = Entry.Name;
    if (!(Info.Wraps = wrappedBy(Info, Entry.Name)))
      continue;
    FunctionInfo &Kernel = Functions.find(Info.Wraps)->second;
    Kernel.KernelName = Entry.Name;
    inheritDecorations(Name, Info.Wraps);
    for (auto [From, To] : zip(Info.Params, Kernel.Params))
      inheritDecorations(From, To);
  }

  for (spv::Instruction Mode : ExecutionModes) {
    blame(Mode);
    definition(Mode[1]);
    auto Found = EntriesOf.find(Mode[1]);
    if (Found == EntriesOf.end())
      continue;
    spend(Found->second.size());
    for (EntryPoint *Entry : Found->second)
      Entry->Modes.push_back(Mode);
  }
}

void ModuleReader::describeArguments(Function &F, const FunctionInfo &Info) {
  SmallVector<llvm::Metadata *> Spaces, Accesses, Types, Qualifiers, Names;
  spend(Info.Params.size());
  for (auto [Param, Arg] : zip(Info.Params, F.args())) {
    Op Kind = definition(typeIdOf(Param)).opcode();
    bool IsMemoryObject = Kind == Op::TypeImage || Kind == Op::TypePipe;
    bool IsValue = Arg.hasByValAttr() || Arg.hasByRefAttr();
    Type *Ty = IsValue ? Arg.getPointeeInMemoryValueType()
                       : typedType(typeIdOf(Param));
    unsigned Space = IsMemoryObject ? addrspace::Global : addrspace::Private;
    if (Arg.getType()->isPointerTy() && !IsValue)
      Space = Arg.getType()->getPointerAddressSpace();

    SmallVector<StringRef, 3> Keywords;
    if (decoration(Param, spv::Decoration::Volatile))
      Keywords.push_back("volatile");
    if (Arg.hasNoAliasAttr())
      Keywords.push_back("restrict");
    if (Kind == Op::TypePipe)
      Keywords.push_back("pipe");

    Spaces.push_back(ConstantAsMetadata::get(B.getInt32(Space)));
    Accesses.push_back(MDString::get(
        Context, IsMemoryObject
                     ? accessName(*cast<TargetExtType>(Arg.getType()))
                     : "none"));
    std::string TypeName = typeName(Ty, Arg.hasZExtAttr());
    spendOnName(TypeName);
    Types.push_back(MDString::get(Context, TypeName));
    Qualifiers.push_back(MDString::get(Context, join(Keywords, " ")));
    if (Opts.KernelArgNames)
      Names.push_back(MDString::get(Context, name(Param)));
  }
  F.setMetadata("kernel_arg_addr_space", MDNode::get(Context, Spaces));
  F.setMetadata("kernel_arg_access_qual", MDNode::get(Context, Accesses));
  F.setMetadata("kernel_arg_type", MDNode::get(Context, Types));
  F.setMetadata("kernel_arg_type_qual", MDNode::get(Context, Qualifiers));
  F.setMetadata("kernel_arg_base_type", MDNode::get(Context, Types));
  if (Opts.KernelArgNames)
    F.setMetadata("kernel_arg_name", MDNode::get(Context, Names));
}

void ModuleReader::restoreArgumentTypes() {
  for (spv::Instruction Inst : Notes) {
    if (Inst.opcode() != Op::String)
      continue;
    blame(Inst);
    for (const spv::ArgumentTypes &Said : spv::readingsOf(Inst.string(2))) {
      Function *F = M.getFunction(Said.Kernel);
      if (!F || F->getCallingConv() != CallingConv::SPIR_KERNEL)
        continue;
      SmallVector<llvm::Metadata *> Items;
      for (StringRef Item : Said.items())
        Items.push_back(MDString::get(Context, Item));
      if (Items.size() == F->arg_size())
        F->setMetadata(Said.Kind, MDNode::get(Context, Items));
    }
  }
}

void ModuleReader::describeKernels() {
  for (EntryPoint &Entry : EntryPoints) {
    blame(Entry.Inst);
    const FunctionInfo *Info = &Functions.find(Entry.Inst[2])->second;
    while (Info->Wraps)
      Info = &Functions.find(Info->Wraps)->second;
    Entry.Kernel = Info->F;
    if (!Entry.Kernel->getReturnType()->isVoidTy())
      fail("an entry point must return void");
    if (Info->KernelName != Entry.Name) {
      Entry.Kernel = copyDeclaration(*Info->F);
      forward(*Entry.Kernel, *Info->F);
      nameSymbol(*Entry.Kernel, Entry.Name);
    }
    describeArguments(*Entry.Kernel, *Info);
  }
  if (Opts.PreserveKernelArgTypes)
    restoreArgumentTypes();
}

/// IR forbids calling a kernel too, so the body of one that is called moves to
/// a function of its own.
void ModuleReader::separateCalledKernels() {
  for (const EntryPoint &Entry : EntryPoints) {
    Function &Kernel = *Entry.Kernel;
    SmallVector<CallInst *> Calls = directCalls(Kernel);
    if (Calls.empty())
      continue;
    Function *Shared = copyDeclaration(Kernel);
    Shared->setLinkage(GlobalValue::InternalLinkage);
    Shared->setCallingConv(CallingConv::SPIR_FUNC);
    nameSymbol(*Shared, (Kernel.getName() + ".body").str());
    Shared->stealArgumentListFrom(Kernel);
    Shared->splice(Shared->end(), &Kernel);
    Shared->setSubprogram(Kernel.getSubprogram());
    Kernel.setSubprogram(nullptr);
    for (CallInst *Call : Calls) {
      Call->setCalledOperand(Shared);
      Call->setCallingConv(CallingConv::SPIR_FUNC);
    }
    forward(Kernel, *Shared);
  }
}

} // namespace spirv_bridge

// Module variables. Kernels that are compiled apart are CUDA modules of their
// own, so one more module defines the variables for all of them, and each
// kernel finds their addresses in a table that is filled when it is loaded.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "Module/Index.h"
#include "Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/GlobalStatus.h"

using namespace llvm;

namespace spirv_bridge::ptx {
namespace {

using spv::Op;

bool isInGlobalMemory(spv::Instruction Variable) {
  using enum spv::StorageClass;
  return is_contained(
      {CrossWorkgroup, UniformConstant, DeviceOnlyINTEL, HostOnlyINTEL},
      spv::StorageClass(Variable[3]));
}

/// PTX has no initialisers for shared memory.
void zeroAtStart(GlobalVariable &Variable) {
  if (!Variable.getInitializer()->isNullValue())
    fail(Variable, "work-group memory can only start as zero");
  Module &M = *Variable.getParent();
  Type *Ty = Variable.getValueType();
  Variable.setInitializer(PoisonValue::get(Ty));
  for (Function &Kernel : make_filter_range(M, isKernel)) {
    Builder B(&*Kernel.front().getFirstNonPHIOrDbgOrAlloca());
    B.when(B.CreateIsNull(B.linearThreadId()), [&] {
      B.CreateMemSet(&Variable, B.getInt8(0),
                     M.getDataLayout().getTypeAllocSize(Ty).getFixedValue(),
                     Variable.getAlign());
    });
    B.blockBarrier();
  }
}

/// Such loads can go through the read-only cache.
void markConstantLoads(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I);
        Load && Load->isSimple() &&
        Load->getPointerAddressSpace() == addrspace::Constant)
      Load->setMetadata(LLVMContext::MD_invariant_load,
                        MDNode::get(F.getContext(), {}));
}

/// Whether nobody could tell a kernel's own copy from the original.
bool mayBeCopied(const GlobalVariable &Variable) {
  GlobalStatus Uses;
  return Variable.isConstant() && !Variable.isExternallyInitialized() &&
         !Variable.getInitializer()->needsRelocation() &&
         !GlobalStatus::analyzeGlobal(&Variable, Uses) && !Uses.IsCompared;
}

} // namespace

std::vector<uint32_t> nameVariables(const spv::BinaryModule &Binary,
                                    VariableIds &Ids) {
  spv::Index Input(spv::bytesOf(Binary.words()));
  DenseSet<spv::Id> Renamed;
  spv::Encoder NewNames;
  for (const spv::Unit &Each : Input.units()) {
    if (!spv::isVariable(Each.opcode()) || !isInGlobalMemory(Each.First))
      continue;
    spv::Id Id = Each.Result;
    StringRef Symbol = Input.symbolName(Id);
    if (!Symbol.empty() &&
        Input.decoration(Id, spv::Decoration::LinkageAttributes)) {
      Ids[Symbol] = Id;
    } else if (!Symbol.starts_with("llvm.")) {
      std::string Name = "spirv.variable." + utostr(Id);
      Ids[Name] = Id;
      Renamed.insert(Id);
      NewNames.write(Op::Name, Id, Name);
    }
  }

  spv::Encoder Out(Binary);
  for (spv::Instruction Inst : Binary) {
    if (Inst.opcode() != Op::Name || !Input.find(Inst[1]) ||
        !Renamed.contains(Inst[1]))
      Out.copy(Inst);
    // The reader takes names anywhere ahead of the functions.
    if (Inst.opcode() == Op::MemoryModel)
      Out.append(NewNames.Words);
  }
  return std::move(Out.Words);
}

void prepareVariables(Module &M) {
  for (GlobalVariable &Variable : M.globals()) {
    Variable.setComdat(nullptr);
    Variable.setSection("");
    if (!Variable.hasInitializer())
      continue;
    if (Variable.hasAvailableExternallyLinkage() && !Variable.isConstant())
      fail("the module imports '" + Variable.getName() +
           "', which nothing defines on NVIDIA GPUs");
    if (!Variable.hasLocalLinkage())
      Variable.setLinkage(GlobalValue::ExternalLinkage);
    switch (Variable.getAddressSpace()) {
    case addrspace::Local:
      Variable.setLinkage(GlobalValue::InternalLinkage);
      // The widest load. The driver joins narrower ones only if it knows that
      // they are aligned for it.
      Variable.setAlignment(
          std::max(Align(16), M.getDataLayout().getPreferredAlign(&Variable)));
      if (!isa<UndefValue>(Variable.getInitializer()))
        zeroAtStart(Variable);
      break;
    case addrspace::Constant:
      Variable.setConstant(true);
      break;
    case addrspace::Global:
    case addrspace::GlobalDevice:
    case addrspace::GlobalHost:
      break;
    default:
      fail(Variable, "a module variable must be in global, constant or "
                     "work-group memory on NVIDIA GPUs");
    }
  }
  for (Function &F : M)
    markConstantLoads(F);
}

void exportVariables(Module &M, const VariableIds &Ids) {
  for (Function &Kernel : make_filter_range(M, isKernel))
    Kernel.deleteBody();
  for (GlobalVariable &Variable : M.globals()) {
    uint32_t Id = Ids.lookup(Variable.getName());
    if (!Id || !Variable.hasInitializer())
      continue;
    Variable.setName(SPIRV_BRIDGE_PTX_VARIABLE_PREFIX + Twine(Id));
    Variable.setLinkage(GlobalValue::ExternalLinkage);
  }
}

void importVariables(Module &M, const VariableIds &Ids) {
  bool HasImports = false;
  for (GlobalVariable &Variable : M.globals()) {
    if (!Ids.contains(Variable.getName()) || Variable.use_empty())
      continue;
    if (!Variable.hasInitializer())
      fail("the module imports '" + Variable.getName() +
           "', which nothing defines on NVIDIA GPUs");
    if (mayBeCopied(Variable)) {
      Variable.setLinkage(GlobalValue::InternalLinkage);
      continue;
    }
    HasImports = true;
    // The optimiser may still read a constant, and then drops its definition.
    Variable.setLinkage(GlobalValue::AvailableExternallyLinkage);
  }
  for (GlobalVariable &Variable : M.globals())
    if (Ids.contains(Variable.getName()) && Variable.use_empty())
      Variable.setLinkage(GlobalValue::AvailableExternallyLinkage);
  // A switch must not become a table of addresses that are not yet known.
  if (HasImports)
    for (Function &F : M)
      if (!F.isDeclaration())
        F.addFnAttr("no-jump-tables", "true");
}

std::vector<uint32_t> tabulateImports(Module &M, const VariableIds &Ids) {
  SmallVector<Constant *> Imports;
  std::vector<uint32_t> Order;
  for (GlobalVariable &Variable : M.globals())
    if (uint32_t Id = Ids.lookup(Variable.getName());
        Id && Variable.isDeclaration()) {
      Imports.push_back(&Variable);
      Order.push_back(Id);
    }
  if (Imports.empty())
    return Order;

  Type *Address = Imports[0]->getType();
  Type *Ty = ArrayType::get(Address, Imports.size());
  auto *Table = new GlobalVariable(
      M, Ty, false, GlobalValue::ExternalLinkage, Constant::getNullValue(Ty),
      SPIRV_BRIDGE_PTX_VARIABLE_TABLE, nullptr, GlobalValue::NotThreadLocal,
      ConstantBank, /*isExternallyInitialized=*/true);
  convertUsersOfConstantsToInstructions(Imports);
  for (auto [Index, Import] : enumerate(Imports)) {
    DenseMap<Function *, Value *> Loaded;
    for (Use &U : make_early_inc_range(Import->uses())) {
      Function *F = cast<Instruction>(U.getUser())->getFunction();
      Value *&Load = Loaded[F];
      if (!Load) {
        IRBuilder<> B(&F->front().front());
        Load = B.CreateLoad(Address,
                            B.CreateConstInBoundsGEP2_64(Ty, Table, 0, Index));
      }
      U.set(Load);
    }
    cast<GlobalVariable>(Import)->eraseFromParent();
  }
  return Order;
}

} // namespace spirv_bridge::ptx

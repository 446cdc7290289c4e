// The order in which a module is read, and the limits on the work.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reader/Read.h"
#include "DebugInfo/Encoding.h"
#include "Reader/ModuleReader.h"
#include "Reader/QuickCheck.h"
#include "Support/Verify.h"

using namespace llvm;

namespace spirv_bridge {

ModuleReader::ModuleReader(const spv::Index &Input, Module &M,
                           const ReadOptions &Opts)
    : Reader(Input, M, Opts), Context(M.getContext()),
      Allowance(limit::Expansion +
                limit::ExpansionPerWord * Binary.words().size()) {}

ModuleReader::~ModuleReader() {
  // Only a failure leaves placeholders behind, or debug records that wait for
  // the next instruction. The module owns neither.
  if (Body.Info)
    for (BasicBlock &Block : *Body.Info->F)
      if (DbgMarker *Waiting = Block.getTrailingDbgRecords()) {
        Waiting->eraseFromParent();
        Block.deleteTrailingDbgRecords();
      }
  for (Id Local : Body.Locals)
    if (Slot &S = slot(Local); S.State == Holds::Placeholder) {
      S.V->replaceAllUsesWith(PoisonValue::get(S.V->getType()));
      S.V->deleteValue();
      S.State = Holds::Nothing;
    }
}

ModuleReader::Descent::Descent(ModuleReader &R, spv::Instruction Inst)
    : R(R), Outer(R.Current) {
  R.blame(Inst);
  if (R.Recursion == limit::Nesting)
    fail("the definition depends on itself, or on a chain of more than " +
         Twine(limit::Nesting) + " others");
  ++R.Recursion;
}

ModuleReader::Descent::~Descent() {
  --R.Recursion;
  if (!std::uncaught_exceptions())
    R.blame(Outer);
}

void ModuleReader::spend(uint64_t Items) {
  if (Items > Allowance)
    fail("the module expands out of all proportion to its size");
  Allowance -= Items;
}

void ModuleReader::setDepth(Id Name, unsigned Depth) {
  if (Depth > limit::Nesting)
    fail("the nesting is deeper than the limit of " + Twine(limit::Nesting));
  Slot &S = slot(Name);
  S.Depth = std::max<unsigned>(S.Depth, Depth);
}

void ModuleReader::translate() {
  index();
  findKernels();

  // In the module's order nothing is used ahead of its place, so nothing
  // recurses. Initializers come last because they may form cycles.
  std::vector<spv::Instruction> Variables;
  for (Id Name : Declarations) {
    spv::Instruction Inst = definition(Name);
    if (isType(Inst)) {
      IsOrdinary &= isOrdinaryType(*type(Name));
      continue;
    }
    if (!postponeNumber(Inst))
      readModuleValue(Name);
    if (!isConstant(Inst.opcode()))
      Variables.push_back(Inst);
  }
  if (Scratch)
    Scratch->eraseFromParent();
  B.ClearInsertionPoint();
  for (const auto &[Name, Info] : Functions)
    readModuleValue(Name);
  for (spv::Instruction Variable : Variables)
    initializeGlobal(Variable);
  describeKernels();

  Debug = DebugReader::create(*this);
  describeMemoryModel();
  Metadata = MetadataReader::create(*this);
  for (spv::Instruction Variable : Variables) {
    blame(Variable);
    Metadata->decorateGlobal(*cast<GlobalVariable>(value(Variable[2])),
                             Variable[2]);
  }
  for (const auto &[Name, Info] : Functions) {
    blame(Info.Begin);
    if (!Info.Wraps)
      Metadata->decorateFunction(*Info.F, Name, Info.Params);
  }
  std::vector<Function *> Defined;
  for (const auto &[Name, Info] : Functions)
    if (Info.Body && !Info.Wraps)
      Defined.push_back(Info.F);
  IsOrdinary = IsOrdinary && !Debug && !Opts.PreserveAuxData &&
               hasValidSymbols(M, Defined);
  for (const auto &[Name, Info] : Functions)
    if (Info.Body && !Info.Wraps)
      readBody(Info);
  if (Debug)
    Debug->finish();
  Metadata->finish();
  describeSource();
  markOwnImports();
  separateCalledKernels();
}

/// What is left to the verifier is mostly dominance and the use of attributes.
void ModuleReader::verify() {
  if (IsOrdinary && hasEvidentlyValidBodies(M)) {
    assert(!verifyAndRepair(M, Opts).Fault && "the quick check missed a rule");
    return;
  }
  Verdict Found = verifyAndRepair(M, Opts);
  // This flag would keep the units alive.
  if (Found.DroppedDebugInfo && M.getModuleFlag(debug::LanguageFlag))
    M.setModuleFlag(Module::Warning, debug::LanguageFlag,
                    MDTuple::get(Context, {}));
  if (!Found.Fault)
    return;
  for (const auto &[Name, Info] : Functions)
    if (!Info.Wraps && Info.F == Found.Where)
      Binary.fail(
          Info.Begin,
          ("in function '" + Info.F->getName() + "': " + *Found.Fault).str());
  fail("invalid SPIR-V: " + *Found.Fault);
}

void ModuleReader::read() {
  checkEnvironment();
  try {
    translate();
  } catch (const LocatedFailure &) {
    throw;
  } catch (const Failure &Caught) {
    Binary.fail(Current, Caught.what());
  }
  verify();
}

std::unique_ptr<Module> readModule(const spv::Index &Input,
                                   LLVMContext &Context,
                                   const ReadOptions &Opts) {
  auto M = std::make_unique<Module>("", Context);
  ModuleReader(Input, *M, Opts).read();
  restoreIntrinsics(*M);
  return M;
}

} // namespace spirv_bridge

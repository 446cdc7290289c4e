// Converts memory scopes, orders and fence flags, at compile time or run time.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Builtins/MemoryModel.h"
#include "Binary/Grammar.h"
#include "Builtins/Mangling.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

using spv::Word;
using Semantics = spv::MemorySemantics;

enum Side { OpenCL, SPIRV };
using Pair = std::array<Word, 2>;

constexpr Pair Scopes[] = {{0, Word(spv::Scope::Invocation)},
                           {1, Word(spv::Scope::Workgroup)},
                           {2, Word(spv::Scope::Device)},
                           {3, Word(spv::Scope::CrossDevice)},
                           {4, Word(spv::Scope::Subgroup)}};
constexpr Pair Orders[] = {{0, 0},
                           {2, Word(Semantics::Acquire)},
                           {3, Word(Semantics::Release)},
                           {4, Word(Semantics::AcquireRelease)},
                           {5, Word(Semantics::SequentiallyConsistent)}};
constexpr Word Local = Word(Semantics::WorkgroupMemory),
               Global = Word(Semantics::CrossWorkgroupMemory),
               Image = Word(Semantics::ImageMemory);
constexpr Pair Fences[] = {{0, 0},
                           {1, Local},
                           {2, Global},
                           {3, Local | Global},
                           {4, Image},
                           {5, Image | Local},
                           {6, Image | Global},
                           {7, Image | Local | Global}};

struct Mapping {
  StringLiteral Name;
  ArrayRef<Pair> Pairs;
  /// The bits that count.
  Pair Mask;
  /// Stands in for a constant that the other side lacks.
  Pair Strongest;
};
constexpr Mapping Mappings[] = {
    {"memory_scope", Scopes, {~0U, ~0U}, Scopes[3]},
    {"memory_order", Orders, {~0U, 0x1E}, Orders[4]},
    {"memory_fence", Fences, Fences[7], Fences[7]}};

std::string helperName(const Mapping &Map, Side From) {
  return ("__translate_" + Twine(From == OpenCL ? "ocl_" : "spirv_") + Map.Name)
      .str();
}

void defineHelper(Function &F, const Mapping &Map, Side From) {
  LLVMContext &Context = F.getContext();
  IRBuilder<> B(BasicBlock::Create(Context, "entry", &F));
  Value *Key = F.getArg(0);
  Key->setName("key");
  Value *Result = B.CreateAlloca(B.getInt32Ty(), nullptr, "result");
  if (Map.Mask[From] != ~0U)
    Key = B.CreateAnd(B.getInt32(Map.Mask[From]), Key, "key.masked");
  BasicBlock *Invalid = BasicBlock::Create(Context, "default", &F);
  BasicBlock *Exit = BasicBlock::Create(Context, "exit", &F);
  SwitchInst *Switch = B.CreateSwitch(Key, Invalid);
  for (const Pair &Case : Map.Pairs) {
    B.SetInsertPoint(
        BasicBlock::Create(Context, "case." + Twine(Case[From]), &F, Exit));
    Switch->addCase(B.getInt32(Case[From]), B.GetInsertBlock());
    B.CreateStore(B.getInt32(Case[!From]), Result);
    B.CreateBr(Exit);
  }
  B.SetInsertPoint(Invalid);
  B.CreateUnreachable();
  B.SetInsertPoint(Exit);
  B.CreateRet(B.CreateLoad(B.getInt32Ty(), Result, "retVal"));
}

Value *convert(IRBuilderBase &B, MemoryEnum Kind, Side From, Value *V) {
  const Mapping &Map = Mappings[unsigned(Kind)];
  V = B.CreateZExtOrTrunc(V, B.getInt32Ty());
  if (auto *Known = dyn_cast<ConstantInt>(V)) {
    for (const Pair &Case : Map.Pairs)
      if (Case[From] == (Known->getZExtValue() & Map.Mask[From]))
        return B.getInt32(Case[!From]);
    return B.getInt32(Map.Strongest[!From]);
  }

  Module &M = *B.GetInsertBlock()->getModule();
  auto *Ty = FunctionType::get(B.getInt32Ty(), {B.getInt32Ty()}, false);
  // A scope that has been translated before only needs that undone.
  if (auto *Call = dyn_cast<CallInst>(V);
      Call && Kind == MemoryEnum::Scope && Call->getFunctionType() == Ty &&
      Call->getCalledOperand()->getName() == helperName(Map, Side(!From)))
    return Call->getArgOperand(0);

  std::string Name = helperName(Map, From);
  Function *Helper = M.getFunction(Name);
  if (!Helper || Helper->isDeclaration() || Helper->getFunctionType() != Ty) {
    Helper = Function::Create(Ty, GlobalValue::PrivateLinkage, Name, M);
    Helper->setCallingConv(CallingConv::SPIR_FUNC);
    defineHelper(*Helper, Map, From);
  }
  CallInst *Call = callFunction(B, Helper, V);
  Call->setName("call");
  return Call;
}

} // namespace

Value *toSPIRV(IRBuilderBase &B, MemoryEnum Kind, Value *V) {
  return convert(B, Kind, OpenCL, V);
}

Value *toOpenCL(IRBuilderBase &B, MemoryEnum Kind, Value *V) {
  return convert(B, Kind, SPIRV, V);
}

} // namespace spirv_bridge

// Pointee type inference by union-find; the header explains the method.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Writer/PointeeTypes.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;

namespace spirv_bridge {
namespace {

constexpr unsigned MaxDepth = 6;

bool isPointer(const Value *V) { return V->getType()->isPtrOrPtrVectorTy(); }

Type *attributePointee(AttributeSet Attrs) {
  if (!Attrs.hasAttributes())
    return nullptr;
  Type *ByValue = Attrs.getByValType();
  return ByValue ? ByValue : Attrs.getStructRetType();
}

} // namespace

Type *pointingTo(Type *Pointer, Type *Pointee) {
  assert(Pointee && "a pointer without a pointee stays as it is");
  Type *Scalar = Pointer->getScalarType();
  auto *Typed = dyn_cast<TypedPointerType>(Scalar);
  return Pointer->getWithNewType(
      TypedPointerType::get(Pointee, Typed ? Typed->getAddressSpace()
                                           : Scalar->getPointerAddressSpace()));
}

const Value *lifetimeObject(const CallInst &Marker) {
  return Marker.getArgOperand(Marker.arg_size() - 1);
}

Type *pointeeOf(Type *Ty) {
  auto *Typed = dyn_cast<TypedPointerType>(Ty->getScalarType());
  return Typed ? Typed->getElementType() : nullptr;
}

PointeeTypes::PointeeTypes(Module &M, const Callees &Known,
                           ModuleClasses &Classes, bool Untyped)
    : Known(Known), Untyped(Untyped),
      HasDebugInfo(!M.debug_compile_units().empty()),
      PipeMembers(pipeStorageMembers(M)) {
  if (!Untyped) {
    for (const Function &F : M)
      seed(F, Classes);
    for (const GlobalVariable &GV : M.globals())
      if (GV.hasInitializer() && isPointer(GV.getInitializer()))
        unify(nodeOf(&GV), nodeHolding(GV.getInitializer()));
  }
  SmallVector<Instruction *> Deferred;
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      if (!Untyped)
        visit(I);
      else if (I.isLifetimeStartOrEnd())
        WithLifetime.insert(lifetimeObject(cast<CallInst>(I)));
      if (isa<PHINode, BitCastInst>(I) && isPointer(&I))
        Deferred.push_back(&I);
    }
  // A bitcast is there to change the pointee, so it has the last word only.
  for (Instruction *I : Deferred)
    if (isa<BitCastInst>(I))
      wishSame(I, I->getOperand(0));
  for (Instruction *I : Deferred)
    if (auto *Phi = dyn_cast<PHINode>(I))
      castIncoming(*Phi);
  IsSettled = true;
}

PointeeTypes::NodeRef PointeeTypes::makeNode(Type *Ty, NodeRef Inner) {
  if (Type *Pointee = Ty ? pointeeOf(Ty) : nullptr) {
    auto *Typed = cast<TypedPointerType>(Ty->getScalarType());
    Inner = makeNode(Pointee);
    Ty = Ty->getWithNewType(
        PointerType::get(Ty->getContext(), Typed->getAddressSpace()));
  } else if (Ty && Ty->isPtrOrPtrVectorTy() && !Inner) {
    Inner = makeNode();
  }
  Nodes.push_back({NodeRef(Nodes.size()), Inner, Ty});
  return Nodes.size() - 1;
}

/// The pointee that the value's own definition dictates, if it does.
Type *PointeeTypes::fixedPointee(const Value *Pointer) {
  if (const auto *GEP = dyn_cast<GEPOperator>(Pointer))
    return GEP->getNumIndices() > 1 ? elementType(*GEP)
                                    : GEP->getResultElementType();
  if (const auto *Alloca = dyn_cast<AllocaInst>(Pointer))
    return Alloca->getAllocatedType();
  if (const auto *GV = dyn_cast<GlobalVariable>(Pointer))
    return GV->getValueType();
  if (const auto *F = dyn_cast<Function>(Pointer))
    return portableSignature(F->getFunctionType(), F->getAttributes());
  if (const auto *A = dyn_cast<Argument>(Pointer))
    return attributePointee(
        A->getParent()->getAttributes().getParamAttrs(A->getArgNo()));
  return nullptr;
}

PointeeTypes::NodeRef PointeeTypes::nodeOf(const Value *Pointer) {
  assert(isPointer(Pointer) && "only pointers have nodes");
  // Null and undef take whatever type each use wants.
  if (isa<ConstantData>(Pointer))
    return makeNode();
  if (const auto *Cast = dyn_cast<AddrSpaceCastOperator>(Pointer);
      Cast && isa<Constant>(Cast))
    return nodeOf(Cast->getPointerOperand());
  NodeRef &Slot = ValueNodes[Pointer];
  if (!Slot)
    Slot = makeNode(fixedPointee(Pointer));
  return Slot;
}

PointeeTypes::NodeRef PointeeTypes::nodeOfReturn(const Function &F) {
  NodeRef &Slot = ReturnNodes[&F];
  if (!Slot)
    Slot = makeNode();
  return Slot;
}

/// The node of a pointer to V.
PointeeTypes::NodeRef PointeeTypes::nodeHolding(const Value *V) {
  return makeNode(V->getType(), isPointer(V) ? nodeOf(V) : 0);
}

PointeeTypes::NodeRef PointeeTypes::find(NodeRef N) {
  while (Nodes[N].Parent != N)
    N = Nodes[N].Parent = Nodes[Nodes[N].Parent].Parent;
  return N;
}

void PointeeTypes::unify(NodeRef A, NodeRef B) {
  // Two chains of pointers agree if their ends can be made to.
  for (unsigned Depth = 0; Depth < MaxDepth; ++Depth) {
    A = find(A);
    B = find(B);
    if (A == B)
      return;
    if (!Nodes[A].Ty)
      std::swap(A, B);
    if (!Nodes[B].Ty) {
      // No type may point to itself.
      NodeRef Link = A;
      for (unsigned Step = 0; Link && Step < MaxDepth; ++Step)
        if ((Link = find(Nodes[Link].Inner)) == B)
          return;
      Nodes[B].Parent = A;
      return;
    }
    if (Nodes[A].Ty != Nodes[B].Ty)
      return;
    A = Nodes[A].Inner;
    B = Nodes[B].Inner;
  }
}

void PointeeTypes::wish(const Value *Pointer, Type *Pointee) {
  if (!Pointee || !isPointer(Pointer))
    return;
  NodeRef Root = find(nodeOf(Pointer));
  if (!Nodes[Root].Ty || Nodes[Root].Inner)
    unify(Root, makeNode(Pointee));
}

void PointeeTypes::wishSame(const Value *A, const Value *B) {
  if (isPointer(A) && isPointer(B)) {
    NodeRef First = nodeOf(A);
    unify(First, nodeOf(B));
  }
}

void PointeeTypes::seed(const Function &F, ModuleClasses &Classes) {
  if (F.isIntrinsic() || Known.builtin(&F))
    return;
  auto IsCallee = [&](const Use &U) {
    const auto *Call = dyn_cast<CallInst>(U.getUser());
    // A builtin takes the function itself, not a pointer to it.
    return Call &&
           (Call->isCallee(&U) ? Call->getCalledFunction() == &F
                               : !!Known.builtin(Call->getCalledFunction()));
  };
  if (!all_of(F.uses(), IsCallee)) {
    FunctionType *Ty =
        portableSignature(F.getFunctionType(), F.getAttributes());
    for (const Argument &A : F.args())
      wish(&A, pointeeOf(Ty->getParamType(A.getArgNo())));
    if (Type *Returned = pointeeOf(Ty->getReturnType()))
      unify(nodeOfReturn(F), makeNode(Returned));
  } else if (StringRef Name = unmangledName(F.getName());
             !Name.empty() && Name != F.getName() &&
             any_of(F.args(), [](auto &A) { return isPointer(&A); })) {
    for (auto [A, Param] : zip(F.args(), demangleParams(F))) {
      // A class is worth the search only where two modules have to agree.
      if (Param.Spelling.empty() || Param.Spelling.starts_with("ocl_"))
        wish(&A, pointeeOf(Param.Ty));
      else if (F.hasExternalLinkage() && isPointer(&A))
        wish(&A, KnownPointee::stated(Param, Classes).type());
    }
  }
}

void PointeeTypes::visit(const Instruction &I) {
  auto Access = [&](const Value *Pointer, const Value *Held) {
    if (!isPointer(Held))
      return wish(Pointer, Held->getType());
    NodeRef Holder = nodeHolding(Held);
    unify(nodeOf(Pointer), Holder);
  };
  switch (I.getOpcode()) {
  case Instruction::Load:
    return Access(I.getOperand(0), &I);
  case Instruction::Store:
    return Access(I.getOperand(1), I.getOperand(0));
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg:
    return Access(I.getOperand(0), I.getOperand(1));
  case Instruction::GetElementPtr: {
    Type *Source = cast<GetElementPtrInst>(I).getSourceElementType();
    wish(I.getOperand(0), Source);
    if (Source->isPtrOrPtrVectorTy() && I.getNumOperands() <= 2)
      wishSame(&I, I.getOperand(0));
    return;
  }
  case Instruction::ExtractValue:
    return wish(&I,
                pointeeOf(memberType(I.getOperand(0)->getType(),
                                     cast<ExtractValueInst>(I).getIndices())));
  case Instruction::AddrSpaceCast:
  case Instruction::PHI:
  case Instruction::Select:
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector:
    if (isPointer(&I))
      for (const Value *Operand : I.operands())
        wishSame(&I, Operand);
    return;
  case Instruction::Ret:
    if (I.getNumOperands() && isPointer(I.getOperand(0))) {
      NodeRef Returned = nodeOfReturn(*I.getFunction());
      unify(Returned, nodeOf(I.getOperand(0)));
    }
    return;
  case Instruction::Call:
    return visitCall(cast<CallInst>(I));
  default:
    return;
  }
}

void PointeeTypes::visitCall(const CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee) {
    if (!Call.isInlineAsm())
      wish(Call.getCalledOperand(),
           portableSignature(Call.getFunctionType(), Call.getAttributes()));
    return wish(&Call, Type::getInt8Ty(Call.getContext()));
  }

  switch (Callee->getIntrinsicID()) {
  case Intrinsic::ptr_annotation:
    return wishSame(&Call, Call.getArgOperand(0));
  case Intrinsic::masked_gather:
    return wish(Call.getArgOperand(0), Call.getType()->getScalarType());
  case Intrinsic::masked_scatter:
    return wish(Call.getArgOperand(1),
                Call.getArgOperand(0)->getType()->getScalarType());
  case Intrinsic::memcpy:
  case Intrinsic::lifetime_start:
  case Intrinsic::lifetime_end:
  case Intrinsic::var_annotation:
    return;
  default:
    break;
  }

  if (const BuiltinCallee *Builtin = Known.builtin(Callee)) {
    wish(&Call, Builtin->resultPointee(Call));
    const Value *First = isPointer(&Call) ? &Call : nullptr;
    for (auto [Index, Arg] : enumerate(Call.args())) {
      if (!isPointer(Arg))
        continue;
      wish(Arg, Builtin->pointeeOf(Call, Index).type());
      if (!First)
        First = Arg;
      else if (Builtin->pairsPointers())
        wishSame(First, Arg);
    }
    return;
  }

  for (auto [Param, Arg] : zip(Callee->args(), Call.args()))
    wishSame(&Param, Arg);
  if (isPointer(&Call)) {
    NodeRef Returned = nodeOfReturn(*Callee);
    unify(Returned, nodeOf(&Call));
  }
}

void PointeeTypes::castIncoming(PHINode &Phi) {
  Type *Wanted = typeOf(&Phi);
  SmallDenseMap<BasicBlock *, Value *> Casts;
  for (Use &Incoming : Phi.incoming_values()) {
    if (isa<ConstantData>(Incoming) || typeOf(Incoming) == Wanted)
      continue;
    BasicBlock *From = Phi.getIncomingBlock(Incoming);
    Value *&Cast = Casts[From];
    if (!Cast) {
      Cast = new BitCastInst(Incoming, Phi.getType(), "",
                             From->getTerminator()->getIterator());
      wishSame(&Phi, Cast);
    }
    Incoming = Cast;
  }
}

Type *PointeeTypes::resolve(Type *Pointer, NodeRef Pointee, unsigned Depth) {
  Node Root = Nodes[find(Pointee)];
  if (!Root.Ty || Depth == MaxDepth)
    return canonical(Pointer);
  return pointingTo(
      Pointer, Root.Inner ? resolve(Root.Ty, Root.Inner, Depth + 1) : Root.Ty);
}

Type *PointeeTypes::canonical(Type *Ty) {
  // The validator takes no vector of untyped pointers.
  if (!Ty->isPtrOrPtrVectorTy() || (Untyped && !Ty->isVectorTy()))
    return Ty;
  return pointingTo(Ty, Type::getInt8Ty(Ty->getContext()));
}

Type *PointeeTypes::memberType(Type *Aggregate, ArrayRef<unsigned> Path) {
  Type *Parent = ExtractValueInst::getIndexedType(Aggregate, Path.drop_back());
  if (Type *Storage = PipeMembers.lookup({Parent, Path.back()}))
    return Storage;
  return canonical(ExtractValueInst::getIndexedType(Parent, Path.back()));
}

Type *PointeeTypes::elementType(const GEPOperator &GEP) {
  if (!PipeMembers.empty() && GEP.getNumIndices() > 1) {
    auto Last = std::next(gep_type_begin(GEP), GEP.getNumIndices() - 1);
    if (StructType *Parent = Last.getStructTypeOrNull())
      return memberType(
          Parent,
          cast<Constant>(Last.getOperand())->getUniqueInteger().getZExtValue());
  }
  return canonical(GEP.getResultElementType());
}

Type *PointeeTypes::typeOf(const Value *V) {
  Type *Ty = V->getType();
  if (!isPointer(V) || isa<ConstantData>(V))
    return canonical(Ty);
  if (!Untyped) {
    NodeRef Own = nodeOf(V);
    // A constant cast shares the node of its operand.
    if (!IsSettled || isa<ConstantExpr>(V))
      return resolve(Ty, Own);
    Type *&Resolved = Nodes[Own].Resolved;
    return Resolved ? Resolved : Resolved = resolve(Ty, Own);
  }
  Type *Pointee = isa<GEPOperator>(V) ? nullptr : fixedPointee(V);
  return Pointee && staysTyped(V, Pointee) ? pointingTo(Ty, Pointee)
                                           : canonical(Ty);
}

bool PointeeTypes::staysTyped(const Value *Pointer, Type *Pointee) const {
  // Drivers need the size of an argument passed by value and the signature of a
  // function, and have met arrays, vectors and matrices only in typed
  // variables.
  if (isa<Argument, Function>(Pointer) || isa<ArrayType, VectorType>(Pointee) ||
      asMatrix(Pointee))
    return true;
  // Debug info can describe only an OpVariable, and the validator wants one for
  // a lifetime too.
  return HasDebugInfo || WithLifetime.contains(Pointer);
}

FunctionType *PointeeTypes::signature(const Function &F) {
  if (FunctionType *Cached = Signatures.lookup(&F))
    return Cached;
  SmallVector<Type *> Params;
  for (const Argument &A : F.args())
    Params.push_back(typeOf(&A));
  Type *Result = F.getReturnType();
  if (Result->isPtrOrPtrVectorTy())
    Result = Untyped ? canonical(Result) : resolve(Result, nodeOfReturn(F));
  return Signatures[&F] = FunctionType::get(Result, Params, false);
}

FunctionType *PointeeTypes::portableSignature(FunctionType *Ty,
                                              AttributeList Attrs) {
  SmallVector<Type *> Params;
  for (auto [Index, Param] : enumerate(Ty->params())) {
    Type *Pointee = attributePointee(Attrs.getParamAttrs(Index));
    Params.push_back(Pointee ? pointingTo(Param, canonical(Pointee))
                             : canonical(Param));
  }
  return FunctionType::get(canonical(Ty->getReturnType()), Params, false);
}

} // namespace spirv_bridge

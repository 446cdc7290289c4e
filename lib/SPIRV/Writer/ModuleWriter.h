// The writer's state. Each group of members is defined in the file it names.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_WRITER_MODULEWRITER_H
#define SPIRV_BRIDGE_WRITER_MODULEWRITER_H

#include "Core/Writer.h"
#include "DebugInfo/DebugWriter.h"
#include "Metadata/MetadataWriter.h"
#include "Support/Failure.h"
#include "Writer/PointeeTypes.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace llvm {
class GEPOperator;
class MemCpyInst;
} // namespace llvm

namespace spirv_bridge {

class ModuleWriter final : public Writer {
public:
  ModuleWriter(llvm::Module &M, const WriteOptions &Opts);
  std::vector<Word> write(llvm::ArrayRef<std::string> Strings);

  Id type(llvm::Type *Ty) override;
  Id id(const llvm::Value *V) override;
  llvm::Type *typeOf(const llvm::Value *V) override;
  Id operand(const llvm::Value *V, llvm::Type *Wanted) override;
  Id uint32(uint32_t Value) override;

private:
  /// V as an operand of its own type.
  Id operand(const llvm::Value *V) { return operand(V, typeOf(V)); }
  /// Emits an instruction into the function's body and returns its new result.
  template <typename... Ts>
  Id temporary(Op Opcode, llvm::Type *Ty, const Ts &...Operands) {
    return B.define(Section::Body, Opcode, type(Ty), Operands...);
  }
  /// Emits the instruction that gives I its value.
  template <typename... Ts>
  void define(const llvm::Instruction &I, Op Opcode, const Ts &...Operands) {
    Id Type = type(typeOf(&I));
    B.emit(Section::Body, Opcode, Type, id(&I), Operands...);
  }
  /// The same where the instruction dictates a type that I may not have.
  template <typename... Ts>
  void defineAs(const llvm::Instruction &I, llvm::Type *Ty, Op Opcode,
                const Ts &...Operands) {
    if (Ty == typeOf(&I))
      return define(I, Opcode, Operands...);
    requireAddress(Ty);
    requireAddress(typeOf(&I));
    Id Value = temporary(Opcode, Ty, Operands...);
    convert(Op::Bitcast, Value, Ty, typeOf(&I), id(&I));
  }

  // Module.cpp
  void writeMemoryModel();
  void writeGlobals();
  void writeGlobal(const llvm::GlobalVariable &GV);
  Id initializer(const llvm::GlobalVariable &GV, llvm::Type *Held);
  void writeLinkage(const llvm::GlobalValue &GV, Id Target);
  void writeVariable(Section Where, Id Result, llvm::Type *Pointer,
                     llvm::Type *Held, Id Initializer = 0);

  // Types.cpp
  Id declareType(llvm::Type *Ty);
  Id integerType(unsigned Width);
  Id floatType(unsigned Width, std::optional<spv::FPEncoding> Encoding = {});
  Id vectorType(Id Element, unsigned Count);
  Id structType(llvm::StructType *Ty);
  Id opaqueType(llvm::TargetExtType *Ty, Id Component = 0);
  spv::StorageClass storageClass(llvm::Type *Pointer);

  // Constants.cpp
  Id constant(const llvm::Constant *C, llvm::Type *Ty);
  Id declareConstant(const llvm::Constant *C, llvm::Type *Ty);
  static Words literal(const llvm::APInt &Bits);
  Id number(llvm::Type *Ty, const llvm::APInt &Bits);
  Id declareNumber(llvm::Type *Ty, const llvm::APInt &Bits);
  Id constantExpression(const llvm::ConstantExpr *E);
  Id specConstant(const llvm::CallInst &Call, Op Opcode, llvm::Type *Ty);

  // Functions.cpp
  bool isWritten(const llvm::Function &F) const;
  void writeFunction(llvm::Function &F);
  Words writeHeader(const llvm::Function &F, Id Result, Section Where);
  void decorateParameter(llvm::AttributeSet Attrs, Id Target);
  void writeBlock(const llvm::BasicBlock &BB);
  /// Makes an existing id the value of I.
  void bind(const llvm::Instruction &I, Id Value);

  // EntryPoints.cpp
  static bool isEntryPoint(const llvm::Function &F);
  void writeEntryPoints();
  Id writeWrapper(const llvm::Function &Kernel);

  // Instructions.cpp
  void writeInstruction(const llvm::Instruction &I);
  void writeArithmetic(const llvm::Instruction &I);
  void writeComparison(const llvm::CmpInst &Cmp);
  void writeCast(const llvm::CastInst &Cast);
  /// Converts Value and returns Result, which is new if it is 0.
  Id convert(Op Opcode, Id Value, llvm::Type *From, llvm::Type *To,
             Id Result = 0);
  Op castOpcode(const llvm::Operator &Cast);
  void writeSelect(const llvm::SelectInst &Select);
  void writeComposite(const llvm::Instruction &I);

  // FastMath.cpp
  static bool hasFastMathDefault(const llvm::Module &M);
  bool takesFastMathMode(Op Opcode) const;
  /// Returns the flags that the decoration states.
  llvm::FastMathFlags decorateFastMath(Id Result, llvm::FastMathFlags Flags);
  /// For I, which has been written as Opcode.
  void writeFastMath(const llvm::Instruction &I, Op Opcode);
  void writeFastMathMarks();

  // ControlFlow.cpp
  static void orderBlocks(llvm::Function &F);
  void writePhi(const llvm::PHINode &Phi);
  void writeAbort(const llvm::CallInst &Call);
  void writeTerminator(const llvm::Instruction &I);

  // Memory.cpp
  void writeAlloca(const llvm::AllocaInst &Alloca);
  void writeLoad(const llvm::LoadInst &Load);
  void writeStore(const llvm::StoreInst &Store);
  void writeCopy(const llvm::MemCpyInst &Copy);
  void writeAddress(const llvm::GetElementPtrInst &GEP);
  struct AccessChain {
    Op Opcode;
    llvm::Type *Result;
    Words Operands;
  };
  AccessChain accessChain(const llvm::GEPOperator &GEP);
  Id pointerTo(const llvm::Value *Pointer, llvm::Type *Pointee);
  llvm::Type *accessedType(const llvm::Value *Pointer, const llvm::Value *Held);
  Words memoryOperands(const llvm::Instruction &I, llvm::MaybeAlign Alignment);

  // Atomics.cpp
  void writeAtomic(const llvm::Instruction &I);
  void writeCompareExchange(const llvm::AtomicCmpXchgInst &I);
  Id scope(const llvm::Instruction &I);
  Id semantics(llvm::AtomicOrdering Ordering);

  // Calls.cpp
  void writeCall(const llvm::CallInst &Call);
  bool writeIntrinsic(const llvm::CallInst &Call);
  Id calleeId(const llvm::Function &F);

  // BuiltinCalls.cpp
  void writeBuiltin(const llvm::CallInst &Call, const BuiltinCallee &Builtin);
  Words builtinOperands(const llvm::CallInst &Call,
                        const BuiltinCallee &Builtin);
  Id typedPointer(const llvm::Value *Pointer, KnownPointee Pointee);
  Id builtinArgument(const llvm::CallInst &Call, const BuiltinCallee &Builtin,
                     unsigned Index);
  void addImageExtension(const llvm::CallInst &Call,
                         const BuiltinCallee &Builtin, Words &Operands);

  // Requirements.cpp
  void requireForAtomic(Op Opcode, llvm::Type *Value);
  void requireForArithmetic(llvm::Type *Ty);
  void requireForResult(const llvm::Instruction &I);
  void requireForOpaqueType(llvm::TargetExtType *Ty, Op Opcode);
  void requireForBuiltin(const llvm::CallInst &Call,
                         const BuiltinCallee &Builtin);

  // PipeStorage.cpp
  Id writePipeStorage(const llvm::GlobalVariable &GV);

  // MiniFloats.cpp
  static bool isMiniFloatConversion(const llvm::Function &F);
  void writeMiniFloatConversion(const llvm::CallInst &Call);

  const bool UntypedPointers, AllowsNoWrap;
  /// Whether a kernel has FPFastMathDefault, which changes the decoration.
  const bool HasFloatControls =
      hasFastMathDefault(M) && B.allows(spv::Capability::FloatControls2);
  llvm::IntegerType *const SizeType;
  ModuleClasses Classes{M};
  Callees Known{M, Classes};
  PointeeTypes Pointees{M, Known, Classes, UntypedPointers};
  std::unique_ptr<MetadataWriter> Metadata;
  std::unique_ptr<DebugWriter> Debug;
  Id OpenCLStd = 0;

  llvm::DenseMap<llvm::Type *, Id> Types;
  llvm::DenseMap<std::pair<const llvm::Constant *, llvm::Type *>, Id> Constants;
  /// Those of up to 64 bits, by their bits.
  llvm::DenseMap<std::pair<llvm::Type *, uint64_t>, Id> Numbers;
  /// Composite constants with an address somewhere inside.
  llvm::DenseSet<const llvm::Constant *> AddressHolders;
  llvm::DenseMap<const llvm::GlobalValue *, Id> Globals;
  llvm::DenseMap<std::tuple<uint64_t, const llvm::Value *, llvm::Type *>, Id>
      SpecConstants;
  /// Functions that have, or may call, a multiply-add that must not be fused.
  llvm::DenseSet<const llvm::Function *> Uncontracted;
  /// They follow all other names, since tools show an id by its first.
  std::vector<std::pair<Id, llvm::FastMathFlags>> FastMathMarks;

  /// Of the function being written.
  llvm::DenseMap<const llvm::Value *, Id> Locals;
  const llvm::Value *Current = nullptr;
  /// Whether the last instruction, a call, has ended its block.
  bool HasAborted = false;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_WRITER_MODULEWRITER_H

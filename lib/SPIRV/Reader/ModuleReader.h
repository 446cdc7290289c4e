// The state of the reader, and the methods that its files share.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_READER_MODULEREADER_H
#define SPIRV_BRIDGE_READER_MODULEREADER_H

#include "Core/Reader.h"
#include "DebugInfo/DebugReader.h"
#include "Metadata/MetadataReader.h"
#include "Support/Failure.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

namespace spirv_bridge {

using spv::Id;
using spv::Op;
using spv::Word;

struct SPIRVBuiltin;

/// Past these a module is refused. LLVM recurses over nested types and
/// constants, and its work on a value grows with the value's width.
namespace limit {
inline constexpr unsigned Nesting = 512;
inline constexpr unsigned IntegerBits = 1 << 16;
inline constexpr unsigned VectorLength = 1 << 16;
/// LLVM walks a constant as a tree, however its parts are shared. These count
/// that tree's nodes; a larger expression is computed where it is used.
inline constexpr uint64_t ExpressionNodes = 1 << 12;
inline constexpr uint64_t ConstantNodes = 1 << 24;
/// A few words can ask for much: a decoration group, a replicated constant, a
/// phi behind a switch. All such items in a module share one allowance.
inline constexpr uint64_t Expansion = 1 << 20;
inline constexpr uint64_t ExpansionPerWord = 16;
} // namespace limit

/// LLVM does not check what it is asked to build, so every operand is checked
/// here first. The value of an id always has the id's result type.
class ModuleReader final : public Reader {
public:
  ModuleReader(const spv::Index &Input, llvm::Module &M,
               const ReadOptions &Opts);
  ~ModuleReader();

  void read();

  llvm::ArrayRef<Decoration> decorations(Id Name) const override;
  llvm::ArrayRef<Decoration> memberDecorations(Id Name) const override;
  llvm::StringRef name(Id Name) const override;
  llvm::Type *type(Id Name) override;
  llvm::Type *typedType(Id Name) override;
  llvm::Value *value(Id Name) override;
  llvm::Value *findValue(Id Name) override;
  uint64_t integer(Id Name) override;
  llvm::BasicBlock *block(Id Name) override;
  bool declares(spv::Capability Cap) const override;
  bool declares(spv::Extension Ext) const override;

private:
  enum class Holds : uint8_t {
    Nothing,
    Type,
    Value,
    Block,
    /// A value that was used ahead of its definition.
    Placeholder,
    /// A constant that IR can only compute with instructions, at each use.
    Deferred,
    /// A sound OpConstant that nothing has asked for yet. Most are only
    /// elements of tables, which need no llvm::Constant of each.
    Number,
  };

  /// All that is known of one id.
  struct Slot {
    /// Word offsets of its definition and its OpName; 0 for none.
    uint32_t Definition = 0, Name = 0;
    /// How deeply a type or constant nests.
    uint16_t Depth = 0;
    Holds State = Holds::Nothing;
    bool IsInFunction : 1 = false;
    /// Whether a function pointer names it.
    bool HasAddressTaken : 1 = false;
    bool HasInherited : 1 = false;
    bool HasFastMathMark : 1 = false;
    union {
      llvm::Type *Ty = nullptr;
      llvm::Value *V;
    };
  };

  struct FunctionInfo {
    /// The OpFunction, its OpFunctionEnd, its first OpLabel if it has a body,
    /// and the OpLine in effect before it.
    spv::Instruction Begin, End = {}, Body = {}, Line = {};
    llvm::SmallVector<Id, 4> Params = {};
    std::optional<llvm::StringRef> KernelName = {};
    /// For a kernel's wrapper, the function that takes its place.
    Id Wraps = 0;
    llvm::Function *F = nullptr;
  };

  struct Linkage {
    llvm::StringRef Name;
    /// None for a symbol that is internal.
    std::optional<spv::LinkageType> Kind;
  };

  struct MemoryOperands {
    /// From the mask on; empty if there is none.
    std::span<const Word> Words;
    llvm::MaybeAlign Alignment = {};

    bool has(spv::MemoryAccess Bits) const {
      return !Words.empty() && Words[0] & Word(Bits);
    }
  };

  /// Blames a definition while it is read, and bounds the recursion through
  /// definitions that are used ahead of their place.
  class Descent {
  public:
    Descent(ModuleReader &R, spv::Instruction Inst);
    ~Descent();

  private:
    ModuleReader &R;
    spv::Instruction Outer;
  };

  // Read.cpp
  void translate();
  void verify();
  void spend(uint64_t Items);
  void spendOnName(llvm::StringRef Name) { spend(Name.size() / 32); }
  void setDepth(Id Name, unsigned Depth);

  // Environment.cpp
  void checkEnvironment();
  void describeMemoryModel();
  void describeSource();
  void markOwnImports();

  // Index.cpp
  void index();
  void indexStatement(spv::Instruction Inst);
  void indexDefinition(spv::Instruction Inst);
  void indexFunction(const spv::Unit &Function);
  llvm::ArrayRef<Decoration> allDecorations(Id Name) const;
  Slot &addSlot(Id Name);
  const Slot *findSlot(Id Name) const;
  Slot &sparseSlot(Id Name);
  Slot &slot(Id Name) {
    return Name < Slots.size() && Slots[Name].Definition ? Slots[Name]
                                                         : sparseSlot(Name);
  }
  spv::Instruction instructionAt(uint32_t Offset) const;
  llvm::SmallVector<Id> constituents(spv::Instruction Inst,
                                     unsigned First) const;

  // Types.cpp
  llvm::Type *readType(spv::Instruction Inst);
  llvm::Type *readOpaqueType(spv::Instruction Inst);
  llvm::Type *innerType(spv::Instruction Outer, Id Inner);
  llvm::Type *valueType(Id Name);
  llvm::Type *sizedType(Id Name);
  Id typeIdOf(Id Value) const;
  Id pointeeOf(Id PointerType) const;
  unsigned addressSpace(Word StorageClass) const;

  // Constants.cpp
  bool postponeNumber(spv::Instruction Inst);
  llvm::Constant *readTable(llvm::Type *Ty, llvm::ArrayRef<Id> Elements);
  void readModuleValue(Id Name);
  llvm::Constant *constant(Id Name);
  llvm::Constant *readConstant(spv::Instruction Inst);
  llvm::Constant *readScalar(spv::Instruction Inst, llvm::Type *Ty);
  llvm::Constant *readPipeStorage(spv::Instruction Inst);
  llvm::Constant *evaluate(spv::Instruction Inst);
  llvm::Constant *fold(llvm::Instruction &I);
  bool areConstant(spv::Instruction User, llvm::ArrayRef<Id> Operands);
  llvm::Value *readSpecConstantOp(spv::Instruction Inst);
  llvm::Value *materialize(spv::Instruction Inst);
  llvm::Value *compute(spv::Instruction Inst);
  uint64_t countNodes(const llvm::Constant *C);
  static llvm::APInt literal(std::span<const Word> Words, unsigned Width);
  static llvm::Constant *nullValue(llvm::Type *Ty);

  // Globals.cpp
  Linkage linkageOf(Id Name) const;
  llvm::MaybeAlign alignmentOf(Id Name);
  static llvm::MaybeAlign alignment(uint64_t Bytes);
  llvm::GlobalValue *earlierSymbol(llvm::StringRef Name, llvm::Type *Ty,
                                   unsigned AddressSpace);
  void nameSymbol(llvm::GlobalValue &Symbol, llvm::StringRef Name);
  Id dataTypeOf(spv::Instruction Variable) const;
  llvm::GlobalVariable *declareGlobal(spv::Instruction Inst);
  void initializeGlobal(spv::Instruction Inst);

  // Functions.cpp
  llvm::Function *declareFunction(FunctionInfo &Info);
  void addFunctionControl(llvm::Function &F, spv::Instruction Inst);
  void addParameterAttribute(llvm::AttrBuilder &Attrs, Word Kind, Id Type);
  llvm::AttributeSet parameterAttributes(Id Name, Id Type);

  // Kernels.cpp
  void findKernels();
  Id wrappedBy(const FunctionInfo &Wrapper, llvm::StringRef Name);
  void inheritDecorations(Id From, Id To);
  void describeKernels();
  void describeArguments(llvm::Function &F, const FunctionInfo &Info);
  void restoreArgumentTypes();
  void separateCalledKernels();

  // Body.cpp
  void readBody(const FunctionInfo &Info);
  void readInstruction(spv::Instruction Inst);
  bool readRemark(spv::Instruction Inst);
  llvm::Value *readOperation(spv::Instruction Inst);
  void define(spv::Instruction Inst, llvm::Value *V);
  void setLocal(Id Name, llvm::Value *V);
  bool isInBody(spv::Instruction Inst) const;
  llvm::Value *operand(Id Name, llvm::Type *Expected);
  llvm::Value *integerOperand(Id Name);
  llvm::Value *pointerOperand(Id Name);
  static void expectType(const llvm::Value *V, llvm::Type *Expected);

  // Each of these returns null for an opcode of another topic.
  llvm::Value *readArithmetic(spv::Instruction Inst);
  llvm::Value *readConversion(spv::Instruction Inst);
  llvm::Value *readComposite(spv::Instruction Inst);
  llvm::Value *readMatrix(spv::Instruction Inst);
  llvm::Value *readAccessChain(spv::Instruction Inst);
  llvm::Value *readMemory(spv::Instruction Inst);
  llvm::Value *readControlFlow(spv::Instruction Inst);

  // ControlFlow.cpp
  llvm::Value *readSwitch(spv::Instruction Inst);
  void completePhis();

  // Arithmetic.cpp
  llvm::Value *readComparison(spv::Instruction Inst,
                              llvm::CmpInst::Predicate Predicate);
  llvm::Value *readBinary(spv::Instruction Inst,
                          llvm::Instruction::BinaryOps Opcode);
  llvm::Value *readIntrinsic(spv::Instruction Inst, llvm::Intrinsic::ID ID,
                             unsigned NumOperands, bool IsFloat);
  /// Returns false if Inst, an OpName, gives an ordinary name.
  bool noteFastMathMark(spv::Instruction Inst);
  void addFlags(llvm::Instruction &I, Id Name);

  // Conversions.cpp
  llvm::Value *readNumericConversion(spv::Instruction Inst);
  llvm::Value *readEncodedConversion(spv::Instruction Inst);
  llvm::Value *readBitcast(spv::Instruction Inst);
  llvm::Value *convert(llvm::Instruction::CastOps Opcode, llvm::Value *V,
                       llvm::Type *To);
  llvm::Value *resize(llvm::Value *V, llvm::Type *To,
                      llvm::Instruction::CastOps Widen,
                      llvm::Instruction::CastOps Narrow);

  // Composites.cpp
  llvm::Value *construct(spv::Instruction Inst);
  llvm::Value *readExtract(spv::Instruction Inst);
  llvm::Value *readInsert(spv::Instruction Inst);
  llvm::Value *readShuffle(spv::Instruction Inst);
  llvm::Value *copyLogical(llvm::Value *V, llvm::Type *To);
  llvm::Value *readAsyncCopy(spv::Instruction Inst);
  bool haveSameLayout(llvm::Type *First, llvm::Type *Second);

  // Memory.cpp
  llvm::Value *readVariable(spv::Instruction Inst);
  llvm::Value *readCopy(spv::Instruction Inst);
  llvm::Value *readGatherScatter(spv::Instruction Inst);
  void readLifetime(spv::Instruction Inst);
  llvm::AllocaInst *temporary(llvm::Type *Ty);
  static MemoryOperands memoryOperands(std::span<const Word> Words);
  llvm::Instruction *annotate(llvm::Instruction *I,
                              const MemoryOperands &Operands);

  // Calls.cpp
  llvm::Value *readCall(spv::Instruction Inst);
  llvm::Value *readIndirectCall(spv::Instruction Inst);
  std::optional<spv::FPRoundingMode> roundingOf(Id Name) const;
  bool roundsInName(Id Name) const;
  llvm::Value *readAbort(spv::Instruction Inst);
  llvm::Value *readOpenCLStd(spv::Instruction Inst);
  llvm::Value *readAsBuiltin(spv::Instruction Inst);
  llvm::Value *readArbitraryPrecision(spv::Instruction Inst);
  llvm::Value *callBuiltin(const SPIRVBuiltin &Builtin, Id ResultType,
                           llvm::ArrayRef<llvm::Value *> Args,
                           llvm::ArrayRef<llvm::Type *> Params);
  llvm::CallInst *callExternal(llvm::StringRef Symbol, llvm::Type *Result,
                               llvm::ArrayRef<llvm::Value *> Args);
  llvm::Type *typedTypeOf(Id Value);

  llvm::LLVMContext &Context;
  uint64_t Allowance;
  unsigned Recursion = 0;
  /// Whether the quick check can stand in for LLVM's verifier.
  bool IsOrdinary = true;

  /// Indexed by id, up to the module's size in words; greater ids are sparse.
  std::vector<Slot> Slots;
  llvm::DenseMap<Id, Slot> SparseSlots;
  /// All the decorations of an id that has gained some from a kernel's wrapper.
  std::unordered_map<Id, std::vector<Decoration>> Inherited;
  bool HasMemberDecorations = false;
  llvm::DenseMap<Id, llvm::FastMathFlags> FastMathMarks;

  spv::Instruction MemoryModel;
  /// Which strings of ours the module has; see Binary/Producer.h.
  bool HasProducerMark = false, HasRecord = false;
  llvm::DenseSet<Word> Capabilities;
  std::bitset<spv::NumExtensions> Extensions;
  std::vector<spv::Instruction> ExecutionModes;
  /// The types, constants and global variables, in order.
  std::vector<Id> Declarations;
  llvm::MapVector<Id, FunctionInfo, llvm::DenseMap<Id, unsigned>,
                  std::vector<std::pair<Id, FunctionInfo>>>
      Functions;

  llvm::DenseSet<llvm::StringRef> KernelNames, DefinedNames;

  /// The key is the bytes of the opcode, postfixes and types.
  llvm::StringMap<llvm::Function *> Builtins;
  /// Where an OpSpecConstantOp is built as instructions, to be folded.
  llvm::Function *Scratch = nullptr;
  llvm::DenseMap<const llvm::Constant *, uint64_t> NodeCounts;
  /// The parts of the deferred constant that is being computed.
  llvm::SmallDenseMap<Id, llvm::Value *> *Computed = nullptr;
  llvm::StructType *ConstantPipeStorage = nullptr;

  std::unique_ptr<DebugReader> Debug;
  std::unique_ptr<MetadataReader> Metadata;

  /// The state of the body that is being read.
  struct {
    const FunctionInfo *Info = nullptr;
    std::vector<Id> Locals;
    std::vector<std::pair<spv::Instruction, llvm::PHINode *>> Phis;
    std::vector<std::pair<spv::Instruction, llvm::BasicBlock *>> LoopControls;
    std::vector<llvm::Instruction *> Lifetimes;
    bool HasPartialLifetime = false;
  } Body;
};

llvm::SmallVector<llvm::CallInst *> directCalls(llvm::Function &F);

/// Null unless Name is that of one of LLVM's intrinsics and Ty fits it.
llvm::Function *declareIntrinsic(llvm::Module &M, llvm::StringRef Name,
                                 llvm::FunctionType *Ty);

/// The result of Call, in the named structure Ty if it is an intrinsic's.
llvm::Value *intrinsicResult(llvm::IRBuilderBase &B, llvm::CallInst *Call,
                             llvm::Type *Ty);

/// Turns calls of the functions that stand in for intrinsics, such as
/// spirv.llvm_fshl_i32, back into the intrinsics.
void restoreIntrinsics(llvm::Module &M);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_READER_MODULEREADER_H

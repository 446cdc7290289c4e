// What each file of this folder offers to the two routers. A topic keeps both
// directions together, so that they can share a table.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_METADATA_TOPICS_H
#define SPIRV_BRIDGE_METADATA_TOPICS_H

#include "Metadata/Settings.h"

namespace spirv_bridge {

// Source.cpp
void writeSource(Writer &W);

// Decorations.cpp
inline constexpr llvm::StringLiteral DecorationsKind = "spirv.Decorations";
inline constexpr llvm::StringLiteral ParameterDecorationsKind =
    "spirv.ParameterDecorations";
void writeDecorationList(Writer &W, const llvm::MDNode &List,
                         const llvm::Value &Owner, Id Target);
llvm::MDNode *readDecorationList(Reader &R, Id Target);

// Properties.cpp
void writeProperties(Writer &W, const llvm::GlobalVariable &GV, Id Variable);
void writeProperties(Writer &W, const llvm::Function &F, Id Function,
                     llvm::ArrayRef<Id> Params);
void readProperties(Reader &R, llvm::GlobalVariable &GV, Id Variable);
void readProperties(Reader &R, llvm::Function &F, Id Function,
                    llvm::ArrayRef<Id> Params);

// Parameters.cpp
void writeParameters(Writer &W, const llvm::Function &F,
                     llvm::ArrayRef<Id> Params);
void writeKernelArgTypes(Writer &W, const llvm::Function &Kernel);
void readParameters(Reader &R, llvm::Function &F, llvm::ArrayRef<Id> Params);

// ExecutionModes.cpp
inline constexpr llvm::StringLiteral ExecutionModesName = "spirv.ExecutionMode";
/// Listed holds the nodes of !spirv.ExecutionMode that name Kernel.
void writeExecutionModes(Writer &W, const llvm::Function &Kernel, Id EntryPoint,
                         llvm::ArrayRef<const llvm::MDNode *> Listed,
                         bool ContractionOff);
void writeRegisterRequest(Writer &W, const llvm::Function &F, Id Function);
void readExecutionModes(Reader &R);

// FloatControls.cpp
void collectFloatModes(const llvm::Function &Kernel, Settings &Modes);
void collectFloatDecorations(const llvm::Function &F, Settings &Decorations);
/// Returns false if Mode is none of those that "VCFloatControl" holds.
bool readFloatMode(llvm::Function &Kernel, spv::Instruction Mode);
void readFloatDecorations(llvm::Function &F,
                          llvm::ArrayRef<Decoration> Decorations);

// MaxError.cpp
inline constexpr llvm::StringLiteral MaxErrorName = "fpbuiltin-max-error";
float parseMaxError(llvm::StringRef Text, const llvm::Value &Where);
/// Stated is I's !fpbuiltin-max-error, if it has one.
void writeMaxError(Writer &W, const llvm::Instruction &I,
                   const llvm::MDNode *Stated, Id Result);
void readMaxError(llvm::Instruction &I, Word Bits);

// IndirectCalls.cpp
void writeArgumentAttributes(Writer &W, const llvm::CallInst &Call, Id Result);
void readArgumentAttribute(Reader &R, spv::Instruction Inst,
                           llvm::CallInst &Call, const Decoration &Attribute);
/// Null unless Argument is a typed pointer.
llvm::Type *pointeeOfArgument(Reader &R, Id Argument);

// InlineAssembly.cpp
class AssemblyWriter {
public:
  explicit AssemblyWriter(Writer &W) : W(W) {}
  void writeCall(const llvm::CallInst &Call);

private:
  Writer &W;
  Id Target = 0;
  llvm::DenseMap<std::pair<const llvm::Value *, Id>, Id> Declared;
};
llvm::Value *readAssemblyCall(Reader &R, spv::Instruction Inst);

// AliasScopes.cpp
class AliasScopeWriter {
public:
  explicit AliasScopeWriter(ModuleBuilder &B) : B(B) {}
  void addMemoryOperands(const llvm::Instruction &I, spv::MemoryAccess &Mask,
                         Words &Params);
  void decorate(const llvm::Instruction &I, Id Result);

private:
  /// 0 if there is nothing to say.
  Id list(const llvm::MDNode *List);
  Id scope(const llvm::MDNode &Scope);
  bool takesDecoration(const llvm::Instruction &I);

  ModuleBuilder &B;
  llvm::DenseMap<const llvm::MDNode *, Id> Lists, Scopes, Domains;
  llvm::DenseMap<const llvm::Function *, bool> Callees;
};

class AliasScopeReader {
public:
  explicit AliasScopeReader(Reader &R) : R(R) {}
  void readMemoryOperands(llvm::Instruction &I, std::span<const Word> Operands);
  void readDecoration(llvm::Instruction &I, const Decoration &Scopes);

private:
  llvm::MDNode *node(Id Declaration, Op Expected);

  Reader &R;
  llvm::DenseMap<Id, llvm::MDNode *> Nodes;
};

// AuxData.cpp
void writeAuxData(Writer &W,
                  llvm::ArrayRef<const llvm::GlobalObject *> Objects);
void readAuxData(Reader &R);

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_METADATA_TOPICS_H

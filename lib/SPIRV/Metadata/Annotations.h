// The annotation intrinsics and llvm.global.annotations. Their text is either a
// UserSemantic or a series of decorations in braces.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_METADATA_ANNOTATIONS_H
#define SPIRV_BRIDGE_METADATA_ANNOTATIONS_H

#include "Metadata/Settings.h"

namespace spirv_bridge {

// AnnotationText.cpp

/// The decorations that Text stands for, of those that B allows.
Settings parseAnnotation(llvm::StringRef Text, const ModuleBuilder &B);
/// The texts that stand for Decorations; most decorations have none.
llvm::SmallVector<std::string, 1>
printAnnotations(llvm::ArrayRef<Decoration> Decorations);
bool mentionsCacheControls(llvm::StringRef Text);

// Annotations.cpp

/// Holds the text, on the call or the annotated global, so that the strings
/// need not be written.
inline constexpr llvm::StringLiteral AnnotationKind = "spirv.annotation";

namespace annotation {
/// This text makes an annotation an OpFPGARegINTEL.
inline constexpr llvm::StringLiteral RegisterText = "__builtin_intel_fpga_reg";
inline constexpr llvm::StringLiteral GlobalListName = "llvm.global.annotations";

/// The operands of the intrinsics, and the fields of an entry of the list.
enum Field : unsigned { Subject, Text, File, Line, Arguments };

inline bool isRegister(const llvm::MDNode *Annotation) {
  return Annotation && stringAt(*Annotation, 0) == RegisterText;
}
} // namespace annotation

void writeAnnotations(Writer &W, const llvm::GlobalObject &Object, Id Target);
void writeAnnotationCall(Writer &W, const llvm::CallInst &Call);

class AnnotationReader {
public:
  explicit AnnotationReader(Reader &R) : R(R) {}

  void annotateGlobal(llvm::GlobalObject &Object, Id Target);
  /// Returns what later uses get: V, or an annotation of it.
  llvm::Value *annotateValue(spv::Instruction Inst, llvm::Value *V);
  llvm::Value *readRegister(spv::Instruction Inst);
  void finishFunction();
  void finish();

private:
  llvm::ArrayRef<Decoration> memberDecorations(spv::Instruction Chain) const;
  llvm::GlobalVariable *makeString(llvm::StringRef Text);
  llvm::Constant *sharedString(llvm::StringRef Text);
  llvm::CallInst *call(llvm::Intrinsic::ID Intrinsic, llvm::Value *V,
                       llvm::Constant *Text);

  Reader &R;
  llvm::StringMap<llvm::Constant *> Strings;
  llvm::SmallVector<llvm::Constant *> GlobalEntries;
  /// Made behind a phi, which other phis may yet follow.
  llvm::SmallVector<llvm::Instruction *> AmongPhis;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_METADATA_ANNOTATIONS_H

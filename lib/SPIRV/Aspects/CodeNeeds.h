// The aspects that a function's own code needs, apart from what it calls.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_ASPECTS_CODENEEDS_H
#define SPIRV_BRIDGE_ASPECTS_CODENEEDS_H

#include "Aspects/Marks.h"
#include "Binary/AspectId.h"

#include "llvm/ADT/SmallVector.h"

namespace spirv_bridge {

using Aspect = AspectId;
/// Without repeats. Real ones hold two or three.
using AspectList = llvm::SmallVector<Aspect, 4>;

void addAspect(AspectList &List, Aspect New);
/// Adds the marks that ask something of a device. Those for hardware-thread
/// queries are left out: the portable lowering would leave them stale.
void addAspects(AspectList &List, const spv::AspectMarks &Marks);
bool listsAspect(const spv::AspectMarks &Marks, Aspect Which);

class CodeNeeds {
public:
  explicit CodeNeeds(const llvm::Module &M);

  void addSignature(AspectList &Needs, const llvm::Function &F);
  void addInstruction(AspectList &Needs, const llvm::Instruction &I);

private:
  void addType(AspectList &Needs, llvm::Type *Ty);
  void addGlobal(AspectList &Needs, const llvm::Value &Operand);
  const AspectList &needsOfAggregate(llvm::Type *Aggregate);
  const AspectList &needsOfCalling(const llvm::Function &Declaration);

  const llvm::DataLayout &Layout;
  TypeMarks Tagged;
  llvm::DenseMap<llvm::Type *, AspectList> Aggregates;
  llvm::DenseMap<const llvm::Function *, AspectList> Declarations;
};

} // namespace spirv_bridge

#endif

// The shape of a work-group, for launches that leave it open. A warp should
// read and write neighbouring bytes, and a block should hold the work-items
// that read the same ones.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Passes.h"
#include "Support/AddressSpaces.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

#include <cmath>

using namespace llvm;
using namespace PatternMatch;

namespace spirv_bridge::ptx {
namespace {

/// A step that is large, or that nobody knows.
constexpr double Far = 1 << 20;

/// Estimates by how much a value differs between neighbours along one axis.
class Steps {
public:
  explicit Steps(Intrinsic::ID ThreadId) : ThreadId(ThreadId) {}

  double of(Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I)
      return 0;
    // A value that a loop carries steps as its start does.
    if (auto [Place, IsNew] = Known.try_emplace(I, 0); !IsNew)
      return Place->second;
    double Step = std::min(compute(*I), Far);
    return Known[I] = Step;
  }

private:
  double compute(Instruction &I) {
    if (auto *Call = dyn_cast<CallInst>(&I);
        Call && Call->getIntrinsicID() == ThreadId)
      return 1;
    Value *Left = nullptr;
    const APInt *Number = nullptr;
    if (match(&I, m_Mul(m_Value(Left), m_APInt(Number))))
      return of(Left) * Number->abs().roundToDouble();
    // A sign is extended by a pair of shifts.
    Value *Inner = nullptr;
    const APInt *Up = nullptr;
    if (match(&I, m_Shr(m_Shl(m_Value(Inner), m_APInt(Up)), m_APInt(Number))))
      return std::ldexp(of(Inner), int(Up->getLimitedValue(64)) -
                                       int(Number->getLimitedValue(64)));
    if (match(&I, m_Shl(m_Value(Left), m_APInt(Number))))
      return std::ldexp(of(Left), int(Number->getLimitedValue(64)));
    if (auto *Element = dyn_cast<GetElementPtrInst>(&I)) {
      double Step = of(Element->getPointerOperand());
      for (auto At = gep_type_begin(Element); At != gep_type_end(Element); ++At)
        if (!At.isStruct())
          Step += of(At.getOperand()) *
                  double(At.getSequentialElementStride(I.getDataLayout()));
      return Step;
    }

    double Largest = 0;
    for (Value *Operand : drop_begin(I.operands(), isa<SelectInst>(I)))
      Largest = std::max(Largest, of(Operand));
    bool Scatters = isa<LoadInst>(I) || I.getOpcode() == Instruction::Mul ||
                    I.getOpcode() == Instruction::Shl;
    return Scatters && Largest != 0 ? Far : Largest;
  }

  Intrinsic::ID ThreadId;
  DenseMap<Instruction *, double> Known;
};

} // namespace

std::array<uint32_t, 3> chooseGroupShape(Function &Kernel) {
  std::array Axes{Steps(Intrinsic::nvvm_read_ptx_sreg_tid_x),
                  Steps(Intrinsic::nvvm_read_ptx_sreg_tid_y),
                  Steps(Intrinsic::nvvm_read_ptx_sreg_tid_z)};
  // Whether an access is contiguous along an axis, and along no earlier one.
  std::array<bool, 3> RunsAlong{};
  bool RowsShareData = false;
  for (Instruction &I : instructions(Kernel)) {
    Value *Address = getLoadStorePointerOperand(&I);
    if (!Address ||
        Address->getType()->getPointerAddressSpace() == addrspace::Local ||
        isa<AllocaInst>(getUnderlyingObject(Address)))
      continue;
    uint64_t Near = std::max<uint64_t>(
        16, Kernel.getDataLayout().getTypeAllocSize(getLoadStoreType(&I)));
    double X = Axes[0].of(Address), Y = Axes[1].of(Address);
    RowsShareData |= (X == 0) != (Y == 0) && std::max(X, Y) > double(Near);
    // What all of a warp's work-items share costs nothing.
    if (X == 0)
      continue;
    for (auto [Axis, Runs] : zip(Axes, RunsAlong))
      if (double Step = Axis.of(Address); Step != 0 && Step <= double(Near)) {
        Runs = true;
        break;
      }
  }
  auto [X, Y, Z] = RunsAlong;
  if (Y)
    return X ? std::array{8U, 32U, 1U} : std::array{4U, 64U, 1U};
  if (Z)
    return X ? std::array{8U, 1U, 32U} : std::array{4U, 1U, 64U};
  return RowsShareData ? std::array{32U, 8U, 1U} : std::array{256U, 1U, 1U};
}

} // namespace spirv_bridge::ptx

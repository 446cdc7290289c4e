// Builds IR for the lanes of a warp: where they are, and how they exchange
// values.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_PTX_WARPS_LANES_H
#define SPIRV_BRIDGE_PTX_WARPS_LANES_H

#include "Builder.h"

namespace spirv_bridge::ptx {

/// A block's threads, in their linear order, as groups of Width lanes.
class Layout {
public:
  using Value = llvm::Value;
  /// The sub-groups of the function that B is in.
  explicit Layout(Builder &B);
  Layout(Builder &B, unsigned Width) : Width(Width), B(B) {}

  /// The thread's place in its group.
  Value *lane();
  Value *groupInBlock();
  Value *groupsFor(Value *Threads);
  /// Less than Width in the last group of some blocks.
  Value *size();
  /// A bit for each lane that the group has, and for each before this one.
  Value *existingBits();
  Value *bitsBelow();
  /// The group's first lane in the warp, and its mask there.
  Value *firstLane();
  Value *ownLanes();

  const unsigned Width;

protected:
  Builder &B;
};

enum class Shuffle { From, Up, Down, Xor };

/// Who has to reach an instruction in a valid program.
enum class Attendance { Any, WholeSubGroup };

/// The lanes that run an instruction together. Each operation waits for all of
/// them, and works within each group.
class Lanes : public Layout {
public:
  /// The work-items that came the same way as this one.
  Lanes(Builder &B, Attendance Expected);
  /// Mask may name lanes that have ended or never existed.
  Lanes(Builder &B, unsigned Width, Value *Mask)
      : Layout(B, Width), Mask(Mask) {}
  static Lanes wholeWarp(Builder &B) { return {B, WarpSize, B.getInt32(~0U)}; }

  void barrier();
  /// A bit for each lane of the warp, or of the thread's group.
  Value *ballotOfWarp(Value *Predicate);
  Value *ballot(Value *Predicate) { return ofGroup(ballotOfWarp(Predicate)); }
  Value *ofGroup(Value *BitsOfWarp);
  Value *any(Value *Predicate);
  Value *all(Value *Predicate) {
    return B.CreateNot(any(B.CreateNot(Predicate)));
  }
  /// V is a number, a pointer or a vector of them.
  Value *shuffle(Shuffle How, Value *V, Value *Operand);
  Value *shuffle(Shuffle How, Value *V, unsigned Operand) {
    return shuffle(How, V, B.getInt32(Operand));
  }

  Value *const Mask;
};

/// The number of a set bit; beyond any lane if there is none.
llvm::Value *lowestBit(Builder &B, llvm::Value *Bits);
llvm::Value *highestBit(Builder &B, llvm::Value *Bits);

} // namespace spirv_bridge::ptx

#endif // SPIRV_BRIDGE_PTX_WARPS_LANES_H

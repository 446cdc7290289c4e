// Sets of addresses, and rules that say which set includes which. Solving
// grows the sets until all rules hold, as in Andersen's analysis.
//
// An address is an object and an offset in it, which may be unknown. Each word
// of an object has a set of its own, so that the slots of a table of virtual
// functions are told apart.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_LEGALIZE_LINKING_POINTERGRAPH_H
#define SPIRV_BRIDGE_LEGALIZE_LINKING_POINTERGRAPH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"

#include <deque>
#include <functional>
#include <vector>

namespace spirv_bridge {

class PointerGraph {
public:
  using Set = unsigned;
  using Object = unsigned;
  static constexpr int64_t Anywhere = -1;
  struct Address {
    Object Base;
    int64_t Offset;
  };
  /// Bytes from an address on. Those of size 0 are anywhere in its object.
  struct Span {
    int64_t Offset = 0, Size = 0;
  };

  PointerGraph(unsigned WordSize, uint64_t Steps)
      : WordSize(WordSize), StepsLeft(Steps) {}

  Set newSet();
  /// An object of size 0 has no known offsets. What is stored to a read-only
  /// one is ignored.
  Object newObject(uint64_t Size, bool IsReadOnly);

  void add(Set To, Address New);
  void copy(Set From, Set To);
  /// To has the addresses of From, plus Offset and any multiple of Stride.
  void shift(Set From, Set To, int64_t Offset, uint64_t Stride);
  void load(Set Pointer, Span Where, Set Result);
  void store(Set Pointer, Span Where, Set Stored);
  void initialize(Object Holder, Span Where, Set Stored);
  /// Calls Rule for each address that the set has or gets. It may add rules.
  void forEach(Set Source, std::function<void(Address)> Rule);

  /// False if the steps are used up.
  bool solve();
  void spend(uint64_t Steps) { StepsLeft -= int64_t(Steps); }
  llvm::ArrayRef<Address> members(Set Of) const { return Sets[Of].Members; }

private:
  struct Follower {
    /// A copy, unless there is a rule.
    Set To = 0;
    std::function<void(Address)> *Rule = nullptr;
    /// How many members it has been given.
    unsigned Given = 0;
  };
  struct SetState {
    llvm::SmallVector<Address, 1> Members;
    llvm::SmallVector<Follower, 1> Followers;
    bool IsPending = false;
  };
  struct ObjectState {
    int64_t Size;
    bool IsReadOnly;
    /// What is stored at unknown offsets, and what is stored at all.
    Set Unplaced, Everything;
  };

  void follow(Set Source, Follower New);
  void schedule(Set Changed);
  /// The sets of the words that Where covers; none if they are unknown.
  llvm::SmallVector<Set, 2> wordsAt(Address Start, Span Where);
  void storeAt(Address Start, Span Where, Set Stored);

  const int64_t WordSize;
  int64_t StepsLeft;
  std::deque<SetState> Sets;
  std::deque<std::function<void(Address)>> Rules;
  std::vector<ObjectState> Objects;
  std::deque<Set> Pending;
  llvm::DenseSet<std::tuple<Set, Object, int64_t>> Known;
  llvm::DenseSet<std::pair<Set, Set>> Copies;
  llvm::DenseMap<std::pair<Set, Object>, unsigned> OffsetCounts;
  llvm::DenseMap<std::pair<Object, int64_t>, Set> Words;
};

} // namespace spirv_bridge

#endif // SPIRV_BRIDGE_LEGALIZE_LINKING_POINTERGRAPH_H

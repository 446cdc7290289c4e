// Sets of addresses, and rules that say which set includes which.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Legalize/Linking/PointerGraph.h"

using namespace llvm;

namespace spirv_bridge {

/// Past this many offsets in one object, a set has the unknown one instead. A
/// pointer that a loop advances would otherwise get them all.
static int64_t maxOffsets(bool IsReadOnly) { return IsReadOnly ? 64 : 6; }

/// A longer access is taken to be anywhere in its object.
static constexpr int64_t MaxWords = 32;

PointerGraph::Set PointerGraph::newSet() {
  Sets.emplace_back();
  return Sets.size() - 1;
}

PointerGraph::Object PointerGraph::newObject(uint64_t Size, bool IsReadOnly) {
  Set Unplaced = newSet(), Everything = newSet();
  copy(Unplaced, Everything);
  Objects.push_back(
      {Size > INT32_MAX ? 0 : int64_t(Size), IsReadOnly, Unplaced, Everything});
  return Objects.size() - 1;
}

void PointerGraph::schedule(Set Changed) {
  if (!std::exchange(Sets[Changed].IsPending, true))
    Pending.push_back(Changed);
}

void PointerGraph::add(Set To, Address New) {
  spend(1);
  if (Known.contains({To, New.Base, New.Offset}) ||
      Known.contains({To, New.Base, Anywhere}))
    return;
  if (New.Offset < 0 || New.Offset > Objects[New.Base].Size ||
      !Objects[New.Base].Size ||
      ++OffsetCounts[{To, New.Base}] > maxOffsets(Objects[New.Base].IsReadOnly))
    New.Offset = Anywhere;
  Known.insert({To, New.Base, New.Offset});
  Sets[To].Members.push_back(New);
  schedule(To);
}

void PointerGraph::follow(Set Source, Follower New) {
  Sets[Source].Followers.push_back(New);
  if (!Sets[Source].Members.empty())
    schedule(Source);
}

void PointerGraph::copy(Set From, Set To) {
  spend(1);
  if (From != To && Copies.insert({From, To}).second)
    follow(From, {To});
}

void PointerGraph::forEach(Set Source, std::function<void(Address)> Rule) {
  follow(Source, {0, &Rules.emplace_back(std::move(Rule))});
}

void PointerGraph::shift(Set From, Set To, int64_t Offset, uint64_t Stride) {
  forEach(From, [=, this](Address Old) {
    int64_t Size = Objects[Old.Base].Size;
    if (Old.Offset == Anywhere || !isInt<32>(Offset) || Stride > INT32_MAX ||
        (Stride &&
         Size / int64_t(Stride) >= maxOffsets(Objects[Old.Base].IsReadOnly)))
      return add(To, {Old.Base, Anywhere});
    int64_t New = Old.Offset + Offset, Step = int64_t(Stride);
    if (!Step)
      return add(To, {Old.Base, New});
    // The end of the object counts too: a loop may walk back from there.
    for (New = (New % Step + Step) % Step; New <= Size; New += Step)
      add(To, {Old.Base, New});
  });
}

SmallVector<PointerGraph::Set, 2> PointerGraph::wordsAt(Address Start,
                                                        Span Where) {
  SmallVector<Set, 2> Covered;
  if (Start.Offset == Anywhere || !Where.Size ||
      Where.Size > MaxWords * WordSize)
    return Covered;
  int64_t First = Start.Offset + Where.Offset, Last = First + Where.Size - 1;
  for (int64_t Word = First / WordSize; Word <= Last / WordSize; ++Word) {
    auto [Entry, IsNew] = Words.try_emplace({Start.Base, Word});
    if (IsNew) {
      Entry->second = newSet();
      copy(Objects[Start.Base].Unplaced, Entry->second);
      copy(Entry->second, Objects[Start.Base].Everything);
    }
    Covered.push_back(Entry->second);
  }
  return Covered;
}

void PointerGraph::load(Set Pointer, Span Where, Set Result) {
  forEach(Pointer, [=, this](Address Start) {
    SmallVector<Set, 2> Covered = wordsAt(Start, Where);
    if (Covered.empty())
      copy(Objects[Start.Base].Everything, Result);
    for (Set Word : Covered)
      copy(Word, Result);
  });
}

void PointerGraph::storeAt(Address Start, Span Where, Set Stored) {
  SmallVector<Set, 2> Covered = wordsAt(Start, Where);
  if (Covered.empty())
    copy(Stored, Objects[Start.Base].Unplaced);
  for (Set Word : Covered)
    copy(Stored, Word);
}

void PointerGraph::store(Set Pointer, Span Where, Set Stored) {
  forEach(Pointer, [=, this](Address Start) {
    if (!Objects[Start.Base].IsReadOnly)
      storeAt(Start, Where, Stored);
  });
}

void PointerGraph::initialize(Object Holder, Span Where, Set Stored) {
  storeAt({Holder, Objects[Holder].Size ? 0 : Anywhere}, Where, Stored);
}

bool PointerGraph::solve() {
  for (; !Pending.empty(); Pending.pop_front()) {
    SetState &Source = Sets[Pending.front()];
    Source.IsPending = false;
    // A rule may add to either list.
    // NOLINTNEXTLINE(modernize-loop-convert)
    for (size_t Index = 0; Index < Source.Followers.size(); ++Index) {
      spend(1);
      while (Source.Followers[Index].Given < Source.Members.size()) {
        if (--StepsLeft < 0)
          return false;
        Follower &Next = Source.Followers[Index];
        Address Member = Source.Members[Next.Given++];
        if (Next.Rule)
          (*Next.Rule)(Member);
        else
          add(Next.To, Member);
      }
    }
  }
  return true;
}

} // namespace spirv_bridge

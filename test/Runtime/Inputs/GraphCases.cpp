// Seeded random graphs of commands across queues, devices and back ends.
//
// Each command reads and writes cells of memory, and depends on just what it
// conflicts with, so any order that keeps the dependencies gives the values of
// the order of submission. Some also wait for host events. A command that waits
// for none of those, not even through others, has to end before they are set.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CoreCases.h"

#include <algorithm>
#include <atomic>
#include <random>
#include <thread>

namespace {

/// One bit for each host event.
using Gates = uint32_t;
constexpr unsigned GateCount = 4, CommandCount = 150;

struct Node {
  EventPtr Done;
  size_t Lane;
  Gates Behind;
};

struct Cell {
  int *Address;
  /// Null for pageable memory.
  DevicePtr Owner;
  int Expected = 0;
  /// The last command that wrote it, and those that have read it since.
  std::vector<size_t> Writer, Readers;
};

struct Lane {
  QueuePtr Commands;
  KernelPtr Add;
  /// What its next command, and one that follows all others, is behind.
  Gates Next = 0, All = 0;
};

class Graph {
public:
  Graph(ContextPtr Home, std::span<const KernelPtr> Adds, unsigned Seed)
      : Home(std::move(Home)), Random(Seed), Seed(Seed) {
    for (const KernelPtr &Add : Adds) {
      const DevicePtr &Target = Add->device();
      for (const bool OutOfOrder : {false, false, true})
        Lanes.push_back(
            {this->Home->createQueue(
                 Target, {.Profiling = pick(4) == 0, .OutOfOrder = OutOfOrder}),
             Add});
      for (const MemoryKind Kind :
           {MemoryKind::Device, MemoryKind::Device, MemoryKind::Host}) {
        void *Memory = this->Home->allocate(Target, Kind, sizeof(int));
        Cells.push_back({static_cast<int *>(Memory), Target});
        fill(*Lanes.back().Commands, {}, Cells.back(), 0)->wait();
      }
    }
    for (int &Each : Pageable)
      Cells.push_back({&Each, nullptr});
    for (auto &Each : HostEvents)
      Each = std::make_shared<HostEvent>();
  }

  void run() {
    for (unsigned I = 0; I < CommandCount; ++I)
      addCommand(/*MayBeGated=*/I > CommandCount / 3);
    Gates Closed = (1 << GateCount) - 1;
    for (unsigned I = 0; I < GateCount; ++I) {
      checkProgress(Closed);
      const unsigned Gate = (I + Seed) % GateCount;
      Closed &= ~(1 << Gate);
      HostEvents[Gate]->set();
    }
    for (const Lane &Each : Lanes)
      Each.Commands->wait();
    for (const Cell &Each : Cells) {
      int Seen = 0;
      enqueueCopy(*Lanes[0].Commands, {}, &Seen, Each.Address, sizeof Seen)
          ->wait();
      check(Seen == Each.Expected, "a cell has the wrong value");
    }
    while (*CallbacksLeft != 0)
      std::this_thread::yield();
  }

private:
  size_t pick(size_t Choices) { return Random() % Choices; }
  void check(bool Holds, const std::string &What) const {
    EXPECT_THAT(Holds, "seed " + std::to_string(Seed) + ": " + What);
  }
  static EventPtr fill(Queue &On, Dependencies After, Cell &To, int Value) {
    To.Expected = Value;
    return enqueueFill(On, After, To.Address,
                       std::as_bytes(std::span(&Value, 1)), sizeof Value);
  }

  void addCommand(bool MayBeGated) {
    enum : uint8_t { Add, Fill, Copy, OnHost, Marker, Barrier };
    const size_t Index = pick(Lanes.size());
    Lane &On = Lanes[Index];
    Queue &Commands = *On.Commands;
    Cell &To = Cells[pick(Cells.size())], &From = Cells[pick(Cells.size())];
    size_t Kind = pick(12) == 0 ? Marker + pick(2) : pick(3);
    if (Kind < Copy && To.Owner != Commands.device())
      Kind = To.Owner ? Copy : OnHost;
    if (Kind == Copy && &To == &From)
      Kind = Marker;

    std::vector<size_t> Conflicts;
    const auto Follow = [&](const std::vector<size_t> &Others) {
      Conflicts.insert(Conflicts.end(), Others.begin(), Others.end());
    };
    if (Kind < Marker) {
      Follow(std::exchange(To.Writer, {Nodes.size()}));
      Follow(std::exchange(To.Readers, {}));
    }
    if (Kind == Copy) {
      Follow(From.Writer);
      From.Readers.push_back(Nodes.size());
    }
    const bool IsInOrder = !Commands.options().OutOfOrder;
    std::vector<EventPtr> After;
    Gates Behind = On.Next;
    for (const size_t Other : Conflicts)
      if (!IsInOrder || Nodes[Other].Lane != Index) {
        After.push_back(Nodes[Other].Done);
        Behind |= Nodes[Other].Behind;
      }
    if (MayBeGated && pick(15) == 0) {
      const size_t Gate = pick(GateCount);
      After.push_back(HostEvents[Gate]);
      Behind |= 1 << Gate;
    }
    if (Kind >= Marker && After.empty())
      Behind |= On.All;
    On.All |= Behind;
    if (IsInOrder || Kind == Barrier)
      On.Next |= Behind;

    const int Value = int(pick(1000));
    EventPtr Done;
    if (Kind == Add) {
      To.Expected += Value;
      Done = enqueueAdd(*On.Add, Commands, After, To.Address, Value);
    } else if (Kind == Fill) {
      Done = fill(Commands, After, To, Value);
    } else if (Kind == Copy) {
      To.Expected = From.Expected;
      Done =
          enqueueCopy(Commands, After, To.Address, From.Address, sizeof(int));
    } else if (Kind == OnHost) {
      To.Expected ^= Value;
      Done = enqueueOnHost(Commands, After,
                           [Target = To.Address, Value] { *Target ^= Value; });
    } else {
      Done = (Kind == Marker ? enqueueMarker : enqueueBarrier)(Commands, After);
    }
    if (pick(5) == 0) {
      ++*CallbacksLeft;
      Done->whenReached(EventStatus(1 + pick(3)),
                        [Left = CallbacksLeft](const auto &Failure) {
                          EXPECT(!Failure);
                          --*Left;
                        });
    }
    Nodes.push_back({std::move(Done), Index, Behind});
  }

  /// From two threads, each in an order of its own.
  void checkProgress(Gates Closed) {
    const auto Visit = [&](std::vector<Node> Order, unsigned OrderSeed) {
      std::ranges::shuffle(Order, std::mt19937(OrderSeed));
      for (const Node &Each : Order)
        if (Each.Behind & Closed)
          check(Each.Done->status() == EventStatus::Queued,
                "a command has gone ahead of a host event");
        else
          Each.Done->wait();
    };
    const std::jthread Other(Visit, Nodes, Random());
    Visit(Nodes, Random());
  }

  ContextPtr Home;
  std::mt19937 Random;
  unsigned Seed;
  std::array<int, 3> Pageable{};
  std::vector<Lane> Lanes;
  std::vector<Cell> Cells;
  std::vector<Node> Nodes;
  std::array<std::shared_ptr<HostEvent>, GateCount> HostEvents;
  std::shared_ptr<std::atomic<int>> CallbacksLeft =
      std::make_shared<std::atomic<int>>();
};

} // namespace

void testGraphs(const Machine &On) {
  const ContextPtr Home = On.contextOf(On.Found->devices());
  std::vector<KernelPtr> Adds;
  for (const DevicePtr &Each : Home->devices())
    Adds.push_back(On.kernel(Home, Each, "add"));
  for (unsigned Seed = 0; Seed < 20; ++Seed)
    Graph(On.contextOf(Home->devices()), Adds, Seed).run();
}

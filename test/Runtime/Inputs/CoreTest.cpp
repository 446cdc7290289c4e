// Usage: core-test CASE[,CASE...] SELECTOR NUMBER_OF_DEVICES events.spv
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CoreCases.h"

#include <fstream>
#include <future>
#include <numeric>
#include <sstream>

namespace {

using Events = std::vector<EventPtr>;

template <class T> std::vector<T> contents(Queue &On, Buffer &From) {
  std::vector<T> Values(From.size() / sizeof(T));
  enqueueCopy(On, {}, Values.data(), From.at(0, From.size()), From.size())
      ->wait();
  return Values;
}

void testFailures(const Machine &On, const DevicePtr &Target) {
  const ContextPtr Home = On.contextOf({Target});
  const QueuePtr First = Home->createQueue(Target, {}),
                 Second = Home->createQueue(Target, {});
  int Runs = 0;
  const auto Count = [&] { ++Runs; };
  auto Gate = std::make_shared<HostEvent>();
  const EventPtr Direct = enqueueOnHost(*First, Events{Gate}, Count),
                 Behind = enqueueOnHost(*First, {}, Count),
                 Across = enqueueOnHost(*Second, Events{Behind}, Count);
  std::promise<bool> Told;
  Across->whenReached(EventStatus::Complete, [&](const auto &Failure) {
    Told.set_value(Failure != nullptr);
  });
  EXPECT(Gate->set(std::make_exception_ptr(Error(Fault::Driver, "no"))));
  EXPECT(!Gate->set() && Told.get_future().get());
  EXPECT_FAULT(DependencyFailed, Second->wait());
  EXPECT_FAULT(DependencyFailed, Direct->wait());
  EXPECT_FAULT(DependencyFailed, Behind->status());
  EXPECT(Runs == 0);

  // Once a failure has been reported, the queue goes on.
  enqueueOnHost(*First, {}, Count)->wait();
  Second->wait();
  EXPECT(Runs == 1);

  const EventPtr Orphan =
      enqueueMarker(*First, Events{std::make_shared<HostEvent>()});
  EXPECT_FAULT(DependencyFailed, Orphan->wait());
}

/// Commands run, and keep what they use, after their owners have let go.
void testLifetimes(const Machine &On, const DevicePtr &Target) {
  const auto Gate = std::make_shared<HostEvent>();
  int Result = 0, Start = 40;
  std::promise<int> AtDestruction;
  EventPtr Last;
  {
    const ContextPtr Home = On.contextOf({Target});
    const QueuePtr Commands = Home->createQueue(Target, {});
    const KernelPtr Add = On.kernel(Home, Target, "add");
    BufferPtr Sum = Buffer::create(Home, sizeof Start, {.Contents = &Start});
    Sum->whenDestroyed([&] { AtDestruction.set_value(Result); });
    Arguments Given(Add->info());
    void *const Address = Sum->address();
    Given.set(0, {ParameterKind::Pointer, &Address, sizeof Address}, Sum);
    for (const int Value : {2, 100}) {
      Given.set(1, {ParameterKind::Value, &Value, sizeof Value});
      if (Value == 2)
        Add->launch(*Commands, Events{Gate}, {}, Given, Pointers::Any);
    }
    Last = enqueueCopy(*Commands, {}, &Result, Sum->at(0, sizeof Result),
                       sizeof Result);
    Commands->close();
  }
  Gate->set();
  Last->wait();
  EXPECT(AtDestruction.get_future().get() == 42);
}

void testBuffers(const Machine &On, const DevicePtr &Target) {
  const ContextPtr Home = On.contextOf({Target});
  const QueuePtr Commands = Home->createQueue(Target, {});
  std::vector<char> Users(64);
  std::iota(Users.begin(), Users.end(), 0);
  std::vector<char> Wanted = Users;
  for (const BufferOptions &Options : {BufferOptions{.Contents = Users.data()},
                                       {.HostMemory = Users.data()}}) {
    const BufferPtr Whole = Buffer::create(Home, Users.size(), Options),
                    Part = Whole->part(32, 16);
    const auto [Pointer, Ready] = Part->map(*Commands, {}, 4, 2, {});
    Ready->wait();
    EXPECT((Pointer == &Users[36]) == (Options.HostMemory != nullptr));
    EXPECT(Part->mapCount() == 1 && *static_cast<char *>(Pointer) == 36);
    *static_cast<char *>(Pointer) = Wanted[36] = -1;
    EXPECT_FAULT(InvalidValue, Whole->unmap(*Commands, {}, Pointer));
    Part->unmap(*Commands, {}, Pointer);
    EXPECT(contents<char>(*Commands, *Whole) == Wanted);
    EXPECT_FAULT(InvalidValue, Part->at(15, 2));

    // Two slices of two rows of three bytes, into a dense box.
    std::vector<char> Box(12);
    enqueueCopyBox(*Commands, {}, Box.data(), {3, 6}, Whole->at(1, 0), {4, 16},
                   {3, 2, 2})
        ->wait();
    EXPECT(Box == std::vector<char>{1, 2, 3, 5, 6, 7, 17, 18, 19, 21, 22, 23});
    EXPECT_FAULT(InvalidValue,
                 enqueueCopyBox(*Commands, {}, Box.data(), {3, 6},
                                Whole->at(1, 0), {4, 60}, {3, 2, 2}));
  }
  void *Aligned = Home->allocate(Target, MemoryKind::Device, 10, 1 << 16);
  EXPECT(reinterpret_cast<uintptr_t>(Aligned) % (1 << 16) == 0);
  Home->freeAfterCommands(Aligned);
  EXPECT_FAULT(InvalidValue, Home->free(Aligned));
}

/// One buffer serves all the devices of a context.
void testSharedBuffer(const Machine &On) {
  const ContextPtr Home = On.contextOf(On.Found->devices());
  const int Zero = 0;
  const BufferPtr Sum = Buffer::create(Home, sizeof Zero, {.Contents = &Zero});
  Events Last;
  QueuePtr Commands;
  for (const DevicePtr &Each : Home->devices()) {
    Commands = Home->createQueue(Each, {});
    Last = {enqueueAdd(*On.kernel(Home, Each, "add"), *Commands, Last,
                       Sum->address(), 1)};
  }
  EXPECT(contents<int>(*Commands, *Sum)[0] == std::ssize(Home->devices()));
}

template <auto Case> void onEachDevice(const Machine &On) {
  for (const DevicePtr &Each : On.Found->devices())
    Case(On, Each);
}

} // namespace

int main(int Argc, char **Argv) {
  const std::map<std::string, void (*)(const Machine &)> Cases{
      {"graphs", testGraphs},
      {"failures", onEachDevice<testFailures>},
      {"lifetimes", onEachDevice<testLifetimes>},
      {"buffers", onEachDevice<testBuffers>},
      {"shared-buffer", testSharedBuffer}};
  EXPECT(Argc == 5);
  std::ostringstream Module;
  Module << std::ifstream(Argv[4], std::ios::binary).rdbuf();
  static auto *const Found = new Instance(backends(), Selector(Argv[2]));
  const Machine On{Found, readModule(Module.str())};
  EXPECT(Found->devices().size() == std::stoul(Argv[3]));
  std::istringstream Names(Argv[1]);
  for (std::string Name; std::getline(Names, Name, ',');)
    Cases.at(Name)(On);
}

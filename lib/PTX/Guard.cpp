// LLVM's CrashRecoveryContext does not serve here: a signal of another thread
// makes it stand down for good, and reaches the program's own handler without
// its address, which runtimes such as Java's and Julia's need. These handlers
// are in place only while something compiles, and pass all else on unchanged.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Guard.h"
#include "Support/DeepStack.h"
#include "Support/Failure.h"

#include "llvm/Support/ErrorHandling.h"

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <memory>
#include <mutex>

namespace spirv_bridge::ptx {
namespace {

constexpr std::array Signals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};

/// A handler finds this on its own stack, since the first use of a thread-local
/// variable in a thread may allocate.
struct Rescue {
  static constexpr uint64_t Ours = 0x5350'4952'5642'5247;
  uint64_t Mark = Ours;
  sigjmp_buf Landing;
  std::array<char, 1024> Cause{};
  std::array<std::byte, 64 << 10> Stack;
};

std::mutex Lock;
unsigned NumGuards = 0;
std::array<struct sigaction, NSIG> Programs;

Rescue *rescueOfThisThread() {
  stack_t Now;
  if (sigaltstack(nullptr, &Now) != 0 || Now.ss_flags & SS_DISABLE ||
      Now.ss_size != sizeof(Rescue))
    return nullptr;
  auto *Found = static_cast<Rescue *>(Now.ss_sp);
  return Found->Mark == Rescue::Ours ? Found : nullptr;
}

void handle(int Signal, siginfo_t *Info, void *Context) {
  // A fault has a positive code, and abort() signals its own thread.
  bool IsCrash = Info->si_code > 0 || Info->si_code == SI_TKILL;
  if (Rescue *Found = IsCrash ? rescueOfThisThread() : nullptr)
    siglongjmp(Found->Landing, Signal);

  const struct sigaction &Theirs = Programs[Signal];
  if (Theirs.sa_handler == SIG_DFL || Theirs.sa_handler == SIG_IGN) {
    sigaction(Signal, &Theirs, nullptr);
    raise(Signal);
  } else if (Theirs.sa_flags & SA_SIGINFO) {
    Theirs.sa_sigaction(Signal, Info, Context);
  } else {
    Theirs.sa_handler(Signal);
  }
}

class Handlers {
public:
  explicit Handlers(Rescue &Place) {
    stack_t Ours{.ss_sp = &Place, .ss_size = sizeof Place};
    sigaltstack(&Ours, &Before);
    std::scoped_lock Guard(Lock);
    if (NumGuards++ != 0)
      return;
    for (int Signal : Signals) {
      sigaction(Signal, nullptr, &Programs[Signal]);
      struct sigaction Action = Programs[Signal];
      Action.sa_sigaction = handle;
      Action.sa_flags |= SA_SIGINFO | SA_ONSTACK;
      sigaction(Signal, &Action, nullptr);
    }
  }
  Handlers(const Handlers &) = delete;

  ~Handlers() {
    sigaltstack(&Before, nullptr);
    std::scoped_lock Guard(Lock);
    if (--NumGuards != 0)
      return;
    for (int Signal : Signals) {
      // The program may have set a handler of its own meanwhile.
      struct sigaction Now;
      if (sigaction(Signal, nullptr, &Now) == 0 && Now.sa_sigaction == handle)
        sigaction(Signal, &Programs[Signal], nullptr);
    }
  }

private:
  stack_t Before{};
};

/// An exception could not pass through all of LLVM's frames.
void giveUp(void * /*Data*/, const char *Cause, bool /*Diagnose*/) {
  if (Rescue *Found = rescueOfThisThread()) {
    std::strncpy(Found->Cause.data(), Cause, Found->Cause.size() - 1);
    siglongjmp(Found->Landing, NSIG);
  }
}

} // namespace

void runGuarded(llvm::function_ref<void()> Work) {
  // The library has a copy of LLVM to itself, so nobody else sees these.
  static std::once_flag HasHandlers;
  std::call_once(HasHandlers, [] {
    llvm::install_fatal_error_handler(giveUp);
    llvm::install_bad_alloc_error_handler(giveUp);
  });
  // LLVM's passes recurse by more than the input's depth can foretell.
  constexpr size_t StackBytes = size_t(256) << 20;
  runWithStack(StackBytes, [&] {
    std::unique_ptr<Rescue> Place(new Rescue);
    Handlers InPlace(*Place);
    if (int Signal = sigsetjmp(Place->Landing, /*savemask=*/1)) {
      if (Signal == NSIG)
        fail(llvm::Twine("LLVM cannot compile the kernel: ") +
             Place->Cause.data());
      fail(llvm::Twine("the compiler crashed (") + strsignal(Signal) +
           "); this is a fault of spirv-bridge");
    }
    Work();
  });
}

} // namespace spirv_bridge::ptx

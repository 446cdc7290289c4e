// One-line messages, and the ends of the process.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Diagnostics.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"

#include <algorithm>
#include <csignal>
#include <unistd.h>

using namespace llvm;

namespace llvm_spirv {
namespace {

constexpr int CrashSignals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
const std::string *CrashMessage;

std::string line(StringRef Severity, const Twine &Message) {
  std::string Text = StringRef(Message.str()).trim().str();
  std::ranges::replace_if(Text, [](unsigned char C) { return C < ' '; }, ' ');
  return ("llvm-spirv: " + Severity + ": " + Text + "\n").str();
}

/// Safe in a signal handler, and without memory.
[[noreturn]] void exitWith(StringRef Line) {
  [[maybe_unused]] auto Written =
      write(STDERR_FILENO, Line.data(), Line.size());
  _exit(1);
}

} // namespace

void warn(const Twine &Message) { errs() << line("warning", Message); }

void die(const Twine &Cause) { exitWith(line("error", Cause)); }

void succeed() { _exit(0); }

void installFailureHandlers() {
  install_fatal_error_handler(
      [](void *, const char *Cause, bool) { die(Cause); });
  install_bad_alloc_error_handler([](void *, const char *, bool) {
    exitWith(CrashMessage ? StringRef(*CrashMessage)
                          : "llvm-spirv: error: out of memory\n");
  });
  install_out_of_memory_new_handler();
  // The write then fails, and is reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

CrashMeansBadInput::CrashMeansBadInput(const Twine &Cause)
    : Message(line("error", Cause)) {
  CrashMessage = &Message;
  // The crash may be an overflow of the ordinary stack.
  static char Stack[1 << 16];
  stack_t Alternate = {};
  Alternate.ss_sp = Stack;
  Alternate.ss_size = sizeof(Stack);
  sigaltstack(&Alternate, nullptr);
  struct sigaction Action = {};
  Action.sa_handler = [](int) { exitWith(*CrashMessage); };
  Action.sa_flags = SA_ONSTACK;
  for (int Signal : CrashSignals)
    sigaction(Signal, &Action, nullptr);
}

CrashMeansBadInput::~CrashMeansBadInput() {
  for (int Signal : CrashSignals)
    std::signal(Signal, SIG_DFL);
  CrashMessage = nullptr;
}

} // namespace llvm_spirv

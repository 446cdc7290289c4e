// The assertions of the runtime's test programs. A failure ends the program.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_TEST_RUNTIME_INPUTS_EXPECT_H
#define SPIRV_BRIDGE_TEST_RUNTIME_INPUTS_EXPECT_H

#include "spirv-bridge/runtime/exception.hpp"

#include <cstdio>
#include <cstdlib>
#include <string>

inline void expect(bool Holds, const std::string &What, const char *File,
                   int Line) {
  if (Holds)
    return;
  std::fprintf(stderr, "%s:%d: failed: %s\n", File, Line, What.c_str());
  std::_Exit(1);
}

template <class Action>
void expectError(spirv_bridge::runtime::errc Code, const std::string &Words,
                 const Action &Run, const char *File, int Line) {
  try {
    Run();
  } catch (const spirv_bridge::runtime::exception &Error) {
    const std::string Message = Error.what();
    expect(Error.code() == Code && Message.find(Words) != std::string::npos,
           "got errc::" + Error.code().message() + ": " + Message, File, Line);
    return;
  }
  expect(false, "nothing was thrown", File, Line);
}

#define EXPECT(...) expect(bool(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define EXPECT_THAT(Holds, What) expect(Holds, What, __FILE__, __LINE__)
/// The expression throws errc::Code with a message that contains Words.
#define EXPECT_ERROR(Code, Words, ...)                                         \
  expectError(                                                                 \
      spirv_bridge::runtime::errc::Code, Words, [&] { (void)(__VA_ARGS__); },  \
      __FILE__, __LINE__)

#endif

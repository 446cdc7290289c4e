// Gives the tests the parts of lib/Module that have no tool of their own.
//
//   module-test library|program OUT [ID=BITS]... IN [[ID=BITS]... IN]...
//   module-test slice|slice-with-notes OUT IN KERNEL...
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/Link.h"
#include "Module/Slicer.h"

#include <deque>
#include <fstream>
#include <iostream>
#include <sstream>
#include <utility>

using namespace spirv_bridge;
using namespace spirv_bridge::spv;

namespace {

using Arguments = std::span<const std::string_view>;

std::string load(std::string_view Path) {
  std::ifstream File(std::string(Path), std::ios::binary);
  std::ostringstream Bytes;
  Bytes << File.rdbuf();
  return Bytes.str();
}

void save(std::string_view Path, std::span<const Word> Words) {
  std::ofstream(std::string(Path), std::ios::binary) << bytesOf(Words);
}

void linkFiles(LinkAs Kind, Arguments Args) {
  std::deque<std::string> Files;
  std::vector<LinkInput> Inputs;
  LinkInput Next;
  for (const std::string_view Arg : Args.subspan(1)) {
    if (const size_t Sign = Arg.find('='); Sign != std::string_view::npos) {
      if (!Next.Specialization)
        Next.Specialization.emplace();
      (*Next.Specialization)[std::stoul(std::string(Arg))] =
          std::stoull(std::string(Arg.substr(Sign + 1)));
      continue;
    }
    Next.Bytes = Files.emplace_back(load(Arg));
    Next.Name = Arg.substr(Arg.rfind('/') + 1);
    Inputs.push_back(std::exchange(Next, {}));
  }
  const LinkedModule Result = link(Inputs, Kind);
  save(Args[0], Result.Words);
  for (const std::string &Name : Result.Imports)
    std::cout << "imports " << Name << '\n';
}

} // namespace

int main(int Count, char **Values) try {
  const std::vector<std::string_view> All(Values + 2, Values + Count);
  const std::string_view Command = Values[1];
  const Arguments Args = All;
  if (Command == "library" || Command == "program")
    linkFiles(Command == "library" ? LinkAs::Library : LinkAs::Program, Args);
  else
    save(Args[0], Slicer(load(Args[1]))
                      .cut(Args.subspan(2),
                           Command == "slice" ? Notes::Drop : Notes::Keep)
                      .words());
  return 0;
} catch (const Failure &Cause) {
  std::cerr << Cause.what() << '\n';
  return 1;
}

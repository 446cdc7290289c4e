// Gives the tests the parts of lib/Module that have no tool of their own.
//
//   module-test library|program OUT [ID=BITS]... IN [[ID=BITS]... IN]...
//   module-test slice|slice-with-notes OUT IN KERNEL...
//   module-test describe IN
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/Link.h"
#include "Module/ModuleInfo.h"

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

const char *pick(auto Which, std::initializer_list<const char *> Texts) {
  return Texts.begin()[size_t(Which)];
}

void describe(const core::Parameter &Each) {
  std::cout << "  "
            << (Each.Kind == core::ParameterKind::Opaque
                    ? pick(Each.Object,
                           {"", "image", "sampler", "pipe", "other"})
                    : pick(Each.Kind, {"value", "pointer", "local-memory"}));
  if (Each.Size)
    std::cout << ' ' << Each.Size;
  if (Each.Shape.Dimensions)
    std::cout << ' ' << int(Each.Shape.Dimensions) << 'd'
              << (Each.Shape.IsArray ? " array" : "")
              << (Each.Shape.IsBuffer ? " buffer" : "")
              << (Each.Shape.IsDepth ? " depth" : "");
  std::cout << pick(Each.Space,
                    {" private", " global", " constant", " local", " generic"})
            << pick(Each.Access, {"", " read", " write", " read-write"})
            << (Each.IsConst ? " const" : "")
            << (Each.IsRestrict ? " restrict" : "")
            << (Each.IsVolatile ? " volatile" : "") << " '" << Each.TypeName
            << "' " << Each.Name << '\n';
}

void describe(const core::ModuleInfo &Module) {
  for (const core::KernelInfo &Kernel : Module.kernels()) {
    std::cout << "kernel " << Kernel.Name << ':';
    if (const std::string Attributes = Kernel.attributes(); !Attributes.empty())
      std::cout << ' ' << Attributes;
    for (const AspectId Aspect : Kernel.Requires.Aspects)
      std::cout << " needs " << nameOf(Aspect);
    for (const std::string_view Name : Kernel.Imports)
      std::cout << " imports " << Name;
    std::cout << '\n';
    for (const core::Parameter &Each : Kernel.Parameters)
      describe(Each);
  }
  for (const core::KernelInfo &Each : Module.constructors())
    std::cout << "constructor " << Each.Name << '\n';
  for (const auto &[Id, Variable] : Module.variables())
    std::cout << "variable " << Variable.Name << ": " << Variable.WholeSize
              << " bytes" << (Variable.IsConstant ? " constant" : "") << '\n';
}

} // namespace

int main(int Count, char **Values) try {
  const std::vector<std::string_view> All(Values + 2, Values + Count);
  const std::string_view Command = Values[1];
  const Arguments Args = All;
  if (Command == "library" || Command == "program")
    linkFiles(Command == "library" ? LinkAs::Library : LinkAs::Program, Args);
  else if (Command == "describe")
    describe(core::ModuleInfo(load(Args[0])));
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

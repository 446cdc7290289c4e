// Runs OpenCL C kernels through our driver and through another.
//
// Usage: opencl_pairs FILE [REGEX [PLATFORM]]     (by default all, and NVIDIA)
//
// In the file, a line like this starts each program, which has that kernel:
//
//   // PAIR: name global=4096,4096 local=16,16 args=out,x,7 tolerance=1e-5
//
// `local`, `tolerance` and `options` may be left out. An argument is `out`, the
// random floats `x` or `y`, the random `bits`, an int, `table` for 64 floats by
// value, or `local:BYTES`.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OpenCL.h"
#include "Pairs.h"

#include <map>
#include <regex>

using namespace bench;

namespace {

using Settings = std::map<std::string, std::string>;

std::vector<std::string> split(const std::string &Text, char Separator) {
  std::vector<std::string> Parts;
  std::istringstream Stream(Text);
  for (std::string Part; std::getline(Stream, Part, Separator);)
    Parts.push_back(Part);
  return Parts;
}

std::vector<size_t> sizesIn(const std::string &List) {
  std::vector<size_t> Sizes;
  for (const std::string &Each : split(List, ','))
    Sizes.push_back(std::stoul(Each));
  return Sizes;
}

class Driver : OpenCL {
public:
  Driver(const std::string &Platform,
         const std::map<std::string, Words> &Inputs)
      : OpenCL(Platform), Table(Inputs.at("x").data()) {
    Buffers["out"] = buffer(NumBytes);
    for (const auto &[Name, Data] : Inputs)
      Buffers[Name] = buffer(NumBytes, Data.data());
  }

  Side prepare(const std::string &Name, const std::string &Source,
               Settings Given) const {
    cl_kernel Kernel =
        clCreateKernel(build(Source, Given["options"]), Name.c_str(), nullptr);
    cl_uint Index = 0;
    for (const std::string &Each : split(Given["args"], ','))
      check(setArgument(Kernel, Index++, Each), Name + "'s argument " + Each);
    const std::vector<size_t> Global = sizesIn(Given["global"]),
                              Local = sizesIn(Given["local"]);
    cl_mem Out = Buffers.at("out");
    return {[=, this] {
              check(clEnqueueNDRangeKernel(
                        Queue, Kernel, Global.size(), nullptr, Global.data(),
                        Local.empty() ? nullptr : Local.data(), 0, nullptr,
                        nullptr),
                    "launching " + Name);
            },
            [=, this] { check(clFinish(Queue), Name); },
            [=, this] {
              const uint32_t Zero = 0;
              check(clEnqueueFillBuffer(Queue, Out, &Zero, sizeof Zero, 0,
                                        NumBytes, 0, nullptr, nullptr),
                    "a fill");
            },
            [=, this](Words &To) {
              check(clEnqueueReadBuffer(Queue, Out, CL_TRUE, 0, NumBytes,
                                        To.data(), 0, nullptr, nullptr),
                    "a read");
            }};
  }

private:
  cl_int setArgument(cl_kernel Kernel, cl_uint Index,
                     const std::string &Word) const {
    if (Buffers.contains(Word))
      return clSetKernelArg(Kernel, Index, sizeof(cl_mem),
                            static_cast<const void *>(&Buffers.at(Word)));
    if (Word == "table")
      return clSetKernelArg(Kernel, Index, 64 * sizeof(float), Table);
    if (Word.starts_with("local:"))
      return clSetKernelArg(Kernel, Index, std::stoul(Word.substr(6)), nullptr);
    const int Number = std::stoi(Word);
    return clSetKernelArg(Kernel, Index, sizeof Number, &Number);
  }

  const void *Table;
  std::map<std::string, cl_mem> Buffers;
};

} // namespace

int main(int Argc, char **Argv) try {
  if (Argc < 2)
    throw std::runtime_error("usage: opencl_pairs FILE [REGEX [PLATFORM]]");
  const std::string File = readFile(Argv[1]), Mark = "\n// PAIR: ";
  const std::regex Chosen(Argc > 2 ? Argv[2] : "");
  const std::map<std::string, Words> Inputs{
      {"x", randomFloats(1)}, {"y", randomFloats(2)}, {"bits", randomBits(3)}};
  const Driver Ours("spirv-bridge", Inputs),
      Theirs(Argc > 3 ? Argv[3] : "NVIDIA", Inputs);

  std::vector<Pair> Pairs;
  for (size_t At = File.find(Mark); At != std::string::npos;) {
    const size_t Line = At + Mark.size(), Body = File.find('\n', Line);
    At = File.find(Mark, Body);
    const std::vector<std::string> Head =
        split(File.substr(Line, Body - Line), ' ');
    if (!std::regex_search(Head[0], Chosen))
      continue;
    Settings Given{{"tolerance", "0"}};
    for (const std::string &Each : std::span(Head).subspan(1))
      Given[Each.substr(0, Each.find('='))] = Each.substr(Each.find('=') + 1);
    const std::string Source = File.substr(Body, At - Body);
    Pairs.push_back({Head[0],
                     std::stod(Given["tolerance"]),
                     {Ours.prepare(Head[0], Source, Given),
                      Theirs.prepare(Head[0], Source, Given)}});
  }
  return compare(Pairs) ? 0 : 1;
} catch (const std::exception &Error) {
  std::fprintf(stderr, "error: %s\n", Error.what());
  return 1;
}

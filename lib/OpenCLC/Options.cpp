// Turns a program's build options and its device's features into Clang's
// arguments. Only the options listed here pass, since Clang has others that
// write files or load plug-ins.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Stages.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace spirv_bridge::clc {
namespace {

/// Who is given an option. One that nobody is given only permits something.
enum Reader : uint8_t { Nobody = 0, Clang = 1, Device = 2 };

constexpr std::pair<StringLiteral, unsigned> Flags[] = {
    {"-cl-denorms-are-zero", Device},
    {"-cl-fast-relaxed-math", Clang | Device},
    {"-cl-finite-math-only", Clang | Device},
    {"-cl-fp32-correctly-rounded-divide-sqrt", Clang | Device},
    {"-cl-kernel-arg-info", Clang},
    {"-cl-mad-enable", Clang | Device},
    {"-cl-no-signed-zeros", Clang | Device},
    {"-cl-no-subgroup-ifp", Nobody},
    {"-cl-nv-verbose", Device},
    {"-cl-opt-disable", Device},
    {"-cl-single-precision-constant", Clang},
    {"-cl-std=CL1.0", Clang},
    {"-cl-std=CL1.1", Clang},
    {"-cl-std=CL1.2", Clang},
    {"-cl-std=CL2.0", Clang},
    {"-cl-std=CL3.0", Clang},
    {"-cl-strict-aliasing", Nobody},
    {"-cl-uniform-work-group-size", Clang | Device},
    {"-cl-unsafe-math-optimizations", Clang | Device},
    {"-w", Clang},
    {"-Werror", Clang}};

/// No pass of LLVM's runs here, as the device's compiler optimises. -O2 only
/// makes Clang leave out `optnone` and keep the bodies of `inline` functions.
/// Two warnings that Clang has since made errors stay warnings, as programs
/// were written for drivers with an older one.
constexpr const char *Always[] = {"-x",
                                  "cl",
                                  "-cl-std=CL1.2",
                                  "-O2",
                                  "-fdeclare-opencl-builtins",
                                  "-finclude-default-header",
                                  "-fgnuc-version=4.2.1",
                                  "-discard-value-names",
                                  "-nostdsysteminc",
                                  "-nobuiltininc",
                                  "-disable-pragma-debug-crash",
                                  "-Wno-error=incompatible-pointer-types",
                                  "-Wno-error=int-conversion",
                                  "-ferror-limit",
                                  "50",
                                  "-D__OPENCL_VERSION__=300"};

/// Clang defines these for OpenCL C 2.0, which demands them. Programs ask for
/// that version to get its other features, and still build without these.
constexpr StringLiteral OfOpenCL20[] = {
    "__opencl_c_device_enqueue", "__opencl_c_images", "__opencl_c_pipes",
    "__opencl_c_read_write_images", "cl_khr_3d_image_writes"};

void addFeatures(StringRef Features, std::vector<std::string> &Arguments) {
  SmallVector<StringRef> Names;
  SplitString(Features, Names);
  std::string List = "-cl-ext=-all";
  for (StringRef Name : Names) {
    List += ",+" + Name.str();
    // Clang does not know every extension, and ties others to a version.
    if (Name.starts_with("cl_"))
      Arguments.push_back("-D" + Name.str());
  }
  Arguments.push_back(List);
  for (StringRef Name : OfOpenCL20)
    if (!is_contained(Names, Name))
      Arguments.push_back("-U" + Name.str());
  if (!is_contained(Names, "__opencl_c_images"))
    Arguments.emplace_back("-U__IMAGE_SUPPORT__");
}

Error addOptions(StringRef Options, CommandLine &Command) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Options, Saver, Words);
  bool HasUnevenGroups = false;
  for (size_t Next = 0; Next < Words.size();) {
    StringRef Word = Words[Next++];
    if (Word.starts_with("-cl-std="))
      HasUnevenGroups = !Word.starts_with("-cl-std=CL1");
    if (is_contained({"-D", "-U", "-I"}, Word.take_front(2))) {
      if (Word.size() == 2 && Next == Words.size())
        return createStringError("the option '" + Word + "' needs a value");
      Command.Arguments.push_back(Word.take_front(2).str());
      Command.Arguments.emplace_back(Word.size() > 2 ? Word.drop_front(2)
                                                     : Words[Next++]);
      continue;
    }
    if (Word == "-g") {
      append_values(Command.Arguments, "-debug-info-kind=limited",
                    "-dwarf-version=5");
      continue;
    }
    const auto *Flag =
        find_if(Flags, [&](const auto &Each) { return Each.first == Word; });
    if (Flag == std::end(Flags))
      return createStringError("the option '" + Word + "' is not supported");
    if (Flag->second & Clang)
      Command.Arguments.push_back(Word.str());
    if (Flag->second & Device)
      Command.DeviceOptions += Word.str() + " ";
  }
  if (!HasUnevenGroups)
    Command.DeviceOptions += "-cl-uniform-work-group-size";
  return Error::success();
}

} // namespace

Expected<CommandLine> makeCommandLine(const spirv_bridge_clc_request &Request) {
  CommandLine Command;
  std::vector<std::string> &Arguments = Command.Arguments;
  append_range(Arguments, Always);
  append_values(
      Arguments, "-triple", Request.address_bits == 32 ? "spir" : "spir64",
      "-isystem", BuiltinFolder.str(), "-include",
      BuiltinFolder.str() + "extensions.h", "-I", ProgramFolder.str(),
      "-ffile-reproducible", "-fmacro-prefix-map=" + ProgramFolder.str() + "=",
      "-fdebug-prefix-map=" + ProgramFolder.str() + "=");
  addFeatures(Request.features, Arguments);
  if (Error Failed = addOptions(Request.options, Command))
    return Failed;
  append_values(Arguments, "-I", ".", SourcePath.str());
  return Command;
}

} // namespace spirv_bridge::clc

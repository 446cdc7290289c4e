// spirv-device run: one launch, with arguments from the command line.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CommandLine/SpecConstants.h"
#include "Commands.h"
#include "Values.h"
#include "WriteFile.h"

#include "llvm/ADT/StringExtras.h"

#include <cstdio>

using namespace llvm;
using namespace spirv_bridge::runtime;

namespace spirv_bridge::device_tool {
namespace {

/// Overwrites the first of Sizes, and returns how many were given.
unsigned parseSizes(StringRef Option, StringRef List,
                    std::array<size_t, 3> &Sizes) {
  unsigned Count = 0;
  for (StringRef Text : split(List, ','))
    if (Count == Sizes.size() || Text.trim().getAsInteger(10, Sizes[Count++]))
      fail("--" + Option + " takes one to three numbers, as in 64,8; got '" +
           List + "'");
  return Count;
}

launch_shape parseShape(const RunOptions &Options) {
  launch_shape Shape;
  if (!Options.Global.empty())
    Shape.dimensions = parseSizes("global", Options.Global, Shape.global);
  auto ParseAlike = [&](StringRef Option, StringRef List,
                        std::array<size_t, 3> &Sizes) {
    if (parseSizes(Option, List, Sizes) != Shape.dimensions)
      fail("--" + Option + " and --global need the same number of dimensions");
  };
  if (!Options.Local.empty())
    ParseAlike("local", Options.Local,
               Shape.local.emplace(std::array<size_t, 3>{1, 1, 1}));
  if (!Options.Offset.empty())
    ParseAlike("offset", Options.Offset, Shape.offset);
  return Shape;
}

std::string chooseKernel(const RunOptions &Options,
                         const spirv_module &Module) {
  if (!Options.Kernel.empty())
    return Options.Kernel;
  std::vector<std::string> Names = Module.get_kernel_names();
  if (Names.empty())
    fail(Options.Files.front() + " has no kernels");
  if (Names.size() > 1)
    fail("choose a kernel with --kernel: " + join(Names, ", "));
  return Names.front();
}

/// Builds the kernel for the first selected device that can run it.
kernel buildKernel(const RunOptions &Options) {
  std::vector<spirv_module> Builds;
  std::vector<SpecConstant> Known;
  for (const std::string &File : Options.Files) {
    std::string Binary = readBinary(File, Options.Libraries);
    Builds.push_back(loadModule(File, Binary));
    if (Options.SpecConstants.empty())
      continue;
    Expected<std::vector<SpecConstant>> Listed = listSpecConstants(Binary);
    if (!Listed)
      fail(File + ": " + toString(Listed.takeError()));
    append_range(Known, *Listed);
  }
  std::vector<command_line::SpecValue> Constants =
      command_line::parseSpecConstants(join(Options.SpecConstants, " "), Known);
  std::string Name = chooseKernel(Options, Builds.front());
  std::vector<std::string> Refusals;
  for (const device &Device : requireDevices()) {
    program Program(Device, Builds, Options.BuildOptions);
    for (const command_line::SpecValue &Each : Constants)
      Program.set_specialization_constant(Each.Id, &Each.Bits, Each.Size);
    try {
      return Program.get_kernel(Name);
    } catch (const exception &Error) {
      if (Error.code() != errc::kernel_not_supported)
        throw;
      Refusals.emplace_back(Error.what());
    }
  }
  throw exception(errc::kernel_not_supported, join(Refusals, "\n"));
}

class Launch {
public:
  explicit Launch(const RunOptions &Options)
      : Shape(parseShape(Options)), Kernel(buildKernel(Options)),
        Queue(Kernel.get_device()) {
    if (Options.Arguments.size() != Kernel.get_num_args())
      fail("kernel '" + Kernel.get_name() + "' takes " +
           Twine(Kernel.get_num_args()) + " arguments, and --arg gave " +
           Twine(Options.Arguments.size()));
    for (const auto &[Index, Text] : enumerate(Options.Arguments))
      setArgument(Index, StringRef(Text).trim());
    for (StringRef Save : Options.Saves) {
      auto [Label, Path] = Save.split('=');
      auto Found = find_if(
          Buffers, [&](const Buffer &Each) { return Each.Label == Label; });
      if (Found == Buffers.end() || Path.empty())
        fail("--save takes N=FILE, where argument N is a buffer; got '" + Save +
             "'");
      Found->SavePath = Path;
    }
  }

  void run(raw_ostream &OS) {
    Queue.parallel_for(Shape, Kernel);
    for (Buffer &Each : Buffers) {
      Queue.memcpy(Each.Bytes.data(), Each.OnDevice.get(), Each.Bytes.size())
          .wait();
      if (!Each.SavePath.empty()) {
        save(OS, Each);
        continue;
      }
      // The kernel's own printf output comes first.
      std::fflush(stdout);
      OS << "arg " << Each.Label << ':';
      printElements(OS, *Each.Type, Each.Bytes);
      OS << '\n';
    }
  }

private:
  struct Buffer {
    /// "2" for an argument, "2.0" for a member of one.
    std::string Label;
    const ElementType *Type;
    std::shared_ptr<void> OnDevice;
    std::string Bytes, SavePath;
  };

  static void save(raw_ostream &OS, const Buffer &Each) {
    if (Each.SavePath == "-")
      OS << Each.Bytes;
    else if (std::error_code Failed =
                 tools::writeFile(Each.SavePath, Each.Bytes))
      fail("cannot write '" + Each.SavePath + "': " + Failed.message());
  }

  void *upload(std::string Label, Item Given) {
    size_t Element = Given.Type->Size;
    size_t Count = Given.PerSlot
                       ? Kernel.get_hw_thread_slots(Shape)
                       : Given.Count.value_or(Given.Bytes.size() / Element);
    size_t Size = SaturatingMultiply(std::max<size_t>(Count, 1), Element);
    std::shared_ptr<void> Memory(
        malloc_device(Size, Queue),
        [Owner = Queue](void *Start) { free(Start, Owner); });
    if (!Memory)
      fail("the device cannot allocate " + Twine(Size) +
           " bytes for argument " + Label);
    std::string Bytes;
    Bytes.reserve(Size);
    while (Bytes.size() < Size)
      Bytes += Given.Bytes;
    Queue.memcpy(Memory.get(), Bytes.data(), Size).wait();
    Buffers.push_back(
        {std::move(Label), Given.Type, Memory, std::move(Bytes), {}});
    return Memory.get();
  }

  /// Lays the members out as C does; a buffer is a pointer.
  std::string packStructure(size_t Index, StringRef Members) {
    SmallVector<StringRef> Texts;
    SplitString(Members, Texts);
    std::string Packed;
    size_t Alignment = 1;
    for (const auto &[Position, Text] : enumerate(Texts)) {
      Item Member = parseItem(Text);
      if (Member.IsBuffer) {
        void *Pointer = upload(utostr(Index) + "." + utostr(Position), Member);
        Member.Bytes.assign(reinterpret_cast<const char *>(&Pointer),
                            sizeof Pointer);
      }
      Alignment = std::max(Alignment, Member.Bytes.size());
      Packed.resize(alignTo(Packed.size(), Member.Bytes.size()));
      Packed += Member.Bytes;
    }
    Packed.resize(alignTo(Packed.size(), Alignment));
    return Packed;
  }

  void setArgument(size_t Index, StringRef Text) {
    if (StringRef Size = Text; Size.consume_front("local:")) {
      local_memory Memory{};
      if (Size.trim().getAsInteger(10, Memory.bytes))
        fail("'" + Text + "' needs a number of bytes after the ':'");
      return Kernel.set_arg(Index, Memory);
    }
    if (Text.starts_with("{") && Text.ends_with("}")) {
      std::string Bytes = packStructure(Index, Text.drop_front().drop_back());
      return Kernel.set_arg_bytes(Index, Bytes.data(), Bytes.size());
    }
    Item Given = parseItem(Text);
    if (Given.IsBuffer)
      return Kernel.set_arg(Index, upload(utostr(Index), Given));
    Kernel.set_arg_bytes(Index, Given.Bytes.data(), Given.Bytes.size());
  }

  launch_shape Shape;
  kernel Kernel;
  queue Queue;
  std::vector<Buffer> Buffers;
};

} // namespace

int run(raw_ostream &OS, const RunOptions &Options) {
  Launch(Options).run(OS);
  return 0;
}

} // namespace spirv_bridge::device_tool

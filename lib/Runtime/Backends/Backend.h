// What a back end provides. Everything above it is the same for all drivers:
// arguments arrive here already checked. A failure is an `Error` with the
// driver's name for it. Any member may be called from any thread, and at the
// same time as any other unless it says otherwise.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_BACKENDS_BACKEND_H
#define SPIRV_BRIDGE_RUNTIME_BACKENDS_BACKEND_H

#include "Binary/Grammar.h"
#include "Core/Types.h"

#include <functional>
#include <memory>
#include <set>
#include <span>

namespace spirv_bridge::core {

constexpr uint32_t IntelVendorId = 0x8086;
/// Of every allocation: enough for OpenCL's widest type, sixteen doubles.
constexpr size_t BackendAlignment = 128;

/// What only the OpenCL driver reports. The defaults promise the least.
struct OpenCLFacts {
  /// The extensions and `__opencl_c_` features whose SPIR-V the device runs.
  std::set<std::string, std::less<>> Features;
  uint64_t CacheSize = 0, ConstantBytes = 65536;
  uint32_t CacheLine = 0;
  bool CorrectsErrors = false, SharesHostMemory = false;
  /// Of `float` and `half`.
  bool Denormals = false, FusedMultiplyAdd = false, ExactDivision = false;
};

/// What the driver said of a device when it was found. A limit of 0 was not
/// reported, and is not enforced.
struct DeviceFacts {
  DeviceType Type = DeviceType::Custom;
  std::string Name, Vendor, Version, DriverVersion;
  uint32_t VendorId = 0, ComputeUnits = 0, ClockMHz = 0, MaxSubDevices = 0;
  uint32_t AddressBits = 64;
  size_t MaxWorkGroupSize = 0;
  Size3 MaxWorkItemSizes{};
  std::vector<size_t> SubGroupSizes;
  uint64_t GlobalMemory = 0, LocalMemory = 0, MaxAllocation = 0;
  /// The widest pattern that NativeQueue::fill takes: a power of two.
  size_t MaxFillPattern = 1;
  /// The stack that the work-items of a group share, where a driver keeps their
  /// private memory on one and does not notice an overflow.
  uint64_t GroupStack = 0;
  bool TakesSPIRV = true, UnevenGroups = false, Recursion = false;
  /// Whether the driver may have debug info even in a module that is cut down.
  /// Debug info can name types that the device lacks.
  bool TakesAnyDebugInfo = false;
  /// The newest version that the driver names, as in a module's header.
  spv::Word SPIRVVersion = 0;

  std::set<AspectId> Aspects;
  /// Those that the driver neither confirms nor denies. A kernel that needs one
  /// is passed on with a warning; any other missing aspect refuses it.
  std::set<AspectId> UnknownAspects;
  /// The answers of the info queries that go with aspects.
  std::map<AspectId, uint32_t> Numbers;
  std::array<unsigned char, 16> UUID{};
  std::string PCIAddress;
  OpenCLFacts OpenCL;

  bool isIntelGPU() const {
    return Type == DeviceType::GPU && VendorId == IntelVendorId;
  }
  void set(AspectId Aspect, bool Present);
  /// The aspects of DPC++'s kernels that follow from the vendor and the type,
  /// and which others stay unknown. For drivers that compile SPIR-V themselves.
  void addCompilerAspects();
  void setNumber(AspectId Aspect, std::optional<uint32_t> Number);
  void setType(DeviceType NewType);
  void setPCIAddress(uint32_t Domain, uint32_t Bus, uint32_t Device,
                     uint32_t Function);
  /// Takes the capability bits that OpenCL and Level Zero have in common.
  void setUSM(uint64_t Host, uint64_t Device, uint64_t Shared,
              uint64_t CrossDevice, uint64_t System);
};

/// A base for objects that own driver handles.
class Resource {
public:
  Resource() = default;
  Resource(const Resource &) = delete;
  Resource &operator=(const Resource &) = delete;
  virtual ~Resource() = default;
};

/// What the driver said of a kernel once it was compiled; 0 if nothing.
struct KernelFacts {
  size_t MaxWorkGroupSize = 0;
  /// In bytes: work-group memory apart from the arguments', and the private
  /// memory of one work-item.
  size_t LocalMemory = 0, PrivateMemory = 0;
  /// Whether it also runs, more slowly, in any work-group that the device has.
  bool TakesLargerGroups = false;
  /// Whether it reaches only the allocations that an aligned word of its
  /// arguments points into.
  bool IsDirect = false;
};

/// It keeps its program alive. Its last owner may drop it while a launch of it
/// is still running.
class NativeKernel : public Resource {
public:
  /// May be what compiles the kernel, and then throws Fault::Build.
  virtual const KernelFacts &facts() { return Facts; }
  /// What its compiler had to say. It may compile as facts() does.
  virtual std::string log() { return {}; }
  /// At least the number of sub-groups in a work-group of this size.
  virtual size_t countSubGroups(const Size3 &Local) = 0;
  /// The size of the largest of them. By default, it is the same in any group.
  virtual size_t subGroupSize(const Size3 & /*Local*/) {
    const size_t Most = facts().MaxWorkGroupSize;
    return divideRoundingUp(Most, countSubGroups({Most, 1, 1}));
  }

protected:
  KernelFacts Facts;
};

/// One instance of a module: all of its kernels see the same variables, however
/// and whenever they are compiled. The runtime puts kernels that share a
/// variable into one program, and reads and writes variables through kernels
/// that it adds to the module.
class NativeProgram : public Resource {
public:
  /// May be what compiles the kernel; Fault::Build is then that kernel's alone.
  /// The calls on one program come one at a time, and may repeat a name.
  virtual std::shared_ptr<NativeKernel>
  createKernel(const std::string &Name) = 0;
};

/// A point in a queue, reached when all the commands before it are complete. It
/// may outlive the queue, and may be dropped before it is reached.
class NativeEvent : public Resource {
public:
  /// Both throw if the command failed.
  virtual void wait() = 0;
  virtual EventStatus status() = 0;
  /// Only after wait(), and only for the events of a profiling queue.
  virtual CommandTimes times() = 0;
};
using NativeEventPtr = std::shared_ptr<NativeEvent>;

/// The driver's events for a command; none if it had nothing to do.
struct NativeEvents {
  NativeEventPtr Last;
  /// Only where it took several of the driver's commands.
  NativeEventPtr First;
};

/// What the call that gives a command to a driver does before it returns.
enum class HostWork : uint8_t {
  None,
  /// It waits for the earlier commands, and then does all of this one.
  /// Another thread may call mark() meanwhile.
  WaitsForEarlier,
  /// It may touch the host's memory at once.
  NeedsEarlierDone,
};

/// An in-order queue, whose commands start without a further call. The calls
/// that add to it come one at a time; the others may overlap them, and must not
/// hold them up. It has been waited for when it is destroyed. Its commands
/// never wait for the host: the core holds back those that would.
///
/// A command returns its event if the queue profiles. Otherwise it returns null
/// unless an event costs nothing: the runtime calls mark() when, and only when,
/// the program turns out to want one.
class NativeQueue : public Resource {
public:
  /// Counts as a call that adds to the queue.
  virtual void *handle() = 0;
  virtual QueuePriority priority() const = 0;

  virtual NativeEventPtr copy(void *Destination, const void *Source,
                              size_t Size) = 0;
  /// By default, a copy for each row.
  virtual NativeEvents copyBox(void *Destination, Pitches To,
                               const void *Source, Pitches From,
                               const Size3 &Region);
  virtual HostWork hostWorkOfCopy(const void * /*Destination*/,
                                  const void * /*Source*/,
                                  size_t /*Size*/) const {
    return HostWork::None;
  }
  /// The pattern's size is a power of two up to MaxFillPattern, and divides the
  /// address and `Size`. The pattern lives only during the call.
  virtual NativeEventPtr
  fill(void *Destination, std::span<const std::byte> Pattern, size_t Size) = 0;
  /// Repeats the first `Period` bytes until there are `Size`. By default,
  /// copies double them. Returns the event of its last command.
  virtual NativeEventPtr repeat(std::byte *Start, size_t Period, size_t Size);
  /// The arguments live only during the call. Other queues may be launching the
  /// same kernel, which is of this device or of one that it is part of.
  virtual NativeEventPtr launch(const std::shared_ptr<NativeKernel> &Kernel,
                                std::span<const Argument> Arguments,
                                const LaunchShape &Shape) = 0;
  /// An event for the present end of the queue.
  virtual NativeEventPtr mark() = 0;

  /// Whether waitFor() takes the events of that queue.
  virtual bool sharesEventsWith(const NativeQueue &Other) const = 0;
  /// Makes later commands wait for the event, without blocking.
  virtual void waitFor(const NativeEventPtr &Event) = 0;

  virtual void wait() = 0;
  /// Whether wait() would return at once.
  virtual bool isIdle() = 0;
};

/// Whether a device can run the code that uses a capability or an extension.
/// `Unknown` gives a warning, and `No` refuses the kernel by that name.
enum class Support : uint8_t { Yes, Unknown, No };

struct HWThreadFacts {
  /// Which of the two hardware-thread aspects the device has.
  std::set<AspectId> Aspects;
  /// Above every global hardware-thread id.
  size_t Slots = 0;
  /// If set, Slots is for sub-groups of this size, and smaller ones have more.
  std::optional<size_t> SubGroupSize = {};
};

/// A device, with a context made on first use that its parts share. It outlives
/// its parts and the queues, programs and kernels that come from it. A root
/// device lasts as long as its instance.
class NativeDevice : public Resource {
public:
  const DeviceFacts &facts() const { return Facts; }
  virtual void *handle() const = 0;

  /// Asked about what one kernel uses, not about all that its module declares.
  virtual Support supportsCapability(spv::Capability /*Which*/) const {
    return Support::Yes;
  }
  virtual Support supportsExtension(std::string_view Name) const = 0;
  /// Asked once, when first needed. By default, the driver is given small
  /// kernels to build.
  virtual HWThreadFacts findHWThreads();

  /// Fault::Unsupported if it cannot be divided in that way.
  virtual std::vector<std::unique_ptr<NativeDevice>>
  partition(const Partition &How) = 0;
  virtual std::unique_ptr<NativeQueue>
  createQueue(const QueueOptions &Options) = 0;
  /// The module holds only kernels that passed the checks, and lives only
  /// during the call. After Fault::Build the runtime tries fewer of them.
  virtual std::shared_ptr<NativeProgram> build(std::span<const uint32_t> Words,
                                               const SpecConstants &Constants,
                                               const std::string &Options) = 0;
  /// Null when there is not enough.
  virtual void *allocate(MemoryKind Kind, size_t Size) = 0;
  /// Also takes the memory of the other parts of the same root device. No
  /// command uses the memory, and this waits for none.
  virtual void release(void *Pointer, MemoryKind Kind, size_t Size) = 0;
  /// Whether it can copy to and from all memory of that other root device, and
  /// its kernels can use the host and shared memory.
  virtual bool sharesAddressesWith(const NativeDevice & /*Other*/) const {
    return false;
  }
  /// Asked only of a device whose OpenCLFacts have images.
  virtual bool hasImageFormat(spv::ImageChannelOrder,
                              spv::ImageChannelDataType) {
    return true;
  }
  /// The clock of CommandTimes; nothing where the driver cannot tell.
  virtual std::optional<uint64_t> now() = 0;

protected:
  DeviceFacts Facts;
};

struct NativePlatform {
  std::string Name, Vendor, Version;
  std::vector<std::unique_ptr<NativeDevice>> Devices;
};

struct BackendInfo {
  BackendId Id;
  /// As a selector spells it.
  std::string_view Name;
  /// Leaves out a driver or a device that fails. Throws the reason if the back
  /// end cannot start at all.
  std::vector<NativePlatform> (*FindPlatforms)();
  /// Whether the default selector takes it over another way to the same device.
  bool Preferred = false;
  bool StartsFirst = false;
};

/// In the order in which their devices are listed.
std::span<const BackendInfo> backends();
const BackendInfo &backendInfo(BackendId Id);

std::vector<NativePlatform> findLevelZeroPlatforms();
std::vector<NativePlatform> findOpenCLPlatforms();
std::vector<NativePlatform> findCUDAPlatforms();

[[noreturn]] void failBuild(const DeviceFacts &Device,
                            const std::string &Status, std::string Log);

} // namespace spirv_bridge::core

#endif

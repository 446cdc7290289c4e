// The commands that read, write, copy, fill and map buffers.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ICD/Enqueue.h"

using namespace spirv_bridge;
using namespace spirv_bridge::icd;
using core::Dependencies;
using core::Location;

namespace {

bool overlap(const std::byte *A, size_t SizeOfA, const std::byte *B,
             size_t SizeOfB) {
  return A < B ? size_t(B - A) < SizeOfA : size_t(A - B) < SizeOfB;
}

Ref<Memory> forHost(const Queue &On, cl_mem Handle, const void *Pointer,
                    bool Writes) {
  Ref<Memory> Found = findBuffer(On.Home, Handle);
  require(Pointer, CL_INVALID_VALUE, "the host pointer is null");
  Found->requireHostAccess(!Writes, Writes);
  return Found;
}

/// One side of a rectangular copy.
struct Box {
  Box(const size_t *Origin, const size_t *Sizes, core::Pitches Given)
      : Layout(Given) {
    require(Origin && Sizes, CL_INVALID_VALUE, "an origin or region is null");
    Region = {Sizes[0], Sizes[1], Sizes[2]};
    require(core::multiply(Region) != 0U, CL_INVALID_VALUE,
            "the region is empty");
    if (Layout.Row == 0)
      Layout.Row = Region[0];
    const size_t Plane = fitting(core::multiply({Layout.Row, Region[1], 1}));
    if (Layout.Slice == 0)
      Layout.Slice = Plane;
    require(Layout.Row >= Region[0] && Layout.Slice >= Plane &&
                Layout.Slice % Layout.Row == 0,
            CL_INVALID_VALUE, "the pitches do not fit the region");
    Extent = fitting(core::extentOf(Region, Layout));
    // The origin is the last byte of a box that starts at 0.
    const core::Size3 Before{Origin[0] + 1, Origin[1] + 1, Origin[2] + 1};
    Offset =
        fitting(core::multiply(Before) == 0U ? std::nullopt
                                             : core::extentOf(Before, Layout)) -
        1;
  }

  static size_t fitting(std::optional<size_t> Size) {
    require(Size.has_value(), CL_INVALID_VALUE, "the region is too large");
    return *Size;
  }
  Location in(const Memory &Buffer) const {
    return Buffer.Core->at(Offset, Extent);
  }
  Location in(const void *Host) const {
    return static_cast<const std::byte *>(Host) + Offset;
  }
  /// Counted through all slices, from the first byte.
  size_t offsetOfRow(size_t Row) const {
    return (Row / Region[1] * Layout.Slice) + (Row % Region[1] * Layout.Row);
  }

  core::Size3 Region;
  core::Pitches Layout;
  size_t Offset, Extent;
};

/// The rows of each box ascend, so the two lists can be walked together.
bool overlap(const std::byte *StartOfA, const Box &A, const std::byte *StartOfB,
             const Box &B) {
  if (!overlap(StartOfA, A.Extent, StartOfB, B.Extent))
    return false;
  const size_t Width = A.Region[0], Rows = A.Region[1] * A.Region[2];
  for (size_t InA = 0, InB = 0; InA < Rows && InB < Rows;) {
    const std::byte *RowOfA = StartOfA + A.offsetOfRow(InA),
                    *RowOfB = StartOfB + B.offsetOfRow(InB);
    if (overlap(RowOfA, Width, RowOfB, Width))
      return true;
    ++(RowOfA < RowOfB ? InA : InB);
  }
  return false;
}

} // namespace

core::EventPtr icd::copyApart(Queue &On, Dependencies After, const Location &To,
                              const Location &From, size_t Size) {
  require(!overlap(To.Address, Size, From.Address, Size), CL_MEM_COPY_OVERLAP,
          "the source and the destination overlap");
  return core::enqueueCopy(*On.Core, After, To, From, Size);
}

core::EventPtr icd::fillAligned(Queue &On, Dependencies After,
                                const Location &To, const void *Pattern,
                                size_t PatternSize, size_t Size) {
  require(To.Address && Pattern, CL_INVALID_VALUE,
          "the destination or the pattern is null");
  require(std::has_single_bit(PatternSize) && PatternSize <= WidestType,
          CL_INVALID_VALUE, "the pattern's size is no power of two up to 128");
  require((uintptr_t(To.Address) | Size) % PatternSize == 0, CL_INVALID_VALUE,
          "the start or the size is no multiple of the pattern's size");
  return core::enqueueFill(
      *On.Core, After, To,
      {static_cast<const std::byte *>(Pattern), PatternSize}, Size);
}

core::MapAccess icd::readMapFlags(cl_map_flags Flags) {
  if (Flags == CL_MAP_WRITE_INVALIDATE_REGION)
    return {.Reads = false};
  require((Flags & ~(CL_MAP_READ | CL_MAP_WRITE)) == 0, CL_INVALID_VALUE,
          "the flags are not those of a mapping");
  return {.Writes = Flags != CL_MAP_READ};
}

core::MapAccess icd::readMapFlags(cl_map_flags Flags, const Memory &Mapped) {
  const core::MapAccess Access = readMapFlags(Flags);
  Mapped.requireHostAccess(Flags & CL_MAP_READ, Flags & ~CL_MAP_READ);
  return Access;
}

void icd::checkMigrationFlags(cl_mem_migration_flags Flags) {
  require((Flags & ~(CL_MIGRATE_MEM_OBJECT_HOST |
                     CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)) == 0,
          CL_INVALID_VALUE, "the flags are not those of a migration");
}

cl_int clEnqueueReadBuffer(cl_command_queue Handle, cl_mem Buffer,
                           cl_bool Blocks, size_t Offset, size_t Size,
                           void *Host, cl_uint Count, const cl_event *WaitList,
                           cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    const Ref<Memory> From = forHost(On, Buffer, Host, /*Writes=*/false);
    const Location Bytes = From->Core->at(Offset, Size);
    // A buffer that uses shared memory may be read into that same memory.
    return core::enqueueCopy(*On.Core, After, Host, Bytes,
                             Bytes.Address == Host ? 0 : Size);
  };
  return enqueue(Handle, CL_COMMAND_READ_BUFFER,
                 {Count, WaitList, Result, Blocks}, Submit);
}

cl_int clEnqueueWriteBuffer(cl_command_queue Handle, cl_mem Buffer,
                            cl_bool Blocks, size_t Offset, size_t Size,
                            const void *Host, cl_uint Count,
                            const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    const Ref<Memory> To = forHost(On, Buffer, Host, /*Writes=*/true);
    const Location Bytes = To->Core->at(Offset, Size);
    return core::enqueueCopy(*On.Core, After, Bytes, Host,
                             Bytes.Address == Host ? 0 : Size);
  };
  return enqueue(Handle, CL_COMMAND_WRITE_BUFFER,
                 {Count, WaitList, Result, Blocks}, Submit);
}

cl_int clEnqueueCopyBuffer(cl_command_queue Handle, cl_mem Source,
                           cl_mem Destination, size_t SourceOffset,
                           size_t DestinationOffset, size_t Size, cl_uint Count,
                           const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    const Ref<Memory> From = findBuffer(On.Home, Source),
                      To = findBuffer(On.Home, Destination);
    return copyApart(On, After, To->Core->at(DestinationOffset, Size),
                     From->Core->at(SourceOffset, Size), Size);
  };
  return enqueue(Handle, CL_COMMAND_COPY_BUFFER, {Count, WaitList, Result},
                 Submit);
}

cl_int clEnqueueReadBufferRect(cl_command_queue Handle, cl_mem Buffer,
                               cl_bool Blocks, const size_t *Origin,
                               const size_t *HostOrigin, const size_t *Region,
                               size_t Row, size_t Slice, size_t HostRow,
                               size_t HostSlice, void *Host, cl_uint Count,
                               const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    const Ref<Memory> Source = forHost(On, Buffer, Host, /*Writes=*/false);
    const Box From(Origin, Region, {Row, Slice}),
        To(HostOrigin, Region, {HostRow, HostSlice});
    return core::enqueueCopyBox(*On.Core, After, To.in(Host), To.Layout,
                                From.in(*Source), From.Layout, To.Region);
  };
  return enqueue(Handle, CL_COMMAND_READ_BUFFER_RECT,
                 {Count, WaitList, Result, Blocks}, Submit);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue Handle, cl_mem Buffer,
                                cl_bool Blocks, const size_t *Origin,
                                const size_t *HostOrigin, const size_t *Region,
                                size_t Row, size_t Slice, size_t HostRow,
                                size_t HostSlice, const void *Host,
                                cl_uint Count, const cl_event *WaitList,
                                cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    const Ref<Memory> Destination = forHost(On, Buffer, Host, /*Writes=*/true);
    const Box To(Origin, Region, {Row, Slice}),
        From(HostOrigin, Region, {HostRow, HostSlice});
    return core::enqueueCopyBox(*On.Core, After, To.in(*Destination), To.Layout,
                                From.in(Host), From.Layout, To.Region);
  };
  return enqueue(Handle, CL_COMMAND_WRITE_BUFFER_RECT,
                 {Count, WaitList, Result, Blocks}, Submit);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue Handle, cl_mem Source,
                               cl_mem Destination, const size_t *SourceOrigin,
                               const size_t *DestinationOrigin,
                               const size_t *Region, size_t SourceRow,
                               size_t SourceSlice, size_t DestinationRow,
                               size_t DestinationSlice, cl_uint Count,
                               const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    const Ref<Memory> Read = findBuffer(On.Home, Source),
                      Written = findBuffer(On.Home, Destination);
    const Box From(SourceOrigin, Region, {SourceRow, SourceSlice}),
        To(DestinationOrigin, Region, {DestinationRow, DestinationSlice});
    const Location First = From.in(*Read), Target = To.in(*Written);
    require(Source != Destination || (From.Layout.Row == To.Layout.Row &&
                                      From.Layout.Slice == To.Layout.Slice),
            CL_INVALID_VALUE, "one buffer is given two sets of pitches");
    require(!overlap(First.Address, From, Target.Address, To),
            CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
    return core::enqueueCopyBox(*On.Core, After, Target, To.Layout, First,
                                From.Layout, To.Region);
  };
  return enqueue(Handle, CL_COMMAND_COPY_BUFFER_RECT, {Count, WaitList, Result},
                 Submit);
}

cl_int clEnqueueFillBuffer(cl_command_queue Handle, cl_mem Buffer,
                           const void *Pattern, size_t PatternSize,
                           size_t Offset, size_t Size, cl_uint Count,
                           const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    return fillAligned(On, After,
                       findBuffer(On.Home, Buffer)->Core->at(Offset, Size),
                       Pattern, PatternSize, Size);
  };
  return enqueue(Handle, CL_COMMAND_FILL_BUFFER, {Count, WaitList, Result},
                 Submit);
}

void *clEnqueueMapBuffer(cl_command_queue Handle, cl_mem Buffer, cl_bool Blocks,
                         cl_map_flags Flags, size_t Offset, size_t Size,
                         cl_uint Count, const cl_event *WaitList,
                         cl_event *Result, cl_int *Status) {
  const auto Map = [&](Queue &On, Dependencies After) {
    const Ref<Memory> Mapped = findBuffer(On.Home, Buffer);
    require(Size != 0, CL_INVALID_VALUE, "the size is 0");
    return Mapped->Core->map(*On.Core, After, Offset, Size,
                             readMapFlags(Flags, *Mapped));
  };
  return enqueueMap(Handle, CL_COMMAND_MAP_BUFFER,
                    {Count, WaitList, Result, Blocks}, Status, Map);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue Handle, cl_mem Buffer,
                               void *Pointer, cl_uint Count,
                               const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    return findIn<Memory>(On.Home, Buffer)
        ->Core->unmap(*On.Core, After, Pointer);
  };
  return enqueue(Handle, CL_COMMAND_UNMAP_MEM_OBJECT, {Count, WaitList, Result},
                 Submit);
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue Handle, cl_uint NumBuffers,
                                  const cl_mem *Buffers,
                                  cl_mem_migration_flags Flags, cl_uint Count,
                                  const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    require(NumBuffers != 0 && Buffers, CL_INVALID_VALUE, "there is no buffer");
    for (cl_mem Each : std::span(Buffers, NumBuffers))
      findIn<Memory>(On.Home, Each);
    checkMigrationFlags(Flags);
    // All the devices of a context reach a buffer where it is.
    return core::enqueueNothing(*On.Core, After);
  };
  return enqueue(Handle, CL_COMMAND_MIGRATE_MEM_OBJECTS,
                 {Count, WaitList, Result}, Submit);
}

// The commands that read, write, copy, fill and map images.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backends/OpenCL/Images.h"
#include "ICD/Enqueue.h"
#include "ICD/Images.h"

using namespace spirv_bridge;
using namespace spirv_bridge::icd;
using core::Dependencies;
using core::Location;
using core::Pitches;
using core::Size3;

namespace {

/// Some of the texels of an image.
struct Part {
  Part(const Queue &On, cl_mem Handle, const size_t *Start, const size_t *Sizes)
      : Whole(findIn<Memory>(On.Home, Handle)) {
    require(Whole->Image != nullptr, CL_INVALID_MEM_OBJECT,
            "it is not an image");
    require(Start && Sizes, CL_INVALID_VALUE, "an origin or region is null");
    const auto InCoreOrder = [&](const size_t *Given) {
      return core::opencl::swapLayer(layout().Shape,
                                     {Given[0], Given[1], Given[2]});
    };
    Origin = InCoreOrder(Start);
    Region = InCoreOrder(Sizes);
    Box = Whole->Image->box(Origin, Region);
  }

  const core::ImageLayout &layout() const { return Whole->Image->layout(); }
  Location start() const { return Whole->Image->at(Box); }

  core::EventPtr exchange(Queue &On, Dependencies After, const Location &Other,
                          Pitches Its, bool Writes) const {
    return Writes ? core::enqueueCopyBox(*On.Core, After, start(),
                                         layout().Pitch, Other, Its, Box.Bytes)
                  : core::enqueueCopyBox(*On.Core, After, Other, Its, start(),
                                         layout().Pitch, Box.Bytes);
  }
  core::EventPtr withHost(Queue &On, Dependencies After, const void *Host,
                          Pitches Given, bool Writes) const {
    require(Host, CL_INVALID_VALUE, "the host pointer is null");
    Whole->requireHostAccess(!Writes, Writes);
    require(hasSlices(layout().Shape) || Given.Slice == 0, CL_INVALID_VALUE,
            "the image has no slices");
    return exchange(
        On, After, Host,
        readPitches(layout().Shape, Box.Bytes, Given, CL_INVALID_VALUE),
        Writes);
  }
  core::EventPtr withBuffer(Queue &On, Dependencies After, cl_mem Handle,
                            size_t Offset, bool Writes) const {
    const Ref<Memory> Buffer = findBuffer(On.Home, Handle);
    require(Whole->Parent.get() != Buffer.get(), CL_INVALID_MEM_OBJECT,
            "the image was made from that buffer");
    return exchange(On, After,
                    Buffer->Core->at(Offset, *core::multiply(Box.Bytes)),
                    core::densePitches(Box.Bytes), Writes);
  }

  /// The layers of a 1-D array stand for rows when it is copied with an image
  /// of another shape.
  Pitches pitchesAsGiven() const {
    const Pitches Pitch = layout().Pitch;
    return layout().Shape.Dimensions == 1 ? Pitches{Pitch.Slice, Pitch.Slice}
                                          : Pitch;
  }

  const Ref<Memory> Whole;
  Size3 Origin, Region;
  core::ImageBox Box;
};

bool overlap(const Part &A, const Part &B) {
  bool Overlap = A.Whole.get() == B.Whole.get();
  for (size_t Axis = 0; Axis < A.Region.size(); ++Axis)
    Overlap &= A.Origin[Axis] < B.Origin[Axis] + B.Region[Axis] &&
               B.Origin[Axis] < A.Origin[Axis] + A.Region[Axis];
  return Overlap;
}

} // namespace

cl_int clEnqueueReadImage(cl_command_queue Handle, cl_mem Image, cl_bool Blocks,
                          const size_t *Origin, const size_t *Region,
                          size_t Row, size_t Slice, void *Host, cl_uint Count,
                          const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    return Part(On, Image, Origin, Region)
        .withHost(On, After, Host, {Row, Slice}, /*Writes=*/false);
  };
  return enqueue(Handle, CL_COMMAND_READ_IMAGE,
                 {Count, WaitList, Result, Blocks}, Submit);
}

cl_int clEnqueueWriteImage(cl_command_queue Handle, cl_mem Image,
                           cl_bool Blocks, const size_t *Origin,
                           const size_t *Region, size_t Row, size_t Slice,
                           const void *Host, cl_uint Count,
                           const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    return Part(On, Image, Origin, Region)
        .withHost(On, After, Host, {Row, Slice}, /*Writes=*/true);
  };
  return enqueue(Handle, CL_COMMAND_WRITE_IMAGE,
                 {Count, WaitList, Result, Blocks}, Submit);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue Handle, cl_mem Image,
                                  cl_mem Buffer, const size_t *Origin,
                                  const size_t *Region, size_t Offset,
                                  cl_uint Count, const cl_event *WaitList,
                                  cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    return Part(On, Image, Origin, Region)
        .withBuffer(On, After, Buffer, Offset, /*Writes=*/false);
  };
  return enqueue(Handle, CL_COMMAND_COPY_IMAGE_TO_BUFFER,
                 {Count, WaitList, Result}, Submit);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue Handle, cl_mem Buffer,
                                  cl_mem Image, size_t Offset,
                                  const size_t *Origin, const size_t *Region,
                                  cl_uint Count, const cl_event *WaitList,
                                  cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    return Part(On, Image, Origin, Region)
        .withBuffer(On, After, Buffer, Offset, /*Writes=*/true);
  };
  return enqueue(Handle, CL_COMMAND_COPY_BUFFER_TO_IMAGE,
                 {Count, WaitList, Result}, Submit);
}

cl_int clEnqueueCopyImage(cl_command_queue Handle, cl_mem Source,
                          cl_mem Destination, const size_t *SourceOrigin,
                          const size_t *DestinationOrigin, const size_t *Region,
                          cl_uint Count, const cl_event *WaitList,
                          cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    const Part From(On, Source, SourceOrigin, Region),
        To(On, Destination, DestinationOrigin, Region);
    require(From.layout().Format == To.layout().Format,
            CL_IMAGE_FORMAT_MISMATCH, "the images have different formats");
    require(!overlap(From, To), CL_MEM_COPY_OVERLAP,
            "the source and the destination overlap");
    return core::enqueueCopyBox(
        *On.Core, After, To.start(), To.pitchesAsGiven(), From.start(),
        From.pitchesAsGiven(), {From.Box.Bytes[0], Region[1], Region[2]});
  };
  return enqueue(Handle, CL_COMMAND_COPY_IMAGE, {Count, WaitList, Result},
                 Submit);
}

cl_int clEnqueueFillImage(cl_command_queue Handle, cl_mem Image,
                          const void *Colour, const size_t *Origin,
                          const size_t *Region, cl_uint Count,
                          const cl_event *WaitList, cl_event *Result) {
  const auto Submit = [&](Queue &On, Dependencies After) {
    const Part Filled(On, Image, Origin, Region);
    require(Colour, CL_INVALID_VALUE, "the colour is null");
    return Filled.Whole->Image->fill(*On.Core, After, Colour, Filled.Box);
  };
  return enqueue(Handle, CL_COMMAND_FILL_IMAGE, {Count, WaitList, Result},
                 Submit);
}

void *clEnqueueMapImage(cl_command_queue Handle, cl_mem Image, cl_bool Blocks,
                        cl_map_flags Flags, const size_t *Origin,
                        const size_t *Region, size_t *Row, size_t *Slice,
                        cl_uint Count, const cl_event *WaitList,
                        cl_event *Result, cl_int *Status) {
  const auto Map = [&](Queue &On, Dependencies After) {
    const Part Mapped(On, Image, Origin, Region);
    const core::ImageLayout &Is = Mapped.layout();
    const core::MapAccess Access = readMapFlags(Flags, *Mapped.Whole);
    require(Row && (Slice || !hasSlices(Is.Shape)), CL_INVALID_VALUE,
            "there is no room for a pitch");
    *Row = Is.Pitch.Row;
    if (Slice)
      *Slice = hasSlices(Is.Shape) ? Is.Pitch.Slice : 0;
    return Mapped.Whole->Core->mapBox(*On.Core, After, Mapped.Box.Offset,
                                      Mapped.Box.Bytes, Is.Pitch, Access);
  };
  return enqueueMap(Handle, CL_COMMAND_MAP_IMAGE,
                    {Count, WaitList, Result, Blocks}, Status, Map);
}

// Module variables and kernel queries, with the kernels of variables.cl.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Cases.h"

using namespace sycl;

void testVariables(const Modules &Given) {
  using Table = std::array<int, 4>;
  EXPECT(Given[0].get_variables() ==
         std::map<std::string, size_t>{{"calls", 8}, {"table", 16}});
  queue Queue;
  const program Program(Queue.get_device(), Given),
      Other(Queue.get_device(), Given);
  const auto Read = [&](const program &From) {
    Table Seen{};
    From.get_variable("table").read(Queue, Seen.data(), sizeof Seen);
    return Seen;
  };
  const module_variable Variable = Program.get_variable("table");
  EXPECT(Variable.size() == sizeof(Table));
  const int Ten = 10;
  Variable.write(Queue, &Ten, sizeof Ten, 2 * sizeof(int));
  Queue.single_task(Program.get_kernel("scale"), 3);
  EXPECT(Read(Program) == Table{3, 6, 30, 12});
  EXPECT(Read(Other) == Table{1, 2, 3, 4});
  long Calls = 0;
  Program.get_variable("calls").read(Queue, &Calls, sizeof Calls);
  EXPECT(Calls == 1);

  int *Total = malloc_shared<int>(1, Queue);
  Queue.single_task(Program.get_kernel("total"), Total).wait();
  EXPECT(*Total == 51);
  free(Total, Queue);
  EXPECT_ERROR(invalid, "do not fit",
               Variable.write(Queue, &Ten, sizeof Ten, 13));
  EXPECT_ERROR(invalid, "variable named 'absent'",
               Program.get_variable("absent"));
}

/// A part sees its parent's variables or is refused; it never gets a copy.
void testLatePartVariables(const Modules &Given) {
  queue Queue;
  const program Program(Queue.get_device(), Given);
  const kernel Scale = Program.get_kernel("scale");
  const device Part =
      Queue.get_device()
          .create_sub_devices<info::partition_property::partition_equally>(1)
          .front();
  try {
    queue(Part).single_task(Scale, 9).wait();
  } catch (const exception &Error) {
    std::puts(Error.what());
  }
  int First = 0;
  Program.get_variable("table").read(Queue, &First, sizeof First);
  std::printf("table[0] = %d\n", First);
}

void testKernelQueries(const Modules &Given) {
  using namespace info::kernel_device_specific;
  queue Queue;
  const device Device = Queue.get_device();
  const kernel Kernel = program(Device, Given).get_kernel("staged");
  const std::vector<kernel_parameter> Takes = Kernel.get_parameters();
  EXPECT(Takes.size() == 3 && Given[0].get_parameters("staged").size() == 3);
  EXPECT(Takes[0].kind == parameter_kind::pointer &&
         Takes[1].kind == parameter_kind::local_memory &&
         Takes[2].kind == parameter_kind::value && Takes[2].size == 2);
  EXPECT(Kernel.get_requirements().local_memory_size == 256);
  EXPECT(Given[0].get_requirements("total").local_memory_size == 0);
  EXPECT(Kernel.get_info<local_mem_size>() >= 256);

  const size_t Most = Kernel.get_info<work_group_size>(Device);
  std::printf("work-group %zu of %zu, private %zu\n", Most,
              Device.get_info<info::device::max_work_group_size>(),
              Kernel.get_info<private_mem_size>());
  EXPECT_ERROR(nd_range, " " + std::to_string(Most) + " work-items",
               Queue.parallel_for(nd_range<1>(Most + 1, Most + 1), Kernel,
                                  nullptr, local_memory{4}, short(0)));
  // The kernel's own work-group memory counts too.
  EXPECT_ERROR(
      kernel_argument, "local memory past",
      Queue.single_task(
          Kernel, nullptr,
          local_memory{Device.get_info<info::device::local_mem_size>()},
          short(0)));
}

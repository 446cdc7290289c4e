"""A whole kernel: its text, its arguments, and what it must leave in its buffer.

The parameters are the buffer and a 32-bit number, then a structure and work-group memory if the kernel uses them. Each
variable and region starts with values from the buffer and ends there, so that any wrong value shows.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from dataclasses import dataclass

from datatypes import CONSTANT, GLOBAL, INT, LOCAL, POINTER, PRIVATE, Aggregate, Pointer, align_up
from emitter import Emitter, Value
from machine import Launch, Machine
from memory import Cell, Copy, Load, Store, owner_in
from tree import Assign, Block, Constant, Variable

HEADER = """\
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"
!opencl.ocl.version = !{!0}
!0 = !{i32 3, i32 0}
"""
#: Before the buffer in the reference's memory, so that nothing is at address 0.
GAP = 128


def cell(region, index=0):
    return Cell(region, Constant(INT, (index,)))


@dataclass(eq=False)
class Kernel:
    name: str
    launch: Launch
    body: Block
    argument: int
    #: Shaped as a compiler's output at -O0.
    plain: bool
    restrict: bool
    states_group_size: bool
    states_sub_group_size: bool

    def lay_out(self):
        """Finds what the body uses, and gives it a place. To be called again after any change."""
        nodes = list(self.body.walk())
        self.variables = sorted({each for each in nodes if isinstance(each, Variable)}, key=lambda each: each.name)
        regions = {each.region for each in nodes if isinstance(each, Cell)}
        regions |= {each.backing for each in [*self.variables, *regions] if each.backing}
        self.regions = sorted(regions, key=lambda each: (each.home != "buffer", each.name))
        self.offsets, self.buffer_size, self.end = {}, 4, 0
        for region in self.regions:
            self.offsets[region] = align_up(self.end, region.element.alignment)
            self.end = self.offsets[region] + region.cells(self.launch.items) * region.element.size
            if region.home == "buffer":
                self.buffer_size = align_up(self.end, 4)
        self.end = max(self.end, self.buffer_size)

        self.prologue, self.epilogue = [], []
        for region in self.regions:
            for index in range(region.count):
                if region.backing:
                    self.prologue.append(Copy(cell(region, index), cell(region.backing, index), False))
                    self.epilogue.append(Copy(cell(region.backing, index), cell(region, index), False))
                elif region.element == POINTER and not region.shared:
                    self.prologue.append(Store(cell(region, index), Constant(POINTER, (0,))))
        self.epilogue += [Store(cell(each.backing), each) for each in self.variables if each.backing]

    def first_value(self, variable):
        return Load(cell(variable.backing)) if variable.backing else Constant(variable.type, (0,) * variable.type.count)

    def region_at(self, home):
        return next((region for region in self.regions if region.home == home), None)

    @property
    def structure(self):
        """The bytes of the third argument."""
        region = self.region_at("parameter")
        return region.contents(1) if region else b""

    @property
    def local_size(self):
        region = self.region_at("local argument")
        return region.cells(self.launch.group_size) * region.element.size if region else 0

    def initial_value(self, region, ty):
        if region.target:
            cells = [f"{POINTER} addrspacecast (ptr addrspace(1) getelementptr ({region.target.element}, "
                     f"ptr addrspace(1) @{self.name}_{region.target.name}, i64 {index}) to {POINTER})"
                     for index in range(region.count - 1)]
            return f"[{', '.join(cells)}, {POINTER} null]"
        if region.seed is None:
            return "undef" if region.space == LOCAL else "zeroinitializer"
        return ty.spell(iter(ty.packing.unpack(region.contents(1))))

    def define_variable(self, region, module):
        count = region.cells(self.launch.group_size if region.space == LOCAL else self.launch.items)
        ty = region.element if count == 1 and not region.target else Aggregate((region.element,) * count, True)
        symbol, linkage = f"{self.name}_{region.name}", "" if region.shared and region.space == GLOBAL else "internal "
        module[symbol] = (f"@{symbol} = {linkage}addrspace({region.space}) {'constant' if region.space == CONSTANT else 'global'} "
                          f"{ty} {self.initial_value(region, ty)}, align {region.element.alignment}")

    def emit(self, module):
        e = Emitter(self, module)
        e.context = {"buffer": (None, Value(Pointer(GLOBAL), "%buffer")), "argument": (None, Value(INT, "%argument"))}
        parameters = [f"ptr addrspace(1) {'noalias ' * self.restrict}%buffer", "i32 %argument"]
        if region := self.region_at("parameter"):
            e.context[region] = None, Value(Pointer(PRIVATE), "%structure")
            parameters.append(f"ptr byval({{[{region.count} x {region.element}]}}) align {region.element.alignment} %structure")
        if region := self.region_at("local argument"):
            e.context[region] = None, Value(Pointer(LOCAL), "%local")
            parameters.append("ptr addrspace(3) %local")
        for region in self.regions:
            if region.home == "stack":
                e.context[region] = None, e.alloca(Aggregate((region.element,) * region.count, True))
            elif region.home in ("local variable", "module variable", "module constant"):
                self.define_variable(region, module)
        for space in [] if self.plain else [LOCAL, GLOBAL]:
            e.context[space] = None, owner_in(e, space)
        for variable in self.variables:
            e.declare(variable.name, self.first_value(variable).emit(e))
        self.context_keys = list(e.context)
        Block([*self.prologue, self.body, *self.epilogue]).emit(e)
        e.do("ret void")
        sizes = f"!intel_reqd_sub_group_size !{{i32 {self.launch.sub_group}}} " * self.states_sub_group_size
        if self.states_group_size and not self.launch.missing:
            sizes += f"!reqd_work_group_size !{{{', '.join(f'i32 {size}' for size in self.launch.local)}}} "
        module[self.name] = (f"define spir_kernel void @{self.name}({', '.join(parameters)}) convergent "
                             f"{'noinline optnone ' * self.plain}{sizes}{e.body()}")

    def reference(self):
        """The buffer before the launch and after it, and a mask that is 0 for its padding."""
        memory, mask = bytearray(GAP + self.end), bytearray(self.buffer_size)
        addresses = {region: GAP + offset for region, offset in self.offsets.items()}
        for region, address in addresses.items():
            contents = region.contents(self.launch.items)
            if region.target:
                contents = b"".join(POINTER.packing.pack(addresses[region.target] + index * region.target.element.size)
                                    for index in range(region.count - 1))
            memory[address:address + len(contents)] = contents
            if region.home == "buffer" and region.element != POINTER:
                mask[address - GAP:address - GAP + len(contents)] = region.element.mask * region.cells(self.launch.items)
        before = bytes(memory[GAP:GAP + self.buffer_size])
        m = Machine(self.launch, self.argument, memory, addresses)
        Block([*(Assign(each, self.first_value(each)) for each in self.variables), *self.prologue, self.body, *self.epilogue]).run(m)
        return before, bytes(memory[GAP:GAP + self.buffer_size]), bytes(mask)

    def describe(self, offset):
        """Names the cell at that offset of the buffer, and gives its span."""
        region = max((each for each in self.regions if each.home == "buffer" and self.offsets[each] <= offset), key=self.offsets.get)
        index, within = divmod(offset - self.offsets[region], region.element.size)
        owner = "" if region.shared else f" of work-item {index // region.count}"
        start = offset - within % 16
        return (f"{region.name}[{index % region.count}]{owner}, of type {region.element}, from byte {within - within % 16}",
                slice(start, start + min(16, region.element.size)))


def module_text(kernels):
    module = {}
    for kernel in kernels:
        kernel.emit(module)
    return HEADER + "\n".join(module.values()) + "\n"

"""Reads each core instruction, over its scopes, types and operands, as OpenCL C.

usage: instructions.py write GRAMMAR_FOLDER > MODULE.spvasm
       instructions.py check HEADER_AST.json MODULE.ll WARNINGS

"write" makes a function of each case, and fails if the grammar has a kernel's
instruction without one. "check" fails unless each function calls only overloads
that clang's opencl-c.h declares, or else is one that OpenCL C cannot say and
keeps a __spirv_ call that a warning names.
"""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import json
import re
import sys
from itertools import product
from pathlib import Path

INTS, FLOATS = ["i8", "i16", "i32", "i64"], ["f16", "f32", "f64"]
CLASSES = {"g": "CrossWorkgroup", "l": "Workgroup", "p": "Function", "x": "Generic"}
CROSS_DEVICE, DEVICE, WORK_GROUP, SUB_GROUP, INVOCATION = (f"{n}:i32" for n in range(5))
RUN_TIME = "i32"
ANY_SCOPE = [CROSS_DEVICE, DEVICE, WORK_GROUP, SUB_GROUP, INVOCATION, RUN_TIME]
GROUPS, SUB_GROUPS = [WORK_GROUP, SUB_GROUP, RUN_TIME], [SUB_GROUP, RUN_TIME]
SEMANTICS = ["0:i32", "0x302:i32", "0x110:i32", RUN_TIME]
SCANS = ["=Reduce", "=InclusiveScan", "=ExclusiveScan"]
PACKET = ["4:i32", "4:i32"]
BLOCK = ["=%block", "x*i8", "4:i32", "4:i32"]
# The dimensionality, depth and arrayness; the number of coordinates and of sizes.
IMAGES = [("1D.0.0", 1, 1), ("1D.0.1", 2, 2), ("2D.0.0", 2, 2), ("2D.0.1", 4, 3),
          ("2D.1.0", 2, 2), ("2D.1.1", 4, 3), ("3D.0.0", 4, 3), ("Buffer.0.0", 1, 1)]
OPAQUE = {"void": "Void", "bool": "Bool", "event": "Event", "sampler": "Sampler", "queue": "Queue",
          "clock": "DeviceEvent", "reserve": "ReserveId", "source": "Pipe ReadOnly",
          "sink": "Pipe WriteOnly", "named": "NamedBarrier", "storage": "PipeStorage",
          "ndrange": "Struct %i32 %i64"}

# These have forms of their own in IR, and other tests.
PLAIN_CLASSES = {"Miscellaneous", "Debug", "Annotation", "Extension", "Mode-Setting", "Memory",
                 "Type-Declaration", "Constant-Creation", "Function", "Composite", "Control-Flow"}
PLAIN = re.compile(r"Op(.*Matrix.*|OuterProduct|Select|Bitcast|Convert.*Ptr.*|PtrCastToGeneric"
                   r"|GenericCastToPtr|QuantizeToF16|ConstantPipeStorage)")
# Clang emits the first kind without a declaration, and its header lacks
# cl_khr_work_group_uniform_arithmetic.
UNDECLARED = re.compile(r"llvm\..*|printf|__(?!spirv_)\w+|_Z\d+work_group_(reduce|scan_..clusive)_"
                        r"(mul(Dh|[fdijlm])|(and|or|xor)[ijlm]|logical_(and|or|xor)i)")


def vector(scalar, lanes):
    return scalar if lanes == 1 else f"v{lanes}{scalar}"


def shapes(scalars, lanes=(1, 3, 16)):
    return [vector(scalar, count) for scalar in scalars for count in lanes]


def like(shape, scalar):
    return re.match(r"(v\d+)?", shape)[0] + scalar


def case(opcodes, result, *operands, sayable=True, decoration=None):
    """An operand is a type for a run-time value, VALUE:TYPE, =TEXT, or a list of choices."""
    choices = [each if isinstance(each, list) else [each] for each in operands]
    for opcode, chosen in product(opcodes.split(), product(*choices)):
        yield opcode, result, chosen, sayable, decoration


def arithmetic():
    for t in shapes(INTS):
        yield from case("SNegate Not BitReverse", t, t)
        yield from case("IAdd ISub IMul UDiv SDiv UMod SRem SMod BitwiseOr BitwiseXor BitwiseAnd "
                        "ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical", t, t, t)
        yield from case("IEqual INotEqual " + " ".join(map("".join, product(
            "US", ["GreaterThan", "LessThan"], ["", "Equal"]))), like(t, "bool"), t, t)
        yield from case("IAddCarry ISubBorrow UMulExtended SMulExtended", f"pair.{t}", t, t)
        yield from case("BitCount", like(t, "i32"), t)
        yield from case("BitFieldInsert", t, t, t, ["i8", "1:i32"], ["i64", "i32"])
        yield from case("BitFieldSExtract BitFieldUExtract", t, t, ["i8", "1:i32"], ["i64", "i32"])
    for t in shapes(FLOATS):
        yield from case("FNegate", t, t)
        yield from case("FAdd FSub FMul FDiv FRem FMod", t, t, t)
        yield from case("IsNan IsInf IsFinite IsNormal SignBitSet", like(t, "bool"), t)
        yield from case("LessOrGreater Ordered Unordered " + " ".join(map("".join, product(
            ["FOrd", "FUnord"], ["Equal", "NotEqual", "LessThan", "GreaterThan", "LessThanEqual",
                                 "GreaterThanEqual"]))), like(t, "bool"), t, t)
    for t in shapes(["bool"]):
        yield from case("LogicalNot", t, t)
        yield from case("LogicalEqual LogicalNotEqual LogicalOr LogicalAnd", t, t, t)
    for lanes in (2, 3, 4, 8, 16):
        yield from case("Any All", "bool", vector("bool", lanes))
        for scalar in FLOATS:
            t = vector(scalar, lanes)
            yield from case("Dot", scalar, t, t)
            yield from case("VectorTimesScalar", t, t, scalar)
    for t, result in product(["i32", "v4i8", "v2i16", "v3i8", "v8i16"], ["i16", "i32", "i64"]):
        packing = ["=PackedVectorFormat4x8Bit"] * (t == "i32")
        yield from case("SDot UDot SUDot", result, t, t, *packing)
        yield from case("SDotAccSat UDotAccSat SUDotAccSat", result, t, t, result, *packing)


def conversions():
    rounded, saturated = "FPRoundingMode RTN", "SaturatedConversion"
    for opcodes, sources, targets, decorations in [
            ("ConvertFToU ConvertFToS", FLOATS, INTS, [rounded, saturated]),
            ("ConvertSToF ConvertUToF", INTS, FLOATS, [rounded]),
            ("UConvert SConvert", INTS, INTS, [saturated]), ("FConvert", FLOATS, FLOATS, [rounded]),
            ("SatConvertSToU SatConvertUToS", INTS, INTS, [])]:
        for t, target, decoration in product(shapes(sources, (1, 3)), targets, [None] + decorations):
            if like(t, target) != t or "Sat" in opcodes:
                yield from case(opcodes, like(t, target), t, decoration=decoration)
    for space in "glp":
        yield from case("GenericCastToPtrExplicit", space + "*f32", "x*f32", "=" + CLASSES[space])
    yield from case("GenericPtrMemSemantics", "i32", ["x*f32", "x*i8"])


def atomics():
    yield from case("ControlBarrier", None, ANY_SCOPE[2:], ANY_SCOPE, SEMANTICS)
    yield from case("ControlBarrier", None, CROSS_DEVICE, ANY_SCOPE, SEMANTICS[0])
    yield from case("ControlBarrier", None, CROSS_DEVICE, ANY_SCOPE, SEMANTICS[1:], sayable=False)
    yield from case("ControlBarrier", None, DEVICE, ANY_SCOPE, SEMANTICS, sayable=False)
    yield from case("MemoryBarrier", None, ANY_SCOPE, SEMANTICS)
    yield from case("AtomicIAdd", "i32", "g*i32", ANY_SCOPE, SEMANTICS, "i32")
    for space, (scope, order) in product(CLASSES, [(DEVICE, "0x210:i32"), (RUN_TIME, RUN_TIME)]):
        yield from case("AtomicFlagTestAndSet", "bool", space + "*i32", scope, order)
        yield from case("AtomicFlagClear", None, space + "*i32", scope, order)
        for t in INTS + FLOATS:
            head, exists = (f"{space}*{t}", scope, order), t not in ("i8", "i16")
            yield from case("AtomicLoad", t, *head, sayable=exists)
            yield from case("AtomicStore", None, *head, t, sayable=exists)
            yield from case("AtomicExchange", t, *head, t, sayable=exists)
            if t in FLOATS:
                yield from case("AtomicFAddEXT AtomicFMinEXT AtomicFMaxEXT", t, *head, t)
                continue
            yield from case("AtomicIIncrement AtomicIDecrement", t, *head, sayable=exists)
            yield from case("AtomicIAdd AtomicISub AtomicSMin AtomicUMin AtomicSMax AtomicUMax "
                            "AtomicAnd AtomicOr AtomicXor", t, *head, t, sayable=exists)
            yield from case("AtomicCompareExchange AtomicCompareExchangeWeak", t, *head, order, t, t,
                            sayable=exists)
    yield from case("NamedBarrierInitialize", "named", "i32", sayable=False)
    yield from case("MemoryNamedBarrier", None, "named", WORK_GROUP, "0:i32", sayable=False)


def groups():
    def named(prefix, names, suffix=""):
        return " ".join(prefix + name + suffix for name in names.split())

    part = "GroupNonUniform"
    for scalars, basic, others in [(INTS, "IAdd UMin SMin UMax SMax", "IMul BitwiseAnd BitwiseOr BitwiseXor"),
                                   (FLOATS, "FAdd FMin FMax", "FMul"),
                                   (["bool"], "", "LogicalAnd LogicalOr LogicalXor")]:
        for t in shapes(scalars, (1, 2)):
            uniform, partial = named("Group", basic) + " " + named("Group", others, "KHR"), named(part, f"{basic} {others}")
            yield from case(uniform, t, GROUPS, SCANS, t)
            yield from case(partial, t, SUB_GROUP, SCANS, t)
            yield from case(partial, t, RUN_TIME, "=ClusteredReduce", t, "4:i64")
            yield from case(partial, t, WORK_GROUP, "=Reduce", t, sayable=False)
            yield from case("GroupBroadcast", t, GROUPS, t, ["i32", "1:i64"])
            yield from case("GroupBroadcast", t, WORK_GROUP, t, ["v2i32", "v3i64"])
            yield from case(part + "AllEqual", "bool", SUB_GROUPS, t)
            yield from case(part + "BroadcastFirst", t, SUB_GROUPS, t)
            yield from case(named(part, "Broadcast Shuffle ShuffleXor ShuffleUp ShuffleDown RotateKHR "
                                        "QuadBroadcast"), t, SUB_GROUPS, t, ["i32", "1:i64"])
            yield from case(part + "RotateKHR", t, SUB_GROUP, t, "i16", "4:i32")
            yield from case(part + "QuadSwap", t, SUB_GROUPS, t, "2:i32")
    yield from case("GroupIAdd", "i32", DEVICE, "=Reduce", "i32", sayable=False)
    yield from case("GroupAll GroupAny", "bool", GROUPS, "bool")
    yield from case(part + "Elect", "bool", SUB_GROUPS)
    yield from case(named(part, "All Any"), "bool", SUB_GROUPS, "bool")
    yield from case(part + "Ballot", "v4i32", SUB_GROUPS, "bool")
    yield from case(part + "InverseBallot", "bool", SUB_GROUPS, "v4i32")
    for t in INTS:
        yield from case(part + "BallotBitExtract", "bool", SUB_GROUPS, "v4i32", t)
        yield from case(part + "BallotBitCount", t, SUB_GROUPS, SCANS, "v4i32")
        yield from case(named(part, "BallotFindLSB BallotFindMSB"), t, SUB_GROUPS, "v4i32")
    for t, (to, source) in product(shapes(INTS + FLOATS) + ["pair.i32"], ["lg", "gl"]):
        for scope in [WORK_GROUP, RUN_TIME, SUB_GROUP]:
            yield from case("GroupAsyncCopy", "event", scope, f"{to}*{t}", f"{source}*{t}", "i64", "1:i64",
                            "event", sayable=scope != SUB_GROUP)
    yield from case("GroupWaitEvents", None, [WORK_GROUP, RUN_TIME], "i32", ["p*event", "x*event"])
    for t in ["i64", "v2i32"]:
        yield from case("ReadClockKHR", t, [DEVICE] + GROUPS)


def images():
    for kind, coordinates, sizes in IMAGES:
        source, target = f"image.{kind}.ReadOnly", f"image.{kind}.WriteOnly"
        position, is_buffer = vector("i32", coordinates), "Buffer" in kind
        for texel in ["f32"] if ".1." in kind else ["v4f16", "v4f32", "v4i32"]:
            yield from case("ImageRead", texel, [source, f"image.{kind}.ReadWrite"], position)
            yield from case("ImageFetch", texel, source, position)
            yield from case("ImageWrite", None, target, position, texel)
            if not is_buffer:
                positions = [position, like(position, "f32")]
                yield from case("ImageSampleExplicitLod", texel, "+" + source, positions, "=Lod", "0:f32")
                yield from case("ImageSampleExplicitLod", texel, "sampled." + source, position, "=Lod",
                                "0:f32", sayable=False)
        for t in ["i32", "i64"]:
            yield from case("ImageQueryFormat ImageQueryOrder", t, [source, target])
            yield from case("ImageQuerySize", vector(t, sizes), [source, target])
            if not is_buffer:
                yield from case("ImageQuerySizeLod", vector(t, sizes), source, ["0:i32", "i32"])
                yield from case("ImageQueryLevels", t, source)
        if not is_buffer:
            yield from case("Image", source, "+" + source)
    yield from case("ImageSampleExplicitLod", "v4f32", "+image.2D.0.0.ReadOnly", "v2f32", "=Lod", "f32")
    yield from case("ImageSampleExplicitLod", "v4f32", "+image.2D.0.0.ReadOnly", "v2f32", "=Grad", "v2f32", "v2f32")
    yield from case("ImageRead", "v4f32", "msaa.2D.0.0.ReadOnly", "v2i32", "=Sample", "i32")
    yield from case("ImageQuerySamples", "i32", "msaa.2D.0.0.ReadOnly")


def pipes_and_queues():
    for verb, pipe in [("Read", "source"), ("Write", "sink")]:
        yield from case(f"{verb}Pipe", "i32", pipe, "x*f32", *PACKET)
        yield from case(f"Reserved{verb}Pipe", "i32", pipe, "reserve", "i32", "x*f32", *PACKET)
        yield from case(f"Reserve{verb}PipePackets", "reserve", pipe, "i32", *PACKET)
        yield from case(f"Commit{verb}Pipe", None, pipe, "reserve", *PACKET)
        yield from case(f"GroupReserve{verb}PipePackets", "reserve", GROUPS, pipe, "i32", *PACKET)
        yield from case(f"GroupCommit{verb}Pipe", None, GROUPS, pipe, "reserve", *PACKET)
        yield from case("GetNumPipePackets GetMaxPipePackets", "i32", pipe, *PACKET)
    yield from case("CreatePipeFromPipeStorage", "source", "storage", sayable=False)
    yield from case("IsValidReserveId", "bool", "reserve")
    yield from case("GetDefaultQueue", "queue")
    yield from case("CreateUserEvent", "clock")
    yield from case("RetainEvent ReleaseEvent", None, "clock")
    yield from case("IsValidEvent", "bool", "clock")
    yield from case("SetUserEventStatus", None, "clock", "i32")
    yield from case("CaptureEventProfilingInfo", None, "clock", "i32", "g*i64")
    yield from case("EnqueueMarker", "i32", "queue", "i32", "x*clock", "x*clock")
    yield from case("BuildNDRange", "ndrange", "i64", "i64", "i64")
    yield from case("EnqueueKernel", "i32", "queue", "i32", "ndrange", "i32", "x*clock", "x*clock", *BLOCK)
    yield from case("GetKernelNDrangeSubGroupCount GetKernelNDrangeMaxSubGroupSize", "i32", "ndrange", *BLOCK)
    yield from case("GetKernelWorkGroupSize GetKernelPreferredWorkGroupSizeMultiple", "i32", *BLOCK)
    yield from case("GetKernelMaxNumSubgroups", "i32", *BLOCK, sayable=False)
    yield from case("GetKernelLocalSizeForSubgroupCount", "i32", "i32", *BLOCK, sayable=False)


CASES = [*arithmetic(), *conversions(), *atomics(), *groups(), *images(), *pipes_and_queues()]


class Module:
    def __init__(self):
        self.declared, self.decorations, self.code = {}, [], []

    def declare(self, name, text):
        name = "%" + re.sub(r"\W", "_", name)
        self.declared.setdefault(name, text)
        return name

    def type(self, t):
        head, _, rest = t.partition(".")
        if t in OPAQUE:
            text = OPAQUE[t]
        elif t[1] == "*":
            text = f"Pointer {CLASSES[t[0]]} {self.type(t[2:])}"
        elif head == "pair":
            text = f"Struct {self.type(rest)} {self.type(rest)}"
        elif head == "sampled":
            text = f"SampledImage {self.type(rest)}"
        elif rest:
            dim, depth, arrayed, access = rest.split(".")
            text = f"Image %void {dim} {depth} {arrayed} {int(head == 'msaa')} 0 Unknown {access}"
        elif match := re.fullmatch(r"v(\d+)(.*)", t):
            text = f"Vector {self.type(match[2])} {match[1]}"
        else:
            text = f"Int {t[1:]} 0" if t[0] == "i" else f"Float {t[1:]}"
        return self.declare(t, "OpType" + text)

    def add(self, name, opcode, result, operands, decoration):
        params, body, words = [], [], []

        def parameter(t):
            params.append(self.type(t))
            return f"%{name}_{len(params)}"

        for operand in operands:
            value, _, t = operand.rpartition(":")
            if operand[0] == "=":
                words.append(operand[1:])
            elif operand[0] == "+":
                body.append(f"%{name}_pair = OpSampledImage {self.type('sampled.' + t[1:])} "
                            f"{parameter(t[1:])} {parameter('sampler')}")
                words.append(f"%{name}_pair")
            else:
                words.append(self.declare(operand, f"OpConstant {self.type(t)} {value}") if value else parameter(t))
        returned = self.type(result or "void")
        signature = " ".join([returned, *params])
        self.decorations.append(f'OpDecorate %{name} LinkageAttributes "{name}" Export')
        if decoration:
            self.decorations.append(f"OpDecorate %{name}_value {decoration}")
        self.code += [f"%{name} = OpFunction {returned} None {self.declare('_' + signature, 'OpTypeFunction ' + signature)}",
                      *(f"%{name}_{number} = OpFunctionParameter {t}" for number, t in enumerate(params, 1)),
                      f"%{name}_entry = OpLabel", *body,
                      (f"%{name}_value = Op{opcode} {returned} " if result else f"Op{opcode} ") + " ".join(words),
                      f"OpReturnValue %{name}_value" if result else "OpReturn", "OpFunctionEnd"]


def write(grammar):
    swept = {"Op" + each[0] for each in CASES} | {"OpSampledImage"}
    for entry in json.loads(Path(grammar, "spirv.core.grammar.json").read_text())["instructions"]:
        needs = set(entry.get("capabilities", []))
        for_shaders = needs and needs <= {"Shader", "Geometry", "GeometryStreams", "SparseResidency",
                                          "DerivativeControl", "ImageQuery"}
        if re.fullmatch(r"1\.\d", entry["version"]) and not for_shaders and entry["opcode"] < 5000:
            assert entry["opname"] in swept or entry["class"] in PLAIN_CLASSES or PLAIN.fullmatch(entry["opname"]), entry["opname"]
    module = Module()
    for t in ["void", "i32", "i64"]:
        module.type(t)
    module.add("block", "Nop", None, [], None)
    for number, (opcode, result, operands, _, decoration) in enumerate(CASES):
        module.add(f"case{number}", opcode, result, operands, decoration)
    print("OpCapability Addresses", "OpCapability Kernel", "OpCapability Linkage", "OpMemoryModel Physical64 OpenCL",
          *module.decorations, *(f"{name} = {text}" for name, text in module.declared.items()), *module.code, sep="\n")


def check(header, module, warnings):
    declared = set(re.findall(r'"mangledName": "(\w+)"', Path(header).read_text()))
    warned = set(re.findall(r"no builtin for this use of (\w+)", Path(warnings).read_text()))
    bodies = dict(re.findall(r"^define [^@]*@case(\d+)\((.*?)^}", Path(module).read_text(), re.S | re.M))
    faults = 0
    for number, (opcode, result, operands, sayable, _) in enumerate(CASES):
        unknown = [symbol for symbol in re.findall(r"@([\w.]+)\(", bodies[str(number)])
                   if symbol not in declared and not UNDECLARED.fullmatch(symbol)]
        is_named = unknown and all(any(f"_Z{len(name)}{name}" in symbol for name in warned) for symbol in unknown)
        if unknown if sayable else not is_named:
            print(opcode, result, *operands, "calls", *unknown)
            faults += 1
    print(f"{len(CASES)} cases, {sum(not each[3] for each in CASES)} that OpenCL C cannot say, {faults} faults")
    return faults


if __name__ == "__main__":
    sys.exit(bool({"write": write, "check": check}[sys.argv[1]](*sys.argv[2:])))

// Which of a module's capabilities and extensions a part of its code needs.
//
// The grammar names a capability for most tokens, and the tables here cover
// those that follow from a type or a width. One that neither explains may be
// needed by any code, and so stays for all of it.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Module/Usage.h"

namespace spirv_bridge::core {
using spv::Capability;
using spv::Instruction;

namespace {

constexpr Features HalfArithmetic = feature::ofAspect(AspectId::fp16),
                   Atomic64 = feature::ofAspect(AspectId::atomic64);

/// Each is needed exactly while the feature beside it is used.
constexpr std::pair<Capability, Features> ByFeature[] = {
    {Capability::Float64, feature::DoubleType},
    {Capability::Float16, feature::HalfValue},
    {Capability::Float16Buffer, feature::HalfType},
    {Capability::AtomicFloat16AddEXT, HalfArithmetic | feature::Atomic16},
    {Capability::AtomicFloat16MinMaxEXT, HalfArithmetic | feature::Atomic16},
    {Capability::Int64Atomics, Atomic64},
    {Capability::AtomicFloat64AddEXT, Atomic64},
    {Capability::AtomicFloat64MinMaxEXT, Atomic64},
    {Capability::ImageBasic, feature::ImageType},
    {Capability::ImageReadWrite, feature::ImageType},
    {Capability::ImageMipmap, feature::ImageType},
    {Capability::LiteralSampler, feature::ImageType},
    {Capability::Sampled1D, feature::ImageType},
    {Capability::Image1D, feature::ImageType},
    {Capability::SampledBuffer, feature::ImageType},
    {Capability::ImageBuffer, feature::ImageType},
    {Capability::HWThreadQueryINTEL, feature::HWThreads},
    {Capability::BFloat16ArithmeticINTEL, feature::BFloatArithmetic},
};

/// The capabilities of each are needed for the feature, besides their tokens.
constexpr std::pair<std::string_view, Features> ByExtension[] = {
    {"SPV_INTEL_arbitrary_precision_integers", feature::OddInteger},
    {"SPV_ALTERA_arbitrary_precision_integers", feature::OddInteger},
    {"SPV_INTEL_int4", feature::OddInteger},
    {"SPV_INTEL_vector_compute", feature::OddVector},
    {"SPV_EXT_long_vector", feature::OddVector},
    {"SPV_INTEL_masked_gather_scatter", feature::PointerVector},
    {"SPV_INTEL_16bit_atomics", feature::Atomic16},
    {"SPV_KHR_bfloat16", feature::BFloatType},
};

/// The core capabilities that are needed for their tokens alone.
constexpr std::array ByTokens{
    Capability::Pipes,          Capability::PipeStorage,
    Capability::DeviceEnqueue,  Capability::SubgroupDispatch,
    Capability::NamedBarrier,   Capability::Groups,
    Capability::GroupNonUniform};

Features featuresBehind(const spv::Token &Known) {
  Features Found = 0;
  for (const spv::Extension Each : Known.extensions())
    for (const auto &[Name, Feature] : ByExtension)
      if (spv::nameOf(Each) == Name)
        Found |= Feature;
  return Found;
}

/// Adds to the list all that it implies.
void addImplied(std::vector<Capability> &List) {
  for (size_t I = 0; I < List.size(); ++I)
    if (const spv::Token *Known = spv::lookup(List[I]))
      for (const Capability Implied : Known->capabilities())
        if (std::ranges::count(List, Implied) == 0)
          List.push_back(Implied);
}

} // namespace

void UsageGraph::numberDeclarations() {
  std::set<Capability> Seen;
  std::erase_if(Declared.Capabilities,
                [&](Capability Each) { return !Seen.insert(Each).second; });
  std::vector<Capability> All = Declared.Capabilities;
  addImplied(All);
  size_t Next = 0;
  const size_t Room = DeclarationSet().size();
  for (const Capability Each : All)
    if (Next < Room)
      CapabilityPlaces[Each] = Next++;
  for (const std::string_view Name : Declared.Extensions)
    if (const auto Known = spv::parseExtension(Name); Known && Next < Room)
      ExtensionPlaces[*Known] = Next++;
}

void UsageGraph::addNamedBy(const spv::Token *Known,
                            DeclarationSet &Named) const {
  if (!Known)
    return;
  // Any one of a token's capabilities will do, and every module has this one.
  if (std::ranges::count(Known->capabilities(), Capability::Kernel) == 0)
    for (const Capability Each : Known->capabilities())
      if (const auto Found = CapabilityPlaces.find(Each);
          Found != CapabilityPlaces.end())
        Named.set(Found->second);
  for (const spv::Extension Each : Known->extensions())
    if (const auto Found = ExtensionPlaces.find(Each);
        Found != ExtensionPlaces.end())
      Named.set(Found->second);
}

DeclarationSet UsageGraph::namedBy(Instruction Inst) const {
  DeclarationSet Named;
  const spv::Token *Known = spv::lookup(Inst.opcode());
  // There is no telling what an unknown instruction needs. But pipes and queues
  // show in their types, and must not refuse a kernel that has none.
  if (!Known) {
    Named.set();
    for (const Capability Each : {Capability::Pipes, Capability::DeviceEnqueue})
      if (CapabilityPlaces.contains(Each))
        Named.reset(CapabilityPlaces.at(Each));
    return Named;
  }
  addNamedBy(Known, Named);
  // The grammar does not have the exact operands of these.
  if (Inst.opcode() == spv::Op::Switch || spv::isContinuation(Inst.opcode()))
    return Named;
  spv::forEachOperand(Inst, [&](spv::OperandKind Kind, auto Words) {
    if (Kind == spv::OperandKind::LiteralSpecConstantOpInteger)
      addNamedBy(spv::lookup(spv::Op(Words[0])), Named);
    if (spv::categoryOf(Kind) == spv::Category::ValueEnum)
      addNamedBy(spv::lookup(Kind, Words[0]), Named);
    if (spv::categoryOf(Kind) == spv::Category::BitEnum)
      for (spv::Word Bits = Words[0]; Bits != 0; Bits &= Bits - 1)
        addNamedBy(spv::lookup(Kind, Bits & -Bits), Named);
  });
  return Named;
}

bool UsageGraph::isNeeded(Capability Which, const Usage &Used) const {
  for (const auto &[Listed, Feature] : ByFeature)
    if (Listed == Which)
      return Used.Bits & Feature;
  const spv::Token *Known = spv::lookup(Which);
  const auto Place = CapabilityPlaces.find(Which);
  if (!Known || Place == CapabilityPlaces.end() ||
      Which == Capability::Kernel || Which == Capability::Addresses ||
      Which == Capability::Linkage)
    return true;
  const Features Behind = featuresBehind(*Known);
  if ((Used.Named | NamedOutsideUnits)[Place->second] || (Used.Bits & Behind))
    return true;
  if (NamedAnywhere[Place->second] || Behind ||
      std::ranges::count(ByTokens, Which) != 0)
    return false;
  // One that adds operand types to another's instructions goes with that one.
  if (Which == Capability::DotProductInputAll ||
      Which == Capability::DotProductInput4x8Bit ||
      Which == Capability::DotProductInput4x8BitPacked)
    return isNeeded(Capability::DotProduct, Used);
  return Known->extensions().empty() ||
         std::ranges::all_of(Known->capabilities(), [&](Capability Implied) {
           return isNeeded(Implied, Used);
         });
}

Declarations UsageGraph::declared() const {
  std::vector<Capability> Implied;
  for (const Capability Each : Declared.Capabilities)
    if (const spv::Token *Known = spv::lookup(Each))
      Implied.insert(Implied.end(), Known->capabilities().begin(),
                     Known->capabilities().end());
  addImplied(Implied);
  Declarations Result = Declared;
  std::erase_if(Result.Capabilities, [&](Capability Each) {
    return std::ranges::count(Implied, Each) != 0;
  });
  return Result;
}

Declarations UsageGraph::declarationsFor(const Usage &Used) const {
  Declarations Result;
  std::set<spv::Extension> OfDropped, OfKept;
  std::vector<Capability> Pending = Declared.Capabilities;
  std::set<Capability> Seen;
  for (size_t I = 0; I < Pending.size(); ++I) {
    const Capability Next = Pending[I];
    if (!Seen.insert(Next).second)
      continue;
    if (isNeeded(Next, Used)) {
      Result.Capabilities.push_back(Next);
      continue;
    }
    const spv::Token &Known = *spv::lookup(Next);
    OfDropped.insert(Known.extensions().begin(), Known.extensions().end());
    // The module may rely on what it implied: Int64Atomics declares Int64.
    Pending.insert(Pending.end(), Known.capabilities().begin(),
                   Known.capabilities().end());
    if (Next == Capability::Float16)
      Pending.push_back(Capability::Float16Buffer);
  }

  std::vector<Capability> Kept = Result.Capabilities;
  addImplied(Kept);
  for (const Capability Each : Kept)
    if (const spv::Token *Known = spv::lookup(Each))
      OfKept.insert(Known->extensions().begin(), Known->extensions().end());
  const auto Stays = [&](spv::Extension Which) {
    const auto Place = ExtensionPlaces.find(Which);
    return Place == ExtensionPlaces.end() || OfKept.contains(Which) ||
           (Used.Named | NamedOutsideUnits)[Place->second] ||
           !(NamedAnywhere[Place->second] || OfDropped.contains(Which));
  };
  for (const std::string_view Name : Declared.Extensions)
    if (const auto Known = spv::parseExtension(Name); !Known || Stays(*Known))
      Result.Extensions.insert(Name);
  return Result;
}

} // namespace spirv_bridge::core

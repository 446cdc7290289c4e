// Runs Clang, and gives its IR to the writer. Clang's code generator is used
// without its back end, which would bring all of LLVM's passes into the
// library.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Stages.h"
#include "spirv-bridge/Translator.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Frontend/Utils.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace spirv_bridge::clc {
namespace {

/// Each is written only if the source uses the OpenCL C extension behind it.
constexpr std::string_view Extensions[] = {
    "SPV_EXT_shader_atomic_float16_add",   "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max", "SPV_INTEL_bfloat16_conversion",
    "SPV_INTEL_hw_thread_queries",         "SPV_KHR_bit_instructions",
    "SPV_KHR_integer_dot_product",         "SPV_KHR_subgroup_rotate"};

std::string replaceAll(StringRef Text, StringRef Old, StringRef New) {
  return join(split(Text, Old), New);
}

bool run(clang::FrontendAction &Action, const CommandLine &Command,
         vfs::FileSystem &Files, raw_ostream &Log) {
  std::vector<const char *> Arguments;
  for (const std::string &Each : Command.Arguments)
    Arguments.push_back(Each.c_str());
  auto Invocation = std::make_shared<clang::CompilerInvocation>();
  clang::DiagnosticOptions Early;
  clang::DiagnosticsEngine Complaints(
      clang::DiagnosticIDs::create(), Early,
      new clang::TextDiagnosticPrinter(Log, Early));
  if (!clang::CompilerInvocation::CreateFromArgs(*Invocation, Arguments,
                                                 Complaints))
    return false;

  clang::CompilerInstance Compiler(Invocation);
  Compiler.setVirtualFileSystem(&Files);
  Compiler.createDiagnostics(
      new clang::TextDiagnosticPrinter(Log, Compiler.getDiagnosticOpts()));
  Compiler.setVerboseOutputStream(Log);
  return Compiler.ExecuteAction(Action);
}

struct InputCollector : clang::PreprocessorFrontendAction {
  void ExecuteAction() override {
    clang::CompilerInstance &Compiler = getCompilerInstance();
    raw_string_ostream OS(Input);
    clang::PreprocessorOutputOptions How;
    How.ShowCPP = true;
    clang::DoPrintPreprocessedInput(Compiler.getPreprocessor(), &OS, How);

    // Diagnostics and debug info depend on what the preprocessor leaves out.
    const clang::SourceManager &Sources = Compiler.getSourceManager();
    for (unsigned Index = 0; Index < Sources.local_sloc_entry_size(); ++Index)
      if (const auto &Entry = Sources.getLocalSLocEntry(Index); Entry.isFile())
        OS << Entry.getFile()
                  .getContentCache()
                  .getBufferDataIfLoaded()
                  .value_or("");
  }
  std::string Input;
};

/// As CL_KERNEL_ATTRIBUTES has them: `vec_type_hint(uint4)`. SPIR-V would lose
/// the sign of that type.
std::string attributesOf(const clang::FunctionDecl &Kernel) {
  SmallVector<std::string> All;
  for (const clang::Attr *Each : Kernel.attrs()) {
    std::string Printed;
    raw_string_ostream OS(Printed);
    Each->printPretty(OS, Kernel.getASTContext().getPrintingPolicy());
    StringRef Text = StringRef(Printed).trim();
    if (!Each->isImplicit() && Text.consume_front("__attribute__((") &&
        Text.consume_back("))"))
      All.push_back(replaceAll(Text, ", ", ","));
  }
  std::string Line = join(All, " ");
  std::ranges::replace_if(Line, isSpace, ' ');
  return Line;
}

/// clGetKernelArgInfo finds them as the names of the parameters' ids.
void nameParameters(Function &Kernel) {
  const MDNode *Names = Kernel.getMetadata("kernel_arg_name");
  for (auto [Parameter, Name] : zip(Kernel.args(), Names->operands()))
    Parameter.setName(cast<MDString>(Name)->getString());
}

struct IRGenerator : clang::ASTFrontendAction {
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &Compiler, StringRef) override {
    auto Made = clang::CreateLLVMCodeGen(Compiler, "program", Context);
    Generator = Made.get();
    return Made;
  }

  void EndSourceFileAction() override {
    if (getCompilerInstance().getDiagnostics().hasErrorOccurred())
      return;
    IR = Generator->ReleaseModule();
    DescribesParameters =
        getCompilerInstance().getCodeGenOpts().EmitOpenCLArgMetadata;
    Context.setDiscardValueNames(false);
    for (Function &F : *IR) {
      if (F.getCallingConv() != CallingConv::SPIR_KERNEL || F.isDeclaration())
        continue;
      if (DescribesParameters)
        nameParameters(F);
      if (const auto *Declared = dyn_cast_or_null<clang::FunctionDecl>(
              Generator->GetDeclForMangledName(F.getName())))
        Attributes += F.getName().str() + " " + attributesOf(*Declared) + "\n";
    }
  }

  LLVMContext Context;
  clang::CodeGenerator *Generator = nullptr;
  std::unique_ptr<Module> IR;
  std::string Attributes;
  bool DescribesParameters = false;
};

} // namespace

std::optional<std::string> collectInput(const CommandLine &Command,
                                        vfs::FileSystem &Files) {
  InputCollector Collector;
  raw_null_ostream Ignored;
  if (!run(Collector, Command, Files, Ignored))
    return std::nullopt;
  return std::move(Collector.Input);
}

Output compile(const CommandLine &Command, vfs::FileSystem &Files,
               uint32_t SPIRVVersion) {
  Output Out;
  raw_string_ostream Log(Out.Log);
  IRGenerator Generator;
  if (run(Generator, Command, Files, Log)) {
    WriteOptions How;
    How.MaxVersion = std::min(Version(SPIRVVersion), Version::V1_6);
    How.PromoteAllocas = true;
    How.PreserveKernelArgTypes = Generator.DescribesParameters;
    for (std::string_view Name : Extensions)
      How.Extensions.set(Name);
    How.OnWarning = [&](std::string_view Message) {
      Log << "warning: " << Message << '\n';
    };
    if (auto Words = writeSPIRV(*Generator.IR, How))
      Out.SPIRV.assign(reinterpret_cast<const char *>(Words->data()),
                       Words->size() * sizeof(uint32_t));
    else
      Log << "error: " << toString(Words.takeError()) << '\n';
    Out.Attributes = std::move(Generator.Attributes);
  }
  Out.Log = replaceAll(Out.Log, ProgramFolder, "");
  return Out;
}

} // namespace spirv_bridge::clc

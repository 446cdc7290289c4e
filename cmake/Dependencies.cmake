# Finds LLVM, Python, the SPIR-V grammar and the programs of SPIRV-Tools.

# LLVM's package matches one version only, so the range is checked here.
find_package(LLVM REQUIRED CONFIG HINTS
  /usr/lib/llvm-22 /usr/lib/llvm-21 /usr/lib/llvm-20 /usr/lib/llvm-19)
if(LLVM_VERSION_MAJOR LESS 19 OR LLVM_VERSION_MAJOR GREATER 22)
  message(FATAL_ERROR "${LLVM_DIR} has LLVM ${LLVM_PACKAGE_VERSION}. Set "
    "LLVM_DIR to the folder of LLVMConfig.cmake in LLVM 19, 20, 21 or 22.")
endif()
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

# What ./dev has installed comes after CMAKE_PREFIX_PATH and before the system.
if(DEFINED ENV{SPIRV_BRIDGE_CACHE})
  set(DevPrefix $ENV{SPIRV_BRIDGE_CACHE}/deps)
else()
  set(DevPrefix $ENV{HOME}/.cache/spirv-bridge/deps)
endif()

find_path(SPIRV_GRAMMAR_DIR spirv.core.grammar.json
  HINTS ${DevPrefix}/include PATH_SUFFIXES spirv/unified1
  DOC "The folder of the JSON grammars of SPIRV-Headers")
if(SPIRV_GRAMMAR_DIR)
  file(STRINGS ${SPIRV_GRAMMAR_DIR}/spirv.core.grammar.json IsRecent
    REGEX "OpTypeVectorIdEXT" LIMIT_COUNT 1)
endif()
if(NOT IsRecent)
  unset(SPIRV_GRAMMAR_DIR CACHE)
  message(FATAL_ERROR "SPIRV-Headers 1.4.350 or newer was not found. Add its "
    "prefix to CMAKE_PREFIX_PATH, or let ./dev build install it.")
endif()

# Without them the tool looks on PATH when it needs one.
find_path(SPIRV_TOOLS_DIR spirv-val HINTS ${DevPrefix} PATH_SUFFIXES bin
  DOC "The folder of spirv-as, spirv-dis and spirv-val")
if(NOT SPIRV_TOOLS_DIR)
  set(SPIRV_TOOLS_DIR ${CMAKE_INSTALL_FULL_BINDIR})
endif()

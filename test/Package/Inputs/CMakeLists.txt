# A user's project. With -DREPOSITORY=URL it builds spirv-bridge itself.
cmake_minimum_required(VERSION 3.25)
project(consumer C CXX)

if(REPOSITORY)
  string(APPEND CMAKE_CXX_FLAGS " -fno-exceptions -fno-rtti") # as LLVM's
  include(FetchContent)
  FetchContent_Declare(spirv-bridge GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(spirv-bridge)
else()
  find_package(SPIRVBridge 0.2 REQUIRED)
  add_executable(devices Devices.cpp)
  target_link_libraries(devices PRIVATE SPIRVBridge::SPIRVBridgeRuntime)
endif()

find_package(Threads REQUIRED)
add_executable(threads Threads.cpp)
target_link_libraries(threads PRIVATE SPIRVBridge::SPIRVBridge Threads::Threads)
add_executable(khronos Khronos.cpp)
target_link_libraries(khronos PRIVATE SPIRVBridge::LLVMSPIRVLib)
add_executable(khronos-shared Khronos.cpp)
target_link_libraries(khronos-shared PRIVATE SPIRVBridge::LLVMSPIRVLibShared)
add_executable(bytes Bytes.c)
target_link_libraries(bytes PRIVATE SPIRVBridge::SPIRVBridgeC Threads::Threads)

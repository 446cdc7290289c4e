// The small extensions. The first number printed is the line of a failed check.
// FLAGS: --spirv-ext=+SPV_INTEL_ternary_bitwise_function,+SPV_INTEL_sigmoid,+SPV_INTEL_tensor_float32_conversion,+SPV_KHR_shader_clock,+SPV_INTEL_predicated_io,+SPV_INTEL_shader_integer_functions2
// LAUNCH: --arg 'i32[2]' --arg i32:0
// PRINTS: arg 0: 0 1
#define EXPECT(...) if (!(__VA_ARGS__)) failed[0] = __LINE__
#define BUILTIN __attribute__((overloadable))
uint BUILTIN __spirv_BitwiseFunctionINTEL(uint, uint, uint, uint);
float BUILTIN __spirv_FSigmoidINTEL(float);
float BUILTIN __spirv_RoundFToTF32INTEL(float);
ulong BUILTIN __spirv_ReadClockKHR(int);
int BUILTIN __spirv_PredicatedLoadINTEL(global int *, bool, int);
void BUILTIN __spirv_PredicatedStoreINTEL(global int *, int, bool);
int BUILTIN __spirv_IAverageRoundedINTEL(int, int);
int BUILTIN __spirv_IMul32x16INTEL(int, int);
kernel void vendors(global int *failed, int zero) {
  EXPECT(__spirv_BitwiseFunctionINTEL(0xAA + zero, 0xCC + zero, 0xF0 + zero, 0x1E) == 0x1E);
  EXPECT(__spirv_FSigmoidINTEL(zero) == 0.5f && __spirv_FSigmoidINTEL(zero + 200) == 1);
  EXPECT(__spirv_RoundFToTF32INTEL(zero + 0x1.002p0f) == 1 && __spirv_RoundFToTF32INTEL(zero + 0x1.006p0f) == 0x1.008p0f);
  ulong before = __spirv_ReadClockKHR(3);
  EXPECT(__spirv_ReadClockKHR(3) > before);
  EXPECT(__spirv_IAverageRoundedINTEL(INT_MAX + zero, INT_MAX - 1) == INT_MAX);
  EXPECT(__spirv_IMul32x16INTEL(3, 0x1FFFF + zero) == -3);
  EXPECT(__spirv_PredicatedLoadINTEL((global int *)(long)zero, zero, 7) == 7);
  __spirv_PredicatedStoreINTEL((global int *)(long)zero, 5, zero);
  __spirv_PredicatedStoreINTEL(failed + 1, 1 + __spirv_PredicatedLoadINTEL(failed + 1, !zero, 7), !zero);
}

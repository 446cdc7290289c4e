int __attribute__((overloadable)) __spirv_BuiltInSubDeviceIDINTEL(void);
int __attribute__((overloadable)) __spirv_BuiltInGlobalHWThreadIDINTEL(void);

kernel void where(global int *Out) {
#ifdef WITHOUT_QUERIES
  Out[0] = 0;
#else
  Out[0] = __spirv_BuiltInSubDeviceIDINTEL();
  Out[1] = __spirv_BuiltInGlobalHWThreadIDINTEL();
#endif
}

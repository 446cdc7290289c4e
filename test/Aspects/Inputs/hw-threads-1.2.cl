__attribute__((overloadable)) uint __spirv_BuiltInGlobalHWThreadIDINTEL(void);

kernel void ids(global uint *out) { out[get_global_id(0)] = __spirv_BuiltInGlobalHWThreadIDINTEL(); }

; Generated and reduced. It needs the workaround funnel-of-zero.
; FLAGS: --spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max,+SPV_INTEL_subgroups,+SPV_KHR_subgroup_rotate,+SPV_KHR_uniform_group_instructions
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"
!opencl.ocl.version = !{!0}
!0 = !{i32 3, i32 0}
@k2207_cells8 = internal addrspace(1) global [2 x {<16 x i32>, <8 x i64>}] zeroinitializer, align 64
declare spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32)
declare spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32)
declare void @llvm.memcpy.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)
declare <3 x i64> @llvm.fshl.v3i64(<3 x i64>, <3 x i64>, <3 x i64>)
define spir_kernel void @k2207(ptr addrspace(1) %buffer, i32 %argument) convergent !intel_reqd_sub_group_size !{i32 8} {
entry:
  %t0 = call spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %t1 = trunc i64 %t0 to i32
  %t2 = call spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 0)
  %t3 = trunc i64 %t2 to i32
  %t4 = add i32 %t3, %t1
  %t5 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 256
  %t6 = zext i32 %t4 to i64
  %t7 = getelementptr inbounds <3 x i64>, ptr addrspace(1) %t5, i64 %t6
  %t8 = load <3 x i64>, ptr addrspace(1) %t7, align 32
  %t9 = mul i32 %t4, 2
  %t10 = zext i32 %t9 to i64
  %t11 = getelementptr inbounds {<16 x i32>, <8 x i64>}, ptr addrspace(1) @k2207_cells8, i64 %t10
  %t12 = mul i32 %t4, 2
  %t13 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 0
  %t14 = zext i32 %t12 to i64
  %t15 = getelementptr inbounds {<16 x i32>, <8 x i64>}, ptr addrspace(1) %t13, i64 %t14
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 64 %t11, ptr addrspace(1) align 64 %t15, i64 128, i1 false)
  %t16 = mul i32 %t4, 2
  %t17 = add i32 %t16, 1
  %t18 = zext i32 %t17 to i64
  %t19 = getelementptr inbounds {<16 x i32>, <8 x i64>}, ptr addrspace(1) @k2207_cells8, i64 %t18
  %t20 = mul i32 %t4, 2
  %t21 = add i32 %t20, 1
  %t22 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 0
  %t23 = zext i32 %t21 to i64
  %t24 = getelementptr inbounds {<16 x i32>, <8 x i64>}, ptr addrspace(1) %t22, i64 %t23
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 64 %t19, ptr addrspace(1) align 64 %t24, i64 128, i1 false)
  %t26 = mul i32 %t4, 2
  %t27 = zext i32 %t26 to i64
  %t28 = getelementptr inbounds {<16 x i32>, <8 x i64>}, ptr addrspace(1) @k2207_cells8, i64 %t27
  %t29 = getelementptr inbounds {<16 x i32>, <8 x i64>}, ptr addrspace(1) %t28, i32 0, i32 0
  %t30 = load <16 x i32>, ptr addrspace(1) %t29, align 64
  %t31 = shufflevector <16 x i32> %t30, <16 x i32> <i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0>, <3 x i32> <i32 10, i32 4, i32 6>
  %t32 = sext <3 x i32> %t31 to <3 x i64>
  %t33 = call <3 x i64> @llvm.fshl.v3i64(<3 x i64> <i64 0, i64 0, i64 0>, <3 x i64> %t32, <3 x i64> <i64 2221125482374764822, i64 9223372036854775808, i64 5771998069282221874>)
  br label %return25
return25:
  %t34 = mul i32 %t4, 2
  %t35 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 0
  %t36 = zext i32 %t34 to i64
  %t37 = getelementptr inbounds {<16 x i32>, <8 x i64>}, ptr addrspace(1) %t35, i64 %t36
  %t38 = mul i32 %t4, 2
  %t39 = zext i32 %t38 to i64
  %t40 = getelementptr inbounds {<16 x i32>, <8 x i64>}, ptr addrspace(1) @k2207_cells8, i64 %t39
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 64 %t37, ptr addrspace(1) align 64 %t40, i64 128, i1 false)
  %t41 = mul i32 %t4, 2
  %t42 = add i32 %t41, 1
  %t43 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 0
  %t44 = zext i32 %t42 to i64
  %t45 = getelementptr inbounds {<16 x i32>, <8 x i64>}, ptr addrspace(1) %t43, i64 %t44
  %t46 = mul i32 %t4, 2
  %t47 = add i32 %t46, 1
  %t48 = zext i32 %t47 to i64
  %t49 = getelementptr inbounds {<16 x i32>, <8 x i64>}, ptr addrspace(1) @k2207_cells8, i64 %t48
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 64 %t45, ptr addrspace(1) align 64 %t49, i64 128, i1 false)
  %t50 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 256
  %t51 = zext i32 %t4 to i64
  %t52 = getelementptr inbounds <3 x i64>, ptr addrspace(1) %t50, i64 %t51
  store <3 x i64> %t33, ptr addrspace(1) %t52, align 32
  ret void
}
; LAUNCH: --global 1 --local 1 --offset 0 --arg u8[]:0,128,57,213,17,214,255,255,1,0,88,175,0,240,0,16,0,128,226,236,1,0,62,169,209,24,214,137,143,4,0,128,0,254,255,127,175,102,1,0,0,128,0,128,185,183,210,0,0,0,227,63,10,248,35,18,167,197,193,33,0,1,244,216,76,81,252,255,211,146,0,128,183,185,118,62,21,98,100,98,0,128,1,0,7,241,0,0,0,192,1,0,208,223,5,0,100,245,180,189,128,68,4,0,16,0,4,0,1,0,109,7,27,0,24,153,0,128,0,8,130,115,255,255,64,127,126,75,255,255,79,206,127,0,0,128,1,0,255,255,94,32,1,0,159,228,131,8,182,146,8,0,118,58,1,0,255,127,39,0,10,0,170,217,147,81,195,238,5,0,0,0,0,128,1,0,55,219,139,110,0,128,252,255,1,0,110,242,196,162,75,5,255,127,254,255,0,0,89,46,1,0,0,0,92,207,235,213,122,197,214,131,255,255,93,89,69,234,0,128,200,190,255,127,1,0,255,255,0,128,22,0,0,252,255,127,97,200,255,255,35,131,19,0,1,219,56,41,21,197,37,0,149,161,57,157,0,255,255,255,255,255,255,255,31,146,26,103,56,21,64,31,74,141,191,210,250,199,144,224,255,255,31,0,0,0,0,0 --arg u32:1903271985
; PRINTS: arg 0: 0 128 57 213 17 214 255 255 1 0 88 175 0 240 0 16 0 128 226 236 1 0 62 169 209 24 214 137 143 4 0 128 0 254 255 127 175 102 1 0 0 128 0 128 185 183 210 0 0 0 227 63 10 248 35 18 167 197 193 33 0 1 244 216 76 81 252 255 211 146 0 128 183 185 118 62 21 98 100 98 0 128 1 0 7 241 0 0 0 192 1 0 208 223 5 0 100 245 180 189 128 68 4 0 16 0 4 0 1 0 109 7 27 0 24 153 0 128 0 8 130 115 255 255 64 127 126 75 255 255 79 206 127 0 0 128 1 0 255 255 94 32 1 0 159 228 131 8 182 146 8 0 118 58 1 0 255 127 39 0 10 0 170 217 147 81 195 238 5 0 0 0 0 128 1 0 55 219 139 110 0 128 252 255 1 0 110 242 196 162 75 5 255 127 254 255 0 0 89 46 1 0 0 0 92 207 235 213 122 197 214 131 255 255 93 89 69 234 0 128 200 190 255 127 1 0 255 255 0 128 22 0 0 252 255 127 97 200 255 255 35 131 19 0 1 219 56 41 21 197 37 0 149 161 57 157 255 255 63 0 0 0 0 0 0 0 0 0 0 0 0 0 88 39 254 255 255 255 3 0 \d+ \d+ \d+ \d+ \d+ \d+ \d+ \d+

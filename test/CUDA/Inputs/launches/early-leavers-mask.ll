; Generated and reduced. It needs the workaround early-leavers.
; FLAGS: --spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max,+SPV_INTEL_subgroups,+SPV_KHR_subgroup_rotate,+SPV_KHR_uniform_group_instructions
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"
!opencl.ocl.version = !{!0}
!0 = !{i32 3, i32 0}
@k20808_cells8 = internal addrspace(3) global [4 x {i16, i32, i32}] undef, align 4
declare spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32)
declare spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32)
declare void @llvm.memcpy.p3.p1.i64(ptr addrspace(3), ptr addrspace(1), i64, i1)
declare spir_func i32 @_Z27__spirv_BuiltInSubgroupSizev()
declare spir_func i8 @_Z22__spirv_GroupBroadcastici(i32, i8, i32)
declare spir_func void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)
declare spir_func i32 @_Z40__spirv_BuiltInSubgroupLocalInvocationIdv()
declare spir_func i32 @_Z18__spirv_AtomicLoadPU3AS1iii(ptr addrspace(1), i32, i32)
declare spir_func i32 @_Z29__spirv_AtomicCompareExchangePU3AS1iiiiii(ptr addrspace(1), i32, i32, i32, i32, i32)
declare void @llvm.memcpy.p1.p3.i64(ptr addrspace(1), ptr addrspace(3), i64, i1)
define spir_kernel void @k20808(ptr addrspace(1) %buffer, i32 %argument) convergent {
entry:
  %t0 = call spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %t1 = trunc i64 %t0 to i32
  %t2 = call spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 0)
  %t3 = trunc i64 %t2 to i32
  %t4 = mul i32 %t3, 2
  %t5 = add i32 %t4, %t1
  %t6 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 60
  %t7 = zext i32 %t5 to i64
  %t8 = getelementptr inbounds i32, ptr addrspace(1) %t6, i64 %t7
  %t9 = load i32, ptr addrspace(1) %t8, align 4
  %t10 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 68
  %t11 = zext i32 %t5 to i64
  %t12 = getelementptr inbounds <4 x i8>, ptr addrspace(1) %t10, i64 %t11
  %t13 = load <4 x i8>, ptr addrspace(1) %t12, align 4
  %t14 = mul i32 %t1, 2
  %t15 = zext i32 %t14 to i64
  %t16 = getelementptr inbounds {i16, i32, i32}, ptr addrspace(3) @k20808_cells8, i64 %t15
  %t17 = mul i32 %t5, 2
  %t18 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 0
  %t19 = zext i32 %t17 to i64
  %t20 = getelementptr inbounds {i16, i32, i32}, ptr addrspace(1) %t18, i64 %t19
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) align 4 %t16, ptr addrspace(1) align 4 %t20, i64 12, i1 false)
  %t21 = mul i32 %t1, 2
  %t22 = add i32 %t21, 1
  %t23 = zext i32 %t22 to i64
  %t24 = getelementptr inbounds {i16, i32, i32}, ptr addrspace(3) @k20808_cells8, i64 %t23
  %t25 = mul i32 %t5, 2
  %t26 = add i32 %t25, 1
  %t27 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 0
  %t28 = zext i32 %t26 to i64
  %t29 = getelementptr inbounds {i16, i32, i32}, ptr addrspace(1) %t27, i64 %t28
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) align 4 %t24, ptr addrspace(1) align 4 %t29, i64 12, i1 false)
  %t30 = extractelement <4 x i8> %t13, i32 0
  %t31 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 48
  %t32 = zext i32 0 to i64
  %t33 = getelementptr inbounds i8, ptr addrspace(1) %t31, i64 %t32
  %t34 = atomicrmw add ptr addrspace(1) %t33, i8 %t30 syncscope("device") monotonic
  %t35 = call spir_func i32 @_Z27__spirv_BuiltInSubgroupSizev()
  %t36 = urem i32 2047, %t35
  %t37 = call spir_func i8 @_Z22__spirv_GroupBroadcastici(i32 3, i8 0, i32 %t36)
  %t38 = zext i8 %t37 to i32
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 3, i32 3, i32 776)
  %t39 = call spir_func i32 @_Z40__spirv_BuiltInSubgroupLocalInvocationIdv()
  %t40 = sub i32 %t1, %t39
  %t41 = call spir_func i32 @_Z27__spirv_BuiltInSubgroupSizev()
  %t42 = urem i32 %t39, %t41
  %t43 = add i32 %t40, %t42
  %t44 = mul i32 %t43, 2
  %t45 = zext i32 %t44 to i64
  %t46 = getelementptr inbounds {i16, i32, i32}, ptr addrspace(3) @k20808_cells8, i64 %t45
  %t47 = getelementptr inbounds {i16, i32, i32}, ptr addrspace(3) %t46, i32 0, i32 0
  store i16 0, ptr addrspace(3) %t47, align 2
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 3, i32 3, i32 784)
  %t50 = call spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %t51 = trunc i64 %t50 to i32
  %t52 = icmp eq i32 %t51, 0
  br i1 %t52, label %then48, label %else49
then48:
  %t54 = call spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %t55 = trunc i64 %t54 to i32
  %t56 = sub i32 %t5, %t55
  %t57 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 52
  %t58 = zext i32 %t56 to i64
  %t59 = getelementptr inbounds float, ptr addrspace(1) %t57, i64 %t58
  store float bitcast (i32 0 to float), ptr addrspace(1) %t59, align 4
  br label %join53
else49:
  br label %join53
join53:
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 784)
  %t62 = icmp sge i16 0, 0
  br i1 %t62, label %then60, label %else61
then60:
  %t64 = call spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %t65 = trunc i64 %t64 to i32
  %t66 = sub i32 %t5, %t65
  %t67 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 52
  %t68 = zext i32 %t66 to i64
  %t69 = getelementptr inbounds float, ptr addrspace(1) %t67, i64 %t68
  %t70 = call spir_func i32 @_Z18__spirv_AtomicLoadPU3AS1iii(ptr addrspace(1) %t69, i32 1, i32 0)
  br label %retry73
retry73:
  %p75 = phi i32 [%t70, %then60], [%t80, %retry73]
  %p76 = phi i32 [0, %then60], [%t82, %retry73]
  %t77 = bitcast i32 %p75 to float
  %t78 = fadd float %t77, bitcast (i32 0 to float)
  %t79 = bitcast float %t78 to i32
  %t80 = call spir_func i32 @_Z29__spirv_AtomicCompareExchangePU3AS1iiiiii(ptr addrspace(1) %t69, i32 1, i32 784, i32 0, i32 %t79, i32 %p75)
  %t81 = icmp eq i32 %t80, %p75
  %t82 = add i32 %p76, 1
  %t83 = icmp eq i32 %t82, 1048576
  %t84 = or i1 %t81, %t83
  br i1 %t84, label %done74, label %retry73
done74:
  %t85 = bitcast i32 %t80 to float
  br label %join63
else61:
  br label %join63
join63:
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 784)
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 784)
  %t86 = mul i32 %t5, 2
  %t87 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 0
  %t88 = zext i32 %t86 to i64
  %t89 = getelementptr inbounds {i16, i32, i32}, ptr addrspace(1) %t87, i64 %t88
  %t90 = mul i32 %t1, 2
  %t91 = zext i32 %t90 to i64
  %t92 = getelementptr inbounds {i16, i32, i32}, ptr addrspace(3) @k20808_cells8, i64 %t91
  call void @llvm.memcpy.p1.p3.i64(ptr addrspace(1) align 4 %t89, ptr addrspace(3) align 4 %t92, i64 12, i1 false)
  %t93 = mul i32 %t5, 2
  %t94 = add i32 %t93, 1
  %t95 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 0
  %t96 = zext i32 %t94 to i64
  %t97 = getelementptr inbounds {i16, i32, i32}, ptr addrspace(1) %t95, i64 %t96
  %t98 = mul i32 %t1, 2
  %t99 = add i32 %t98, 1
  %t100 = zext i32 %t99 to i64
  %t101 = getelementptr inbounds {i16, i32, i32}, ptr addrspace(3) @k20808_cells8, i64 %t100
  call void @llvm.memcpy.p1.p3.i64(ptr addrspace(1) align 4 %t97, ptr addrspace(3) align 4 %t101, i64 12, i1 false)
  %t102 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 60
  %t103 = zext i32 %t5 to i64
  %t104 = getelementptr inbounds i32, ptr addrspace(1) %t102, i64 %t103
  store i32 0, ptr addrspace(1) %t104, align 4
  %t105 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 68
  %t106 = zext i32 %t5 to i64
  %t107 = getelementptr inbounds <4 x i8>, ptr addrspace(1) %t105, i64 %t106
  store <4 x i8> %t13, ptr addrspace(1) %t107, align 4
  ret void
}
; LAUNCH: --global 2 --local 2 --offset 0 --arg u8[]:8,0,19,39,0,128,128,255,255,3,1,0,0,128,180,166,20,213,95,27,186,224,141,236,176,70,240,255,34,116,206,18,179,83,7,0,231,195,251,36,9,0,254,132,1,0,255,255,130,0,0,0,0,0,0,0,0,0,0,0,86,166,237,207,0,0,0,0,18,128,128,128,240,127,151,1 --arg u32:578269639
; PRINTS: arg 0: 0 0 \d+ \d+ 0 128 128 255 255 3 1 0 0 128 \d+ \d+ 20 213 95 27 186 224 141 236 0 0 \d+ \d+ 34 116 206 18 179 83 7 0 231 195 \d+ \d+ 9 0 254 132 1 0 255 255 132 \d+ \d+ \d+ 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 18 128 128 128 240 127 151 1

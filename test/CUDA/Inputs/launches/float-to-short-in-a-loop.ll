; Generated and reduced. It needs the workaround float-to-short.
; FLAGS: --spirv-ext=+SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max,+SPV_INTEL_subgroups,+SPV_KHR_subgroup_rotate,+SPV_KHR_uniform_group_instructions
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"
!opencl.ocl.version = !{!0}
!0 = !{i32 3, i32 0}
declare spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32)
declare spir_func i64 @_Z35__spirv_BuiltInLocalInvocationIndexv()
declare void @llvm.memcpy.p4.p4.i64(ptr addrspace(4), ptr addrspace(4), i64, i1)
declare spir_func i32 @_Z18__spirv_AtomicLoadPU3AS4iii(ptr addrspace(4), i32, i32)
declare spir_func i32 @_Z29__spirv_AtomicCompareExchangePU3AS4iiiiii(ptr addrspace(4), i32, i32, i32, i32, i32)
declare spir_func float @_Z32__spirv_GroupNonUniformShuffleUpifi(i32, float, i32)
declare spir_func i32 @_Z40__spirv_BuiltInSubgroupLocalInvocationIdv()
declare spir_func i32 @_Z27__spirv_BuiltInSubgroupSizev()
declare spir_func <4 x i32> @_Z29__spirv_GroupNonUniformBallotib(i32, i1)
declare i16 @llvm.fptosi.sat.i16.f32(float)
declare i16 @llvm.sadd.sat.i16(i16, i16)
define spir_kernel void @k16922(ptr addrspace(1) %buffer, i32 %argument, ptr addrspace(3) %local) convergent noinline optnone !intel_reqd_sub_group_size !{i32 32} {
entry:
  %s11 = alloca i32, align 4
  %s24 = alloca float, align 4
  %s71 = alloca i32, align 4
  %s80 = alloca i32, align 4
  %s89 = alloca i32, align 4
  %s92 = alloca i32, align 4
  %s100 = alloca i32, align 4
  %s102 = alloca i32, align 4
  %s107 = alloca i32, align 4
  %s110 = alloca i32, align 4
  %s113 = alloca i32, align 4
  %t0 = call spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 0)
  %t1 = trunc i64 %t0 to i32
  %t2 = mul i32 %t1, 60
  %t3 = call spir_func i64 @_Z35__spirv_BuiltInLocalInvocationIndexv()
  %t4 = trunc i64 %t3 to i32
  %t5 = add i32 %t2, %t4
  %t6 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 256
  %t7 = addrspacecast ptr addrspace(1) %t6 to ptr addrspace(4)
  %t8 = zext i32 %t5 to i64
  %t9 = getelementptr inbounds i32, ptr addrspace(4) %t7, i64 %t8
  %t10 = load i32, ptr addrspace(4) %t9, align 4
  %t12 = addrspacecast ptr %s11 to ptr addrspace(4)
  store i32 %t10, ptr addrspace(4) %t12, align 4
  %t13 = call spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 0)
  %t14 = trunc i64 %t13 to i32
  %t15 = mul i32 %t14, 60
  %t16 = call spir_func i64 @_Z35__spirv_BuiltInLocalInvocationIndexv()
  %t17 = trunc i64 %t16 to i32
  %t18 = add i32 %t15, %t17
  %t19 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 496
  %t20 = addrspacecast ptr addrspace(1) %t19 to ptr addrspace(4)
  %t21 = zext i32 %t18 to i64
  %t22 = getelementptr inbounds float, ptr addrspace(4) %t20, i64 %t21
  %t23 = load float, ptr addrspace(4) %t22, align 4
  %t25 = addrspacecast ptr %s24 to ptr addrspace(4)
  store float %t23, ptr addrspace(4) %t25, align 4
  %t26 = call spir_func i64 @_Z35__spirv_BuiltInLocalInvocationIndexv()
  %t27 = trunc i64 %t26 to i32
  %t28 = mul i32 %t27, 2
  %t29 = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  %t30 = zext i32 %t28 to i64
  %t31 = getelementptr inbounds i16, ptr addrspace(4) %t29, i64 %t30
  %t32 = call spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 0)
  %t33 = trunc i64 %t32 to i32
  %t34 = mul i32 %t33, 60
  %t35 = call spir_func i64 @_Z35__spirv_BuiltInLocalInvocationIndexv()
  %t36 = trunc i64 %t35 to i32
  %t37 = add i32 %t34, %t36
  %t38 = mul i32 %t37, 2
  %t39 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 0
  %t40 = addrspacecast ptr addrspace(1) %t39 to ptr addrspace(4)
  %t41 = zext i32 %t38 to i64
  %t42 = getelementptr inbounds i16, ptr addrspace(4) %t40, i64 %t41
  call void @llvm.memcpy.p4.p4.i64(ptr addrspace(4) align 2 %t31, ptr addrspace(4) align 2 %t42, i64 2, i1 false)
  %t43 = call spir_func i64 @_Z35__spirv_BuiltInLocalInvocationIndexv()
  %t44 = trunc i64 %t43 to i32
  %t45 = mul i32 %t44, 2
  %t46 = add i32 %t45, 1
  %t47 = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  %t48 = zext i32 %t46 to i64
  %t49 = getelementptr inbounds i16, ptr addrspace(4) %t47, i64 %t48
  %t50 = call spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 0)
  %t51 = trunc i64 %t50 to i32
  %t52 = mul i32 %t51, 60
  %t53 = call spir_func i64 @_Z35__spirv_BuiltInLocalInvocationIndexv()
  %t54 = trunc i64 %t53 to i32
  %t55 = add i32 %t52, %t54
  %t56 = mul i32 %t55, 2
  %t57 = add i32 %t56, 1
  %t58 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 0
  %t59 = addrspacecast ptr addrspace(1) %t58 to ptr addrspace(4)
  %t60 = zext i32 %t57 to i64
  %t61 = getelementptr inbounds i16, ptr addrspace(4) %t59, i64 %t60
  call void @llvm.memcpy.p4.p4.i64(ptr addrspace(4) align 2 %t49, ptr addrspace(4) align 2 %t61, i64 2, i1 false)
  %t62 = addrspacecast ptr %s11 to ptr addrspace(4)
  %t63 = load i32, ptr addrspace(4) %t62, align 4
  %t64 = icmp eq i32 0, %t63
  %t65 = select i1 %t64, i32 1116899574, i32 2147483648
  %t66 = urem i32 %t65, 4
  %t72 = addrspacecast ptr %s71 to ptr addrspace(4)
  store i32 0, ptr addrspace(4) %t72, align 4
  br label %loop67
loop67:
  %t73 = addrspacecast ptr %s71 to ptr addrspace(4)
  %t74 = load i32, ptr addrspace(4) %t73, align 4
  %t75 = icmp ult i32 %t74, %t66
  br i1 %t75, label %body68, label %end70
body68:
  %t81 = addrspacecast ptr %s80 to ptr addrspace(4)
  store i32 0, ptr addrspace(4) %t81, align 4
  br label %loop76
loop76:
  %t82 = addrspacecast ptr %s80 to ptr addrspace(4)
  %t83 = load i32, ptr addrspace(4) %t82, align 4
  %t84 = icmp ult i32 %t83, 2
  br i1 %t84, label %body77, label %end79
body77:
  %t85 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 240
  %t86 = addrspacecast ptr addrspace(1) %t85 to ptr addrspace(4)
  %t87 = zext i32 0 to i64
  %t88 = getelementptr inbounds i32, ptr addrspace(4) %t86, i64 %t87
  %t90 = addrspacecast ptr %s89 to ptr addrspace(4)
  store i32 1, ptr addrspace(4) %t90, align 4
  %t91 = load i32, ptr addrspace(4) %t90, align 4
  %t93 = addrspacecast ptr %s92 to ptr addrspace(4)
  store i32 0, ptr addrspace(4) %t93, align 4
  %t94 = load i32, ptr addrspace(4) %t93, align 4
  %t95 = call spir_func i32 @_Z18__spirv_AtomicLoadPU3AS4iii(ptr addrspace(4) %t88, i32 %t91, i32 %t94)
  %t101 = addrspacecast ptr %s100 to ptr addrspace(4)
  store i32 %t95, ptr addrspace(4) %t101, align 4
  %t103 = addrspacecast ptr %s102 to ptr addrspace(4)
  store i32 0, ptr addrspace(4) %t103, align 4
  br label %retry98
retry98:
  %t104 = addrspacecast ptr %s100 to ptr addrspace(4)
  %t105 = load i32, ptr addrspace(4) %t104, align 4
  %t106 = mul i32 %t105, 0
  %t108 = addrspacecast ptr %s107 to ptr addrspace(4)
  store i32 1, ptr addrspace(4) %t108, align 4
  %t109 = load i32, ptr addrspace(4) %t108, align 4
  %t111 = addrspacecast ptr %s110 to ptr addrspace(4)
  store i32 0, ptr addrspace(4) %t111, align 4
  %t112 = load i32, ptr addrspace(4) %t111, align 4
  %t114 = addrspacecast ptr %s113 to ptr addrspace(4)
  store i32 0, ptr addrspace(4) %t114, align 4
  %t115 = load i32, ptr addrspace(4) %t114, align 4
  %t116 = call spir_func i32 @_Z29__spirv_AtomicCompareExchangePU3AS4iiiiii(ptr addrspace(4) %t88, i32 %t109, i32 %t112, i32 %t115, i32 %t106, i32 %t105)
  %t117 = icmp eq i32 %t116, %t105
  %t118 = addrspacecast ptr %s100 to ptr addrspace(4)
  store i32 %t116, ptr addrspace(4) %t118, align 4
  %t119 = addrspacecast ptr %s102 to ptr addrspace(4)
  %t120 = load i32, ptr addrspace(4) %t119, align 4
  %t121 = add i32 %t120, 1
  %t122 = addrspacecast ptr %s102 to ptr addrspace(4)
  store i32 %t121, ptr addrspace(4) %t122, align 4
  %t123 = addrspacecast ptr %s102 to ptr addrspace(4)
  %t124 = load i32, ptr addrspace(4) %t123, align 4
  %t125 = icmp eq i32 %t124, 1048576
  %t126 = or i1 %t117, %t125
  br i1 %t126, label %done99, label %retry98
done99:
  %t127 = addrspacecast ptr %s100 to ptr addrspace(4)
  %t128 = load i32, ptr addrspace(4) %t127, align 4
  %t129 = and i32 0, 31
  %t130 = call spir_func float @_Z32__spirv_GroupNonUniformShuffleUpifi(i32 3, float bitcast (i32 0 to float), i32 %t129)
  %t131 = call spir_func i32 @_Z40__spirv_BuiltInSubgroupLocalInvocationIdv()
  %t132 = sub i32 %t131, %t129
  %t133 = call spir_func i32 @_Z27__spirv_BuiltInSubgroupSizev()
  %t134 = icmp ult i32 %t132, %t133
  %t135 = call spir_func <4 x i32> @_Z29__spirv_GroupNonUniformBallotib(i32 3, i1 1)
  %t136 = extractelement <4 x i32> %t135, i32 0
  %t137 = and i32 %t132, 31
  %t138 = lshr i32 %t136, %t137
  %t139 = trunc i32 %t138 to i1
  %t140 = and i1 %t134, %t139
  %t141 = select i1 %t140, float %t130, float bitcast (i32 0 to float)
  %t142 = bitcast float %t141 to i32
  %t143 = addrspacecast ptr %s11 to ptr addrspace(4)
  store i32 %t142, ptr addrspace(4) %t143, align 4
  br label %next78
next78:
  %t144 = addrspacecast ptr %s80 to ptr addrspace(4)
  %t145 = load i32, ptr addrspace(4) %t144, align 4
  %t146 = add i32 %t145, 1
  %t147 = addrspacecast ptr %s80 to ptr addrspace(4)
  store i32 %t146, ptr addrspace(4) %t147, align 4
  br label %loop76
end79:
  %t148 = addrspacecast ptr %s24 to ptr addrspace(4)
  %t149 = load float, ptr addrspace(4) %t148, align 4
  %t150 = call i16 @llvm.fptosi.sat.i16.f32(float %t149)
  %t151 = addrspacecast ptr %s71 to ptr addrspace(4)
  %t152 = load i32, ptr addrspace(4) %t151, align 4
  %t153 = trunc i32 %t152 to i16
  %t154 = call i16 @llvm.sadd.sat.i16(i16 %t150, i16 %t153)
  %t155 = call spir_func i64 @_Z35__spirv_BuiltInLocalInvocationIndexv()
  %t156 = trunc i64 %t155 to i32
  %t157 = mul i32 %t156, 2
  %t158 = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  %t159 = zext i32 %t157 to i64
  %t160 = getelementptr inbounds i16, ptr addrspace(4) %t158, i64 %t159
  store i16 %t154, ptr addrspace(4) %t160, align 2
  br label %next69
next69:
  %t161 = addrspacecast ptr %s71 to ptr addrspace(4)
  %t162 = load i32, ptr addrspace(4) %t161, align 4
  %t163 = add i32 %t162, 1
  %t164 = addrspacecast ptr %s71 to ptr addrspace(4)
  store i32 %t163, ptr addrspace(4) %t164, align 4
  br label %loop67
end70:
  %t165 = call spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 0)
  %t166 = trunc i64 %t165 to i32
  %t167 = mul i32 %t166, 60
  %t168 = call spir_func i64 @_Z35__spirv_BuiltInLocalInvocationIndexv()
  %t169 = trunc i64 %t168 to i32
  %t170 = add i32 %t167, %t169
  %t171 = mul i32 %t170, 2
  %t172 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 0
  %t173 = addrspacecast ptr addrspace(1) %t172 to ptr addrspace(4)
  %t174 = zext i32 %t171 to i64
  %t175 = getelementptr inbounds i16, ptr addrspace(4) %t173, i64 %t174
  %t176 = call spir_func i64 @_Z35__spirv_BuiltInLocalInvocationIndexv()
  %t177 = trunc i64 %t176 to i32
  %t178 = mul i32 %t177, 2
  %t179 = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  %t180 = zext i32 %t178 to i64
  %t181 = getelementptr inbounds i16, ptr addrspace(4) %t179, i64 %t180
  call void @llvm.memcpy.p4.p4.i64(ptr addrspace(4) align 2 %t175, ptr addrspace(4) align 2 %t181, i64 2, i1 false)
  %t182 = call spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 0)
  %t183 = trunc i64 %t182 to i32
  %t184 = mul i32 %t183, 60
  %t185 = call spir_func i64 @_Z35__spirv_BuiltInLocalInvocationIndexv()
  %t186 = trunc i64 %t185 to i32
  %t187 = add i32 %t184, %t186
  %t188 = mul i32 %t187, 2
  %t189 = add i32 %t188, 1
  %t190 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 0
  %t191 = addrspacecast ptr addrspace(1) %t190 to ptr addrspace(4)
  %t192 = zext i32 %t189 to i64
  %t193 = getelementptr inbounds i16, ptr addrspace(4) %t191, i64 %t192
  %t194 = call spir_func i64 @_Z35__spirv_BuiltInLocalInvocationIndexv()
  %t195 = trunc i64 %t194 to i32
  %t196 = mul i32 %t195, 2
  %t197 = add i32 %t196, 1
  %t198 = addrspacecast ptr addrspace(3) %local to ptr addrspace(4)
  %t199 = zext i32 %t197 to i64
  %t200 = getelementptr inbounds i16, ptr addrspace(4) %t198, i64 %t199
  call void @llvm.memcpy.p4.p4.i64(ptr addrspace(4) align 2 %t193, ptr addrspace(4) align 2 %t200, i64 2, i1 false)
  %t201 = addrspacecast ptr %s11 to ptr addrspace(4)
  %t202 = load i32, ptr addrspace(4) %t201, align 4
  %t203 = call spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 0)
  %t204 = trunc i64 %t203 to i32
  %t205 = mul i32 %t204, 60
  %t206 = call spir_func i64 @_Z35__spirv_BuiltInLocalInvocationIndexv()
  %t207 = trunc i64 %t206 to i32
  %t208 = add i32 %t205, %t207
  %t209 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 256
  %t210 = addrspacecast ptr addrspace(1) %t209 to ptr addrspace(4)
  %t211 = zext i32 %t208 to i64
  %t212 = getelementptr inbounds i32, ptr addrspace(4) %t210, i64 %t211
  store i32 %t202, ptr addrspace(4) %t212, align 4
  %t213 = addrspacecast ptr %s24 to ptr addrspace(4)
  %t214 = load float, ptr addrspace(4) %t213, align 4
  %t215 = call spir_func i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 0)
  %t216 = trunc i64 %t215 to i32
  %t217 = mul i32 %t216, 60
  %t218 = call spir_func i64 @_Z35__spirv_BuiltInLocalInvocationIndexv()
  %t219 = trunc i64 %t218 to i32
  %t220 = add i32 %t217, %t219
  %t221 = getelementptr inbounds i8, ptr addrspace(1) %buffer, i64 496
  %t222 = addrspacecast ptr addrspace(1) %t221 to ptr addrspace(4)
  %t223 = zext i32 %t220 to i64
  %t224 = getelementptr inbounds float, ptr addrspace(4) %t222, i64 %t223
  store float %t214, ptr addrspace(4) %t224, align 4
  ret void
}
; LAUNCH: --global 5,4,3 --local 5,4,3 --offset 0,0,0 --arg u8[]:0,128,0,16,108,88,60,254,0,0,0,128,0,128,59,244,200,153,7,0,1,0,39,0,57,247,0,128,1,0,70,0,54,207,186,56,19,0,255,255,252,255,207,148,0,0,255,127,0,128,208,122,255,127,35,0,0,128,255,255,61,23,136,206,0,128,245,136,255,255,171,131,223,71,255,127,240,66,0,0,143,182,153,199,205,52,127,0,215,20,38,21,67,111,0,128,0,128,255,255,248,255,22,5,0,0,194,96,97,51,107,87,234,163,137,183,0,240,187,25,53,227,255,127,1,0,200,219,203,51,160,155,237,76,99,232,18,0,112,199,12,10,255,127,153,202,131,167,186,31,1,0,0,0,192,255,0,128,255,127,0,8,125,79,128,0,80,54,219,193,255,127,12,0,16,0,100,75,58,241,255,255,65,125,155,217,128,126,86,15,156,33,44,46,0,128,125,150,0,254,0,128,77,237,28,52,0,2,195,114,255,127,13,18,0,128,255,255,1,0,255,127,32,0,0,128,255,127,248,255,0,0,37,135,0,64,56,75,0,0,21,17,157,107,255,255,255,127,201,245,158,37,0,0,0,0,96,65,138,63,69,122,4,184,190,10,246,163,0,0,0,128,62,207,6,171,255,255,255,127,255,255,255,255,0,0,0,128,0,128,255,255,246,18,7,203,220,144,80,159,116,137,150,154,247,188,183,140,255,255,255,63,236,126,227,37,224,139,14,179,0,0,8,0,218,233,168,185,247,58,211,217,0,0,0,128,255,255,255,255,16,0,0,0,255,255,255,255,192,95,218,206,255,255,255,7,184,173,253,204,0,32,0,0,145,52,226,113,0,0,0,128,206,35,239,73,0,0,0,128,0,0,0,128,151,21,6,31,0,0,0,0,0,0,32,0,214,100,226,143,155,255,81,44,0,0,0,128,255,234,193,176,0,0,0,128,68,26,57,19,255,255,255,127,205,87,95,27,33,48,109,232,0,255,255,255,205,79,112,103,9,0,0,0,21,196,225,8,255,255,255,127,1,0,0,0,1,0,0,0,2,0,0,0,204,203,251,85,255,31,0,0,145,84,188,77,255,255,255,127,14,0,0,0,0,0,0,128,0,0,0,0,113,255,125,13,255,157,120,70,49,56,126,192,2,51,68,64,93,108,85,63,234,92,61,195,107,6,143,195,63,154,64,67,0,0,192,127,21,15,70,192,228,113,93,62,112,18,245,63,58,124,147,195,32,31,34,192,150,44,218,191,145,255,127,67,168,148,43,64,220,213,158,199,0,0,128,53,20,93,90,71,14,69,150,191,253,56,124,64,0,0,128,53,20,213,124,199,195,235,155,198,0,0,192,127,0,2,0,0,37,94,117,67,222,224,177,198,116,212,145,195,92,212,59,65,0,0,128,53,185,66,249,63,216,119,143,195,180,92,243,191,54,73,132,195,0,0,0,128,0,0,32,64,222,217,143,195,0,0,128,63,0,0,0,128,0,0,0,0,11,73,146,194,0,0,0,0,161,66,170,199,132,156,101,67,187,136,21,191,0,0,0,0,192,104,66,71,0,0,32,64,201,206,112,71,0,0,0,199,136,124,145,194,88,173,156,199,55,213,191,65,30,96,98,67,124,59,104,71,0,0,32,64,219,22,208,62,215,152,110,198,103,40,105,63 --arg u32:146320140 --arg local:240
; PRINTS: arg 0: 0 128 0 16 108 88 60 254 0 0 0 128 0 128 59 244 200 153 7 0 1 0 39 0 57 247 0 128 1 0 70 0 54 207 186 56 19 0 255 255 252 255 207 148 0 0 255 127 0 128 208 122 255 127 35 0 0 128 255 255 61 23 136 206 0 128 245 136 255 255 171 131 223 71 255 127 240 66 0 0 143 182 153 199 205 52 127 0 215 20 38 21 67 111 0 128 0 128 255 255 248 255 22 5 0 0 194 96 97 51 107 87 234 163 137 183 0 240 187 25 53 227 255 127 1 0 200 219 203 51 160 155 0 0 99 232 18 0 112 199 12 10 255 127 153 202 131 167 186 31 1 0 0 0 192 255 0 128 255 127 0 8 125 79 128 0 80 54 219 193 255 127 12 0 16 0 100 75 58 241 255 255 65 125 155 217 128 126 86 15 156 33 44 46 0 128 125 150 0 254 0 128 77 237 28 52 0 2 195 114 255 127 13 18 0 128 255 255 1 0 255 127 32 0 0 128 255 127 248 255 0 0 91 196 0 64 56 75 0 0 0 0 0 0 255 255 255 127 201 245 158 37 0 0 0 0 96 65 138 63 69 122 4 184 190 10 246 163 0 0 0 128 62 207 6 171 255 255 255 127 255 255 255 255 0 0 0 128 0 128 255 255 246 18 7 203 220 144 80 159 116 137 150 154 247 188 183 140 255 255 255 63 236 126 227 37 224 139 14 179 0 0 8 0 218 233 168 185 247 58 211 217 0 0 0 128 255 255 255 255 16 0 0 0 255 255 255 255 192 95 218 206 255 255 255 7 184 173 253 204 0 32 0 0 145 52 226 113 0 0 0 128 206 35 239 73 0 0 0 128 0 0 0 128 151 21 6 31 0 0 0 0 0 0 32 0 214 100 226 143 155 255 81 44 0 0 0 128 255 234 193 176 0 0 0 128 68 26 57 19 255 255 255 127 205 87 95 27 33 48 109 232 0 255 255 255 205 79 112 103 9 0 0 0 21 196 225 8 255 255 255 127 1 0 0 0 1 0 0 0 2 0 0 0 204 203 251 85 255 31 0 0 145 84 188 77 255 255 255 127 14 0 0 0 0 0 0 128 0 0 0 0 113 255 125 13 255 157 120 70 49 56 126 192 2 51 68 64 93 108 85 63 234 92 61 195 107 6 143 195 63 154 64 67 0 0 192 127 21 15 70 192 228 113 93 62 112 18 245 63 58 124 147 195 32 31 34 192 150 44 218 191 145 255 127 67 168 148 43 64 220 213 158 199 0 0 128 53 20 93 90 71 14 69 150 191 253 56 124 64 0 0 128 53 20 213 124 199 195 235 155 198 0 0 192 127 0 2 0 0 37 94 117 67 222 224 177 198 116 212 145 195 92 212 59 65 0 0 128 53 185 66 249 63 216 119 143 195 180 92 243 191 54 73 132 195 0 0 0 128 0 0 32 64 222 217 143 195 0 0 128 63 0 0 0 128 0 0 0 0 11 73 146 194 0 0 0 0 161 66 170 199 132 156 101 67 187 136 21 191 0 0 0 0 192 104 66 71 0 0 32 64 201 206 112 71 0 0 0 199 136 124 145 194 88 173 156 199 55 213 191 65 30 96 98 67 124 59 104 71 0 0 32 64 219 22 208 62 215 152 110 198 103 40 105 63

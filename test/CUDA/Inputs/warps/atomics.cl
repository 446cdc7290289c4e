// The atomics that PTX lacks: on private memory, on parts of a word, and the
// float operations that it has not or that flush denormals.
#include "../checks.clh"

#define BUILTIN __attribute__((overloadable))
#define UPDATE(Name, T) T BUILTIN __spirv_Atomic##Name(generic T *, int, int, T)
#define FLOATS(T) UPDATE(FAddEXT, T); UPDATE(FMinEXT, T); UPDATE(FMaxEXT, T)
FLOATS(half); FLOATS(float); FLOATS(double);
#define INTEGERS(T)                                                            \
  UPDATE(IAdd, T); UPDATE(SMin, T); UPDATE(UMax, T); UPDATE(And, T);           \
  UPDATE(Or, T); UPDATE(Xor, T); UPDATE(Exchange, T);                          \
  T BUILTIN __spirv_AtomicLoad(generic T *, int, int);                         \
  void BUILTIN __spirv_AtomicStore(generic T *, int, int, T);                  \
  T BUILTIN __spirv_AtomicCompareExchange(generic T *, int, int, int, T, T)
INTEGERS(short); INTEGERS(int); INTEGERS(long);

enum { System = 0, Device = 1, MaxItems = 2048 };
global long Words[MaxItems];

/// A word of the work-item's own: private, in work-group memory, or global.
#define FOR_EACH_SPACE(T)                                                      \
  local long Shared[1024];                                                     \
  long Own;                                                                    \
  generic long *volatile Places[] = {&Own, Shared + get_local_linear_id(),     \
                                     Words + get_global_linear_id()};          \
  _Pragma("nounroll") for (uint Space = 0; Space < 3; ++Space)                 \
      for (generic T *P = (generic T *)Places[(Space + get_local_id(0)) % 3] + \
                          8 / sizeof(T) - 1; P; P = 0)

#define INTEGER_TEST(T, Scope)                                                 \
  TEST(T##_in_##Scope) {                                                       \
    FOR_EACH_SPACE(T) {                                                        \
      if (sizeof(T) < 8)                                                       \
        P[-1] = 0x1234;                                                        \
      __spirv_AtomicStore(P, Scope, 0, (T)5);                                  \
      EXPECT(__spirv_AtomicIAdd(P, Scope, 0, (T)-7) == 5);                     \
      EXPECT(__spirv_AtomicSMin(P, Scope, 0, (T)-9) == -2);                    \
      EXPECT(__spirv_AtomicAnd(P, Scope, 0, (T)0x7F) == -9);                   \
      EXPECT(__spirv_AtomicOr(P, Scope, 0, (T)0x100) == 0x77);                 \
      EXPECT(__spirv_AtomicXor(P, Scope, 0, (T)0x11) == 0x177);                \
      EXPECT(__spirv_AtomicUMax(P, Scope, 0, (T)-1) == 0x166);                 \
      EXPECT(__spirv_AtomicExchange(P, Scope, 0, (T)3) == -1);                 \
      EXPECT(__spirv_AtomicCompareExchange(P, Scope, 0, 0, (T)8, (T)4) == 3);  \
      EXPECT(__spirv_AtomicCompareExchange(P, Scope, 0, 0, (T)9, (T)3) == 3);  \
      EXPECT(__spirv_AtomicLoad(P, Scope, 0) == 9);                            \
      EXPECT(sizeof(T) == 8 || P[-1] == 0x1234);                               \
    }                                                                          \
    DONE;                                                                      \
  }
INTEGER_TEST(short, System) INTEGER_TEST(short, Device)
INTEGER_TEST(int, Device) INTEGER_TEST(long, System)

#define SAME(A, B) (isnan(A) ? isnan(B) : A == B && signbit(A) == signbit(B))
#define FLOAT_TEST(T, Scope, Least)                                            \
  TEST(T##_in_##Scope) {                                                       \
    const T Values[] = {0,     -0.f,       1,           -1,       2.5f,        \
                        -2.5f, Least,      -Least,      Least / 4, Least * 1.5f,\
                        NAN,   -NAN,       INFINITY,    -INFINITY};            \
    FOR_EACH_SPACE(T)                                                          \
    _Pragma("nounroll") for (uint Pair = 0; Pair < 14 * 14; ++Pair) {          \
      T A = Values[Pair / 14], B = Values[Pair % 14], Old, New, Wanted;        \
      *P = A, Old = __spirv_AtomicFAddEXT(P, Scope, 0, B), New = *P;           \
      Wanted = A + B;                                                          \
      EXPECT(SAME(Old, A) && SAME(New, Wanted));                               \
      *P = A, Old = __spirv_AtomicFMinEXT(P, Scope, 0, B), New = *P;           \
      Wanted = isnan(A) || B < A ? B : A;                                      \
      EXPECT(SAME(Old, A) && (New == Wanted || SAME(New, Wanted)));            \
      *P = A, Old = __spirv_AtomicFMaxEXT(P, Scope, 0, B), New = *P;           \
      Wanted = isnan(A) || B > A ? B : A;                                      \
      EXPECT(SAME(Old, A) && (New == Wanted || SAME(New, Wanted)));            \
    }                                                                          \
    DONE;                                                                      \
  }
FLOAT_TEST(half, System, HALF_MIN) FLOAT_TEST(float, Device, FLT_MIN)
FLOAT_TEST(float, System, FLT_MIN) FLOAT_TEST(double, Device, DBL_MIN)

/// The work-items of a group all update the same words, and then meet.
TEST(contended) {
  size_t Group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) *
                     get_num_groups(0) + get_group_id(0);
  global float *Floats = (global float *)(Words + 2 * Group);
  global short *Shorts = (global short *)(Floats + 3);
  int Id = get_local_linear_id(), Count = local_count();
  if (Id == 0)
    Floats[0] = Floats[3] = 0, Floats[1] = -NAN, Floats[2] = NAN;
  barrier(CLK_GLOBAL_MEM_FENCE);
  __spirv_AtomicFAddEXT(Floats, Device, 0, 0x1p-140f);
  __spirv_AtomicFMinEXT(Floats + 1, Device, 0, 9.f - Id);
  __spirv_AtomicFMaxEXT(Floats + 2, Device, 0, Id - 9.f);
  __spirv_AtomicIAdd(Shorts + Id % 2, Device, 0, (short)1);
  EXPECT(popcount(sub_group_ballot(1).x) == get_sub_group_size());
  barrier(CLK_GLOBAL_MEM_FENCE);
  EXPECT(as_int(Floats[0]) == Count << 9);
  EXPECT(Floats[1] == 10 - Count && Floats[2] == Count - 10);
  EXPECT(Shorts[0] == (Count + 1) / 2 && Shorts[1] == Count / 2);
  DONE;
}

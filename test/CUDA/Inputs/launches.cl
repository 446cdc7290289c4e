// Kernels whose results the host checks.

/// Counts each work-item in its own place, if all that it is told agrees.
kernel void place(global uint *Seen, ulong4 Size, ulong4 Offset, ulong4 Group) {
  bool Agrees = true;
  ulong Index = 0;
  for (int Axis = 2; Axis >= 0; --Axis) {
    ulong Id = get_global_id(Axis) - Offset[Axis], Full = Group[Axis];
    Index = Index * Size[Axis] + Id;
    Agrees &= get_global_size(Axis) == Size[Axis] &&
              get_global_offset(Axis) == Offset[Axis] &&
              get_enqueued_local_size(Axis) == Full &&
              get_group_id(Axis) == Id / Full &&
              get_local_id(Axis) == Id % Full &&
              get_num_groups(Axis) == (Size[Axis] + Full - 1) / Full &&
              get_local_size(Axis) == min(Full, Size[Axis] - Id / Full * Full);
  }
  if (Agrees && Index == get_global_linear_id())
    atomic_inc(Seen + Index);
}

kernel void count(global uint *Seen) { atomic_inc(Seen + get_global_id(0)); }

kernel void dimensions(global uint *Out) { *Out = get_work_dim(); }

typedef struct {
  char Small;
  double Wide;
  float3 Vector;
  int Table[5];
} Record;

kernel void arguments(global float *Out, char Byte, Record Given,
                      local char *Bytes, constant float *Factor,
                      local long16 *Longs, uchar3 Triple) {
  size_t Id = get_local_id(0), Other = get_local_size(0) - 1 - Id;
  Given.Table[Id % 5] += 1;
  Bytes[Id] = Id;
  Longs[Id] = Id * 1000;
  barrier(CLK_LOCAL_MEM_FENCE);
  Out[Id] = *Factor * (Byte + Given.Small + Given.Wide + Given.Vector.z + Triple.z +
                       Given.Table[(Id + Byte) % 5] + Bytes[Other] + Longs[Other].sf);
}

global int Total = 100;
global int *global Cursor = &Total;
constant int Steps[] = {1, 2, 3};
constant int *global Step;

kernel void advance(int Index) {
  Step = Steps + Index;
  *Cursor += *Step;
}
kernel void report(global int *Out) {
  Out[0] = Total;
  Out[1] = Step - Steps;
}

kernel void print(int Number) {
  printf("%d %5.2f %s %c 100%%\n", Number, Number / 2.0f, "text", 'x');
  printf("%v4hld|%2.1v2lf|%#v2hhx|%v2hd|%lu\n", (int4)(1, 2, 3, Number),
         (double2)(0.5, Number), (uchar2)(255, Number), (short2)(-1, Number),
         (ulong)Number << 32);
  printf("%v16hhu %v16hhu %v2hlu\n", (uchar16)Number, (uchar16)1, (uint2)2);
}

kernel void fault(global int *Out) { Out[1L << 40] = 1; }

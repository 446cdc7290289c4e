// Each conversion prints as in C, for a vector too, from a format that only the launch knows.
// LAUNCH: --arg i32:0 --arg 'i32[1]:9'
// PRINTS: 44 -2 4294967295 -5 ff 17 \[  -7\] \[x  \] 100%
// PRINTS: 1,2,3,-4\|0\.5,7\.0\|0xff,0x7\|-1,7\|1\.50e\+00,2\.00e\+00,-3\.00e\+00
// PRINTS: one \[  tw\] 0x[0-9a-f]+ \[ 3\.14\] 12
// PRINTS: (7,){15}7 (1,){15}1 (2,){15}2
// PRINTS: arg 1: 0
constant char *constant Formats[] = {
    "%hhd %hd %u %ld %hhx %o [%4d] [%-3c] 100%%\n",
    "%v4hld|%2.1v2lf|%#v2hhx|%v2hd|%.2v3hle\n",
    "%s [%4.2s] %p [%*.*f] %d\n",
    "%v16hhu %v16hu %v16lu\n"};
constant char *constant Words[] = {"one", "two"};

kernel void print(int zero, global int *status) {
  *status = printf(Formats[zero], 300, 65534, -1, -5L, -1, 15, -7, 'x');
  *status |= printf(Formats[zero + 1], (int4)(1, 2, 3, -4), (double2)(0.5, 7), (uchar2)(255, 7), (short2)(-1, 7),
                    (float3)(1.5f, 2, -3));
  *status |= printf(Formats[zero + 2], Words[zero], Words[zero + 1], status, 5, 2, 3.14159, 12);
  *status |= printf(Formats[zero + 3], (uchar16)7, (ushort16)1, (ulong16)2);
}

// Copies and fills of every width, with and without a loop. The first number printed is the line of a failed check.
// LAUNCH: --arg 'i32[2]' --arg i32:0
// PRINTS: arg 0: 0 1
#define EXPECT(...) if (!(__VA_ARGS__)) failed[0] = __LINE__
#define COPY(T, count) { \
  typedef struct { T cells[count]; } Row; \
  global Row *rows = (global Row *)pool + zero; \
  for (int i = 0; i < 3 * sizeof(Row); ++i) \
    bytes[i] = i % 251; \
  rows[1] = rows[zero]; \
  for (int i = 0; i < 3 * sizeof(Row); ++i) \
    EXPECT(bytes[i] == (i / sizeof(Row) == 1 ? i - sizeof(Row) : i) % 251); \
  __builtin_memset(rows + 1, 9 + zero, sizeof(Row) - 1 + zero); \
  for (int i = sizeof(Row) - 1; i <= 2 * sizeof(Row); ++i) \
    EXPECT(i >= sizeof(Row) && i < 2 * sizeof(Row) - 1 ? bytes[i] == 9 : bytes[i] == (i == 2 * sizeof(Row) ? i : sizeof(Row) - 1) % 251); }
global uint4 pool[300];
kernel void copies(global int *failed, int zero) {
  volatile global uchar *bytes = (global uchar *)pool;
  COPY(char, 31) COPY(char, 77) COPY(short, 45) COPY(int, 19) COPY(int, 64) COPY(long, 41) COPY(uint4, 99)

  // A wide value that overlaps the place where it came from.
  global int *words = (global int *)pool;
  for (int i = 0; i < 40; ++i)
    words[i] = i;
  typedef int Wide __attribute__((vector_size(128), aligned(4)));
  *(global Wide *)(words + zero + 2) = *(global Wide *)words;
  __builtin_memmove(words + 1, words + zero, 24);
  EXPECT(words[33] == 31 && words[6] == 3 && words[1] == 0);
  failed[1] = 1;
}

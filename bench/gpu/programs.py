"""The programs whose builds are timed. Each compiles as OpenCL C and as CUDA, and has kernels k0, k1 and so on."""
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

PRELUDE = """#ifdef __CUDACC__
#define KERNEL(Name) extern "C" __global__ void Name(float *Data)
#define ID threadIdx.x
#define LOCAL __shared__
#define BARRIER __syncthreads()
#else
#define KERNEL(Name) kernel void Name(global float *Data)
#define ID get_local_id(0)
#define LOCAL local
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#endif
"""


def kernel(number: int, body: str) -> str:
    return f"KERNEL(k{number}) {{\n{body}\n}}\n"


def tiles(side: int, salt: int) -> str:
    """A matrix product in which each work-item keeps side x side sums."""
    each = f'_Pragma("unroll") for (int I = 0; I < {side * side}; ++I)'
    return f"""LOCAL float A[1024], B[1024];
float Sums[{side * side}], Total = 0;
{each} Sums[I] = {salt};
for (int T = 0; T < Data[4096]; ++T) {{
  for (int I = ID; I < 1024; I += 64) {{ A[I] = Data[I + T]; B[I] = Data[2 * I + T]; }}
  BARRIER;
  _Pragma("unroll") for (int K = 0; K < {side}; ++K)
    {each} Sums[I] += A[K * 64 + ID / 8 * 8 + I / {side}] * B[K * 64 + ID % 8 * 8 + I % {side}];
  BARRIER;
}}
{each} Total += Sums[I] * Data[4096 + I];
BARRIER;
Data[ID] = Total / 16 + exp(-Data[ID]);"""


def mathematics(steps: int) -> str:
    forms = ["sin(X) + cos(Y)", "exp(-X * X) + log(2 + Y * Y)", "pow(1 + X * X, 0.3f) / (2 + tanh(Y))", "atan2(X, 1 + Y * Y)"]
    lines = [f"Z = ({forms[step % 4]}) * {0.3 + step / 1000:.3f}f; Y = X; X = Z;" for step in range(steps)]
    return "float X = Data[ID], Y = 0.5f, Z;\n" + "\n".join(lines) + "\nData[ID] = X;"


def hashing(rounds: int) -> str:
    """Rounds in the manner of SHA-256, written out."""
    def mix(word: str, *amounts: int) -> str:
        return "(" + " ^ ".join(f"({word} >> {amount} | {word} << {32 - amount})" for amount in amounts) + ")"

    lines = [f"unsigned W{i} = Data[ID + {64 * i}] * 4096;" for i in range(16)] + [f"unsigned S{i} = {i};" for i in range(8)]
    for turn in range(rounds):
        a, b, c, d, e, f, g, h = (f"S{(i - turn) % 8}" for i in range(8))
        word, second, tenth, last = (f"W{(turn + i) % 16}" for i in (0, 1, 9, 14))
        lines += [f"{word} += {mix(second, 7, 18, 3)} + {tenth} + {mix(last, 17, 19, 10)};",
                  f"{h} += {mix(e, 6, 11, 25)} + (({e} & {f}) ^ (~{e} & {g})) + {turn * 2654435761 % 2**32}u + {word};",
                  f"{d} += {h}; {h} += {mix(a, 2, 13, 22)} + (({a} & {b}) | ({c} & ({a} | {b})));"]
    return "\n".join(lines) + "\nData[ID] = (S0 ^ S4) >> 8;"


PROGRAMS = {name: PRELUDE + source for name, source in {
    "small": kernel(0, "Data[ID] = 2 * Data[ID] + Data[ID + 64];"),
    "middling": kernel(0, tiles(8, 0)),
    "large-math": kernel(0, mathematics(80)),
    "large-hash": kernel(0, hashing(256)),
    "hundred": "".join(kernel(number, tiles(2 + number % 3, number)) for number in range(100)),
}.items()}

/* Hand-written AVX2 versions of some kernels: an estimate of the best that a JIT
 * with one invocation per lane could do. The argument is a kernel's name.
 *
 * Build: clang -O3 -mavx2 -ffp-contract=off floor.c
 */
#include "peer.h"

#include <immintrin.h>
#include <math.h>
#include <string.h>

typedef uint32_t u32x8 __attribute__((vector_size(32)));
typedef int32_t i32x8 __attribute__((vector_size(32)));
typedef uint64_t u64x4 __attribute__((vector_size(32)));

/* Transposes the input of eight invocations: word[k] holds word k of each. */
static inline void load8(const uint32_t *src, u32x8 word[4])
{
    __m256i row[4];
    for (int k = 0; k < 4; k++)
        row[k] = _mm256_loadu2_m128i((const __m128i *)src + k + 4, (const __m128i *)src + k);
    __m256i lo01 = _mm256_unpacklo_epi32(row[0], row[1]),
            hi01 = _mm256_unpackhi_epi32(row[0], row[1]);
    __m256i lo23 = _mm256_unpacklo_epi32(row[2], row[3]),
            hi23 = _mm256_unpackhi_epi32(row[2], row[3]);
    word[0] = (u32x8)_mm256_unpacklo_epi64(lo01, lo23);
    word[1] = (u32x8)_mm256_unpackhi_epi64(lo01, lo23);
    word[2] = (u32x8)_mm256_unpacklo_epi64(hi01, hi23);
    word[3] = (u32x8)_mm256_unpackhi_epi64(hi01, hi23);
}

static inline u32x8 baseline8(u32x8 w[4])
{
    return w[0] ^ w[1] ^ w[2] ^ w[3];
}

static inline u32x8 hamming8(u32x8 w[4])
{
    static const uint32_t candidates[4][4] = {
        {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
        {0xa4093822, 0x299f31d0, 0x082efa98, 0xec4e6c89},
        {0x452821e6, 0x38d01377, 0xbe5466cf, 0x34e90c6c},
        {0xc0ac29b7, 0xc97c50dd, 0x3f84d5b5, 0xb5470917},
    };
    const __m256i nibble_bits =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    __m256i best = _mm256_set1_epi32(-1);
    for (uint32_t c = 0; c < 4; c++) {
        u32x8 bytes = {0};
        for (int k = 0; k < 4; k++) {
            u32x8 x = w[k] ^ candidates[c][k];
            bytes += (u32x8)_mm256_shuffle_epi8(nibble_bits, (__m256i)(x & 0x0f0f0f0f));
            bytes += (u32x8)_mm256_shuffle_epi8(nibble_bits, (__m256i)(x >> 4 & 0x0f0f0f0f));
        }
        u32x8 distance = bytes * 0x01010101 >> 24;
        best = _mm256_min_epu32(best, (__m256i)(distance << 2 | c));
    }
    return (u32x8)best;
}

static inline void multiply_wide(u32x8 x, uint32_t m, u32x8 *hi, u32x8 *lo)
{
    __m256i factor = _mm256_set1_epi32((int)m);
    __m256i even = _mm256_mul_epu32((__m256i)x, factor);
    __m256i odd = _mm256_mul_epu32(_mm256_srli_epi64((__m256i)x, 32), factor);
    *hi = (u32x8)_mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xaa);
    *lo = (u32x8)_mm256_blend_epi32(even, _mm256_slli_epi64(odd, 32), 0xaa);
}

static inline u32x8 philox8(u32x8 w[4])
{
    for (uint32_t n = 0; n < 10; n++) {
        u32x8 hi0, lo0, hi1, lo1;
        multiply_wide(w[0], 0xd2511f53, &hi0, &lo0);
        multiply_wide(w[2], 0xcd9e8d57, &hi1, &lo1);
        w[0] = hi1 ^ w[1] ^ (0xa4093822 + n * 0x9e3779b9);
        w[1] = lo1;
        w[2] = hi0 ^ w[3] ^ (0x299f31d0 + n * 0xbb67ae85);
        w[3] = lo0;
    }
    return baseline8(w);
}

/* frexp and ldexp as exponent arithmetic, which is valid for this kernel's range. */
static inline u32x8 rgb9e5_8(u32x8 w[4])
{
    u32x8 exposure = ((w[3] & 7) + 111 - 4) << 23;
    __m256 colour[3];
    for (int k = 0; k < 3; k++)
        colour[k] = _mm256_min_ps((__m256)((w[k] & 0x0fffffff) + exposure), _mm256_set1_ps(65408));
    __m256 peak = _mm256_max_ps(colour[0], _mm256_max_ps(colour[1], colour[2]));
    i32x8 e = (i32x8)_mm256_max_epi32((__m256i)(((i32x8)peak >> 23) - 126), _mm256_set1_epi32(-15));
    e -= peak * (__m256)((127 + 9 - e) << 23) + 0.5f >= 512.0f; /* true is -1 */

    __m256 scale = (__m256)((127 + 9 - e) << 23);
    u32x8 packed = (u32x8)(e + 15) << 27;
    for (int k = 0; k < 3; k++)
        packed |= (u32x8)_mm256_cvttps_epi32(colour[k] * scale + 0.5f) << 9 * k;
    return packed;
}

/* Joins two words into 64-bit lanes: half 0 is invocations 0, 1, 4, 5. */
static inline u64x4 join(u32x8 lo, u32x8 hi, int half)
{
    return (u64x4)(half ? _mm256_unpackhi_epi32((__m256i)lo, (__m256i)hi)
                        : _mm256_unpacklo_epi32((__m256i)lo, (__m256i)hi));
}

/* The low words of both halves, back in invocation order. */
static inline u32x8 low_words(u64x4 half0, u64x4 half1)
{
    return (u32x8)_mm256_shuffle_ps((__m256)half0, (__m256)half1, 0x88);
}

static inline u64x4 splitmix64(u64x4 z)
{
    z += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static inline u32x8 hash64_8(u32x8 w[4])
{
    u64x4 s[2];
    for (int h = 0; h < 2; h++) {
        u64x4 stream = splitmix64(join(w[2], w[3], h)) | 1;
        s[h] = (splitmix64(join(w[0], w[1], h)) + stream) * 6364136223846793005 + stream;
    }
    u32x8 x = low_words((s[0] >> 18 ^ s[0]) >> 27, (s[1] >> 18 ^ s[1]) >> 27);
    u32x8 rotation = low_words(s[0] >> 59, s[1] >> 59);
    return x >> rotation | x << (-rotation & 31);
}

static inline u32x8 mandelbrot64_8(u32x8 w[4])
{
    __m256d cx[2], cy[2], x[2] = {0}, y[2] = {0}, norm[2] = {0};
    u64x4 count[2] = {0}, active[2];
    for (int h = 0; h < 2; h++) {
        cx[h] = (__m256d)join(w[0], (w[1] & 0xfffff) | 0x3ff00000, h) * 2.5 - 4.5;
        cy[h] = (__m256d)join(w[2], (w[3] & 0xfffff) | 0x3ff00000, h) * 2.5 - 3.75;
        active[h] = ~count[h];
    }
    for (int n = 0; n < 64 && _mm256_movemask_pd((__m256d)(active[0] | active[1])); n++) {
        for (int h = 0; h < 2; h++) {
            __m256d xx = x[h] * x[h], yy = y[h] * y[h];
            norm[h] = _mm256_blendv_pd(norm[h], xx + yy, (__m256d)active[h]);
            active[h] &= (u64x4)(xx + yy <= 4.0);
            count[h] -= active[h];
            y[h] = (x[h] + x[h]) * y[h] + cy[h];
            x[h] = xx - yy + cx[h];
        }
    }
    return (low_words((u64x4)norm[0] >> 32, (u64x4)norm[1] >> 32) & 0xffffff00) |
           low_words(count[0], count[1]);
}

#define DEFINE_KERNEL(name, eight_lanes)                                                           \
    static void name(const uint32_t *src, uint32_t *dst, size_t count)                             \
    {                                                                                              \
        for (size_t i = 0; i < count; i += 8) {                                                    \
            u32x8 word[4];                                                                         \
            load8(src + WORDS_IN * i, word);                                                       \
            u32x8 result = eight_lanes(word);                                                      \
            memcpy(dst + i, &result, sizeof result);                                               \
        }                                                                                          \
    }

DEFINE_KERNEL(baseline, baseline8)
DEFINE_KERNEL(hamming, hamming8)
DEFINE_KERNEL(philox, philox8)
DEFINE_KERNEL(rgb9e5, rgb9e5_8)
DEFINE_KERNEL(hash64, hash64_8)
DEFINE_KERNEL(mandelbrot64, mandelbrot64_8)

static const struct kernel {
    const char *name;
    void (*run)(const uint32_t *src, uint32_t *dst, size_t count);
} kernels[] = {
    {"baseline", baseline}, {"hamming", hamming}, {"philox", philox},
    {"rgb9e5", rgb9e5},     {"hash64", hash64},   {"mandelbrot64", mandelbrot64},
};

static const struct kernel *find_kernel(const char *name)
{
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        if (strcmp(kernels[i].name, name) == 0)
            return &kernels[i];
    }
    die("no hand-written version of %s", name);
}

int main(int argc, char **argv)
{
    struct options o = parse_options(argc, argv);
    const struct kernel *kernel = find_kernel(o.kernel_path);
    uint32_t *input = load_input(&o);
    uint32_t *output = allocate(o.invocations * sizeof *output);

    double best = INFINITY;
    for (int run = 0; run < o.runs; run++) {
        double start = cpu_ms();
        kernel->run(input, output, o.invocations);
        best = min_ms(best, cpu_ms() - start);
    }
    report_run(&o, best, output);
    free(input);
    free(output);
    return 0;
}

/* Turns each row of vector.def into a loop over the lanes. */
#include "backend/amdgpu/sim/integer.h"
#include "backend/amdgpu/sim/vector.h"
#include "util/number.h"

#include <math.h>

static inline int64_t median(int64_t a, int64_t b, int64_t c)
{
    int64_t low = UTIL_MIN(a, b), high = UTIL_MAX(a, b);
    return c < low ? low : UTIL_MIN(c, high);
}

static inline uint32_t limit(const sim_inputs *in, int64_t exact, int64_t low, int64_t high)
{
    return (uint32_t)(in->clamp ? median(low, high, exact) : exact);
}

/* The low halves, added or subtracted. */
static inline uint32_t unsigned_halves(const sim_inputs *in, uint32_t a, uint32_t b, int sign)
{
    return limit(in, (uint16_t)a + sign * (uint16_t)b, 0, UINT16_MAX) & 0xffff;
}

static inline uint32_t signed_halves(const sim_inputs *in, uint32_t a, uint32_t b, int sign)
{
    return limit(in, (int16_t)a + sign * (int16_t)b, INT16_MIN, INT16_MAX) & 0xffff;
}

/* Selectors 0 to 7 pick a byte, 8 to 11 the sign of a half, 12 zeros and the rest ones. */
static inline uint32_t permute(uint64_t bytes, uint32_t selectors)
{
    uint32_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        unsigned selector = selectors >> shift & 0xff;
        uint64_t byte = selector < 8    ? bytes >> 8 * selector
                        : selector < 12 ? -(bytes >> (16 * (selector - 8) + 15) & 1)
                                        : -(uint64_t)(selector > 12);
        result |= (uint32_t)(byte & 0xff) << shift;
    }
    return result;
}

static inline float flush(float x)
{
    uint32_t bits = util_float_bits(x);
    return util_float_from_bits(bits & (bits & 0x7f800000 ? UINT32_MAX : 0x80000000));
}

/* Rounds twice, and flushes whatever the float mode is. */
static inline float multiply_add(float x, float y, float z)
{
    return flush(flush(flush(x) * flush(y)) + flush(z));
}

/* A NaN gives way to the other operand, and -0 is less than +0. */
static inline double least(double x, double y)
{
    return isnan(x) || y < x || (y == x && signbit(y)) ? y : x;
}

static inline double greatest(double x, double y)
{
    return isnan(x) || y > x || (y == x && signbit(x)) ? y : x;
}

static inline double middle(double x, double y, double z)
{
    if (isnan(x) || isnan(y) || isnan(z))
        return least(least(x, y), z);
    return greatest(least(x, y), least(greatest(x, y), z));
}

static inline int64_t to_integer(double x, int64_t low, int64_t high)
{
    return isnan(x) ? 0 : x <= (double)low ? low : x >= (double)high ? high : (int64_t)x;
}

static inline uint32_t normalise(float x, int low, int high)
{
    return (uint16_t)to_integer(rintf(x * (float)high), low, high);
}

/* A condition has a bit each for less, equal, greater and unordered. */
static inline bool holds(uint32_t condition, bool less, bool equal, bool greater)
{
    return condition & (less | equal << 1 | greater << 2 | !(less | equal | greater) << 3);
}

#define wide(n) (in->low[n][lane] | (uint64_t)in->high[n][lane] << 32)
#define real(n) util_double_from_bits(wide(n))

static inline void set_long(sim_lanes *out, unsigned lane, uint64_t value)
{
    out->low[lane] = (uint32_t)value;
    out->high[lane] = (uint32_t)(value >> 32);
}

#define WORD(value) (out->low[lane] = (uint32_t)(value))
#define LONG(value) set_long(out, lane, (uint64_t)(value))
#define FLOAT(value) WORD(util_float_bits((float)(value)))
#define DOUBLE(value) LONG(util_double_bits(value))
#define FLAG(value) (out->flag[lane] = (value))
#define FLAGGED(result, flag) (result, FLAG(flag))
#define COMPARE(p, q) FLAG(holds(in->condition, (p) < (q), (p) == (q), (p) > (q)))
#define SUM(value, carry) (FLAG(carry), WORD((value) | -(out->flag[lane] & clamp)))
#define DIFFERENCE(value, borrow) (FLAG(borrow), WORD((value) & ~-(out->flag[lane] & clamp)))
#define PACKED(halves, sign) WORD(halves(in, a, b, sign) | halves(in, a >> 16, b >> 16, sign) << 16)

#define SIM_VECTOR(name, gfx6, gfx8, gfx9, results, sources, traits, meaning)                      \
    static void name(sim_lanes *restrict out, const sim_inputs *restrict in)                       \
    {                                                                                              \
        for (unsigned lane = 0; lane < SIM_LANES; lane++) {                                        \
            __attribute__((unused)) const uint32_t a = in->low[0][lane], b = in->low[1][lane],     \
                                                   c = in->low[2][lane], vcc = in->low[3][lane],   \
                                                   clamp = in->clamp;                              \
            __attribute__((unused)) const int32_t i = (int32_t)a, j = (int32_t)b;                  \
            __attribute__((unused)) const float x = util_float_from_bits(a),                       \
                                                y = util_float_from_bits(b),                       \
                                                z = util_float_from_bits(c);                       \
            meaning;                                                                               \
        }                                                                                          \
    }
#include "backend/amdgpu/sim/vector.def"
#undef SIM_VECTOR

/* clang-format off */
const sim_operation gll_sim_vector_operations[] = {
#define SIM_VECTOR(name, gfx6, gfx8, gfx9, results, sources, traits, meaning)                      \
    {#name, SIM_VALU, {gfx6, gfx8, gfx9}, results, sources, traits, gll_sim_execute_vector, name, NULL},
#include "backend/amdgpu/sim/vector.def"
#undef SIM_VECTOR
    {"v_readfirstlane_b32", SIM_VALU, {386, 322, 322}, "s", "w",  SIM_ONE_LANE, .execute = gll_sim_read_lane},
    {"v_readlane_b32",      SIM_VALU, {257, 649, 649}, "s", "ws", SIM_ONE_LANE, .execute = gll_sim_read_lane},
    {"v_writelane_b32",     SIM_VALU, {258, 650, 650}, "w", "ss", SIM_ONE_LANE, .execute = gll_sim_write_lane},
    {0},
};
/* clang-format on */

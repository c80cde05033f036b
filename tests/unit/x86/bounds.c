/* Holds the transcendental functions under GLL_RELAXED to the bounds of GLSL 4.60 section 4.7.1 and
 * of Vulkan, on every float of their ranges, with libm's doubles as the reference.
 *
 * Floats go in runs of neighbours. Over most runs a function is so straight that a line through
 * libm's values at the ends can vouch for all the results. The other runs are judged float by
 * float.
 *
 * usage: bounds TARGET STRIDE [EXPRESSION]     tries one run in STRIDE, so 1 tries every float
 */
#include "glsl-lower/adapters.h"
#include "glsl-lower/program.h"
#include "util/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RUN = 256, RUNS_IN_BATCH = 32, BATCH = RUN * RUNS_IN_BATCH, SKIPPED = 77 };

#define SINE_ERROR 0x1p-11

typedef struct check {
    const char *expression;
    double (*reference)(double x, double y);
    double (*bound)(double x, double y, double exact);
    float lowest, highest; /* of x's magnitude */
    bool is_signed;
    float y;     /* the expression's constant */
    float limit; /* of the result's magnitude, or 0 */
} check;

/* ---- References ---- */

#define REFERENCE(name, value)                                                                     \
    static double name(double x, double y)                                                         \
    {                                                                                              \
        (void)x, (void)y;                                                                          \
        return value;                                                                              \
    }
REFERENCE(zero, 0)
REFERENCE(sine, sin(x))
REFERENCE(cosine, cos(x))
REFERENCE(tangent, tan(x))
REFERENCE(arcsine, asin(x))
REFERENCE(arccosine, acos(x))
REFERENCE(angle_by_width, atan2(y, x))
REFERENCE(natural_power, exp(x))
REFERENCE(binary_power, exp2(x))
REFERENCE(natural_logarithm, log(x))
REFERENCE(binary_logarithm, log2(x))
REFERENCE(inverse_root, 1 / sqrt(x))

/* ---- Bounds ---- */

/* One unit in the last place of a float. */
static double unit_at(double value)
{
    return util_float_value(util_double_bits(value) & 0x7ff0000000000000, 64) * FLT_EPSILON;
}

#define BOUND(name, value)                                                                         \
    static double name(double x, double y, double exact)                                           \
    {                                                                                              \
        (void)x, (void)y, (void)exact;                                                             \
        return value;                                                                              \
    }
BOUND(one, 1)
/* GLSL's bound ends at pi. Ours goes on, and then lets the angle be off in its last place. */
BOUND(of_sine, SINE_ERROR + (fabs(x) > 0x1p13 ? fabs(x) * FLT_EPSILON : 0))
/* Inherited from sin / cos. */
BOUND(of_tangent, SINE_ERROR *(1 + fabs(exact)) / fmax(fabs(cos(x)) - SINE_ERROR, 0))
BOUND(of_angle, 4096 * unit_at(exact))
BOUND(of_exponential, (3 + 2 * fabs(x)) * unit_at(exact))
BOUND(of_logarithm, x<0.5 || x> 2 ? 3 * unit_at(exact) : 0x1p-21)
BOUND(of_inverse_root, 2 * unit_at(exact))

/* Inherited from exp2(y * log2(x)). */
static double of_power(double x, double y, double exact)
{
    double exponent = y * log2(x);
    double drift = fabs(y) * of_logarithm(x, 0, log2(x)) + unit_at(exponent) / 2;
    return of_exponential(exponent, 0, exact) + exact * (exp2(drift) - 1);
}

/* clang-format off */
static const check CHECKS[] = {
    {"sin(x)",         sine,              of_sine,         0,         0x1p22f,  true, .limit = 1},
    {"cos(x)",         cosine,            of_sine,         0,         0x1p22f,  true, .limit = 1},
    {"sin(x)",         zero,              one,             0x1p22f,   FLT_MAX,  true, .limit = 1},
    {"cos(x)",         zero,              one,             0x1p22f,   FLT_MAX,  true, .limit = 1},
    {"tan(x)",         tangent,           of_tangent,      0,         4,        true, .y = 0},
    {"asin(x)",        arcsine,           of_angle,        0,         1,        true, .y = 0},
    {"acos(x)",        arccosine,         of_angle,        0,         1,        true, .y = 0},
    {"atan(x)",        atan2,             of_angle,        0,         FLT_MAX,  true, .y = 1},
    {"atan(-3, x)",    angle_by_width,    of_angle,        0,         0x1p126f, true, .y = -3},
    {"exp(x)",         natural_power,     of_exponential,  0,         FLT_MAX,  true, .y = 0},
    {"exp2(x)",        binary_power,      of_exponential,  0,         FLT_MAX,  true, .y = 0},
    {"log(x)",         natural_logarithm, of_logarithm,    FLT_MIN,   FLT_MAX,  .y = 0},
    {"log2(x)",        binary_logarithm,  of_logarithm,    FLT_MIN,   FLT_MAX,  .y = 0},
    {"inversesqrt(x)", inverse_root,      of_inverse_root, FLT_MIN,   FLT_MAX,  .y = 0},
    {"pow(x, 0.4545)", pow,               of_power,        FLT_MIN,   FLT_MAX,  .y = 0.4545f},
    {"pow(x, -2.2)",   pow,               of_power,        0x1p-58f,  0x1p60f,  .y = -2.2f},
    {"pow(x, 0.5)",    pow,               of_power,        FLT_MIN,   FLT_MAX,  .y = 0.5f},
    {"pow(x, 7.5)",    pow,               of_power,        0x1p-18f,  0x1p17f,  .y = 7.5f},
    {"pow(x, 1023)",   pow,               of_power,        0.5f,      2,        .y = 1023},
    /* Fusing keeps a fraction within [0, 1], and the far end of a mix exact. */
    {"fract(x * 43758.5453) * 2 - 1",    zero, one,        0x1p-20f,  1,        true, .y = 0},
    {"mix(x * 1e30, 3, sign(x)) - 3",    zero, one,        1,         2,        .y = 0},
};
/* clang-format on */

/* ---- Judging ---- */

/* A result may be flushed near the subnormals, and is undefined where it may overflow. */
static double allowance(const check *c, double x, double exact)
{
    double bound = c->bound(x, c->y, exact);
    if (fabs(exact) < 2 * FLT_MIN)
        bound = fmax(bound, 2 * FLT_MIN);
    return fabs(exact) + bound <= FLT_MAX ? bound : INFINITY;
}

static double share_of_bound(const check *c, float x, float result)
{
    if (isnan(result) || (c->limit > 0 && fabsf(result) > c->limit))
        return INFINITY;
    double exact = c->reference(x, c->y), allowed = allowance(c, x, exact);
    return isinf(allowed) ? 0 : fabs(result - exact) / allowed;
}

/* Whether the results lie so near the chord that each is within its bound. Twice the function's
 * distance from the chord at two inner points covers its distance at all the others. */
static bool chord_vouches(const check *c, const float *x, const float *results)
{
    double first = c->reference(x[0], c->y), last = c->reference(x[RUN - 1], c->y);
    double slope = (last - first) / (RUN - 1), bend = 0;
    double allowed = fmin(allowance(c, x[0], first), allowance(c, x[RUN - 1], last));
    if (isinf(allowed))
        return true;
    for (int i = RUN / 4; i < RUN; i += RUN / 2)
        bend += fabs(c->reference(x[i], c->y) - (first + slope * i));

    double room = allowed - 2 * bend;
    float limit = c->limit > 0 ? c->limit : INFINITY;
    int within = 0;
    for (int i = 0; i < RUN; i++)
        within += (fabs(results[i] - (first + slope * i)) <= room) & (fabsf(results[i]) <= limit);
    return within == RUN;
}

/* Gives the number of results that are out of bounds, and shows the first. */
static uint64_t judge_run(const check *c, const float *x, const float *results, bool is_quiet)
{
    if (chord_vouches(c, x, results))
        return 0;
    uint64_t wrong = 0;
    for (int i = 0; i < RUN; i++) {
        double share = share_of_bound(c, x[i], results[i]);
        if (!(share <= 1) && !wrong++ && !is_quiet)
            printf("%s gives %a for %a, which is %.3f times its bound from %a\n", c->expression,
                   (double)results[i], (double)x[i], share, c->reference(x[i], c->y));
    }
    return wrong;
}

/* ---- Running ---- */

static void require(gll_status status, const gll_error *error)
{
    if (status == GLL_OK)
        return;
    fprintf(stderr, "bounds: %s\n", error->message);
    exit(strstr(error->message, "processor") ? SKIPPED : 2);
}

static gll_program *compile(const char *expression, const char *target)
{
    char text[512];
    int length = snprintf(text, sizeof text,
                          "#version 450\nlayout(local_size_x = 64) in;\n"
                          "layout(std430, binding = 0) buffer Values { float values[]; };\n"
                          "void main() { float x = values[gl_GlobalInvocationID.x];\n"
                          "values[gl_GlobalInvocationID.x] = %s; }\n",
                          expression);
    gll_glsl_source source = {text, (size_t)length, NULL};
    gll_glsl_input input = {sizeof input, &source, 1, .stage = GLL_STAGE_COMPUTE};
    gll_options options = {.size = sizeof options, .target = target, .flags = GLL_RELAXED};
    gll_error error = {.size = sizeof error};
    gll_shader *shader;
    gll_program *program;
    require(gll_glsl_read(&input, &options, &shader, &error), &error);
    require(gll_program_compile(shader, &options, &program, &error), &error);
    gll_shader_free(shader);
    return program;
}

static void evaluate(const gll_program *program, const float *x, float *results)
{
    memcpy(results, x, BATCH * sizeof *x);
    gll_buffer buffer = {results, BATCH * sizeof *results};
    gll_dispatch dispatch = {sizeof dispatch, &buffer, 1, .invocations = BATCH};
    gll_error error = {.size = sizeof error};
    require(gll_program_run(program, &dispatch, &error), &error);
}

/* The last run is filled up with the highest float. */
static uint64_t count_wrong(const check *c, const gll_program *program, uint32_t sign,
                            uint64_t stride)
{
    static float x[BATCH], results[BATCH];
    uint32_t highest = util_float_bits(c->highest);
    uint64_t next = util_float_bits(c->lowest), wrong = 0;
    while (next <= highest) {
        for (size_t run = 0; run < BATCH; run += RUN, next += stride * RUN) {
            uint32_t first = (uint32_t)UTIL_MIN(next, highest);
            for (uint32_t i = 0; i < RUN; i++)
                x[run + i] = util_float_from_bits(UTIL_MIN(first + i, highest) | sign);
        }
        evaluate(program, x, results);
        for (size_t run = 0; run < BATCH; run += RUN)
            wrong += judge_run(c, x + run, results + run, wrong > 0);
    }
    return wrong;
}

int main(int argument_count, char **arguments)
{
    uint64_t stride = argument_count >= 3 ? strtoull(arguments[2], NULL, 10) : 0;
    if (stride == 0) {
        fputs("usage: bounds TARGET STRIDE [EXPRESSION]\n", stderr);
        return 2;
    }
    unsigned tried = 0, failed = 0;
    for (const check *c = CHECKS; c < CHECKS + UTIL_COUNT(CHECKS); c++) {
        if (argument_count > 3 && strcmp(arguments[3], c->expression) != 0)
            continue;
        gll_program *program = compile(c->expression, arguments[1]);
        uint64_t wrong = count_wrong(c, program, 0, stride);
        if (c->is_signed)
            wrong += count_wrong(c, program, 0x80000000, stride);
        gll_program_free(program);
        printf("%-15s from %-11g to %-11g: %llu out of bounds\n", c->expression, (double)c->lowest,
               (double)c->highest, (unsigned long long)wrong);
        tried++;
        failed += wrong > 0;
    }
    return failed || !tried;
}

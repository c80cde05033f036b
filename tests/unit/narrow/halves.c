/* Checks what fp16 makes of each operation against its value in doubles, rounded to a half. One
 * operand takes every value; more take COUNT cases, many of them next to a rounding boundary.
 *
 * usage: halves TARGET COUNT
 */
#include "../../differential/numbers.h"
#include "glsl-lower/program.h"
#include "util/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 4096, HALF_COUNT = 1 << 16 };

typedef struct operands {
    double d;
    float f;
    int32_t n;
    uint16_t x, y, z;
} operands;

static double half_values[HALF_COUNT];

static double value_of(unsigned bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? ldexp(fraction, -24)
                                       : ldexp(1024 + fraction, exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

/* The distance between the halves around a number. */
static double unit_at(double value)
{
    double power = util_float_value(util_double_bits(value) & 0x7ff0000000000000, 64);
    return (power < 0x1p-14 ? 0x1p-14 : power) / 1024;
}

/* The processor rounds, in a sum whose last digit is the half's. */
static double R(double value)
{
    if (!(fabs(value) < 65520))
        return value * INFINITY;
    double shifter = unit_at(value) * 0x1.8p52;
    return copysign(value + shifter - shifter, value);
}

#define UNDEFINED 0x1.23p1000

#define CHECK(name, count, slack, expression, value)                                               \
    static double reference_##name(const operands *o)                                              \
    {                                                                                              \
        double x = half_values[o->x], y = half_values[o->y], z = half_values[o->z];                \
        (void)x, (void)y, (void)z;                                                                 \
        return value;                                                                              \
    }
#include "halves.def"
#undef CHECK

static struct check {
    const char *name, *expression;
    unsigned operand_count, slack;
    double (*reference)(const operands *o);
    gll_program *program;
    uint64_t near, wrong;
} checks[] = {
#define CHECK(name, count, slack, expression, value)                                               \
    {#name, expression, count, slack, reference_##name, NULL, 0, 0},
#include "halves.def"
#undef CHECK
};

/* ---- Operands ---- */

static uint16_t random_half(random_source *source)
{
    return (uint16_t)(random_below(source, 4) ? random_bits(source)
                                              : random_scalar(source, IR_FLOAT16));
}

/* Few digits give ties, which a small addend or a last bit must then break. */
static operands random_operands(random_source *source, uint16_t x)
{
    operands o = {.x = x, .y = random_half(source), .z = random_half(source)};
    uint64_t bits = random_bits(source);
    int nudge = (int)(bits % 3) - 1;
    switch (bits >> 8 & 7) {
    case 0: o.y = (uint16_t)(x + (bits >> 16 & 0x8007) - 4); break;
    case 1: o.y = (uint16_t)((x & 0xfc00) - (11 << 10) + nudge); break;
    case 2: o.y &= 0xff00, o.z &= 0x800f; break;
    case 3:
        o.z = (uint16_t)(util_float_round(-half_values[x] * half_values[o.y], 16) + nudge);
        break;
    default: break;
    }
    double tie = half_values[o.y] + unit_at(half_values[o.y]) / 2;
    bool is_hard = bits >> 32 & 1;
    o.d = util_float_value(is_hard ? util_double_bits(tie) + ((uint64_t)nudge << (bits >> 33) % 42)
                                   : random_scalar(source, IR_DOUBLE),
                           64);
    o.f = util_float_from_bits(is_hard ? util_float_bits((float)tie) + (uint32_t)nudge
                                       : (uint32_t)random_bits(source));
    o.n = (int32_t)random_bits(source) >> (bits >> 40 & 31);
    return o;
}

/* ---- Running ---- */

static void require(gll_status status, const gll_error *error)
{
    if (status == GLL_OK)
        return;
    fprintf(stderr, "halves: %s\n", error->message);
    exit(2);
}

#define OWN(buffer) "(array_ref (var_ref " buffer ") (swiz x (var_ref gl_GlobalInvocationID)))"

/* The result is stored as a float, so that the store cannot do the rounding. */
static gll_program *compile(const char *expression, const char *target)
{
    char text[4096] =
        "(structure () Operands (member () double d) (member () float f) (member () int n)"
        " (member () float16_t x) (member () float16_t y) (member () float16_t z))"
        "(declare (sys) uvec3 gl_GlobalInvocationID)"
        "(declare (binding=0 shader_storage) (array Operands 0) cases)"
        "(declare (binding=1 shader_storage) (array float 0) results)"
        "(function main (signature void (parameters) ("
        "(assign (x) " OWN("results") " (expression float f162f (expression float16_t ";
    size_t length = strlen(text);
    for (const char *next = expression; *next; next++) {
        if (*next == '$')
            length += (size_t)sprintf(text + length, "(record_ref " OWN("cases") " %c)", *++next);
        else
            text[length++] = *next;
    }
    length += (size_t)sprintf(text + length, "))))))");

    gll_options options = {sizeof options, "fp16", target, .flags = GLL_SELF_CHECK};
    gll_error error = {.size = sizeof error};
    gll_shader *shader;
    gll_program *program;
    require(gll_shader_read(text, length, NULL, &shader, &error), &error);
    require(gll_program_compile(shader, &options, &program, &error), &error);
    gll_shader_free(shader);
    return program;
}

static void check_batch(struct check *check, operands *cases)
{
    float results[BATCH];
    gll_buffer buffers[] = {{cases, BATCH * sizeof *cases}, {results, sizeof results}};
    gll_dispatch dispatch = {sizeof dispatch, buffers, UTIL_COUNT(buffers), .invocations = BATCH};
    gll_error error = {.size = sizeof error};
    require(gll_program_run(check->program, &dispatch, &error), &error);

    for (size_t i = 0; i < BATCH; i++) {
        const operands *o = &cases[i];
        double value = check->reference(o), wanted = R(value), found = results[i];
        if (value == UNDEFINED || util_double_bits(found) == util_double_bits(wanted) ||
            (isnan(found) && isnan(wanted)))
            continue;
        if (check->slack && R(found) == found && fabs(found - wanted) <= unit_at(wanted))
            check->near++;
        else if (check->wrong++ < 3)
            printf("%s gives %a, not %a, for x=%a y=%a z=%a n=%d f=%a d=%a\n", check->name, found,
                   wanted, half_values[o->x], half_values[o->y], half_values[o->z], o->n,
                   (double)o->f, o->d);
    }
}

int main(int argument_count, char **arguments)
{
    uint64_t count = argument_count == 3 ? strtoull(arguments[2], NULL, 10) : 0;
    if (count < HALF_COUNT) {
        fputs("usage: halves TARGET COUNT, with a COUNT from 65536\n", stderr);
        return 2;
    }
    for (unsigned bits = 0; bits < HALF_COUNT; bits++)
        half_values[bits] = value_of(bits);
    for (size_t i = 0; i < UTIL_COUNT(checks); i++)
        checks[i].program = compile(checks[i].expression, arguments[1]);

    static operands cases[BATCH];
    random_source source = {0};
    for (uint64_t done = 0; done < count; done += BATCH) {
        for (size_t i = 0; i < BATCH; i++)
            cases[i] = random_operands(&source, (uint16_t)(done + i));
        for (size_t i = 0; i < UTIL_COUNT(checks); i++) {
            if (checks[i].operand_count > 1 || done < HALF_COUNT)
                check_batch(&checks[i], cases);
        }
    }

    unsigned failed = 0;
    for (const struct check *check = checks; check < checks + UTIL_COUNT(checks); check++) {
        if (check->wrong || check->near)
            printf("%s: %" PRIu64 " wrong, %" PRIu64 " one unit off\n", check->name, check->wrong,
                   check->near);
        failed += check->wrong > 0;
        gll_program_free(check->program);
    }
    printf("%zu operations, %" PRIu64 " cases: %u failed\n", UTIL_COUNT(checks), count, failed);
    return failed > 0;
}

/* Checks what fp64 and int64 make of each operation against the processor's own result.
 *
 * usage: routines TARGET COUNT [PASS]
 */
#include "glsl-lower/program.h"
#include "operands.h"
#include "util/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 2048, EXIT_SKIPPED = 77 };

static uint64_t real(double value)
{
    return util_double_bits(value);
}

/* Each gives false where the result is undefined. */
#define CHECK(pass, name, type, expression, is_defined, value)                                     \
    static bool pass##_##name(const operands *o, uint64_t *bits)                                   \
    {                                                                                              \
        if (!(is_defined))                                                                         \
            return false;                                                                          \
        *bits = (uint64_t)(value);                                                                 \
        return true;                                                                               \
    }
#include "routines.def"
#undef CHECK

static const struct check {
    const char *pass, *name, *type, *expression;
    bool (*reference)(const operands *o, uint64_t *bits);
} CHECKS[] = {
#define CHECK(pass, name, type, expression, ...) {#pass, #name, #type, expression, pass##_##name},
#include "routines.def"
#undef CHECK
};

/* `operands` as the shader sees it. */
static const struct member {
    const char *type, *name;
    size_t offset;
} MEMBERS[] = {
#define MEMBER(type, name)                                                                         \
    {                                                                                              \
#type, #name, offsetof(operands, name)                                                     \
    }
    MEMBER(double, x),   MEMBER(double, y),  MEMBER(double, z),  MEMBER(uint64_t, u),
    MEMBER(uint64_t, v), MEMBER(int64_t, i), MEMBER(int64_t, j), MEMBER(uint, w),
    MEMBER(int, sw),     MEMBER(float, f),   MEMBER(int, n),     MEMBER(int, offset),
    MEMBER(int, bits),
#undef MEMBER
};

#define OWN(buffer) "(array_ref (var_ref " buffer ") (swiz x (var_ref gl_GlobalInvocationID)))"

static void write_shader(FILE *out, const struct check *check)
{
    fputs("(structure () Operands", out);
    for (const struct member *m = MEMBERS; m < MEMBERS + UTIL_COUNT(MEMBERS); m++)
        fprintf(out, " (member (offset=%zu) %s %s)", m->offset, m->type, m->name);
    fprintf(out,
            ") (declare (sys) uvec3 gl_GlobalInvocationID)"
            "(declare (binding=0 shader_storage) (array Operands 0 stride=%zu) cases)"
            "(declare (binding=1 shader_storage) (array %s 0 stride=8) results)"
            "(function main (signature void (parameters) ((assign (x) %s (expression %s ",
            sizeof(operands), check->type, OWN("results"), check->type);
    for (const char *next = check->expression; *next;) {
        int length = (int)strcspn(next + 1, " $") + 1;
        if (*next == '$')
            fprintf(out, "(record_ref %s %.*s)", OWN("cases"), length - 1, next + 1);
        else
            fprintf(out, "%.*s", length, next);
        next += length;
    }
    fputs(")))))", out);
}

static void require(gll_status status, const gll_error *error)
{
    if (status == GLL_OK)
        return;
    fprintf(stderr, "routines: %s\n", error->message);
    exit(strstr(error->message, "processor") ? EXIT_SKIPPED : 2);
}

static gll_program *compile(const struct check *check, const char *target)
{
    char text[4096] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    if (out) {
        write_shader(out, check);
        fclose(out);
    }
    gll_options options = {sizeof options, check->pass, target, .flags = GLL_SELF_CHECK};
    gll_error error = {.size = sizeof error};
    gll_shader *shader;
    gll_program *program;
    require(gll_shader_read(text, strlen(text), NULL, &shader, &error), &error);
    require(gll_program_compile(shader, &options, &program, &error), &error);
    gll_shader_free(shader);
    return program;
}

typedef struct tally {
    gll_program *program;
    uint64_t compared;
    uint64_t wrong;
} tally;

static void print_failure(const struct check *check, const operands *o, uint64_t found,
                          uint64_t wanted)
{
    printf("%s %s gives %#" PRIx64 ", not %#" PRIx64 ", for x=%a y=%a z=%a u=%#" PRIx64
           " v=%#" PRIx64 " f=%a n=%d offset=%d bits=%d\n",
           check->pass, check->name, found, wanted, o->x, o->y, o->z, o->u, o->v, (double)o->f,
           o->n, o->offset, o->bits);
}

static void check_batch(const struct check *check, tally *t, operands *cases)
{
    uint64_t results[BATCH] = {0};
    gll_buffer buffers[] = {{cases, BATCH * sizeof *cases}, {results, sizeof results}};
    gll_dispatch dispatch = {sizeof dispatch, buffers, UTIL_COUNT(buffers), .invocations = BATCH};
    gll_error error = {.size = sizeof error};
    require(gll_program_run(t->program, &dispatch, &error), &error);

    bool is_double = strcmp(check->type, "double") == 0;
    bool is_float = is_double || strcmp(check->type, "float") == 0;
    unsigned width = is_double || strstr(check->type, "64") ? 64 : 32;
    for (size_t i = 0; i < BATCH; i++) {
        uint64_t wanted;
        if (!check->reference(&cases[i], &wanted))
            continue;
        t->compared++;
        wanted &= util_low_mask(width);
        if (results[i] == wanted || (is_float && isnan(util_float_value(wanted, width)) &&
                                     isnan(util_float_value(results[i], width))))
            continue;
        if (t->wrong++ < 3)
            print_failure(check, &cases[i], results[i], wanted);
    }
}

/* Returns false once every check has compared `count` defined cases. */
static bool check_more(tally *tallies, uint64_t count, random_source *source)
{
    operands cases[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        cases[i] = random_operands(source);
    bool any_left = false;
    for (size_t i = 0; i < UTIL_COUNT(CHECKS); i++) {
        if (tallies[i].program && tallies[i].compared < count) {
            check_batch(&CHECKS[i], &tallies[i], cases);
            any_left = true;
        }
    }
    return any_left;
}

int main(int argument_count, char **arguments)
{
    uint64_t count = argument_count > 2 ? strtoull(arguments[2], NULL, 10) : 0;
    if (count == 0) {
        fputs("usage: routines TARGET COUNT [PASS]\n", stderr);
        return 2;
    }
    tally tallies[UTIL_COUNT(CHECKS)] = {0};
    for (size_t i = 0; i < UTIL_COUNT(CHECKS); i++) {
        if (argument_count < 4 || strcmp(arguments[3], CHECKS[i].pass) == 0)
            tallies[i].program = compile(&CHECKS[i], arguments[1]);
    }
    for (random_source source = {0}; check_more(tallies, count, &source);)
        continue;

    unsigned checked = 0, failed = 0;
    for (size_t i = 0; i < UTIL_COUNT(CHECKS); i++) {
        if (tallies[i].wrong)
            printf("%s %s: %" PRIu64 " wrong\n", CHECKS[i].pass, CHECKS[i].name, tallies[i].wrong);
        checked += tallies[i].compared > 0;
        failed += tallies[i].wrong > 0;
        gll_program_free(tallies[i].program);
    }
    printf("%u operations, each on %" PRIu64 " cases: %u failed\n", checked, count, failed);
    return failed > 0 || checked == 0;
}

/* Tries each lowering on every operation and type that it removes, in every shape: scalars,
 * vectors, scalars among vectors, and constants in each place. */
#include "references.h"

#include "ir/evaluate.h"
#include "ir/typecheck.h"

#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char USAGE[] =
    "Usage: check-references [OPTION]... [PASS]...\n"
    "  -n N  samples for each shape (default 2000)\n"
    "  -c N  values for each constant operand (default 4)\n"
    "  -t T  the target that runs the lowered code (default interp)\n"
    "  -e    instead, try all values of the last operands, up to 32 bits of them\n"
    "  -s P  instead of each PASS's shapes, try the passes P on the one operation in the shader\n"
    "        on standard input\n"
    "  -S P  the same with the portable sequences\n";

enum { SAMPLES_FOR_A_CONSTANT = 256 };

typedef struct checker {
    uint64_t samples;
    unsigned constants;
    const char *target;
    bool is_exhaustive;
    uint64_t random;

    /* Of the passes and the operation in hand. */
    const char *passes;
    bool is_exact;
    uint32_t flags;
    uint64_t defined;
    uint64_t wrong;
    double worst_share;
    bool has_reference;
} checker;

static bool same_bits(ir_base base, uint64_t found, uint64_t expected)
{
    unsigned width = ir_bit_width(base);
    if (ir_is_float(base) && isnan(util_float_value(expected, width)))
        return isnan(util_float_value(found, width));
    return found == ir_normalize_bits(base, expected);
}

static void report_wrong(const checker *c, const use *u, const sample *s, unsigned component)
{
    printf("WRONG: %s%s, component %u of %s(", c->passes, c->flags ? " --portable" : "", component,
           gll_ir_ops[u->op].name);
    for (unsigned i = 0; i < u->count; i++)
        printf("%s%s%s 0x%" PRIx64, i ? ", " : "", u->is_constant[i] ? "constant " : "",
               u->types[i]->name, s->operands[i][component]);
    printf(") gave 0x%" PRIx64 "\n", s->result[component]);
}

static void judge(checker *c, const use *u, const ir_type *result, const sample *s)
{
    for (unsigned i = 0; i < result->rows; i++) {
        uint64_t expected = 0;
        double share = 0;
        outcome found =
            c->is_exact ? exact_result(u, s, i, &expected) : share_of_bound(u, s, i, &share);
        c->has_reference = found != NO_REFERENCE;
        if (found != DEFINED)
            continue;
        c->defined++;
        c->worst_share = UTIL_MAX(c->worst_share, share);
        bool is_right = c->is_exact ? same_bits(result->base, s->result[i], expected) : share <= 1;
        if (!is_right && c->wrong++ < 3)
            report_wrong(c, u, s, i);
    }
}

static unsigned variable_bits(const use *u, unsigned operand)
{
    return u->is_constant[operand] ? 0 : u->types[operand]->size * 8;
}

/* The first of the last operands that together have at most 32 bits that are not constant; `*bits`
 * is how many. */
static unsigned first_enumerated(const use *u, unsigned *bits)
{
    unsigned first = u->count;
    for (*bits = 0; first > 0 && *bits + variable_bits(u, first - 1) <= 32; first--)
        *bits += variable_bits(u, first - 1);
    return first;
}

static void enumerate(const use *u, unsigned first, uint64_t number, sample *s)
{
    for (unsigned i = first; i < u->count; i++) {
        if (!u->is_constant[i])
            s->operands[i][0] = ir_normalize_bits(u->types[i]->base, number);
        number >>= variable_bits(u, i);
    }
}

/* The operands from `first` on count through their values, and the others are drawn. */
static void check_use(checker *c, const use *u, const sample *constants, unsigned first,
                      uint64_t count)
{
    static sample batch[BATCH_SIZE];
    lowered *code = lowered_create(u, constants, c->passes, c->flags, c->target);
    for (uint64_t done = 0; done < count; done += BATCH_SIZE) {
        size_t size = (size_t)UTIL_MIN(count - done, BATCH_SIZE);
        for (size_t i = 0; i < size; i++) {
            if (done == 0)
                batch[i] = *constants;
            enumerate(u, first, done + i, &batch[i]);
            draw_operands(u, first, &batch[i], &c->random);
        }
        lowered_run(code, batch, size);
        for (size_t i = 0; i < size; i++)
            judge(c, u, lowered_result_type(code), &batch[i]);
    }
    lowered_free(code);
}

/* `vectors` has a bit for each operand that is one. */
static use make_use(ir_op op, ir_base base, unsigned count, unsigned vectors, unsigned rows)
{
    use u = {.op = op, .base = base, .count = count};
    ir_signature signature = gll_ir_ops[op].signature;
    for (unsigned i = 0; i < count; i++) {
        bool is_int = (signature == IR_SIG_FIELD && i + 2 >= count) ||
                      (signature == IR_SIG_SCALE && i == 1) ||
                      (signature == IR_SIG_SATURATE && i == 2);
        ir_base scalar = is_int ? IR_INT : op == IR_csel && i == 0 ? IR_BOOL : base;
        u.types[i] = signature == IR_SIG_FIXED
                         ? gll_ir_fixed_operand_type(op)
                         : ir_vector_type(scalar, (vectors >> i) & 1 ? rows : 1);
    }
    return u;
}

/* `constants` has a bit for each operand that is one. */
static void check_constants(checker *c, use u, unsigned constants)
{
    for (unsigned round = 0; round < (constants ? c->constants : 1); round++) {
        sample values = {0};
        memset(u.is_constant, 0, sizeof u.is_constant);
        draw_operands(&u, u.count, &values, &c->random);
        for (unsigned i = 0; i < u.count; i++)
            u.is_constant[i] = (constants >> i) & 1;
        check_use(c, &u, &values, u.count,
                  constants ? UTIL_MIN(c->samples, SAMPLES_FOR_A_CONSTANT) : c->samples);
    }
}

static void check_shapes(checker *c, ir_op op, ir_base base)
{
    const ir_op_info *info = &gll_ir_ops[op];
    unsigned count = info->operand_count, all = (unsigned)util_low_mask(count);
    for (unsigned vectors = 0; vectors <= all; vectors++) {
        if ((info->flags & IR_OP_WHOLE) && vectors != 0 && vectors != all)
            continue;
        unsigned rows = 2 + (unsigned)(next_random(&c->random) % 3);
        use u = make_use(op, base, count, vectors, rows);
        check_constants(c, u, 0);

        /* Mixed shapes are many, so each takes one choice of constants. */
        unsigned chosen = 1 + (unsigned)(next_random(&c->random) % all);
        for (unsigned constants = 1; constants <= all; constants++)
            if (vectors == 0 || vectors == all || constants == chosen)
                check_constants(c, u, constants);
        if (info->signature == IR_SIG_SATURATE)
            check_constants(c, make_use(op, base, 3, vectors, rows), 1 << 2);
    }
}

static void check_exhaustively(checker *c, const use *u, const sample *constants)
{
    unsigned bits, first = first_enumerated(u, &bits);
    check_use(c, u, constants, first, bits ? (uint64_t)1 << bits : c->samples);
}

/* Returns whether there were results, and all were right. */
static bool report(const checker *c, ir_op op, ir_base base)
{
    printf("%s%s: %s on %s: ", c->passes, c->flags ? " --portable" : "", gll_ir_ops[op].name,
           ir_scalar_type(base)->name);
    if (!c->has_reference) {
        printf("no reference here\n");
        return false;
    }
    printf("%" PRIu64 " results, %" PRIu64 " wrong", c->defined, c->wrong);
    if (!c->is_exact)
        printf(", at worst %.2f of the bound", c->worst_share);
    printf("\n");
    return c->defined > 0 && c->wrong == 0;
}

/* An operation that has no reference rests on its proof. */
static bool check_operation(checker *c, ir_op op, ir_base base)
{
    c->defined = c->wrong = 0;
    c->worst_share = 0;
    if (c->is_exhaustive) {
        use u = make_use(op, base, gll_ir_ops[op].operand_count, 0, 1);
        check_exhaustively(c, &u, &(sample){0});
    } else {
        check_shapes(c, op, base);
    }
    return report(c, op, base) || !c->has_reference;
}

static bool check_standard_input(checker *c)
{
    char text[4096];
    text[fread(text, 1, sizeof text - 1, stdin)] = '\0';
    sample constants = {0};
    use u = read_use(text, &constants);

    c->is_exact = true;
    for (size_t id = 0; id < LOWER_PASS_COUNT; id++) {
        if (strcmp(c->passes, gll_passes[id]->name) == 0)
            c->is_exact = gll_passes[id]->accuracy == GLL_EXACT;
    }
    if (c->is_exhaustive)
        check_exhaustively(c, &u, &constants);
    else
        check_use(c, &u, &constants, u.count, c->samples);
    return report(c, u.op, u.base);
}

static bool check_pass(checker *c, const lower_pass *pass, uint32_t flags)
{
    bool is_right = true;
    c->passes = pass->name;
    c->is_exact = pass->accuracy == GLL_EXACT;
    c->flags = flags;
    for (const lower_op *removed = pass->removes; removed->types; removed++) {
        for (ir_base base = IR_BOOL; base <= IR_DOUBLE; base++) {
            bool is_fixed = gll_ir_ops[removed->op].signature == IR_SIG_FIXED;
            if (ir_base_in(base, removed->types) &&
                (!is_fixed || base == gll_ir_fixed_operand_type(removed->op)->base))
                is_right &= check_operation(c, removed->op, base);
        }
    }
    return is_right;
}

static bool is_chosen(const char *name, char **names, int count)
{
    for (int i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return count == 0;
}

int main(int argc, char **argv)
{
    checker c = {.samples = 2000, .constants = 4, .target = "interp", .random = 1};
    for (int option; (option = getopt(argc, argv, "n:c:t:es:S:")) != -1;) {
        switch (option) {
        case 'n': c.samples = strtoull(optarg, NULL, 10); break;
        case 'c': c.constants = (unsigned)strtoul(optarg, NULL, 10); break;
        case 't': c.target = optarg; break;
        case 'e': c.is_exhaustive = true; break;
        case 's':
        case 'S':
            c.passes = optarg;
            c.flags = option == 'S' ? GLL_PORTABLE : 0;
            break;
        default: fputs(USAGE, stderr); return 2;
        }
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (c.passes)
        return check_standard_input(&c) ? EXIT_SUCCESS : EXIT_FAILURE;

    bool is_right = true;
    for (size_t id = 0; id < LOWER_PASS_COUNT; id++) {
        const lower_pass *pass = gll_passes[id];
        if (!pass->removes || !is_chosen(pass->name, argv + optind, argc - optind))
            continue;
        is_right &= check_pass(&c, pass, 0);
        if (pass->portable)
            is_right &= check_pass(&c, pass, GLL_PORTABLE);
    }
    if (!c.passes)
        fputs("no lowering has such a name\n", stderr);
    return is_right && c.passes ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Tells the prover what ships, in S-expressions.
 *
 * First it prints each pass: (NAME IS-EXACT IS-IN-EXACT (REMOVED-TYPE...) ((OPERATION TYPE)...)).
 * Then for each line "PASSES IS-PORTABLE SHADER" that it reads, it prints the lowered shader. A
 * zero byte ends each answer. */
#include "glsl-lower/shader.h"
#include "glsl/pass.h"
#include "ir/typecheck.h"

#include <stdio.h>
#include <stdlib.h>

static void print_operation(ir_op op, ir_type_set types)
{
    const ir_op_info *info = &gll_ir_ops[op];
    for (ir_base base = IR_BOOL; base <= IR_DOUBLE; base++) {
        if (ir_base_in(base, types & info->types) &&
            (info->signature != IR_SIG_FIXED || base == gll_ir_fixed_operand_type(op)->base))
            printf("(%s %s)", info->spelling, ir_scalar_type(base)->name);
    }
}

/* The other operations on a removed type move components, or are made of these. */
static bool computes_on_one_component(const ir_op_info *info)
{
    return !(info->flags & (IR_OP_WHOLE | IR_OP_CONTEXT)) && info->signature != IR_SIG_MEDIUMP;
}

static void print_pass(const lower_pass *pass)
{
    printf("(%s %d %d (", pass->name, pass->accuracy == GLL_EXACT, lower_is_in_exact(pass));
    ir_type_set types = pass->accuracy == GLL_EXACT ? pass->removes_types : 0; /* or no claims */
    for (ir_base base = IR_BOOL; base <= IR_DOUBLE; base++) {
        if (ir_base_in(base, types))
            printf(" %s", ir_scalar_type(base)->name);
    }
    printf(") (");
    for (const lower_op *removed = pass->removes; removed && removed->types; removed++)
        print_operation(removed->op, removed->types);
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        if (computes_on_one_component(&gll_ir_ops[op]))
            print_operation(op, op == IR_bitcast ? types & ~IR_TYPES_INT8 : types);
    }
    printf("))\n");
}

static bool print_bytes(void *context, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, context) == size;
}

int main(void)
{
    for (size_t id = 0; id < LOWER_PASS_COUNT; id++)
        print_pass(gll_passes[id]);
    putchar(0);

    char passes[128], is_portable, shader[2048];
    while (scanf("%127s %c %2047[^\n]", passes, &is_portable, shader) == 3) {
        gll_options options = {sizeof options, passes,
                               .flags = is_portable == '1' ? GLL_PORTABLE : 0};
        gll_error error = {.size = sizeof error};
        if (gll_translate(shader, strlen(shader), &options, GLL_FORMAT_IR, print_bytes, stdout,
                          &error) != GLL_OK) {
            fprintf(stderr, "%s: %s\n", shader, error.message);
            return EXIT_FAILURE;
        }
        putchar(0);
    }
    return EXIT_SUCCESS;
}

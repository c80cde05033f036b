/* Builds a shader of one operation, lowers it, and runs it on batches of samples. */
#include "references.h"

#include "glsl-lower/program.h"
#include "ir/arithmetic.h"
#include "ir/evaluate.h"
#include "ir/share.h"

#include <stdio.h>
#include <stdlib.h>

enum { RESULT = IR_MAX_OPERANDS, MOST_SLOTS = 8, LARGEST_VALUE = 32 };

static const char *const NAMES[] = {"a", "b", "c", "d", "result"};

struct lowered {
    const use *use;
    const sample *constants;
    const char *passes;
    uint32_t flags;
    ir_shader *shader;

    gll_program *program;
    const ir_type *types[RESULT + 1]; /* null for what is no variable */
    uint32_t slots[RESULT + 1];
    uint32_t strides[RESULT + 1];
    uint32_t slot_count;
    unsigned char bytes[MOST_SLOTS][(BATCH_SIZE + 1) * LARGEST_VALUE];
};

static void require(gll_status status, const gll_error *error)
{
    if (status == GLL_OK)
        return;
    fprintf(stderr, "error: %s\n", error->message);
    exit(EXIT_FAILURE);
}

use read_use(const char *text, sample *constants)
{
    gll_error error = {.size = sizeof error};
    ir_shader *shader;
    require(gll_shader_read(text, strlen(text), NULL, &shader, &error), &error);
    const ir_value *expr = gll_ir_find_main(shader)->body.last->src[1];
    use u = {.op = expr->op, .base = gll_ir_operation_base(expr), .count = expr->count};
    for (unsigned i = 0; i < u.count; i++) {
        const ir_value *operand = expr->src[i];
        u.types[i] = operand->type;
        u.is_constant[i] = ir_is_constant(operand);
        for (unsigned row = 0; row < 4 && u.is_constant[i]; row++)
            constants->operands[i][row] = operand->bits[row % operand->type->rows];
    }
    gll_shader_free(shader);
    return u;
}

static ir_var *declare(lowered *code, ir_builder *b, unsigned index, const ir_type *type)
{
    ir_var *var =
        gll_ir_variable(b, NAMES[index], type, index == RESULT ? IR_MODE_OUTPUT : IR_MODE_INPUT);
    gll_ir_link(&b->shader->body, NULL, gll_ir_declare(b, var));
    code->types[index] = type;
    return var;
}

static void build_and_lower(gll_job *job, void *context)
{
    lowered *code = context;
    const use *u = code->use;
    ir_builder b = {.shader = gll_ir_shader_create(job)};
    ir_value *operands[IR_MAX_OPERANDS];
    for (unsigned i = 0; i < u->count; i++)
        operands[i] = u->is_constant[i]
                          ? gll_ir_constant(&b, u->types[i], code->constants->operands[i])
                          : ir_load(&b, declare(code, &b, i, u->types[i]));
    ir_value *value = gll_ir_expression(&b, u->op, NULL, u->count, operands);

    ir_function *entry = gll_ir_function(&b, "main", &gll_ir_void_type);
    gll_ir_append(&b, &entry->body, ir_assign(&b, declare(code, &b, RESULT, value->type), value));
    gll_ir_link(&b.shader->body, NULL, gll_ir_define(&b, entry));

    lower_plan plan = {.flags = code->flags | GLL_SELF_CHECK};
    gll_plan_add_names(job, &plan, code->passes);
    if (!gll_plan_run(b.shader, &plan))
        gll_fail(job, GLL_ERROR_INTERNAL, GLL_NOWHERE, "%s changed nothing", code->passes);
    code->shader = b.shader;
}

static void find_slots(lowered *code)
{
    gll_slot slot = {.size = sizeof slot};
    for (; gll_program_get_slot(code->program, code->slot_count, &slot) == GLL_OK;
         code->slot_count++) {
        for (unsigned i = 0; i <= RESULT; i++) {
            if (slot.name && strcmp(slot.name, NAMES[i]) == 0) {
                code->slots[i] = code->slot_count;
                code->strides[i] = slot.stride;
            }
        }
    }
}

lowered *lowered_create(const use *u, const sample *constants, const char *passes, uint32_t flags,
                        const char *target)
{
    lowered *code = malloc(sizeof *code);
    gll_job *job = gll_job_create(0);
    if (!code || !job)
        abort();
    memset(code, 0, offsetof(lowered, bytes));
    code->use = u;
    code->constants = constants;
    code->passes = passes;
    code->flags = flags;

    gll_error error = {.size = sizeof error};
    gll_options options = {.size = sizeof options, .target = target};
    require(gll_job_run(job, build_and_lower, code, &error), &error);
    require(gll_program_compile(code->shader, &options, &code->program, &error), &error);
    gll_job_destroy(job);
    find_slots(code);
    return code;
}

const ir_type *lowered_result_type(const lowered *code)
{
    return code->types[RESULT];
}

static unsigned char *value_at(lowered *code, unsigned index, size_t invocation)
{
    return code->bytes[code->slots[index]] + invocation * code->strides[index];
}

/* Values are stored in rising order, so each may spill eight bytes over what comes next. */
static void store_operand(lowered *code, unsigned index, const sample *samples, size_t count)
{
    unsigned rows = code->types[index]->rows, size = ir_scalar_type(code->types[index]->base)->size;
    for (size_t n = 0; n < count; n++)
        for (unsigned i = 0; i < rows; i++)
            memcpy(value_at(code, index, n) + i * size, &samples[n].operands[index][i], 8);
}

static void load_results(lowered *code, sample *samples, size_t count)
{
    const ir_type *type = code->types[RESULT];
    unsigned size = ir_scalar_type(type->base)->size;
    for (size_t n = 0; n < count; n++) {
        for (unsigned i = 0; i < type->rows; i++) {
            uint64_t bits;
            memcpy(&bits, value_at(code, RESULT, n) + i * size, sizeof bits);
            samples[n].result[i] = ir_normalize_bits(type->base, bits & util_low_mask(8 * size));
        }
    }
}

void lowered_run(lowered *code, sample *samples, size_t count)
{
    for (unsigned i = 0; i < RESULT; i++)
        if (code->strides[i])
            store_operand(code, i, samples, count);

    gll_buffer buffers[MOST_SLOTS];
    for (unsigned i = 0; i < code->slot_count; i++)
        buffers[i] = (gll_buffer){code->bytes[i], sizeof code->bytes[i]};
    gll_dispatch dispatch = {
        .size = sizeof dispatch,
        .buffers = buffers,
        .buffer_count = code->slot_count,
        .invocations = (uint32_t)count,
    };
    gll_error error = {.size = sizeof error};
    require(gll_program_run(code->program, &dispatch, &error), &error);
    load_results(code, samples, count);
}

void lowered_free(lowered *code)
{
    gll_program_free(code->program);
    free(code);
}

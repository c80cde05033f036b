/* The back end: it describes the GPU, has the library lower all else, and spells what is left.
 * A variable has a register for each of its components, and each result a register of its own. */
#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- The description ---- */

enum { BOOLS = 1 << GLL_BOOL, INTS = 1 << GLL_INT, UINTS = 1 << GLL_UINT, FLOATS = 1 << GLL_FLOAT };
enum { WORDS = INTS | UINTS, ALL_TYPES = (2 << GLL_DOUBLE) - 1 };

static const struct pattern {
    gll_op op;
    uint32_t scalars;
    gpu_opcode opcode;
} PATTERNS[] = {
    {GLL_OP_add, WORDS, GPU_IADD},
    {GLL_OP_add, FLOATS, GPU_FADD},
    {GLL_OP_mul, WORDS, GPU_IMUL},
    {GLL_OP_mul, FLOATS, GPU_FMUL},
    {GLL_OP_equal, WORDS | BOOLS, GPU_IEQ},
    {GLL_OP_equal, FLOATS, GPU_FEQ},
    {GLL_OP_less, INTS, GPU_ILT},
    {GLL_OP_less, UINTS, GPU_ULT},
    {GLL_OP_less, FLOATS, GPU_FLT},
    {GLL_OP_shl, WORDS, GPU_SHL},
    {GLL_OP_shr, INTS, GPU_SAR},
    {GLL_OP_shr, UINTS, GPU_SHR},
    {GLL_OP_bit_and, WORDS, GPU_AND},
    {GLL_OP_bit_xor, WORDS, GPU_XOR},
    {GLL_OP_div, FLOATS, GPU_FDIV},
    {GLL_OP_sqrt, FLOATS, GPU_SQRT},
    {GLL_OP_exp2, FLOATS, GPU_EXP2},
    {GLL_OP_log2, FLOATS, GPU_LOG2},
    {GLL_OP_bitcast, WORDS | FLOATS, GPU_MOVE},
};

enum { PATTERN_COUNT = sizeof PATTERNS / sizeof *PATTERNS };

static gll_status lower(gll_shader *shader, gll_error *error)
{
    gll_lack lacks[1 + GLL_OP_dfdx] = {
        {GLL_OP_NONE, (ALL_TYPES & ~(BOOLS | WORDS | FLOATS)) | GLL_LACK_MATRICES |
                          GLL_LACK_VECTORS | GLL_LACK_VARYING_INDICES | GLL_LACK_EARLY_JUMPS |
                          GLL_LACK_CALLS},
    };
    /* The operations from dfdx on ask about the pipeline, and no lowering emits one. */
    for (gll_op op = 0; op < GLL_OP_dfdx; op++)
        lacks[1 + op] = (gll_lack){op, op == GLL_OP_convert || op == GLL_OP_vector ? 0 : ALL_TYPES};
    for (size_t i = 0; i < PATTERN_COUNT; i++)
        lacks[1 + PATTERNS[i].op].scalars &= ~PATTERNS[i].scalars;

    gll_options options = {
        .size = sizeof options,
        .passes = "fold,dce",
        .lacks = lacks,
        .lack_count = sizeof lacks / sizeof *lacks,
    };
    return gll_shader_lower(shader, &options, error);
}

/* ---- Instructions ---- */

typedef struct compiler {
    gpu_program *program;
    uint32_t capacity;
    uint32_t *homes; /* by variable: 1 + its first register, or 1 + its address in shared memory */
    uint32_t home_count;
    uint32_t last_break; /* of the loop in hand, or 0 */
    const char *refusal; /* what the GPU cannot do, once that is met */
} compiler;

/* A real driver would return an error. */
static void *grow(void *array, uint32_t *count, size_t item_size)
{
    uint32_t larger = 2 * *count + 64;
    char *grown = realloc(array, larger * item_size);
    if (!grown)
        abort();
    memset(grown + *count * item_size, 0, (larger - *count) * item_size);
    *count = larger;
    return grown;
}

static uint32_t refuse(compiler *c, const char *what)
{
    c->refusal = c->refusal ? c->refusal : what;
    return GPU_ZERO;
}

static void append(compiler *c, gpu_instruction instruction)
{
    gpu_program *program = c->program;
    if (program->length == c->capacity)
        program->code = grow(program->code, &c->capacity, sizeof instruction);
    program->code[program->length++] = instruction;
}

static uint32_t emit(compiler *c, gpu_opcode opcode, uint32_t a, uint32_t b, uint32_t number)
{
    append(c, (gpu_instruction){opcode, c->program->registers, a, b, number});
    return c->program->registers++;
}

static uint32_t constant(compiler *c, uint64_t bits)
{
    return emit(c, GPU_CONSTANT, GPU_ZERO, GPU_ZERO, (uint32_t)bits);
}

/* first + index * stride */
static uint32_t step(compiler *c, uint32_t first, uint32_t index, uint32_t stride)
{
    return emit(c, GPU_IADD, first, emit(c, GPU_IMUL, index, constant(c, stride), 0), 0);
}

/* Returns where the jump is, for land(). */
static uint32_t jump_if_zero(compiler *c, uint32_t condition, uint32_t target)
{
    append(c, (gpu_instruction){GPU_JUMP_IF_ZERO, .a = condition, .number = target});
    return c->program->length;
}

static void land(compiler *c, uint32_t jump)
{
    c->program->code[jump - 1].number = c->program->length;
}

/* ---- Variables and their parts ---- */

static gll_type_info info_of(const gll_type *type)
{
    gll_type_info info = {.size = sizeof info};
    gll_type_get_info(type, &info);
    return info;
}

static gll_type_info type_of(const gll_value *value)
{
    return info_of(gll_value_type(value));
}

typedef struct place {
    enum { REGISTERS, MEMORY, NOWHERE } kind; /* nowhere is outside a private array */
    uint32_t at; /* the first register, or the one that holds the address */
    uint32_t bank;
} place;

static uint32_t home_of(compiler *c, uint32_t id, uint32_t *used, uint32_t size)
{
    while (id >= c->home_count)
        c->homes = grow(c->homes, &c->home_count, sizeof *c->homes);
    if (!c->homes[id]) {
        c->homes[id] = 1 + *used;
        *used += size;
    }
    return c->homes[id] - 1;
}

static place place_of_variable(compiler *c, const gll_var *var)
{
    gll_var_info info = {.size = sizeof info};
    gll_var_get_info(var, &info);
    gll_type_info type = info_of(info.type);
    gpu_program *program = c->program;
    if (info.mode == GLL_MODE_SHARED) {
        uint32_t address = home_of(c, info.id, &program->shared_bytes, type.bytes);
        return (place){MEMORY, constant(c, address), GPU_SHARED};
    }
    if (info.mode == GLL_MODE_STORAGE && info.set == 0 && info.binding < GPU_BUFFERS)
        return (place){MEMORY, GPU_ZERO, info.binding};
    if (info.mode > GLL_MODE_TEMPORARY && !gll_var_built_in(var))
        refuse(c, info.name);
    return (place){REGISTERS, home_of(c, info.id, &program->registers, type.components), 0};
}

static uint32_t evaluate(compiler *c, const gll_value *value, uint32_t component);

/* How many components come before a member or an element, whose index is constant. */
static uint64_t components_before(const gll_value *part)
{
    if (gll_value_get_kind(part) == GLL_VALUE_ARRAY_REF)
        return (uint32_t)*gll_value_bits(gll_value_operand(part, 1)) *
               (uint64_t)type_of(part).components;
    uint64_t count = 0;
    gll_member member = {.size = sizeof member};
    for (uint32_t i = 0; i < gll_value_selection(part, 0); i++) {
        gll_type_get_member(gll_value_type(gll_value_operand(part, 0)), i, &member);
        count += info_of(member.type).components;
    }
    return count;
}

static uint32_t address_of_part(compiler *c, const gll_value *part, uint32_t whole_address)
{
    const gll_type *whole = gll_value_type(gll_value_operand(part, 0));
    gll_member member = {.size = sizeof member};
    if (gll_type_get_member(whole, gll_value_selection(part, 0), &member))
        return emit(c, GPU_IADD, whole_address, constant(c, member.offset), 0);
    gll_type_info type = info_of(whole);
    if (type.columns > 1)
        return refuse(c, "a matrix in memory");
    uint32_t index = evaluate(c, gll_value_operand(part, 1), 0);
    return step(c, whole_address, index, type.kind == GLL_TYPE_ARRAY ? type.stride : 4);
}

static place place_of(compiler *c, const gll_value *value)
{
    if (gll_value_var(value))
        return place_of_variable(c, gll_value_var(value));
    const gll_value *whole = gll_value_operand(value, 0);
    gll_value_kind kind = gll_value_get_kind(value);
    if (kind != GLL_VALUE_ARRAY_REF && kind != GLL_VALUE_RECORD_REF)
        return (place){.kind = NOWHERE, .at = refuse(c, "this kind of value")};

    place p = place_of(c, whole);
    if (p.kind == MEMORY)
        p.at = address_of_part(c, value, p.at);
    else if (kind == GLL_VALUE_ARRAY_REF && !gll_value_bits(gll_value_operand(value, 1)))
        refuse(c, "a varying index into an input");
    else if (components_before(value) < type_of(whole).components)
        p.at += (uint32_t)components_before(value);
    else
        p.kind = NOWHERE;
    return p;
}

static place place_of_component(compiler *c, const gll_value *value, place p, uint32_t component)
{
    gll_type_info type = type_of(value);
    if (p.kind == MEMORY && (type.kind != GLL_TYPE_NUMERIC || type.columns > 1))
        refuse(c, "a whole array, struct or matrix in memory");
    if (p.kind == MEMORY && component)
        p.at = emit(c, GPU_IADD, p.at, constant(c, 4ull * component), 0);
    else if (p.kind == REGISTERS)
        p.at += component;
    return p;
}

static uint32_t load(compiler *c, place p)
{
    if (p.kind == MEMORY)
        return emit(c, GPU_LOAD, p.at, GPU_ZERO, p.bank);
    return p.kind == REGISTERS ? p.at : GPU_ZERO;
}

static void store(compiler *c, place p, uint32_t source)
{
    if (p.kind == MEMORY)
        emit(c, GPU_STORE, p.at, source, p.bank);
    else if (p.kind == REGISTERS)
        append(c, (gpu_instruction){GPU_MOVE, p.at, .a = source});
}

/* ---- Values ---- */

static uint32_t convert(compiler *c, uint32_t x, gll_scalar from, gll_scalar to)
{
    if (to == GLL_BOOL) {
        uint32_t is_zero = emit(c, from == GLL_FLOAT ? GPU_FEQ : GPU_IEQ, x, GPU_ZERO, 0);
        return emit(c, GPU_IEQ, is_zero, GPU_ZERO, 0);
    }
    if (to == GLL_FLOAT)
        return emit(c, from == GLL_INT ? GPU_I2F : GPU_U2F, x, GPU_ZERO, 0);
    return from == GLL_FLOAT ? emit(c, to == GLL_INT ? GPU_F2I : GPU_F2U, x, GPU_ZERO, 0) : x;
}

static uint32_t operate(compiler *c, const gll_value *expression)
{
    gll_op op = gll_value_op(expression);
    const gll_value *first = gll_value_operand(expression, 0);
    const gll_value *second = gll_value_operand(expression, 1);
    gll_scalar scalar = type_of(first).scalar;
    if (op == GLL_OP_convert)
        return convert(c, evaluate(c, first, 0), scalar, type_of(expression).scalar);
    for (const struct pattern *p = PATTERNS; p < PATTERNS + PATTERN_COUNT; p++) {
        if (p->op == op && p->scalars >> scalar & 1) {
            uint32_t a = evaluate(c, first, 0);
            return emit(c, p->opcode, a, second ? evaluate(c, second, 0) : GPU_ZERO, 0);
        }
    }
    return refuse(c, gll_op_name(op));
}

/* Returns the register that holds one component. */
static uint32_t evaluate(compiler *c, const gll_value *value, uint32_t component)
{
    switch (gll_value_get_kind(value)) {
    case GLL_VALUE_CONSTANT: return constant(c, gll_value_bits(value)[component]);
    case GLL_VALUE_SWIZZLE:
        return evaluate(c, gll_value_operand(value, 0), gll_value_selection(value, component));
    case GLL_VALUE_EXPRESSION:
        if (gll_value_op(value) == GLL_OP_vector)
            return evaluate(c, gll_value_operand(value, component), 0);
        return operate(c, value);
    default: return load(c, place_of_component(c, value, place_of(c, value), component));
    }
}

/* ---- Statements ---- */

/* Reads all before it writes any, as `v = v.yx` needs. */
static void assign(compiler *c, const gll_value *target, unsigned mask, const gll_value *value)
{
    uint32_t count = type_of(value).components, copies = c->program->registers;
    c->program->registers += count;
    for (uint32_t i = 0; i < count; i++)
        store(c, (place){REGISTERS, copies + i, 0}, evaluate(c, value, i));

    place p = place_of(c, target);
    for (uint32_t i = 0; i < type_of(target).components; i++) {
        if (!mask || mask >> i & 1)
            store(c, place_of_component(c, target, p, i), copies++);
    }
}

/* The grid has one dimension, so y and z stay 0. */
static uint32_t built_in(compiler *c, gll_built_in which, const char *name)
{
    uint32_t group = emit(c, GPU_GROUP, GPU_ZERO, GPU_ZERO, 0);
    uint32_t thread = emit(c, GPU_THREAD, GPU_ZERO, GPU_ZERO, 0);
    switch (which) {
    case GLL_BUILT_IN_WorkGroupID: return group;
    case GLL_BUILT_IN_LocalInvocationID:
    case GLL_BUILT_IN_LocalInvocationIndex: return thread;
    case GLL_BUILT_IN_GlobalInvocationID: return step(c, thread, group, GPU_GROUP_SIZE);
    default: return refuse(c, name);
    }
}

static void declare(compiler *c, const gll_var *var)
{
    gll_var_info info = {.size = sizeof info};
    gll_var_get_info(var, &info);
    place p = place_of_variable(c, var);
    if (info.mode > GLL_MODE_TEMPORARY && gll_var_built_in(var))
        store(c, p, built_in(c, gll_var_built_in(var), info.name));
    for (uint32_t i = 0; info.initializer && i < info_of(info.type).components; i++)
        store(c, place_of_component(c, info.initializer, p, i), evaluate(c, info.initializer, i));
}

/* Only intrinsics and prototypes are left. Memory has no caches, so a fence does nothing. */
static void call(compiler *c, const gll_stmt *stmt)
{
    const char *name = gll_function_name(gll_stmt_function(stmt));
    if (strstr(name, "memory_barrier"))
        return;
    const gll_value *result = gll_stmt_operand(stmt, 0), *counter = gll_stmt_operand(stmt, 1);
    if (strcmp(name, "__intrinsic_atomic_add") != 0 || type_of(counter).scalar == GLL_FLOAT) {
        refuse(c, name);
        return;
    }
    place p = place_of(c, counter);
    uint32_t old = emit(c, GPU_ATOMIC_ADD, p.at, evaluate(c, gll_stmt_operand(stmt, 2), 0), p.bank);
    if (result)
        store(c, place_of(c, result), old);
}

static void compile_block(compiler *c, const gll_block *block);

static void branch(compiler *c, const gll_stmt *stmt)
{
    uint32_t to_else = jump_if_zero(c, evaluate(c, gll_stmt_operand(stmt, 0), 0), 0);
    compile_block(c, gll_stmt_block(stmt, 0));
    uint32_t to_end = jump_if_zero(c, GPU_ZERO, 0);
    land(c, to_else);
    compile_block(c, gll_stmt_block(stmt, 1));
    land(c, to_end);
}

/* With no early jumps, a loop has one `break` at most, and no `continue`. */
static void loop(compiler *c, const gll_stmt *stmt)
{
    uint32_t start = c->program->length, outer_break = c->last_break;
    c->last_break = 0;
    compile_block(c, gll_stmt_block(stmt, 0));
    jump_if_zero(c, GPU_ZERO, start);
    if (c->last_break)
        land(c, c->last_break);
    c->last_break = outer_break;
}

static void compile_block(compiler *c, const gll_block *block)
{
    for (const gll_stmt *stmt = gll_block_first(block); stmt; stmt = gll_stmt_next(stmt)) {
        switch (gll_stmt_get_kind(stmt)) {
        case GLL_STMT_DECLARE: declare(c, gll_stmt_var(stmt)); break;
        case GLL_STMT_ASSIGN:
            assign(c, gll_stmt_operand(stmt, 0), gll_stmt_mask(stmt), gll_stmt_operand(stmt, 1));
            break;
        case GLL_STMT_CALL: call(c, stmt); break;
        case GLL_STMT_IF: branch(c, stmt); break;
        case GLL_STMT_LOOP: loop(c, stmt); break;
        case GLL_STMT_BREAK: c->last_break = jump_if_zero(c, GPU_ZERO, 0); break;
        case GLL_STMT_BARRIER: append(c, (gpu_instruction){.opcode = GPU_BARRIER}); break;
        case GLL_STMT_FUNCTION:      /* main follows the globals */
        case GLL_STMT_RETURN: break; /* which can only be main's last statement */
        default: refuse(c, "this kind of statement");
        }
    }
}

static const gll_block *body_of_main(compiler *c, const gll_block *globals)
{
    for (const gll_stmt *stmt = gll_block_first(globals); stmt; stmt = gll_stmt_next(stmt)) {
        const gll_function *function = gll_stmt_function(stmt);
        if (gll_stmt_get_kind(stmt) == GLL_STMT_FUNCTION &&
            !strcmp(gll_function_name(function), "main"))
            return gll_function_body(function);
    }
    refuse(c, "a shader without main");
    return NULL;
}

bool gpu_compile(gll_shader *shader, gpu_program *program, gll_error *error)
{
    *program = (gpu_program){.registers = GPU_ZERO + 1};
    if (lower(shader, error) != GLL_OK)
        return false;

    compiler c = {.program = program};
    uint32_t size[3];
    if (gll_shader_get_group_size(shader, size) &&
        (size[0] != GPU_GROUP_SIZE || size[1] * size[2] != 1))
        refuse(&c, "this size of work group");
    compile_block(&c, gll_shader_body(shader));
    compile_block(&c, body_of_main(&c, gll_shader_body(shader)));
    free(c.homes);
    if (c.refusal)
        snprintf(error->message, sizeof error->message, "the GPU cannot take %s", c.refusal);
    return !c.refusal;
}

/* Counts the uses of variables, and finds out what values and functions may do. */
#include "source/write/code/tidy/usage.h"

#include "source/write/symbols.h"

enum { TRAITS_KNOWN = 1 << 7 };

/* ---- Counting ---- */

/* Variables may keep these names, since the writer can do without the functions. */
static const struct {
    unsigned op;
    const char *name;
} HIDEABLE[] = {
    {GLSL_cross, "cross"},           {GLSL_determinant, "determinant"},
    {GLSL_distance, "distance"},     {GLSL_faceforward, "faceforward"},
    {GLSL_inverse, "inverse"},       {GLSL_length, "length"},
    {GLSL_normalize, "normalize"},   {GLSL_reflect, "reflect"},
    {GLSL_smoothstep, "smoothstep"}, {GLSL_step, "step"},
    {GLSL_transpose, "transpose"},
};

static void note_name(tidy_usage *usage, const ir_var *var)
{
    for (size_t i = 0; i < UTIL_COUNT(HIDEABLE); i++) {
        const char *name = HIDEABLE[i].name;
        if (name[0] == var->name[0] && name[1] == var->name[1] && !strcmp(name, var->name))
            usage->is_declared[HIDEABLE[i].op] = true;
    }
}

bool gll_tidy_is_hidden(const tidy_usage *usage, unsigned op)
{
    for (size_t i = 0; i < UTIL_COUNT(HIDEABLE); i++) {
        if (HIDEABLE[i].op == op)
            return usage->is_declared[op] || gll_glsl_is_taken(usage->writer, HIDEABLE[i].name);
    }
    return false;
}

/* Ours, glslang's and DXC's, and those of all temporaries in IR text. A module names only the
 * results that its source did. */
static bool has_made_up_name(const gll_job *job, const ir_var *var)
{
    const char *name = var->name;
    return !strcmp(name, "tmp") || !strcmp(name, "param") || !strcmp(name, "local") ||
           !strncmp(name, "param.var.", 10) || !strncmp(name, "temp.var.", 9) ||
           (var->mode == IR_MODE_TEMPORARY && !job->source.binary);
}

/* A variable's next value, on its way into the phi of the same name. */
static void note_copy(tidy_usage *usage, const ir_var *target, const ir_value *value)
{
    if (target && value->kind == IR_VAR_REF && value->var->mode == IR_MODE_TEMPORARY &&
        !strcmp(target->name, value->var->name)) {
        tidy_variable *variable = tidy_variable_of(usage, value->var);
        variable->is_temporary |= variable->is_local;
    }
}

void gll_tidy_count_reads(tidy_usage *usage, const ir_value *value, int change)
{
    if (value->kind == IR_VAR_REF)
        tidy_variable_of(usage, value->var)->reads += (uint32_t)change;
    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i])
            gll_tidy_count_reads(usage, value->src[i], change);
    }
}

static void count_write(tidy_usage *usage, const ir_value *place)
{
    const ir_var *var = ir_root_var(place);
    tidy_variable_of(usage, var)->writes++;
    usage->writes_memory |= ir_is_memory(var);
}

static void count_node(tidy_usage *usage, const ir_value *value);

static inline void count_value(tidy_usage *usage, const ir_value *value)
{
    if (value->kind == IR_VAR_REF)
        tidy_variable_of(usage, value->var)->reads++;
    else if (!ir_is_constant(value))
        count_node(usage, value);
}

static void count_node(tidy_usage *usage, const ir_value *value)
{
    if (value->kind == GLSL_CALL)
        usage->writes_memory |= ir_intrinsic_has(value->callee->intrinsic, IR_CALL_WRITES);
    for (unsigned i = 0; i < value->count; i++) {
        if (!value->src[i])
            continue;
        count_value(usage, value->src[i]);
        if (glsl_is_written(value, i))
            count_write(usage, value->src[i]);
    }
}

static void count_block(tidy_usage *usage, ir_block *block, unsigned loop_depth)
{
    for (ir_stmt *stmt = block->first, *next; stmt; stmt = next) {
        next = stmt->next;
        for (unsigned i = 0; i < stmt->count; i++)
            count_value(usage, stmt->src[i]);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            count_block(usage, &stmt->blocks[i], loop_depth + (stmt->kind == IR_LOOP));
        if (stmt->kind == IR_ASSIGN) {
            count_write(usage, stmt->src[0]);
            note_copy(usage, tidy_assigned(stmt), stmt->src[1]);
            tidy_variable_of(usage, ir_root_var(stmt->src[0]))->reads--;
        } else if (stmt->kind == IR_DECLARE) {
            tidy_variable *variable = tidy_variable_of(usage, stmt->var);
            variable->is_local = true;
            variable->is_temporary = has_made_up_name(usage->writer->job, stmt->var);
            if (strcmp(stmt->var->name, "tmp") != 0)
                note_name(usage, stmt->var);
            variable->loop_depth = (uint16_t)loop_depth;
            gll_ir_unlink(block, stmt);
        }
    }
}

tidy_usage *gll_tidy_count_usage(glsl_writer *w)
{
    ir_shader *shader = w->shader;
    util_arena *arena = w->arena;
    tidy_usage *usage = UTIL_NEW(arena, tidy_usage);
    usage->b.shader = shader;
    usage->arena = arena;
    usage->writer = w;
    usage->variables = UTIL_NEW_ARRAY(arena, tidy_variable, shader->var_count);
    usage->function_traits = UTIL_NEW_ARRAY(arena, uint8_t, shader->function_count);
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_DECLARE)
            note_name(usage, stmt->var);
        if (stmt->kind != IR_FUNCTION)
            continue;
        util_for_each (parameter, &stmt->function->parameters) {
            tidy_variable_of(usage, *parameter)->is_local = true;
            usage->has_inout |= (*parameter)->mode == IR_MODE_INOUT;
            note_name(usage, *parameter);
        }
        count_block(usage, &stmt->function->body, 0);
    }
    return usage;
}

/* ---- Traits ---- */

static unsigned variable_traits(const tidy_usage *usage, const ir_var *var)
{
    if (ir_is_coherent(var))
        return TIDY_EFFECT;
    if (tidy_variable_of(usage, var)->is_local)
        return TIDY_READS_LOCAL;
    if (ir_built_in_of(var) == GLL_BUILT_IN_HelperInvocation)
        return TIDY_READS_SHARED;
    if (ir_is_private(var) && !tidy_variable_of(usage, var)->writes)
        return 0; /* a constant */
    bool is_fixed = var->mode == IR_MODE_INPUT || var->mode == IR_MODE_SYSTEM ||
                    (var->mode == IR_MODE_UNIFORM && !usage->writes_memory);
    return is_fixed ? TIDY_READS_FIXED : TIDY_READS_SHARED;
}

static void summarise_block(tidy_usage *usage, const ir_block *block, tidy_summary *summary)
{
    ir_for_each_stmt (stmt, block) {
        bool stores = stmt->kind == IR_ASSIGN &&
                      !tidy_variable_of(usage, ir_root_var(stmt->src[0]))->is_local;
        summary->traits |= stores || tidy_is_action(stmt) ? TIDY_EFFECT : 0;
        for (unsigned i = 0; i < stmt->count; i++)
            gll_tidy_summarise(usage, stmt->src[i], summary);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            summarise_block(usage, &stmt->blocks[i], summary);
    }
}

static unsigned call_traits(tidy_usage *usage, const ir_function *callee)
{
    if (callee->intrinsic) {
        if (ir_intrinsic_has(callee->intrinsic, IR_CALL_WRITES | IR_CALL_CONVERGENT))
            return TIDY_EFFECT;
        if (callee->intrinsic == IR_INTRINSIC_image_load)
            return TIDY_READS_SHARED;
        return ir_intrinsic_has(callee->intrinsic, IR_CALL_READS) ? TIDY_EFFECT : 0;
    }
    uint8_t *known = &usage->function_traits[callee->id];
    if (!*known) {
        tidy_summary summary = {.traits = TIDY_READS_FIXED};
        summarise_block(usage, &callee->body, &summary);
        *known = (uint8_t)((summary.traits & ~TIDY_READS_LOCAL) | TRAITS_KNOWN);
    }
    return *known & ~TRAITS_KNOWN;
}

static unsigned call_node_traits(tidy_usage *usage, const ir_value *call)
{
    unsigned traits = call_traits(usage, call->callee);
    for (unsigned i = 0; i < call->count; i++)
        traits |= glsl_is_written(call, i) ? TIDY_EFFECT : 0;
    return traits;
}

unsigned gll_tidy_traits(tidy_usage *usage, const ir_value *value)
{
    switch (value->kind) {
    case IR_VAR_REF: {
        uint8_t *known = &tidy_variable_of(usage, value->var)->traits;
        if (!*known)
            *known = (uint8_t)(variable_traits(usage, value->var) |
                               (tidy_is_relaxed(value->var) ? TIDY_RELAXED : 0));
        return *known;
    }
    case IR_TEXTURE:
    case IR_EXPRESSION:
        return tidy_is_derivative(value)                   ? TIDY_DERIVATIVE
               : glsl_is_written(value, value->count - 1u) ? TIDY_EFFECT
                                                           : 0;
    case GLSL_CALL: return call_node_traits(usage, value);
    default: return 0;
    }
}

void gll_tidy_summarise(tidy_usage *usage, const ir_value *value, tidy_summary *summary)
{
    summary->size++;
    summary->traits |= gll_tidy_traits(usage, value);
    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i])
            gll_tidy_summarise(usage, value->src[i], summary);
    }
}

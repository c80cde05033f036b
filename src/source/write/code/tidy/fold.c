/* Moves the value of a temporary to its use, where that changes no result and no order of effects:
 *
 *     t = a.x; if (c) { p = b; u = f(p); v = t < u; } else v = false; if (v) ...
 * becomes
 *     if (c && a.x < f(b)) ...
 *
 * Statements are numbered as they come, and each variable notes its last write. A value without
 * effects moves if nothing that it reads has been written since. One with effects moves only into
 * the next statement, and only if all else in that gives the same whether it comes before or after.
 */
#include "ir/arithmetic.h"
#include "ir/simplify.h"
#include "source/write/code/tidy/idioms.h"
#include "source/write/code/tidy/matrices.h"
#include "source/write/code/tidy/steps.h"

/* In nodes. Larger values keep their temporaries, which bounds lines and the work of each move. A
 * small part of a variable is repeated at all its uses. */
enum { LARGEST_MOVED = 40, LARGEST_REPEATED = 5, LARGEST_RESOLVED = 100 };

typedef struct tidy_definition {
    uint32_t last_write;

    /* For a temporary that is assigned once, from there to the end of the block. */
    uint32_t time; /* when its evaluation starts */
    ir_stmt *stmt;
    ir_block *block;
    tidy_summary summary;
} tidy_definition;

typedef struct folder {
    tidy_resolver resolver; /* comes first, so that it leads to the rest */
    tidy_usage *usage;
    tidy_definition *definitions; /* by variable */
    ir_block *block;
    bool is_precise;      /* the statement in hand */
    bool may_have_effect; /* likewise */
    uint32_t now;
    uint32_t loop_start;        /* of the innermost loop */
    uint32_t last_shared_write; /* to anything but a local; effects count too */
    uint32_t last_divergence;   /* after which other invocations may be running than before */
} folder;

/* Where a value is used. */
enum {
    IS_CONDITIONAL = 1 << 0, /* it may not be evaluated */
    IS_WHOLE = 1 << 1,       /* it is all that the statement computes, and will move no further */
    IS_ARGUMENT = 1 << 2,
    NEEDS_VARIABLE = 1 << 3, /* as an index, a constant could be out of range; see context_of */
};

static tidy_definition *definition_of(const folder *f, const ir_var *var)
{
    return &f->definitions[var->id];
}

static void note_write(folder *f, const ir_value *place)
{
    const ir_var *var = ir_root_var(place);
    definition_of(f, var)->last_write = f->now;
    if (!tidy_variable_of(f->usage, var)->is_local)
        f->last_shared_write = f->now;
}

static void note_effect(folder *f)
{
    f->last_shared_write = f->last_divergence = f->now;
}

/* Constant arrays stay in variables to be indexed, which drivers do better. */
static inline unsigned context_of(const ir_value *value, unsigned index, unsigned context)
{
    return (context & ~(IS_WHOLE | IS_ARGUMENT)) | (value->kind == GLSL_CALL ? IS_ARGUMENT : 0) |
           (glsl_is_conditional(value, index) ? IS_CONDITIONAL : 0) |
           (value->kind == IR_ARRAY_REF || (index == 0 && tidy_is_misfolded(value)) ? NEEDS_VARIABLE
                                                                                    : 0);
}

/* An operation has the precision of its operands, so a source may copy one to raise that. */
static bool raises_precision(const tidy_definition *definition)
{
    const ir_var *var = definition->stmt->src[0]->var;
    return definition->summary.traits & TIDY_RELAXED && var->mode == IR_MODE_AUTO &&
           var->type->base == IR_FLOAT && !tidy_is_relaxed(var);
}

static bool may_stand_in(const tidy_definition *definition, unsigned context)
{
    unsigned traits = definition->summary.traits;
    return (definition->summary.size <= LARGEST_MOVED || context & IS_WHOLE) &&
           !(context & IS_CONDITIONAL && traits & (TIDY_DERIVATIVE | TIDY_EFFECT)) &&
           !(context & NEEDS_VARIABLE && !traits) &&
           (context & (IS_WHOLE | IS_ARGUMENT) || !raises_precision(definition));
}

static void remove_definition(tidy_definition *definition)
{
    gll_ir_unlink(definition->block, definition->stmt);
    definition->stmt = NULL;
}

/* ---- Values without effects ---- */

static bool reads_written(const folder *f, const ir_value *value, uint32_t since)
{
    bool found = value->kind == IR_VAR_REF && definition_of(f, value->var)->last_write >= since;
    for (unsigned i = 0; !found && i < value->count; i++)
        found = value->src[i] && reads_written(f, value->src[i], since);
    return found;
}

static bool is_current(const folder *f, const tidy_definition *definition)
{
    unsigned traits = definition->summary.traits;
    uint32_t since = definition->time;
    bool may_change = traits & (TIDY_READS_LOCAL | TIDY_READS_SHARED);
    return !(traits & TIDY_EFFECT) && !(may_change && f->loop_start > since) &&
           !(traits & TIDY_READS_SHARED && f->last_shared_write >= since) &&
           !(traits & TIDY_DERIVATIVE && f->last_divergence >= since) &&
           !reads_written(f, definition->stmt->src[1], since);
}

static bool is_repeatable(const tidy_definition *definition)
{
    const ir_value *value = definition->stmt->src[1];
    if (ir_is_constant(value))
        return ir_is_scalar_or_vector(value->type);
    if (definition->summary.size > LARGEST_REPEATED)
        return false;
    for (value = value->kind == IR_SWIZZLE ? value->src[0] : value; value->kind != IR_VAR_REF;
         value = value->src[0]) {
        if (value->kind != IR_RECORD_REF && (value->kind != IR_ARRAY_REF || value->src[1]->count))
            return false;
    }
    return !ir_is_memory(value->var);
}

static ir_value *fold_read(folder *f, ir_value *read, unsigned context)
{
    tidy_definition *definition = definition_of(f, read->var);
    f->may_have_effect |= ir_is_coherent(read->var);
    if (!definition->stmt)
        return read;
    tidy_variable *variable = tidy_variable_of(f->usage, read->var);
    bool is_only_use = variable->reads == 1 && definition->block == f->block;
    if (!(is_only_use || is_repeatable(definition)) || !may_stand_in(definition, context) ||
        !is_current(f, definition))
        return read;
    ir_value *value = definition->stmt->src[1];
    if (--variable->reads)
        gll_tidy_count_reads(f->usage, value, 1);
    else
        remove_definition(definition);
    return value;
}

static ir_value *resolve(const tidy_resolver *resolver, ir_value *value)
{
    const folder *f = (const folder *)resolver;
    const tidy_definition *definition =
        value->kind == IR_VAR_REF ? definition_of(f, value->var) : NULL;
    bool is_known = definition && definition->stmt &&
                    definition->summary.size <= LARGEST_RESOLVED &&
                    !(definition->summary.traits & TIDY_DERIVATIVE) &&
                    !raises_precision(definition) && is_current(f, definition);
    return is_known ? definition->stmt->src[1] : value;
}

/* Forgets a value without effects, and the temporaries that only it has read. */
static void release(folder *f, const ir_value *value)
{
    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i])
            release(f, value->src[i]);
    }
    if (value->kind != IR_VAR_REF || --tidy_variable_of(f->usage, value->var)->reads)
        return;
    tidy_definition *definition = definition_of(f, value->var);
    if (definition->stmt && !(definition->summary.traits & TIDY_EFFECT)) {
        release(f, definition->stmt->src[1]);
        remove_definition(definition);
    }
}

static ir_value *simplify_matrices(folder *f, ir_value *value, unsigned context)
{
    ir_value *idiom = f->is_precise ? NULL : gll_tidy_find_matrix_idiom(&f->resolver, value);
    if (!idiom)
        return value;
    gll_tidy_count_reads(f->usage, idiom, 1);
    release(f, value);
    bool is_call = idiom->kind == IR_EXPRESSION || idiom->kind == GLSL_CONSTRUCTOR;
    if (is_call && idiom->count == 1 && idiom->src[0]->kind == IR_VAR_REF)
        idiom->src[0] = fold_read(f, idiom->src[0], context_of(idiom, 0, context));
    return idiom;
}

/* A compiler may do that in doubles, and so round differently. */
static bool computes_with_float_literals(const ir_value *value)
{
    if (value->kind != IR_EXPRESSION || value->op >= IR_OP_COUNT)
        return false;
    for (unsigned i = 0; i < value->count; i++) {
        if (!ir_is_constant(value->src[i]))
            return false;
    }
    return ir_is_float(value->src[0]->type->base) || ir_is_float(value->type->base);
}

/* What a new operand may have made possible. */
static ir_value *simplify(folder *f, ir_value *value, unsigned context)
{
    ir_builder *b = &f->usage->b;
    b->at = value->at;
    if (value->kind == IR_RECORD_REF || value->kind == IR_ARRAY_REF)
        return value;
    if (value->kind == IR_SWIZZLE) {
        const ir_value *vector = value->src[0];
        bool is_plain = vector->kind != IR_SWIZZLE && vector->kind != GLSL_CONSTRUCTOR &&
                        !ir_is_constant(vector) && value->type->rows < vector->type->rows;
        return is_plain ? value
                        : gll_tidy_swizzle(b, value->src[0], value->swizzle, value->type->rows);
    }
    if (ir_is_op(value, IR_logic_not))
        return gll_tidy_negate(b, value->src[0]);
    if (computes_with_float_literals(value))
        return gll_ir_simplify(b, value);
    if (ir_is_op(value, IR_convert) && ir_is_constant(value->src[0]) &&
        ir_is_integer(value->src[0]->type->base))
        return gll_tidy_convert(b, value->src[0], value->type->base);
    if (value->kind == IR_EXPRESSION && value->op == GLSL_length)
        return gll_tidy_find_idiom(f->usage, NULL, NULL, value);
    if (ir_is_op(value, IR_add) && glsl_is_negative(value->src[1]))
        return gll_tidy_operation(
            b, IR_sub, value->type, 2,
            (ir_value *[]){value->src[0], gll_ir_simplify(b, ir_neg(b, value->src[1]))});
    return simplify_matrices(f, value, context);
}

static ir_value *fold_node(folder *f, ir_value *value, unsigned context);

static inline ir_value *fold_value(folder *f, ir_value *value, unsigned context)
{
    if (value->kind == IR_VAR_REF)
        return fold_read(f, value, context);
    return ir_is_constant(value) ? value : fold_node(f, value, context);
}

static void fold_indices(folder *f, ir_value *place)
{
    for (; place->kind != IR_VAR_REF; place = place->src[0]) {
        if (place->kind == IR_ARRAY_REF)
            place->src[1] = fold_value(f, place->src[1], NEEDS_VARIABLE);
    }
    f->may_have_effect |= ir_is_coherent(place->var);
}

static ir_value *fold_node(folder *f, ir_value *value, unsigned context)
{
    f->may_have_effect |= value->kind == GLSL_CALL || glsl_is_written(value, value->count - 1u);
    for (unsigned i = 0; i < value->count; i++) {
        if (glsl_is_written(value, i))
            fold_indices(f, value->src[i]);
        else if (value->src[i])
            value->src[i] = fold_value(f, value->src[i], context_of(value, i, context));
    }
    return simplify(f, value, context);
}

/* ---- Values with effects ---- */

typedef struct use_search {
    const ir_var *var;
    const tidy_definition *definition;
    ir_value **use;
    bool is_blocked;
} use_search;

/* The nodes above the use are evaluated after it. Of the others, GLSL does not say. */
static bool find_use(folder *f, use_search *search, ir_value **slot, unsigned context)
{
    ir_value *value = *slot;
    if (tidy_is_read_of(value, search->var)) {
        search->use = slot;
        search->is_blocked |= !may_stand_in(search->definition, context);
        return true;
    }
    bool is_above = false;
    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i])
            is_above |= find_use(f, search, &value->src[i], context_of(value, i, context));
    }
    if (!is_above) {
        unsigned ordered = TIDY_READS_SHARED | TIDY_DERIVATIVE | TIDY_EFFECT;
        search->is_blocked |= gll_tidy_traits(f->usage, value) & ordered ||
                              (!value->count && reads_written(f, value, search->definition->time));
    }
    return is_above;
}

/* Takes in the statement before, if it can. Returns when the evaluation of `stmt` now starts. */
static uint32_t fold_effect(folder *f, ir_stmt *stmt, unsigned context)
{
    const ir_var *var = tidy_assigned(stmt->previous);
    tidy_definition *definition = var ? definition_of(f, var) : NULL;
    if (!definition || !definition->stmt || !(definition->summary.traits & TIDY_EFFECT) ||
        tidy_variable_of(f->usage, var)->reads != 1 || !stmt->count)
        return f->now;

    use_search search = {.var = var, .definition = definition};
    find_use(f, &search, &stmt->src[stmt->count - 1], context);
    for (ir_value *place = stmt->src[0]; stmt->kind == IR_ASSIGN && place->kind != IR_VAR_REF;
         place = place->src[0]) {
        if (place->kind == IR_ARRAY_REF)
            find_use(f, &search, &place->src[1], NEEDS_VARIABLE);
    }
    if (!search.use || search.is_blocked)
        return f->now;
    *search.use = definition->stmt->src[1];
    remove_definition(definition);
    return definition->time;
}

/* ---- Statements ---- */

static bool is_candidate(const folder *f, const ir_var *var)
{
    const tidy_variable *variable = var ? tidy_variable_of(f->usage, var) : NULL;
    return variable && variable->is_temporary && variable->writes == 1 &&
           !(var->qualifiers & IR_PRECISE);
}

static void note_effects(folder *f, const ir_value *value)
{
    if (gll_tidy_traits(f->usage, value) & TIDY_EFFECT)
        note_effect(f);
    for (unsigned i = 0; i < value->count; i++) {
        if (glsl_is_written(value, i))
            note_write(f, value->src[i]);
        if (value->src[i])
            note_effects(f, value->src[i]);
    }
}

/* Makes a temporary's value available, or drops an assignment to it that nothing reads. */
static void define(folder *f, ir_stmt *stmt, uint32_t start)
{
    const ir_var *var = tidy_assigned(stmt);
    note_write(f, stmt->src[0]);
    if (!var || !tidy_variable_of(f->usage, var)->is_temporary)
        return;
    tidy_summary summary = {0};
    gll_tidy_summarise(f->usage, stmt->src[1], &summary);
    if (tidy_variable_of(f->usage, var)->reads) {
        if (is_candidate(f, var))
            *definition_of(f, var) = (tidy_definition){f->now, start, stmt, f->block, summary};
    } else if (!(summary.traits & TIDY_EFFECT)) {
        gll_tidy_count_reads(f->usage, stmt->src[1], -1);
        gll_ir_unlink(f->block, stmt);
    } else if (stmt->src[1]->kind == GLSL_CALL) {
        gll_tidy_replace(f->block, stmt, gll_tidy_assign(&f->usage->b, NULL, stmt->src[1]));
    }
}

static ir_value *choose(ir_builder *b, ir_value *condition, ir_value *x, ir_value *y)
{
    const ir_type *type = x->type;
    if (type != ir_scalar_type(IR_BOOL) || (!ir_is_constant(x) && !ir_is_constant(y))) {
        ir_value *operands[] = {condition, x, y};
        return gll_tidy_operation(b, IR_csel, type, 3, operands);
    }
    ir_value *constant = ir_is_constant(y) ? y : x, *other = ir_is_constant(y) ? x : y;
    bool is_or = constant->bits[0];
    ir_value *operands[] = {is_or == (constant == y) ? gll_tidy_negate(b, condition) : condition,
                            other};
    if (ir_is_constant(other) && other->bits[0] != is_or)
        return operands[0];
    return gll_tidy_operation(b, is_or ? IR_logic_or : IR_logic_and, type, 2, operands);
}

/* The assignment that an `if` amounts to, if its arms only assign one temporary. WebGL has no ?: of
 * structs or arrays. */
static ir_stmt *as_assignment(folder *f, const ir_stmt *stmt)
{
    const ir_stmt *then = stmt->blocks[0].first, *otherwise = stmt->blocks[1].first;
    const ir_var *var = tidy_assigned(then);
    if (!var || var != tidy_assigned(otherwise) || then->next || otherwise->next ||
        !tidy_variable_of(f->usage, var)->is_temporary || !ir_is_numeric(var->type))
        return NULL;
    tidy_summary summary = {0};
    gll_tidy_summarise(f->usage, stmt->src[0], &summary);
    gll_tidy_summarise(f->usage, then->src[1], &summary);
    gll_tidy_summarise(f->usage, otherwise->src[1], &summary);
    if (summary.size > 2 * LARGEST_MOVED)
        return NULL;
    tidy_variable_of(f->usage, var)->writes--;
    ir_builder *b = &f->usage->b;
    return gll_tidy_assign(b, then->src[0],
                           choose(b, stmt->src[0], then->src[1], otherwise->src[1]));
}

static void finish_if(folder *f, ir_stmt *stmt, uint32_t start)
{
    ir_stmt *assignment = as_assignment(f, stmt);
    if (assignment) {
        gll_tidy_replace(f->block, stmt, assignment);
        define(f, assignment, start);
        return;
    }
    f->last_divergence = f->now;
    if (!stmt->blocks[0].first && stmt->blocks[1].first) {
        stmt->src[0] = gll_tidy_negate(&f->usage->b, stmt->src[0]);
        stmt->blocks[0] = stmt->blocks[1];
        stmt->blocks[1] = (ir_block){0};
    }
}

static void fold_block(folder *f, ir_block *block);

static void fold_stmt(folder *f, ir_stmt *stmt)
{
    f->now++;
    f->is_precise = tidy_is_precise(stmt);
    f->may_have_effect = false;
    unsigned context = is_candidate(f, tidy_assigned(stmt)) ? 0 : IS_WHOLE;
    if (stmt->kind == IR_ASSIGN)
        fold_indices(f, stmt->src[0]);
    if (stmt->count)
        stmt->src[stmt->count - 1] = fold_value(f, stmt->src[stmt->count - 1], context);
    uint32_t start = fold_effect(f, stmt, context);
    for (unsigned i = 0; (f->may_have_effect || start != f->now) && i < stmt->count; i++)
        note_effects(f, stmt->src[i]);
    if (tidy_is_action(stmt))
        note_effect(f);

    uint32_t loop_start = f->loop_start;
    if (stmt->kind == IR_LOOP)
        f->loop_start = f->now;
    for (unsigned i = 0; i < ir_block_count(stmt); i++)
        fold_block(f, &stmt->blocks[i]);
    f->loop_start = loop_start;

    f->usage->b.at = stmt->at;
    if (stmt->kind == IR_ASSIGN)
        define(f, stmt, start);
    else if (stmt->kind == IR_IF)
        finish_if(f, stmt, start);
    else if (stmt->kind == IR_LOOP)
        f->last_divergence = f->now;
}

static void fold_block(folder *f, ir_block *block)
{
    ir_block *outer = f->block;
    f->block = block;
    for (ir_stmt *stmt = block->first, *next; stmt; stmt = next) {
        next = stmt->next;
        fold_stmt(f, stmt);
    }
    ir_for_each_stmt (stmt, block) {
        if (tidy_assigned(stmt))
            definition_of(f, tidy_assigned(stmt))->stmt = NULL;
    }
    f->block = outer;
}

void gll_tidy_fold(tidy_usage *usage)
{
    const ir_shader *shader = usage->b.shader;
    folder f = {.resolver = {usage, resolve}, .usage = usage};
    f.definitions = UTIL_NEW_ARRAY(usage->arena, tidy_definition, shader->var_count);
    ir_for_each_stmt (stmt, &shader->body) {
        if (stmt->kind == IR_FUNCTION)
            fold_block(&f, &stmt->function->body);
    }
}

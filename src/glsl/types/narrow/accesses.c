/* Rewrites the accesses to what the host or other invocations see. A block that holds a removed
 * type becomes an array of words, with every byte where it was:
 *
 *     buffer B { float16_t d; uint8_t q[]; };      becomes      buffer B { uint words[]; };
 *     uniform U { i16vec3 v[4]; };                              uniform U { uvec4 words[4]; };
 *
 * Inputs, loose uniforms and specialisation constants are only widened, so they may be given any
 * 32-bit value. They are fitted as they are read. */
#include "glsl/split.h"
#include "glsl/types/narrow/narrow.h"
#include "ir/alignment.h"
#include "ir/iterate.h"
#include "ir/share.h"
#include "ir/simplify.h"

typedef struct rewriter {
    narrower *n;
    narrow_storage storage;
    wide_emitter emitter; /* gathers what goes ahead of the statement in hand */
} rewriter;

static bool is_block(const ir_var *var)
{
    return ir_without_arrays(var->type)->is_block;
}

static bool is_packed(narrow_storage storage, const ir_value *value)
{
    const ir_var *var = ir_root_var(value);
    return var && var->id < storage.count && storage.is_packed[var->id];
}

/* Whether it is a reference to something of a removed type that comes from outside. */
static bool needs_fitting(const narrower *n, const ir_value *value)
{
    const ir_var *var = ir_root_var(value);
    return var && value->type->contains & n->types &&
           (var->mode == IR_MODE_INPUT || var->mode == IR_MODE_UNIFORM ||
            ir_var_extras(var)->layout[IR_LAYOUT_CONSTANT_ID] != IR_ABSENT);
}

static bool is_atomic(const ir_stmt *stmt)
{
    return stmt->kind == IR_CALL &&
           gll_ir_intrinsics[stmt->function->intrinsic].family == IR_FAMILY_ATOMIC;
}

/* ---- Choosing ---- */

typedef struct chooser {
    const narrower *n;
    narrow_storage storage;
} chooser;

static bool is_captured(const ir_var *var)
{
    const ir_type *block = ir_without_arrays(var->type);
    bool is_captured = ir_var_extras(var)->layout[IR_LAYOUT_XFB_OFFSET] != IR_ABSENT;
    for (uint32_t i = 0; block->is_block && i < block->length; i++)
        is_captured |= block->members[i].layout[IR_LAYOUT_XFB_OFFSET] != 0;
    return is_captured;
}

/* Shared memory is widened, unless an atomic needs its narrow value to wrap or round. */
static void choose_variable(ir_iter *it, ir_stmt *stmt)
{
    const chooser *c = it->context;
    if (is_atomic(stmt) && narrow_is_removed(c->n, stmt->src[1]->type))
        c->storage.is_packed[ir_root_var(stmt->src[1])->id] |=
            ir_is_memory(ir_root_var(stmt->src[1]));
    if (stmt->kind != IR_DECLARE || !(stmt->var->type->contains & c->n->types))
        return;
    const ir_var *var = stmt->var;
    gll_job *job = it->builder.shader->job;
    bool is_buffer =
        var->mode == IR_MODE_STORAGE || (var->mode == IR_MODE_UNIFORM && is_block(var));
    c->storage.is_packed[var->id] |= is_buffer;
    if (is_buffer && var->type->opaque_kinds)
        gll_fail(job, GLL_ERROR_UNSUPPORTED, var->at,
                 "%s cannot make words of '%s', which holds samplers or images", c->n->name,
                 var->name);
    if (var->mode == IR_MODE_OUTPUT && is_captured(var))
        gll_fail(job, GLL_ERROR_UNSUPPORTED, var->at,
                 "%s cannot widen '%s', whose bytes transform feedback captures", c->n->name,
                 var->name);
}

static split_use allowed_use(void *context, const ir_value *value)
{
    const chooser *c = context;
    if (!is_packed(c->storage, value) && !needs_fitting(c->n, value))
        return SPLIT_FREELY;
    return ir_is_numeric(value->type) ? SPLIT_BY_COPY : SPLIT_BY_PARTS;
}

narrow_storage gll_narrow_choose_storage(const narrower *n, ir_shader *shader)
{
    bool *is_packed = UTIL_NEW_ARRAY(shader->job->scratch, bool, shader->var_count);
    chooser c = {n, {is_packed, shader->var_count}};
    gll_ir_iterate(shader, &(ir_visitor){.stmt = choose_variable, .context = &c});
    gll_split_uses(shader, allowed_use, &c);
    return c.storage;
}

/* ---- Declarations ---- */

/* Push constants may start anywhere, and a pipeline need not have the bytes before them. */
static uint32_t first_byte(const ir_var *var, const ir_type *block)
{
    uint32_t first = var->qualifiers & IR_PUSH_CONSTANT && block->is_block ? UINT32_MAX : 0;
    for (uint32_t i = 0; first && i < block->length; i++)
        first = UTIL_MIN(first, block->members[i].offset & ~3u);
    return first;
}

static bool is_array_of_blocks(const ir_type *type)
{
    return type->base == IR_ARRAY && ir_without_arrays(type)->is_block;
}

static const ir_type *words_for(ir_builder *b, const ir_var *var, const ir_type *type)
{
    bool is_std140 = var->mode == IR_MODE_UNIFORM && !(var->qualifiers & IR_PUSH_CONSTANT);
    const ir_type *unit = ir_vector_type(IR_UINT, is_std140 ? 4 : 1);
    uint32_t first = first_byte(var, type);
    uint32_t count = type->is_concrete ? (type->size - first + unit->size - 1) / unit->size : 0;
    const ir_member words = {.name = "gll_words",
                             .type = gll_ir_array_type(b->shader, b->at, unit, count, 0),
                             .offset = first};
    return type->is_block ? gll_ir_struct_type(b->shader, b->at, type->name, &words, 1,
                                               IR_STRUCT_BLOCK | IR_STRUCT_EXPLICIT_LAYOUT)
                          : words.type;
}

/* Puts `block` into the arrays of blocks that `type` has. Each block starts at a whole word. */
static const ir_type *in_arrays(ir_builder *b, const ir_type *type, const ir_type *block)
{
    if (!is_array_of_blocks(type))
        return block;
    const ir_type *element = in_arrays(b, type->element, block);
    uint32_t stride = element->base == IR_ARRAY && type->element->stride % 4
                          ? element->length * element->stride
                          : (uint32_t)util_align_up(type->stride, 4);
    return gll_ir_array_type(b->shader, b->at, element, type->length, stride);
}

static void pack_variable(ir_builder *b, ir_var *var)
{
    const ir_type *block = is_block(var) ? ir_without_arrays(var->type) : var->type;
    ir_var_extra *extras = gll_ir_edit_extras(b->shader, var);
    b->at = var->at;
    gll_ir_require_aligned(b->shader->job, block, var->at);
    if (extras->initializer) {
        for (uint32_t i = 0; i < var->type->components; i++)
            if (extras->initializer->bits[i])
                gll_fail(b->shader->job, GLL_ERROR_UNSUPPORTED, var->at,
                         "'%s' becomes words, so it can only start as zeros", var->name);
    }
    if (!extras->declared_type && var->mode != IR_MODE_SHARED)
        extras->declared_type = in_arrays(b, var->type, block);
    var->type = in_arrays(b, var->type, words_for(b, var, block));
    if (extras->initializer)
        extras->initializer = gll_ir_constant(b, var->type, NULL);
    var->qualifiers &= ~(uint32_t)(IR_WRITEONLY | IR_MEDIUMP | IR_LOWP);
}

/* ---- Values ---- */

static ir_value *rewrite(rewriter *r, ir_value *value);

/* For what goes into words or into their address: a member of an undefined type has no width. */
static ir_value *known(const rewriter *r, ir_value *value)
{
    if (value && (value->type->base == IR_UNKNOWN || value->type->base == IR_UNDEFINED))
        gll_fail(r->n->b->shader->job, GLL_ERROR_UNSUPPORTED, value->at,
                 "%s needs the type of %s, which the dump never defines", r->n->name,
                 value->type->name);
    return value;
}

/* A reference to a block, or to an array of them, in the variable's new type. */
static ir_value *outer_reference(rewriter *r, ir_value *reference)
{
    ir_builder *b = r->n->b;
    if (reference->kind == IR_VAR_REF)
        return ir_load(b, reference->var);
    ir_value *array = outer_reference(r, reference->src[0]);
    return gll_ir_array_ref(b, array, rewrite(r, reference->src[1]));
}

static narrow_address address_of(rewriter *r, ir_value *reference)
{
    ir_builder *b = r->n->b;
    if (reference->kind == IR_VAR_REF || is_array_of_blocks(reference->src[0]->type)) {
        ir_value *words = outer_reference(r, reference);
        uint32_t first = first_byte(ir_root_var(words), reference->type);
        return (narrow_address){words->type->is_block ? gll_ir_record_ref(b, words, 0) : words,
                                ir_uint(b, 0 - first / 4),
                                ir_uint(b, 0),
                                {.type = reference->type},
                                ir_bool(b, true)};
    }
    narrow_address address = address_of(r, reference->src[0]);
    if (reference->kind == IR_ARRAY_REF)
        return gll_narrow_index(b, address, known(r, rewrite(r, reference->src[1])));
    address.place = gll_ir_place_member(address.place, reference->member);
    return address;
}

/* Counts the elements that fit into the buffer's whole words. */
static ir_value *length_of(rewriter *r, const ir_value *expr)
{
    ir_builder *b = r->n->b;
    const ir_type *type = expr->src[0]->type;
    if (type->length)
        return ir_int(b, (int32_t)type->length);
    if (is_array_of_blocks(type))
        return ir_op1(b, expr->op, outer_reference(r, expr->src[0]));
    narrow_address address = address_of(r, expr->src[0]);
    ir_value *bytes = ir_shl_imm(b, ir_as_unsigned(b, ir_op1(b, expr->op, address.words)), 2);
    uint32_t start = address.place.offset;
    bytes = ir_sub_imm(b, start ? ir_max_imm(b, bytes, start) : bytes, start);
    return ir_as_signed(b, ir_div_imm(b, bytes, type->stride));
}

static void rewrite_indices(rewriter *r, ir_value *reference)
{
    if (!split_is_part(reference))
        return;
    rewrite_indices(r, reference->src[0]);
    if (reference->kind == IR_ARRAY_REF)
        reference->src[1] = rewrite(r, reference->src[1]);
    ir_measure_height(reference);
}

static ir_value *read_reference(rewriter *r, ir_value *reference)
{
    ir_builder *b = r->n->b;
    const ir_type *type = reference->type;
    bool is_words = is_packed(r->storage, reference);
    narrow_address address = {0};
    if (is_words)
        address = address_of(r, reference);
    else
        rewrite_indices(r, reference);
    if (!ir_is_matrix(type))
        return is_words ? gll_narrow_load(r->n, address) : narrow_fit(r->n, reference);

    ir_value *matrix = ir_load(b, gll_ir_temporary(b, "columns", type));
    for (unsigned i = 0; i < type->columns; i++) {
        ir_value *column = is_words
                               ? gll_narrow_load(r->n, gll_narrow_index(b, address, ir_uint(b, i)))
                               : narrow_fit(r->n, gll_split_part(b, reference, i));
        wide_emit(&r->emitter, gll_ir_assign(b, gll_split_part(b, matrix, i), column));
    }
    return matrix;
}

static bool takes_reference(const ir_value *value, ir_signature signature)
{
    return value->kind == IR_EXPRESSION && gll_ir_ops[value->op].signature == signature;
}

/* Edits the value in place, unless it gives another. */
static ir_value *rewrite(rewriter *r, ir_value *value)
{
    narrower *n = r->n;
    const ir_type *holder = split_is_part(value) ? value->src[0]->type : value->type;
    if ((holder->base == IR_UNDEFINED || holder->base == IR_UNKNOWN) &&
        value->type->contains & n->types)
        gll_fail(n->b->shader->job, GLL_ERROR_UNSUPPORTED, value->at,
                 "%s cannot retype a member of %s, since the dump never defines that type", n->name,
                 holder->name);
    if (is_packed(r->storage, value) || needs_fitting(n, value))
        return read_reference(r, value);

    bool is_length = takes_reference(value, IR_SIG_LENGTH);
    if (is_length && is_packed(r->storage, value->src[0]))
        return length_of(r, value);
    if (value->kind == IR_SWIZZLE && ir_is_scalar(value->type) &&
        !ir_is_scalar(value->src[0]->type) && is_packed(r->storage, value->src[0]))
        return read_reference(r,
                              gll_split_part(n->b, value->src[0], ir_swizzle_component(value, 0)));

    for (unsigned i = 0; i < value->count; i++) {
        ir_value *operand = value->src[i];
        if (i == 0 && (is_length || takes_reference(value, IR_SIG_INTERPOLATE) ||
                       (split_is_part(value) && ir_root_var(value))))
            rewrite_indices(r, operand->kind == IR_SWIZZLE ? operand->src[0] : operand);
        else if (operand)
            value->src[i] = rewrite(r, operand);
    }
    if (value->count)
        ir_measure_height(value);
    return value;
}

/* ---- Statements ---- */

/* An emitter for what happens only if the address is in range. */
static wide_emitter when_inside(wide_emitter *e, narrow_address address)
{
    return gll_ir_is_splat(address.is_inside, 1) ? *e : gll_wide_when(e, address.is_inside);
}

static void rewrite_store(rewriter *r, const ir_stmt *stmt)
{
    ir_builder *b = r->n->b;
    const ir_type *type = stmt->src[0]->type;
    narrow_address address = address_of(r, stmt->src[0]);
    ir_value *value = stmt->src[1];
    if (!ir_is_constant(value)) {
        value = gll_wide_let(&r->emitter, "stored", value);
        value->var->qualifiers |= ir_assigns_precise(stmt) ? IR_PRECISE : 0;
    }
    wide_emitter inside = when_inside(&r->emitter, address);
    if (!ir_is_matrix(type))
        gll_narrow_store(r->n, &inside, address, stmt->mask, value);
    for (unsigned i = 0; ir_is_matrix(type) && i < type->columns; i++)
        gll_narrow_store(r->n, &inside, gll_narrow_index(b, address, ir_uint(b, i)),
                         (unsigned)util_low_mask(type->rows), gll_split_part(b, value, i));
}

static void rewrite_atomic(rewriter *r, const ir_stmt *call)
{
    ir_builder *b = r->n->b;
    if (call->src[0])
        gll_pin_indices(b, r->emitter.block, call->src[0], PIN_COMPUTED);
    narrow_address address = address_of(r, call->src[1]);
    ir_value *result = gll_wide_let(&r->emitter, "result", gll_ir_splat(b, call->src[1]->type, 0));
    wide_emitter inside = when_inside(&r->emitter, address);
    wide_set(&inside, result, gll_narrow_atomic(r->n, &inside, call, address));
    if (call->src[0])
        wide_emit(&r->emitter, gll_ir_assign(b, call->src[0], result));
}

static void rewrite_statement(ir_iter *it, ir_stmt *stmt)
{
    rewriter *r = it->context;
    narrow_start_statement(r->n, it);
    r->emitter = (wide_emitter){.b = &it->builder, .block = &it->inserted};

    const ir_value *packed_place = NULL;
    for (unsigned i = 0; i < stmt->count; i++) {
        if (!stmt->src[i])
            continue;
        if (!gll_ir_is_place(stmt, i))
            stmt->src[i] = rewrite(r, stmt->src[i]);
        else if (is_packed(r->storage, stmt->src[i]))
            packed_place = stmt->src[i];
        else
            rewrite_indices(r, stmt->src[i]);
    }
    for (unsigned i = 0; packed_place && i < stmt->count; i++)
        known(r, stmt->src[i]);
    if (packed_place && is_atomic(stmt))
        rewrite_atomic(r, stmt);
    else if (packed_place)
        rewrite_store(r, stmt);

    /* New values may share nodes, which only inserting them undoes. */
    if (packed_place) {
        gll_ir_remove(it);
    } else if (stmt->kind == IR_ASSIGN || stmt->kind == IR_CALL) {
        ir_stmt *next = stmt->next;
        gll_ir_unlink(it->block, stmt);
        gll_ir_insert_before(it, stmt);
        gll_ir_insert(&it->builder, it->block, next, &it->inserted);
    } else if (stmt->count) {
        stmt->src[0] = gll_ir_insert_with_value(&it->builder, it->block, stmt, &it->inserted,
                                                stmt->src[0], false);
    }
}

static void rewrite_declaration(ir_iter *it, ir_stmt *stmt)
{
    const rewriter *r = it->context;
    if (stmt->kind != IR_DECLARE)
        return;
    ir_var *var = stmt->var;
    if (var->id < r->storage.count && r->storage.is_packed[var->id])
        pack_variable(&it->builder, var);
    else if (var->extra && var->type->contains & r->n->types)
        var->extra->declared_type = NULL; /* it is reflected as it will be */
}

void gll_narrow_rewrite_accesses(narrower *n, ir_shader *shader, narrow_storage storage)
{
    rewriter r = {.n = n, .storage = storage};
    gll_ir_iterate(shader, &(ir_visitor){.stmt = rewrite_declaration, .context = &r});
    gll_ir_iterate(shader, &(ir_visitor){.stmt = rewrite_statement, .context = &r});
}

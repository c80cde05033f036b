/* Walks a shader and replaces each statement that touches a type that is being removed. */
#include "glsl/types/retype/retype.h"

#include "ir/share.h"

/* A vector has become an array, so its write mask becomes an assignment for each element. */
static void assign_elements(wide_retyper *r, ir_value *target, unsigned mask, ir_value *value)
{
    ir_builder *b = r->b;
    unsigned count = util_count_ones(mask);
    const ir_var *source = ir_root_var(value);
    if (count > 1 && source && !ir_is_private(source)) /* it may overlap the target */
        value = gll_wide_let(&r->emitter, "source", value);
    for (unsigned taken = 0; mask; mask &= mask - 1, taken++) {
        ir_value *element = wide_component(b, target, target->type->length, util_lowest_bit(mask));
        wide_emit(&r->emitter, gll_ir_assign(b, element, wide_component(b, value, count, taken)));
    }
}

static void emit_assignment(wide_retyper *r, const ir_stmt *stmt, ir_value *target, ir_value *value)
{
    const ir_type *type = stmt->src[0]->type;
    if (!wide_is_removed(r, type))
        wide_emit(&r->emitter, gll_ir_assign_masked(r->b, target, stmt->mask, value));
    else if (stmt->mask == 0 || stmt->mask == util_low_mask(type->rows))
        wide_emit(&r->emitter, gll_ir_assign(r->b, target, value));
    else
        assign_elements(r, target, stmt->mask, value);
}

static bool exchanges_vector(const wide_retyper *r, const ir_stmt *call)
{
    return gll_ir_intrinsics[call->function->intrinsic].family == IR_FAMILY_SUBGROUP &&
           call->count > 1 && wide_is_removed(r, call->src[1]->type) &&
           call->src[1]->type->rows > 1;
}

/* A subgroup exchanges and compares no arrays, so each element gets a call of its own. */
static void exchange_elements(wide_retyper *r, const ir_stmt *call, ir_value *const *src)
{
    ir_builder *b = r->b;
    bool votes = call->function->intrinsic == IR_INTRINSIC_vote_eq;
    unsigned rows = call->src[1]->type->rows;
    ir_value *elements = gll_wide_let(&r->emitter, "exchanged", src[1]);
    ir_value *lane = call->count > 2 ? src[2] : NULL;
    ir_value *all_agree = ir_bool(b, true);
    for (unsigned i = 0; i < rows; i++) {
        ir_value *arguments[] = {wide_component(b, elements, rows, i), lane};
        ir_value *result = votes ? ir_load(b, gll_ir_temporary(b, "agree", all_agree->type))
                                 : wide_component(b, elements, rows, i);
        wide_emit(&r->emitter, gll_ir_call(b, call->function, result, call->count - 1u, arguments));
        if (votes)
            all_agree = ir_logic_and(b, all_agree, result);
    }
    if (src[0])
        wide_emit(&r->emitter, gll_ir_assign(b, src[0], votes ? all_agree : elements));
}

/* `src` has room for the statement's values. */
static void rewrite_statement(wide_retyper *r, ir_block *block, ir_stmt *stmt, ir_value **src)
{
    ir_builder *b = r->b;
    ir_block gathered = {0};
    r->emitter.block = &gathered;
    r->precise = ir_assigns_precise(stmt);

    bool changed = false;
    for (unsigned i = 0; i < stmt->count; i++) {
        b->at = stmt->at;
        src[i] = stmt->src[i] ? gll_wide_rewrite(r, stmt->src[i]) : NULL;
        changed |= src[i] != stmt->src[i];
    }
    if (!changed)
        return;

    r->progress = true;
    b->at = stmt->at;
    if (stmt->kind != IR_ASSIGN && stmt->kind != IR_CALL) {
        stmt->src[0] = gll_ir_insert_with_value(b, block, stmt, &gathered, src[0], false);
        return;
    }
    if (stmt->kind == IR_ASSIGN)
        emit_assignment(r, stmt, src[0], src[1]);
    else if (exchanges_vector(r, stmt))
        exchange_elements(r, stmt, src);
    else
        wide_emit(&r->emitter, gll_ir_call(b, stmt->function, src[0], stmt->count - 1u, src + 1));
    gll_ir_insert(b, block, stmt, &gathered);
    gll_ir_unlink(block, stmt);
}

static void rewrite_block(wide_retyper *r, ir_block *block, ir_value **src)
{
    for (ir_stmt *stmt = block->first, *next; stmt; stmt = next) {
        next = stmt->next;
        if (stmt->kind == IR_DECLARE)
            gll_wide_retype_variable(r, stmt->var);
        else if (stmt->kind == IR_FUNCTION)
            rewrite_block(r, &stmt->function->body, src);
        else
            rewrite_statement(r, block, stmt, src);
        for (unsigned i = 0; i < ir_block_count(stmt); i++)
            rewrite_block(r, &stmt->blocks[i], src);
    }
}

bool gll_wide_remove_types(ir_shader *shader, const wide_pass *pass)
{
    ir_builder builder = {.shader = shader, .simplifies = true};
    wide_library library;
    wide_retyper r = {
        .pass = pass,
        .b = &builder,
        .scratch = shader->job->scratch,
        .emitter = {.b = &builder, .library = &library},
    };
    ir_value *src[1 + IR_MAX_ARGUMENTS];

    gll_wide_check_obstacles(&r);
    gll_wide_library_open(&library, shader);
    gll_wide_retype_top_level(&r);
    rewrite_block(&r, &shader->body, src);
    gll_wide_library_close(&library, shader);
    return r.progress;
}

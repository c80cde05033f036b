/* Walks and additions that several passes on the interface share. */
#include "link/edit.h"

#include "ir/arithmetic.h"
#include "ir/iterate.h"
#include "ir/share.h"

ir_var *gll_link_indexed_var(const ir_value *value)
{
    while (value->kind == IR_ARRAY_REF)
        value = value->src[0];
    return value->kind == IR_VAR_REF ? value->var : NULL;
}

ir_value *gll_link_index_like(ir_builder *b, ir_value *base, const ir_value *chain)
{
    if (chain->kind != IR_ARRAY_REF)
        return base;
    return gll_ir_array_ref(b, gll_link_index_like(b, base, chain->src[0]), chain->src[1]);
}

const ir_type *gll_link_arrays_like(ir_builder *b, const ir_type *element, const ir_type *like)
{
    if (like->base != IR_ARRAY)
        return element;
    const ir_type *inner = gll_link_arrays_like(b, element, like->element);
    uint32_t stride = inner->size == like->element->size ? like->stride : 0;
    return gll_ir_array_type(b->shader, b->at, inner, like->length, stride);
}

ir_var *gll_link_frag_coord(link_stage *stage)
{
    const link_item *item = gll_link_find_built_in(stage, GLL_BUILT_IN_FragCoord);
    if (item)
        return item->var;
    ir_builder b = {.shader = stage->shader};
    ir_var *var = gll_ir_built_in_variable(&b, GLL_BUILT_IN_FragCoord, ir_vector_type(IR_FLOAT, 4),
                                           IR_MODE_INPUT);
    return gll_link_add_item(stage, var, LINK_DRIVERS, NULL)->var;
}

const ir_type *gll_link_record(ir_builder *b, const char *name, const ir_member *members,
                               uint32_t count, bool is_block)
{
    return gll_ir_struct_type(b->shader, b->at, name, members, count,
                              IR_STRUCT_EXPLICIT_LAYOUT | (is_block ? IR_STRUCT_BLOCK : 0));
}

/* ---- Uses ---- */

static void count_use(ir_iter *it, ir_value *value)
{
    const link_stage *stage = it->context;
    link_item *item = NULL;
    if (value->kind == IR_VAR_REF) {
        if ((item = link_item_of(stage, value->var))) {
            item->uses.all++;
            item->uses.is_written |= it->in_place;
        }
    } else if (value->kind == IR_RECORD_REF) {
        if ((item = link_item_of(stage, gll_link_indexed_var(value->src[0]))))
            item->uses.of_members++;
    } else if (value->kind == IR_ARRAY_REF) {
        if (value->src[0]->kind == IR_VAR_REF && (item = link_item_of(stage, value->src[0]->var)))
            item->uses.of_elements++;
    } else if (ir_is_op(value, IR_interpolate_at_centroid) ||
               ir_is_op(value, IR_interpolate_at_offset) ||
               ir_is_op(value, IR_interpolate_at_sample)) {
        const ir_value *input = value->src[0];
        if ((item = link_item_of(stage,
                                 ir_root_var(input->kind == IR_SWIZZLE ? input->src[0] : input))))
            item->uses.is_interpolated = true;
    }
}

void gll_link_count_uses(link_stage *stage)
{
    util_for_each (item, &stage->items)
        (*item)->uses = (link_uses){0};
    gll_ir_iterate(stage->shader, &(ir_visitor){.value = count_use, .context = stage});
}

/* ---- Types ---- */

/* A var_ref stands only for its own variable, so here it can be edited. */
static void refresh_type(ir_iter *it, ir_value *value)
{
    (void)it;
    if (value->kind == IR_VAR_REF) {
        value->type = value->var->type;
    } else if (value->kind == IR_ARRAY_REF && value->src[0]->type->base == IR_ARRAY) {
        value->type = value->src[0]->type->element;
    } else if (value->kind == IR_RECORD_REF && value->src[0]->type->base == IR_STRUCT) {
        const ir_member *member = &value->src[0]->type->members[value->member];
        value->type = member->type;
        value->name = member->name;
    }
}

void gll_link_refresh_types(link_stage *stage)
{
    gll_ir_iterate(stage->shader, &(ir_visitor){.value = refresh_type});
}

bool gll_link_change_opaque(link_stage *stage, ir_var *var, link_opaque_change *change)
{
    const ir_type *type = ir_without_arrays(var->type);
    ir_opaque opaque = type->opaque;
    if (type->base != IR_OPAQUE || !change(&opaque))
        return false;
    ir_builder b = {.shader = stage->shader, .at = var->at};
    var->type = gll_link_arrays_like(&b, gll_ir_opaque_type(b.shader, b.at, opaque), var->type);
    return true;
}

typedef struct opaque_changer {
    link_stage *stage;
    link_opaque_change *change;
} opaque_changer;

static void change_declared(ir_iter *it, ir_stmt *stmt)
{
    const opaque_changer *c = it->context;
    if (stmt->kind == IR_DECLARE)
        gll_link_change_opaque(c->stage, stmt->var, c->change);
    for (uint32_t i = 0; stmt->kind == IR_FUNCTION && i < stmt->function->parameters.count; i++)
        gll_link_change_opaque(c->stage, stmt->function->parameters.items[i], c->change);
}

void gll_link_change_local_opaques(link_stage *stage, link_opaque_change *change)
{
    opaque_changer c = {stage, change};
    gll_ir_iterate(stage->shader, &(ir_visitor){.stmt = change_declared, .context = &c});
    gll_link_refresh_types(stage);
}

/* ---- Entry and exit ---- */

void gll_link_on_entry(link_stage *stage, ir_block *statements)
{
    ir_builder b = {.shader = stage->shader};
    gll_ir_insert(&b, &b.shader->body, b.shader->body.first, statements);
}

typedef struct exits {
    ir_function *main;
    ir_function *epilogue; /* made for the first exit that is not the end of main */
} exits;

static ir_stmt *call_epilogue(ir_builder *b, exits *e)
{
    if (!e->epilogue)
        e->epilogue = gll_ir_function(b, "finish_outputs", &gll_ir_void_type);
    return gll_ir_call(b, e->epilogue, NULL, 0, NULL);
}

static void visit_exit(ir_iter *it, ir_stmt *stmt)
{
    exits *e = it->context;
    if (it->builder.shader->stage == GLL_STAGE_GEOMETRY
            ? stmt->kind == IR_EMIT_VERTEX
            : stmt->kind == IR_RETURN && it->function == e->main)
        gll_ir_insert_before(it, call_epilogue(&it->builder, e));
}

static ir_block *make_epilogue(ir_builder *b)
{
    exits e = {.main = gll_ir_find_main(b->shader)};
    if (!e.main)
        gll_fail(b->shader->job, GLL_ERROR_UNSUPPORTED, GLL_NOWHERE, "the shader has no main");
    gll_ir_iterate(b->shader, &(ir_visitor){.stmt = visit_exit, .context = &e});
    if (!e.epilogue)
        return &e.main->body;
    gll_ir_link(&b->shader->body, NULL, gll_ir_define(b, e.epilogue));
    if (b->shader->stage != GLL_STAGE_GEOMETRY && e.main->body.last->kind != IR_RETURN)
        gll_ir_append(b, &e.main->body, call_epilogue(b, &e));
    return &e.epilogue->body;
}

void gll_link_on_exit(link_stage *stage, ir_block *statements)
{
    ir_builder b = {.shader = stage->shader};
    if (!stage->epilogue)
        stage->epilogue = make_epilogue(&b);
    gll_ir_insert(&b, stage->epilogue, NULL, statements);
}

ir_var *gll_link_shadow(link_item *item)
{
    const ir_var *var = item->var;
    const char *obstacle = NULL;
    if (item->uses.is_interpolated)
        obstacle = "it is interpolated by hand";
    if (var->mode == IR_MODE_OUTPUT && item->stage->shader->stage == GLL_STAGE_TESS_CONTROL)
        obstacle = "the invocations of a patch share it";
    if (!var->type->is_concrete)
        obstacle = "its size is unknown";
    if (obstacle)
        gll_link_fail(item, GLL_ERROR_UNSUPPORTED,
                      "'%s' needs another shape to be linked, and cannot be copied: %s",
                      link_name(var), obstacle);
    return gll_link_make_private(item);
}

ir_var *gll_link_add_copy(link_item *item)
{
    ir_builder b = gll_link_builder(item);
    const char *name = gll_arena_format(b.shader->arena, "%s_value", item->var->name);
    item->copy = gll_ir_variable(&b, name, item->var->type, IR_MODE_AUTO);
    gll_ir_link(&b.shader->body, b.shader->body.first, gll_ir_declare(&b, item->copy));
    return item->copy;
}

static void use_copy(ir_iter *it, ir_value *value)
{
    const link_item *item =
        value->kind == IR_VAR_REF ? link_item_of(it->context, value->var) : NULL;
    if (item && item->copy)
        gll_ir_replace(it, ir_load(&it->builder, item->copy));
}

void gll_link_use_copies(link_stage *stage, ir_block *statements)
{
    if (!statements->first)
        return;
    gll_ir_iterate(stage->shader, &(ir_visitor){.value = use_copy, .context = stage});
    util_for_each (item, &stage->items)
        (*item)->copy = NULL;
    gll_link_on_entry(stage, statements);
}

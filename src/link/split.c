/* Gives each member of a block or a struct a variable of its own. Arrays around it move inside.
 *
 *     in Data { vec4 c; flat int n; } d[3];   ... d[i].c
 * becomes
 *     in vec4 Data_c[3];  flat in int Data_n[3];   ... Data_c[i]
 *
 * One that is also used whole stays as an ordinary global, and is copied to or from its pieces. */
#include "link/split.h"

#include "ir/arithmetic.h"
#include "ir/iterate.h"
#include "link/edit.h"
#include "link/varying.h"

enum { MOST_ITEMS = 1 << 16 };

/* How many of the struct it has for each vertex. */
static uint32_t count_instances(const link_item *item)
{
    uint32_t count = 1;
    for (const ir_type *type = gll_link_vertex_type(item); type->base == IR_ARRAY;
         type = type->element)
        count *= type->length;
    return count;
}

static void inherit_qualifiers(ir_builder *b, ir_var *piece, const ir_var *whole,
                               const ir_member *member)
{
    piece->qualifiers = (whole->qualifiers | member->qualifiers) & ~(uint32_t)IR_ANONYMOUS;
    ir_var_extra *extra = gll_ir_edit_extras(b->shader, piece);
    extra->interpolation = member->interpolation ? (gll_interpolation)member->interpolation
                                                 : ir_var_extras(whole)->interpolation;
    for (unsigned layout = 0; layout < IR_LAYOUT_COUNT; layout++) {
        if (IR_MEMBER_LAYOUTS >> layout & 1)
            extra->layout[layout] = member->layout[layout] ? (int32_t)(member->layout[layout] - 1)
                                                           : link_layout(whole, layout);
    }
    if (link_has(whole, IR_LAYOUT_XFB_OFFSET) && !member->layout[IR_LAYOUT_XFB_OFFSET])
        extra->layout[IR_LAYOUT_XFB_OFFSET] += (int32_t)member->offset;
}

/* The host knew it as `Block.member`, or in a uniform block with no instance name as `member`. */
static link_item *make_piece(link_item *item, uint32_t index, int32_t location)
{
    ir_builder b = gll_link_builder(item);
    const ir_var *whole = item->var;
    const ir_type *record = ir_without_arrays(whole->type);
    const ir_member *member = &record->members[index];
    const ir_type *type = gll_link_arrays_like(&b, member->type, whole->type);
    ir_var *var = gll_ir_variable(&b, member->name, type, whole->mode);
    inherit_qualifiers(&b, var, whole, member);
    var->extra->layout[IR_LAYOUT_LOCATION] = location;

    link_item *piece = gll_link_add_item(item->stage, var, item->origin, item);
    if (!ir_is_resource(whole)) {
        util_arena *arena = b.shader->arena;
        piece->was.name = gll_arena_format(arena, "%s.%s", link_name(&item->was), member->name);
        var->name = gll_arena_format(arena, "%s_%s", link_name(whole), member->name);
    }
    const ir_type *declared = ir_without_arrays(item->was.type);
    if (declared->base == IR_STRUCT && declared->length == record->length)
        piece->was.type = gll_link_arrays_like(&b, declared->members[index].type, item->was.type);
    if (item->peer && item->peer->pieces) {
        piece->peer = item->peer->pieces[index];
        piece->peer->reader = ir_is_resource(whole) ? NULL : piece;
    }
    return piece;
}

static void make_pieces(link_item *item)
{
    const ir_type *record = ir_without_arrays(item->var->type);
    if (item->stage->items.count > MOST_ITEMS)
        gll_link_fail(item, GLL_ERROR_LIMIT, "'%s' takes the interface past %d variables",
                      link_name(&item->was), MOST_ITEMS);
    item->pieces = UTIL_NEW_ARRAY(item->stage->program->arena, link_item *, record->length);
    int64_t location = link_layout(item->var, IR_LAYOUT_LOCATION);
    for (uint32_t i = 0; i < record->length; i++) {
        const ir_member *member = &record->members[i];
        if (member->layout[IR_LAYOUT_LOCATION])
            location = member->layout[IR_LAYOUT_LOCATION] - 1;
        item->pieces[i] = make_piece(item, i, (int32_t)UTIL_MIN(location, INT32_MAX));
        if (location != IR_ABSENT)
            location +=
                (int64_t)count_instances(item) * gll_link_count_locations(member->type, false);
    }
}

static void copy_member(ir_builder *b, ir_block *copies, ir_value *whole, uint32_t member,
                        ir_value *piece)
{
    if (whole->type->base == IR_ARRAY) {
        for (int32_t i = 0; i < (int32_t)whole->type->length; i++)
            copy_member(b, copies, gll_ir_array_ref(b, whole, ir_int(b, i)), member,
                        gll_ir_array_ref(b, piece, ir_int(b, i)));
        return;
    }
    ir_value *part = gll_ir_record_ref(b, whole, member);
    bool is_output = ir_root_var(piece)->mode == IR_MODE_OUTPUT;
    gll_ir_link(copies, NULL, gll_ir_assign(b, is_output ? piece : part, is_output ? part : piece));
}

static void keep_as_copy(link_item *item)
{
    ir_builder b = gll_link_builder(item);
    ir_var *whole = gll_link_shadow(item);
    ir_block copies = {0};
    for (uint32_t i = 0; i < ir_without_arrays(whole->type)->length; i++)
        copy_member(&b, &copies, ir_load(&b, whole), i, ir_load(&b, item->pieces[i]->var));
    (item->was.mode == IR_MODE_OUTPUT ? gll_link_on_exit : gll_link_on_entry)(item->stage, &copies);
}

static void use_piece(ir_iter *it, ir_value *value)
{
    if (value->kind != IR_RECORD_REF)
        return;
    const link_item *item = link_item_of(it->context, gll_link_indexed_var(value->src[0]));
    if (!item || !item->pieces)
        return;
    ir_builder *b = &it->builder;
    ir_value *piece = ir_load(b, item->pieces[value->member]->var);
    gll_ir_replace(it, gll_link_index_like(b, piece, value->src[0]));
}

/* One level of each chosen item from `first` on. */
static void split_level(link_stage *stage, uint32_t first, bool (*wants)(const link_item *item))
{
    UTIL_ARRAY(link_item *) chosen = {0};
    for (link_item *item; (item = link_next_item(stage, &first));) {
        if (ir_without_arrays(item->var->type)->base == IR_STRUCT && wants(item))
            util_push(stage->program->arena, &chosen, item);
    }
    if (chosen.count == 0)
        return;

    gll_link_count_uses(stage);
    util_for_each (at, &chosen) {
        link_item *item = *at;
        make_pieces(item);
        if (item->uses.all != item->uses.of_members || ir_var_extras(item->var)->initializer)
            keep_as_copy(item);
    }
    gll_ir_iterate(stage->shader, &(ir_visitor){.value = use_piece, .context = stage});
    util_for_each (item, &chosen) {
        if ((*item)->var)
            gll_link_remove(*item);
    }
}

void gll_link_split(link_stage *stage, bool (*wants)(const link_item *item))
{
    for (uint32_t first = 0; first < stage->items.count;) {
        uint32_t end = stage->items.count;
        split_level(stage, first, wants);
        first = end;
    }
}

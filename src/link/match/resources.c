/* Finds the resources that several stages have, and gives each one definition.
 *
 * Two are one if they have the same name, unless their bindings differ; all push constants are
 * one. Under Vulkan each stage may declare only the members that it needs, so those are merged:
 *
 *     PC { mat4 mvp; }   and   PC { layout(offset = 64) vec4 tint; }
 * both become
 *     PC { mat4 mvp; vec4 tint; }
 *
 * What cannot be merged stays apart, and gets names of its own later. */
#include "ir/iterate.h"
#include "link/edit.h"
#include "link/match/match.h"
#include "util/map.h"

/* Those of one name, with at most one item for each stage. */
typedef struct resource {
    link_item *items[GLL_STAGE_COMPUTE + 1];
    unsigned count;
} resource;

typedef struct sharer {
    util_arena *arena;
    util_map by_name[2]; /* variables, then blocks */
    util_map by_binding;
    util_map equal_types; /* by the addresses of both */
} sharer;

static bool same_definition(sharer *s, const ir_type *a, const ir_type *b);

static bool same_member(sharer *s, const ir_member *a, const ir_member *b)
{
    return a->offset == b->offset && a->matrix_stride == b->matrix_stride &&
           a->row_major == b->row_major && same_definition(s, a->type, b->type);
}

/* In names and layout too. A struct's own name does not count, since no host sees it. */
static bool same_definition(sharer *s, const ir_type *a, const ir_type *b)
{
    if (a->base != b->base || a->length != b->length || a->stride != b->stride)
        return false;
    if (a->base == IR_ARRAY)
        return same_definition(s, a->element, b->element);
    if (a->base != IR_STRUCT)
        return gll_ir_same_type(a, b);

    const ir_type *key[] = {a, b};
    if (gll_map_find(&s->equal_types, key, sizeof key))
        return true;
    for (uint32_t i = 0; i < a->length; i++) {
        if (strcmp(a->members[i].name, b->members[i].name) != 0 ||
            !same_member(s, &a->members[i], &b->members[i]))
            return false;
    }
    *gll_map_copied_entry(s->arena, &s->equal_types, key, sizeof key) = s;
    return true;
}

/* ---- Merging ---- */

/* Both blocks' members in the order of their offsets; null if two overlap or share a name. */
static const ir_type *merged_block(sharer *s, ir_builder *builder, const ir_type *a,
                                   const ir_type *b)
{
    ir_member *members = UTIL_NEW_ARRAY(s->arena, ir_member, a->length + b->length);
    util_map names = {0};
    uint32_t count = 0, end = 0;
    for (uint32_t i = 0, j = 0; i < a->length || j < b->length; count++) {
        bool is_first =
            j == b->length || (i < a->length && a->members[i].offset <= b->members[j].offset);
        const ir_member *member = is_first ? &a->members[i++] : &b->members[j++];
        if (is_first && j < b->length && !strcmp(member->name, b->members[j].name) &&
            same_member(s, member, &b->members[j]))
            j++;
        void **seen = gll_map_entry(s->arena, &names, member->name, strlen(member->name));
        if (*seen || member->offset < end)
            return NULL;
        *seen = s;
        members[count] = *member;
        end = member->type->is_concrete ? gll_link_record(builder, "", member, 1, false)->size
                                        : UINT32_MAX;
    }
    return gll_link_record(builder, a->name, members, count, true);
}

typedef struct renumbering {
    const ir_var *var;
    uint32_t *members;
} renumbering;

static void renumber_member(ir_iter *it, ir_value *value)
{
    const renumbering *r = it->context;
    if (value->kind == IR_RECORD_REF && gll_link_indexed_var(value->src[0]) == r->var)
        value->member = r->members[value->member];
}

static void widen(sharer *s, link_item *item, const ir_type *block)
{
    const ir_type *own = item->var->type;
    if (own->length != block->length) {
        renumbering r = {item->var, UTIL_NEW_ARRAY(s->arena, uint32_t, own->length)};
        for (uint32_t i = 0, j = 0; i < own->length; i++) {
            while (strcmp(block->members[j].name, own->members[i].name) != 0)
                j++;
            r.members[i] = j;
        }
        gll_ir_iterate(item->stage->shader, &(ir_visitor){renumber_member, .context = &r});
        gll_link_note(item, "also has the members that the other stages declare");
    }
    item->var->type = block;
}

static bool can_be_widened(const link_item *item)
{
    return item->var->type->is_block && item->var->type->base == IR_STRUCT &&
           item->uses.all == item->uses.of_members;
}

static bool merge(sharer *s, const resource *shared, link_item *item)
{
    for (unsigned i = 0; i < shared->count; i++) {
        if (!can_be_widened(shared->items[i]) || !can_be_widened(item))
            return false;
    }
    ir_builder b = gll_link_builder(item);
    const ir_type *block = merged_block(s, &b, shared->items[0]->var->type, item->var->type);
    for (unsigned i = 0; block && i <= shared->count; i++)
        widen(s, i < shared->count ? shared->items[i] : item, block);
    return block;
}

/* ---- Joining ---- */

static void share_layout(const resource *shared, ir_layout layout)
{
    const link_item *first = shared->items[0], *last = shared->items[shared->count - 1];
    int32_t number = link_layout(link_has(first->var, layout) ? first->var : last->var, layout);
    if (link_has(last->var, layout) && link_layout(last->var, layout) != number)
        gll_link_fail(last, GLL_ERROR_INVALID, "'%s' has the %s %d, but at %s it has %d",
                      link_name(last->var), layout == IR_LAYOUT_LOCATION ? "location" : "binding",
                      link_layout(last->var, layout), gll_link_where(first), number);
    for (unsigned i = 0; i < shared->count; i++)
        link_set_layout(shared->items[i], layout, number);
}

/* That of one stage holds for all. */
static void share_initializer(const resource *shared)
{
    const link_item *first = shared->items[0], *item = shared->items[shared->count - 1];
    const ir_value *a = ir_var_extras(first->var)->initializer;
    const ir_value *b = ir_var_extras(item->var)->initializer;
    if (a && b && memcmp(a->bits, b->bits, a->type->components * sizeof *a->bits) != 0)
        gll_link_fail(item, GLL_ERROR_INVALID, "'%s' has another initialiser at %s",
                      item->var->name, gll_link_where(first));
    for (unsigned i = 0; (a || b) && i < shared->count; i++) {
        ir_builder builder = {.shader = shared->items[i]->stage->shader};
        gll_ir_edit_extras(builder.shader, shared->items[i]->var)->initializer =
            gll_ir_constant(&builder, first->var->type, (a ? a : b)->bits);
    }
}

static void join(resource *shared, link_item *item)
{
    enum { PRECISIONS = IR_HIGHP | IR_MEDIUMP | IR_LOWP };
    link_item *first = item->peer = shared->items[0];
    shared->items[shared->count++] = item;
    share_initializer(shared);
    share_layout(shared, IR_LAYOUT_SET);
    share_layout(shared, IR_LAYOUT_BINDING);
    share_layout(shared, IR_LAYOUT_LOCATION);

    ir_var *var = item->var;
    var->type = first->var->type;
    if (var->qualifiers & IR_PUSH_CONSTANT ||
        (var->qualifiers ^ first->var->qualifiers) & IR_ANONYMOUS)
        var->name = first->var->name;
    var->qualifiers =
        (var->qualifiers & ~(uint32_t)IR_ANONYMOUS) | (first->var->qualifiers & IR_ANONYMOUS);
    bool precisions_differ = (var->qualifiers ^ first->var->qualifiers) & PRECISIONS;
    for (unsigned i = 0; precisions_differ && i < shared->count; i++)
        shared->items[i]->var->qualifiers &= ~(uint32_t)PRECISIONS;
}

/* Whether the host finds it by more than its name. */
static bool is_placed(const ir_var *var)
{
    return link_has(var, IR_LAYOUT_BINDING) || var->qualifiers & IR_PUSH_CONSTANT;
}

static bool try_to_join(sharer *s, resource *shared, link_item *item)
{
    if (!shared || shared->items[shared->count - 1]->stage == item->stage)
        return false;
    const link_item *first = shared->items[0];
    const ir_var *a = first->var, *b = item->var;
    bool are_placed = !item->stage->program->is_strict && is_placed(a) && is_placed(b);
    if (a->mode != b->mode || (a->qualifiers ^ b->qualifiers) & IR_PUSH_CONSTANT ||
        (link_has(a, IR_LAYOUT_SET) && link_has(b, IR_LAYOUT_SET) &&
         link_layout(a, IR_LAYOUT_SET) != link_layout(b, IR_LAYOUT_SET)) ||
        (are_placed && link_layout(a, IR_LAYOUT_BINDING) != link_layout(b, IR_LAYOUT_BINDING)))
        return false;

    if (same_definition(s, a->type, b->type) || (are_placed && merge(s, shared, item))) {
        join(shared, item);
        return true;
    }
    if (are_placed)
        return false;
    const char *own = gll_ir_type_name(s->arena, b->type),
               *other = gll_ir_type_name(s->arena, a->type);
    if (!strcmp(own, other))
        gll_link_fail(item, GLL_ERROR_INVALID, "'%s' has other members at %s", link_name(b),
                      gll_link_where(first));
    gll_link_fail(item, GLL_ERROR_INVALID, "'%s' is %s, but at %s it is %s", link_name(b), own,
                  gll_link_where(first), other);
}

static void share(sharer *s, link_item *item)
{
    const ir_var *var = item->var;
    const char *name = var->qualifiers & IR_PUSH_CONSTANT ? "" : link_name(var);
    const char *key =
        gll_arena_format(s->arena, "%d %d %s", UTIL_MAX(link_layout(var, IR_LAYOUT_SET), 0),
                         link_layout(var, IR_LAYOUT_BINDING), name);
    void **bound = gll_map_entry(s->arena, &s->by_binding, key, strlen(key));
    void **named = gll_map_entry(s->arena, &s->by_name[link_is_block(var)], name, strlen(name));
    resource *candidate = *bound ? *bound : *named;
    bool is_alike = candidate && link_is_block(candidate->items[0]->var) == link_is_block(var);
    if (is_alike && try_to_join(s, candidate, item))
        return;

    resource *own = UTIL_NEW(s->arena, resource);
    own->items[own->count++] = item;
    *bound = *bound ? *bound : own;
    *named = *named ? *named : own;
}

void gll_link_share_resources(link_program *program)
{
    sharer s = {.arena = program->arena};
    link_for_each_stage (stage, program) {
        gll_link_count_uses(stage);
        link_for_each_item (item, stage) {
            if (ir_is_resource(item->var))
                share(&s, item);
        }
    }
    link_for_each_stage (stage, program)
        gll_link_refresh_types(stage);
}

/* The importer names what a stripped module has after its ids, which differ from stage to stage.
 * Here each gets a name from what the stages and the host do agree on:
 *
 *     layout(set = 0, binding = 1) uniform struct38 { vec4 member0; vec4 member1; };
 * becomes
 *     layout(set = 0, binding = 1) uniform Set0_Binding1 { vec4 offset0; vec4 offset16; } block;
 */
#include "link/edit.h"
#include "link/match/match.h"
#include "link/varying.h"

static bool is_numbered(const char *name, const char *stem)
{
    size_t length = strlen(stem);
    return !strncmp(name, stem, length) && name[length] &&
           !name[length + strspn(name + length, "0123456789")];
}

static bool is_stripped(const link_stage *stage)
{
    link_for_each_item (item, stage) {
        if (!is_numbered(link_name(item->var), link_is_block(item->var) ? "struct" : "variable"))
            return false;
    }
    return stage->source.binary && !stage->shader->dialect.version;
}

/* FNV-1a. */
static uint32_t mix(uint32_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619u;
    return hash;
}

/* A struct is named after its members' types. A block has the `name` that is given. */
static const ir_type *rename_type(ir_builder *b, util_map *done, const ir_type *type,
                                  const char *name)
{
    const ir_type *record = ir_without_arrays(type);
    if (record->base != IR_STRUCT)
        return type;
    const ir_type *known = gll_map_find(done, &record, sizeof(const ir_type *));
    if (known && !record->is_block)
        return gll_link_arrays_like(b, known, type);

    util_arena *arena = b->shader->arena;
    ir_member *members = util_duplicate(arena, record->members, record->length * sizeof *members);
    uint32_t hash = 2166136261u;
    for (ir_member *member = members; member < members + record->length; member++) {
        member->type = rename_type(b, done, member->type, NULL);
        hash = mix(hash, gll_ir_type_name(arena, member->type));
        if (record->is_block && is_numbered(member->name, "member"))
            member->name = gll_arena_format(arena, "offset%u", member->offset);
    }
    if (!record->is_block)
        name = gll_arena_format(arena, "Struct_%08x", hash);
    known =
        gll_link_record(b, name ? name : record->name, members, record->length, record->is_block);
    *gll_map_copied_entry(arena, done, &record, sizeof(const ir_type *)) = (void *)known;
    return gll_link_arrays_like(b, known, type);
}

static void rename_resource(link_item *item, util_map *done)
{
    ir_builder b = gll_link_builder(item);
    util_arena *arena = b.shader->arena;
    ir_var *var = item->var;
    int32_t set = UTIL_MAX(link_layout(var, IR_LAYOUT_SET), 0);
    int32_t binding = link_layout(var, IR_LAYOUT_BINDING);
    const char *block = NULL;
    if (var->qualifiers & IR_PUSH_CONSTANT) {
        /* Each stage may have its own part of them, and only `link` can merge those. */
        bool is_lone = item->stage->program->count == 1;
        var->name =
            gll_arena_format(arena, "%s%spush_constants",
                             is_lone ? gll_link_stage_name(item->stage) : "", is_lone ? "_" : "");
        block = gll_arena_format(arena, "%s_type", var->name);
    } else if (binding != IR_ABSENT && link_is_block(var)) {
        var->name = "block";
        block = gll_arena_format(arena, "Set%d_Binding%d", set, binding);
    } else if (link_has(var, IR_LAYOUT_LOCATION)) {
        var->name = gll_arena_format(arena, "uniform%d", link_layout(var, IR_LAYOUT_LOCATION));
    } else if (binding != IR_ABSENT && !link_has(var, IR_LAYOUT_OFFSET)) {
        var->name = gll_arena_format(arena, "set%d_binding%d", set, binding);
    } else {
        return;
    }
    var->qualifiers &= ~(uint32_t)IR_ANONYMOUS;
    var->type = rename_type(&b, done, var->type, block);
}

void gll_link_name_stripped(link_stage *stage)
{
    if (!is_stripped(stage))
        return;
    util_map done = {0};
    link_for_each_item (item, stage) {
        ir_var *var = item->var;
        if (ir_is_resource(var))
            rename_resource(item, &done);
        else if (!link_is_block(var) && link_has(var, IR_LAYOUT_LOCATION))
            var->name = gll_arena_format(stage->shader->arena, "%s%d",
                                         link_is_varying(item)        ? "varying"
                                         : var->mode == IR_MODE_INPUT ? "attribute"
                                                                      : "output",
                                         gll_link_location(var));
        gll_link_remember(item);
    }
    gll_link_refresh_types(stage);
}

/* Gives the interface names that are legal, and that stand for one thing in the whole program.
 *
 * A first round reserves the names that can stay. In the second, the others get the nearest legal
 * name that is free: `type.UBO` becomes `type_UBO`, and a second `UBO` becomes `UBO_1`. Peers get
 * the same name. The writer has everything else give way. */
#include "source/write/names.h"
#include "link/adapt/adapt.h"
#include "link/edit.h"
#include "util/map.h"

/* A set of the scopes in which names must differ. The first three are each a bit for every stage.
 * A stage's input block may be named as its output block is. */
typedef uint32_t scope_set;
enum { GLOBALS = 1, INPUT_BLOCKS = 1 << 8, OUTPUT_BLOCKS = 1 << 16 };
enum { UNIFORMS = 1 << 24, BLOCKS = 1 << 25, STAGES = 0xff };

typedef struct name_record {
    scope_set taken;
    uint32_t next_suffix;
} name_record;

/* What an item and its peers are called. Each name is null until it is settled. */
typedef struct item_names {
    scope_set stages;
    scope_set scopes;     /* of the name that the host knows */
    const char *name;     /* that one */
    const char **members; /* of a block with no instance name, which are globals */
} item_names;

typedef struct namer {
    const glsl_language *language;
    util_arena *arena;
    util_map names;
    util_map struct_names; /* by all that GLSL compares of two structs */
    util_map new_types;    /* in the stage in hand, by address */
    bool is_lone;
} namer;

static void **entry_at(namer *n, util_map *map, const void *address)
{
    return gll_map_copied_entry(n->arena, map, &address, sizeof address);
}

static name_record *record_of(namer *n, util_map *names, const char *name)
{
    void **entry = gll_map_entry(n->arena, names, name, strlen(name));
    if (!*entry)
        *entry = UTIL_NEW(n->arena, name_record);
    return *entry;
}

static bool try_to_take(namer *n, util_map *names, const char *name, scope_set scopes)
{
    scope_set globals = scopes & STAGES, blocks = (scopes >> 8 | scopes >> 16) & STAGES;
    name_record *record = record_of(n, names, name);
    if (record->taken & (scopes | globals * (INPUT_BLOCKS | OUTPUT_BLOCKS) | blocks))
        return false;
    record->taken |= scopes;
    return true;
}

static const char *reserve(namer *n, const char *name, scope_set scopes)
{
    return gll_glsl_is_legal(n->language, name, GLSL_NAME_GLOBAL) &&
                   try_to_take(n, &n->names, name, scopes)
               ? name
               : NULL;
}

static const char *take_nearest(namer *n, util_map *names, const char *wanted, scope_set scopes,
                                glsl_name_kind kind)
{
    if (glsl_is_drivers(wanted))
        wanted = gll_arena_format(n->arena, "gll_%s", wanted + 3);
    const char *name = wanted = gll_glsl_make_legal(n->arena, n->language, wanted, kind);
    name_record *record = record_of(n, names, wanted);
    while (!try_to_take(n, names, name, scopes)) {
        name = gll_arena_format(n->arena, "%.200s_%u", wanted, ++record->next_suffix);
        name = gll_glsl_make_legal(n->arena, n->language, name, kind);
    }
    return name;
}

static bool is_word(const char *name)
{
    return *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz_0123456789"
                                       "ABCDEFGHIJKLMNOPQRSTUVWXYZ")];
}

/* A lone stage cannot give a word that the language reserves another spelling, if the host has only
 * that word to find it by: the host's other stages would keep it. */
static void check_renaming(const namer *n, const link_item *item, const char *name)
{
    const ir_var *was = &item->was;
    if (n->is_lone && item->origin == LINK_DECLARED && !link_is_varying(item) &&
        !link_has(was, IR_LAYOUT_BINDING) && !link_has(was, IR_LAYOUT_LOCATION) &&
        !(was->qualifiers & IR_PUSH_CONSTANT) && is_word(name) &&
        !gll_glsl_is_legal(n->language, name, GLSL_NAME_GLOBAL))
        gll_link_fail(item, GLL_ERROR_UNSUPPORTED,
                      "'%s': %s reserves that name, by which the host finds it; `link` renames it",
                      name, n->language->name);
}

/* ---- Types ---- */

static const ir_type *rename_type(namer *n, link_item *item, const ir_type *type);

/* `globals` has the names of a block with no instance name. Null if nothing changes. */
static ir_member *rename_members(namer *n, link_item *item, const ir_type *type,
                                 const char *const *globals)
{
    ir_member *members = util_duplicate(n->arena, type->members, type->length * sizeof *members);
    util_map own = {0};
    bool changes = false;
    for (uint32_t i = 0; i < type->length; i++) {
        const char *name = members[i].name;
        bool stays = !globals && gll_glsl_is_legal(n->language, name, GLSL_NAME_MEMBER) &&
                     try_to_take(n, &own, name, GLOBALS);
        members[i].name = globals ? globals[i] : stays ? name : NULL;
    }
    for (uint32_t i = 0; i < type->length; i++) {
        const ir_member *old = &type->members[i];
        if (!members[i].name) {
            check_renaming(n, item, old->name);
            members[i].name = take_nearest(n, &own, old->name, GLOBALS, GLSL_NAME_MEMBER);
        }
        members[i].type = rename_type(n, item, old->type);
        bool is_renamed = strcmp(members[i].name, old->name) != 0;
        if (is_renamed)
            gll_link_note(item, "has the member %s, which was named %s", members[i].name,
                          old->name);
        changes |= is_renamed || members[i].type != old->type;
    }
    return changes ? members : NULL;
}

static const char *struct_name(namer *n, const ir_type *type, const ir_member *members)
{
    util_text key = {.arena = n->arena};
    util_put(&key, type->name);
    for (uint32_t i = 0; i < type->length; i++) {
        const ir_type *part = members[i].type;
        util_put_char(&key, ';');
        util_put(&key, members[i].name);
        for (; part->base == IR_ARRAY; part = part->element) {
            util_put_char(&key, '[');
            gll_text_unsigned(&key, part->length);
        }
        util_put_char(&key, ' ');
        util_put(&key, part->name);
    }
    const char *text = gll_text_string(&key);
    void **name = gll_map_entry(n->arena, &n->struct_names, text, strlen(text));
    if (!*name)
        *name = (void *)take_nearest(n, &n->names, type->name, STAGES, GLSL_NAME_CALLABLE);
    return *name;
}

/* The type with `record`, its innermost element, renamed so. */
static const ir_type *rebuild(link_item *item, const ir_type *type, const char *name,
                              const ir_member *members)
{
    const ir_type *record = ir_without_arrays(type);
    if (!members && !strcmp(name, record->name))
        return type;
    ir_builder b = gll_link_builder(item);
    record = gll_link_record(&b, name, members ? members : record->members, record->length,
                             record->is_block);
    return gll_link_arrays_like(&b, record, type);
}

static const ir_type *rename_type(namer *n, link_item *item, const ir_type *type)
{
    const ir_type *record = ir_without_arrays(type);
    if (record->base != IR_STRUCT)
        return type;
    const ir_type *renamed = gll_map_find(&n->new_types, &record, sizeof record);
    if (!renamed) {
        const ir_member *members = rename_members(n, item, record, NULL);
        const char *name = struct_name(n, record, members ? members : record->members);
        renamed = rebuild(item, record, name, members);
        *entry_at(n, &n->new_types, record) = (void *)renamed;
    }
    ir_builder b = gll_link_builder(item);
    return renamed == record ? type : gll_link_arrays_like(&b, renamed, type);
}

/* ---- Items ---- */

static bool is_bare(const ir_var *var)
{
    return var->qualifiers & IR_ANONYMOUS && var->type->base == IR_STRUCT;
}

static link_item *first_of(link_item *item)
{
    return item->peer && item->peer->var ? item->peer : item;
}

static item_names *names_of(namer *n, link_item *item)
{
    link_item *first = first_of(item);
    if (!first->names)
        first->names = UTIL_NEW(n->arena, item_names);
    return first->names;
}

static void add_scopes(namer *n, link_item *item)
{
    const ir_var *var = item->var;
    item_names *names = names_of(n, item);
    scope_set stage = 1u << item->stage->shader->stage;
    names->stages |= stage;
    if (ir_is_resource(var))
        names->scopes |= stage | (link_is_block(var) ? BLOCKS : UNIFORMS);
    else if (link_is_block(var))
        names->scopes |= stage * (var->mode == IR_MODE_INPUT ? INPUT_BLOCKS : OUTPUT_BLOCKS);
    else if (n->language->es && !link_is_varying(item) && var->mode == IR_MODE_INPUT)
        names->scopes |= stage | UNIFORMS; /* WebGL lets no uniform have an attribute's name */
    else
        names->scopes |= stage;
    if (is_bare(var) && !names->members)
        names->members = UTIL_NEW_ARRAY(n->arena, const char *, var->type->length);
}

static scope_set member_scopes(const item_names *names)
{
    return names->stages | (names->scopes & BLOCKS ? UNIFORMS : 0);
}

static void reserve_names(namer *n, link_item *item)
{
    item_names *names = names_of(n, item);
    names->name = reserve(n, link_name(item->var), names->scopes);
    const ir_type *block = ir_without_arrays(item->var->type);
    for (uint32_t i = 0; names->members && i < block->length; i++)
        names->members[i] = reserve(n, block->members[i].name, member_scopes(names));
}

static void settle(namer *n, const link_item *item, const char **name, const char *wanted,
                   scope_set scopes)
{
    if (*name)
        return;
    check_renaming(n, item, wanted);
    *name = take_nearest(n, &n->names, wanted, scopes, GLSL_NAME_GLOBAL);
}

static void rename_item(namer *n, link_item *item)
{
    ir_var *var = item->var;
    item_names *names = names_of(n, item);
    settle(n, item, &names->name, link_name(var), names->scopes);
    const ir_type *block = ir_without_arrays(var->type);
    if (!block->is_block || block->base != IR_STRUCT) {
        var->name = names->name;
        var->type = rename_type(n, item, var->type);
        return;
    }
    for (uint32_t i = 0; names->members && i < block->length; i++)
        settle(n, item, &names->members[i], block->members[i].name, member_scopes(names));
    var->type =
        rebuild(item, var->type, names->name, rename_members(n, item, block, names->members));
}

/* No host knows a block's instance name, so it comes last. */
static void rename_instance(namer *n, const link_item *item)
{
    ir_var *var = item->var;
    if (is_bare(var))
        var->name = var->type->name;
    else if (link_is_block(var))
        var->name = take_nearest(n, &n->names, var->name, 1u << item->stage->shader->stage,
                                 GLSL_NAME_GLOBAL);
}

static void rename_stage(namer *n, link_stage *stage)
{
    bool has_new_types = false;
    n->new_types = (util_map){0};
    link_for_each_item (item, stage) {
        const ir_type *old = item->var->type;
        rename_item(n, item);
        has_new_types |= item->var->type != old;
    }
    if (has_new_types)
        gll_link_refresh_types(stage);
}

void gll_link_choose_names(link_program *program)
{
    namer n = {&program->language, program->arena, .is_lone = program->count == 1};
    link_for_each_stage (stage, program) {
        link_for_each_item (item, stage)
            add_scopes(&n, item);
    }
    /* What the host sets comes before what only the stages know. */
    for (int for_varyings = 0; for_varyings < 2; for_varyings++) {
        link_for_each_stage (stage, program) {
            link_for_each_item (item, stage) {
                if (link_is_varying(item) == for_varyings && first_of(item) == item)
                    reserve_names(&n, item);
            }
        }
    }
    link_for_each_stage (stage, program)
        rename_stage(&n, stage);
    link_for_each_stage (stage, program) {
        link_for_each_item (item, stage)
            rename_instance(&n, item);
    }
}

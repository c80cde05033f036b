/* Fits sets and bindings to the language. Vulkan numbers all resources of a set together, and an
 * array takes one number. OpenGL has no sets, numbers each kind by itself, and gives each element a
 * number. A binding stays unless it then meets another resource's. */
#include "link/adapt/adapt.h"
#include "link/adapt/numbers.h"

typedef enum resource_kind {
    NO_BINDING,
    UNIFORM_BLOCK,
    STORAGE_BLOCK,
    TEXTURE,
    IMAGE,
    COUNTER,
} resource_kind;

static resource_kind kind_of(const ir_var *var)
{
    const ir_type *type = ir_without_arrays(var->type);
    if (var->mode == IR_MODE_STORAGE)
        return STORAGE_BLOCK;
    if (var->mode != IR_MODE_UNIFORM || var->qualifiers & IR_PUSH_CONSTANT || link_is_loose(var))
        return NO_BINDING;
    if (type->base != IR_OPAQUE)
        return UNIFORM_BLOCK;
    if (type->opaque.kind == GLL_OPAQUE_COUNTER)
        return COUNTER;
    return type->opaque.kind == GLL_OPAQUE_IMAGE ? IMAGE : TEXTURE;
}

static uint32_t count_elements(const ir_type *type)
{
    uint64_t count = 1;
    for (; type->base == IR_ARRAY; type = type->element)
        count = UTIL_MIN(count * UTIL_MAX(type->length, 1), IR_MAX_TYPE_COMPONENTS);
    return (uint32_t)count;
}

static uint32_t set_of(const ir_var *var)
{
    return (uint32_t)UTIL_MAX(link_layout(var, IR_LAYOUT_SET), 0);
}

static bool follows_vulkan(const link_item *item)
{
    const ir_shader *shader = item->stage->shader;
    return shader->dialect.version ? shader->dialect.vulkan : link_has(item->var, IR_LAYOUT_SET);
}

/* What a source for Vulkan puts at one binding is meant to be there. */
static link_claim vulkan_claim(link_item *item)
{
    const ir_var *var = item->var;
    return (link_claim){item, set_of(var), link_layout(var, IR_LAYOUT_BINDING), 1,
                        .owner = {follows_vulkan(item) ? NO_BINDING : kind_of(var)}};
}

static link_claim opengl_claim(link_item *item)
{
    const ir_var *var = item->var;
    link_claim claim = {item, kind_of(var), link_layout(var, IR_LAYOUT_BINDING),
                        .count = count_elements(var->type)};
    if (follows_vulkan(item)) {
        claim.owner[0] = set_of(var);
        claim.owner[1] = (uint32_t)claim.first;
        /* A texture needs a unit for each of its samplers. */
        claim.owner[2] = item->texture ? var->id << 3 | item->stage->shader->stage : 0;
    }
    return claim;
}

void gll_link_fit_bindings(link_program *program)
{
    const glsl_language *language = &program->language;
    /* Desktop GLSL has had them as an extension for longer. */
    bool has_bindings = glsl_has(language, language->is_target ? 420 : 130, 310);
    link_claims claims = {0};
    link_for_each_stage (stage, program) {
        link_for_each_item (item, stage) {
            resource_kind kind = kind_of(item->var);
            bool is_needed = program->is_spirv || language->vulkan;
            if (kind == COUNTER && !link_has(item->var, IR_LAYOUT_BINDING))
                link_set_layout(item, IR_LAYOUT_BINDING, 0);
            if (kind == NO_BINDING || kind == COUNTER || item->peer || !has_bindings ||
                !(is_needed || link_has(item->var, IR_LAYOUT_BINDING)))
                continue;
            util_push(program->arena, &claims,
                      language->vulkan ? vulkan_claim(item) : opengl_claim(item));
        }
    }
    gll_link_number(&claims, IR_LAYOUT_BINDING);

    link_for_each_stage (stage, program) {
        link_for_each_item (item, stage) {
            const ir_var *first = item->peer && item->peer->var ? item->peer->var : item->var;
            bool is_bound = kind_of(item->var) != NO_BINDING;
            link_set_layout(item, IR_LAYOUT_BINDING,
                            has_bindings && is_bound ? link_layout(first, IR_LAYOUT_BINDING)
                                                     : IR_ABSENT);
            link_set_layout(item, IR_LAYOUT_SET,
                            language->vulkan && is_bound ? (int32_t)set_of(first) : IR_ABSENT);
        }
    }
}

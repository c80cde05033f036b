/* Gives a location to each input, output and loose uniform that has none. Each column of a matrix
 * gets one. A 64-bit variable gets all that it will fill once its numbers have become pairs of
 * words. */
#include "source/glslang/mend/interface.h"
#include "source/glslang/mend/mend.h"

typedef struct locator {
    spirv_module *module;
    const gll_glsl_input *input;
    mend_numbers inputs, outputs, uniforms;
} locator;

typedef struct extent {
    uint64_t locations;
    bool is_wide;
} extent;

static extent extent_of(spirv_module *module, uint32_t id, const resolve_type *declared)
{
    const uint32_t *type = spirv_definition(module, id);
    extent whole = {.locations = 1};
    switch (spirv_op(type)) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat: whole.is_wide = type[2] == 64; break;
    case SpvOpTypeVector:
        whole = extent_of(module, type[2], NULL);
        whole.locations += whole.is_wide && type[3] > 2;
        break;
    case SpvOpTypeMatrix:
        whole = extent_of(module, type[2], NULL);
        whole.locations *= type[3];
        break;
    case SpvOpTypeArray:
        whole = extent_of(module, type[2], resolve_inner_type(declared, 0));
        whole.locations *= gll_mend_array_length(module, type, declared);
        break;
    case SpvOpTypeStruct:
        whole.locations = 0;
        for (uint32_t i = 2; i < spirv_length(type); i++) {
            extent member = extent_of(module, type[i], resolve_inner_type(declared, i - 2));
            whole = (extent){whole.locations + member.locations, whole.is_wide || member.is_wide};
        }
        break;
    default: break;
    }
    return whole;
}

/* On the variable, or on a member of its block. */
static bool is_decorated(spirv_module *module, const uint32_t *variable, SpvDecoration kind)
{
    spirv_for_each_decoration (decoration, module, gll_spirv_innermost_type(module, variable)[1]) {
        if (decoration->kind == (uint32_t)kind)
            return true;
    }
    return spirv_find_decoration(module, variable[2], kind);
}

static bool lacks_location(spirv_module *module, const uint32_t *variable)
{
    return !is_decorated(module, variable, SpvDecorationLocation) &&
           !is_decorated(module, variable, SpvDecorationBuiltIn);
}

static bool is_between_stages(gll_stage stage, const uint32_t *variable)
{
    return (variable[3] == SpvStorageClassInput && stage != GLL_STAGE_VERTEX) ||
           (variable[3] == SpvStorageClassOutput && stage != GLL_STAGE_FRAGMENT);
}

/* Whether the variable is an array with an element for each vertex, all at the same locations. */
static bool is_per_vertex(const locator *l, const uint32_t *variable)
{
    gll_stage stage = l->input->stage;
    if (!is_between_stages(stage, variable))
        return false;
    if (stage == GLL_STAGE_FRAGMENT)
        return is_decorated(l->module, variable, SpvDecorationPerVertexKHR);
    return (stage == GLL_STAGE_TESS_CONTROL || variable[3] == SpvStorageClassInput) &&
           !is_decorated(l->module, variable, SpvDecorationPatch);
}

/* What the locations are for: the variable's type, or that of one vertex. */
typedef struct located {
    const uint32_t *type;
    const resolve_type *declared;
} located;

static located located_part(const locator *l, const mend_variable *variable)
{
    const uint32_t *pointer = spirv_definition(l->module, variable->at[1]);
    located whole = {spirv_definition(l->module, pointer[3]), mend_declared_type(variable)};
    if (spirv_op(whole.type) != SpvOpTypeArray || !is_per_vertex(l, variable->at))
        return whole;
    return (located){spirv_definition(l->module, whole.type[2]),
                     resolve_inner_type(whole.declared, 0)};
}

static void take_stated(locator *l, mend_numbers *taken, const mend_variable *variable)
{
    spirv_module *module = l->module;
    located what = located_part(l, variable);
    const spirv_decoration *own =
        spirv_find_decoration(module, variable->at[2], SpvDecorationLocation);
    if (own)
        gll_mend_take(module->arena, taken, own->value,
                      extent_of(module, what.type[1], what.declared).locations);
    spirv_for_each_decoration (decoration, module, what.type[1]) {
        uint32_t i = decoration->member;
        if (decoration->kind == SpvDecorationLocation && i < spirv_length(what.type) - 2)
            gll_mend_take(module->arena, taken, decoration->value,
                          extent_of(module, what.type[2 + i], resolve_inner_type(what.declared, i))
                              .locations);
    }
}

/* Null for a variable that is to get no location. */
static mend_numbers *numbers_of(locator *l, const uint32_t *variable, bool is_vulkan)
{
    if (l->input->flags & GLL_GLSL_UNLINKED && is_between_stages(l->input->stage, variable))
        return NULL;
    switch (variable[3]) {
    case SpvStorageClassInput: return &l->inputs;
    case SpvStorageClassOutput: return &l->outputs;
    case SpvStorageClassUniformConstant: return is_vulkan ? NULL : &l->uniforms;
    default: return NULL;
    }
}

void gll_mend_assign_locations(spirv_module *module, const gll_glsl_input *input,
                               const util_map *globals, bool is_vulkan)
{
    locator l = {.module = module, .input = input};
    mend_variables variables = gll_mend_list_variables(module, globals, MEND_FOR_NUMBERING);
    util_for_each (variable, &variables) {
        mend_numbers *taken = numbers_of(&l, variable->at, is_vulkan);
        if (taken)
            take_stated(&l, taken, variable);
    }

    spirv_stream notes = {.job = module->job}, decorations = notes;
    util_for_each (variable, &variables) {
        mend_numbers *taken = numbers_of(&l, variable->at, is_vulkan);
        if (!taken || !lacks_location(module, variable->at))
            continue;
        located what = located_part(&l, variable);
        const uint32_t *type = what.type;
        extent size = extent_of(module, type[1], what.declared);
        uint32_t location = gll_mend_take_free(module->arena, taken, size.locations);
        EMIT(&decorations, SpvOpDecorate, variable->at[2], SpvDecorationLocation, location);

        /* This tells the patcher that no host relies on where the parts lie. */
        if (taken == &l.uniforms && size.is_wide &&
            (spirv_op(type) == SpvOpTypeArray || spirv_op(type) == SpvOpTypeStruct)) {
            gll_emit(&notes, SpvOpSourceExtension, 0, type);
            gll_emit_string(&notes,
                            gll_arena_format(module->arena, "GLL_assigned_location_%u", location));
        }
    }

    spirv_stream out = emit_header(module);
    const uint32_t *types = gll_mend_end_of_decorations(module);
    spirv_for_each (at, module) {
        if (at == types)
            gll_emit_words(&out, decorations.words.count, decorations.words.items);
        gll_emit_copy(&out, at);
        if (spirv_op(at) == SpvOpSource)
            gll_emit_words(&out, notes.words.count, notes.words.items);
    }
    *module = emit_read_back(&out);
}

void gll_mend_check_own_locations(spirv_module *module, front_files *files, const util_map *globals)
{
    const resolve_global *first[2] = {0}; /* of the inputs, and of the outputs */
    mend_variables variables = gll_mend_list_variables(module, globals, MEND_AS_DECLARED);
    util_for_each (variable, &variables) {
        if (!variable->global || !is_between_stages(files->input->stage, variable->at) ||
            !lacks_location(module, variable->at))
            continue;
        const resolve_global **other = &first[variable->at[3] == SpvStorageClassOutput];
        if (*other) {
            gll_front_go_to(files, variable->global->token);
            gll_front_fail(files, GLL_ERROR_UNSUPPORTED,
                           "'%s' and '%s' have no location, and another stage could number them "
                           "the other way: give --auto-locations, or lower the stages together "
                           "with link",
                           (*other)->name, variable->global->name);
        }
        *other = variable->global;
    }
}

/* glslang gives every resource a set and a binding, which are 0 where the source states none. This
 * takes those bindings away, or gives each a number of its own. */
#include "source/glslang/mend/interface.h"
#include "source/glslang/mend/mend.h"

#define NO_BINDING UINT32_MAX

/* By id. With several sources, glslang may have seen only a declaration that states none. */
static uint32_t *stated_bindings(spirv_module *module, const mend_variables *variables)
{
    uint32_t *bindings = UTIL_NEW_ARRAY(module->arena, uint32_t, module->bound);
    util_for_each (variable, variables) {
        uint32_t id = variable->at[2];
        const spirv_decoration *given = spirv_find_decoration(module, id, SpvDecorationBinding);
        if (given && given->value != 0)
            bindings[id] = given->value;
        else
            bindings[id] = variable->global && variable->global->has_binding
                               ? variable->global->binding
                               : NO_BINDING;
    }
    return bindings;
}

static void write_bindings(spirv_module *module, const uint32_t *bindings, bool keeps_sets)
{
    spirv_stream out = emit_header(module);
    spirv_for_each (at, module) {
        uint32_t kind = spirv_op(at) == SpvOpDecorate ? at[2] : SpvDecorationMax;
        if (kind == SpvDecorationBinding && bindings[at[1]] != NO_BINDING)
            EMIT(&out, SpvOpDecorate, at[1], kind, bindings[at[1]]);
        else if (kind != SpvDecorationBinding && (kind != SpvDecorationDescriptorSet || keeps_sets))
            gll_emit_copy(&out, at);
    }
    *module = emit_read_back(&out);
}

void gll_mend_keep_stated_bindings(spirv_module *module, const util_map *globals, bool is_vulkan)
{
    mend_variables variables = gll_mend_list_variables(module, globals, MEND_AS_DECLARED);
    write_bindings(module, stated_bindings(module, &variables), is_vulkan);
}

/* Vulkan counts within each set. OpenGL counts each kind of resource apart. */
static mend_numbers *numbers_of(spirv_module *module, util_map *spaces, const uint32_t *variable,
                                bool is_vulkan)
{
    const spirv_decoration *set =
        spirv_find_decoration(module, variable[2], SpvDecorationDescriptorSet);
    uint32_t key[3] = {set ? set->value : 0};
    if (!is_vulkan) {
        const uint32_t *type = gll_spirv_innermost_type(module, variable);
        bool is_old_buffer = spirv_find_decoration(module, type[1], SpvDecorationBufferBlock);
        key[1] = is_old_buffer ? SpvStorageClassStorageBuffer : variable[3];
        key[2] = spirv_op(type);
    }
    void **entry = gll_map_copied_entry(module->arena, spaces, key, sizeof key);
    return *entry ? *entry : (*entry = UTIL_NEW(module->arena, mend_numbers));
}

/* In OpenGL each element of an array has a binding. */
static uint64_t count_bindings(const spirv_module *module, const mend_variable *variable,
                               bool is_vulkan)
{
    uint64_t count = 1;
    const resolve_type *declared = mend_declared_type(variable);
    const uint32_t *type = spirv_definition(module, spirv_definition(module, variable->at[1])[3]);
    while (spirv_op(type) == SpvOpTypeArray && !is_vulkan) {
        count *= gll_mend_array_length(module, type, declared);
        type = spirv_definition(module, type[2]);
        declared = resolve_inner_type(declared, 0);
    }
    return count;
}

void gll_mend_assign_bindings(spirv_module *module, const util_map *globals, bool is_vulkan)
{
    mend_variables variables = gll_mend_list_variables(module, globals, MEND_FOR_NUMBERING);
    uint32_t *bindings = stated_bindings(module, &variables);
    util_map spaces = {0};
    util_for_each (variable, &variables) {
        if (bindings[variable->at[2]] != NO_BINDING)
            gll_mend_take(module->arena, numbers_of(module, &spaces, variable->at, is_vulkan),
                          bindings[variable->at[2]], count_bindings(module, variable, is_vulkan));
    }
    util_for_each (variable, &variables) {
        uint32_t id = variable->at[2];
        if (bindings[id] == NO_BINDING && spirv_find_decoration(module, id, SpvDecorationBinding))
            bindings[id] = gll_mend_take_free(module->arena,
                                              numbers_of(module, &spaces, variable->at, is_vulkan),
                                              count_bindings(module, variable, is_vulkan));
    }
    write_bindings(module, bindings, true);
}

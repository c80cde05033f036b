/* What each name stands for at the place that is being read. */
#include "source/glslang/resolve/resolver.h"

uint32_t gll_resolve_open_scope(resolver *r)
{
    r->scopes++;
    return r->in_scope.count;
}

void gll_resolve_close_scope(resolver *r, uint32_t opened)
{
    r->scopes--;
    while (r->in_scope.count > opened) {
        const resolve_symbol *symbol = util_pop(&r->in_scope);
        *scan_entry(r->arena, &r->symbols, symbol->name) = symbol->hidden;
    }
}

resolve_symbol *gll_resolve_declare(resolver *r, const scan_token *name)
{
    resolve_symbol *symbol = UTIL_NEW(r->arena, resolve_symbol);
    util_push(r->arena, &r->in_scope, symbol);
    void **entry = scan_entry(r->arena, &r->symbols, name);
    symbol->name = name;
    symbol->hidden = *entry;
    return *entry = symbol;
}

const resolve_type *gll_resolve_named_type(resolver *r, const scan_token *word)
{
    if (word->kind != SCAN_WORD)
        return NULL;
    const resolve_symbol *symbol = scan_find(&r->symbols, word);
    if (symbol)
        return symbol->kind == SYMBOL_TYPE ? symbol->value.type : NULL;
    const resolve_type *type = gll_resolve_named_numeric(&r->types, word);
    if (resolve_base_of(type) == BASE_HALF && !r->rules.has_half_arithmetic)
        return gll_resolve_opaque(&r->types, word);
    return type;
}

/* The integers, which is all that overloads ask about. */
static const struct {
    const char *names;
    resolve_base base;
    unsigned rows;
} built_in_variables[] = {
    {"gl_VertexID gl_InstanceID gl_VertexIndex gl_InstanceIndex gl_PrimitiveID gl_PrimitiveIDIn "
     "gl_InvocationID gl_PatchVerticesIn gl_Layer gl_ViewportIndex gl_SampleID gl_NumSamples "
     "gl_BaseVertex gl_BaseInstance gl_DrawID",
     BASE_INT, 1},
    {"gl_LocalInvocationIndex", BASE_UINT, 1},
    {"gl_LocalInvocationID gl_GlobalInvocationID gl_WorkGroupID gl_NumWorkGroups", BASE_UINT, 3},
};

static resolve_value built_in_variable(resolver *r, const scan_token *name)
{
    enum { TYPICAL_LIMIT = 32 };
    const resolve_type *integer = resolve_vector(&r->types, BASE_INT, 1);
    if (scan_is(name, "gl_WorkGroupSize"))
        return (resolve_value){.type = r->work_group_size->type,
                               .constant = r->work_group_size,
                               .is_estimate = !r->has_work_group || r->has_unsure_work_group};
    if (scan_starts_with(name, "gl_Max") && !scan_starts_with(name, "gl_MaxComputeWorkGroup")) {
        resolve_constant *limit = gll_constant_new(&r->folder, integer);
        limit->numbers->integer = TYPICAL_LIMIT;
        return (resolve_value){.type = integer, .constant = limit, .is_estimate = true};
    }
    if (scan_starts_with(name, "gl_SampleMask"))
        return (resolve_value){.type = gll_resolve_array(&r->types, integer, 0, false)};
    for (size_t i = 0; i < UTIL_COUNT(built_in_variables); i++) {
        if (gll_scan_is_any(name, built_in_variables[i].names))
            return (resolve_value){.type = resolve_vector(&r->types, built_in_variables[i].base,
                                                          built_in_variables[i].rows)};
    }
    return (resolve_value){0};
}

resolve_value gll_resolve_variable(resolver *r, const scan_token *name)
{
    const resolve_symbol *symbol = scan_find(&r->symbols, name);
    resolve_value value = {0};
    if (symbol && symbol->kind == SYMBOL_VARIABLE)
        value = symbol->value;
    else if (scan_starts_with(name, "gl_"))
        value = built_in_variable(r, name);
    value.first = value.last = name;
    return value;
}

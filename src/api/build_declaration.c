/* The public constructors of types, variables and functions. */
#include "api/builder.h"
#include "ir/format.h"
#include "ir/text/syntax.h"

static text_span span_of(const char *text)
{
    return (text_span){text, strlen(text)};
}

static const void *array_type(api_call *call)
{
    return gll_ir_array_type(call->b.shader, GLL_NOWHERE, gll_api_own_type(call, call->type),
                             call->count, call->number);
}

const gll_type *gll_build_array_type(gll_shader *shader, const gll_type *element, uint32_t length,
                                     uint32_t stride)
{
    return API_BUILD(shader, array_type, .type = element, .count = length, .number = stride);
}

static const void *struct_type(api_call *call)
{
    const gll_member *first = call->items;
    api_require(call, first && call->text, "an argument is null");
    api_require(call, call->count <= IR_MAX_MEMBERS, "there are too many members");
    api_require(call, !(call->number & ~(uint32_t)(GLL_STRUCT_BLOCK | GLL_STRUCT_HAS_OFFSETS)),
                "there is no such flag");
    ir_member *members = UTIL_NEW_ARRAY(call->b.shader->job->scratch, ir_member, call->count);
    for (uint32_t i = 0; i < call->count; i++) {
        const gll_member *theirs = (const void *)((const char *)first + i * first->size);
        api_require(call, theirs->size == first->size, "the members differ in size");
        gll_member given;
        UTIL_TAKE_SIZED(call->b.shader->job, &given, theirs);
        members[i] = (ir_member){
            .name = given.name,
            .type = gll_api_own_type(call, given.type),
            .offset = given.offset,
            .matrix_stride = given.matrix_stride,
            .row_major = given.row_major,
        };
    }
    unsigned flags = (call->number & GLL_STRUCT_BLOCK ? IR_STRUCT_BLOCK : 0) |
                     (call->number & GLL_STRUCT_HAS_OFFSETS ? IR_STRUCT_EXPLICIT_LAYOUT : 0);
    return gll_ir_struct_type(call->b.shader, GLL_NOWHERE, call->text, members, call->count, flags);
}

const gll_type *gll_build_struct_type(gll_shader *shader, const char *name,
                                      const gll_member *members, uint32_t count, uint32_t flags)
{
    return API_BUILD(shader, struct_type, .text = name, .items = members, .count = count,
                     .number = flags);
}

static const void *opaque_type(api_call *call)
{
    ir_opaque opaque;
    api_require(call, call->text && gll_ir_read_opaque_name(span_of(call->text), &opaque),
                "the name is not that of a sampler, an image or atomic_uint");
    return gll_ir_opaque_type(call->b.shader, GLL_NOWHERE, opaque);
}

const gll_type *gll_build_opaque_type(gll_shader *shader, const char *name)
{
    return API_BUILD(shader, opaque_type, .text = name);
}

static const void *opaque_type_from_info(api_call *call)
{
    gll_opaque_info info;
    api_require(call, call->items, "an argument is null");
    UTIL_TAKE_SIZED(call->b.shader->job, &info, call->items);
    ir_opaque opaque = {info.kind,       info.dimension,       (ir_base)info.sampled,
                        info.is_arrayed, info.is_multisampled, info.is_shadow};
    const char *problem = gll_ir_opaque_problem(opaque);
    api_require(call, !problem, problem);
    return gll_ir_opaque_type(call->b.shader, GLL_NOWHERE, opaque);
}

const gll_type *gll_build_opaque_type_from_info(gll_shader *shader, const gll_opaque_info *info)
{
    return API_BUILD(shader, opaque_type_from_info, .items = info);
}

static void set_extras(api_call *call, ir_var *var, const gll_var_info *info)
{
    ir_var_extra extra = gll_ir_no_extras;
    const uint32_t numbers[] = {info->set, info->binding, info->location, info->offset};
    uint32_t known_flags = 0;
    for (size_t i = 0; i < API_QUALIFIER_COUNT; i++) {
        known_flags |= gll_api_qualifiers[i].flag;
        if (info->flags & gll_api_qualifiers[i].flag)
            var->qualifiers |= gll_api_qualifiers[i].internal;
    }
    for (size_t i = 0; i < API_LAYOUT_COUNT; i++) {
        known_flags |= gll_api_layouts[i].flag;
        if (info->flags & gll_api_layouts[i].flag) {
            api_require(call, numbers[i] <= INT32_MAX, "a layout's number is too large");
            extra.layout[gll_api_layouts[i].internal] = (int32_t)numbers[i];
        }
    }
    api_require(call, !(info->flags & ~known_flags), "there is no such flag");
    api_require(call, (unsigned)info->interpolation <= GLL_INTERPOLATION_EXPLICIT,
                "there is no such interpolation");
    extra.interpolation = info->interpolation;
    extra.built_in = gll_ir_find_built_in(var->name);
    if (info->image_format) {
        extra.image_format = gll_ir_find_format(info->image_format, strlen(info->image_format));
        api_require(call, extra.image_format, "there is no such image format");
    }
    if (info->initializer) {
        extra.initializer = gll_api_own_node(call, info->initializer);
        api_require(call, ir_is_constant(extra.initializer), "the initializer is no constant");
    }
    *gll_ir_edit_extras(call->b.shader, var) = extra;
}

static const void *variable(api_call *call)
{
    gll_var_info info;
    api_require(call, call->items, "an argument is null");
    UTIL_TAKE_SIZED(call->b.shader->job, &info, call->items);
    api_require(call, (unsigned)info.mode < IR_MODE_COUNT, "there is no such mode");

    call->text = info.name;
    const char *name = gll_api_own_text(call);
    const ir_type *type = gll_api_own_type(call, info.type);
    ir_var *var = info.mode == GLL_MODE_TEMPORARY
                      ? gll_ir_temporary(&call->b, name, type)
                      : gll_ir_variable(&call->b, name, type, (ir_mode)info.mode);
    set_extras(call, var, &info);
    return var;
}

gll_var *gll_build_var(gll_shader *shader, const gll_var_info *info)
{
    return API_BUILD(shader, variable, .items = info);
}

static const void *function(api_call *call)
{
    ir_builder *b = &call->b;
    ir_var *const *parameters = call->items;
    api_require(call, parameters || call->count == 0, "the parameters are null");
    const char *name = gll_api_own_text(call);
    ir_function *made = gll_ir_function(b, name, gll_api_own_type(call, call->type));
    for (uint32_t i = 0; i < call->count; i++) {
        ir_var *parameter = gll_api_own_node(call, parameters[i]);
        api_require(call, parameter->mode >= IR_MODE_IN && parameter->mode <= IR_MODE_INOUT,
                    "a parameter's mode must be in, const_in, out or inout");
        gll_ir_attach_parameter(b, made, parameter);
    }
    gll_ir_link(api_top_level(b->shader), NULL, gll_ir_define(b, made));
    b->shader->is_unfinished = true;
    return made;
}

gll_function *gll_build_function(gll_shader *shader, const char *name, const gll_type *result_type,
                                 gll_var *const *parameters, unsigned count)
{
    return API_BUILD(shader, function, .text = name, .type = result_type, .items = parameters,
                     .count = count);
}

static const void *intrinsic(api_call *call)
{
    api_require(call, call->text, "the name is null");
    ir_intrinsic found = gll_ir_find_intrinsic(
        gll_arena_format(call->b.shader->job->scratch, "__intrinsic_%s", call->text));
    api_require(call, found != IR_INTRINSIC_other, "there is no such intrinsic");
    return gll_ir_intrinsic(&call->b, found);
}

gll_function *gll_build_intrinsic(gll_shader *shader, const char *name)
{
    return API_BUILD(shader, intrinsic, .text = name);
}

/* Spells types. SPIR-V has a struct for each layout where GLSL has one for all, so structs that are
 * written alike are declared once, when the first of them is spelt. */
#include "source/write/types.h"

#include "source/write/require.h"
#include "source/write/symbols.h"

enum { WEBGL_STRUCT_DEPTH = 4 };

/* A struct or a block of the tree. */
typedef struct record {
    const ir_type *type;
    const char **members;
    const char *name; /* of the struct that it is written as; null until it is */
    unsigned depth;   /* of structs, once it has a name */
    bool is_padded;
} record;

struct glsl_types {
    util_map records;    /* by the type's address */
    util_map by_content; /* the names of structs, by what they wanted and by their members */
    record *recent;
    glsl_layouts layouts;
    util_text declarations;
    ir_type_set allowed; /* the scalar types that the language is known to have */
};

void gll_glsl_start_types(glsl_writer *w)
{
    w->types = UTIL_NEW(w->arena, struct glsl_types);
    w->types->declarations.arena = w->arena;
    w->types->allowed = IR_TYPES_BOOL | IR_TYPES_INT32 | IR_TYPES_FLOAT32;
}

glsl_layouts *gll_glsl_layouts(glsl_writer *w)
{
    return &w->types->layouts;
}

const util_text *gll_glsl_struct_declarations(const glsl_writer *w)
{
    return &w->types->declarations;
}

/* ---- What the language must have ---- */

#define ARITHMETIC(type) "GL_EXT_shader_explicit_arithmetic_types_" type
#define ON_BOTH(extension) extension, extension

static void require_scalar(glsl_writer *w, ir_base base, gll_location at)
{
    static const struct {
        ir_type_set types;
        glsl_feature feature;
    } rows[] = {
        {IR_TYPES_INT8, {"8-bit integers", 0, 0, ON_BOTH(ARITHMETIC("int8"))}},
        {IR_TYPES_INT16, {"16-bit integers", 0, 0, ON_BOTH(ARITHMETIC("int16"))}},
        {IR_TYPES_FLOAT16, {"16-bit floats", 0, 0, ON_BOTH(ARITHMETIC("float16"))}},
        {IR_TYPES_INT64, {"64-bit integers", 0, 0, "GL_ARB_gpu_shader_int64", NULL}},
        {IR_TYPES_DOUBLE, {"doubles", 400, 0, "GL_ARB_gpu_shader_fp64", NULL}},
    };
    for (size_t i = 0; i < UTIL_COUNT(rows); i++) {
        if (ir_base_in(base, rows[i].types))
            gll_glsl_need(w, at, &rows[i].feature);
    }
    w->types->allowed |= IR_TYPE_BIT(base);
}

static void require_shape(glsl_writer *w, ir_opaque opaque, gll_location at)
{
    static const glsl_feature dimensions[IR_DIMENSION_COUNT] = {
        [GLL_DIMENSION_1D] = {"1D textures", 110, 0, NULL, NULL},
        [GLL_DIMENSION_RECT] = {"rectangle textures", 140, 0, NULL, NULL},
        [GLL_DIMENSION_BUFFER] = {"buffer textures", 140, 320, NULL, "GL_EXT_texture_buffer"},
    };
    if (dimensions[opaque.dimension].what)
        gll_glsl_need(w, at, &dimensions[opaque.dimension]);
    if (opaque.dimension == GLL_DIMENSION_EXTERNAL)
        GLSL_NEED(w, at, "external textures", 0, 0, NULL, "GL_OES_EGL_image_external_essl3");
    if (opaque.dimension == GLL_DIMENSION_CUBE && opaque.is_arrayed)
        GLSL_NEED(w, at, "arrays of cube maps", 400, 320, "GL_ARB_texture_cube_map_array",
                  "GL_EXT_texture_cube_map_array");
    if (opaque.is_multisampled)
        GLSL_NEED(w, at, "multisampled textures", 150, opaque.kind == GLL_OPAQUE_IMAGE ? 0 : 310,
                  NULL);
    if (opaque.is_multisampled && opaque.is_arrayed)
        GLSL_NEED(w, at, "arrays of multisampled textures", 150, 320, NULL,
                  "GL_OES_texture_storage_multisample_2d_array");
    if (opaque.is_shadow && opaque.kind == GLL_OPAQUE_COMBINED &&
        (opaque.sampled != IR_FLOAT || opaque.is_multisampled ||
         opaque.dimension == GLL_DIMENSION_3D || opaque.dimension == GLL_DIMENSION_BUFFER))
        gll_glsl_lacks(w, at, "shadow sampler of this kind");
}

static void require_opaque(glsl_writer *w, ir_opaque opaque, gll_location at)
{
    switch (opaque.kind) {
    case GLL_OPAQUE_COUNTER:
        if (w->language->vulkan)
            gll_glsl_lacks(w, at, "atomic counters");
        GLSL_NEED(w, at, "atomic counters", 420, 310, "GL_ARB_shader_atomic_counters");
        break;
    case GLL_OPAQUE_IMAGE:
        GLSL_NEED(w, at, "images", 420, 310, "GL_ARB_shader_image_load_store");
        break;
    case GLL_OPAQUE_SUBPASS_INPUT: gll_glsl_need_vulkan(w, at, "subpass inputs"); break;
    case GLL_OPAQUE_COMBINED: break;
    default: gll_glsl_need_vulkan(w, at, "separate textures and samplers");
    }
    if (opaque.sampled == IR_FLOAT16)
        GLSL_NEED(w, at, "16-bit texels", 0, 0, "GL_AMD_gpu_shader_half_float_fetch", NULL);
    if (ir_base_in(opaque.sampled, IR_TYPES_INT64))
        GLSL_NEED(w, at, "64-bit texels", 0, 0, ON_BOTH("GL_EXT_shader_image_int64"));
    require_shape(w, opaque, at);
}

/* ---- Members ---- */

static const char **name_members(glsl_writer *w, const ir_type *type)
{
    const char **names = UTIL_NEW_ARRAY(w->arena, const char *, type->length);
    util_map taken = {0};
    for (uint32_t i = 0; i < type->length; i++) {
        const char *name = type->members[i].name;
        if (!(type->is_block && glsl_is_drivers(name)) &&
            !gll_glsl_is_legal(w->language, name, GLSL_NAME_MEMBER))
            continue;
        void **entry = gll_map_entry(w->arena, &taken, name, strlen(name));
        names[i] = *entry ? NULL : name;
        *entry = names;
    }
    for (uint32_t i = 0; i < type->length; i++) {
        for (const char *wanted = type->members[i].name; !names[i];) {
            const char *name = gll_glsl_make_legal(w->arena, w->language, wanted, GLSL_NAME_MEMBER);
            void **entry = gll_map_entry(w->arena, &taken, name, strlen(name));
            names[i] = *entry ? NULL : name;
            *entry = names;
            wanted = gll_arena_format(w->arena, "m%u_%s", i, name);
        }
    }
    return names;
}

static record *record_of(glsl_writer *w, const ir_type *type)
{
    struct glsl_types *types = w->types;
    if (types->recent && types->recent->type == type)
        return types->recent;
    record *r = gll_map_find(&types->records, &type, sizeof(const ir_type *));
    if (!r) {
        r = UTIL_NEW(w->arena, record);
        *r = (record){.type = type, .members = name_members(w, type)};
        *gll_map_entry(w->arena, &types->records, &r->type, sizeof(const ir_type *)) = r;
    }
    return types->recent = r;
}

const char *gll_glsl_member_name(glsl_writer *w, const ir_type *type, uint32_t index)
{
    return record_of(w, type)->members[index];
}

void gll_glsl_put_member(glsl_writer *w, const ir_type *type, uint32_t index)
{
    util_put(w->out, record_of(w, type)->members[index]);
}

static void put_filler(glsl_writer *w, const char *owner, const char *type, uint32_t offset,
                       uint32_t count)
{
    const char *name = gll_arena_format(w->arena, "gll_padding_%u_%s", offset, owner);
    gll_text_format(w->out, count > 1 ? "    %s %s[%u];\n" : "    %s %s;\n", type,
                    gll_glsl_make_legal(w->arena, w->language, name, GLSL_NAME_MEMBER), count);
}

/* In std140 an array of words would not be dense. */
void gll_glsl_put_padding(glsl_writer *w, const char *owner, glsl_packing packing, glsl_field field)
{
    uint32_t offset = field.gap_start, first_vector = (uint32_t)util_align_up(offset, 16);
    if (packing != GLSL_STD140) {
        if (offset < field.gap_end)
            put_filler(w, owner, "uint", offset, (field.gap_end - offset) / 4);
        return;
    }
    if (first_vector + 16 <= field.gap_end) {
        put_filler(w, owner, "uvec4", first_vector, (field.gap_end - first_vector) / 16);
        offset = field.gap_end / 16 * 16;
    }
    for (; offset < field.gap_end; offset += 4)
        put_filler(w, owner, "uint", offset, 1);
}

/* ---- Structs ---- */

static const record *declared_struct(glsl_writer *w, const ir_type *type, gll_location at);

static void put_struct_member(glsl_writer *w, const record *r, uint32_t index, gll_location at)
{
    const ir_type *type = r->type->members[index].type;
    if (type->base == IR_ARRAY && type->length == 0)
        gll_glsl_lacks(w, at, "unsized arrays in structs");
    util_put(w->out, "    ");
    gll_glsl_put_typed_name(w, type, r->members[index], 0, at);
    util_put(w->out, ";\n");
}

static void put_struct_members(glsl_writer *w, record *r, gll_location at)
{
    const glsl_layout *layout = gll_glsl_padded_layout(&w->types->layouts, r->type);
    for (uint32_t i = 0; !layout && i < r->type->length; i++)
        put_struct_member(w, r, i, at);
    for (const glsl_field *field = layout ? layout->fields : NULL; field; field++) {
        gll_glsl_put_padding(w, r->type->name, layout->packing, *field);
        if (field->member == r->type->length)
            break;
        put_struct_member(w, r, field->member, at);
    }
    r->is_padded |= layout != NULL;
}

static void declare_held_structs(glsl_writer *w, record *r, gll_location at)
{
    r->depth = 1;
    for (uint32_t i = 0; i < r->type->length; i++) {
        const ir_type *type = ir_without_arrays(r->type->members[i].type);
        const record *held = type->base == IR_STRUCT ? declared_struct(w, type, at) : NULL;
        r->depth = held ? UTIL_MAX(r->depth, held->depth + 1) : r->depth;
        r->is_padded |= held && held->is_padded;
    }
    if (r->depth > WEBGL_STRUCT_DEPTH && glsl_is_webgl(w->language)) {
        w->subject = r->type->name;
        gll_glsl_lacks(w, at, "structs that nest more than four deep, counting a block as one");
    }
}

static const record *declared_struct(glsl_writer *w, const ir_type *type, gll_location at)
{
    record *r = record_of(w, type);
    if (r->name)
        return r;
    if (glsl_is_drivers(type->name) && !type->is_block) {
        r->name = type->name;
        return r;
    }
    declare_held_structs(w, r, at);

    util_text *out = w->out, content = {.arena = w->arena};
    w->out = &content;
    /* Mesa puts an address after the name. */
    const char *wanted = gll_arena_string(w->arena, type->name, strcspn(type->name, "@"));
    size_t head = strlen(wanted) + 1;
    util_put_bytes(&content, wanted, head);
    put_struct_members(w, r, at);
    w->out = out;

    void **entry = gll_map_entry(w->arena, &w->types->by_content, content.bytes, content.size);
    if (!*entry) {
        const char *name = gll_glsl_take_name(w, wanted, GLSL_NAME_CALLABLE);
        util_text *declarations = &w->types->declarations;
        util_put(declarations, "struct ");
        util_put(declarations, name);
        util_put(declarations, " {\n");
        util_put_bytes(declarations, content.bytes + head, content.size - head);
        util_put(declarations, "};\n\n");
        *entry = (void *)name;
    }
    r->name = *entry;
    return r;
}

bool gll_glsl_is_one_type(glsl_writer *w, const ir_type *a, const ir_type *b, gll_location at)
{
    a = ir_without_arrays(a);
    b = ir_without_arrays(b);
    return a == b || a->base != IR_STRUCT || b->base != IR_STRUCT ||
           declared_struct(w, a, at)->name == declared_struct(w, b, at)->name;
}

void gll_glsl_require_depth(glsl_writer *w, const ir_type *block, gll_location at)
{
    record outermost = {.type = block};
    declare_held_structs(w, &outermost, at);
}

bool gll_glsl_is_padded(glsl_writer *w, const ir_type *type)
{
    type = ir_without_arrays(type);
    return type->base == IR_STRUCT && declared_struct(w, type, GLL_NOWHERE)->is_padded;
}

/* ---- Spelling ---- */

/* Of a type that is no array. */
static const char *name_of(glsl_writer *w, const ir_type *type, gll_location at)
{
    if (ir_is_numeric(type)) {
        if (!ir_base_in(type->base, w->types->allowed))
            require_scalar(w, type->base, at);
    } else if (type->base == IR_STRUCT) {
        return declared_struct(w, type, at)->name;
    } else if (type->base == IR_OPAQUE) {
        require_opaque(w, type->opaque, at);
    } else if (type->base != IR_VOID) {
        gll_fail(w->job, GLL_ERROR_UNSUPPORTED, at,
                 "cannot write %s, which the input does not define; put a structure form ahead of "
                 "its first use",
                 gll_ir_type_name(w->arena, type));
    }
    return type->name;
}

void gll_glsl_put_lengths(glsl_writer *w, const ir_type *type, gll_location at)
{
    if (type->base == IR_ARRAY && type->element->base == IR_ARRAY)
        GLSL_NEED(w, at, "arrays of arrays", 430, 310, "GL_ARB_arrays_of_arrays");
    for (; type->base == IR_ARRAY; type = type->element) {
        util_put_char(w->out, '[');
        if (type->length)
            gll_text_unsigned(w->out, type->length);
        util_put_char(w->out, ']');
    }
}

void gll_glsl_put_type(glsl_writer *w, const ir_type *type, gll_location at)
{
    util_put(w->out, name_of(w, ir_without_arrays(type), at));
    gll_glsl_put_lengths(w, type, at);
}

/* An operation has the precision of its operands, and those of a lowered one need all their bits.
 * So only floats may have less than highp, which is the default for all but opaque types. */
static const char *precision_of(const glsl_language *language, const ir_type *type,
                                uint32_t qualifiers)
{
    bool is_opaque = type->base == IR_OPAQUE;
    if ((is_opaque ? type->opaque.sampled : type->base) == IR_FLOAT &&
        qualifiers & (IR_MEDIUMP | IR_LOWP) && (language->es || language->vulkan))
        return qualifiers & IR_LOWP ? "lowp " : "mediump ";
    return is_opaque && language->es ? "highp " : NULL;
}

void gll_glsl_put_typed_name(glsl_writer *w, const ir_type *type, const char *name,
                             uint32_t qualifiers, gll_location at)
{
    const ir_type *element = ir_without_arrays(type);
    const char *precision = precision_of(w->language, element, qualifiers);
    if (precision)
        util_put(w->out, precision);
    util_put(w->out, name_of(w, element, at));
    util_put_char(w->out, ' ');
    util_put(w->out, name);
    gll_glsl_put_lengths(w, type, at);
}

void gll_glsl_put_qualifiers(glsl_writer *w, uint32_t qualifiers)
{
    static const struct {
        uint32_t qualifier;
        const char *word;
    } rows[] = {
        {IR_PRECISE, "precise "},     {IR_INVARIANT, "invariant "}, {IR_CENTROID, "centroid "},
        {IR_SAMPLE, "sample "},       {IR_PATCH, "patch "},         {IR_COHERENT, "coherent "},
        {IR_VOLATILE, "volatile "},   {IR_RESTRICT, "restrict "},   {IR_READONLY, "readonly "},
        {IR_WRITEONLY, "writeonly "},
    };
    if (!glsl_has(w->language, 400, 320))
        qualifiers &= ~(uint32_t)IR_PRECISE;
    for (size_t i = 0; qualifiers && i < UTIL_COUNT(rows); i++) {
        if (qualifiers & rows[i].qualifier)
            util_put(w->out, rows[i].word);
    }
}

void gll_glsl_put_declarator(glsl_writer *w, const ir_var *var)
{
    const ir_type *element = ir_without_arrays(var->type);
    uint32_t allowed = ir_is_opaque(element, GLL_OPAQUE_IMAGE) ? GLSL_MEMORY_QUALIFIERS
                       : element->base == IR_OPAQUE            ? 0
                                                               : IR_PRECISE;
    w->subject = var->name;
    if (var->type->base == IR_ARRAY && !var->type->length && w->language->es)
        gll_glsl_lacks(w, var->at, "arrays that are sized by their use");
    name_of(w, element, var->at); /* so that a struct has the first choice of a name */
    gll_glsl_put_qualifiers(w, var->qualifiers & allowed);
    gll_glsl_put_typed_name(w, var->type, gll_glsl_declare_name(w, var), var->qualifiers, var->at);
    w->subject = NULL;
}

/* Goes through what a module declares to the outside, before SPIRV-Cross writes it. */
#include "source/glslang/cross/writer.h"

#include "source/glslang/legacy.h"
#include "spirv/read/stream.h"

/* SPIRV-Cross recurses from each block of a function into the next. */
enum { MAX_BLOCKS = 6000 };

typedef struct named_id {
    bool is_anonymous_block;
    bool is_renamed;
} named_id;

typedef struct module_walk {
    glsl_writer *writer;
    const spirv_module *module;
    named_id *ids;
    unsigned next_output; /* the location for a fragment output that has none */
} module_walk;

static bool has(const module_walk *walk, SpvId id, SpvDecoration decoration)
{
    return spvc_compiler_has_decoration(walk->writer->compiler, id, decoration);
}

/* Other names stay with SPIRV-Cross, which makes identifiers of them. */
static bool is_plain_name(const char *name)
{
    return gll_scan_is_word(name) && strncmp(name, "gl_", 3) != 0;
}

/* Core GLSL lacks the legacy variables, so there they become ordinary ones. The compatibility
 * profile keeps them, and with them the host's fixed-function state. */
static const char *legacy_placeholder(glsl_writer *writer, const char *name)
{
    scan_token word = {.text = name, .length = (uint32_t)strlen(name), .kind = SCAN_WORD};
    if (!gll_legacy_variable(&word, writer->stage))
        return NULL;
    if (scan_starts_with(&word, "gl_DepthRange") && !writer->vulkan)
        return gll_writer_placeholder(writer, name, WRITER_BUILT_IN);
    if (!writer->target && !writer->es && !writer->vulkan &&
        !gll_scan_is_any(&word, "gl_FragColor gl_FragData")) {
        writer->compatibility = true;
        return gll_writer_placeholder(writer, name, WRITER_BUILT_IN);
    }
    bool is_front_color =
        writer->stage == GLL_STAGE_FRAGMENT && gll_scan_is_any(&word, "gl_Color gl_SecondaryColor");
    const char *ordinary = gll_arena_format(writer->job->arena, "gll_%s%s",
                                            is_front_color ? "Front" : "", name + strlen("gl_"));
    return gll_writer_placeholder(writer, ordinary, WRITER_GLOBAL);
}

static void keep_name(module_walk *walk, SpvId id, const char *name)
{
    if (walk->ids[id].is_renamed)
        return;
    walk->ids[id].is_renamed = true;
    const char *placeholder = is_plain_name(name)
                                  ? gll_writer_placeholder(walk->writer, name, WRITER_GLOBAL)
                                  : legacy_placeholder(walk->writer, name);
    if (placeholder)
        spvc_compiler_set_name(walk->writer->compiler, id, placeholder);
}

static const uint32_t *pointee(const module_walk *walk, const uint32_t *variable)
{
    return spirv_definition(walk->module, spirv_definition(walk->module, variable[1])[3]);
}

/* A variable's kind if the target lacks it, else null. */
static const char *missing_kind(const module_walk *walk, const uint32_t *variable, SpvId type)
{
    enum { SAMPLED_WORD = 7, FOR_STORAGE = 2 };
    const uint32_t *definition = spirv_definition(walk->module, type);
    if (variable[3] == SpvStorageClassStorageBuffer || has(walk, type, SpvDecorationBufferBlock))
        return "storage buffers";
    if (variable[3] == SpvStorageClassAtomicCounter)
        return "atomic counters";
    if (spirv_op(definition) == SpvOpTypeImage && definition[SAMPLED_WORD] == FOR_STORAGE &&
        definition[3] != SpvDimSubpassData)
        return "images";
    if (variable[3] == SpvStorageClassInput && walk->writer->stage == GLL_STAGE_VERTEX &&
        walk->writer->es && definition != pointee(walk, variable))
        return "arrays as attributes, which 64-bit types past two components become";
    bool is_initialized = spirv_length(variable) > 4;
    if (variable[3] == SpvStorageClassUniformConstant && is_initialized && walk->writer->es)
        return "initialised uniforms";
    return NULL;
}

static bool is_varying(const glsl_writer *writer, SpvStorageClass storage)
{
    return (storage == SpvStorageClassInput && writer->stage != GLL_STAGE_VERTEX) ||
           (storage == SpvStorageClassOutput && writer->stage != GLL_STAGE_FRAGMENT);
}

void gll_writer_take_uniform_locations(glsl_writer *writer, spirv_module *module)
{
    writer->uniform_locations = UTIL_NEW_ARRAY(module->arena, const uint32_t *, module->bound);
    spirv_stream out = emit_header(module);
    spirv_for_each (words, module) {
        bool is_location = spirv_op(words) == SpvOpDecorate && words[2] == SpvDecorationLocation;
        const uint32_t *target = is_location ? spirv_value_or_null(module, words[1]) : NULL;
        if (target && spirv_op(target) == SpvOpVariable &&
            target[3] == SpvStorageClassUniformConstant)
            writer->uniform_locations[words[1]] = words;
        else
            gll_emit_copy(&out, words);
    }
    *module = emit_read_back(&out);
}

static void note(glsl_writer *writer, const char *name, const char *what, unsigned number,
                 const char *advice)
{
    if (is_plain_name(name))
        gll_text_format(&writer->notes, "// %s had %s %u; %s.\n", name, what, number, advice);
}

static void note_dropped(module_walk *walk, const uint32_t *variable, const char *name)
{
    glsl_writer *writer = walk->writer;
    SpvId id = variable[2];
    unsigned binding = spvc_compiler_get_decoration(writer->compiler, id, SpvDecorationBinding);
    if (binding != 0)
        note(writer, name, "binding", binding, "the host must set it");
    if (variable[3] == SpvStorageClassUniformConstant && writer->uniform_locations[id])
        note(writer, name, "location", writer->uniform_locations[id][3],
             "the host must look it up");
    if (is_varying(writer, variable[3]) && writer->version < 410 &&
        has(walk, id, SpvDecorationLocation))
        note(writer, name, "location",
             spvc_compiler_get_decoration(writer->compiler, id, SpvDecorationLocation),
             "it now links by name");
}

static void fit_to_target(module_walk *walk, const uint32_t *variable, SpvId type, const char *name)
{
    const glsl_writer *writer = walk->writer;
    const char *kind = missing_kind(walk, variable, type);
    if (kind)
        gll_writer_refuse(writer, name, "'%s': %s has no %s", name, writer->target, kind);
    note_dropped(walk, variable, name);
}

/* Desktop GL numbers several outputs itself; ES wants the numbers written. */
static void number_output(module_walk *walk, const uint32_t *variable)
{
    const uint32_t *type = pointee(walk, variable);
    if (has(walk, variable[2], SpvDecorationBuiltIn) ||
        has(walk, variable[2], SpvDecorationLocation))
        return;
    spvc_compiler_set_decoration(walk->writer->compiler, variable[2], SpvDecorationLocation,
                                 walk->next_output);
    const uint32_t *length =
        spirv_op(type) == SpvOpTypeArray ? spirv_definition(walk->module, type[3]) : type;
    walk->next_output += spirv_op(length) == SpvOpConstant ? length[3] : 1;
}

static void name_block(module_walk *walk, const uint32_t *variable, SpvId type)
{
    glsl_writer *writer = walk->writer;
    const char *block = spirv_name_of(walk->module, type);
    if (!is_plain_name(block))
        return;
    keep_name(walk, type, block);
    /* ES 3.00 has no blocks between stages. SPIRV-Cross joins the instance's name to each
     * member's, but it is the block's name that the stages have in common. */
    if (writer->es && writer->version < 310 && is_varying(writer, variable[3])) {
        keep_name(walk, variable[2], block);
    } else if (walk->module->ids[variable[2]].name && !*spirv_name_of(walk->module, variable[2])) {
        spvc_compiler_set_name(writer->compiler, variable[2],
                               gll_writer_placeholder(writer, "", WRITER_ANONYMOUS));
        walk->ids[type].is_anonymous_block = true;
        writer->has_anonymous_push_constants |= variable[3] == SpvStorageClassPushConstant;
    }
}

static void name_counter(module_walk *walk, SpvId id)
{
    glsl_writer *writer = walk->writer;
    const char *name = spirv_name_of(walk->module, id);
    if (!is_plain_name(name))
        name = gll_arena_format(writer->job->arena, "counter%u", id);
    spvc_compiler_set_name(writer->compiler, id,
                           gll_writer_placeholder(writer, name, WRITER_COUNTER));
    writer->has_bindings = true; /* a counter has no default one */
}

static void visit_variable(module_walk *walk, const uint32_t *variable)
{
    glsl_writer *writer = walk->writer;
    SpvStorageClass storage = variable[3];
    if (storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
        storage == SpvStorageClassWorkgroup || has(walk, variable[2], SpvDecorationBuiltIn))
        return;
    SpvId type = gll_spirv_innermost_type(walk->module, variable)[1];
    bool is_block =
        has(walk, type, SpvDecorationBlock) || has(walk, type, SpvDecorationBufferBlock);
    const char *name = spirv_name_of(walk->module, is_block ? type : variable[2]);
    writer->has_bindings |=
        spvc_compiler_get_decoration(writer->compiler, variable[2], SpvDecorationBinding) != 0;
    if (writer->target)
        fit_to_target(walk, variable, type, name);
    if (writer->es && writer->stage == GLL_STAGE_FRAGMENT && storage == SpvStorageClassOutput)
        number_output(walk, variable);

    if (is_block)
        name_block(walk, variable, type);
    else if (!is_plain_name(spirv_name_of(walk->module, type)))
        keep_name(walk, type, spirv_name_of(walk->module, type));
    if (storage == SpvStorageClassAtomicCounter)
        name_counter(walk, variable[2]);
    else
        keep_name(walk, variable[2], spirv_name_of(walk->module, variable[2]));
}

static void visit_member_name(module_walk *walk, const uint32_t *words)
{
    const char *name = (const char *)(words + 3);
    writer_name_kind kind = walk->ids[words[1]].is_anonymous_block ? WRITER_GLOBAL : WRITER_MEMBER;
    if (is_plain_name(name))
        spvc_compiler_set_member_name(walk->writer->compiler, words[1], words[2],
                                      gll_writer_placeholder(walk->writer, name, kind));
}

void gll_writer_prepare_interface(glsl_writer *writer)
{
    module_walk walk = {.writer = writer, .module = &writer->module};
    walk.ids = UTIL_NEW_ARRAY(writer->job->arena, named_id, writer->module.bound);
    unsigned blocks = 0;
    spirv_for_each (words, &writer->module) {
        SpvOp op = spirv_op(words);
        if (op == SpvOpVariable)
            visit_variable(&walk, words);
        else if (op >= SpvOpUCountLeadingZerosINTEL && op <= SpvOpUMul32x16INTEL)
            gll_writer_refuse(writer, "GL_INTEL_shader_integer_functions2",
                              "Intel's integer functions can be written only for a GL target");
        blocks = op == SpvOpFunction ? 0 : blocks + (op == SpvOpLabel);
        if (blocks > MAX_BLOCKS)
            gll_fail(writer->job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                     "a function has more than %d basic blocks, the limit for GLSL output",
                     MAX_BLOCKS);
    }
    spirv_for_each_global (words, &writer->module) {
        if (spirv_op(words) == SpvOpMemberName)
            visit_member_name(&walk, words);
    }
}

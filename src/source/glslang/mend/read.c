/* Takes glslang's words to the checked reader, and puts the source's own names back. */
#include "source/glslang/mend/mend.h"

#include "source/glslang/calls.h"

/* To make a bool of a struct's uint, glslang 12 extracts from the uint with an instruction that has
 * no type, which no reader takes. The copy that stands in for it is converted later.
 *
 *     %part = OpCompositeExtract %stored 0      %b = OpCompositeConstruct %bool %part
 * becomes
 *     %b = OpCopyObject %bool %stored
 */
static spirv_module read_without_typeless(gll_job *job, const uint32_t *words, size_t count)
{
    spirv_module unread = {.job = job, .words = words, .end = words + count};
    spirv_stream out = emit_header(&unread);
    util_map typeless = {0};
    spirv_for_each (at, &unread) {
        bool constructs = spirv_op(at) == SpvOpCompositeConstruct && spirv_length(at) > 3;
        const uint32_t *part = constructs ? gll_map_find(&typeless, at + 3, sizeof *at) : NULL;
        if (spirv_op(at) == SpvOpCompositeExtract && spirv_length(at) == 4)
            *gll_map_entry(job->arena, &typeless, at + 1, sizeof *at) = (void *)at;
        else if (part)
            EMIT(&out, SpvOpCopyObject, at[1], at[2], part[2]);
        else
            gll_emit_copy(&out, at);
    }
    return emit_read_back(&out);
}

spirv_module gll_mend_read(const front_files *files, const uint32_t *words, size_t count)
{
    spirv_module module = read_without_typeless(files->job, words, count);
    spirv_stream out = emit_header(&module);
    spirv_for_each (at, &module) {
        SpvOp op = spirv_op(at);
        if (op != SpvOpName && op != SpvOpMemberName && op != SpvOpString) {
            gll_emit_copy(&out, at);
            continue;
        }
        uint32_t text = op == SpvOpMemberName ? 3 : 2;
        char *name = gll_arena_format(module.arena, "%s", (const char *)(at + text));
        gll_front_restore_names(name);
        gll_emit(&out, op, text - 1, at + 1);
        gll_emit_string(&out, op == SpvOpString ? gll_front_path(files, name) : name);
    }
    return emit_read_back(&out);
}

/* The decorations end at the first type, or at the OpLine ahead of that. */
static bool follows_decorations(SpvOp op)
{
    return op == SpvOpLine ||
           (spirv_describe(op)->result_word && op != SpvOpExtInstImport && op != SpvOpString);
}

const uint32_t *gll_mend_end_of_decorations(const spirv_module *module)
{
    const uint32_t *at = module->words + SPIRV_HEADER_WORDS;
    while (!follows_decorations(spirv_op(at)))
        at = spirv_next(at);
    return at;
}

const uint32_t *gll_mend_copy_decorations(const spirv_module *module, spirv_stream *out)
{
    const uint32_t *rest = gll_mend_end_of_decorations(module);
    spirv_for_each_before(at, module, rest) gll_emit_copy(out, at);
    return rest;
}

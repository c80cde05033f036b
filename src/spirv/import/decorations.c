/* What becomes of each decoration. One that the tables lack is refused by name. */
#include "spirv/import/declarations.h"
#include "spirv/tables.h"

typedef enum verdict {
    QUALIFIER = SPIRV_QUALIFIER, /* these three are carried as `meaning` says */
    LAYOUT = SPIRV_LAYOUT,
    INTERPOLATION = SPIRV_INTERPOLATION,
    REFUSED,
    HARMLESS,      /* a promise, a permission or a note: no result depends on it */
    READ_IN_PLACE, /* by the code that imports its target */
} verdict;

typedef struct decoration_row {
    uint32_t kind;
    verdict verdict;
    uint32_t meaning;
} decoration_row;

static const decoration_row rows[] = {
    {SpvDecorationAliased, QUALIFIER, IMPORT_ALIASED},

    {SpvDecorationSpecId, READ_IN_PLACE, 0},
    {SpvDecorationBlock, READ_IN_PLACE, 0},
    {SpvDecorationBufferBlock, READ_IN_PLACE, 0},
    {SpvDecorationRowMajor, READ_IN_PLACE, 0},
    {SpvDecorationArrayStride, READ_IN_PLACE, 0},
    {SpvDecorationMatrixStride, READ_IN_PLACE, 0},
    {SpvDecorationBuiltIn, READ_IN_PLACE, 0},
    {SpvDecorationNoContraction, READ_IN_PLACE, 0},
    {SpvDecorationFPRoundingMode, READ_IN_PLACE, 0},
    {SpvDecorationFPFastMathMode, READ_IN_PLACE, 0},

    {SpvDecorationColMajor, HARMLESS, 0},
    {SpvDecorationGLSLShared, HARMLESS, 0}, /* the offsets are given as well */
    {SpvDecorationGLSLPacked, HARMLESS, 0},
    {SpvDecorationUniform, HARMLESS, 0},
    {SpvDecorationUniformId, HARMLESS, 0},
    {SpvDecorationNonUniform, HARMLESS, 0}, /* the tree assumes it of every value */
    {SpvDecorationNoSignedWrap, HARMLESS, 0},
    {SpvDecorationNoUnsignedWrap, HARMLESS, 0},
    {SpvDecorationCounterBuffer, HARMLESS, 0},
    {SpvDecorationUserSemantic, HARMLESS, 0}, /* but see has_semantic */
    {SpvDecorationUserTypeGOOGLE, HARMLESS, 0},
};

static decoration_row row_of(uint32_t kind)
{
    for (const spirv_decoration_row *row = gll_spirv_decorations; row->kind != SPIRV_NONE; row++) {
        if (row->kind == kind)
            return (decoration_row){kind, (verdict)row->carrier, row->meaning};
    }
    for (size_t i = 0; i < UTIL_COUNT(rows); i++) {
        if (rows[i].kind == kind)
            return rows[i];
    }
    return (decoration_row){kind, REFUSED, 0};
}

/* GLL_RELAXED takes every latitude, so it is off unless the mask gives them all. */
void gll_import_fast_math(importer *in, uint64_t mask)
{
    /* NotNaN, NotInf, NSZ and AllowRecip; AllowContract, AllowReassoc and AllowTransform. */
    enum { EVERY_LATITUDE = 0x7000f };
    if (!(mask & SpvFPFastMathModeFastMask) && (mask & EVERY_LATITUDE) != EVERY_LATITUDE)
        in->b.shader->settings[IR_SETTING_strict_floats].is_set = true;
}

void gll_import_check_decoration(importer *in, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    uint32_t word = spirv_decoration_word(op);
    uint32_t kind = instruction[word];
    verdict found = row_of(kind).verdict;
    if (found == REFUSED)
        gll_spirv_refuse(in->module, "decoration", gll_spirv_decoration_names, kind);
    if (found != HARMLESS && op != SpvOpDecorate && op != SpvOpMemberDecorate)
        spirv_invalid(in->module, "the decoration %s takes no ids and no strings",
                      gll_spirv_find_name(gll_spirv_decoration_names, kind));
    if (kind == SpvDecorationFPFastMathMode)
        gll_import_fast_math(in, spirv_word(in->module, instruction, word + 1));
}

int32_t gll_import_layout_number(importer *in, uint32_t number)
{
    if (number > INT32_MAX)
        spirv_past_limit(in->module, "a layout number is %u; the limit is %d", number, INT32_MAX);
    return (int32_t)number;
}

static int32_t layout_number(importer *in, ir_layout layout, const spirv_decoration *decoration)
{
    if (layout == IR_LAYOUT_STREAM && decoration->value > 3)
        spirv_past_limit(in->module, "the stream is %u; the limit is 3", decoration->value);
    return gll_import_layout_number(in, decoration->value);
}

/* One that has no row is `gl_` and SPIR-V's name. */
static const char *built_in_name(importer *in, uint32_t built_in, bool is_output)
{
    if (built_in == SpvBuiltInSampleMask && !is_output)
        return gll_ir_built_ins[GLL_BUILT_IN_SampleMaskIn].name;
    for (size_t row = 0; row < IR_BUILT_IN_COUNT; row++) {
        if (gll_spirv_built_ins[row] == built_in && built_in != SPIRV_NONE)
            return gll_ir_built_ins[row].name;
    }
    const char *name = gll_spirv_find_name(gll_spirv_built_in_names, built_in);
    if (!name)
        gll_spirv_refuse(in->module, "built-in", gll_spirv_built_in_names, built_in);
    return gll_arena_format(in->b.shader->arena, "gl_%s", name);
}

/* By these the GLSL adapter keeps what SPIR-V cannot say. */
static bool has_semantic(const importer *in, const spirv_decoration *decoration, const char *text)
{
    const uint32_t *at = in->module->words + decoration->instruction;
    uint32_t first = spirv_op(at) == SpvOpDecorateString ? 3 : 4;
    return decoration->kind == SpvDecorationUserSemantic &&
           (first == 3 || spirv_op(at) == SpvOpMemberDecorateString) &&
           (spirv_length(at) - first) * sizeof *at > strlen(text) &&
           memcmp(at + first, text, strlen(text) + 1) == 0;
}

void gll_import_note_redeclared(importer *in, const uint32_t *variable, const ir_type *block)
{
    uint32_t *listed = &in->b.shader->redeclared[variable[3] == SpvStorageClassOutput];
    spirv_for_each_decoration (decoration, in->module, variable[2]) {
        for (uint32_t i = 0; has_semantic(in, decoration, "gll_redeclared") && i < block->length;
             i++) {
            gll_built_in built_in = gll_ir_find_built_in(block->members[i].name);
            *listed |= built_in <= GLL_BUILT_IN_CullDistance ? 1u << built_in : 0;
        }
    }
}

void gll_import_decorate_member(importer *in, ir_member *member, const spirv_decoration *decoration)
{
    if (decoration->kind == SPIRV_MEMBER_NAME) {
        const char *name = (const char *)(in->module->words + decoration->value);
        if (!member->name && *name && strcmp(name, IR_PLACEHOLDER) != 0)
            member->name = name;
        return;
    }
    decoration_row row = row_of(decoration->kind);
    member->row_major |= decoration->kind == SpvDecorationRowMajor;
    member->was_bool |= has_semantic(in, decoration, "gll_bool");
    if (decoration->kind == SpvDecorationMatrixStride)
        member->matrix_stride = decoration->value;
    if (decoration->kind == SpvDecorationBuiltIn)
        member->name = built_in_name(in, decoration->value, true);
    if (row.verdict == QUALIFIER)
        member->qualifiers |= row.meaning;
    if (row.verdict == INTERPOLATION)
        member->interpolation = (uint8_t)row.meaning;
    if (row.verdict == LAYOUT && IR_MEMBER_LAYOUTS >> row.meaning & 1)
        member->layout[row.meaning] = 1 + (uint32_t)layout_number(in, row.meaning, decoration);
}

static void decorate_variable(importer *in, ir_var *var, const spirv_decoration *decoration)
{
    ir_shader *shader = in->b.shader;
    decoration_row row = row_of(decoration->kind);
    if (decoration->kind == SpvDecorationOffset && var->mode != IR_MODE_OUTPUT)
        row.meaning = IR_LAYOUT_OFFSET;
    if (row.verdict == QUALIFIER)
        var->qualifiers |= row.meaning;
    if (row.verdict == INTERPOLATION)
        gll_ir_edit_extras(shader, var)->interpolation = (gll_interpolation)row.meaning;
    if (row.verdict == LAYOUT)
        gll_ir_edit_extras(shader, var)->layout[row.meaning] =
            layout_number(in, row.meaning, decoration);
    if (has_semantic(in, decoration, "gll_smooth"))
        gll_ir_edit_extras(shader, var)->interpolation = GLL_INTERPOLATION_SMOOTH;
    if (has_semantic(in, decoration, "gll_invariant"))
        var->qualifiers |= IR_EXPLICIT_INVARIANT;
    if (decoration->kind == SpvDecorationBuiltIn) {
        var->name = built_in_name(in, decoration->value, var->mode == IR_MODE_OUTPUT);
        /* glslang makes a uniform of gl_SubGroupSizeARB, which no host would set. */
        if (var->mode == IR_MODE_UNIFORM && decoration->value == SpvBuiltInSubgroupSize)
            var->mode = IR_MODE_INPUT;
        if (var->mode == IR_MODE_INPUT && shader->stage == GLL_STAGE_COMPUTE)
            var->mode = IR_MODE_SYSTEM;
    }
}

void gll_import_decorate_variable(importer *in, ir_var *var, uint32_t id, uint32_t member)
{
    spirv_for_each_decoration (decoration, in->module, id) {
        if (decoration->member == member)
            decorate_variable(in, var, decoration);
    }
    if (var->qualifiers & IMPORT_ALIASED)
        var->qualifiers &= ~(uint32_t)(IMPORT_ALIASED | IR_RESTRICT);
}

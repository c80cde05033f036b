/* Reads a source's #extension lines and declarations, before it is rewritten. */
#include "source/polyfill/usage.h"

#include "source/polyfill/define.h"

const polyfill_type_extension gll_polyfill_type_extensions[2] = {
    {"GL_ARB_gpu_shader_fp64", IR_TYPES_DOUBLE},
    {"GL_ARB_gpu_shader_int64", IR_TYPES_INT64},
};

uint32_t gll_polyfill_extension(const scan_token *token, uint32_t extensions)
{
    if (!scan_starts_with(token, "GL_"))
        return 0;
    for (uint32_t extension = 1; gll_polyfill_extension_name(extension); extension <<= 1) {
        if (scan_is(token, gll_polyfill_extension_name(extension)))
            return extension & extensions;
    }
    return 0;
}

static bool takes(const polyfill_usage *usage, const ir_type *parameter, const ir_type *argument)
{
    if (parameter->rows != argument->rows)
        return false;
    if (usage->version.es || (parameter->base == IR_UINT && !usage->converts_int_to_uint))
        return parameter == argument;
    return polyfill_converts(argument->base, parameter->base);
}

uint64_t gll_polyfill_taken_overloads(const polyfill_usage *usage, const polyfill_builtin *builtin,
                                      const scan_token *name)
{
    const ir_type *types[IR_MAX_OPERANDS] = {0};
    bool may_be_any[IR_MAX_OPERANDS] = {0}; /* since a macro stands among its words */
    unsigned count = 1;
    for (const scan_token *token = name + 2; !scan_is(token, ")"); token++) {
        count += scan_is(token, ",");
        if (count > builtin->signature->count || (token->kind != SCAN_WORD && !scan_is(token, ",")))
            return 0;
        if (!types[count - 1])
            types[count - 1] = gll_polyfill_named_type(token->text, token->length);
        may_be_any[count - 1] |= name->in_directive || scan_find(&usage->macros, token);
    }
    uint64_t taken = 0;
    for (polyfill_overload overload = {.builtin = builtin};
         gll_polyfill_next_overload(&overload);) {
        bool takes_all = true;
        for (unsigned i = 0; i < builtin->signature->count; i++) {
            const ir_type *argument =
                gll_polyfill_type(overload, builtin->signature->parameters[i].shape);
            takes_all &= types[i] ? takes(usage, types[i], argument) : may_be_any[i];
        }
        taken |= takes_all ? polyfill_overload_bit(overload) : 0;
    }
    return taken;
}

static void note_extension_line(polyfill_usage *usage, const scan_token *line, uint32_t lacking,
                                bool is_conditional)
{
    uint32_t named = gll_polyfill_extension(line + 2, lacking);
    if (!polyfill_line_enables(line)) {
        uint32_t disabled = scan_is(line + 2, "all") ? lacking : named;
        usage->surely_enabled &= ~disabled;
        usage->enabled &= is_conditional ? UINT32_MAX : ~disabled;
        return;
    }
    usage->converts_int_to_uint |=
        scan_is(line + 2, "GL_ARB_gpu_shader5") ||
        gll_polyfill_extension(line + 2, GLL_MESA_SHADER_INTEGER_FUNCTIONS & ~lacking);
    usage->enabled |= named;
    usage->surely_enabled |= is_conditional ? 0 : named;
    if (usage->enabled && !usage->enabling_line)
        usage->enabling_line = line;
    for (size_t i = 0; i < UTIL_COUNT(gll_polyfill_type_extensions); i++) {
        if (scan_is(line + 2, gll_polyfill_type_extensions[i].name))
            usage->extension_types |= gll_polyfill_type_extensions[i].types;
    }
}

static void note_word(polyfill_usage *usage, const scan_token *word, bool is_conditional)
{
    const polyfill_builtin *builtin = gll_polyfill_find(word->text, word->length);
    if (!builtin)
        return;
    polyfill_use *use = &usage->uses[builtin - gll_polyfill_builtins];
    use->has_own_macro |= scan_is_directive(word - 2, "define");
    if (!gll_scan_is_declared(word))
        return;
    if (!scan_is(word + 1, "(")) {
        use->has_own_variable = true;
    } else {
        use->has_own_function = true;
        /* Within a macro, no directive could mark the declaration as met. */
        uint64_t *overloads = is_conditional && !word->in_directive ? &use->conditional_overloads
                                                                    : &use->own_overloads;
        *overloads |= gll_polyfill_taken_overloads(usage, builtin, word);
    }
}

void gll_polyfill_read_usage(util_arena *arena, const scan_token *tokens, uint32_t lacking,
                             polyfill_usage *usage)
{
    *usage = (polyfill_usage){.version = gll_scan_version(tokens)};
    usage->converts_int_to_uint = usage->version.number >= 400;
    unsigned conditions = 0;
    scan_for_each (token, tokens) {
        if (token->kind == SCAN_WORD) {
            usage->named |= gll_polyfill_extension(token, lacking);
            note_word(usage, token, conditions > 0);
        } else if (scan_is_directive(token, "extension")) {
            note_extension_line(usage, token, lacking, conditions > 0);
        } else if (scan_is_directive(token, "define")) {
            *scan_entry(arena, &usage->macros, token + 2) = usage;
        } else if (token->kind == SCAN_DIRECTIVE) {
            conditions += gll_scan_is_any(token + 1, "if ifdef ifndef");
            conditions -= conditions > 0 && scan_is(token + 1, "endif");
        }
    }
}

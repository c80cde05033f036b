/* The checked reader: one pass that indexes a module's ids, names, decorations and lines. */
#include "spirv/read/module.h"

/* No access chain can reach deeper, by the specification's universal limits. */
enum { MOST_ARRAY_LEVELS = 255 };

enum { NEWEST_VERSION = 0x10600, FREE_STEPS = 1 << 22, STEPS_PER_WORD = 64 };

/* ---- Queries ---- */

void gll_spirv_refuse(const spirv_module *module, const char *what, const spirv_name *names,
                      uint32_t number)
{
    const char *name = gll_spirv_find_name(names, number);
    if (name)
        spirv_unsupported(module, "the %s %s is not supported", what, name);
    spirv_unsupported(module, "the %s numbered %u is not supported", what, number);
}

const uint32_t *gll_spirv_expect(const spirv_module *module, uint32_t id, SpvOp op)
{
    const uint32_t *definition = spirv_definition(module, id);
    if (spirv_op(definition) != op)
        spirv_invalid(module, "%%%u: expected %s, found %s", id, spirv_describe(op)->name,
                      spirv_describe(spirv_op(definition))->name);
    return definition;
}

const uint32_t *gll_spirv_value_definition(const spirv_module *module, uint32_t id)
{
    const uint32_t *definition = spirv_value_or_null(module, id);
    if (!definition)
        spirv_invalid(module, "%%%u: expected a value, found %s", id,
                      spirv_describe(spirv_op(spirv_definition(module, id)))->name);
    return definition;
}

const uint32_t *gll_spirv_innermost_type(const spirv_module *module, const uint32_t *variable)
{
    const uint32_t *holder = gll_spirv_expect(module, variable[1], SpvOpTypePointer);
    const uint32_t *type = spirv_definition(module, holder[3]);
    for (unsigned depth = 0;
         spirv_op(type) == SpvOpTypeArray || spirv_op(type) == SpvOpTypeRuntimeArray; depth++) {
        if (type >= holder || depth == MOST_ARRAY_LEVELS)
            break;
        holder = type;
        type = spirv_definition(module, type[2]);
    }
    return type;
}

uint32_t gll_spirv_case_words(const spirv_module *module, const uint32_t *instruction)
{
    uint32_t type = spirv_type_of(module, instruction[1]);
    return gll_spirv_expect(module, type, SpvOpTypeInt)[2] > 32 ? 2 : 1;
}

const char *gll_spirv_string(const spirv_module *module, const uint32_t *instruction, uint32_t word)
{
    uint32_t length = spirv_length(instruction);
    if (word >= length || !memchr(instruction + word, 0, (length - word) * sizeof(uint32_t)))
        spirv_invalid(module, "a string has no end");
    return (const char *)(instruction + word);
}

spirv_set gll_spirv_set_of(const spirv_module *module, const uint32_t *instruction)
{
    if (instruction[3] == module->glsl_set)
        return SPIRV_SET_GLSL;
    const char *name =
        (const char *)&gll_spirv_expect(module, instruction[3], SpvOpExtInstImport)[2];
    if (!strcmp(name, "GLSL.std.450"))
        return SPIRV_SET_GLSL;
    if (!strcmp(name, "SPV_AMD_shader_trinary_minmax"))
        return SPIRV_SET_TRINARY_MINMAX;
    if (!strncmp(name, "NonSemantic.", strlen("NonSemantic.")) || !strcmp(name, "DebugInfo") ||
        !strcmp(name, "OpenCL.DebugInfo.100"))
        return SPIRV_SET_NON_SEMANTIC;
    return SPIRV_SET_UNKNOWN;
}

/* ---- Indexing ---- */

static spirv_id *checked_id(const spirv_module *module, uint32_t id)
{
    if (id - 1 >= module->bound - 1)
        spirv_invalid(module, "id %u is out of range: the module's bound is %u", id, module->bound);
    return &module->ids[id];
}

static void decorate(spirv_module *module, uint32_t id, spirv_decoration decoration)
{
    spirv_id *target = checked_id(module, id);
    decoration.next = target->decorations;
    util_push(module->arena, &module->decorations, decoration);
    target->decorations = module->decorations.count;
    module->has_no_contraction |= decoration.kind == SpvDecorationNoContraction;
    module->has_rounding_mode |= decoration.kind == SpvDecorationFPRoundingMode;
}

/* `kind` is the word that holds it; the operands follow. */
static void read_decoration(spirv_module *module, const uint32_t *instruction, uint32_t member,
                            uint32_t kind)
{
    if (instruction[kind] >= SPIRV_MEMBER_NAME)
        spirv_invalid(module, "there is no decoration %u", instruction[kind]);
    uint32_t value = kind + 1 < spirv_length(instruction) ? instruction[kind + 1] : 0;
    decorate(
        module, instruction[1],
        (spirv_decoration){instruction[kind], value, member, 0, spirv_offset(module, instruction)});
}

static void apply_group(spirv_module *module, const uint32_t *instruction, bool to_members)
{
    for (uint32_t word = 2; word < spirv_length(instruction); word += 1 + to_members) {
        uint32_t member = to_members ? spirv_word(module, instruction, word + 1) : SPIRV_WHOLE;
        for (uint32_t link = module->ids[instruction[1]].decorations; link;) {
            spirv_decoration shared = *spirv_decoration_at(module, link);
            spirv_spend(module, STEPS_PER_WORD / 4);
            shared.member = member;
            decorate(module, instruction[word], shared);
            link = shared.next;
        }
    }
}

static uint32_t string_offset(const spirv_module *module, const uint32_t *instruction,
                              uint32_t word)
{
    gll_spirv_string(module, instruction, word);
    return spirv_offset(module, instruction) + word;
}

/* The mark's file points into the module until keep_source_map copies it. */
static void mark_line(spirv_module *module, const uint32_t *instruction)
{
    util_line_mark mark = {.at = spirv_offset(module, instruction)};
    if (spirv_op(instruction) == SpvOpLine) {
        mark.line = instruction[2];
        mark.file = (const char *)&gll_spirv_expect(module, instruction[1], SpvOpString)[2];
    } else if (!module->source.marks.count) {
        return;
    }
    util_push(module->job->arena, &module->source.marks, mark);
}

/* Gives the instruction that defines an id earlier in the module, if it is such a one. */
static const uint32_t *defined_as(const spirv_module *module, uint32_t id, SpvOp op, uint32_t words)
{
    uint32_t offset = id < module->bound ? module->ids[id].definition : 0;
    const uint32_t *definition = module->words + offset;
    return offset && spirv_op(definition) == op && spirv_length(definition) >= words ? definition
                                                                                     : NULL;
}

/* NonSemantic.Shader.DebugInfo has lines of its own. A malformed one is passed over. */
static void mark_debug_line(spirv_module *module, const uint32_t *instruction)
{
    enum { DEBUG_LINE = 103, SOURCE = 5, FIRST_LINE = 6, FILE_OF_SOURCE = 5 };
    if (instruction[3] != module->debug_set || instruction[4] != DEBUG_LINE ||
        spirv_length(instruction) <= FIRST_LINE)
        return;
    const uint32_t *source = defined_as(module, instruction[SOURCE], SpvOpExtInst, 6);
    const uint32_t *file =
        source ? defined_as(module, source[FILE_OF_SOURCE], SpvOpString, 3) : NULL;
    const uint32_t *line = defined_as(module, instruction[FIRST_LINE], SpvOpConstant, 4);
    if (file && line)
        util_push(
            module->job->arena, &module->source.marks,
            (util_line_mark){spirv_offset(module, instruction), line[3], (const char *)&file[2]});
}

static void note_set(spirv_module *module, const uint32_t *instruction)
{
    static const char debug_prefix[] = "NonSemantic.Shader.DebugInfo."; /* a version follows */
    const char *name = gll_spirv_string(module, instruction, 2);
    if (!strcmp(name, "GLSL.std.450"))
        module->glsl_set = instruction[1];
    if (!strncmp(name, debug_prefix, strlen(debug_prefix)))
        module->debug_set = instruction[1];
}

static void count_phi_uses(spirv_module *module, const uint32_t *instruction)
{
    checked_id(module, instruction[1])->uses++;
    for (uint32_t word = 3; word < spirv_length(instruction); word += 2) {
        checked_id(module, instruction[word])->uses++;
        checked_id(module, spirv_word(module, instruction, word + 1));
    }
}

static void count_switch_uses(spirv_module *module, const uint32_t *instruction)
{
    checked_id(module, instruction[1])->uses++;
    checked_id(module, instruction[2])->uses++;
    uint32_t literal_words = gll_spirv_case_words(module, instruction);
    for (uint32_t word = 3; word < spirv_length(instruction); word += literal_words + 1)
        checked_id(module, spirv_word(module, instruction, word + literal_words))->uses++;
}

/* What the grammar's masks cannot say. */
static void index_special(spirv_module *module, const uint32_t *instruction)
{
    switch (spirv_op(instruction)) {
    case SpvOpName:
        checked_id(module, instruction[1])->name = string_offset(module, instruction, 2);
        break;
    case SpvOpMemberName:
        decorate(module, instruction[1],
                 (spirv_decoration){SPIRV_MEMBER_NAME, string_offset(module, instruction, 3),
                                    instruction[2], 0, spirv_offset(module, instruction)});
        break;
    case SpvOpDecorate:
    case SpvOpDecorateString: read_decoration(module, instruction, SPIRV_WHOLE, 2); break;
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString: read_decoration(module, instruction, instruction[2], 3); break;
    case SpvOpGroupDecorate: apply_group(module, instruction, false); break;
    case SpvOpGroupMemberDecorate: apply_group(module, instruction, true); break;
    case SpvOpString: gll_spirv_string(module, instruction, 2); break;
    case SpvOpEntryPoint: gll_spirv_string(module, instruction, 3); /* fall through */
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        if (instruction < module->functions)
            module->entries_end = spirv_offset(module, spirv_next(instruction));
        break;
    case SpvOpExtInstImport: note_set(module, instruction); break;
    case SpvOpExtInst: mark_debug_line(module, instruction); break;
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpFunctionEnd: mark_line(module, instruction); break;
    case SpvOpPhi: count_phi_uses(module, instruction); break;
    case SpvOpSwitch: count_switch_uses(module, instruction); break;
    case SpvOpLoopMerge: checked_id(module, instruction[2]); /* fall through */
    case SpvOpSelectionMerge: checked_id(module, instruction[1]); break;
    default: break;
    }
}

static void index_instruction(spirv_module *module, const uint32_t *instruction)
{
    const spirv_opcode *row = spirv_describe(spirv_op(instruction));
    uint32_t length = spirv_length(instruction);
    if (length < row->fewest_words)
        spirv_invalid(module, "expected at least %u words, found %u", row->fewest_words, length);
    if (length > (size_t)(module->end - instruction))
        spirv_invalid(module, "the module ends inside the instruction's %u words", length);
    module->has_unknown_opcodes |= !row->name;

    if (row->result_word) {
        spirv_id *result = checked_id(module, instruction[row->result_word]);
        if (result->definition)
            spirv_invalid(module, "%%%u is defined twice", instruction[row->result_word]);
        result->definition = spirv_offset(module, instruction);
    }

    /* The older sets of debug information mix literals with their ids. */
    bool has_literals = spirv_op(instruction) == SpvOpExtInst &&
                        gll_spirv_set_of(module, instruction) == SPIRV_SET_NON_SEMANTIC;
    uint32_t last = has_literals ? 3 : length - 1;
    for (uint32_t ids = row->ids & (uint32_t)util_low_mask(last + 1); ids; ids &= ids - 1)
        checked_id(module, instruction[util_lowest_bit(ids)])->uses++;
    for (uint32_t word = 32; word <= last && spirv_word_is_id(row, word); word++)
        checked_id(module, instruction[word])->uses++;
    index_special(module, instruction);
}

static void index_instructions(spirv_module *module)
{
    bool in_function = false;
    bool has_memory_model = false;
    module->functions = module->end;
    spirv_for_each (at, module) {
        module->current = at;
        index_instruction(module, at);
        SpvOp op = spirv_op(at);
        has_memory_model |= op == SpvOpMemoryModel;
        if (op != SpvOpFunction && op != SpvOpFunctionEnd)
            continue;
        if (in_function == (op == SpvOpFunction))
            spirv_invalid(module, "functions must neither nest nor end twice");
        in_function = !in_function;
        module->functions = UTIL_MIN(module->functions, at);
    }
    if (in_function || !has_memory_model)
        spirv_invalid(module, "the module is cut short: it has no %s",
                      in_function ? "OpFunctionEnd" : "OpMemoryModel");
}

static _Noreturn void fail_at_first_use(spirv_module *module, uint32_t id)
{
    spirv_for_each (at, module) {
        const spirv_opcode *row = spirv_describe(spirv_op(at));
        for (uint32_t word = 1; word < spirv_length(at) && !module->current; word++) {
            if (at[word] == id && (spirv_word_is_id(row, word) || spirv_op(at) == SpvOpPhi ||
                                   spirv_op(at) == SpvOpSwitch))
                module->current = at;
        }
    }
    spirv_invalid(module, "%%%u is never defined; is the module cut short?", id);
}

/* An unknown instruction may define an id in any of its words. */
static void check_all_defined(spirv_module *module)
{
    module->current = NULL;
    for (uint32_t id = 1; id < module->bound && !module->has_unknown_opcodes; id++) {
        if (module->ids[id].uses && !module->ids[id].definition)
            fail_at_first_use(module, id);
    }
}

/* ---- The header ---- */

static void read_words(spirv_module *module, const void *bytes, size_t size)
{
    if (size > GLL_MAX_INPUT_SIZE)
        spirv_past_limit(module, "the module has %zu bytes; the limit is 256 MiB", size);
    if (size % sizeof(uint32_t) || size < SPIRV_HEADER_WORDS * sizeof(uint32_t))
        spirv_invalid(module, "word %zu: the module is cut short: %zu bytes are not %s",
                      size / sizeof(uint32_t), size, "a header and whole words");
    uint32_t magic;
    memcpy(&magic, bytes, sizeof magic);
    bool swapped = magic == __builtin_bswap32(SpvMagicNumber);
    if (magic != SpvMagicNumber && !swapped)
        spirv_invalid(module, "word 0: expected SPIR-V's magic number, found %#x", magic);

    size_t count = size / sizeof(uint32_t);
    module->words = bytes;
    if (swapped || (uintptr_t)bytes % sizeof(uint32_t)) {
        uint32_t *copy = util_duplicate(module->arena, bytes, size);
        for (size_t i = 0; swapped && i < count; i++)
            copy[i] = __builtin_bswap32(copy[i]);
        module->words = copy;
    }
    module->end = module->words + count;
    module->budget = FREE_STEPS + STEPS_PER_WORD * (int64_t)count;
}

static void read_header(spirv_module *module)
{
    uint32_t version = module->words[SPIRV_VERSION_WORD];
    if (version < 0x10000 || version > NEWEST_VERSION || version & 0xff)
        spirv_unsupported(module, "word 1: expected a SPIR-V version from 1.0 to 1.6, found %#x",
                          version);
    module->bound = module->words[SPIRV_BOUND_WORD];
    if (module->bound == 0 || module->bound > SPIRV_MAX_BOUND)
        spirv_past_limit(module, "word 3: the bound on ids is %u; expected from 1 to %u",
                         module->bound, SPIRV_MAX_BOUND);
    module->ids = UTIL_NEW_ARRAY(module->arena, spirv_id, module->bound);
}

/* ---- The frame around all work on a module ---- */

typedef struct request {
    spirv_module module;
    const void *bytes;
    size_t size;
    spirv_work_fn *work;
    void *context;
} request;

static void read_and_work(gll_job *job, void *context)
{
    (void)job;
    request *asked = context;
    read_words(&asked->module, asked->bytes, asked->size);
    read_header(&asked->module);
    index_instructions(&asked->module);
    check_all_defined(&asked->module);
    asked->work(&asked->module, asked->context);
}

/* Hands the line marks to the job, which outlives the module's words. */
static void keep_source_map(spirv_module *module)
{
    const char *original = NULL;
    const char *copy = NULL;
    util_for_each (mark, &module->source.marks) {
        if (mark->file && mark->file != original) {
            original = mark->file;
            size_t length = strnlen(original, sizeof module->job->failure.file);
            copy = length ? gll_arena_string(module->job->arena, original, length) : NULL;
        }
        mark->file = mark->file ? copy : NULL;
    }
    module->job->source = module->source;
}

static const char *instruction_name(const spirv_module *module, const uint32_t *instruction)
{
    SpvOp op = spirv_op(instruction);
    const char *name = spirv_describe(op)->name;
    if (op == SpvOpExtInst && module->end - instruction > 4 && instruction[3] == module->glsl_set) {
        const char *extended = gll_spirv_find_name(gll_spirv_extended_names, instruction[4]);
        return gll_arena_format(module->arena, "%s %s", name, extended ? extended : "(unknown)");
    }
    return name ? name : gll_arena_format(module->arena, "opcode %u", op);
}

void gll_spirv_with_module(gll_job *job, const void *bytes, size_t size, spirv_work_fn *work,
                           void *context)
{
    request asked = {.bytes = bytes, .size = size, .work = work, .context = context};
    spirv_module *module = &asked.module;
    *module = (spirv_module){.job = job, .arena = job->scratch, .source.binary = true};

    /* With no source map, failures come back bare, to be located here. */
    job->source = (util_source_map){0};
    gll_status status = gll_job_try(job, read_and_work, &asked);
    keep_source_map(module);
    if (status == GLL_OK)
        return;
    gll_error error = job->failure;
    if (!module->current)
        gll_fail_with(job, &error);

    gll_location at = spirv_offset(module, module->current);
    uint32_t marks = job->source.marks.count;
    while (marks > 0 && job->source.marks.items[marks - 1].at > at)
        marks--;
    const char *name = instruction_name(module, module->current);
    if (marks > 0 && job->source.marks.items[marks - 1].line)
        gll_fail(job, status, at, "%s (%s at word %u)", error.message, name, at);
    gll_fail(job, status, at, "%s: %s", name, error.message);
}

static void keep(spirv_module *module, void *kept)
{
    *(spirv_module *)kept = *module;
}

spirv_module gll_spirv_read(gll_job *job, const void *bytes, size_t size)
{
    spirv_module module;
    gll_spirv_with_module(job, bytes, size, keep, &module);
    return module;
}

/* A SPIR-V module that has been checked and indexed.
 *
 * Once it is read, every instruction lies inside the module and has its mandatory words, every word
 * that the grammar calls an id is below the bound, and no id is defined twice. What an id stands
 * for is checked where it is used. An instruction is a pointer to its first word.
 */
#ifndef GLL_SPIRV_READ_MODULE_H
#define GLL_SPIRV_READ_MODULE_H

#include "spirv/read/grammar.h"
#include "util/job.h"

enum {
    SPIRV_VERSION_WORD = 1,
    SPIRV_BOUND_WORD = 3,
    SPIRV_HEADER_WORDS = 5,
    SPIRV_MAX_BOUND = 0x3fffff, /* the specification's universal limit */
};

typedef struct spirv_id {
    uint32_t definition; /* a word offset, as is `name`; 0 for none */
    uint32_t name;
    uint32_t decorations; /* the newest, as an index plus one */
    uint32_t uses;        /* for a label, the branches to it */
} spirv_id;

enum { SPIRV_WHOLE = INT32_MAX, SPIRV_MEMBER_NAME = SpvDecorationMax };

typedef struct spirv_decoration {
    uint32_t kind;   /* a SpvDecoration, or SPIRV_MEMBER_NAME */
    uint32_t value;  /* its first operand, or the word offset of the name */
    uint32_t member; /* or SPIRV_WHOLE */
    uint32_t next;
    uint32_t instruction; /* the word offset of the one that gave it */
} spirv_decoration;

typedef enum spirv_set {
    SPIRV_SET_UNKNOWN,
    SPIRV_SET_GLSL,
    SPIRV_SET_TRINARY_MINMAX,
    SPIRV_SET_NON_SEMANTIC,
} spirv_set;

typedef struct spirv_module {
    gll_job *job;
    util_arena *arena; /* lasts while the module is worked on */
    const uint32_t *words;
    uint32_t entries_end;      /* the word offset after the last entry point or execution mode */
    const uint32_t *functions; /* the first OpFunction, or the end */
    const uint32_t *end;
    const uint32_t *current; /* the instruction that an error is about, or null */
    uint32_t bound;
    spirv_id *ids;
    UTIL_ARRAY(spirv_decoration) decorations;
    util_source_map source;
    uint32_t glsl_set;  /* an id that imports GLSL.std.450, or 0 */
    uint32_t debug_set; /* and one for NonSemantic.Shader.DebugInfo */
    bool has_unknown_opcodes;
    bool has_no_contraction;
    bool has_rounding_mode;
    int64_t budget; /* see spirv_spend */
} spirv_module;

typedef void spirv_work_fn(spirv_module *module, void *context);

/* Reads a module and calls `work` on it. Any failure beneath, the IR builder's too, is passed on
 * with the name and the offset of the module's current instruction. */
void gll_spirv_with_module(gll_job *job, const void *bytes, size_t size, spirv_work_fn *work,
                           void *context);

/* Only reads it, into the job's scratch arena. The bytes must stay while the module is used. */
spirv_module gll_spirv_read(gll_job *job, const void *bytes, size_t size);

#define spirv_invalid(module, ...)                                                                 \
    gll_fail((module)->job, GLL_ERROR_INVALID, GLL_NOWHERE, __VA_ARGS__)
#define spirv_unsupported(module, ...)                                                             \
    gll_fail((module)->job, GLL_ERROR_UNSUPPORTED, GLL_NOWHERE, __VA_ARGS__)
#define spirv_past_limit(module, ...)                                                              \
    gll_fail((module)->job, GLL_ERROR_LIMIT, GLL_NOWHERE, __VA_ARGS__)

/* "the capability Kernel is not supported", from `what` and a list of grammar.h. */
__attribute__((noreturn)) void gll_spirv_refuse(const spirv_module *module, const char *what,
                                                const spirv_name *names, uint32_t number);

/* Accounts for work that a few words can multiply, so that all of it stays linear in the input. */
static inline void spirv_spend(spirv_module *module, uint32_t steps)
{
    module->budget -= steps;
    if (module->budget < 0)
        spirv_past_limit(module, "the module expands out of all proportion to its size");
}

static inline SpvOp spirv_op(const uint32_t *instruction)
{
    return (SpvOp)(instruction[0] & SpvOpCodeMask);
}

static inline uint32_t spirv_length(const uint32_t *instruction)
{
    return instruction[0] >> SpvWordCountShift;
}

static inline const uint32_t *spirv_next(const uint32_t *instruction)
{
    return instruction + spirv_length(instruction);
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define spirv_for_each_before(at, module, limit)                                                   \
    for (const uint32_t *at = (module)->words + SPIRV_HEADER_WORDS; at < (limit);                  \
         at = spirv_next(at))
/* NOLINTEND(bugprone-macro-parentheses) */

/* All instructions; those before the first function; and those up to `entries_end`. */
#define spirv_for_each(at, module) spirv_for_each_before(at, module, (module)->end)
#define spirv_for_each_global(at, module) spirv_for_each_before(at, module, (module)->functions)
#define spirv_for_each_leading(at, module)                                                         \
    spirv_for_each_before(at, module, (module)->words + (module)->entries_end)

static inline bool spirv_is_mode(SpvOp op)
{
    return op == SpvOpExecutionMode || op == SpvOpExecutionModeId;
}

static inline uint32_t spirv_offset(const spirv_module *module, const uint32_t *instruction)
{
    return (uint32_t)(instruction - module->words);
}

static inline size_t spirv_size(const spirv_module *module)
{
    return spirv_offset(module, module->end) * sizeof *module->words;
}

/* A word that the grammar leaves optional. */
static inline uint32_t spirv_word(const spirv_module *module, const uint32_t *instruction,
                                  uint32_t index)
{
    if (index >= spirv_length(instruction))
        spirv_invalid(module, "an operand is missing");
    return instruction[index];
}

/* Takes any number, and fails unless an instruction defines it. */
static inline const uint32_t *spirv_definition(const spirv_module *module, uint32_t id)
{
    if (id >= module->bound || !module->ids[id].definition)
        spirv_invalid(module, "%%%u is not defined", id);
    return module->words + module->ids[id].definition;
}

/* The same, but it must be an `op`. */
const uint32_t *gll_spirv_expect(const spirv_module *module, uint32_t id, SpvOp op);

/* Takes any number. The definition, if that is a known instruction with a result type. */
static inline const uint32_t *spirv_value_or_null(const spirv_module *module, uint32_t id)
{
    uint32_t at = id < module->bound ? module->ids[id].definition : 0;
    return at && spirv_describe(spirv_op(module->words + at))->result_word == 2 ? module->words + at
                                                                                : NULL;
}

/* The same, but it fails instead. */
const uint32_t *gll_spirv_value_definition(const spirv_module *module, uint32_t id);

/* The id of a value's type, which is below the bound. */
static inline uint32_t spirv_type_of(const spirv_module *module, uint32_t id)
{
    return gll_spirv_value_definition(module, id)[1];
}

/* The definition of the type that an OpVariable holds, or of that array's elements. */
const uint32_t *gll_spirv_innermost_type(const spirv_module *module, const uint32_t *variable);

/* How many words each of an OpSwitch's literals has. */
uint32_t gll_spirv_case_words(const spirv_module *module, const uint32_t *instruction);

/* The string that starts at a word of an instruction, which must also hold its end. */
const char *gll_spirv_string(const spirv_module *module, const uint32_t *instruction,
                             uint32_t word);

/* An id's OpName, which lies in the module's words; "" if it has none. */
static inline const char *spirv_name_of(const spirv_module *module, uint32_t id)
{
    uint32_t at = module->ids[id].name;
    return at ? (const char *)(module->words + at) : "";
}

/* The instruction set of an OpExtInst. */
spirv_set gll_spirv_set_of(const spirv_module *module, const uint32_t *instruction);

static inline const spirv_decoration *spirv_decoration_at(const spirv_module *module, uint32_t link)
{
    return link ? &module->decorations.items[link - 1] : NULL;
}

/* Newest first. Each step is paid for, since many ids may share one type's long list. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define spirv_for_each_decoration(item, module, id)                                                \
    for (const spirv_decoration *item =                                                            \
             spirv_decoration_at(module, (module)->ids[id].decorations);                           \
         item; spirv_spend(module, 1), item = spirv_decoration_at(module, item->next))
/* NOLINTEND(bugprone-macro-parentheses) */

/* A decoration of the id itself, not of a member; or null. */
static inline const spirv_decoration *spirv_find_decoration(spirv_module *module, uint32_t id,
                                                            SpvDecoration kind)
{
    spirv_for_each_decoration (decoration, module, id) {
        if (decoration->kind == (uint32_t)kind && decoration->member == SPIRV_WHOLE)
            return decoration;
    }
    return NULL;
}

#endif

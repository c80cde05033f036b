/* What SPIR-V's grammar says about instructions. generate_grammar.py writes the tables. */
#ifndef GLL_SPIRV_READ_GRAMMAR_H
#define GLL_SPIRV_READ_GRAMMAR_H

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of Khronos extensions that older headers lack. */
enum {
    SPIRV_OP_EXT_INST_WITH_FORWARD_REFS = 4433,
    SPIRV_MODE_MAXIMALLY_RECONVERGES = 6023,
    SPIRV_MODE_FP_FAST_MATH_DEFAULT = 6028,
    SPIRV_CAPABILITY_FLOAT_CONTROLS_2 = 6029,
};

typedef struct spirv_opcode {
    const char *name; /* null for an opcode that the grammar lacks */
    uint32_t ids;     /* a bit for each word that uses an id; the last stands for all further */
    uint16_t opcode;
    uint8_t fewest_words;
    uint8_t result_word; /* 0 for none; 2 when a result type comes first */
} spirv_opcode;

/* The first rows are indexed by opcode, and the rest ascend. */
enum { SPIRV_DENSE_OPCODES = 404 };
extern const spirv_opcode gll_spirv_opcodes[];
extern const size_t gll_spirv_opcode_count;

const spirv_opcode *gll_spirv_find_sparse_opcode(uint32_t opcode);

/* Never null. */
static inline const spirv_opcode *spirv_describe(uint32_t opcode)
{
    return opcode < SPIRV_DENSE_OPCODES ? &gll_spirv_opcodes[opcode]
                                        : gll_spirv_find_sparse_opcode(opcode);
}

static inline bool spirv_word_is_id(const spirv_opcode *row, uint32_t word)
{
    return (row->ids >> (word < 31 ? word : 31)) & 1;
}

/* Lists of these end with a null text. */
typedef struct spirv_name {
    uint32_t number;
    const char *text;
} spirv_name;

extern const spirv_name gll_spirv_extended_names[];
extern const spirv_name gll_spirv_capability_names[];
extern const spirv_name gll_spirv_built_in_names[];
extern const spirv_name gll_spirv_storage_class_names[];
extern const spirv_name gll_spirv_model_names[];
extern const spirv_name gll_spirv_image_format_names[];
extern const spirv_name gll_spirv_mode_names[];
extern const spirv_name gll_spirv_decoration_names[];
extern const spirv_name gll_spirv_scope_names[];
extern const spirv_name gll_spirv_memory_model_names[];
extern const spirv_name gll_spirv_rounding_names[];

/* These name the bits of masks. */
extern const spirv_name gll_spirv_memory_operand_names[];
extern const spirv_name gll_spirv_image_operand_names[];
extern const spirv_name gll_spirv_semantics_names[];

/* Null for a number that the list lacks. */
const char *gll_spirv_find_name(const spirv_name *names, uint32_t number);

#endif

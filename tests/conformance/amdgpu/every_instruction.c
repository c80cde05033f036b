/* Prints each instruction of the table in each of its encodings, with the words that we make of it
 * in a comment.
 *
 *     every-instruction gfx6|gfx8|gfx9
 */
#include "backend/amdgpu/isa.h"
#include "util/job.h"

#include <stdio.h>

typedef struct lister {
    util_text out;
    gcn_generation generation;
} lister;

static void list(lister *l, gcn_instruction instruction)
{
    uint32_t words[2];
    unsigned count = gll_gcn_encode(l->generation, &instruction, 4, words);
    gll_gcn_print(&l->out, l->generation, &instruction);
    l->out.size--;
    util_put(&l->out, " ;");
    for (unsigned i = 0; i < count; i++)
        gll_text_format(&l->out, " %08x", words[i]);
    util_put(&l->out, "\n");
}

/* Each operand gets a register of its own, so that a field in the wrong place shows. */
static gcn_location sample_location(const gcn_op_info *info, char type, unsigned index)
{
    uint16_t words = (uint16_t)gcn_type_words(type);
    bool is_scalar = info->format < GCN_VALU || info->format == GCN_SMEM || type == 's' ||
                     (info->format == GCN_MUBUF && index == GCN_DESCRIPTOR);
    if (type == 'm')
        return (gcn_location){GCN_VCC, 2};
    return (gcn_location){!words      ? 0
                          : is_scalar ? 4 + 12 * index
                                      : GCN_FIRST_VGPR + 5 + 37 * index,
                          words};
}

static gcn_instruction sample(gcn_op op)
{
    const gcn_op_info *info = &gll_gcn_ops[op];
    gcn_instruction instruction = {op, .literal = 0x12345678};
    for (unsigned i = 0; i < info->source_count; i++)
        instruction.sources[i] = sample_location(info, info->sources[i], i);
    for (unsigned i = 0; i < info->result_count; i++)
        instruction.results[i] = sample_location(info, info->results[i], GCN_MAX_SOURCES);
    if (op == GCN_v_mac_f32)
        instruction.sources[2] = instruction.results[0];
    if (op == GCN_v_madmk_f32 || op == GCN_v_madak_f32)
        instruction.sources[op == GCN_v_madmk_f32 ? 1 : 2].code = GCN_LITERAL;
    if (op == GCN_v_writelane_b32)
        instruction.sources[1].code = GCN_ZERO + 63;
    return instruction;
}

static void list_modified(lister *l, gcn_instruction instruction, gcn_modifiers modifiers)
{
    instruction.modifiers.all |= modifiers.all;
    list(l, instruction);
}

static void list_first_sources(lister *l, gcn_instruction instruction, bool takes_literal)
{
    static const uint16_t codes[] = {6, GCN_ZERO + 64, 208, 240, 247};
    bool is_half = *gll_gcn_ops[instruction.op].sources == 'h';
    for (unsigned i = 0; i < (is_half ? 2 : UTIL_COUNT(codes)); i++) {
        instruction.sources[0].code = codes[i];
        list(l, instruction);
    }
    instruction.sources[0].code = GCN_LITERAL;
    if (takes_literal && !is_half && instruction.sources[0].words == 1)
        list(l, instruction);
}

static void list_sdwa(lister *l, gcn_instruction instruction, const gcn_op_info *info)
{
    bool is_binary = info->source_count == 2;
    bool is_float = *info->sources == 'f' || instruction.op == GCN_v_cvt_f32_f16;
    for (gcn_part part = GCN_BYTE_0; part <= GCN_HALF_1; part++)
        list_modified(l, instruction,
                      (gcn_modifiers){.first_part = part,
                                      .second_part = is_binary ? GCN_HALF_1 - part : 0,
                                      .sign_extend = is_float ? 0 : part % (2 + 2 * is_binary),
                                      .result_part = *info->results == 'm' ? 0 : part - 1});
    instruction.sources[is_binary].code = 6;
    if (l->generation == GCN_GFX9)
        list_modified(l, instruction, (gcn_modifiers){.first_part = GCN_HALF_1});
}

static void list_vector_forms(lister *l, gcn_instruction instruction, const gcn_op_info *info)
{
    if (info->traits & GCN_SHORT_ONLY || strchr(info->sources, 's') || *info->results == 's')
        return;
    bool is_short = gcn_shortest_encoding(l->generation, instruction.op) < GCN_VOP3;
    if (!strchr(info->sources, 'm'))
        list_first_sources(l, instruction, is_short);
    if (is_short && l->generation != GCN_GFX6 && info->source_count <= 2 &&
        instruction.sources[0].words == 1 && *info->results != 'd')
        list_sdwa(l, instruction, info);
    for (unsigned i = 0; i < info->source_count; i++)
        if (strchr("fd", info->sources[i]))
            list_modified(
                l, instruction,
                (gcn_modifiers){.negate = 1 << i, .absolute = (info->result_count == 1) << i});
    if (!strcmp(info->results, "f") || !strcmp(info->sources, "hh"))
        list_modified(l, instruction, (gcn_modifiers){.clamp = true});
    if (strchr(info->results, 'm')) {
        instruction.results[info->result_count - 1].code = 90;
        list(l, instruction);
    }
}

static void list_memory_forms(lister *l, gcn_instruction instruction, const gcn_op_info *info)
{
    if (info->format == GCN_MUBUF && instruction.sources[GCN_DATA].words && info->result_count) {
        instruction.results[0] = instruction.sources[GCN_DATA];
        list_modified(l, instruction, (gcn_modifiers){.coherent = true});
        instruction.results[0] = (gcn_location){0};
    }
    list(l, instruction);
    instruction.immediate = 1000;
    if (info->format != GCN_DS)
        instruction.sources[info->format == GCN_SMEM ? GCN_SCALAR_OFFSET : GCN_ADDRESS] =
            (gcn_location){0};
    list(l, instruction);
}

static void list_forms(lister *l, gcn_op op)
{
    const gcn_op_info *info = &gll_gcn_ops[op];
    gcn_instruction instruction = sample(op);
    if (op == GCN_s_waitcnt)
        instruction.immediate =
            gll_gcn_pack_counts((uint8_t[]){l->generation == GCN_GFX9 ? 37 : 9, 3, 5});
    if (op == GCN_s_nop || op == GCN_s_movk_i32)
        instruction.immediate = op == GCN_s_nop ? 4 : -1234;
    if (info->format > GCN_VALU) {
        list_memory_forms(l, instruction, info);
        return;
    }
    unsigned conditions = !(info->traits & GCN_COMPARES) ? 1
                          : strchr("fd", *info->sources) ? 15
                                                         : 7;
    for (unsigned condition = conditions > 1; condition < conditions; condition++) {
        instruction.modifiers.condition = condition;
        list(l, instruction);
    }
    if (info->format == GCN_VALU)
        list_vector_forms(l, instruction, info);
    else if (info->source_count && op != GCN_s_setpc_b64)
        list_first_sources(l, instruction, true);
}

static void list_all(gll_job *job, void *context)
{
    lister *l = context;
    l->out = (util_text){.arena = job->scratch};
    for (gcn_op op = 0; op < GCN_OP_COUNT; op++)
        if (gcn_has(l->generation, op) && !gcn_is_branch(op))
            list_forms(l, op);
    fputs(gll_text_string(&l->out), stdout);
}

int main(int count, char **arguments)
{
    static const char *const names[GCN_GENERATION_COUNT] = {"gfx6", "gfx8", "gfx9"};
    for (gcn_generation generation = 0; count == 2 && generation < GCN_GENERATION_COUNT;
         generation++)
        if (strcmp(arguments[1], names[generation]) == 0)
            return gll_job_run_once(0, list_all, &(lister){.generation = generation}, NULL) !=
                   GLL_OK;
    return 2;
}

/* The x86 target from end to end: what it asks of the DAG, its phases, and its three outputs. */
#include "backend/mir/elf.h"
#include "backend/x86/emit.h"
#include "backend/x86/x86.h"

#define ENTRY_SYMBOL "gll_shader_main"
#define NEEDS_SYMBOL "gll_shader_needs"

enum {
    FEWEST_REGISTERS = 4, /* a blend's three sources and its result */
    LARGEST_WORKSPACE = 255 << 20,
};

/* The note by which an object tells the linker that it is fit for indirect branch tracking and for
 * a shadow stack. One object without it turns both off for the whole program. */
static const struct {
    Elf64_Nhdr header;
    char owner[4];
    uint32_t type, size, features, padding;
} PROPERTY_NOTE = {
    .header = {.n_namesz = 4, .n_descsz = 16, .n_type = NT_GNU_PROPERTY_TYPE_0},
    .owner = "GNU",
    .type = 0xc0000002, /* GNU_PROPERTY_X86_FEATURE_1_AND, which musl's elf.h lacks */
    .size = 4,
    .features = 1 | 2, /* IBT and SHSTK */
};

void gll_x86_describe(backend_target target, dag_target *description)
{
    static const struct {
        uint8_t op;
        uint8_t since;
    } optional[] = {
        {DAG_d2u, BACKEND_SSE4_1},
        {DAG_imul_high, BACKEND_SSE4_1},
        {DAG_imin, BACKEND_SSE4_1},
        {DAG_imax, BACKEND_SSE4_1},
        {DAG_umin, BACKEND_SSE4_1},
        {DAG_umax, BACKEND_SSE4_1},
        {DAG_iabs, BACKEND_SSE4_1},
        {DAG_bit_count, BACKEND_SSE4_1},
        {DAG_bit_reverse, BACKEND_SSE4_1},
        {DAG_ffloor, BACKEND_SSE4_1},
        {DAG_fceil, BACKEND_SSE4_1},
        {DAG_ftrunc, BACKEND_SSE4_1},
        {DAG_fround, BACKEND_SSE4_1},
        {DAG_dfloor, BACKEND_SSE4_1},
        {DAG_dceil, BACKEND_SSE4_1},
        {DAG_dtrunc, BACKEND_SSE4_1},
        {DAG_dround, BACKEND_SSE4_1},
        {DAG_ffma, BACKEND_AVX2},
        {DAG_dfma, BACKEND_AVX2},
        {DAG_h2f, BACKEND_AVX2},
        {DAG_f2h, BACKEND_AVX2},
        {DAG_shuffle, BACKEND_AVX2},
        {DAG_blend_low_bytes, BACKEND_SSE4_1},
        {DAG_blend_high_bytes, BACKEND_SSE4_1},
        {DAG_blend_halves, BACKEND_SSE4_1},
    };
    static const uint8_t scalar[] = {
        DAG_iadd, DAG_isub, DAG_imul, DAG_umul_high, DAG_iand, DAG_ior,  DAG_ixor,   DAG_inot,
        DAG_ishl, DAG_ushr, DAG_ishr, DAG_imin,      DAG_imax, DAG_umin, DAG_umax,   DAG_ieq,
        DAG_ilt,  DAG_ult,  DAG_band, DAG_bor,       DAG_bxor, DAG_bnot, DAG_select,
    };
    for (unsigned i = 0; i < UTIL_COUNT(optional); i++)
        description->has[optional[i].op] = target >= optional[i].since;
    for (unsigned i = 0; i < UTIL_COUNT(scalar); i++)
        description->scalar[scalar[i]] = true;
    description->lanes = x86_lanes(target);
    description->registers = X86_REGISTER_COUNT;
    description->scalar_spaces =
        1 << DAG_READ_ONLY | 1 << DAG_BUFFER | 1 << DAG_SHARED | 1 << DAG_TABLE;
    description->saturates[0] = description->saturates[1] = DAG_SATURATE_16 | DAG_SATURATE_PAIR;
    description->skip_cost = 24;
    description->longest_run = X86_LONGEST_RUN;
    description->memoises = true;
    description->strided = description->tables = description->broadcasts_words = true;
}

static void offer_registers(mir_function *function, uint32_t limit)
{
    uint32_t vectors = limit ? UTIL_MIN(limit, X86_REGISTER_COUNT) : X86_REGISTER_COUNT;
    mir_set_add(&function->usable[MIR_VECTOR], 0, UTIL_MAX(vectors, FEWEST_REGISTERS));
    function->avoids_swaps[MIR_VECTOR] = function->spills_parameters = true;
    for (unsigned reg = 0; reg < X86_REGISTER_COUNT; reg++) {
        if (reg != X86_RBX && reg != X86_RSP && reg != X86_RBP)
            mir_set_add(&function->usable[MIR_SCALAR], reg, 1);
    }
}

static x86_layout lay_out_workspace(gll_job *job, const x86_machine *machine)
{
    const uint32_t *spill_slot_count = machine->function.spill_slot_count;
    uint64_t bytes_in_lane = machine->program->private_bytes + machine->program->memo_bytes;
    uint64_t vector_spills = sizeof(x86_frame) + bytes_in_lane * machine->lanes;
    uint64_t scalar_spills =
        vector_spills + (uint64_t)spill_slot_count[MIR_VECTOR] * 4 * machine->lanes;
    uint64_t frame_bytes =
        util_align_up(scalar_spills + (uint64_t)spill_slot_count[MIR_SCALAR] * 8, X86_ALIGNMENT);
    uint64_t first_frame = util_align_up(
        sizeof(x86_common) + machine->program->interface->shared_bytes, X86_ALIGNMENT);
    uint64_t end = first_frame + frame_bytes * (machine->suspends ? machine->run_count : 1);
    if (end > LARGEST_WORKSPACE)
        gll_fail(job, GLL_ERROR_LIMIT, GLL_NOWHERE,
                 "a work group's variables take %llu bytes; the limit is %u",
                 (unsigned long long)end, LARGEST_WORKSPACE);
    return (x86_layout){
        .spill_slots =
            {[MIR_SCALAR] = (uint32_t)scalar_spills, [MIR_VECTOR] = (uint32_t)vector_spills},
        .frame_bytes = (uint32_t)frame_bytes,
        .first_frame = (uint32_t)first_frame,
        .frames_end = (uint32_t)end,
    };
}

/* Whatever bytes a name holds, it stays inside its comment. */
static void put_name(util_text *out, const char *name)
{
    for (; *name; name++) {
        bool is_plain = *name >= ' ' && *name <= '~' && *name != '\\';
        gll_text_format(out, is_plain ? "%c" : "\\x%02x", (unsigned char)*name);
    }
}

static void put_symbol_start(util_text *out, const char *section, unsigned alignment,
                             const char *name, const char *type)
{
    gll_text_format(out, "\t.section %s\n\t.balign %u\n\t.globl %s\n\t.type %s, @%s\n%s:\n",
                    section, alignment, name, name, type, name);
}

static void put_symbol_end(util_text *out, const char *name)
{
    gll_text_format(out, "\t.size %s, . - %s\n\n", name, name);
}

static void begin_listing(util_text *out, const ir_interface *interface)
{
    for (uint32_t i = 0; i < interface->slots.count; i++) {
        const gll_slot *slot = &interface->slots.items[i];
        gll_text_format(out, "# buffers[%u]: ", i);
        put_name(out, slot->name ? slot->name : "");
        if (slot->set > 0)
            gll_text_format(out, ", set %d", slot->set);
        if (slot->binding >= 0)
            gll_text_format(out, ", binding %d", slot->binding);
        util_put_char(out, '\n');
    }
    util_put(out, "\t.intel_syntax noprefix\n");
    put_symbol_start(out, ".text", X86_ALIGNMENT, ENTRY_SYMBOL, "function");
}

static size_t size_of_needs(uint32_t slot_count)
{
    return sizeof(x86_needs) + slot_count * (sizeof(x86_slot_needs) + sizeof(int32_t));
}

static void put_words(util_text *out, const void *words, size_t size)
{
    enum { ROW = sizeof(x86_slot_needs) };
    for (size_t at = 0; at < size; at += sizeof(int32_t)) {
        int32_t word;
        memcpy(&word, (const char *)words + at, sizeof word);
        gll_text_format(out, at % ROW ? ", %d" : at ? "\n\t.long %d" : "\t.long %d", word);
    }
    util_put_char(out, '\n');
}

static void end_listing(util_text *out, const x86_needs *needs)
{
    put_symbol_end(out, ENTRY_SYMBOL);
    put_symbol_start(out, ".rodata", 4, NEEDS_SYMBOL, "object");
    put_words(out, needs, size_of_needs(needs->slot_count));
    put_symbol_end(out, NEEDS_SYMBOL);
    util_put(out, "\t.section .note.GNU-stack, \"\", @progbits\n");
    util_put(out, "\t.section .note.gnu.property, \"a\", @note\n\t.balign 8\n");
    put_words(out, &PROPERTY_NOTE, sizeof PROPERTY_NOTE);
}

static void write_object(util_text *out, const x86_assembler *as, const x86_needs *needs)
{
    const mir_elf_section sections[] = {
        {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, X86_ALIGNMENT, as->bytes.items,
         as->bytes.count},
        {".rodata", SHT_PROGBITS, SHF_ALLOC, 4, needs, size_of_needs(needs->slot_count)},
        {".note.GNU-stack", SHT_PROGBITS, 0, 1, NULL, 0},
        {".note.gnu.property", SHT_NOTE, SHF_ALLOC, 8, &PROPERTY_NOTE, sizeof PROPERTY_NOTE},
    };
    const mir_elf_symbol symbols[] = {
        {ENTRY_SYMBOL, STT_FUNC, 0, 0, as->bytes.count},
        {NEEDS_SYMBOL, STT_OBJECT, 1, 0, size_of_needs(needs->slot_count)},
    };
    gll_mir_write_elf(out, &(mir_elf_object){.machine = EM_X86_64,
                                             .sections = sections,
                                             .section_count = UTIL_COUNT(sections),
                                             .symbols = symbols,
                                             .symbol_count = UTIL_COUNT(symbols)});
}

static const x86_needs *state_needs(util_arena *arena, const ir_interface *interface,
                                    const x86_layout *layout)
{
    x86_needs *needs = util_allocate(arena, size_of_needs(interface->slots.count));
    needs->workspace_bytes = layout->frames_end + X86_ALIGNMENT - 1;
    memcpy(needs->group_size, interface->group_size, sizeof needs->group_size);
    needs->slot_count = interface->slots.count;
    int32_t *sets = (int32_t *)(needs->slots + needs->slot_count);
    for (uint32_t i = 0; i < needs->slot_count; i++) {
        const gll_slot *slot = &interface->slots.items[i];
        needs->slots[i] =
            (x86_slot_needs){slot->kind, slot->binding, slot->location, slot->bytes, slot->stride};
        sets[i] = slot->set;
    }
    return needs;
}

backend_code gll_x86_compile(gll_job *job, const dag_program *program,
                             const backend_request *request, util_arena *result)
{
    x86_machine machine = {
        .program = program,
        .target = request->target,
        .lanes = x86_lanes(request->target),
        .cleared_bytes = request->flags & GLL_SELF_CHECK ? 0 : program->interface->shared_bytes,
        .function = {.arena = job->scratch},
        .data = {.arena = job->scratch}};
    mir_function *function = &machine.function;
    offer_registers(function, request->register_limit);
    gll_x86_select(&machine);
    gll_arena_destroy(program->arena);
    gll_mir_allocate(function);
    if (request->flags & GLL_SELF_CHECK)
        gll_mir_check(function);

    x86_layout layout = lay_out_workspace(job, &machine);
    const x86_needs *needs = state_needs(result, program->interface, &layout);
    x86_assembler as = {.arena = job->scratch, .has_avx = request->target == BACKEND_AVX2};
    if (request->out && request->format == GLL_FORMAT_ASSEMBLY) {
        as.listing = request->out;
        begin_listing(as.listing, program->interface);
    }
    gll_x86_emit(&as, &machine, &layout);
    if (as.listing)
        end_listing(as.listing, needs);
    else if (request->out)
        write_object(request->out, &as, needs);

    return (backend_code){
        .target = request->target,
        .bytes = request->out ? NULL : gll_x86_map(result, as.bytes.items, as.bytes.count),
        .size = as.bytes.count,
        .instructions = as.instruction_count,
        .vector_registers = util_count_ones(function->used[MIR_VECTOR].words[0]),
        .scalar_registers = util_count_ones(function->used[MIR_SCALAR].words[0]),
        .spills = function->spill_count,
        .scratch_bytes = layout.frame_bytes / (machine.lanes * program->vectors),
        .interleave = program->vectors,
        .workspace_bytes = needs->workspace_bytes,
    };
}

/* Runs a vector ALU instruction: gathers its sources, and writes its results under EXEC. */
#include "backend/amdgpu/sim/vector.h"

#include "backend/amdgpu/sim/integer.h"
#include "backend/amdgpu/sim/wave.h"

typedef uint32_t lane_words[SIM_LANES];

static unsigned selected_offset(unsigned select)
{
    return select < SIM_WORD_0 ? 8 * select : 16 * (select - SIM_WORD_0);
}

static unsigned selected_width(unsigned select)
{
    return select < SIM_WORD_0 ? 8 : 16;
}

static uint32_t extend(const sim_operand *operand, uint32_t word, unsigned offset)
{
    unsigned width = selected_width(operand->select);
    return operand->sign_extend ? sim_signed_field(word, offset, width)
                                : sim_field(word, offset, width);
}

/* One word of a source in every lane: the register itself if it can be, else `room`. */
static const uint32_t *gather(const sim_wave *wave, const sim_operand *source, unsigned word,
                              uint32_t *restrict room)
{
    bool has_sign = word + 1 == source->words;
    uint32_t cleared = (uint32_t)(has_sign && source->absolute) << 31;
    uint32_t flipped = (uint32_t)(has_sign && source->negate) << 31;
    if (source->code >= SIM_FIRST_VGPR) {
        if (source->select == SIM_DWORD && !cleared && !flipped)
            return sim_vector(wave, source, word);
        memcpy(room, sim_vector(wave, source, word), sizeof(lane_words));
    } else {
        uint32_t value = (uint32_t)(sim_read_scalar(wave, source) >> 32 * word);
        for (unsigned lane = 0; lane < SIM_LANES; lane++)
            room[lane] = value;
    }
    if (source->select != SIM_DWORD)
        for (unsigned lane = 0; lane < SIM_LANES; lane++)
            room[lane] = extend(source, room[lane], selected_offset(source->select));
    if (cleared | flipped)
        for (unsigned lane = 0; lane < SIM_LANES; lane++)
            room[lane] = (room[lane] & ~cleared) ^ flipped;
    return room;
}

static const uint32_t *spread_mask(uint64_t mask, uint32_t *room)
{
    for (unsigned lane = 0; lane < SIM_LANES; lane++, mask >>= 1)
        room[lane] = mask & 1;
    return room;
}

static uint64_t collect_mask(const uint32_t *flags)
{
    uint64_t mask = 0;
    for (unsigned lane = 0; lane < SIM_LANES; lane += 4) {
        const uint32_t *four = flags + lane;
        mask |= (uint64_t)(four[0] | four[1] << 1 | four[2] << 2 | four[3] << 3) << lane;
    }
    return mask;
}

/* A NaN becomes zero. */
static double clamp_to_unit(double x)
{
    return x > 1 ? 1 : x > 0 ? x : 0;
}

static void clamp_floats(sim_lanes *out, char type)
{
    for (unsigned lane = 0; type == 'f' && lane < SIM_LANES; lane++)
        out->low[lane] =
            util_float_bits((float)clamp_to_unit(util_float_from_bits(out->low[lane])));
    for (unsigned lane = 0; type == 'd' && lane < SIM_LANES; lane++) {
        uint64_t bits = out->low[lane] | (uint64_t)out->high[lane] << 32;
        bits = util_double_bits(clamp_to_unit(util_double_from_bits(bits)));
        out->low[lane] = (uint32_t)bits;
        out->high[lane] = (uint32_t)(bits >> 32);
    }
}

/* Moves each result to the part of the register that takes it. */
static void insert_parts(const sim_wave *wave, const sim_instruction *instruction, sim_lanes *out)
{
    sim_operand part = instruction->results[0];
    bool keeps_high = instruction->operation->traits & SIM_KEEPS_HIGH;
    part.select = keeps_high ? SIM_WORD_0 : part.select;
    if (part.select == SIM_DWORD)
        return;
    unsigned offset = selected_offset(part.select);
    uint32_t field = (uint32_t)util_low_mask(selected_width(part.select)) << offset;
    uint32_t kept = keeps_high || instruction->preserve ? ~field : 0;
    const uint32_t *old = sim_vector(wave, &part, 0);
    for (unsigned lane = 0; lane < SIM_LANES; lane++)
        out->low[lane] = extend(&part, out->low[lane], 0) << offset | (old[lane] & kept);
}

static void write_lanes(uint32_t *target, const uint32_t *values, uint64_t exec)
{
    if (exec == UINT64_MAX)
        memcpy(target, values, sizeof(lane_words));
    else
        for (; exec; exec &= exec - 1)
            target[util_lowest_bit(exec)] = values[util_lowest_bit(exec)];
}

static void write_results(sim_wave *wave, const sim_instruction *instruction, sim_lanes *out)
{
    uint64_t exec = sim_scalar_pair(wave, SIM_EXEC);
    for (unsigned i = 0; i < 2 && instruction->results[i].words; i++) {
        const sim_operand *result = &instruction->results[i];
        if (result->type == 'm') {
            sim_set_scalar_pair(wave, result->code, collect_mask(out->flag) & exec);
            continue;
        }
        if (instruction->clamp)
            clamp_floats(out, result->type);
        insert_parts(wave, instruction, out);
        write_lanes(sim_vector(wave, result, 0), out->low, exec);
        if (result->words == 2)
            write_lanes(sim_vector(wave, result, 1), out->high, exec);
    }
}

void gll_sim_execute_vector(sim_wave *wave, const sim_instruction *instruction)
{
    static const lane_words zeros = {0};
    lane_words room[4][2];
    sim_inputs in = {.low = {zeros, zeros, zeros, zeros},
                     .chip = wave->device->kernel->chip,
                     .condition = (uint32_t)instruction->immediate,
                     .clamp = instruction->clamp,
                     .errs = wave->device->dispatch->is_hostile};
    for (unsigned i = 0; instruction->sources[i].words; i++) {
        const sim_operand *source = &instruction->sources[i];
        if (source->type == 'm') {
            in.low[i] = spread_mask(sim_read_scalar(wave, source), room[i][0]);
            continue;
        }
        in.low[i] = gather(wave, source, 0, room[i][0]);
        if (source->words == 2)
            in.high[i] = gather(wave, source, 1, room[i][1]);
    }
    sim_lanes out;
    instruction->operation->compute(&out, &in);
    write_results(wave, instruction, &out);
}

/* With no lane named, it is the first that is on. */
static unsigned chosen_lane(const sim_wave *wave, const sim_instruction *instruction)
{
    uint64_t exec = sim_scalar_pair(wave, SIM_EXEC);
    if (!instruction->sources[1].words)
        return exec ? (unsigned)util_lowest_bit(exec) : 0;
    if (instruction->sources[1].code >= SIM_FIRST_VGPR)
        gll_sim_fault(wave, "takes its lane from a vector register");
    return sim_read_scalar(wave, &instruction->sources[1]) % SIM_LANES;
}

void gll_sim_read_lane(sim_wave *wave, const sim_instruction *instruction)
{
    if (instruction->sources[0].code < SIM_FIRST_VGPR)
        gll_sim_fault(wave, "needs a vector register");
    wave->scalars[instruction->results[0].code] =
        sim_vector(wave, instruction->sources, 0)[chosen_lane(wave, instruction)];
}

void gll_sim_write_lane(sim_wave *wave, const sim_instruction *instruction)
{
    if (instruction->sources[0].code >= SIM_FIRST_VGPR)
        gll_sim_fault(wave, "needs a scalar");
    sim_vector(wave, instruction->results, 0)[chosen_lane(wave, instruction)] =
        (uint32_t)sim_read_scalar(wave, instruction->sources);
}

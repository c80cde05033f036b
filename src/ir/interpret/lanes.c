/* The intrinsics on lanes. A batch that uses them holds whole subgroups, one after the other. */
#include "ir/interpret/machine.h"

static const uint64_t *find_running(interp_machine *m)
{
    uint64_t *result = interp_push(m, 1);
    for (size_t lane = 0; lane < m->lanes; lane++)
        result[lane] = m->waiting[lane] == INTERP_RUNNING;
    return result;
}

static const uint64_t *take_ballot(interp_machine *m, const ir_stmt *call, size_t size)
{
    const uint64_t *holds = gll_interp_evaluate(m, call->src[1]);
    uint64_t *result = interp_push(m, 2);
    for (size_t first = 0; first < m->lanes; first += size) {
        uint64_t bits = 0;
        for (size_t i = 0; i < size; i++)
            bits |= holds[first + i] << i;
        interp_fill(result + first, size, (uint32_t)bits);
        interp_fill(result + m->lanes + first, size, bits >> 32);
    }
    return result;
}

static const uint64_t *take_any(interp_machine *m, const ir_stmt *call, size_t size)
{
    const uint64_t *holds = gll_interp_evaluate(m, call->src[1]);
    uint64_t *result = interp_push(m, 1);
    for (size_t first = 0; first < m->lanes; first += size) {
        uint64_t any = 0;
        for (size_t i = 0; i < size; i++)
            any |= holds[first + i];
        interp_fill(result + first, size, any);
    }
    return result;
}

static const uint64_t *permute(interp_machine *m, const ir_stmt *call, size_t size)
{
    bool is_swizzle = call->function->intrinsic == IR_INTRINSIC_lane_swizzle;
    uint64_t keep = is_swizzle ? call->src[2]->bits[0] : 0;
    const uint64_t *value = gll_interp_evaluate(m, call->src[1]);
    const uint64_t *flip = gll_interp_evaluate(m, call->src[call->count - 1]);
    size_t rows = call->src[1]->type->components;
    uint64_t *result = interp_push(m, rows);
    for (size_t lane = 0; lane < m->lanes; lane++) {
        size_t source = (lane & ~(size - 1)) | (((lane & keep) ^ flip[lane]) & (size - 1));
        for (size_t row = 0; row < rows; row++)
            result[row * m->lanes + lane] = value[row * m->lanes + source];
    }
    return result;
}

const uint64_t *gll_interp_cross_lanes(interp_machine *m, const ir_stmt *call)
{
    size_t size = m->program->interface->subgroup_size;
    switch (call->function->intrinsic) {
    case IR_INTRINSIC_lane_is_running: return find_running(m);
    case IR_INTRINSIC_lane_ballot: return take_ballot(m, call, size);
    case IR_INTRINSIC_lane_any: return take_any(m, call, size);
    default: return permute(m, call, size);
    }
}

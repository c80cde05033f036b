/* Finds, reads and writes the places that references name. Outside one, a read gives zero and a
 * write is dropped. */
#include "ir/evaluate.h"
#include "ir/interpret/machine.h"

/* ---- Finding ---- */

static void locate_variable(interp_machine *m, const ir_var *var, interp_place *place)
{
    ir_storage storage = ir_storage_of(var);
    const uint64_t *constant = m->program->variables[var->id].constant;
    *place = (interp_place){.part = {.type = var->type, .offset = storage.offset}};
    if (storage.kind == IR_STORAGE_BUFFER)
        place->buffer = &m->launch->buffers[storage.slot];
    else if (storage.kind == IR_STORAGE_SHARED)
        place->buffer = &m->shared;
    else if (constant)
        place->constant = constant;
    else
        place->rows = interp_rows_of(m, var);
}

static void enter_member(interp_place *place, uint32_t member)
{
    if (place->buffer) {
        place->part = gll_ir_place_member(place->part, member);
        return;
    }
    const ir_member *members = place->part.type->members;
    for (uint32_t i = 0; i < member; i++)
        place->part.offset += members[i].type->components;
    place->part.type = members[member].type;
}

static void enter_element(interp_machine *m, interp_place *place, const ir_value *index)
{
    uint64_t count = gll_ir_element_count(place->part.type);
    uint32_t stride;
    if (place->buffer) {
        place->part = gll_ir_place_element(place->part, &stride);
    } else {
        place->part.type = gll_ir_element_type(place->part.type);
        stride = place->part.type->components;
    }
    if (ir_is_constant(index) && index->bits[0] < count) {
        place->part.offset += (uint32_t)index->bits[0] * stride;
        return;
    }

    /* An unsized array ends with its buffer. A negative index is sign-extended, and so huge. */
    uint64_t limit = count ? count : INT32_MAX;
    const uint64_t *outer = place->lane_offsets;
    uint64_t *offsets = place->lane_offsets = interp_push(m, 1);
    const uint64_t *indices = gll_interp_evaluate(m, index);
    for (size_t lane = 0, lanes = m->lanes; lane < lanes; lane++) {
        uint64_t offset = (outer ? outer[lane] : 0) + indices[lane] * stride;
        offsets[lane] = indices[lane] < limit ? offset : INTERP_OUTSIDE;
    }
}

void gll_interp_locate(interp_machine *m, const ir_value *value, interp_place *place)
{
    switch (value->kind) {
    case IR_VAR_REF: locate_variable(m, value->var, place); break;
    case IR_CONSTANT:
        *place = (interp_place){.part.type = value->type, .constant = value->bits};
        break;
    case IR_RECORD_REF:
        gll_interp_locate(m, value->src[0], place);
        enter_member(place, value->member);
        break;
    case IR_ARRAY_REF:
        gll_interp_locate(m, value->src[0], place);
        enter_element(m, place, value->src[1]);
        break;
    default:
        /* A computed value is indexed but never assigned to. */
        *place = (interp_place){.part.type = value->type,
                                .rows = (uint64_t *)gll_interp_evaluate(m, value)};
    }
}

/* ---- Buffers ---- */

/* A value on its way from or to a buffer, a scalar at a time. */
typedef struct transfer {
    const interp_machine *machine;
    const interp_place *place;
    uint64_t *loaded;
    const uint64_t *stored;
    unsigned skipped; /* the components still to come that a store leaves alone */
} transfer;

static inline uint64_t read_scalar(const char *address, ir_base base, size_t size)
{
    if (!address)
        return 0;
    if (size == sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, address, sizeof word);
        return base == IR_INT ? (uint64_t)(int32_t)word : base == IR_BOOL ? word != 0 : word;
    }
    uint64_t bits = 0;
    memcpy(&bits, address, size);
    return ir_normalize_bits(base, bits);
}

static void load_scalar(void *context, ir_base base, uint32_t offset)
{
    transfer *t = context;
    size_t lanes = t->machine->lanes;
    size_t size = ir_scalar_type(base)->size;
    uint64_t *row = t->loaded;
    t->loaded += lanes;
    if (!t->place->lane_offsets) {
        interp_fill(row, lanes, read_scalar(interp_address(t->place, 0, offset, size), base, size));
        return;
    }
    interp_fill(row, lanes, 0);
    interp_for_each_running (lane, t->machine)
        row[lane] = read_scalar(interp_address(t->place, lane, offset, size), base, size);
}

static void store_scalar(void *context, ir_base base, uint32_t offset)
{
    transfer *t = context;
    bool skip = t->skipped & 1;
    t->skipped >>= 1;
    if (skip)
        return;
    size_t size = ir_scalar_type(base)->size;
    interp_for_each_running (lane, t->machine) {
        char *address = interp_address(t->place, lane, offset, size);
        if (address)
            memcpy(address, &t->stored[lane], size);
    }
    t->stored += t->machine->lanes;
}

/* ---- Reading and writing ---- */

static void gather(const interp_place *place, size_t lanes, size_t component, uint64_t *row)
{
    for (size_t lane = 0; lane < lanes; lane++) {
        uint64_t at = component + (place->lane_offsets ? place->lane_offsets[lane] : 0);
        if (at >= INTERP_OUTSIDE)
            row[lane] = 0;
        else
            row[lane] = place->constant ? place->constant[at] : place->rows[at * lanes + lane];
    }
}

static void load_into(const interp_machine *m, const interp_place *place, uint64_t *rows)
{
    if (place->buffer) {
        transfer t = {m, place, .loaded = rows};
        gll_ir_place_scalars(place->part, load_scalar, &t);
        return;
    }
    for (size_t i = 0; i < place->part.type->components; i++, rows += m->lanes) {
        if (place->constant && !place->lane_offsets)
            interp_fill(rows, m->lanes, place->constant[place->part.offset + i]);
        else
            gather(place, m->lanes, place->part.offset + i, rows);
    }
}

const uint64_t *gll_interp_load(interp_machine *m, const interp_place *place)
{
    if (place->rows && !place->lane_offsets)
        return place->rows + place->part.offset * m->lanes;
    uint64_t *result = interp_push(m, place->part.type->components);
    load_into(m, place, result);
    return result;
}

static void store_row(const interp_machine *m, const interp_place *place, size_t component,
                      const uint64_t *value)
{
    size_t lanes = m->lanes;
    uint64_t *row = place->rows + component * lanes;
    if (place->lane_offsets) {
        interp_for_each_running (lane, m)
            if (place->lane_offsets[lane] < INTERP_OUTSIDE)
                row[place->lane_offsets[lane] * lanes + lane] = value[lane];
    } else if (m->running_count == lanes) {
        memmove(row, value, lanes * sizeof *row);
    } else {
        interp_for_each_running (lane, m)
            row[lane] = value[lane];
    }
}

void gll_interp_store(interp_machine *m, const interp_place *place, unsigned mask,
                      const uint64_t *value)
{
    unsigned skipped = mask ? ~mask & 0xf : 0;
    if (place->buffer) {
        transfer t = {m, place, .stored = value, .skipped = skipped};
        gll_ir_place_scalars(place->part, store_scalar, &t);
        return;
    }
    for (size_t i = 0; i < place->part.type->components; i++, skipped >>= 1) {
        if (skipped & 1)
            continue;
        store_row(m, place, place->part.offset + i, value);
        value += m->lanes;
    }
}

/* Emits ALU instructions on any operands. It folds what modifiers and SDWA can express, orders the
 * sources for the short encoding, and keeps to the limits on literals and on the constant bus:
 *
 *     v_add_f32 a, (fneg b)           v_add_f32 a, -b
 *     v_or_b32  a, (ushr b, 24)       v_or_b32_sdwa a, b src1_sel:BYTE_3
 *     v_sub_f32 a, s4                 v_subrev_f32 s4, a
 *     v_fma_f32 a, s4, s5             v_mov_b32 t, s5;  v_fma_f32 a, s4, t
 */
#include "backend/amdgpu/select/emit.h"

static bool is_float_type(char type)
{
    return type == 'f' || type == 'd';
}

/* A 16-bit operand reads the other inline constants in its own way. */
static bool is_inline(const gcn_selector *s, gcn_op op, gcn_operand operand, char type)
{
    if (operand.kind != GCN_CONSTANT)
        return false;
    if (type == 'h')
        return operand.bits <= (gcn_shortest_encoding(s->generation, op) == GCN_VOP3P ? 0 : 64);
    return gll_gcn_constant_code(s->generation, operand.bits, gcn_type_words(type)) != GCN_LITERAL;
}

static bool is_literal(const gcn_selector *s, const gcn_request *request, unsigned index)
{
    gcn_operand source = request->sources[index];
    return source.kind == GCN_CONSTANT &&
           !is_inline(s, request->op, source, gll_gcn_ops[request->op].sources[index]);
}

static bool same_operand(gcn_operand a, gcn_operand b)
{
    if (a.kind != b.kind)
        return false;
    return gcn_is_value(a) ? a.value == b.value && a.word == b.word : a.bits == b.bits;
}

/* ---- Modifiers ---- */

static gcn_operand fold_signs(const gcn_selector *s, gcn_operand operand, char type)
{
    while (operand.node && gcn_is_value(operand)) {
        const dag_node *node = &s->nodes[operand.node];
        bool negates = node->op == (type == 'f' ? DAG_fneg : DAG_dneg);
        if (!negates && node->op != (type == 'f' ? DAG_fabs : DAG_dabs))
            break;
        gcn_operand inner = gcn_source(s, node, 0);
        inner.negate = operand.negate ^ (negates && !operand.absolute);
        inner.absolute = operand.absolute || !negates;
        operand = inner;
    }
    if (operand.kind == GCN_CONSTANT) {
        uint64_t sign = (uint64_t)1 << (32 * gcn_type_words(type) - 1);
        operand.bits =
            (operand.bits & ~(operand.absolute ? sign : 0)) ^ (operand.negate ? sign : 0);
        operand.negate = operand.absolute = false;
    }
    return operand;
}

static gcn_part part_at(uint64_t offset, uint64_t width)
{
    if ((width != 8 && width != 16) || offset % width != 0 || offset >= 32)
        return GCN_WHOLE;
    return (width == 8 ? GCN_BYTE_0 : GCN_HALF_0) + (unsigned)(offset / width);
}

/* The byte or half of its first operand that a node extracts. */
static gcn_part extracted_part(const gcn_selector *s, const dag_node *node)
{
    const dag_node *second = gcn_source_node(s, node, 1);
    if (node->count < 2 || second->op != DAG_const || dag_is_scalar(node))
        return GCN_WHOLE;
    switch (node->op) {
    case DAG_iand: return part_at(0, second->bits == 0xff ? 8 : second->bits == 0xffff ? 16 : 0);
    case DAG_ushr:
    case DAG_ishr: return part_at(second->bits, 32 - second->bits);
    case DAG_ufield:
    case DAG_ifield: {
        const dag_node *width = gcn_source_node(s, node, 2);
        return width->op == DAG_const ? part_at(second->bits, width->bits) : GCN_WHOLE;
    }
    default: return GCN_WHOLE;
    }
}

static bool suits_sdwa(const gcn_selector *s, const gcn_request *request)
{
    const gcn_op_info *info = &gll_gcn_ops[request->op];
    if (s->generation == GCN_GFX6 ||
        gcn_is_long(gcn_shortest_encoding(s->generation, request->op)) || info->source_count > 2 ||
        gcn_type_words(*info->sources) == 2 || strchr("ds", *info->results))
        return false;
    for (unsigned i = 0; i < info->source_count; i++)
        if (s->generation == GCN_GFX8 ? request->sources[i].kind != GCN_VECTOR
                                      : is_literal(s, request, i))
            return false;
    return true;
}

static void fold_parts(const gcn_selector *s, gcn_request *request)
{
    const gcn_op_info *info = &gll_gcn_ops[request->op];
    for (unsigned i = 0; i < UTIL_MIN(info->source_count, 2); i++) {
        gcn_operand *source = &request->sources[i];
        if (source->kind != GCN_VECTOR || !source->node || source->part || info->sources[i] == 'f')
            continue;
        const dag_node *node = &s->nodes[source->node];
        gcn_part part = extracted_part(s, node);
        if (!part || gcn_source(s, node, 0).kind != GCN_VECTOR || !suits_sdwa(s, request))
            continue;
        bool is_half_float = request->op == GCN_v_cvt_f32_f16; /* it has no sign extension */
        if (is_half_float && part < GCN_HALF_0)
            continue;
        *source = gcn_source(s, node, 0);
        source->part = part;
        source->sign_extend = (node->op == DAG_ishr || node->op == DAG_ifield) && !is_half_float;
    }
}

static gcn_modifiers gather_modifiers(const gcn_request *request)
{
    gcn_modifiers modifiers = request->modifiers;
    unsigned parts[3] = {0};
    for (unsigned i = 0; i < 3; i++) {
        const gcn_operand *source = &request->sources[i];
        if (!gcn_is_value(*source))
            continue;
        modifiers.negate |= source->negate << i;
        modifiers.absolute |= source->absolute << i;
        modifiers.sign_extend |= source->sign_extend << i;
        parts[i] = source->part;
    }
    modifiers.first_part = parts[0];
    modifiers.second_part = parts[1];
    return modifiers;
}

/* ---- Legality ---- */

static void move_to_registers(gcn_selector *s, gcn_request *request, unsigned index,
                              gcn_operand_kind kind)
{
    gcn_operand *source = &request->sources[index];
    gcn_operand moved = gll_gcn_in_registers(
        s, *source, kind, gcn_type_words(gll_gcn_ops[request->op].sources[index]));
    moved.negate = source->negate;
    moved.absolute = source->absolute;
    if (gcn_is_value(*source)) {
        moved.part = source->part;
        moved.sign_extend = source->sign_extend;
    }
    *source = moved;
}

/* Only the first source of a short encoding can be other than a vector register. */
static void put_vector_second(const gcn_selector *s, gcn_request *request)
{
    gcn_op swapped = gll_gcn_ops[request->op].swapped;
    gcn_operand first = request->sources[0];
    bool helps = first.kind == GCN_VECTOR ? request->sources[1].kind != GCN_VECTOR
                                          : is_literal(s, request, 1) && !is_literal(s, request, 0);
    if (!helps || !gcn_has(s->generation, swapped))
        return;
    request->op = swapped;
    request->sources[0] = request->sources[1];
    request->sources[1] = first;
    unsigned condition = request->modifiers.condition;
    request->modifiers.condition = (condition & (GCN_EQUAL | GCN_UNORDERED)) |
                                   (condition & GCN_LESS) << 2 | (condition & GCN_GREATER) >> 2;
}

/* v_mad_f32 has two more forms, which take a literal as the addend or as a factor. */
static int take_mad_literal(gcn_selector *s, gcn_request *request)
{
    gcn_operand *sources = request->sources;
    if (is_literal(s, request, 2) && sources[1].kind == GCN_VECTOR) {
        request->op = GCN_v_madak_f32;
        return 2;
    }
    if (!is_literal(s, request, 0) || sources[1].kind != GCN_VECTOR ||
        sources[2].kind != GCN_VECTOR)
        return -1;
    gcn_operand literal = sources[0];
    sources[0] = sources[1];
    sources[1] = literal;
    request->op = GCN_v_madmk_f32;
    return 1;
}

/* The source that can stay a literal, or -1. */
static int take_literal(gcn_selector *s, gcn_request *request, gcn_modifiers modifiers)
{
    const gcn_op_info *info = &gll_gcn_ops[request->op];
    modifiers.condition = 0;
    if (modifiers.all)
        return -1;
    if (request->op == GCN_v_mad_f32)
        return take_mad_literal(s, request);
    if (!is_literal(s, request, 0) || !strchr("wf", *info->sources) || info->source_count > 2 ||
        gcn_is_long(gcn_shortest_encoding(s->generation, request->op)))
        return -1;
    return info->source_count == 1 || request->sources[1].kind == GCN_VECTOR ? 0 : -1;
}

/* One scalar register or literal can reach the lanes. A mask has no other way, so it comes first;
 * and a constant costs a move in any case, so it comes last. gfx8's SDWA closes the bus, even to
 * inline constants. */
static void share_constant_bus(gcn_selector *s, gcn_request *request, int literal, bool is_closed)
{
    const gcn_op_info *info = &gll_gcn_ops[request->op];
    unsigned last = info->source_count - 1u;
    int holder = info->sources[last] == 'm' ? (int)last : literal;
    if (info->sources[last] == 'm' && request->sources[last].kind == GCN_CONSTANT)
        move_to_registers(s, request, last, GCN_SCALAR);
    for (unsigned i = 0; i <= last && holder < 0 && !is_closed; i++)
        holder = request->sources[i].kind == GCN_SCALAR ? (int)i : -1;
    for (unsigned i = 0; i <= last && holder < 0 && !is_closed; i++)
        holder = is_literal(s, request, i) ? (int)i : -1;

    gcn_operand held = holder < 0 ? (gcn_operand){0} : request->sources[holder];
    for (unsigned i = 0; i <= last; i++) {
        gcn_operand source = request->sources[i];
        if (source.kind == GCN_VECTOR || (int)i == literal ||
            (!is_closed && is_inline(s, request->op, source, info->sources[i])))
            continue;
        bool is_held = literal < 0 && same_operand(source, held) &&
                       gcn_type_words(info->sources[i]) == gcn_type_words(info->sources[holder]);
        if (source.kind != GCN_SPECIAL)
            move_to_registers(s, request, i, is_held ? GCN_SCALAR : GCN_VECTOR);
    }
}

bool gll_gcn_is_cheap(const gcn_selector *s, const gcn_request *request)
{
    enum { MOVE = 16 }; /* in parts, to share out */
    unsigned cost = 0, scalars = 0;
    for (unsigned i = 0; i < gll_gcn_ops[request->op].source_count; i++) {
        gcn_operand source = request->sources[i];
        if (source.kind == GCN_SCALAR && scalars++)
            cost += MOVE;
        else if (is_literal(s, request, i))
            cost += source.node ? MOVE / UTIL_MAX(s->nodes[source.node].uses, 1) : MOVE;
    }
    return cost < MOVE || (cost == MOVE && s->loop_depth > 0 && scalars < 2);
}

/* ---- Emitting ---- */

static gcn_operand new_result(gcn_selector *s, const gcn_op_info *info, char type)
{
    bool is_vector = info->format == GCN_VALU && type != 'm' && type != 's';
    return gll_gcn_new_value(s, is_vector ? GCN_VECTOR : GCN_SCALAR, gcn_type_words(type));
}

static void fix_to_vcc(mir_operand *operand)
{
    operand->flags |= MIR_FIXED;
    operand->reg = GCN_VCC;
}

/* A constant factor takes the other one's sign, which frees the short encodings. */
static void move_sign_to_constant(gcn_request *request)
{
    gcn_operand *first = &request->sources[0], *second = &request->sources[1];
    if ((request->op == GCN_v_mul_f32 || request->op == GCN_v_mad_f32) &&
        first->kind == GCN_CONSTANT && second->negate) {
        first->bits ^= 0x80000000;
        second->negate = false;
    }
}

static void set_constraints(gcn_selector *s, mir_instruction *instruction, const gcn_op_info *info,
                            bool is_short)
{
    unsigned last = info->result_count - 1u;
    if (info->source_count == GCN_MAX_SOURCES)
        fix_to_vcc(&mir_uses(instruction)[3]);
    if (instruction->use_count > info->source_count)
        instruction->operands[0].tied = (uint8_t)(1 << info->source_count);
    if (info->results[last] != 'm')
        return;
    s->vcc_owner = instruction->operands[last].value;
    s->function->values.items[s->vcc_owner].hint = GCN_VCC + 1;
    if (is_short)
        fix_to_vcc(&instruction->operands[last]);
}

static gcn_results emit_vector(gcn_selector *s, gcn_request *request)
{
    request->op = gcn_available_form(s->generation, request->op);
    const gcn_op_info *info = &gll_gcn_ops[request->op];
    bool has_sign_fields = info->result_count == 1; /* a second result takes their place */
    for (unsigned i = 0; i < info->source_count && has_sign_fields; i++)
        if (is_float_type(info->sources[i]))
            request->sources[i] = fold_signs(s, request->sources[i], info->sources[i]);
    fold_parts(s, request);
    put_vector_second(s, request);
    move_sign_to_constant(request);

    gcn_modifiers modifiers = gather_modifiers(request);
    bool is_sdwa = gcn_is_sdwa(modifiers);
    int literal = take_literal(s, request, modifiers);
    share_constant_bus(s, request, literal, is_sdwa && s->generation == GCN_GFX8);

    info = &gll_gcn_ops[request->op];
    const char *types = info->sources;
    if (modifiers.result_part) {
        request->sources[2] = gll_gcn_own_value(s, request->merged, GCN_VECTOR, 1);
        types = "www";
    }
    gcn_operand results[GCN_MAX_RESULTS] = {new_result(s, info, info->results[0])};
    if (info->result_count == 2)
        results[1] = new_result(s, info, 'm');
    mir_instruction *instruction =
        gll_gcn_append(s, request->op, results, info->result_count, request->sources, types);
    instruction->modifiers = modifiers.all;
    set_constraints(s, instruction, info, is_sdwa || literal >= 0);
    return (gcn_results){results[0], results[1]};
}

/* The scalar ALU takes one literal, of 32 bits. */
static void legalise_scalar(gcn_selector *s, gcn_op op, gcn_operand *sources)
{
    const gcn_op_info *info = &gll_gcn_ops[op];
    bool has_literal = false;
    for (unsigned i = 0; i < info->source_count; i++) {
        unsigned words = gcn_type_words(info->sources[i]);
        if (sources[i].kind == GCN_SPECIAL || is_inline(s, op, sources[i], info->sources[i]))
            continue;
        if (sources[i].kind == GCN_CONSTANT && words == 1 && !has_literal)
            has_literal = true;
        else
            sources[i] = gll_gcn_in_registers(s, sources[i], GCN_SCALAR, words);
    }
}

gcn_results gll_gcn_emit(gcn_selector *s, gcn_request request)
{
    const gcn_op_info *info = &gll_gcn_ops[request.op];
    if (info->format == GCN_VALU)
        return emit_vector(s, &request);
    legalise_scalar(s, request.op, request.sources);
    gcn_operand result = new_result(s, info, *info->results);
    gll_gcn_append(s, request.op, &result, 1, request.sources, info->sources);
    return (gcn_results){.value = result};
}

gcn_operand gll_gcn_emit_tested(gcn_selector *s, gcn_op op, gcn_operand first, gcn_operand second,
                                gcn_test test)
{
    const gcn_op_info *info = &gll_gcn_ops[op];
    gcn_operand uses[4] = {first, second};
    char types[5] = {0};
    legalise_scalar(s, op, uses);
    legalise_scalar(s, test.op, test.sources);
    memcpy(uses + info->source_count, test.sources, sizeof test.sources);
    memcpy(types, info->sources, info->source_count);
    memcpy(types + info->source_count, gll_gcn_ops[test.op].sources, 2);
    gcn_operand result = info->result_count ? new_result(s, info, *info->results) : first;
    gll_gcn_append(s, op, &result, info->result_count, uses, types)->immediate = (int32_t)test.op;
    return result;
}

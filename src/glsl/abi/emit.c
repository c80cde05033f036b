/* Lets a geometry shader's outputs be private variables, which each emitted vertex copies to their
 * slots. With x for gl_GlobalInvocationID.x, and M for max_vertices:
 *
 *     out vec4 colour;        vec4 colour;  buffer vec4 colours[];  buffer uint emitted[][1 + M];
 *                             uint count, open;
 *     EmitStreamVertex(s);    if (count < M) {
 *                                 colours[x * M + count] = colour;
 *                                 emitted[x][1 + count] = s | (open & 1 << s ? 0 : STARTS_STRIP);
 *                                 count++;  open |= 1 << s;
 *                             }
 *     EndStreamPrimitive(s);  open &= ~(1 << s);
 *     main();                 main();  emitted[x][0] = count;
 */
#include "glsl/abi/slots.h"
#include "ir/share.h"

typedef struct lowerer {
    const ir_interface *interface;
    ir_var *global_id;
    ir_var *emitted;
    ir_var *count;
    ir_var *open; /* a bit for each stream that is amid a strip */
    ir_function *emit;
} lowerer;

static ir_value *own_word(lowerer *l, ir_builder *b, ir_value *index)
{
    return gll_ir_array_ref(b, abi_element(b, l->emitted, abi_global_x(b, &l->global_id)), index);
}

static void store_outputs(lowerer *l, ir_builder *b, ir_block *block)
{
    ir_value *first = ir_mul_imm(b, abi_global_x(b, &l->global_id), l->interface->output_vertices);
    ir_value *vertex = ir_add(b, first, ir_load(b, l->count));
    ir_for_each_stmt (stmt, &b->shader->body) {
        ir_var *var = abi_declared_as(stmt, IR_MODE_OUTPUT);
        const gll_slot *slot = var ? abi_slot_of(l->interface, var) : NULL;
        if (!slot || slot->rate != GLL_PER_VERTEX)
            continue;
        ir_var *array = abi_declare_slot(b, l->interface, slot, var->type);
        abi_make_private(b->shader, var);
        gll_ir_link(block, NULL, gll_ir_assign(b, abi_element(b, array, vertex), ir_load(b, var)));
    }
}

static ir_value *bit_of(ir_builder *b, ir_value *stream)
{
    return ir_shl(b, ir_uint(b, 1), stream);
}

static void define_emit(lowerer *l, ir_builder *b)
{
    l->emit = gll_ir_function(b, "emit_vertex", &gll_ir_void_type);
    ir_value *stream =
        ir_load(b, gll_ir_add_parameter(b, l->emit, "stream", ir_scalar_type(IR_UINT), IR_MODE_IN));
    ir_value *count = ir_load(b, l->count), *open = ir_load(b, l->open);
    ir_value *bit = bit_of(b, stream), *next = ir_add_imm(b, count, 1);
    ir_value *flags = ir_select(b, ir_nequal_imm(b, ir_and(b, open, bit), 0), stream,
                                ir_or_imm(b, stream, GLL_EMITTED_STARTS_STRIP));

    ir_stmt *test =
        gll_ir_statement(b, IR_IF, ir_less_imm(b, count, l->interface->output_vertices));
    store_outputs(l, b, test->blocks);
    gll_ir_link(test->blocks, NULL, gll_ir_assign(b, own_word(l, b, next), flags));
    gll_ir_link(test->blocks, NULL, gll_ir_assign(b, count, next));
    gll_ir_link(test->blocks, NULL, gll_ir_assign(b, open, ir_or(b, open, bit)));
    gll_ir_append(b, &l->emit->body, test);
    gll_ir_link(&b->shader->body, NULL, gll_ir_define(b, l->emit));
}

static void lower_statement(ir_iter *it, ir_stmt *stmt)
{
    if (stmt->kind != IR_EMIT_VERTEX && stmt->kind != IR_END_PRIMITIVE)
        return;
    const lowerer *l = it->context;
    ir_builder *b = &it->builder;
    ir_value *stream = ir_and_imm(b, ir_convert(b, stmt->src[0], IR_UINT), GLL_EMITTED_STREAM);
    if (stmt->kind == IR_EMIT_VERTEX) {
        gll_ir_insert_before(it, gll_ir_call(b, l->emit, NULL, 1, &stream));
    } else {
        ir_value *others = ir_bit_not(b, bit_of(b, stream));
        gll_ir_insert_before(it, ir_assign(b, l->open, ir_and(b, ir_load(b, l->open), others)));
    }
    gll_ir_remove(it);
}

void gll_abi_lower_emits(ir_shader *shader, ir_interface *interface)
{
    if (shader->stage != GLL_STAGE_GEOMETRY)
        return;
    ir_builder b = {.shader = shader};
    const ir_type *words =
        gll_ir_array_type(shader, b.at, ir_scalar_type(IR_UINT), 1 + interface->output_vertices, 0);
    gll_slot *slot = gll_abi_add_slot(shader->job, interface, GLL_SLOT_EMITTED, "emitted");
    slot->stride = slot->bytes = words->size;
    slot->is_written = true;

    lowerer l = {.interface = interface};
    l.emitted = abi_declare_slot(&b, interface, slot, words);
    l.count = abi_declare_uint(&b, "vertex_count");
    l.open = abi_declare_uint(&b, "open_strips");
    define_emit(&l, &b);
    gll_ir_iterate(shader, &(ir_visitor){.stmt = lower_statement, .context = &l});
    gll_ir_append(&b, &shader->body,
                  gll_ir_assign(&b, own_word(&l, &b, ir_uint(&b, 0)), ir_load(&b, l.count)));
}

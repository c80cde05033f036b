/* For the passes that read and write the slots of inputs and outputs, once those are laid out. */
#ifndef GLL_GLSL_ABI_SLOTS_H
#define GLL_GLSL_ABI_SLOTS_H

#include "glsl/abi/calls.h"
#include "glsl/abi/passes.h"

/* The slot of an input or an output that no pass has lowered yet; else null. */
static inline const gll_slot *abi_slot_of(const ir_interface *interface, const ir_var *var)
{
    ir_storage storage = ir_storage_of(var);
    bool has_one =
        (abi_is_supplied(var) || var->mode == IR_MODE_OUTPUT) && storage.kind == IR_STORAGE_BUFFER;
    return has_one ? &interface->slots.items[storage.slot] : NULL;
}

/* Declares a slot's buffer as an unsized array. Only what invocations read and write once each, at
 * their start and their end, may overlap another buffer. */
static inline ir_var *abi_declare_slot(ir_builder *b, const ir_interface *interface,
                                       const gll_slot *slot, const ir_type *element)
{
    const ir_type *type = gll_ir_array_type(b->shader, b->at, element, 0, slot->stride);
    ir_var *array =
        gll_ir_variable(b, slot->name, type, slot->is_written ? IR_MODE_STORAGE : IR_MODE_UNIFORM);
    if (slot->rate != GLL_PER_INVOCATION || slot->kind >= GLL_SLOT_PRIMITIVES)
        array->qualifiers = IR_RESTRICT;
    gll_ir_edit_extras(b->shader, array)->storage =
        (ir_storage){IR_STORAGE_BUFFER, (uint32_t)(slot - interface->slots.items), 0};
    return abi_declare_global(b, array);
}

static inline ir_value *abi_element(ir_builder *b, ir_var *array, ir_value *index)
{
    return gll_ir_array_ref(b, ir_load(b, array), index);
}

/* gl_GlobalInvocationID.x. `*id` is null at first, and then keeps the variable. */
static inline ir_value *abi_global_x(ir_builder *b, ir_var **id)
{
    if (!*id)
        *id = abi_declare_global(b, gll_ir_built_in_variable(b, GLL_BUILT_IN_GlobalInvocationID,
                                                             ir_vector_type(IR_UINT, 3),
                                                             IR_MODE_SYSTEM));
    return ir_component(b, ir_load(b, *id), 0);
}

/* A private uint, which starts as zero. */
static inline ir_var *abi_declare_uint(ir_builder *b, const char *name)
{
    return abi_declare_global(b, gll_ir_variable(b, name, ir_scalar_type(IR_UINT), IR_MODE_AUTO));
}

#endif

/* Traces opaque values to their uniforms. A private variable that holds one only lends its name,
 * and keeps the indices as they were:
 *
 *     t = combine_sampler(maps[i], linear);        t.index = i;
 *     i++;                                         i++;
 *     c = texture(t, p);                           c = a lookup in maps[t.index] with linear;
 */
#include "glsl/abi/sample/references.h"

#include "ir/arithmetic.h"

typedef struct sample_variable {
    bool has_varying_index; /* for a uniform */
    sample_handle *copied;  /* for a private variable: what it holds */
    ir_var *indices[2];     /* those of the texture and the sampler there */
} sample_variable;

static void note_varying_index(ir_iter *it, ir_value *value)
{
    sample_variable *variables = it->context;
    if (value->kind == IR_ARRAY_REF && !ir_is_constant(value->src[1]) &&
        sample_holds_textures(value->type, true) && ir_root_var(value))
        variables[ir_root_var(value)->id].has_varying_index = true;
}

sample_references gll_sample_find_references(ir_shader *shader, bool with_images)
{
    sample_variable *variables =
        UTIL_NEW_ARRAY(shader->job->scratch, sample_variable, shader->var_count);
    bool has_arrays = false;
    ir_for_each_stmt (stmt, &shader->body) {
        has_arrays |= stmt->kind == IR_DECLARE && stmt->var->type->base != IR_OPAQUE &&
                      sample_holds_textures(stmt->var->type, with_images);
    }
    if (has_arrays)
        gll_ir_iterate(shader, &(ir_visitor){.value = note_varying_index, .context = variables});
    return (sample_references){.variables = variables};
}

/* ---- Resolving ---- */

static _Noreturn void refuse(ir_builder *b, const ir_var *var, const char *reason)
{
    gll_fail(b->shader->job, GLL_ERROR_UNSUPPORTED, b->at, "cannot sample '%s': %s",
             var ? var->name : "a texture", reason);
}

static void apply_index(const sample_references *references, ir_builder *b,
                        sample_reference *reference, const ir_value *ref)
{
    uint32_t length = ref->src[0]->type->length, shown = length;
    ir_value *index = ref->src[1];
    if (!ir_is_numeric(index->type))
        refuse(b, reference->root, "the type of its index is unknown");
    if (reference->index || !ir_is_constant(index) ||
        references->variables[reference->root->id].has_varying_index) {
        index = ir_convert(b, index, IR_UINT);
        reference->index =
            reference->index ? ir_add(b, ir_mul_imm(b, reference->index, length), index) : index;
        reference->length *= length;
    } else {
        shown = (uint32_t)index->bits[0];
        reference->element = reference->element * length + shown;
    }
    reference->path = gll_arena_format(b->shader->job->scratch, "%s[%u]", reference->path, shown);
}

sample_handle gll_sample_resolve(const sample_references *references, ir_builder *b,
                                 const ir_value *value)
{
    const ir_var *var = ir_root_var(value);
    if (!var || value->type->base == IR_UNKNOWN || value->type->base == IR_UNDEFINED)
        refuse(b, var, "the input does not say which texture it is");
    if (value->kind == IR_VAR_REF && var->mode != IR_MODE_UNIFORM) {
        if (!references->variables[var->id].copied)
            refuse(b, var, "it is neither a uniform nor a copy of one");
        return *references->variables[var->id].copied;
    }

    sample_reference reference = {.root = var, .path = var->name, .length = 1};
    if (value->kind != IR_VAR_REF)
        reference = gll_sample_resolve(references, b, value->src[0]).texture;
    if (value->kind == IR_ARRAY_REF)
        apply_index(references, b, &reference, value);
    if (value->kind == IR_RECORD_REF)
        reference.path =
            gll_arena_format(b->shader->job->scratch, "%s.%s", reference.path, value->name);
    reference.type = value->type;
    return (sample_handle){reference, reference};
}

/* ---- Copies ---- */

static bool is_same_part(const sample_reference *a, const sample_reference *b)
{
    return a->root == b->root && !strcmp(a->path, b->path);
}

static void keep_index(ir_iter *it, sample_reference *reference, ir_var *kept)
{
    if (!reference->index)
        return;
    gll_ir_insert_before(it, ir_assign(&it->builder, kept, reference->index));
    reference->index = ir_load(&it->builder, kept);
}

static void note_copy(sample_references *references, ir_iter *it, const ir_value *target,
                      sample_handle handle)
{
    ir_builder *b = &it->builder;
    sample_variable *variable = &references->variables[ir_root_var(target)->id];
    if (target->kind != IR_VAR_REF || !variable->indices[0])
        refuse(b, ir_root_var(target), "only a whole private variable can hold a texture's copy");
    if (variable->copied && !(is_same_part(&variable->copied->texture, &handle.texture) &&
                              is_same_part(&variable->copied->sampler, &handle.sampler)))
        refuse(b, target->var, "it holds different textures or samplers at different times");
    keep_index(it, &handle.texture, variable->indices[0]);
    keep_index(it, &handle.sampler, variable->indices[1]);
    variable->copied = util_duplicate(b->shader->job->scratch, &handle, sizeof handle);
    if (ir_without_arrays(target->type)->base == IR_OPAQUE)
        gll_ir_remove(it);
}

static void declare_indices(sample_references *references, ir_iter *it, const ir_var *var)
{
    ir_builder *b = &it->builder;
    for (unsigned i = 0; i < 2; i++) {
        ir_var *index = gll_ir_temporary(b, "index", ir_scalar_type(IR_UINT));
        references->variables[var->id].indices[i] = index;
        gll_ir_insert_before(it, gll_ir_declare(b, index));
    }
    references->has_copies = true;
}

void gll_sample_follow_copies(sample_references *references, ir_iter *it, ir_stmt *stmt)
{
    ir_builder *b = &it->builder;
    if (stmt->kind == IR_DECLARE) {
        if (ir_is_private(stmt->var) && sample_holds_textures(stmt->var->type, false))
            declare_indices(references, it, stmt->var);
    } else if (stmt->kind == IR_ASSIGN) {
        if (sample_holds_textures(stmt->src[0]->type, false))
            note_copy(references, it, stmt->src[0],
                      gll_sample_resolve(references, b, stmt->src[1]));
    } else if (stmt->kind == IR_CALL && stmt->function->intrinsic == IR_INTRINSIC_combine_sampler) {
        sample_handle handle;
        handle.texture = gll_sample_resolve(references, b, stmt->src[1]).texture;
        handle.sampler = gll_sample_resolve(references, b, stmt->src[2]).sampler;
        if (stmt->src[0])
            note_copy(references, it, stmt->src[0], handle);
        else
            gll_ir_remove(it);
    }
}

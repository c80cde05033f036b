/* Mesa prints a block that has no instance name as its members, with no layout. A structure form
 * that is no variable's type supplies one, and makes them a block again:
 *
 *     (structure (block) B (member (offset=0) uint count) (member (offset=16) vec4 sum))
 *     (declare (shader_storage) uint count) (declare (shader_storage) vec4 sum)
 * becomes
 *     (declare (anonymous shader_storage) B B)
 *
 * and (var_ref sum) becomes (record_ref (var_ref B) sum). */
#include "ir/iterate.h"
#include "ir/text/parser.h"
#include "ir/typecheck.h"

typedef struct gathering {
    const ir_type *type;
    ir_var *var; /* null until a member is declared */
} gathering;

typedef struct member {
    gathering *block;
    uint32_t index;
} member;

/* By name, the members of the blocks that have no instance. */
static util_map list_members(text_parser *p)
{
    util_arena *scratch = p->job->scratch;
    util_map instances = {0}, members = {0};
    ir_for_each_stmt (stmt, &p->b.shader->body) {
        const ir_type *type = stmt->kind == IR_DECLARE ? ir_without_arrays(stmt->var->type) : NULL;
        if (type && type->is_block)
            *gll_map_entry(scratch, &instances, type->name, strlen(type->name)) = stmt->var;
    }
    util_for_each (item, &p->blocks) {
        const ir_type *type = *item;
        if (gll_map_find(&instances, type->name, strlen(type->name)))
            continue;
        gathering *block = util_duplicate(scratch, &(gathering){.type = type}, sizeof *block);
        for (uint32_t i = 0; i < type->length; i++) {
            const char *name = type->members[i].name;
            *gll_map_entry(scratch, &members, name, strlen(name)) =
                util_duplicate(scratch, &(member){block, i}, sizeof(member));
        }
    }
    return members;
}

/* The block promises only what all its members do, and asks for what any of them does. */
static void join_block(text_parser *p, ir_stmt *declaration, const member *found)
{
    enum { ASKED = IR_COHERENT | IR_VOLATILE, PROMISED = IR_READONLY | IR_WRITEONLY | IR_RESTRICT };
    const ir_var *var = declaration->var;
    gathering *block = found->block;
    const ir_type *stated = block->type->members[found->index].type;
    if (!gll_ir_same_type(stated, var->type))
        gll_ir_fail_type(p->job, var->at, "a member of a block",
                         gll_ir_type_name(p->job->scratch, stated), var->type);

    if (!block->var) {
        p->b.at = var->at;
        block->var = gll_ir_variable(&p->b, block->type->name, block->type, var->mode);
        block->var->qualifiers = IR_ANONYMOUS | PROMISED;
        ir_var_extra *extras = gll_ir_edit_extras(p->b.shader, block->var);
        for (ir_layout i = IR_LAYOUT_SET; i <= IR_LAYOUT_BINDING; i++)
            extras->layout[i] = ir_var_extras(var)->layout[i];
        gll_ir_link(&p->b.shader->body, declaration, gll_ir_declare(&p->b, block->var));
    }
    if (block->var->mode != var->mode || block->var->extra->layout[IR_LAYOUT_BINDING] !=
                                             ir_var_extras(var)->layout[IR_LAYOUT_BINDING])
        gll_fail(p->job, GLL_ERROR_INVALID, var->at,
                 "'%s' has another mode or binding than the earlier members of '%s'", var->name,
                 block->type->name);
    block->var->qualifiers &= var->qualifiers | ~(uint32_t)PROMISED;
    block->var->qualifiers |= var->qualifiers & ASKED;
    gll_ir_unlink(&p->b.shader->body, declaration);
}

static void visit_value(ir_iter *it, ir_value *value)
{
    const member *const *by_variable = it->context;
    const member *found = value->kind == IR_VAR_REF ? by_variable[value->var->id] : NULL;
    if (!found)
        return;
    ir_value *block = gll_ir_load(&it->builder, found->block->var);
    gll_ir_replace(it, gll_ir_record_ref(&it->builder, block, found->index));
}

void gll_text_gather_blocks(text_parser *p)
{
    ir_shader *shader = p->b.shader;
    util_map members = list_members(p);
    const member **by_variable =
        UTIL_NEW_ARRAY(p->job->scratch, const member *, shader->var_count + p->blocks.count);
    bool any = false;
    for (ir_stmt *stmt = shader->body.first, *next; stmt; stmt = next) {
        next = stmt->next;
        const ir_var *var = stmt->kind == IR_DECLARE ? stmt->var : NULL;
        if (!var || (var->mode != IR_MODE_STORAGE && var->mode != IR_MODE_UNIFORM))
            continue;
        by_variable[var->id] = gll_map_find(&members, var->name, strlen(var->name));
        if (by_variable[var->id]) {
            join_block(p, stmt, by_variable[var->id]);
            any = true;
        }
    }
    if (any)
        gll_ir_iterate(shader, &(ir_visitor){.value = visit_value, .context = by_variable});
}

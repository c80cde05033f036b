/* Turns structured control flow into the tree's ifs and loops.
 *
 * A block that a construct names (a merge, a continue target, a case) is awaited until its turn. A
 * branch to it only records a site: a scope that ends there. When its turn comes, it goes
 * - after the construct, if all control that leaves the construct's end is bound for it;
 * - else into its site, if there is just one: `if (c) continue; rest` is `if (!c) { rest }`;
 * - else under a flag, which its sites set.
 * So nothing is duplicated, a switch needs no loop, and a loop's step is always its last statement:
 *
 *     body: if (a) {                         loop {
 *               if (b) goto step;                reached = false;
 *               x;                               if (a) { if (!b) { x; reached = true; } }
 *           }                     becomes        else reached = true;
 *           y;                                   if (reached) y;
 *     step: i++; goto body;                      i++;
 *                                            }
 */
#include "spirv/import/declarations.h"
#include "spirv/import/instructions.h"
#include "util/map.h"

typedef struct flow_site {
    import_scope *scope;
    struct flow_site *next;
} flow_site;

typedef struct flow_loop {
    struct import_label *header;
    struct import_label *merge;
} flow_loop;

typedef struct import_label {
    const uint32_t *definition;
    enum { UNSEEN, AWAITED, IMPORTED } state;
    const flow_loop *loop; /* in which it is awaited */
    flow_site *sites;
    uint32_t site_count;
    uint32_t branches;  /* that have been seen */
    uint32_t phi_guess; /* the operand that the last search of its phis found */
} import_label;

typedef struct flow {
    importer *in;
    ir_builder *b;
    const flow_loop *loop; /* the innermost */
    uint32_t open_sites;   /* of all awaited blocks */
    UTIL_ARRAY(ir_stmt *) copies;
} flow;

/* A construct, as its merge block needs to know it. */
typedef struct flow_construct {
    import_scope *scope; /* that holds its statements */
    import_scope *base;  /* whose end all control from there falls to */
    uint32_t open_sites; /* before it */
} flow_construct;

/* Beyond this many levels a flag is used instead of the one site, to keep the tree shallow. */
enum { MOST_BORROWED_LEVELS = 16, MOST_CHAINED_LEVELS = MOST_BORROWED_LEVELS };

static void emit_region(flow *f, import_label *label, import_scope *base);

static import_label *label_of(flow *f, uint32_t id)
{
    importer *in = f->in;
    const uint32_t *definition = gll_spirv_expect(in->module, id, SpvOpLabel);
    if (definition < in->function->definition || definition > in->function->end)
        spirv_invalid(in->module, "block %%%u belongs to another function", id);
    import_item *item = &in->items[id];
    if (item->kind != IMPORT_LABEL) {
        *item = (import_item){.kind = IMPORT_LABEL, .label = UTIL_NEW(in->arena, import_label)};
        item->label->definition = definition;
    }
    return item->label;
}

static _Noreturn void fail_unstructured(flow *f, const import_label *label, const char *why)
{
    spirv_invalid(f->in->module, "unstructured control flow: block %%%u %s", label->definition[1],
                  why);
}

static import_scope *open_scope(flow *f, ir_block *block)
{
    importer *in = f->in;
    import_scope *scope = UTIL_NEW(in->arena, import_scope);
    *scope = (import_scope){block, in->scope, in->scope ? in->scope->depth + 1 : 0};
    if (scope->depth > GLL_MAX_NESTING)
        spirv_past_limit(in->module, "control flow nests deeper than %d levels", GLL_MAX_NESTING);
    in->function->nesting = UTIL_MAX(in->function->nesting, scope->depth);
    in->scope = scope;
    return scope;
}

static ir_stmt *emit(flow *f, ir_stmt_kind kind, ir_value *operand)
{
    ir_stmt *stmt = gll_ir_statement(f->b, kind, operand);
    import_emit(f->in, stmt);
    return stmt;
}

/* Returns null if an outer construct awaits it already, and so will place it. */
static import_label *await(flow *f, import_label *label)
{
    if (label->state == IMPORTED)
        fail_unstructured(f, label, "comes before the construct that it ends");
    if (label->state == AWAITED)
        return NULL;
    label->state = AWAITED;
    label->loop = f->loop;
    return label;
}

/* ---- Edges ---- */

static ir_var *phi_variable(importer *in, const uint32_t *phi)
{
    import_item *item = &in->items[phi[2]];
    if (item->kind != IMPORT_VALUE) {
        ir_var *var = gll_import_result_variable(in, phi, import_type(in, phi[1]));
        *item = (import_item){.kind = IMPORT_VALUE, .value = ir_load(&in->b, var)};
    }
    return item->value->var;
}

static uint32_t incoming_id(flow *f, const uint32_t *phi, import_label *to, uint32_t from)
{
    uint32_t count = (spirv_length(phi) - 3) / 2;
    for (uint32_t tried = 0; tried < count; tried++) {
        uint32_t pair = (to->phi_guess + tried) % count;
        spirv_spend(f->in->module, 1);
        if (phi[4 + 2 * pair] == from) {
            to->phi_guess = pair;
            return phi[3 + 2 * pair];
        }
    }
    spirv_invalid(f->in->module, "there is no value for the edge from block %%%u", from);
}

/* Whether a value reads a variable that was defined between two locations. */
static bool reads_between(const ir_value *value, gll_location first, gll_location end)
{
    if (value->kind == IR_VAR_REF)
        return value->var->at > first && value->var->at < end;
    for (unsigned i = 0; i < value->count; i++) {
        if (value->src[i] && reads_between(value->src[i], first, end))
            return true;
    }
    return false;
}

/* Ends a block's values. Phis are assigned all at once, so on a loop's back edge a value that reads
 * an earlier phi is saved first. */
static void assign_phis(flow *f, import_label *to, uint32_t from)
{
    importer *in = f->in;
    const uint32_t *branch = in->module->current;
    bool is_back_edge = f->loop && to == f->loop->header;
    f->copies.count = 0;
    for (const uint32_t *at = spirv_next(to->definition);; at = spirv_next(at)) {
        spirv_spend(in->module, 1);
        if (import_is_remark(in, at))
            continue;
        if (spirv_op(at) != SpvOpPhi)
            break;
        import_focus(in, at);
        ir_var *var = phi_variable(in, at);
        ir_value *value = gll_import_value(in, incoming_id(f, at, to, from));
        if (is_back_edge &&
            reads_between(value, spirv_offset(in->module, to->definition), f->b->at))
            value = gll_import_spill(in, 0, value);
        util_push(in->arena, &f->copies, gll_ir_assign(f->b, gll_import_load(in, var), value));
    }
    import_focus(in, branch);
    gll_import_flush(in);
    util_for_each (copy, &f->copies)
        import_emit(in, *copy);
}

static void add_site(flow *f, import_label *to)
{
    if (to->loop != f->loop)
        fail_unstructured(f, to, "lies outside the loop that branches to it");
    flow_site *site = UTIL_NEW(f->in->arena, flow_site);
    *site = (flow_site){f->in->scope, to->sites};
    to->sites = site;
    to->site_count++;
    f->open_sites++;
}

/* Follows a branch. Returns its target if that is to be emitted here and now. */
static import_label *follow(flow *f, uint32_t from, import_label *to)
{
    if (to->state == IMPORTED)
        fail_unstructured(f, to, "is entered again");
    assign_phis(f, to, from);
    to->branches++;
    if (to->state == UNSEEN)
        return to;
    if (f->loop && to == f->loop->merge)
        emit(f, IR_BREAK, NULL);
    else
        add_site(f, to);
    return NULL;
}

/* Emits all that an edge leads to into a block of a statement in `holder`. */
static void emit_arm(flow *f, import_scope *holder, ir_block *block, uint32_t from,
                     import_label *to)
{
    const uint32_t *branch = f->in->module->current;
    f->in->scope = holder;
    import_scope *arm = open_scope(f, block);
    emit_region(f, follow(f, from, to), arm);
    import_focus(f->in, branch);
}

static void guard_by_flag(flow *f, const import_label *label, import_scope *base)
{
    importer *in = f->in;
    ir_var *flag = gll_ir_variable(f->b, "reached", ir_scalar_type(IR_BOOL), IR_MODE_TEMPORARY);
    flag->numbered = true;
    gll_ir_link(base->block, base->block->first, ir_assign(f->b, flag, ir_bool(f->b, false)));
    gll_ir_link(base->block, base->block->first, gll_ir_declare(f->b, flag));
    for (const flow_site *site = label->sites; site; site = site->next)
        gll_ir_link(site->scope->block, NULL, ir_assign(f->b, flag, ir_bool(f->b, true)));
    in->scope = base;
    open_scope(f, &emit(f, IR_IF, ir_load(f->b, flag))->blocks[0]);
}

/* Moves to where an awaited block belongs. Returns it, or null if nothing reaches it. */
static import_label *arrive(flow *f, import_label *label, const flow_construct *construct)
{
    if (!label)
        return NULL;
    label->state = label->site_count ? UNSEEN : IMPORTED;
    f->open_sites -= label->site_count;
    if (!label->site_count)
        return NULL;
    if (f->open_sites == construct->open_sites)
        f->in->scope = construct->scope;
    else if (label->site_count == 1 &&
             label->sites->scope->depth <= construct->base->depth + MOST_BORROWED_LEVELS)
        f->in->scope = label->sites->scope;
    else
        guard_by_flag(f, label, construct->base);
    label->sites = NULL;
    label->site_count = 0;
    return label;
}

/* ---- Conditions and switches ---- */

static ir_value *negation(ir_builder *b, ir_value *condition)
{
    return ir_is_op(condition, IR_logic_not) ? condition->src[0] : ir_logic_not(b, condition);
}

static import_label *emit_condition(flow *f, const uint32_t *branch, uint32_t from,
                                    import_label *merge, import_scope *base)
{
    importer *in = f->in;
    ir_value *condition = gll_import_value(in, branch[1]);
    condition = gll_spirv_coerce(f->b, condition, ir_scalar_type(IR_BOOL));
    gll_import_flush(in);
    import_label *targets[] = {label_of(f, branch[2]), label_of(f, branch[3])};

    if (targets[0] == targets[1] && targets[0]->state == UNSEEN && !merge)
        return follow(f, from, targets[0]);

    /* With no merge block one side leaves the construct, and the other is what comes next. */
    if (!merge && (targets[0]->state == AWAITED || targets[1]->state == AWAITED))
        merge = targets[targets[0]->state == AWAITED];
    bool breaks_if_false = f->loop && targets[1] == f->loop->merge;
    bool breaks_if_true = f->loop && targets[0] == f->loop->merge;
    bool swap = breaks_if_false || (!breaks_if_true && targets[0]->state != UNSEEN) ||
                (targets[0] == merge && targets[1]->state == UNSEEN);
    merge = merge ? await(f, merge) : NULL;

    flow_construct construct = {in->scope, base, f->open_sites};
    ir_stmt *stmt = emit(f, IR_IF, swap ? negation(f->b, condition) : condition);
    emit_arm(f, construct.scope, &stmt->blocks[0], from, targets[swap]);
    emit_arm(f, construct.scope, &stmt->blocks[1], from, targets[!swap]);
    return arrive(f, merge, &construct);
}

/* Where a switch may go, and the literals that lead there. */
typedef struct flow_case {
    import_label *label;
    bool is_own; /* the switch awaits it: it is no merge or continue target */
    UTIL_ARRAY(uint64_t) literals;
} flow_case;

typedef UTIL_ARRAY(flow_case) flow_cases;

/* The default comes first, and lists the literals that lead elsewhere. */
static flow_cases gather_cases(flow *f, const uint32_t *instruction)
{
    importer *in = f->in;
    flow_cases cases = {0};
    util_map indices = {0};
    util_push(in->arena, &cases, (flow_case){.label = label_of(f, instruction[2])});
    uint32_t words = gll_spirv_case_words(in->module, instruction);
    for (const uint32_t *at = instruction + 3; at < spirv_next(instruction); at += words + 1) {
        const uint32_t *target = at + words;
        if (*target == instruction[2]) {
            cases.items[0].label->branches++;
            continue;
        }
        uint32_t **index = (uint32_t **)gll_map_entry(in->arena, &indices, target, sizeof *target);
        if (*index) {
            cases.items[**index].label->branches++;
        } else {
            *index = util_duplicate(in->arena, &cases.count, sizeof cases.count);
            util_push(in->arena, &cases, (flow_case){.label = label_of(f, *target)});
        }
        uint64_t literal = at[0] | (words == 2 ? (uint64_t)at[1] << 32 : 0);
        util_push(in->arena, &cases.items[**index].literals, literal);
        util_push(in->arena, &cases.items[0].literals, literal);
    }
    return cases;
}

/* A balanced tree, since a switch may have thousands of cases. */
static ir_value *is_one_of(flow *f, uint32_t selector, const uint64_t *literals, uint32_t count)
{
    if (count == 0)
        return ir_bool(f->b, false);
    if (count == 1)
        return ir_equal_imm(f->b, gll_import_value(f->in, selector), (int64_t)literals[0]);
    ir_value *first_half = is_one_of(f, selector, literals, count / 2);
    return ir_logic_or(f->b, first_half,
                       is_one_of(f, selector, literals + count / 2, count - count / 2));
}

/* A few cases form a chain of `else if`, which the default ends. More would nest too deeply, and
 * stand side by side. */
static void emit_case_tests(flow *f, uint32_t selector, uint32_t from, flow_cases cases)
{
    importer *in = f->in;
    import_scope *holder = in->scope;
    bool is_chain = holder->depth + cases.count <= MOST_CHAINED_LEVELS;
    const flow_case *otherwise = &cases.items[0];
    for (const flow_case *item = otherwise + 1; item < cases.items + cases.count; item++) {
        ir_stmt *test =
            emit(f, IR_IF, is_one_of(f, selector, item->literals.items, item->literals.count));
        emit_arm(f, holder, &test->blocks[0], from, item->label);
        in->scope = holder;
        if (is_chain)
            holder = open_scope(f, &test->blocks[1]);
    }
    if (!is_chain) {
        ir_value *is_listed =
            is_one_of(f, selector, otherwise->literals.items, otherwise->literals.count);
        open_scope(f, &emit(f, IR_IF, ir_logic_not(f->b, is_listed))->blocks[0]);
    }
    follow(f, from, otherwise->label);
}

/* A case goes after those that fall into it. They come just before it in the list, except that the
 * default may be anywhere in a chain. The last round takes cases that dead code falls into. */
static void import_cases(flow *f, flow_cases cases, import_scope *holder)
{
    const flow_construct never_alone = {holder, holder, UINT32_MAX};
    for (int round = 0; round < 3; round++) {
        util_for_each (item, &cases) {
            import_label *label = item->label;
            uint32_t all_branches = f->in->module->ids[label->definition[1]].uses;
            if (!item->is_own || (round < 2 && label->branches < all_branches))
                continue;
            item->is_own = false;
            arrive(f, label, &never_alone);
            emit_region(f, label, f->in->scope);
        }
    }
}

static import_label *emit_switch(flow *f, const uint32_t *instruction, uint32_t from,
                                 import_label *merge, import_scope *base)
{
    importer *in = f->in;
    if (!merge)
        spirv_invalid(in->module, "unstructured control flow: OpSelectionMerge must come first");
    gll_import_flush(in);
    merge = await(f, merge);
    flow_construct construct = {in->scope, base, f->open_sites};
    flow_cases cases = gather_cases(f, instruction);

    /* spirv-opt wraps a function in a switch with no cases, to turn returns into breaks. */
    if (cases.count == 1) {
        emit_region(f, follow(f, from, cases.items[0].label), construct.scope);
        return arrive(f, merge, &construct);
    }
    util_for_each (item, &cases)
        item->is_own = await(f, item->label) != NULL;
    emit_case_tests(f, instruction[1], from, cases);
    import_cases(f, cases, construct.scope);
    return arrive(f, merge, &construct);
}

/* ---- Blocks ---- */

/* Any instruction of a block but its label, its merge and its terminator. */
static void import_instruction(importer *in, const uint32_t *at)
{
    import_focus(in, at);
    in->precise = false;
    switch (spirv_op(at)) {
    case SpvOpPhi:
        if (in->items[at[2]].kind != IMPORT_VALUE)
            spirv_invalid(in->module, "phis must come first, in a block that is branched to");
        gll_import_load(in, phi_variable(in, at));
        break;
    case SpvOpLoad: gll_import_define(in, at, gll_import_read(in, at, at[3])); break;
    case SpvOpStore:
    case SpvOpCopyMemory: gll_import_store_or_copy(in, at); break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: gll_import_access_chain(in, at); break;
    case SpvOpArrayLength: gll_import_array_length(in, at); break;
    case SpvOpCopyObject: gll_import_copy_object(in, at); break;
    case SpvOpUndef: gll_import_constant(in, at); break;
    case SpvOpVariable: gll_import_variable(in, at); break;
    case SpvOpFunctionCall: gll_import_call(in, at); break;
    default:
        if (!gll_import_operation(in, at) && !gll_import_composite(in, at) &&
            !import_is_remark(in, at) && !gll_import_image_operation(in, at) &&
            !gll_import_atomic(in, at) && !gll_import_synchronization(in, at) &&
            !gll_import_subgroup_operation(in, at))
            spirv_unsupported(in->module, "this instruction is not supported in a function");
    }
}

static bool ends_block(SpvOp op)
{
    return (op >= SpvOpLoopMerge && op <= SpvOpUnreachable) || op == SpvOpFunctionEnd ||
           op == SpvOpTerminateInvocation;
}

static void emit_return(flow *f, const uint32_t *instruction)
{
    importer *in = f->in;
    const ir_type *type = in->function->function->result_type;
    ir_value *value = NULL;
    if (spirv_op(instruction) == SpvOpReturnValue)
        value = gll_spirv_coerce(f->b, gll_import_value(in, instruction[1]), type);
    else if (type->base != IR_VOID && spirv_op(instruction) == SpvOpReturn)
        spirv_invalid(in->module, "the function must return a value");
    else if (type->base != IR_VOID)
        value = gll_import_load(in, gll_import_temporary(in, 0, type));

    /* An empty body would make the function a prototype. */
    gll_import_flush(in);
    in->function->may_have_returned = true;
    if (value || in->scope->parent || !in->scope->block->first)
        emit(f, IR_RETURN, value);
}

/* Emits a block's instructions and its branch. Returns the block that follows on, or null. */
static import_label *emit_block(flow *f, const import_label *label, import_scope *base)
{
    importer *in = f->in;
    const uint32_t *at = spirv_next(label->definition);
    for (; !ends_block(spirv_op(at)); at = spirv_next(at))
        import_instruction(in, at);

    import_focus(in, at);
    in->precise = false;
    import_label *merge = spirv_op(at) == SpvOpSelectionMerge ? label_of(f, at[1]) : NULL;
    if (merge || spirv_op(at) == SpvOpLoopMerge)
        at = spirv_next(at);
    import_focus(in, at);
    uint32_t id = label->definition[1];
    switch (spirv_op(at)) {
    case SpvOpBranch: return follow(f, id, label_of(f, at[1]));
    case SpvOpBranchConditional: return emit_condition(f, at, id, merge, base);
    case SpvOpSwitch: return emit_switch(f, at, id, merge, base);
    case SpvOpReturn:
    case SpvOpReturnValue:
    case SpvOpUnreachable: emit_return(f, at); return NULL;
    case SpvOpKill:
    case SpvOpTerminateInvocation:
        gll_import_effect(in, gll_ir_statement(f->b, IR_DISCARD, NULL));
        return NULL;
    default: spirv_invalid(in->module, "block %%%u must end in a branch or a return", id);
    }
}

static import_label *emit_loop(flow *f, import_label *header, const uint32_t *merge_instruction)
{
    importer *in = f->in;
    import_focus(in, merge_instruction);
    import_scope *holder = in->scope;
    const flow_loop *outer = f->loop;
    flow_loop loop = {header, label_of(f, merge_instruction[1])};
    bool owns_merge = await(f, loop.merge) != NULL;
    if (loop.merge == header)
        fail_unstructured(f, header, "is its own merge block");
    uint32_t earlier_branches = loop.merge->branches;

    f->loop = &loop;
    await(f, header);
    import_label *step = await(f, label_of(f, merge_instruction[2]));
    import_scope *body = open_scope(f, &emit(f, IR_LOOP, NULL)->blocks[0]);
    flow_construct construct = {body, body, f->open_sites};
    emit_region(f, emit_block(f, header, body), body);
    emit_region(f, arrive(f, step, &construct), body);

    /* The sites of the back edge fall off the body's end, which repeats it. */
    f->open_sites -= header->site_count;
    header->state = IMPORTED;
    f->loop = outer;
    in->scope = holder;
    bool breaks = loop.merge->branches > earlier_branches;
    if (owns_merge) {
        loop.merge->state = breaks ? UNSEEN : IMPORTED;
        return breaks ? loop.merge : NULL;
    }
    /* Older producers let a loop merge at the outer loop's continue target. */
    if (breaks)
        add_site(f, loop.merge);
    return NULL;
}

/* Emits blocks from `label` on, until all control has left for awaited ones. */
static void emit_region(flow *f, import_label *label, import_scope *base)
{
    while (label) {
        const uint32_t *end = spirv_next(label->definition);
        while (!ends_block(spirv_op(end)))
            end = spirv_next(end);
        if (spirv_op(end) == SpvOpLoopMerge) {
            label = emit_loop(f, label, end);
        } else {
            label->state = IMPORTED;
            label = emit_block(f, label, base);
        }
    }
}

void gll_import_body(importer *in, import_function *function)
{
    const uint32_t *first_label = function->definition;
    while (spirv_op(first_label) != SpvOpLabel && spirv_op(first_label) != SpvOpFunctionEnd)
        first_label = spirv_next(first_label);
    for (function->end = first_label; spirv_op(function->end) != SpvOpFunctionEnd;)
        function->end = spirv_next(function->end);
    in->function = function;
    in->scope = NULL;
    import_focus(in, function->definition);
    if (first_label == function->end)
        spirv_invalid(in->module, "'%s' has no body", function->function->name);
    flow f = {.in = in, .b = &in->b};
    emit_region(&f, label_of(&f, first_label[1]), open_scope(&f, &function->function->body));
}

/* Prints any form of the DAG, a live node on each line. docs/back-end.md explains the text. */
#include "backend/dag/dag.h"
#include "util/number.h"

enum { DEEPEST_INDENT = 32 };

static const char *const TYPE_NAMES[] = {"", "bool", "word", "double"};
static const char *const SPACE_NAMES[] = {"read_only", "buffer", "shared",
                                          "private",   "table",  "memo"};
static const char *const ATOMIC_NAMES[] = {"add",  "and",  "or",   "xor",      "imin",
                                           "imax", "umin", "umax", "exchange", "compare_swap"};

static void print_operand(util_text *out, const dag_node *nodes, dag_ref ref)
{
    const dag_node *node = &nodes[ref];
    if (node->op == DAG_undef)
        util_put(out, "undef");
    else if (node->op != DAG_const)
        gll_text_format(out, "%%%u", ref);
    else if (node->type == DAG_BOOL)
        util_put(out, node->bits ? "true" : "false");
    else if (node->type == DAG_DOUBLE)
        gll_text_float(out, node->bits, 64);
    else
        gll_text_format(out, node->bits < 256 ? "%u" : "0x%x", (unsigned)node->bits);
}

static void print_access(util_text *out, const dag_node *node)
{
    const dag_access *access = &node->access;
    if (node->op == DAG_atomic)
        gll_text_format(out, " %s", ATOMIC_NAMES[access->atomic]);
    gll_text_format(out, " [%s%s", access->is_coherent ? "coherent " : "",
                    SPACE_NAMES[access->space]);
    if (access->space == DAG_READ_ONLY || access->space == DAG_BUFFER)
        gll_text_format(out, " %u", access->slot);
    gll_text_format(out, ", %u bytes", access->bytes);
    if (access->offset)
        gll_text_format(out, ", offset %d", (int32_t)access->offset);
    if (access->lane_stride)
        gll_text_format(out, ", stride %d", access->lane_stride);
    util_put(out, access->is_block ? ", block]" : "]");
}

static void print_details(util_text *out, const dag_node *node)
{
    switch (node->op) {
    case DAG_group_id:
    case DAG_group_count:
    case DAG_local_id: gll_text_format(out, " %c", "xyz"[node->component]); break;
    case DAG_ballot:
    case DAG_part: gll_text_format(out, ", %u", node->component); break;
    case DAG_buffer_size: gll_text_format(out, " %u", node->access.slot); break;
    case DAG_fence: util_put(out, node->scope == DAG_SCOPE_DEVICE ? " device" : " group"); break;
    default: break;
    }
}

static void print_node(util_text *out, const dag_node *nodes, dag_ref ref)
{
    const dag_node *node = &nodes[ref];
    if (node->type != DAG_VOID || node->uses) {
        const char *unit = dag_is_scalar(node)         ? " scalar"
                           : node->flags & DAG_UNIFORM ? " uniform"
                                                       : "";
        gll_text_format(out, "%%%u%s%s%s = ", ref, unit, node->type ? " " : "",
                        TYPE_NAMES[node->type]);
    }
    util_put(out, node->flags & DAG_SELDOM ? "seldom " : "");
    gll_text_format(out, "%s%s", node->flags & DAG_FAST_MATH ? "fast " : "",
                    gll_dag_ops[node->op].name);
    for (unsigned i = 0; i < node->count; i++) {
        util_put(out, i ? ", " : " ");
        print_operand(out, nodes, node->src[i]);
    }
    print_details(out, node);
    if (dag_op_is(node->op, DAG_OP_ACCESSES))
        print_access(out, node);
    util_put_char(out, '\n');
}

void gll_dag_print(util_text *out, const dag_program *program)
{
    if (program->vectors > 1)
        gll_text_format(out, "; %u vectors of lanes\n", program->vectors);
    if (program->private_bytes)
        gll_text_format(out, "; %u private bytes\n", program->private_bytes);
    if (program->table_words)
        gll_text_format(out, "; %u words of tables\n", program->table_words);

    unsigned depth = 0;
    for (dag_ref ref = 1; ref < program->count; ref++) {
        dag_op op = program->nodes[ref].op;
        if (dag_is_immediate(&program->nodes[ref]) || !dag_is_live(&program->nodes[ref]))
            continue;
        depth -= op == DAG_else || op == DAG_end_if || op == DAG_end_loop;
        gll_text_format(out, "%*s", 2 * (int)UTIL_MIN(depth, DEEPEST_INDENT), "");
        print_node(out, program->nodes, ref);
        depth += op == DAG_if || op == DAG_else || op == DAG_loop;
    }
}

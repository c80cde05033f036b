/* A program's stages, and the record of each variable that is seen from outside its stage. */
#ifndef GLL_LINK_PROGRAM_H
#define GLL_LINK_PROGRAM_H

#include "ir/build.h"
#include "link/link.h"
#include "util/map.h"

typedef struct link_stage link_stage;

typedef enum link_origin {
    LINK_DECLARED, /* by the source */
    LINK_MADE,     /* here, for something that the language lacks */
    LINK_DRIVERS,  /* a built-in, which is left alone */
} link_origin;

/* How often the code mentions a variable, as gll_link_count_uses last found. */
typedef struct link_uses {
    uint32_t all;
    uint32_t of_members;  /* as in `v.m` and `v[i].m` */
    uint32_t of_elements; /* as in `v[i]` */
    bool is_interpolated; /* by interpolateAt... */
    bool is_written;
} link_uses;

/* A resource, an input or an output. */
typedef struct link_item {
    ir_var *var; /* null once it is gone */
    ir_stmt *declaration;
    ir_var was; /* as the source had it */
    link_stage *stage;
    link_origin origin;
    link_uses uses;

    /* What it is one with: an input's output, or a resource's item in the first stage with it. */
    struct link_item *peer;
    struct link_item *reader;  /* an output's input */
    struct link_item *sibling; /* holds the last component of a retyped vector, if it has no room */
    struct link_item **pieces; /* one for each member, if it was split */
    ir_var *copy;              /* see gll_link_add_copy */
    bool is_words;             /* a block whose members have given way to an array of words */

    /* The block that a loose uniform has moved into. */
    const struct link_item *holder;
    uint32_t member;

    /* Behind a combined sampler. One that only fetches has no sampler. */
    const struct link_item *texture;
    const struct link_item *sampler;

    UTIL_ARRAY(const char *) notes; /* what the host must know; each goes after the item's name */
    struct item_names *names;       /* scratch for adapt/names.c, in the first of its peers */
} link_item;

struct link_stage {
    link_program *program;
    ir_shader *shader;
    util_source_map source;
    link_stage *previous; /* in the pipeline; null where the program does not have one */
    link_stage *next;
    UTIL_ARRAY(link_item *) items;
    UTIL_ARRAY(link_item *) items_by_id;
    ir_block *epilogue;       /* see gll_link_on_exit */
    const char *lost_setting; /* the name of one that the language lacks, or null */
};

struct link_program {
    gll_job *job;
    util_arena *arena;
    link_stage *stages; /* as they were given */
    size_t count;
    link_stage *first;
    util_map new_uniforms; /* by name: the first item that gll_link_add_uniform made */
    bool is_strict;        /* matching mends nothing that OpenGL would refuse */

    /* Known from gll_link_adapt on. SPIR-V counts as the newest GLSL of its environment. */
    glsl_language language;
    bool is_spirv;
    bool numbers_lone_varyings;
};

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define link_for_each_stage(stage, program)                                                        \
    for (link_stage *stage = (program)->first; stage; stage = stage->next)

/* Those that are still there and no built-ins, including any that are added meanwhile. */
#define link_for_each_item(item, stage)                                                            \
    for (link_item * item, **item##_at = NULL; !item##_at; item##_at = &item)                      \
        for (uint32_t item##_index = 0; (item = link_next_item(stage, &item##_index));)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline link_item *link_next_item(const link_stage *stage, uint32_t *index)
{
    while (*index < stage->items.count) {
        link_item *item = stage->items.items[(*index)++];
        if (item->var && item->origin != LINK_DRIVERS)
            return item;
    }
    return NULL;
}

/* Gives an item to each declaration that has none, and notes those that a pass has removed. */
void gll_link_list_items(link_stage *stage);

/* Declares a new variable ahead of `before`, or with null at the top. */
link_item *gll_link_add_item(link_stage *stage, ir_var *var, link_origin origin,
                             const link_item *before);

/* Declares a new loose uniform, which is one with those of its name that other stages have got. */
link_item *gll_link_add_uniform(link_stage *stage, const char *name, ir_base base);

/* Takes the variable as it is now for what the source had. */
void gll_link_remember(link_item *item);

void gll_link_remove(link_item *item);

/* Turns it into an ordinary global, which it returns. */
ir_var *gll_link_make_private(link_item *item);

__attribute__((format(printf, 2, 3))) void gll_link_note(link_item *item, const char *format, ...);

static inline link_item *link_item_of(const link_stage *stage, const ir_var *var)
{
    return var && var->id < stage->items_by_id.count ? stage->items_by_id.items[var->id] : NULL;
}

/* A built-in of the stage, or null. */
link_item *gll_link_find_built_in(const link_stage *stage, gll_built_in built_in);

/* A builder for the item's stage, whose errors are placed at its declaration. */
ir_builder gll_link_builder(const link_item *item);

/* "FILE:LINE", or as much as is known. */
const char *gll_link_where(const link_item *item);

const char *gll_link_stage_name(const link_stage *stage);

__attribute__((noreturn, cold, format(printf, 3, 4))) void
gll_link_fail(const link_item *item, gll_status status, const char *format, ...);

/* Fails as GLL_ERROR_INVALID with "this vertex shader " and the rest. */
__attribute__((noreturn, cold, format(printf, 3, 4))) void
gll_link_fail_stage(const link_stage *stage, gll_location at, const char *format, ...);

/* ---- What a variable is ---- */

static inline int32_t link_layout(const ir_var *var, ir_layout layout)
{
    return ir_var_extras(var)->layout[layout];
}

static inline bool link_has(const ir_var *var, ir_layout layout)
{
    return link_layout(var, layout) != IR_ABSENT;
}

static inline void link_set_layout(const link_item *item, ir_layout layout, int32_t number)
{
    if (link_layout(item->var, layout) != number)
        gll_ir_edit_extras(item->stage->shader, item->var)->layout[layout] = number;
}

static inline bool link_is_block(const ir_var *var)
{
    return ir_without_arrays(var->type)->is_block;
}

/* A uniform that the host sets by value. */
static inline bool link_is_loose(const ir_var *var)
{
    return var->mode == IR_MODE_UNIFORM && !link_is_block(var) &&
           ir_without_arrays(var->type)->base != IR_OPAQUE;
}

static inline bool link_is_varying(const link_item *item)
{
    return ir_is_varying(item->stage->shader->stage, &item->was);
}

/* The name that the host and the other stages know: a block's own, not its instance's. */
static inline const char *link_name(const ir_var *var)
{
    return link_is_block(var) ? ir_without_arrays(var->type)->name : var->name;
}

/* Of the compatibility profile, as gl_Vertex and gl_LightSource are. So is gl_FrontColorIn[i],
 * which stands for gl_in[i].gl_FrontColor. */
bool gll_link_is_legacy(const ir_var *var, gll_stage stage);

#endif

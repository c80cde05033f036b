/* The names that are taken. The second that wants `t` gets `t_1`; each name remembers the last
 * suffix that it gave, so that many of one name cost no more than as many different ones. */
#include "source/write/symbols.h"

#include "util/map.h"

typedef struct symbol {
    const char *text;
    struct symbol *for_locals; /* its legal form, once a local has wanted it */
    uint32_t last_suffix;
    bool is_taken;
} symbol;

typedef struct local_name {
    symbol *taken;
    symbol *stem;
    uint32_t suffix; /* 0 for none */
} local_name;

typedef struct given_name {
    const char *text; /* null until it is given */
    uint32_t length;
    bool is_global;
} given_name;

typedef UTIL_ARRAY(given_name) given_names;

struct glsl_symbols {
    util_map by_text;
    UTIL_ARRAY(local_name) locals; /* those in scope, the newest last */
    given_names variables;         /* by id, as are the functions */
    given_names functions;
};

void gll_glsl_start_symbols(glsl_writer *w)
{
    w->symbols = UTIL_NEW(w->arena, struct glsl_symbols);
}

/* ---- Taking names ---- */

static symbol *symbol_of(glsl_writer *w, const char *text)
{
    void **entry = gll_map_entry(w->arena, &w->symbols->by_text, text, strlen(text));
    if (!*entry)
        *entry = util_duplicate(w->arena, &(symbol){.text = text}, sizeof(symbol));
    return *entry;
}

bool gll_glsl_is_taken(const glsl_writer *w, const char *name)
{
    const symbol *found = gll_map_find(&w->symbols->by_text, name, strlen(name));
    return found && found->is_taken;
}

static const char *with_suffix(glsl_writer *w, const char *stem, uint32_t suffix)
{
    size_t length = strlen(stem), digits = 1;
    for (uint32_t rest = suffix; rest >= 10; rest /= 10)
        digits++;
    char *text = memcpy(util_allocate(w->arena, length + digits + 2), stem, length);
    if (text[length - 1] != '_')
        text[length++] = '_';
    for (; digits > 0; suffix /= 10)
        text[length + --digits] = (char)('0' + suffix % 10);

    /* `gl` is legal, but `gl_1` is not. */
    return length > sizeof "_webgl"
               ? text
               : gll_glsl_make_legal(w->arena, w->language, text, GLSL_NAME_MEMBER);
}

static symbol *legal_form(glsl_writer *w, const char *wanted, glsl_name_kind kind)
{
    symbol *own = symbol_of(w, wanted);
    if (kind == GLSL_NAME_LOCAL && own->for_locals)
        return own->for_locals;
    const char *text = gll_glsl_make_legal(w->arena, w->language, wanted, kind);
    symbol *legal = text == wanted ? own : symbol_of(w, text);
    if (kind == GLSL_NAME_LOCAL)
        own->for_locals = legal;
    return legal;
}

const char *gll_glsl_take_name(glsl_writer *w, const char *wanted, glsl_name_kind kind)
{
    symbol *stem = legal_form(w, wanted, kind), *taken = stem;
    while (taken->is_taken)
        taken = symbol_of(w, with_suffix(w, stem->text, ++stem->last_suffix));
    taken->is_taken = true;
    if (kind == GLSL_NAME_LOCAL)
        util_push(w->arena, &w->symbols->locals,
                  (local_name){taken, stem, taken == stem ? 0 : stem->last_suffix});
    return taken->text;
}

/* ---- Scopes ---- */

uint32_t gll_glsl_open_scope(glsl_writer *w)
{
    return w->symbols->locals.count;
}

void gll_glsl_close_scope(glsl_writer *w, uint32_t scope)
{
    while (w->symbols->locals.count > scope) {
        local_name local = util_pop(&w->symbols->locals);
        local.taken->is_taken = false;
        if (local.suffix)
            local.stem->last_suffix = local.suffix - 1;
    }
}

/* ---- Variables and functions ---- */

static given_name *name_at(glsl_writer *w, given_names *names, uint32_t id)
{
    if (id >= names->count) {
        util_reserve(w->arena, names, (size_t)id + 1);
        memset(names->items + names->count, 0,
               (names->capacity - names->count) * sizeof(given_name));
        names->count = names->capacity;
    }
    return &names->items[id];
}

static void give(given_name *name, const char *text, bool is_global)
{
    *name = (given_name){text, (uint32_t)strlen(text), is_global};
}

void gll_glsl_call_variable(glsl_writer *w, const ir_var *var, const char *name)
{
    give(name_at(w, &w->symbols->variables, var->id), name, true);
}

void gll_glsl_call_function(glsl_writer *w, const ir_function *function, const char *name)
{
    give(name_at(w, &w->symbols->functions, function->id), name, true);
}

const char *gll_glsl_declare_name(glsl_writer *w, const ir_var *var)
{
    given_name *name = name_at(w, &w->symbols->variables, var->id);
    if (!name->is_global)
        give(name, gll_glsl_take_name(w, var->name, GLSL_NAME_LOCAL), false);
    return name->text;
}

void gll_glsl_put_variable(glsl_writer *w, const ir_var *var)
{
    given_name *name = name_at(w, &w->symbols->variables, var->id);
    if (!name->text)
        give(name, gll_glsl_take_name(w, var->name, GLSL_NAME_GLOBAL), true);
    util_put_bytes(w->out, name->text, name->length);
}

bool gll_glsl_is_bare(glsl_writer *w, const ir_var *var)
{
    const given_name *name = name_at(w, &w->symbols->variables, var->id);
    return name->text && name->length == 0;
}

void gll_glsl_put_function_name(glsl_writer *w, const ir_function *function)
{
    given_name *name = name_at(w, &w->symbols->functions, function->id);
    if (!name->text)
        give(name, gll_glsl_take_name(w, function->name, GLSL_NAME_CALLABLE), true);
    util_put_bytes(w->out, name->text, name->length);
}

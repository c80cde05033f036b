/* Evaluates constant expressions: literals, arithmetic, constructors, built-ins, and the constants
 * and macros whose meaning is sure without preprocessing. Anything else gives null. */
#include "source/polyfill/fold.h"

#include "ir/arithmetic.h"
#include "source/polyfill/builtins.h"
#include "source/polyfill/define.h"
#include "source/write/code/code.h"

enum { MAX_DEPTH = 64 };

/* A word that the source declares or defines. */
typedef struct known_name {
    const scan_token *declaration; /* null if there are several, so that only scope could tell */
    ir_value *value;
    bool is_evaluated;
    bool declares; /* a macro with a declaration in its body */
} known_name;

struct polyfill_folder {
    ir_builder b; /* simplifies, so that operations on constants give constants */
    util_arena *arena;
    util_map names;
    const scan_token *at;
    unsigned depth;
    bool wrote_bit_cast;
    bool may_use_names; /* not in a macro's body, where a word may be a parameter */
};

static const struct {
    const char *symbol;
    ir_op op;
    bool takes_floats;
} binary_operators[] = {
    {"|", IR_bit_or, false}, {"^", IR_bit_xor, false}, {"&", IR_bit_and, false},
    {"<<", IR_shl, false},   {">>", IR_shr, false},    {"+", IR_add, true},
    {"-", IR_sub, true},     {"*", IR_mul, true},      {"/", IR_div, true},
    {"%", IR_mod, false},
};

static ir_value *read_expression(polyfill_folder *f, unsigned precedence);
static ir_value *read_unary(polyfill_folder *f);

static bool accept(polyfill_folder *f, const char *symbol)
{
    bool is_there = scan_is(f->at, symbol);
    f->at += is_there;
    return is_there;
}

static ir_value *read_number(polyfill_folder *f, const scan_token *token)
{
    scan_number number = gll_scan_number(token);
    if (number.width < 32 || number.bits > util_low_mask(number.width))
        return NULL;
    ir_base base = number.kind != SCAN_FLOAT
                       ? ir_integer_base(number.width, number.kind == SCAN_SIGNED)
                   : number.width == 64 ? IR_DOUBLE
                                        : IR_FLOAT;
    return gll_ir_splat(&f->b, ir_scalar_type(base), number.bits);
}

/* Reads a list in parentheses, and returns its length; 0 on failure. */
static unsigned read_arguments(polyfill_folder *f, ir_value *arguments[IR_MAX_OPERANDS])
{
    unsigned count = 0;
    while (count < IR_MAX_OPERANDS && accept(f, count ? "," : "(")) {
        arguments[count] = read_expression(f, 0);
        if (!arguments[count++])
            return 0;
    }
    return accept(f, ")") ? count : 0;
}

static ir_value *read_constructor(polyfill_folder *f, const ir_type *type)
{
    ir_value *arguments[IR_MAX_OPERANDS];
    unsigned count = read_arguments(f, arguments);
    if (count == 1 && ir_is_scalar(arguments[0]->type))
        return ir_broadcast(&f->b, ir_convert(&f->b, arguments[0], type->base), type->rows);

    uint64_t bits[4];
    unsigned filled = 0;
    for (unsigned i = 0; i < count; i++) {
        if (filled == type->rows)
            return NULL;
        const ir_value *part = ir_convert(&f->b, arguments[i], type->base);
        for (unsigned j = 0; j < part->type->rows && filled < type->rows; j++)
            bits[filled++] = part->bits[j];
    }
    return filled == type->rows ? gll_ir_constant(&f->b, type, bits) : NULL;
}

static bool takes(polyfill_overload overload, ir_value *const *arguments)
{
    const polyfill_signature *signature = overload.builtin->signature;
    for (unsigned i = 0; i < signature->count; i++) {
        const ir_type *type = gll_polyfill_type(overload, signature->parameters[i].shape);
        if (signature->parameters[i].is_out || arguments[i]->type->rows != type->rows ||
            !polyfill_converts(arguments[i]->type->base, type->base))
            return false;
    }
    return true;
}

/* Overloads come in the order of the conversions, so the first that fits is the best. */
static ir_value *read_call(polyfill_folder *f, const polyfill_builtin *builtin)
{
    const polyfill_signature *signature = builtin->signature;
    ir_value *arguments[IR_MAX_OPERANDS] = {0};
    if (read_arguments(f, arguments) != signature->count)
        return NULL;
    for (polyfill_overload overload = {.builtin = builtin};
         gll_polyfill_next_overload(&overload);) {
        if (!takes(overload, arguments))
            continue;
        for (unsigned i = 0; i < signature->count; i++) {
            ir_base base = gll_polyfill_type(overload, signature->parameters[i].shape)->base;
            arguments[i] = ir_convert(&f->b, arguments[i], base);
        }
        return gll_polyfill_build(&f->b, overload, arguments);
    }
    return NULL;
}

/* A macro counts only if its body is one operand, which no operator around its use can split. */
static ir_value *read_macro(polyfill_folder *f, const scan_token *name)
{
    f->at = name + 1;
    ir_value *value = scan_has_parameters(name) ? NULL : read_unary(f);
    return f->at->kind == SCAN_NEWLINE ? value : NULL;
}

static ir_value *read_constant(polyfill_folder *f, const scan_token *name)
{
    const scan_token *before = name - 2 - gll_scan_is_any(name - 2, "lowp mediump highp");
    if (!scan_is(before, "const") || !scan_is(name + 1, "=") || name->in_directive)
        return NULL;
    const ir_type *type = gll_polyfill_named_type(name[-1].text, name[-1].length);
    f->at = name + 2;
    ir_value *value = type ? read_expression(f, 0) : NULL;
    if (!value || !gll_scan_is_any(f->at, "; ,") || value->type->rows != type->rows)
        return NULL;
    return ir_convert(&f->b, value, type->base);
}

static ir_value *value_of_name(polyfill_folder *f, known_name *name)
{
    if (!name->is_evaluated && name->declaration) {
        name->is_evaluated = true; /* first, in case it names itself */
        const scan_token *resume = f->at;
        bool is_macro = scan_is_directive(name->declaration - 2, "define");
        name->value = (is_macro ? read_macro : read_constant)(f, name->declaration);
        f->at = resume;
    }
    return name->value;
}

static ir_value *read_word(polyfill_folder *f, const scan_token *word)
{
    known_name *name = scan_find(&f->names, word);
    if (name)
        return f->may_use_names ? value_of_name(f, name) : NULL;
    const polyfill_builtin *builtin = gll_polyfill_find(word->text, word->length);
    if (builtin)
        return read_call(f, builtin);
    const ir_type *type = gll_polyfill_named_type(word->text, word->length);
    return type ? read_constructor(f, type) : NULL;
}

static ir_value *read_prefixed(polyfill_folder *f, const scan_token *symbol)
{
    if (scan_is(symbol, "(")) {
        ir_value *inner = read_expression(f, 0);
        return accept(f, ")") ? inner : NULL;
    }
    ir_value *operand = gll_scan_is_any(symbol, "+ - ~") ? read_unary(f) : NULL;
    if (!operand || scan_is(symbol, "+"))
        return operand;
    if (scan_is(symbol, "-"))
        return ir_neg(&f->b, operand);
    return ir_is_integer(operand->type->base) ? ir_bit_not(&f->b, operand) : NULL;
}

static ir_value *read_unary(polyfill_folder *f)
{
    const scan_token *token = f->at;
    if (f->depth == MAX_DEPTH || token->kind == SCAN_END || token->kind == SCAN_NEWLINE)
        return NULL;
    f->at++;
    f->depth++;
    ir_value *value = token->kind == SCAN_NUMBER ? read_number(f, token)
                      : token->kind == SCAN_WORD ? read_word(f, token)
                                                 : read_prefixed(f, token);
    f->depth--;
    return value;
}

static ir_value *combine(polyfill_folder *f, const scan_token *symbol, ir_value *left,
                         ir_value *right)
{
    size_t row = 0;
    while (!scan_is(symbol, binary_operators[row].symbol)) {
        if (++row == UTIL_COUNT(binary_operators))
            return NULL;
    }
    ir_op op = binary_operators[row].op;
    ir_base base = UTIL_MAX(left->type->base, right->type->base);
    bool sizes_fit =
        left->type->rows == right->type->rows || left->type->rows == 1 || right->type->rows == 1;
    if (!sizes_fit || (ir_is_float(base) && !binary_operators[row].takes_floats))
        return NULL;
    if (op == IR_shl || op == IR_shr)
        return ir_op2(&f->b, op, left, right);
    if (!polyfill_converts(left->type->base, base) || !polyfill_converts(right->type->base, base))
        return NULL;
    return ir_op2(&f->b, op, ir_convert(&f->b, left, base), ir_convert(&f->b, right, base));
}

/* Reads operands and the operators between them that bind more tightly than `precedence`. */
static ir_value *read_expression(polyfill_folder *f, unsigned precedence)
{
    ir_value *left = read_unary(f);
    while (left && gll_scan_precedence(f->at) > precedence) {
        const scan_token *symbol = f->at++;
        ir_value *right = read_expression(f, gll_scan_precedence(symbol));
        left = right ? combine(f, symbol, left, right) : NULL;
    }
    return left;
}

static bool introduces_name(const scan_token *word, unsigned parentheses)
{
    if (word[-2].kind == SCAN_DIRECTIVE)
        return scan_is(word - 1, "undef");
    if (scan_is(word - 1, ","))
        return scan_is(word + 1, "=") || (parentheses == 0 && gll_scan_is_any(word + 1, "; , ["));
    return gll_scan_is_declared(word) && gll_scan_is_any(word + 1, "= ; , ( ) [");
}

static known_name *note_name(polyfill_folder *f, const scan_token *word, bool is_sure)
{
    void **entry = scan_entry(f->arena, &f->names, word);
    const scan_token *only_declaration = is_sure && !*entry ? word : NULL;
    if (!*entry)
        *entry = UTIL_NEW(f->arena, known_name);
    known_name *name = *entry;
    name->declaration = only_declaration;
    return name;
}

static bool is_declaring_macro(const polyfill_folder *f, const scan_token *word)
{
    const known_name *name = scan_is(word + 1, "(") ? scan_find(&f->names, word) : NULL;
    return name && name->declares;
}

/* After `#define LOCAL(x) int x = 7;`, the words in LOCAL(...) may be declared there too. */
static void note_names(polyfill_folder *f, const scan_token *tokens)
{
    known_name *macro = NULL; /* whose definition this is */
    unsigned parentheses = 0;
    unsigned arguments_depth = 0; /* in a use of such a macro, its count of parentheses */
    scan_for_each (token, tokens) {
        parentheses = scan_is(token, ";") ? 0 : parentheses + scan_is(token, "(");
        parentheses -= parentheses > 0 && scan_is(token, ")");
        arguments_depth = parentheses < arguments_depth ? 0 : arguments_depth;
        macro = token->kind == SCAN_NEWLINE ? NULL : macro;
        if (token->kind != SCAN_WORD)
            continue;
        if (macro)
            macro->declares |= arguments_depth || gll_scan_is_declared(token);
        if (arguments_depth && !scan_is(token + 1, "(") &&
            !gll_polyfill_named_type(token->text, token->length))
            note_name(f, token, false);
        else if (scan_is_directive(token - 2, "define"))
            macro = note_name(f, token, true);
        else if (introduces_name(token, parentheses))
            note_name(f, token, true);
        else if (!arguments_depth && is_declaring_macro(f, token))
            arguments_depth = parentheses + 1;
    }
}

polyfill_folder *gll_polyfill_folder(gll_job *job, const scan_token *tokens)
{
    polyfill_folder *f = UTIL_NEW(job->arena, polyfill_folder);
    f->b = (ir_builder){.shader = gll_ir_shader_create(job), .simplifies = true};
    f->arena = job->arena;
    note_names(f, tokens);
    return f;
}

/* Always as a constructor, so that it can stand wherever a call can. */
static const char *spell(const polyfill_folder *folder, const ir_value *constant)
{
    util_text text = {.arena = folder->arena};
    gll_glsl_put_constant(gll_glsl_writer(folder->b.shader, &gll_polyfill_language, &text),
                          constant);
    const char *spelling = gll_text_string(&text);
    return ir_is_scalar(constant->type)
               ? gll_arena_format(folder->arena, "%s(%s)", constant->type->name, spelling)
               : spelling;
}

const scan_token *gll_polyfill_fold_call(polyfill_folder *folder, scan_editor *editor,
                                         const scan_token *name)
{
    if (!scan_is(name + 1, "(") || scan_is(name - 1, ".") || scan_find(&folder->names, name))
        return NULL;
    folder->at = name;
    folder->may_use_names = !name->in_directive;
    const ir_value *value = read_unary(folder);
    if (!value)
        return NULL;

    const char *spelling = spell(folder, value);

    /* Infinities, NaNs and subnormals are written as their bits. */
    static const char BIT_CAST[] = "uintBitsToFloat";
    if (strstr(spelling, BIT_CAST)) {
        if (gll_map_find(&folder->names, BIT_CAST, strlen(BIT_CAST)))
            return NULL;
        folder->wrote_bit_cast = true;
    }
    gll_scan_replace(editor, name, folder->at - 1, spelling);
    return folder->at - 1;
}

bool gll_polyfill_wrote_bit_cast(const polyfill_folder *folder)
{
    return folder && folder->wrote_bit_cast;
}

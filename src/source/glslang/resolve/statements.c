/* Reads statements, for their scopes and for the declarations and expressions in them. */
#include "source/glslang/resolve/resolver.h"

/* A declaration or an expression. A token that starts neither is skipped. */
static void read_simple(resolver *r)
{
    const scan_token *first = r->at;
    if (gll_resolve_is_at_declaration(r)) {
        gll_resolve_declaration(r);
        return;
    }
    resolve_value value = gll_resolve_expression(r);
    gll_resolve_use(r, &value);
    if (!resolve_accept(r, ";") && !resolve_accept(r, ":") && r->at == first)
        resolve_advance(r);
}

static void read_until(resolver *r, const char *closing, void (*read)(resolver *))
{
    while (r->at->kind != SCAN_END && !resolve_accept(r, closing))
        read(r);
}

static void read_in_scope(resolver *r)
{
    uint32_t scope = gll_resolve_open_scope(r);
    gll_resolve_statement(r);
    gll_resolve_close_scope(r, scope);
}

/* What the parentheses declare lasts through the body. */
static void read_controlled(resolver *r)
{
    bool is_if = scan_is(resolve_advance(r), "if");
    uint32_t scope = gll_resolve_open_scope(r);
    if (resolve_accept(r, "("))
        read_until(r, ")", read_simple);
    read_in_scope(r);
    if (is_if && resolve_accept(r, "else"))
        gll_resolve_statement(r);
    gll_resolve_close_scope(r, scope);
}

void gll_resolve_statement(resolver *r)
{
    resolve_enter(r);
    while (scan_is(r->at, "[")) /* attributes */
        r->at = front_after(gll_front_closing(r->at));
    if (resolve_accept(r, "{")) {
        uint32_t scope = gll_resolve_open_scope(r);
        read_until(r, "}", gll_resolve_statement);
        gll_resolve_close_scope(r, scope);
    } else if (resolve_accept(r, "do")) {
        read_in_scope(r);
        gll_resolve_statement(r); /* as a `while` with an empty body */
    } else if (gll_scan_is_any(r->at, "if for while switch")) {
        read_controlled(r);
    } else {
        if (gll_scan_is_any(r->at, "return case"))
            resolve_advance(r);
        read_simple(r);
    }
    r->depth--;
}

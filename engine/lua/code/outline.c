// A recursive descent through the grammar in section 9 of the Lua 5.4 manual. It builds no tree, and ignores the
// precedence of operators. As each construct ends, it adds what it knows to the places of the functions inside it.
#include "lua/code/outline.h"

#include "base/hash.h"

#define HASH_BASE 0x9e3779b97f4a7c15U

// How far the parser has come. The difference of two marks describes the tokens between them.
typedef struct Mark {
    uint64_t hash;    // A polynomial in the tokens' hashes.
    uint64_t strings; // The sum of the hashes of those that are strings.
    size_t tokens, functions;
} Mark;

// A variable, a field or a call, such as `rooms[1].lamp:on`.
typedef struct Path {
    PwSpan text;
    uint64_t names;
    uint64_t context;
    uint32_t variable; // If the path is just a local variable, its index plus 1.
    bool is_global;    // If it is just a global one.
} Path;

typedef struct Parser {
    PwOutline *outline;
    PwLexer lexer;
    PwToken token;        // The next one.
    const char *last_end; // Of the one before it.
    Mark mark;
    uint32_t function; // The innermost open one.
    int loops;         // How many are open, in any function.
    PwIndices visible; // Variables, oldest first.
    PW_ARRAY(Path) targets;
} Parser;

static uint64_t hash_span(PwSpan span) { return pw_hash_bytes(0, span.begin, (size_t)(span.end - span.begin)); }
static PwSpan span_of(const char *text) { return (PwSpan){text, text + strlen(text)}; }
static bool same_text(PwSpan a, PwSpan b) {
    return a.end - a.begin == b.end - b.begin && !memcmp(a.begin, b.begin, (size_t)(a.end - a.begin));
}

static PwOutlineFunction *function_at(const Parser *p, size_t index) { return &p->outline->functions.items[index]; }
static PwOutlineVariable *variable_at(const Parser *p, size_t index) { return &p->outline->variables.items[index]; }

// Returns the text of the token that it passes.
static PwSpan advance(Parser *p) {
    PwSpan text = p->token.text;
    uint64_t hash = hash_span(text);
    p->mark.hash = p->mark.hash * HASH_BASE + hash;
    p->mark.strings += p->token.kind == PW_TOKEN_STRING ? hash : 0;
    p->mark.tokens++;
    function_at(p, p->function)->own_text = pw_hash(function_at(p, p->function)->own_text, hash);
    p->last_end = text.end;
    p->token = pw_next_token(&p->lexer);
    return text;
}

static bool is(const Parser *p, const char *text) {
    return p->token.kind && *p->token.text.begin == *text && same_text(p->token.text, span_of(text));
}

static bool is_any(const Parser *p, const char *const texts[]) {
    while (*texts && !is(p, *texts)) texts++;
    return *texts;
}

static bool accept(Parser *p, const char *text) {
    if (!is(p, text)) return false;
    advance(p);
    return true;
}

static uint64_t hash_since(const Parser *p, Mark start) {
    uint64_t power = 1;
    for (uint64_t n = p->mark.tokens - start.tokens, base = HASH_BASE; n; n >>= 1, base *= base)
        if (n & 1) power *= base;
    return p->mark.hash - start.hash * power;
}

// Adds the tokens since `start` to a context, unless there is a function among them, whose edits must not change it.
static uint64_t with_plain_value(const Parser *p, uint64_t context, Mark start) {
    return p->mark.functions == start.functions ? pw_hash(context, hash_since(p, start)) : context;
}

// Steps through the functions since a mark that lie directly in the open one. Returns NULL after the last.
static PwOutlineFunction *next_child(const Parser *p, Mark *from) {
    while (from->functions < p->mark.functions) {
        PwOutlineFunction *function = function_at(p, from->functions++);
        if (function->parent == p->function) return function;
    }
    return NULL;
}

static void add_context(Parser *p, Mark start, uint64_t context, uint64_t branch) {
    for (PwOutlineFunction *child; (child = next_child(p, &start));) {
        child->context = pw_hash(child->context, context);
        if (branch) child->branch = pw_hash(child->branch, branch);
    }
}

// A role ends with the innermost call. What lies further out is context.
static void add_role(Parser *p, Mark start, uint64_t role, PwSpan name, bool is_call) {
    for (PwOutlineFunction *child; (child = next_child(p, &start));) {
        uint64_t *hash = child->is_argument ? &child->context : &child->role;
        *hash = pw_hash(*hash, role);
        child->is_argument |= is_call;
        if (child->name.begin) continue;
        child->name = name;
        child->name_is_call = is_call;
    }
}

// The variable is not visible until `reveal` is called.
static uint32_t declare(Parser *p, PwSpan name) {
    PwOutlineVariable variable = {.name = name, .owner = p->function, .is_top_level = !p->function && !p->loops};
    pw_array_push(&p->outline->variables, variable);
    return (uint32_t)p->outline->variables.count - 1;
}

// The visible variable of that name, plus 1; or 0.
static uint32_t look_up(const Parser *p, PwSpan name) {
    for (size_t i = p->visible.count; i--;)
        if (same_text(variable_at(p, p->visible.items[i])->name, name)) return p->visible.items[i] + 1;
    return 0;
}

static void reveal(Parser *p, uint32_t first, size_t count) {
    for (uint32_t index = first; index < first + count; index++) {
        PwOutlineVariable *variable = variable_at(p, index);
        uint32_t hidden = look_up(p, variable->name);
        if (hidden && variable_at(p, hidden - 1)->owner == p->function)
            variable->hides = variable_at(p, hidden - 1)->hides + 1;
        variable->declared_at = p->last_end;
        pw_array_push(&p->visible, index);
    }
}

// Reads a name that stands for a variable. A global is a field of _ENV, so it is that which the function uses.
static Path read_variable(Parser *p) {
    PwSpan name = advance(p);
    uint32_t local = look_up(p, name), index = (local ? local : look_up(p, span_of("_ENV"))) - 1;
    PwOutlineVariable *variable = variable_at(p, index);
    for (uint32_t user = p->function; user != variable->owner; user = function_at(p, user)->parent) {
        pw_map_at(&p->outline->upvalues, (uint64_t)user << 32 | index, 0);
        variable->is_captured = true;
    }
    return (Path){.text = name,
                  .names = hash_span(name),
                  .context = local ? variable->origin : 0,
                  .variable = local,
                  .is_global = !local};
}

static void extend(const Parser *p, Path *path, uint64_t name) {
    *path =
        (Path){.text = {path->text.begin, p->last_end}, .names = pw_hash(path->names, name), .context = path->context};
}

static void read_expression(Parser *p);
static void read_statements(Parser *p);

// Reads from the parameters to `end`.
static void read_function(Parser *p, bool is_method) {
    uint32_t parent = p->function;
    PwOutlineFunction function = {.parent = parent, .line = p->token.line, .is_method = is_method};
    function.repeats = parent || p->loops;
    pw_array_push(&p->outline->functions, function);
    p->function = (uint32_t)p->mark.functions++;
    Mark start = p->mark;
    size_t visible = p->visible.count;

    PwSpan parameters = {.begin = advance(p).end};
    if (is_method) reveal(p, declare(p, span_of("self")), 1);
    function_at(p, p->function)->has_parameters = !is(p, ")");
    while (p->token.kind && !is(p, ")"))
        if (!accept(p, ",") && !accept(p, "...")) reveal(p, declare(p, advance(p)), 1);
    parameters.end = advance(p).begin;
    read_statements(p);

    PwOutlineFunction *done = function_at(p, p->function);
    done->parameters = parameters;
    done->last_line = p->token.line;
    done->end = advance(p).begin;
    done->text = hash_since(p, start) + is_method;
    done->own_text += is_method;
    done->tokens = p->mark.tokens - start.tokens;
    p->visible.count = visible;
    p->function = parent;
}

static bool is_at_key(const Parser *p) {
    if (p->token.kind != PW_TOKEN_WORD) return false;
    PwLexer ahead = p->lexer;
    return same_text(pw_next_token(&ahead).text, span_of("="));
}

// Returns a hash of the fields that hold no function.
static uint64_t read_table(Parser *p) {
    Mark table = p->mark;
    uint64_t plain = 0;
    advance(p);
    while (p->token.kind && !accept(p, "}")) {
        Mark field = p->mark;
        PwSpan key = {.begin = p->token.text.begin};
        if (accept(p, "[")) {
            read_expression(p);
            key.end = advance(p).end;
        } else if (is_at_key(p)) {
            key = advance(p);
        }
        uint64_t key_hash = with_plain_value(p, 0, field);
        if (key.end) advance(p);
        read_expression(p);
        if (key.end) add_role(p, field, key_hash, key, false);
        plain = with_plain_value(p, plain, field);
        if (!accept(p, ",")) accept(p, ";");
    }
    add_context(p, table, plain, 0);
    return plain;
}

static void read_arguments(Parser *p, Path *callee) {
    Mark call = p->mark;
    PwSpan name = callee->text;
    uint64_t role = callee->names;
    if (is(p, "{")) {
        callee->context = pw_hash(callee->context, read_table(p));
        add_role(p, call, role, name, true);
    } else if (accept(p, "(")) {
        while (p->token.kind && !accept(p, ")")) {
            Mark argument = p->mark;
            bool extends_name = p->token.kind == PW_TOKEN_STRING && p->mark.functions == call.functions;
            read_expression(p);
            add_role(p, argument, role, name, true);
            callee->context = with_plain_value(p, callee->context, argument);
            if (extends_name) {
                role = with_plain_value(p, role, argument);
                name.end = p->last_end;
            }
            accept(p, ",");
        }
    } else {
        callee->context = pw_hash(callee->context, hash_span(advance(p)));
    }
    add_context(p, call, callee->context, 0);
    extend(p, callee, 0);
}

static Path read_path(Parser *p) {
    Path path = {.text = p->token.text};
    if (accept(p, "(")) {
        read_expression(p);
        advance(p);
    } else {
        path = read_variable(p);
    }
    for (;;) {
        Mark suffix = p->mark;
        if (accept(p, ".") || accept(p, ":")) {
            uint64_t name = hash_span(advance(p));
            extend(p, &path, name);
        } else if (accept(p, "[")) {
            read_expression(p);
            advance(p);
            extend(p, &path, with_plain_value(p, 0, suffix));
        } else if (is(p, "(") || is(p, "{") || p->token.kind == PW_TOKEN_STRING) {
            read_arguments(p, &path);
        } else {
            return path;
        }
    }
}

static void read_expression(Parser *p) {
    static const char *const prefixes[] = {"not", "-", "#", "~", NULL};
    static const char *const constants[] = {"nil", "true", "false", "...", NULL};
    static const char *const operators[] = {"+", "-",  "*", "/",  "//", "^",  "%",  "&",  "~",   "|",  "<<",
                                            "<", "<=", ">", ">=", ">>", "==", "~=", "..", "and", "or", NULL};
    for (;; advance(p)) {
        while (is_any(p, prefixes)) advance(p);
        if (accept(p, "function"))
            read_function(p, false);
        else if (is(p, "{"))
            read_table(p);
        else if (is(p, "(") || (p->token.kind == PW_TOKEN_WORD && !is_any(p, constants)))
            read_path(p);
        else
            advance(p);
        if (!is_any(p, operators)) return;
    }
}

// Reads a list of expressions. They go to the targets from `first` on, which it then takes off their stack.
static void read_values(Parser *p, size_t first) {
    size_t target = first;
    do {
        Mark value = p->mark;
        read_expression(p);
        if (target >= p->targets.count) continue;
        const Path *path = &p->targets.items[target++];
        add_role(p, value, path->names, path->text, false);
    } while (accept(p, ","));
    p->targets.count = first;
}

static void read_block(Parser *p) {
    size_t visible = p->visible.count;
    read_statements(p);
    p->visible.count = visible;
}

static void read_local(Parser *p) {
    if (accept(p, "function")) {
        Mark start = p->mark;
        PwSpan name = advance(p);
        uint32_t variable = declare(p, name);
        reveal(p, variable, 1);
        read_function(p, false);
        add_role(p, start, hash_span(name), name, false);
        variable_at(p, variable)->declared_at = p->last_end;
        return;
    }
    size_t targets = p->targets.count, count = 0;
    uint32_t first = (uint32_t)p->outline->variables.count;
    do {
        PwSpan name = advance(p), attribute = p->token.text;
        uint32_t variable = declare(p, name);
        pw_array_push(&p->targets, (Path){.text = name, .names = hash_span(name)});
        count++;
        if (!accept(p, "<")) continue;
        bool is_constant = same_text(advance(p), span_of("const"));
        attribute.end = advance(p).end;
        if (is_constant) variable_at(p, variable)->constant = attribute;
    } while (accept(p, ","));
    Mark values = p->mark;
    if (accept(p, "=")) read_values(p, targets);
    p->targets.count = targets;
    for (size_t i = 0; i < count; i++) variable_at(p, first + i)->origin = with_plain_value(p, 0, values);
    reveal(p, first, count);
}

static void note_assignment(Parser *p, Path target) {
    if (target.variable) variable_at(p, target.variable - 1)->is_assigned = true;
}

static void read_function_statement(Parser *p) {
    Mark start = p->mark;
    Path path = read_variable(p);
    bool is_method = false;
    while (accept(p, ".") || (!is_method && (is_method = accept(p, ":")))) {
        uint64_t name = hash_span(advance(p));
        extend(p, &path, name);
    }
    note_assignment(p, path);
    read_function(p, is_method);
    add_role(p, start, path.names, path.text, false);
}

static void read_call_or_assignment(Parser *p) {
    size_t first = p->targets.count;
    PwIndices globals = {0};
    do {
        Path path = read_path(p); // If it is just a variable, this is no call.
        note_assignment(p, path);
        if (path.is_global && !p->function && !p->loops) pw_array_push(&globals, declare(p, path.text));
        pw_array_push(&p->targets, path);
    } while (accept(p, ","));
    if (accept(p, "=")) read_values(p, first);
    p->targets.count = first;
    for (size_t i = 0; i < globals.count; i++) variable_at(p, globals.items[i])->declared_at = p->last_end;
    pw_array_free(&globals);
}

// An `else` goes by the first condition, so that a new `elseif` does not change its place.
static void read_if(Parser *p) {
    uint64_t first_condition = 0, first_strings = 0;
    do {
        Mark start = p->mark;
        read_expression(p);
        uint64_t condition = hash_since(p, start), strings = p->mark.strings - start.strings;
        if (!first_condition) {
            first_condition = condition;
            first_strings = strings;
        }
        advance(p);
        Mark block = p->mark;
        read_block(p);
        add_context(p, block, condition, strings);
    } while (accept(p, "elseif"));
    if (accept(p, "else")) {
        Mark block = p->mark;
        read_block(p);
        add_context(p, block, ~first_condition, ~first_strings);
    }
    advance(p);
}

static void read_loop(Parser *p) {
    Mark start = p->mark;
    size_t visible = p->visible.count;
    p->loops++;
    if (accept(p, "repeat")) {
        read_statements(p);
        advance(p);
        read_expression(p); // It sees the variables of the block.
    } else {
        uint32_t first = (uint32_t)p->outline->variables.count;
        size_t count = 0;
        bool is_for = is(p, "for");
        advance(p);
        for (bool more = is_for; more; count++) {
            declare(p, advance(p));
            more = same_text(advance(p), span_of(","));
        }
        read_values(p, p->targets.count);
        uint64_t header = with_plain_value(p, 0, start);
        advance(p);
        reveal(p, first, count);
        read_statements(p);
        advance(p);
        add_context(p, start, header, 0);
    }
    p->loops--;
    p->visible.count = visible;
}

static bool is_at_block_end(const Parser *p) {
    return !p->token.kind || is_any(p, (const char *const[]){"end", "else", "elseif", "until", NULL});
}

static void read_statement(Parser *p) {
    if (accept(p, ";") || accept(p, "break")) return;
    if (accept(p, "local")) {
        read_local(p);
    } else if (accept(p, "function")) {
        read_function_statement(p);
    } else if (accept(p, "if")) {
        read_if(p);
    } else if (is(p, "for") || is(p, "while") || is(p, "repeat")) {
        read_loop(p);
    } else if (accept(p, "do")) {
        read_block(p);
        advance(p);
    } else if (accept(p, "return")) {
        if (!is_at_block_end(p) && !is(p, ";")) read_values(p, p->targets.count);
    } else if (accept(p, "goto")) {
        advance(p);
    } else if (accept(p, "::")) {
        advance(p);
        advance(p);
    } else {
        read_call_or_assignment(p);
    }
}

static void read_statements(Parser *p) {
    while (!is_at_block_end(p)) read_statement(p);
}

void pw_outline_read(PwOutline *outline, PwSpan source) {
    *outline = (PwOutline){0};
    Parser p = {.outline = outline, .lexer = {source.begin, source.end, 1}, .last_end = source.begin};
    PwOutlineFunction file = {.parameters = {source.begin, source.begin}, .line = 1};
    pw_array_push(&outline->functions, file);
    p.mark.functions = 1;
    reveal(&p, declare(&p, span_of("_ENV")), 1);
    p.token = pw_next_token(&p.lexer);
    read_statements(&p);
    outline->functions.items[0].end = p.last_end;
    pw_array_free(&p.visible);
    pw_array_free(&p.targets);
}

void pw_outline_free(PwOutline *outline) {
    pw_array_free(&outline->functions);
    pw_array_free(&outline->variables);
    pw_map_free(&outline->upvalues);
}

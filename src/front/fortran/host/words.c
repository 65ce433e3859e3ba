/* The words that a site hands to its entry, and the Fortran that fills them.
 *
 * The entry's dummy has the target attribute. That tells gfortran that the addresses in the words
 * escape, so that it expects any later call, such as a wait, to change the variables. */
#include "front/fortran/host/site.h"

#include <inttypes.h>
#include <string.h>

static const char *const inquiries[] = {"loc", "lbound",    "ubound",     "len",    "storage_size",
                                        "mod", "allocated", "associated", "present"};

static const FStorage *capture_storage(FLowering *lowering, FSymbol *symbol, Position position) {
    return &f_capture((FSite *)lowering, symbol, position)->storage;
}

static const IrExpression *clause_integer(FLowering *lowering, const FTerm *term) {
    return f_host_integer((FSite *)lowering, term);
}

FSite *f_new_site(FShared *shared, FScope *scope, FStatement *statement, IrConstructKind kind,
                  const FSite *outer) {
    static const FHostSide host = {capture_storage, clause_integer};
    FSite *site = NEW(FSite);
    const Position position =
        statement->directive != NULL ? statement->directive->position : statement->position;
    f_start_lowering(&site->lowering, shared, scope, position);
    IrConstruct *construct =
        ir_new_construct(shared->unit, kind, f_scope_unit(scope)->name, position);
    site->lowering.construct = construct;
    site->lowering.site = statement;
    site->lowering.host = &host;
    site->number = shared->unit->construct_serial;
    site->statement = statement;
    site->outer = outer;
    site->bounds = g_hash_table_new(g_str_hash, g_str_equal);
    site->captures = g_hash_table_new(NULL, NULL);
    for (; outer != NULL && construct->enclosing == NULL; outer = outer->outer)
        if (outer->lowering.construct->kind == IR_DATA)
            construct->enclosing = outer->lowering.construct;
    return site;
}

static size_t word_of(const FSite *site, const IrVariable *variable) {
    const IrConstruct *construct = site->lowering.construct;
    for (size_t index = construct->inputs.count; index-- > 0;)
        if (construct->inputs.items[index].variable == variable)
            return index;
    internal_error(construct->position, "'%s' is no input", variable->name);
}

IrVariable *f_add_word(FSite *site, const char *name, const IrType *type, IrHandover handover,
                       FFill fill) {
    IrConstruct *construct = site->lowering.construct;
    fill.word = construct->inputs.count;
    LIST_APPEND(&site->fills, fill);
    return ir_add_input(construct, name, type, handover, construct->position);
}

const IrExpression *f_integer_word(FSite *site, const char *name, FFill fill) {
    return ir_use(f_add_word(site, name, ir_int64(), IR_HAND_VALUE, fill));
}

void f_refill(FSite *site, const IrExpression *word, FFill fill) {
    fill.word = word_of(site, word->variable);
    LIST_APPEND(&site->fills, fill);
}

const IrExpression *f_host_integer(FSite *site, const FTerm *term) {
    int64_t value = 0;
    if (f_integer_value(term, &value))
        return ir_size(value);
    if (term->type.category != F_INTEGER || term->rank != 0)
        f_refuse(term->position, "'%s' is not a scalar integer", f_term_text(term));
    if (term->syntax == NULL)
        f_refuse(term->position, "'%s' is not supported in a clause", f_term_text(term));
    const char *text = f_spelling(term->syntax);
    LIST_APPEND(&site->host_terms, term);
    return f_integer_word(site, text, (FFill){.guard = site->guard, .value = text});
}

const IrExpression *f_host_condition(FSite *site, const char *text) {
    return f_integer_word(site, text, (FFill){.condition = text, .value = "1"});
}

/* ---- Text ---- */

const char *f_words_name(const FSite *site) {
    return arena_format("gangway_%zu", site->number);
}

static const char *word_name(const FSite *site, size_t word) {
    return arena_format("%s(%zu)", f_words_name(site), word + 1);
}

const char *f_word_text(const FSite *site, const IrExpression *value) {
    if (value->kind == IR_INTEGER && value->integer < 0)
        return arena_format("(%" PRId64 "_8)", value->integer);
    if (value->kind == IR_INTEGER)
        return arena_format("%" PRId64 "_8", value->integer);
    if (value->kind == IR_VARIABLE)
        return word_name(site, word_of(site, value->variable));
    if (value->kind != IR_BINARY || value->operation < IR_ADD || value->operation > IR_MULTIPLY)
        internal_error(site->statement->position, "a word is more than a sum of products");
    return arena_format("(%s%s%s)", f_word_text(site, value->operands.items[0]),
                        ir_operator_text(value->operation),
                        f_word_text(site, value->operands.items[1]));
}

static bool is_in_pure_procedure(const FSite *site) {
    return (f_scope_unit(site->lowering.scope)->attributes & F_PURE) != 0;
}

void f_add_lines(StringList *lines, const char *text) {
    g_auto(GStrv) parts = g_strsplit(text, "\n", 0);
    for (char **part = parts; *part != NULL; part++)
        LIST_APPEND(lines, arena_format("%s", *part));
}

static void add_entry_interface(StringList *lines, const FSite *site, const char *suffix) {
    f_add_lines(lines, arena_format("%ssubroutine gangway_call_%zu%s(words) bind(c,name='%s%s')\n"
                                    "use,intrinsic::iso_c_binding,only:c_int64_t\n"
                                    "integer(c_int64_t),target,intent(inout)::words(*)\n"
                                    "end subroutine",
                                    is_in_pure_procedure(site) ? "pure " : "", site->number, suffix,
                                    site->lowering.construct->entry, suffix));
}

StringList f_site_declarations(const FSite *site) {
    const IrConstruct *construct = site->lowering.construct;
    StringList lines = {0};
    LIST_APPEND(&lines, arena_format("integer(8)::%s(%zu)", f_words_name(site),
                                     construct->inputs.count + 1));
    if (site->needs_spare) /* an asynchronous construct may store there after its site has ended */
        LIST_APPEND(&lines, arena_format("complex(8)%s::gangway_spare(2)",
                                         is_in_pure_procedure(site) ? "" : ",save"));
    LIST_APPEND(&lines, "interface");
    add_entry_interface(&lines, site, "");
    if (ir_has_exit(construct))
        add_entry_interface(&lines, site, "_exit");
    if (site->asks_device)
        f_add_lines(&lines, "pure function gangway_on_gpu() bind(c)\n"
                            "use,intrinsic::iso_c_binding,only:c_int\n"
                            "integer(c_int)::gangway_on_gpu\nend function");
    LIST_APPEND(&lines, "end interface");
    return lines;
}

static bool is_inquiry(const char *name) {
    for (size_t index = 0; index < COUNT_OF(inquiries); index++)
        if (strcmp(name, inquiries[index]) == 0)
            return true;
    return false;
}

/* Opens a block in which the user's names hide no inquiry function, except for `kept`. */
static void open_inquiries(StringList *lines, const FSite *site, const char *kept) {
    const bool is_pure = is_in_pure_procedure(site); /* gfortran's loc is not */
    const char *names = NULL;
    for (size_t index = is_pure ? 1 : 0; index < COUNT_OF(inquiries); index++)
        if (strcmp(kept, inquiries[index]) != 0)
            names =
                names == NULL ? inquiries[index] : arena_format("%s,%s", names, inquiries[index]);
    f_add_lines(lines, arena_format("block\nintrinsic %s", names));
    if (is_pure)
        f_add_lines(lines, "interface\npure function gangway_locate(x)\n"
                           "class(*),target,intent(in)::x(..)\ninteger(8)::gangway_locate\n"
                           "end function\nend interface");
    if (is_pure && strcmp(kept, "loc") != 0)
        f_add_lines(lines, "interface\npure function loc(x) bind(c,name='gangway_address')\n"
                           "use,intrinsic::iso_c_binding,only:c_int64_t\n"
                           "!GCC$ ATTRIBUTES NO_ARG_CHECK::x\n"
                           "type(*),target,intent(in)::x\ninteger(c_int64_t)::loc\n"
                           "end function\nend interface");
}

static const char *fill_text(const FSite *site, const FFill *fill) {
    g_autoptr(GString) message = g_string_new(fill->failure);
    g_string_replace(message, "'", "''", 0);
    g_string_replace(message, "\\", "/", 0);
    const char *action = fill->failure != NULL
                             ? arena_format("error stop '%s'", message->str)
                             : arena_format("%s=%s", word_name(site, fill->word), fill->value);
    return fill->condition == NULL ? action : arena_format("if(%s)%s", fill->condition, action);
}

/* A variable with the name of an inquiry function that is applied to it goes by another name. */
static void add_clashing_fill(StringList *lines, const FSite *site, const FFill *fill) {
    const char *text = fill_text(site, fill);
    const char *subject = fill->subject;
    if (strstr(text, arena_format("%s(%s", subject, subject)) == NULL) {
        open_inquiries(lines, site, subject);
        LIST_APPEND(lines, text);
        LIST_APPEND(lines, "end block");
        return;
    }
    g_autoptr(GString) renamed = g_string_new(text);
    g_string_replace(renamed, arena_format("(%s", subject), "(gangway_it", 0);
    LIST_APPEND(lines, arena_format("associate(gangway_it=>%s)", subject));
    open_inquiries(lines, site, "");
    f_add_lines(lines, arena_format("%s\nend block\nend associate", renamed->str));
}

static void add_fill(StringList *lines, const FSite *site, const FFill *fill) {
    if (fill->guard != NULL)
        LIST_APPEND(lines, arena_format("if(%s/=0)then", f_word_text(site, fill->guard)));
    if (fill->subject != NULL && is_inquiry(fill->subject))
        add_clashing_fill(lines, site, fill);
    else
        LIST_APPEND(lines, fill_text(site, fill));
    if (fill->guard != NULL)
        LIST_APPEND(lines, "end if");
}

StringList f_site_call(const FSite *site) {
    StringList lines = {0};
    LIST_APPEND(&lines, arena_format("%s=0", f_words_name(site)));
    bool is_open = false;
    FOR_EACH (fill, site->fills) {
        if (fill->failure == NULL &&
            LIST_AT(site->lowering.construct->inputs, fill->word).handover == IR_HAND_NOTHING)
            continue;
        const bool inquires = fill->subject != NULL && !is_inquiry(fill->subject);
        if (inquires && !is_open)
            open_inquiries(&lines, site, "");
        if (is_open && !inquires)
            LIST_APPEND(&lines, "end block");
        is_open = inquires;
        add_fill(&lines, site, fill);
    }
    if (is_open)
        LIST_APPEND(&lines, "end block");
    LIST_APPEND(&lines,
                arena_format("call gangway_call_%zu(%s)", site->number, f_words_name(site)));
    return lines;
}

const char *f_site_exit(const FSite *site) {
    return arena_format("call gangway_call_%zu_exit(%s)", site->number, f_words_name(site));
}

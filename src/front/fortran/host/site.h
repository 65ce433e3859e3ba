/* The host's side of a construct. A site is a place in the host code that fills an array of words
 * and calls the construct's entry. Any function here that takes a term may refuse. */
#ifndef GANGWAY_FRONT_FORTRAN_HOST_SITE_H
#define GANGWAY_FRONT_FORTRAN_HOST_SITE_H

#include "front/fortran/lower/lower.h"

/* A statement that sets one word. The words start as zeros. */
typedef struct {
    size_t word;
    const IrExpression *guard; /* it runs only if this is null or not zero */
    const char *condition;     /* and if this holds, unless it is null */
    const char *value;
    /* The name of the variable that it applies inquiry functions to, or an empty one. Null if the
     * statement is the user's text, in which names mean what they do in the user's scope. */
    const char *subject;
    const char *failure; /* instead of setting the word, it stops the program with this message */
} FFill;

/* A host variable, or a part of one that subscripts and components lead to. Expressions are 64-bit
 * integers: constants, or over the construct's inputs. */
typedef struct {
    const FSymbol *root;
    const char *subject; /* the root's name at the site */
    const char *text;    /* for the host's code */
    const char *name;    /* for messages */
    Position position;
    FType type;
    FShape shape;
    FAttributes attributes;
    const IrExpression *is_present; /* null unless the root is optional */
    const IrExpression *exists;     /* null if it surely does; it may be absent or unallocated */
    const IrExpression
        *descriptor;         /* the address of a component's descriptor or pointer, or null */
    int64_t descriptor_size; /* its bytes after the pointer */
} FPath;

/* Where the elements of a path are. */
typedef struct {
    IrDimension axes[F_RANK_LIMIT]; /* as in FStorage */
    const IrExpression *length;     /* of a character */
    const char *address;            /* the host's text for it */
    const IrExpression *is_filled;  /* null, or there is an address only if this is not 0 */
    bool is_contiguous;
} FLayout;

/* Inside host_data, a name for the device's copy. */
typedef struct {
    FPath path;
    FLayout layout;
    const IrExpression *address;
    bool is_component;
} FAlias;

typedef struct FSite {
    FLowering lowering; /* first, so that its callbacks can find the site */
    size_t number;
    FStatement *statement;
    const struct FSite *outer; /* the nearest data or host_data construct round it */
    LIST(FFill) fills;
    FTermList host_terms; /* the integers of its clauses, which the host evaluates */
    const IrExpression
        *guard; /* the `if` of a data directive, without which nothing is evaluated */
    bool asks_device, needs_spare;
    GHashTable *bounds;   /* from a bound's text to its value, which arrays then share */
    GHashTable *captures; /* from a symbol to its FCapture */
    FSymbolList captured, privatized, repointed;
    LIST(FAlias) aliases;
} FSite;

/* ---- Words (words.c) ---- */

FSite *f_new_site(FShared *shared, FScope *scope, FStatement *statement, IrConstructKind kind,
                  const FSite *outer);

/* Adds an input that `fill` sets, whatever its `word` is. */
IrVariable *f_add_word(FSite *site, const char *name, const IrType *type, IrHandover handover,
                       FFill fill);
const IrExpression *f_integer_word(FSite *site, const char *name, FFill fill);
void f_refill(FSite *site, const IrExpression *word, FFill fill);

/* The user's expression, which the host evaluates unless it is constant. */
const IrExpression *f_host_integer(FSite *site, const FTerm *term);
const IrExpression *f_host_condition(FSite *site, const char *text);

/* The host's text for a constant, a word, or sums and products of them. */
const char *f_word_text(const FSite *site, const IrExpression *value);
const char *f_words_name(const FSite *site);

/* The lines of a site: what its scoping unit must declare, and the call of its entry or exit. */
StringList f_site_declarations(const FSite *site);
StringList f_site_call(const FSite *site);
const char *f_site_exit(const FSite *site);

void f_add_lines(StringList *lines, const char *text); /* with a line end between two lines */

/* ---- Paths (path.c) ---- */

FPath f_symbol_path(FSite *site, const FSymbol *symbol, Position position);
FPath f_term_path(FSite *site, const FTerm *designator);

/* With `needs_block`, which names the reason, the program stops unless it is contiguous. */
FLayout f_host_layout(FSite *site, const FPath *path, const char *needs_block);
IrVariable *f_address_word(FSite *site, const FPath *path, const FLayout *layout,
                           const IrType *type, IrHandover handover);
const IrExpression *f_host_element_size(FSite *site, const FPath *path, const FLayout *layout);

/* ---- Captured variables (capture.c) ---- */

typedef struct {
    FPath path; /* with no root for a pointer that the region points elsewhere */
    FLayout layout;
    FStorage storage;
} FCapture;

void f_find_privatized(FSite *site);
const FCapture *f_capture(FSite *site, FSymbol *symbol, Position position);
bool f_is_reached_by_pointer(const FSite *site, const FSymbol *symbol);

/* ---- Data clauses (items.c) ---- */

/* Runs for each variable or section of each clause of this kind; a common block stands for its
 * members. A refusal ends that one item. Returns whether there was none. */
typedef void FItemVisitor(const Clause *clause, const FTerm *designator, void *context);
bool f_for_each_item(FScope *scope, const FStatement *directive, ClauseKind kind,
                     FItemVisitor *visit, void *context);

bool f_names_constant(const FTerm *designator);
void f_add_item(FSite *site, IrDataItem item, const FTerm *designator);

/* The whole of a variable that the linker knows; of an allocatable or pointer, its descriptor. */
void f_add_static_item(FSite *site, IrDataItem item, FSymbol *variable);

/* spelling.c: warns of an implicitly typed variable that only directives name. */
void f_check_spelling(const FSite *site, const FSymbol *variable, const char *clause,
                      Position position);

/* ---- host_data (aliases.c) ---- */

StringList f_alias_declarations(const FSite *site);
StringList f_alias_statements(const FSite *site); /* they end by opening an associate construct */

/* Both look at the site, which may be null, and those round it. The first gives a statement's text
 * with the components that they name replaced. */
const char *f_with_aliases(const FSite *site, const char *text);
bool f_is_aliased(const FSite *site, const FSymbol *symbol);

#endif

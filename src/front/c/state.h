/* What the C front end knows about a file, and the steps that work on all of it. */
#ifndef GANGWAY_FRONT_C_STATE_H
#define GANGWAY_FRONT_C_STATE_H

#include "front/c/syntax.h"
#include "front/c/view.h"

/* An error of libclang's. It matters only if it lies in code that is lowered. */
typedef struct {
    CXFile file;
    size_t offset;
    Position position;
    const char *message;
} ParseError;

/* Replaces source text for the host compiler, or with no length inserts some. */
typedef struct {
    size_t offset, length;
    const char *text;
    bool closes;  /* it ends something that began earlier */
    size_t order; /* among edits at one offset */
} Edit;

typedef LIST(Edit) EditList;

/* A host statement before which a pass may want a call. */
typedef struct {
    const IrOutline *node;
    size_t token;
    bool needs_braces;
    bool is_in_header; /* before an expression, and not a statement */
} CallPoint;

struct CFront {
    IrUnit *unit;
    CFrontOptions options;
    Source source;
    SiteList sites;
    View view;

    CXIndex index;
    CXTranslationUnit parsed;
    CXFile view_file;
    size_t parsed_length; /* of the view, which probes make longer */
    LIST(ParseError) errors;

    /* By declaration. */
    GHashTable *objects;         /* IrHostObject */
    GHashTable *addressed_names; /* those after an `&` */
    GHashTable *records;         /* IrType */
    GHashTable *fields;          /* IrField */
    GHashTable *statics;         /* IrVariable: constants and globals */
    GHashTable *routines;        /* Routine */
    GHashTable *closures;        /* the cursor of the lambda expression */
    GHashTable *procedures;      /* IrProcedure */
    GHashTable *routine_sites;   /* Site, by a function's name or the place of its declaration */
    CursorList functions;        /* those that the user declares */

    LIST(const IrField *) base_parts; /* the fields that stand for base classes */
    GHashTable *wrapped_lambdas;      /* for the host, by their first token */
    GHashTable *probes;               /* the texts added to the view */
    bool may_ask;                     /* the file can be lowered once more */

    EditList edits;
    LIST(CallPoint) call_points;
    StringList global_addresses; /* for each of the unit's globals */
    StringList trailer;          /* declarations for the end of the host text */
};

/* parse.c */
bool parse_view(CFront *front); /* again, if the view has grown */
void dispose_parse(CFront *front);

#define NOT_IN_VIEW SIZE_MAX
size_t view_start(const CFront *front, CXCursor cursor);
size_t view_end(const CFront *front, CXCursor cursor);
size_t first_token(const CFront *front, CXCursor cursor);      /* 0 if it is in a system header */
const char *cursor_text(const CFront *front, CXCursor cursor); /* null if it is in one */
Position position_of(const CFront *front, CXCursor cursor);

size_t name_token(const CFront *front, CXCursor cursor); /* likewise */
bool has_sites(const CFront *front, CXCursor cursor);

/* The site whose marker this statement is, or null. */
Site *site_of(const CFront *front, CXCursor statement);

/* Whether libclang found errors within the cursor; they are reported if asked for. */
bool has_parse_errors(const CFront *front, CXCursor cursor, bool reports);

/* host_walk.c: makes the constructs of all host code, and checks the jumps round them. */
void read_host_code(CFront *front, CursorList instantiations);

/* host_text.c: the address of an object, in the host's language. */
const char *address_text(const CFront *front, const char *text);

/* liveness.c: whether no host code can read what the construct leaves in the variable. */
bool is_dead_after(const CFront *front, CXCursor function, CXCursor construct, CXCursor variable);

/* outline.c */
void outline_procedure(CFront *front, CXCursor function);
IrProcedure *procedure_of(CFront *front, CXCursor function);

/* host_accesses.c: these give a node the accesses and callees of a statement or an expression, or
 * of what the host evaluates for a directive. Without `is_first`, other code runs between the
 * node's calls and this. */
void add_host_accesses(CFront *front, IrOutline *node, CXCursor code, bool is_first);
void add_clause_accesses(CFront *front, IrOutline *node, CursorList operands, bool are_guarded);

/* Whether a variable is an array or record that a device could keep, and a write to all of it. */
bool is_keepable(CXCursor variable);
IrHostAccess write_to_variable(const CFront *front, CXCursor variable);

/* instantiations.c: the user's functions that are instantiated. Probes make the view grow. */
CursorList find_instantiations(CFront *front, bool may_probe);

/* instances.c. Fails for a template itself, and for an instantiation that the site has already. */
bool spell_instance(CFront *front, const Site *site, CXCursor marker, SiteInstance *instance);
const char *plain_type_text(CXType type);
const char *instance_prologue(const CFront *front);
void print_instance_entries(const CFront *front, GString *text);

/* routine_sites.c */
void match_routine_sites(CFront *front);
const Site *routine_site(const CFront *front, CXCursor function);
CXCursor function_named(const CFront *front, const char *name, CXCursor like);

#endif

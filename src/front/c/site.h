/* Sites: the directives of a file, each with the text that it governs. */
#ifndef GANGWAY_FRONT_C_SITE_H
#define GANGWAY_FRONT_C_SITE_H

#include "front/c/source.h"
#include "front/directive/directive.h"

/* What the host stores in one word of a construct's inputs. */
typedef struct {
    const char *text; /* an expression */
    bool is_variable; /* the word is its address, or a copy's */
    bool is_guarded;  /* evaluated only if the `if` clause holds */
} HostWord;

/* A variable that stands for its device address inside host_data. */
typedef struct {
    const char *text;
    size_t word;
    bool is_pointer;
} DeviceAlias;

/* A site in a template has one construct for each instantiation. */
typedef struct {
    IrConstruct *construct;
    const char *pattern; /* in a template: the key's type, as the host text spells it */
    size_t parameters;   /* of that pattern: Hidden0, Hidden1... */
    const void *key;     /* tells apart keys that are spelled alike */
} SiteInstance;

typedef struct {
    size_t id;
    const Directive *directive; /* null if it has errors */
    size_t token;
    size_t end;         /* the token past its statement, or past the scope of a declare */
    size_t text_offset; /* where the offsets of its phrases start */
    bool has_statement, is_at_file_scope;
    const char *key; /* in a template: a type that tells its instantiations apart */

    LIST(Phrase) operands;           /* the expressions that its marker lists */
    size_t marker_start, marker_end; /* in the analysis view */
    bool was_seen, was_lowered;
    bool is_on_device;   /* inside a compute construct */
    IrConstruct *latest; /* that of the instantiation being read */

    /* All the instances share one layout of inputs. */
    LIST(SiteInstance) instances;
    LIST(HostWord) words;
    const char *condition; /* the text of the word for the `if` clause, or null */
    LIST(DeviceAlias) aliases;
} Site;

typedef LIST(Site *) SiteList;

/* Parses the directives, in order, and reports those that are wrong or misplaced. */
SiteList find_sites(const Source *source, const CFrontOptions *options);

typedef struct {
    Phrase lower, length; /* either may be absent */
    bool is_single;       /* a subscript with no colon */
} Bounds;

/* A variable in a clause: base[lower:length][lower:length]... */
typedef struct {
    Phrase whole, base;
    LIST(Bounds) bounds;
    bool is_valid;
} Designator;

Designator read_designator(const Source *source, const Site *site, const Clause *clause,
                           const Phrase *phrase);

/* template_key.c: the key for a directive at this token, or null outside templates. */
const char *template_key(const Source *source, size_t token, size_t id);

/* One line that declares what keys are made of. */
const char *template_key_declarations(const Source *source);

#endif

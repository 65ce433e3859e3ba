/* Plain questions about libclang's cursors and types, with its quirks smoothed over. */
#ifndef GANGWAY_FRONT_C_SYNTAX_H
#define GANGWAY_FRONT_C_SYNTAX_H

#include "support/memory.h"

#include <clang-c/Index.h>
#include <glib.h>

typedef LIST(CXCursor) CursorList;

enum CXCursorKind kind_of(CXCursor cursor);
bool is_null(CXCursor cursor);
const char *take_string(CXString string);
const char *name_of(CXCursor cursor);
CursorList children_of(CXCursor cursor);
CursorList operands_of(CXCursor cursor); /* the children that are expressions */
CXCursor last_operand(CXCursor cursor);  /* a null cursor if there is none */
bool has_child(CXCursor cursor, enum CXCursorKind kind);
CursorList fields_of(CXType record);

/* An implicit conversion, or one of C++'s invisible wrappers. */
bool is_implicit(CXCursor cursor);

/* Without parentheses and implicit nodes. */
CXCursor strip(CXCursor cursor);

/* The expression that a __builtin_choose_expr or a _Generic stands for; else a null cursor. */
CXCursor chosen_operand(CXCursor cursor);

/* The declaration that a plain name refers to; else a null cursor. */
CXCursor named_declaration(CXCursor expression);

bool is_function(CXCursor declaration);
bool is_variable(CXCursor declaration);
CXCursor initialized_declaration(CXCursor variable); /* the one of its several that has the value */
bool is_in_system_header(CXCursor cursor);
bool is_in_std(CXCursor declaration);
CXCursor function_body(CXCursor function); /* a null cursor if it has none */

/* What a declaration was instantiated from; else itself. */
CXCursor pattern_of(CXCursor declaration);

/* Whether evaluating it can change nothing. Any call counts as a change. */
bool is_pure(CXCursor expression);

/* These ignore side effects, and fail if the value is not a constant of that kind. */
bool evaluate_integer(CXCursor cursor, int64_t *value);
bool evaluate_real(CXCursor cursor, double *value);

/* Types are canonical. A parameter declared as an array still has the array type, and so has any
 * expression made from it. */
CXType type_of(CXCursor cursor);
bool is_array(CXType type);
bool is_reference(CXType type);
bool is_pointer_like(CXType type); /* a pointer or an array */
bool is_integer(CXType type);
bool is_arithmetic(CXType type); /* an integer or a real */
CXType target_of(CXType type);   /* of a pointer, a reference or an array */
CXType without_reference(CXType type);
CXType innermost_element(CXType type);
bool same_type(CXType left, CXType right); /* qualifiers aside */
bool is_std_class(CXType type, const char *name);
const char *type_text(CXType type);

/* Whether the variable is a pointer, though its type may say array. */
bool is_pointer_variable(CXCursor declaration);

/* Maps from declarations to anything. */
GHashTable *new_cursor_map(void);
void *cursor_map_find(GHashTable *map, CXCursor declaration);
void cursor_map_put(GHashTable *map, CXCursor declaration, const void *value);

bool is_template(CXCursor declaration);
bool is_in_template(CXCursor declaration); /* and not in an instantiation */
bool is_closure(CXCursor declaration);     /* the class of a lambda */
CXCursor lambda_in(CXCursor value);        /* a null cursor if the value is no lambda */
bool is_default_argument(CXCursor argument);

size_t file_offset(CXSourceLocation location);

/* The text up to a cursor: from a location, or from the end of the sibling before it, or with no
 * such sibling from the start of its parent. */
const char *text_from(CXSourceLocation start, CXCursor cursor);
const char *text_between(CXCursor parent, CXCursor previous, CXCursor cursor);

/* Whether a list with a blank round each of its words has this one. */
bool is_any(const char *word, const char *spaced_list);

#endif

/* Which objects a pointer may point into, whatever the order of the statements round it. */
#ifndef GANGWAY_ANALYSIS_ORIGINS_H
#define GANGWAY_ANALYSIS_ORIGINS_H

#include "ir/statement.h"

/* A variable's own storage, or the object that it points into when the scope is entered. */
typedef struct {
    IrVariable *variable;
    bool is_target;
} Origin;

typedef struct {
    LIST(Origin) known;
    bool is_anywhere; /* also other objects: the pointer was loaded, or came from a call */
    bool is_moved;    /* arithmetic was done on the way, so it may point anywhere in them */
} Origins;

/* Of a pointer's value, or of a place's address, used somewhere inside `scope`. */
Origins pointer_origins(const IrExpression *pointer, IrStatement *scope);
Origins place_origins(const IrExpression *place, IrStatement *scope);

/* Of all stores of a statement inside `scope`, those of callees too, but for plain assignments to
 * scalar variables that are not global. */
Origins stored_origins(IrStatement *statement, IrStatement *scope);

/* The allocatable member whose pointer this place is, or null. */
const IrField *owner_at(const IrExpression *place);

/* Whether two variables are one, or two views of one host variable. */
bool is_same_variable(const IrVariable *left, const IrVariable *right);

bool has_origin(const Origins *origins, Origin origin);

/* Whether C lets a value of one type be stored and then be read, wholly or in part, as the other.
 */
bool types_may_alias(const IrType *left, const IrType *right);

#endif

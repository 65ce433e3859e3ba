/* The state of a symbolic run, shared by its two halves: closing.c for expressions, and trace.c
 * for statements. */
#ifndef GANGWAY_ANALYSIS_TRACER_H
#define GANGWAY_ANALYSIS_TRACER_H

#include "analysis/trace.h"

/* The newest binding of a variable is its closed value. One with none has its entry value. */
typedef struct Binding {
    const struct Binding *older;
    const IrVariable *variable;
    const IrExpression *value;
} Binding;

typedef struct {
    const IrExpression *expression; /* closed, or a load from a closed place */
    const IrExpression *symbol;
} NamedValue;

typedef struct {
    IrStatement *body;
    const Context *context;
} Cases;

typedef struct {
    Region region; /* its memory scalars grow by those of callees */
    IrStatement *scope;
    const IrStatement *focus;
    Trace trace;

    const Binding *bindings;
    const Context *context;
    Position position;
    bool is_in_focus;
    IrVariableList privates;  /* declared inside the focus */
    IrVariableList untracked; /* assigned in a scope that has labels */
    LIST(NamedValue) named_values;

    Cases cases;                  /* of the nearest switch */
    const Context *label_context; /* all that is known at a label */

    LIST(const IrFunction *) callees; /* the calls that the run is inside */
    size_t callee_statements;
    bool has_lost_pointer; /* inside the present call */
} Tracer;

/* Both record the reads that evaluation makes. */
const IrExpression *close_value(Tracer *tracer, const IrExpression *expression);
const IrExpression *close_place(Tracer *tracer, const IrExpression *place);

/* Records an access like `model` to each location of the closed place, or anywhere in the objects
 * that the closed pointer points into. */
void record_access(Tracer *tracer, const IrExpression *closed_place, Access model);
void record_wild_access(Tracer *tracer, const IrExpression *closed_pointer, Access model);
void record_escape(Tracer *tracer, const IrExpression *closed_value);

const IrExpression *bound_value(const Binding *bindings, IrVariable *variable);
void bind_value(Tracer *tracer, IrVariable *variable, const IrExpression *closed_value);
void bind_unknown(Tracer *tracer, IrVariable *variable);
Symbol *unknown_value(const Tracer *tracer, const char *name, const IrType *type);

Context *push_condition(Tracer *tracer, const IrExpression *closed_condition);

#endif

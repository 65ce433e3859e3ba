/* Prints lowered IR in the subset that C and CUDA C++ share. Every local is declared at the top of
 * its block with no initializer, so that any jump is legal in both. A record is a block of bytes,
 * and its fields are reached by their offsets, so its layout cannot differ from the host's. */
#ifndef GANGWAY_BACK_PRINTER_H
#define GANGWAY_BACK_PRINTER_H

#include "ir/kernel.h"

#include <glib.h>

typedef enum { TEXT_GPU, TEXT_CPU, TEXT_LAUNCH } TextKind;

typedef struct {
    TextKind kind;
    const IrUnit *unit;
    const IrConstruct *construct; /* whose entry is being printed */
    GString *text;
    int depth;
    StringList definitions; /* of the types that the text uses */
    bool uses_complex, uses_output;
    bool is_in_constant;
    Position position; /* of the statement being printed */
} Printer;

/* ---- printer.c ---- */

Printer new_printer(const IrUnit *unit, TextKind kind);

/* Returns the text, after the header and the definitions that it needs. */
const char *finish_text(Printer *printer, const char *header);

void put(Printer *printer, const char *format, ...) PRINTF_LIKE(2, 3);
void stand_at(Printer *printer, Position position); /* of the lines that follow, if it is one */
void start_line(Printer *printer);
void put_line(Printer *printer, const char *format, ...) PRINTF_LIKE(2, 3);

/* Bytes, and zero-terminated text, as a C string literal. */
const char *quoted_bytes(const char *bytes, size_t length);
const char *quoted(const char *text);

/* A name with all but ASCII letters and digits replaced. */
const char *identifier(const char *name);

const char *type_name(Printer *printer, const IrType *type);
const char *unaligned_type_name(Printer *printer, const IrType *type);
const char *variable_name(const IrVariable *variable);
const char *declaration(Printer *printer, const IrVariable *variable);
const char *function_name(const Printer *printer, const IrFunction *function);
const char *kernel_name(const IrUnit *unit, const IrStatement *launch);

/* A unit has a slot for each global, then two more if it translates pointers. */
size_t slot_count(const IrUnit *unit);
const char *slot_name(const IrUnit *unit, size_t global);

/* How many parameters go with the launch. The rest overflow into device memory. */
size_t direct_parameter_count(const IrLaunch *launch);

/* Each defines a structure, and returns its name: that of the direct parameters, whose last member
 * then points to the overflow; and that of the overflow, or null if there is none. */
const char *arguments_type(Printer *printer, const IrLaunch *launch);
const char *overflow_type(Printer *printer, const IrLaunch *launch);

/* ---- expressions.c, statements.c, constants.c, entries.c ---- */

void put_value(Printer *printer, const IrExpression *expression);
void put_address(Printer *printer, const IrExpression *place);
void put_intrinsic(Printer *printer, const IrIntrinsic *intrinsic, const IrType *result,
                   IrExpressionList arguments);

/* Whatever is put between these two is stored in the place. */
void begin_store(Printer *printer, const IrExpression *place);
void end_store(Printer *printer, const IrExpression *place);

void put_statement(Printer *printer, const IrStatement *statement);
void put_constant(Printer *printer, const IrVariable *constant);
void put_launch(Printer *printer, const IrStatement *statement);
void put_reaches(Printer *printer); /* before the entries, which mention them by these names */
const char *reach_name(const IrReach *reach);
void put_entry(Printer *printer, const IrConstruct *construct);

#endif

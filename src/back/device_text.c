/* Prints a unit's kernels and routines, for a GPU or for CPU cores. */
#include "back/back.h"
#include "back/printer.h"

#include <inttypes.h>

bool has_device_code(const IrUnit *unit) {
    bool has_code = unit->launches.count > 0;
    FOR_EACH (function, unit->functions) {
        has_code |= (*function)->is_exported;
    }
    return has_code;
}

bool has_cpu_code(const IrUnit *unit) {
    bool has_code = false;
    FOR_EACH (statement, unit->launches) {
        has_code |= (*statement)->launch->processor == IR_ON_CPU;
    }
    FOR_EACH (function, unit->functions) {
        has_code |= (*function)->is_exported;
    }
    return has_code;
}

static void put_prototype(Printer *printer, const IrFunction *function) {
    const char *linkage = function->body == NULL   ? "GW_IMPORTED"
                          : !function->is_exported ? "GW_ROUTINE"
                          : function->is_weak      ? "GW_EXPORTED_WEAK"
                                                   : "GW_EXPORTED";
    put(printer, "%s %s %s(", linkage, type_name(printer, function->result_type),
        function_name(printer, function));
    const bool takes_gang = printer->kind == TEXT_CPU && function->level == IR_GANG;
    put(printer, "%s",
        takes_gang                        ? "const GwGang *gw_gang"
        : function->parameters.count == 0 ? "void"
                                          : "");
    FOR_EACH (parameter, function->parameters) {
        const bool is_first = parameter == function->parameters.items && !takes_gang;
        put(printer, "%s%s", is_first ? "" : ", ", declaration(printer, *parameter));
    }
    put(printer, ")");
}

static void put_kernel(Printer *printer, const IrStatement *statement) {
    const IrLaunch *launch = statement->launch;
    const char *type = arguments_type(printer, launch);
    const char *name = kernel_name(printer->unit, statement);
    if (launch->may_start_early) {
        put_line(printer, "GW_CAN_START_EARLY(%s)", name);
    }
    stand_at(printer, launch->construct->position);
    start_line(printer);
    if (printer->kind == TEXT_GPU) {
        put(printer, "GW_KERNEL(%s, %s, %" PRId64 ", %" PRId64 ") {\n", name, type,
            launch->most_threads, launch->fewest_blocks);
    } else {
        put(printer, "GW_CPU_KERNEL(%s) {\n", name);
    }
    printer->depth++;
    put_line(printer, "GW_ENTER(%s);", type);
    IrVariable *const *overflow = launch->parameters.items + direct_parameter_count(launch);
    FOR_EACH (parameter, launch->parameters) {
        put_line(printer, "%s = gw_arguments->%s%s;", declaration(printer, *parameter),
                 parameter < overflow ? "" : "overflow->", variable_name(*parameter));
    }
    put_statement(printer, launch->body);
    printer->depth--;
    put_line(printer, "}");
}

static void put_unit(Printer *printer, IrProcessor processor) {
    const IrUnit *unit = printer->unit;
    if (processor == IR_ON_GPU ? unit->is_checked : unit->is_compared) {
        put_line(printer, "#include <gangway/watch.h>");
    }
    FOR_EACH (constant, unit->constants) {
        put_constant(printer, *constant);
    }
    FOR_EACH (function, unit->functions) {
        put_prototype(printer, *function);
        put(printer, ";\n");
    }
    FOR_EACH (function, unit->functions) {
        if ((*function)->versions[processor] != NULL) {
            stand_at(printer, (*function)->position);
            start_line(printer);
            put_prototype(printer, *function);
            put(printer, "\n");
            put_statement(printer, (*function)->versions[processor]);
        }
    }
    FOR_EACH (statement, unit->launches) {
        if ((*statement)->launch->processor == processor) {
            put_kernel(printer, *statement);
        }
    }
}

const char *print_gpu_text(const IrUnit *unit) {
    Printer printer = new_printer(unit, TEXT_GPU);
    if (unit->translates) {
        put_line(&printer, "#include <gangway/managed.h>");
    }
    for (size_t index = 0; index < slot_count(unit); index++) {
        put_line(&printer, "GW_%sSLOT(%s);", index < unit->globals.count ? "" : "MANAGED_",
                 slot_name(unit, index));
    }
    put_unit(&printer, IR_ON_GPU);
    return finish_text(&printer, "gpu.h");
}

const char *print_cpu_text(const IrUnit *unit) {
    Printer printer = new_printer(unit, TEXT_CPU);
    put_line(&printer, "extern void *const gangway_globals_%s[];", unit->id);
    put_unit(&printer, IR_ON_CPU);
    return finish_text(&printer, "cpu.h");
}

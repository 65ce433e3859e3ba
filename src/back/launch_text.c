/* Prints the host's side of a unit: its module, its kernels' descriptors, and its entries. */
#include "back/back.h"
#include "back/printer.h"

static bool has_emulated_code(const IrUnit *unit) {
    return (unit->targets & IR_TARGET_EMULATED) != 0 && has_device_code(unit);
}

static const char *slot_role(const IrUnit *unit, size_t index) {
    if (index >= unit->globals.count) {
        return index == unit->globals.count ? "HEAP_SHIFT" : "WINDOWS";
    }
    return ir_type_holds_pointers(unit->globals.items[index]->type) ? "VARIABLE_WITH_POINTERS"
                                                                    : "VARIABLE";
}

static void put_globals(Printer *printer) {
    const IrUnit *unit = printer->unit;
    const bool is_emulated = has_emulated_code(unit);
    put_line(printer, "extern void *const gangway_globals_%s[];", unit->id);
    for (size_t index = 0; is_emulated && index < slot_count(unit); index++) {
        put_line(printer, "extern GW_HIDDEN void *%s;", slot_name(unit, index));
    }
    put_line(printer, "static const GangwayGlobal gw_globals[] = {");
    for (size_t index = 0; index < slot_count(unit); index++) {
        const char *slot = slot_name(unit, index);
        const char *variable =
            index >= unit->globals.count
                ? "0, 0"
                : arena_format("%s, &gangway_globals_%s[%zu]",
                               quoted(unit->globals.items[index]->name), unit->id, index);
        put_line(printer, "  {%s, \"%s\", %s%s, GANGWAY_%s},", variable, slot,
                 is_emulated ? "&" : "", is_emulated ? slot : "0", slot_role(unit, index));
    }
    put_line(printer, "  {0}};");
}

/* The link knows by this call that the program needs libgangway_heap. */
static void put_heap_start(Printer *printer) {
    const IrUnit *unit = printer->unit;
    const char *mode = unit->is_managed  ? "managed_memory"
                       : unit->is_pinned ? "pinned_memory"
                                         : NULL;
    if (mode != NULL) {
        put_line(printer, "GW_USE(%s)", mode);
    }
}

static void put_module(Printer *printer) {
    const IrUnit *unit = printer->unit;
    const bool has_images = (unit->targets & IR_TARGET_GPU) != 0 && has_device_code(unit);
    const char *images = has_images ? arena_format("gangway_images_%s", unit->id) : "0";
    if (has_images) {
        put_line(printer, "extern const GangwayImage %s[] __attribute__((visibility(\"hidden\")));",
                 images);
    }
    put_globals(printer);
    put_line(printer, "GW_MODULE(%u, %s, %s, %zu)", unit->targets, quoted(unit->path), images,
             slot_count(unit));
    put_heap_start(printer);
    if (unit->is_checked || unit->is_compared) {
        put_line(printer, "#include <gangway/watch.h>");
        put_line(printer, "GW_WATCH_MODULE(gangway_use_%s)",
                 unit->is_checked ? "checker" : "comparison");
    }
    put_reaches(printer);
}

static void put_kernel_table(Printer *printer, bool is_tuned) {
    const IrUnit *unit = printer->unit;
    FOR_EACH (statement, unit->launches) {
        const char *name = kernel_name(unit, *statement);
        if ((*statement)->launch->processor == IR_ON_GPU) {
            put_line(printer, "extern GW_HIDDEN GangwayEmulatedEntry %s;", name);
        } else {
            put_line(printer, "extern GW_HIDDEN GangwayCpuEntry %s%s;", name,
                     is_tuned ? arena_format(", %s_tuned", name) : "");
        }
    }
    put_line(printer, "static GangwayKernel gw_kernels[] = {");
    FOR_EACH (statement, unit->launches) {
        const IrLaunch *launch = (*statement)->launch;
        const Position position = (*statement)->position.file == NULL ? launch->construct->position
                                                                      : (*statement)->position;
        const char *name = kernel_name(unit, *statement);
        put_line(printer, "  {&gw_module, {%s, %s, %u}, \"%s\", %s, %u},", quoted(position.file),
                 quoted(launch->construct->procedure), position.line, name,
                 launch->processor == IR_ON_GPU && has_emulated_code(unit) ? name : "0",
                 launch->flags);
    }
    put_line(printer, "  {0}};");
}

static void put_sizes(Printer *printer, const IrExpression *const sizes[3]) {
    for (size_t index = 0; index < 3; index++) {
        put(printer, "%s", index == 0 ? "" : ", ");
        put_value(printer, sizes[index]);
    }
}

static void put_parameters(Printer *printer, const IrLaunch *launch, size_t first, size_t end) {
    for (size_t index = first; index < end; index++) {
        put(printer, "%s, ", variable_name(launch->parameters.items[index]));
    }
}

static void put_arguments(Printer *printer, const IrLaunch *launch) {
    const size_t direct = direct_parameter_count(launch);
    const char *overflow = overflow_type(printer, launch);
    if (overflow != NULL) {
        put(printer, "%s overflow = {", overflow);
        put_parameters(printer, launch, direct, launch->parameters.count);
        put(printer, "}; ");
    }
    put(printer, "%s arguments = {", arguments_type(printer, launch));
    if (launch->processor == IR_ON_CPU) {
        put(printer, "{");
        put_sizes(printer, launch->grid);
        put(printer, "}, ");
    }
    put_parameters(printer, launch, 0, direct);
    if (overflow != NULL) {
        put(printer, "gw_scratch_copy(\"the kernel's arguments\", &overflow, sizeof overflow)");
    }
    put(printer, "}; ");
}

void put_launch(Printer *printer, const IrStatement *statement) {
    const IrLaunch *launch = statement->launch;
    put(printer, "{ ");
    if (launch->traffic != NULL) {
        put(printer, "if (gangway_is_recording) gangway_expect_traffic(");
        put_value(printer, launch->traffic);
        put(printer, "); ");
    }
    put_arguments(printer, launch);
    if (launch->processor == IR_ON_CPU) {
        put(printer, "gw_launch_cpu(%u, %s); }\n", launch->number,
            kernel_name(printer->unit, statement));
        return;
    }
    put(printer, "gw_launch(%u, ", launch->number);
    put_sizes(printer, launch->grid);
    put(printer, ", ");
    put_sizes(printer, launch->block);
    put(printer, ", %d, ", launch->is_tiled);
    put_value(printer, launch->own_room == NULL ? ir_size(0) : launch->own_room);
    put(printer, "); }\n");
}

const char *print_launch_text(const IrUnit *unit, const char *tuned_for) {
    Printer printer = new_printer(unit, TEXT_LAUNCH);
    if (tuned_for == NULL) {
        put_line(&printer, "#define GW_BEST(name) name");
    } else {
        put_line(&printer,
                 "#define GW_BEST(name) (__builtin_cpu_supports(%s) ? name##_tuned : name)",
                 quoted(tuned_for));
    }
    put_module(&printer);
    put_kernel_table(&printer, tuned_for != NULL);
    FOR_EACH (construct, unit->constructs) {
        put_entry(&printer, *construct);
    }
    return finish_text(&printer, "launch.h");
}

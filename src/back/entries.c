/* Prints the function that the host calls for a construct: its calls of the runtime, and for a
 * compute construct the program that launches its kernels. */
#include "back/printer.h"
#include "ir/walk.h"

static void put_assignment(Printer *printer, const char *before, const IrExpression *value,
                           const char *after) {
    start_line(printer);
    put(printer, "%s", before);
    put_value(printer, value);
    put(printer, "%s\n", after);
}

static void put_list(Printer *printer, const char *name, IrExpressionList values) {
    start_line(printer);
    put(printer, "const int64_t %s[] = {", name);
    FOR_EACH (value, values) {
        put_value(printer, *value);
        put(printer, ", ");
    }
    put(printer, "0};\n");
}

static const char *item_flags(const IrDataItem *item) {
    const struct {
        bool holds;
        const char *name;
    } flags[] = {
        {item->zeroes, "ZEROES"},          {item->always_in, "ALWAYS_IN"},
        {item->always_out, "ALWAYS_OUT"},  {item->captures, "CAPTURES"},
        {item->is_implicit, "IMPLICIT"},   {item->is_unsure, "UNSURE"},
        {item->is_unwritten, "UNWRITTEN"}, {item->is_implicit && !item->is_target, "WHOLE_OBJECT"},
        {item->is_in_common, "COMMON"},
    };
    const char *text = "0";
    for (size_t index = 0; index < COUNT_OF(flags); index++) {
        text = flags[index].holds ? arena_format("%s | GANGWAY_DATA_%s", text, flags[index].name)
                                  : text;
    }
    return text;
}

static const char *action_name(IrDataAction action) {
    char *name = arena_format("GANGWAY_%s", ir_data_action_name(action));
    for (char *letter = name; *letter != '\0'; letter++) {
        *letter = (char)(*letter == ' ' ? '_' : g_ascii_toupper(*letter));
    }
    return name;
}

static void put_item(Printer *printer, const IrDataItem *item) {
    start_line(printer);
    put(printer, "  {%s, %s, %s, (void*)", quoted(item->name), action_name(item->action),
        item_flags(item));
    put_value(printer, item->base);
    put(printer, ", (void**)");
    put_value(printer, item->pointer == NULL ? ir_size(0) : item->pointer);
    put(printer, ", ");
    put_value(printer, item->element_size == NULL ? ir_size(0) : item->element_size);
    put(printer, ", (const GangwayRange[]){");
    FOR_EACH (range, item->ranges) {
        const IrExpression *const parts[] = {range->first, range->length, range->stride};
        put(printer, "{");
        for (size_t index = 0; index < COUNT_OF(parts); index++) {
            put_value(printer, parts[index]);
            put(printer, ", ");
        }
        put(printer, "%d}, ", range->is_indirect);
    }
    put(printer, "%s}, %zu, %s, .descriptor_size = %ld, .reach = %s},\n",
        item->ranges.count == 0 ? "{0}" : "", item->ranges.count, quoted(item->unknown_extent),
        (long)item->descriptor_size, reach_name(item->reach));
}

static void put_items(Printer *printer, const IrConstruct *construct) {
    put_line(printer, "GangwayData items[] = {");
    FOR_EACH (item, construct->items) {
        put_item(printer, item);
    }
    put_line(printer, "};");
}

/* Calls a function of the runtime on all the items. */
static void put_action(Printer *printer, const char *call) {
    if (printer->construct->items.count > 0) {
        put_line(printer, "%s(region, items, %zu);", call, printer->construct->items.count);
    }
}

static void put_begin(Printer *printer, const char *kind, bool waits) {
    const IrConstruct *construct = printer->construct;
    put_line(printer, "GangwayRegion region[1];");
    put_line(printer, "uint32_t flags = %s%s%s%s%s;",
             construct->kind == IR_KERNELS  ? "GANGWAY_REGION_KERNELS"
             : construct->kind == IR_SERIAL ? "GANGWAY_REGION_SERIAL"
             : waits                        ? "0"
                                            : "GANGWAY_REGION_CLOSES",
             construct->keeps_data ? " | GANGWAY_REGION_KEEPS" : "",
             construct->skips_wait ? " | GANGWAY_REGION_SKIPS_WAIT" : "",
             construct->finalizes ? " | GANGWAY_REGION_FINALIZES" : "",
             construct->if_present ? " | GANGWAY_REGION_IF_PRESENT" : "");
    if (ir_is_compute(construct) && construct->condition != NULL) {
        put_assignment(printer, "if (!", construct->condition,
                       ") flags |= GANGWAY_REGION_ON_HOST;");
    }
    if (ir_is_compute(construct) && construct->self != NULL) {
        put_assignment(printer, "if (", construct->self, ") flags |= GANGWAY_REGION_ON_HOST;");
    }
    const char *call = arena_format("gangway_begin(region, &source, GANGWAY_%s, flags, ", kind);
    if (construct->async == NULL) {
        put_line(printer, "%sGANGWAY_ASYNC_SYNC);", call);
    } else {
        put_assignment(printer, call, construct->async, ");");
    }
    if (waits &&
        (construct->waits || construct->wait_queues.count > 0 || construct->kind == IR_WAIT)) {
        put_list(printer, "queues", construct->wait_queues);
        put_assignment(printer, "gangway_wait(region, ",
                       construct->device_number == NULL ? ir_size(-1) : construct->device_number,
                       arena_format(", queues, %zu);", construct->wait_queues.count));
    }
}

static void put_announcements(Printer *printer, const IrConstruct *construct) {
    for (size_t index = 0; construct->announces_inputs && index < construct->inputs.count;
         index++) {
        const IrInput *input = &construct->inputs.items[index];
        const IrType *type = input->variable->type;
        if ((input->handover == IR_HAND_ADDRESS || input->handover == IR_HAND_COPY) &&
            !ir_type_is_aggregate(type)) {
            put_line(printer, "gangway_hoist(GANGWAY_HOIST_READS, inputs[%zu], %ld);", index,
                     (long)type->size);
        }
    }
}

static void put_check(Printer *printer, const IrFollowedRoot *root) {
    const IrExpression *const arguments[] = {root->address, root->lower, root->stride};
    start_line(printer);
    put(printer, "gangway_check_reach(region, %s, ", quoted(root->name));
    for (size_t index = 0; index < COUNT_OF(arguments); index++) {
        put_value(printer, arguments[index]);
        put(printer, ", ");
    }
    put(printer, "%s);\n", reach_name(root->reach));
}

static void put_compute(Printer *printer, const IrConstruct *construct) {
    put_announcements(printer, construct);
    put_begin(printer, "COMPUTE", true);
    FOR_EACH (variable, construct->owned) {
        put_line(printer, "%s;", declaration(printer, *variable));
    }
    FOR_EACH (value, construct->host_values) {
        const char *name = variable_name(value->variable);
        put_line(printer, "%s;", declaration(printer, value->variable));
        put_assignment(printer, arena_format("gw_peek(&%s, ", name), ir_address(value->place),
                       arena_format(", sizeof %s, %d);", name, value->is_bound));
    }
    FOR_EACH (check, construct->checks) {
        put_statement(printer, *check);
    }
    put_items(printer, construct);
    put_action(printer, "gangway_enter");
    FOR_EACH (root, construct->roots) {
        put_check(printer, root);
    }
    put_statement(printer, construct->body);
    put_action(printer, "gangway_exit");
}

static void put_device_addresses(Printer *printer, const IrConstruct *construct) {
    for (size_t index = 0; index < construct->items.count; index++) {
        for (size_t input = 0; input < construct->inputs.count; input++) {
            if (ir_mentions(construct->items.items[index].base,
                            construct->inputs.items[input].variable)) {
                put_line(printer, "inputs[%zu] = (int64_t)items[%zu].device_base;", input, index);
            }
        }
    }
}

static void put_data_directive(Printer *printer, const IrConstruct *construct) {
    static const struct {
        const char *kind, *call;
    } directives[] = {
        [IR_ENTER_DATA] = {"ENTER_DATA", "gangway_enter"},
        [IR_EXIT_DATA] = {"EXIT_DATA", "gangway_exit"},
        [IR_UPDATE] = {"UPDATE", "gangway_update"},
        [IR_HOST_DATA] = {"HOST_DATA", "gangway_use_device"},
        [IR_WAIT] = {"WAIT", NULL},
        [IR_DATA] = {"DATA", NULL},
    };
    put_begin(printer, directives[construct->kind].kind, true);
    put_items(printer, construct);
    if (construct->kind == IR_DATA) {
        put_line(printer, "inputs[%zu] = (int64_t)gangway_hold(region, items, %zu);",
                 construct->inputs.count, construct->items.count);
    } else {
        if (construct->kind == IR_HOST_DATA) {
            put_line(printer, "inputs[%zu] = gangway_begin_host_data();", construct->inputs.count);
        }
        put_action(printer, directives[construct->kind].call);
    }
    if (construct->kind == IR_HOST_DATA) {
        put_device_addresses(printer, construct);
    }
}

/* Declares the value, and returns the argument that points at it, or a null one. */
static const char *optional_value(Printer *printer, const char *name, const IrExpression *value) {
    if (value != NULL) {
        put_list(printer, name, IR_LIST(value));
    }
    return value == NULL ? "0" : name;
}

static void put_control(Printer *printer, const IrConstruct *construct) {
    const char *control = construct->kind == IR_INIT  ? "INIT"
                          : construct->kind == IR_SET ? "SET"
                                                      : "SHUTDOWN";
    const char *number = optional_value(printer, "number", construct->device_number);
    const char *queue = optional_value(printer, "queue", construct->async);
    put_list(printer, "types", construct->device_types);
    for (size_t index = 0; index < MAX(construct->device_types.count, 1); index++) {
        put_line(printer, "gangway_control(&source, GANGWAY_%s, %s, %s, %s);", control,
                 construct->device_types.count == 0 ? "0" : arena_format("&types[%zu]", index),
                 number, queue);
    }
}

/* `line` is that of the outermost loop round the node, or 0. */
static uint32_t find_loop_line(const IrOutline *node, const IrConstruct *construct, uint32_t line) {
    if (node->construct == construct) {
        return line;
    }
    if (line == 0 && node->kind == IR_OUTLINE_LOOP) {
        line = node->position.line;
    }
    uint32_t found = 0;
    for (size_t index = 0; found == 0 && index < node->children.count; index++) {
        found = find_loop_line(node->children.items[index], construct, line);
    }
    return found;
}

static uint32_t host_loop_line(const IrUnit *unit, const IrConstruct *construct) {
    uint32_t line = 0;
    for (size_t index = 0; line == 0 && index < unit->procedures.count; index++) {
        line = find_loop_line(unit->procedures.items[index]->body, construct, 0);
    }
    return line;
}

static void open_function(Printer *printer, const char *suffix) {
    const IrConstruct *construct = printer->construct;
    const Position position = construct->position;
    stand_at(printer, position);
    printer->depth = 0;
    put_line(printer, "GW_HIDDEN void %s%s(int64_t *inputs) {", construct->entry, suffix);
    printer->depth = 1;
    put_line(printer, "static const GangwaySource source = {%s, %s, %u, %u};",
             quoted(position.file),
             quoted(construct->procedure == NULL ? "" : construct->procedure), position.line,
             host_loop_line(printer->unit, construct));
    for (size_t index = 0; index < construct->inputs.count; index++) {
        const IrInput *input = &construct->inputs.items[index];
        if (input->handover == IR_HAND_VALUE) {
            put_line(printer, "%s = (%s)inputs[%zu];", declaration(printer, input->variable),
                     type_name(printer, input->variable->type), index);
        }
    }
    if (construct->condition != NULL && !ir_is_compute(construct)) {
        put_assignment(printer, "if (!", construct->condition, ") return;");
    }
}

static void close_function(Printer *printer, bool has_region) {
    if (has_region) {
        put_line(printer, "gangway_end(region);");
    }
    printer->depth = 0;
    put_line(printer, "}");
}

void put_entry(Printer *printer, const IrConstruct *construct) {
    printer->construct = construct;
    const bool controls =
        construct->kind == IR_INIT || construct->kind == IR_SHUTDOWN || construct->kind == IR_SET;
    open_function(printer, "");
    if (controls) {
        put_control(printer, construct);
    } else if (construct->kind == IR_DECLARE) {
        put_items(printer, construct);
        put_line(printer, "gangway_declare(&source, items, %zu);", construct->items.count);
    } else if (ir_is_compute(construct)) {
        put_compute(printer, construct);
    } else {
        put_data_directive(printer, construct);
    }
    close_function(printer, !controls && construct->kind != IR_DECLARE);
    if (construct->kind == IR_DATA) {
        open_function(printer, "_exit");
        put_begin(printer, "DATA", false);
        put_line(printer, "gangway_release(region, (void*)inputs[%zu]);", construct->inputs.count);
        close_function(printer, true);
    } else if (construct->kind == IR_HOST_DATA) {
        open_function(printer, "_exit");
        put_line(printer, "gangway_end_host_data(inputs[%zu]);", construct->inputs.count);
        close_function(printer, false);
    }
}

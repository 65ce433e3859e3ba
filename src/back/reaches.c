/* Prints the layouts of records with pointers, and which of those pointers regions follow. */
#include "back/printer.h"
#include "ir/notation.h"

#include <inttypes.h>

static const char *layout_text(const IrLayout *layout) {
    return layout == NULL ? "0" : arena_format("&gw_layouts[%zu]", layout->number);
}

static const char *keys_text(IrKeyList keys) {
    g_autoptr(GString) text = g_string_new("(const uint64_t[]){");
    FOR_EACH (key, keys) {
        g_string_append_printf(text, "%#" PRIx64 "u, ", *key);
    }
    return arena_format("%s0}, %zu", text->str, keys.count);
}

static void put_layouts(Printer *printer) {
    const IrUnit *unit = printer->unit;
    put_line(printer, "static const GangwayLayout gw_layouts[%zu] = {", unit->layouts.count);
    FOR_EACH (layout, unit->layouts) {
        put_line(printer, "  {%" PRId64 ", %zu, (const GangwayMember[]){", (*layout)->type->size,
                 (*layout)->members.count);
        FOR_EACH (member, (*layout)->members) {
            put_line(printer,
                     "    {%s, %d, %d, %" PRId64 ", %" PRId64 ", %" PRId64 ", %s, %#" PRIx64 "u},",
                     quoted(member->name), (int)member->kind, member->rank, member->offset,
                     member->count, member->target_size, layout_text(member->target), member->key);
        }
        put_line(printer, "    {\"\"}}},");
    }
    put_line(printer, "};");
}

const char *reach_name(const IrReach *reach) {
    return reach == NULL ? "0" : arena_format("&gw_reach_%zu", reach->number);
}

static void put_reach(Printer *printer, IrReach *reach, size_t *count) {
    reach->number = (*count)++;
    put_line(printer, "static const GangwayReach gw_reach_%zu = {%s, %s, %d, %d, %d, %d, %d};",
             reach->number, layout_text(reach->layout), keys_text(reach->keys), (int)reach->root,
             reach->takes_program_keys, reach->has_extensions, ir_notation()->is_fortran,
             printer->unit->copies_deeply);
}

static bool needs_heap(const IrUnit *unit) {
    bool needs = !ir_notation()->is_fortran;
    FOR_EACH (layout, unit->layouts) {
        FOR_EACH (member, (*layout)->members) {
            needs |= member->kind == IR_MEMBER_HEAP;
        }
    }
    return needs && unit->copies_deeply;
}

void put_reaches(Printer *printer) {
    const IrUnit *unit = printer->unit;
    if (unit->layouts.count > 0) {
        put_layouts(printer);
    }
    size_t count = 0;
    FOR_EACH (construct, unit->constructs) {
        FOR_EACH (item, (*construct)->items) {
            if (item->reach != NULL) {
                put_reach(printer, item->reach, &count);
            }
        }
        FOR_EACH (check, (*construct)->roots) {
            put_reach(printer, check->reach, &count);
        }
    }
    if (unit->followed.count > 0) {
        put_line(printer, "__attribute__((constructor(101))) static void gw_follow(void) {");
        put_line(printer, "  gangway_follows(%s);\n}", keys_text(unit->followed));
    }
    if (count > 0 && needs_heap(unit) && !unit->is_pinned) {
        put_line(printer, "GW_USE(heap_blocks)");
    }
}

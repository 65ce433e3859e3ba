/* Where the variables of a module file are stored: by their own names, or in common blocks. */
#include "front/fortran/names/module_file.h"

typedef struct {
    const FNode *block; /* name first-member saved flags label */
    bool is_placed;
    int64_t offset;
} Placement;

static const char *key_of(const FFileEntry *entry) {
    return f_entity_key(entry->module, entry->name);
}

/* Each member names the next; no chain is longer than the file's list of symbols. */
static FNumberList members_of(FModuleFile *file, const FNode *block, Position position) {
    FNumberList members = {0};
    int64_t number = f_number_at(block, 1);
    while (number != 0 && members.count < g_hash_table_size(file->entries)) {
        LIST_APPEND(&members, number);
        number = f_describe(f_entry_node(file, f_file_entry(file, number, position), position))
                     .next_in_common;
    }
    return members;
}

/* An equivalence is a list in which a module's name comes before each variable. */
static void read_storage(FModuleFile *file, Position position) {
    if (file->has_read_storage)
        return;
    FOR_EACH (set, file->equivalences.items) {
        for (size_t index = 1; index < set->items.count; index += 2) {
            const FFileEntry *entry =
                f_file_entry(file, f_number_at(f_node_at(set, index), 3), position);
            f_table_set(&file->equivalenced, key_of(entry), entry);
        }
    }
    FOR_EACH (block, file->commons.items) {
        const FNumberList members = members_of(file, block, position);
        FOR_EACH (number, members)
            f_table_set(&file->placements, key_of(f_file_entry(file, *number, position)),
                        arena_copy(&(Placement){.block = block}, sizeof(Placement)));
    }
    file->has_read_storage = true;
}

static void place_block(FModuleFile *file, const FNode *block, Position position) {
    const FNumberList members = members_of(file, block, position);
    int64_t end = 0;
    FOR_EACH (number, members) {
        FFileEntry *entry = f_file_entry(file, *number, position);
        const FDescription member = f_describe(f_entry_node(file, entry, position));
        Placement *placement = f_table_find(file->placements, key_of(entry));
        placement->offset = f_place_object(
            f_file_form(file, member.type, member.shape, member.attributes, position), &end,
            position);
        placement->is_placed = true;
    }
}

/* A file lists one block for each name, which may be that of another module than the variable's. */
static void place_in_common(FModuleFile *file, const FFileEntry *entry, FSymbol *variable) {
    const Placement *placement = f_table_find(file->placements, key_of(entry));
    if (placement == NULL) {
        FModuleFile *home = f_find_module(file->program, entry->module)->file;
        if (home != NULL && home != file)
            f_place_file_variable(home, entry, variable);
        return;
    }
    if (!placement->is_placed)
        place_block(file, placement->block, variable->position);
    const char *name = f_text_at(placement->block, 0);
    const char *label = f_text_at(placement->block, 4);
    variable->common = f_is_same_name(name, "__BLNK__") ? "" : name;
    variable->offset = placement->offset;
    variable->linker_name =
        label[0] != '\0' ? label : f_common_linker_name(file->program->options, variable->common);
}

void f_place_file_variable(FModuleFile *file, const FFileEntry *entry, FSymbol *variable) {
    read_storage(file, variable->position);
    if (f_table_find(file->equivalenced, key_of(entry)) != NULL)
        variable->attributes |= F_EQUIVALENCED;
    if (variable->attributes & F_IN_COMMON)
        place_in_common(file, entry, variable);
    else if ((variable->attributes & F_EQUIVALENCED) == 0)
        variable->linker_name = entry->label[0] != '\0'
                                    ? entry->label
                                    : f_module_linker_name(entry->module, entry->name);
}

/* The Fortran round an array statement that may run on a GPU:
 *
 *   state = the runtime's choice, from the address and size of each array
 *   while state is not 0: call the construct; reallocate if it asks for another shape, else exit
 *   if state is 0: the statement itself */
#include "front/fortran/host/array_statements.h"

#include <gangway/libraries.h>

#define INTRINSICS "loc,size,lbound,allocated,associated,present"

typedef struct {
    const FSite *site;
    const FArrayStatement *statement;
    StringList lines;
} Writer;

bool f_hides_inquiry(const FTerm *designator) {
    g_autofree char *names = g_strdelimit(g_strdup(INTRINSICS), ",", '|');
    return g_regex_match_simple(arena_format("^(%s)\\b|(?<!%%)\\b(%s)\\b(?!\\s*\\()", names, names),
                                f_term_text(designator), G_REGEX_CASELESS, 0);
}

static void add(Writer *writer, const char *text) {
    f_add_lines(&writer->lines, f_with_aliases(writer->site->outer, text));
}

/* ---- Spans ---- */

static const char *text_of(const Writer *writer, const FTerm *designator) {
    if (designator->kind == F_TERM_SYMBOL)
        return f_local_name(writer->site->lowering.scope, designator->symbol, designator->position);
    const char *text = text_of(writer, designator->base);
    if (designator->kind == F_TERM_COMPONENT)
        return arena_format("%s%%%s", text, designator->component->name);
    FOR_EACH (subscript, designator->operands)
        text = arena_format("%s%c%s", text, subscript == designator->operands.items ? '(' : ',',
                            f_term_text(*subscript));
    return arena_format("%s)", text);
}

/* The address of a section itself might be that of a copy. */
static const char *first_element(const Writer *writer, const FTerm *array) {
    const bool is_section = array->kind == F_TERM_ELEMENT;
    const FTerm *whole = is_section ? array->base : array;
    const char *name = text_of(writer, whole);
    const char *text = name;
    for (size_t axis = 0; axis < whole->rank; axis++) {
        const FTerm *first = is_section ? LIST_AT(array->operands, axis) : NULL;
        if (first != NULL && first->kind == F_TERM_TRIPLET)
            first = LIST_AT(first->operands, 0);
        text = arena_format("%s%c%s", text, axis == 0 ? '(' : ',',
                            first != NULL ? f_term_text(first)
                                          : arena_format("lbound(%s,%zu,8)", name, axis + 1));
    }
    return arena_format("%s)", text);
}

/* An argument of an intrinsic may be absent, and the target unallocated. Returns how many ifs it
 * has opened. */
static int open_guards(Writer *writer, const FTerm *part) {
    int count = part->base != NULL ? open_guards(writer, part->base) : 0;
    const FAttributes attributes = f_link_attributes(part);
    if (attributes & F_OPTIONAL) {
        add(writer, arena_format("if(present(%s))then", text_of(writer, part)));
        count++;
    }
    if (attributes & (F_ALLOCATABLE | F_POINTER)) {
        add(writer,
            arena_format("if(%s(%s))then", attributes & F_POINTER ? "associated" : "allocated",
                         text_of(writer, part)));
        count++;
    }
    return count;
}

static void add_span(Writer *writer, const FTerm *designator, size_t number) {
    const char *text = text_of(writer, designator);
    int guards = open_guards(writer, designator);
    if (designator->rank == 0) {
        add(writer, arena_format(F_SPANS "(1,%zu)=loc(%s)", number, text));
        /* An element is read where its array is, so it counts as an array does. */
        if (writer->statement->takes_present && designator->kind == F_TERM_ELEMENT &&
            designator->type.category != F_DERIVED)
            add(writer, arena_format(F_SPANS "(2,%zu)=%d", number, designator->type.kind));
    } else {
        const int bytes = designator->type.kind * (designator->type.category == F_COMPLEX ? 2 : 1);
        add(writer, arena_format(F_SPANS "(2,%zu)=%d*size(%s,kind=8)", number, bytes, text));
        add(writer, arena_format("if(" F_SPANS "(2,%zu)>0)" F_SPANS "(1,%zu)=loc(%s)", number,
                                 number, first_element(writer, designator)));
    }
    while (guards-- > 0)
        add(writer, "end if");
}

/* ---- The choice ---- */

static const char *quoted_file(const Writer *writer) {
    g_autoptr(GString) text = g_string_new(writer->site->statement->position.file);
    g_string_replace(text, "'", "''", 0);
    g_string_replace(text, "\\", "/", 0);
    return arena_format("%s", text->str);
}

static void add_declarations(Writer *writer, size_t count) {
    add(writer, arena_format("block\ninteger(8)::" F_SPANS "(2,%zu)," F_WANTED_SHAPE "(%d)\n"
                             "integer(4)::gangway_state",
                             count, writer->statement->target->rank));
    add(writer, "interface\n"
                "function gangway_takes_statement(file,line,spans,count,takes_present) bind(c)\n"
                "use,intrinsic::iso_c_binding,only:c_char,c_int32_t,c_int64_t\n"
                "character(kind=c_char),intent(in)::file(*)\n"
                "integer(c_int64_t),value::line,count,takes_present\n"
                "integer(c_int64_t),intent(in)::spans(*)\n"
                "integer(c_int32_t)::gangway_takes_statement\n"
                "end function\n"
                "subroutine gangway_end_statement(file,line,target) bind(c)\n"
                "use,intrinsic::iso_c_binding,only:c_char,c_int64_t\n"
                "character(kind=c_char),intent(in)::file(*)\n"
                "integer(c_int64_t),value::line\n"
                "integer(c_int64_t),intent(in)::target(*)\n"
                "end subroutine\nend interface");
}

/* Where only the size can send it to the GPU, a small statement makes no call. */
static void add_choice(Writer *writer, size_t count) {
    const FArrayStatement *statement = writer->statement;
    size_t number = 0;
    add(writer, F_SPANS "=0\ngangway_state=0\nblock\nintrinsic " INTRINSICS);
    FOR_EACH (array, statement->arrays)
        add_span(writer, *array, ++number);
    FOR_EACH (other, statement->others)
        add_span(writer, *other, ++number);
    add(writer, "end block\nblock\nintrinsic sum,achar");
    const char *test =
        statement->takes_present || statement->is_aliased
            ? ""
            : arena_format("if(sum(" F_SPANS "(2,:))>=%d)", GANGWAY_SMALLEST_STATEMENT);
    LIST_APPEND(&writer->lines,
                arena_format("%sgangway_state=gangway_takes_statement('%s'//achar(0),%u_8," F_SPANS
                             ",%zu_8,%d_8)",
                             test, quoted_file(writer), writer->site->statement->position.line,
                             count, statement->takes_present));
    add(writer, "end block");
}

/* A new allocation would lose the values that the statement reads, so the host must do it all. */
static void add_reallocation(Writer *writer) {
    const FTerm *target = writer->statement->target;
    const char *text = text_of(writer, target);
    if (writer->statement->reads_target) {
        LIST_APPEND(
            &writer->lines,
            arena_format("if(gangway_state==%d)error stop '%s:%u: a statement on present data "
                         "cannot both read its target and give it a new shape'",
                         GANGWAY_NEEDS_DEVICE, quoted_file(writer),
                         writer->site->statement->position.line));
        add(writer, "gangway_state=0");
        return;
    }
    const char *shape = "";
    for (int axis = 0; axis < target->rank; axis++)
        shape = arena_format("%s%c" F_WANTED_SHAPE "(%d)", shape, axis == 0 ? '(' : ',', axis + 1);
    add(writer, arena_format("block\nintrinsic allocated\nif(allocated(%s))deallocate(%s)\n"
                             "end block\nallocate(%s%s))",
                             text, text, text, shape));
}

static void add_device_route(Writer *writer) {
    const StringList declarations = f_site_declarations(writer->site);
    const StringList call = f_site_call(writer->site);
    add(writer, "do while(gangway_state/=0)\n" F_WANTED_SHAPE "=-1\nblock");
    FOR_EACH (line, declarations)
        LIST_APPEND(&writer->lines, *line);
    FOR_EACH (line, call)
        LIST_APPEND(&writer->lines, *line);
    add(writer, "end block\nif(" F_WANTED_SHAPE "(1)<0)exit");
    if (writer->statement->may_reallocate)
        add_reallocation(writer);
    add(writer, "end do");
}

static void add_ending(Writer *writer) {
    add(writer, "block\nintrinsic achar");
    LIST_APPEND(
        &writer->lines,
        arena_format(
            "if(gangway_state==%d)call gangway_end_statement('%s'//achar(0),%u_8," F_SPANS ")",
            GANGWAY_NEEDS_DEVICE, quoted_file(writer), writer->site->statement->position.line));
    add(writer, "end block");
}

void f_place_array_statement(FEditor *editor, const FPlacedSite *placed) {
    Writer writer = {placed->site, placed->array_statement, .lines = {0}};
    const size_t count = writer.statement->arrays.count + writer.statement->others.count;
    add_declarations(&writer, count);
    add_choice(&writer, count);
    add_device_route(&writer);
    if (writer.statement->takes_present)
        add_ending(&writer);
    add(&writer, "if(gangway_state==0)then");
    StringList after = {0};
    f_add_lines(&after, "end if\nend block");
    f_surround(editor, placed->site->statement, writer.lines, after);
}

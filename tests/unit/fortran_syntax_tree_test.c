/* From statements to the tree. An outline gives each statement's kind, with its label in front, a
 * question mark if it has a problem, and its bodies in braces. A directive is @ and its name, with
 * a full stop if it has an end directive. */
#include "front/fortran/syntax/tree.h"

#include <glib.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

static const char *const kind_names[] = {
    "use",        "import",    "implicit",  "declare",  "procedure",   "generic",    "final",
    "common",     "type",      "interface", "enum",     "equivalence", "data",       "inert",
    "entry",      "=",         "=>",        "call",     "if",          "do",         "while",
    "concurrent", "forall",    "where",     "select",   "case",        "selecttype", "guard",
    "block",      "associate", "cycle",     "exit",     "goto",        "sign",       "continue",
    "return",     "stop",      "print",     "allocate", "deallocate",  "nullify",    "@",
    "other",
};
static_assert(COUNT_OF(kind_names) == F_OTHER + 1, "each kind has a name");

static FUnitList parse(const char *text, bool is_fixed_form) {
    FOptions *options = NEW(FOptions);
    options->is_fixed_form = is_fixed_form;
    return f_parse_source(f_read_source("test.f", text, strlen(text), options));
}

static const char *outline_units(FUnitList units);

static const char *outline(FStatementList statements, const FStatement *owner) {
    const char *text = "";
    FOR_EACH (item, statements) {
        const FStatement *statement = *item;
        assert_ptr_equal(statement->owner, owner);
        assert_non_null(statement->unit);
        const Directive *directive = statement->directive;
        text = arena_format("%s%s%s%s%s%s%s", text, item == statements.items ? "" : " ",
                            statement->label == 0 ? "" : arena_format("%u:", statement->label),
                            kind_names[statement->kind],
                            directive == NULL ? "" : directive->form->name,
                            directive != NULL && statement->end != NULL ? "." : "",
                            statement->problem == NULL ? "" : "?");
        if (statement->body.count + statement->else_body.count > 0)
            text = arena_format("%s{%s}", text, outline(statement->body, statement));
        if (statement->else_body.count > 0)
            text = arena_format("%s{%s}", text, outline(statement->else_body, statement));
        text = arena_format("%s%s", text, outline_units(statement->units));
    }
    return text;
}

static const char *outline_units(FUnitList units) {
    const char *text = "";
    FOR_EACH (unit, units) {
        assert_non_null((*unit)->end);
        text = arena_format("%s[%s: %s%s]", text, (*unit)->name, outline((*unit)->statements, NULL),
                            outline_units((*unit)->procedures));
    }
    return text;
}

static void check_units(const char *text, bool is_fixed_form, size_t errors, const char *expected) {
    const size_t before = error_count();
    assert_string_equal(outline_units(parse(text, is_fixed_form)), expected);
    assert_int_equal(error_count(), before + errors);
}

static void check_errors(const char *body, size_t errors, const char *expected) {
    check_units(arena_format("%s\nend", body), false, errors, arena_format("[main: %s]", expected));
}

static void check(const char *body, const char *expected) {
    check_errors(body, 0, expected);
}

static FStatement *first_statement(const char *text) {
    const FUnitList units = parse(arena_format("%s\nend", text), false);
    return LIST_AT(LIST_AT(units, 0)->statements, 0);
}

/* Operations in prefix form, and all else as it is spelt. */
static const char *grouping(const FSyntax *syntax) {
    if (syntax->form != F_SYNTAX_UNARY && syntax->form != F_SYNTAX_BINARY)
        return f_spelling(syntax);
    const char *text = arena_format("<%s", syntax->text);
    FOR_EACH (operand, syntax->operands)
        text = arena_format("%s %s", text, grouping(*operand));
    return arena_format("%s>", text);
}

static const FSyntax *expression(const char *text) {
    const FStatement *statement = first_statement(arena_format("x = %s", text));
    assert_null(statement->problem);
    return statement->value;
}

static void operators(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"-a*b + c", "<+ <- <* a b>> c>"},
        {"a - b - c/d/e", "<- <- a b> </ </ c d> e>>"},
        {"-a**b**c", "<- <** a <** b c>>>"},
        {"a**-b*c", "<* <** a <- b>> c>"},
        {"a*-b**c*d", "<* <* a <- <** b c>>> d>"},
        {"1.eq.2.AND..not.1.e0.lt.2..or.c", "<.or. <.and. <== 1 2> <.not. << 1.e0 2.>>> c>"},
        {"a .xor. b .x. .y. c ** d", "<.x. <.neqv. a b> <** <.y. c> d>>"},
        {"a // b /= c(::2)%d", "</= <// a b> c(::2)%d>"},
        {"(/ a / b, (i, i=1,n) /) / 2", "</ (/ a / b, (i, i=1,n) /) 2>"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++)
        assert_string_equal(grouping(expression(cases[index][0])), cases[index][1]);
}

static void primaries(void **state) {
    (void)state;
    static const struct {
        const char *source;
        FSyntaxForm form;
        const char *text, *kind;
    } cases[] = {
        {"12_8", F_SYNTAX_INTEGER, "12", "8"},         {"1.5D-3", F_SYNTAX_REAL, "1.5d-3", NULL},
        {".5_WP", F_SYNTAX_REAL, ".5", "wp"},          {".True._1", F_SYNTAX_LOGICAL, "true", "1"},
        {"ck_'It''s'", F_SYNTAX_STRING, "It's", "ck"}, {"Z'fF'", F_SYNTAX_BOZ, "zff", NULL},
        {"'17'o", F_SYNTAX_BOZ, "o17", NULL},          {"A(1) % B$c", F_SYNTAX_MEMBER, "b$c", NULL},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        const FSyntax *syntax = expression(cases[index].source);
        assert_int_equal(syntax->form, cases[index].form);
        assert_string_equal(syntax->text, cases[index].text);
        assert_string_equal(syntax->kind == NULL ? "" : syntax->kind->text,
                            cases[index].kind == NULL ? "" : cases[index].kind);
    }
    assert_int_equal(expression("(1, -2)")->form, F_SYNTAX_COMPLEX);
    assert_int_equal(expression("[real(8) :: 1]")->type->category, F_REAL);
    assert_string_equal(expression("[reals :: ]")->type->name, "reals");
    assert_string_equal(LIST_AT(expression("f(a == b, DIM = 1)")->operands, 1)->keyword, "dim");
}

static void declarations(void **state) {
    (void)state;
    const FDeclaration *found =
        first_statement("character(4, kind=1), intent(in out), dimension(0:*) :: a, b(:,:)*(*)")
            ->declaration;
    assert_int_equal(found->attributes, F_INTENT_IN | F_INTENT_OUT);
    assert_string_equal(found->type->length->text, "4");
    assert_string_equal(found->type->kind->text, "1");
    assert_int_equal(LIST_AT(found->entities, 0).shape.dimensions.count, 1);
    assert_int_equal(LIST_AT(found->entities, 1).shape.dimensions.count, 2);
    assert_int_equal(LIST_AT(found->entities, 1).length->form, F_SYNTAX_STAR);

    found = first_statement("implicit real(a-c), integer(8) (e, z)")->declaration;
    assert_int_equal(LIST_AT(found->rules, 0).letters, 7);
    assert_int_equal(LIST_AT(found->rules, 1).letters, 1U << 4 | 1U << 25);

    found = first_statement("use m, only: a => b, operator(.EQ.)")->declaration;
    assert_string_equal(LIST_AT(found->entities, 0).other_name, "b");
    assert_string_equal(LIST_AT(found->entities, 1).name, "operator(==)");

    found = first_statement("common a /x/ b(2), c, // d")->declaration;
    assert_string_equal(LIST_AT(found->entities, 2).common, "x");
    assert_string_equal(LIST_AT(found->entities, 3).common, "");

    const FStatement *broken = first_statement("real, device :: a(?), b = ?, c[*]");
    assert_non_null(broken->problem);
    assert_int_equal(broken->declaration->entities.count, 3);
}

static void keywords_are_not_reserved(void **state) {
    (void)state;
    check("if = 1; if (if) then = 2; do(1) = 3; end = 4; real(1)%x => y; endif: do; end do endif",
          "= if{=} = = => while");
    check("integer functions(3); type is(k); end type; elsewhere: if (a) then; else elsewhere\n"
          "data_1: block; end block data_1; end if elsewhere; end file 1",
          "declare type? if{}{block} other");
    check_units("      REAL*8FUNCTIONF(X)\n      REALFUNCTIONS(N)\n      DO10I=1.5\n"
                "      DO10E1=1,5\n      IF(X)1,2,3\n10    IF(X)GOTO10\n      END\n"
                "      REALFUNCTIONS(10)\n      DOUBLEPRECISIOND\n      END",
                true, 0, "[f: declare = do{sign 10:if{goto}}][main: declare declare]");
}

static void constructs(void **state) {
    (void)state;
    check("if (a) then; x=1; else if (b) then; else; stop; 5 end if",
          "if{=}{if{}{stop}} 5:continue");
    check("where (a); x=1; elsewhere (b); elsewhere; where (c) x=2; end where",
          "where{=}{where{}{where{=}}}");
    check("select case (i); case (1:2, 4); exit; case default; end select",
          "select{case{exit} case}");
    check("select type (p => q); type is (real(8)); cycle; class default; end select",
          "selecttype{guard{cycle} guard}");
    check("do 7 while (a); 7 end do; do concurrent (integer :: i=1:n, i>2) local(t) reduce(max:s)\n"
          "end do; forall (i=1:2) a(i)=0; critical; end critical",
          "while{7:continue} concurrent forall{=} block?");
    check("write(*,*) a; write(fmt=1, unit=6); write(7,*); write(*,*,err=1); a[1] = 2",
          "print print print other =?");
    check("if (? (')')) then; x = 1; end if; do i = ?; ?; end do; end where",
          "if?{=} do?{other?} other?");
    const FStatement *outer = first_statement("do 1 i=1,2; do 1 j=1,2; 1 x=1");
    assert_false(outer->shares_end);
    assert_true(LIST_AT(outer->body, 0)->shares_end);
    assert_ptr_equal(outer->end, LIST_AT(outer->body, 0)->end);
}

static void units(void **state) {
    (void)state;
    check_units("module m; type t; real a; contains; procedure :: p => q; end type\n"
                "enum, bind(c); enumerator a; end enum\n"
                "interface g; module procedure p; module subroutine s; end; end interface\n"
                "contains; pure type(t) function f() result(r); 9 end function; end\n"
                "submodule (m) n; contains; module procedure s; end procedure; end\n"
                "block data b; end block data",
                false, 0,
                "[m: type{declare}{procedure} enum interface{procedure}[s: ][f: 9:continue]]"
                "[n: [s: ]][b: ]");
}

static void directives(void **state) {
    (void)state;
    check("!$acc data copy(/c/, a(1:n,:), s(i)%b(:))\n!$acc wait(1)\n!$acc end data",
          "@data.{@wait}");
    check(
        "!$acc parallel loop tile(*,4) reduction(.AND.:a)\ndo i=1,2\n!$acc loop\ndo j=1,2\nenddo\n"
        "!$acc end loop\nenddo\n!$acc end parallel\n!$acc kernels loop\ndo i=1,2\nenddo",
        "@parallel loop.{do{@loop.{do}}} @kernels loop{do}");
    check("!$acc serial loop\ndo 1 i=1,2\n!$acc loop\ndo 1 j=1,2\n!$acc atomic\n1 x=x+1\n"
          "!$acc end serial loop",
          "@serial loop.{do{@loop{do{@atomic{1:=}}}}}");
    check("!$acc atomic capture\nv=x\nx=1\n!$acc end atomic\n!$acc atomic\nx=x+1\n!$acc endatomic",
          "@atomic.{= =} @atomic.{=}");
    check_units(
        "c$acc PARALLELLOOPGANGVEC\nc$acc&TOR COPY IN(A)\n      DO 1 I=1,2\n1     CONTINUE\n"
        "c$acc E NDPARALLELLOOP\n      END",
        true, 0, "[main: @parallel loop.{do{1:continue}}]");
}

/* Each mistake is reported once, and the statements stay. */
static void broken_directives(void **state) {
    (void)state;
    check_errors("!$acc kernels\nx=1", 1, "=");
    check_errors("x=1\n!$acc end data", 1, "=");
    check_errors("!$acc kernels\nx=1\n!$acc end parallel", 1, "=");
    check_errors("!$acc data\n!$acc kernels\nx=1\n!$acc end data", 1, "@data.{=}");
    check_errors("!$acc data\n!$acc kernels\nx=1\n!$acc end data\n!$acc end kernels", 1,
                 "@data.{=}");
    check_errors("!$acc kernels\ndo i=1,2\n!$acc end kernels\nend do", 1, "do");
    check_errors("do i=1,2\n!$acc kernels\nend do\n!$acc end kernels", 1, "do");
    check_errors("if (a) then\n!$acc kernels\nelse\n!$acc end kernels\nend if", 1, "if");
    check_errors("!$acc parallel loop\nx=1\n!$acc end parallel loop", 1, "=");
    check_errors("!$acc loop\nif (a) then\nend if", 1, "if");
    check_errors("!$acc loop\n!$acc loop\ndo i=1,2\nend do", 1, "@loop{do}");
    check_errors("!$acc paralel\nx=1\n!$acc end parallel", 1, "=");
    check_errors("!$acc parallel lop\ndo i=1,2\nend do\n!$acc end parallel loop", 1, "do");
    check_errors("!$acc data cpy(a)\nx=1\n!$acc end data", 1, "=");
    check_errors("!$acc data\nx=1\n!$acc end dta", 1, "@data.{=}");
    check_errors("!$acc atomic capture\nv=x\n!$acc end atomic", 1, "=");
    check_errors("!$acc atomic capture\nv=x\nx=1\ny=2", 1, "= = =");
    check_errors("!$acc atomic\ncall f\n!$acc end atomic", 1, "call");
    check_units("!$acc routine\nsubroutine s\nend\n!$acc wait", false, 2, "[s: ]");
}

static const char *repeated(const char *before, const char *piece, size_t count,
                            const char *after) {
    GString *text = g_string_new(before);
    for (size_t index = 0; index < count; index++)
        g_string_append(text, piece);
    const char *result = arena_format("%s%s", text->str, after);
    g_string_free(text, TRUE);
    return result;
}

static bool count_syntax(const FSyntax *syntax, void *count) {
    *(size_t *)count += syntax->form == F_SYNTAX_NAME;
    return true;
}

static bool count_readable(FStatement *statement, void *count) {
    *(size_t *)count += statement->problem == NULL;
    return true;
}

static size_t readable_statements(const char *text) {
    size_t count = 0;
    const FUnitList found = parse(text, false);
    f_visit_statements(LIST_AT(found, 0)->statements, count_readable, &count);
    return count;
}

static void limits(void **state) {
    (void)state;
    enum { MANY = 100000 };
    size_t names = 0;
    f_visit_syntax(expression(repeated("a", "+a", MANY, "")), count_syntax, &names);
    assert_int_equal(names, MANY + 1);
    assert_int_equal(
        readable_statements(repeated("if (a) then\n", "else if (a) then\n", MANY, "endif")),
        MANY + 1);
    assert_int_equal(
        readable_statements(repeated(repeated("", "do\n", MANY, ""), "enddo\n", MANY, "")),
        F_NESTING_LIMIT);
    expression(repeated(repeated("", "(", F_NESTING_LIMIT, "a"), ")", F_NESTING_LIMIT, ""));
    static const char *const nested[] = {"(", "f(", "[", "-", "a**", ".not.", "[real("};
    for (size_t index = 0; index < COUNT_OF(nested); index++)
        assert_non_null(first_statement(repeated("x = ", nested[index], 5000, "a"))->problem);
    assert_in_range(readable_statements(repeated("", "if (a) ", 5000, "x = 1")), 1,
                    F_NESTING_LIMIT + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators),    cmocka_unit_test(primaries),
        cmocka_unit_test(declarations), cmocka_unit_test(keywords_are_not_reserved),
        cmocka_unit_test(constructs),   cmocka_unit_test(units),
        cmocka_unit_test(directives),   cmocka_unit_test(broken_directives),
        cmocka_unit_test(limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

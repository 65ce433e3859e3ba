# Builds the fuzz targets, for tests/fuzz/run.
OUT := $(BUILD)/fuzz
COMPILER := clang
# Tracing the comparisons of numbers would take two fifths of the time. Those of words stay traced.
SANITIZERS := -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-coverage=trace-cmp \
              -DGANGWAY_GUARDS_ARENA
include tests/support/instrumented.mk

OBJECTS := $(call objects,src/support src/ir src/front/directive src/front/fortran \
                          src/driver/*options.c src/driver/settings.c src/driver/words.c \
                          src/driver/response_file.c)

$(OUT)/parsers.a: $(OBJECTS)
	@rm -f $@ && ar qcs $@ $^

$(OUT)/%_target: $(OUT)/tests/fuzz/%.o $(OUT)/tests/fuzz/mutator.o $(OUT)/tests/fuzz/rounds.o \
                 $(OUT)/parsers.a
	@clang -fsanitize=fuzzer,address,undefined $(filter %.o,$^) -Wl,--start-group $(OUT)/parsers.a \
	    $(COMPONENTS) -Wl,--end-group -Wl,--wrap=g_spawn_sync,--wrap=LLVMFuzzerTestOneInput \
	    $(LIBRARIES) -o $@

# Builds and runs the unit tests under one set of sanitizers, for tests/sanitizers/run.
OUT := $(BUILD)/sanitizers/$(KIND)
COMPILER := gcc
SANITIZERS := -O0 -fopenmp -DGANGWAY_GUARDS_ARENA \
              -fsanitize=$(if $(filter thread,$(KIND)),thread,address -fsanitize=undefined)
.DEFAULT_GOAL := passes
include tests/support/instrumented.mk

TESTS := $(basename $(notdir $(wildcard tests/unit/$(if $(filter thread,$(KIND)),runtime_)*_test.c)))
# The sources of libgangway itself are those that the ordinary build compiled for it.
RUNTIME := $(call objects,$(foreach source,$(shell find runtime -name '*.c'), \
             $(if $(wildcard $(BUILD)/CMakeFiles/gangway_runtime.dir/$(source).o),$(source))))
TESTED := $(call objects,src/support src/ir src/driver src/front/directive \
                         src/front/fortran/syntax src/passes/skip_waits.c)
FRONT_LIBRARY := $(shell sed -n 's/^LIBCLANG_LIBRARY:[A-Z]*=//p' $(BUILD)/CMakeCache.txt)

# Neither sanitizer can follow the stacks of the emulated GPU's fibers, so it ignores those frames.
$(call objects,runtime/device/emulated_*.c runtime/device/fiber.c tests/unit/runtime_*.c): \
    FLAGS += --param=asan-stack=0 --param=tsan-instrument-func-entry-exit=0

# The compiler frees nothing, and the runtime keeps its devices until the process ends.
export ASAN_OPTIONS := detect_leaks=0:malloc_context_size=3

# The handler of a kernel's fault leaves by switching fibers, which looks as if it never ended.
export TSAN_OPTIONS := report_signal_unsafe=0:suppressions=$(CURDIR)/tests/sanitizers/suppressions

.PRECIOUS: $(OUT)/%.program $(OUT)/runtime_%.program
.PHONY: passes
passes: $(TESTS:%=$(OUT)/%.passed)

$(OUT)/%.passed: $(OUT)/%.program
	@cd $(OUT) && setarch -R $< >$*.log 2>&1 || { cat $*.log; false; }
	@touch $@

$(OUT)/runtime.a: $(RUNTIME)
	@rm -f $@ && ar qcs $@ $^

$(OUT)/compiler.a: $(filter-out %/driver/main.o,$(TESTED))
	@rm -f $@ && ar qcs $@ $^

$(OUT)/runtime_%.program: $(OUT)/tests/unit/runtime_%.o $(OUT)/runtime.a
	@gcc $(SANITIZERS) $^ $(LIBRARIES) -o $@

$(OUT)/%.program: $(OUT)/tests/unit/%.o $(OUT)/compiler.a $(COMPONENTS)
	@gcc $(SANITIZERS) -Wl,--start-group $^ -Wl,--end-group $(FRONT_LIBRARY) $(LIBRARIES) -o $@

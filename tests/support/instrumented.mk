# Compiles the sources that a check looks at with its sanitizers, into $(OUT). What else they refer
# to comes from the ordinary build in $(BUILD), which keeps this one short.
#
# The includer sets BUILD, OUT, COMPILER and SANITIZERS, and runs in the project's root.

PACKAGES := glib-2.0 isl libelf zlib cmocka
FLAGS := -std=gnu17 -D_GNU_SOURCE -DGANGWAY_VERSION='"0"' -g1 -w -Isrc -Iruntime -Iruntime/include \
         $(shell pkg-config --cflags $(PACKAGES)) -fno-sanitize-recover=all $(SANITIZERS)
COMPONENTS := $(foreach name,driver front back passes analysis ir support, \
                $(BUILD)/components/libgangway_$(name).a)
LIBRARIES := $(shell pkg-config --libs $(PACKAGES)) -ldl -lm -lpthread

# objects FILES AND FOLDERS
objects = $(patsubst %.c,$(OUT)/%.o,$(sort $(shell find $(1) -name '*.c')))

.PRECIOUS: $(OUT)/%.o

$(OUT)/%.o: %.c
	@mkdir -p $(@D)
	@$(COMPILER) $(FLAGS) -MMD -MP -c $< -o $@

-include $(shell find $(OUT) -name '*.d' 2>/dev/null)

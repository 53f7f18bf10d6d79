# Each tests/unit/**/NAME_test.c is a cmocka program; every other C file there or in support/ is shared.

UNIT_SOURCES := $(sort $(shell find tests/unit -name '*_test.c'))
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
SUPPORT_SOURCES := $(filter-out $(UNIT_SOURCES),$(shell find tests/unit tests/support -name '*.c'))

$(BUILD)/libsupport.a: $(SUPPORT_SOURCES:%.c=$(BUILD)/%.o)
	$(RM) $@
	$(AR) rcsT $@ $^

$(UNIT_TESTS): %: %.o $(BUILD)/libsupport.a $(LIBRARY)
	$(LINK) -lcmocka

FILES ?= $(sort $(shell find src ui tests -name '*.[ch]'))
TIDY_TARGETS := $(addprefix tidy/,$(filter %.c,$(FILES)))

.PHONY: tidy $(TIDY_TARGETS)

tidy: $(TIDY_TARGETS)

$(TIDY_TARGETS): tidy/%: | $(PROTO_SOURCES)
	@clang-tidy --quiet $* -- $(SOURCE_FLAGS) -fno-caret-diagnostics

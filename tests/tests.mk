# Tests, lint, benchmarks and screenshots. docs/testing.md describes them.

TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/belay-dev/tools
SDKS := $(dir $(TOOLS))sdks
WITH_TOOLS = BELAY_SDKS="$(SDKS)" BELAY_PLUGIN_DOWNLOADS=off \
	PATH="$(TOOLS)/bin:$$PATH" BELAY_PLUGIN_PATH="$(TOOLS)/plugins" BELAY_BIN=$(BUILD)/belay
PYTHON := PYTHONPATH=tests/e2e /usr/bin/python3

# The jobs in tests/setup/debian-packages.txt that each goal needs, beside `build`.
NEEDS_test := test
NEEDS_test-go := test
NEEDS_compare := test
NEEDS_bench := test
NEEDS_screenshots := test pictures
NEEDS_format := lint
NEEDS_tidy := test lint
NEEDS_lint := test lint

# Each NAME_test.c and NAME_bench.c is a program; the other C files in unit/ and support/ are shared.
UNIT_SOURCES := $(sort $(shell find tests/unit -name '*_test.c'))
UNIT_TESTS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
BENCHMARKS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/bench/*_bench.c))
SUPPORT_SOURCES := $(filter-out $(UNIT_SOURCES),$(shell find tests/unit tests/support -name '*.c')) \
	tests/fuzz/targets.c

FILES ?= $(sort $(shell find src ui tests -name '*.[ch]'))
TIDY_TARGETS := $(addprefix tidy/,$(filter %.c,$(FILES)))

.PHONY: test compare test-go tools bench screenshots lint format check-format check-symbols tidy $(TIDY_TARGETS)

$(BUILD)/libsupport.a: $(SUPPORT_SOURCES:%.c=$(BUILD)/%.o)
	$(RM) $@
	$(AR) rcsT $@ $^

$(UNIT_TESTS) $(BENCHMARKS): %: %.o $(BUILD)/libsupport.a $(LIBRARY)
	$(call say,LINK,$@)
	$(LINK) -lcmocka

test: $(BUILD)/belay $(UNIT_TESTS)
	$(WITH_TOOLS) JOBS=$(JOBS) tests/run "$(TOOLS)" $(UNIT_TESTS)

# pytest does not find this file by itself: building Pulumi's Go SDK takes minutes.
test-go: $(BUILD)/belay
	$(WITH_TOOLS) $(PYTHON) -m pytest -q tests/e2e/go_program.py

compare: $(BUILD)/belay tools
	if command -v pulumi >/dev/null; then \
		$(WITH_TOOLS) $(PYTHON) -m pytest -q -p no:cacheprovider -n $(JOBS) tests/compare; \
	else echo 'Nothing was compared: pulumi is not on PATH.' && false; fi

tools:
	tests/setup/tools "$(TOOLS)" && tests/setup/sdks "$(TOOLS)" "$(SDKS)" || \
		{ echo 'This needs micromamba, mamba or conda to work.' && false; }

bench: $(BUILD)/belay $(BENCHMARKS) tools
	$(WITH_TOOLS) $(PYTHON) tests/bench/bench.py $(BENCHMARKS:%=--program %) $(BENCH_FLAGS)

screenshots: $(BUILD)/belay
	$(WITH_TOOLS) $(PYTHON) tests/screenshots/shoot.py

lint: check-format check-symbols tidy

# From a static library the linker takes the first definition that it finds, and says nothing.
check-symbols: $(BUILD)/libbelay.a $(BUILD)/libsupport.a
	! nm --extern-only --defined-only $^ | awk 'NF == 3 && $$2 != "W" && $$2 != "V" {print $$3}' | \
		sort | uniq -d | sed 's/^/defined twice: /' | grep .

format: | packages
	clang-format -i $(FILES)

check-format: | packages
	clang-format --dry-run --Werror $(FILES)

tidy: $(TIDY_TARGETS)

$(TIDY_TARGETS): tidy/%: | packages $(PROTO_SOURCES)
	clang-tidy --quiet $* -- $(SOURCE_FLAGS) -fno-caret-diagnostics

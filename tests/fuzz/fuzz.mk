# `make fuzz` runs each parser under libFuzzer. docs/testing.md describes it.

NEEDS_fuzz := test fuzz
FUZZ_TARGETS ?= $(notdir $(wildcard tests/fuzz/corpus/*))
FUZZ_SECONDS ?= 60
FUZZ_CFLAGS ?= -O1 -g
FUZZ_SANITIZERS := address,undefined -fno-sanitize-recover=all

# Only these are instrumented. All else comes from the usual library.
FUZZED := tests/fuzz/main.c tests/fuzz/targets.c $(filter src/base/% src/config/% src/resource/% \
	src/program/yaml/% src/report/json/% src/review/% src/state/deployment% src/state/entry_format.c \
	src/plan/decision.c src/rpc/frame.c src/rpc/pulumi/decode.c \
	$(addprefix src/provider/terraform/,wire.c shape.c canonical.c),$(SOURCES))

.PHONY: fuzz

build/fuzz/%.o: %.c | packages $(PROTO_SOURCES)
	$(call say,FUZZ,$<)
	mkdir -p $(@D)
	clang $(SOURCE_FLAGS) $(FUZZ_CFLAGS) -fsanitize=fuzzer-no-link,$(FUZZ_SANITIZERS) -MMD -MP -c $< -o $@

build/fuzz/fuzzer: $(FUZZED:%.c=build/fuzz/%.o) $(BUILD)/libsupport.a $(LIBRARY)
	$(call say,LINK,$@)
	clang -fsanitize=fuzzer,$(FUZZ_SANITIZERS) $^ $(LIBRARY_LIBS) -lcmocka -o $@

fuzz: $(FUZZ_TARGETS:%=fuzz/%)

fuzz/%: build/fuzz/fuzzer
	mkdir -p build/fuzz/corpus/$*
	FUZZ_TARGET=$* G_SLICE=always-malloc $< -max_total_time=$(FUZZ_SECONDS) \
		-timeout=20 -verbosity=0 -print_final_stats=1 -artifact_prefix=tests/fuzz/corpus/$*/ \
		build/fuzz/corpus/$* tests/fuzz/corpus/$*

-include $(FUZZED:%.c=build/fuzz/%.d)

# Builds build/belay. `make SANITIZE=1` builds the same under ASan and UBSan, in build/sanitize.
# `make V=1` prints whole commands. tests/tests.mk has the targets for tests and benchmarks.

PREFIX ?= /usr/local
BUILD := build$(if $(SANITIZE),/sanitize)
JOBS ?= $(shell nproc)
MAKEFLAGS += --jobs=$(JOBS) --no-builtin-rules $(if $(V),,--silent)
say = @printf '  %-7s %s\n' $(1) $(2)

# Only recipes may expand these: pkg-config and the libraries come with the `packages` target.
LIBRARIES = gio-unix-2.0 jansson yajl sqlite3 yaml-0.1 libnghttp2 libprotobuf-c libcrypto ncursesw \
	$(shell pkg-config msgpack-c && echo msgpack-c || echo msgpack)
# libcurl and libarchive are loaded at run time, and only if needed: see src/net/http.c.
LIBRARY_CFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES) libcurl libarchive))
# A large plan takes a third less time on jemalloc. The sanitizers bring their own allocator.
ALLOCATOR = $(if $(SANITIZE),,$(shell pkg-config --libs jemalloc))
LIBRARY_LIBS = -Wl,--no-as-needed $(ALLOCATOR) -Wl,--as-needed $(shell pkg-config --libs $(LIBRARIES)) -lm

CFLAGS ?= $(if $(SANITIZE),-O1,-O2) -g
SANITIZERS := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
WARNINGS := -Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes
SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -Isrc -I. -isystem $(BUILD)/generated $(LIBRARY_CFLAGS)
COMPILE = $(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZERS) -MMD -MP -c $< -o $@
LINK = $(CC) $(CFLAGS) $(SANITIZERS) $(LDFLAGS) $^ $(LIBRARY_LIBS) $(LDLIBS) -o $@

PROTOS := $(shell find src -name '*.proto')
PROTO_SOURCES := $(PROTOS:src/%.proto=$(BUILD)/generated/%.pb-c.c)
EMBEDDED := $(sort $(wildcard themes/*.yaml) $(shell find src -name '*.yaml' -o -name '*.sql' -o -name '*.cjs' -o -name '*.py'))
SOURCES := $(filter-out ui/main.c,$(sort $(shell find src ui -name '*.c')))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(PROTO_SOURCES:.c=.o)
LIBRARY := $(BUILD)/generated/embedded.o $(BUILD)/libbelay.a

.PHONY: all packages demo install deb clean
.SECONDARY: $(PROTO_SOURCES)
.DELETE_ON_ERROR:
$(if $(filter clean,$(MAKECMDGOALS)),.NOTPARALLEL:)

all: $(BUILD)/belay

# One installation serves all the goals, since two cannot run at once.
packages:
	tests/setup/packages build $(foreach goal,$(MAKECMDGOALS),$(NEEDS_$(goal)))

$(BUILD)/belay: $(BUILD)/ui/main.o $(LIBRARY)
	$(call say,LINK,$@)
	$(LINK)

$(BUILD)/libbelay.a: $(OBJECTS)
	$(RM) $@
	$(AR) rcsT $@ $^

$(BUILD)/%.o: %.c | packages $(PROTO_SOURCES)
	$(call say,CC,$<)
	mkdir -p $(@D)
	$(COMPILE) $(WARNINGS)

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c
	$(COMPILE)

$(BUILD)/generated/%.pb-c.c: src/%.proto | packages
	$(call say,PROTOC,$<)
	mkdir -p $(@D)
	protoc-c --proto_path=src --c_out=$(BUILD)/generated $<

# Data files are compiled in, and read back as the GResource /belay/PATH.
$(BUILD)/generated/embedded.c: $(EMBEDDED) | packages
	mkdir -p $(@D)
	echo '<gresources><gresource prefix="/belay">$(EMBEDDED:%=<file>%</file>)</gresource></gresources>' \
		> $(@:.c=.xml)
	glib-compile-resources --generate-source --target=$@ $(@:.c=.xml)

demo: $(BUILD)/belay
	examples/demo/run $<

install: $(BUILD)/belay
	$(call say,INSTALL,$(DESTDIR)$(PREFIX)/bin/belay)
	src/packaging/install $< "$(DESTDIR)$(PREFIX)"

NEEDS_deb := deb
deb: $(BUILD)/belay
	src/packaging/deb $< $(BUILD)

clean:
	$(RM) -r build

include tests/tests.mk tests/fuzz/fuzz.mk
-include $(shell find $(BUILD)/src $(BUILD)/ui $(BUILD)/tests -name '*.d' 2>/dev/null)

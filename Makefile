# Builds build/belay. `make SANITIZE=1` builds the same under ASan and UBSan, in build/sanitize.

PREFIX ?= /usr/local
BUILD := build$(if $(SANITIZE),/sanitize)
PACKAGES := gio-unix-2.0 jansson sqlite3 yaml-0.1 libnghttp2 libprotobuf-c msgpack libcrypto ncursesw

CFLAGS ?= $(if $(SANITIZE),-O1,-O2) -g
SANITIZERS := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
WARNINGS := -Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes
PACKAGE_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --silence-errors --cflags $(PACKAGES)))
SOURCE_FLAGS := -std=c11 -D_GNU_SOURCE -Isrc -I. -isystem $(BUILD)/generated $(PACKAGE_FLAGS)
COMPILE = $(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZERS) -MMD -MP -c $< -o $@
LINK = $(CC) $(CFLAGS) $(SANITIZERS) $(LDFLAGS) $^ $(LDLIBS) -o $@
LDLIBS := -Wl,--as-needed $(shell pkg-config --silence-errors --libs $(PACKAGES)) -lm

PROTOS := $(shell find src -name '*.proto')
PROTO_SOURCES := $(PROTOS:src/%.proto=$(BUILD)/generated/%.pb-c.c)
EMBEDDED := $(sort $(wildcard themes/*.yaml) $(shell find src -name '*.yaml' -o -name '*.sql'))
SOURCES := $(filter-out ui/main.c,$(sort $(shell find src ui -name '*.c')))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(PROTO_SOURCES:.c=.o)
LIBRARY := $(BUILD)/generated/embedded.o $(BUILD)/libbelay.a

.PHONY: all install clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/belay

$(BUILD)/belay: $(BUILD)/ui/main.o $(LIBRARY)
	$(LINK)

$(BUILD)/libbelay.a: $(OBJECTS)
	$(RM) $@
	$(AR) rcsT $@ $^

$(BUILD)/%.o: %.c | $(PROTO_SOURCES)
	@mkdir -p $(@D)
	$(COMPILE) $(WARNINGS)

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c
	$(COMPILE)

$(BUILD)/generated/%.pb-c.c: src/%.proto
	@mkdir -p $(@D)
	protoc-c --proto_path=src --c_out=$(BUILD)/generated $<

# Data files are compiled in, and read back as the GResource /belay/PATH.
$(BUILD)/generated/embedded.c: $(EMBEDDED)
	@mkdir -p $(@D)
	echo '<gresources><gresource prefix="/belay">$(EMBEDDED:%=<file>%</file>)</gresource></gresources>' \
		> $(@:.c=.xml)
	glib-compile-resources --generate-source --target=$@ $(@:.c=.xml)

install: $(BUILD)/belay
	install -D -m 755 $< $(DESTDIR)$(PREFIX)/bin/belay

clean:
	$(RM) -r build

include tests/tests.mk
-include $(shell find $(BUILD)/src $(BUILD)/ui $(BUILD)/tests -name '*.d' 2>/dev/null)

# A front for CMake. Each target first installs the Debian or Ubuntu packages that it lacks.
BUILD ?= build
OPTIONS ?=
TESTS ?= software|minimum
EXAMPLE ?= scripts/examples/crates/main.lua
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

.PHONY: all run test check fuzz bench debian13 clean

all:
	@.ci/setup build
	@cmake -S . -B $(BUILD) --log-level=WARNING $(if $(wildcard $(BUILD)/CMakeCache.txt),,-G Ninja) $(OPTIONS) >/dev/null \
		|| { .ci/setup --list; exit 1; }
	@cmake --build $(BUILD) --parallel $(JOBS)

run: all
ifneq ($(DISPLAY)$(WAYLAND_DISPLAY),)
	$(BUILD)/pickwire $(EXAMPLE)
else
	$(BUILD)/pickwire render $(EXAMPLE) -o $(BUILD)/example.png
	@echo "There is no display, so the example was drawn to $(BUILD)/example.png"
endif

test: all
	@.ci/setup test
	ctest --test-dir $(BUILD) --label-regex '$(TESTS)' --parallel $(JOBS) --output-on-failure --no-tests=error

check: all
	@.ci/setup check
	.ci/check $(BUILD)

fuzz: all
	tests/fuzz/run $(ARGS)

bench: all
	$(BUILD)/pickwire test tests/bench/run.lua -- $(ARGS)

# The example and the tests on a bare Debian 13, with the packages for the Wayland and tiling tests added.
debian13:
	.ci/debian trixie sh -c 'make run && .ci/setup desktop && make test'

clean:
	rm -rf $(BUILD)

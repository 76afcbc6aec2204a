# A front for CMake. Plain `make` and `make install` fetch nothing; the others install what they lack.
MAKEFLAGS += --no-print-directory
JOBS ?= $(shell nproc)
PARTS ?= all
FUZZ_SECONDS ?= 900
BUILD = cmake --build

.PHONY: all demo test test-sanitized test-portable fuzz coverage test-package package install conformance bench lint format clean

all:
	@cmake -S . -B build -DCMAKE_BUILD_TYPE=Release --log-level=WARNING
	@$(BUILD) build -j $(JOBS)

demo:
	@scripts/install-packages build
	@$(MAKE) all
	build/shale examples/scene.shader_test
	build/shale run examples/scene.shader_test --target mali-400 --png build/demo.png
	@echo "The picture is build/demo.png"

test:
	@scripts/install-packages build test
	@cmake -S . -B build-checked -DCMAKE_BUILD_TYPE=Checked -DSHALE_TESTS=ON -DSHALE_WERROR=ON
	@$(BUILD) build-checked -j $(JOBS)
	ctest --test-dir build-checked -j $(JOBS) --output-on-failure

test-sanitized:
	@scripts/install-packages build test
	@cmake -S . -B build-sanitized -DCMAKE_BUILD_TYPE=Checked -DSHALE_TESTS=ON -DSHALE_SANITIZE=ON
	@$(BUILD) build-sanitized -j $(JOBS)
	ctest --test-dir build-sanitized -j $(JOBS) --output-on-failure -LE slow

test-portable: all
	@scripts/install-packages portable
	tests/portability/same_bytes.sh build

fuzz: all
	@scripts/install-packages build test fuzz
	@cmake -S . -B build-fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Checked -DSHALE_TESTS=ON \
		-DSHALE_SANITIZE=ON -DSHALE_FUZZ=ON --log-level=WARNING
	@$(BUILD) build-fuzz -j $(JOBS) --target fuzzer
	tests/fuzz/fuzz.sh build/shale build-fuzz/tests/fuzz/fuzzer build-fuzz/inputs $(FUZZ_SECONDS) $(READERS)

coverage:
	@scripts/install-packages build test
	@cmake -S . -B build-coverage -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS="--coverage -DNDEBUG" \
		-DSHALE_TESTS=ON --log-level=WARNING
	@$(BUILD) build-coverage -j $(JOBS)
	find build-coverage -name '*.gcda' -delete
	ctest --test-dir build-coverage -j $(JOBS) --output-on-failure $(TESTS)
	@scripts/branch-coverage build-coverage

conformance:
	@scripts/install-packages build test
	@cmake -S . -B build-conformance -DCMAKE_BUILD_TYPE=Release -DSHALE_TESTS=ON --log-level=WARNING
	@$(BUILD) build-conformance -j $(JOBS) --target conformance

test-package: all
	@scripts/install-packages build test package
	tests/package/install.sh build

package: all
	@scripts/install-packages package
	cpack --config build/CPackConfig.cmake -B build/packages

install: all
	cmake --install build $(if $(PREFIX),--prefix "$(PREFIX)")

bench:
	@scripts/install-packages build bench
	-@test -d build/shaderc || micromamba create -q -y -p "$(CURDIR)/build/shaderc" -c conda-forge shaderc
	@cmake -S . -B build -DCMAKE_BUILD_TYPE=Release -DSHALE_BENCH=ON -DSHALE_BENCH_PARTS=$(PARTS) \
		--log-level=WARNING
	@$(BUILD) build -j $(JOBS) --target bench

lint:
	@scripts/install-packages build test bench lint
	@cmake -S . -B build-lint -DCMAKE_BUILD_TYPE=Checked -DSHALE_TESTS=ON -DSHALE_BENCH=ON
	git ls-files '*.c' '*.h' '*.cl' | xargs clang-format --dry-run -Werror
	git ls-files '*.c' | xargs -n 4 -P $(JOBS) clang-tidy --quiet -p build-lint

format:
	git ls-files '*.c' '*.h' '*.cl' | xargs clang-format -i

clean:
	rm -rf build build-*/

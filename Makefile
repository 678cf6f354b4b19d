# The front door. CMake does the building.
#
#   make demo     build, then rewrite and validate a sample
#   make test     build, then run the tests; TESTS=REGEX picks some of them
#   make package  build, then make a Debian package
#   make vsix     package the extension for VS Code
#   make cuda     install the CUDA 12 tools with which Clang 19 builds for a GPU
#   make bench    bundle the samples' benchmark, and run it if there is a GPU

BUILD ?= build
CMAKE_FLAGS ?=
TESTS ?= .

.PHONY: build demo test package vsix cuda bench

export CCACHE_SLOPPINESS = pch_defines,time_macros

# The tool spends its time in Clang's and isl's libraries, so more than -O1 only slows the build.
build:
	@scripts/install-packages
	cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING \
	  -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 \
	  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_FLAGS=-O1 \
	  -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld $(CMAKE_FLAGS)
	cmake --build $(BUILD)

demo: build
	$(BUILD)/bin/pwadvise samples/heat.c --emit=omp-target --validate -o $(BUILD)/heat.c

test: build
	python3 "$$(llvm-config-19 --prefix)/build/utils/lit/lit.py" -sv --filter='$(TESTS)' $(BUILD)/test

package: build
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)

vsix:
	cd editors/vscode && npm install --no-audit --no-fund && npm run package

cuda:
	scripts/install-cuda

bench: build cuda
	python3 bench/samples.py build $(BUILD)/bench --pwadvise=$(BUILD)/bin/pwadvise
	@if nvidia-smi -L >/dev/null 2>&1; then $(BUILD)/bench/run; \
	else echo "Copy $(BUILD)/bench to a machine with an NVIDIA GPU, and start its 'run'."; fi

# Running and comparing. A bundle's runner links this with LLVM's static support library, and
# pwadvise with the shared one, so it names neither.
add_layer(validate-run
  SOURCES CheckList.cpp Checks.cpp Depth.cpp Findings.cpp
          Compare.cpp Files.cpp Hardware.cpp Judge.cpp Launcher.cpp Manifest.cpp Outcome.cpp
          Process.cpp Run.cpp Settings.cpp Standings.cpp Stop.cpp Tokens.cpp
  USES nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_include_directories(pwadvise-validate-run SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})

add_layer(validate
  SOURCES CheckBuilds.cpp
          Build.cpp Cuda.cpp Toolchain.cpp Validate.cpp
  USES pwadvise-validate-run deps::llvm)

add_subdirectory(runtime)
add_dependencies(pwadvise-validate pwadvise-runtime pwadvise-run)

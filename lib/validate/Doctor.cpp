#include "validate/Doctor.h"

#include "validate/Cuda.h"
#include "validate/Installation.h"
#include "validate/Process.h"
#include "validate/Stop.h"
#include "validate/Toolchain.h"
#include "validate/Validate.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace pwadvise::validate {
namespace {

constexpr const char *tinyProgram = R"(#include <math.h>
#include <stdio.h>
int main(void) {
  static double a[1000];
  double sum = 0;
// DIRECTIVE
  for (int i = 0; i < 1000; i++) sum += a[i] = floor(sqrt(i));
  printf("%f %f\n", sum, a[999]);
}
)";

struct Model {
  Target target;
  const char *directive;
};

constexpr const char *tinyKernel = R"(#include <cuda_runtime.h>
static __global__ void nothing() {}
extern "C" void launch() { nothing<<<1, 1>>>(); }
)";

constexpr std::array<Model, 4> models = {
    {{Target::Omp, "#pragma omp parallel for reduction(+: sum)"},
     {Target::OmpTarget,
      "#pragma omp target teams distribute parallel for map(from: a) reduction(+: sum)"},
     {Target::Acc, "#pragma acc parallel loop copyout(a) reduction(+: sum)"},
     {Target::Cuda, "void launch(void); launch();"}}};

Outcome trySample(Request request, const Mode &mode, bool hasGpu) {
  const Model &model =
      *llvm::find_if(models, [&](const Model &each) { return mode.model == nameOf(each.target); });
  const ScratchFolder scratch;
  const Path source = scratch.path() / "tiny.c";
  writeFile(source, tinyProgram);
  request.sources = {{source, scratch.path()}};
  request.variants = {{"", model.target, {replaced(tinyProgram, "// DIRECTIVE", model.directive)}}};
  if (model.target == Target::Cuda) request.variants.front().kernels = {{"tiny.cu", tinyKernel}};
  request.device = mode.place == Place::Gpu ? DeviceChoice::Gpu : DeviceChoice::Host;
  request.settings.skipped = {checkNames.begin(), checkNames.end()};

  const Progress silent = [](const std::string &) {};
  Outcome outcome = mode.place == Place::Gpu && !hasGpu
                        ? bundle(request, scratch.path() / "bundle", silent)
                        : validate(request, silent);
  throwIfInterrupted();
  return outcome;
}

void examine(const Compiler &compiler, Request request, Diagnosis &diagnosis) {
  CompilerHealth &health = diagnosis.compilers.emplace_back();
  health.found = {compiler.name, std::nullopt, compiler.cure};
  if (llvm::none_of(compiler.c, findProgram)) return;

  const Installation installation(compiler, diagnosis.gpus);
  health.found.path = installation.path();
  health.version = installation.version();
  for (const Part &part : compiler.parts)
    diagnosis.runtimes.push_back({compiler.name + " " + part.name, installation.locate(part.file),
                                  "install " + part.package});
  request.compiler.name = compiler.name;
  for (const Mode &mode : compiler.modes)
    if (llvm::none_of(health.samples, [&](const Sample &tried) {
          return tried.model == mode.model && tried.place == mode.place;
        }))
      health.samples.push_back(
          {mode.model, mode.place, trySample(request, mode, !diagnosis.gpus.empty())});
}

void examineCuda(Diagnosis &diagnosis) {
  Found cuda = {"CUDA 12"};
  cuda.cure = caught([&] {
                cuda.path = findCuda12();
                return Outcome();
              }).summary;
  diagnosis.runtimes.push_back(cuda);
  diagnosis.runtimes.push_back({"compute-sanitizer", findProgram("compute-sanitizer"),
                                "put a CUDA toolkit's bin folder on PATH where the GPU is"});

  const std::optional<Path> assembler = findProgram("ptxas");
  if (assembler && !isCuda12Assembler(*assembler))
    diagnosis.traps.push_back(
        {"other-cuda",
         assembler->string() + " is not CUDA 12's. What Clang 19 builds with CUDA 13's dies with "
                               "'No images found compatible with the installed hardware'",
         "validation never uses it; in your own builds, pass --cuda-path=" +
             cuda.path.value_or("FOLDER_OF_CUDA_12").string()});
}

void examineClang(Diagnosis &diagnosis) {
  const std::optional<Path> clang = findProgram("clang");
  if (clang && !llvm::StringRef(execute({*clang, {"--version"}}).output).contains("version 19."))
    diagnosis.traps.push_back(
        {"other-clang",
         clang->string() + " is not Clang 19, the version that rewrites are tested with. Debian's "
                           "22 has no runtime for GPUs, and its libomp-22-dev removes 19's",
         "in your own builds, call clang-19 and clang++-19"});
}

void examineEnvironment(Diagnosis &diagnosis) {
  struct Setting {
    const char *name, *value, *effect;
  };
  for (const auto [name, value, effect] :
       {Setting{"OMP_TARGET_OFFLOAD", "disabled", "keeps OpenMP's kernels on the host"},
        Setting{"ACC_DEVICE_TYPE", "host", "keeps OpenACC's kernels on the host"},
        Setting{"OMP_NUM_THREADS", "1", "keeps parallel loops on one thread"}})
    if (llvm::StringRef(valueOf(name)).equals_insensitive(value))
      diagnosis.traps.push_back({"environment", std::string(name) + "=" + value + " " + effect,
                                 std::string("unset ") + name});
  if (!diagnosis.gpus.empty()) return;
  if (std::getenv("CUDA_VISIBLE_DEVICES"))
    diagnosis.traps.push_back(
        {"environment", "CUDA_VISIBLE_DEVICES may be hiding a GPU", "unset CUDA_VISIBLE_DEVICES"});
  diagnosis.traps.push_back(
      {"no-gpu",
       "no NVIDIA GPU is visible. A program built for one falls back to the host without a word, "
       "and there its data clauses do nothing",
       "validate with --launcher='srun --gpus=1', or with --bundle=DIR on a machine that has a GPU "
       "and needs no compiler; run your own builds with OMP_TARGET_OFFLOAD=mandatory or "
       "ACC_DEVICE_TYPE=nvidia"});
}

} // namespace

Diagnosis diagnose(const Request &request) {
  Diagnosis diagnosis = {processorName()};
  const Outcome whole = guarded([&]() -> Outcome {
    diagnosis.gpus = gpusFor(request);
    for (const Compiler &compiler : readCompilers(request.compiler))
      examine(compiler, request, diagnosis);
    examineCuda(diagnosis);
    examineClang(diagnosis);
    examineEnvironment(diagnosis);
    return {Verdict::Passed};
  });
  if (whole.verdict != Verdict::Passed)
    diagnosis.traps.push_back({"unfinished",
                               llvm::StringRef(whole.summary + "\n" + whole.log).rtrim().str(),
                               "put that right, and run --doctor again"});
  return diagnosis;
}

int exitStatus(const Diagnosis &diagnosis) {
  for (const CompilerHealth &compiler : diagnosis.compilers)
    for (const Sample &sample : compiler.samples)
      if (sample.outcome.verdict == Verdict::Passed) return 0;
  return exitStatus(Outcome{Verdict::NotRun});
}

} // namespace pwadvise::validate

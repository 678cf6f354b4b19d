#pragma once

namespace pwadvise {

/// The programming model that a rewrite is written in.
enum class Target { OmpTarget, Acc, AccKernels, Omp, Cuda };

inline constexpr Target Targets[] = {Target::OmpTarget, Target::Acc, Target::AccKernels,
                                     Target::Omp, Target::Cuda};

/// Whether loops run on a device that has memory of its own.
constexpr bool offloads(Target target) { return target != Target::Omp; }

constexpr bool isOpenAcc(Target target) {
  return target == Target::Acc || target == Target::AccKernels;
}

constexpr bool isOpenMp(Target target) {
  return target == Target::OmpTarget || target == Target::Omp;
}

/// The name that `--emit` takes.
constexpr const char *nameOf(Target target) {
  switch (target) {
  case Target::OmpTarget: return "omp-target";
  case Target::Acc: return "acc";
  case Target::AccKernels: return "acc-kernels";
  case Target::Omp: return "omp";
  case Target::Cuda: return "cuda";
  }
  return "";
}

} // namespace pwadvise

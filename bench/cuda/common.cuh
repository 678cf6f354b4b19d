// What the CUDA references share. Each prints what the sample of its name does.
#pragma once

#include <cub/block/block_reduce.cuh>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr double PI = 3.14159265358979323846;
constexpr int BLOCK = 256;
// As many blocks as an H100 runs at once, for kernels that stride through their data.
constexpr int WAVE = 132 * 8;

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  exit(1);
}

inline unsigned blocksFor(size_t count, size_t each = BLOCK) { return (count + each - 1) / each; }

template <class T> T *zeros(size_t count) {
  T *data;
  check(cudaMalloc(&data, count * sizeof(T)));
  check(cudaMemset(data, 0, count * sizeof(T)));
  return data;
}

template <class T> T *toDevice(const std::vector<T> &values) {
  T *data;
  check(cudaMalloc(&data, values.size() * sizeof(T)));
  check(cudaMemcpy(data, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return data;
}

template <class T> std::vector<T> toHost(const T *data, size_t count) {
  std::vector<T> values(count);
  check(cudaGetLastError());
  check(cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost));
  return values;
}

// Returns a total, and sets it to zero for the next kernel.
template <class T> T take(T *total) {
  T value = toHost(total, 1)[0];
  check(cudaMemset(total, 0, sizeof(T)));
  return value;
}

__device__ inline unsigned threadNumber() { return blockIdx.x * BLOCK + threadIdx.x; }

// Adds up the parts of a block's threads, with one atomic update.
template <class T> __device__ void addTo(T *total, T part) {
  __shared__ typename cub::BlockReduce<T, BLOCK>::TempStorage storage;
  __syncthreads();
  part = cub::BlockReduce<T, BLOCK>(storage).Sum(part);
  if (threadIdx.x == 0) atomicAdd(total, part);
}

// The same for the largest of parts that are not negative, and so are ordered as their bits are.
__device__ inline void raiseTo(double *largest, double part) {
  using Bits = unsigned long long;
  __shared__ cub::BlockReduce<double, BLOCK>::TempStorage storage;
  part = cub::BlockReduce<double, BLOCK>(storage).Reduce(
      part, [](double a, double b) { return fmax(a, b); });
  if (threadIdx.x == 0) atomicMax((Bits *)largest, (Bits)__double_as_longlong(part));
}

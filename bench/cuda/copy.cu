// Prints the bytes a second, read and written, of a copy within the device: the median of 11.
#include "common.cuh"

#include <algorithm>

int main() {
  constexpr size_t bytes = 1 << 30;
  char *from = zeros<char>(bytes), *to = zeros<char>(bytes);
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  std::vector<float> milliseconds(11);
  for (float &time : milliseconds) {
    check(cudaEventRecord(start));
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice));
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    check(cudaEventElapsedTime(&time, start, stop));
  }
  std::sort(milliseconds.begin(), milliseconds.end());
  printf("%.4g\n", 2.0 * bytes / (1e-3 * milliseconds[5]));
}

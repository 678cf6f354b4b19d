// Provides: pw::Scan
#include <cub/block/block_scan.cuh>

namespace pw {

enum { ScanThreads = 256 };

/* The starts of a block's tiles of turns, which lie together. */
__device__ inline Turns<> tiles_of(long turns) {
  const long tiles = parts(turns, ScanThreads), first = tiles * blockIdx.x / gridDim.x;
  return {first * ScanThreads, tiles * (blockIdx.x + 1) / gridDim.x - first, ScanThreads, 0, 1};
}

/* The thread's turn in a tile, if it has one. */
__device__ inline Turns<> turn_in(long tile, long turns) {
  return {tile + threadIdx.x, tile + threadIdx.x < turns, 1, 0, 1};
}

/* The running total of a block, once an earlier kernel has found the part of each. */
template <class T, class Op> struct Scan {
  T running;

  __device__ explicit Scan(const Parts<T, Op> &all) : running(all.start()) {
    for (long block : thread_x(0, blockIdx.x)) running = Op()(running, all.of_block[block]);
    running = Op()(all.first, block_total<Op>(running));
  }

  /* Takes each thread's term, and returns the total of all that come before it. */
  __device__ T before(T term) {
    __shared__ typename cub::BlockScan<T, ScanThreads>::TempStorage storage;
    T result, of_tile;
    __syncthreads();
    cub::BlockScan<T, ScanThreads>(storage).ExclusiveScan(term, result, running, Op(), of_tile);
    running = Op()(running, of_tile);
    return result;
  }
};

} // namespace pw

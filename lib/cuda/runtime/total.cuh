// Provides: pw::Parts pw::block_total
#include <cub/warp/warp_reduce.cuh>
#include <memory>
#include <utility>

namespace pw {

/* A part of a total starts from `identity`, or else from the total's own first value. */
#define PW_OPERATOR(Name, identity, result)                                                        \
  struct Name {                                                                                    \
    template <class T> __host__ __device__ static T neutral(T first) {                             \
      return (void)first, identity;                                                                \
    }                                                                                              \
    template <class T> __host__ __device__ T operator()(T a, T b) const { return result; }         \
  };
PW_OPERATOR(Sum, 0, a + b)
PW_OPERATOR(Product, 1, a *b)
PW_OPERATOR(Min, first, b < a || a != a ? b : a)
PW_OPERATOR(Max, first, b > a || a != a ? b : a)
PW_OPERATOR(And, first, a == b ? a : a && b)
PW_OPERATOR(Or, first, a == b ? a : a || b)
PW_OPERATOR(BitAnd, first, a &b)
PW_OPERATOR(BitOr, first, a | b)
PW_OPERATOR(BitXor, 0, a ^ b)

/* Gives each of a block's threads the total of all their values. */
template <class Op, class T> __device__ T block_total(T value) {
  __shared__ typename cub::WarpReduce<T>::TempStorage storage[32];
  __shared__ cub::Uninitialized<T[32]> room;
  T *of_warp = room.Alias();
  const int thread = threadIdx.y * blockDim.x + threadIdx.x, warps = blockDim.y * blockDim.x / 32;
  value = cub::WarpReduce<T>(storage[thread / 32]).Reduce(value, Op());
  __syncthreads();
  if (thread % 32 == 0) of_warp[thread / 32] = value;
  __syncthreads();
  value = of_warp[0];
  for (int warp = 1; warp < warps; warp++) value = Op()(value, of_warp[warp]);
  return value;
}

/* A kernel's view of a total: a part for each block, of which earlier launches have filled some. */
template <class T, class Op> struct Parts {
  T *of_block, first;
  unsigned filled;

  __device__ T start() const { return Op::neutral(first); }
  __device__ void add(T value) const {
    const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    value = block_total<Op>(value);
    if (threadIdx.x + threadIdx.y == 0)
      of_block[block] = block < filled ? Op()(of_block[block], value) : value;
  }
};

template <class T, class Op> __global__ void add_parts(Parts<T, Op> all) {
  T value = all.start();
  for (long block : thread_x(0, all.filled)) value = Op()(value, all.of_block[block]);
  all.filled = 0;
  all.add(value);
}

/* Adds the parts to the host's variable at the end of its life, always in the same order. */
template <class T, class Op> class Total {
public:
  explicit Total(const pw_section &section) : total(*(T *)Pointer{section.start(), section.size}) {}
  ~Total() {
    if (filled > FewBlocks) {
      const auto kernel = add_parts<T, Op>;
      kernel<<<1, 1024>>>(Parts<T, Op>{of_block, total, std::exchange(filled, 1)});
      PW_CHECK(cudaGetLastError());
    }
    const std::unique_ptr<T[]> all(new T[filled]);
    if (filled > 0) copy_out((char *)all.get(), (char *)of_block, filled * sizeof(T));
    for (unsigned block = 0; block < filled; block++) total = Op()(total, all[block]);
    if (of_block) spare.emplace(room, (char *)of_block);
  }

  /* Any grids after the first have few blocks. */
  Parts<T, Op> operator()(const Grid &grid) {
    const unsigned blocks = grid.blocks.x * grid.blocks.y * grid.blocks.z;
    if (!of_block) of_block = (T *)allocate(room = std::max<long>(blocks, FewBlocks) * sizeof(T));
    return {of_block, total, std::exchange(filled, std::max(filled, blocks))};
  }

private:
  long room = 0;
  T &total, *of_block = nullptr;
  unsigned filled = 0;
};

} // namespace pw

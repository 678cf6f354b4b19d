// Provides: pw::Group

namespace pw {

/* The threads that run one iteration together: a part of a warp, or else a whole block. */
template <int Size> struct Group {
  const unsigned lane = threadIdx.x % Size;
  const unsigned mask = Size >= 32 ? ~0u : ~(~0u << Size % 32) << (threadIdx.x % 32 - lane);

  /* The iterations of this group. */
  __device__ Turns<> each(long first, long count, long step = 1) const {
    const long groups = blockDim.x / Size;
    return {first, count, step, blockIdx.x * groups + threadIdx.x / Size, gridDim.x * groups};
  }
  /* This thread's share of an inner loop, which stops short of `end`. */
  __device__ Turns<> share(long first, long end, long step = 1) const {
    return {first, step > 0 ? parts(end - first, step) : parts(first - end, -step), step, lane,
            Size};
  }

  __device__ bool leads() const { return lane == 0; }
  __device__ void sync() const { Size > 32 ? __syncthreads() : __syncwarp(mask); }

  /* Before a shared loop, makes a total this thread's part of it; and after, whole again. */
  template <class Op, class T> __device__ void split(T &total) const {
    if (lane != 0) total = Op::neutral(total);
  }
  template <class Op, class T> __device__ void join(T &total) const {
    if constexpr (Size > 32) {
      total = block_total<Op>(total);
    } else {
      for (int gap = Size / 2; gap > 0; gap /= 2)
        total = Op()(total, __shfl_xor_sync(mask, total, gap));
    }
  }
};

} // namespace pw

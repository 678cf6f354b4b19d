// Provides: pw::Tile

namespace pw {

/* Large elements in shared memory. Neighbouring threads move neighbouring words of them. */
template <class T, int Room, int Threads> struct Tile {
  struct __attribute__((may_alias, aligned(alignof(T) >= 8 ? 8 : 4))) Word {
    int part[alignof(T) >= 8 ? 2 : 1];
  };
  static_assert(alignof(T) >= sizeof(Word), "it is copied in words");
  enum { Words = sizeof(T) / sizeof(Word), Loads = (Room * Words - 1) / Threads + 1 };
  alignas(16) Word words[Loads * Threads];

  /* Returns a pointer by which the elements have their old numbers. */
  __device__ T *load(const T *array, long first, int count) {
    Word loaded[Loads];
#pragma unroll
    for (int turn = 0, at = threadIdx.x; turn < Loads; turn++, at += Threads)
      loaded[turn] = ((const Word *)(array + first))[at < count * Words ? at : 0];
    __syncthreads();
#pragma unroll
    for (int turn = 0; turn < Loads; turn++) words[turn * Threads + threadIdx.x] = loaded[turn];
    __syncthreads();
    return (T *)words - first;
  }
  __device__ void store(T *array, long first, int count) const {
    __syncthreads();
#pragma unroll
    for (int turn = 0, at = threadIdx.x; turn < Loads; turn++, at += Threads)
      if (at < count * Words) ((Word *)(array + first))[at] = words[at];
  }
};

} // namespace pw

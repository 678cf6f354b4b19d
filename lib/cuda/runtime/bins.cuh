// Provides: pw::Bins

namespace pw {

/* Stands for an array that is only added to. A block adds to its first elements in shared memory,
   where neighbouring threads have different copies so that they seldom collide. */
template <class T, int Room, int Copies> struct Bins {
  using Storage = T[Copies * Room];
  T *own, *array;

  /* Shared memory adds to integers of 32 bits at once, and to others by trial and error. */
  __device__ static void add(T &bin, T term) {
    if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
      const unsigned low = term, old = atomicAdd((unsigned *)&bin, low);
      if (const unsigned high = (term >> 32) + (old + low < old))
        atomicAdd((unsigned *)&bin + 1, high);
    } else {
      atomic(bin) += term;
    }
  }

  struct Bin {
    const Bins &bins;
    long k;
    __device__ void operator+=(T term) const {
      if ((unsigned long)k < Room)
        add(bins.own[threadIdx.x % Copies * Room + k], term);
      else
        atomic(bins.array[k]) += term;
    }
    __device__ void operator-=(T term) const { *this += -term; }
    __device__ void operator++(int) const { *this += 1; }
    __device__ void operator--(int) const { *this -= 1; }
    __device__ void operator++() const { *this += 1; }
    __device__ void operator--() const { *this -= 1; }
  };
  __device__ Bin operator[](long k) const { return {*this, k}; }

  __device__ static Turns<> all(long count) {
    return {0, count, 1, threadIdx.y * blockDim.x + threadIdx.x, blockDim.y * blockDim.x};
  }
  __device__ Bins(Storage &storage, T *array) : own(storage), array(array) {
    for (int k : all(Copies * Room)) own[k] = 0;
    __syncthreads();
  }
  __device__ ~Bins() {
    __syncthreads();
    for (int k : all(Room)) {
      T sum = 0;
      for (int copy = 0; copy < Copies; copy++) sum += own[copy * Room + k];
      if (sum != 0) atomic(array[k]) += sum;
    }
  }
};

} // namespace pw

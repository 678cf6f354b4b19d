// Provides: pw::Window

namespace pw {

/* A point's own element, and whether the nest has that point. */
template <class T> struct Cell {
  T *address;
  bool exists;
};
template <class T> __device__ Cell<T> cell(T *address, bool exists) { return {address, exists}; }

/* The elements of a tile's points in shared memory, with Up more rows and Back more steps on each
   side. `cell_of` takes a row and a step. */
template <class T, int Height, int Steps, int Up, int Back, int Threads> struct Window {
  enum { Width = (Steps + 2 * Back) | 1, Cells = (Height + 2 * Up) * Width };
  T cells[(Cells + Threads - 1) / Threads * Threads];

  __device__ T &operator()(int row, int step) { return cells[(row + Up) * Width + step + Back]; }

  /* Whatever lies outside the array's bounds, no point reads. */
  template <class Find> __device__ void load(Bounds bounds, Find cell_of) {
    T loaded[sizeof cells / sizeof(T) / Threads];
#pragma unroll
    for (int turn = 0, at = threadIdx.x; turn * Threads < Cells; turn++, at += Threads) {
      const T *own = cell_of(at / Width - Up, at % Width - Back).address;
      loaded[turn] = bounds.first <= (char *)own && (char *)own < bounds.end ? *own : T();
    }
#pragma unroll
    for (int turn = 0; turn * Threads < Cells; turn++)
      cells[turn * Threads + threadIdx.x] = loaded[turn];
    __syncthreads();
  }
  template <class Find> __device__ void store(Find cell_of) {
#pragma unroll
    for (int turn = 0, at = threadIdx.x; turn * Threads < Height * Steps; turn++, at += Threads)
      if (const Cell<T> own = cell_of(at / Steps, at % Steps); own.exists)
        *own.address = (*this)(at / Steps, at % Steps);
    __syncthreads();
  }
};

} // namespace pw

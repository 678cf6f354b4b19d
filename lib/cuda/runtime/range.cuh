// Provides: PW_RANGE

/* The n elements at p, for a range-based loop. */
#define PW_RANGE(p, n)                                                                             \
  pw::Range<std::remove_reference_t<decltype(*p)>> { p, p + n }

namespace pw {

template <class T> struct Range {
  T *first, *last;
  __device__ T *begin() const { return first; }
  __device__ T *end() const { return last; }
};

} // namespace pw

// Provides: pw::strip

namespace pw {

/* Visits the values of one strip of a loop. In a full one nothing branches, so all of its loads
   can be under way at once, and neighbours share them. */
template <int Height, class T, class Visit>
__device__ void strip(long number, T first, long count, T step, Visit visit) {
  const T start = first + T(number * Height) * step;
  if ((number + 1) * Height <= count) {
#pragma unroll
    for (T row = 0; row < Height; row++) visit(start + row * step);
  } else {
#pragma unroll 1
    for (T row = 0; row < T(count % Height); row++) visit(start + row * step);
  }
}

} // namespace pw

// Provides: pw::Rows

namespace pw {

/* Stands for a pointer to rows whose lengths vary, which C++ lacks. */
template <class T, int Strides> struct Rows {
  T *data;
  long strides[Strides];

  __device__ auto operator[](long row) const {
    if constexpr (Strides == 1) {
      return data + row * strides[0];
    } else {
      Rows<T, Strides - 1> rest = {data + row * strides[0], {}};
      for (int at = 1; at < Strides; at++) rest.strides[at - 1] = strides[at];
      return rest;
    }
  }
  __device__ auto operator*() const { return (*this)[0]; }
  __device__ Rows operator+(long rows) const {
    Rows moved = *this;
    return moved.data += rows * strides[0], moved;
  }
};

} // namespace pw

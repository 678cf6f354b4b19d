// Provides: pw::atomic

namespace pw {

/* Makes an update such as `atomic(x) += y` indivisible. */
template <class T> struct Atomic {
  using Bits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
  T *at;

  template <class Change> __device__ void apply(Change change) const {
    if (__isLocal(at)) return void(*at = change(*at));
    for (Bits old = *(volatile Bits *)at, seen, now;; old = seen) {
      T value;
      memcpy(&value, &old, sizeof value), value = change(value), memcpy(&now, &value, sizeof now);
      if ((seen = atomicCAS((Bits *)at, old, now)) == old) return;
    }
  }
  __device__ void operator+=(T term) const {
    if (__isLocal(at)) return void(*at += term);
    if constexpr (std::is_floating_point_v<T>)
      atomicAdd(at, term);
    else
      atomicAdd((Bits *)at, (Bits)term);
  }
  __device__ void operator-=(T term) const { *this += -term; }
  __device__ void operator++(int) const { *this += 1; }
  __device__ void operator--(int) const { *this -= 1; }
  __device__ void operator++() const { *this += 1; }
  __device__ void operator--() const { *this -= 1; }
#define PW_UPDATE(op)                                                                              \
  template <class V> __device__ void operator op##=(V v) const {                                   \
    apply([=](T x) { return x op v; });                                                            \
  }
  PW_UPDATE(*) PW_UPDATE(/) PW_UPDATE(&) PW_UPDATE(|) PW_UPDATE(^)
};

template <class T> __device__ Atomic<T> atomic(T &place) { return {&place}; }

} // namespace pw

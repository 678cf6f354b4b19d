// Provides: pw::Launch
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>
#include <future>
#include <map>
#include <mutex>
#include <type_traits>
#include <vector>

/* Keeps track of the host's data that has a copy on the GPU. All files of a program share it. */
#define PW_TEXT(...) #__VA_ARGS__
#define PW_STRING(...) PW_TEXT(__VA_ARGS__)
#define PW_CHECK(call) pw::check(call, #call)

struct pw_section {
  const volatile void *zeroth;
  long first, count, size;
  int copies;

  char *start() const { return (char *)zeroth + first * size; }
  long bytes() const { return count > 0 ? count * size : 0; }
};

struct pw_caller {
  const char *where, *macros;
};

namespace pw {

enum { In = 1, Out = 2, PinnedBytes = 4 << 20, SpareBytes = 1 << 30 };

struct Copy {
  char *device, *block;
  long bytes, room, users;
};

inline std::recursive_mutex mutex;
inline std::map<char *, Copy> &copies = *new std::map<char *, Copy>; /* By the host's address. */
inline std::multimap<long, char *> &spare = *new std::multimap<long, char *>; /* By size. */
inline const char *where, *last_kernel;

[[noreturn]] inline void fail(const char *what, const char *why) {
  fprintf(stderr, "%s: %s: %s\n", where, what, why);
  if (last_kernel && last_kernel != where) fprintf(stderr, "%s: the last kernel\n", last_kernel);
  exit(1);
}

inline void check(cudaError_t status, const char *call) {
  if (status != cudaSuccess) fail(call, cudaGetErrorString(status));
}

inline void check_macros(const char *there, const char *here) {
  for (const char *a = there, *b = here; a += strspn(a, " "), b += strspn(b, " "), *a || *b;)
    if (*a++ != *b++) {
      fprintf(stderr, "%s: macros are '%s' here, but '%s' in the kernels\n", where, there, here);
      fail("a kernel's launch", "give both files the same definitions and -D flags");
    }
}

/* Blocks are used again, since cudaFree waits for the GPU. This may raise `bytes`. */
inline char *allocate(long &bytes) {
  char *block = nullptr;
  if (auto found = spare.lower_bound(bytes); found != spare.end() && found->first <= 2 * bytes)
    return bytes = found->first, spare.extract(found).mapped();
  long idle = 0;
  for (auto [size, unused] : spare) idle += size;
  if (idle < SpareBytes && cudaMalloc(&block, bytes) == cudaSuccess) return block;
  cudaGetLastError();
  for (; !spare.empty(); spare.erase(spare.begin())) PW_CHECK(cudaFree(spare.begin()->second));
  PW_CHECK(cudaMalloc(&block, bytes));
  return block;
}

inline void copy_in(char *device, char *host, long bytes) {
  /* Pinning is optional, and makes a large copy two or three times as fast. */
  const bool pins = bytes >= PinnedBytes;
  const bool is_pinned = pins && cudaHostRegister(host, bytes, 0) == cudaSuccess;
  if (pins && !is_pinned) cudaGetLastError();
  PW_CHECK(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
  if (is_pinned) PW_CHECK(cudaHostUnregister(host));
}

inline void copy_out(char *host, char *device, long bytes) {
  /* Pages that were never touched would fault one after another during the copy. */
  std::vector<std::future<void>> touching;
  for (long part = 0; bytes >= PinnedBytes && part < 8; part++)
    touching.push_back(std::async([=] {
      for (long at = bytes / 8 * part; at < bytes / 8 * (part + 1); at += 4096) host[at] = 0;
    }));
  for (auto &each : touching) each.wait();
  PW_CHECK(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost));
}

/* The copy that holds the byte at `host`, or else the next. */
inline auto copy_from(char *host) {
  auto next = copies.upper_bound(host);
  if (next == copies.begin()) return next;
  return host < std::prev(next)->first + std::prev(next)->second.bytes ? std::prev(next) : next;
}

inline char *on_device(char *host) {
  auto found = copy_from(host);
  return found == copies.end() || host < found->first
             ? nullptr
             : found->second.device + (host - found->first);
}

/* Returns whether the section had no copy yet. */
inline bool hold(const pw_section &section) {
  char *host = section.start();
  const long bytes = section.bytes();
  if (bytes == 0) return false;
  auto found = copy_from(host);
  if (found != copies.end() && found->first < host + bytes) {
    if (host < found->first || host + bytes > found->first + found->second.bytes)
      fail("an array", "only a part of it is on the GPU");
    found->second.users++;
    return false;
  }
  const long offset = section.first * section.size & 255; /* Element 0 would be aligned. */
  long room = offset + bytes;
  char *block = allocate(room);
  copies[host] = {block + offset, block, bytes, room, 1};
  return true;
}

inline void release(const pw_section &section) {
  if (section.bytes() == 0 || !on_device(section.start())) return;
  auto found = copy_from(section.start());
  if (--found->second.users > 0) return;
  spare.emplace(found->second.room, found->second.block);
  copies.erase(found);
}

/* Copies as much of the section as is on the GPU. */
inline void update(const pw_section &section, int directions) {
  char *start = section.start(), *end = start + section.bytes();
  for (auto at = copy_from(start); start < end && at != copies.end() && at->first < end; ++at) {
    char *from = std::max(start, at->first), *to = std::min(end, at->first + at->second.bytes);
    if (section.copies & directions & In) copy_in(on_device(from), from, to - from);
    if (section.copies & directions & Out) copy_out(from, on_device(from), to - from);
  }
}

struct Call {
  std::lock_guard<std::recursive_mutex> lock{mutex};
  explicit Call(const char *place) { where = place; }
};

/* Where element 0 of a section is on the GPU, as a pointer to whatever a kernel takes. */
struct Pointer {
  char *address;
  long size;

  template <class T> operator T *() const {
    if constexpr (!std::is_void_v<T> && std::extent_v<T> + !std::is_array_v<T> > 0)
      if (size != 0 && size != sizeof(T)) fail("an array", "its kernel has another type for it");
    return (T *)address;
  }
};

struct Bounds {
  const char *first, *end;
};

/* Has the sections on the GPU during its life, and copies those that were not there already. */
class Launch : Call {
public:
  Launch(pw_caller caller, const char *macros, std::vector<pw_section> data)
      : Call(caller.where), sections(std::move(data)) {
    check_macros(caller.macros, macros);
    for (const pw_section &each : sections) was_there.push_back(on_device(each.start()));
    for (size_t at = 0; at < sections.size(); at++) {
      hold(sections[at]);
      if (!was_there[at]) update(sections[at], In);
    }
  }
  ~Launch() {
    for (auto [place, host] : members) put(place, host);
    for (size_t at = 0; at < sections.size(); at++)
      if (!was_there[at]) update(sections[at], Out);
    for (const pw_section &each : sections) release(each);
  }

  Pointer operator[](const pw_section &section) const {
    char *device = section.zeroth ? on_device(section.start()) : nullptr;
    return {device ? device - section.first * section.size : (char *)section.zeroth, section.size};
  }
  Pointer unchecked(const pw_section &section) const { return {(*this)[section].address, 0}; }

  Bounds bounds(const pw_section &section) const {
    return {on_device(section.start()), on_device(section.start()) + section.bytes()};
  }

  /* Makes the GPU's copy of the pointer at `place` lead to its copy of the section. */
  void attach(const volatile void *place, const pw_section &section) {
    members.emplace_back((char *)place, (char *)section.zeroth);
    put((char *)place, (*this)[section].address);
  }

  void launched() const {
    last_kernel = where;
    check(cudaGetLastError(), "a kernel's launch");
  }

private:
  static void put(char *place, char *value) {
    if (char *device = on_device(place)) copy_in(device, (char *)&value, sizeof value);
  }

  std::vector<pw_section> sections;
  std::vector<bool> was_there;
  std::vector<std::pair<char *, char *>> members;
};

} // namespace pw

extern "C" __attribute__((weak)) void pw_enter(const char *where, pw_section section) {
  pw::Call call(where);
  if (pw::hold(section)) pw::update(section, pw::In);
}

extern "C" __attribute__((weak)) void pw_exit(const char *where, pw_section section) {
  pw::Call call(where);
  if (pw::on_device(section.start()) && pw::copy_from(section.start())->second.users == 1)
    pw::update(section, pw::Out);
  pw::release(section);
}

extern "C" __attribute__((weak)) void pw_update(const char *where, pw_section section) {
  pw::Call call(where);
  pw::update(section, pw::In | pw::Out);
}

extern "C" __attribute__((weak)) void *pw_on_device(const volatile void *host) {
  std::lock_guard<std::recursive_mutex> lock(pw::mutex);
  return pw::on_device((char *)host);
}

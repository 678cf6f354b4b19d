#pragma once

#include "validate/Files.h"

#include <cerrno>
#include <cstring>
#include <map>
#include <utility>
#include <vector>

// Files by which one of pwadvise's processes hands a value to another. JSON would not do, since
// paths, arguments and output may hold any bytes. A struct takes part by listing its members:
//
//   void fields(auto &visit) { visit(name, arguments); }

namespace pwadvise::validate {
namespace parcel {

struct Packer {
  std::string bytes;

  void operator()(const auto &...values) { (pack(values), ...); }

  template <typename T> void pack(const T &value) {
    if constexpr (std::is_trivially_copyable_v<T>)
      bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
    else
      const_cast<T &>(value).fields(*this);
  }
  void pack(const std::string &text) {
    pack(text.size());
    bytes += text;
  }
  void pack(const Path &path) { pack(path.string()); }
  template <typename T> void pack(const std::vector<T> &items) {
    pack(items.size());
    for (const T &item : items) pack(item);
  }
  void pack(const std::map<std::string, std::string> &items) {
    pack(items.size());
    for (const auto &[key, value] : items) (*this)(key, value);
  }
};

struct Unpacker {
  std::string_view bytes;

  void operator()(auto &...values) { (unpack(values), ...); }

  std::string_view take(std::size_t size) {
    if (size > bytes.size())
      throw std::system_error(EBADMSG, std::generic_category(), "a scratch file was cut short");
    return std::exchange(bytes, bytes.substr(size)).substr(0, size);
  }
  template <typename T> T next() {
    T value = {};
    unpack(value);
    return value;
  }

  template <typename T> void unpack(T &value) {
    if constexpr (std::is_trivially_copyable_v<T>)
      std::memcpy(&value, take(sizeof value).begin(), sizeof value);
    else
      value.fields(*this);
  }
  void unpack(std::string &text) { text = take(next<std::size_t>()); }
  void unpack(Path &path) { path = next<std::string>(); }
  template <typename T> void unpack(std::vector<T> &items) {
    for (auto left = next<std::size_t>(); left > 0; left--) items.push_back(next<T>());
  }
  void unpack(std::map<std::string, std::string> &items) {
    for (auto left = next<std::size_t>(); left > 0; left--) unpack(items[next<std::string>()]);
  }
};

} // namespace parcel

void writeParcel(const Path &file, const auto &value) {
  parcel::Packer packer;
  packer(value);
  writeFile(file, packer.bytes);
}

template <typename T> T readParcel(const Path &file) {
  const std::string bytes = readFile(file);
  return parcel::Unpacker{bytes}.next<T>();
}

} // namespace pwadvise::validate

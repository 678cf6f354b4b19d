#pragma once

#include "model/Source.h"

#include <cstdint>
#include <string>
#include <vector>

namespace pwadvise {

struct Expr;

struct Type;

/// A part of a class that holds numbers. A base class has no name.
struct Member {
  std::string name;
  uint64_t offset;
  const Type *type;
};

/// A type, with its aliases resolved. A reference is a pointer that is never null.
struct Type {
  enum class Kind { Bool, Integer, Floating, Complex, Pointer, Array, Record, Other };

  Kind kind = Kind::Other;
  std::string spelling;   ///< As the source names it, without qualifiers.
  std::string identity;   ///< Equal for equal types, whatever their qualifiers.
  std::string macro;      ///< By which a variable's declaration names it, if any.
  uint64_t bytes = 0;     ///< Zero when the size is not a constant.
  uint64_t alignment = 0; ///< Zero likewise.
  bool isSigned = false;
  bool isEnum = false;
  bool isScopedEnum = false; ///< It takes a cast to make a number of it.
  bool isClass = false;      ///< A `std::complex`, which directives do not take for a number.
  bool isLibrary =
      false; ///< A library's class, which holds none of the program's classes or pointers.
  bool isConst = false;
  bool isVolatile = false; ///< Or `_Atomic`.
  bool isRestrict = false;
  bool isReference = false;
  bool isIterator = false;       ///< A pointer to the analysis, but a class to the compiler.
  bool isPlainData = true;       ///< Copying its bytes copies it.
  bool needsConstructor = false; ///< A thread's own copy could not be made, or not unnoticed.
  bool startsWithValue = false;  ///< Even with no initialiser, as `std::complex` does.
  bool holdsPointers = false;    ///< A class with a pointer in it.
  bool needsLongDouble = false;  ///< It is or holds a number wider than 64 bits.
  const Type *element = nullptr; ///< Of a pointer or an array.
  const Type *base = nullptr;    ///< Of a class that has only one, and hides none of its data.
  const Expr *extent = nullptr;  ///< Of an array, as declared.
  std::vector<Member> members;   ///< Without pointers, bit-fields, and those of a union.

  bool is(Kind other) const { return kind == other; }
  bool isIntegral() const { return is(Kind::Bool) || is(Kind::Integer); }
  bool isPointer() const { return is(Kind::Pointer); }
  bool isArray() const { return is(Kind::Array); }
  bool isFloating() const { return is(Kind::Floating); }
  bool isScalar() const { return isIntegral() || isFloating() || isPointer() || is(Kind::Complex); }
  bool isUnsigned() const { return is(Kind::Integer) && !isSigned; }

  /// Whether it is `other`, or a class derived from that.
  bool isKindOf(const Type &other) const {
    return identity == other.identity || (base && base->isKindOf(other));
  }

  /// Whether this integral type has every value of `other`.
  bool holds(const Type &other) const {
    if (other.is(Kind::Bool)) return true;
    if (is(Kind::Bool)) return false;
    return isSigned == other.isSigned ? bytes >= other.bytes : isSigned && bytes > other.bytes;
  }
};

/// A public member function that gives the value of a private field, or of a part of it.
struct Getter {
  std::string part; ///< `data()` or `size()` of a container; empty for the field itself.
  std::string call; ///< `cols()`, or `(0, 0)` for an `operator()`.
  bool isConst = false;
  bool givesFirstElement = false; ///< The value is the address of what the call returns.
};

struct Field {
  std::string name;
  bool sharesStorage = false; ///< A bit-field or a member of a union.
  bool isSealed = false;      ///< Only a library class's own functions can reach it.
  bool ownsTarget = false;    ///< A pointer to memory that no other object of the class shares.
  std::string privateTo;      ///< The identity of its class, unless it is public.
  bool isProtected = false;
  std::vector<Getter> getters;
  Visibility visibility;
  /// Of a container's pointer to its elements: the container's identity, and what has their number.
  std::string container;
  const Type *type = nullptr;
  const Field *count = nullptr;
};

} // namespace pwadvise

#include "analysis/Precedents.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/LEB128.h"

#include <array>

namespace pwadvise::analysis {
namespace {

/// Formulas tell symbols apart by their ids, so those of answers must be none that a program has.
constexpr unsigned FirstId = 1U << 31;

bool hasQuantifier(const Formula &formula) {
  return llvm::any_of(formula.terms(), [](const Formula::Term &term) {
    return llvm::any_of(term.factors, [](const auto &factor) {
      return factor->kind == Atom::Kind::Exists || llvm::any_of(factor->operands, hasQuantifier);
    });
  });
}

} // namespace

Precedents::Question::Question(int64_t kind, llvm::ArrayRef<Formula> formulas) {
  write(kind);
  for (const Formula &formula : formulas) add(formula);
}

void Precedents::Question::write(int64_t number) {
  std::array<uint8_t, 10> bytes{};
  for (uint8_t byte : llvm::ArrayRef(bytes.data(), llvm::encodeSLEB128(number, bytes.data())))
    shape += static_cast<char>(byte);
}

void Precedents::Question::add(const Formula &formula) {
  write(std::ssize(formula.terms()));
  for (const Formula::Term &term : formula.terms()) {
    add(term.coefficient);
    write(std::ssize(term.factors));
    for (const auto &factor : term.factors) {
      write(static_cast<int64_t>(factor->kind));
      write(std::ssize(factor->operands));
      if (factor->symbol) add(*factor->symbol);
      for (const Formula &operand : factor->operands) add(operand);
    }
  }
}

void Precedents::Question::add(const Integer &number) {
  constexpr int64_t Chunk = int64_t(1) << 62;
  if (number < Chunk && number > -Chunk) return write(static_cast<int64_t>(number));
  write(Chunk);
  add(number / Chunk);
  add(number % Chunk);
}

/// The first time, it adds all that the solver knows of the symbol.
void Precedents::Question::add(const Symbol &symbol) {
  auto known = llvm::find(symbols, &symbol);
  write(known - symbols.begin());
  if (known != symbols.end()) return;
  symbols.push_back(&symbol);
  write(isInner(symbol));
  for (const std::optional<Formula> &bound : {symbol.least, symbol.most}) {
    write(bound.has_value());
    if (bound) add(*bound);
  }
  const Type *type = hasLimitsOfType(symbol) ? symbol.type : nullptr;
  write(type ? static_cast<int64_t>(type->bytes) : -1);
  if (type) write(type->isSigned), write(type->is(Type::Kind::Bool));
}

std::optional<Precedents::Answer> Precedents::find(const Question &question) const {
  auto found = answers.find(question.shape);
  if (found == answers.end()) return std::nullopt;
  Answer answer = found->second;
  if (answer)
    answer = answer->substitute(
        [&](const Symbol &symbol) { return Formula(*question.symbols.at(symbol.id - FirstId)); });
  return std::optional<Answer>(std::in_place, answer);
}

void Precedents::keep(const Question &question, const Answer &answer) {
  // A new name might be one that the quantifier binds.
  if (answer && hasQuantifier(*answer)) return;
  for (unsigned number = numbered.size(); number < question.symbols.size(); ++number)
    numbered.push_back({.kind = Symbol::Kind::Entry, .id = FirstId + number});
  auto numberOf = [&](const Symbol &symbol) {
    return Formula(numbered[llvm::find(question.symbols, &symbol) - question.symbols.begin()]);
  };
  answers.try_emplace(question.shape, answer ? answer->substitute(numberOf) : answer);
}

} // namespace pwadvise::analysis

#include "plan/Residence.h"

#include "llvm/ADT/StringRef.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Line = PreprocessorLine;

/// `if`, `el` or `en`.
llvm::StringRef roleOf(const Line &line) {
  return line.kind == Line::Kind::Conditional
             ? llvm::StringRef(line.span.text()).drop_front().ltrim().take_front(2)
             : "";
}

bool isBalanced(Span text) {
  int nesting = 0;
  for (const Line &line : text.file->preprocessorLines) {
    if (!text.contains(line.span)) continue;
    nesting += (roleOf(line) == "if") - (roleOf(line) == "en");
    if (nesting < 0 || (nesting == 0 && roleOf(line) == "el")) return false;
  }
  return nesting == 0;
}

/// The `#if` line that leads to `code`, and the `#elif` and `#else` lines as far as its own.
std::vector<Span> chainTo(const InactiveCode &code) {
  std::vector<std::vector<Span>> open;
  for (const Line &line : code.span.file->preprocessorLines) {
    if (roleOf(line).empty()) continue;
    if (roleOf(line) == "if") open.emplace_back();
    if (open.empty()) break;
    open.back().push_back(line.span);
    if (line.span.end > code.span.begin) return open.back();
    if (roleOf(line) == "en") open.pop_back();
  }
  return {};
}

class Switches {
public:
  explicit Switches(RegionDraft &draft) : draft(draft), at(draft.region.stretch.span()) {}

  bool addThoseIn(Span text) {
    return addThoseBehind(text) &&
           llvm::all_of(text.file->inactiveCode, [&](const InactiveCode &code) {
             if (code.isComment || !text.contains(code.span) || !matters(code)) return true;
             if (code.span.text().starts_with('#')) return add(code);
             // A macro that is empty: what counts is the code that would define it otherwise.
             for (const SourceFile &file : draft.context.program.files)
               for (const InactiveCode &other : file.inactiveCode)
                 if (!other.isComment && !file.isSystem &&
                     llvm::is_contained(macrosIn(other), code.identifiers.front()) && !add(other))
                   return false;
             return true;
           });
  }

private:
  /// Adds the other definitions of the macros and functions that `text` uses, if they have
  /// subscripts.
  bool addThoseBehind(Span text) {
    const Program &program = draft.context.program;
    for (const SourceFile &file : program.files)
      for (const InactiveCode &code : file.inactiveCode) {
        if (code.isComment || file.isSystem || !code.span.text().starts_with('#') ||
            text.contains(code.span))
          continue;
        auto isFunction = [&](const std::string &name) {
          return llvm::any_of(draft.nest().callees,
                              [&](const Function *callee) { return callee->name == name; });
        };
        auto isOwn = [&](const std::string &name) {
          return llvm::any_of(program.functions,
                              [&](const Function &each) { return each.body && each.name == name; });
        };
        auto isAtFileScope = [&] {
          return llvm::none_of(program.functions,
                               [&](const Function &each) { return each.span.contains(code.span); });
        };
        std::vector<std::string> defined = macrosIn(code);
        bool hasSubscript = code.span.text().find('[') != std::string_view::npos;
        if (llvm::any_of(code.identifiers,
                         [&](const std::string &name) {
                           return llvm::is_contained(defined, name)
                                      ? hasWord(text.text(), name) &&
                                            (hasSubscript || llvm::any_of(code.identifiers, isOwn))
                                      : hasSubscript && isFunction(name) && isAtFileScope() &&
                                            hasWord(text.text(), name);
                         }) &&
            !add(code))
          return false;
      }
    return true;
  }

  static std::vector<std::string> macrosIn(const InactiveCode &code) {
    std::vector<std::string> names;
    for (const Line &line : code.span.file->preprocessorLines)
      if (line.kind == Line::Kind::Definition && code.span.contains(line.span) &&
          !line.words.empty())
        names.push_back(line.words[0]);
    return names;
  }

  /// Whether it may do more than look at numbers.
  bool matters(const InactiveCode &code) const {
    const Program &program = draft.context.program;
    auto isNamed = [&](const std::string &name) {
      return llvm::is_contained(code.identifiers, name);
    };
    return !code.changed.empty() ||
           llvm::any_of(std::array{"return", "break", "continue", "goto", "throw"}, isNamed) ||
           llvm::any_of(
               program.functions,
               [&](const Function &each) { return !each.library && isNamed(each.name); }) ||
           llvm::any_of(program.fields, [&](const Field &each) { return isNamed(each.name); }) ||
           llvm::any_of(program.files,
                        [&](const SourceFile &file) {
                          return !file.isSystem &&
                                 llvm::any_of(file.preprocessorLines, [&](const Line &line) {
                                   return line.kind == Line::Kind::Definition &&
                                          line.words.size() > 2 &&
                                          line.words[0] != code.identifiers.front() &&
                                          isNamed(line.words[0]);
                                 });
                        }) ||
           llvm::any_of(program.variables, [&](const Variable &each) {
             return !each.type->isIntegral() && !each.type->isFloating() && each.isDefined &&
                    isNamed(each.identifier());
           });
  }

  bool add(const InactiveCode &code) {
    std::vector<Span> chain = chainTo(code);
    // The same lines must give the same answer at the region.
    for (const Line &test : code.span.file->preprocessorLines) {
      if (llvm::none_of(chain, [&](Span each) { return each.contains(test.span); })) continue;
      for (const SourceFile &file : draft.context.program.files)
        for (const Line &line : file.preprocessorLines) {
          if (line.kind != Line::Kind::Definition || line.words.empty() || file.isSystem ||
              !llvm::is_contained(test.words, line.words[0]))
            continue;
          auto isBefore = [&](Span place) {
            return place.file == &file ? line.span.end < place.begin : !file.isInput;
          };
          if (isBefore(at) != isBefore(test.span) ||
              (at.file != test.span.file && test.span.file->isInput))
            return false;
        }
    }
    // A skipped stretch may hold several branches, and one that follows an active one has no test.
    bool hasMore = llvm::count_if(code.span.file->preprocessorLines, [&](const Line &line) {
                     return roleOf(line) == "el" && code.span.contains(line.span) &&
                            line.span.begin > code.span.begin && line.span.end + 2 < code.span.end;
                   }) > 0;
    auto isSame = [&](const std::vector<Span> &known) {
      return std::ranges::equal(known, chain, {}, &Span::text, &Span::text);
    };
    if (llvm::none_of(draft.region.switches, isSame)) draft.region.switches.push_back(chain);
    return !chain.empty() && !hasMore;
  }

  RegionDraft &draft;
  Span at;
};

bool mayCatch(const Context &context) {
  return llvm::none_of(context.program.functions,
                       [](const Function &each) { return each.isMain && each.body; }) ||
         llvm::any_of(context.program.statements, [](const Stmt &stmt) {
           return stmt.is(Stmt::Kind::Opaque) && !stmt.children.empty();
         });
}

} // namespace

bool chooseBounds(RegionDraft &draft) {
  DataRegion &region = draft.region;
  const Stretch &stretch = region.stretch;
  if (draft.context.usage.hasJumps(*stretch.first->function))
    return draft.fail("its function has a 'goto'");
  Switches switches(draft);
  if (!isBalanced(stretch.span()) || !switches.addThoseIn(stretch.span()) ||
      !llvm::all_of(draft.nest().callees, [&](const Function *callee) {
        return !callee->span.file || switches.addThoseIn(callee->body->children.back()->span);
      }))
    return draft.fail("other flags would make it run code that was not analysed");
  // Unseen code might call a kernel, between the updates that are put around it.
  if (!draft.course.unseen.empty() &&
      llvm::any_of(draft.occupants.outline.around, [&](const Stmt *stmt) {
        const Function &function = *stmt->function;
        return !function.isMain && &function != stretch.first->function &&
               (function.hasIndirectCallers || function.isExternal);
      }))
    return draft.fail("code that is out of view might call one of its kernels",
                      draft.course.unseen.front()->keyword);
  for (const Stmt *stmt : stretch.statements())
    forEachStmt(*stmt, [&](const Stmt &part) {
      bool isJump = part.is(Stmt::Kind::Break) || part.is(Stmt::Kind::Continue);
      if (part.is(Stmt::Kind::Return) || (isJump && !stretch.contains(targetOfJump(part))))
        region.exits.push_back(&part);
    });
  bool mayBeLeft = stretch.span().file->isCxx && draft.course.mayThrow && mayCatch(draft.context);
  if (mayBeLeft) {
    region.cleanUp = region.survey.nameFor(draft.nest(), "device_data");
    region.exits.clear();
  }
  region.isStructured = stretch.first == stretch.last && region.exits.empty() && !mayBeLeft &&
                        region.switches.empty() && draft.options.target != Target::Cuda;
  return llvm::all_of(region.exits, [&](const Stmt *exit) {
    return exit->span.exact && exit->keyword.exact &&
           !draft.occupants.outline.around.contains(exit);
  });
}

} // namespace pwadvise::plan

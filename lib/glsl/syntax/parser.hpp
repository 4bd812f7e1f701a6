// Reads tokens into a Shader by recursive descent, and checks them as it goes.
#pragma once

#include <map>
#include <unordered_map>

#include "glsl/syntax/typing.hpp"
#include "glsl/text/tokens.hpp"

namespace touchstone::glsl {

class Parser {
 public:
  explicit Parser(Shader& shader) : shader_(shader) {}

  /// Reads `tokens` in a new scope inside those of earlier calls; they must outlive the parser.
  /// What the first call declares is built in. Throws SourceError.
  void read(Tokens& tokens, const Language& language);

 private:
  /// In GLSL 110, a name may be both a variable and a function.
  struct Symbol {
    Variable* variable = nullptr;
    const Structure* structure = nullptr;
    std::vector<Function*> functions{};
    bool is_member = false;  ///< Of the block that `variable` is.
    bool is_block = false;
  };

  struct Scope {
    std::unordered_map<std::string_view, Symbol> symbols;
    std::map<std::string, Precision> precisions;  ///< The defaults, by type.
  };

  struct Layout {
    std::optional<int> location;
    std::optional<int> index;
    bool has_packing;
    std::optional<bool> row_major;
    CoordinateLayout coordinates;
    std::optional<Topology> topology;
    std::optional<int> max_vertices;

    bool operator==(const Layout&) const = default;
  };

  struct Member {
    std::string_view name;
    Variable variable;
  };

  struct Qualifiers {
    Layout layout{};
    bool invariant = false;
    std::optional<Interpolation> interpolation{};
    bool centroid = false;
    std::string_view storage{};  ///< The keyword.
    Precision precision = Precision::none;

    [[nodiscard]] bool only_precision() const {
      return layout == Layout{} && !invariant && !interpolation && !centroid && storage.empty();
    }
  };

  // parser.cpp: tokens and scopes.
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  [[noreturn]] void expected(std::string_view what) const;
  std::string_view new_name();
  [[nodiscard]] const Symbol* find(std::string_view name) const;
  [[nodiscard]] bool in_prelude() const { return global_scope_ == 0; }
  [[nodiscard]] bool at_top() const { return function_ == &shader_.initializer; }
  void check_name(std::string_view name) const;

  // type_specifiers.cpp
  [[nodiscard]] std::optional<Type> type_at(const Token& token) const;
  [[nodiscard]] bool starts_declaration() const;
  Qualifiers qualifiers();
  Precision precision_keyword();
  [[nodiscard]] Precision precision_of(const Type& type, Precision given) const;
  void default_precision();
  Type type_specifier();
  Type structure();
  Type with_brackets(Type type);

  // layouts.cpp
  void layout(Layout& into);
  void layout_word(const std::string& name, Layout& into);
  void default_layout(const Qualifiers& given);
  void size_input(Variable& variable);

  // blocks.cpp
  void interface_block(const Qualifiers& given);
  std::vector<Member> members(const Qualifiers& block);
  Type structure_of(std::string_view name, std::span<const Member> members);
  void redeclare_per_vertex(Storage storage, std::span<const Member> members,
                            std::string_view instance);

  // declarations.cpp
  Statement declaration();
  void declare_invariant();
  [[nodiscard]] Storage storage_of(const Qualifiers& qualifiers, const Type& type) const;
  void check_port(const Variable& variable, const Qualifiers& qualifiers) const;
  [[nodiscard]] Variable declared(const Qualifiers& qualifiers, const Type& type,
                                  std::string_view name) const;
  Statement declarator(const Qualifiers& qualifiers, const Type& base, std::string_view name);
  Statement initialize(Variable& variable, Expression value);
  bool redeclare(const Variable& declared);
  static void requalify(Variable& earlier, const Variable& declared);
  Symbol& new_symbol(std::string_view name);
  Variable& add(Variable variable, std::string_view name);

  // functions.cpp
  void function(const Qualifiers& qualifiers, const Type& result, std::string_view name);
  Parameter parameter();
  Function& declare_function(Function declared, std::string_view name);
  Expression call(std::string_view name);
  Expression call_of(const Function& function, Expressions arguments);
  Expressions arguments();

  // statements.cpp
  Statement statement();
  Statement scoped_statement();
  Statement unscoped_statement();
  Statement block();
  Expression condition();
  Statement branch();
  Statement side(bool can_run);
  Statement loop(bool is_for);
  Statement do_loop();
  Statement choice();
  Statement jump();

  // expressions.cpp
  Expression expression();
  Expression assigning_expression();
  Expression conditional_expression();
  Expression binary_expression(int weakest);
  Expression unary_expression();
  Expression postfix_expression();
  Expression primary_expression();
  Expression variable_named(std::string_view name);
  int constant_integer();

  Shader& shader_;
  Language language_;
  std::span<const Token> tokens_;
  std::size_t next_ = 0;
  std::vector<Scope> scopes_;
  std::size_t global_scope_ = 0;
  Function* function_ = &shader_.initializer;
  bool has_return_ = false;  ///< Of the function being read.
  int loops_ = 0;            ///< Around the present statement.
  int switches_ = 0;
  int structures_ = 0;
  bool row_major_ = false;           ///< The default for uniform blocks.
  std::optional<int> input_length_;  ///< Of a geometry shader, before its primitive is known.
  bool has_loose_member_ = false;    ///< Whether one of gl_PerVertex was declared outside it.
  int depth_ = 0;
  std::uint64_t constants_ = 0;
};

}  // namespace touchstone::glsl

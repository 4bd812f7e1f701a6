// glPushAttrib and glPushClientAttrib.
#include "gl/context/state_tables.hpp"

namespace touchstone::gl {
namespace {

constexpr std::size_t max_depth = 16;

using Stack = std::vector<std::vector<Replay>>;

struct AttributeStacks {
  Stack server;
  Stack client;
};

void push(Context& c, Stack& stack, const std::vector<GroupRow>& rows, GLbitfield mask) {
  require(stack.size() < max_depth, GL_STACK_OVERFLOW, "the stack is full");
  std::vector<Replay> restorers;
  for (const GroupRow& row : rows) {
    if ((row.group & mask) != 0) restorers.push_back(row.save(c));
  }
  stack.push_back(std::move(restorers));
}

void pop(Context& c, Stack& stack) {
  require(!stack.empty(), GL_STACK_UNDERFLOW, "the stack is empty");
  const std::vector<Replay> restorers = std::move(stack.back());
  stack.pop_back();
  for (const Replay& restore : restorers) restore(c);
}

Replay save_flags(Context& c) {
  struct SavedFlag {
    const FlagRow* row;
    int index;
    bool on;
  };
  std::vector<SavedFlag> flags;
  for (const auto& [name, row] : state_tables().flags) {
    if (name != row.name || !row.in_enable_group) continue;
    for (int i = 0; i < row.count * (row.per_unit ? max_texture_coords : 1); ++i) {
      flags.push_back({&row, i, row.flag(c, i)});
    }
  }
  return [flags = std::move(flags)](Context& later) {
    for (const SavedFlag& saved : flags) set_flag(later, *saved.row, saved.index, saved.on);
  };
}

const Chapter stacks_chapter{{
    .values = {constant<max_depth>(GL_MAX_ATTRIB_STACK_DEPTH),
               constant<max_depth>(GL_MAX_CLIENT_ATTRIB_STACK_DEPTH),
               {GL_ATTRIB_STACK_DEPTH,
                [](Context& c) { return Values(c.state<AttributeStacks>().server.size()); }},
               {GL_CLIENT_ATTRIB_STACK_DEPTH,
                [](Context& c) { return Values(c.state<AttributeStacks>().client.size()); }}},
    .groups = {{GL_ENABLE_BIT, save_flags}},
}};

}  // namespace

void glPushAttrib(Context& c, GLbitfield mask) {
  push(c, c.state<AttributeStacks>().server, state_tables().groups, mask);
}

void glPopAttrib(Context& c) { pop(c, c.state<AttributeStacks>().server); }

void glPushClientAttrib(Context& c, GLbitfield mask) {
  push(c, c.state<AttributeStacks>().client, state_tables().client_groups, mask);
}

void glPopClientAttrib(Context& c) { pop(c, c.state<AttributeStacks>().client); }

}  // namespace touchstone::gl

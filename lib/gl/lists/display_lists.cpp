// Display lists.
#include <algorithm>
#include <cmath>
#include <map>

#include "gl/context/objects.hpp"
#include "gl/entry/dispatch.hpp"
#include "gl/lists/recording.hpp"
#include "gl/vertices/immediate.hpp"

namespace touchstone::gl {
namespace {

constexpr int max_nesting = 64;

// Each call is the address of its EntryPoint, a CallHeader, its arguments, and the arrays that they
// point to.
struct CallHeader {
  std::uint32_t words;   // Those that follow.
  std::uint32_t replay;  // If not 0, the call is the Replay before this index.
};

struct DisplayList : Object {
  std::vector<CallWord> words;
  std::vector<Replay> replays;
};

// In order, so that a free range can be found.
using DisplayLists = std::map<GLuint, std::shared_ptr<DisplayList>>;

struct ListState {
  GLuint base = 0;
  int nesting = 0;
  std::shared_ptr<DisplayList> open;
  // The arguments of `open` that hold an index in its words, which becomes an address at the end.
  std::vector<std::size_t> pointers;
  std::shared_ptr<KeptVertices> run;  // The last call of `open`, if that is a run of attributes.
};

// Stands for all the commands of a run.
constexpr EntryPoint run_entry{"glVertex", nullptr, nullptr, 0, 0, EntryKind::attribute};

void keep_value(Context& c, Attribute attribute, const Vec4& value, GLenum type) {
  ListState& lists = c.state<ListState>();
  if (lists.run && lists.run->add(attribute, value, type)) return;
  auto run = std::make_shared<KeptVertices>(lists.run ? lists.run->sequel() : KeptVertices{});
  run->add(attribute, value, type);
  record_replay(c, run_entry, [run](Context& later) { replay_vertices(later, *run); });
  lists.run = std::move(run);
}

void call_list(Context& c, GLuint name) {
  int& nesting = c.state<ListState>().nesting;
  const DisplayLists& lists = c.shared<DisplayLists>();
  const auto found = lists.find(name);
  if (found == lists.end() || !found->second || nesting == max_nesting) return;
  const DisplayList& list = *found->second;  // No command of a list can delete one.
  ++nesting;
  const CallWord* const end = list.words.data() + list.words.size();
  for (const CallWord* call = list.words.data(); call != end;) {
    const auto& entry = *from_word<const EntryPoint*>(call[0]);
    const auto header = from_word<CallHeader>(call[1]);
    if (header.replay != 0) {
      execute(c, entry, list.replays[header.replay - 1]);
    } else {
      execute(c, entry, call + 2);
    }
    call += 2 + header.words;
  }
  --nesting;
}

std::vector<GLuint> list_offsets(GLsizei count, GLenum type, const void* lists) {
  require_enum(type >= GL_BYTE && type <= GL_4_BYTES, type);
  const auto* bytes = static_cast<const GLubyte*>(lists);
  std::vector<GLuint> offsets(array_argument(count, bytes).size());
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    if (type <= GL_FLOAT) {
      const Numbers numbers{lists, type, 0, 1, true};
      offsets[i] = type == GL_FLOAT ? nearest_int(std::floor(numbers[i])) : numbers.name(i);
    } else {
      for (GLenum b = 0; b < type - GL_2_BYTES + 2; ++b) offsets[i] = offsets[i] << 8 | *bytes++;
    }
  }
  return offsets;
}

void call_lists(Context& c, const std::vector<GLuint>& offsets) {
  const GLuint base = c.state<ListState>().base;
  for (const GLuint offset : offsets) call_list(c, base + offset);
}

bool is_proxy(GLenum target) {
  return is_one_of(target, GL_PROXY_TEXTURE_1D, GL_PROXY_TEXTURE_2D, GL_PROXY_TEXTURE_3D,
                   GL_PROXY_TEXTURE_CUBE_MAP, GL_PROXY_TEXTURE_RECTANGLE, GL_PROXY_TEXTURE_1D_ARRAY,
                   GL_PROXY_TEXTURE_2D_ARRAY);
}

Object* find_list(Context& c, GLuint name) {
  const auto found = c.shared<DisplayLists>().find(name);
  if (found == c.shared<DisplayLists>().end()) return nullptr;
  if (!found->second) found->second = std::make_shared<DisplayList>();
  return found->second.get();
}

Values open_list_name(Context& c) {
  const auto& open = c.state<ListState>().open;
  return open ? open->name : 0;
}

const Chapter lists_chapter{{
    .values = {value<&ListState::base>(GL_LIST_BASE),
               value<&CallState::list_mode>(GL_LIST_MODE),
               constant<max_nesting>(GL_MAX_LIST_NESTING),
               {GL_LIST_INDEX, open_list_name}},
    .groups = {saved<&ListState::base>(GL_LIST_BIT)},
    .objects = {{GL_DISPLAY_LIST, find_list}},
}};

}  // namespace

void record_call(Context& c, const EntryPoint& entry, const CallWord* arguments,
                 std::initializer_list<Pointee> pointees) {
  const auto bytes_of = [&](const Pointee& pointee) {
    const bool has_elements = arguments[pointee.argument] != 0 && pointee.count > 0;
    return has_elements ? static_cast<std::size_t>(pointee.count) * pointee.element_bytes : 0;
  };
  const auto words_of = [&](const Pointee& p) { return (bytes_of(p) + 7) / sizeof(CallWord); };
  std::size_t size = entry.arity;
  for (const Pointee& pointee : pointees) size += words_of(pointee);
  constexpr std::size_t most_words = std::size_t{1} << 24;
  require(size <= most_words, GL_OUT_OF_MEMORY, "the call's array is too long for a list");

  ListState& lists = c.state<ListState>();
  lists.run = nullptr;
  std::vector<CallWord>& words = lists.open->words;
  const std::size_t first = words.size() + 2;
  words.resize(first + size);
  words[first - 2] = to_word(&entry);
  words[first - 1] = to_word(CallHeader{static_cast<std::uint32_t>(size), 0});
  std::copy_n(arguments, entry.arity, words.data() + first);
  std::size_t next = first + entry.arity;
  for (const Pointee& pointee : pointees) {
    const auto* array = from_word<const void*>(arguments[pointee.argument]);
    if (array == nullptr) continue;
    std::memcpy(words.data() + next, array, bytes_of(pointee));
    words[first + pointee.argument] = next;
    lists.pointers.push_back(first + pointee.argument);
    next += words_of(pointee);
  }
}

bool record_attribute(Context& c, const EntryPoint& entry, const CallWord* arguments) {
  bool is_kept = true;
  divert_values(c, keep_value);
  try {
    entry.run(c, arguments);
  } catch (...) {
    is_kept = false;
  }
  divert_values(c, nullptr);
  return is_kept;
}

void record_plain(Context& c, const EntryPoint& entry, const CallWord* arguments) {
  record_call(c, entry, arguments, {});
}

void record_replay(Context& c, const EntryPoint& entry, Replay replay) {
  c.state<ListState>().run = nullptr;
  DisplayList& list = *c.state<ListState>().open;
  list.replays.push_back(std::move(replay));
  const CallHeader header{0, static_cast<std::uint32_t>(list.replays.size())};
  list.words.insert(list.words.end(), {to_word(&entry), to_word(header)});
}

void record_image(Context& c, const EntryPoint& entry, const CallWord* arguments, int argument,
                  const ImageArgument& image) {
  const bool has_target = std::string_view(entry.name).find("TexImage") != std::string_view::npos;
  if (has_target && is_proxy(from_word<GLenum>(arguments[0]))) {
    if (c.state<CallState>().list_mode == GL_COMPILE) execute(c, entry, arguments);
    return;
  }
  record_replay(
      c, entry,
      [&entry, argument, kept = keep_image(c, image),
       words = std::vector<CallWord>(arguments, arguments + entry.arity)](Context& later) {
        kept(later, [&](const void* pixels) {
          std::vector<CallWord> with_pixels = words;
          with_pixels[argument] = to_word(pixels);
          entry.run(later, with_pixels.data());
        });
      });
}

void glNewList(Context& c, GLuint list, GLenum mode) {
  require(list != 0, GL_INVALID_VALUE, "the list is 0");
  require_enum(is_one_of(mode, GL_COMPILE, GL_COMPILE_AND_EXECUTE), mode);
  ListState& lists = c.state<ListState>();
  require(!lists.open, GL_INVALID_OPERATION, "a list is open already");
  lists.open = std::make_shared<DisplayList>();
  lists.open->name = list;
  c.state<CallState>().list_mode = mode;
}

void glEndList(Context& c) {
  ListState& lists = c.state<ListState>();
  require(lists.open != nullptr, GL_INVALID_OPERATION, "no list is open");
  std::vector<CallWord>& words = lists.open->words;
  words.shrink_to_fit();
  for (const std::size_t at : lists.pointers) words[at] = to_word(words.data() + words[at]);
  lists.pointers = {};
  lists.run = nullptr;
  const GLuint name = lists.open->name;
  c.shared<DisplayLists>()[name] = std::move(lists.open);
  c.state<CallState>().list_mode = 0;
}

void glCallList(Context& c, GLuint list) { call_list(c, list); }

void glCallLists(Context& c, GLsizei n, GLenum type, const void* lists) {
  call_lists(c, list_offsets(n, type, lists));
}

Replay record_glCallLists(Context&, GLsizei n, GLenum type, const void* lists) {
  return or_its_error([&]() -> Replay {
    return [offsets = list_offsets(n, type, lists)](Context& c) { call_lists(c, offsets); };
  });
}

void glListBase(Context& c, GLuint base) { c.state<ListState>().base = base; }

GLuint glGenLists(Context& c, GLsizei range) {
  require(range >= 0, GL_INVALID_VALUE, "the range is negative");
  constexpr GLsizei longest_range = 1 << 22;
  if (range == 0 || range > longest_range) return 0;
  DisplayLists& lists = c.shared<DisplayLists>();
  const auto count = static_cast<GLuint>(range);
  GLuint first = lists.empty() ? 1 : lists.rbegin()->first + 1;
  if (first == 0 || first + count < first) {  // No room after the last: take the first gap.
    first = 1;
    for (const auto& [name, list] : lists) {
      if (name - first >= count) break;
      first = name + 1;
    }
    if (first == 0 || first + count < first) return 0;
  }
  for (GLuint i = 0; i < count; ++i) lists.emplace_hint(lists.end(), first + i, nullptr);
  return first;
}

void glDeleteLists(Context& c, GLuint list, GLsizei range) {
  require(range >= 0, GL_INVALID_VALUE, "the range is negative");
  DisplayLists& lists = c.shared<DisplayLists>();
  auto next = lists.lower_bound(list);
  while (next != lists.end() && next->first - list < static_cast<GLuint>(range)) {
    next = lists.erase(next);
  }
}

GLboolean glIsList(Context& c, GLuint list) { return c.shared<DisplayLists>().contains(list); }

}  // namespace touchstone::gl

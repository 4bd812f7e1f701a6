#include "gl/draw/queries.hpp"

#include <utility>

#include "gl/context/chapter.hpp"
#include "gl/context/objects.hpp"
#include "gl/draw/stream.hpp"

namespace touchstone::gl {
namespace {

// Every result is ready when it is asked for, and no time passes.
struct Query : Object {
  GLenum target = GL_NONE;
  bool active = false;
  std::shared_ptr<std::uint64_t> count = std::make_shared<std::uint64_t>();
};

struct QueryState {
  std::shared_ptr<Query> occlusion;
  std::shared_ptr<Query> generated;
  std::shared_ptr<Query> written;
  std::shared_ptr<Query> elapsed;
  std::optional<bool> condition;
};

bool is_boolean(GLenum target) {
  return is_one_of(target, GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE);
}

bool is_occlusion(GLenum target) { return target == GL_SAMPLES_PASSED || is_boolean(target); }

std::shared_ptr<Query>& active_query(Context& c, GLenum target) {
  QueryState& state = c.state<QueryState>();
  require_enum(c.has_enum(target), target);
  if (is_occlusion(target)) return state.occlusion;
  if (target == GL_PRIMITIVES_GENERATED) return state.generated;
  if (target == GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN) return state.written;
  require_enum(target == GL_TIME_ELAPSED, target);
  return state.elapsed;
}

std::shared_ptr<Query> restart_query(Context& c, GLuint id, GLenum target) {
  Names<Query>& names = c.state<Names<Query>>();
  require(id != 0 && (c.is_legacy() || names.is_reserved(id)), GL_INVALID_OPERATION,
          "the name is not from glGenQueries");
  std::shared_ptr<Query> query = names.obtain(id);
  require(!query->active, GL_INVALID_OPERATION, "the query is active");
  require(is_one_of(query->target, GL_NONE, target), GL_INVALID_OPERATION,
          "the query has another target");
  query->target = target;
  query->count = std::make_shared<std::uint64_t>();
  return query;
}

std::uint64_t result_of(const Query& query) {
  if (is_occlusion(query.target)) finish_commands();
  return is_boolean(query.target) ? (*query.count != 0 ? 1 : 0) : *query.count;
}

const Chapter queries_chapter{{
    .values = {constant<0>(GL_TIMESTAMP)},
    .objects = {{GL_QUERY,
                 [](Context& c, GLuint name) -> Object* {
                   return c.state<Names<Query>>().find(name).get();
                 }}},
}};

}  // namespace

bool count_samples(Context& c) {
  const std::shared_ptr<Query>& query = c.state<QueryState>().occlusion;
  if (query) count_samples_in(query->count);
  return query != nullptr;
}

std::uint64_t* active_count(Context& c, GLenum target) {
  const QueryState& state = c.state<QueryState>();
  const auto& query = target == GL_PRIMITIVES_GENERATED ? state.generated : state.written;
  return query ? query->count.get() : nullptr;
}

bool passes_condition(Context& c) { return c.state<QueryState>().condition.value_or(true); }

void glGenQueries(Context& c, GLsizei n, GLuint* ids) { c.state<Names<Query>>().generate(n, ids); }

void glDeleteQueries(Context& c, GLsizei n, const GLuint* ids) {
  for (const GLuint id : array_argument(n, ids)) {
    const std::shared_ptr<Query> query = c.state<Names<Query>>().erase(id);
    if (query && query->active) active_query(c, query->target).reset();
  }
}

GLboolean glIsQuery(Context& c, GLuint id) { return c.state<Names<Query>>().find(id) != nullptr; }

void glBeginQuery(Context& c, GLenum target, GLuint id) {
  std::shared_ptr<Query>& active = active_query(c, target);
  require(!active, GL_INVALID_OPERATION, "such a query is active already");
  active = restart_query(c, id, target);
  active->active = true;
}

void glEndQuery(Context& c, GLenum target) {
  std::shared_ptr<Query>& active = active_query(c, target);
  require(active && active->target == target, GL_INVALID_OPERATION, "no such query is active");
  std::exchange(active, nullptr)->active = false;
}

void glQueryCounter(Context& c, GLuint id, GLenum target) {
  require_enum(target == GL_TIMESTAMP, target);
  restart_query(c, id, target);
}

void glGetQueryiv(Context& c, GLenum target, GLenum pname, GLint* params) {
  const bool is_timestamp = target == GL_TIMESTAMP && c.has_enum(target);
  const std::shared_ptr<Query> active = is_timestamp ? nullptr : active_query(c, target);
  require_enum(c.has_enum(pname) && is_one_of(pname, GL_CURRENT_QUERY, GL_QUERY_COUNTER_BITS),
               pname);
  const GLuint name = active && active->target == target ? active->name : 0;
  GLuint bits = is_boolean(target) ? 1 : 64;
  if (is_timestamp || target == GL_TIME_ELAPSED) bits = 0;  // They tell nothing.
  Results{params, GL_INT}.set(pname == GL_CURRENT_QUERY ? name : bits);
}

void glGetQueryObject(Context& c, GLuint id, GLenum pname, const Results& params) {
  const std::shared_ptr<Query> query = c.state<Names<Query>>().find(id);
  require(query && !query->active, GL_INVALID_OPERATION, "there is no such query, or it is active");
  require_enum(is_one_of(pname, GL_QUERY_RESULT, GL_QUERY_RESULT_AVAILABLE), pname);
  params.set(pname == GL_QUERY_RESULT ? static_cast<double>(result_of(*query)) : 1);
}

void glBeginConditionalRender(Context& c, GLuint id, GLenum mode) {
  std::optional<bool>& condition = c.state<QueryState>().condition;
  require(!condition, GL_INVALID_OPERATION, "conditional rendering is on already");
  const std::shared_ptr<Query> query = c.state<Names<Query>>().find(id);
  require(query != nullptr, GL_INVALID_VALUE, "there is no such query");
  require_enum(mode >= GL_QUERY_WAIT && mode <= GL_QUERY_BY_REGION_NO_WAIT, mode);
  require(is_occlusion(query->target) && !query->active, GL_INVALID_OPERATION,
          "the query is active, or not of samples");
  condition = result_of(*query) != 0;
}

void glEndConditionalRender(Context& c) {
  std::optional<bool>& condition = c.state<QueryState>().condition;
  require(condition.has_value(), GL_INVALID_OPERATION, "conditional rendering is off");
  condition.reset();
}

}  // namespace touchstone::gl

#include <doctest/doctest.h>
#include <pthread.h>

#include "tests/compiler/support.h"

namespace spellvm::compiler {
namespace {

// Sanitizers make every frame several times larger.
#ifdef SPELLVM_SANITIZED
constexpr size_t kStackBytes = size_t{1024} << 10U;
#else
constexpr size_t kStackBytes = size_t{256} << 10U;
#endif

// An overflow ends the test program.
std::string codes_on_small_stack(const std::string& spell, const std::string& host = "{}") {
  struct Job {
    const std::string& spell;
    const std::string& host;
    std::string codes;
  } job{spell, host, ""};
  const auto run = [](void* data) -> void* {
    Job& given = *static_cast<Job*>(data);
    given.codes = Compiled({given.spell}, given.host).codes();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_t thread;
  REQUIRE(pthread_create(&thread, &attributes, run, &job) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return job.codes;
}

// It has every level of precedence inside each bracket.
std::string deep_formula(size_t depth, const std::string& innermost) {
  return repeated("true or true and dt < dt + dt * abs(", depth) + innermost + repeated(") ? 1 : 2", depth);
}

// The innermost formula calls a chain of functions that are all inlined.
std::string deep_spell(size_t steps, size_t formula) {
  return "{`functions`: {" +
         numbered("`f#`: {`returns`: `number`, `steps`: [{`op`: `return`, `value`: `f@()`}]},", 58) +
         "`f58`: {`returns`: `number`, `steps`: [{`op`: `return`, `value`: `dt`}]}}, `steps`: [" +
         repeated("{`op`: `defer`, `do`: [", steps) + "{`op`: `log`, `value`: `" + deep_formula(formula, "f0()") +
         "`}" + repeated("]}", steps) + "]}";
}

TEST_CASE("a spell of any depth compiles on a small stack") {
  for (const size_t depth : {4, 10, 11, 12, 24, 60}) CHECK(codes_on_small_stack(deep_spell(depth, depth)).empty());
  CHECK(codes_on_small_stack(deep_spell(126, 254)).empty());
  for (const size_t depth : {23, 250}) {
    CHECK(codes_on_small_stack(logging(repeated("b or b and 1 < n + n * abs(", depth) + "n" + repeated(")", depth)))
              .starts_with("type"));
  }
}

TEST_CASE("what is too deep or broken is refused on a small stack") {
  CHECK(codes_on_small_stack(logging(repeated("(", 5000))) == "limit");
  CHECK(codes_on_small_stack(logging(repeated("\\u0028", 5000))) == "limit");
  CHECK(codes_on_small_stack(repeated("[", 5000)) == "limit");
  CHECK(codes_on_small_stack("[x `," + repeated("[", 250) + "`]").starts_with("json"));
  CHECK(codes_on_small_stack("[]", "{`ops`: {`o`: {`params`: [{`name`: `n`, `type`: `number`, `default`: `" +
                                       deep_formula(255, "1") + "`}]}}}")
            .empty());
}

}  // namespace
}  // namespace spellvm::compiler

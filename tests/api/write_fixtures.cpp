// Writes a release's files. See tests/fixtures/README.md.
#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>

#include "tests/api/game.h"

namespace spellvm::test {
namespace {

void write(const char* name, const File& file) {
  const std::filesystem::path folder = spell_version();
  std::filesystem::create_directory(folder);
  std::ofstream out(folder / name, std::ios::binary);
  out << file << std::flush;
  CHECK(out.good());
}

TEST_CASE("write the fixtures") {
  File recording;
  Game game(siege_pack());
  REQUIRE(spell_record_start(game.world, 4, append_to_file, &recording) == SPELL_OK);
  begin_siege(game);
  write("siege.pack", siege_pack());
  write("siege.save", game.save());
  game.tick(32);
  REQUIRE(spell_record_stop(game.world) == SPELL_OK);
  write("siege.recording", recording);
}

}  // namespace
}  // namespace spellvm::test

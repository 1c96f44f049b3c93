#include "compiler/source/paths.h"

#ifdef _WIN32
#include <windows.h>
#endif

namespace spellvm::compiler {

#ifdef _WIN32

// These conversions replace what is not Unicode, so such a file is merely not found. A path's own would throw.
std::filesystem::path path_of(std::string_view utf8) {
  const int size = static_cast<int>(utf8.size());
  std::wstring wide(utf8.size(), 0);
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, wide.data(), size));
  return wide;
}

std::string utf8_of(const std::filesystem::path& path) {
  const std::wstring wide = path.generic_wstring();
  const int size = static_cast<int>(wide.size());
  std::string utf8(wide.size() * 3, 0);
  utf8.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, utf8.data(), size * 3, nullptr, nullptr));
  return utf8;
}

std::FILE* open_to_read(const std::string& path) { return _wfopen(path_of(path).c_str(), L"rb"); }

#else

std::filesystem::path path_of(std::string_view utf8) { return utf8; }

std::string utf8_of(const std::filesystem::path& path) { return path.generic_string(); }

std::FILE* open_to_read(const std::string& path) { return std::fopen(path.c_str(), "rb"); }

#endif

}  // namespace spellvm::compiler

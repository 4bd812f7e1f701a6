#include "core/platform/text.hpp"

#include <map>
#include <memory>
#include <new>

#include "core/platform/windows/win32.hpp"

namespace touchstone::platform {
namespace {

using Texts = std::map<std::string_view, std::string>;

// Windows deletes a thread's texts as it ends, and all of them before this code is unloaded.
struct TextsSlot {
  static void WINAPI discard(void* texts) { delete static_cast<Texts*>(texts); }
  ~TextsSlot() { FlsFree(index); }

  DWORD index = FlsAlloc(discard);
};

}  // namespace

std::string lowercase_letters(const std::string& text) {
  std::wstring letters = std::filesystem::path(text).native();
  const auto length = static_cast<int>(letters.size());
  LCMapStringW(LOCALE_INVARIANT, LCMAP_LOWERCASE, letters.data(), length, letters.data(), length);
  return std::filesystem::path(letters).string();
}

// Double quotes serve both cmd and PowerShell, and no file's name holds one.
std::string shell_word(const std::string& text) {
  constexpr std::string_view plain =
      R"(ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+./\:)";
  if (!text.empty() && text.find_first_not_of(plain) == std::string::npos) return text;
  // A backslash at the end would escape the quote.
  const std::size_t backslashes = text.size() - (text.find_last_not_of('\\') + 1);
  return '"' + text + std::string(backslashes, '\\') + '"';
}

std::string& thread_text(std::string_view purpose) {
  static const TextsSlot slot;
  auto* texts = static_cast<Texts*>(FlsGetValue(slot.index));
  if (texts == nullptr) {
    auto made = std::make_unique<Texts>();
    if (!FlsSetValue(slot.index, made.get())) throw std::bad_alloc();
    texts = made.release();
  }
  return (*texts)[purpose];
}

}  // namespace touchstone::platform

// Finds files by the end of their names.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace touchstone {

/// `name` without `suffix`, if it has it in any case and something before.
std::optional<std::string> without_suffix(std::string_view name, std::string_view suffix);

/// FOLDER/NAME.png, unless only NAME.PNG is there, as some editors and screenshot tools save it.
std::filesystem::path find_png(const std::filesystem::path& folder, const std::string& name);

enum class Depth : bool { shallow, recursive };

/// All but folders, as sorted paths relative to `folder`. Links are followed. Names that start
/// with "._", which macOS leaves in archives, or ".#", Emacs's lock on a file, are left out.
/// Throws Error if it cannot be read, or for a broken link that may have been a folder: one with no
/// extension, or one that has a folder's name in `mirror`, a tree that is laid out alike.
std::vector<std::string> list_files(const std::filesystem::path& folder,
                                    Depth depth = Depth::recursive,
                                    const std::filesystem::path& mirror = {});

/// What names have in common that a file system which ignores case takes for one.
std::string fold_case(const std::string& name);

}  // namespace touchstone

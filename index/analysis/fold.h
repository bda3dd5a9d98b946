#pragma once

#include <string>
#include <string_view>

namespace ordex {

// Appends `text` without its differences of case, accent and character width, so that
// "Ｃafé" and "cafe" come out alike. Marks that spell a sound, as in Hindi or Japanese, stay.
void AppendFolded(std::string_view text, std::string& out);

}  // namespace ordex

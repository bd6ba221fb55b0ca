// The wording of messages.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace pleat {

/// A user's text in quotation marks: short, on one line, and valid UTF-8.
std::string quote(std::string_view text);

/// Six significant digits.
std::string brief(double number);

/// Just enough digits to read back as the same bits.
std::string exactDigits(double number);

/// "1 face", "2 faces".
std::string counted(long long count, std::string_view one, std::string_view many);

/// Whether `word` could be a slip for `known`.
bool isNear(std::string_view word, std::string_view known);

/// `did you mean "x"?` if one of `known` is near `word`, and otherwise a list of them all.
std::string suggest(std::string_view word, std::span<const std::string_view> known);

std::string lowerCase(std::string_view text);

/// Why a file of these bytes is refused for its size, if it is.
std::optional<std::string> whyTooLarge(std::string_view bytes);

/// Why these bytes cannot be read as a text file, if they cannot.
std::optional<std::string> whyNotText(std::string_view bytes);

}  // namespace pleat

#include "compile/seed_cells.h"

#include "base/text.h"

#include <algorithm>

namespace daybook {
namespace {

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isDigits(std::string_view text) {
    return std::ranges::all_of(text, isDigit);
}

struct SeedNumber {
    bool negative = false;
    std::string whole;
    std::string_view fraction; ///< Less its trailing zeros.
    std::string_view exponent; ///< With its `e`.
};

std::string_view withoutUnits(std::string_view text) {
    if (text.empty() || (isDigit(text.front()) && isDigit(text.back())))
        return text;
    for (const std::string_view unit : {"%", "$", "€", "£", "¥"}) {
        text.remove_prefix(text.starts_with(unit) ? unit.size() : 0);
        text.remove_suffix(text.ends_with(unit) ? unit.size() : 0);
    }
    return text;
}

/// Commas may only part thousands: `1,5` is not fifteen.
std::optional<std::string> ungrouped(std::string_view text) {
    if (isDigits(text))
        return std::string(text);
    const std::vector<std::string_view> groups = split(text, ",");
    const auto isThousands = [](std::string_view group) { return group.size() == 3 && isDigits(group); };
    if (groups[0].empty() || groups[0].size() > 3 || !isDigits(groups[0]) ||
        !std::all_of(groups.begin() + 1, groups.end(), isThousands))
        return std::nullopt;
    return join(groups, "");
}

std::optional<SeedNumber> seedNumber(std::string_view text) {
    text = withoutUnits(text);
    SeedNumber number{.negative = text.starts_with('-')};
    text = withoutUnits(text.substr(number.negative || text.starts_with('+') ? 1 : 0));
    if (const std::size_t e = std::min(text.find('e'), text.find('E')); e != std::string_view::npos) {
        number.exponent = text.substr(e);
        const std::string_view power = text.substr(e + (text.find_first_of("+-", e) == e + 1 ? 2 : 1));
        if (power.empty() || power.size() > 3 || !isDigits(power))
            return std::nullopt;
        text = text.substr(0, e);
    }
    const std::size_t point = std::min(text.find('.'), text.size());
    const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
    auto whole = ungrouped(text.substr(0, point));
    if (!whole || !isDigits(fraction) || (whole->empty() && fraction.empty()))
        return std::nullopt;
    whole->erase(0, whole->find_first_not_of('0'));
    number.whole = whole->empty() ? "0" : std::move(*whole);
    number.fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);
    return number;
}

/// `2024-1-5` is a date too.
std::optional<WrittenTime> seedTime(std::string_view text) {
    if (const auto time = parseTime(text))
        return time;
    std::string padded(text);
    for (const std::size_t digit : {5, 8}) {
        if (padded.size() > digit && padded[digit - 1] == '-' &&
            (padded.size() == digit + 1 || !isDigits(padded.substr(digit + 1, 1))))
            padded.insert(digit, "0");
    }
    return parseTime(padded);
}

std::string timestampText(std::string_view cell) {
    const WrittenTime time = *seedTime(cell);
    const WallTime wall = time.wall - time.offset.value_or(std::chrono::seconds(0));
    const auto seconds = std::chrono::floor<std::chrono::seconds>(wall);
    return wall == seconds ? timeText(wall)
                           : fmt::format("{}.{:06}", timeText(seconds), (wall - seconds).count());
}

} // namespace

bool isNullCell(std::string_view cell) {
    cell = trim(cell);
    return cell.empty() || equalsIgnoringCase(cell, "null");
}

void SeedTypeGuess::see(std::string_view cell) {
    if (type() == SeedType::Text || isNullCell(cell))
        return;
    cell = trim(cell);
    const auto number = m_number ? seedNumber(cell) : std::nullopt;
    m_number = number.has_value();
    m_whole = m_whole && number && number->fraction.empty() && number->exponent.empty();
    m_date = m_date && cell.size() <= 10 && seedTime(cell);
    const bool isTime =
        (m_timestamp || m_isoTimestamp) && cell.find(':') != std::string_view::npos && seedTime(cell);
    const bool isIso = isTime && cell.find('T') != std::string_view::npos;
    m_isoTimestamp = m_isoTimestamp && isIso;
    m_timestamp = m_timestamp && isTime && !isIso && cell.size() <= 19 && std::ranges::count(cell, ':') == 2;
    m_boolean = m_boolean && (equalsIgnoringCase(cell, "true") || equalsIgnoringCase(cell, "false"));
}

SeedType SeedTypeGuess::type() const {
    if (m_number)
        return m_whole ? SeedType::Integer : SeedType::Number;
    if (m_timestamp || m_isoTimestamp)
        return SeedType::Timestamp;
    return m_date ? SeedType::Date : m_boolean ? SeedType::Boolean : SeedType::Text;
}

std::string cellValue(std::string_view cell, SeedType type) {
    switch (type) {
    case SeedType::Integer:
    case SeedType::Number: {
        const SeedNumber number = *seedNumber(trim(cell));
        std::string text = (number.negative ? "-" : "") + number.whole;
        return text.append(number.fraction.empty() ? "" : ".")
            .append(number.fraction)
            .append(number.exponent);
    }
    case SeedType::Boolean: return toLower(trim(cell));
    case SeedType::Date:
        return trim(cell).size() == 10 ? std::string(trim(cell)) : dateText(seedTime(trim(cell))->wall);
    case SeedType::Timestamp: return timestampText(trim(cell));
    case SeedType::Text: break;
    }
    return std::string(cell);
}

} // namespace daybook

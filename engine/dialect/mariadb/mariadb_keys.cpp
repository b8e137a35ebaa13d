#include "dialect/mariadb/mariadb_keys.h"

#include "base/text.h"
#include "dialect/catalog.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

std::vector<std::string> prefixed(std::string_view row, std::vector<std::string> keys) {
    for (std::string& key : keys)
        key.insert(0, row);
    return keys;
}

/// Of four bytes each, they leave room for other keys in an index entry of 1,000 bytes.
constexpr int indexedCharacters = 200;

/// Nullopt unless the column holds strings.
std::optional<int> stringLength(const Column* column) {
    const std::string type = column ? toLower(column->baseType) : "";
    if (type.ends_with("text") || type.ends_with("blob"))
        return indexedCharacters + 1;
    return column ? column->length : std::nullopt;
}

std::string prefixName(std::size_t index) {
    return fmt::format("daybook_prefix_{}", index + 1);
}

std::string prefixOf(std::string_view row, const std::vector<std::string>& longKeys, std::size_t index) {
    return fmt::format("left({}{}, {})", row, longKeys[index], indexedCharacters / longKeys.size());
}

} // namespace

/// A string may equal a number that starts otherwise, so only a key that is a string on both sides is cut.
KeyLookup::KeyLookup(const Merge& merge) : m_keys(merge.keys) {
    int characters = 0;
    for (const std::string& key : merge.keys) {
        const auto staged = stringLength(findColumn(merge.stageColumns, key));
        const auto kept =
            merge.tableColumns.empty() ? staged : stringLength(findColumn(merge.tableColumns, key));
        const int length = staged && kept ? std::max(*staged, *kept) : 0;
        characters += length;
        (length > 0 ? m_longKeys : m_shortKeys).push_back(key);
    }
    if (characters <= indexedCharacters) {
        m_shortKeys = merge.keys;
        m_longKeys.clear();
    }
}

/// The LIMIT is what has it copied. Unqualified, a key that the source lacks would mean the outer table's.
std::string KeyLookup::indexed(Keep keep, std::string_view source) const {
    const auto own = [](const std::string& key) { return "daybook_rows." + key; };
    std::string list = keep == Keep::AllColumns ? "*" : joinMapped(m_keys, ", ", own);
    for (std::size_t i = 0; i < m_longKeys.size(); ++i)
        list += fmt::format(", {} as {}", prefixOf("daybook_rows.", m_longKeys, i), prefixName(i));
    return fmt::format("(select {}{} from {} as daybook_rows limit {})",
                       keep == Keep::DistinctKeys ? "distinct " : "", list, source, INT64_MAX);
}

/// CONCAT keeps a long key out of the index, and keeps its collation.
std::vector<std::string> KeyLookup::ofIndexed(std::string_view row) const {
    std::vector<std::string> values = prefixed(row, m_shortKeys);
    for (std::size_t i = 0; i < m_longKeys.size(); ++i)
        values.insert(values.end(),
                      {std::string(row) + prefixName(i), fmt::format("concat({}{})", row, m_longKeys[i])});
    return values;
}

std::vector<std::string> KeyLookup::ofPlain(std::string_view row) const {
    std::vector<std::string> values = prefixed(row, m_shortKeys);
    for (std::size_t i = 0; i < m_longKeys.size(); ++i)
        values.insert(values.end(), {prefixOf(row, m_longKeys, i), std::string(row) + m_longKeys[i]});
    return values;
}

std::string KeyLookup::pairing(std::string_view indexedRow, std::string_view plainRow) const {
    std::vector<std::string> tests = ofIndexed(indexedRow);
    const std::vector<std::string> others = ofPlain(plainRow);
    for (std::size_t i = 0; i < tests.size(); ++i)
        tests[i] += " = " + others[i];
    return join(tests, " and ");
}

} // namespace daybook

#pragma once

#include "compile/node.h"

namespace daybook {

/// Reads a node's settings as typed values. A wrong one reads as unset, and the first is kept as the error,
/// so that one mistake leaves the other configs known.
class SettingReader {
public:
    explicit SettingReader(const Node& node) : m_node(node) {}

    const Node& node() const { return m_node; }
    const Yaml& operator[](std::string_view key) const { return m_node.settings[key]; }

    std::string text(std::string_view key);
    /// From a list, or from one text.
    std::vector<std::string> texts(std::string_view key);
    std::optional<bool> boolean(std::string_view key);
    std::optional<int> wholeNumber(std::string_view key, int least);
    /// The place of the value among the choices.
    std::optional<std::size_t> choice(std::string_view key, std::initializer_list<std::string_view> choices);

    /// "`key` must be `expected`, not ...", at the setting.
    void wrong(std::string_view key, std::string_view expected, std::string hint = {});
    /// At the setting `key`.
    void refuse(std::string_view key, std::string message, std::string hint);

    std::optional<Diagnostic> error;

private:
    const Node& m_node;
};

/// A boolean, or the text `true` or `false` in any case, as a template without `as_bool` gives it.
std::optional<bool> booleanIn(const Yaml& value);

} // namespace daybook

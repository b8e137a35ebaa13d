#pragma once

#include "jinja/render.h"

namespace daybook::jinja {

/// Builds a text within the limits, and carries along the marks of what goes into it.
class TextBuilder {
public:
    TextBuilder() = default;
    ~TextBuilder();
    TextBuilder(const TextBuilder&) = delete;
    TextBuilder& operator=(const TextBuilder&) = delete;

    void append(std::string_view text);
    void appendRepeated(std::string_view text, std::int64_t times);
    /// The value's str().
    void print(const Value& value);
    /// `part` is a view into the string `whole`.
    void appendPart(const Value& whole, std::string_view part);

    const std::string& text() const { return m_text; }
    Value toValue() { return {std::move(m_text), std::move(m_marks)}; }
    Rendered toRendered() { return {.text = std::move(m_text), .marks = std::move(m_marks)}; }

private:
    std::string m_text;
    std::vector<Mark> m_marks;
    std::size_t m_heldBytes = 0;
};

/// The value's str(), with its marks.
Value stringOf(const Value& value);

/// A view into the string `whole`, as a string that keeps the marks inside it.
Value partOf(const Value& whole, std::string_view part);

} // namespace daybook::jinja

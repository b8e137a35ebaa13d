#include "jinja/python/text_builder.h"

#include "jinja/python/budget.h"

#include <algorithm>

namespace daybook::jinja {

TextBuilder::~TextBuilder() {
    Budget::freed(m_heldBytes);
}

void TextBuilder::append(std::string_view text) {
    Budget::requireText(m_text.size() + text.size());
    Budget::allocated(text.size());
    m_heldBytes += text.size();
    m_text += text;
}

void TextBuilder::appendRepeated(std::string_view text, std::int64_t times) {
    if (times <= 0 || text.empty())
        return;
    Budget::requireText(text.size(), times);
    Budget::spend(times / 8);
    for (; times > 0; --times)
        append(text);
}

void TextBuilder::print(const Value& value) {
    if (value.isString()) {
        appendPart(value, value.asString());
        return;
    }
    const std::string text = value.str();
    if (const Object* object = value.as(); object && object->isTracked())
        m_marks.push_back({m_text.size(), text.size(), value.asObject()});
    append(text);
}

void TextBuilder::appendPart(const Value& whole, std::string_view part) {
    const std::vector<Mark>& marks = whole.marks();
    if (!marks.empty() && !part.empty()) {
        const auto start = static_cast<std::size_t>(part.data() - whole.asString().data());
        auto mark = std::ranges::lower_bound(marks, start, {}, &Mark::offset);
        for (; mark != marks.end() && mark->offset + mark->length <= start + part.size(); ++mark) {
            Budget::spend(1);
            m_marks.push_back({m_text.size() + mark->offset - start, mark->length, mark->object});
        }
    }
    append(part);
}

Value stringOf(const Value& value) {
    if (value.isString())
        return value;
    TextBuilder text;
    text.print(value);
    return text.toValue();
}

Value partOf(const Value& whole, std::string_view part) {
    if (whole.marks().empty())
        return part;
    TextBuilder text;
    text.appendPart(whole, part);
    return text.toValue();
}

} // namespace daybook::jinja

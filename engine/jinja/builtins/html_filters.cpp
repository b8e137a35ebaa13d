#include "base/text.h"
#include "jinja/builtins/builtins.h"
#include "jinja/python/access.h"
#include "jinja/python/budget.h"
#include "jinja/python/methods.h"
#include "jinja/python/text_builder.h"

#include <QRegularExpression>

#include <ranges>

namespace daybook::jinja {
namespace {

/// In the order in which they are escaped.
constexpr std::pair<std::string_view, std::string_view> htmlEntities[] = {
    {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&#34;"}, {"'", "&#39;"}};

std::string escapedHtml(const Value& value) {
    Value text = stringOf(value);
    for (const auto& [character, entity] : htmlEntities)
        text = replaced(text, character, entity, -1);
    return text.asString();
}

Value escapeFilter(const Call& call) {
    return escapedHtml(call.self);
}

Value stripTagsFilter(const Call& call) {
    static const QRegularExpression tags("(?s)<!--.*?-->|<.*?>");
    std::string text = QString::fromStdString(call.self.str()).remove(tags).simplified().toStdString();
    text = replaceAll(replaceAll(text, "&quot;", "\""), "&nbsp;", "\u00a0");
    for (const auto& [character, entity] : std::views::reverse(htmlEntities))
        text = replaceAll(text, entity, character);
    return text;
}

std::string percentEncoded(const Value& value, const char* spared) {
    const std::string text = value.str();
    Budget::requireText(text.size(), 3);
    return QByteArray::fromStdString(text).toPercentEncoding(spared).toStdString();
}

Value urlEncodeFilter(const Call& call) {
    if (call.self.isString() || !isIterable(call.self))
        return percentEncoded(call.self, "/");
    List fields;
    for (const Value& pair : isMapping(call.self) ? pairsOf(toDict(call.self)) : toList(call.self)) {
        if (lengthOf(pair) != 2)
            raise("urlencode needs pairs, and {} is not one", pair.repr());
        fields.emplace_back(percentEncoded(getItem(pair, 0), " ") + "=" +
                            percentEncoded(getItem(pair, 1), " "));
        Budget::spend(1);
    }
    return replaced(joined(fields, "&"), " ", "+", -1);
}

Value xmlAttributesFilter(const Call& call) {
    const bool leadingSpace = orDefault(call.bind({"autospace"})[0], true).truthy();
    TextBuilder out;
    for (const auto& [key, value] : toDict(call.self))
        if (!value.isNull())
            out.append(fmt::format("{}{}=\"{}\"", leadingSpace || !out.text().empty() ? " " : "",
                                   escapedHtml(key), escapedHtml(value)));
    return out.toValue();
}

/// Links web and mail addresses.
Value urlizeFilter(const Call& call) {
    const auto [limit, noFollow, target, relation] =
        call.bind({"trim_url_limit", "nofollow", "target", "rel"});
    static const QRegularExpression address(
        R"((?<![^\s(])(?:((?:https?://|www\.)[^\s]*[^\s.,)])|([\w.+-]+@[\w-]+(?:\.[\w-]+)+))(?=[.,)]*(?:\s|$)))");
    const std::string attributes =
        fmt::format(" rel=\"{}noopener{}\"{}", noFollow.truthy() ? "nofollow " : "",
                    relation.truthy() ? " " + escapedHtml(relation) : "",
                    target.truthy() ? fmt::format(" target=\"{}\"", escapedHtml(target)) : "");
    const QString text = QString::fromStdString(escapedHtml(call.self));
    TextBuilder out;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : address.globalMatch(text)) {
        const std::string found = match.captured().toStdString();
        const bool isMail = match.hasCaptured(2);
        const bool shortened = !isMail && !limit.isNull() && match.capturedLength() > integerOf(limit);
        out.append(text.sliced(done, match.capturedStart() - done).toStdString());
        out.append(
            fmt::format("<a href=\"{}{}\"{}>{}</a>",
                        isMail                      ? "mailto:"
                        : found.starts_with("www.") ? "https://"
                                                    : "",
                        found, isMail ? "" : attributes,
                        shortened ? match.captured().left(limit.asInt()).toStdString() + "..." : found));
        done = match.capturedEnd();
    }
    out.append(text.sliced(done).toStdString());
    return out.toValue();
}

constexpr Builtin htmlFilterList[] = {
    {"e", escapeFilter},
    {"escape", escapeFilter},
    {"forceescape", escapeFilter},
    {"striptags", stripTagsFilter},
    {"urlencode", urlEncodeFilter},
    {"urlize", urlizeFilter},
    {"xmlattr", xmlAttributesFilter},
};

} // namespace

std::span<const Builtin> htmlFilters() {
    return htmlFilterList;
}

} // namespace daybook::jinja

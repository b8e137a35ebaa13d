#include "jinja/operations.h"

#include "jinja/python/access.h"
#include "jinja/python/unicode.h"
#include "jinja/syntax/program.h"

#include <algorithm>

namespace daybook::jinja {
namespace {

bool isLiteral(const Expression& expression) {
    using Kind = Expression::Kind;
    switch (expression.kind) {
    // Jinja also knows true, false and none in lower case.
    case Kind::Constant:
        return expression.text != "true" && expression.text != "false" && expression.text != "none";
    case Kind::Negate:
    case Kind::Plus: return expression.operands[0]->constant.isNumber();
    case Kind::List:
    case Kind::Tuple:
    case Kind::Dict:
        return std::ranges::all_of(expression.operands,
                                   [](const Expression* item) { return isLiteral(*item); });
    default: return false;
    }
}

} // namespace

Result<Value> attributeOf(const Value& value, std::string_view name) {
    return caught([&] { return getAttribute(value, name); });
}

Result<List> itemsOf(const Value& value) {
    return caught([&] { return toList(value); });
}

Result<Dict> dictOf(const Value& value) {
    return caught([&] { return toDict(value); });
}

std::optional<Value> parseLiteral(std::string_view text) {
    const Result<Template> parsed = Template::parse(fmt::format("{{{{ {} }}}}", text));
    if (!parsed || parsed->program()->body.size() != 1 || !isLiteral(*parsed->program()->body[0]->value))
        return std::nullopt;
    DictContext nothing;
    const Result<Value> value = renderNative(*parsed, nothing);
    return value ? std::optional(*value) : std::nullopt;
}

} // namespace daybook::jinja

#include "check.h"
#include "jinja/json.h"
#include "jinja/modules.h"
#include "jinja/render.h"
#include "jinja/tokens.h"

#include <algorithm>

using namespace daybook::jinja;

void fuzz(std::string_view input) {
    std::size_t end = 0;
    for (const Token& token : tokenize(input)) {
        check(token.offset >= end && token.length > 0);
        end = token.offset + token.length;
    }
    check(end <= input.size());

    DictContext context({{"modules", modules()}});
    const Options options{.lenientUndefined = input.size() % 2 == 0,
                          .mapLines = true,
                          .limits = {.steps = 20'000, .textBytes = 1 << 16, .memoryBytes = 16 << 20}};
    for (const Definition& definition : parseDefinitions(input, "macros.sql").blocks)
        static_cast<void>(call(definition.macro, {}, context, options));
    if (const auto value = fromJson(input))
        static_cast<void>(toJson(*value));

    const auto parsed = Template::parse(input, {"model.sql"});
    check(parsed || parsed.error().span.line > 0);
    if (!parsed)
        return;
    if (const auto rendered = render(*parsed, context, options))
        check(std::ssize(rendered->sourceLines) == std::ranges::count(rendered->text, '\n') + 1);
    if (input.find("as_") != std::string_view::npos)
        static_cast<void>(renderNative(*parsed, context, options));
}

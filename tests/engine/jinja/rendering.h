#pragma once

#include "jinja/modules.h"
#include "jinja/render.h"

namespace daybook::jinja {

inline Result<Rendered> tryRender(std::string_view source, Dict names = {}, const Options& options = {}) {
    TRY_ASSIGN(const Template parsed, Template::parse(source, {"model.sql"}));
    names.set("modules", modules());
    DictContext context(std::move(names));
    return render(parsed, context, options);
}

/// The text, or else the error.
inline std::string rendered(std::string_view source, Dict names = {}, const Options& options = {}) {
    const Result<Rendered> result = tryRender(source, std::move(names), options);
    return result ? result->text : toText(result.error());
}

/// The macros of a file, by name.
inline Dict macrosIn(std::string_view source) {
    Dict macros;
    for (const Definition& definition : parseDefinitions(source, "macros.sql").blocks)
        macros.set(definition.name, definition.macro);
    return macros;
}

} // namespace daybook::jinja

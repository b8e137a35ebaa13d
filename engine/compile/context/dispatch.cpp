#include "compile/context/dispatch.h"

#include "base/text.h"
#include "compile/context/node_context.h"

#include <fmt/format.h>

namespace daybook {
namespace {

using jinja::Arguments;
using jinja::Render;
using jinja::Value;

std::vector<std::string> dispatchOrder(const NodeContext& context, const std::string& space) {
    const Package& root = context.scope.setup.root();
    for (const Yaml& rule : root.settings["dispatch"].items()) {
        if (rule["macro_namespace"].text == space)
            return textsOf(rule["search_order"]);
    }
    if (context.scope.macros.hasPackage(space))
        return {root.name, space};
    return {context.package.name, root.name, std::string(builtInPackage)};
}

} // namespace

Result<Value> dispatchCall(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("adapter.dispatch", {"macro_name", "macro_namespace"}, 1));
    NodeContext& context = contextOf(render);
    const std::vector<std::string>& prefixes = context.scope.setup.adapterNames;
    const std::string suffix = "__" + given[0].str();
    if (given[1].isNull()) {
        for (const std::string& prefix : prefixes) {
            if (Value macro = context.lookup(prefix + suffix); !macro.isMissing())
                return macro;
        }
    }
    const std::vector<std::string> packages = dispatchOrder(context, given[1].str());
    for (const std::string& package : packages) {
        for (const std::string& prefix : prefixes) {
            if (Value macro = context.macro(package, prefix + suffix); !macro.isMissing())
                return macro;
        }
    }
    return fail(fmt::format("there is no macro {}{} in {}", join(prefixes, suffix + " or "), suffix,
                            join(packages, " or ")),
                "Define one of them.");
}

} // namespace daybook

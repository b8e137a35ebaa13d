#include "compile/parse/properties_context.h"

#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {

jinja::Value PropertiesContext::lookup(std::string_view name) {
    if (name == "doc")
        return jinja::function(
            [this](jinja::Render&, const jinja::Arguments& arguments) { return doc(arguments); });
    return BaseContext::lookup(name);
}

Result<jinja::Value> PropertiesContext::var(const std::string& name) {
    const Yaml* written = m_scope.setup.findVar(name, m_package);
    if (!written)
        return jinja::Value();
    BaseContext outer(invocation());
    TRY_ASSIGN(const Yaml value,
               written->isScalar() ? renderYaml(*written, m_package.file, outer) : *written);
    return toValue(value, Dates::AsDates);
}

Result<jinja::Value> PropertiesContext::doc(const jinja::Arguments& arguments) {
    const jinja::List& names = arguments.positional;
    if (names.empty() || names.size() > 2)
        return fail("doc() takes the name of a docs block, or a package's and a block's");
    const Macro* block =
        m_scope.macros.findDocs(names.size() == 2 ? names[0].str() : m_package.name, names.back().str());
    if (!block)
        return fail(fmt::format("there is no docs block named '{}'", names.back().str()),
                    "Define it in a .md file with {% docs name %} ... {% enddocs %}.");
    m_docsFiles.insert(block->file);
    jinja::DictContext empty;
    TRY_ASSIGN(const jinja::Rendered rendered, jinja::render(block->definition->body, empty));
    return trim(rendered.text);
}

} // namespace daybook

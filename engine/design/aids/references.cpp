#include "design/aids/references.h"

#include "base/lines.h"
#include "base/text.h"
#include "compile/outline.h"
#include "design/aids/colouring.h"
#include "design/editing/text_change.h"
#include "sql/scanner.h"

#include <QRegularExpression>

#include "design/file_kind.h"
#include <algorithm>

namespace daybook::design {
namespace {

bool isNameByte(unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
}

std::optional<Definition> definitionOfVar(const Manifest& manifest, std::string_view name) {
    for (const VarOutline& var : varsOf(manifest))
        if (var.name == name && !var.file.empty())
            return Definition{var.file, var.span};
    return std::nullopt;
}

std::optional<Definition> definitionOfMacro(const Manifest& manifest, std::string_view package,
                                            std::string_view name) {
    std::optional<Definition> found;
    for (const MacroOutline& macro : macrosOf(manifest)) {
        if (macro.name != name || macro.file.empty())
            continue;
        if (!found || macro.package == (package.empty() ? manifest.projectName : package))
            found = Definition{macro.file, macro.span};
    }
    return found;
}

std::optional<Definition> definitionOfCte(const Manifest& manifest, const std::string& file,
                                          std::string_view text, std::string_view name) {
    const std::string sql = withoutJinja(text);
    const auto tokens = sql::codeTokens(sql, manifest.dialect->flavour());
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i)
        if (tokens[i].is(name) && tokens[i + 1].is("as") && tokens[i + 2].is('('))
            return Definition{file, spanAt(text, tokens[i].offset, name.size())};
    return std::nullopt;
}

} // namespace

std::vector<WrittenReference> findReferences(std::string_view text) {
    static const QRegularExpression call(
        R"(\b(ref|source)\s*\(\s*(?:['"]([^'"\n]*)['"]\s*,\s*)?['"]([^'"\n]*)['"]\s*)"
        R"((?:,\s*(?:v|version)\s*=\s*['"]?([\w.]+)['"]?\s*)?,?\s*\)(\s*\.\s*render\b)?)");
    std::vector<WrittenReference> found;
    // As Latin-1, each byte is one character.
    for (const auto& match : call.globalMatch(QString::fromLatin1(QByteArrayView(text)))) {
        const auto part = [&](int group) { return match.captured(group).toLatin1().toStdString(); };
        const bool isSource = part(1) == "source";
        const Reference reference{.isSource = isSource,
                                  .package = isSource ? "" : part(2),
                                  .name = isSource ? part(2) + "." + part(3) : part(3),
                                  .version = part(4),
                                  .rendered = match.capturedLength(5) > 0};
        found.push_back({reference, static_cast<std::size_t>(match.capturedStart()),
                         static_cast<std::size_t>(match.capturedEnd() - match.capturedLength(5)),
                         static_cast<std::size_t>(match.capturedStart(3))});
    }
    return found;
}

std::vector<WrittenReference> findReferencesTo(const Manifest& manifest, NodeIndex node,
                                               std::string_view text) {
    auto found = findReferences(text);
    std::erase_if(found, [&](const WrittenReference& written) {
        return resolve(manifest, written.reference, manifest.projectName) != node;
    });
    return found;
}

std::optional<NodeIndex> nodeOfFile(const Manifest& manifest, std::string_view file) {
    if (kindOfFile(file) == FileKind::Yaml)
        return std::nullopt;
    for (NodeIndex index = 0; index < manifest.nodes.size(); ++index)
        if (manifest.node(index).file == file)
            return index;
    return std::nullopt;
}

std::optional<Definition> findDefinition(const Manifest& manifest, const std::string& file,
                                         std::string_view text, std::size_t offset) {
    for (const WrittenReference& written : findReferences(text)) {
        if (offset < written.begin || offset > written.end)
            continue;
        const auto node = resolve(manifest, written.reference, manifest.projectName);
        return node ? std::optional(Definition{manifest.node(*node).file, manifest.node(*node).span})
                    : std::nullopt;
    }
    const std::size_t begin = wordStart(text, offset);
    const std::size_t end = std::find_if_not(text.begin() + offset, text.end(), isNameByte) - text.begin();
    const std::string_view word = text.substr(begin, end - begin);
    const std::string_view before = text.substr(0, begin);
    if (before.ends_with("var('") || before.ends_with("var(\""))
        return definitionOfVar(manifest, word);
    const std::size_t qualifier = before.ends_with('.') ? wordStart(text, begin - 1) : begin;
    const std::string_view package = qualifier < begin ? text.substr(qualifier, begin - 1 - qualifier) : "";
    if (text.substr(end).starts_with('('))
        return definitionOfMacro(manifest, package, word);
    return definitionOfCte(manifest, file, text, word);
}

std::size_t wordStart(std::string_view text, std::size_t offset) {
    while (offset > 0 && isNameByte(text[offset - 1]))
        --offset;
    return offset;
}

} // namespace daybook::design

#include "compile/compiler.h"

#include "base/containers.h"
#include "base/text.h"
#include "compile/context/placement.h"
#include "compile/parse/node_parser.h"
#include "compile/parse/relation_names.h"
#include "sql/scanner.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace daybook {
namespace {

/// A compiled text, and the ephemeral models that it reads.
struct Piece {
    Compiled compiled;
    std::vector<NodeIndex> ephemerals;
};

Result<jinja::Rendered> renderCode(NodeContext& context, const jinja::Template* other) {
    if (!other && context.node.genericTest)
        return renderGenericTest(context);
    jinja::Options options = context.options();
    options.mapLines = !other;
    return jinja::render(other ? *other : context.node.code, context, options);
}

/// Renders the node's own code, or `other` in its context.
Result<Piece> renderPiece(const Manifest& manifest, const Node& node, const CompileRequest& request,
                          const jinja::Template* other = nullptr) {
    NodeContext context({*manifest.setup, *manifest.macros}, node, &request, &manifest);
    context.filtersInputs = !other && node.isMicrobatch();
    auto rendered = renderCode(context, other);
    RenderFindings& found = context.found;
    if (!rendered && (found.needsWarehouse || found.needsWrite)) {
        // Macros are written to get by without answers while `execute` is false.
        context.execute = false;
        rendered = renderCode(context, other);
    }
    if (!rendered)
        return fail(placedError(node, std::move(rendered.error())));
    PlacedSql placed = placeRelations(rendered->text, rendered->marks, manifest.setup->flavour);
    return Piece{{.sql = std::move(placed.sql),
                  .inputs = std::move(placed.inputs),
                  .sourceLines = std::move(rendered->sourceLines),
                  .varsRead = std::move(found.varsRead),
                  .readsThis = context.readsThis(),
                  .readsBatch = found.readsBatch,
                  .queried = found.queried,
                  .needsWarehouse = found.needsWarehouse,
                  .needsWrite = found.needsWrite},
                 std::move(found.ephemerals)};
}

/// Takes out the semicolons after the last code, and leaves any comments there.
void dropTerminator(std::string& text, sql::Flavour flavour) {
    if (text.find(';') == std::string::npos)
        return;
    const std::size_t end = sql::withoutTerminator(text, flavour).size();
    std::string kept = text.substr(0, end);
    std::size_t copied = end;
    for (const sql::Token& semicolon : sql::codeTokens(std::string_view(text).substr(end), flavour)) {
        kept.append(text, copied, end + semicolon.offset - copied);
        copied = end + semicolon.end();
    }
    text = kept + text.substr(copied);
}

Result<Piece> compilePiece(const Manifest& manifest, NodeIndex index, const CompileRequest& request) {
    const Node& node = manifest.node(index);
    if (node.error)
        return fail(*node.error);
    if (node.isPython())
        return Piece{{.sql = node.source->text}};
    TRY_ASSIGN(Piece piece, renderPiece(manifest, node, request));
    if (node.kind != NodeKind::Operation)
        dropTerminator(piece.compiled.sql, manifest.setup->flavour);
    return piece;
}

void shiftInputs(std::vector<InputUse>& inputs, std::size_t by) {
    for (InputUse& input : inputs) {
        input.text.offset += by;
        input.where.offset += input.where.length > 0 ? by : 0;
    }
}

/// Adds all that is known of `part` but its text, which will stand at `offset`.
void absorb(Compiled& whole, Compiled& part, std::size_t offset) {
    shiftInputs(part.inputs, offset);
    append(whole.inputs, part.inputs);
    for (std::string& name : part.varsRead) {
        if (std::ranges::find(whole.varsRead, name) == whole.varsRead.end())
            whole.varsRead.push_back(std::move(name));
    }
    whole.queried = whole.queried || part.queried;
    whole.needsWarehouse = whole.needsWarehouse || part.needsWarehouse;
    whole.needsWrite = whole.needsWrite || part.needsWrite;
}

/// The CTEs of the ephemeral models and of those that they read, each after its own.
Result<Compiled> compileCtes(const Manifest& manifest, std::vector<NodeIndex> ephemerals,
                             const CompileRequest& request) {
    const CompileRequest plain = [copy = request]() mutable {
        copy.window.reset();
        copy.self.reset();
        copy.standIns.clear();
        return copy;
    }();
    Compiled ctes;
    std::map<NodeIndex, Piece> pieces;
    std::set<NodeIndex> written;
    std::ranges::reverse(ephemerals);
    while (!ephemerals.empty()) {
        const NodeIndex index = ephemerals.back();
        if (!pieces.contains(index)) {
            TRY_ASSIGN(pieces[index], compilePiece(manifest, index, plain));
            ephemerals.insert(ephemerals.end(), pieces[index].ephemerals.rbegin(),
                              pieces[index].ephemerals.rend());
            continue;
        }
        ephemerals.pop_back();
        if (!written.insert(index).second)
            continue;
        ctes.sql += fmt::format("{} {} as (\n", ctes.sql.empty() ? "" : ",",
                                manifest.dialect->render(cteRelation(manifest.node(index))));
        absorb(ctes, pieces[index].compiled, ctes.sql.size());
        ctes.sql += pieces[index].compiled.sql + "\n)";
    }
    return ctes;
}

/// Where the query's own list of CTEs starts, if it has one.
std::optional<std::size_t> afterWith(std::string_view text, sql::Flavour flavour) {
    sql::Scanner scanner(text, flavour);
    const auto first = scanner.nextCode();
    if (!first || !first->is("with"))
        return std::nullopt;
    const auto second = scanner.nextCode();
    return second && second->is("recursive") ? second->end() : first->end();
}

void insertCtes(Compiled& compiled, Compiled ctes, sql::Flavour flavour) {
    const auto own = afterWith(compiled.sql, flavour);
    const std::size_t offset = own.value_or(0);
    const std::string lead = own ? "" : "with";
    const std::string text = lead + ctes.sql + (own ? "," : " ");
    const auto line = std::min(std::count(compiled.sql.data(), compiled.sql.data() + offset, '\n'),
                               std::ssize(compiled.sourceLines));
    if (!compiled.sourceLines.empty())
        compiled.sourceLines.insert(compiled.sourceLines.begin() + line, std::ranges::count(text, '\n'), 0);
    compiled.sql.insert(offset, text);
    shiftInputs(compiled.inputs, text.size());
    absorb(compiled, ctes, offset + lead.size());
    std::ranges::sort(compiled.inputs, {}, [](const InputUse& input) { return input.text.offset; });
}

} // namespace

Result<Compiled> compileNode(const Manifest& manifest, NodeIndex node, const CompileRequest& request) {
    TRY_ASSIGN(Piece piece, compilePiece(manifest, node, request));
    if (!piece.ephemerals.empty() && manifest.node(node).kind != NodeKind::Operation) {
        TRY_ASSIGN(Compiled ctes, compileCtes(manifest, std::move(piece.ephemerals), request));
        insertCtes(piece.compiled, std::move(ctes), manifest.setup->flavour);
    }
    return std::move(piece.compiled);
}

Result<Compiled> renderTemplate(const Manifest& manifest, NodeIndex node, std::string_view text,
                                const CompileRequest& request) {
    if (!jinja::hasJinja(text))
        return Compiled{std::string(text)};
    const Node& owner = manifest.node(node);
    const auto holdsText = [&](const Yaml& value) { return value.text == text || value["sql"].text == text; };
    jinja::Origin origin{owner.file};
    for (const Setting& setting : owner.settings.all()) {
        if (holdsText(setting.value) || std::ranges::any_of(setting.value.items(), holdsText))
            origin = {setting.file, setting.value.place.line, setting.value.place.column};
    }
    TRY_ASSIGN(const jinja::Template code, jinja::Template::parse(text, origin));
    TRY_ASSIGN(Piece piece, renderPiece(manifest, owner, request, &code));
    return std::move(piece.compiled);
}

Result<Config> configUnder(const Manifest& manifest, NodeIndex node, const CompileRequest& request) {
    const Scope scope{*manifest.setup, *manifest.macros};
    Node again = manifest.node(node);
    again.settings = {};
    applyWrittenSettings(scope, again);
    FileNodes unused;
    evaluateNode(scope, again, unused, &request);
    if (again.error)
        return fail(std::move(*again.error));
    return std::move(again.config);
}

std::filesystem::path compiledPath(const Manifest& manifest, NodeIndex index, std::string_view batchId) {
    const Node& node = manifest.node(index);
    std::string name = node.file.substr(manifest.setup->package(node.package)->folder.size());
    if (node.kind == NodeKind::Operation)
        name += "/hooks/" + node.name + ".sql";
    else if (node.genericTest)
        name += "/" + (node.settings["alias"].isScalar() ? node.settings["alias"].text : node.name) + ".sql";
    else if (node.kind == NodeKind::Snapshot && node.name != node.source->stem())
        name += "/" + node.name + ".sql";
    if (!batchId.empty())
        name = fmt::format("{}/{}_{}.sql", name.substr(0, name.rfind('.')), node.source->stem(), batchId);

    // A model path may lead out of the project, and its compiled file must not.
    std::filesystem::path path = "compiled";
    for (const std::string whole = node.package + "/" + name;
         const std::string_view step : split(whole, "/")) {
        if (step != ".." && !step.empty())
            path /= step;
    }
    return path;
}

} // namespace daybook
